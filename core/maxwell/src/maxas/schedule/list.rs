//! A list scheduler: it starts whichever instruction is ready and seems best, and tries several ideas of best.

use super::dependencies::Edge;
use crate::control::{BARRIERS_COUNT, READ, WRITE};
use crate::isa::behaviour::BARRIER_LATENCY;
use crate::maxas::random::Random;
use crate::timing::Step;
use std::collections::VecDeque;

/// How many ready instructions are weighed at once, and how much work all the tries of a block may take.
const WINDOW: usize = 256;
const WORK_FOR_EACH: usize = 1 << 12;
const MOST_TRIES: usize = 256;
const PLAIN_TRIES: usize = 8;
/// The urgency that one cycle of a chain is worth.
const CYCLE: i64 = 8;
/// What a cycle counts for if it is lacking before the block, where the stall is not the scheduler's to set.
const UNMENDABLE: u32 = 1 << 10;

/// An instruction of the block.
pub struct Node<'a> {
    pub step: &'a Step,
    /// Their `earlier` counts from the start of the block.
    pub edges: Vec<Edge>,
    /// The first cycle in which what it needs from before the block is there.
    pub release: u32,
    /// The cycles that must pass between its start and the end of the block.
    pub tail: u32,
    /// The shortest stall that it may have within the block, and at its end.
    pub least_stall: u8,
    pub least_last_stall: u8,
}

pub struct Schedule {
    /// Each node with its stall.
    pub order: Vec<(usize, u8)>,
    /// The cycles that it takes, then the results that are read sooner than is safe on any unit.
    cost: (u32, usize),
}

/// How a try weighs the ready instructions.
#[derive(Clone)]
struct Policy {
    /// For each node; a higher one goes first.
    urgency: Vec<i64>,
    /// What a cycle of stall takes off.
    patience: i64,
    /// What is taken off for starting alone an instruction that could be the second of a pair.
    thrift: i64,
    is_cautious: bool,
}

struct Block<'a> {
    nodes: &'a [Node<'a>],
    /// For each node, the edges that start at it, with the later node in place of the earlier.
    followers: Vec<Vec<Edge>>,
    can_delay_start: bool,
}

/// The fewest cycles between two instructions in a row, whatever their operands.
fn gap(first: &Node, second: &Node) -> u8 {
    let (one, other) = (&first.step.effects, &second.step.effects);
    let can_pair = one.unit.leads_pair()
        && other.unit.follows_in_pair()
        && !one.moves_flags
        && !(one.reads_constant && other.reads_constant);
    first.least_stall.max(if one.unit == other.unit { one.unit.throughput() } else { u8::from(!can_pair) })
}

pub fn schedule(nodes: &[Node], can_delay_start: bool) -> Schedule {
    let mut block = Block { nodes, followers: vec![Vec::new(); nodes.len()], can_delay_start };
    for (index, node) in nodes.iter().enumerate() {
        node.edges.iter().for_each(|edge| block.followers[edge.earlier].push(Edge { earlier: index, ..*edge }));
    }
    let (typical, shortest) = (block.heights(true), block.heights(false));
    let leaders = nodes.iter().filter(|node| !node.step.effects.unit.follows_in_pair()).count();
    let bound = (leaders.max(nodes.len() - leaders) as u32).max(shortest.iter().copied().max().unwrap_or(0) as u32);
    let (mut random, mut work) = (Random::default(), WORK_FOR_EACH * nodes.len().min(WORK_FOR_EACH));
    // The first try starts slow instructions early. A later one wins only if it stalls less.
    let mut leading = Policy::plain(&typical, 0);
    let mut best = block.run(&leading, &mut work);
    for number in 1..MOST_TRIES {
        if best.cost <= (bound, 0) || (work == 0 && number >= PLAIN_TRIES / 2) {
            break;
        }
        let policy = match number {
            ..PLAIN_TRIES => Policy::plain(if number < 2 { &typical } else { &shortest }, number),
            _ if number % 4 == 0 => {
                Policy::plain(&shortest, random.below(PLAIN_TRIES)).varied(&mut random, nodes.len())
            }
            _ => leading.clone().varied(&mut random, nodes.len().div_ceil(8)),
        };
        let tried = block.run(&policy, &mut work);
        if tried.cost <= best.cost {
            leading = policy;
        }
        if tried.cost < best.cost {
            best = tried;
        }
    }
    best
}

impl Policy {
    /// Stalls least at each step, and among equals takes the longest chain. The variant's bits decide the rest.
    fn plain(heights: &[i64], variant: usize) -> Policy {
        let urgency = heights.iter().map(|height| CYCLE * height).collect();
        Policy { urgency, patience: 1 << 40, thrift: [1 << 30, 0][variant % 2], is_cautious: variant & 4 != 0 }
    }

    fn varied(mut self, random: &mut Random, changes: usize) -> Policy {
        let spread = CYCLE << random.below(5);
        for _ in 0..changes {
            let index = random.below(self.urgency.len());
            self.urgency[index] += random.below(2 * spread as usize) as i64 - spread;
        }
        match random.below(8) {
            0 => self.patience = [1 << 40, 8 * CYCLE, 2 * CYCLE][random.below(3)],
            1 => self.thrift = [1 << 30, 8 * CYCLE, 2 * CYCLE, 0][random.below(4)],
            2 => self.is_cautious = !self.is_cautious,
            _ => {}
        }
        self
    }
}

impl Block<'_> {
    /// For each node, the cycles from its start to the end of the block along the longest chain.
    fn heights(&self, counts_waits: bool) -> Vec<i64> {
        let mut heights = vec![0; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let wait = if counts_waits { node.step.effects.unit.typical_wait().into() } else { 0 };
            let through =
                |edge: &Edge| heights[edge.earlier] + i64::from(edge.latency) + if edge.latency > 0 { wait } else { 0 };
            let own = i64::from(node.tail.max(node.least_last_stall.into())) + wait;
            heights[index] = self.followers[index].iter().map(through).fold(own, i64::max);
        }
        heights
    }

    fn run(&self, policy: &Policy, work: &mut usize) -> Schedule {
        let nodes = self.nodes;
        let mut unmet: Vec<usize> = nodes.iter().map(|node| node.edges.len()).collect();
        let mut earliest: Vec<u32> = nodes.iter().map(|node| node.release).collect();
        let mut ready: VecDeque<usize> = (0..nodes.len()).filter(|index| unmet[*index] == 0).collect();
        let (mut starts, mut waitable) = (vec![0; nodes.len()], [0; BARRIERS_COUNT]);
        let (mut order, mut clock, mut penalty) = (Vec::<(usize, u8)>::new(), 0, 0);
        loop {
            let previous = order.last().map(|(index, _)| &nodes[*index]);
            let stall_for = |index: usize| {
                let waits = nodes[index].step.effects.waits;
                let waited =
                    (0..).zip(waitable).filter(|(barrier, _)| waits >> barrier & 1 == 1).map(|(_, cycle)| cycle);
                let start = if waits == 0 { earliest[index] } else { waited.fold(earliest[index], u32::max) };
                start.saturating_sub(clock).max(previous.map_or(0, |previous| gap(previous, &nodes[index]).into()))
            };
            let rank = |(at, &index): (usize, &usize)| {
                let stall = stall_for(index);
                let is_wasted = nodes[index].step.effects.unit.follows_in_pair() && (stall > 0 || previous.is_none());
                let thrift = if is_wasted && previous.is_some_and(|it| !it.step.effects.unit.leads_pair()) {
                    policy.thrift
                } else {
                    0
                };
                (i64::from(stall) * policy.patience + thrift - policy.urgency[index], index, at, stall)
            };
            *work = work.saturating_sub(ready.len().min(WINDOW) + 4);
            let Some((_, index, at, stall)) = ready.iter().take(WINDOW).enumerate().map(rank).min() else { break };
            ready.remove(at);
            clock += stall;
            match order.last_mut() {
                Some((_, previous)) => *previous = stall as u8,
                None => penalty = if self.can_delay_start { 0 } else { stall * UNMENDABLE },
            }
            order.push((index, 0));
            starts[index] = clock;
            for barrier in [READ, WRITE].iter().filter_map(|field| nodes[index].step.barrier(field)) {
                waitable[usize::from(barrier)] = clock + u32::from(BARRIER_LATENCY);
            }
            for &Edge { earlier: later, latency, safe_latency } in &self.followers[index] {
                earliest[later] =
                    earliest[later].max(clock + u32::from(if policy.is_cautious { safe_latency } else { latency }));
                unmet[later] -= 1;
                ready.extend((unmet[later] == 0).then_some(later));
            }
        }
        let mut end = nodes.iter().zip(&starts).map(|(node, start)| start + node.tail).fold(clock, u32::max);
        if let Some((last, stall)) = order.last_mut() {
            end = end.max(clock + u32::from(nodes[*last].least_last_stall));
            *stall = (end - clock) as u8;
        }
        let is_tight = |start: u32, edge: &Edge| start < starts[edge.earlier] + u32::from(edge.safe_latency);
        let tight =
            nodes.iter().zip(&starts).filter(|(node, start)| node.edges.iter().any(|edge| is_tight(**start, edge)));
        Schedule { cost: (end + penalty, tight.count()), order }
    }
}
