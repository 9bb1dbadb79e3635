//! Random programs mean the same at every stage, and as Gen9 code.

use super::{random, samples};
use opscope_flint::{PASSES, compile, diagnostics, interpret, parse, print, simulate};
use opscope_tests::target;
use std::process::Command;

/// `FLINT_SEEDS` asks for a longer search.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("FLINT_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// The count, and the output and input buffers.
fn data(seed: u64) -> (u32, Vec<Vec<u32>>) {
    let mut rng = fastrand::Rng::with_seed(!seed);
    let count = rng.u32(1..20);
    let words = 4 * random::SLOTS * count as usize;
    (count, vec![vec![7; words], (0..words).map(|_| random::word(&mut rng)).collect()])
}

fn assert_same(found: &[Vec<u32>], wanted: &[Vec<u32>], what: &str) {
    let difference = found[0].iter().zip(&wanted[0]).position(|(found, wanted)| found != wanted);
    if let Some(at) = difference {
        panic!(
            "slot {} of {} is {:#x}, not {:#x}, for {what}",
            at % random::SLOTS,
            at / random::SLOTS,
            found[0][at],
            wanted[0][at]
        );
    }
}

#[test]
fn the_simulator_agrees_with_the_interpreter() {
    let mut storing = 0;
    for seed in seeds(600) {
        let text = random::program(seed);
        let program = parse(&text).unwrap_or_else(|errors| panic!("seed {seed}: {errors:?}\n{text}"));
        let code = compile(&program).unwrap_or_else(|errors| panic!("seed {seed}: {errors:?}\n{text}"));
        let (count, before) = data(seed);
        let (mut interpreted, mut simulated) = (before.clone(), before.clone());
        interpret(&program, count, &mut interpreted).unwrap();
        let what = format!("seed {seed}:\n{text}\n{}", code.stage.text);
        simulate(&code, count, &mut simulated, None).unwrap_or_else(|error| panic!("{error:?} for {what}"));
        assert_same(&simulated, &interpreted, &what);
        storing += u64::from(simulated != before);
    }
    assert!(storing > seeds(600).end * 9 / 10, "only {storing} programs stored anything");
}

#[test]
fn each_stage_reads_back_and_keeps_the_meaning() {
    for seed in seeds(60) {
        let mut program = parse(&random::program(seed)).unwrap();
        let (count, before) = data(seed);
        let mut wanted = before.clone();
        interpret(&program, count, &mut wanted).unwrap();
        for pass in PASSES {
            pass.run(&mut program).unwrap();
            let text = print(&program).text;
            let what = format!("seed {seed} after {}:\n{text}", pass.name);
            let read = parse(&text).unwrap_or_else(|errors| panic!("{errors:?} for {what}"));
            assert_eq!(print(&read).text, text);
            let (mut interpreted, mut simulated) = (before.clone(), before.clone());
            interpret(&read, count, &mut interpreted).unwrap();
            assert_same(&interpreted, &wanted, &what);
            if seed % 6 == 0 {
                simulate(&compile(&read).unwrap(), count, &mut simulated, None).unwrap();
                assert_same(&simulated, &wanted, &what);
            }
        }
    }
}

fn programs(count: u64) -> impl Iterator<Item = String> {
    samples::all().into_iter().map(|(_, text)| text).chain(seeds(count).map(random::program))
}

#[test]
fn the_assembler_gives_the_same_bytes_with_no_warning() {
    for text in programs(100) {
        let code = compile(&parse(&text).unwrap()).unwrap();
        let assembled = target("gen9").assemble(&code.stage.text, &Default::default());
        assert_eq!(assembled.diagnostics, [], "{}", code.stage.text);
        assert_eq!(assembled.code, code.bytes);
    }
}

#[test]
#[ignore = "needs iga64"]
fn iga64_gives_the_same_bytes_with_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    let (source, binary) = (folder.path().join("in.asm"), folder.path().join("out.bin"));
    for text in programs(200) {
        let code = compile(&parse(&text).unwrap()).unwrap();
        std::fs::write(&source, &code.stage.text).unwrap();
        let run = Command::new("iga64").args(["-p=9", "-a", "-Wall", "-o"]).args([&binary, &source]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&[run.stdout, run.stderr].concat()), "", "{}", code.stage.text);
        assert!(std::fs::read(&binary).unwrap() == code.bytes, "{}", code.stage.text);
    }
}

#[test]
fn damaged_text_never_panics() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces =
        ["4294967295", "0", "%", ".", "[", ")", "\n", "é", "-", "f1", "r127", "ip", "null", "simd32", "u8", "f64", ";"];
    let (samples, mut accepted) = (samples::all(), 0);
    for _ in seeds(1500) {
        let (_, text) = rng.choice(&samples).unwrap();
        let mut tokens = Vec::from_iter(text.split_inclusive(|each: char| !each.is_alphanumeric()).flat_map(|piece| {
            let (word, mark) = piece.split_at(piece.len() - 1);
            [word, mark]
        }));
        tokens.retain(|token| !token.is_empty());
        let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
        tokens[at] = if rng.bool() { rng.choice(pieces).unwrap() } else { tokens[other] };
        let text = tokens.concat();
        match parse(&text) {
            Ok(program) => {
                accepted += 1;
                let mut buffers = vec![vec![1; 8]; program.buffers.len()];
                // A damaged loop or a vast workgroup would run to the limit, which is slow.
                let count = u32::from(!text.contains("structured_loop") && !text.contains("4294967295"));
                let _ = interpret(&program, count, &mut buffers);
                let _ = compile(&program).map(|code| simulate(&code, count, &mut buffers, Some(0)));
            }
            Err(errors) => {
                for place in diagnostics(errors, "", &text).into_iter().filter_map(|each| each.place) {
                    assert!(text.get(place.start..place.end).is_some());
                    assert_eq!(text[..place.start].matches('\n').count() + 1, place.line, "{text}");
                }
            }
        }
    }
    assert!(accepted > 50);
}
