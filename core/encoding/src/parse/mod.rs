//! A backtracking matcher of text against a template. Templates are small and fixed, so its depth is bounded.

mod steps;

pub(crate) use steps::{Step, lay_out};

use crate::codec::{Codec, Miss, Scope};
use crate::failure::{Cause, Failure, Furthest};
use crate::{Cursor, Field, Form, Node, Starts, Template, Word};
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

/// Enough for most instructions.
const USUAL_TOKENS: usize = 16;

/// Matches all of `text` against each form in turn. The error comes from the one that matched furthest.
pub fn parse<'b>(
    templates: impl Iterator<Item = &'b Template> + Clone,
    text: &str,
    scope: &dyn Scope,
) -> Result<Encoded<'static>, Failure> {
    let keeps_tokens = scope.wants_tokens();
    let tokens = Vec::with_capacity(if keeps_tokens { USUAL_TOKENS } else { 0 });
    let mut matcher = Matcher {
        text,
        scope,
        steps: &[],
        opcode_bit: 0,
        keeps_tokens,
        tokens,
        rules: Vec::new(),
        matched: (0, 0),
        furthest: None,
    };
    // Only text that has failed is worth the work of finding out why.
    for _ in 0..2 {
        if let Some(encoded) = templates.clone().find_map(|template| matcher.form(template)) {
            return Ok(encoded);
        }
        matcher.furthest.get_or_insert_default();
        matcher.keeps_tokens = true;
    }
    Err(matcher.furthest.unwrap_or_default().explain(text, &templates.map(|it| it.form).collect::<Vec<_>>()))
}

#[derive(Clone, Copy)]
struct State {
    word: Word,
    covered: Word,
    /// Where the last text ended, and where the next begins after any spaces.
    end: usize,
    at: usize,
    next: Starts,
    /// How many of the matcher's tokens and rules belong to this path.
    tokens: u32,
    rules: u32,
}

impl State {
    #[inline]
    fn assign(&mut self, mask: Word, value: Word) -> bool {
        let agrees = (self.word ^ value) & mask & self.covered == 0;
        self.word |= value;
        self.covered |= mask;
        agrees
    }

    #[inline]
    fn move_to(&mut self, end: usize, text: &str) {
        let mut cursor = Cursor { text, at: end };
        cursor.skip_spaces();
        (self.end, self.at, self.next) = (end, cursor.at, Starts::next(text.as_bytes().get(cursor.at).copied()));
    }
}

/// The item of an `AnyOrder` that is being matched.
#[derive(Clone, Copy)]
struct Order<'b> {
    /// The step of the `AnyOrder`, and a bit for each item that has had its turn.
    step: usize,
    used: u64,
    /// Where the item began.
    from: usize,
    /// Is told when the item takes text, which it must. Without this, it must take none.
    took_text: Option<&'b Cell<bool>>,
    outer: Option<&'b Order<'b>>,
}

struct Matcher<'b> {
    text: &'b str,
    scope: &'b dyn Scope,
    steps: &'b [Step<'static>],
    opcode_bit: u32,
    keeps_tokens: bool,
    tokens: Vec<Token>,
    /// `Require` nodes, checked once all the text has matched and their bits are known.
    rules: Vec<&'static Node>,
    /// The word and the covered bits, once all has matched.
    matched: (Word, Word),
    /// While there is none, what cannot match is not tried.
    furthest: Option<Furthest<'static>>,
}

impl<'b> Matcher<'b> {
    fn form(&mut self, template: &'b Template) -> Option<Encoded<'static>> {
        let (form, opcode) = (template.form, template.form.opcode);
        (self.steps, self.opcode_bit) = (template.matching(), opcode.token_bit());
        let mut start =
            State { word: opcode.value, covered: opcode.mask, end: 0, at: 0, next: Starts::ANY, tokens: 0, rules: 0 };
        start.move_to(0, self.text);
        self.run(0, start, None)?;
        Some(Encoded { form, word: self.matched.0, covered: self.matched.1, tokens: std::mem::take(&mut self.tokens) })
    }

    #[inline]
    fn is_worth_trying(&self, starts: Starts, state: &State) -> bool {
        starts.allows(state.next) || self.furthest.is_some()
    }

    /// Matches from this step to the end. It calls itself where there is a choice to come back to.
    fn run(&mut self, mut index: usize, mut state: State, order: Option<&Order>) -> Option<()> {
        loop {
            index += 1;
            match *self.steps.get(index - 1)? {
                Step::Text { text, is_token, starts, node } => {
                    let span = self.is_worth_trying(starts, &state).then(|| self.literal(node, text, &state))??;
                    match is_token {
                        true => self.take(node.field(), span, &mut state),
                        false => state.move_to(span.end, self.text),
                    }
                }
                Step::Mark { byte, .. } if self.text.as_bytes().get(state.at) == Some(&byte) => {
                    state.move_to(state.at + 1, self.text);
                }
                Step::Mark { node, .. } => {
                    self.furthest.as_mut()?.absent(state.at, Some(node));
                    return None;
                }
                Step::Peek { text, node } => _ = self.literal(node, text, &state)?,
                Step::Set { mask, value, next } => {
                    state.assign(mask, value).then_some(())?;
                    index = next;
                }
                Step::OwnedMark { byte, node, .. } if self.text.as_bytes().get(state.at) == Some(&byte) => {
                    self.take(node.field(), state.at..state.at + 1, &mut state);
                }
                Step::OwnedMark { node, .. } => {
                    self.furthest.as_mut()?.absent(state.at, Some(node));
                    return None;
                }
                Step::Fixed { field, value, text, starts, node } => {
                    let span = self.is_worth_trying(starts, &state).then(|| self.literal(node, text, &state))??;
                    self.written(field, value, span, &mut state)?;
                }
                Step::Field { field, codec, blank, starts, node } => {
                    let read = self.is_worth_trying(starts, &state).then(|| self.field(node, field, codec, state.at));
                    match (read.flatten(), blank) {
                        (Some((value, span)), None) => self.written(field, value, span, &mut state)?,
                        (None, None) => return None,
                        (read, Some(blank)) => {
                            if let Some((value, span)) = read {
                                let mut after = state;
                                let end = self.written(field, value, span, &mut after);
                                if let end @ Some(_) = end.and_then(|()| self.run(index, after, order)) {
                                    return end;
                                }
                            }
                            state.assign(field.bits.mask(), field.bits.place(blank)).then_some(())?;
                        }
                    }
                }
                Step::Require(rule) => {
                    self.rules.truncate(state.rules as usize);
                    self.rules.push(rule);
                    state.rules += 1;
                }
                Step::Try { starts, otherwise, .. } if !self.is_worth_trying(starts, &state) => index = otherwise,
                Step::Try { others, .. } if !self.is_worth_trying(others, &state) => {}
                Step::Try { otherwise, .. } => match self.run(index, state, order) {
                    Some(()) => return Some(()),
                    None => index = otherwise,
                },
                Step::Jump(target) => index = target,
                Step::AnyOrder { .. } => {
                    let order = Order { step: index - 1, used: 0, from: state.end, took_text: None, outer: order };
                    return self.any_order(order, state);
                }
                Step::ItemEnd => {
                    let order = *order.filter(|order| order.took_text.is_some() == (state.end != order.from))?;
                    let Some(took_text) = order.took_text else { return self.blanks(order, state) };
                    took_text.set(true);
                    return self.any_order(order, state);
                }
                Step::Tail(tail) => {
                    let own = std::mem::replace(&mut self.steps, tail);
                    let matched = self.run(0, state, None);
                    self.steps = own;
                    return matched;
                }
                Step::End => return self.finish(state),
                Step::Fail | Step::Item { .. } => return None,
            }
        }
    }

    fn any_order(&mut self, order: Order, state: State) -> Option<()> {
        let &Step::AnyOrder { starts, after, .. } = self.steps.get(order.step)? else { return None };
        let (took_text, order) = (Cell::new(false), Order { from: state.end, took_text: None, ..order });
        if self.furthest.is_some() || (state.at < self.text.len() && starts.has(state.next)) {
            let (mut index, mut bit) = (order.step + 1, 1);
            while let Some(&Step::Item { starts, next, .. }) = self.steps.get(index) {
                if order.used & bit == 0 && self.is_worth_trying(starts, &state) {
                    let item = Order { used: order.used | bit, took_text: Some(&took_text), ..order };
                    if self.run(index + 1, state, Some(&item)).is_some() {
                        return Some(());
                    }
                    // Offering the token to a later item could swap `F2F.F16.F32` round in silence.
                    if took_text.get() {
                        break;
                    }
                }
                (index, bit) = (next, bit << 1);
            }
        }
        self.is_worth_trying(after, &state).then(|| self.blanks(order, state))?
    }

    /// The items that are left must match without taking text.
    fn blanks(&mut self, mut order: Order, mut state: State) -> Option<()> {
        let (mut index, mut bit) = (order.step + 1, 1);
        while let Some(&Step::Item { blank, next, .. }) = self.steps.get(index) {
            if order.used & bit == 0 {
                order.used |= bit;
                let Some((mask, value)) = blank.filter(|_| self.furthest.is_none()) else {
                    return self.run(index + 1, state, Some(&order));
                };
                state.assign(mask, value).then_some(())?;
            }
            (index, bit) = (next, bit << 1);
        }
        self.run(index, state, order.outer)
    }

    #[inline]
    fn literal(&mut self, node: &'static Node, text: &str, state: &State) -> Option<Range<usize>> {
        let mut cursor = Cursor { text: self.text, at: state.at };
        if !cursor.eat(text) {
            self.furthest.as_mut()?.absent(state.at, Some(node));
            return None;
        }
        Some(if cursor.at == state.at { state.end..state.end } else { state.at..cursor.at })
    }

    fn field(
        &mut self,
        node: &'static Node,
        field: &Field,
        codec: &dyn Codec,
        start: usize,
    ) -> Option<(u64, Range<usize>)> {
        let (mut cursor, width) = (Cursor { text: self.text, at: start }, field.bits.width());
        let Some(furthest) = &mut self.furthest else {
            return codec.accept(&mut cursor, width, self.scope).map(|value| (value, start..cursor.at));
        };
        match codec.parse(&mut cursor, width, self.scope) {
            Ok(value) => return Some((value, start..cursor.at)),
            Err(Miss::Absent) => furthest.absent(start, Some(node)),
            Err(Miss::Undefined(name)) => furthest.undefined(start, node, name),
            Err(Miss::Unfit { message, notes }) => {
                let cause = if field.role == Role::Immediate { Cause::ImmediateUnfit } else { Cause::Other };
                furthest.unfit(Failure { span: start..cursor.at, message, notes, cause });
            }
        }
        None
    }

    /// Takes text that gave `field` a value.
    #[inline(always)]
    fn written(&mut self, field: &Field, value: u64, span: Range<usize>, state: &mut State) -> Option<()> {
        if !state.assign(field.bits.mask(), field.bits.place(value)) {
            return self.conflict(field, span);
        }
        self.take(Some(field), span, state);
        Some(())
    }

    #[cold]
    fn conflict(&mut self, field: &Field, span: Range<usize>) -> Option<()> {
        let furthest = self.furthest.as_mut()?;
        let token = quoted(self.text.get(span.clone()).unwrap_or(""));
        let message = format!("{token} does not agree with what comes before it");
        let notes = vec![format!("both are held in the one field `{}`: {}", field.name, field.doc)];
        furthest.unfit(Failure { span, message, notes, cause: Cause::Conflict(field.name) });
        None
    }

    #[inline(always)]
    fn take(&mut self, field: Option<&Field>, span: Range<usize>, state: &mut State) {
        if self.keeps_tokens {
            let (role, bit) = field.map_or((Role::Opcode, self.opcode_bit), |field| (field.role, field.bits.first()));
            self.tokens.truncate(state.tokens as usize);
            self.tokens.push(build!(Token { span: [span.start, span.end], role, bit }));
            state.tokens += 1;
        }
        state.move_to(span.end, self.text);
    }

    fn finish(&mut self, state: State) -> Option<()> {
        if state.at < self.text.len() {
            self.furthest.as_mut()?.absent(state.at, None);
            return None;
        }
        let broken = self.rules.iter().take(state.rules as usize).find(|rule| !rule.holds(state.word));
        let Some(Node::Require { bits, rule, .. }) = broken else {
            self.tokens.truncate(state.tokens as usize);
            self.matched = (state.word, state.covered);
            return Some(());
        };
        let blamed = self.tokens.iter().take(state.tokens as usize).rfind(|token| bits.mask() >> token.bit & 1 == 1);
        self.furthest.as_mut()?.broken_rule(blamed.map_or(0..state.end, |token| token.span[0]..token.span[1]), rule);
        None
    }
}
