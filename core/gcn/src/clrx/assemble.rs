//! CLRX's part in assembling: instructions, settings, and all else by way of the output format.

use super::Chip;
use super::formats::{Formats, Registers};
use super::scope::ClrxScope;
use crate::assemble::raw_instruction;
use crate::instruction::{self, RAW, WORD_BYTES};
use opscope_family::problem;
use opscope_model::RowKind;
use opscope_source::{Assembled, Assembler, Backend, Dialect, Input, Problem, Statement};

const LANGUAGE: Dialect = Dialect::clrx(&crate::dialect::CODE_FILL);

pub fn assemble(chip: Chip, input: Input) -> Assembled {
    opscope_source::assemble(input, &LANGUAGE, || Clrx { formats: Formats::new(chip, &input) })
}

struct Clrx {
    formats: Formats,
}

impl Backend for Clrx {
    fn claim(&mut self, assembler: &mut Assembler, statement: Statement) -> bool {
        self.formats.statement(assembler, statement);
        false
    }

    fn directives(&self) -> Vec<&'static str> {
        self.formats.names()
    }

    fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        self.formats.directive(assembler, name, whole, rest).or_else(|| {
            (name == RAW).then(|| raw_instruction(self.formats.chip().device(), assembler, whole, rest).map(Ok))?
        })
    }

    fn condition(&mut self, _: &mut Assembler, name: &str, rest: Statement) -> Option<Result<bool, Problem>> {
        self.formats.condition(name, rest)
    }

    fn instruction(&mut self, assembler: &mut Assembler, statement: Statement) {
        if !assembler.has_room(2 * WORD_BYTES as u128, statement.span) {
            return;
        }
        let scope = ClrxScope::new(assembler);
        let encoded = instruction::encode(self.formats.chip().device(), statement.text, &scope);
        match (encoded, scope.address.get()) {
            (Ok(instruction::Assembled { name, mut bytes, tokens }), address) => {
                self.formats.note_registers(assembler, Registers::default());
                if let (Some(address), Some(literal)) = (address, bytes.get_mut(WORD_BYTES..2 * WORD_BYTES)) {
                    match self.formats.relocate(assembler, assembler.offset() + WORD_BYTES, address, statement.span) {
                        Ok(word) => literal.copy_from_slice(&word.to_le_bytes()),
                        Err(problem) => assembler.report(problem),
                    }
                }
                assembler.emit(RowKind::Instruction, name, &bytes, Some(statement.span), tokens);
            }
            (Err(failure), _) => {
                assembler.report(problem(assembler, statement, failure));
                assembler.emit(RowKind::Error, "error", &[0; WORD_BYTES], Some(statement.span), Vec::new());
            }
        }
    }

    fn finish(&mut self, assembler: &mut Assembler) {
        assembler.module.target = Some(self.formats.chip().name().to_ascii_lowercase());
        self.formats.finish(assembler);
    }
}
