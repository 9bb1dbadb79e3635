//! Numbers in the instruction, as iga64 spells them.

use super::codecs::starts_with_register;
use super::operand::{IMMEDIATE_FILE, Operand, SRC0, SRC1};
use super::prelude::*;
use super::types::{IMMEDIATE_TYPES, Type};
use half::f16;
use opscope_encoding::codec::{Float, FloatFormat, Integer, RESERVED};
use opscope_model::wording::quoted;

pub const IMM32: Field = field(
    "Imm",
    bits(96, 127),
    Role::Immediate,
    &Immediate,
    "A number that every channel gets, or a packed vector. A 16-bit number is stored twice.",
);
const IMM64: Field =
    IMM32.over(bits(64, 127)).doc("A 64-bit number. It takes the room of both sources, so there can be only one.");

/// The last source as a number and its type. Only a first source has room for 64 bits.
pub fn immediate(operand: &Operand) -> Node {
    let kind = operand.kind.with(&IMMEDIATE_TYPES);
    let is_wide = |number| IMMEDIATE_TYPES.get(number).is_some_and(|kind| kind.bytes() == 8);
    let wide = seq![require(kind.bits, is_wide, "this is no 64-bit type"), IMM64];
    let number = if kind.bits == SRC0.operand.kind.bits { either![wide, IMM32] } else { IMM32.into() };
    seq![operand.file.is(IMMEDIATE_FILE), number, kind]
}

/// A label with no type, which stands for its address.
pub fn address(operand: &Operand) -> Node {
    seq![operand.file.is(IMMEDIATE_FILE), IMM32.with(&Address), operand.kind.is(IMMEDIATE_TYPES.number(Type::Ud))]
}

struct Address;

impl Codec for Address {
    fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
        None
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let is_name = cursor.rest().starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '.');
        match is_name && !starts_with_register(cursor.rest()) && !cursor.rest().contains(':') {
            true => Integer::UNSIGNED.parse(cursor, width, scope),
            false => Err(Miss::Absent),
        }
    }

    fn kind(&self) -> &'static str {
        Immediate.kind()
    }
}

struct Immediate;

/// The type of the immediate, if the field has room for it, and the bits that it uses.
fn typed(value: Value) -> Option<(Type, Value)> {
    let operand = if SRC0.operand.is_immediate(value.word) { &SRC0.operand } else { &SRC1.operand };
    let kind = operand.type_in(value.word)?;
    let width = 8 * kind.bytes() as u32;
    (width <= value.width).then(|| (kind, Value { bits: value.bits & u64::MAX >> (64 - width), width, ..value }))
}

fn stored(kind: Type, bits: u64) -> u64 {
    if kind.bytes() == 2 { bits << 16 | bits } else { bits }
}

impl Codec for Immediate {
    fn accept(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Option<u64> {
        let is_too_narrow = width == 64 && Type::ahead(cursor).is_none_or(|kind| kind.bytes() < 8);
        if is_too_narrow { None } else { self.parse(cursor, width, scope).ok() }
    }

    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let (kind, value) = typed(value)?;
        match kind {
            Type::W | Type::D | Type::Q => push_signed(out, value.signed()),
            Type::Hf | Type::F | Type::Df => out.push_str(&Ieee::of(kind).spell(value.bits)),
            _ => push_hex(out, value.bits, 1),
        }
        Some(stored(kind, value.bits))
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if starts_with_register(cursor.rest()) {
            return Err(Miss::Absent);
        }
        let Some(kind) = Type::ahead(cursor).filter(|kind| kind.bytes() > 1) else {
            // The type's own field says what is wrong with it, once the number is passed.
            let length = cursor.rest().find([':', '{']).unwrap_or(cursor.rest().len());
            let is_number = cursor.rest().starts_with(|c: char| c.is_ascii_digit() || c == '-') && width == 32;
            cursor.at += length;
            return is_number.then_some(0).ok_or(Miss::Absent);
        };
        if width == 64 && kind.bytes() < 8 {
            return Err(Miss::Absent);
        }
        let bits = match kind {
            Type::Hf | Type::F | Type::Df => Ieee::of(kind).read(cursor, scope)?,
            _ => Integer::SIGNED.either_sign().parse(cursor, 8 * kind.bytes() as u32, scope)?,
        };
        match 8 * kind.bytes() > width.into() {
            true => Err(Miss::unfit("a 64-bit immediate fits only in an instruction with one source")),
            false => Ok(stored(kind, bits)),
        }
    }

    fn kind(&self) -> &'static str {
        "a number"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        let Some((kind, value)) = typed(value) else { return RESERVED.to_owned() };
        let elements = |width: u32, spell: fn(Value) -> String| {
            let element =
                |index| spell(Value { bits: value.bits >> (index * width) & ((1 << width) - 1), width, ..value });
            format!("[{}]", Vec::from_iter((0..32 / width).map(element)).join(", "))
        };
        match kind {
            Type::W | Type::D | Type::Q => Integer::SIGNED.meaning(value, site),
            Type::Hf | Type::F | Type::Df => Ieee::of(kind).codec().meaning(value, site),
            Type::Uv => elements(4, |each| each.bits.to_string()),
            Type::V => elements(4, |each| each.signed().to_string()),
            Type::Vf => elements(8, |each| format!("{:?}", restricted_float(each.bits as u32))),
            _ => Integer::UNSIGNED.meaning(value, site),
        }
    }
}

/// A sign, three bits of exponent with a bias of 3, and four of fraction. Only zero has no leading 1.
fn restricted_float(byte: u32) -> f32 {
    let magnitude = if byte & 0x7f == 0 { 0 } else { ((byte & 0x7f) << 19) + ((127 - 3) << 23) };
    f32::from_bits((byte & 0x80) << 24 | magnitude)
}

#[derive(Clone, Copy)]
struct Ieee {
    format: FloatFormat,
    width: u32,
    fraction_width: u32,
}

impl Ieee {
    fn of(kind: Type) -> Ieee {
        match kind {
            Type::Hf => Ieee { format: FloatFormat::Half, width: 16, fraction_width: 10 },
            Type::F => Ieee { format: FloatFormat::Single, width: 32, fraction_width: 23 },
            _ => Ieee { format: FloatFormat::Double, width: 64, fraction_width: 52 },
        }
    }

    fn codec(self) -> Float {
        Float { format: self.format, style: |_, _| {}, all_nans_quiet: false }
    }

    fn sign(self) -> u64 {
        1 << (self.width - 1)
    }

    fn quiet(self) -> u64 {
        1 << (self.fraction_width - 1)
    }

    fn infinity(self) -> u64 {
        self.sign() - 2 * self.quiet()
    }

    /// iga64 prints six digits if they read back, else seven, else the bits. It reads a half as a 32-bit float.
    fn spell(self, bits: u64) -> String {
        let (sign, magnitude) = (if bits & self.sign() == 0 { "" } else { "-" }, bits & !self.sign());
        if magnitude > self.infinity() {
            let name = if bits & self.quiet() == 0 { "snan" } else { "qnan" };
            return format!("{sign}{name}({:#X})", bits & (self.quiet() - 1));
        }
        let number = match self.format {
            _ if magnitude == self.infinity() => return format!("{sign}inf"),
            FloatFormat::Half => f16::from_bits(magnitude as u16).to_f64(),
            FloatFormat::Single => f32::from_bits(magnitude as u32).into(),
            FloatFormat::Double => f64::from_bits(magnitude),
        };
        if number < 1e6 && number == f64::from(number as u32) {
            return format!("{sign}{}.0", number as u32);
        }
        let narrow = |read: f64| if self.width == 64 { read } else { f64::from(read as f32) };
        let reads_back = |text: &String| text.parse().is_ok_and(|read| narrow(read) == number);
        let decimal =
            Some(six_digits(number)).filter(reads_back).or_else(|| Some(seven_digits(number)).filter(reads_back));
        decimal.map_or_else(|| format!("{bits:#X}"), |decimal| format!("{sign}{decimal}"))
    }

    fn read(self, cursor: &mut Cursor, scope: &dyn Scope) -> Result<u64, Miss> {
        let (start, mut ahead) = (*cursor, *cursor);
        let sign = if ahead.eat("-") { self.sign() } else { 0 };
        let word = ahead.word().to_ascii_lowercase();
        if matches!(word.as_str(), "qnan" | "snan") && ahead.rest().trim_ascii_start().starts_with('(') {
            *cursor = ahead;
            let payload = Integer::UNSIGNED.parse(cursor, self.fraction_width - 1, scope)?;
            return match (word.as_str(), payload) {
                ("snan", 0) => Err(Miss::unfit("a signalling NaN needs a payload other than 0")),
                ("snan", _) => Ok(sign | self.infinity() | payload),
                _ => Ok(sign | self.infinity() | self.quiet() | payload),
            };
        }
        if word.starts_with("0x") || word.starts_with("0b") {
            return Integer::UNSIGNED.either_sign().parse(cursor, self.width, scope);
        }
        let bits = self.codec().parse(cursor, self.width, scope)?;
        let typed = start.text[start.at..cursor.at].trim_ascii();
        match (typed.parse::<i128>(), typed.parse::<f64>().ok().filter(|number| number.is_finite())) {
            (Ok(0), _) => Ok(0),
            (Ok(_), _) => Err(Miss::Unfit {
                message: format!("{} could be a value or a bit pattern", quoted(typed)),
                notes: vec![format!("write {} for the value, or hex for the bits", quoted(&format!("{typed}.0")))],
            }),
            // iga64 rounds to 64 bits and then again, which now and then differs from rounding once.
            (_, Some(number)) if self.width == 32 => Ok((number as f32).to_bits().into()),
            (_, Some(number)) if self.width == 16 => Ok(f16::from_f32(number as f32).to_bits().into()),
            _ => Ok(bits),
        }
    }
}

fn split_exponent(number: f64, decimals: usize) -> (String, i32) {
    let text = format!("{number:.decimals$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

/// As C's `%g`, with `.0` after a whole number.
fn six_digits(number: f64) -> String {
    let (digits, exponent) = split_exponent(number, 5);
    if !(-4..6).contains(&exponent) {
        return format!("{}e{exponent:+03}", digits.trim_end_matches('0').trim_end_matches('.'));
    }
    let fixed = format!("{number:.*}", (5 - exponent) as usize);
    let (whole, fraction) = fixed.split_once('.').unwrap_or((&fixed, ""));
    format!("{whole}.{:0<1}", fraction.trim_end_matches('0'))
}

/// As C's `%e`.
fn seven_digits(number: f64) -> String {
    let (digits, exponent) = split_exponent(number, 6);
    format!("{digits}e{exponent:+03}")
}
