//! How operands and modifiers are written in LLVM's dialect.

mod buffer_format;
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

use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};
use std::ops::RangeInclusive;

/// Moves past `mark`, which must come next.
fn expect(cursor: &mut Cursor, mark: &str) -> Result<(), Miss> {
    if cursor.eat(mark) { Ok(()) } else { Err(Miss::unfit(format!("expected `{mark}` after this"))) }
}

/// Reads a number that must come next. `what` is what an error calls it.
fn bounded(cursor: &mut Cursor, scope: &dyn Scope, what: &str, range: RangeInclusive<i128>) -> Result<u64, Miss> {
    let (least, greatest) = (range.start(), range.end());
    match scope.integer(cursor) {
        Ok(number) if range.contains(&number) => Ok(number as u64),
        Ok(number) => Err(Miss::unfit(format!("{number} is out of range: {what} is from {least} to {greatest}"))),
        Err(Miss::Absent) => Err(Miss::unfit(format!("expected {what}, a number from {least} to {greatest}"))),
        Err(other) => Err(other),
    }
}

/// Moves past the first of `names` that comes next, and gives its position.
fn one_of(cursor: &mut Cursor, names: &[&str]) -> Option<u64> {
    names.iter().position(|name| !name.is_empty() && cursor.eat(name)).map(|index| index as u64)
}

/// Appends `text`, for a codec whose text assembles to `value`.
fn printed(out: &mut String, text: std::fmt::Arguments, value: u64) -> Option<u64> {
    std::fmt::Write::write_fmt(out, text).ok().map(|()| value)
}
