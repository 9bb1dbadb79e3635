//! How registers and other numbered things are written.

use super::numbers::HAZARD;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};
use opscope_model::wording::quoted;
use std::fmt::Write;

/// A prefix and a number, as in `$r12` and `c3`.
pub struct Numbered {
    prefix: &'static str,
    kind: &'static str,
    /// What there is to say about a number, after its text.
    remark: fn(u64) -> String,
}

const fn numbered(prefix: &'static str, kind: &'static str) -> Numbered {
    Numbered { prefix, kind, remark: |_| String::new() }
}

pub const WHOLE: Numbered = numbered("$r", "a register");
pub const PAIR: Numbered = Numbered { remark: |first| run(first, 2), ..WHOLE };
pub const QUAD: Numbered = Numbered { remark: |first| run(first, 4), ..WHOLE };
pub const PREDICATE: Numbered = numbered("$p", "a predicate register");
pub const OUTPUT: Numbered = Numbered {
    remark: |number| if number == DISCARD { ": the result is thrown away" } else { "" }.to_owned(),
    ..numbered("$o", "an output register")
};
pub const OFFSET: Numbered = Numbered {
    remark: |number| if number == 0 { ", which is always 0" } else { "" }.to_owned(),
    ..numbered("$ofs", "an offset register")
};
pub const STEPPED_OFFSET: Numbered = Numbered {
    remark: |number| match number {
        0 | 5 | 6 => format!("{HAZARD}it cannot be written, so the hardware refuses `+=` on it"),
        _ => String::new(),
    },
    ..OFFSET
};
pub const CONSTANT_SPACE: Numbered = numbered("c", "a constant such as `c0[0x10]`");
pub const GLOBAL_SPACE: Numbered = numbered("g", "a global space such as `g3`");
pub const TEXTURE: Numbered = numbered("$tex", "a texture");
pub const SAMPLER: Numbered = numbered("$smp", "a sampler");
pub const HALF: Half = Half { prefix: "$r", kind: "a half register" };
pub const HALF_OUTPUT: Half = Half { prefix: "$o", kind: "a half output register" };

/// The output register that keeps nothing.
pub const DISCARD: u64 = 127;

fn run(first: u64, length: u64) -> String {
    let hazard = format!("{HAZARD}the hardware needs the first register's number to be a multiple of {length}");
    format!(" to $r{}{}", first + length - 1, if first.is_multiple_of(length) { "" } else { &hazard })
}

/// Takes the prefix and its number, which saturates.
fn take_number(cursor: &mut Cursor, prefix: &str) -> Result<u64, Miss> {
    cursor.skip_spaces();
    let (head, rest) = cursor.rest().split_at_checked(prefix.len()).ok_or(Miss::Absent)?;
    if !head.eq_ignore_ascii_case(prefix) || !rest.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(Miss::Absent);
    }
    cursor.at += prefix.len();
    let digits = Some(cursor.word()).filter(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
    Ok(digits.ok_or(Miss::Absent)?.parse().unwrap_or(u64::MAX))
}

fn take_half(cursor: &mut Cursor) -> Option<u64> {
    (0..).zip(HALVES).find(|(_, text)| cursor.eat(text)).map(|(half, _)| half)
}

const HALVES: [&str; 2] = [".lo", ".hi"];

fn token(cursor: &Cursor, start: usize) -> String {
    quoted(cursor.text.get(start..cursor.at).unwrap_or("").trim())
}

impl Codec for Numbered {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        write!(out, "{}{}", self.prefix, value.bits).ok().map(|()| value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let (start, prefix, last) = (cursor.at, self.prefix, (1 << width) - 1);
        let number = take_number(cursor, prefix)?;
        if matches!(prefix, "$r" | "$o") && take_half(cursor).is_some() {
            let half = token(cursor, start);
            return Err(Miss::unfit(format!("{half} is half a register, and this operand takes a whole one")));
        }
        if number > last {
            let token = token(cursor, start);
            return Err(Miss::unfit(format!("{token} is out of range: here it is {prefix}0 to {prefix}{last}")));
        }
        Ok(number)
    }

    fn kind(&self) -> &'static str {
        self.kind
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        format!("{}{}{}", self.prefix, value.bits, (self.remark)(value.bits))
    }
}

/// Sixteen bits of a register. The lowest bit of the field picks the half.
pub struct Half {
    prefix: &'static str,
    kind: &'static str,
}

impl Codec for Half {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        write!(out, "{}{}{}", self.prefix, value.bits / 2, HALVES[value.bits as usize % 2]).ok().map(|()| value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let (start, prefix, last) = (cursor.at, self.prefix, (1 << (width - 1)) - 1);
        let number = take_number(cursor, prefix)?;
        let fault = match take_half(cursor) {
            Some(half) if number <= last => return Ok(number * 2 + half),
            Some(_) => format!("is out of range: here it is {prefix}0.lo to {prefix}{last}.hi"),
            None => "is a whole register, and this operand takes a half: add `.lo` or `.hi`".to_owned(),
        };
        Err(Miss::unfit(format!("{} {fault}", token(cursor, start))))
    }

    fn kind(&self) -> &'static str {
        self.kind
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        format!("the {} half of {}{}", ["low", "high"][value.bits as usize % 2], self.prefix, value.bits / 2)
    }
}
