//! The 8-byte form. Register numbers are copied, and each other group of fields is an index into a table.

mod explain;
mod summaries;
mod tables;

use crate::isa::header::COMPACTED;
use crate::isa::operand::{SRC0, SRC1};
use crate::isa::{Format, OPCODE, row_of};
use crate::region::source_count;
use opscope_encoding::{Bits, Word, bit, bits, ranges};
use opscope_model::Role;

pub use explain::describe;

pub const COMPACT_WIDTH: u32 = 64;
const IMMEDIATE_BITS: u32 = 13;

/// A field of the 64 bits, and the bits of the 128 that it gives.
#[derive(Clone, Copy)]
struct Part {
    name: &'static str,
    bits: Bits,
    supplies: Bits,
    rule: Rule,
}

#[derive(Clone, Copy)]
enum Rule {
    Copied,
    SignExtended,
    Indexed(&'static Lookup),
}

struct Lookup {
    name: &'static str,
    role: Role,
    rows: &'static [u64],
    /// A row in a few words, from the bits that it gives and their mask.
    summary: fn(Word, Word) -> String,
    doc: &'static str,
}

const fn copied(name: &'static str, own: Bits, first: u8) -> Part {
    Part { name, bits: own, supplies: own.at(first), rule: Rule::Copied }
}

const fn indexed(name: &'static str, own: Bits, supplies: Bits, lookup: &'static Lookup) -> Part {
    Part { name, bits: own, supplies, rule: Rule::Indexed(lookup) }
}

const CONTROL: Lookup = Lookup {
    name: "control",
    role: Role::Modifier,
    rows: tables::CONTROL,
    summary: summaries::control,
    doc: "Picks one of 32 common combinations of execution size, predicate, saturation and options.",
};
const DATA_TYPE: Lookup = Lookup {
    name: "data type",
    role: Role::Destination,
    rows: tables::DATA_TYPE,
    summary: summaries::data_types,
    doc: "Picks one of 32 common combinations of the operands' types and register files, and the destination's stride.",
};
const SUBREGISTER: Lookup = Lookup {
    name: "subregister",
    role: Role::Source,
    rows: tables::SUBREGISTER,
    summary: summaries::subregisters,
    doc: "Picks one of 32 common combinations of the bytes at which the operands start in their registers.",
};
const SOURCE: Lookup = Lookup {
    name: "source",
    role: Role::Source,
    rows: tables::SOURCE,
    summary: summaries::source,
    doc: "Picks one of 32 common combinations of a source's region, modifier and address mode.",
};
const TERNARY_CONTROL: Lookup = Lookup {
    name: "three-source control",
    rows: tables::TERNARY_CONTROL,
    summary: summaries::ternary_control,
    doc: "Picks one of 4 combinations of execution size and mask. None has a predicate or a condition.",
    ..CONTROL
};
const TERNARY_SOURCE: Lookup = Lookup {
    name: "three-source operand",
    rows: tables::TERNARY_SOURCE,
    summary: summaries::ternary_operands,
    doc: "Picks which source is negated, if any. All 4 rows have :f operands, no swizzle, and a destination at byte 0.",
    ..SOURCE
};

/// Parts that go together, with the work on each written out, so that their shifts and masks are constants.
struct Parts {
    list: &'static [Part],
    expand: fn(Word) -> Word,
    compact: fn(Word, &mut Fit),
}

/// What the parts so far have made of a word.
struct Fit {
    compacted: Word,
    /// Bits that are set, and that no part gives.
    lost: Word,
    has_misfit: bool,
}

macro_rules! parts {
    ($($part:expr),* $(,)?) => {
        Parts {
            list: &[$($part),*],
            expand: |compacted| 0 $(| const { &$part }.expand(compacted))*,
            compact: |word, fit| { $(const { &$part }.fit(word, fit);)* },
        }
    };
}

const OPERATION: Part = copied("opcode", OPCODE, 0);
const SIZE: Part = copied(COMPACTED.name, COMPACTED.bits, 29);

/// What an instruction with one or two sources always has.
static BASIC: Parts = parts![
    OPERATION,
    indexed("ControlIndex", bits(8, 12), bit(8).and(34, 34).and(9, 10).and(12, 23).and(31, 33), &CONTROL),
    indexed("DataTypeIndex", bits(13, 17), bits(35, 46).and(89, 94).and(61, 63), &DATA_TYPE),
    copied("Dst.RegNum", bits(40, 47), 53),
    copied("Src0.RegNum", bits(48, 55), 69),
    indexed("Src0Index", bits(30, 34), bits(77, 88), &SOURCE),
    copied("CondModifier", bits(24, 27), 24),
    copied("AccWrCtrl", bit(23), 28),
    copied("DebugCtrl", bit(7), 30),
    SIZE,
];
/// With no second register, the top of a subregister row goes unused.
const TWO_SUBREGISTERS: Part = indexed("SubRegIndex", bits(18, 22), bits(48, 52).and(64, 68), &SUBREGISTER);
const SECOND_REGISTER: Part = copied("Src1.RegNum", bits(56, 63), 101);
const SECOND_INDEX: Part = indexed("Src1Index", bits(35, 39), bits(109, 120), &SOURCE);
static WITH_ONE_REGISTER: Parts = parts![TWO_SUBREGISTERS, SECOND_REGISTER, SECOND_INDEX];
static WITH_TWO_REGISTERS: Parts = parts![
    Part { supplies: TWO_SUBREGISTERS.supplies.and(96, 100), ..TWO_SUBREGISTERS },
    SECOND_REGISTER,
    SECOND_INDEX
];
static WITH_IMMEDIATE: Parts = parts![
    TWO_SUBREGISTERS,
    Part { name: "Imm", bits: bits(56, 63).and(35, 39), supplies: bits(96, 127), rule: Rule::SignExtended },
];
static TERNARY: Parts = parts![
    OPERATION,
    indexed("ControlIndex", bits(8, 9), bits(8, 28).and(32, 36), &TERNARY_CONTROL),
    indexed(
        "SourceIndex",
        bits(10, 11),
        bits(37, 55).and(65, 72).and(86, 93).and(107, 114).and(83, 84).and(104, 105).and(125, 126),
        &TERNARY_SOURCE,
    ),
    copied("Dst.RegNum", bits(12, 18), 56),
    copied("Src0.RegNum", bits(43, 49), 76),
    copied("Src0.SubRegNum", bits(34, 36), 73),
    copied("Src0.RepCtrl", bit(28), 64),
    copied("Src1.RegNum", bits(50, 56), 97),
    copied("Src1.SubRegNum", bits(37, 39), 94),
    copied("Src1.RepCtrl", bit(32), 85),
    copied("Src2.RegNum", bits(57, 63), 118),
    copied("Src2.SubRegNum", bits(40, 42), 115),
    copied("Src2.RepCtrl", bit(33), 106),
    copied("Saturate", bit(31), 31),
    copied("DebugCtrl", bit(30), 30),
    SIZE,
];

static NONE: Parts = Parts { list: &[], expand: |_| 0, compact: |_, _| {} };

impl Part {
    #[inline(always)]
    fn expand(&self, compacted: Word) -> Word {
        let value = self.bits.get_unrolled(compacted);
        self.supplies.place_unrolled(match self.rule {
            Rule::Copied => value,
            Rule::SignExtended => ((value as i64) << (64 - IMMEDIATE_BITS) >> (64 - IMMEDIATE_BITS)) as u64,
            Rule::Indexed(lookup) => lookup.rows[value as usize],
        })
    }

    #[inline(always)]
    fn fit(&self, word: Word, fit: &mut Fit) {
        let bits = self.compact(word);
        fit.compacted |= bits.unwrap_or(0);
        fit.lost &= !self.supplies.place_unrolled(u64::MAX);
        fit.has_misfit |= bits.is_none();
    }

    /// The first value that gives these bits of `word`.
    #[inline(always)]
    fn compact(&self, word: Word) -> Option<Word> {
        let wanted = self.supplies.get_unrolled(word);
        Some(
            self.bits.place_unrolled(match self.rule {
                Rule::Copied => wanted,
                Rule::SignExtended => (self.supplies.get_unrolled(self.expand(self.bits.place_unrolled(wanted)))
                    == wanted)
                    .then_some(wanted)?,
                Rule::Indexed(lookup) => {
                    let used = u64::MAX >> (64 - self.supplies.width());
                    lookup.rows.iter().position(|row| row & used == wanted)? as u64
                }
            }),
        )
    }

    fn misfit(&self, word: Word) -> String {
        match self.rule {
            Rule::Indexed(lookup) => {
                let wanted = (lookup.summary)(word, self.supplies.mask());
                format!("the {} table ({}) has no row for {wanted}", lookup.name, self.name)
            }
            _ => format!(
                "the immediate is stored as {:#X}, which is no sign-extended 13-bit number",
                self.supplies.get(word)
            ),
        }
    }
}

pub fn has_compact_form(word: Word) -> bool {
    use Format::{Binary, Jump, Math, Return, Ternary, TernaryMacro, Unary, Wait};
    row_of(word)
        .is_some_and(|row| matches!(row.format, Unary | Binary | Math | Ternary | TernaryMacro | Jump | Return | Wait))
}

/// The parts that the opcode calls for.
fn first_parts(word: Word) -> &'static Parts {
    if row_of(word).is_some_and(|row| matches!(row.format, Format::Ternary | Format::TernaryMacro)) {
        &TERNARY
    } else {
        &BASIC
    }
}

/// The parts that follow from the data types, which the first parts give.
fn last_parts(word: Word) -> &'static Parts {
    let has_second = match row_of(word).map(|row| row.format) {
        Some(Format::Ternary | Format::TernaryMacro) => return &NONE,
        format => format == Some(Format::Jump) || source_count(word) == 2,
    };
    let is_immediate = if has_second { SRC1.operand.is_immediate(word) } else { SRC0.operand.is_immediate(word) };
    match (is_immediate, has_second) {
        (true, _) => &WITH_IMMEDIATE,
        (false, true) => &WITH_TWO_REGISTERS,
        (false, false) => &WITH_ONE_REGISTER,
    }
}

fn parts(word: Word) -> impl Iterator<Item = &'static Part> {
    first_parts(word).list.iter().chain(last_parts(word).list)
}

fn stored_parts(compacted: Word) -> impl Iterator<Item = &'static Part> {
    parts(expand(compacted))
}

/// The 128 bits that 64 stand for. Bit 29 stays set.
pub fn expand(compacted: Word) -> Word {
    let first = (first_parts(compacted).expand)(compacted);
    first | (last_parts(first).expand)(compacted)
}

/// An instruction that cannot be compacted.
pub struct Misfit(Word);

impl Misfit {
    /// One for each thing that does not fit.
    pub fn reasons(&self) -> Vec<String> {
        let word = self.0;
        let lost = |&[low, _]: &[u32; 2]| match low {
            11 => "the control table (ControlIndex) has only offsets that are multiples of 8".to_owned(),
            47 | 95 | 121 => "the 8-byte form has no bit for the sign of an address offset".to_owned(),
            _ => format!("the 8-byte form has no room for bit {low}"),
        };
        if !has_compact_form(word) {
            return vec![format!("{} has no 8-byte form", row_of(word).map_or("this opcode", |row| row.mnemonic))];
        }
        let unsupplied = parts(word).fold(word, |left, part| left & !part.supplies.mask());
        let misfits = parts(word).filter(|part| part.compact(word).is_none()).map(|part| part.misfit(word));
        misfits.chain(ranges(unsupplied).first().map(lost)).collect()
    }
}

/// The 64 bits that expand to `word`. With a misfit, the parts that do not fit are zero.
pub fn compact(word: Word) -> (Word, Option<Misfit>) {
    let word = word | COMPACTED.bits.mask();
    let mut fit = Fit { compacted: 0, lost: word, has_misfit: !has_compact_form(word) };
    (first_parts(word).compact)(word, &mut fit);
    (last_parts(word).compact)(word, &mut fit);
    (fit.compacted, (fit.has_misfit || fit.lost != 0).then_some(Misfit(word)))
}
