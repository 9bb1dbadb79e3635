use crate::arguments::{Asm, Disasm, Emit, Explain, Info, TargetChoice};
use crate::files::{Input, Output, decode};
use crate::includes::{self, Included};
use crate::report::{self, Sources, Stop};
use crate::terminal;
use opscope::playground::{in_apparent_dialect, language_of};
use opscope::{AssembleOptions, Assembly, Diagnostic, DisassembleOptions, Reading, Target, Window};
use opscope_model::wording::list;
use opscope_model::{Language, build, emit, svg};
use std::path::Path;

/// The target from the flags, or else from the input.
pub fn choose_target(choice: &TargetChoice, input: &[u8]) -> Result<Target, Stop> {
    let missing = || {
        let error = Diagnostic::error("the input does not name its target, so `--arch` is needed");
        Stop::Usage(error.with_notes(["`opscope targets` lists the targets".to_owned()]))
    };
    let target = match &choice.arch {
        Some(name) => Target::new(name).map_err(Stop::Usage)?,
        None => Target::named_in(input)?.ok_or_else(missing)?,
    };
    choice.dialect.as_ref().map_or(Ok(target), |dialect| target.with_dialect(dialect).map_err(Stop::Usage))
}

/// Assembles in the chosen dialect. With none chosen, a source that fails gets a second try in the one that it shows.
pub fn in_fitting_dialect(
    choice: &TargetChoice,
    target: Target,
    source: &str,
    mut assemble: impl FnMut(&Target) -> Assembly,
) -> (Target, Assembly) {
    let first = assemble(&target);
    match (choice.dialect.is_none() && first.has_errors()).then(|| in_apparent_dialect(target, source)).flatten() {
        Some(other) => (other, assemble(&other)),
        None => (target, first),
    }
}

fn other_command(source: &str) -> Option<&'static str> {
    match language_of(source) {
        Language::Hex => Some("this looks like hex, which `opscope disasm` reads"),
        Language::Python | Language::Flint => Some("this looks like a kernel, which `opscope compile` reads"),
        _ => None,
    }
}

pub fn to_json(value: &impl serde::Serialize) -> Result<String, Diagnostic> {
    serde_json::to_string(value).map_err(|cause| Diagnostic::error(cause.to_string()))
}

pub fn asm(asm: &Asm, output: &Output) -> Result<(), Stop> {
    let input = Input::read(&asm.file)?;
    let binary =
        || Diagnostic::error(format!("{} is binary, not source; `opscope disasm` reads machine code", input.name));
    let source = input.text().ok_or_else(binary)?;
    let into = asm.into.as_deref().map(Input::read).transpose()?;
    let target = choose_target(&asm.target, into.as_ref().map_or(source.as_bytes(), |into| &into.bytes))?;
    let formats = target.info().formats;
    if let Some(format) = asm.format.as_ref().filter(|format| !formats.contains(format)) {
        let message = format!("{} cannot be written as `{format}`, only as {}", target.name(), list(&formats, "or"));
        let can_patch = format == "cubin" && target.info().family == "maxwell";
        let remedy = can_patch.then(|| "`--into CUBIN` puts the code into a cubin that ptxas made".to_owned());
        return Err(Stop::Usage(Diagnostic::error(message).with_notes(remedy)));
    }
    let emit = asm.emit.unwrap_or(if output.was_given() { Emit::Bin } else { Emit::Listing });
    let defines: Vec<_> = asm.defines.iter().map(|(name, number)| (name.as_str(), *number)).collect();
    let options = build!(AssembleOptions {
        file_name: &input.name,
        format: asm.format.as_deref(),
        producer: asm.producer.as_deref(),
        compact: asm.compact,
        no_reuse: asm.no_reuse,
        into: into.as_ref().map(|into| &into.bytes[..]),
        kernel: asm.kernel.as_deref(),
        no_rows: !matches!(emit, Emit::Listing),
        defines: &defines,
    });
    let mut sources = Sources::new();
    let (target, mut assembly) = in_fitting_dialect(&asm.target, target, &source, |target| {
        includes::assemble(target, &source, options, &asm.folders, |_, file| {
            if let Included::Source { path, text } = file {
                sources.insert(path.to_owned(), text.to_owned());
            }
        })
    });
    if let Some(error) = assembly.diagnostics.iter_mut().find(|each| each.is_error()) {
        error.notes.extend(other_command(&source).map(str::to_owned));
    }
    if !assembly.diagnostics.is_empty() {
        sources.insert(input.name.clone(), source.to_string());
        report::check(&assembly.diagnostics, &sources)?;
    }
    if let Some(Input { name, .. }) = into.filter(|_| !output.was_given() && asm.emit.is_none()) {
        report::note(&format!("warning: no cubin is written: add `-o FILE`, or `-o {name}` to change it in place"));
    }
    let bytes = assembly.container.as_ref().unwrap_or(&assembly.code);
    match emit {
        Emit::Bin => output.write(bytes),
        Emit::Listing => output.write(emit::listing(&assembly, &source, target.info().word_size)),
        Emit::Hex => output.write(emit::hex(bytes)),
        Emit::Words => output.write(emit::words(bytes, target.info().word_size)),
        Emit::C => output.write(emit::c_array(bytes)),
        Emit::Rust => output.write(emit::rust_array(bytes)),
    }
}

pub fn disasm(disasm: &Disasm, output: &Output) -> Result<(), Stop> {
    let input = Input::read(&disasm.file)?;
    let text = match disasm.from {
        Reading::Auto => input.text(),
        Reading::Raw => None,
        _ => Some(decode(&input.bytes)),
    };
    let naming =
        if disasm.from == Reading::Raw { &[] } else { text.as_ref().map_or(&input.bytes[..], |text| text.as_bytes()) };
    let target = choose_target(&disasm.target, naming)?;
    let options = build!(DisassembleOptions {
        file_name: &input.name,
        reading: disasm.from,
        kernel: disasm.kernel.as_deref(),
        window: build!(Window { offset: disasm.offset, length: disasm.length, base: disasm.base }),
        annotate: disasm.annotate,
    });
    let result = match &text {
        Some(text) => target.disassemble_text(text, &options),
        None => target.disassemble(&input.bytes, &options),
    };
    let sources = Sources::from_iter(text.map(|text| (input.name.clone(), text.into_owned())));
    let mut disassembly = match result {
        Ok(disassembly) => disassembly,
        Err(error) => return report::check(&[error], &sources),
    };
    if let Some((wrapping, window)) = &disassembly.wrapping {
        let length = window.length.map(|length| format!(" --length {length:#x}")).unwrap_or_default();
        let remedy = format!("`--offset {:#x}{length}` takes the code alone", window.offset);
        disassembly.diagnostics.push(Diagnostic::warning(format!("this looks like {wrapping}")).with_notes([remedy]));
    }
    report::note(&format!("read {} as {}, for {}", input.name, disassembly.detected, disassembly.target));
    report::check(&disassembly.diagnostics, &sources)?;
    output.write(disassembly.source)
}

pub fn explain(explain: &Explain, output: &Output) -> Result<(), Stop> {
    let text = if explain.text == ["-"] {
        decode(&Input::read(Path::new("-"))?.bytes).into_owned()
    } else {
        explain.text.join(" ")
    };
    let target = choose_target(&explain.target, text.as_bytes())?;
    let explained = target.explain(&text, explain.from);
    let sources = Sources::from([(String::new(), text)]);
    let explanations = match explained {
        Ok((explanations, warnings)) => report::check(&warnings, &sources).map(|()| explanations)?,
        Err(diagnostics) => return report::check(&diagnostics, &sources),
    };
    if explain.json {
        let lines = explanations.iter().map(|explanation| Ok(to_json(explanation)? + "\n"));
        output.write(lines.collect::<Result<String, Diagnostic>>()?)
    } else if explain.svg {
        output.write(svg::diagram(&explanations))
    } else {
        let pages: Vec<String> =
            explanations.iter().map(|each| terminal::explanation(each, target.info().word_size)).collect();
        output.write_styled(&pages.join("\n"))
    }
}

pub fn info(info: &Info, output: &Output) -> Result<(), Stop> {
    let input = Input::read(&info.file)?;
    let container = opscope::inspect(input.text().as_ref().map_or(&input.bytes[..], |text| text.as_bytes()))?;
    output.write(if info.json { to_json(&container)? + "\n" } else { terminal::container(&container) })
}

pub fn targets(json: bool, output: &Output) -> Result<(), Stop> {
    let targets = opscope::targets();
    let line =
        |target: &opscope::TargetInfo| format!("{:8} {:16} {}\n", target.name, target.title, target.aliases.join(" "));
    output.write(if json { to_json(&targets)? + "\n" } else { targets.iter().map(line).collect() })
}
