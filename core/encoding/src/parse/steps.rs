//! A template laid out flat for matching, with what each choice can start with.

use crate::codec::Codec;
use crate::cursor::is_word_byte;
use crate::{Field, Node, Starts, Word};

pub(crate) enum Step<'a> {
    Text {
        text: &'static str,
        is_token: bool,
        starts: Starts,
        node: &'a Node,
    },
    Peek {
        text: &'static str,
        node: &'a Node,
    },
    /// A `Fixed` node with no text.
    Set {
        mask: Word,
        value: Word,
    },
    Fixed {
        field: &'a Field,
        value: u64,
        text: &'static str,
        starts: Starts,
        node: &'a Node,
    },
    Field {
        field: &'a Field,
        codec: &'a dyn Codec,
        blank: Option<u64>,
        starts: Starts,
        node: &'a Node,
    },
    Require(&'a Node),
    /// An alternative follows, and another starts at `otherwise`.
    Try {
        starts: Starts,
        otherwise: usize,
    },
    Jump(usize),
    Fail,
    /// Its items follow. They can take text only if it begins with one of `starts`.
    AnyOrder {
        starts: Starts,
        end: usize,
    },
    Item {
        starts: Starts,
        next: usize,
    },
    ItemEnd,
    End,
}

pub(crate) fn lay_out(syntax: &Node) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    add(syntax, &mut steps);
    steps.push(Step::End);
    // An alternative that can be empty starts with whatever follows it, so the last come first.
    let mut ahead = vec![Starts::ANY; steps.len() + 1];
    for (index, step) in steps.iter_mut().enumerate().rev() {
        let after = ahead[index + 1];
        ahead[index] = match step {
            Step::Text { starts, .. } | Step::Fixed { starts, .. } => starts.then(after),
            Step::Peek { text, .. } => Starts::of(text).then(after),
            Step::Field { starts, blank: Some(_), .. } => starts.or(Starts::NOTHING).then(after),
            Step::Field { starts, .. } => starts.then(after),
            Step::Set { .. } | Step::Require(_) => after,
            Step::Try { starts, otherwise } => {
                *starts = after;
                after.or(ahead[*otherwise])
            }
            Step::Jump(target) => ahead[*target],
            Step::AnyOrder { starts, end } => starts.or(Starts::NOTHING).then(ahead[*end]),
            Step::End => Starts::END,
            Step::Fail | Step::Item { .. } | Step::ItemEnd => Starts::ANY,
        };
    }
    steps
}

/// Gives what the node can start with.
fn add<'a>(node: &'a Node, steps: &mut Vec<Step<'a>>) -> Starts {
    let (step, starts) = match node {
        Node::Text(text) | Node::Owned { text, .. } => {
            let (is_token, starts) = (node.field().is_some() || text.bytes().any(is_word_byte), Starts::of(text));
            if !is_token && text.bytes().all(|byte| byte == b' ') {
                return Starts::NOTHING;
            }
            (Step::Text { text, is_token, starts, node }, starts)
        }
        Node::Fixed { field, value, text: "" } => {
            (Step::Set { mask: field.bits.mask(), value: field.bits.place(*value) }, Starts::NOTHING)
        }
        Node::Fixed { field, value, text } => {
            (Step::Fixed { field, value: *value, text, starts: Starts::of(text), node }, Starts::of(text))
        }
        Node::Field(field) => {
            let (codec, blank, starts) = (field.codec(), field.codec().blank(), field.codec().starts());
            (Step::Field { field, codec, blank, starts, node }, blank.map_or(starts, |_| starts.or(Starts::NOTHING)))
        }
        Node::Require { .. } => (Step::Require(node), Starts::NOTHING),
        Node::Peek(text) => (Step::Peek { text, node }, Starts::NOTHING),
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

fn add_choice<'a>(alternatives: &'a [Node], steps: &mut Vec<Step<'a>>) -> Starts {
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
        steps[start] = Step::Try { starts: Starts::ANY, otherwise: steps.len() };
    }
    starts = starts.or(add(last, steps));
    let end = steps.len();
    jumps.into_iter().for_each(|at| steps[at] = Step::Jump(end));
    starts
}

fn add_any_order<'a>(items: &'a [Node], steps: &mut Vec<Step<'a>>) -> Starts {
    let (mut all, first) = (Starts::NOTHING, steps.len());
    steps.push(Step::Fail);
    for item in items {
        let start = steps.len();
        steps.push(Step::Fail);
        let starts = add(item, steps);
        steps.push(Step::ItemEnd);
        steps[start] = Step::Item { starts: starts.then(Starts::NONE), next: steps.len() };
        all = all.or(starts);
    }
    steps[first] = Step::AnyOrder { starts: all.then(Starts::NONE), end: steps.len() };
    all
}
