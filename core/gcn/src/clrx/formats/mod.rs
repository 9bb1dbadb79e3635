//! CLRX's output formats.

use super::Chip;
use opscope_family::Listing;
use opscope_model::Diagnostic;
use opscope_source::{Assembler, Input, Module, Problem, Span, Statement, Value};

pub const NAMES: [&str; 4] = ["amd", "amdcl2", "gallium", "rocm"];
pub const VCC: u8 = 1;
pub const FLAT_SCRATCH: u8 = 2;
pub const XNACK_MASK: u8 = 4;

#[derive(Clone, Copy, Default)]
pub struct Registers {
    pub sgprs: u32,
    pub vgprs: u32,
    pub special: u8,
}

/// The state of the chosen format during one pass.
pub struct Formats(Chip);

impl Formats {
    pub fn new(chip: Chip, _: &Input) -> Formats {
        Formats(chip)
    }

    pub fn chip(&self) -> Chip {
        self.0
    }

    pub fn statement(&mut self, _: &mut Assembler, _: Statement) {}

    pub fn names(&self) -> Vec<&'static str> {
        vec![".rawcode", ".gpu"]
    }

    pub fn directive(
        &mut self,
        _: &mut Assembler,
        name: &str,
        _: Statement,
        _: Statement,
    ) -> Option<Result<(), Problem>> {
        self.names().contains(&name).then_some(Ok(()))
    }

    pub fn note_registers(&mut self, _: &mut Assembler, _: Registers) {}

    pub fn relocate(&mut self, _: &mut Assembler, _offset: usize, _: Value, span: Span) -> Result<u32, Problem> {
        Err(Problem::error(span, "raw code cannot hold an address"))
    }

    pub fn finish(&mut self, _: &mut Assembler) {}
}

pub fn open(_: &[u8]) -> Option<Result<Module, Diagnostic>> {
    None
}

pub fn disassemble(_: Chip, _: &Module, _annotate: bool) -> Option<Listing> {
    None
}
