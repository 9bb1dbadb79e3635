//! The work that may still be under way at one point of a kernel.

use super::Step;
use super::flow::Way;
use crate::control::{BARRIERS_COUNT, READ, WRITE};
use crate::isa::behaviour::{BARRIER_LATENCY, PREDICATE_LATENCY, Unit};
use crate::isa::effects::{Guard, Operand, Place, Usage, are_exclusive};

/// Beyond this many records of one kind the oldest are forgotten, which keeps the time for an instruction bounded.
const MOST_RECORDS: usize = 512;

/// A use of a place that comes too soon after an earlier one.
#[derive(Clone, Copy)]
pub struct Hazard {
    /// The instruction that may not be done.
    pub earlier: usize,
    pub kind: Kind,
}

impl Hazard {
    /// The cycles that are lacking, if that is all that is wrong.
    pub fn shortfall(&self) -> Option<u8> {
        match self.kind {
            Kind::Stall { passed, needed, .. } => Some(needed - passed),
            Kind::EarlyWait { passed, .. } => Some(BARRIER_LATENCY - passed),
            Kind::Unwaited { .. } => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// A result of fixed latency is read early.
    Stall { place: Place, passed: u8, needed: u8 },
    /// A barrier is waited on before it counts as held.
    EarlyWait { barrier: u8, passed: u8 },
    /// A slow instruction has yet to write or to read the place. A wait on any of `barriers` would have done.
    Unwaited { place: Place, is_result: bool, is_overwritten: bool, barriers: u8 },
}

#[derive(Clone, Copy, PartialEq)]
enum Fresh {
    Result(Place, Guard),
    Barrier(u8),
}

/// What an instruction did a known number of cycles ago.
#[derive(Clone, Copy, PartialEq)]
struct Recent {
    index: usize,
    what: Fresh,
    age: u8,
}

/// Places that a slow instruction has yet to write or to read.
#[derive(Clone, Copy, PartialEq)]
pub struct Pending {
    pub index: usize,
    pub first: Place,
    pub end: Place,
    pub is_result: bool,
    pub unit: Unit,
    /// Inside a function, the place that the call which brought this along comes back to.
    site: Option<usize>,
    guard: Guard,
    /// For each barrier, how many operations have held it since this one, itself included. A unit works in order,
    /// so the barrier of a later operation speaks for this one too.
    holds: [u8; BARRIERS_COUNT],
}

impl Pending {
    pub fn barriers(&self) -> u8 {
        (0..).zip(self.holds).map(|(barrier, holds)| u8::from(holds > 0) << barrier).sum()
    }

    /// Whether `other` is over whenever this is.
    fn outlasts(&self, other: &Pending) -> bool {
        let key = |it: &Pending| (it.first, it.end, it.is_result, it.unit, it.site);
        key(self) == key(other)
            && (self.guard.is_none() || self.guard == other.guard)
            && self.holds.iter().zip(other.holds).all(|(own, other)| *own <= other)
    }
}

/// Told what happens as an instruction starts.
pub trait Observer {
    /// Whether it must hear of an operation even if a later one of the same unit speaks for it.
    fn may_reorder(&self) -> bool {
        false
    }

    fn hazard(&mut self, _index: usize, _: Hazard) {}

    /// The instruction at `index` waits until this is over.
    fn release(&mut self, _index: usize, _: &Pending) {}

    /// The instruction at `index` sets a barrier that speaks for this too.
    fn cover(&mut self, _index: usize, _: &Pending, _barrier: u8) {}

    /// The instruction at `index` waits on a barrier that the one at `holder` may hold.
    fn wait(&mut self, _index: usize, _barrier: u8, _holder: usize) {}
}

impl Observer for () {}

#[derive(Clone, Default)]
pub struct InFlight {
    recent: Vec<Recent>,
    pending: Vec<Pending>,
    /// The instructions that may hold each barrier, oldest first.
    holders: Vec<(u8, usize)>,
}

fn push_bounded<T>(records: &mut Vec<T>, record: T) {
    if records.len() == MOST_RECORDS {
        records.remove(0);
    }
    records.push(record);
}

impl InFlight {
    pub fn size(&self) -> usize {
        self.recent.len() + self.pending.len() + self.holders.len()
    }

    /// Runs one instruction, up to the start of the next.
    pub fn step(&mut self, step: &Step, index: usize, observer: &mut dyn Observer) {
        self.wait(step, index, observer);
        for operand in &step.effects.operands {
            self.check(step, index, operand, observer);
        }
        self.start(step, index, observer);
        self.pass(step.cycles());
    }

    fn pass(&mut self, cycles: u8) {
        self.recent.retain_mut(|recent| {
            recent.age += cycles;
            recent.age < if matches!(recent.what, Fresh::Barrier(_)) { BARRIER_LATENCY } else { PREDICATE_LATENCY }
        });
    }

    fn wait(&mut self, step: &Step, index: usize, observer: &mut dyn Observer) {
        let (waits, countdown) = (step.effects.waits, step.effects.countdown);
        let countdown = countdown.filter(|(barrier, _)| usize::from(*barrier) < BARRIERS_COUNT);
        let drains = step.effects.drains_shared();
        if waits == 0 && countdown.is_none() && !drains {
            return;
        }
        self.pending.retain(|pending| {
            let is_over = pending.barriers() & waits != 0
                || countdown.is_some_and(|(barrier, left)| pending.holds[usize::from(barrier)] > left)
                || (drains && pending.unit == Unit::Shared && !pending.is_result);
            if is_over {
                observer.release(index, pending);
            }
            !is_over
        });
        let counted = |barrier: u8| self.holders.iter().filter(|holder| holder.0 == barrier).count();
        let mut due = countdown.map(|(barrier, left)| (barrier, counted(barrier).saturating_sub(left.into())));
        self.holders.retain(|&(barrier, holder)| {
            let is_due =
                due.as_mut().filter(|(own, count)| *own == barrier && *count > 0).map(|(_, count)| *count -= 1);
            let is_over = waits >> barrier & 1 == 1 || is_due.is_some();
            if is_over {
                observer.wait(index, barrier, holder);
            }
            !is_over
        });
        for recent in &self.recent {
            if let Fresh::Barrier(barrier) = recent.what
                && waits >> barrier & 1 == 1
            {
                let kind = Kind::EarlyWait { barrier, passed: recent.age };
                observer.hazard(index, Hazard { earlier: recent.index, kind });
            }
        }
    }

    fn check(&mut self, step: &Step, index: usize, operand: &Operand, observer: &mut dyn Observer) {
        let (effects, places) = (&step.effects, operand.places());
        let can_meet = |guard: Guard| operand.usage == Usage::Guard || !are_exclusive(guard, effects.guard);
        for recent in self.recent.iter().filter(|_| !operand.is_written()) {
            let Fresh::Result(place, guard) = recent.what else { continue };
            if places.contains(&place) && can_meet(guard) {
                let needed = effects.latency_of(operand);
                if recent.age < needed {
                    let kind = Kind::Stall { place, passed: recent.age, needed };
                    observer.hazard(index, Hazard { earlier: recent.index, kind });
                }
            }
        }
        // One report is enough for each thing that is left under way.
        self.pending.retain(|pending| {
            let place = pending.first.max(places.start);
            let clashes = place < pending.end.min(places.end)
                && can_meet(pending.guard)
                && if operand.is_written() { !effects.unit.follows(pending.unit) } else { pending.is_result };
            if clashes {
                let (is_result, barriers) = (pending.is_result, pending.barriers());
                let kind = Kind::Unwaited { place, is_result, is_overwritten: operand.is_written(), barriers };
                observer.hazard(index, Hazard { earlier: pending.index, kind });
            }
            !clashes
        });
    }

    fn start(&mut self, step: &Step, index: usize, observer: &mut dyn Observer) {
        let effects = &step.effects;
        let (unit, is_slow) = (effects.unit, effects.unit.needs_barrier());
        for operand in &effects.operands {
            let (places, is_result) = (operand.places(), operand.is_written());
            if is_result && (is_slow || !effects.is_conditional) {
                self.recent.retain(|it| !matches!(it.what, Fresh::Result(place, _) if places.contains(&place)));
            }
            if is_slow && (is_result || operand.is_read_late()) {
                let (first, end, holds) = (places.start, places.end, [0; BARRIERS_COUNT]);
                let new = Pending { index, first, end, is_result, unit, site: None, guard: effects.guard, holds };
                if observer.may_reorder() { push_bounded(&mut self.pending, new) } else { self.add_pending(new) }
            } else if is_result {
                for place in places {
                    push_bounded(&mut self.recent, Recent { index, what: Fresh::Result(place, effects.guard), age: 0 });
                }
            }
        }
        for written in effects.writes().filter(|written| written.is_predicate()) {
            let forget = |guard: &mut Guard| *guard = guard.filter(|(predicate, _)| *predicate != written.first);
            self.pending.iter_mut().for_each(|pending| forget(&mut pending.guard));
            for recent in &mut self.recent {
                if let Fresh::Result(_, guard) = &mut recent.what {
                    forget(guard);
                }
            }
        }
        for (field, covers_results) in [(READ, false), (WRITE, true)] {
            let Some(barrier) = step.barrier(&field) else { continue };
            for pending in &mut self.pending {
                let is_covered =
                    (covers_results || !pending.is_result) && (pending.index == index || unit.follows(pending.unit));
                if is_covered && pending.index != index {
                    observer.cover(index, pending, barrier);
                }
                let holds = &mut pending.holds[usize::from(barrier)];
                *holds = holds.saturating_add((is_covered || *holds > 0).into());
            }
            self.holders.retain(|holder| *holder != (barrier, index));
            push_bounded(&mut self.holders, (barrier, index));
            push_bounded(&mut self.recent, Recent { index, what: Fresh::Barrier(barrier), age: 0 });
        }
    }

    fn add_pending(&mut self, new: Pending) {
        self.pending.retain(|old| !new.outlasts(old));
        push_bounded(&mut self.pending, new);
    }

    /// Adds what another path leaves under way, and says whether any of it is new.
    pub fn merge(&mut self, other: &InFlight, way: Way) -> bool {
        let mut has_changed = false;
        for recent in &other.recent {
            let is_known = |own: &Recent| (own.index, own.what) == (recent.index, recent.what) && own.age <= recent.age;
            if self.recent.len() < MOST_RECORDS && !self.recent.iter().any(is_known) {
                self.recent.push(*recent);
                has_changed = true;
            }
        }
        for pending in &other.pending {
            let site = match (way, pending.site) {
                (Way::Plain(guard), _) if are_exclusive(guard, pending.guard) => continue,
                (Way::Call(site), None) => Some(site),
                (Way::Return { site, .. }, Some(own)) if own == site => None,
                (Way::Return { sites, .. }, Some(own)) if sites.binary_search(&own).is_ok() => continue,
                (_, site) => site,
            };
            let pending = Pending { site, ..*pending };
            if self.pending.len() < MOST_RECORDS && !self.pending.iter().any(|own| own.outlasts(&pending)) {
                self.add_pending(pending);
                has_changed = true;
            }
        }
        for holder in &other.holders {
            if self.holders.len() < MOST_RECORDS && !self.holders.contains(holder) {
                self.holders.push(*holder);
                has_changed = true;
            }
        }
        has_changed
    }
}
