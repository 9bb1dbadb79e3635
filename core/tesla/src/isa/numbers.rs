//! How numbers are written: in hex, padded as decuda pads them.

use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Float, FloatFormat, Integer, Miss, Name, Scope, Site, Value};
use opscope_model::wording::quoted;
use std::fmt::Write;

/// In a field's meaning, this comes before the reason why the value is unlikely to work. The assembler warns of it.
pub const HAZARD: &str = "; beware: ";

const SINGLE: Float = Float { format: FloatFormat::Single, style: |_, _| {}, all_nans_quiet: false };

#[derive(Clone, Copy)]
pub struct Padded {
    integer: Integer,
    digits: usize,
    is_address: bool,
    /// What the number should be a multiple of, although the field can hold any.
    alignment: u64,
    /// What is known to be at some addresses.
    contents: &'static [Name],
}

impl Padded {
    pub const fn number(integer: Integer, digits: usize) -> Padded {
        Padded { integer, digits, is_address: false, alignment: 1, contents: &[] }
    }

    pub const fn address(integer: Integer, digits: usize) -> Padded {
        Padded { is_address: true, ..Padded::number(integer, digits) }
    }

    pub const fn aligned(self, alignment: u64) -> Padded {
        Padded { alignment, ..self }
    }

    pub const fn holding(self, contents: &'static [Name]) -> Padded {
        Padded { contents, ..self }
    }
}

pub const FOUR_DIGITS: Padded = Padded::number(Integer::UNSIGNED, 4);
pub const EIGHT_DIGITS: Padded = Padded::number(Integer::UNSIGNED, 8);

impl Codec for Padded {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let (number, digits) = (self.integer.number(value), self.digits);
        write!(out, "{}0x{:0digits$x}", if number < 0 { "-" } else { "" }, number.unsigned_abs() as u64).ok()?;
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if self.is_address && super::registers::WHOLE.parse(&mut { *cursor }, 7, scope) != Err(Miss::Absent) {
            cursor.eat("$");
            cursor.word();
            return Err(Miss::Unfit {
                message: "the hardware cannot use a `$r` register in this address: it adds only a number to an \
                          offset register"
                    .to_owned(),
                notes: vec!["`movsh.b32 $ofs1, $r1, 0` copies a register into an offset register".to_owned()],
            });
        }
        self.integer.store(scope.integer(cursor)?, width)
    }

    fn kind(&self) -> &'static str {
        if self.is_address { "an address" } else { "a number" }
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        let meaning = self.integer.meaning(value, site);
        match (value.bits % self.alignment, self.contents.iter().find(|name| name.0 == value.bits)) {
            (0, None) => meaning,
            (0, Some((_, name, what))) => format!("{meaning}, which holds {name}: {what}"),
            _ => format!("{meaning}{HAZARD}it is not a multiple of {}, the size of the access", self.alignment),
        }
    }
}

/// The 32 bits of the immediate form.
#[derive(Clone, Copy, PartialEq)]
pub enum Constant {
    /// An integer, or a float written as one: `1.5f`.
    Word,
    /// The operation reads only the low 16 bits.
    HalfWord,
    Float,
}

pub const ANY_WORD: Constant = Constant::Word;
pub const ANY_FLOAT: Constant = Constant::Float;

/// The decimal number or `inf` that comes next, without its sign and its exponent's digits.
fn literal<'a>(cursor: &Cursor<'a>) -> Option<&'a str> {
    let text = cursor.rest().trim_start_matches([' ', '\t', '+', '-']);
    let token = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '_')).next()?;
    let is_decimal = match token.as_bytes() {
        [b'0', b'x' | b'X' | b'b' | b'B', ..] => false,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => true,
        _ => ["inf", "nan"].iter().any(|name| token.eq_ignore_ascii_case(name)),
    };
    is_decimal.then_some(token)
}

impl Codec for Constant {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let is_short = *self == Constant::HalfWord;
        // A negative 16-bit number is stored with its sign extended.
        let bits = if is_short && value.bits < 0xffff_8000 { value.bits & 0xffff } else { value.bits };
        write!(out, "0x{bits:0digits$x}", digits = if is_short { 4 } else { 8 }).ok().map(|()| bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let literal = literal(cursor);
        if *self != Constant::HalfWord && literal.is_some_and(|text| !text.bytes().all(|byte| byte.is_ascii_digit())) {
            return SINGLE.parse(cursor, width, scope);
        }
        // Before a float's bit pattern, a minus is the instruction's own negate bit.
        if *self == Constant::Float && literal.is_none() && { *cursor }.eat("-") {
            return Err(Miss::Absent);
        }
        let number = scope.integer(cursor)?;
        match self {
            Constant::Float if literal.is_some() && number != 0 => Err(Miss::unfit(format!(
                "{} could be a number or a bit pattern: write `{number}.0f`, or the pattern in hex",
                quoted(&number.to_string())
            ))),
            Constant::HalfWord => {
                Integer::UNSIGNED.either_sign().extended_to(32).store(number, 16)?;
                Ok((number as u32).into())
            }
            _ => Integer::UNSIGNED.either_sign().store(number, width),
        }
    }

    fn kind(&self) -> &'static str {
        "a number"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        match self {
            Constant::Float => SINGLE.meaning(value, site),
            Constant::HalfWord => Integer::UNSIGNED.meaning(Value { bits: value.bits & 0xffff, ..value }, site),
            Constant::Word if value.signed() < 0 => format!("{:#x}, or {} if signed", value.bits, value.signed()),
            Constant::Word => Integer::UNSIGNED.meaning(value, site),
        }
    }
}

/// Bits that the hardware does not read, and that NVIDIA's compiler sets to this value.
pub struct Customary(pub u64);

impl Codec for Customary {
    fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
        Some(self.0)
    }

    fn parse(&self, _: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        Err(Miss::Absent)
    }

    fn kind(&self) -> &'static str {
        "nothing"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if value.bits == self.0 { "the usual value" } else { "not the usual value" }.to_owned()
    }

    fn blank(&self) -> Option<u64> {
        Some(self.0)
    }
}
