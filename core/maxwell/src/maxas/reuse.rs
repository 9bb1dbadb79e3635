//! Chooses reuse flags: a source gets one if the same name comes again in the same position.
//!
//! The flags are those of maxas, so that a source gives the same bytes, less any that would keep a stale value.

use super::kernel::Kernel;
use crate::control::{REUSE, REUSE_BIT};
use crate::isa::behaviour::Jump;
use crate::isa::effects::{Operand, Place};
use opscope_encoding::Word;
use opscope_source::Problem;

/// How many different names each position remembers.
const REMEMBERED: usize = 3;

/// A name's number, or else the register itself.
type Name = Result<usize, Place>;

struct Read {
    name: Name,
    place: Place,
    index: usize,
    /// Whether the register has been written since, under another name.
    is_stale: bool,
}

/// Gives a warning if a flag that the source wrote is dropped.
pub fn choose(kernel: &mut Kernel) -> Option<Problem> {
    let mut flags: Vec<Word> = vec![0; kernel.steps.len()];
    let mut positions: [Vec<Read>; 3] = Default::default();
    for (index, step) in kernel.steps.iter().enumerate() {
        let (effects, name) = (&step.effects, |operand: &Operand| kernel.name_of(index, operand).ok_or(operand.first));
        let is_overwritten = |place: Place| effects.writes().any(|written| written.places().contains(&place));
        let is_result = |own: Name, place: Place| {
            effects
                .writes()
                .any(|written| name(written) == own || (written.length > 1 && written.places().contains(&place)))
        };
        for reads in &mut positions {
            reads.retain(|read| {
                !is_result(read.name, read.place) && !matches!(effects.jump, Jump::Branch | Jump::Call | Jump::Push(_))
            });
        }
        for (source, position) in effects.banked() {
            let (name, place, reads) = (name(source), source.first, &mut positions[usize::from(position)]);
            if is_result(name, place) {
                continue;
            }
            match reads.iter().position(|read| read.name == name).map(|at| reads.remove(at)) {
                Some(earlier) => flags[earlier.index] |= Word::from(!earlier.is_stale) << (REUSE_BIT + position),
                None => reads.truncate(REMEMBERED - 1),
            }
            reads.insert(0, Read { name, place, index, is_stale: false });
        }
        positions.iter_mut().flatten().for_each(|read| read.is_stale |= is_overwritten(read.place));
    }
    let mut dropped = None;
    for ((step, flags), line) in kernel.steps.iter_mut().zip(flags).zip(&kernel.lines) {
        if step.effects.is_banked {
            let written = step.word & REUSE.bits.mask();
            dropped = dropped.or((written.count_ones() > flags.count_ones()).then_some(line.span));
            step.word = step.word ^ written | flags;
        }
    }
    let remedy = "`--no-reuse`, or `# Reuse: as written` in the header, keeps the flags that the source writes";
    let message = "reuse flags are chosen for you, so this `.reuse` is dropped, as are any others that are of no use";
    dropped.map(|span| Problem::warning(span, message).with_notes([remedy.to_owned()]))
}
