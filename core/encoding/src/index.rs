//! Finds a word's form by its opcode bits, in a tree that grows as words are looked up.

use crate::{Form, Opcode, Word};
use opscope_model::sort_by_rank;
use std::sync::OnceLock;

/// So few forms are tried one by one.
const FEW: usize = 4;

pub(crate) struct Index {
    /// Opcodes and the numbers of their forms, by falling priority.
    candidates: Vec<(Opcode, usize)>,
    /// A branch for each value of the eight bits from `low` on, unless the candidates are few.
    low: u32,
    branches: Box<[OnceLock<Index>]>,
}

impl Index {
    pub fn new(forms: &[Form]) -> Index {
        let mut order: Vec<usize> = (0..forms.len()).collect();
        sort_by_rank(&mut order, |&index| (u8::MAX - forms[index].priority).into());
        Index::of(order.into_iter().map(|index| (forms[index].opcode, index)).collect())
    }

    fn of(candidates: Vec<(Opcode, usize)>) -> Index {
        let add = |(fixed, set, clear), (it, _): &(Opcode, _)| (fixed & it.mask, set | it.value, clear | !it.value);
        let (fixed, set, clear): (Word, Word, Word) = candidates.iter().fold((Word::MAX, 0, 0), add);
        // A bit that all of them fix, but not alike, leaves fewer in every branch.
        let highest = (fixed & set & clear).checked_ilog2().filter(|_| candidates.len() > FEW);
        let branches = std::iter::repeat_with(OnceLock::new).take(highest.map_or(0, |_| 256)).collect();
        Index { candidates, low: highest.unwrap_or(0).saturating_sub(7), branches }
    }

    #[inline]
    pub fn find(&self, word: Word) -> Option<usize> {
        let mut node = self;
        while let Some(branch) = node.branches.get(usize::from((word >> node.low) as u8)) {
            node = branch.get_or_init(|| node.branch(word));
        }
        node.candidates.iter().find(|(opcode, _)| opcode.matches(word)).map(|(_, index)| *index)
    }

    fn branch(&self, word: Word) -> Index {
        let agrees = |(opcode, _): &(Opcode, _)| (opcode.value ^ word) & opcode.mask & 0xff << self.low == 0;
        Index::of(self.candidates.iter().copied().filter(agrees).collect())
    }
}
