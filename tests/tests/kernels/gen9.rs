//! The way through Flint IR to Gen9 code.

use crate::case::{Case, Float, Uint32, cases_in, corpus};
use crate::{functions, random};
use opscope::{Buffer, CompileTarget, Machine};
use opscope_tests::{assemble, target};
use std::fs;
use std::process::Command;

#[test]
fn both_machines_give_vecpys_outputs() {
    for (case, expected) in corpus() {
        case.assert_agrees("interpreter", &case.run(Machine::Interpreter), &expected, 1e-6);
        if case.has_gen9_code() {
            case.assert_agrees("gen9", &case.run(Machine::Gen9), &expected, 1e-5);
        }
    }
}

#[test]
fn the_examples_run_alike_on_both_machines() {
    for (case, _) in cases_in("core/vecpy/examples") {
        let run = case.try_run(Machine::Gen9);
        assert_eq!(run.diagnostics, []);
        case.assert_agrees("gen9", &run.outputs, &case.run(Machine::Interpreter), 1e-5);
    }
}

#[test]
fn random_kernels_give_the_same_bits_on_both_machines() {
    for (seed, number_type) in (0..random::seeds(60)).flat_map(|seed| [(seed, Float), (seed, Uint32)]) {
        let case = random::kernel(seed, number_type, 6);
        case.assert_agrees(&format!("seed {seed}"), &case.run(Machine::Gen9), &case.run(Machine::Interpreter), 0.0);
    }
}

#[test]
fn the_printed_ir_is_a_program_that_does_the_same() {
    for (seed, number_type) in (0..random::seeds(10)).flat_map(|seed| [(seed, Float), (seed, Uint32)]) {
        let case = random::kernel(seed, number_type, 6);
        let mut printed =
            Case { source: case.compile(&case.options(CompileTarget::Flint)).stages.remove(0).text, ..case.clone() };
        printed.inputs.push(Buffer::new("trace", number_type, vec![0.0; 64 * case.count as usize]));
        let (found, expected) = (printed.run(Machine::Interpreter), case.run(Machine::Interpreter));
        case.assert_agrees(&format!("seed {seed}"), &found, &expected, 0.0);
    }
}

#[test]
fn every_stage_knows_the_source_line_of_its_code() {
    let case = Case::new("def f(x, y):\n    # Halves.\n    if x > 3:\n        y = math.sqrt(x)\n", Float, 0, &[]);
    let compilation = case.compile(&case.options(CompileTarget::Gen9));
    assert_eq!(compilation.stages.len(), opscope::passes().len() + 2);
    assert_eq!(assemble(target("gen9"), &compilation.stages.last().unwrap().text), compilation.code);
    let cpp =
        [CompileTarget::Generic, CompileTarget::Avx2].map(|each| case.compile(&case.options(each)).stages.remove(0));
    for stage in compilation.stages.iter().chain(&cpp) {
        assert_eq!(stage.text.lines().count(), stage.source_lines.len(), "{}", stage.name);
        let roots = stage
            .text
            .lines()
            .zip(&stage.source_lines)
            .filter(|(text, _)| ["square_root", "math.sqt", "sqrt"].iter().any(|name| text.contains(name)));
        let lines: Vec<_> = roots.map(|(_, line)| *line).collect();
        assert!(!lines.is_empty() && lines.iter().all(|line| *line == Some(4)), "{}: {lines:?}", stage.name);
    }
}

#[test]
#[ignore = "needs iga64"]
fn iga64_warns_of_nothing() {
    let samples = corpus().into_iter().chain(cases_in("core/vecpy/examples")).map(|(case, _)| case);
    let made = [Float, Uint32].into_iter().flat_map(|number_type| {
        let random = (0..random::seeds(8)).map(move |seed| random::kernel(seed, number_type, 10));
        random.chain([functions::tour(number_type, functions::is_on_gen9)])
    });
    let folder = tempfile::tempdir().unwrap();
    let [text, code, out] = ["in.asm", "in.bin", "out"].map(|name| folder.path().join(name));
    for case in samples.chain(made).filter(Case::has_gen9_code) {
        let compilation = case.compile(&case.options(CompileTarget::Gen9));
        fs::write(&text, &compilation.stages.last().unwrap().text).unwrap();
        fs::write(&code, &compilation.code).unwrap();
        for (mode, input) in [("-d", &code), ("-a", &text)] {
            let run =
                Command::new("iga64").args(["-p=9", "-Wall", mode]).arg(input).arg("-o").arg(&out).output().unwrap();
            let said = String::from_utf8_lossy(&run.stderr);
            assert!(run.status.success() && said.is_empty(), "{said:.2000}\nfor\n{}", case.source);
        }
    }
}
