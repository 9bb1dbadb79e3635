//! The state of one pass over a source, which directives and families add to.

use crate::files::Files;
use crate::problems::Problems;
use crate::symbols::Symbols;
use crate::{Dialect, Module, Problem, Section, Span, Statement, Value};
use opscope_model::playground::{Mark, Style};
use opscope_model::{Row, RowKind, Token, build, limits};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

/// A row whose offset counts from the start of its section.
#[derive(Clone, Debug)]
pub struct Placed {
    pub section: usize,
    pub row: Row,
}

pub struct Assembler<'a> {
    pub module: Module,
    pub(crate) dialect: &'a Dialect,
    pub(crate) files: Files,
    pub(crate) symbols: Symbols,
    pub(crate) rows: Vec<Placed>,
    pub(crate) marks: Option<Vec<Mark>>,
    pub(crate) problems: Problems,
    /// Set when a limit is passed, which ends the pass.
    pub(crate) is_stopped: bool,
    pub(crate) gnu: crate::gnu::State,
    /// Set from the second round of a repetition, whose text has been highlighted.
    pub(crate) is_repeating: bool,
    /// After `.struct`, the offset that labels get. Nothing is stored there.
    pub(crate) structure: Option<i128>,
    pub(crate) absolute_sections: BTreeSet<usize>,
    section: usize,
    sections_by_name: BTreeMap<String, usize>,
    output_size: usize,
    /// How often a symbol or the address has been read.
    pub(crate) context_reads: Cell<u64>,
    pub(crate) keeps_rows: bool,
    pub(crate) is_hurried: bool,
    pub(crate) is_unchecked: bool,
    pub(crate) is_first_pass: bool,
    pub(crate) is_provisional: Cell<bool>,
    pub(crate) recall: Option<&'a crate::Recall>,
    pub(crate) names_compared: Cell<usize>,
}

impl<'a> Assembler<'a> {
    pub(crate) fn new(dialect: &'a Dialect, files: Files, symbols: Symbols, highlight: bool) -> Self {
        Assembler {
            module: Module::bare(Vec::new(), 0),
            dialect,
            files,
            symbols,
            rows: Vec::new(),
            marks: highlight.then(Vec::new),
            problems: Problems::default(),
            is_stopped: false,
            gnu: Default::default(),
            is_repeating: false,
            structure: None,
            absolute_sections: BTreeSet::new(),
            section: 0,
            sections_by_name: BTreeMap::from([(".text".to_owned(), 0)]),
            output_size: 0,
            context_reads: Cell::new(0),
            keeps_rows: true,
            is_hurried: false,
            is_unchecked: false,
            is_first_pass: false,
            is_provisional: Cell::new(false),
            recall: None,
            names_compared: Cell::new(0),
        }
    }

    /// An assembler with no source, for evaluating the operands of a lone instruction.
    pub fn empty(dialect: &'a Dialect) -> Self {
        Assembler::new(dialect, Files::default(), Symbols::new(dialect), false)
    }

    pub fn section_index(&self) -> usize {
        self.section
    }

    pub fn section(&self) -> &Section {
        &self.module.sections[self.section]
    }

    pub fn section_mut(&mut self) -> &mut Section {
        &mut self.module.sections[self.section]
    }

    /// Bytes so far in the current section.
    #[inline]
    pub fn offset(&self) -> usize {
        self.section().bytes.len()
    }

    pub fn address(&self) -> u64 {
        self.note_context_read();
        self.section().base.wrapping_add(self.offset() as u64)
    }

    pub(crate) fn note_context_read(&self) {
        self.context_reads.set(self.context_reads.get() + 1);
    }

    /// Whether a check of this many instructions should wait, for a further pass or for a pause in typing.
    pub fn puts_off_check(&mut self, instructions: usize) -> bool {
        const CHECKED_AT_ONCE: usize = 500;
        let is_put_off = self.is_hurried && instructions > CHECKED_AT_ONCE;
        self.is_unchecked |= is_put_off;
        is_put_off || self.is_provisional.get()
    }

    /// Whether rows get their tokens.
    pub fn is_highlighting(&self) -> bool {
        self.marks.is_some()
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.sections_by_name.contains_key(name)
    }

    /// Goes on in the section of this name, which is made if it is new.
    pub fn enter_section(&mut self, name: &str, is_code: bool) {
        self.structure = None;
        self.section = *self.sections_by_name.entry(name.to_owned()).or_insert_with(|| {
            self.module.sections.push(Section { name: name.to_owned(), is_code, ..Section::default() });
            self.module.sections.len() - 1
        });
    }

    /// Chooses whether expressions take the labels of a section as plain offsets, and not as addresses.
    pub fn make_absolute(&mut self, section: usize, is_absolute: bool) {
        match is_absolute {
            true => self.absolute_sections.insert(section),
            false => self.absolute_sections.remove(&section),
        };
    }

    /// Says where a section lies, so that a further pass can work out distances between sections.
    pub fn place_section(&mut self, section: usize, address: u64) {
        self.symbols.place_section(section, address);
    }

    /// Makes the labels from here on private to `scope`, such as a kernel's number, or with `None` visible to all.
    pub fn set_label_scope(&mut self, scope: Option<usize>) {
        self.symbols.label_scope = scope;
    }

    pub fn report(&mut self, problem: Problem) {
        if !self.is_stopped {
            self.problems.push(problem);
        }
    }

    pub(crate) fn stop(&mut self, span: Span, limit: &str) {
        if !std::mem::replace(&mut self.is_stopped, true) {
            self.problems.push_last(Problem::error(span, limit));
        }
    }

    /// Whether `size` more bytes stay within the limit on output. If not, the pass ends with an error at `span`.
    #[inline]
    pub fn has_room(&mut self, size: u128, span: Span) -> bool {
        let fits = size <= limits::OUTPUT_BYTES.saturating_sub(self.output_size) as u128;
        if !fits {
            self.stop(span, limits::OUTPUT_TOO_LARGE);
        }
        fits
    }

    /// Adds a row. `tokens` count from the start of `source`.
    #[inline]
    pub fn emit(&mut self, kind: RowKind, name: &str, bytes: &[u8], source: Option<Span>, tokens: Vec<Token>) {
        if let Some(span) = source.filter(|_| self.structure.is_some()) {
            return self
                .report(Problem::error(span, "nothing can be stored after `.struct`, until a section is chosen"));
        }
        if self.keeps_rows {
            self.add_row(kind, name, bytes.len(), source, tokens);
        }
        self.output_size += bytes.len();
        self.section_mut().bytes.extend_from_slice(bytes);
    }

    /// Reports why an instruction failed, and keeps its `size` bytes so that the lines after it stay in place.
    pub fn reject(&mut self, problem: Problem, size: usize, source: Span) {
        self.report(problem);
        self.emit(RowKind::Error, "error", &vec![0; size], Some(source), Vec::new());
    }

    /// `.base`, which gives the address of the current section.
    pub fn set_base(&mut self, whole: Statement, rest: Statement) -> Result<(), Problem> {
        if self.offset() > 0 {
            return Err(Problem::error(whole.span, "this must come before the code"));
        }
        self.number(rest, 0..=i64::MAX.into()).map(|base| self.section_mut().base = base as u64)
    }

    fn add_row(&mut self, kind: RowKind, name: &str, size: usize, source: Option<Span>, mut tokens: Vec<Token>) {
        // What an include or a macro made is shown at the line that asked for it.
        let shown = source.map(|span| self.files.chain(span).last().unwrap_or(span));
        match source {
            Some(span) if self.marks.is_some() && span.is_in_main_text() => {
                let is_as_given = self.files.keeps_offsets(span.file);
                for Token { span: [start, end], .. } in &mut tokens {
                    (*start, *end) = (span.start + *start, span.start + *end);
                    if !is_as_given {
                        [*start, *end] = self.files.offsets(Span { start: *start, end: *end, ..span });
                    }
                }
            }
            _ => tokens = Vec::new(),
        }
        let (offset, address, span) = (self.offset(), self.address(), shown.map(|span| self.files.offsets(span)));
        let row = build!(Row { kind, offset, size, address, name: name.to_owned(), span, tokens });
        self.rows.push(Placed { section: self.section, row });
    }

    /// The rows so far, for a family that reorders its instructions once it has seen them all.
    pub fn rows_mut(&mut self) -> &mut [Placed] {
        &mut self.rows
    }

    /// `line 7`, with the name of the file if a message at `from` is in another.
    pub fn describe_line(&self, span: Span, from: Span) -> String {
        let (place, from) = (self.files.place(span), self.files.place(from));
        let file = if place.file == from.file || place.file.is_empty() { "" } else { " of " };
        format!("line {}{file}{}", place.line, if file.is_empty() { "" } else { &place.file })
    }

    pub fn highlight(&mut self, span: Span, style: Style) {
        if let (Some(marks), true) = (&mut self.marks, span.is_in_main_text() && !self.is_repeating) {
            marks.push(Mark { span: self.files.offsets(span), style });
        }
    }

    pub fn here(&self) -> Value {
        self.structure.map_or(Value::at(self.address().into(), Some(self.section)), Value::plain)
    }
}
