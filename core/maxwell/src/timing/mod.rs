//! Follows a kernel's stalls and barriers along every path. The hardware checks no dependency itself.

pub mod banks;
pub mod flow;
pub mod in_flight;
mod warnings;

pub use warnings::warn;

use crate::control::{BARRIERS_COUNT, DEFAULT_SLOT, READ, REUSE, SLOT, STALL, WRITE, YIELD, read_instruction};
use crate::isa::behaviour::{PREDICATE_LATENCY, Unit};
use crate::isa::effects::Effects;
use crate::level::Sm;
use flow::Flow;
use in_flight::{InFlight, Observer};
use opscope_encoding::{Field, Word};
use opscope_model::timing::{Timing, Wait};
use opscope_model::{RowKind, sort_by_rank};
use opscope_source::{Assembled, Section};

/// The steps that following the paths may take, and the records that it may keep, for each instruction.
const WORK_FOR_EACH: usize = 1 << 10;
const RECORDS_FOR_EACH: usize = 16;
/// A shorter kernel has the allowance of one of this length.
const LEAST_LENGTH: usize = 1 << 15;

/// An instruction in its place.
#[derive(Clone)]
pub struct Step {
    pub address: u64,
    /// With its control slot.
    pub word: Word,
    pub effects: Effects,
}

impl Step {
    pub fn at(sm: Sm, section: &Section, offset: usize) -> Step {
        let (address, word) = (section.base.wrapping_add(offset as u64), read_instruction(&section.bytes, offset));
        Step { address, word, effects: Effects::of(sm, word, address) }
    }

    pub fn stall(&self) -> u8 {
        STALL.bits.get(self.word) as u8
    }

    /// The fewest cycles until the next instruction. ptxas writes `Y:0` on a memory barrier, and counts on a long pause.
    pub fn cycles(&self) -> u8 {
        let is_pause = self.stall() == 0 && YIELD.bits.get(self.word) == 0 && self.effects.unit == Unit::Barrier;
        if is_pause { PREDICATE_LATENCY } else { self.stall() }
    }

    /// The barrier that it holds, by the field for reading or for writing.
    pub fn barrier(&self, field: &Field) -> Option<u8> {
        Some(field.bits.get(self.word) as u8).filter(|barrier| usize::from(*barrier) < BARRIERS_COUNT)
    }

    /// The barriers that it holds, as a mask.
    pub fn held(&self) -> u8 {
        [READ, WRITE].iter().filter_map(|field| self.barrier(field)).fold(0, |mask, barrier| mask | 1 << barrier)
    }

    /// Whether its slot is other than the one that an instruction with no prefix gets.
    fn is_scheduled(&self) -> bool {
        SLOT.get(self.word & !REUSE.bits.mask()) != DEFAULT_SLOT
    }
}

/// Works out what may be under way at the top of each run. `None` means that it ran out of time or room.
fn settle(steps: &[Step], flow: &Flow, states: &mut [InFlight]) -> Option<()> {
    let mut is_stale = vec![true; states.len()];
    let [mut work, mut room] =
        [WORK_FOR_EACH, RECORDS_FOR_EACH].map(|each| steps.len().max(LEAST_LENGTH).saturating_mul(each));
    while is_stale.contains(&true) {
        work = work.checked_sub(states.len())?;
        for run in 0..states.len() {
            if !std::mem::take(&mut is_stale[run]) {
                continue;
            }
            let mut state = states[run].clone();
            for index in flow.run(run) {
                state.step(&steps[index], index, &mut ());
                work = work.checked_sub(state.size() + 1)?;
            }
            for (next, way) in flow.successors(steps, run) {
                let before = states[next].size();
                work = work.checked_sub((state.size() + 4) * (before / 8 + 2))?;
                is_stale[next] |= states[next].merge(&state, way);
                room = (room + before).checked_sub(states[next].size())?;
            }
        }
    }
    Some(())
}

/// Tells `observer` of each instruction in order, with all that any path may leave under way before it.
/// Returns whether every path was followed.
pub fn observe(steps: &[Step], observer: &mut dyn Observer) -> bool {
    let flow = Flow::of(steps);
    let mut states = vec![InFlight::default(); flow.heads.len()];
    // Code with no branch is one run, which nothing leads back to.
    let is_straight = states.len() == 1 && flow.successors(steps, 0).next().is_none();
    let is_settled = is_straight || settle(steps, &flow, &mut states).is_some();
    for (run, mut state) in states.into_iter().enumerate() {
        flow.run(run).for_each(|index| state.step(&steps[index], index, observer));
    }
    is_settled
}

struct Estimates(Vec<Timing>);

impl Observer for Estimates {
    fn wait(&mut self, index: usize, barrier: u8, holder: usize) {
        let row = self.0[holder].row;
        let wait = self.0[index].waits.iter_mut().find(|wait| wait.barrier == barrier + 1);
        if let Some(Wait { rows, .. }) = wait {
            rows.push(row);
            sort_by_rank(rows, |row| *row as u64);
        }
    }
}

pub fn estimate(sm: Sm, assembled: &Assembled) -> Vec<Timing> {
    let (mut timings, mut first_row) = (Vec::new(), 0);
    for rows in assembled.rows.chunk_by(|one, other| one.section == other.section) {
        let section = &assembled.module.sections[rows[0].section];
        let is_bundled = rows.iter().any(|placed| placed.row.kind == RowKind::Framing);
        let instructions = (first_row..).zip(rows).filter(|(_, it)| is_bundled && it.row.kind == RowKind::Instruction);
        let (indices, steps): (Vec<usize>, Vec<Step>) =
            instructions.map(|(index, placed)| (index, Step::at(sm, section, placed.row.offset))).unzip();
        if steps.iter().any(Step::is_scheduled) {
            timings.extend(estimate_kernel(&steps, &indices));
        }
        first_row += rows.len();
    }
    timings
}

fn estimate_kernel(steps: &[Step], rows: &[usize]) -> Vec<Timing> {
    let (mut estimates, mut cycle) = (Estimates(Vec::new()), 0);
    for (step, &row) in steps.iter().zip(rows) {
        let waited = step.effects.waited();
        let barriers = (1..=BARRIERS_COUNT as u8).filter(|barrier| waited >> (barrier - 1) & 1 == 1);
        let waits = barriers.map(|barrier| Wait { barrier, rows: Vec::new() }).collect();
        estimates.0.push(Timing { row, cycle, waits, has_bank_conflict: false });
        cycle += u64::from(step.cycles());
    }
    observe(steps, &mut estimates);
    banks::conflicts(steps).for_each(|(index, _)| estimates.0[index].has_bank_conflict = true);
    estimates.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use opscope_source::Input;

    #[test]
    fn a_wait_is_for_the_instructions_on_every_path_to_it() {
        let source = "--:-:1:-:2 LDS R0, [RZ];\n\
            top: 03:-:-:-:0 FMUL R1, R0, R4;\n--:-:1:-:3 LDS R0, [RZ];\n--:-:-:-:5 @P0 BRA top;";
        let timing = estimate(Sm::Sm52, &crate::assemble::assemble(Sm::Sm52, Input::plain(source), false));
        assert_eq!(timing.iter().map(|it| (it.row, it.cycle)).collect::<Vec<_>>(), [(1, 0), (2, 2), (3, 2), (5, 5)]);
        assert_eq!(timing[1].waits, [Wait { barrier: 1, rows: vec![1, 3] }, Wait { barrier: 2, rows: vec![] }]);
        assert!(timing[1].has_bank_conflict && !timing[0].has_bank_conflict);
    }
}
