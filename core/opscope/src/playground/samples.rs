//! Legal instructions of a form, made up from its template.

use crate::Target;
use opscope_encoding::{Form, Word, sample};
use opscope_family::split_stray_bits;
use opscope_model::{Explanation, Role};

const ATTEMPTS: u64 = 600;

/// SplitMix64. It is written out because a seed in a link must give the same numbers in every release.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % end.max(1)
    }
}

/// Instructions whose text gives all of their bits. They start plain, and grow more varied.
pub fn samples(
    target: Target,
    form: &Form,
    least_daring: u64,
    random: &mut Random,
) -> impl Iterator<Item = Explanation> {
    (0..ATTEMPTS).filter_map(move |attempt| {
        let (daring, below) = ((least_daring + attempt / 4).min(50), &mut |end| random.below(end));
        let text = target.family.sample_line(form, daring, below).or_else(|| {
            target.decode(sample(form, daring, below).to_le_bytes().get(..form.width as usize / 8)?).ok()
        })?;
        let bytes = target.encode(split_stray_bits(&text, Word::BITS).ok()?.0).ok()?;
        let encoded = bytes.iter().rev().fold(0, |word: Word, byte| word << 8 | Word::from(*byte));
        let explanation = target.explain_bytes(&bytes).ok().filter(|_| form.opcode.matches(encoded))?;
        let is_known =
            explanation.problem.is_none() && explanation.fields.iter().all(|field| field.role != Role::Unknown);
        (is_known && explanation.text.contains(form.mnemonic)).then_some(explanation)
    })
}
