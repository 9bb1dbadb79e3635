use crate::{Span, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub value: Value,
    pub span: Span,
    pub is_label: bool,
    /// Whether its value depends on a label, or on a name that is defined further on.
    pub is_deferred: bool,
}

/// Names and their values. A name used before its definition has the value from the pass before.
#[derive(Default)]
pub(crate) struct Symbols {
    current: BTreeMap<String, Definition>,
    previous: BTreeMap<String, Definition>,
    /// What each early use was told.
    guesses: RefCell<BTreeMap<String, Option<Value>>>,
    /// While this is set, labels are stored as `NAME SCOPE`, which no source can spell.
    pub scope: Option<usize>,
}

fn without_scope(key: &str) -> &str {
    key.split_once(' ').map_or(key, |(name, _)| name)
}

impl Symbols {
    fn scoped(&self, name: &str) -> Option<String> {
        self.scope.map(|scope| format!("{name} {scope}"))
    }

    pub fn value(&self, name: &str) -> Option<Value> {
        self.scoped(name).and_then(|key| self.stored(&key)).or_else(|| self.stored(name))
    }

    fn stored(&self, name: &str) -> Option<Value> {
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
        let scoped = self.scoped(name).filter(|_| definition.is_label);
        let name = scoped.as_deref().unwrap_or(name);
        match self.current.get(name) {
            Some(earlier) if earlier.is_label || definition.is_label => Err(earlier.span),
            _ => {
                self.current.insert(name.to_owned(), definition);
                Ok(())
            }
        }
    }

    /// The definition that this pass has made so far.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.current.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_visible = |key: &&String| !key.contains(' ') || self.scoped(without_scope(key)).as_ref() == Some(key);
        self.current.keys().chain(self.previous.keys()).filter(is_visible).map(|key| without_scope(key))
    }

    pub fn labels(&self) -> impl Iterator<Item = (&str, Value)> {
        self.current.iter().filter(|(_, each)| each.is_label).map(|(name, each)| (without_scope(name), each.value))
    }

    /// A name whose early uses were told something other than its final value, and where it is defined.
    pub fn unsettled(&self) -> Option<(String, Option<Span>)> {
        let guesses = self.guesses.borrow();
        let (name, _) =
            guesses.iter().find(|(name, guess)| self.current.get(*name).map(|each| each.value) != **guess)?;
        Some((without_scope(name).to_owned(), self.current.get(name).map(|definition| definition.span)))
    }

    pub fn next_pass(self) -> Symbols {
        Symbols { previous: self.current, ..Symbols::default() }
    }
}
