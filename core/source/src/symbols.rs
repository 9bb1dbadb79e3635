//! Names and their values. A name used before its definition has a value from the pass before.

use crate::scopes::Scopes;
use crate::{Dialect, Span, Value};
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Registers that a symbol stands for, in the family's own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterRange {
    pub first: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Variable,
    Constant,
    Label,
}

#[derive(Default)]
pub(crate) struct Definition {
    pub kind: Kind,
    pub span: Span,
    pub value: Option<Value>,
    /// Whether expressions take the value as a plain number, though it has a section.
    pub is_absolute: bool,
    pub registers: Option<RegisterRange>,
    /// An expression that is evaluated at each use, and the prefix of its scope.
    pub formula: Option<Box<(String, String)>>,
    /// Whether its value depends on a label, or on a name that is defined further on.
    pub is_deferred: bool,
    /// The keys of the names further on that it depends on.
    pub waits_for: Vec<String>,
}

impl Definition {
    pub fn operand(&self) -> Option<Value> {
        self.value.map(|value| if self.is_absolute { Value::plain(value.number) } else { value })
    }
}

#[derive(Default)]
struct Entry {
    now: Option<Definition>,
    /// The value that it got each time that it had none, which is what a use before that point means.
    firsts: Vec<Option<Value>>,
}

#[derive(Default)]
pub(crate) struct Symbols {
    is_gnu: bool,
    is_clrx: bool,
    current: HashMap<String, Entry>,
    previous: HashMap<String, Entry>,
    previous_keys: OnceCell<Vec<String>>,
    /// The keys that were looked for in the pass before, and whether each was taken as the one meant.
    asked_ahead: RefCell<HashMap<String, bool>>,
    /// The addresses of sections in this pass and the one before, and whether any was needed.
    places: [BTreeMap<usize, u64>; 2],
    needs_places: Cell<bool>,
    /// How often each numbered label has been defined.
    numbered: BTreeMap<String, usize>,
    /// Whether any symbol has stood for registers.
    pub has_registers: bool,
    pub scopes: Scopes,
    /// While this is set, labels are stored as `NAME SCOPE`, which no source can spell.
    pub label_scope: Option<usize>,
    /// Grows whenever something happens that could make the next round of a repetition differ.
    pub changes: Cell<u64>,
    /// Grows whenever something that can change decides which statements run.
    pub choices: Cell<u64>,
    /// Effort that counts against the limit on lines.
    pub work: Cell<usize>,
}

pub(crate) fn is_label_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn without_label_scope(key: &str) -> &str {
    key.split_once(' ').map_or(key, |(name, _)| name)
}

fn sorted_keys(entries: &HashMap<String, Entry>) -> impl Iterator<Item = &str> {
    entries.keys().map(String::as_str).collect::<BTreeSet<_>>().into_iter()
}

impl Symbols {
    pub fn new(dialect: &Dialect) -> Symbols {
        Symbols { is_gnu: dialect.gnu.is_some(), is_clrx: dialect.is_clrx, ..Symbols::default() }
    }

    pub fn note_choice(&self) {
        self.choices.set(self.choices.get() + 1);
    }

    pub fn note_change(&self) {
        self.changes.set(self.changes.get() + 1);
    }

    #[inline]
    pub fn add_work(&self, amount: usize) {
        self.work.set(self.work.get().saturating_add(amount));
    }

    fn label_key(&self, key: &str) -> Option<String> {
        self.label_scope.map(|scope| format!("{key} {scope}"))
    }

    /// The key of the label `number:` that comes next, or that came last.
    fn numbered_key(&self, number: &str, is_next: bool) -> String {
        format!(".L{number}.{}", self.numbered.get(number).unwrap_or(&0) + usize::from(is_next))
    }

    pub fn next_numbered_key(&mut self, number: &str) -> String {
        *self.numbered.entry(number.to_owned()).or_default() += 1;
        self.numbered_key(number, false)
    }

    /// The key of the symbol that `name` means in the scope with the prefix `from`.
    pub fn resolve<'a>(&self, name: &'a str, from: &str) -> Cow<'a, str> {
        if let Some(number) = name.strip_suffix(['b', 'f']).filter(|number| is_label_number(number)) {
            return self.numbered_key(number, name.ends_with('f')).into();
        }
        if self.scopes.is_unused() && self.label_scope.is_none() && !name.starts_with("::") {
            return name.into();
        }
        let mut keys = self.scopes.candidates(name, from);
        if self.label_scope.is_some() {
            keys = keys.into_iter().flat_map(|key| self.label_key(&key).into_iter().chain([key])).collect();
        }
        self.add_work(keys.len() / 4);
        // In CLRX an early use claims its name. Elsewhere a label hides an outer name throughout its scope.
        let is_coming = |key: &str| match self.is_clrx {
            true => self.asked_ahead.borrow().get(key) == Some(&true),
            false => self.ahead(key, false).is_some_and(|it| it.now.as_ref().is_some_and(|it| it.kind == Kind::Label)),
        };
        let found = keys.iter().position(|key| self.definition(key).is_some() || is_coming(key));
        let found = found.or_else(|| keys.iter().position(|key| self.ahead(key, false).is_some()));
        keys.into_iter().nth(found.unwrap_or(0)).map_or(name.into(), Cow::Owned)
    }

    /// The key of the symbol that `name` means here, if it has been defined.
    pub fn defined_key<'a>(&self, name: &'a str) -> Option<Cow<'a, str>> {
        if self.scopes.is_unused() && self.label_scope.is_none() && !name.starts_with("::") {
            return self.definition(name).map(|_| name.into());
        }
        let keys = self.scopes.candidates(name, self.scopes.prefix());
        self.add_work(keys.len() / 4);
        let mut keys = keys.into_iter().flat_map(|key| self.label_key(&key).into_iter().chain([key]));
        keys.find(|key| self.definition(key).is_some()).map(Cow::Owned)
    }

    /// The key under which `name` is defined here.
    pub fn home<'a>(&self, name: &'a str, kind: Kind) -> Cow<'a, str> {
        let key = if self.scopes.is_unused() && !name.starts_with("::") {
            name.into()
        } else {
            let keys = self.scopes.homes(name, self.scopes.prefix());
            self.add_work(keys.len() / 4);
            let found = keys.iter().position(|key| self.definition(key).is_some());
            keys.into_iter().nth(found.unwrap_or(0)).map_or(name.into(), Cow::Owned)
        };
        self.label_key(&key).filter(|_| kind == Kind::Label).map_or(key, Cow::Owned)
    }

    /// The definition that this pass has made so far.
    pub fn definition(&self, key: &str) -> Option<&Definition> {
        self.current.get(key)?.now.as_ref()
    }

    fn ahead(&self, key: &str, is_meant: bool) -> Option<&Entry> {
        let mut asked = self.asked_ahead.borrow_mut();
        match asked.get_mut(key) {
            Some(was_meant) => *was_meant |= is_meant,
            None => drop(asked.insert(key.to_owned(), is_meant)),
        }
        self.previous.get(key)
    }

    /// The value of a symbol that is not yet defined: its next in GNU's language, and its last in the others.
    pub fn value_ahead(&self, key: &str) -> Option<Value> {
        let (entry, count) = (self.ahead(key, true)?, self.current.get(key).map_or(0, |entry| entry.firsts.len()));
        if self.is_gnu { *entry.firsts.get(count)? } else { entry.now.as_ref()?.operand() }
    }

    /// Whether the symbol, or one that it depends on, is not yet defined.
    pub fn is_pending(&self, key: &str) -> bool {
        let Some(definition) = self.definition(key) else { return true };
        let (mut waiting, mut budget) = (Vec::from_iter(&definition.waits_for), opscope_model::limits::NESTING);
        while let Some(key) = waiting.pop() {
            // Only a circle of definitions uses up the budget.
            let Some(definition) = self.definition(key).filter(|_| budget > 0) else { return true };
            waiting.extend(&definition.waits_for);
            budget -= 1;
        }
        false
    }

    /// Only a variable may be set again. The error is the earlier definition.
    pub fn define(&mut self, key: &str, definition: Definition) -> Result<(), Span> {
        self.has_registers |= definition.registers.is_some();
        let changes = self.changes.get_mut();
        let Some(entry) = self.current.get_mut(key) else {
            *changes += 1;
            self.current.insert(key.to_owned(), Entry { firsts: vec![definition.operand()], now: Some(definition) });
            return Ok(());
        };
        let may_replace = definition.kind == Kind::Variable || (self.is_clrx && definition.kind == Kind::Label);
        match &entry.now {
            Some(earlier) if earlier.kind != Kind::Variable || !may_replace => return Err(earlier.span),
            Some(earlier) if (earlier.value, earlier.registers) == (definition.value, definition.registers) => {}
            Some(_) => *changes += 1,
            None => {
                *changes += 1;
                entry.firsts.push(definition.operand());
            }
        }
        entry.now = Some(definition);
        Ok(())
    }

    pub fn undefine(&mut self, key: &str) {
        self.note_change();
        self.current.get_mut(key).map(|entry| entry.now.take());
    }

    pub fn place_section(&mut self, section: usize, address: u64) {
        self.places[0].insert(section, address);
    }

    pub fn distance(&self, from: usize, to: usize) -> Option<i64> {
        self.needs_places.set(true);
        Some(self.places[1].get(&to)?.wrapping_sub(*self.places[1].get(&from)?) as i64)
    }

    /// The names of the pass before, in order, so that a suggestion is the same each time.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let is_visible =
            |key: &&str| !key.contains(' ') || self.label_key(without_label_scope(key)).as_deref() == Some(key);
        self.previous_keys
            .get_or_init(|| sorted_keys(&self.previous).map(str::to_owned).collect())
            .iter()
            .map(String::as_str)
            .filter(is_visible)
            .map(without_label_scope)
    }

    pub fn labels(&self) -> impl Iterator<Item = (&str, Value)> {
        sorted_keys(&self.current).filter_map(|key| {
            Some((without_label_scope(key), self.definition(key).filter(|it| it.kind == Kind::Label)?.value?))
        })
    }

    #[inline]
    pub fn was_asked_ahead(&self) -> bool {
        !self.asked_ahead.borrow().is_empty()
    }

    /// A name whose early uses may have been told something wrong, and where it is defined.
    pub fn unsettled(&self) -> Option<(String, Option<Span>)> {
        fn history(entry: &Entry) -> (&[Option<Value>], Option<Value>) {
            (&entry.firsts, entry.now.as_ref().and_then(Definition::operand))
        }
        let asked = self.asked_ahead.borrow();
        let key = asked
            .keys()
            .filter(|key| self.current.get(*key).map(history) != self.previous.get(*key).map(history))
            .min();
        let has_moved = self.needs_places.get() && self.places[0] != self.places[1];
        let key = key.map(String::as_str).or(has_moved.then_some("."))?;
        Some((without_label_scope(key).to_owned(), self.definition(key).map(|definition| definition.span)))
    }

    pub fn next_pass(self) -> Symbols {
        let Symbols { is_gnu, is_clrx, current: previous, places: [places, _], .. } = self;
        Symbols { is_gnu, is_clrx, previous, places: [BTreeMap::new(), places], ..Symbols::default() }
    }
}
