//! The bytes of one statement: an instruction, or `d.u32` and its kin.

use super::misreading::{as_shown, corrected};
use super::scope::TeslaOperands;
use super::warnings::warnings;
use crate::chip::Chip;
use crate::format::{PAIR_BYTES, WORD_BYTES, bytes_of, word_of};
use crate::instruction::{RAW, branch_target, decode, encode, without_stray_bits};
use crate::isa::{ANY_FLOAT, ANY_WORD};
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Miss, Site};
use opscope_family::{Operands, problem};
use opscope_model::playground::Style;
use opscope_model::{Role, RowKind, Token, build, hex_words};
use opscope_source::{Assembler, Problem, Statement};

pub struct Line {
    pub kind: RowKind,
    pub name: &'static str,
    pub bytes: Vec<u8>,
    pub tokens: Vec<Token>,
}

/// Who wrote a line. decuda's text has known misreadings, and may come with the hex that it was printed from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Person,
    Decuda(Option<&'a [u8]>),
}

/// The type of a statement such as `d.u32 1, 2`, in lower case.
pub fn data_type(statement: Statement) -> Option<String> {
    let name = statement.text.starts_with(['d', 'D']).then(|| statement.split_name().0.text.to_ascii_lowercase())?;
    name.strip_prefix("d.").map(str::to_owned)
}

pub fn data(assembler: &mut Assembler, statement: Statement) -> Result<Line, Problem> {
    let (name, rest) = statement.split_name();
    assembler.highlight(name.span, Style::Directive);
    let codec = match data_type(statement).as_deref() {
        Some("u32" | "s32" | "b32") => ANY_WORD,
        Some("f32") => ANY_FLOAT,
        _ => return Err(Problem::error(name.span, "data is `d.u32`, `d.s32` or `d.f32`, or else `.byte` or `.short`")),
    };
    let (mut bytes, mut tokens) = (Vec::new(), Vec::new());
    for argument in rest.arguments() {
        // A bad number keeps its place, so that the addresses after it hold.
        let word = number(assembler, &codec, argument).unwrap_or_else(|problem| {
            assembler.report(problem);
            0
        });
        let span = [argument.span.start, argument.span.end].map(|offset| offset - statement.span.start);
        tokens.push(build!(Token { span, role: Role::Unknown, bit: bytes.len() as u32 * 8 + 31 }));
        bytes.extend(word.to_le_bytes());
    }
    match bytes.len() {
        0 => Err(Problem::error(statement.span, "expected a number")),
        ..=PAIR_BYTES if assembler.section().is_code => {
            Ok(Line { kind: RowKind::Instruction, name: RAW, bytes, tokens })
        }
        _ => Ok(Line { kind: RowKind::Data, name: "data", bytes, tokens: Vec::new() }),
    }
}

fn number(assembler: &Assembler, codec: &dyn Codec, argument: Statement) -> Result<u32, Problem> {
    let mut cursor = Cursor { text: argument.text, at: 0 };
    match codec.parse(&mut cursor, u32::BITS, &TeslaOperands { plain: Operands { assembler }, listed_target: None }) {
        Ok(word) if cursor.rest().is_empty() => Ok(word as u32),
        Err(Miss::Unfit { message, notes }) => Err(Problem::error(argument.span, message).with_notes(notes)),
        _ => Err(assembler.value(argument).err().unwrap_or(Problem::error(argument.span, "expected a 32-bit number"))),
    }
}

/// Encodes an instruction and reports its problems. A line with an error keeps its place with zeros.
pub fn instruction(chip: Chip, assembler: &mut Assembler, statement: Statement, origin: Origin) -> Line {
    let (correction, listed) = match origin {
        Origin::Person => (None, None),
        Origin::Decuda(listed) => (Some(corrected(statement.text)).filter(|text| text != statement.text), listed),
    };
    let (text, site) = (correction.as_deref().unwrap_or(statement.text), Site::at(assembler.address()));
    let scope = TeslaOperands { plain: Operands { assembler }, listed_target: listed.and_then(branch_target) };
    let mut instruction = match encode(chip, text, &scope) {
        Ok(instruction) => instruction,
        Err(failure) => {
            let hint = listed.map(|bytes| format!("the hex on this line is `{}`", decoded(chip, bytes, &site)));
            assembler.report(problem(assembler, statement, failure).with_notes(hint));
            let size = if text.to_ascii_lowercase().contains(".half") { WORD_BYTES } else { PAIR_BYTES };
            return Line { kind: RowKind::Error, name: "error", bytes: vec![0; size], tokens: Vec::new() };
        }
    };
    let mut is_misread = correction.is_some();
    if let Some(bytes) = listed.filter(|bytes| word_of(bytes) != instruction.word) {
        let word = word_of(bytes);
        if instruction.word == without_stray_bits(word) || instruction.word == as_shown(word) {
            is_misread |= instruction.word != without_stray_bits(word);
            instruction.word = word;
        } else {
            let words = hex_words(&bytes_of(instruction.word, instruction.size()), WORD_BYTES).join(" ");
            let message = format!("the text gives {words}, which is used in place of the hex on this line");
            let note = format!("the hex on this line is `{}`", decoded(chip, bytes, &site));
            assembler.report(Problem::warning(statement.span, message).with_notes([note]));
        }
    }
    let bytes = bytes_of(instruction.word, instruction.size());
    if is_misread {
        let message = format!("decuda prints this for what is really `{}`", decoded(chip, &bytes, &site));
        assembler.report(Problem::warning(statement.span, message));
    }
    for diagnostic in warnings(&instruction, text, &site) {
        assembler.report(Problem { span: statement.span, diagnostic: diagnostic.into() });
    }
    Line { kind: RowKind::Instruction, name: instruction.form.mnemonic, bytes, tokens: instruction.tokens }
}

fn decoded(chip: Chip, bytes: &[u8], site: &Site) -> String {
    let mut text = String::new();
    decode(chip, bytes, site, &mut text);
    text
}
