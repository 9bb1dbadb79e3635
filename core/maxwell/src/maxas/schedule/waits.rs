//! The dependencies of instructions that rely on another line's barrier or on another line's wait.

use super::dependencies::Edge;
use crate::control::{BARRIERS_COUNT, READ, WRITE};
use crate::isa::behaviour::BARRIER_LATENCY;
use crate::isa::effects::Place;
use crate::maxas::kernel::Kernel;
use crate::timing::in_flight::{Observer, Pending};
use crate::timing::{Step, observe};
use std::collections::{BTreeMap, BTreeSet};

/// How many waits are remembered for one place.
const MOST_WAITS: usize = 32;

struct Recorder<'a> {
    steps: &'a [Step],
    /// The block of each instruction that is in one.
    blocks: Vec<Option<usize>>,
    /// Each wait within a block, with what it ends.
    releases: Vec<(usize, Pending)>,
    /// For a slow instruction's sources or results and a barrier, the next instruction whose barrier speaks for them.
    covers: BTreeMap<(usize, bool, u8), usize>,
    /// The keys of `covers` on which some wait relies.
    needed: BTreeSet<(usize, bool, u8)>,
}

/// The barriers that the slow instruction itself holds until this is over.
fn own_barriers(steps: &[Step], pending: &Pending) -> u8 {
    let fields = [READ, WRITE].into_iter().skip(pending.is_result.into());
    fields.filter_map(|field| steps[pending.index].barrier(&field)).fold(0, |mask, barrier| mask | 1 << barrier)
}

impl Observer for Recorder<'_> {
    fn may_reorder(&self) -> bool {
        true
    }

    fn release(&mut self, index: usize, pending: &Pending) {
        let waited = self.steps[index].effects.waited() & pending.barriers();
        if self.blocks[pending.index].is_some() && waited & own_barriers(self.steps, pending) == 0 {
            let barrier = (0..BARRIERS_COUNT as u8).find(|barrier| waited >> barrier & 1 == 1);
            self.needed.extend(barrier.map(|barrier| (pending.index, pending.is_result, barrier)));
        }
        self.releases.extend(self.blocks[index].map(|_| (index, *pending)));
    }

    fn cover(&mut self, index: usize, pending: &Pending, barrier: u8) {
        if pending.barriers() >> barrier & 1 == 0 && pending.index < index && self.is_together(pending.index, index) {
            self.covers.entry((pending.index, pending.is_result, barrier)).or_insert(index);
        }
    }
}

impl Recorder<'_> {
    fn is_together(&self, one: usize, other: usize) -> bool {
        self.blocks[one].is_some() && self.blocks[one] == self.blocks[other]
    }
}

/// Adds the edges for every block, from the order of the source.
pub fn add(kernel: &Kernel, edges: &mut [Vec<Edge>]) {
    let steps = &kernel.steps[..];
    let blocks = vec![None; steps.len()];
    let mut recorder =
        Recorder { steps, blocks, releases: Vec::new(), covers: BTreeMap::new(), needed: BTreeSet::new() };
    kernel.blocks.iter().enumerate().for_each(|(number, block)| recorder.blocks[block.clone()].fill(Some(number)));
    observe(steps, &mut recorder);
    for (key, cover) in recorder.covers.iter().filter(|(key, _)| recorder.needed.contains(key)) {
        edges[*cover].push(Edge::after(key.0, 0));
    }
    let mut releases = recorder.releases.iter().peekable();
    for block in &kernel.blocks {
        // For each place, the waits for its value, and those for the reading of its value.
        let mut waits: BTreeMap<(Place, bool), Vec<(usize, Pending)>> = BTreeMap::new();
        for index in block.clone() {
            while let Some(&(waiter, pending)) = releases.next_if(|(waiter, _)| *waiter == index) {
                for place in pending.first..pending.end {
                    let earlier = waits.entry((place, pending.is_result)).or_default();
                    // A later result stands for an earlier one, which it followed.
                    earlier.retain(|(other, _)| !pending.is_result || *other == waiter);
                    earlier.push((waiter, pending));
                    // Keeping two waits in order lets the later one stand for both.
                    if earlier.len() > MOST_WAITS {
                        let (oldest, _) = earlier.remove(0);
                        edges[waiter].extend((oldest != waiter).then_some(Edge::after(oldest, 0)));
                    }
                }
            }
            let effects = &steps[index].effects;
            for operand in &effects.operands {
                let kinds = [true, false].into_iter().take(1 + usize::from(operand.is_written()));
                for key in kinds.flat_map(|is_result| operand.places().map(move |place| (place, is_result))) {
                    for (waiter, pending) in waits.get(&key).into_iter().flatten() {
                        let waits_itself = effects.waits & own_barriers(steps, pending) != 0;
                        let is_queued = operand.is_written() && effects.unit.follows(pending.unit);
                        if waits_itself && pending.index < index && recorder.is_together(pending.index, index) {
                            edges[index].push(Edge::after(pending.index, BARRIER_LATENCY));
                        } else if !waits_itself && !is_queued && *waiter != index {
                            edges[index].push(Edge::after(*waiter, 0));
                        }
                    }
                    // Whatever uses the place from here on follows this instruction.
                    if operand.is_written() && !effects.is_conditional && !effects.unit.needs_barrier() {
                        waits.remove(&key);
                    }
                }
            }
        }
    }
}
