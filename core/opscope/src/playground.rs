//! What the page's workers run. This is not part of the stable API.

use crate::disassemble::open;
use crate::hex::{self, Hex};
use crate::{AssembleOptions, DisassembleOptions, Target};
use opscope_family::{Mode, Selection};
use opscope_model::link::Link;
use opscope_model::playground::{Edit, Opened, Request, Response, View};
use opscope_model::{Diagnostic, Language, RowKind};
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
        let response = match request {
            Request::Build(link) => Ok(Response::Built(Box::new(self.build(*link)))),
            Request::Explain { row } => built().and_then(|built| built.explain(row)),
            Request::Flip { row, bit } => built().and_then(|built| built.flip(row, bit)).map(Response::Edit),
            Request::Export { format } => built().and_then(|built| built.export(format)),
            Request::Open { target, bytes, kernel } => open_file(&target, &bytes, kernel)
                .map(|opened| opened.map_or(Response::Unrecognised, |opened| Response::Opened(Box::new(opened))))
                .map_err(|error| error.to_string()),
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
            let read = hex::read(&link.text, "", link.reading, true)?;
            let disassembly =
                target.disassemble_hex(&read, &DisassembleOptions { window: link.window, ..Default::default() })?;
            (view.reading, view.detected) = (read.reading, read.description.clone());
            view.apparent_reading = read.apparent_reading;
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
        view.container = built.container().and_then(|bytes| crate::inspect(&bytes).ok());
        Ok(built)
    }

    /// The container that the text came from, or else the one that it makes.
    fn container(&self) -> Option<Vec<u8>> {
        let opened = self.link.container.as_deref().and_then(|name| self.link.file(name)).map(<[u8]>::to_vec);
        let format = self.target.family.formats().first().filter(|_| !self.assembled.module.kernels.is_empty());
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

    fn export(&self, format: String) -> Result<Response, String> {
        Ok(Response::File { bytes: self.file(&format)?, format })
    }

    fn select(&self, index: usize) -> Result<Selection<'_>, String> {
        let has_fields =
            self.assembled.rows.get(index).is_some_and(|each| !matches!(each.row.kind, RowKind::Data | RowKind::Error));
        has_fields
            .then_some(Selection { assembled: &self.assembled, index })
            .ok_or_else(|| "This row has no fields.".to_owned())
    }

    fn explain(&self, row: usize) -> Result<Response, String> {
        let explanation = Box::new(self.target.family.explain_row(self.target.mode, self.select(row)?));
        Ok(Response::Explained { row, explanation })
    }

    fn flip(&self, row: usize, bit: u32) -> Result<Edit, String> {
        let (selection, Target { family, mode }) = (self.select(row)?, self.target);
        if let Some((hex, _)) = &self.hex {
            return self.flip_digit(hex, selection, bit);
        }
        let rewrite = family.flip(mode, selection, bit, &self.link.text)?;
        let row = self.assembled.rows.get(rewrite.index).map(|placed| &placed.row);
        // A row that an include or a macro made has the span of the line that brought it in, and no tokens.
        let is_own_line = |row: &&opscope_model::Row| row.kind != RowKind::Instruction || !row.tokens.is_empty();
        let span = row
            .filter(is_own_line)
            .and_then(|row| row.span)
            .ok_or("This instruction has no line of its own to rewrite.")?;
        Ok(Edit { span, text: rewrite.text })
    }

    fn flip_digit(&self, hex: &Hex, selection: Selection, bit: u32) -> Result<Edit, String> {
        let layouts = self.target.family.explain_row(self.target.mode, selection).layouts;
        let first = (self.link.window.offset + selection.row().offset as u64) * 8;
        let position = match layouts.iter().rfind(|layout| layout.first_bit <= bit) {
            Some(layout) => layout
                .bits_before
                .and_then(|before| (first + u64::from(bit - layout.first_bit)).checked_sub(before.into())),
            None => Some(first + u64::from(bit)),
        };
        let no_digit = "No hex digit of the text holds this bit. Choose “Edit as assembly” to change it.";
        position.and_then(|position| hex.flip(&self.link.text, position)).ok_or_else(|| no_digit.to_owned())
    }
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
