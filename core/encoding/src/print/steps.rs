//! A template laid out flat for printing.

use super::Spelling;
use crate::codec::Codec;
use crate::phrase::Known;
use crate::{Bits, Field, Node, Word};

/// A node of a template, or a choice among them. A step that fails its test goes on at `otherwise`.
#[repr(u8)]
pub(crate) enum Step<'a> {
    Text {
        text: &'static str,
        node: &'a Node,
    },
    /// `before` is fixed text that comes first.
    Field {
        bits: Bits,
        before: &'static str,
        mask: Word,
        codec: &'a dyn Codec,
        node: &'a Node,
    },
    Fixed {
        node: &'a Node,
        mask: Word,
        value: Word,
        text: &'static str,
    },
    Require(&'a Node),
    /// If it `settles` the choice, the text speaks for these bits.
    TestBits {
        otherwise: usize,
        mask: Word,
        value: Word,
        settles: bool,
    },
    TestRule {
        rule: &'a Node,
        otherwise: usize,
    },
    /// With these bits, the steps up to `end` would write nothing.
    Silence {
        end: usize,
        mask: Word,
        value: Word,
    },
    /// The steps up to `end` read only these bits.
    Phrase {
        mask: Word,
        known: &'a Known<Option<Spelling>>,
        end: usize,
    },
    Jump(usize),
    Tail(&'a [Step<'a>]),
}

impl Step<'_> {
    fn bits_read(&self) -> Word {
        match self {
            Step::Field { mask, .. }
            | Step::Fixed { mask, .. }
            | Step::TestBits { mask, .. }
            | Step::Silence { mask, .. } => *mask,
            Step::Require(Node::Require { bits, .. }) | Step::TestRule { rule: Node::Require { bits, .. }, .. } => {
                bits.mask()
            }
            _ => 0,
        }
    }
}

/// `keeps_tokens` gives every token a step, for a sink.
pub(crate) fn lay_out<'a>(nodes: &'a [Node], tail: Option<&'a [Step<'a>]>, keeps_tokens: bool) -> Box<[Step<'a>]> {
    let mut layout = Layout { steps: Vec::new(), keeps_tokens, last_target: 0 };
    layout.add_all(nodes, Tested::Nothing);
    layout.shorten_jumps();
    layout.steps.extend(tail.map(Step::Tail));
    layout.steps.into()
}

/// Which of a node's conditions the tests before it have dealt with.
#[derive(Clone, Copy, PartialEq)]
enum Tested {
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
    fn add(&mut self, node: &'a Node, tested: Tested) {
        let step = match node {
            Node::Text("") | Node::Peek(_) => return,
            Node::Fixed { text: "", .. } if tested == Tested::Bits => return,
            Node::Require { .. } if tested != Tested::Nothing => return,
            Node::Text(text) | Node::Owned { text, .. } => Step::Text { text, node },
            Node::Field(field) => {
                let may_merge = !self.keeps_tokens && self.steps.len() > self.last_target;
                let before = match self.steps.pop_if(|last| may_merge && matches!(last, Step::Text { .. })) {
                    Some(Step::Text { text, .. }) => text,
                    _ => "",
                };
                Step::Field { bits: field.bits, before, mask: field.bits.mask(), codec: field.codec(), node }
            }
            Node::Fixed { field, value, text } => {
                Step::Fixed { mask: field.bits.mask(), value: field.bits.place(*value), text, node }
            }
            Node::Require { .. } => Step::Require(node),
            Node::Sequence(nodes) => return self.add_all(nodes, tested),
            Node::AnyOrder(nodes) => return self.add_all(nodes, Tested::Nothing),
            Node::Shared { node, .. } => match &node.phrase {
                Some(phrase) if !self.keeps_tokens => return self.add_phrase(node, &phrase.printed),
                _ => return self.add(node, tested),
            },
            Node::Either(nodes) => return self.add_choice(nodes),
        };
        self.steps.push(step);
    }

    fn add_phrase(&mut self, node: &'a Node, known: &'a Known<Option<Spelling>>) {
        let start = self.steps.len();
        self.steps.push(Step::Jump(0));
        self.add(node, Tested::Nothing);
        let mask = self.steps[start..].iter().fold(0, |mask, step| mask | step.bits_read());
        self.last_target = self.steps.len();
        self.steps[start] = Step::Phrase { mask, known, end: self.last_target };
    }

    /// Modifiers are mostly absent, so one test passes over a run of them.
    fn add_all(&mut self, mut nodes: &'a [Node], tested: Tested) {
        while !nodes.is_empty() {
            let (mut count, mut bits) = (0, (0, 0));
            while let Some(more) = nodes.get(count).filter(|_| !self.keeps_tokens).and_then(|node| silence(node, bits))
            {
                (count, bits) = (count + 1, more);
            }
            let (start, (run, rest)) = (self.steps.len(), nodes.split_at(count.max(1)));
            let has_step = |node: &&Node| tested != Tested::Bits || !matches!(node, Node::Fixed { .. });
            let is_worth_a_test =
                count > 0 && run.iter().any(|node| has_step(&node) && silence(node, (0, 0)) != Some((0, 0)));
            self.steps.extend(is_worth_a_test.then_some(Step::Jump(0)));
            run.iter().for_each(|node| self.add(node, tested));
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
            let tested = match &mut self.steps[start..] {
                [] => Tested::Nothing,
                [Step::TestBits { settles, .. }] if !self.keeps_tokens => {
                    *settles = true;
                    Tested::Bits
                }
                _ => Tested::Rules,
            };
            self.add(alternative, tested);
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
