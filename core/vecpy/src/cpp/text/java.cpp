// The native side of VecPy.java, which has checked the buffers. Written by opscope.

#include <cstdint>
#include <jni.h>

$DECLARATION$

extern "C" JNIEXPORT jboolean JNICALL Java_$PACKAGE$_VecPy_runNative(JNIEnv* java, jclass, $PARAMETERS$, jlong N) {
    return $ENTRY$(
        $CALL$,
        N);
}
