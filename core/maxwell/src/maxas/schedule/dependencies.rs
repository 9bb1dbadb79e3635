//! What must stay in order within a block, and by how many cycles.

use crate::control::{BARRIERS_COUNT, READ, WRITE};
use crate::isa::behaviour::{Access, BARRIER_LATENCY, Jump, LATENCY, Space, Unit};
use crate::isa::effects::{Effects, Guard, Operand, PREDICATES, Place, Usage, are_exclusive, is_register};
use crate::maxas::kernel::Kernel;
use crate::timing::Step;
use std::collections::BTreeMap;
use std::ops::Range;

/// How many accesses to memory may be free to pass each other. More would take quadratic time.
const MOST_ACCESSES: usize = 256;

/// An instruction that must start before another.
#[derive(Clone, Copy)]
pub struct Edge {
    pub earlier: usize,
    pub latency: u8,
    /// The latency if no unit is taken to read its sources late.
    pub safe_latency: u8,
}

impl Edge {
    pub fn after(earlier: usize, latency: u8) -> Edge {
        Edge { earlier, latency, safe_latency: latency }
    }
}

/// A value of a place: the last instruction that wrote it.
type Version = Option<usize>;

/// A guard that means the same for as long as its predicate keeps its version.
#[derive(Clone, Copy)]
struct Condition(Guard, Version);

impl Condition {
    fn excludes(self, other: Condition) -> bool {
        are_exclusive(self.0, other.0) && self.1 == other.1
    }
}

struct Writer {
    index: usize,
    condition: Condition,
    /// The instructions that it had to follow, and so must a writer for the other threads.
    after: Vec<usize>,
}

#[derive(Default)]
struct History {
    /// The last writer, and one before it that wrote for the other threads.
    writers: Vec<Writer>,
    readers: Vec<usize>,
}

struct MemoryAccess {
    index: usize,
    condition: Condition,
    base: Option<(Place, u8, [Version; 2])>,
}

struct Builder<'a> {
    steps: &'a [Step],
    histories: BTreeMap<Place, History>,
    accesses: Vec<MemoryAccess>,
    /// The last instruction that no access may pass.
    fence: Option<usize>,
    /// For each barrier, the instructions that have taken it since the last wait.
    setters: [Vec<usize>; BARRIERS_COUNT],
    /// The barriers whose operations a `DEPBAR` counts, and the last instruction that took or counted each.
    counted: u8,
    last_counted: [Option<usize>; BARRIERS_COUNT],
}

/// Adds the edges that end at each instruction of a block.
pub fn add(kernel: &Kernel, block: Range<usize>, counted: u8, edges: &mut [Vec<Edge>]) {
    let mut builder = Builder {
        steps: &kernel.steps,
        histories: BTreeMap::new(),
        accesses: Vec::new(),
        fence: None,
        setters: Default::default(),
        counted,
        last_counted: [None; BARRIERS_COUNT],
    };
    let mut fixed = None;
    for index in block.clone() {
        let (effects, edges) = (&kernel.steps[index].effects, &mut edges[index]);
        let condition = Condition(effects.guard, effects.guard.and_then(|(predicate, _)| builder.version(predicate)));
        builder.memory(index, condition, edges);
        builder.registers(index, condition, edges);
        builder.barriers(index, edges);
        let ordered = kernel.notes[index].ordered;
        if ordered.is_some() && index > block.start && kernel.notes[index - 1].ordered == ordered {
            edges.push(Edge::after(index - 1, 0));
        }
        // A branch keeps its address, which its distance counts from.
        let is_fixed = effects.access == Access::Fixed || effects.jump != Jump::Next;
        if is_fixed {
            edges.extend((fixed.unwrap_or(block.start)..index).map(|earlier| Edge::after(earlier, 0)));
            fixed = Some(index);
        } else {
            edges.extend(fixed.map(|earlier| Edge::after(earlier, 0)));
        }
    }
}

/// The edge from `writer` to an instruction that reads its result as `source`.
fn true_dependency(steps: &[Step], writer: usize, reader: &Effects, source: &Operand) -> Edge {
    let (latency, is_safe) = match steps[writer].effects.unit.needs_barrier() {
        true => (BARRIER_LATENCY, steps[writer].barrier(&WRITE).is_some()),
        false => (reader.latency_of(source), matches!(reader.unit, Unit::Global | Unit::Shared)),
    };
    Edge { earlier: writer, latency, safe_latency: if is_safe { latency } else { latency.max(LATENCY) } }
}

impl Builder<'_> {
    fn version(&self, place: Place) -> Version {
        Some(self.histories.get(&place)?.writers.last()?.index)
    }

    fn registers(&mut self, index: usize, condition: Condition, edges: &mut Vec<Edge>) {
        let effects = &self.steps[index].effects;
        // Writing some of the predicates as one value may undo a write to the others that is still under way.
        let is_kept = |place: &Place| effects.writes().all(|written| written.first != *place);
        let sets_predicates = effects.moves_flags && effects.writes().any(Operand::is_predicate);
        let kept = PREDICATES
            .filter(|place| sets_predicates && is_kept(place))
            .map(|place| Operand::implied(place, Usage::Read));
        for source in effects.reads().copied().chain(kept) {
            for place in source.places() {
                let history = self.histories.entry(place).or_default();
                edges.extend(
                    history.writers.iter().map(|writer| true_dependency(self.steps, writer.index, effects, &source)),
                );
                history.readers.push(index);
            }
        }
        for place in effects.writes().flat_map(Operand::places) {
            let history = self.histories.entry(place).or_default();
            let mut after = std::mem::take(&mut history.readers);
            history.writers.retain_mut(|writer| {
                let is_for_others = writer.condition.excludes(condition);
                if is_for_others {
                    after.extend(&writer.after);
                    writer.after.clear();
                } else {
                    after.push(writer.index);
                }
                is_for_others
            });
            after.retain(|earlier| *earlier != index);
            edges.extend(after.iter().map(|earlier| Edge::after(*earlier, 0)));
            let after = if history.writers.is_empty() { after } else { Vec::new() };
            history.writers.push(Writer { index, condition, after });
        }
    }

    fn memory(&mut self, index: usize, condition: Condition, edges: &mut Vec<Edge>) {
        let effects = &self.steps[index].effects;
        if effects.access == Access::None {
            return;
        }
        let base = effects.reads().find(|source| source.position == Some(0) && is_register(source.first));
        let base =
            base.map(|base| (base.first, base.length, [base.first, base.places().end - 1].map(|it| self.version(it))));
        let own = MemoryAccess { index, condition, base };
        let is_fence = matches!(effects.access, Access::Fence | Access::Fixed) || self.accesses.len() == MOST_ACCESSES;
        let clashing = self.accesses.iter().filter(|earlier| is_fence || self.may_clash(earlier, &own));
        edges.extend(clashing.map(|earlier| earlier.index).chain(self.fence).map(|earlier| Edge::after(earlier, 0)));
        if is_fence {
            self.accesses.clear();
            self.fence = Some(index);
        } else {
            self.accesses.push(own);
        }
    }

    /// Whether one of two accesses may write what the other reads or writes.
    fn may_clash(&self, one: &MemoryAccess, other: &MemoryAccess) -> bool {
        let [first, second] = [one, other].map(|access| &self.steps[access.index].effects);
        let (spaces, has_load) = match (first.access, second.access) {
            (Access::Store(one), Access::Store(other)) => ([one, other], false),
            (Access::Store(one), Access::Load(other)) | (Access::Load(one), Access::Store(other)) => {
                ([one, other], true)
            }
            _ => return false,
        };
        let is_apart = match (&first.reach, &second.reach) {
            (Some(a), Some(b)) if spaces[0] == spaces[1] && one.base == other.base => {
                a.end <= b.start || b.end <= a.start
            }
            _ => false,
        };
        // One thread may load what another stored, so a guard tells only two stores apart.
        let is_for_others = !has_load && one.condition.excludes(other.condition);
        (spaces[0] == spaces[1] || spaces.contains(&Space::Any)) && !is_apart && !is_for_others
    }

    fn barriers(&mut self, index: usize, edges: &mut Vec<Edge>) {
        let step = &self.steps[index];
        for (barrier, setters) in self.setters.iter_mut().enumerate() {
            if step.effects.waits >> barrier & 1 == 1 {
                edges.extend(setters.drain(..).map(|setter| Edge::after(setter, BARRIER_LATENCY)));
            }
        }
        let taken = [READ, WRITE].map(|field| step.barrier(&field));
        taken.iter().flatten().for_each(|barrier| self.setters[usize::from(*barrier)].push(index));
        let countdown = step.effects.countdown.map(|(barrier, _)| barrier);
        for barrier in taken.into_iter().chain([countdown]).flatten().filter(|barrier| self.counted >> barrier & 1 == 1)
        {
            let earlier = self.last_counted[usize::from(barrier)].replace(index).filter(|earlier| *earlier != index);
            edges.extend(earlier.map(|earlier| Edge::after(earlier, 0)));
        }
    }
}
