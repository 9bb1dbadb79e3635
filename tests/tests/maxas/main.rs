//! The maxas dialect, the hazard check, and putting code into a cubin.

mod hazards;
mod language;
mod patching;
mod registers;
mod scheduling;

use opscope::{AssembleOptions, Assembly, Target};
use opscope_tests::{disassemble, entries, repository, target};
use std::fs;

fn maxas(arch: &str) -> Target {
    target(arch).with_dialect("maxas").unwrap()
}

fn sample(name: &str) -> Vec<u8> {
    fs::read(repository().join("tests/corpus/maxas").join(name)).unwrap()
}

/// The compiler's cubins, each with its target.
fn cubins() -> Vec<(Target, Vec<u8>)> {
    let paths = entries("tests/corpus/maxas").into_iter().chain(entries("tests/fixtures/maxwell"));
    let files = paths.filter(|path| path.extension().unwrap() == "cubin").map(|path| fs::read(path).unwrap());
    files.map(|bytes| (Target::named_in(&bytes).unwrap().unwrap(), bytes)).collect()
}

fn build(source: &str) -> Assembly {
    build_with(source, |_| {})
}

fn build_with(source: &str, adjust: impl Fn(&mut AssembleOptions)) -> Assembly {
    let read = |name: &str, _: &str| match name {
        "reuse_names.inc" => Ok((name.to_owned(), String::from_utf8(sample(name)).unwrap())),
        _ => Err("no such file".to_owned()),
    };
    let mut options = AssembleOptions::default();
    options.read_include = Some(&read);
    adjust(&mut options);
    maxas("sm_61").assemble(source, &options)
}

/// The instructions of some code with their prefixes, up to its ending.
fn lines_of(code: &[u8]) -> Vec<String> {
    let source = disassemble(maxas("sm_61"), code);
    source.lines().filter_map(|line| line.strip_suffix(';')).map(str::to_owned).collect()
}

#[track_caller]
fn lines(source: &str) -> Vec<String> {
    let assembly = build(source);
    assert!(!assembly.has_errors(), "{:#?}", assembly.diagnostics);
    lines_of(&assembly.code)
}

/// The same without prefixes and reuse flags.
#[track_caller]
fn texts(source: &str) -> Vec<String> {
    lines(source).iter().map(|line| line.split_once(' ').unwrap().1.replace(".reuse", "")).collect()
}

fn messages(assembly: &Assembly, start: &str) -> Vec<String> {
    assembly.diagnostics.iter().map(|it| it.message.clone()).filter(|message| message.starts_with(start)).collect()
}
