//! Control words. Each 32-byte bundle starts with one, which holds a 21-bit slot for each of the three
//! instructions after it. A slot is written before its instruction as `wait:read:write:yield:stall`.

use opscope_encoding::codec::{Codec, Miss, Name, Scope, Site, Value};
use opscope_encoding::{Bits, Cursor, Field, Form, Opcode, Template, Word, bit, bits, field, hidden_when, names, seq};
use opscope_model::Role::Modifier;
use opscope_model::wording::{list, quoted};
use std::sync::LazyLock;

pub const BUNDLE_BYTES: usize = 32;
pub const WORD_BYTES: usize = 8;
pub const BARRIERS_COUNT: usize = 6;
pub const SLOT_WIDTH: u32 = 21;
/// Where an instruction's slot is kept in its [`Word`].
pub const SLOT: Bits = bits(64, 84);
pub const REUSE_BIT: u8 = 81;
/// `--:-:-:-:f`: the longest stall, which is safe after any instruction that needs no barrier.
pub const DEFAULT_SLOT: u64 = 0x7ff;
pub const DEFAULT_CONTROL: u64 = DEFAULT_SLOT | DEFAULT_SLOT << SLOT_WIDTH | DEFAULT_SLOT << (2 * SLOT_WIDTH);

/// The bits of a control word that belong to the instruction at `offset` in its section.
pub fn slot_bits(offset: usize) -> Bits {
    let index = (offset % BUNDLE_BYTES / WORD_BYTES).saturating_sub(1) as u8;
    SLOT.at(index * SLOT_WIDTH as u8)
}

/// `control` with the slot for the instruction at `offset` replaced.
pub fn with_slot(control: u64, offset: usize, slot: u64) -> u64 {
    let bits = slot_bits(offset);
    bits.with(Word::from(control), slot) as u64
}

/// The instruction at `offset` in bundled code, with its slot above it.
pub fn read_instruction(code: &[u8], offset: usize) -> Word {
    let word = |at: usize| code.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |bytes| u64::from_le_bytes(*bytes));
    Word::from(word(offset)) | SLOT.place(slot_bits(offset).get(word(offset - offset % BUNDLE_BYTES).into()))
}

pub fn write_instruction(code: &mut [u8], offset: usize, word: Word) {
    let start = offset - offset % BUNDLE_BYTES;
    let control = with_slot(read_instruction(code, start) as u64, offset, SLOT.get(word));
    for (at, word) in [(start, control), (offset, word as u64)] {
        code[at..][..WORD_BYTES].copy_from_slice(&word.to_le_bytes());
    }
}

/// The offsets of the instructions in `length` bytes of bundles.
pub fn instruction_offsets(length: usize) -> impl Iterator<Item = usize> {
    (0..length / WORD_BYTES).map(|index| index * WORD_BYTES).filter(|offset| offset % BUNDLE_BYTES != 0)
}

/// Whether a compiler could have written this control word.
pub fn is_plausible(control: u64) -> bool {
    let slot_is_plausible = |index: usize| {
        let word = SLOT.place(slot_bits(index * WORD_BYTES).get(control.into()));
        let (read, write) = (READ.bits.get(word), WRITE.bits.get(word));
        read != 6 && write != 6 && (read != write || read == 7) && REUSE.bits.get(word) < 8
    };
    control >> 63 == 0 && (1..=3).all(slot_is_plausible)
}

const BARRIERS: &[Name] = &[
    (7, "-", "none"),
    (0, "1", "barrier 1 (SB0)"),
    (1, "2", "barrier 2 (SB1)"),
    (2, "3", "barrier 3 (SB2)"),
    (3, "4", "barrier 4 (SB3)"),
    (4, "5", "barrier 5 (SB4)"),
    (5, "6", "barrier 6 (SB5)"),
    (6, "7", "barrier 7 (SB6), which no wait mask can name"),
];

pub const STALL: Field = field(
    "stall",
    bits(64, 67),
    Modifier,
    &Digits::Stall,
    "How many cycles pass before the warp's next instruction starts. Zero starts both together.",
);
pub const YIELD: Field = names(
    "yield",
    bit(68),
    "Lets other warps go first. The text shows Y when the bit is clear.",
    &[(0, "Y", "yes"), (1, "-", "no")],
);
pub const WRITE: Field = names(
    "write",
    bits(69, 71),
    "The barrier that is held until the result is written. The text counts from 1, and the hardware from 0.",
    BARRIERS,
);
pub const READ: Field = names(
    "read",
    bits(72, 74),
    "The barrier that is held until the sources have been read. The text counts from 1, and the hardware from 0.",
    BARRIERS,
);
pub const WAIT: Field = field(
    "wait",
    bits(75, 80),
    Modifier,
    &Digits::Wait,
    "The barriers that must be free before this instruction starts.",
);
pub const REUSE: Field = field(
    "reuse",
    bits(REUSE_BIT, 84),
    Modifier,
    &Digits::Reuse,
    "The source registers that stay in the operand cache for the next instruction, one bit for each source.",
);

/// The prefix. Its optional sixth part holds the reuse bits that no operand shows.
pub static PREFIX: LazyLock<Template> = LazyLock::new(|| Template::new(&PREFIX_FORM));

static PREFIX_FORM: LazyLock<Form> = LazyLock::new(|| Form {
    mnemonic: "a control prefix",
    variant: "",
    doc: "Schedules the instruction. The hardware does not check dependencies itself.",
    opcode: Opcode::default(),
    width: 0,
    priority: 0,
    syntax: seq![WAIT, ":", READ, ":", WRITE, ":", YIELD, ":", STALL, hidden_when(REUSE, 0, seq![":", REUSE])],
});

/// The length of the prefix that `text` starts with; zero if it has none.
pub fn prefix_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
        return 0;
    }
    // A colon after a bracket is part of an expression.
    let head = text.bytes().take_while(|byte| !b"<([?".contains(byte));
    let Some((colon, _)) = head.enumerate().filter(|(_, byte)| *byte == b':').last() else { return 0 };
    let mut cursor = Cursor { text, at: colon + 1 };
    if !cursor.eat("-") {
        cursor.word();
    }
    cursor.at
}

/// Hex digits with no `0x`.
#[derive(Clone, Copy, PartialEq)]
enum Digits {
    Wait,
    Stall,
    Reuse,
}

impl Codec for Digits {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        match (self, value.bits) {
            (Digits::Wait, 0) => out.push_str("--"),
            (Digits::Wait, bits) => {
                out.extend([bits >> 4, bits & 15].iter().filter_map(|&d| char::from_digit(d as u32, 16)))
            }
            (_, bits) => out.extend(char::from_digit(bits as u32, 16)),
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, _: &dyn Scope) -> Result<u64, Miss> {
        if *self == Digits::Wait && (cursor.eat("--") || cursor.eat("-")) {
            return Ok(0);
        }
        let word = cursor.word();
        // A stall of 10 to 15 can only be decimal.
        let radix = if *self == Digits::Stall && word.len() == 2 && word.starts_with('1') { 10 } else { 16 };
        match u64::from_str_radix(word, radix) {
            Ok(bits) if bits >> width == 0 => Ok(bits),
            _ if word.is_empty() => Err(Miss::Absent),
            _ => Err(Miss::unfit(format!("{} is not {}", quoted(word), self.kind()))),
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Digits::Wait => "a wait mask from 01 to 3f, or `--`",
            Digits::Stall => "a stall count from 0 to f",
            Digits::Reuse => "a reuse mask from 0 to f",
        }
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let chosen = |names: &[&'static str]| {
            let set: Vec<&str> =
                (0..).zip(names).filter(|(bit, _)| value.bits >> bit & 1 == 1).map(|(_, name)| *name).collect();
            list(&set, "and")
        };
        match (self, value.bits) {
            (Digits::Stall, 0) => "0: dual issue".to_owned(),
            (Digits::Stall, cycles) => opscope_model::wording::count(cycles as usize, "cycle"),
            (_, 0) => "none".to_owned(),
            (Digits::Wait, _) => format!("barrier {}", chosen(&["1", "2", "3", "4", "5", "6"])),
            (Digits::Reuse, _) => format!("{} source", chosen(&["first", "second", "third", "fourth"])),
        }
    }
}
