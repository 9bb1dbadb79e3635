use crate::{Bits, Node, Word};

/// The bits that identify a form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Opcode {
    pub mask: Word,
    pub value: Word,
}

impl Opcode {
    #[inline]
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

/// A group of forms that one opcode field tells apart, for a map of opcodes.
#[derive(Clone)]
pub struct Encoding {
    pub name: String,
    /// The bits that all of its forms share.
    pub prefix: Opcode,
    pub field: Bits,
    /// The bits that manuals and emulators give as the opcode's number.
    pub number: Bits,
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

impl Form {
    /// The mnemonic and its operands by name, without any guard before it.
    pub fn usage(&self) -> String {
        let outline = self.syntax.outline();
        outline.find(self.mnemonic).map_or(outline.as_str(), |start| &outline[start..]).to_owned()
    }
}
