use serde::{Deserialize, Serialize};

/// What a text is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    #[default]
    Assembly,
    Hex,
    Python,
    Flint,
}

impl Language {
    pub const ALL: [Language; 4] = [Language::Assembly, Language::Hex, Language::Python, Language::Flint];

    /// The language as links spell it.
    pub fn name(self) -> &'static str {
        ["asm", "hex", "python", "flint"][self as usize]
    }

    /// Whether it is compiled.
    pub fn is_kernel(self) -> bool {
        matches!(self, Language::Python | Language::Flint)
    }
}

/// How to take input that holds machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reading {
    /// Tell containers, listings, hex text and raw code apart by their look.
    #[default]
    Auto,
    /// The input is the code itself.
    Raw,
    /// Hex text whose digits are in memory order.
    Bytes,
    /// Hex text in which each number is a little-endian word.
    Words,
}

impl Reading {
    /// The reading as `--from` and links spell it.
    pub fn name(self) -> &'static str {
        match self {
            Reading::Auto => "auto",
            Reading::Raw => "raw",
            Reading::Bytes => "bytes",
            Reading::Words => "words",
        }
    }

    /// The inverse of [`Reading::name`].
    pub fn from_name(name: &str) -> Option<Self> {
        [Reading::Auto, Reading::Raw, Reading::Bytes, Reading::Words].into_iter().find(|each| each.name() == name)
    }
}

/// The part of a dump that is code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// Bytes to skip.
    pub offset: u64,
    /// Bytes to take; all that are left by default.
    pub length: Option<u64>,
    /// The address of the first byte taken.
    pub base: u64,
}

/// A file as text: UTF-16 if it starts with that byte-order mark, or else UTF-8.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

/// Whether a decoded file is text rather than machine code.
pub fn is_text(decoded: &str) -> bool {
    // Text may have a stray control character, or a comment in a legacy code page. Code is full of both.
    let oddness = |c: char| if c == '\u{fffd}' { 4 } else { 16 * usize::from(c.is_control() && !c.is_whitespace()) };
    // With no early exit, the compiler checks many bytes at once.
    let is_plain = decoded.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~' | b'\t'..=b'\r'));
    is_plain || decoded.chars().map(oddness).sum::<usize>() <= decoded.chars().count()
}

/// A decimal number, or a hex one after `0x`.
pub fn parse_number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}
