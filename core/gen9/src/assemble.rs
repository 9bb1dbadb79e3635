//! The `iga` dialect.

use crate::instruction::{self, Instruction, RAW, RAW_WORDS, Stored, has_option};
use crate::isa::header::COMPACTED;
use crate::isa::{OPCODE, WIDTH, row_of, starts_with_register};
use crate::{listing, rules};
use opscope_encoding::codec::{Miss, Scope};
use opscope_encoding::{Cursor, Word};
use opscope_family::{Operands, problem};
use opscope_model::{RowKind, Token};
use opscope_source::{Assembled, Assembler, Backend, Dialect, Input, Memo, Operator, Problem, Span, Statement, Value};
use std::cell::Cell;
use std::ops::Range;

pub const DIALECT: Dialect = Dialect {
    line_comments: &["//"],
    block_comments: &[("/*", "*/")],
    separator: Some(b';'),
    is_inside_operand: is_inside_region,
    ..Dialect::new(Operator::c_precedence)
};

const BASE: &str = ".base";
const DIRECTIVES: [&str; 3] = [RAW, RAW_WORDS, BASE];

/// Whether the text ends in the `<8` of a region, and not the `<< 8` of a shift.
fn is_inside_region(before: &str) -> bool {
    let before = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    before.ends_with('<') && !before.ends_with("<<")
}

pub fn assemble(input: Input, compacts: bool) -> Assembled {
    let memo = &Memo::default();
    opscope_source::assemble(input, &DIALECT, || Gen9 { compacts, memo, listed: None })
}

/// Operands with the source's symbols.
struct Symbols<'a> {
    operands: Operands<'a>,
    has_label: Cell<bool>,
    wants_tokens: Cell<bool>,
}

impl Symbols<'_> {
    fn noted(&self, value: Value) -> Value {
        self.has_label.set(self.has_label.get() || value.section.is_some());
        value
    }
}

impl Scope for Symbols<'_> {
    fn wants_tokens(&self) -> bool {
        self.wants_tokens.get()
    }

    fn address(&self) -> u64 {
        self.operands.address()
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        Ok(self.noted(self.operands.value(cursor)?).number)
    }

    /// A plain number counts from the start of the branch.
    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        let read = if starts_with_register(cursor.rest()) { Operands::value } else { Operands::place };
        let Value { number, section, .. } = self.noted(read(&self.operands, cursor)?);
        Ok(if section.is_some() { number } else { number + i128::from(self.address()) })
    }
}

/// Operands with no symbols, at address 0.
pub struct Numbers {
    pub wants_tokens: bool,
}

impl Scope for Numbers {
    fn wants_tokens(&self) -> bool {
        self.wants_tokens
    }

    fn address(&self) -> u64 {
        0
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        Operands { assembler: &Assembler::empty(&DIALECT) }.integer(cursor)
    }
}

/// What a line assembles to. It is small, since a later pass may need one for every line.
#[derive(Clone)]
struct Line {
    bytes: [u8; 16],
    details: Option<Box<Details>>,
}

/// What few lines have, unless they are shown in an editor.
#[derive(Clone)]
struct Details {
    name: &'static str,
    tokens: Vec<Token>,
    warnings: Vec<(Range<usize>, String)>,
}

struct Gen9<'a> {
    compacts: bool,
    memo: &'a Memo<Line>,
    /// The hex that a listing gives before the coming instruction.
    listed: Option<(Span, Stored)>,
}

impl Backend for Gen9<'_> {
    fn reads_rows(&self) -> bool {
        false
    }

    fn comment(&mut self, _: &mut Assembler, comment: Statement, follows_code: bool) {
        let listed = listing::bits_comment(comment.text).filter(|_| !follows_code);
        self.listed = listed.and_then(|listed| Some((comment.span, Stored::exactly(&listed.bytes).ok()?)));
    }

    fn directives(&self) -> Vec<&'static str> {
        DIRECTIVES.to_vec()
    }

    fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        Some(match name {
            RAW | RAW_WORDS => {
                self.instruction(assembler, whole);
                Ok(())
            }
            BASE => assembler.set_base(whole, rest),
            _ => return None,
        })
    }

    fn instruction(&mut self, assembler: &mut Assembler, statement: Statement) {
        let listed = self.listed.take();
        if !assembler.has_room((WIDTH / 8).into(), statement.span) {
            return;
        }
        let scope = Symbols {
            operands: Operands { assembler },
            has_label: Cell::new(false),
            wants_tokens: Cell::new(assembler.is_highlighting()),
        };
        // Tokens are worth listing if they are shown, or else to place a warning.
        let encode = || loop {
            // An address that decided its own instruction's size might never settle.
            let instruction = instruction::encode(statement.text, &scope, || self.compacts && !scope.has_label.get());
            match instruction.map(|instruction| Line::new(instruction, assembler.is_highlighting())) {
                Ok(line) if line.details.is_none() => break Ok(line),
                result if scope.wants_tokens.replace(true) => break result,
                _ => {}
            }
        };
        match self.memo.get_or(assembler, statement, |_| true, encode) {
            Ok(Line { bytes, details }) => {
                let stored = Stored(Word::from_le_bytes(bytes));
                if let Some((span, _)) = listed.filter(|(_, listed)| *listed != stored) {
                    let message =
                        format!("this hex does not agree with the text, which gives {}", listing::spell(stored));
                    assembler.report(Problem::warning(span, message));
                }
                let (mut name, mut tokens) = (row_of(stored.0).map_or(RAW, |row| row.mnemonic), Vec::new());
                if let Some(details) = details {
                    for (span, message) in details.warnings {
                        assembler.report(Problem::warning(statement.part(span).span, message));
                    }
                    (name, tokens) = (details.name, details.tokens);
                }
                assembler.emit(RowKind::Instruction, name, &bytes[..stored.size()], Some(statement.span), tokens);
            }
            Err(failure) => {
                let size = if has_option(statement.text, "Compacted") { 8 } else { 16 };
                assembler.reject(problem(assembler, statement, failure), size, statement.span);
            }
        }
    }
}

impl Line {
    #[inline]
    fn new(Instruction { name, stored, word, mut tokens }: Instruction, keeps_tokens: bool) -> Line {
        let warnings = word.map_or_else(Vec::new, |word| rules::broken_by(word, &tokens));
        if !keeps_tokens {
            tokens = Vec::new();
        } else if word.is_some() && stored.is_compacted() {
            // The text of a compacted instruction gives the bits that it expands to, which are numbered after its own.
            let expanded = tokens.iter_mut().filter(|token| token.bit != COMPACTED.bits.first());
            expanded.for_each(|token| token.bit += crate::explain::EXPANDED);
        }
        let is_usual =
            !keeps_tokens && warnings.is_empty() && word.is_some_and(|word| OPCODE.get(word ^ stored.0) == 0);
        Line {
            bytes: stored.0.to_le_bytes(),
            details: (!is_usual).then(|| Box::new(Details { name, tokens, warnings })),
        }
    }
}
