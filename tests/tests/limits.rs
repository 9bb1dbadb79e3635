//! Input that would take endless time or memory is refused, with the limit's name.

use base64::Engine;
use opscope::{AssembleOptions, Diagnostic, Machine, RunOptions, Target};
use opscope_model::link::{Link, LinkError};
use opscope_tests::fuzz::Subject;
use opscope_tests::{entries, repository, target};
use std::fs;

fn dialects() -> Vec<Target> {
    let mut levels = opscope::targets();
    levels.dedup_by(|a, b| a.family == b.family);
    let each = |level: &opscope::TargetInfo| {
        Vec::from_iter(level.dialects.iter().map(|dialect| target(&level.name).with_dialect(dialect).unwrap()))
    };
    levels.iter().flat_map(each).collect()
}

#[track_caller]
fn assert_refused(diagnostics: &[Diagnostic], limit: &str, what: &str) {
    let is_named = diagnostics.iter().any(|each| each.is_error() && each.message.contains(limit));
    assert!(is_named, "{what:.200} gives {:?}", &diagnostics[..diagnostics.len().min(3)]);
}

#[test]
fn sources_that_expand_without_end() {
    let read = |name: &str, _: &str| Ok((name.to_owned(), ".include \"again\"\n".repeat(2)));
    let mut options = AssembleOptions::default();
    options.read_include = Some(&read);
    for (source, limit) in [
        (".macro m\nm\n.endm\nm".to_owned(), "256 levels"),
        (".macro m\nm\nm\n.endm\nm".to_owned(), "256 levels"),
        (".include \"again\"".to_owned(), "256 levels"),
        (".rept 1000000000000\n.byte 0\n.endr".to_owned(), "10 million"),
        (format!(".byte {}1{}", "(".repeat(100_000), ")".repeat(100_000)), "256 levels"),
        (format!(".byte {}1", "-~".repeat(100_000)), "256 levels"),
        (".if 1\n".repeat(100_000), "256 levels"),
    ] {
        for target in dialects() {
            assert_refused(&target.assemble(&source, &options).diagnostics, limit, &format!("{target:?} {source}"));
        }
    }
}

#[test]
fn sources_that_grow_too_large() {
    let clrx = target("gfx803").with_dialect("clrx").unwrap();
    for (source, limit) in [
        (".fill 1000000000000, 8, 1", "256 MiB"),
        (".skip 0x7fffffffffff", "256 MiB"),
        (".org 0x7fffffffffff", "256 MiB"),
        (".byte 1\n.align 1<<40", "outside the range"),
        (".rept 100000\n.rept 100000\n.endr\n.endr", "10 million"),
        (".while 1\nx = 1\n.endr", "10 million"),
        (".macro m a\nm \\a\\a\n.endm\nm x", "256 MiB"),
    ] {
        assert_refused(&clrx.assemble(source, &AssembleOptions::default()).diagnostics, limit, source);
    }
}

#[test]
fn a_link_that_inflates_too_far() {
    let deflated = miniz_oxide::deflate::compress_to_vec(&vec![b' '; (128 << 20) + 1], 1);
    let packed = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(deflated);
    assert_eq!(Link::from_fragment(&format!("arch=gen9&z={packed}")), Err(LinkError::TooLarge));
}

#[test]
fn kernels_that_never_stop_or_nest_too_deep() {
    let brackets = format!("def f(x):\n x = {}x{}", "(".repeat(100_000), ")".repeat(100_000));
    for (source, count, limit) in [
        ("def f(x):\n while x >= 0:\n  x = x * 1", 1, "10 million steps"),
        ("def f(x):\n x = 1", u32::MAX, "limit"),
        (&brackets, 1, "256 levels"),
    ] {
        for machine in [Machine::Interpreter, Machine::Gen9] {
            let mut options = RunOptions::default();
            (options.machine, options.count) = (machine, count);
            assert_refused(&opscope::run(source, &options).diagnostics, limit, source);
        }
    }
}

/// Each word of the file's header and of its last section headers claims a vast size or offset in turn.
#[test]
fn an_elf_with_lying_sizes() {
    let subject = Subject::named("containers");
    let files = subject.seeds().into_iter().filter(|seed| seed[1..].starts_with(b"\x7fELF"));
    let mut formats = Vec::new();
    for seed in files {
        let format = opscope::inspect(&seed[1..]).unwrap().format;
        if formats.contains(&format) {
            continue;
        }
        let mut refused = 0;
        for at in (17..65).step_by(4).chain((seed.len() - 256..seed.len()).step_by(4)) {
            let mut lying = seed.clone();
            lying[at..at + 4].copy_from_slice(&0xffff_fff0_u32.to_le_bytes());
            subject.check(&lying);
            refused += usize::from(opscope::inspect(&lying[1..]).is_err());
        }
        assert!(refused > 0, "{format}");
        formats.push(format);
    }
    assert!(formats.len() >= 4, "{formats:?}");
}

#[test]
fn what_fuzzing_has_found() {
    for path in entries("tests/fixtures/fuzz") {
        let name = path.file_name().unwrap().to_str().unwrap();
        println!("{name}");
        Subject::named(name.split('-').next().unwrap()).check(&fs::read(&path).unwrap());
    }
}

#[test]
fn each_parser_has_seeds_and_is_fuzzed() {
    let script = fs::read_to_string(repository().join("dev")).unwrap();
    let fuzzed = script.lines().find(|line| line.contains("for target in")).unwrap();
    for subject in Subject::all() {
        assert!(fuzzed.split([' ', '-', '}']).any(|word| word == subject.name), "{}", subject.name);
        let seeds = subject.seeds();
        assert!(seeds.len() >= 5, "{}", subject.name);
        seeds.iter().step_by(seeds.len() / 20 + 1).for_each(|seed| subject.check(seed));
    }
}

#[test]
fn a_container_with_two_kernels_of_one_name_draws_a_warning() {
    let input = fs::read(repository().join("tests/fixtures/fuzz/containers-two-kernels-of-one-name")).unwrap();
    let disassembly = target("sm_10").disassemble(&input[1..], &Default::default()).unwrap();
    assert!(disassembly.diagnostics.iter().any(|each| each.message.contains("two kernels are called `count_bits`")));
}
