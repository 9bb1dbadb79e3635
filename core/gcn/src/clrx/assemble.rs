//! CLRX's part in assembling: instructions, settings, and all else by way of the output format.

use super::formats::{Formats, Registers};
use super::scope::ClrxScope;
use super::{Chip, instruction};
use crate::assemble::{BASE, raw_instruction};
use crate::instruction::{Kept, RAW, WORD_BYTES};
use crate::operand::reading;
use opscope_encoding::Failure;
use opscope_family::problem;
use opscope_model::RowKind;
use opscope_source::{Assembler, Backend, Dialect, Input, Memo, Problem, RegisterRange, Span, Statement, Value};

const LANGUAGE: Dialect = Dialect::clrx(&crate::dialect::CODE_FILL);

/// The pseudo-ops that turn a switch on and off. Only GFX10 has 32 lanes, so clrxasm takes no notice of the last.
const SWITCHES: [([&str; 2], u8); 3] = [
    ([".oldmodparam", ".nooldmodparam"], reading::OLD_PARAMETERS),
    ([".buggyfplit", ".nobuggyfplit"], reading::OLD_FLOATS),
    ([".wave32", ".nowave32"], 0),
];

/// The pseudo-ops of a register allocator that CLRX never finished.
#[rustfmt::skip]
const ALLOCATION: [&str; 10] = [
    ".regvar", ".usereg", ".rvlin", ".rvlin_once", ".cf_call", ".cf_cjump", ".cf_end", ".cf_jump", ".cf_ret", ".cf_start",
];

pub fn assemble(chip: Chip, input: Input) -> opscope_source::Assembled {
    let memo = &Memo::default();
    let backend = || Clrx { formats: Formats::new(chip, &input), switches: reading::CLRX, memo };
    opscope_source::assemble(input, &LANGUAGE, backend)
}

/// An instruction. Its setting is the level and switches that it was read with, and whether its registers were counted.
#[derive(Clone)]
struct Encoded {
    kept: Kept,
    warning: Option<Box<Failure>>,
    used: Registers,
    setting: (u8, u8, bool),
}

struct Clrx<'a> {
    formats: Formats,
    switches: u8,
    memo: &'a Memo<Encoded>,
}

impl Backend for Clrx<'_> {
    fn reads_rows(&self) -> bool {
        false
    }

    fn claim(&mut self, assembler: &mut Assembler, statement: &Statement) -> bool {
        self.formats.statement(assembler, statement);
        false
    }

    fn directives(&self) -> Vec<&'static str> {
        [self.formats.names(), SWITCHES.iter().flat_map(|switch| switch.0).collect(), vec![BASE]].concat()
    }

    fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        if let Some(([on, _], switch)) = SWITCHES.into_iter().find(|switch| switch.0.contains(&name)) {
            self.switches = if name == on { self.switches | switch } else { self.switches & !switch };
            let extra = Problem::error(rest.span, format!("`{name}` takes no arguments"));
            return Some(if rest.text.is_empty() { Ok(()) } else { Err(extra) });
        }
        self.formats.directive(assembler, name, whole, rest).or_else(|| match name {
            RAW => raw_instruction(self.formats.chip().device(), assembler, whole, rest).map(Ok),
            BASE => Some(assembler.set_base(whole, rest)),
            _ if ALLOCATION.contains(&name) => {
                let message =
                    format!("`{name}` is not supported: it is for a register allocator that CLRX does not have yet");
                let advice = "to give registers a name, write `name = %v[0:3]`".to_owned();
                Some(Err(Problem::error(whole.span, message).with_notes([advice])))
            }
            _ => None,
        })
    }

    fn condition(&mut self, _: &mut Assembler, name: &str, rest: Statement) -> Option<Result<bool, Problem>> {
        self.formats.condition(name, rest)
    }

    fn register_range(&mut self, assembler: &mut Assembler, text: Statement) -> Option<Result<RegisterRange, Problem>> {
        let scope = ClrxScope::new(assembler, self.switches);
        let range = instruction::named_range(self.formats.chip().device(), text.text, &scope);
        Some(range.map_err(|failure| problem(assembler, text, failure)))
    }

    fn relocate(
        &mut self,
        assembler: &mut Assembler,
        offset: usize,
        address: Value,
        span: Span,
    ) -> Option<Result<u32, Problem>> {
        Some(self.formats.relocate(assembler, offset, address, span))
    }

    fn instruction(&mut self, assembler: &mut Assembler, statement: Statement) {
        if !assembler.has_room(2 * WORD_BYTES as u128, statement.span) {
            return;
        }
        let (device, mut scope) = (self.formats.chip().device(), ClrxScope::new(assembler, self.switches));
        let counts_registers = self.formats.has_kernels();
        scope.wants_tokens = counts_registers || assembler.is_highlighting();
        let setting = (device.level as u8, self.switches, counts_registers);
        let encode = || {
            let (mut assembled, mut warning) = instruction::encode(device, statement.text, &scope)?;
            if !scope.wants_tokens && instruction::may_lose_text(&assembled) {
                warning = instruction::encode(device, statement.text, &ClrxScope::new(assembler, self.switches))?.1;
            }
            let used = if counts_registers {
                instruction::registers(device, statement.text, &assembled, &scope)
            } else {
                Registers::default()
            };
            if !assembler.is_highlighting() {
                assembled.tokens.clear();
            }
            Ok(Encoded { kept: assembled.into(), warning: warning.map(Box::new), used, setting })
        };
        match (self.memo.get_or(assembler, statement, |known| known.setting == setting, encode), scope.address.get()) {
            (Ok(Encoded { kept: Kept { form, mut bytes, tokens }, warning, used, .. }), address) => {
                self.formats.note_registers(assembler, used);
                if let Some(Failure { span, message, notes, .. }) = warning.map(|warning| *warning) {
                    assembler.report(Problem::warning(statement.part(span).span, message).with_notes(notes));
                }
                if let (Some(address), Some(literal)) = (address, bytes.get_mut(WORD_BYTES..2 * WORD_BYTES)) {
                    match self.formats.relocate(assembler, assembler.offset() + WORD_BYTES, address, statement.span) {
                        Ok(word) => literal.copy_from_slice(&word.to_le_bytes()),
                        Err(problem) => assembler.report(problem),
                    }
                }
                assembler.emit(RowKind::Instruction, form.mnemonic, &bytes, Some(statement.span), tokens.into());
            }
            (Err(failure), _) => assembler.reject(problem(assembler, statement, failure), WORD_BYTES, statement.span),
        }
    }

    fn finish(&mut self, assembler: &mut Assembler) {
        assembler.module.target = Some(self.formats.chip().target_name());
        self.formats.finish(assembler);
    }
}
