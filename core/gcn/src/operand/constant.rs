//! Constants: the few that have a source code of their own, and literals, which take a further word.

use super::register::read_usual;
use super::{clrx, expect, may_be_constant, print_decimal, printed, push_signed_hex};
use crate::device::Device;
use crate::device::Generation::Gfx8;
use half::f16;
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};
use opscope_encoding::{Cursor, Starts};
use opscope_model::wording::signed_hex;

/// What an operand is read as. It decides which constants have a code, and how a literal is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    I16,
    F16,
    /// Two 16-bit floats.
    Halves,
    /// A 16-bit integer for which LLVM takes the constants of a 16-bit float.
    Exponent,
    I32,
    F32,
    I64,
    F64,
    I128,
}

const ZERO: u16 = 128;
const MINUS_ZERO: u16 = 192;
pub(super) const FIRST_FLOAT: u16 = 240;
/// The last is 1 / 2π, as the hardware has it from gfx8 on.
const FLOATS: [f64; 9] = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, f64::from_bits(0x3fc4_5f30_6dc9_c882)];
/// The last is written with more digits for a 64-bit operand.
const FLOAT_TEXTS: [&str; 10] =
    ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494", "0.15915494309189532"];

impl Type {
    pub fn registers(self) -> u16 {
        match self {
            Type::I128 => 4,
            Type::I64 | Type::F64 => 2,
            _ => 1,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F16 | Type::F32 | Type::F64)
    }

    /// The width of the floats that it takes. A 16-bit integer takes those of 32 bits.
    pub(super) fn float_width(self) -> u32 {
        match self {
            Type::F16 | Type::Halves | Type::Exponent => 16,
            _ => 32 * u32::from(self.registers().min(2)),
        }
    }

    fn integer_width(self) -> u32 {
        if matches!(self, Type::I16 | Type::F16 | Type::Exponent) { 16 } else { 32 }
    }

    fn pattern(self, float: f64) -> u64 {
        match self.float_width() {
            16 => f16::from_f64(float).to_bits().into(),
            32 => (float as f32).to_bits().into(),
            _ => float.to_bits(),
        }
    }

    /// The code of the constant that has these bits, if one has.
    fn code(self, pattern: u64, device: &Device) -> Option<u16> {
        let number = match self {
            Type::F16 | Type::Exponent => (pattern as i16).into(),
            _ if self.registers() == 1 => (pattern as i32).into(),
            _ => pattern as i64,
        };
        let float = || (FIRST_FLOAT..).zip(floats(device)).find(|(_, float)| self.pattern(**float) == pattern);
        integer_code(number.into()).or_else(|| float().map(|it| it.0))
    }

    /// The text of the constant that has this code, if one has.
    pub fn print_inline(self, code: u16, device: &Device, out: &mut String) -> Option<u64> {
        match code {
            ZERO..=MINUS_ZERO => print_decimal(out, (code - ZERO).into()),
            193..=208 => print_decimal(out, -i128::from(code - MINUS_ZERO)),
            _ => {
                let index = usize::from(code.checked_sub(FIRST_FLOAT)?);
                floats(device).get(index)?;
                out.push_str(FLOAT_TEXTS[index + usize::from(index == 8 && self.registers() > 1 && !device.is_clrx)]);
            }
        }
        Some(0)
    }
}

pub(super) fn integer_code(number: i128) -> Option<u16> {
    match number {
        0..=64 => Some(ZERO + number as u16),
        -16..=-1 => Some(MINUS_ZERO + -number as u16),
        _ => None,
    }
}

pub(super) fn floats(device: &Device) -> &'static [f64] {
    &FLOATS[..8 + usize::from(device.generation() >= Gfx8)]
}

/// A constant as it will be stored.
#[derive(Clone, Copy)]
pub enum Constant {
    Inline(u16),
    Literal(u32),
}

#[derive(Clone, Copy)]
enum Typed {
    Integer(i128),
    Float(f64),
    /// An integer whose size is not known when the line is first read.
    Deferred(i128),
}

/// A literal word. It takes only the constants that have no code, unless it is part of the opcode.
#[derive(Clone, Copy)]
pub struct Literal {
    pub device: &'static Device,
    pub kind: Type,
    /// Whether `neg` and `abs` are worked out on a constant, for want of bits to hold them.
    pub folds: bool,
    /// Whether the instruction always has this word.
    pub is_fixed: bool,
}

impl Literal {
    pub fn read(&self, cursor: &mut Cursor, scope: &dyn Scope) -> Result<Constant, Miss> {
        if self.device.is_clrx {
            return clrx::read_constant(self, cursor, scope);
        }
        let negates =
            self.folds && (cursor.eat("neg(") || starts_with_any(cursor, &["-|", "-abs("]) && cursor.eat("-"));
        let closes = negates && cursor.text[..cursor.at].ends_with('(');
        let bars = [("|", "|"), ("abs(", ")")].into_iter().find(|(open, _)| self.folds && cursor.eat(open));
        let is_forced = cursor.eat("lit(");
        let typed = self.read_number(cursor, scope)?;
        for mark in [is_forced.then_some(")"), bars.map(|bars| bars.1), closes.then_some(")")].into_iter().flatten() {
            expect(cursor, mark)?;
        }
        let with_sign = |pattern: u64| {
            let sign = 1 << (self.kind.float_width() - 1);
            pattern & !(sign * u64::from(bars.is_some())) ^ (sign * u64::from(negates))
        };
        let pattern = match typed {
            Typed::Float(float) => with_sign(self.float_pattern(float)?),
            _ if self.kind == Type::F64 && (negates || bars.is_some()) => return Err(Miss::Absent),
            Typed::Integer(number) => with_sign(self.integer_pattern(number)?),
            Typed::Deferred(number) => return fitted(number, 32).map(|number| Constant::Literal(number as u32)),
        };
        let code = self.kind.code(pattern, self.device);
        Ok(match (code.filter(|_| !is_forced && !self.is_fixed), typed, self.kind) {
            (Some(code), ..) => Constant::Inline(code),
            (_, Typed::Float(_), Type::I64) => {
                return Err(Miss::unfit("a 64-bit integer operand takes only the floats that are inline constants"));
            }
            (_, Typed::Float(_), Type::F64) => Constant::Literal((pattern >> 32) as u32),
            (_, Typed::Integer(number), Type::F64) if code.is_none() && !is_forced => {
                let high = fitted(number, 32)? as u32;
                self.kind.code(u64::from(high) << 32, self.device).map_or(Constant::Literal(high), Constant::Inline)
            }
            (_, Typed::Integer(number), Type::I64 | Type::F64) => Constant::Literal(fitted(number, 32)? as u32),
            (_, Typed::Integer(number), _) if self.is_fixed => Constant::Literal(number as u32),
            _ => Constant::Literal(pattern as u32),
        })
    }

    fn read_number(&self, cursor: &mut Cursor, scope: &dyn Scope) -> Result<Typed, Miss> {
        if !may_be_constant(*cursor, self.device, scope) {
            return Err(Miss::Absent);
        }
        if starts_with_any(cursor, &["--"]) {
            cursor.eat("--");
            return Err(Miss::unfit("two minus signs are ambiguous here: write `neg(-1)` for the modifier"));
        }
        if let Some((float, _)) = read_float(cursor, &[]) {
            return Ok(Typed::Float(float));
        }
        // The closing bar of `|1| clamp` is no operator.
        let is_barred = cursor.text[..cursor.at].trim_end().ends_with('|');
        let end = cursor.rest().find('|').filter(|_| is_barred).map_or(cursor.text.len(), |at| cursor.at + at);
        let mut inner = Cursor { text: &cursor.text[..end], at: cursor.at };
        let typed = match scope.deferred(&mut inner) {
            Some(number) => number.map(Typed::Deferred),
            None => scope.integer(&mut inner).map(Typed::Integer),
        };
        cursor.at = inner.at;
        typed
    }

    fn integer_pattern(&self, number: i128) -> Result<u64, Miss> {
        Ok(match self.kind {
            Type::I64 | Type::F64 | Type::I128 => number as u64,
            Type::F16 | Type::Exponent => (fitted(number, 16)? as u16).into(),
            kind => (fitted(number, kind.integer_width())? as u32).into(),
        })
    }

    fn float_pattern(&self, float: f64) -> Result<u64, Miss> {
        let (width, rounded, least) = match self.kind.float_width().min(self.kind.integer_width()) {
            _ if self.kind.registers() > 1 => (64, float, 0.0),
            16 => (16, f16::from_f64(float).to_f64(), f16::MIN_POSITIVE.to_f64()),
            _ => (32, f64::from(float as f32), f32::MIN_POSITIVE.into()),
        };
        if rounded.is_infinite() || (rounded.abs() < least && rounded != float) {
            let side = if rounded.is_infinite() { "large" } else { "small" };
            return Err(Miss::unfit(format!("{float:e} is too {side} for a {width}-bit float")));
        }
        Ok(self.kind.pattern(float))
    }

    /// Whether the word's number, written plainly, would be stored as a code.
    fn has_code(&self, word: u64) -> bool {
        let has = |pattern: u64| self.kind.code(pattern, self.device).is_some();
        has(word) || (self.kind == Type::F64 && has(word << 32))
    }
}

pub(super) fn fitted(number: i128, width: u32) -> Result<i128, Miss> {
    if (-(1 << (width - 1))..1 << width).contains(&number) {
        return Ok(number);
    }
    let [number, least, greatest] = [number, -(1 << (width - 1)), (1 << width) - 1].map(signed_hex);
    Err(Miss::unfit(format!("{number} does not fit in {width} bits: the range is {least} to {greatest}")))
}

fn starts_with_any(cursor: &Cursor, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| { *cursor }.eat(pattern))
}

/// Reads a number that has a point or an exponent, and the one of `suffixes` that it ends in.
pub(super) fn read_float(cursor: &mut Cursor, suffixes: &[char]) -> Option<(f64, Option<char>)> {
    let mut ahead = *cursor;
    let sign = if ahead.eat("-") { -1.0 } else { 1.0 };
    ahead.skip_spaces();
    let rest = ahead.rest().as_bytes();
    let is_hex = matches!(rest, [b'0', b'x' | b'X', ..]);
    let is_part = |at: &usize| match rest[*at] {
        b'+' | b'-' => *at > 0 && rest[at - 1].eq_ignore_ascii_case(if is_hex { &b'p' } else { &b'e' }),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    let whole = &ahead.rest()[..(0..rest.len()).take_while(is_part).count()];
    let suffix = whole.chars().last().map(|last| last.to_ascii_lowercase()).filter(|last| suffixes.contains(last));
    let token = &whole[..whole.len() - usize::from(suffix.is_some())];
    let float = match rest {
        _ if is_hex && token.contains(['p', 'P']) => hexf_parse::parse_hexf64(token, false).ok()?,
        [b'0'..=b'9' | b'.', ..] if !is_hex && token.contains(['.', 'e', 'E']) => token.parse().ok()?,
        _ => return None,
    };
    cursor.at = ahead.at + whole.len();
    Some((sign * float, suffix))
}

impl Codec for Literal {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        if let Some(relocated) = (site.label)(i128::from(site.address) + 4) {
            return printed(out, format_args!("{relocated}"), value.bits);
        }
        if self.device.is_clrx {
            return match i128::from(value.bits as i32) {
                small if !self.is_fixed && integer_code(small).is_some() => {
                    printed(out, format_args!("lit({small})"), value.bits)
                }
                _ => Some(value.bits).inspect(|bits| push_signed_hex(out, (*bits).into())),
            };
        }
        let word = if self.kind.integer_width() == 16 { value.bits & 0xffff } else { value.bits };
        match (self.is_fixed, self.has_code(word)) {
            (true, true) if self.kind == Type::I32 => {
                self.kind.print_inline(self.kind.code(word, self.device)?, self.device, out).map(|_| word)
            }
            (false, true) => printed(out, format_args!("lit({word:#x})"), word),
            _ => Some(word).inspect(|word| push_signed_hex(out, (*word).into())),
        }
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        match self.read(cursor, scope)? {
            Constant::Literal(word) => Ok(word.into()),
            Constant::Inline(_) => Err(Miss::Absent),
        }
    }

    fn accept(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Option<u64> {
        read_usual(cursor, self.device).is_none().then(|| self.parse(cursor, width, scope).ok())?
    }

    fn starts(&self) -> Starts {
        Starts::OPERAND
    }

    fn kind(&self) -> &'static str {
        "a constant"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let word = value.bits as u32;
        let single = f32::from_bits(word);
        match self.kind {
            Type::F16 => format!("{:?} as a 16-bit float", f16::from_bits(word as u16).to_f32()),
            Type::F32 => format!("{single:?} as a 32-bit float"),
            Type::F64 => format!("{:?}: the high half of a 64-bit float", f64::from_bits(value.bits << 32)),
            Type::I16 | Type::Exponent => format!("{} in the low 16 bits", word as u16),
            _ if (1e-6..1e9).contains(&single.abs()) => format!("{}, or {single:?} as a float", word as i32),
            _ => (word as i32).to_string(),
        }
    }
}
