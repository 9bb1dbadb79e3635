//! The invariants of `docs/architecture.md`, on one input.

use crate::{assemble, disassemble};
use base64::Engine;
use opscope::playground::Session;
use opscope::{
    ArgumentKind, AssembleOptions, Buffer, CompileOptions, CompileTarget, Diagnostic, DisassembleOptions,
    KernelLanguage, Machine, NumberType, Reading, RunOptions, Target,
};
use opscope_model::link::Link;
use opscope_model::playground::Request;

#[track_caller]
fn assert_placed(diagnostics: &[Diagnostic], text: &str) {
    for diagnostic in diagnostics {
        assert!(!diagnostic.message.is_empty() || diagnostic.place.is_some());
        assert!(diagnostic.place.iter().all(|place| text.get(place.start..place.end).is_some()), "{diagnostic:?}");
    }
}

/// Does what the page does with a text and one of its rows.
fn browse(link: Link) {
    let (mut session, salt) = (Session::default(), link.text.len());
    let line = link.text.lines().next_back().unwrap_or_default().to_owned();
    let (row, bit) = (salt % 3, salt as u32 % 128);
    let requests = [Request::Explain { row }, Request::Flip { row, bit }, Request::Usage { line }];
    [Request::Build(Box::new(link))].into_iter().chain(requests).for_each(|request| drop(session.answer(request)));
}

fn link_to(target: Target, text: &str) -> Link {
    Link { target: target.name(), dialect: Some(target.dialect().to_owned()), text: text.to_owned(), ..Link::default() }
}

pub fn source(target: Target, text: &str, choice: u8) {
    if choice == 7 {
        return browse(link_to(target, text));
    }
    let (mut options, formats) = (AssembleOptions::default(), target.info().formats);
    (options.tokens, options.compact) = (choice % 2 == 1, choice == 2 && target.info().can_compact);
    options.format = formats.get(usize::from(choice)).filter(|_| choice > 0).map(String::as_str);
    let assembly = target.assemble(text, &options);
    assert_placed(&assembly.diagnostics, text);
    let mut spans = assembly.rows.iter().flat_map(|row| row.tokens.iter().map(|token| token.span).chain(row.span));
    assert!(spans.all(|[start, end]| text.get(start..end).is_some()));
    if let Some(file) = assembly.container.filter(|file| file.len() < 1 << 16) {
        drop(target.disassemble(&file, &DisassembleOptions::default()));
    }
}

pub fn code(target: Target, bytes: &[u8]) {
    let source = disassemble(target, bytes);
    assert!(assemble(target, &source) == bytes, "other bytes come from\n{source}");
    for lone in [4, 8, 12, 16].into_iter().filter_map(|size| bytes.get(..size)) {
        if let Ok(explanation) = target.explain_bytes(lone) {
            let mut bits = Vec::from_iter(
                explanation.fields.iter().flat_map(|field| &field.ranges).flat_map(|&[low, high]| low..=high),
            );
            bits.sort_unstable();
            assert!(bits.into_iter().eq(0..8 * lone.len() as u32), "the fields of {} do not tile", explanation.text);
        }
    }
}

pub fn hex(target: Target, text: &str, choice: u8) {
    let mut options = DisassembleOptions::default();
    options.reading = [Reading::Auto, Reading::Auto, Reading::Bytes, Reading::Words][usize::from(choice % 4)];
    match choice {
        4 => browse(link_to(target, text)),
        5 => drop(target.explain(text, Reading::Auto)),
        _ => match target.disassemble_text(text, &options) {
            Ok(disassembly) => assert_placed(&disassembly.diagnostics, text),
            Err(error) => assert_placed(&[error], text),
        },
    }
}

pub fn container(chosen: Target, bytes: &[u8]) {
    if opscope::inspect(bytes).is_err() {
        return;
    }
    let named = Target::named_in(bytes).ok().flatten().unwrap_or(chosen);
    let target = named.with_dialect(chosen.dialect()).unwrap_or(named);
    let Ok(disassembly) = target.disassemble(bytes, &DisassembleOptions::default()) else { return };
    let mut options = AssembleOptions::default();
    options.into = (target.dialect() == "maxas").then_some(bytes);
    let error_in = |target: Target| {
        target.assemble(&disassembly.source, &options).diagnostics.into_iter().find(Diagnostic::is_error)
    };
    // Some containers can be described in only one of the dialects, whichever was asked for.
    let others = target.info().dialects.into_iter().filter(|dialect| dialect != target.dialect());
    let error = error_in(target).filter(|_| {
        others.map(|dialect| target.with_dialect(&dialect).unwrap()).all(|other| error_in(other).is_some())
    });
    // A damaged file may have no source, but then the user is told.
    if let (Some(error), None, []) = (error, options.into, &disassembly.diagnostics[..]) {
        panic!("{error}, at {:?} of\n{:.3000}", error.place, disassembly.source);
    }
}

pub fn link(target: Target, bytes: &[u8], choice: u8) {
    // Mutation would hardly ever make a sound packed part, so some inputs are what one unpacks to.
    let packed =
        || base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(bytes, 0));
    let fragment = match choice {
        7 => format!("arch={}&container=a&z={}", target.name(), packed()),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    let Ok(link) = Link::from_fragment(&fragment) else { return };
    let written = link.to_fragment();
    let again = Link::from_fragment(&written).unwrap();
    assert!((&again.text, &again.files) == (&link.text, &link.files) && again.to_fragment() == written);
    browse(link);
}

pub fn kernel(language: KernelLanguage, text: &str, choice: u8) {
    let number_type = if choice % 2 == 1 { NumberType::Uint32 } else { NumberType::Float };
    let mut options = CompileOptions::default();
    let other = [CompileTarget::Gen9, CompileTarget::Generic, CompileTarget::Sse42, CompileTarget::Avx2]
        [usize::from(choice / 2)];
    let target = if language == KernelLanguage::Flint { CompileTarget::Gen9 } else { other };
    (options.language, options.number_type, options.target) = (Some(language), number_type, target);
    let compilation = opscope::compile(text, &options);
    assert_placed(&compilation.diagnostics, text);
    if target != CompileTarget::Gen9 {
        return;
    }
    (options.language, options.target) = (Some(KernelLanguage::Flint), CompileTarget::Flint);
    for stage in compilation.stages.iter().filter(|stage| ["flint", "registers"].contains(&stage.name.as_str())) {
        let again = opscope::compile(&stage.text, &options);
        assert!(again.stages.first().is_some_and(|again| again.text == stage.text), "{:?}", again.diagnostics);
    }
    let mut run = RunOptions::default();
    (run.language, run.number_type, run.count) = (Some(language), number_type, 9);
    for argument in &compilation.arguments {
        let values = (0..argument.length(run.count).unwrap_or(16).min(4096)).map(|index| (index * 5 % 7) as f64);
        run.inputs.push(Buffer::new(argument.name.clone(), number_type, values.collect()));
    }
    let [interpreted, simulated] = [Machine::Interpreter, Machine::Gen9].map(|machine| {
        run.machine = machine;
        opscope::run(text, &run)
    });
    // Floats, racing lanes and the order of a Flint program's lanes may each differ between the machines.
    let is_exact = language == KernelLanguage::Python
        && number_type == NumberType::Uint32
        && !["math", "pow", "**"].iter().any(|word| text.contains(word))
        && compilation.arguments.iter().all(|each| matches!(each.kind, ArgumentKind::Plain | ArgumentKind::Uniform));
    if is_exact && !interpreted.has_errors() && !simulated.has_errors() {
        assert_eq!(interpreted.outputs, simulated.outputs);
    }
}
