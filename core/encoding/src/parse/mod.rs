//! A backtracking matcher of text against a template. Templates are small and fixed, so its work is bounded.

mod any_order;
mod look_ahead;
mod steps;

pub(crate) use steps::{Step, lay_out};

use crate::codec::{Miss, Scope};
use crate::failure::{Cause, Failure, Furthest};
use crate::phrase::key_of_text;
use crate::{Cursor, Field, Form, Node, SharedNode, Starts, Template, Word};
use any_order::Order;
use opscope_model::wording::quoted;
use opscope_model::{Role, Token, build};
use smallvec::SmallVec;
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
#[inline]
pub fn parse<'b>(
    templates: impl Iterator<Item = &'b Template> + Clone,
    text: &str,
    scope: &dyn Scope,
) -> Result<Encoded<'static>, Failure> {
    let mut matcher = Matcher::new(text, scope, scope.wants_tokens());
    // Only text that has failed is worth the work of finding out why.
    for _ in 0..2 {
        for template in templates.clone() {
            if matcher.form(template).is_some() {
                let (word, covered) = matcher.matched;
                return Ok(Encoded { form: template.form, word, covered, tokens: std::mem::take(&mut matcher.tokens) });
            }
        }
        matcher.furthest.get_or_insert_default();
        (matcher.keeps_tokens, matcher.also_next) = (true, Starts::ANY);
    }
    Err(matcher.furthest.take().unwrap_or_default().explain(text, &templates.map(|it| it.form).collect::<Vec<_>>()))
}

/// The bits that a phrase's text gives and speaks for, and the rules that are left to check.
pub(crate) struct Reading {
    word: Word,
    covered: Word,
    rules: Box<[&'static Node]>,
}

/// One way through the steps, so far.
#[derive(Clone, Copy)]
struct Path<'b> {
    word: Word,
    covered: Word,
    steps: &'b [Step],
    index: usize,
    /// Where the last text ended, and where the next begins after any spaces.
    end: usize,
    at: usize,
    next: Starts,
    /// How many of the matcher's tokens and rules belong to this path.
    tokens: u32,
    rules: u32,
}

impl Path<'_> {
    #[inline(always)]
    fn allows(&self, mask: Word, value: Word) -> bool {
        (self.word ^ value) & mask & self.covered == 0
    }

    #[inline(always)]
    fn assign(&mut self, mask: Word, value: Word) -> Option<()> {
        self.allows(mask, value).then(|| (self.word, self.covered) = (self.word | value, self.covered | mask))
    }

    #[inline(always)]
    fn at_step(self, index: usize) -> Self {
        Path { index, ..self }
    }
}

struct Matcher<'b> {
    text: &'b str,
    scope: &'b dyn Scope,
    opcode_bit: u32,
    keeps_tokens: bool,
    tokens: Vec<Token>,
    /// `Require` nodes, checked once all the text has matched and their bits are known.
    rules: SmallVec<[&'static Node; 8]>,
    /// The other ways to try if the present one fails, the latest last.
    choices: SmallVec<[Path<'b>; 16]>,
    /// A guess takes the likeliest way and keeps no note of the others. If it leads nowhere, matching starts again.
    may_guess: bool,
    has_guessed: bool,
    /// Whether the text is only a phrase, whose rules may depend on the rest of its instruction.
    is_partial: bool,
    /// The word and the covered bits, once all has matched.
    matched: (Word, Word),
    /// Finding an error's cause takes trying every step, as if any character came next.
    also_next: Starts,
    furthest: Option<Furthest<'static>>,
}

impl<'b> Matcher<'b> {
    #[inline(always)]
    fn new(text: &'b str, scope: &'b dyn Scope, keeps_tokens: bool) -> Self {
        Matcher {
            text,
            scope,
            opcode_bit: 0,
            keeps_tokens,
            tokens: if keeps_tokens { Vec::with_capacity(USUAL_TOKENS) } else { Vec::new() },
            rules: SmallVec::new(),
            choices: SmallVec::new(),
            may_guess: false,
            has_guessed: false,
            is_partial: false,
            matched: (0, 0),
            also_next: Starts::NONE,
            furthest: None,
        }
    }

    #[inline]
    fn form(&mut self, template: &'b Template) -> Option<()> {
        if self.keeps_tokens {
            self.opcode_bit = template.opcode.token_bit();
        }
        self.start(template.matching(), template.opcode.value, template.opcode.mask)
    }

    #[inline]
    fn start(&mut self, steps: &'b [Step], word: Word, covered: Word) -> Option<()> {
        let mut path = Path { word, covered, steps, index: 0, end: 0, at: 0, next: Starts::ANY, tokens: 0, rules: 0 };
        self.move_to(0, &mut path);
        (self.may_guess, self.has_guessed) = (true, false);
        self.run(&path, None).or_else(|| {
            self.may_guess = false;
            self.has_guessed.then(|| self.run(&path, None))?
        })
    }

    #[inline(always)]
    fn guess(&mut self) -> bool {
        if self.may_guess {
            self.has_guessed = true;
            self.choices.clear();
        }
        self.may_guess
    }

    /// Matches to the end, by this path or by any choice that it leaves.
    fn run(&mut self, path: &Path<'b>, order: Option<&Order>) -> Option<()> {
        let (mut path, earlier) = (*path, self.choices.len());
        while self.follow(path, order).is_none() {
            path = (self.choices.len() > earlier).then(|| self.choices.pop())??;
        }
        Some(())
    }

    #[inline(always)]
    fn follow(&mut self, mut path: Path<'b>, order: Option<&Order>) -> Option<()> {
        loop {
            let step = path.steps.get(path.index)?;
            path.index += 1;
            match *step {
                Step::Text { text, is_token, starts, node } => {
                    let span = self.literal(node, text, starts, &path)?;
                    self.take(is_token.then_some(node), span, &mut path);
                }
                Step::Mark { byte, is_token, node } if self.text.as_bytes().get(path.at) == Some(&byte) => {
                    self.take(is_token.then_some(node), path.at..path.at + 1, &mut path);
                }
                Step::Mark { node, .. } => return self.absent(path.at, Some(node)),
                Step::Peek { text, node } => _ = self.literal(node, text, Starts::ANY, &path)?,
                Step::Set { mask, value, next } => {
                    path.assign(mask, value)?;
                    path.index = next;
                }
                Step::Fixed { mask, value, text, starts, node } => {
                    let span = self.literal(node, text, starts, &path)?;
                    if path.assign(mask, value).is_none() {
                        return self.conflict(node.field()?, span);
                    }
                    self.take(Some(node), span, &mut path);
                }
                Step::Field { width, next, mask, field, codec, starts, node } => {
                    starts.has(path.next).then_some(())?;
                    let mut cursor = Cursor { text: self.text, at: path.at };
                    let value = match self.furthest {
                        None => codec.accept(&mut cursor, width, self.scope)?,
                        Some(_) => self.parse_field(node, field, &mut cursor)?,
                    };
                    if path.assign(mask, field.bits.place(value)).is_none() {
                        return self.conflict(field, path.at..cursor.at);
                    }
                    self.take(Some(node), path.at..cursor.at, &mut path);
                    path.index = next;
                }
                Step::Require(rule) => self.require(rule, &mut path),
                Step::Try { ref leap, .. }
                    if !leap.unless.has(path.next)
                        && path.allows(leap.mask, leap.value)
                        && (!leap.rivals.has(path.next) || self.guess()) =>
                {
                    path.assign(leap.mask, leap.value)?;
                    path.index = leap.to;
                }
                Step::Try { starts, otherwise, .. } if !starts.has(path.next) => path.index = otherwise as usize,
                Step::Try { others, otherwise, .. } => {
                    if others.has(path.next) {
                        self.choices.push(path.at_step(otherwise as usize));
                    }
                }
                Step::Phrase { node, end } => {
                    if let Some((reading, length)) = self.reading(node, path.at).filter(|_| self.guess()) {
                        path.assign(reading.covered, reading.word)?;
                        reading.rules.iter().for_each(|rule| self.require(rule, &mut path));
                        self.move_to(path.at + length, &mut path);
                        path.index = end;
                    }
                }
                Step::Jump(target) => path.index = target,
                Step::AnyOrder { .. } => return self.start_any_order(path, order),
                Step::ItemEnd => return self.end_item(path, order?),
                Step::Tail(tail) => (path.steps, path.index) = (tail, 0),
                Step::End if path.at < self.text.len() => return self.absent(path.at, None),
                Step::End => return self.finish(path),
                Step::Fail | Step::Item { .. } => return None,
            }
        }
    }

    #[inline(always)]
    fn move_to(&self, end: usize, path: &mut Path) {
        let mut cursor = Cursor { text: self.text, at: end };
        cursor.skip_spaces();
        (path.end, path.at, path.next) = (end, cursor.at, Starts::next(cursor.byte()).or(self.also_next));
    }

    /// Moves past text, which is a token if it has a node.
    #[inline(always)]
    fn take(&mut self, node: Option<&Node>, span: Range<usize>, path: &mut Path) {
        if let Some(node) = node.filter(|_| self.keeps_tokens) {
            self.add_token(node.field(), span.clone(), path.tokens);
            path.tokens += 1;
        }
        self.move_to(span.end, path);
    }

    #[inline(never)]
    fn add_token(&mut self, field: Option<&Field>, span: Range<usize>, after: u32) {
        let (role, bit) = field.map_or((Role::Opcode, self.opcode_bit), |field| (field.role, field.bits.first()));
        self.tokens.truncate(after as usize);
        self.tokens.push(build!(Token { span: [span.start, span.end], role, bit }));
    }

    #[inline(always)]
    fn require(&mut self, rule: &'static Node, path: &mut Path) {
        self.rules.truncate(path.rules as usize);
        self.rules.push(rule);
        path.rules += 1;
    }

    /// How the phrase, on its own, first takes the word that starts `at`, and the length of that word.
    #[inline(always)]
    fn reading(&self, node: &'static SharedNode, at: usize) -> Option<(&'static Reading, usize)> {
        let (key, length) = key_of_text(self.text, at).filter(|_| !self.keeps_tokens)?;
        let read = move || read_alone(node, self.text.get(at..at + length)?, self.scope);
        Some((node.phrase.as_ref()?.matched.get(key, read)?.as_ref()?, length))
    }

    #[inline(always)]
    fn literal(&mut self, node: &'static Node, text: &str, starts: Starts, path: &Path) -> Option<Range<usize>> {
        let mut cursor = Cursor { text: self.text, at: path.at };
        if !starts.has(path.next) || !cursor.eat_likely(text) {
            return self.absent(path.at, Some(node));
        }
        Some(if cursor.at == path.at { path.end..path.end } else { path.at..cursor.at })
    }

    #[inline(always)]
    fn absent<T>(&mut self, at: usize, expected: Option<&'static Node>) -> Option<T> {
        self.furthest.as_mut()?.absent(at, expected);
        None
    }

    #[cold]
    fn parse_field(&mut self, node: &'static Node, field: &Field, cursor: &mut Cursor) -> Option<u64> {
        let (start, furthest) = (cursor.at, self.furthest.as_mut()?);
        match field.codec().parse(cursor, field.bits.width(), self.scope) {
            Ok(value) => return Some(value),
            Err(Miss::Absent) => furthest.absent(start, Some(node)),
            Err(Miss::Undefined(name)) => furthest.undefined(start, node, name),
            Err(Miss::Unfit { message, notes }) => {
                let cause = if field.role == Role::Immediate { Cause::ImmediateUnfit } else { Cause::Other };
                furthest.unfit(Failure { span: start..cursor.at, message, notes, cause });
            }
        }
        None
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
    fn finish(&mut self, path: Path) -> Option<()> {
        self.rules.truncate(path.rules as usize);
        self.tokens.truncate(path.tokens as usize);
        self.matched = (path.word, path.covered);
        let broken = self.rules.iter().find(|rule| !self.is_partial && !rule.holds(path.word));
        let Some(Node::Require { bits, rule, .. }) = broken else { return Some(()) };
        let blamed = self.tokens.iter().rfind(|token| bits.mask() >> token.bit & 1 == 1);
        self.furthest.as_mut()?.broken_rule(blamed.map_or(0..path.end, |token| token.span[0]..token.span[1]), rule);
        None
    }
}

#[cold]
fn read_alone(phrase: &'static SharedNode, text: &str, scope: &dyn Scope) -> Option<Reading> {
    let mut matcher = Matcher { is_partial: true, ..Matcher::new(text, scope, false) };
    matcher.start(phrase.matching(), 0, 0)?;
    Some(Reading { word: matcher.matched.0, covered: matcher.matched.1, rules: matcher.rules[..].into() })
}
