//! Diagnostics on standard error, in rustc's style.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use opscope::{Diagnostic, Place};
use std::collections::BTreeMap;
use std::io::Write;
use std::process::ExitCode;

/// The text of each file that diagnostics may point into, by name.
pub type Sources = BTreeMap<String, String>;

/// Why a command gave no result.
pub enum Stop {
    Usage(Diagnostic),
    Input(Diagnostic),
    /// The input had errors, which have been shown.
    Reported,
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Stop {
        Stop::Input(diagnostic)
    }
}

impl Stop {
    pub fn exit(self) -> ExitCode {
        if let Stop::Usage(diagnostic) | Stop::Input(diagnostic) = &self {
            show(diagnostic, &Sources::new());
        }
        ExitCode::from(if matches!(self, Stop::Usage(_)) { 2 } else { 1 })
    }
}

/// Shows every diagnostic, and fails if one is an error.
pub fn check(diagnostics: &[Diagnostic], sources: &Sources) -> Result<(), Stop> {
    diagnostics.iter().for_each(|diagnostic| show(diagnostic, sources));
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Stop::Reported) } else { Ok(()) }
}

pub fn note(text: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{text}");
}

fn show(diagnostic: &Diagnostic, sources: &Sources) {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let primary = diagnostic.place.as_ref().and_then(|place| snippet(place, sources, None));
    let expansions =
        diagnostic.expansions.iter().take(8).filter_map(|place| snippet(place, sources, Some("brought in here")));
    let group = Group::with_title(level.primary_title(&diagnostic.message))
        .elements(primary.into_iter().chain(expansions))
        .elements(diagnostic.notes.iter().map(|note| Level::HELP.message(note)));
    note(&format!("{}\n", Renderer::styled().render(&[group])));
}

/// Only the line with the place is passed on, so that many errors in a long file stay quick.
fn snippet<'a>(
    place: &'a Place,
    sources: &'a Sources,
    label: Option<&'a str>,
) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
    let text = sources.get(&place.file)?;
    let start = text.get(..place.start)?.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let end = text.get(place.start..)?.find(['\n', '\r']).map_or(text.len(), |length| place.start + length);
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let annotation = kind.span(place.start - start..place.end.min(end) - start).label(label);
    let path = Some(place.file.as_str()).filter(|name| !name.is_empty());
    Some(Snippet::source(&text[start..end]).line_start(place.line).path(path).annotation(annotation))
}
