//! Finds a word's form by its opcode bits, in a tree that grows as words are looked up.

use crate::{Form, Template, Word};
use opscope_model::sort_by_rank;
use std::sync::OnceLock;

/// So few forms are tried one by one.
const FEW: usize = 4;

/// The low half of a form's opcode. The tree is read for every instruction, so it is kept small.
#[derive(Clone, Copy)]
struct Candidate {
    mask: u64,
    value: u64,
    form: usize,
}

pub(crate) struct Index {
    /// By falling priority.
    candidates: Box<[Candidate]>,
    /// A branch for each value of the eight bits from `low` on, unless the candidates are few.
    low: u32,
    branches: Option<Box<[OnceLock<Index>; 256]>>,
}

impl Index {
    pub fn new(forms: &[Form]) -> Index {
        let mut order: Vec<usize> = (0..forms.len()).collect();
        sort_by_rank(&mut order, |&index| (u8::MAX - forms[index].priority).into());
        let candidate = |form: usize| Candidate {
            mask: forms[form].opcode.mask as u64,
            value: forms[form].opcode.value as u64,
            form,
        };
        Index::of(order.into_iter().map(candidate).collect())
    }

    fn of(candidates: Box<[Candidate]>) -> Index {
        let add = |(fixed, set, clear), it: &Candidate| (fixed & it.mask, set | it.value, clear | !it.value);
        let (fixed, set, clear): (u64, u64, u64) = candidates.iter().fold((u64::MAX, 0, 0), add);
        // A bit that all of them fix, but not alike, leaves fewer in every branch.
        let highest = (fixed & set & clear).checked_ilog2().filter(|_| candidates.len() > FEW);
        let branches = highest.map(|_| Box::new([const { OnceLock::new() }; 256]));
        Index { candidates, low: highest.unwrap_or(0).saturating_sub(7), branches }
    }

    #[inline]
    pub fn find(&self, word: Word, templates: &[Template]) -> Option<usize> {
        let (mut node, half) = (self, word as u64);
        while let Some(branches) = &node.branches {
            node = branches[usize::from((half >> node.low) as u8)].get_or_init(|| node.branch(half));
        }
        let likely = node.candidates.iter().filter(|it| half & it.mask == it.value);
        likely.map(|it| it.form).find(|form| templates[*form].opcode.matches(word))
    }

    fn branch(&self, half: u64) -> Index {
        let agrees = |it: &Candidate| (it.value ^ half) & it.mask & 0xff << self.low == 0;
        Index::of(self.candidates.iter().copied().filter(agrees).collect())
    }
}
