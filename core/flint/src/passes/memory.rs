//! Loads and stores become messages, in four steps.

use super::rewrite::{Rewriter, rewrite};
use crate::buffers::{sizes_index, table_index, table_indices};
use crate::ir::*;

fn each_memory(program: &mut Program, change: &dyn Fn(&mut Memory)) {
    let instructions = program.blocks.iter_mut().flat_map(|block| &mut block.instructions);
    instructions.filter_map(|instruction| instruction.operation.memory_mut()).for_each(change);
}

pub fn lower_resources(program: &mut Program) {
    let indices = table_indices(&program.buffers);
    each_memory(program, &|memory| memory.surface = Surface::Table(table_index(memory.surface, &indices) as u32));
    let sizes = Surface::Table(sizes_index(&indices) as u32);
    rewrite(program, &mut |rewriter, predicate, operation| {
        let Operation::ArrayLength(destination, memory, stride) = operation else {
            return rewriter.push_if(predicate, operation);
        };
        let (size, entry) = (rewriter.temporary("size", Type::U32), 4 * table_index(memory.surface, &indices) as u32);
        rewriter.push(Operation::Load(size, Memory::new(sizes, Source::u32(entry), 0)));
        let start = folded_address(rewriter, memory);
        let rest = rewriter.binary("rest", Binary::Add, [size.source(), start.negated()]);
        rewriter.push_if(predicate, Operation::Binary(Binary::Quotient, destination, [rest, Source::u32(stride)]));
    });
}

pub fn lower_messages(program: &mut Program) {
    each_memory(program, &|memory| memory.is_message = true);
}

pub fn lower_addresses(program: &mut Program) {
    rewrite(program, &mut |rewriter, predicate, mut operation| {
        if let Some(memory) = operation.memory_mut() {
            (memory.address, memory.offset) = (folded_address(rewriter, *memory), 0);
        }
        rewriter.push_if(predicate, operation);
    });
}

fn folded_address(rewriter: &mut Rewriter, Memory { address, offset, .. }: Memory) -> Source {
    match address.register {
        _ if offset == 0 => address,
        Register::Immediate(number) if !address.negate => Source::u32(number.wrapping_add(offset)),
        _ => rewriter.binary("address", Binary::Add, [address, Source::u32(offset)]),
    }
}

pub fn lower_payloads(program: &mut Program) {
    rewrite(program, &mut |rewriter, predicate, operation| match operation {
        Operation::Store(memory, data) => send(rewriter, predicate, memory, Some(data), None, data.kind),
        Operation::Load(destination, memory) => {
            let Destination { register, kind, .. } = destination;
            let is_whole = matches!(register, Register::Virtual(_) | Register::General(_))
                && destination == Destination::new(register, kind);
            if is_whole {
                return send(rewriter, predicate, memory, None, Some(register), kind);
            }
            // Reading for every lane does no harm, and leaves no old value in the response to keep alive.
            let response = message_registers(rewriter, Class::Response, kind, 1);
            send(rewriter, None, memory, None, Some(response.first), kind);
            rewriter.mov(predicate, destination, response.nth(0, kind).source());
        }
        _ => rewriter.push_if(predicate, operation),
    });
}

fn message_registers(rewriter: &mut Rewriter, class: Class, kind: Type, count: u32) -> Registers {
    let first = rewriter.program.add_register(class.name(), kind, rewriter.line).register;
    if let Some(register) = rewriter.program.registers.last_mut() {
        (register.class, register.size, register.spillable) = (class, count * REGISTER_BYTES, false);
    }
    Registers { first, count }
}

fn send(
    rewriter: &mut Rewriter,
    predicate: Option<Predicate>,
    memory: Memory,
    written: Option<Source>,
    response: Option<Register>,
    data: Type,
) {
    let payload = message_registers(rewriter, Class::Payload, Type::U32, 1 + u32::from(written.is_some()));
    for (part, index) in [memory.address].into_iter().chain(written).zip(0..) {
        rewriter.mov(None, payload.nth(index, part.kind), part);
    }
    let kind = if written.is_some() { MessageKind::Write } else { MessageKind::Read };
    let Surface::Table(table_index) = memory.surface else { return };
    let response = response.map(|first| Registers { first, count: 1 });
    rewriter.push_if(predicate, Operation::Message(Message { kind, table_index, payload, response, data }));
}
