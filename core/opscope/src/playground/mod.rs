//! What the page's workers run. This is not part of the stable API.

mod editing;
mod navigation;
mod samples;
mod study;
mod words;

use crate::disassemble::open;
use crate::hex::{self, Hex};
use crate::{AssembleOptions, DisassembleOptions, Target};
use opscope_family::{Mode, Selection};
use opscope_model::link::Link;
use opscope_model::playground::{Opened, Request, Response, View};
use opscope_model::{Diagnostic, Explanation, Language, Reading, RowKind};
use opscope_source::Assembled;

/// Answers requests, and keeps the last build for those that refer to its rows.
#[derive(Default)]
pub struct Session {
    built: Option<Built>,
}

struct Built {
    target: Target,
    link: Link,
    /// For hex, its bytes and the source that they disassemble to.
    hex: Option<(Hex, String)>,
    assembled: Assembled,
}

/// What a text looks like.
pub fn language_of(text: &str) -> Language {
    if hex::looks_like_hex(text) { Language::Hex } else { Language::Assembly }
}

impl Session {
    pub fn answer(&mut self, request: Request) -> Response {
        let built = || self.built.as_ref().ok_or_else(|| "Nothing has been assembled yet.".to_owned());
        let explained = |explanation| Response::Explained(Box::new(explanation));
        let response = match request {
            Request::Build(link) => Ok(Response::Built(Box::new(self.build(*link)))),
            Request::Explain { row } => {
                built().and_then(|built| Ok(explained(built.target.with_elsewhere(built.explain(row)?))))
            }
            Request::Flip { row, bit } => built().and_then(|built| built.flip(row, &[bit])).map(Response::Edit),
            Request::Preview { row, bit } => {
                built().and_then(|built| built.rewrite(row, &[bit])).map(|new| Response::Text(new.text))
            }
            Request::Set { row, bit, is_child, typed } => {
                built().and_then(|built| built.set(row, bit, is_child, typed.trim())).map(Response::Edit)
            }
            Request::Words { line } => built().map(|built| Response::Words(words::on_line(built.target, &line, true))),
            Request::Usage { line } => {
                built().map(|built| Response::Words(words::on_line(built.target, &format!("{line} "), false)))
            }
            Request::Export { format } => built().and_then(|built| built.file(&format)).map(Response::File),
            Request::Lone { target, hex, on } => {
                explain_lone(&target, &hex, on.as_deref()).map(explained).map_err(|error| error.to_string())
            }
            Request::Study { target, request } => Target::new(&target)
                .and_then(|target| study::answer(target, request))
                .map(Response::Study)
                .map_err(|error| error.to_string()),
            Request::Open { target, bytes, kernel } => match open_file(&target, &bytes, kernel) {
                Ok(opened) => Ok(opened.map_or(Response::Unrecognised, |opened| Response::Opened(Box::new(opened)))),
                Err(error) => Err(error.to_string()),
            },
        };
        response.unwrap_or_else(Response::Refused)
    }

    fn build(&mut self, link: Link) -> View {
        let apparent_language = language_of(&link.text);
        let mut view =
            View { apparent_language, language: link.language.unwrap_or(apparent_language), ..View::default() };
        view.named_target = Target::named_in(link.text.as_bytes()).ok().flatten().map(|target| target.name());
        view.is_container = matches!(open(link.text.as_bytes()), Ok(Some(_)));
        self.built = Built::new(link, &mut view).map_err(|error| view.assembly.diagnostics.push(error)).ok();
        view
    }
}

impl Built {
    fn new(link: Link, view: &mut View) -> Result<Built, Diagnostic> {
        let mut target = Target::new(&link.target)?;
        target = link.dialect.as_deref().map_or(Ok(target), |dialect| target.with_dialect(dialect))?;
        target.mode = Mode { compact: link.compact && view.language != Language::Hex, ..target.mode };
        let (mut hex, mut hex_warnings) = (None, None);
        if view.language == Language::Hex {
            let options = DisassembleOptions { window: link.window, ..Default::default() };
            let (read, disassembly) = if target.family.read_listing(target.mode, &link.text).is_some() {
                let disassembly = target.disassemble_text(&link.text, &options)?;
                (Hex { description: format!("the hex of {}", disassembly.detected), ..Hex::default() }, disassembly)
            } else {
                let read = hex::read(&link.text, "", link.reading, true)?;
                let disassembly = target.disassemble_hex(&read, &options)?;
                (read, disassembly)
            };
            (view.reading, view.detected) = (read.reading, read.description.clone());
            view.apparent_reading = read.apparent_reading;
            view.wrapping = disassembly.wrapping;
            view.disassembly = Some(disassembly.source.clone());
            (hex, hex_warnings) = (Some((read, disassembly.source)), Some(disassembly.diagnostics));
        }
        let read_include = |name: &str, _: &str| {
            let bytes = link.file(name).ok_or("the page has no file of this name")?;
            Ok((name.to_owned(), String::from_utf8_lossy(bytes).into_owned()))
        };
        let options = AssembleOptions {
            tokens: true,
            compact: target.mode.compact,
            read_include: Some(&read_include),
            ..Default::default()
        };
        let mut assembled = target.run_assembler(hex.as_ref().map_or(&link.text, |(_, source)| source), &options);
        view.marks = std::mem::take(&mut assembled.marks);
        let diagnostics = hex_warnings.unwrap_or_else(|| assembled.diagnostics.clone());
        view.assembly = target.flatten(&assembled.module, assembled.rows.clone(), diagnostics);
        let built = Built { target, link, hex, assembled };
        (view.labels, view.branches) = built.navigation();
        view.container = built.container().and_then(|bytes| crate::inspect(&bytes).ok());
        Ok(built)
    }

    /// The container that the text came from, or else the one that it makes.
    fn container(&self) -> Option<Vec<u8>> {
        let opened = self.link.container.as_deref().and_then(|name| self.link.file(name)).map(<[u8]>::to_vec);
        let (formats, module) = (self.target.family.formats(), &self.assembled.module);
        let asked = formats.iter().find(|format| **format == module.format);
        let format = asked.or(formats.first().filter(|_| !module.kernels.is_empty()));
        opened.or_else(|| self.file(format?).ok())
    }

    fn file(&self, format: &str) -> Result<Vec<u8>, String> {
        let module = &self.assembled.module;
        match format {
            _ if self.assembled.diagnostics.iter().any(Diagnostic::is_error) => Err("Fix the errors first.".to_owned()),
            "raw" => Ok(self.target.flatten(module, Vec::new(), Vec::new()).code),
            _ => self.target.write(module, format, None).map_err(|error| error.to_string()),
        }
    }

    fn select(&self, index: usize) -> Result<Selection<'_>, String> {
        let has_fields =
            self.assembled.rows.get(index).is_some_and(|each| !matches!(each.row.kind, RowKind::Data | RowKind::Error));
        has_fields
            .then_some(Selection { assembled: &self.assembled, index })
            .ok_or_else(|| "This row has no fields.".to_owned())
    }

    fn explain(&self, row: usize) -> Result<Explanation, String> {
        Ok(self.target.family.explain_row(self.target.mode, self.select(row)?))
    }

    /// The text that was assembled.
    fn source(&self) -> &str {
        self.hex.as_ref().map_or(&self.link.text, |(_, source)| source)
    }
}

fn explain_lone(target: &str, hex: &str, on: Option<&str>) -> Result<Explanation, Diagnostic> {
    let (target, bytes) = (Target::new(target)?, hex::read(hex, "", Reading::Bytes, false)?.bytes);
    let Some(other) = on.map(Target::new).transpose()? else { return target.explain_bytes(&bytes) };
    other.explain_bytes(&other.encode(&target.decode(&bytes)?)?)
}

/// A container opens as source. `chosen` is the target for one that names none.
pub fn open_file(chosen: &str, bytes: &[u8], kernel: Option<String>) -> Result<Option<Opened>, Diagnostic> {
    let Some((family, module)) = open(bytes)? else {
        let Ok(text) = str::from_utf8(bytes) else { return Ok(None) };
        let opened =
            |target: Target| Opened { target: target.name(), text: text.to_owned(), kernel: None, is_container: false };
        return Ok(Target::named_in(bytes).ok().flatten().map(opened));
    };
    let fallback = Target::new(chosen).ok().filter(|target| target.family.name() == family.name());
    let target = match &module.target {
        Some(name) => Target::new(name)?,
        None => fallback.unwrap_or(Target { family, mode: Mode::default() }),
    };
    // Where the container can be written again, all of it is shown, so that a download loses nothing.
    let first = module.kernels.first().filter(|_| !family.formats().contains(&module.format));
    let kernel = kernel.or_else(|| first.map(|kernel| kernel.name.clone()));
    let options = DisassembleOptions { kernel: kernel.as_deref(), ..Default::default() };
    let text = target.disassemble(bytes, &options)?.source;
    Ok(Some(Opened { target: target.name(), text, kernel, is_container: true }))
}
