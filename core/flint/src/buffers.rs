//! The binding table, and what a program does with each buffer.

use crate::ir::{Buffer, MessageKind, Operation, Program, Surface, Type};
use opscope_model::compile::{Argument, ArgumentKind, NumberType};
use opscope_model::sort_by_rank;

/// With the entry for their sizes, these fill the 240 indices that have no other meaning to Gen9.
pub const MOST_BUFFERS: usize = 239;

/// The table index of each buffer: the rank of its set and binding. Buffers with the same pair are the same memory.
pub fn table_indices(buffers: &[Buffer]) -> Vec<usize> {
    let pair = |buffer: &Buffer| u64::from(buffer.set) << 32 | u64::from(buffer.binding);
    let mut pairs = Vec::from_iter(buffers.iter().map(pair));
    sort_by_rank(&mut pairs, |pair| *pair);
    pairs.dedup();
    buffers.iter().map(|buffer| pairs.partition_point(|other| *other < pair(buffer))).collect()
}

/// The entry after the buffers is a surface with a word for each of them: its size in bytes.
pub fn sizes_index(indices: &[usize]) -> usize {
    indices.iter().max().map_or(0, |last| last + 1)
}

pub fn table_index(surface: Surface, indices: &[usize]) -> usize {
    match surface {
        Surface::Buffer(buffer) => indices[buffer],
        Surface::Table(index) => index as usize,
    }
}

/// For each buffer, the types that it is first read as and first written as.
fn uses(program: &Program) -> Vec<[Option<Type>; 2]> {
    let indices = table_indices(&program.buffers);
    let mut uses = vec![[None; 2]; indices.len()];
    for instruction in program.instructions() {
        let (is_write, kind) = match &instruction.operation {
            Operation::Load(destination, _) => (false, destination.kind),
            Operation::Store(_, data) => (true, data.kind),
            Operation::Message(message) => (message.kind == MessageKind::Write, message.data),
            _ => continue,
        };
        if let Some(used) = instruction.operation.surface().and_then(|each| uses.get_mut(table_index(each, &indices))) {
            used[usize::from(is_write)].get_or_insert(kind);
        }
    }
    indices.iter().map(|index| uses[*index]).collect()
}

/// A buffer has the type that it is read as, or else written as.
pub fn arguments(program: &Program) -> Vec<Argument> {
    let argument = |(buffer, [read, written]): (&Buffer, [Option<Type>; 2])| {
        let mut argument = Argument::new(buffer.name.clone(), ArgumentKind::Buffer);
        (argument.is_input, argument.is_output) = (read.is_some(), written.is_some());
        argument.number_type = match read.or(written) {
            Some(Type::F32) => NumberType::Float,
            Some(Type::I32) => NumberType::Int32,
            _ => NumberType::Uint32,
        };
        argument
    };
    program.buffers.iter().zip(uses(program)).map(argument).collect()
}
