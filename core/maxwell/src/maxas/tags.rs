//! Tags such as `<SCHEDULE_BLOCK>`, and the lines that they hold or forbid.

use super::ending::Targets;
use super::{Maxas, State, constants};
use crate::control::BUNDLE_BYTES;
use opscope_model::playground::Style;
use opscope_model::wording::{did_you_mean, quoted};
use opscope_source::{Assembler, Problem, Span, Statement};

pub const REGISTER_MAPPING: &str = "REGISTER_MAPPING";
pub const CONSTANT_MAPPING: &str = "CONSTANT_MAPPING";
const SCHEDULE_BLOCK: &str = "SCHEDULE_BLOCK";
pub const ORDERED: &str = "ORDERED";
const TAGS: [&str; 4] = [REGISTER_MAPPING, CONSTANT_MAPPING, SCHEDULE_BLOCK, ORDERED];

impl Maxas<'_> {
    pub(super) fn tag(&mut self, assembler: &mut Assembler, statement: Statement) -> Result<(), Problem> {
        assembler.highlight(statement.span, Style::Directive);
        let error = |message: String| Problem::error(statement.span, message);
        if statement.text.starts_with("<INCLUDE") {
            return Err(error("expected `<INCLUDE file=\"name\"/>`".to_owned()));
        }
        let (inside, rest) = statement.text[1..].split_once('>').unwrap_or((&statement.text[1..], ""));
        let (name, closes) = inside.strip_prefix('/').map_or((inside, false), |name| (name, true));
        let unknown = || error(format!("unknown tag {}", quoted(statement.text))).with_notes(did_you_mean(name, TAGS));
        let tag = TAGS.into_iter().find(|tag| *tag == name).ok_or_else(unknown)?;
        let State { open, notes, blocks, .. } = &mut self.state;
        let innermost = open.last().map(|(tag, ..)| *tag);
        if closes {
            let depth = open.iter().rposition(|(open, ..)| *open == tag);
            let depth = depth.ok_or_else(|| error(format!("there is no open `<{tag}>` to close")))?;
            blocks.extend(
                (tag == SCHEDULE_BLOCK).then_some(open[depth].2..notes.len()).filter(|block| !block.is_empty()),
            );
            open.truncate(depth);
            if let Some(inner) = innermost.filter(|inner| *inner != tag) {
                return Err(error(format!("`</{inner}>` must come before this")));
            }
        } else {
            match (tag, innermost) {
                (ORDERED, None) => return Err(error(format!("`<{ORDERED}>` goes inside a `<{SCHEDULE_BLOCK}>`"))),
                (_, None)
                | (ORDERED, Some(SCHEDULE_BLOCK))
                | (REGISTER_MAPPING | CONSTANT_MAPPING, Some(SCHEDULE_BLOCK | ORDERED)) => {
                    open.push((tag, statement.span, notes.len()));
                }
                (_, Some(outer)) => return Err(error(format!("`<{tag}>` cannot go inside `<{outer}>`"))),
            }
        }
        let rest = statement.after(statement.text.len() - rest.len());
        if rest.text.is_empty() { Ok(()) } else { Err(Problem::error(rest.span, "a tag has a line to itself")) }
    }

    pub(super) fn define(
        &mut self,
        assembler: &mut Assembler,
        line: Statement,
        is_register: bool,
    ) -> Result<(), Problem> {
        self.findings.has_late_names.set(self.findings.has_late_names.get() || self.state.has_used_names);
        let names = &mut self.state.names;
        if !is_register {
            return names.constants.define(line);
        }
        let traced = constants::substitute(line, &|name, _| names.constants.get(name).map(str::to_owned))?;
        let outcome = names.registers.define(Statement { text: &traced.text, ..line });
        if let Ok(Some(mut problem)) | Err(mut problem) = outcome {
            let Span { start, end, .. } = problem.span;
            problem.span = line.part(traced.origin(start - line.span.start..end - line.span.start)).span;
            assembler.report(problem);
        }
        Ok(())
    }

    /// Starts the next bundle before a label, so that it names the instruction.
    pub(super) fn before_label(&mut self, assembler: &mut Assembler, statement: Statement) -> Result<(), Problem> {
        let (name, rest) = statement.split_name();
        if name.text.is_empty() || !rest.text.starts_with(':') {
            return Ok(());
        }
        let names_instruction = self.state.targets == Targets::Instructions;
        if let Some(bundler) =
            self.base.bundler.as_mut().filter(|_| names_instruction && assembler.offset().is_multiple_of(BUNDLE_BYTES))
        {
            bundler.reserve(assembler, name.span)?;
        }
        let message = format!("a `<{SCHEDULE_BLOCK}>` cannot hold a label, as its lines are reordered");
        if self.state.open.is_empty() { Ok(()) } else { Err(Problem::error(name.span, message)) }
    }
}
