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
    Text { text: &'static str, node: &'a Node },
    Field { mask: Word, width: u32, silent: Option<u64>, field: &'a Field, codec: &'a dyn Codec, node: &'a Node },
    Fixed { mask: Word, value: Word, text: &'static str, node: &'a Node },
    Require(&'a Node),
    TestBits { mask: Word, value: Word, otherwise: usize },
    TestRule { rule: &'a Node, otherwise: usize },
    Jump(usize),
}

pub(crate) fn lay_out(syntax: &Node) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    add(syntax, true, &mut steps);
    steps
}

/// `checks_rules` is off where a test has just checked them.
fn add<'a>(node: &'a Node, checks_rules: bool, steps: &mut Vec<Step<'a>>) {
    match node {
        Node::Text("") | Node::Peek(_) => {}
        Node::Text(text) | Node::Owned { text, .. } => steps.push(Step::Text { text, node }),
        Node::Field(field) => {
            let (codec, mask, width) = (field.codec(), field.bits.mask(), field.bits.width());
            steps.push(Step::Field { mask, width, silent: codec.silent(), field, codec, node });
        }
        Node::Fixed { field, value, text } => {
            steps.push(Step::Fixed { mask: field.bits.mask(), value: field.bits.place(*value), text, node });
        }
        Node::Require { .. } => steps.extend(checks_rules.then_some(Step::Require(node))),
        Node::Sequence(nodes) => nodes.iter().for_each(|node| add(node, checks_rules, steps)),
        Node::AnyOrder(nodes) => nodes.iter().for_each(|node| add(node, true, steps)),
        Node::Shared { node, .. } => add(node, checks_rules, steps),
        Node::Either(nodes) => add_choice(nodes, steps),
    }
}

fn add_choice<'a>(alternatives: &'a [Node], steps: &mut Vec<Step<'a>>) {
    let mut jumps = Vec::new();
    for (index, alternative) in alternatives.iter().enumerate() {
        // When none holds, the last one is printed and says what is wrong.
        let (start, is_last) = (steps.len(), index + 1 == alternatives.len());
        if !is_last {
            add_tests(alternative, start, steps);
        }
        let tests = start..steps.len();
        add(alternative, is_last, steps);
        if tests.is_empty() {
            break;
        }
        jumps.push(steps.len());
        steps.push(Step::Jump(0));
        let next = steps.len();
        for step in &mut steps[tests] {
            if let Step::TestBits { otherwise, .. } | Step::TestRule { otherwise, .. } = step {
                *otherwise = next;
            }
        }
    }
    let end = steps.len();
    jumps.into_iter().for_each(|at| steps[at] = Step::Jump(end));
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
                _ => steps.insert(start, Step::TestBits { mask: more_mask, value: more_value, otherwise: 0 }),
            }
        }
        Node::Require { .. } => steps.push(Step::TestRule { rule: node, otherwise: 0 }),
        Node::Shared { node, .. } => add_tests(node, start, steps),
        Node::Sequence(nodes) => nodes.iter().for_each(|node| add_tests(node, start, steps)),
        _ => {}
    }
}

/// Most texts are a character or two, for which this is quicker than a call to copy them.
#[inline]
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

pub(crate) fn run<'a>(
    steps: &[Step<'a>],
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
            Step::Field { mask, width, silent, field, codec, node } => {
                let bits = field.bits.get(word);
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
            Step::TestBits { mask, value, .. } if word & mask == value => continue,
            Step::TestRule { rule, .. } if rule.holds(word) => continue,
            Step::Require(_) => continue,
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
