//! `.rept`, `.irp`, `.irpc`, `.for` and `.while`.

use super::body::REPETITION;
use crate::define::symbol_name;
use crate::pass::{Frame, Pass, Script};
use crate::symbols::Kind;
use crate::{Problem, Span, Statement};
use opscope_model::limits;

/// A mistake can keep a loop from ever ending, and errors are slow to word. Past this many, such a loop is left.
const MOST_ERRORS: usize = 20_000;

/// Gives the statements of a round, by its number, or `None` after the last.
type Rounds<'a> = &'a mut dyn FnMut(&mut Pass, u64) -> Result<Option<Script>, Problem>;

impl Pass<'_, '_, '_> {
    pub(super) fn repetition(
        &mut self,
        frame: &mut Frame,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Result<(), Problem> {
        let (body, site) = (self.take_body(frame, &REPETITION, whole)?, whole.span);
        match name {
            ".rept" => {
                let negative = |_| Problem::error(rest.span, "a count cannot be negative");
                let count = u64::try_from(self.assembler.known_number(rest)?).map_err(negative)?;
                if count > limits::STATEMENTS as u64 {
                    self.assembler.stop(site, limits::TOO_MANY_STATEMENTS);
                }
                self.repeat(frame, site, Some(count), &mut |_, round| Ok((round < count).then(|| body.clone())))
            }
            ".while" => self.repeat(frame, site, Some(u64::MAX), &mut |pass, _| {
                Ok((pass.assembler.known_number(rest)? != 0).then(|| body.clone()))
            }),
            ".for" => self.for_loop(frame, &body, whole, rest),
            _ => {
                let (variable, list) = rest.split_name();
                if variable.text.is_empty() {
                    return Err(Problem::error(whole.span, "expected a name, and its values"));
                }
                let mut values = self.values(list.after(usize::from(list.text.starts_with(','))), name == ".irpc")?;
                if values.is_empty() {
                    values.push(String::new());
                }
                let mut values = values.into_iter();
                self.repeat(frame, site, None, &mut |pass, round| {
                    let bindings = values.next().map(|value| vec![(variable.text.to_owned(), value)]);
                    Ok(bindings.map(|bindings| pass.substitute(&body, bindings, round as usize, site)))
                })
            }
        }
    }

    fn for_loop(&mut self, frame: &Frame, body: &Script, whole: Statement, rest: Statement) -> Result<(), Problem> {
        let error = || Problem::error(whole.span, "expected `name = first, condition, next`");
        let [start, condition, next] = rest.arguments()[..] else { return Err(error()) };
        let equals = start.text.find('=').ok_or_else(error)?;
        let variable = symbol_name(start.part(0..equals).trimmed())?;
        self.repeat(frame, whole.span, Some(u64::MAX), &mut |pass, round| {
            let last = (round > 0).then(|| pass.assembler.symbol(variable.text)).flatten();
            pass.assembler.assign(
                pass.backend,
                variable,
                if round == 0 { start.after(equals + 1) } else { next },
                Kind::Variable,
            )?;
            let goes_on = pass.assembler.known_number(condition)? != 0;
            // The variable keeps the value of its last round.
            if let Some(last) = last.filter(|_| !goes_on) {
                pass.assembler.define(variable, last, false)?;
            }
            Ok(goes_on.then(|| body.clone()))
        })
    }

    /// `count` is how many rounds there will be if nothing changes.
    fn repeat(&mut self, frame: &Frame, site: Span, count: Option<u64>, rounds: Rounds) -> Result<(), Problem> {
        let (was_repeating, mut result) = (self.assembler.is_repeating, Ok(()));
        for round in 0.. {
            let symbols = &self.assembler.symbols;
            let (changes, choices, work) = (symbols.changes.get(), symbols.choices.get(), symbols.work.get());
            self.assembler.is_repeating = was_repeating || round > 0;
            let Some(script) = rounds(self, round).unwrap_or_else(|problem| {
                result = Err(problem);
                None
            }) else {
                break;
            };
            if !self.spend(script.pieces.is_empty().into(), 0, site) || !self.nest(frame.body(script), site) {
                break;
            }
            if count == Some(u64::MAX) && self.assembler.problems.errors_in_expansions > MOST_ERRORS {
                break;
            }
            // All further rounds will be as long as one that has changed or chosen nothing, so a limit can be foreseen.
            let symbols = &self.assembler.symbols;
            if let Some(count) = count.filter(|_| symbols.changes.get() == changes || symbols.choices.get() == choices)
            {
                let to_come = (count - round - 1).saturating_mul((symbols.work.get() - work) as u64);
                if to_come.saturating_add(symbols.work.get() as u64) > limits::STATEMENTS as u64 {
                    self.assembler.stop(site, limits::TOO_MANY_STATEMENTS);
                }
            }
        }
        self.assembler.is_repeating = was_repeating;
        result
    }
}
