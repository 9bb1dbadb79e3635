use opscope_model::{Diagnostic, Place, build};
use std::ops::Range;

/// A fault in a program, at a line of the source that the user wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From 1. A fault of the whole program has 0.
    pub line: u32,
    pub message: String,
    pub notes: Vec<String>,
    /// The bytes to underline, where less than the line is to blame.
    pub span: Option<Range<usize>>,
}

impl Error {
    pub(crate) fn new(line: u32, message: impl Into<String>) -> Error {
        Error { line, message: message.into(), notes: Vec::new(), span: None }
    }

    pub(crate) fn noting(mut self, note: impl Into<String>) -> Error {
        self.notes.push(note.into());
        self
    }

    pub fn diagnostic(self, file_name: &str, source: &str) -> Diagnostic {
        let line = self.line as usize;
        let span = self.span.or_else(|| span_of_line(source, line));
        let place = span
            .map(|span| Box::new(build!(Place { file: file_name.to_owned(), start: span.start, end: span.end, line })));
        build!(Diagnostic { message: self.message, notes: self.notes, place })
    }
}

fn span_of_line(source: &str, line: usize) -> Option<Range<usize>> {
    let mut lines = source.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    let text = lines.next()?.trim_end();
    Some(start + text.len() - text.trim_start().len()..start + text.len())
}

/// More errors than this help nobody, and each takes time to place.
pub(crate) const MOST_ERRORS: usize = 1000;

/// Success if there are no errors, and else the errors in the order of their lines.
pub(crate) fn verdict(mut errors: Vec<Error>) -> Result<(), Vec<Error>> {
    opscope_model::sort_by_rank(&mut errors, |error| error.line.into());
    errors.dedup();
    if let Some(line) = errors.get(MOST_ERRORS).map(|error| error.line) {
        errors.truncate(MOST_ERRORS);
        errors.push(Error::new(line, format!("there are more errors from here on, past the limit of {MOST_ERRORS}")));
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
