use crate::Span;
use opscope_model::Diagnostic;
use std::collections::BTreeSet;

/// Repetitions can make millions of problems out of a few lines.
const MOST_IN_EXPANSIONS: usize = 1000;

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

/// The problems of one pass.
#[derive(Default)]
pub(crate) struct Problems {
    pub list: Vec<Problem>,
    /// Whether a macro or a repetition is running.
    pub is_expanding: bool,
    /// How many errors expansions have had, whether shown or not.
    pub errors_in_expansions: usize,
    /// The place and message of each problem in an expansion, so that a repetition reports it once.
    seen: BTreeSet<String>,
    /// The most serious of those past the bound.
    left_out: Option<Problem>,
}

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        let Span { file, start, expansion, .. } = problem.span.written();
        self.errors_in_expansions += usize::from(self.is_expanding && problem.diagnostic.is_error());
        if !self.is_expanding {
            self.list.push(problem);
        } else if self.seen.len() >= MOST_IN_EXPANSIONS {
            self.left_out = self.left_out.take().filter(|it| it.diagnostic.is_error()).or(Some(problem));
        } else if self.seen.insert(format!(
            "{file} {start} {} {}",
            expansion.map_or(0, |it| it + 1),
            problem.diagnostic.message
        )) {
            self.list.push(problem);
        }
    }

    /// Adds the problem that ends the pass, however many there are.
    pub fn push_last(&mut self, problem: Problem) {
        self.list.push(problem);
    }

    pub fn keep_only_last(&mut self) {
        self.list.drain(..self.list.len().saturating_sub(1));
        self.left_out = None;
    }

    pub fn into_list(mut self) -> Vec<Problem> {
        let note =
            format!("macros and repetitions have over {MOST_IN_EXPANSIONS} problems, and the rest are not shown");
        self.list.extend(self.left_out.map(|problem| problem.with_notes([note])));
        self.list
    }
}
