//! Reaching the operands of any instruction, and the edges of any terminator.

use super::*;
use std::slice;

/// Some lanes of a register that are read or written.
#[derive(Clone, Copy)]
pub struct Access {
    pub operand: Source,
    pub lanes: u32,
    pub is_write: bool,
}

impl Operation {
    /// The one destination, unless it is a parallel copy's or a message's.
    pub(crate) fn destination_mut(&mut self) -> Option<&mut Destination> {
        match self {
            Operation::InvocationId(destination, _)
            | Operation::Unary(_, destination, _)
            | Operation::Binary(_, destination, _)
            | Operation::MultiplyAdd(destination, _)
            | Operation::Load(destination, _)
            | Operation::ArrayLength(destination, ..) => Some(destination),
            _ => None,
        }
    }

    /// The sources of an operation that computes.
    pub(crate) fn sources_mut(&mut self) -> &mut [Source] {
        match self {
            Operation::Unary(_, _, source) => slice::from_mut(source),
            Operation::Binary(_, _, sources) | Operation::Compare(_, _, sources) => sources,
            Operation::MultiplyAdd(_, sources) => sources,
            _ => &mut [],
        }
    }

    pub(crate) fn memory_mut(&mut self) -> Option<&mut Memory> {
        match self {
            Operation::Load(_, memory) | Operation::Store(memory, _) | Operation::ArrayLength(_, memory, _) => {
                Some(memory)
            }
            _ => None,
        }
    }

    pub(crate) fn surface(&self) -> Option<Surface> {
        match self {
            Operation::Load(_, memory) | Operation::Store(memory, _) | Operation::ArrayLength(_, memory, _) => {
                Some(memory.surface)
            }
            Operation::Message(message) => Some(Surface::Table(message.table_index)),
            _ => None,
        }
    }
}

impl Registers {
    /// The operand that is one of them.
    pub(crate) fn nth(self, index: u32, kind: Type) -> Destination {
        Destination { byte: index * REGISTER_BYTES, ..Destination::new(self.first, kind) }
    }
}

impl Instruction {
    /// The predicate, if it keeps some lanes from running. That of `select` only picks a source.
    pub(crate) fn guard(&self) -> Option<Predicate> {
        self.predicate.filter(|_| !matches!(self.operation, Operation::Binary(Binary::Select, ..)))
    }

    /// Every operand that is no flag, reads first.
    pub(crate) fn accesses(&self) -> Vec<Access> {
        let mut operation = self.operation.clone();
        let mut read = operation.sources_mut().to_vec();
        let mut written = Vec::from_iter(operation.destination_mut().copied());
        match operation {
            Operation::Load(_, memory) | Operation::ArrayLength(_, memory, _) => read.push(memory.address),
            Operation::Store(memory, data) => read.extend([memory.address, data]),
            Operation::Message(Message { kind, payload, response, data, .. }) => {
                read.push(payload.nth(0, Type::U32).source());
                read.extend((kind == MessageKind::Write).then(|| payload.nth(1, data).source()));
                written.extend(response.map(|response| response.nth(0, data)));
            }
            Operation::ParallelCopy(copies, _) => (written, read) = copies.into_iter().unzip(),
            _ => {}
        }
        let access = |operand, is_write| Access { operand, lanes: self.width.lanes(), is_write };
        let reads = read.into_iter().map(|source| access(source, false));
        reads.chain(written.into_iter().map(|destination| access(destination.source(), true))).collect()
    }

    /// Every flag, each with whether it is written. Reads come first.
    pub(crate) fn flags(&self) -> Vec<(Flag, bool)> {
        let mut flags = Vec::from_iter(self.predicate.map(|predicate| (predicate.flag, false)));
        match &self.operation {
            Operation::Compare(_, flag, _) => flags.push((*flag, true)),
            Operation::ParallelCopy(_, copies) => {
                flags.extend(copies.iter().filter_map(|(_, value)| Some((value.flag()?, false))));
                flags.extend(copies.iter().map(|(flag, _)| (Flag::Virtual(*flag), true)));
            }
            _ => {}
        }
        flags
    }
}

impl Boolean {
    fn flag(self) -> Option<Flag> {
        match self {
            Boolean::Constant(_) => None,
            Boolean::Predicate(predicate) => Some(predicate.flag),
        }
    }
}

impl Terminator {
    pub(crate) fn edges(&self) -> &[Edge] {
        match self {
            Terminator::Jump(edge) => slice::from_ref(edge),
            Terminator::Branch(_, edges) => edges,
            _ => &[],
        }
    }

    pub(crate) fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Terminator::Jump(edge) => slice::from_mut(edge),
            Terminator::Branch(_, edges) => edges,
            _ => &mut [],
        }
    }

    pub(crate) fn predicate(&self) -> Option<Predicate> {
        match self {
            Terminator::Branch(predicate, _) => Some(*predicate),
            _ => None,
        }
    }
}

impl Program {
    pub(crate) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    /// The copy that gives an edge's arguments to its target's parameters. It leaves out those of the wrong kind.
    pub(crate) fn copy_along(&self, edge: &Edge, line: u32) -> Instruction {
        let (mut values, mut flags) = (Vec::new(), Vec::new());
        let parameters = self.blocks.get(edge.target).map_or(&[][..], |block| &block.parameters);
        for pair in parameters.iter().zip(&edge.arguments) {
            match pair {
                (&Parameter::Register(index), &Argument::Value(source)) => {
                    let kind = self.registers.get(index).map_or(source.kind, |register| register.kind);
                    values.push((Destination::new(Register::Virtual(index), kind), source));
                }
                (&Parameter::Flag(index), &Argument::Boolean(value)) => flags.push((index, value)),
                _ => {}
            }
        }
        let operation = Operation::ParallelCopy(values, flags);
        Instruction { width: self.dispatch_width, predicate: None, operation, line }
    }

    /// Visits every instruction, and the copies along edges.
    pub(crate) fn each_instruction(&self, visit: &mut dyn FnMut(&Instruction)) {
        for block in &self.blocks {
            block.instructions.iter().for_each(&mut *visit);
            for edge in block.terminator.edges().iter().filter(|edge| !edge.arguments.is_empty()) {
                visit(&self.copy_along(edge, block.terminator_line));
            }
        }
    }

    /// Visits every flag that is read or written, with its line.
    pub(crate) fn each_flag(&self, visit: &mut dyn FnMut(Flag, u32)) {
        self.each_instruction(&mut |each| each.flags().into_iter().for_each(|(flag, _)| visit(flag, each.line)));
        for block in &self.blocks {
            block.terminator.predicate().into_iter().for_each(|each| visit(each.flag, block.terminator_line));
        }
    }

    /// Visits every register operand, with its line.
    pub(crate) fn each_access(&self, visit: &mut dyn FnMut(Access, u32)) {
        self.each_instruction(&mut |each| each.accesses().into_iter().for_each(|access| visit(access, each.line)));
    }

    /// The bytes of each virtual register that are used. Flint does not hold them to the declared size.
    pub(crate) fn extents(&self) -> Vec<u64> {
        let mut extents = vec![0; self.registers.len()];
        self.each_access(&mut |access, _| {
            if let Register::Virtual(index) = access.operand.register {
                extents[index] = access.operand.end(access.lanes).max(extents[index]);
            }
        });
        extents
    }
}
