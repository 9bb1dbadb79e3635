use crate::{Node, Word};

/// The bits that identify a form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Opcode {
    pub mask: Word,
    pub value: Word,
}

impl Opcode {
    pub fn matches(&self, word: Word) -> bool {
        word & self.mask == self.value
    }

    /// Whether some word matches both.
    pub fn overlaps(&self, other: &Opcode) -> bool {
        (self.value ^ other.value) & self.mask & other.mask == 0
    }

    /// The bit that tokens of the opcode point at.
    pub(crate) fn token_bit(&self) -> u32 {
        self.mask.checked_ilog2().unwrap_or(0)
    }
}

/// One way to encode an instruction: the whole description that every direction reads.
#[derive(Clone)]
pub struct Form {
    pub mnemonic: &'static str,
    /// What sets it apart from the mnemonic's other forms, such as `immediate form`. May be empty.
    pub variant: &'static str,
    /// What the instruction does, as a sentence.
    pub doc: &'static str,
    pub opcode: Opcode,
    /// In bits.
    pub width: u32,
    /// Where opcodes overlap, the higher priority decodes.
    pub priority: u8,
    /// The whole text, mnemonic included.
    pub syntax: Node,
}
