//! Lowers a kernel to Flint IR: one buffer for each argument, and one invocation for each element.

mod builder;
mod expression;
mod math;
mod statement;

use crate::Problem;
use crate::kernel::{Kernel, Role};
use builder::Builder;
use opscope_flint::ir::{
    Binary, Comparison, Destination, Memory, Operation, Program, Source, Surface, Terminator, Type,
};

/// The program, and warnings about what Gen9 computes less exactly.
pub fn lower(kernel: &Kernel) -> Result<(Program, Vec<Problem>), Problem> {
    let mut builder = Builder::new(kernel.signature.first);
    let mut frame = Frame::new(&mut builder, kernel);
    let own_offset = frame.load_arguments();
    frame.statements(&kernel.body)?;
    frame.store_arguments(own_offset);
    builder.end_block(Terminator::EndThread);
    Ok(builder.finish())
}

/// Lowers the body of one function: the kernel, or a routine of the library in the place of its call.
struct Frame<'a> {
    builder: &'a mut Builder,
    kernel: &'a Kernel,
    kind: Type,
    /// For each variable, its value; for a strided argument, the byte offset of the element's first value.
    slots: Vec<Source>,
    /// For each fuse, a register that is 1 once the element has assigned it.
    written: Vec<(usize, Destination)>,
    /// In the library, every instruction belongs to the line of the call.
    is_library: bool,
}

impl<'a> Frame<'a> {
    fn new(builder: &'a mut Builder, kernel: &'a Kernel) -> Frame<'a> {
        let kind = if kernel.is_float { Type::F32 } else { Type::U32 };
        Frame { builder, kernel, kind, slots: Vec::new(), written: Vec::new(), is_library: false }
    }

    fn go_to_line(&mut self, line: u32) {
        if !self.is_library {
            self.builder.line = line;
        }
    }

    fn constant(&self, bits: u32) -> Source {
        Source::u32(bits).typed(self.kind)
    }

    fn destination(&self, variable: usize) -> Destination {
        Destination::new(self.slots[variable].register, self.kind)
    }

    /// Gives each variable its register and its first value. Returns the byte offset of a plain argument's value.
    fn load_arguments(&mut self) -> Source {
        let kernel = self.kernel;
        let element = self.builder.register("element", Type::U32);
        self.builder.emit(Operation::InvocationId(element, 0));
        let own_offset = self.builder.register("offset", Type::U32);
        self.builder.emit(Operation::Binary(Binary::ShiftLeft, own_offset, [element.source(), Source::u32(2)]));
        let needed = kernel.needed_at_start();
        for (index, variable) in kernel.variables.iter().enumerate() {
            self.go_to_line(variable.line);
            if variable.role.is_argument() {
                self.builder.add_buffer(&variable.name);
            }
            let kind = if matches!(variable.role, Role::Strided(_)) { Type::U32 } else { self.kind };
            let register = self.builder.register(&variable.name, kind);
            self.slots.push(register.source());
            let load = |address| Operation::Load(register, Memory::new(Surface::Buffer(index), address, 0));
            match variable.role {
                Role::Strided(stride) => {
                    let factors = [element.source(), Source::u32(4 * stride)];
                    self.builder.emit(Operation::Binary(Binary::Multiply, register, factors));
                }
                Role::Fuse if variable.is_written => {
                    let written = self.builder.register(&format!("{}_written", variable.name), Type::U32);
                    self.builder.copy(register, self.constant(0));
                    self.builder.copy(written, Source::u32(0));
                    self.written.push((index, written));
                }
                _ if !needed.contains(index) => {}
                Role::Plain => self.builder.emit(load(own_offset.source())),
                Role::Uniform => self.builder.emit(load(Source::u32(0))),
                _ => self.builder.copy(register, self.constant(0)),
            }
        }
        own_offset.source()
    }

    /// Fuses are stored last too, so that of several writers the last element wins, as on the other targets.
    fn store_arguments(&mut self, own_offset: Source) {
        let outputs = self.kernel.outputs();
        for (index, variable) in self.kernel.parameters() {
            self.go_to_line(variable.line);
            let value = self.slots[index];
            let store = |address| Operation::Store(Memory::new(Surface::Buffer(index), address, 0), value);
            if outputs.contains(index) {
                self.builder.emit(store(own_offset));
            } else if let Some(written) = self.written_mark(index) {
                let is_written = self.builder.compare(Comparison::NotEqual, written.source(), Source::u32(0));
                self.builder.emit_if(is_written, store(Source::u32(0)));
            }
        }
    }

    fn written_mark(&self, fuse: usize) -> Option<Destination> {
        self.written.iter().find(|(variable, _)| *variable == fuse).map(|(_, written)| *written)
    }
}
