//! The names that a source gives to constants and registers, and instructions that use them.

use super::constants::{self, Constants};
use super::registers::{Binding, Registers};
use super::spelling;
use super::traced::{Traced, words};
use crate::instruction::{self, Instruction, find_mnemonic};
use crate::isa::effects::FIRST_AUTOMATIC;
use crate::level::Sm;
use opscope_encoding::codec::{Miss, Scope};
use opscope_encoding::{Cause, Cursor, Failure};
use opscope_family::Operands;
use opscope_model::wording::{did_you_mean, quoted};
use opscope_model::{Role, Token};
use opscope_source::{Assembler, Problem, Statement};
use std::cell::RefCell;
use std::ops::Range;

/// Automatic registers are encoded as this one and those below, until they get their own.
const STAND_IN: usize = 248;
/// How many names are searched for one that an unknown word may be a slip for.
const MOST_SUGGESTED: usize = 2048;

#[derive(Clone, Default)]
pub struct Names {
    pub constants: Constants,
    pub registers: Registers,
}

/// A register field, by its first bit, that the source filled with a name.
pub type Named = (u8, Binding);

struct CuttingOperands<'a> {
    plain: Operands<'a>,
    cut: RefCell<Option<(Range<usize>, f64)>>,
}

impl Scope for CuttingOperands<'_> {
    fn address(&self) -> u64 {
        self.plain.address()
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        self.plain.integer(cursor)
    }

    fn may_cut_float(&self, span: Range<usize>, kept: f64) -> bool {
        self.cut.replace(Some((span, kept)));
        true
    }
}

impl Names {
    /// An instruction with the constants put in. A parameter's name is only an operand, and gives way to a register's.
    pub fn with_constants(&self, statement: Statement) -> Result<Traced, Problem> {
        constants::substitute(statement, &|name, stands_alone| {
            let parameter =
                || self.constants.parameter(name).filter(|_| stands_alone && self.registers.get(name).is_none());
            self.constants.get(name).map(str::to_owned).or_else(parameter)
        })
    }

    /// The register names in an instruction's operands.
    fn find_registers(&self, text: &str) -> Vec<(Range<usize>, Binding)> {
        let operands = find_mnemonic(text).end;
        let is_free = |word: &Range<usize>| {
            word.start > operands && !text[..word.start].ends_with(['.', '$']) && !text[word.end..].starts_with('[')
        };
        words(text).filter(is_free).filter_map(|word| Some((word.clone(), self.registers.get(&text[word])?))).collect()
    }

    /// Encodes `traced`, which stands for `body`.
    pub fn encode(
        &self,
        sm: Sm,
        assembler: &mut Assembler,
        body: Statement,
        traced: &Traced,
    ) -> Result<(Instruction, Vec<Named>), Problem> {
        let found = self.find_registers(&traced.text);
        let spell = |(word, binding): &(Range<usize>, Binding)| {
            let first_use = || found.iter().take(STAND_IN / 4).position(|(_, other)| other == binding).unwrap_or(0);
            let is_fixed = binding.place < FIRST_AUTOMATIC;
            (word.clone(), format!("R{}", if is_fixed { binding.place as usize } else { STAND_IN - 4 * first_use() }))
        };
        let replacements: Vec<(Range<usize>, String)> = found.iter().map(spell).collect();
        let numbered = traced.clone().replaced(&replacements);
        let scope = CuttingOperands { plain: Operands { assembler }, cut: None.into() };
        let (mut instruction, text, found) = match instruction::encode(sm, &numbered.text, &scope) {
            Ok(instruction) => (instruction, &numbered, found),
            // A label may have the name of a register.
            Err(failure) => match instruction::encode(sm, &traced.text, &scope) {
                Ok(instruction) if instruction.tokens.iter().all(|it| it.role != Role::Destination) => {
                    (instruction, traced, Vec::new())
                }
                _ => return Err(self.explain(assembler, body, &numbered, failure)),
            },
        };
        if let Some((span, kept)) = scope.cut.take() {
            let (typed, blamed) = (quoted(&text.text[span.clone()]), body.part(text.origin(span)));
            let message = format!("{typed} is cut to {kept:?}, as this instruction keeps only the top bits of a float");
            let remedy = "FADD32I, FMUL32I and MOV32I hold all 32 bits of one".to_owned();
            assembler.report(Problem::warning(blamed.span, message).with_notes([remedy]));
        }
        let (mut named, mut growth) = (Vec::new(), 0);
        for ((word, binding), (_, register)) in found.iter().zip(&replacements) {
            let start = word.start.wrapping_add_signed(growth);
            growth += register.len() as isize - word.len() as isize;
            let Some(token) = instruction.tokens.iter().find(|token| token.span[0] == start) else { continue };
            named.push((token.bit as u8, *binding));
        }
        for token in &mut instruction.tokens {
            let origin = text.origin(token.span[0]..token.span[1]);
            token.span = [origin.start, origin.end];
        }
        // Where one word became several tokens, the last tells most: the offset of a constant, say.
        instruction.tokens.dedup_by(|later: &mut Token, earlier| {
            let overlaps = later.span[0] < earlier.span[1];
            if overlaps && later.role != Role::Modifier {
                *earlier = *later;
            }
            overlaps
        });
        Ok((instruction, named))
    }

    pub fn explain(&self, assembler: &Assembler, body: Statement, traced: &Traced, mut failure: Failure) -> Problem {
        let blamed = traced.text.get(failure.span.clone()).unwrap_or("");
        if blamed.starts_with('$') && failure.cause == Cause::Undefined {
            failure
                .notes
                .push(format!("`maxas.pl --pre` leaves Perl's variables in; give it a value, as in `{blamed} = 4`"));
        } else if self.registers.get(blamed).is_none() && body.part(traced.origin(failure.span.clone())).text == blamed
        {
            let names = self.registers.names.iter().map(String::as_str).chain(self.constants.names());
            let is_name = blamed.starts_with(|c: char| c.is_ascii_alphabetic())
                && failure.span.start > find_mnemonic(&traced.text).end;
            failure.notes.extend(did_you_mean(blamed, names.take(MOST_SUGGESTED).filter(|_| is_name)));
        }
        failure.span = traced.origin(failure.span);
        opscope_family::problem(assembler, body, failure)
    }
}

/// The instructions that a line stands for, in nvdisasm's spelling but with their register names.
pub fn expand(names: &Names, assembler: &mut Assembler, body: Statement) -> Result<Vec<Traced>, Problem> {
    let mut traced = spelling::respelled(spelling::with_plain_multiples(names.with_constants(body)?));
    if let Some((range, meant, warning)) = spelling::misnamed_modifier(&traced.text) {
        assembler.report(Problem::warning(body.part(traced.origin(range.clone())).span, warning));
        traced = traced.replaced(&[(range, meant)]);
    }
    let Some(product) = spelling::product(&traced) else { return Ok(vec![traced]) };
    let product = product.map_err(|failure| names.explain(assembler, body, &traced, failure))?;
    let register = |operand: usize| {
        let text = &traced.text[product.operands[operand].clone()];
        names.registers.get(text).map_or_else(|| text.to_ascii_uppercase(), |binding| format!("R{}", binding.place))
    };
    match product.distinct.iter().find(|(written, read)| register(*written) == register(*read)) {
        Some((_, read)) => {
            let blamed = body.part(traced.origin(product.operands[*read].clone()));
            let message =
                format!("the macro overwrites {} before it has read it for the last time", quoted(blamed.text));
            Err(Problem::error(blamed.span, message).with_notes(["its results need registers of their own".to_owned()]))
        }
        None => Ok(product.instructions),
    }
}
