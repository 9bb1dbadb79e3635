//! CLRX's containers, written and read.

mod errors;
mod generate;
mod reading;

use opscope::{AssembleOptions, Assembly, DisassembleOptions, Target};
use opscope_tests::{entries, repository};
use std::fs;
use std::process::Command;

const FOLDER: &str = "tests/corpus/clrx-formats";
const SEEDS: u64 = 1200;

/// The target that a source or a file names, or else Fiji.
fn target_of(input: &[u8]) -> Target {
    Target::named_in(input).unwrap().unwrap_or(opscope_tests::target("fiji")).with_dialect("clrx").unwrap()
}

fn assemble_as(source: &str, format: Option<&str>) -> Assembly {
    let mut options = AssembleOptions::default();
    let maker = if source.contains(".rocm") { "CLRX ROCmBinGenerator 0.1.9" } else { "CLRX GalliumBinGenerator 0.1.9" };
    (options.format, options.producer) = (format, Some(maker));
    target_of(source.as_bytes()).assemble(source, &options)
}

#[track_caller]
fn file(source: &str) -> Vec<u8> {
    let assembly = assemble_as(source, None);
    assembly.container.unwrap_or_else(|| panic!("{:#?}\nin\n{source}", assembly.diagnostics))
}

/// The source for a file, which must give that file again.
#[track_caller]
fn source_for(target: Target, bytes: &[u8]) -> String {
    let source = target.disassemble(bytes, &DisassembleOptions::default()).unwrap().source;
    assert!(file(&source) == bytes, "{source}");
    source
}

/// Each source, with clrxasm's file.
fn samples() -> Vec<(String, Vec<u8>)> {
    let sources = entries(FOLDER).into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "clrx"));
    sources.map(|path| (fs::read_to_string(&path).unwrap(), fs::read(path.with_extension("out")).unwrap())).collect()
}

fn digest(file: Option<Vec<u8>>) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    file.map_or("refused".to_owned(), |bytes| format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)))
}

fn configurations(source: &str) -> usize {
    source.lines().filter(|line| matches!(line.trim(), ".config" | ".hsaconfig")).count()
}

#[test]
fn samples_give_the_files_that_clrxasm_gives() {
    assert!(samples().len() >= 25);
    for (source, expected) in samples() {
        assert!(file(&source) == expected, "{source}");
    }
}

#[test]
fn samples_come_back_with_their_configurations() {
    for (source, bytes) in samples() {
        assert!(
            configurations(&source_for(target_of(source.as_bytes()), &bytes)) >= configurations(&source),
            "{source}"
        );
    }
}

#[test]
fn generated_sources_give_the_files_that_clrxasm_gives_and_come_back() {
    let digests = fs::read_to_string(repository().join(FOLDER).join("digests.txt")).unwrap();
    assert_eq!(digests.lines().count() as u64, SEEDS);
    let (mut written, mut recovered) = (0, 0);
    for (seed, expected) in (0..).zip(digests.lines()) {
        let source = generate::source(seed);
        let made = assemble_as(&source, None).container;
        assert_eq!(digest(made.clone()), expected, "seed {seed}:\n{source}");
        if let Some(bytes) = made {
            written += configurations(&source);
            recovered += configurations(&source_for(target_of(source.as_bytes()), &bytes)).min(configurations(&source));
        }
    }
    assert!(100 * recovered >= 95 * written, "only {recovered} of {written} configurations come back");
}

#[test]
#[ignore = "needs clrxasm"]
fn clrxasm_gives_the_recorded_digests() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.clrx"), folder.path().join("out"));
    let judge = |seed: u64| {
        fs::write(&input, generate::source(seed)).unwrap();
        let run = Command::new("clrxasm").arg("-o").arg(&output).arg(&input).output().expect("clrxasm on PATH");
        digest(run.status.success().then(|| fs::read(&output).unwrap())) + "\n"
    };
    let (digests, path) = ((0..SEEDS).map(judge).collect::<String>(), repository().join(FOLDER).join("digests.txt"));
    let recorded = fs::read_to_string(&path).unwrap_or_default();
    fs::write(path, &digests).unwrap();
    assert!(digests == recorded, "digests.txt has changed: review and commit it");
}

const KERNEL: &str = ".kernel k\n.config\n.dims x\n.text\ns_endpgm\n";

#[test]
fn the_format_may_come_from_the_caller() {
    for (format, version) in [("amd", 180005), ("amdcl2", 200406)] {
        let source = format!(".driver_version {version}\n{KERNEL}");
        assert_eq!(assemble_as(&source, Some(format)).container, Some(file(&format!(".{format}\n{source}"))));
    }
    let alone = assemble_as(&format!(".amd\n{KERNEL}"), Some("raw"));
    assert_eq!((alone.container, alone.code), (None, vec![0, 0, 0x81, 0xbf]));
}

#[test]
fn a_source_with_kernels_and_no_format_is_for_catalyst() {
    for start in ["", ".64bit\n", ".driver_version 180005\n"] {
        assert_eq!(file(&format!("{start}{KERNEL}")), file(&format!(".amd\n{start}{KERNEL}")));
    }
    assert_eq!(assemble_as("s_endpgm", None).container, None);
}

#[test]
fn a_source_can_ask_what_it_is_assembled_for() {
    let asked = ["gpu", "arch", "format", "64bit", "version", "policy", "driver_version"];
    let asked: String = asked.iter().map(|name| format!(".get_{name} value\n.int value\n")).collect();
    let tests = [
        "if64",
        "if32",
        "ifarch vega",
        "ifnarch gcn1.4.1",
        "ifgpu vega20",
        "ifngpu fiji",
        "iffmt amdcl2",
        "ifnfmt amd",
    ];
    let tests: String = (0..).zip(tests).map(|(index, test)| format!(".{test}\n.int {index}\n.endif\n")).collect();
    let assembly = assemble_as(&format!(".amdcl2\n.gpu gfx906\n.64bit\n.driver_version 258000\n{asked}{tests}"), None);
    let words: Vec<u32> = assembly.data.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect();
    assert_eq!(words, [28, 4, 3, 1, 109, 109, 258000, 0, 2, 4, 5, 6, 7], "{:?}", assembly.diagnostics);
}

#[test]
fn labels_in_catalyst_data_are_plain_numbers() {
    let source = ".amd\n.globaldata\n.skip 8\nsecond: .int 1\n.kernel k\n.config\n.text\ns_mov_b32 s0, second\n";
    assert_eq!(assemble_as(source, None).code, [0x88, 0, 0x80, 0xbe]);
}

#[test]
fn a_symbol_in_a_scope_can_take_the_answer() {
    let source = ".amd\n.driver_version 180005\n.get_driver_version found::driver\n.int found::driver\n";
    assert_eq!(assemble_as(&format!("{source}{KERNEL}"), None).data[..4], 180005_u32.to_le_bytes());
}

#[test]
fn a_slot_holds_an_address_even_if_its_label_is_a_plain_number() {
    let rest = ".globaldata\n.int 1\nsecond: .int 2\n.global second\n.gotsym second\n";
    assert!(file(&format!(".rocm\n.nosectdiffs\n{rest}")) == file(&format!(".rocm\n{rest}")));
}

#[test]
fn an_address_modulo_a_multiple_of_its_low_half_is_that_half() {
    let with = |half: &str| {
        file(&format!(".amdcl2\n.driver_version 200406\ndata: .int 1\n{KERNEL}s_mov_b32 s0, data {half}\n"))
    };
    assert!(with("% (9 << 32)") == with("& 0xffffffff") && with("% (9 << 32)") != with(">> 32"));
}
