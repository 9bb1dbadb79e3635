//! Gives each virtual register the lowest hardware registers that are free while it is live.

use super::liveness::{Kind, intervals};
use crate::Error;
use crate::dispatch::PAYLOAD_REGISTERS;
use crate::ir::*;
use crate::physical::{END_OF_THREAD_REGISTER, GENERAL_REGISTERS};

pub fn too_many_values(line: u32) -> Error {
    let last = END_OF_THREAD_REGISTER - 1;
    Error::new(line, format!("too many values are needed at once: they do not fit in r{PAYLOAD_REGISTERS} to r{last}"))
        .noting("registers are not spilled to memory")
}

pub fn allocate(program: &mut Program) -> Result<(), Error> {
    let row_bytes = u64::from(REGISTER_BYTES);
    // By register, the first point at which it is free.
    let mut free_from = [0; GENERAL_REGISTERS as usize];
    free_from[..PAYLOAD_REGISTERS as usize].fill(usize::MAX);
    program.each_access(&mut |Access { operand, lanes, .. }, _| {
        if let Register::General(first) = operand.register {
            (0..lanes)
                .for_each(|lane| free_from[first as usize + (operand.byte_of(lane) / row_bytes) as usize] = usize::MAX);
        }
    });
    let extents = program.extents();
    let mut places = vec![PAYLOAD_REGISTERS; program.registers.len()];
    for interval in intervals(program, Kind::Registers)? {
        let declared = &program.registers[interval.variable];
        let rows = extents[interval.variable].max(declared.size.into()).div_ceil(row_bytes) as usize;
        let step = declared.alignment.div_ceil(REGISTER_BYTES) as usize;
        let is_free = |first: &usize| free_from[*first..][..rows].iter().all(|point| *point <= interval.start);
        let first = (0..(END_OF_THREAD_REGISTER as usize + 1).saturating_sub(rows)).step_by(step).find(is_free);
        let first = first.ok_or_else(|| too_many_values(interval.line))?;
        free_from[first..][..rows].fill(interval.end + 1);
        places[interval.variable] = first as u32;
    }
    for block in &mut program.blocks {
        block.instructions.iter_mut().for_each(|instruction| assign(&mut instruction.operation, &places));
        block.instructions.retain(|instruction| !is_idle(&instruction.operation));
    }
    Ok(())
}

fn assign(operation: &mut Operation, places: &[u32]) {
    let place = |register: &mut Register, byte: &mut u32| {
        if let Register::Virtual(index) = *register {
            (*register, *byte) = (Register::General(places[index] + *byte / REGISTER_BYTES), *byte % REGISTER_BYTES);
        }
    };
    operation.sources_mut().iter_mut().for_each(|source| place(&mut source.register, &mut source.byte));
    operation
        .destination_mut()
        .into_iter()
        .for_each(|destination| place(&mut destination.register, &mut destination.byte));
    if let Operation::Message(message) = operation {
        message
            .response
            .iter_mut()
            .chain([&mut message.payload])
            .for_each(|registers| place(&mut registers.first, &mut 0));
    }
}

/// Whether it moves a register to itself.
fn is_idle(operation: &Operation) -> bool {
    matches!(operation, Operation::Unary(Unary::Move, to, from) if matches!(to.register, Register::General(_)) && to.source() == *from)
}
