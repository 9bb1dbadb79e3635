//! From a link to what the panes show. This runs at every keystroke.

use super::files::Includes;
use super::{Built, Current, Session, language_of};
use crate::disassemble::open;
use crate::hex::{self, Hex};
use crate::{AssembleOptions, DisassembleOptions, Target};
use opscope_model::link::Link;
use opscope_model::playground::{Colours, Entry, MOST_DIAGNOSTICS, Mark, View};
use opscope_model::{Diagnostic, Language, sort_by_rank};
use opscope_source::{Assembled, Placed, Recall};
use std::collections::BTreeMap;

/// A change of length by more bytes than this is a paste or another file.
const KEYSTROKES: usize = 64;

impl Session {
    pub(super) fn build(&mut self, link: Link) -> View {
        // Freed first, so that a large text is not held twice.
        self.built = None;
        let apparent_language = language_of(&link.text);
        let mut view =
            View { apparent_language, language: link.language.unwrap_or(apparent_language), ..View::default() };
        let old = &self.link;
        if (&old.target, &old.dialect, old.compact, old.language)
            != (&link.target, &link.dialect, link.compact, Some(view.language))
        {
            self.recall = Recall::default();
        }
        let is_typed = old.text != link.text && old.text.len().abs_diff(link.text.len()) <= KEYSTROKES;
        self.built = Built::new(&link, &self.recall, is_typed, &mut view)
            .map_err(|error| view.assembly.diagnostics.push(error))
            .ok();
        self.link = Link { language: Some(view.language), ..link };

        let diagnostics = &mut view.assembly.diagnostics;
        view.diagnostic_count = diagnostics.len();
        if diagnostics.len() > MOST_DIAGNOSTICS {
            sort_by_rank(diagnostics, |diagnostic| u64::from(!diagnostic.is_error()));
            diagnostics.truncate(MOST_DIAGNOSTICS);
        }
        view
    }
}

impl Built {
    fn new(link: &Link, recall: &Recall, is_hurried: bool, view: &mut View) -> Result<Built, Diagnostic> {
        let mut built = Built {
            target: Target::new(&link.target)?,
            generated: None,
            hex: None,
            files: Vec::new(),
            is_hurried,
            assembled: Assembled::default(),
            survey: Default::default(),
        };
        #[cfg(feature = "compilers")]
        if view.language.is_kernel() {
            // Only the worker of the compilers' target builds a kernel. Any other says which that is.
            let target = opscope_model::compile::CompileTarget::Gen9.name();
            view.named_target = Some(target.to_owned());
            if built.target.family.name() == target {
                built.compile(link, view);
            }
            return Ok(built);
        }
        view.named_target = Target::named_in(link.text.as_bytes()).ok().flatten().map(|target| target.name());
        view.is_container = matches!(open(link.text.as_bytes()), Ok(Some(_)));
        built.target = link.dialect.as_deref().map_or(Ok(built.target), |name| built.target.with_dialect(name))?;
        if view.language == Language::Hex {
            let warnings = built.read_hex(link, view)?;
            built.assemble(link, Some(recall), view);
            view.assembly.diagnostics = warnings;
        } else {
            (built.target.mode.compact, built.target.mode.no_reuse) = (link.compact, link.no_reuse);
            built.assemble(link, Some(recall), view);
            view.chooses_reuse = built.target.dialect() == "maxas";
            view.apparent_dialect =
                super::in_apparent_dialect(built.target, &link.text).map(|it| it.dialect().to_owned());
        }
        Ok(built)
    }

    /// Returns the warnings.
    #[inline(never)]
    fn read_hex(&mut self, link: &Link, view: &mut View) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (target, options) = (self.target, DisassembleOptions { window: link.window, ..Default::default() });
        let (read, disassembly) = if target.family.read_listing(target.mode, &link.text).is_some() {
            let disassembly = target.disassemble_text(&link.text, &options)?;
            (Hex { description: format!("the hex of {}", disassembly.detected), ..Hex::default() }, disassembly)
        } else {
            let read = hex::read(&link.text, "", link.reading, true)?;
            let disassembly = target.disassemble_hex(&read, &options)?;
            (read, disassembly)
        };
        (view.reading, view.apparent_reading) = (read.reading, read.apparent_reading);
        (view.detected, view.wrapping) = (read.description.clone(), disassembly.wrapping);
        // The flags are in the bytes already.
        self.target.mode.no_reuse = true;
        (self.hex, self.generated) = (Some(read), Some(disassembly.source));
        Ok(disassembly.diagnostics)
    }

    pub(super) fn assemble(&mut self, link: &Link, recall: Option<&Recall>, view: &mut View) {
        let (target, includes) = (self.target, Includes::new(link));
        let text = self.generated.as_ref().unwrap_or(&link.text);
        self.assembled = includes.with_options(target, |options| {
            target
                .run_assembler(text, &AssembleOptions { tokens: true, recall, is_hurried: self.is_hurried, ..options })
        });
        (view.disassembly, view.missing_files) = (self.generated.clone(), includes.missing());

        view.is_unchecked = self.assembled.is_unchecked;
        let Assembled { module, rows, diagnostics, .. } = &self.assembled;
        view.assembly = target.flatten(module, Vec::new(), diagnostics.clone());
        let (starts, mut numbers) = (crate::assemble::section_starts(module), BTreeMap::new());
        for Placed { section, row } in rows {
            let name = *numbers.entry(row.name.as_str()).or_insert_with(|| {
                view.names.push(row.name.clone());
                view.names.len() - 1
            });
            let offset = starts[*section] + row.offset;
            view.rows.push(Entry {
                kind: row.kind,
                offset,
                size: row.size,
                address: row.address,
                name,
                span: row.span,
            });
        }
    }
}

impl Current<'_> {
    pub(super) fn colours(&self, range: [usize; 2]) -> Colours {
        let is_inside = |[start, end]: [usize; 2]| start <= range[1] && range[0] <= end;
        let marks = self.assembled.marks.iter().filter(|mark: &&Mark| is_inside(mark.span)).copied().collect();
        let mut tokens = Vec::new();
        for (index, Placed { row, .. }) in self.assembled.rows.iter().enumerate() {
            if row.span.is_some_and(is_inside) {
                tokens.extend(row.tokens.iter().map(|token| (index, *token)));
            }
        }
        Colours { range, marks, tokens }
    }
}
