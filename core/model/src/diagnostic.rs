use serde::{Deserialize, Serialize};
use std::fmt;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The result is incomplete.
    #[default]
    Error,
    /// The result is complete, but may not be what was meant.
    Warning,
}

/// A stretch of a source file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The file's name as the caller or an `.include` gave it.
    pub file: String,
    /// Byte offset of the first character.
    pub start: usize,
    /// Byte offset past the last character.
    pub end: usize,
    /// Line of `start`, from 1.
    pub line: usize,
}

/// A problem with the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// The cause, in one line.
    pub message: String,
    /// Where it is, if the input is text.
    pub place: Option<Box<Place>>,
    /// Legal values, rules and suggestions.
    pub notes: Vec<String>,
    /// The lines that brought `place` in, innermost first.
    pub expansions: Vec<Place>,
}

impl Diagnostic {
    /// Whether the result is incomplete because of this.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    #[doc(hidden)]
    pub fn error(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    #[doc(hidden)]
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    #[doc(hidden)]
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

/// The message and its notes on one line.
impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        self.notes.iter().try_for_each(|note| write!(out, "; {note}"))
    }
}

impl std::error::Error for Diagnostic {}
