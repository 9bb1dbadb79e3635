//! The state of one pass over a source, which directives and families add to.

use crate::expression::Evaluator;
use crate::files::Files;
use crate::symbols::{Definition, Symbols};
use crate::{Dialect, ExpressionError, Module, Section, Span, Statement, Value};
use opscope_model::playground::{Mark, Style};
use opscope_model::wording::{did_you_mean, quoted, signed_hex};
use opscope_model::{Diagnostic, Row, RowKind, Token, build, limits};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// How many names one pass may compare in search of suggestions. It keeps many errors from taking quadratic time.
const SUGGESTION_BUDGET: usize = 1_000_000;

/// A diagnostic that has a span but no place yet.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub diagnostic: Box<Diagnostic>,
}

impl Problem {
    pub fn error(span: Span, message: impl Into<String>) -> Problem {
        Problem { span, diagnostic: Diagnostic::error(message).into() }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Problem {
        Problem { span, diagnostic: Diagnostic::warning(message).into() }
    }

    pub fn with_notes(self, notes: impl IntoIterator<Item = String>) -> Problem {
        Problem { diagnostic: self.diagnostic.with_notes(notes).into(), ..self }
    }
}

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
    pub(crate) problems: Vec<Problem>,
    /// Set when a limit is passed, which ends the pass.
    pub(crate) is_stopped: bool,
    pub(crate) gnu: crate::gnu::State,
    section: usize,
    sections_by_name: BTreeMap<String, usize>,
    output_size: usize,
    suggestion_budget: Cell<usize>,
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
            problems: Vec::new(),
            is_stopped: false,
            gnu: Default::default(),
            section: 0,
            sections_by_name: BTreeMap::from([(".text".to_owned(), 0)]),
            output_size: 0,
            suggestion_budget: Cell::new(SUGGESTION_BUDGET),
        }
    }

    /// An assembler with no source, for evaluating the operands of a lone instruction.
    pub fn empty(dialect: &'a Dialect) -> Self {
        Assembler::new(dialect, Files::default(), Symbols::default(), false)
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
    pub fn offset(&self) -> usize {
        self.section().bytes.len()
    }

    pub fn address(&self) -> u64 {
        self.section().base.wrapping_add(self.offset() as u64)
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.sections_by_name.contains_key(name)
    }

    /// Goes on in the section of this name, which is made if it is new.
    pub fn enter_section(&mut self, name: &str, is_code: bool) {
        self.section = *self.sections_by_name.entry(name.to_owned()).or_insert_with(|| {
            self.module.sections.push(Section { name: name.to_owned(), is_code, ..Section::default() });
            self.module.sections.len() - 1
        });
    }

    /// Makes the labels from here on private to `scope`, such as a kernel's number, or with `None` visible to all.
    pub fn set_label_scope(&mut self, scope: Option<usize>) {
        self.symbols.scope = scope;
    }

    pub fn report(&mut self, problem: Problem) {
        self.problems.push(problem);
    }

    pub(crate) fn stop(&mut self, span: Span, limit: &str) {
        self.report(Problem::error(span, limit));
        self.is_stopped = true;
    }

    /// Whether `size` more bytes stay within the limit on output. If not, the pass ends with an error at `span`.
    pub fn has_room(&mut self, size: u128, span: Span) -> bool {
        let fits = size <= limits::OUTPUT_BYTES.saturating_sub(self.output_size) as u128;
        if !fits {
            self.stop(span, limits::OUTPUT_TOO_LARGE);
        }
        fits
    }

    /// Adds a row. `tokens` count from the start of `source`.
    pub fn emit(&mut self, kind: RowKind, name: &str, bytes: &[u8], source: Option<Span>, mut tokens: Vec<Token>) {
        // What an include made is shown at the line that included it.
        let shown = source.map(|span| self.files.chain(span).last().unwrap_or(span));
        match source {
            Some(span) if self.marks.is_some() && span.expansion.is_none() => {
                for token in &mut tokens {
                    let [start, end] = token.span.map(|offset| span.start + offset);
                    token.span = self.files.offsets(Span { start, end, ..span });
                }
            }
            _ => tokens = Vec::new(),
        }
        let (offset, address, span) = (self.offset(), self.address(), shown.map(|span| self.files.offsets(span)));
        let row = build!(Row { kind, offset, size: bytes.len(), address, name: name.to_owned(), span, tokens });
        self.rows.push(Placed { section: self.section, row });
        self.output_size += bytes.len();
        self.section_mut().bytes.extend_from_slice(bytes);
    }

    /// The rows so far, for a family that reorders its instructions once it has seen them all.
    pub fn rows_mut(&mut self) -> &mut [Placed] {
        &mut self.rows
    }

    /// The line of `span` in its own file, from 1.
    pub fn line_of(&self, span: Span) -> usize {
        self.files.place(span).line
    }

    pub fn highlight(&mut self, span: Span, style: Style) {
        if let (Some(marks), None) = (&mut self.marks, span.expansion) {
            marks.push(Mark { span: self.files.offsets(span), style });
        }
    }

    pub fn define(&mut self, name: Statement, value: Value, is_label: bool) -> Result<(), Problem> {
        self.add_definition(name, Definition { value, span: name.span, is_label, is_deferred: is_label })
    }

    /// Sets a symbol that the family provides.
    pub fn predefine(&mut self, name: &str, number: i128) {
        let value = Value { number, section: None };
        // A label of this name is the source's own.
        let _ =
            self.symbols.define(name, Definition { value, span: Span::default(), is_label: false, is_deferred: false });
    }

    pub(crate) fn add_definition(&mut self, name: Statement, definition: Definition) -> Result<(), Problem> {
        self.highlight(name.span, Style::Label);
        if self.dialect.gnu.is_some() {
            self.linked_symbol(name.text);
        }
        self.symbols.define(name.text, definition).map_err(|earlier| {
            let line = self.files.place(earlier).line;
            Problem::error(name.span, format!("{} is already defined, on line {line}", quoted(name.text)))
        })
    }

    pub fn here(&self) -> Value {
        Value { number: self.address().into(), section: Some(self.section) }
    }

    /// Evaluates the longest expression at `at` in `text`, and gives where it ends.
    pub fn evaluate(&self, text: &str, at: usize) -> Result<(Value, usize), ExpressionError> {
        self.evaluate_noting(text, at, &|_| {})
    }

    /// Whether the expression at `at` uses a label, or a name that is not yet defined.
    pub fn is_deferred(&self, text: &str, at: usize) -> bool {
        let found = Cell::new(false);
        let note = |name: &str| found.set(found.get() || self.symbols.definition(name).is_none_or(|it| it.is_deferred));
        drop(self.evaluate_noting(text, at, &note));
        found.get()
    }

    pub(crate) fn evaluate_noting(
        &self,
        text: &str,
        at: usize,
        note: &dyn Fn(&str),
    ) -> Result<(Value, usize), ExpressionError> {
        let lookup = |name: &str| {
            note(name);
            if name == "." { Some(self.here()) } else { self.symbols.value(&self.gnu.label_name(name)) }
        };
        let mut evaluator = Evaluator { text, at, dialect: self.dialect, lookup: &lookup };
        Ok((evaluator.expression()?, evaluator.at))
    }

    /// A defined name that `name` may be a slip for.
    pub fn suggest_symbol(&self, name: &str) -> Option<String> {
        let spend = |_: &&str| self.suggestion_budget.replace(self.suggestion_budget.get().saturating_sub(1)) > 0;
        did_you_mean(name, self.symbols.names().take_while(spend))
    }

    /// The value of a whole argument.
    pub fn value(&self, argument: Statement) -> Result<Value, Problem> {
        match self.evaluate(argument.text, 0) {
            Ok((value, end)) if end == argument.text.len() => Ok(value),
            Ok((_, end)) => {
                let rest = argument.after(end);
                Err(Problem::error(rest.span, format!("expected the end of the number, found {}", quoted(rest.text))))
            }
            Err(ExpressionError::Absent) => Err(Problem::error(argument.span, "expected a number")),
            Err(ExpressionError::Invalid { end, message }) => Err(Problem::error(argument.part(0..end).span, message)),
            Err(ExpressionError::Undefined(range)) => {
                let name = argument.part(range);
                let problem = Problem::error(name.span, format!("{} is not defined", quoted(name.text)));
                Err(problem.with_notes(self.suggest_symbol(name.text)))
            }
        }
    }

    pub fn number(&self, argument: Statement, range: RangeInclusive<i128>) -> Result<i128, Problem> {
        let number = self.value(argument)?.number;
        if range.contains(&number) {
            return Ok(number);
        }
        let [number, least, greatest] = [number, *range.start(), *range.end()].map(signed_hex);
        Err(Problem::error(argument.span, format!("{number} is outside the range {least} to {greatest}")))
    }
}
