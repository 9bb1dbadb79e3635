//! C++ for the generic, SSE4.2 and AVX2 targets, with its bindings.

mod bindings;
mod entry;
mod helpers;
mod names;
mod scalar;
mod unit;
mod vector;
mod writer;

use crate::Kernel;
use opscope_model::compile::{CompileOptions, CompileTarget, GeneratedFile, Stage};
use opscope_model::{Diagnostic, build};
use unit::Unit;
use writer::Writer;

const MOST_THREADS: u32 = 1024;

/// What the two vector targets differ in.
struct VectorIsa {
    lanes: u32,
    /// What the intrinsics' names start with.
    prefix: &'static str,
    bits: &'static str,
    flag: &'static str,
}

const SSE42: VectorIsa = VectorIsa { lanes: 4, prefix: "_mm_", bits: "128", flag: "-msse4.2" };
const AVX2: VectorIsa = VectorIsa { lanes: 8, prefix: "_mm256_", bits: "256", flag: "-mavx2" };

/// Refuses a number of threads or a Java package that no code can be written for.
pub fn check_options(options: &CompileOptions) -> Result<(), Diagnostic> {
    if options.threads.is_some_and(|threads| !(1..=MOST_THREADS).contains(&threads)) {
        return Err(Diagnostic::error(format!("the number of threads must be from 1 to {MOST_THREADS}")));
    }
    options.java_package.as_deref().map_or(Ok(()), bindings::check_package)
}

/// The source, which stands alone, and a folder's worth of files with it among them.
pub fn generate(kernel: &Kernel, options: &CompileOptions) -> Result<(Stage, Vec<GeneratedFile>), Diagnostic> {
    check_options(options)?;
    let (isa, doc) = match options.target {
        CompileTarget::Sse42 => (Some(&SSE42), "C++ that runs four elements at a time with SSE4.2 intrinsics."),
        CompileTarget::Avx2 => (Some(&AVX2), "C++ that runs eight elements at a time with AVX2 intrinsics."),
        _ => (None, "Portable C++ that runs one element at a time."),
    };
    let unit = Unit::new(kernel, isa);
    let mut functions = Writer::default();
    entry::arguments_struct(&unit, &mut functions);
    scalar::function(&unit, &mut functions);
    if let Some(isa) = isa {
        vector::function(&unit, isa, &mut functions);
    }
    entry::run_function(&unit, options.threads, &mut functions);

    let mut out = Writer::default();
    let (target, number) = (options.target.name(), kernel.number_type().name());
    out.line(&format!("// The kernel {} on {number}, for the {target} target. Written by opscope.", unit.stem));
    out.line(&format!("// Build it with: g++ {}", unit.build_flags()));
    out.lines("\n#include <algorithm>\n#include <cmath>\n#include <cstdint>\n#include <thread>\n#include <vector>");
    if isa.is_some() {
        out.line("#include <immintrin.h>");
    }
    out.lines("\nnamespace {\n");
    helpers::used_by(&unit, &functions.text).lines().for_each(|line| out.line(line));
    out.append(functions);
    out.lines("} // namespace\n");
    entry::exported_functions(&unit, &mut out);

    let Writer { text, source_lines, .. } = out;
    let files = bindings::files(&unit, options, &text);
    Ok((build!(Stage { name: target.to_owned(), doc: doc.to_owned(), text, source_lines }), files))
}
