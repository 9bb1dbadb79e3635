use crate::{Diagnostic, Role, Window};
use serde::{Deserialize, Serialize};

/// What a [`Row`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RowKind {
    #[default]
    Instruction,
    /// Bytes that the format puts between instructions, such as a Maxwell control word.
    Framing,
    /// Instructions that the assembler added as filler.
    Padding,
    /// Data that has fields, such as a kernel descriptor.
    Record,
    Data,
    /// Zeros that keep the place of a line with an error.
    Error,
}

/// A piece of source text that stands for a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Token {
    /// Half-open byte offsets in the source.
    pub span: [usize; 2],
    pub role: Role,
    /// One bit of the field, counted over the instruction and then its further layouts.
    pub bit: u32,
}

/// One instruction, or other run of bytes, in assembled code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    pub kind: RowKind,
    /// Where its bytes start in [`Assembly::code`].
    pub offset: usize,
    pub size: usize,
    /// Its address, which starts again in each kernel.
    pub address: u64,
    /// The mnemonic, or a word for what the bytes are.
    pub name: String,
    /// Half-open byte offsets of the statement in the main source that made it.
    pub span: Option<[usize; 2]>,
    pub tokens: Vec<Token>,
}

/// The result of assembling. Good lines have their bytes even when others have errors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assembly {
    /// The name of the target that was used.
    pub target: String,
    /// The code of every kernel, one after another.
    pub code: Vec<u8>,
    /// The bytes of the sections that are not code. The offsets of their rows count on from the end of `code`.
    pub data: Vec<u8>,
    /// The container file, if a format other than `raw` was chosen and there were no errors.
    pub container: Option<Vec<u8>>,
    pub rows: Vec<Row>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Assembly {
    /// The bytes of one of this assembly's rows.
    pub fn bytes_of(&self, row: &Row) -> &[u8] {
        self.bytes_at(row.offset, row.size)
    }

    pub(crate) fn bytes_at(&self, offset: usize, size: usize) -> &[u8] {
        let (bytes, offset) = match offset.checked_sub(self.code.len()) {
            Some(offset) => (&self.data, offset),
            None => (&self.code, offset),
        };
        bytes.get(offset..).and_then(|rest| rest.get(..size)).unwrap_or(&[])
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// The result of disassembling.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Disassembly {
    /// The name of the target that was used.
    pub target: String,
    /// Source that assembles to the same bytes.
    pub source: String,
    /// What the input was taken for.
    pub detected: String,
    /// What the input seems to wrap its code in, and the part that is code.
    pub wrapping: Option<(String, Window)>,
    /// Warnings, such as for a cut-off instruction.
    pub diagnostics: Vec<Diagnostic>,
}
