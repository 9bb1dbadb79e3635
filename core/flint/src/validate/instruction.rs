//! The rules for one instruction.

use super::Validator;
use crate::ir::*;
use crate::physical::GENERAL_REGISTERS;
use opscope_model::sort_by_rank;

impl Validator<'_> {
    pub fn operands(&mut self, instruction: &Instruction) {
        self.at(instruction.line);
        for Access { operand, is_write, .. } in instruction.accesses() {
            match operand.register {
                Register::Virtual(index) => {
                    self.require(index < self.program.registers.len(), "this register is not declared")
                }
                Register::General(number @ GENERAL_REGISTERS..) => {
                    self.fail(format!("there is no `r{number}`: the range is r0 to r{}", GENERAL_REGISTERS - 1));
                }
                Register::Immediate(_) | Register::Null if is_write => {
                    self.fail("a destination cannot be a number or `null`".to_owned());
                }
                Register::Immediate(_) => self.require(operand.kind.is_32_bit(), "a number is `u32`, `i32` or `f32`"),
                _ => {}
            }
            match operand.region {
                Some(region) if is_write => self.require(region.vstride > 0, "a destination's stride may not be 0"),
                Some(region) => self.require(region.width > 0, "a region's width may not be 0"),
                None => {}
            }
        }
    }

    pub fn instruction(&mut self, instruction: &Instruction) {
        self.at(instruction.line);
        let all = |name: &str, holds: fn(Type) -> bool, types: &str| {
            let is_broken = instruction.accesses().iter().any(|access| !holds(access.operand.kind));
            is_broken.then(|| format!("the operands of `{name}` are {types}"))
        };
        let floats = |name| all(name, |kind| kind == Type::F32, "`f32`");
        let broken = match &instruction.operation {
            Operation::Unary(Unary::Move | Unary::Not, ..) => None,
            Operation::Unary(unary, ..) => floats(unary.name()),
            Operation::MultiplyAdd(..) => floats("multiply_add"),
            Operation::Binary(binary @ Binary::Power, ..) => floats(binary.name()),
            Operation::Binary(binary @ (Binary::MultiplyWord | Binary::Quotient), ..) => {
                all(binary.name(), |kind| matches!(kind, Type::U32 | Type::I32), "`u32` or `i32`")
            }
            Operation::Binary(binary @ (Binary::Divide | Binary::Remainder), ..) => {
                all(binary.name(), Type::is_32_bit, "`u32`, `i32` or `f32`")
            }
            Operation::Binary(Binary::Select, ..) if instruction.predicate.is_none() => {
                Some("`select` needs a predicate to choose by".to_owned())
            }
            _ => None,
        };
        broken.into_iter().for_each(|message| self.fail(message));
        match &instruction.operation {
            Operation::InvocationId(destination, component) => {
                self.require(*component < 3, "the component is 0, 1 or 2");
                self.require(destination.kind == Type::U32, "an invocation id is `u32`");
            }
            Operation::Load(Destination { kind, .. }, memory) | Operation::Store(memory, Source { kind, .. }) => {
                self.memory(memory);
                self.data(*kind);
            }
            Operation::ArrayLength(destination, memory, stride) => {
                self.memory(memory);
                self.require(destination.kind == Type::U32, "a length is `u32`");
                self.require(*stride > 0, "an array's stride may not be 0");
            }
            Operation::Message(message) => self.message(message, instruction.width),
            Operation::ParallelCopy(values, flags) => {
                self.require(instruction.predicate.is_none(), "a parallel copy cannot have a predicate");
                self.parallel_copy(values, flags);
            }
            _ => {}
        }
    }

    fn memory(&mut self, memory: &Memory) {
        self.require(memory.address.kind == Type::U32, "an address is `u32`");
        if let Surface::Buffer(index) = memory.surface {
            self.require(index < self.program.buffers.len(), "this buffer is not declared");
            self.require(!memory.is_message, "a surface operation takes `bti(N)`");
        }
    }

    fn data(&mut self, kind: Type) {
        self.require(kind.is_32_bit(), "data in memory is `u32`, `i32` or `f32`");
    }

    fn message(&mut self, message: &Message, width: Width) {
        self.data(message.data);
        self.require(width.lanes() <= 8, "a message has room for 8 lanes");
        let lengths = (message.payload.count, message.response.map(|response| response.count));
        match message.kind {
            MessageKind::Read => self.require(lengths == (1, Some(1)), "a read has a payload of 1 and a response of 1"),
            MessageKind::Write => self.require(lengths == (2, None), "a write has a payload of 2 and no response"),
        }
        for registers in message.response.iter().chain([&message.payload]) {
            let is_general = matches!(registers.first, Register::Virtual(_) | Register::General(_));
            self.require(is_general, "a message's registers are `%name` or `rN`");
        }
    }

    fn parallel_copy(&mut self, values: &[(Destination, Source)], flags: &[(usize, Boolean)]) {
        self.require(values.len() + flags.len() > 0, "a parallel copy may not be empty");
        let mut written = Vec::from_iter(flags.iter().map(|(flag, _)| 2 * *flag as u64));
        for &(destination, source) in values {
            match destination {
                Destination { register: Register::Virtual(index), byte: 0, hstride: 1, .. } => {
                    written.push(2 * index as u64 + 1);
                }
                _ => self.fail("a parallel copy writes virtual registers, with no offset or stride".to_owned()),
            }
            self.copy(destination, source);
        }
        sort_by_rank(&mut written, |variable| *variable);
        self.require(written.windows(2).all(|pair| pair[0] != pair[1]), "a parallel copy writes each destination once");
    }
}
