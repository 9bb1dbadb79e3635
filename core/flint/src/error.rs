use opscope_model::{Diagnostic, Place, build, sort_by_rank};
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
}

/// Underlines each error's token, or else its line, in one pass over the source.
pub fn diagnostics(mut errors: Vec<Error>, file_name: &str, source: &str) -> Vec<Diagnostic> {
    sort_by_rank(&mut errors, |error| error.line.into());
    let (mut start, mut line, mut diagnostics) = (0, 1, Vec::new());
    for Error { line: wanted, message, notes, span } in errors {
        let mut lines = source[start..].split_inclusive('\n');
        start += lines.by_ref().take(wanted.saturating_sub(line) as usize).map(str::len).sum::<usize>();
        line = line.max(wanted);
        let text = lines.next().filter(|_| wanted > 0).map(str::trim_end);
        let span = span.or(text.map(|text| start + text.len() - text.trim_start().len()..start + text.len()));
        let place = span.map(|Range { start, end }| {
            Box::new(build!(Place { file: file_name.to_owned(), start, end, line: line as usize }))
        });
        diagnostics.push(build!(Diagnostic { message, notes, place }));
    }
    diagnostics
}

/// More errors than this help nobody.
pub(crate) const MOST_ERRORS: usize = 1000;

/// Success if there are no errors, and else the errors in the order of their lines.
pub(crate) fn verdict(mut errors: Vec<Error>) -> Result<(), Vec<Error>> {
    sort_by_rank(&mut errors, |error| error.line.into());
    errors.dedup();
    if let Some(line) = errors.get(MOST_ERRORS).map(|error| error.line) {
        errors.truncate(MOST_ERRORS);
        errors.push(Error::new(line, format!("there are more errors from here on, past the limit of {MOST_ERRORS}")));
    }
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
