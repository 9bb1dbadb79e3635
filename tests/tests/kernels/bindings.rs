//! Each binding, built by the generated script and called from its language.

use crate::case::{Case, Float, Uint32};
use crate::cpp::succeed;
use opscope::{Binding, CompileTarget, NumberType};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

fn build(source: &str, number_type: NumberType, bindings: &[Binding]) -> TempDir {
    let case = Case::new(source, number_type, 0, &[]);
    let mut options = case.options(CompileTarget::Sse42);
    (options.threads, options.bindings) = (Some(2), bindings.to_vec());
    options.java_package = Some("org.my_lab".to_owned());
    let folder = tempfile::tempdir().unwrap();
    for file in case.compile(&options).files {
        let path = folder.path().join(file.name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.text).unwrap();
    }
    succeed(Command::new("sh").arg(folder.path().join("build.sh")));
    folder
}

fn printed(folder: &TempDir, file: &str, text: &str, command: &str) -> String {
    fs::write(folder.path().join(file), text).unwrap();
    String::from_utf8(succeed(Command::new("sh").args(["-c", command]).current_dir(folder))).unwrap()
}

#[test]
#[ignore = "needs g++ and Python with its headers"]
fn python_and_cpp_call_a_kernel_that_has_the_name_of_a_c_function() {
    let source = "def cbrt(row: 2, new: 'uniform', größe, big: 'fuse'):
    '''Says \"how\" big: 100% ü'''
    größe = math.sqrt(row[0] * new + row[1])
    if größe > 5:
        big = größe
";
    let folder = build(source, Uint32, &[Binding::Cpp, Binding::Python]);
    let script = "
import ctypes
from array import array
from vecpy_cbrt import cbrt
row, size, big = array('I', range(18)), array('I', [0] * 9), array('I', [0])
print(cbrt(row, 3, size, big), *size, *big, ascii(cbrt.__doc__))
for arguments in [(row, 3, size[1:], big), (row, -1, size, big), (row, 3, array('f', size), big), (row, 3, bytes(size), big), ()]:
    try:
        cbrt(*arguments)
    except Exception as error:
        print(type(error).__name__)
print(ctypes.CDLL('./libvecpy_cbrt.so').cbrt(None, 0, None, None, ctypes.c_uint64(1)) & 0xff)
";
    assert_eq!(
        printed(&folder, "call.py", script, "python3 call.py"),
        "True 1 3 4 5 5 6 7 7 8 8 'Says \"how\" big: 100% \\xfc'\nValueError\nOverflowError\nTypeError\nBufferError\nTypeError\n0\n"
    );
    let caller = r#"#include "vecpy_cbrt_cpp.h"
#include <cstdio>
int main() { unsigned row[] = {9, 4}, size, big; vecpy_cbrt(row, 5, &size, &big, 1); std::printf("%u", size); }"#;
    assert_eq!(printed(&folder, "call.cpp", caller, "g++ call.cpp -L. -lvecpy_cbrt && LD_LIBRARY_PATH=. ./a.out"), "7");
}

#[test]
#[ignore = "needs g++, Python with its headers, and a JDK"]
fn java_and_python_call_a_float_kernel() {
    let folder =
        build("def scale_add(final: 'uniform', x, y):\n    y += final * x\n", Float, &[Binding::Java, Binding::Python]);
    let caller = r#"import org.my_lab.VecPy;
public class Call {
    public static void main(String[] words) {
        java.nio.FloatBuffer x = VecPy.newBuffer(10), y = VecPy.newBuffer(9);
        for (int i = 0; i < 10; i++) x.put(i, i);
        y.put(8, 100);
        try { VecPy.scale_add(0.5f, x, y); } catch (IllegalArgumentException error) { System.out.println(error.getMessage()); }
        x.position(1);
        System.out.println(VecPy.scale_add(0.5f, x, y) + " " + y.get(0) + " " + y.get(8));
    }
}"#;
    let said = printed(&folder, "Call.java", caller, "java -cp . -Djava.library.path=. Call.java");
    assert_eq!(said, "y has 9 values, but needs 10\ntrue 0.5 104.5\n");
    let script = "from array import array\nfrom vecpy_scale_add import scale_add\ny = array('f', [1] * 5)\nscale_add(0.5, y, y)\nprint(*y)";
    assert_eq!(printed(&folder, "call.py", script, "python3 call.py"), "1.5 1.5 1.5 1.5 1.5\n");
}
