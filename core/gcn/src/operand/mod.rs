//! How operands and modifiers are written. What only CLRX's dialect has is in `clrx`.

mod buffer_format;
pub mod clrx;
mod constant;
mod lanes;
mod message;
mod modifier;
mod number;
mod register;
mod source;

pub use buffer_format::BufferFormat;
pub use constant::{Literal, Type};
pub use lanes::{DppControl, Swizzle};
pub use message::{IndexMode, Message};
pub use modifier::{BitList, Counter, Implied, Keyword, Switch};
pub use number::{Branch, Components, Indexed, NameOrNumber, Number, Style};
pub use register::{M0, Register, STATUS, VCC, VGPR, read_register};
pub use source::{CompareResult, Operand, takes};

use crate::device::Device;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};
use opscope_model::digits::{push_decimal, push_signed_hex};
use std::ops::RangeInclusive;

/// The switches of a scope.
pub mod reading {
    pub const CLRX: u8 = 1;
    /// A number that is too large for its field loses its high bits.
    pub const CUTS: u8 = 2;
    /// Only the lowest bit of a modifier's parameter counts.
    pub const OLD_PARAMETERS: u8 = 4;
    /// Floats are stored as CLRX 0.1.2 stored them.
    pub const OLD_FLOATS: u8 = 8;
    /// No constant is inline.
    pub const LITERALS: u8 = 16;
}

fn reads(scope: &dyn Scope, switch: u8) -> bool {
    scope.switches() & switch != 0
}

/// LLVM lets a comma come before a modifier.
fn skip_comma(cursor: &mut Cursor, scope: &dyn Scope) {
    if cursor.rest().starts_with(',') && !reads(scope, reading::CLRX) {
        cursor.at += 1;
    }
}

/// Moves past `mark`, which must come next.
fn expect(cursor: &mut Cursor, mark: &str) -> Result<(), Miss> {
    if cursor.eat(mark) { Ok(()) } else { Err(Miss::unfit(format!("expected `{mark}` after this"))) }
}

/// Reads a number that must come next. `what` is what an error calls it.
fn bounded(cursor: &mut Cursor, scope: &dyn Scope, what: &str, range: RangeInclusive<i128>) -> Result<u64, Miss> {
    let (least, greatest) = (range.start(), range.end());
    match scope.integer(cursor) {
        Ok(number) if range.contains(&number) => Ok(number as u64),
        Ok(number) if reads(scope, reading::CUTS) && *least == 0 && greatest & (greatest + 1) == 0 => {
            Ok((number & greatest) as u64)
        }
        Ok(number) => Err(Miss::unfit(format!("{number} is out of range: {what} is from {least} to {greatest}"))),
        Err(Miss::Absent) => Err(Miss::unfit(format!("expected {what}, a number from {least} to {greatest}"))),
        Err(other) => Err(other),
    }
}

/// Moves past the first of `names` that comes next, and gives its position.
fn one_of(cursor: &mut Cursor, names: &[&str]) -> Option<u64> {
    names.iter().position(|name| !name.is_empty() && cursor.eat(name)).map(|index| index as u64)
}

/// Whether a constant may come next, and not a register or a modifier round one.
fn may_be_constant(mut cursor: Cursor, device: &Device, scope: &dyn Scope) -> bool {
    cursor.eat("-");
    let is_modified = |mut cursor: Cursor| ["neg(", "abs(", "sext(", "|"].iter().any(|opening| cursor.eat(opening));
    let before = cursor;
    cursor.byte().is_some_and(|byte| byte.is_ascii_digit())
        || (read_register(&mut cursor, device, scope) == Err(Miss::Absent) && !is_modified(before))
}

fn print_decimal(out: &mut String, number: i128) {
    out.extend((number < 0).then_some('-'));
    push_decimal(out, number.unsigned_abs() as u64);
}

/// Appends `text`, for a codec whose text assembles to `value`.
fn printed(out: &mut String, text: std::fmt::Arguments, value: u64) -> Option<u64> {
    std::fmt::Write::write_fmt(out, text).ok().map(|()| value)
}
