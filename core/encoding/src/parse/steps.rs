//! A template laid out flat for matching.

use super::look_ahead::{Leap, look_ahead};
use crate::codec::Codec;
use crate::cursor::is_word_byte;
use crate::{Field, Node, SharedNode, Starts, Word};

/// `starts` is what the text must go on with for the step to be worth trying.
#[repr(u8)]
pub(crate) enum Step {
    Text {
        is_token: bool,
        text: &'static str,
        starts: Starts,
        node: &'static Node,
    },
    /// Text that is one punctuation mark, and a token if it belongs to a field.
    Mark {
        byte: u8,
        is_token: bool,
        node: &'static Node,
    },
    Peek {
        text: &'static str,
        node: &'static Node,
    },
    /// A `Fixed` node with no text, and any more of them up to `next`.
    Set {
        next: usize,
        mask: Word,
        value: Word,
    },
    Fixed {
        starts: Starts,
        mask: Word,
        value: Word,
        text: &'static str,
        node: &'static Node,
    },
    Field {
        width: u32,
        next: usize,
        mask: Word,
        field: &'static Field,
        codec: &'static dyn Codec,
        starts: Starts,
        node: &'static Node,
    },
    Require(&'static Node),
    /// An alternative follows, and the others start at `otherwise`.
    Try {
        otherwise: u32,
        starts: Starts,
        others: Starts,
        leap: Leap,
    },
    /// The steps up to `end` are those of a phrase.
    Phrase {
        node: &'static SharedNode,
        end: usize,
    },
    Jump(usize),
    Fail,
    /// Its items follow. They can take text only if it begins with one of `starts`, and `after` is what can follow it.
    AnyOrder {
        starts: Starts,
        after: Starts,
        end: usize,
    },
    /// `blank` is the mask and value that it sets when it takes no text, if that is all there is to it.
    Item {
        starts: Starts,
        next: usize,
        blank: Option<(Word, Word)>,
    },
    ItemEnd,
    Tail(&'static [Step]),
    End,
}

pub(crate) fn lay_out(nodes: &'static [Node], tail: Option<&'static [Step]>) -> Box<[Step]> {
    let mut steps = Vec::new();
    for node in nodes {
        add(node, &mut steps);
    }
    steps.push(tail.map_or(Step::End, Step::Tail));
    look_ahead(&mut steps);
    steps.into()
}

fn try_before(otherwise: usize) -> Step {
    Step::Try { otherwise: otherwise as u32, starts: Starts::ANY, others: Starts::ANY, leap: Leap::NEVER }
}

/// Gives what the node can start with.
fn add(node: &'static Node, steps: &mut Vec<Step>) -> Starts {
    let (step, starts) = match node {
        Node::Text(text) | Node::Owned { text, .. } => {
            let (is_token, starts) = (node.field().is_some() || text.bytes().any(is_word_byte), Starts::of(text));
            if !is_token && text.bytes().all(|byte| byte == b' ') {
                return Starts::NOTHING;
            }
            match *text.trim_ascii().as_bytes() {
                [byte] if !is_word_byte(byte) => (Step::Mark { byte, is_token, node }, starts),
                _ => (Step::Text { text: text.trim_ascii_start(), is_token, starts, node }, starts),
            }
        }
        Node::Fixed { field, value, text: "" } => (
            Step::Set { mask: field.bits.mask(), value: field.bits.place(*value), next: steps.len() + 1 },
            Starts::NOTHING,
        ),
        Node::Fixed { field, value, text } => {
            let (mask, value, starts) = (field.bits.mask(), field.bits.place(*value), Starts::of(text));
            (Step::Fixed { mask, value, text: text.trim_ascii_start(), starts, node }, starts)
        }
        Node::Field(field) => return add_field(field, node, steps),
        Node::Require { rule: "", .. } => return Starts::NOTHING,
        Node::Require { .. } => (Step::Require(node), Starts::NOTHING),
        Node::Peek(text) => (Step::Peek { text, node }, Starts::NOTHING),
        Node::Shared { node, .. } if node.phrase.is_some() => {
            let start = steps.len();
            steps.push(Step::Fail);
            let starts = add(node, steps);
            steps[start] = Step::Phrase { node, end: steps.len() };
            return starts;
        }
        Node::Shared { node, .. } => return add(node, steps),
        Node::Sequence(nodes) => {
            return nodes.iter().fold(Starts::NOTHING, |starts, node| starts.then(add(node, steps)));
        }
        Node::Either(nodes) => return add_choice(nodes, steps),
        Node::AnyOrder(items) => return add_any_order(items, steps),
    };
    steps.push(step);
    starts
}

/// A field that can be left out is a choice between its text and its blank value.
fn add_field(field: &'static Field, node: &'static Node, steps: &mut Vec<Step>) -> Starts {
    let (codec, width, mask) = (field.codec(), field.bits.width(), field.bits.mask());
    let (starts, blank) = (codec.starts(), codec.blank());
    let next = steps.len() + if blank.is_some() { 3 } else { 1 };
    steps.extend(blank.map(|_| try_before(next - 1)));
    steps.push(Step::Field { width, next, mask, field, codec, starts, node });
    steps.extend(blank.map(|blank| Step::Set { mask, value: field.bits.place(blank), next }));
    blank.map_or(starts, |_| starts.or(Starts::NOTHING))
}

fn add_choice(alternatives: &'static [Node], steps: &mut Vec<Step>) -> Starts {
    let Some((last, others)) = alternatives.split_last() else {
        steps.push(Step::Fail);
        return Starts::NONE;
    };
    let (mut starts, mut jumps) = (Starts::NONE, Vec::new());
    for alternative in others {
        let start = steps.len();
        steps.push(Step::Fail);
        starts = starts.or(add(alternative, steps));
        jumps.push(steps.len());
        steps.push(Step::Fail);
        steps[start] = try_before(steps.len());
    }
    starts = starts.or(add(last, steps));
    let end = steps.len();
    jumps.into_iter().for_each(|at| steps[at] = Step::Jump(end));
    starts
}

/// The mask and value that a node sets when it takes no text, or `Some(None)` if it must take some.
/// `None` means that only trying will tell.
fn blank_of(node: &Node) -> Option<Option<(Word, Word)>> {
    let set = |field: &Field, value: u64| (field.bits.mask(), field.bits.place(value));
    match node {
        Node::Text(text) if text.trim_ascii().is_empty() => Some(Some((0, 0))),
        Node::Fixed { field, value, text: "" } => Some(Some(set(field, *value))),
        Node::Text(text) | Node::Owned { text, .. } | Node::Fixed { text, .. } => {
            (!text.trim_ascii().is_empty()).then_some(None)
        }
        Node::Field(field) if field.codec().starts().has(Starts::NOTHING) => None,
        Node::Field(field) => Some(field.codec().blank().map(|blank| set(field, blank))),
        Node::Require { .. } | Node::Peek(_) => None,
        Node::Shared { node, .. } => blank_of(node),
        Node::Sequence(nodes) | Node::AnyOrder(nodes) => {
            let parts: Vec<_> = nodes.iter().map(blank_of).collect();
            if parts.contains(&Some(None)) {
                return Some(None);
            }
            let join = |(mask, value): (Word, Word), part: Option<Option<(Word, Word)>>| {
                part?.filter(|part| part.0 & mask == 0).map(|part| (mask | part.0, value | part.1))
            };
            parts.into_iter().try_fold((0, 0), join).map(Some)
        }
        // A later alternative that only adds to the first one's demands can never do better.
        Node::Either(nodes) => nodes.iter().try_fold(None, |first, node| match (first, blank_of(node)?) {
            (Some((mask, value)), Some(later)) => (later.0 & mask == mask && later.1 == value).then_some(first),
            (first, later) => Some(first.or(later)),
        }),
    }
}

fn add_any_order(items: &'static [Node], steps: &mut Vec<Step>) -> Starts {
    let (mut all, first) = (Starts::NOTHING, steps.len());
    steps.push(Step::Fail);
    for item in items {
        let start = steps.len();
        steps.push(Step::Fail);
        let starts = add(item, steps);
        steps.push(Step::ItemEnd);
        steps[start] =
            Step::Item { starts: starts.then(Starts::NONE), blank: blank_of(item).flatten(), next: steps.len() };
        all = all.or(starts);
    }
    steps[first] = Step::AnyOrder { starts: all.then(Starts::NONE), after: Starts::ANY, end: steps.len() };
    all
}
