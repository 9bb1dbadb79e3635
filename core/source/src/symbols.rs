use crate::{Span, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub value: Value,
    pub span: Span,
    pub is_label: bool,
}

/// Names and their values. A name used before its definition has the value from the pass before.
#[derive(Default)]
pub(crate) struct Symbols {
    current: BTreeMap<String, Definition>,
    previous: BTreeMap<String, Definition>,
    /// What each early use was told.
    guesses: RefCell<BTreeMap<String, Option<Value>>>,
}

impl Symbols {
    pub fn value(&self, name: &str) -> Option<Value> {
        if let Some(definition) = self.current.get(name) {
            return Some(definition.value);
        }
        let guess = self.previous.get(name).map(|definition| definition.value);
        let mut guesses = self.guesses.borrow_mut();
        if !guesses.contains_key(name) {
            guesses.insert(name.to_owned(), guess);
        }
        guess
    }

    /// A label is defined once; other symbols may be set again. The error is the earlier definition.
    pub fn define(&mut self, name: &str, definition: Definition) -> Result<(), Span> {
        match self.current.get(name) {
            Some(earlier) if earlier.is_label || definition.is_label => Err(earlier.span),
            _ => {
                self.current.insert(name.to_owned(), definition);
                Ok(())
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.current.keys().chain(self.previous.keys()).map(String::as_str)
    }

    pub fn labels(&self) -> impl Iterator<Item = (&str, Value)> {
        self.current.iter().filter(|(_, each)| each.is_label).map(|(name, each)| (name.as_str(), each.value))
    }

    /// A name whose early uses were told something other than its final value, and where it is defined.
    pub fn unsettled(&self) -> Option<(String, Option<Span>)> {
        let guesses = self.guesses.borrow();
        let (name, _) =
            guesses.iter().find(|(name, guess)| self.current.get(*name).map(|each| each.value) != **guess)?;
        Some((name.clone(), self.current.get(name).map(|definition| definition.span)))
    }

    pub fn next_pass(self) -> Symbols {
        Symbols { previous: self.current, ..Symbols::default() }
    }
}
