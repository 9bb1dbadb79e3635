//! What a cubin records about a kernel's code, worked out from the code.

use crate::control::{BUNDLE_BYTES, WORD_BYTES, instruction_offsets};
use crate::isa::behaviour::{Frame, Jump};
use crate::isa::effects::CONDITION_CODE;
use crate::isa::field_value;
use crate::level::Sm;
use crate::timing::Step;
use crate::timing::flow::{Flow, index_at};
use opscope_source::Section;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

const DESTINATION: u64 = 0xff;
const BLOCK_BARRIERS: u64 = 16;
/// `SR_CTAID.X` to `SR_CTAID.Z`.
pub const BLOCK_INDEX: RangeInclusive<u64> = 0x25..=0x27;

pub struct Code {
    sm: Sm,
    pub steps: Vec<Step>,
}

impl Code {
    pub fn new(sm: Sm, section: &Section) -> Code {
        Code {
            sm,
            steps: instruction_offsets(section.bytes.len()).map(|offset| Step::at(sm, section, offset)).collect(),
        }
    }

    pub fn named(&self, mnemonic: &str) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(move |step| step.effects.mnemonic == mnemonic)
    }

    pub fn register_count(&self) -> u64 {
        let operands = self.steps.iter().flat_map(|step| &step.effects.operands);
        operands.filter(|it| it.first < CONDITION_CODE).map(|it| it.places().end.into()).max().unwrap_or(0)
    }

    /// A barrier whose number is in a register may be any.
    pub fn barrier_count(&self) -> u64 {
        let count =
            |step: &Step| field_value(self.sm, step.word, "barrier").map_or(BLOCK_BARRIERS, |number| number + 1);
        self.named("BAR").map(count).max().unwrap_or(0).min(BLOCK_BARRIERS)
    }

    /// The addresses of the instructions that read one of these special registers.
    pub fn readers_of(&self, registers: RangeInclusive<u64>) -> Vec<u64> {
        let reads = |step: &&Step| field_value(self.sm, step.word, "SR").is_some_and(|it| registers.contains(&it));
        self.named("S2R").filter(reads).map(|step| step.address).collect()
    }

    /// Whether it calls code elsewhere, whose needs are not known.
    pub fn calls_out(&self) -> bool {
        self.steps.iter().any(|step| step.effects.jump == Jump::Call && step.effects.target.is_none())
    }

    /// The addresses of the functions that it calls.
    pub fn functions(&self) -> Vec<u64> {
        let calls = self.steps.iter().filter(|step| step.effects.jump == Jump::Call);
        let targets = calls.filter_map(|step| step.effects.target);
        targets.filter(|target| self.step_at(*target).is_some()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn step_at(&self, address: u64) -> Option<&Step> {
        self.steps.get(index_at(&self.steps, address)?)
    }

    /// Each `SYNC`, `BRK` and the like, with where it goes.
    pub fn meetings(&self) -> Vec<(u64, u64)> {
        let flow = Flow::of(&self.steps);
        let named: BTreeSet<u64> = self.steps.iter().filter_map(|step| step.effects.target).collect();
        let meeting = |(index, step): (usize, &Step)| {
            let is_pop = matches!(step.effects.jump, Jump::Pop(frame) if frame != Frame::Return);
            let target = self.steps[flow.target(index).filter(|_| is_pop)?].address;
            Some((step.address, if named.contains(&target) { target } else { as_target(target) }))
        };
        self.steps.iter().enumerate().filter_map(meeting).collect()
    }

    /// Where the instructions of this code are in `new`, as far as their kind and their order tell.
    pub fn moves_to(&self, new: &Code) -> BTreeMap<u64, u64> {
        self.pair_off(new, &[0, !DESTINATION, u64::MAX])
    }

    /// The same, for the instructions that have at most another destination.
    pub fn close_moves_to(&self, new: &Code) -> BTreeMap<u64, u64> {
        self.pair_off(new, &[!DESTINATION, u64::MAX])
    }

    /// Instructions that agree under a mask pair off in order, if there are as many of them. A later mask overrules.
    fn pair_off(&self, new: &Code, masks: &[u64]) -> BTreeMap<u64, u64> {
        let mut moves = BTreeMap::new();
        for kept in masks {
            let mut groups: BTreeMap<(&str, u64), [Vec<u64>; 2]> = BTreeMap::new();
            for (side, code) in [self, new].into_iter().enumerate() {
                for step in &code.steps {
                    groups.entry((step.effects.mnemonic, step.word as u64 & kept)).or_default()[side]
                        .push(step.address);
                }
            }
            let even = groups.into_values().filter(|[old, new]| old.len() == new.len());
            moves.extend(even.flat_map(|[old, new]| old.into_iter().zip(new)));
        }
        moves
    }
}

/// How ptxas names an instruction as a target: by its control word, if it is the first of a bundle.
pub fn as_target(address: u64) -> u64 {
    if address % BUNDLE_BYTES as u64 == WORD_BYTES as u64 { address - WORD_BYTES as u64 } else { address }
}
