//! Where a thread may go after each instruction.

use super::Step;
use crate::control::WORD_BYTES;
use crate::isa::behaviour::{Frame, Jump};
use crate::isa::effects::{CONDITION_CODE, Guard};
use opscope_model::sort_by_rank;
use std::collections::BTreeMap;

/// How many entries of the stack a `SYNC` or the like may drop on the way to its own.
const DEEPEST_SEARCH: usize = 256;

pub struct Flow {
    /// Whether each instruction may go on to the next.
    falls: Vec<bool>,
    /// Where else it may go, if that is one known place.
    targets: Vec<Option<usize>>,
    /// For each `RET`, the first instruction of its function.
    functions: BTreeMap<usize, usize>,
    /// For each function, the instructions after its calls.
    returns: BTreeMap<usize, Vec<usize>>,
    /// The first instruction of each run that is entered only at its top, in order.
    pub heads: Vec<usize>,
}

/// How a thread gets from one run to another.
#[derive(Clone, Copy)]
pub enum Way<'a> {
    /// Only threads for which the guard holds go this way.
    Plain(Guard),
    /// Into a function, which will come back to this instruction.
    Call(usize),
    /// Back to `site`, which is one of the function's `sites`. They are in order.
    Return { site: usize, sites: &'a [usize] },
}

/// An entry of the stack on which threads meet again.
struct Entry {
    frame: Frame,
    /// The place that it leads to or, after a call, the function.
    place: Option<usize>,
    is_call: bool,
    below: Option<usize>,
}

/// The instruction at `address`, or the first one after a control word there.
pub fn index_at(steps: &[Step], address: u64) -> Option<usize> {
    let index = steps.partition_point(|step| step.address < address);
    (steps.get(index)?.address.wrapping_sub(address) <= WORD_BYTES as u64).then_some(index)
}

impl Flow {
    /// Follows every path with the stack that its first visit finds, as well-nested code has only one.
    pub fn of(steps: &[Step]) -> Flow {
        let mut flow = Flow {
            falls: vec![false; steps.len()],
            targets: vec![None; steps.len()],
            functions: BTreeMap::new(),
            returns: BTreeMap::new(),
            heads: Vec::new(),
        };
        let (mut entries, mut is_visited) = (Vec::new(), vec![false; steps.len()]);
        let mut indirect_stacks = BTreeMap::new();
        for start in 0..steps.len() {
            // Code that nothing leads to is taken for a case of the indirect branch before it.
            let inherited = indirect_stacks.range(..start).next_back().and_then(|(_, top)| *top);
            let mut paths = if is_visited[start] { Vec::new() } else { vec![(start, inherited)] };
            while let Some((index, top)) = paths.pop() {
                if is_visited.get_mut(index).is_some_and(|is_visited| !std::mem::replace(is_visited, true)) {
                    flow.follow(steps, index, top, &mut entries, &mut paths);
                    if steps[index].effects.jump == Jump::Branch && flow.targets[index].is_none() {
                        indirect_stacks.insert(index, top);
                    }
                }
            }
        }
        flow.returns.values_mut().for_each(|sites| sort_by_rank(sites, |site| *site as u64));
        let mut is_head = vec![false; steps.len() + 1];
        is_head[0] = true;
        for index in 0..steps.len() {
            is_head[index + 1] |= !flow.falls[index] || steps[index].effects.jump.leaves();
            flow.targets[index].into_iter().for_each(|target| is_head[target] = true);
        }
        flow.heads = (0..steps.len()).filter(|index| is_head[*index]).collect();
        flow
    }

    fn follow(
        &mut self,
        steps: &[Step],
        index: usize,
        mut top: Option<usize>,
        entries: &mut Vec<Entry>,
        paths: &mut Vec<(usize, Option<usize>)>,
    ) {
        let effects = &steps[index].effects;
        let target = effects.target.and_then(|address| index_at(steps, address));
        let mut push = |frame, is_call| {
            entries.push(Entry { frame, place: target, is_call, below: top });
            Some(entries.len() - 1)
        };
        match effects.jump {
            Jump::Next | Jump::End => {}
            Jump::Branch => {
                self.targets[index] = target;
                paths.extend(target.map(|target| (target, top)));
            }
            Jump::Call => {
                self.targets[index] = target;
                paths.push((index + 1, top));
                if let Some(function) = target {
                    paths.push((function, push(Frame::Return, true)));
                    self.returns.entry(function).or_default().extend(Some(index + 1).filter(|it| *it < steps.len()));
                }
            }
            Jump::Push(frame) => top = push(frame, false),
            Jump::Pop(frame) => {
                let stack = std::iter::successors(top.map(|top| &entries[top]), |entry| Some(&entries[entry.below?]));
                match stack.take(DEEPEST_SEARCH).find(|entry| entry.frame == frame) {
                    Some(Entry { place: Some(function), is_call: true, .. }) => {
                        self.functions.insert(index, *function);
                    }
                    Some(Entry { place: Some(place), below, .. }) => {
                        self.targets[index] = Some(*place);
                        paths.push((*place, *below));
                    }
                    _ => {}
                }
            }
        }
        self.falls[index] = (!effects.jump.leaves() || effects.is_conditional) && index + 1 < steps.len();
        paths.extend(self.falls[index].then_some((index + 1, top)));
    }

    /// Where a branch, or a `SYNC` or the like, leads.
    pub fn target(&self, index: usize) -> Option<usize> {
        self.targets[index]
    }

    /// The instructions of the run that `heads[run]` starts.
    pub fn run(&self, run: usize) -> std::ops::Range<usize> {
        self.heads[run]..self.heads.get(run + 1).copied().unwrap_or(self.falls.len())
    }

    /// The runs that may come after this one.
    pub fn successors(&self, steps: &[Step], run: usize) -> impl Iterator<Item = (usize, Way<'_>)> {
        let last = self.run(run).end - 1;
        let effects = &steps[last].effects;
        let guard = effects.guard.filter(|_| effects.jump.leaves());
        let way = if effects.jump == Jump::Call { Way::Call(last + 1) } else { Way::Plain(guard) };
        // A thread may stay behind whatever its guard if the branch also asks the condition code or the whole warp.
        let decides = !effects.is_unanimous && effects.reads().all(|source| source.first != CONDITION_CODE);
        let otherwise = guard.filter(|_| decides).map(|(predicate, is_inverted)| (predicate, !is_inverted));
        let sites = self.functions.get(&last).and_then(|function| self.returns.get(function));
        let sites = sites.map_or(&[][..], Vec::as_slice);
        let returns = sites.iter().map(move |&site| (site, Way::Return { site, sites }));
        let jumps = self.targets[last].map(|target| (target, way)).into_iter().chain(returns);
        let jumps = jumps.map(|(index, way)| (self.heads.partition_point(|head| *head < index), way));
        self.falls[last].then_some((run + 1, Way::Plain(otherwise))).into_iter().chain(jumps)
    }
}
