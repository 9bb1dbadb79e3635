//! `<SCHEDULE_BLOCK>`: reorders instructions and sets their stalls. Barriers stay as the source gives them.

mod dependencies;
mod list;
mod waits;

use super::kernel::Kernel;
use crate::control::{BARRIERS_COUNT, STALL, YIELD};
use crate::isa::behaviour::{BARRIER_LATENCY, PREDICATE_LATENCY, Unit};
use crate::timing::flow::Flow;
use crate::timing::in_flight::{Hazard, Observer};
use crate::timing::{Step, observe};
use dependencies::Edge;
use list::Node;
use std::collections::BTreeMap;
use std::ops::Range;

/// A longer stall lets other warps go first.
const LONGEST_UNYIELDING: u8 = 4;
const LONGEST_STALL: u8 = 15;
/// How many instructions beside a block are looked at, which covers the longest latency in pairs.
const NEIGHBOURS: usize = 2 * PREDICATE_LATENCY as usize;

fn set_stall(step: &mut Step, stall: u8) {
    step.word = STALL.bits.with(step.word, stall.min(LONGEST_STALL).into());
    // The bit is clear for a yield, which would keep a pair apart.
    match stall {
        0 => step.word |= YIELD.bits.mask(),
        1..=LONGEST_UNYIELDING => {}
        _ => step.word &= !YIELD.bits.mask(),
    }
}

/// The cycles that must lie between two instructions.
fn distance(earlier: &Step, later: &Step) -> u8 {
    let is_waited = earlier.held() & later.effects.waits != 0;
    let results =
        || earlier.effects.writes().filter(|_| !earlier.effects.unit.needs_barrier()).flat_map(|it| it.places());
    let sources = later.effects.reads().filter(|source| results().any(|place| source.places().contains(&place)));
    sources.map(|source| later.effects.latency_of(source)).fold(if is_waited { BARRIER_LATENCY } else { 0 }, u8::max)
}

/// Whether the instruction after this one in the source may be the next to run.
fn falls_through(step: &Step) -> bool {
    !step.effects.jump.leaves() || step.effects.is_conditional
}

pub fn reorder(kernel: &mut Kernel) {
    if kernel.blocks.is_empty() {
        return;
    }
    let mut edges = vec![Vec::new(); kernel.steps.len()];
    waits::add(kernel, &mut edges);
    let countdowns = kernel.steps.iter().filter_map(|step| step.effects.countdown);
    let counted = countdowns.fold(0, |mask, (barrier, _)| mask | 1 << barrier) & ((1 << BARRIERS_COUNT) - 1);
    for (number, block) in kernel.blocks.clone().into_iter().enumerate() {
        dependencies::add(kernel, block.clone(), counted, &mut edges);
        let follows_block = number > 0 && kernel.blocks[number - 1].end == block.start;
        let next_block = kernel.blocks.get(number + 1).map_or(kernel.steps.len(), |next| next.start);
        let schedule = list::schedule(&nodes(kernel, block.clone(), next_block, &mut edges), follows_block);

        let moved = |&(index, stall): &(usize, u8)| {
            let index = block.start + index;
            (kernel.steps[index].clone(), kernel.lines[index], kernel.notes[index].clone(), stall)
        };
        let moved: Vec<_> = schedule.order.iter().map(moved).collect();
        for (index, (mut step, line, note, stall)) in block.zip(moved) {
            step.address = kernel.steps[index].address;
            if stall != step.stall() || step.effects.unit != Unit::Barrier {
                set_stall(&mut step, stall);
            }
            (kernel.steps[index], kernel.lines[index], kernel.notes[index]) = (step, line, note);
        }
    }
}

/// The instructions of a block, with what the code round it asks of them.
fn nodes<'a>(kernel: &'a Kernel, block: Range<usize>, next_block: usize, edges: &mut [Vec<Edge>]) -> Vec<Node<'a>> {
    let steps = &kernel.steps;
    // Each neighbour with the cycles between its start and the nearer end of the block.
    let (mut before, mut after, mut cycles) = (Vec::new(), Vec::new(), 0);
    for step in steps[..block.start].iter().rev().take(NEIGHBOURS).take_while(|step| falls_through(step)) {
        cycles += u32::from(step.cycles());
        before.extend((cycles < PREDICATE_LATENCY.into()).then_some((step, cycles)));
    }
    cycles = 0;
    for step in steps[block.end..next_block].iter().take(NEIGHBOURS) {
        after.extend((cycles < PREDICATE_LATENCY.into()).then_some((step, cycles)));
        cycles += u32::from(if falls_through(step) { step.cycles() } else { PREDICATE_LATENCY });
    }
    let node = |index: usize| {
        let (step, unit) = (&steps[index], steps[index].effects.unit);
        let lacking = |needed: u8, cycles: u32| u32::from(needed).saturating_sub(cycles);
        // What a branch or a barrier needs after it is not known, so its stall is the source's.
        let keeps_stall = kernel.notes[index].is_forced || matches!(unit, Unit::Flow | Unit::Barrier);
        let least_stall = if keeps_stall { step.stall() } else { 0 };
        Node {
            step,
            edges: std::mem::take(&mut edges[index])
                .iter()
                .map(|edge| Edge { earlier: edge.earlier - block.start, ..*edge })
                .collect(),
            release: before.iter().map(|(earlier, cycles)| lacking(distance(earlier, step), *cycles)).fold(0, u32::max),
            tail: after.iter().map(|(later, cycles)| lacking(distance(step, later), *cycles)).fold(0, u32::max),
            least_stall,
            // A stall of 0 in the source asks for a pair with what follows the block.
            least_last_stall: least_stall.max(step.stall().min(1)),
        }
    };
    block.clone().map(node).collect()
}

struct Shortfalls<'a> {
    /// For each instruction that is in a block, the block's last one.
    ends: Vec<Option<usize>>,
    flow: &'a Flow,
    /// The cycles to add to some stalls.
    added: BTreeMap<usize, u8>,
}

impl Observer for Shortfalls<'_> {
    fn hazard(&mut self, index: usize, hazard: Hazard) {
        let is_reached_from_above = self.flow.heads.binary_search(&index).is_err();
        let above = index.checked_sub(1).filter(|above| is_reached_from_above && self.ends[*above].is_some());
        if let Some((place, cycles)) = above.or(self.ends[hazard.earlier]).zip(hazard.shortfall()) {
            let added = self.added.entry(place).or_default();
            *added = cycles.max(*added);
        }
    }
}

/// Lengthens the stalls within blocks that are too short for the block before, or for a way in or out by a branch.
pub fn mend_edges(kernel: &mut Kernel) {
    if kernel.blocks.is_empty() {
        return;
    }
    let flow = Flow::of(&kernel.steps);
    let mut shortfalls = Shortfalls { ends: vec![None; kernel.steps.len()], flow: &flow, added: BTreeMap::new() };
    kernel.blocks.iter().for_each(|block| shortfalls.ends[block.clone()].fill(Some(block.end - 1)));
    observe(&kernel.steps, &mut shortfalls);
    for (index, added) in shortfalls.added {
        let step = &mut kernel.steps[index];
        set_stall(step, step.stall() + added);
    }
}
