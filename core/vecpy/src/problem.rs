//! Errors and warnings, before they are placed in the user's own text.

use opscope_model::{Diagnostic, Place, build};
use opscope_source::Clean;
use std::ops::Range;

/// How many problems one stage reports.
pub const PROBLEMS: usize = 100;

#[derive(Debug)]
pub struct Problem {
    diagnostic: Box<Diagnostic>,
    line: u32,
    /// Offsets in the cleaned text. With none, the whole line is meant.
    span: Option<Range<usize>>,
}

impl Problem {
    pub(crate) fn on_line(line: u32, message: impl Into<String>) -> Problem {
        Problem { diagnostic: Box::new(Diagnostic::error(message)), line, span: None }
    }

    pub(crate) fn at(self, span: Range<usize>) -> Problem {
        Problem { span: Some(span), ..self }
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Problem {
        self.diagnostic.notes.push(note.into());
        self
    }

    pub(crate) fn warning(mut self) -> Problem {
        self.diagnostic.severity = opscope_model::Severity::Warning;
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.diagnostic.is_error()
    }

    /// Places problems in the source that was parsed.
    pub fn diagnostics(problems: Vec<Problem>, file_name: &str, source: &str) -> Vec<Diagnostic> {
        let clean = Clean::new(source);
        let place = |Problem { mut diagnostic, line, span }: Problem| {
            let span = span.unwrap_or_else(|| line_span(&clean.text, line));
            // A long dash is cleaned into two tokens, so a span can end within one character.
            let start = source.floor_char_boundary(clean.original(span.start));
            let end = source.ceil_char_boundary(clean.original(span.end));
            diagnostic.place =
                Some(Box::new(build!(Place { file: file_name.to_owned(), start, end, line: line as usize })));
            *diagnostic
        };
        problems.into_iter().map(place).collect()
    }
}

/// A line without the spaces around it.
fn line_span(text: &str, line: u32) -> Range<usize> {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.saturating_sub(1) as usize).map(str::len).sum();
    let content = lines.next().unwrap_or_default().trim_end();
    start + content.len() - content.trim_start().len()..start + content.len()
}
