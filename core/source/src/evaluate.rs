//! Expressions, with the symbols of the pass.

use crate::expression::{Evaluator, Names};
use crate::lexer::path_length;
use crate::literal::lone_number;
use crate::{Assembler, ExpressionError, Problem, RegisterRange, Statement, Value};
use opscope_model::limits;
use opscope_model::wording::{did_you_mean, quoted, signed_hex};
use std::cell::Cell;
use std::ops::RangeInclusive;

/// What is noted for a distance between sections. No symbol has this key, so it is always still to come.
const PLACES: &str = "";
/// How many names one pass may compare in search of suggestions. It keeps many errors from taking quadratic time.
const SUGGESTION_BUDGET: usize = 1_000_000;

struct Lookup<'a> {
    assembler: &'a Assembler<'a>,
    /// The prefix of the scope that the expression was written in.
    from: &'a str,
    /// Is told the key of each symbol.
    note: &'a dyn Fn(&str),
}

impl Lookup<'_> {
    fn formula(&self, name: &str, (text, from): &(String, String), depth: usize) -> Result<Value, String> {
        let symbols = &self.assembler.symbols;
        symbols.add_work(1 + text.len() / 32);
        if symbols.work.get() > limits::STATEMENTS {
            return Err(limits::TOO_MANY_STATEMENTS.to_owned());
        }
        let names = &Lookup { from, ..*self };
        let mut evaluator = Evaluator { text, at: 0, dialect: self.assembler.dialect, names, is_enclosed: true };
        evaluator.expression(depth + 1).map_err(|error| match error {
            ExpressionError::Invalid { message, .. } => message,
            ExpressionError::Undefined(range) => {
                format!("{} uses {}, which is not defined", quoted(name), quoted(&text[range]))
            }
            ExpressionError::Absent => format!("{} has no value", quoted(name)),
        })
    }
}

impl Names for Lookup<'_> {
    fn value(&self, name: &str, depth: usize) -> Result<Option<Value>, String> {
        let Assembler { symbols, absolute_sections, .. } = self.assembler;
        self.assembler.note_context_read();
        if name == "." || name.ends_with("::.") {
            symbols.note_change();
            (self.note)(".");
            let here = self.assembler.here();
            return Ok(Some(Value { section: here.section.filter(|it| !absolute_sections.contains(it)), ..here }));
        }
        let key = symbols.resolve(name, self.from);
        let definition = symbols.definition(&key);
        if let Some(formula) = definition.and_then(|definition| definition.formula.as_deref()) {
            return self.formula(name, formula, depth).map(Some);
        }
        (self.note)(&key);
        match definition {
            Some(definition) if definition.registers.is_some() => {
                Err(format!("{} is a register, not a number", quoted(name)))
            }
            Some(definition) => Ok(definition.operand()),
            None => {
                let value = symbols.value_ahead(&key);
                self.assembler.recall.iter().filter(|_| value.is_none()).for_each(|recall| recall.note_miss(name));
                Ok(value)
            }
        }
    }

    fn distance(&self, from: usize, to: usize) -> Option<i64> {
        (self.note)(PLACES);
        self.assembler.symbols.distance(from, to)
    }
}

impl Assembler<'_> {
    /// Evaluates the longest expression at `at` in an instruction, and gives where it ends.
    pub fn evaluate(&self, text: &str, at: usize) -> Result<(Value, usize), ExpressionError> {
        self.evaluate_noting(text, at, false, &|_| {})
    }

    pub(crate) fn evaluate_noting(
        &self,
        text: &str,
        at: usize,
        is_enclosed: bool,
        note: &dyn Fn(&str),
    ) -> Result<(Value, usize), ExpressionError> {
        if let Some((number, length)) = text.as_bytes().get(at..).and_then(lone_number) {
            return Ok((Value::plain(number), at + length));
        }
        let names = &Lookup { assembler: self, from: self.symbols.scopes.prefix(), note };
        let mut evaluator = Evaluator { text, at, dialect: self.dialect, names, is_enclosed };
        Ok((evaluator.expression(0)?, evaluator.at))
    }

    /// Whether the dialect's own assembler would not know this symbol's value yet. CLRX knows the labels that it has met.
    pub(crate) fn is_key_deferred(&self, key: &str) -> bool {
        match self.dialect.is_clrx {
            true => key != "." && self.symbols.is_pending(key),
            false => self.symbols.definition(key).is_none_or(|definition| definition.is_deferred),
        }
    }

    /// Whether the dialect's own assembler would leave the expression at `at` for later, and so give it a whole word.
    pub fn is_deferred(&self, text: &str, at: usize) -> bool {
        let found = Cell::new(false);
        drop(self.evaluate_noting(text, at, false, &|key| found.set(found.get() || self.is_key_deferred(key))));
        found.get()
    }

    /// A symbol's value. It has its section, even if that is absolute.
    pub fn symbol(&self, name: &str) -> Option<Value> {
        self.note_context_read();
        let key = self.symbols.resolve(name, self.symbols.scopes.prefix());
        self.symbols.definition(&key).map_or_else(|| self.symbols.value_ahead(&key), |definition| definition.value)
    }

    /// The registers that the name at `at` stands for, and where the name ends.
    pub fn register_range(&self, text: &str, at: usize) -> Option<(RegisterRange, usize)> {
        let name = text
            .get(at..)
            .filter(|_| self.symbols.has_registers)
            .map(|rest| &rest[..path_length(rest)])
            .filter(|name| !name.is_empty())?;
        self.note_context_read();
        Some((self.symbols.definition(&self.symbols.defined_key(name)?)?.registers?, at + name.len()))
    }

    /// Asks for a further pass if this is the first, and says whether it is. What this one makes will then be thrown away.
    pub fn tries_again(&self) -> bool {
        self.is_provisional.set(self.is_first_pass);
        self.is_first_pass
    }

    /// A defined name that `name` may be a slip for.
    pub fn suggest_symbol(&self, name: &str) -> Option<String> {
        // The search is slow, and most names that the first pass misses are only further on.
        if self.tries_again() {
            return None;
        }
        let spend = |_: &&str| self.names_compared.replace(self.names_compared.get() + 1) < SUGGESTION_BUDGET;
        did_you_mean(name, self.symbols.names().take_while(spend))
    }

    /// The value of a whole argument.
    pub fn value(&self, argument: Statement) -> Result<Value, Problem> {
        self.value_noting(argument, &|_| {})
    }

    pub(crate) fn value_noting(&self, argument: Statement, note: &dyn Fn(&str)) -> Result<Value, Problem> {
        match self.evaluate_noting(argument.text, 0, true, note) {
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

    /// A number that decides what is assembled, and so cannot depend on what follows.
    pub(crate) fn known_number(&self, argument: Statement) -> Result<i128, Problem> {
        let is_pending = Cell::new(false);
        let note = |key: &str| {
            self.symbols.note_choice();
            is_pending.set(is_pending.get() || (key != "." && self.symbols.is_pending(key)));
        };
        let Value { number, section, .. } = self.value_noting(argument, &note)?;
        if section.is_some() && self.dialect.is_clrx {
            return Err(Problem::error(argument.span, "this is an address, and not a number"));
        }
        let early =
            || Problem::error(argument.span, "this must be known here, but it uses a name that is defined later");
        if is_pending.get() { Err(early()) } else { Ok(number) }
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
