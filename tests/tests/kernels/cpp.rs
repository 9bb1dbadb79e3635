//! The generated C++: its text, and what it gives once it is built.

use crate::case::{Case, Float, Uint32, corpus};
use crate::{functions, random};
use opscope::{ArgumentKind, Buffer, CompileTarget, Machine};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

const HEADERS: &str = "#include <algorithm>\n#include <cmath>\n#include <cstdint>\n#include <thread>\n#include <vector>\n\
    #include <immintrin.h>\n";

/// Each buffer ends where a page that cannot be touched begins, so a stray lane is a crash. That also misaligns it.
const HARNESS: &str = r#"
#include <cstdio>
#include <sys/mman.h>
struct Values {
    size_t length;
    unsigned* bits;
    explicit Values(size_t length) : length(length) {
        const size_t size = (4 * length / 4096 + 1) * 4096;
        char* start = static_cast<char*>(mmap(nullptr, size + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
        mprotect(start + size, 4096, PROT_NONE);
        bits = reinterpret_cast<unsigned*>(start + size) - length;
        if (std::fread(bits, 4, length, stdin) != length) std::abort();
    }
    ~Values() { std::fwrite(bits, 4, length, stdout); }
    template <typename T> T* as() { return reinterpret_cast<T*>(bits); }
};
"#;

#[track_caller]
pub fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{:.4000}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn text(case: &Case, target: CompileTarget) -> String {
    case.compile(&case.options(target)).stages.remove(0).text
}

/// Builds all the cases into one program, with warnings as errors, and gives their outputs.
fn build_and_run(cases: &[Case], target: CompileTarget, folder: &Path) -> Vec<Vec<Buffer>> {
    let (mut source, mut main, mut input, mut layouts) =
        (format!("{HEADERS}{HARNESS}"), String::new(), Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let name = case.source.split(['(', ' ']).nth(1).unwrap();
        let case = Case {
            source: case.source.replacen(&format!("def {name}"), &format!("def kernel{index}"), 1),
            ..case.clone()
        };
        let mut options = case.options(target);
        options.threads = [Some(1), Some(3), None][index % 3];
        let compilation = case.compile(&options);
        source += &format!("namespace case{index} {{\n{}}}\n", compilation.stages[0].text);
        let (mut buffers, mut call) = (String::new(), String::new());
        for (position, argument) in compilation.arguments.iter().enumerate() {
            let length = argument.length(case.count).unwrap() as usize;
            let given = case.inputs.iter().find(|each| each.name == argument.name);
            let values = given.map_or(vec![0.0; length], |each| each.values.clone());
            input.extend(values.iter().flat_map(|value| case.number_type.bits(*value).unwrap().to_le_bytes()));
            let value = if argument.kind == ArgumentKind::Uniform { "*" } else { "" };
            buffers += &format!("Values a{position}({length}); ");
            call +=
                &format!("{value}a{position}.as<{}>(), ", if case.number_type == Float { "float" } else { "unsigned" });
        }
        main += &format!("{{ {buffers}if (!case{index}::kernel{index}({call}{})) return 1; }}\n", case.count);
        layouts.push((case.count, compilation.arguments));
    }
    fs::write(folder.join("main.cpp"), format!("{source}int main() {{\n{main}}}\n")).unwrap();
    fs::write(folder.join("input"), input).unwrap();
    let flags = format!(
        "-O1 -Wall -Wextra -Werror -Wno-tautological-compare -pthread main.cpp -m{}",
        if target == CompileTarget::Generic { "sse2" } else { target.name() }
    );
    succeed(Command::new("g++").args(flags.split(' ')).current_dir(folder));
    let output = succeed(Command::new(folder.join("a.out")).stdin(fs::File::open(folder.join("input")).unwrap()));
    let mut words = output.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap()));
    let outputs = |(count, arguments): (u32, Vec<opscope::Argument>)| {
        // The destructors write the last buffer first.
        let buffers = arguments.iter().rev().filter_map(|argument| {
            let bits = words.by_ref().take(argument.length(count).unwrap() as usize);
            let values = bits.map(|bits| argument.number_type.number(bits)).collect();
            argument.is_output.then(|| Buffer::new(&argument.name, argument.number_type, values))
        });
        buffers.collect()
    };
    layouts.into_iter().map(outputs).collect()
}

#[test]
#[ignore = "needs g++, and a processor with AVX2"]
fn every_target_gives_the_bits_of_the_generic_one_and_agrees_with_the_interpreter() {
    for round in 0..random::seeds(1) {
        let mut cases: Vec<(Case, f64)> = Vec::new();
        for number_type in [Float, Uint32] {
            cases.extend((0..4).map(|seed| (random::kernel(4 * round + seed, number_type, 12), 0.0)));
            cases.extend((round == 0).then(|| (functions::tour(number_type, |_| true), 1e-6)));
        }
        cases.extend(corpus().into_iter().filter(|_| round == 0).map(|(case, _)| (case, 1e-6)));
        let guarded =
            "def f(n, row: 3):\n n = 0\n while n < 3 and row[n] > 0:\n  n += 1\n if n == 3 or row[n] == 0:\n  n += 9";
        cases.push((Case::new(guarded, Float, 8, &[("row", &[1.0; 24])]), 0.0));
        let (cases, tolerances): (Vec<Case>, Vec<f64>) = cases.into_iter().unzip();

        let folder = tempfile::tempdir().unwrap();
        let generic = build_and_run(&cases, CompileTarget::Generic, folder.path());
        for ((case, outputs), tolerance) in cases.iter().zip(&generic).zip(tolerances) {
            case.assert_agrees("generic", outputs, &case.run(Machine::Interpreter), tolerance);
        }
        for target in [CompileTarget::Sse42, CompileTarget::Avx2] {
            for ((case, outputs), expected) in
                cases.iter().zip(build_and_run(&cases, target, folder.path())).zip(&generic)
            {
                case.assert_agrees(target.name(), &outputs, expected, 0.0);
            }
        }
    }
}

#[test]
#[ignore = "needs g++"]
fn no_name_in_the_headers_clashes_with_a_kernel_or_an_argument() {
    let folder = tempfile::tempdir().unwrap();
    let compile = |flags: &[&str], source: &str| {
        fs::write(folder.path().join("names.cpp"), source).unwrap();
        succeed(Command::new("g++").args(flags).args(["-mavx2", "names.cpp"]).current_dir(&folder))
    };
    let headers = String::from_utf8(compile(&["-E", "-P", "-dD"], HEADERS)).unwrap();
    let words = headers.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let names: BTreeSet<&str> = words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())).collect();
    let mut declarations = HEADERS.to_owned();
    let mut options = Case::new("", Float, 0, &[]).options(CompileTarget::Generic);
    options.bindings = vec![opscope::Binding::Cpp];
    // Python's own keywords give an error, and so no files.
    for name in names {
        let files = opscope::compile(&format!("def {name}({name}):\n {name} += 1"), &options).files;
        declarations.extend(
            files.iter().filter(|file| file.name.ends_with(".h")).map(|file| file.text.replace("#pragma once", "")),
        );
    }
    assert!(declarations.matches("extern").count() > 2000);
    compile(&["-fsyntax-only", "-Werror"], &declarations);
}

#[test]
fn the_interface_and_the_sections_are_vecpys() {
    let (case, _) = corpus().into_iter().find(|(case, _)| case.source.contains("def mandelbrot")).unwrap();
    for (target, functions) in [(CompileTarget::Generic, 1), (CompileTarget::Sse42, 2), (CompileTarget::Avx2, 2)] {
        let text = text(&case, target);
        assert!(
            text.contains(
                r#"extern "C" bool mandelbrot(float* cx, float* cy, float limit, float* count, uint64_t N) {"#
            )
        );
        let sections = ["Uniforms", "Fuses", "Literals", "Inputs", "Outputs"].map(|title| format!("// {title}"));
        for line in case.source.lines().map(|line| format!("//>>> {}\n", line.trim())).chain(sections) {
            assert_eq!(text.matches(&line).count(), functions, "{line} in\n{text}");
        }
    }
}

#[test]
fn quoted_source_cannot_become_code_or_swallow_it() {
    let source =
        "def f(x):\n    '''*/ \\\n    $T$ ??/\n    '''\n    x = 1 + \\\n        x  # \u{202e}\u{7} lanes::gather(\\\n";
    let text = text(&Case::new(source, Float, 0, &[]), CompileTarget::Avx2);
    assert!(text.lines().all(|line| !line.ends_with('\\') && !line.ends_with("??/")), "{text}");
    assert!(
        text.contains("//>>> $T$ ??/ //\n") && !text.contains(['\u{202e}', '\u{7}']) && !text.contains("i32gather"),
        "{text}"
    );
}
