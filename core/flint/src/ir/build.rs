//! Making programs, for front ends and passes.

use super::*;

impl Program {
    /// An empty SIMD8 program for Skylake.
    pub fn new(workgroup_size: [u32; 3]) -> Program {
        Program {
            workgroup_size,
            generation: Generation::Gen9,
            platform: Platform::Skylake,
            dispatch_width: Width::Simd8,
            header_lines: [0; 4],
            buffers: Vec::new(),
            registers: Vec::new(),
            flags: Vec::new(),
            blocks: Vec::new(),
        }
    }

    /// A buffer in set 0, with the next binding.
    pub fn add_buffer(&mut self, name: &str, line: u32) -> Surface {
        let index = self.buffers.len();
        self.buffers.push(Buffer { name: name.to_owned(), set: 0, binding: index as u32, line });
        Surface::Buffer(index)
    }

    /// A register with a 32-bit element for each lane. The printer makes names valid and unique.
    pub fn add_register(&mut self, name: &str, kind: Type, line: u32) -> Destination {
        let (name, lanes) = (name.to_owned(), self.dispatch_width.lanes());
        let (class, size, alignment) = (Class::Temporary, 4 * lanes, REGISTER_BYTES);
        self.registers.push(VirtualRegister { name, kind, lanes, class, size, alignment, spillable: true, line });
        Destination::new(Register::Virtual(self.registers.len() - 1), kind)
    }

    pub fn add_flag(&mut self, name: &str, line: u32) -> Flag {
        self.flags.push(VirtualFlag { name: name.to_owned(), line });
        Flag::Virtual(self.flags.len() - 1)
    }

    /// An empty block, whose terminator is still missing.
    pub fn add_block(&mut self, name: &str, line: u32) -> usize {
        self.blocks.push(Block {
            name: name.to_owned(),
            parameters: Vec::new(),
            structure: None,
            instructions: Vec::new(),
            terminator: Terminator::Missing,
            line,
            terminator_line: line,
        });
        self.blocks.len() - 1
    }
}

impl Instruction {
    /// A SIMD8 instruction with no predicate.
    pub fn new(operation: Operation, line: u32) -> Instruction {
        Instruction { width: Width::Simd8, predicate: None, operation, line }
    }
}

impl Memory {
    pub fn new(surface: Surface, address: Source, offset: u32) -> Memory {
        Memory { surface, address, offset, is_message: false }
    }
}

impl Edge {
    pub fn to(target: usize) -> Edge {
        Edge { target, arguments: Vec::new() }
    }
}
