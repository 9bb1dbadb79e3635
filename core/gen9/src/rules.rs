//! What can be encoded but should not be run. Each is a warning, as in iga64.

use crate::isa::header::{MASK_CONTROL, SWITCH};
use crate::isa::operand::{DST, Operand, SRC0, SRC1};
use crate::isa::registers::{Bank, REGISTER_BYTES};
use crate::isa::types::TERNARY_TYPES;
use crate::isa::{Format, Row, row_of, ternary};
use crate::region::{Access, Region, source_count, visit_accesses};
use opscope_encoding::Word;
use opscope_model::{Role, Token};
use std::ops::Range;

/// Each rule that an instruction breaks, with the text to blame.
pub fn broken_by(word: Word, tokens: &[Token]) -> Vec<(Range<usize>, String)> {
    let Some(row) = row_of(word) else { return Vec::new() };
    let span = |is_blamed: &dyn Fn(&Token) -> bool| {
        let mut blamed = tokens.iter().filter(|token| is_blamed(token));
        blamed.next().map_or(0..0, |first| first.span[0]..blamed.next_back().unwrap_or(first).span[1])
    };
    let mut broken = Vec::new();
    visit_accesses(
        word,
        #[inline(always)]
        |access| {
            let mut blame = |rule| broken.push((span(&|token| holds(access.operand, token.bit)), rule));
            if access.is_source
                && row.format != Format::Wait
                && let Some(rule) = region_rule(access.region, access.bank)
            {
                blame(rule);
            }
            if let Some(rule) = access.bank.and_then(|bank| register_rule(&access, bank, word)) {
                blame(rule);
            }
        },
    );
    if let Some(rule) = type_rule(row, word) {
        let is_operand = |token: &Token| matches!(token.role, Role::Destination | Role::Source | Role::Immediate);
        broken.push((span(&is_operand), format!("{} {rule}", row.mnemonic)));
    }
    if row.format == Format::Jump && !tokens.iter().any(|token| token.bit == MASK_CONTROL.bits.first()) {
        broken.push((span(&|token| token.role == Role::Opcode), "jmpi needs `(W)`, so it is added".to_owned()));
    }
    broken
}

/// Whether this is the first bit of the operand's register or of its type, between which all its text lies.
fn holds(operand: &Operand, bit: u32) -> bool {
    bit == operand.register.bits.first() || bit == operand.kind.bits.first()
}

#[inline(always)]
fn region_rule(region: Region, bank: Option<&Bank>) -> Option<String> {
    let Region { channels, kind, offset, shape: [vertical, width, horizontal] } = region;
    let next_row = width * horizontal;
    Some(if channels * kind.bytes() > 2 * REGISTER_BYTES {
        format!("{channels} channels of `{}` are more than the 64 bytes that an instruction can work on", kind.name())
    } else if channels == 1 && region.shape != [0, 1, 0] {
        "with one channel, the region must be `<0;1,0>`".to_owned()
    } else if width > channels {
        format!("a row of {width} is wider than the instruction's {channels} channels")
    } else if width == channels && horizontal != 0 && vertical != next_row {
        format!("when one row holds all channels, the vertical stride must be the row's length, {next_row}")
    } else if vertical == 0 && horizontal == 0 && width != 1 {
        "when both strides are 0, the width must be 1".to_owned()
    } else if bank.is_none() && offset + (next_row - horizontal) * kind.bytes() >= REGISTER_BYTES {
        "a row runs into the next register, which only the vertical stride may do".to_owned()
    } else {
        return None;
    })
}

fn register_rule(access: &Access, bank: &Bank, word: Word) -> Option<String> {
    let Region { offset, kind, .. } = access.region;
    let bytes = bank.bytes(access.operand.register.bits.get(word));
    Some(if offset * if bank.is_unscaled() { kind.bytes() } else { 1 } >= bytes {
        format!("this subregister lies past the register's {bytes} bytes")
    } else if kind.bytes() < bank.grain {
        format!("this register is read and written {} bytes at a time, and `{}` is smaller", bank.grain, kind.name())
    } else if !access.is_source && bank.needs_switch && SWITCH.bits.get(word) == 0 {
        "the hardware does not track writes to this register, so the instruction needs `{Switch}`".to_owned()
    } else {
        return None;
    })
}

/// As in iga64, one source that goes with the destination is enough.
fn type_rule(row: &Row, word: Word) -> Option<&'static str> {
    let count = source_count(word);
    let (destination, sources) = match row.format {
        Format::Ternary | Format::TernaryMacro => (
            TERNARY_TYPES.get(ternary::DST_TYPE.bits.get(word))?,
            ternary::SOURCES.each_ref().map(|each| each.type_in(word)),
        ),
        _ => (
            DST.type_in(word)?,
            [SRC0.operand.type_in(word).filter(|_| count > 0), SRC1.operand.type_in(word).filter(|_| count > 1), None],
        ),
    };
    sources.into_iter().flatten().try_fold(None, |_, source| row.takes.broken_by(destination, source).map(Some))?
}
