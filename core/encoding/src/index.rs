//! Finds a word's form by its opcode bits, in a tree that grows as words are looked up.

use crate::{Form, Word};
use opscope_model::sort_by_rank;
use std::sync::OnceLock;

/// So few forms are tried one by one.
const FEW: usize = 3;

pub(crate) struct Index {
    /// By falling priority.
    candidates: Vec<u16>,
    /// A branch for each value of the eight bits from `low` on, unless the candidates are few.
    low: u32,
    branches: Vec<OnceLock<Box<Index>>>,
}

impl Index {
    pub fn new(forms: &[Form]) -> Index {
        let mut candidates: Vec<u16> = (0..forms.len() as u16).collect();
        sort_by_rank(&mut candidates, |&index| (u8::MAX - forms[usize::from(index)].priority).into());
        Index::of(forms, candidates)
    }

    fn of(forms: &[Form], candidates: Vec<u16>) -> Index {
        let opcodes = candidates.iter().map(|&index| forms[usize::from(index)].opcode);
        let (fixed, set, clear) = opcodes
            .fold((Word::MAX, 0, 0), |(fixed, set, clear), it| (fixed & it.mask, set | it.value, clear | !it.value));
        // A bit that all of them fix, but not alike, leaves fewer in every branch.
        let highest = (fixed & set & clear).checked_ilog2().filter(|_| candidates.len() > FEW);
        let branches = std::iter::repeat_with(OnceLock::new).take(highest.map_or(0, |_| 256)).collect();
        Index { candidates, low: highest.unwrap_or(0).saturating_sub(7), branches }
    }

    #[inline]
    pub fn find(&self, forms: &[Form], word: Word) -> Option<usize> {
        let mut node = self;
        while let Some(branch) = node.branches.get(usize::from((word >> node.low) as u8)) {
            node = branch.get_or_init(|| Box::new(node.branch(forms, word)));
        }
        node.candidates.iter().map(|&index| usize::from(index)).find(|&index| forms[index].opcode.matches(word))
    }

    fn branch(&self, forms: &[Form], word: Word) -> Index {
        let window = 0xff << self.low;
        let agrees = |index: &u16| {
            let opcode = forms[usize::from(*index)].opcode;
            (opcode.value ^ word) & opcode.mask & window == 0
        };
        Index::of(forms, self.candidates.iter().copied().filter(agrees).collect())
    }
}
