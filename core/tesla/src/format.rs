//! The five layouts of an instruction, which its lowest bits choose between.

use opscope_encoding::Word;

pub const WORD_BYTES: usize = 4;
/// Code is fetched in units of one long instruction or two short ones.
pub const PAIR_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Short,
    ShortControl,
    Long,
    Immediate,
    Control,
}

impl Format {
    pub fn of(word: u64) -> Format {
        match word & 3 {
            0 => Format::Short,
            2 => Format::ShortControl,
            3 => Format::Control,
            _ if word >> 32 & 3 == 3 => Format::Immediate,
            _ => Format::Long,
        }
    }

    /// In bytes.
    pub fn size(self) -> usize {
        if self.is_short() { WORD_BYTES } else { PAIR_BYTES }
    }

    pub fn is_short(self) -> bool {
        matches!(self, Format::Short | Format::ShortControl)
    }

    /// The bits that give the format.
    pub fn mask(self) -> Word {
        if self == Format::Immediate { 3 << 32 | 3 } else { 3 }
    }

    pub fn value(self) -> Word {
        match self {
            Format::Short => 0,
            Format::Long => 1,
            Format::ShortControl => 2,
            Format::Control => 3,
            Format::Immediate => 3 << 32 | 1,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Format::Short => "short form",
            Format::ShortControl => "short control form",
            Format::Long => "long form",
            Format::Immediate => "immediate form",
            Format::Control => "control form",
        }
    }
}

/// Up to eight bytes as a little-endian number.
pub fn word_of(bytes: &[u8]) -> u64 {
    bytes.iter().take(PAIR_BYTES).rev().fold(0, |word, byte| word << 8 | u64::from(*byte))
}

pub fn bytes_of(word: u64, size: usize) -> Vec<u8> {
    word.to_le_bytes().into_iter().take(size).collect()
}

/// Cuts whole words into instructions. The last may lack its second word.
pub fn split(mut code: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let size = Format::of((*code.first()?).into()).size().min(code.len() / WORD_BYTES * WORD_BYTES);
        let (instruction, rest) = code.split_at(size);
        code = rest;
        (size > 0).then_some(instruction)
    })
}
