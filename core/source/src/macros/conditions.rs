//! The `.if` family.

use super::arguments::clrx_splits;
use super::body::directive_of;
use crate::define::symbol_name;
use crate::pass::{Frame, Pass};
use crate::{Assembler, Problem, Span, Statement};
use opscope_model::limits;
use opscope_model::playground::Style;
use opscope_model::wording::{did_you_mean, quoted};

type Test = fn(&Assembler, Statement) -> Result<bool, Problem>;

/// Each test, with the directives that ask for it to hold, and those that ask for it to fail.
#[rustfmt::skip]
const TESTS: [(Test, &[&str], &[&str]); 7] = [
    (|assembler, rest| Ok(assembler.known_number(rest)? != 0), &[".if", ".ifne"], &[".ifeq"]),
    (|assembler, rest| Ok(assembler.known_number(rest)? < 0), &[".iflt"], &[".ifge"]),
    (|assembler, rest| Ok(assembler.known_number(rest)? > 0), &[".ifgt"], &[".ifle"]),
    (|assembler, rest| Ok(assembler.symbols.defined_key(symbol_name(rest)?.text).is_some()), &[".ifdef"], &[".ifndef", ".ifnotdef"]),
    (|_, rest| Ok(rest.text.is_empty()), &[".ifb"], &[".ifnb"]),
    (same_text, &[".ifc"], &[".ifnc"]),
    (same_string, &[".ifeqs"], &[".ifnes"]),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TESTS
        .into_iter()
        .flat_map(|(_, holds, fails)| holds.iter().chain(fails))
        .copied()
        .chain([".elseif", ".else", ".endif"])
}

fn same_text(assembler: &Assembler, rest: Statement) -> Result<bool, Problem> {
    let error = || Problem::error(rest.span, "expected two texts with a comma between them");
    let (one, other) = rest.text.split_once(',').ok_or_else(error)?;
    // CLRX keeps a space only in quotes, and where it would part two arguments.
    let squeezed = |text: &str| {
        let (mut kept, mut is_quoted) = (Vec::new(), false);
        for word in text.split_ascii_whitespace().map(str::as_bytes) {
            let parts = |before: &u8| !assembler.dialect.is_clrx || clrx_splits(*before, word[0]) || is_quoted;
            kept.extend(kept.last().is_some_and(parts).then_some(b' '));
            kept.extend(word);
            is_quoted ^= word.iter().filter(|byte| **byte == b'"').count() % 2 == 1;
        }
        kept
    };
    Ok(squeezed(one) == squeezed(other))
}

fn same_string(_: &Assembler, rest: Statement) -> Result<bool, Problem> {
    let [one, other] = rest.arguments()[..] else { return Err(Problem::error(rest.span, "expected two strings")) };
    Ok(one.string()? == other.string()?)
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Running,
    /// None has run yet.
    Wanted,
    Done,
}

/// An open `.if`.
pub(crate) struct Condition {
    span: Span,
    branch: Branch,
    has_else: bool,
}

impl Frame {
    #[inline]
    pub(crate) fn is_skipping(&self) -> bool {
        self.conditions.last().is_some_and(|condition| condition.branch != Branch::Running)
    }

    pub(crate) fn unclosed_conditions(&self) -> impl Iterator<Item = Problem> {
        self.conditions.iter().map(|condition| Problem::error(condition.span, "this has no `.endif`"))
    }
}

impl Pass<'_, '_, '_> {
    /// Passes over a statement in a branch that does not run.
    pub(crate) fn skip(&mut self, frame: &mut Frame, statement: Statement) {
        let directive = directive_of(statement);
        let run =
            |(name, rest): (Statement, _)| self.conditional(frame, &name.text.to_ascii_lowercase(), statement, rest);
        match (directive, directive.and_then(run)) {
            (Some((name, _)), Some(result)) => {
                self.assembler.highlight(name.span, Style::Directive);
                result.unwrap_or_else(|problem| self.assembler.report(problem));
            }
            _ if frame.is_body => {}
            _ => self.assembler.highlight(statement.span, Style::Comment),
        }
    }

    /// Runs the directive, or gives `None` if it is not of this family.
    pub(super) fn conditional(
        &mut self,
        frame: &mut Frame,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        if name.starts_with(".if") {
            if frame.conditions.len() >= limits::NESTING {
                self.assembler.stop(whole.span, limits::NESTED_TOO_DEEP);
            }
            let branch = if frame.is_skipping() { Branch::Done } else { self.decide(name, whole, rest) };
            frame.conditions.push(Condition { span: whole.span, branch, has_else: false });
            return Some(Ok(()));
        }
        if !matches!(name, ".else" | ".endif") && !name.starts_with(".elseif") {
            return None;
        }
        let error = |span, message: &str| Some(Err(Problem::error(span, message)));
        let Some(open) = frame.conditions.last_mut() else { return error(whole.span, "no `.if` is open here") };
        match (name, open.branch) {
            (".endif", _) => drop(frame.conditions.pop()),
            _ if std::mem::replace(&mut open.has_else, name == ".else") => {
                (open.branch, open.has_else) = (Branch::Done, true);
                return error(whole.span, "this follows the `.else` of its `.if`");
            }
            (".else", Branch::Wanted) => open.branch = Branch::Running,
            (_, Branch::Wanted) => open.branch = self.decide(&name.replacen("else", "", 1), whole, rest),
            _ => open.branch = Branch::Done,
        }
        if matches!(name, ".else" | ".endif") && !rest.text.is_empty() {
            return error(rest.span, "expected the end of the statement");
        }
        Some(Ok(()))
    }

    /// After an error no branch runs, as either could make errors that are none.
    fn decide(&mut self, name: &str, whole: Statement, rest: Statement) -> Branch {
        self.assembler.symbols.note_choice();
        let found = TESTS.iter().find(|(_, holds, fails)| holds.contains(&name) || fails.contains(&name));
        let shared = found.map(|(test, holds, _)| Ok(test(self.assembler, rest)? == holds.contains(&name)));
        let result = shared.or_else(|| self.backend.condition(self.assembler, name, rest)).unwrap_or_else(|| {
            let problem = Problem::error(whole.span, format!("unknown condition {}", quoted(name)));
            Err(problem.with_notes(did_you_mean(name, names())))
        });
        match result {
            Ok(true) => Branch::Running,
            Ok(false) => Branch::Wanted,
            Err(problem) => {
                self.assembler.report(problem);
                Branch::Done
            }
        }
    }
}
