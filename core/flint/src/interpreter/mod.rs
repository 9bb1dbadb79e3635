//! Runs Flint IR at any stage, a thread at a time.

mod arithmetic;
mod registers;

use crate::Error;
use crate::buffers::{table_index, table_indices};
use crate::dispatch::{Dispatch, GROUP_ID_BYTES, Grid, first_lanes, lanes_in};
use crate::ir::*;
use crate::layout::Layout;
use arithmetic::convert;
pub use arithmetic::modified;
use registers::{Lanes, Registers};

/// Clearing this much for a new thread takes about as long as a step.
const BYTES_IN_A_STEP: usize = 8192;

/// Runs a valid program on `count` invocations along x. `buffers` are in the order of the program's.
pub fn interpret(program: &Program, count: u32, buffers: &mut [Vec<u32>]) -> Result<(), Error> {
    let table_indices = &table_indices(&program.buffers);
    let lanes = program.dispatch_width.lanes();
    let mut thread = Thread {
        program,
        table_indices,
        layout: Layout::of(program),
        registers: Registers::new(program)?,
        payload: Vec::new(),
        values: [[0; 32]; 3],
    };
    let grid = Grid { workgroup_size: program.workgroup_size, lanes, count, table_indices };
    grid.run(buffers, &mut |dispatch, payload, enabled| thread.run(dispatch, payload, enabled))
}

struct Thread<'a> {
    program: &'a Program,
    table_indices: &'a [usize],
    layout: Layout,
    registers: Registers,
    payload: Vec<u32>,
    /// The sources of the running instruction. The first becomes its result.
    values: [Lanes; 3],
}

impl Thread<'_> {
    fn run(&mut self, dispatch: &mut Dispatch, payload: &[u32], enabled: u32) -> Result<(), Error> {
        dispatch.count_steps(self.registers.size() / BYTES_IN_A_STEP, 0)?;
        self.registers.reset(payload);
        payload.clone_into(&mut self.payload);
        // Groups of lanes, each with the position of its next block. The earliest is last.
        let mut waiting = vec![(0, enabled)];
        while let Some((position, active)) = waiting.pop() {
            let block = &self.program.blocks[self.layout.order[position]];
            for instruction in &block.instructions {
                self.execute(dispatch, instruction, active)?;
            }
            dispatch.count_steps(1, block.terminator_line)?;
            if block.terminator == Terminator::Unreachable {
                return Err(Error::new(block.terminator_line, "an invocation has reached `unreachable`"));
            }
            let taken =
                block.terminator.predicate().map_or(active, |predicate| active & self.registers.test(predicate));
            for (edge, lanes) in
                block.terminator.edges().iter().zip([taken, active & !taken]).filter(|each| each.1 != 0)
            {
                if !edge.arguments.is_empty() {
                    self.execute(dispatch, &self.program.copy_along(edge, block.terminator_line), lanes)?;
                }
                let target = self.layout.positions[edge.target];
                let index = waiting.partition_point(|(position, _)| *position > target);
                match waiting.get_mut(index) {
                    Some((position, others)) if *position == target => *others |= lanes,
                    _ => waiting.insert(index, (target, lanes)),
                }
            }
        }
        Ok(())
    }

    fn execute(&mut self, dispatch: &mut Dispatch, instruction: &Instruction, active: u32) -> Result<(), Error> {
        dispatch.count_steps(1, instruction.line)?;
        let active =
            if instruction.width == Width::Simd1 { 1 } else { active & first_lanes(instruction.width.lanes()) };
        let lanes = instruction.guard().map_or(active, |guard| active & self.registers.test(guard));
        let operation = &instruction.operation;
        match operation {
            Operation::InvocationId(destination, component) => {
                let (component, width) = (*component as usize, self.program.dispatch_width.lanes() as usize);
                let first =
                    self.payload[GROUP_ID_BYTES[component] as usize / 4] * self.program.workgroup_size[component];
                let local = &self.payload[self.payload.len() - (3 - component) * width..];
                lanes_in(lanes)
                    .for_each(|lane| self.values[0][lane as usize] = first.wrapping_add(local[lane as usize]).into());
                self.registers.write(destination, lanes, &self.values[0]);
            }
            Operation::Unary(_, destination, source) => self.compute(instruction, destination, &[*source], lanes),
            Operation::Binary(_, destination, sources) => self.compute(instruction, destination, sources, lanes),
            Operation::MultiplyAdd(destination, sources) => self.compute(instruction, destination, sources, lanes),
            Operation::Compare(comparison, flag, sources) => {
                let kind = self.read(operation, sources, lanes);
                let holds = |lane: u32| {
                    arithmetic::holds(*comparison, [0, 1].map(|each| self.values[each][lane as usize]), kind)
                };
                let bits = lanes_in(lanes).fold(0, |bits, lane| bits | u32::from(holds(lane)) << lane);
                self.registers.set_flag(*flag, lanes, bits);
            }
            Operation::Load(destination, memory) => self.load(dispatch, destination, memory, lanes),
            Operation::Store(memory, data) => self.store(dispatch, memory, data, lanes),
            Operation::ArrayLength(destination, memory, stride) => {
                let end = dispatch.size(table_index(memory.surface, self.table_indices)).wrapping_sub(memory.offset);
                self.registers.read(&memory.address, lanes, &mut self.values[0]);
                let lengths = self.values[0].map(|start| (end.wrapping_sub(start as u32) / stride).into());
                self.registers.write(destination, lanes, &lengths);
            }
            Operation::Message(Message { table_index, payload, response, data, .. }) => {
                let memory = Memory::new(Surface::Table(*table_index), payload.nth(0, Type::U32).source(), 0);
                match response {
                    Some(response) => self.load(dispatch, &response.nth(0, *data), &memory, lanes),
                    None => self.store(dispatch, &memory, &payload.nth(1, *data).source(), lanes),
                }
            }
            Operation::ParallelCopy(values, flags) => {
                dispatch.count_steps((values.len() + flags.len()).saturating_sub(1), instruction.line)?;
                self.copy(values, flags, lanes);
            }
        }
        Ok(())
    }

    /// Reads sources as the type that the operation works in, and gives that type.
    fn read(&mut self, operation: &Operation, sources: &[Source], lanes: u32) -> Type {
        let kind = operation.working_type();
        for (source, values) in sources.iter().zip(&mut self.values) {
            self.registers.read(source, lanes, values);
            let from = if operation.is_bitwise() { source.kind.as_bits() } else { source.kind };
            if from != kind {
                lanes_in(lanes).for_each(|lane| values[lane as usize] = convert(values[lane as usize], from, kind));
            }
        }
        kind
    }

    fn compute(&mut self, instruction: &Instruction, destination: &Destination, sources: &[Source], lanes: u32) {
        let operation = &instruction.operation;
        let kind = self.read(operation, sources, lanes);
        let to = if operation.is_bitwise() { destination.kind.as_bits() } else { destination.kind };
        let chosen = instruction.predicate.map_or(0, |predicate| self.registers.test(predicate));
        for lane in lanes_in(lanes).map(|lane| lane as usize) {
            let (first, second) = (self.values[0][lane], self.values[1][lane]);
            let result = match *operation {
                Operation::Unary(unary, ..) => arithmetic::unary(unary, first, kind),
                Operation::Binary(Binary::Select, ..) if chosen >> lane & 1 == 0 => second,
                Operation::Binary(binary, ..) => arithmetic::binary(binary, [first, second], kind),
                _ => arithmetic::multiply_add([first, second, self.values[2][lane]]),
            };
            self.values[0][lane] = convert(result, kind, to);
        }
        self.registers.write(destination, lanes, &self.values[0]);
    }

    fn load(&mut self, dispatch: &mut Dispatch, destination: &Destination, memory: &Memory, lanes: u32) {
        let (values, surface) = (&mut self.values[0], table_index(memory.surface, self.table_indices));
        self.registers.read(&memory.address, lanes, values);
        for lane in lanes_in(lanes).map(|lane| lane as usize) {
            let word = dispatch.word(surface, memory.offset.wrapping_add(values[lane] as u32));
            values[lane] = word.map_or(0, |word| *word).into();
        }
        self.registers.write(destination, lanes, values);
    }

    fn store(&mut self, dispatch: &mut Dispatch, memory: &Memory, data: &Source, lanes: u32) {
        let ([addresses, values, _], surface) = (&mut self.values, table_index(memory.surface, self.table_indices));
        self.registers.read(&memory.address, lanes, addresses);
        self.registers.read(data, lanes, values);
        for lane in lanes_in(lanes).map(|lane| lane as usize) {
            if let Some(word) = dispatch.word(surface, memory.offset.wrapping_add(addresses[lane] as u32)) {
                *word = values[lane] as u32;
            }
        }
    }

    fn copy(&mut self, values: &[(Destination, Source)], flags: &[(usize, Boolean)], lanes: u32) {
        let mut read = vec![[0; 32]; values.len()];
        values.iter().zip(&mut read).for_each(|((_, source), read)| self.registers.read(source, lanes, read));
        let tested = Vec::from_iter(flags.iter().map(|(_, value)| self.registers.boolean(*value)));
        values.iter().zip(&read).for_each(|((destination, _), read)| self.registers.write(destination, lanes, read));
        flags
            .iter()
            .zip(tested)
            .for_each(|((flag, _), bits)| self.registers.set_flag(Flag::Virtual(*flag), lanes, bits));
    }
}
