//! Prints a word by a template.

use crate::codec::{Codec, Site, Value};
use crate::{Field, Node, Word};
use std::ops::Range;

/// What printing found out about a word.
#[derive(Clone, Copy, Default)]
pub struct Printed<'a> {
    /// The bits that the text assembles to.
    pub word: Word,
    /// The bits that the text speaks for.
    pub covered: Word,
    /// The first node that has no text for the word.
    pub illegal: Option<&'a Node>,
}

/// Receives each field with its text, and fixed text with no field. Plain decoding has none.
pub(crate) type Sink<'a, 'b> = Option<&'b mut dyn FnMut(Option<&'a Field>, Range<usize>)>;

/// A node of a template, or a choice among them. A step that fails its test goes on at `otherwise`.
pub(crate) enum Step<'a> {
    Text {
        text: &'static str,
        node: &'a Node,
    },
    /// `before` is fixed text that comes first.
    Field {
        before: &'static str,
        mask: Word,
        silent: Option<u64>,
        field: &'a Field,
        codec: &'a dyn Codec,
        node: &'a Node,
    },
    Fixed {
        mask: Word,
        value: Word,
        text: &'static str,
        node: &'a Node,
    },
    Require(&'a Node),
    /// If it `settles` the choice, the text speaks for these bits.
    TestBits {
        mask: Word,
        value: Word,
        settles: bool,
        otherwise: usize,
    },
    TestRule {
        rule: &'a Node,
        otherwise: usize,
    },
    /// With these bits, the steps up to `end` would write nothing.
    Silence {
        mask: Word,
        value: Word,
        end: usize,
    },
    Jump(usize),
    Tail(&'a [Step<'a>]),
}

/// `keeps_tokens` gives every token a step, for a sink.
pub(crate) fn lay_out<'a>(nodes: &'a [Node], tail: Option<&'a [Step<'a>]>, keeps_tokens: bool) -> Vec<Step<'a>> {
    let mut layout = Layout { steps: Vec::new(), keeps_tokens, last_target: 0 };
    layout.add_all(nodes, Known::Nothing);
    layout.shorten_jumps();
    layout.steps.extend(tail.map(Step::Tail));
    layout.steps.shrink_to_fit();
    layout.steps
}

/// Which of a node's conditions the tests before it have dealt with.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing,
    Rules,
    Bits,
}

struct Layout<'a> {
    steps: Vec<Step<'a>>,
    keeps_tokens: bool,
    /// The last step that is jumped to, which must not be merged with the one before.
    last_target: usize,
}

impl<'a> Layout<'a> {
    fn add(&mut self, node: &'a Node, known: Known) {
        let step = match node {
            Node::Text("") | Node::Peek(_) => return,
            Node::Fixed { text: "", .. } if known == Known::Bits => return,
            Node::Require { .. } if known != Known::Nothing => return,
            Node::Text(text) | Node::Owned { text, .. } => Step::Text { text, node },
            Node::Field(field) => {
                let may_merge = !self.keeps_tokens && self.steps.len() > self.last_target;
                let before = match self.steps.pop_if(|last| may_merge && matches!(last, Step::Text { .. })) {
                    Some(Step::Text { text, .. }) => text,
                    _ => "",
                };
                let codec = field.codec();
                Step::Field { before, mask: field.bits.mask(), silent: codec.silent(), field, codec, node }
            }
            Node::Fixed { field, value, text } => {
                Step::Fixed { mask: field.bits.mask(), value: field.bits.place(*value), text, node }
            }
            Node::Require { .. } => Step::Require(node),
            Node::Sequence(nodes) => return self.add_all(nodes, known),
            Node::AnyOrder(nodes) => return self.add_all(nodes, Known::Nothing),
            Node::Shared { node, .. } => return self.add(node, known),
            Node::Either(nodes) => return self.add_choice(nodes),
        };
        self.steps.push(step);
    }

    /// Modifiers are mostly absent, so one test passes over a run of them.
    fn add_all(&mut self, mut nodes: &'a [Node], known: Known) {
        while !nodes.is_empty() {
            let (mut count, mut bits) = (0, (0, 0));
            while let Some(more) = nodes.get(count).filter(|_| !self.keeps_tokens).and_then(|node| silence(node, bits))
            {
                (count, bits) = (count + 1, more);
            }
            let (start, (run, rest)) = (self.steps.len(), nodes.split_at(count.max(1)));
            let has_step = |node: &&Node| known != Known::Bits || !matches!(node, Node::Fixed { .. });
            let is_worth_a_test = run.iter().filter(has_step).count() > 1;
            self.steps.extend(is_worth_a_test.then_some(Step::Jump(0)));
            run.iter().for_each(|node| self.add(node, known));
            if is_worth_a_test {
                self.last_target = self.steps.len();
                self.steps[start] = Step::Silence { mask: bits.0, value: bits.1, end: self.last_target };
            }
            nodes = rest;
        }
    }

    /// A jump to a jump goes straight to where that one leads.
    fn shorten_jumps(&mut self) {
        for index in (0..self.steps.len()).rev() {
            if let Step::Jump(target) = self.steps[index]
                && let Some(&Step::Jump(further)) = self.steps.get(target)
            {
                self.steps[index] = Step::Jump(further);
            }
        }
    }

    fn add_choice(&mut self, alternatives: &'a [Node]) {
        let mut jumps = Vec::new();
        for (index, alternative) in alternatives.iter().enumerate() {
            // When none holds, the last one is printed and says what is wrong.
            let start = self.steps.len();
            if index + 1 < alternatives.len() {
                add_tests(alternative, start, &mut self.steps);
            }
            let tests = start..self.steps.len();
            let known = match &mut self.steps[start..] {
                [] => Known::Nothing,
                [Step::TestBits { settles, .. }] if !self.keeps_tokens => {
                    *settles = true;
                    Known::Bits
                }
                _ => Known::Rules,
            };
            self.add(alternative, known);
            if tests.is_empty() {
                break;
            }
            jumps.push(self.steps.len());
            self.steps.push(Step::Jump(0));
            self.last_target = self.steps.len();
            for step in &mut self.steps[tests] {
                if let Step::TestBits { otherwise, .. } | Step::TestRule { otherwise, .. } = step {
                    *otherwise = self.last_target;
                }
            }
        }
        for at in jumps {
            self.last_target = self.steps.len();
            self.steps[at] = Step::Jump(self.last_target);
        }
    }
}

/// `before`, with the mask and value for which the node is sure to write nothing, and to speak for just those bits.
fn silence(node: &Node, before: (Word, Word)) -> Option<(Word, Word)> {
    let with = |field: &Field, value: u64| {
        let (mask, placed) = (field.bits.mask(), field.bits.place(value));
        let is_possible = field.bits.get(placed) == value && (placed ^ before.1) & mask & before.0 == 0;
        is_possible.then_some((before.0 | mask, before.1 | placed))
    };
    match node {
        Node::Text("") | Node::Peek(_) => Some(before),
        Node::Fixed { field, value, text: "" } => with(field, *value),
        Node::Field(field) => with(field, field.codec().silent()?),
        Node::Sequence(nodes) | Node::AnyOrder(nodes) => {
            nodes.iter().try_fold(before, |bits, node| silence(node, bits))
        }
        Node::Shared { node, .. } => silence(node, before),
        Node::Either(nodes) => silence(nodes.first()?, before),
        _ => None,
    }
}

/// Adds the conditions of [`Node::holds`] to the tests from `start` on.
fn add_tests<'a>(node: &'a Node, start: usize, steps: &mut Vec<Step<'a>>) {
    match node {
        Node::Fixed { field, value, .. } => {
            let (more_mask, more_value) = (field.bits.mask(), field.bits.place(*value));
            match steps.get_mut(start) {
                Some(Step::TestBits { mask, value, .. }) if *mask & more_mask == 0 => {
                    (*mask, *value) = (*mask | more_mask, *value | more_value);
                }
                _ => steps
                    .insert(start, Step::TestBits { mask: more_mask, value: more_value, settles: false, otherwise: 0 }),
            }
        }
        Node::Require { .. } => steps.push(Step::TestRule { rule: node, otherwise: 0 }),
        Node::Shared { node, .. } => add_tests(node, start, steps),
        Node::Sequence(nodes) => nodes.iter().for_each(|node| add_tests(node, start, steps)),
        _ => {}
    }
}

/// Most texts are a character or two, for which this is quicker than a call to copy them.
#[inline(always)]
fn push_text(out: &mut String, text: &str) {
    match *text.as_bytes() {
        [] => {}
        [only @ ..0x80] => out.push(only.into()),
        [first @ ..0x80, second @ ..0x80] => {
            out.push(first.into());
            out.push(second.into());
        }
        _ => out.push_str(text),
    }
}

/// Inlined, so that plain decoding has no sink to ask about.
#[inline(always)]
pub(crate) fn run<'a>(
    mut steps: &[Step<'a>],
    word: Word,
    site: &Site,
    out: &mut String,
    mut sink: Sink<'a, '_>,
) -> Printed<'a> {
    let (mut printed, mut next) = (Printed::default(), 0);
    while let Some(step) = steps.get(next) {
        next += 1;
        let start = out.len();
        let node = match *step {
            Step::Text { text, node } => {
                push_text(out, text);
                node
            }
            Step::Field { before, mask, silent, field, codec, node } => {
                push_text(out, before);
                let (bits, width) = (field.bits.get(word), field.bits.width());
                match if silent == Some(bits) { silent } else { codec.print(Value { bits, width, word }, site, out) } {
                    Some(canonical) if canonical == bits => printed.word |= word & mask,
                    Some(canonical) => printed.word |= field.bits.place(canonical),
                    None => printed.illegal = printed.illegal.or(Some(node)),
                }
                printed.covered |= mask;
                node
            }
            Step::Fixed { mask, value, text, node } => {
                push_text(out, text);
                match word & mask == value {
                    true => printed.word |= value,
                    false => printed.illegal = printed.illegal.or(Some(node)),
                }
                printed.covered |= mask;
                node
            }
            Step::Require(rule) if !rule.holds(word) => {
                printed.illegal = printed.illegal.or(Some(rule));
                continue;
            }
            Step::TestBits { mask, value, settles, .. } if word & mask == value => {
                if settles {
                    (printed.word, printed.covered) = (printed.word | value, printed.covered | mask);
                }
                continue;
            }
            Step::TestRule { rule, .. } if rule.holds(word) => continue,
            Step::Silence { mask, value, end } if word & mask == value => {
                (printed.word, printed.covered, next) = (printed.word | value, printed.covered | mask, end);
                continue;
            }
            Step::Require(_) | Step::Silence { .. } => continue,
            Step::Tail(tail) => {
                (steps, next) = (tail, 0);
                continue;
            }
            Step::TestBits { otherwise, .. } | Step::TestRule { otherwise, .. } | Step::Jump(otherwise) => {
                next = otherwise;
                continue;
            }
        };
        if let Some(sink) = &mut sink {
            sink(node.field(), start..out.len());
        }
    }
    printed
}
