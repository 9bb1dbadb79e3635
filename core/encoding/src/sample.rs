//! Makes up words of a form, for the reference and for practice.

use crate::{Field, Form, Node, Word};
use opscope_model::Role;

/// A word that is likely, but not sure, to be legal.
///
/// `below(n)` gives a random number under `n`. `daring` is the percentage of choices that leave the default.
pub fn sample(form: &Form, daring: u64, below: &mut dyn FnMut(u64) -> u64) -> Word {
    let mut sampler = Sampler { word: form.opcode.value, covered: form.opcode.mask, operands: 0, daring, below };
    sampler.node(&form.syntax);
    sampler.word
}

struct Sampler<'a> {
    word: Word,
    covered: Word,
    operands: u64,
    daring: u64,
    below: &'a mut dyn FnMut(u64) -> u64,
}

impl Sampler<'_> {
    fn dares(&mut self) -> bool {
        (self.below)(100) < self.daring
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get((self.below)(choices.len().max(1) as u64) as usize).copied()
    }

    fn set(&mut self, field: &Field, value: u64) {
        self.word |= field.bits.place(value) & !self.covered;
        self.covered |= field.bits.mask();
    }

    /// Whether nothing chosen so far rules the node out.
    fn allows(&self, node: &Node) -> bool {
        match node {
            Node::Fixed { field, value, .. } => {
                (field.bits.place(*value) ^ self.word) & field.bits.mask() & self.covered == 0
            }
            Node::Require { bits, .. } => bits.mask() & !self.covered != 0 || node.holds(self.word),
            Node::Sequence(nodes) => nodes.iter().all(|node| self.allows(node)),
            Node::Shared { node, .. } => self.allows(node),
            _ => true,
        }
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Fixed { field, value, .. } => self.set(field, *value),
            Node::Field(field) if field.bits.mask() & !self.covered != 0 => {
                let value = self.value(field);
                self.set(field, value);
            }
            Node::Sequence(nodes) | Node::AnyOrder(nodes) => nodes.iter().for_each(|node| self.node(node)),
            Node::Shared { node, .. } => self.node(node),
            Node::Either(nodes) => {
                let allowed: Vec<&Node> = nodes.iter().filter(|node| self.allows(node)).collect();
                // A first alternative that has no operand is a default; otherwise all are as good.
                let default = allowed.first().copied().filter(|first| first.outline().is_empty() && !self.dares());
                default.or_else(|| self.pick(&allowed)).into_iter().for_each(|node| self.node(node));
            }
            _ => {}
        }
    }

    fn value(&mut self, field: &Field) -> u64 {
        let (codec, width) = (field.codec(), field.bits.width());
        let is_operand = matches!(field.role, Role::Destination | Role::Source | Role::Immediate);
        let mut named = codec.named_values();
        named.retain(|value| value.unbounded_shr(width) == 0);
        match codec.blank() {
            Some(blank) if !self.dares() => return blank,
            _ if !named.is_empty() && (!is_operand || !codec.spellings().is_empty()) => {
                return self.pick(&named).unwrap_or(0);
            }
            _ if width == 1 => return (self.below)(2),
            _ => {}
        }
        self.operands += 1;
        let small = self.operands + if self.dares() { (self.below)(8) } else { 0 };
        // Wide registers must be aligned, and the top bit often picks another register file.
        let small = self
            .pick(&[small, small, 4 * small, small | 1 << (width - 1), (4 * small) | 1 << (width - 1), 0])
            .unwrap_or(0);
        codec.example(width, small)
    }
}
