//! Instructions, and the directives that LLVM has for AMD's GPUs.

use crate::code_object::{self, descriptor, metadata};
use crate::device::{Device, Generation, Gpu};
use crate::dialect::{TARGET, dialect};
use crate::instruction::{self, Kept, RAW, WORD_BYTES};
use crate::listing::ListingState;
use crate::operand::{Register, VGPR, read_register};
use crate::scope::LlvmScope;
use opscope_encoding::Cursor;
use opscope_family::problem;
use opscope_model::wording::quoted;
use opscope_model::{Diagnostic, Role, RowKind, Token, build};
use opscope_source::{Assembled, Assembler, Backend, Input, Memo, Problem, Statement};

const VERSION: &str = ".amdhsa_code_object_version";
pub const BASE: &str = ".base";
/// Symbols that count the registers used so far.
const NEXT_FREE: [&str; 2] = [".amdgcn.next_free_sgpr", ".amdgcn.next_free_vgpr"];

pub fn assemble(gpu: Gpu, input: Input) -> Assembled {
    let counts_registers = input.text.contains(".amdgcn.next_free") || input.text.contains(".include");
    let memo = &Memo::default();
    let backend = || Llvm { gpu, memo, counts_registers, has_started: false, listing: ListingState::default() };
    let mut assembled = opscope_source::assemble(input, dialect(gpu.device.generation()), backend);
    assembled.module.target = Some(gpu.name());
    if !assembled.diagnostics.iter().any(Diagnostic::is_error) {
        assembled.diagnostics.extend(code_object::resolve(&mut assembled.module).into_iter().map(Diagnostic::warning));
    }
    assembled
}

struct Llvm<'a> {
    gpu: Gpu,
    memo: &'a Memo<Kept>,
    counts_registers: bool,
    has_started: bool,
    listing: ListingState,
}

impl Backend for Llvm<'_> {
    fn reads_rows(&self) -> bool {
        false
    }

    fn claim(&mut self, assembler: &mut Assembler, statement: &Statement) -> bool {
        if !std::mem::replace(&mut self.has_started, true) {
            let digit =
                |index: usize| self.gpu.device.name.chars().nth(index).and_then(|c| c.to_digit(16)).unwrap_or(0).into();
            let versions =
                [".amdgcn.gfx_generation_number", ".amdgcn.gfx_generation_minor", ".amdgcn.gfx_generation_stepping"];
            (3..).zip(versions).for_each(|(index, name)| {
                assembler.predefine(name, if index > 3 && self.gpu.device.is_generic() { 0 } else { digit(index) })
            });
            NEXT_FREE.into_iter().for_each(|name| assembler.predefine(name, 0));
        }
        self.listing.claim(assembler, statement)
    }

    fn comment(&mut self, assembler: &mut Assembler, comment: Statement, follows_code: bool) {
        self.listing.comment(assembler, comment, follows_code);
    }

    fn directives(&self) -> Vec<&'static str> {
        vec![TARGET, VERSION, BASE, descriptor::BLOCK.0, metadata::BLOCK.0]
    }

    fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        Some(match name {
            RAW => return raw_instruction(self.gpu.device, assembler, whole, rest).map(Ok),
            TARGET => self.check_target(assembler, rest),
            VERSION => {
                assembler.number(rest, 4..=6).map(|version| assembler.module.linkage.version = Some(version as u8))
            }
            BASE => assembler.set_base(whole, rest),
            _ if name == descriptor::BLOCK.0 => {
                body(whole, descriptor::BLOCK).and_then(|body| descriptor::assemble(self.gpu, assembler, whole, body))
            }
            _ if name == metadata::BLOCK.0 => {
                body(whole, metadata::BLOCK).and_then(|body| metadata::assemble(assembler, whole, body))
            }
            _ => return None,
        })
    }

    fn instruction(&mut self, assembler: &mut Assembler, statement: Statement) {
        if !assembler.has_room(2 * WORD_BYTES as u128, statement.span) {
            return;
        }
        let scope = LlvmScope::new(assembler);
        let encode = || {
            scope.wants_tokens.set(assembler.is_highlighting() || self.counts_registers);
            let mut assembled = instruction::encode(self.gpu.device, statement.text, &scope)?;
            if assembled.has_literal()
                && has_wide_operands(assembled.form.mnemonic)
                && !scope.wants_tokens.replace(true)
            {
                assembled = instruction::encode(self.gpu.device, statement.text, &scope)?;
            }
            Ok(Kept::from(assembled))
        };
        let encoded = self.memo.get_or(assembler, statement, |_| true, encode);
        match (encoded, scope.reference.take()) {
            (Ok(Kept { form, bytes, tokens }), reference) => {
                let name = form.mnemonic;
                if let Some(reference) = reference.filter(|_| bytes.len() > WORD_BYTES) {
                    assembler.add_fixup(reference, WORD_BYTES, WORD_BYTES);
                }
                let is_clamped = || statement.text.to_ascii_lowercase().split_whitespace().any(|word| word == "clamp");
                if self.gpu.device.generation() < Generation::Gfx8 && name.starts_with("v_div_scale") && is_clamped() {
                    let message = format!("before gfx803, {name} has no bit for `clamp`, so it has no effect");
                    assembler.report(Problem::warning(statement.span, message));
                }
                for token in &tokens {
                    let text = statement.part(token.span[0]..token.span[1]);
                    match token.role {
                        _ if is_literal(token) && has_wide_operands(name) => warn_if_cut(assembler, text, &bytes),
                        Role::Source | Role::Destination if self.counts_registers => self.count(assembler, text.text),
                        _ => {}
                    }
                }
                assembler.emit(RowKind::Instruction, name, &bytes, Some(statement.span), tokens.into());
                self.listing.assembled(bytes);
            }
            (Err(failure), _) => assembler.reject(problem(assembler, statement, failure), WORD_BYTES, statement.span),
        }
    }
}

impl Llvm<'_> {
    fn check_target(&self, assembler: &mut Assembler, rest: Statement) -> Result<(), Problem> {
        let name = crate::device::without_triple(rest.unquoted());
        let unsupported = || Problem::error(rest.span, format!("{} is not a supported target", quoted(name)));
        let named = Gpu::find(&name.to_ascii_lowercase())
            .ok_or_else(unsupported)?
            .map_err(|error| Problem::error(rest.span, error.message))?;
        // Another level gets the warning that every family gives.
        if named.device.level == self.gpu.device.level && named.refined_by(self.gpu) != self.gpu {
            assembler.report(Problem::warning(
                rest.span,
                format!("the source is for {}, but is read as {}", named.name(), self.gpu.name()),
            ));
        }
        Ok(())
    }

    fn count(&self, assembler: &mut Assembler, text: &str) {
        let (name, end) = match read_register(&mut Cursor { text, at: 0 }, self.gpu.device, &LlvmScope::new(assembler))
        {
            Ok(Register { code: code @ VGPR.., count }) => (NEXT_FREE[1], code - VGPR + count),
            Ok(Register { code: code @ ..104, count }) if text.starts_with(['s', 'S', '[']) => {
                (NEXT_FREE[0], code + count)
            }
            _ => return,
        };
        let before = assembler.evaluate(name, 0).map_or(0, |(value, _)| value.number);
        assembler.predefine(name, before.max(end.into()));
    }
}

/// Takes words that are as long as their format says for an instruction, so that they can be explained.
pub fn raw_instruction(
    device: &'static Device,
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
) -> Option<()> {
    let word = |argument: Statement| {
        let number = assembler.number(argument, 0..=u32::MAX.into()).ok()?;
        (!assembler.is_deferred(argument.text, 0)).then(|| (number as u32).to_le_bytes())
    };
    let bytes = rest.arguments().into_iter().map(word).collect::<Option<Vec<_>>>()?.concat();
    instruction::lone(device, &bytes).ok().filter(|_| assembler.section().is_code)?;
    let token =
        build!(Token { span: [whole.text.len() - rest.text.len(), whole.text.len()], role: Role::Unknown, bit: 31 });
    assembler
        .has_room(bytes.len() as u128, whole.span)
        .then(|| assembler.emit(RowKind::Instruction, RAW, &bytes, Some(whole.span), vec![token]))
}

/// What lies between a block's directives.
fn body<'a>(whole: Statement<'a>, (opening, closing): (&str, &str)) -> Result<Statement<'a>, Problem> {
    let end = whole.text.len().saturating_sub(closing.len());
    match whole.text.get(end..) {
        Some(last) if last.eq_ignore_ascii_case(closing) && end >= opening.len() => Ok(whole.part(opening.len()..end)),
        _ => Err(Problem::error(
            whole.part(0..opening.len()).span,
            format!("this block needs `{closing}`, alone on its line"),
        )),
    }
}

fn has_wide_operands(mnemonic: &str) -> bool {
    mnemonic.contains("64")
}

fn is_literal(token: &Token) -> bool {
    token.role == Role::Immediate && token.bit == 32
}

/// A literal holds only the high half of a 64-bit float.
fn warn_if_cut(assembler: &mut Assembler, typed: Statement, bytes: &[u8]) {
    let number = typed.text.trim_matches(|c: char| !c.is_ascii_digit() && c != '.');
    let Ok(bits) = number.parse().map(f64::to_bits) else { return };
    let stored = bytes.last_chunk().map_or(0, |word| u64::from(u32::from_le_bytes(*word)) << 32);
    if stored << 1 == bits >> 32 << 33 && bits as u32 != 0 && number.contains(['.', 'e', 'E']) {
        let message =
            format!("a literal keeps only the high half of a 64-bit float, so this is {}", f64::from_bits(stored));
        assembler.report(Problem::warning(typed.span, message));
    }
}
