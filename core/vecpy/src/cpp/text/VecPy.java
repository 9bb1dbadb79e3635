// Written by opscope.
package $PACKAGE$;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.$BUFFER$;

/** Calls the kernel in lib$LIBRARY$.so, which must be on java.library.path. */
public final class VecPy {
    static {
        System.loadLibrary("$LIBRARY$");
    }

    private VecPy() {}

    /** A buffer of zeros that the kernel can take. */
    public static $BUFFER$ newBuffer(long length) {
        return ByteBuffer.allocateDirect(Math.toIntExact(4 * length)).order(ByteOrder.nativeOrder()).as$BUFFER$();
    }

    /** Runs the kernel on what lies between each buffer's position and its limit. */
    public static boolean $METHOD$($PARAMETERS$) {
        final long N = $N$;
        return runNative(
            $CALL$,
            N);
    }

    private static $BUFFER$ checkedSlice(String name, $BUFFER$ buffer, long length, boolean isOutput) {
        if (!buffer.isDirect() || buffer.order() != ByteOrder.nativeOrder()) {
            throw new IllegalArgumentException(name + " must be direct and in native byte order, as newBuffer gives it");
        }
        if (isOutput && buffer.isReadOnly()) {
            throw new IllegalArgumentException(name + " is an output, but is read-only");
        }
        if (buffer.remaining() != length) {
            throw new IllegalArgumentException(name + " has " + buffer.remaining() + " values, but needs " + length);
        }
        return buffer.slice();
    }

    private static native boolean runNative($PARAMETERS$, long N);
}
