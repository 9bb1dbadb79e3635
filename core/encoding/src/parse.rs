//! A backtracking matcher of text against a template. Templates are small and fixed, so its depth is bounded.

use crate::codec::{Miss, Scope};
use crate::cursor::is_word_byte;
use crate::failure::{Cause, Failure, Furthest};
use crate::{Bits, Cursor, Field, Form, Node, Word};
use opscope_model::wording::quoted;
use opscope_model::{Role, Token, build};
use std::cell::Cell;
use std::ops::Range;

/// The result of matching text against a form.
pub struct Encoded<'a> {
    pub form: &'a Form,
    pub word: Word,
    /// The bits that the text speaks for.
    pub covered: Word,
    pub tokens: Vec<Token>,
}

/// Matches all of `text` against each form in turn. The error comes from the one that matched furthest.
pub fn parse<'a>(
    forms: impl Iterator<Item = &'a Form> + Clone,
    text: &str,
    scope: &dyn Scope,
) -> Result<Encoded<'a>, Failure> {
    let mut matcher =
        Matcher { text, scope, opcode_bit: 0, tokens: Vec::new(), rules: Vec::new(), furthest: Furthest::default() };
    for form in forms.clone() {
        matcher.opcode_bit = form.opcode.token_bit();
        let start = State { at: 0, word: form.opcode.value, covered: form.opcode.mask, tokens: 0, rules: 0 };
        if let Some(end) = matcher.node(&form.syntax, &Next::End, start) {
            matcher.tokens.truncate(end.tokens);
            return Ok(Encoded { form, word: end.word, covered: end.covered, tokens: matcher.tokens });
        }
    }
    Err(matcher.furthest.explain(text, &forms.collect::<Vec<_>>()))
}

#[derive(Clone, Copy)]
struct State {
    at: usize,
    word: Word,
    covered: Word,
    /// How many of the matcher's tokens and rules belong to this path.
    tokens: usize,
    rules: usize,
}

impl State {
    fn assign(mut self, bits: Bits, value: u64) -> Option<State> {
        let (mask, placed) = (bits.mask(), bits.place(value));
        let agrees = (self.word ^ placed) & mask & self.covered == 0;
        self.word |= placed;
        self.covered |= mask;
        agrees.then_some(self)
    }
}

/// What is left to match after the current node.
enum Next<'a, 'b> {
    End,
    Nodes(&'a [Node], &'b Next<'a, 'b>),
    /// An item of an `AnyOrder` began at `from`, and must have taken text.
    AfterItem {
        items: &'a [Node],
        used: u64,
        from: usize,
        took_text: &'b Cell<bool>,
        then: &'b Next<'a, 'b>,
    },
    /// The unused items of an `AnyOrder` must match at `at` without taking text.
    Blanks {
        items: &'a [Node],
        used: u64,
        at: usize,
        then: &'b Next<'a, 'b>,
    },
}

struct Matcher<'a, 'b> {
    text: &'b str,
    scope: &'b dyn Scope,
    opcode_bit: u32,
    tokens: Vec<Token>,
    /// `Require` nodes, checked once all the text has matched and their bits are known.
    rules: Vec<&'a Node>,
    furthest: Furthest<'a>,
}

impl<'a, 'b> Matcher<'a, 'b> {
    fn cursor(&self, state: State) -> Cursor<'b> {
        let mut cursor = Cursor { text: self.text, at: state.at };
        cursor.skip_spaces();
        cursor
    }

    fn node(&mut self, node: &'a Node, next: &Next<'a, '_>, mut state: State) -> Option<State> {
        match node {
            Node::Text(text) | Node::Owned { text, .. } => {
                let span = self.literal(node, text, state)?;
                let is_token = node.field().is_some() || text.bytes().any(is_word_byte);
                state = if is_token { self.take(node.field(), span, state) } else { State { at: span.end, ..state } };
                self.resume(next, state)
            }
            Node::Fixed { field, value, text: "" } => self.resume(next, state.assign(field.bits, *value)?),
            Node::Fixed { field, value, text } => {
                let span = self.literal(node, text, state)?;
                self.written(field, *value, span, next, state)
            }
            Node::Field(field) => self.field(node, field, next, state).or_else(|| {
                let blank = state.assign(field.bits, field.codec().blank()?)?;
                self.resume(next, blank)
            }),
            Node::Require { .. } => {
                self.rules.truncate(state.rules);
                self.rules.push(node);
                self.resume(next, State { rules: self.rules.len(), ..state })
            }
            Node::Peek(text) => self.literal(node, text, state).and_then(|_| self.resume(next, state)),
            Node::Sequence(nodes) => self.resume(&Next::Nodes(nodes, next), state),
            Node::Either(nodes) => nodes.iter().find_map(|node| self.node(node, next, state)),
            Node::Shared { node, .. } => self.node(node, next, state),
            Node::AnyOrder(items) => self.any_order(items, 0, next, state),
        }
    }

    fn resume(&mut self, next: &Next<'a, '_>, state: State) -> Option<State> {
        match *next {
            Next::End => self.finish(state),
            Next::Nodes([], then) => self.resume(then, state),
            Next::Nodes([first, rest @ ..], then) => self.node(first, &Next::Nodes(rest, then), state),
            Next::AfterItem { from, .. } if state.at == from => None,
            Next::AfterItem { items, used, took_text, then, .. } => {
                took_text.set(true);
                self.any_order(items, used, then, state)
            }
            Next::Blanks { at, .. } if state.at != at => None,
            Next::Blanks { items, used, at, then } => match items.get(used.trailing_ones() as usize) {
                Some(item) => self.node(item, &Next::Blanks { items, used: used | (used + 1), at, then }, state),
                None => self.resume(then, state),
            },
        }
    }

    fn any_order(&mut self, items: &'a [Node], used: u64, then: &Next<'a, '_>, state: State) -> Option<State> {
        let took_text = Cell::new(false);
        for (index, item) in items.iter().enumerate().filter(|(index, _)| used >> index & 1 == 0) {
            let next = Next::AfterItem { items, used: used | 1 << index, from: state.at, took_text: &took_text, then };
            if let Some(end) = self.node(item, &next, state) {
                return Some(end);
            }
            // Offering the token to a later item could swap `F2F.F16.F32` round in silence.
            if took_text.get() {
                break;
            }
        }
        self.resume(&Next::Blanks { items, used, at: state.at, then }, state)
    }

    fn literal(&mut self, node: &'a Node, text: &str, state: State) -> Option<Range<usize>> {
        let mut cursor = self.cursor(state);
        let start = cursor.at;
        if !cursor.eat(text) {
            self.furthest.absent(start, Some(node));
            return None;
        }
        Some(if cursor.at == start { state.at..state.at } else { start..cursor.at })
    }

    fn field(&mut self, node: &'a Node, field: &'a Field, next: &Next<'a, '_>, state: State) -> Option<State> {
        let mut cursor = self.cursor(state);
        let start = cursor.at;
        match field.codec().parse(&mut cursor, field.bits.width(), self.scope) {
            Ok(value) => return self.written(field, value, start..cursor.at, next, state),
            Err(Miss::Absent) => self.furthest.absent(start, Some(node)),
            Err(Miss::Undefined(name)) => self.furthest.undefined(start, node, name),
            Err(Miss::Unfit { message, notes }) => {
                let cause = if field.role == Role::Immediate { Cause::ImmediateUnfit } else { Cause::Other };
                self.furthest.unfit(Failure { span: start..cursor.at, message, notes, cause });
            }
        }
        None
    }

    /// Goes on after text that gave `field` a value.
    fn written(
        &mut self,
        field: &Field,
        value: u64,
        span: Range<usize>,
        next: &Next<'a, '_>,
        state: State,
    ) -> Option<State> {
        let Some(state) = state.assign(field.bits, value) else {
            let token = quoted(self.text.get(span.clone()).unwrap_or(""));
            let message = format!("{token} does not agree with what comes before it");
            let notes = vec![format!("both are held in the one field `{}`: {}", field.name, field.doc)];
            self.furthest.unfit(Failure { span, message, notes, cause: Cause::Conflict(field.name) });
            return None;
        };
        let state = self.take(Some(field), span, state);
        self.resume(next, state)
    }

    fn take(&mut self, field: Option<&Field>, span: Range<usize>, state: State) -> State {
        let (role, bit) = field.map_or((Role::Opcode, self.opcode_bit), |field| (field.role, field.bits.first()));
        self.tokens.truncate(state.tokens);
        self.tokens.push(build!(Token { span: [span.start, span.end], role, bit }));
        State { at: span.end, tokens: self.tokens.len(), ..state }
    }

    fn finish(&mut self, state: State) -> Option<State> {
        let cursor = self.cursor(state);
        if !cursor.rest().is_empty() {
            self.furthest.absent(cursor.at, None);
            return None;
        }
        let broken = self.rules.iter().take(state.rules).find(|rule| !rule.holds(state.word));
        let Some(Node::Require { bits, rule, .. }) = broken else { return Some(state) };
        let blamed = self.tokens.iter().take(state.tokens).rfind(|token| bits.mask() >> token.bit & 1 == 1);
        self.furthest.broken_rule(blamed.map_or(0..state.at, |token| token.span[0]..token.span[1]), rule);
        None
    }
}
