//! Finds the names that must not share a register, as two lines of a mapping may offer the same ones.

use super::kernel::Kernel;
use crate::isa::effects::{FIRST_AUTOMATIC, Place, is_register};
use crate::timing::flow::Flow;
use std::collections::{BTreeMap, BTreeSet};

/// The work that the search may take for each instruction. Past it, paths are left out.
const WORK_FOR_EACH: usize = 1 << 10;

#[derive(Clone, PartialEq)]
struct Places(Vec<u64>);

impl Places {
    fn set(&mut self, place: Place, is_member: bool) {
        let word = &mut self.0[place as usize / 64];
        *word = *word & !(1 << (place % 64)) | u64::from(is_member) << (place % 64);
    }

    fn add(&mut self, other: &Places) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    fn members(&self) -> impl Iterator<Item = Place> {
        (0..self.0.len() as Place * 64).filter(|place| self.0[*place as usize / 64] >> (place % 64) & 1 == 1)
    }
}

/// For each instruction, the places whose old values it ends. A guarded write does so too, except that a wary search
/// keeps a value that the same name has had in every thread.
fn find_ends(kernel: &Kernel, is_wary: bool) -> Vec<Vec<Place>> {
    let mut has_value = BTreeSet::new();
    let ends = |index: usize| {
        let (effects, mut ends) = (&kernel.steps[index].effects, Vec::new());
        for written in effects.writes() {
            let name = (kernel.name_of(index, written), written.first);
            if !effects.is_conditional || !has_value.contains(&name) {
                ends.extend(written.places());
            }
            has_value.extend((is_wary && !effects.is_conditional).then_some(name));
        }
        ends
    };
    (0..kernel.steps.len()).map(ends).collect()
}

/// Pairs of a register that is written and one whose value is still needed then, of which one at least is automatic.
pub fn clashes(kernel: &Kernel, is_wary: bool) -> Vec<(Place, Place)> {
    let (steps, ends) = (&kernel.steps, find_ends(kernel, is_wary));
    let flow = Flow::of(steps);
    let none = Places(vec![0; (FIRST_AUTOMATIC as usize + kernel.registers.automatic.len()).div_ceil(64)]);
    let mut at_heads = vec![none.clone(); flow.heads.len()];
    let mut at_writes: BTreeMap<Place, Places> = BTreeMap::new();
    let (mut work, mut has_changed) = (steps.len().saturating_mul(WORK_FOR_EACH), true);
    while std::mem::take(&mut has_changed) && work > 0 {
        for run in (0..at_heads.len()).rev() {
            let mut live = none.clone();
            for (next, _) in flow.successors(steps, run).take(work) {
                live.add(&at_heads[next]);
                work -= 1;
            }
            for index in flow.run(run).rev() {
                let effects = &steps[index].effects;
                for written in effects.writes().flat_map(|written| written.places()) {
                    at_writes.entry(written).or_insert_with(|| none.clone()).add(&live);
                }
                ends[index].iter().for_each(|place| live.set(*place, false));
                effects.reads().flat_map(|source| source.places()).for_each(|place| live.set(place, true));
                work = work.saturating_sub(none.0.len());
            }
            has_changed |= live != at_heads[run];
            at_heads[run] = live;
        }
    }
    // What is read before it is ever written has no value to lose.
    let unwritten: BTreeSet<Place> = at_heads.first().into_iter().flat_map(Places::members).collect();
    let pairs = at_writes.iter().flat_map(|(written, live)| live.members().map(|live| (*written, live)));
    let matters = |&(written, live): &(Place, Place)| {
        written != live
            && written.max(live) >= FIRST_AUTOMATIC
            && is_register(written)
            && is_register(live)
            && !unwritten.contains(&live)
    };
    pairs.filter(matters).collect()
}
