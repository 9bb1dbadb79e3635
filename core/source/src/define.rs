//! Labels and assignments.

use crate::directives::move_to;
use crate::symbols::{Definition, Kind};
use crate::{Assembler, Backend, Problem, Statement, Value};
use opscope_model::playground::Style;
use opscope_model::wording::quoted;
use std::cell::RefCell;

/// How many names further on one symbol keeps track of, which bounds the cost of long chains.
const MOST_AWAITED: usize = 16;

/// The argument, if all of it is a symbol's name.
pub fn symbol_name(argument: Statement) -> Result<Statement, Problem> {
    match argument.split_path() {
        (name, rest) if !matches!(name.text, "" | ".") && rest.text.is_empty() => Ok(name),
        _ => Err(Problem::error(argument.span, "expected a name")),
    }
}

impl Assembler<'_> {
    pub fn define(&mut self, name: Statement, value: Value, is_label: bool) -> Result<(), Problem> {
        let kind = if is_label { Kind::Label } else { Kind::Variable };
        self.add_definition(
            name,
            Definition { kind, value: Some(value), is_deferred: is_label, ..Definition::default() },
        )
    }

    /// Sets the symbol that an argument names.
    pub fn assign_number(&mut self, argument: Statement, number: i128) -> Result<(), Problem> {
        self.define(symbol_name(argument)?, Value::plain(number), false)
    }

    /// Sets a symbol that the family provides.
    pub fn predefine(&mut self, name: &str, number: i128) {
        // A label of this name is the source's own.
        let _ = self.symbols.define(name, Definition { value: Some(Value::plain(number)), ..Definition::default() });
    }

    pub(crate) fn define_numbered(&mut self, number: Statement) -> Result<(), Problem> {
        let key = self.symbols.next_numbered_key(number.text);
        let label =
            Definition { kind: Kind::Label, value: Some(self.here()), is_deferred: true, ..Definition::default() };
        self.store(&key, number, label)
    }

    pub(crate) fn add_definition(&mut self, name: Statement, definition: Definition) -> Result<(), Problem> {
        let key = self.symbols.home(name.text, definition.kind);
        if self.dialect.gnu.is_some() && !key.contains("::") && definition.registers.is_none() {
            self.linked_symbol(&key);
        }
        self.store(&key, name, definition)
    }

    fn store(&mut self, key: &str, name: Statement, definition: Definition) -> Result<(), Problem> {
        self.highlight(name.span, Style::Label);
        let section = definition.value.and_then(|value| value.section);
        let is_absolute = section.is_some_and(|section| self.absolute_sections.contains(&section));
        self.symbols.define(key, Definition { span: name.span, is_absolute, ..definition }).map_err(|earlier| {
            let line = self.files.place(earlier).line;
            Problem::error(name.span, format!("{} is already defined, on line {line}", quoted(name.text)))
        })
    }

    /// Gives a symbol the value of an expression, or the registers after a `%`. To assign to `.` is to move on.
    pub(crate) fn assign(
        &mut self,
        backend: &mut dyn Backend,
        name: Statement,
        text: Statement,
        kind: Kind,
    ) -> Result<(), Problem> {
        if name.text == "." {
            return move_to(self, text, text, 0);
        }
        let name = symbol_name(name)?;
        if let Some(registers) =
            text.text.starts_with('%').then(|| backend.register_range(self, text.after(1))).flatten()
        {
            return self
                .add_definition(name, Definition { kind, registers: Some(registers?), ..Definition::default() });
        }
        let (definition, used) = (RefCell::new(Definition { kind, ..Definition::default() }), RefCell::new(Vec::new()));
        let note = |key: &str| {
            used.borrow_mut().extend(self.dialect.gnu.is_some().then(|| key.to_owned()));
            let Definition { is_deferred, waits_for, .. } = &mut *definition.borrow_mut();
            *is_deferred |= self.is_key_deferred(key);
            match self.symbols.definition(key) {
                Some(other) => {
                    waits_for.extend(other.waits_for.iter().filter(|it| self.symbols.is_pending(it)).cloned())
                }
                None => waits_for.extend((key != ".").then(|| key.to_owned())),
            }
            // Any one of them keeps the symbol waiting, and the last to be named is mostly the last to come.
            waits_for.dedup();
            waits_for.drain(..waits_for.len().saturating_sub(MOST_AWAITED));
        };
        let value = Some(self.value_noting(text, &note)?);
        self.add_definition(name, Definition { value, ..definition.into_inner() })?;
        self.link_used(&used.into_inner());
        Ok(())
    }

    /// Makes a symbol stand for an expression, which is evaluated at each use.
    pub(crate) fn assign_formula(&mut self, name: Statement, text: Statement) -> Result<(), Problem> {
        let formula = Some(Box::new((text.text.to_owned(), self.symbols.scopes.prefix().to_owned())));
        // Its names need not have values yet.
        let value = match self.evaluate_noting(text.text, 0, true, &|_| {}) {
            Err(crate::ExpressionError::Undefined(_) | crate::ExpressionError::Invalid { .. }) => None,
            _ => Some(self.value(text)?),
        };
        self.add_definition(
            symbol_name(name)?,
            Definition { kind: Kind::Constant, value, formula, ..Definition::default() },
        )
    }
}
