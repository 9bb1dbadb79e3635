#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::Path;

const SAXPY: &str = "def saxpy(a: 'uniform', x, y):\n    y = a * x + y\n";

/// Runs in a folder, and gives the exit status, standard output and standard error.
fn opscope(folder: impl AsRef<Path>, words: &str, input: &str) -> (i32, String, String) {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_opscope"));
    let output = command.current_dir(folder).args(words.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code().unwrap(), text(&output.stdout), text(&output.stderr))
}

#[test]
fn a_kernel_reaches_the_same_bytes_directly_and_through_each_printed_stage() {
    let (_, hex, _) = opscope(".", "compile --target gen9 --emit hex -", SAXPY);
    assert!(!hex.is_empty());
    for stage in ["", " --stop-after messages"] {
        let (_, flint, _) = opscope(".", &format!("compile --target flint{stage} -"), SAXPY);
        assert_eq!(flint.contains("surface_read"), !stage.is_empty());
        assert_eq!(opscope(".", "compile --target gen9 --emit hex -", &flint).1, hex);
    }
    let (_, assembly, _) = opscope(".", "compile --target gen9 -", SAXPY);
    assert_eq!(opscope(".", "asm --arch gen9 --emit hex -", &assembly).1, hex);
}

#[test]
fn run_reads_and_prints_json_for_both_languages() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("python"), SAXPY).unwrap();
    assert_eq!(opscope(&folder, "compile --target flint -o flint python", "").0, 0);
    let data = r#"{"count": 5, "inputs": {"a": 0.1, "x": [1, "nan", "-inf", 1e30, -0.0], "y": [0, 0, 0, 0, -0.0]}}"#;
    for words in ["interpreter python", "gen9 python", "interpreter flint", "gen9 flint"] {
        let printed = opscope(&folder, &format!("run --data - --on {words}"), &format!("\u{feff}{data}"));
        assert_eq!(printed, (0, "{\n  \"y\": [0.1, \"nan\", \"-inf\", 1e29, -0.0]\n}\n".to_owned(), String::new()));
    }
    let whole = r#"{"type": "uint32", "count": 1, "inputs": {"a": 4294967295, "x": [1]}, "cuont": 2}"#;
    let (_, printed, warning) = opscope(&folder, "run --data - --on gen9 python", whole);
    assert!(printed.contains("[4294967295]") && warning.contains("the key `cuont` is ignored"), "{warning}");
    for (data, words) in [
        ("{\"count\": 1,\n}", "<stdin>: trailing comma at line 2"),
        (r#"{"inputs": {}}"#, "missing field `count`"),
        (r#"{"count": 1, "inputs": {"a": "one"}}"#, "value 0 of `a` is `\"one\"`, not a number"),
        (r#"{"count": 1, "types": {"a": "u32"}, "inputs": {"a": 1}}"#, "a Python kernel has one `type`"),
        (r#"{"type": "int32", "count": 1}"#, "float or uint32"),
    ] {
        let (status, _, error) = opscope(&folder, "run --data - --on interpreter python", data);
        assert!(status == 1 && error.contains(words), "{error}");
    }
}

#[test]
fn a_folder_gets_the_files_of_the_chosen_bindings() {
    let folder = tempfile::tempdir().unwrap();
    let words = "compile --target avx2 --threads 3 --out-dir a/b --bindings java,python --java-package x.y -";
    assert_eq!(opscope(&folder, words, SAXPY), (0, String::new(), String::new()));
    let read = |name: &str| fs::read_to_string(folder.path().join("a/b").join(name)).unwrap_or_default();
    assert!(read("vecpy_saxpy_core.cpp").contains("(vectors, 3)") && read("x/y/VecPy.java").contains("package x.y;"));
    assert!(read("build.sh").contains("vecpy_saxpy_python.cpp") && read("vecpy_saxpy_cpp.h").is_empty());
}

#[test]
fn bad_input_exits_1_and_a_flag_without_effect_exits_2() {
    let (status, _, errors) = opscope(".", "compile --target generic -", "def f(x):\n    pass\n");
    assert!(status == 1 && errors.starts_with("error: `pass` is outside the kernel language\n --> <stdin>:2:5"));
    assert_eq!(opscope(".", "compile --target gen9 -", "FADD R0, R1, R2").0, 1);
    for flags in [
        "avx2 --emit bin",
        "avx2 --threads 0",
        "avx2 --stop-after flags",
        "avx2 --bindings java",
        "avx2 --out-dir x --bindings java --java-package ../x",
        "gen9 --threads 2",
        "gen9 --stop-after nothing",
        "gen9 --type int32",
    ] {
        assert_eq!(opscope(".", &format!("compile --target {flags} -"), SAXPY).0, 2, "{flags}");
    }
}
