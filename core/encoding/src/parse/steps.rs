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
    /// A `Fixed` node with no text, and any more of them up to `next`.
    Set {
        mask: Word,
        value: Word,
        next: usize,
    },
    /// One punctuation mark that is a token of a field.
    OwnedMark {
        byte: u8,
        node: &'a Node,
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
    /// Text that is one punctuation mark, and belongs to no field.
    Mark {
        byte: u8,
        node: &'a Node,
    },
    /// An alternative follows, and the others start at `otherwise`.
    Try {
        starts: Starts,
        others: Starts,
        otherwise: usize,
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
        blank: Option<(Word, Word)>,
        next: usize,
    },
    ItemEnd,
    Tail(&'a [Step<'a>]),
    End,
}

pub(crate) fn lay_out<'a>(nodes: &'a [Node], tail: Option<&'a [Step<'a>]>) -> Vec<Step<'a>> {
    let mut steps = Vec::new();
    for node in nodes {
        add(node, &mut steps);
    }
    steps.push(tail.map_or(Step::End, Step::Tail));
    steps.shrink_to_fit();
    shorten(&mut steps);
    // An alternative that can be empty starts with whatever follows it, so the last come first.
    let mut ahead = vec![Starts::ANY; steps.len() + 1];
    for (index, step) in steps.iter_mut().enumerate().rev() {
        let after = ahead[index + 1];
        ahead[index] = match step {
            Step::Text { starts, .. } | Step::Fixed { starts, .. } => starts.then(after),
            Step::Mark { byte, .. } | Step::OwnedMark { byte, .. } => Starts::next(Some(*byte)),
            Step::Peek { text, .. } => Starts::of(text).then(after),
            Step::Field { starts, blank: Some(_), .. } => starts.or(Starts::NOTHING).then(after),
            Step::Field { starts, .. } => starts.then(after),
            Step::Set { .. } | Step::Require(_) => after,
            Step::Try { starts, others, otherwise } => {
                (*starts, *others) = (after, ahead[*otherwise]);
                after.or(ahead[*otherwise])
            }
            Step::Jump(target) => ahead[*target],
            Step::AnyOrder { starts, after, end } => {
                *after = ahead[*end];
                starts.or(*after)
            }
            Step::End => Starts::END,
            Step::Fail | Step::Tail(_) | Step::Item { .. } | Step::ItemEnd => Starts::ANY,
        };
    }
    steps
}

/// Lets each `Set` do the work of the jumps and the `Set`s that come straight after it.
fn shorten(steps: &mut [Step]) {
    for index in (0..steps.len()).rev() {
        let Step::Set { mut mask, mut value, mut next } = steps[index] else { continue };
        loop {
            match steps[next] {
                Step::Jump(target) => next = target,
                Step::Set { mask: more, value: bits, next: after } if mask & more == 0 => {
                    (mask, value, next) = (mask | more, value | bits, after)
                }
                _ => break,
            }
        }
        steps[index] = Step::Set { mask, value, next };
    }
}

/// Gives what the node can start with.
fn add<'a>(node: &'a Node, steps: &mut Vec<Step<'a>>) -> Starts {
    let (step, starts) = match node {
        Node::Text(text) | Node::Owned { text, .. } => {
            let (is_token, starts) = (node.field().is_some() || text.bytes().any(is_word_byte), Starts::of(text));
            if !is_token && text.bytes().all(|byte| byte == b' ') {
                return Starts::NOTHING;
            }
            match *text.trim_ascii().as_bytes() {
                [byte] if !is_token => (Step::Mark { byte, node }, starts),
                [byte] if !is_word_byte(byte) => (Step::OwnedMark { byte, node }, starts),
                _ => (Step::Text { text, is_token, starts, node }, starts),
            }
        }
        Node::Fixed { field, value, text: "" } => (
            Step::Set { mask: field.bits.mask(), value: field.bits.place(*value), next: steps.len() + 1 },
            Starts::NOTHING,
        ),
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
        steps[start] = Step::Try { starts: Starts::ANY, others: Starts::ANY, otherwise: steps.len() };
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

fn add_any_order<'a>(items: &'a [Node], steps: &mut Vec<Step<'a>>) -> Starts {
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
