//! The rules that Gen9 adds.

use super::Validator;
use crate::Error;
use crate::buffers::{MOST_BUFFERS, sizes_index, table_indices};
use crate::error::verdict;
use crate::ir::*;
use crate::physical::{FLAGS, GENERAL_REGISTERS, out_of_reach};
use crate::text::spell_flag;

const LARGEST_WORKGROUP: [u32; 3] = [128, 128, 64];
const MOST_INVOCATIONS: u32 = 128;
/// Flint's table always has this many entries. A program with more buffers gets a longer one.
const SHORTEST_TABLE: usize = 4;
/// It keeps the passes quick, whatever the shape of the program.
const MOST_STATEMENTS: usize = 50_000;

pub fn validate_for_gen9(program: &Program) -> Result<(), Vec<Error>> {
    let statements: usize = program.blocks.iter().map(|block| block.instructions.len() + 1).sum();
    if statements > MOST_STATEMENTS {
        return Err(vec![Error::new(0, "the program is over the limit of 50,000 instructions for Gen9")]);
    }
    let mut validator = Validator { program, errors: Vec::new(), line: 0 };
    validator.header();
    validator.surfaces();
    for register in &program.registers {
        validator.at(register.line).kind(register.kind);
    }
    for instruction in program.instructions() {
        let is_legal = matches!(instruction.width, Width::Simd1 | Width::Simd8);
        validator.at(instruction.line).require(is_legal, "on Gen9, an instruction is `[simd1]` or `[simd8]`");
    }
    program.each_access(&mut |access, line| {
        validator.at(line).kind(access.operand.kind);
        validator.require(
            access.operand.byte % access.operand.kind.bytes() == 0,
            "on Gen9, `byte` is a multiple of the type's size",
        );
        let is_within = access.operand.end(access.lanes) <= (GENERAL_REGISTERS * REGISTER_BYTES).into();
        let beyond = (!is_within).then(|| "this reaches further than all of Gen9's registers do".to_owned());
        out_of_reach(access).or(beyond).into_iter().for_each(|message| validator.fail(message));
    });
    program.each_flag(&mut |flag, line| {
        if matches!(flag, Flag::Physical(..)) && !FLAGS.contains(&flag) {
            validator
                .at(line)
                .fail(format!("on Gen9, the flags are f0.0, f0.1 and f1.0, and not `{}`", spell_flag(flag)));
        }
    });
    verdict(validator.errors)
}

impl Validator<'_> {
    fn header(&mut self) {
        let Program { workgroup_size: sizes, header_lines: lines, generation, dispatch_width, .. } = *self.program;
        let fits = sizes.iter().zip(LARGEST_WORKGROUP).all(|(size, largest)| *size <= largest)
            && sizes.iter().product::<u32>() <= MOST_INVOCATIONS;
        self.at(lines[0])
            .require(fits, "on Gen9, a workgroup lies within 128 x 128 x 64 and has at most 128 invocations");
        self.at(lines[1]).require(generation == Generation::Gen9, "only `gen9` can be compiled");
        self.at(lines[3]).require(dispatch_width == Width::Simd8, "on Gen9, the dispatch width is `simd8`");
    }

    fn kind(&mut self, kind: Type) {
        if !kind.is_32_bit() {
            self.fail(format!("on Gen9, the types are `u32`, `i32` and `f32`, and not `{}`", kind.name()));
        }
    }

    fn surfaces(&mut self) {
        let program = self.program;
        let indices = table_indices(&program.buffers);
        if let Some(buffer) = indices.iter().position(|index| *index == MOST_BUFFERS) {
            self.at(program.buffers[buffer].line).fail(format!("the binding table holds only {MOST_BUFFERS} buffers"));
        }
        let last = sizes_index(&indices).max(SHORTEST_TABLE - 1);
        for instruction in program.instructions() {
            if matches!(instruction.operation.surface(), Some(Surface::Table(index)) if index as usize > last) {
                self.at(instruction.line).fail(format!("this program's binding table runs from bti(0) to bti({last})"));
            }
        }
    }
}
