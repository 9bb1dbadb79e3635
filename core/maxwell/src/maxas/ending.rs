//! What follows a kernel's last line: a branch to itself, then NOPs up to a multiple of 64 bytes.

use crate::bundle::{NOP, Padding};
use crate::control::{BUNDLE_BYTES, DEFAULT_SLOT, WORD_BYTES};
use crate::dump::END_MARKS;

const KERNEL_ALIGNMENT: usize = 64;
/// `--:-:-:Y:0`.
const NOP_SLOT: u64 = 0x7e0;

/// What a label before the first instruction of a bundle stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Targets {
    /// As maxas has it.
    #[default]
    Instructions,
    /// As ptxas has it.
    ControlWords,
}

/// The instructions of an ending that starts at `offset`.
pub fn ending(offset: usize, targets: Targets) -> impl Iterator<Item = Padding> {
    let starts_bundle = offset % BUNDLE_BYTES <= WORD_BYTES;
    let branch = END_MARKS[usize::from(starts_bundle && targets == Targets::ControlWords)];
    let after = offset + WORD_BYTES * (1 + usize::from(offset.is_multiple_of(BUNDLE_BYTES)));
    let rest = (after..after.next_multiple_of(KERNEL_ALIGNMENT)).step_by(WORD_BYTES);
    let nops = rest.filter(|offset| offset % BUNDLE_BYTES != 0).map(|_| ("NOP", NOP, NOP_SLOT));
    [("BRA", branch, DEFAULT_SLOT)].into_iter().chain(nops)
}
