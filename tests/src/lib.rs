//! Fixtures that the tests share.

pub mod fuzz;

use opscope::{AssembleOptions, DisassembleOptions, Reading, Target};
use std::fs;
use std::path::{Path, PathBuf};

/// An instruction with the text that the vendor's tool gives it.
pub struct Vector {
    pub bytes: Vec<u8>,
    pub text: String,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The vectors in each `tests/corpus/FAMILY/TARGET.tsv` or `TARGET.DIALECT.tsv`.
/// A line is hex in memory order, a tab, and text.
pub fn corpus() -> Vec<(Target, Vec<Vector>)> {
    let files = entries("tests/corpus").into_iter().filter(|path| path.is_dir()).flat_map(entries);
    let vector = |line: &str| {
        let (bytes, text) = line.split_once('\t').unwrap();
        Vector { bytes: hex::decode(bytes).unwrap(), text: text.to_owned() }
    };
    let read = |path: PathBuf| {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let target = stem
            .split_once('.')
            .map_or_else(|| target(stem), |(name, dialect)| target(name).with_dialect(dialect).unwrap());
        (target, fs::read_to_string(path).unwrap().lines().filter(|line| !line.starts_with('#')).map(vector).collect())
    };
    files.filter(|path| path.extension().is_some_and(|extension| extension == "tsv")).map(read).collect()
}

pub fn target(name: &str) -> Target {
    Target::new(name).unwrap()
}

/// The code of a source that must have no errors.
#[track_caller]
pub fn assemble(target: Target, source: &str) -> Vec<u8> {
    let assembly = target.assemble(source, &AssembleOptions::default());
    assert!(
        !assembly.has_errors(),
        "{:#?}\nin\n{source:.2000}",
        &assembly.diagnostics[..assembly.diagnostics.len().min(3)]
    );
    assembly.code
}

#[track_caller]
pub fn disassemble(target: Target, code: &[u8]) -> String {
    let mut options = DisassembleOptions::default();
    options.reading = Reading::Raw;
    target.disassemble(code, &options).unwrap().source
}

/// The text with single spaces and without its `xor(…)`, as the corpus has it.
pub fn vendor_spelling(text: &str) -> String {
    text.split_whitespace().filter(|word| !word.starts_with("xor(0x")).collect::<Vec<_>>().join(" ")
}

/// Flips up to `most` random bits.
pub fn flip_bits(bytes: &mut [u8], most: usize, random: &mut fastrand::Rng) {
    for _ in 0..random.usize(0..=most) {
        bytes[random.usize(..bytes.len())] ^= 1 << random.u8(..8);
    }
}
