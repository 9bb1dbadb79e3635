//! The stretch of the laid-out program over which a register or flag must keep its place.
//!
//! Lanes that wait keep their values while other lanes run, and a `[simd1]` write does not spare them. So a value is
//! live for the whole thread, from its first point to its last, and over all that a loop may run in between.

use crate::Error;
use crate::ir::{Access, Flag, Instruction, Program, REGISTER_BYTES, Register, Source, Type, Width};
use crate::layout::{BackEdges, Layout};
use opscope_model::sort_by_rank;

/// Far more than Gen9 has room for. Stopping here keeps the search quick.
const MOST_LIVE_ROWS: u32 = 1024;

/// An instruction reads at one point and writes at the next.
#[derive(Clone, Copy)]
pub struct Interval {
    /// The index of the virtual register or flag.
    pub variable: usize,
    pub start: usize,
    pub end: usize,
    /// The line of its first use.
    pub line: u32,
}

/// Elements of a row. The low byte has those that only their own lane reads, and the high byte those that any may.
type Elements = u16;

/// A use of eight elements: a flag, or 32 bytes of a register.
#[derive(Clone, Copy)]
struct Use {
    row: u64,
    block: usize,
    point: usize,
    line: u32,
    reads: Elements,
    /// What has no old value left after it.
    overwrites: Elements,
}

/// How one lane of an instruction touches an element.
fn touch(instruction: &Instruction, lane: u32, element: u64, is_write: bool) -> (Elements, Elements) {
    let (own, shared) = (1 << element, 0x100 << element);
    let (is_single, is_own) = (instruction.width == Width::Simd1, element == u64::from(lane));
    match is_write {
        false => (if is_own && !is_single { own } else { shared }, 0),
        true if instruction.guard().is_some() => (0, 0),
        true if is_single => (0, own | shared),
        true => (0, if is_own { own } else { 0 }),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Registers,
    Flags,
}

/// The intervals of what the reachable blocks use, by their starts.
pub fn intervals(program: &Program, kind: Kind) -> Result<Vec<Interval>, Error> {
    let mut search = Search::new(program, kind);
    let mut intervals = Vec::new();
    for (variable, mut uses) in std::mem::take(&mut search.uses).into_iter().enumerate() {
        let (Some(first), Some(last)) = (uses.first(), uses.last()) else { continue };
        let mut interval = Interval { variable, start: first.point, end: last.point, line: first.line };
        sort_by_rank(&mut uses, |each| each.row);
        uses.chunk_by(|a, b| a.row == b.row).try_for_each(|uses| search.widen(&mut interval, uses))?;
        interval.start = search.back_edges.earliest(interval.start, interval.end);
        intervals.push(interval);
    }
    sort_by_rank(&mut intervals, |interval| interval.start as u64);
    Ok(intervals)
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    start: usize,
    end: usize,
    live_rows: u32,
    /// Of the row that is being followed.
    overwritten: Elements,
    live_in: Elements,
}

struct Search {
    layout: Layout,
    back_edges: BackEdges,
    blocks: Vec<BlockState>,
    /// By variable, in the order of their points.
    uses: Vec<Vec<Use>>,
}

impl Search {
    fn new(program: &Program, kind: Kind) -> Search {
        let layout = Layout::of(program);
        let mut uses =
            vec![Vec::new(); if kind == Kind::Flags { program.flags.len() } else { program.registers.len() }];
        let (mut blocks, mut back_edges) = (vec![BlockState::default(); program.blocks.len()], Vec::new());
        let mut point = 0;
        for &block in &layout.order {
            let start = point;
            let mut note = |variable: usize, row, point, line, (reads, overwrites)| match uses[variable].last_mut() {
                Some(last @ &mut Use { .. }) if (last.row, last.point) == (row, point) => {
                    (last.reads, last.overwrites) = (last.reads | reads, last.overwrites | overwrites);
                }
                _ => uses[variable].push(Use { row, block, point, line, reads, overwrites }),
            };
            for instruction in &program.blocks[block].instructions {
                for (variable, Access { operand, lanes, is_write }) in variables(instruction, kind) {
                    for lane in 0..lanes {
                        let (byte, size) = (operand.byte_of(lane), u64::from(REGISTER_BYTES));
                        let touched = touch(instruction, lane, byte % size / 4, is_write);
                        note(variable, byte / size, point + usize::from(is_write), instruction.line, touched);
                    }
                }
                point += 2;
            }
            let terminator = &program.blocks[block].terminator;
            if let (Kind::Flags, Some(Flag::Virtual(flag))) = (kind, terminator.predicate().map(|each| each.flag)) {
                note(flag, 0, point, program.blocks[block].terminator_line, (0xff, 0));
            }
            (blocks[block].start, blocks[block].end) = (start, point + 1);
            for edge in
                terminator.edges().iter().filter(|edge| layout.positions[edge.target] <= layout.positions[block])
            {
                back_edges.push((point + 1, blocks[edge.target].start));
            }
            point += 2;
        }
        Search { layout, back_edges: BackEdges(back_edges), blocks, uses }
    }

    /// Follows one row back from each read to the writes that it may come from.
    fn widen(&mut self, interval: &mut Interval, uses: &[Use]) -> Result<(), Error> {
        let (mut needed, mut touched) = (Vec::new(), Vec::new());
        for each in uses {
            let state = &mut self.blocks[each.block];
            needed.push((each.block, each.reads & !state.overwritten));
            state.overwritten |= each.overwrites;
        }
        while let Some((block, elements)) = needed.pop() {
            touched.push(block);
            let state = &mut self.blocks[block];
            let new = elements & !state.live_in;
            if new == 0 {
                continue;
            }
            state.live_rows += u32::from(state.live_in == 0);
            if state.live_rows > MOST_LIVE_ROWS {
                return Err(super::registers::too_many_values(interval.line));
            }
            state.live_in |= new;
            interval.start = interval.start.min(state.start);
            for &before in &self.layout.predecessors[block] {
                interval.end = interval.end.max(self.blocks[before].end);
                needed.push((before, new & !self.blocks[before].overwritten));
            }
        }
        touched.into_iter().for_each(|block| (self.blocks[block].overwritten, self.blocks[block].live_in) = (0, 0));
        Ok(())
    }
}

/// The virtual registers or flags that an instruction uses. A flag counts as a register with an element for each lane.
fn variables(instruction: &Instruction, kind: Kind) -> Vec<(usize, Access)> {
    let as_access = |(flag, is_write)| {
        let Flag::Virtual(index) = flag else { return None };
        let operand = Source::new(Register::Virtual(index), Type::U32);
        Some(Access { operand, lanes: instruction.width.lanes(), is_write })
    };
    let accesses = match kind {
        Kind::Registers => instruction.accesses(),
        Kind::Flags => instruction.flags().into_iter().filter_map(as_access).collect(),
    };
    accesses.into_iter().filter_map(|access| Some((access.operand.register.virtual_index()?, access))).collect()
}
