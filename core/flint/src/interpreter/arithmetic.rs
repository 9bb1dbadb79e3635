//! What each operation does to one lane. A value is the bits of its type, with zeros above them.

use crate::ir::{Binary, Comparison, Source, Type, Unary};
use half::f16;
use std::cmp::Ordering;

pub fn mask(kind: Type) -> u64 {
    u64::MAX >> (64 - 8 * kind.bytes())
}

fn sign(kind: Type) -> u64 {
    1 << (8 * kind.bytes() - 1)
}

/// An integer, extended to 64 bits by its sign if it has one.
fn extended(bits: u64, kind: Type) -> u64 {
    if kind.is_signed_integer() && bits & sign(kind) != 0 { bits | !mask(kind) } else { bits }
}

fn float(bits: u64, kind: Type) -> f64 {
    match kind {
        Type::F32 => f32::from_bits(bits as u32).into(),
        Type::F16 => f16::from_bits(bits as u16).to_f64(),
        _ => f64::from_bits(bits),
    }
}

/// Every NaN that arithmetic gives is the same one, so that results do not depend on the host.
fn rounded(number: f64, kind: Type) -> u64 {
    match kind {
        Type::F32 => if number.is_nan() { f32::NAN } else { number as f32 }.to_bits().into(),
        Type::F16 => if number.is_nan() { f16::NAN } else { f16::from_f64(number) }.to_bits().into(),
        _ => if number.is_nan() { f64::NAN } else { number }.to_bits(),
    }
}

pub fn modified(mut bits: u64, source: &Source) -> u64 {
    let kind = source.kind;
    let negated = |bits: u64| if kind.is_float() { bits ^ sign(kind) } else { bits.wrapping_neg() & mask(kind) };
    if source.absolute && (kind.is_float() || kind.is_signed_integer()) && bits & sign(kind) != 0 {
        bits = negated(bits);
    }
    if source.negate { negated(bits) } else { bits }
}

pub fn convert(bits: u64, from: Type, to: Type) -> u64 {
    match (from.is_float(), to.is_float()) {
        _ if from == to => bits,
        (false, false) => extended(bits, from) & mask(to),
        (false, true) if from.is_signed_integer() => rounded(extended(bits, from).cast_signed() as f64, to),
        (false, true) => rounded(bits as f64, to),
        (true, true) => rounded(float(bits, from), to),
        (true, false) if to.is_signed_integer() => {
            let largest = (sign(to) - 1).cast_signed();
            (float(bits, from) as i64).clamp(!largest, largest).cast_unsigned() & mask(to)
        }
        (true, false) => (float(bits, from) as u64).min(mask(to)),
    }
}

pub fn unary(operation: Unary, bits: u64, kind: Type) -> u64 {
    let number = f32::from_bits(bits as u32);
    let result = match operation {
        Unary::Move => return bits,
        Unary::Not => return !bits & mask(kind),
        Unary::RoundDown => number.floor(),
        Unary::RoundUp => number.ceil(),
        Unary::RoundEven => number.round_ties_even(),
        Unary::RoundZero => number.trunc(),
        Unary::Reciprocal => 1.0 / number,
        Unary::SquareRoot => number.sqrt(),
        Unary::ReciprocalRoot => 1.0 / number.sqrt(),
        Unary::Log2 => libm::log2f(number),
        Unary::Exp2 => libm::exp2f(number),
        Unary::Sine => libm::sinf(number),
        Unary::Cosine => libm::cosf(number),
    };
    rounded(result.into(), kind)
}

/// `Select` gives its first source.
pub fn binary(operation: Binary, [left, right]: [u64; 2], kind: Type) -> u64 {
    let is_nan = |bits| kind.is_float() && float(bits, kind).is_nan();
    let pick = |comparison| if is_nan(right) || holds(comparison, [left, right], kind) { left } else { right };
    match operation {
        Binary::Select => left,
        Binary::Minimum => pick(Comparison::Less),
        Binary::Maximum => pick(Comparison::GreaterOrEqual),
        _ if kind.is_float() => rounded(on_floats(operation, float(left, kind), float(right, kind)), kind),
        _ => on_integers(operation, extended(left, kind), extended(right, kind), kind) & mask(kind),
    }
}

/// A double has bits enough that rounding its result again gives what the narrower type's own operation would.
fn on_floats(operation: Binary, left: f64, right: f64) -> f64 {
    match operation {
        Binary::Add => left + right,
        Binary::Multiply => left * right,
        Binary::Remainder => libm::fmodf(left as f32, right as f32).into(),
        Binary::Power => libm::powf(left.abs() as f32, right as f32).into(),
        _ => left / right,
    }
}

fn on_integers(operation: Binary, left: u64, right: u64, kind: Type) -> u64 {
    let count = right % u64::from(8 * kind.bytes());
    match operation {
        Binary::Add => left.wrapping_add(right),
        Binary::Multiply => left.wrapping_mul(right),
        Binary::MultiplyWord => left.wrapping_mul(right & 0xffff),
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left << count,
        Binary::ShiftRight if kind.is_signed_integer() => (left.cast_signed() >> count).cast_unsigned(),
        Binary::ShiftRight => left >> count,
        _ if right == 0 && kind.is_signed_integer() => sign(kind) - u64::from(left.cast_signed() >= 0),
        _ if right == 0 => u64::MAX,
        Binary::Remainder => left.cast_signed().wrapping_rem(right.cast_signed()).cast_unsigned(),
        _ => left.cast_signed().wrapping_div(right.cast_signed()).cast_unsigned(),
    }
}

pub fn multiply_add(sources: [u64; 3]) -> u64 {
    let [left, right, addend] = sources.map(|bits| f32::from_bits(bits as u32));
    rounded(libm::fmaf(left, right, addend).into(), Type::F32)
}

pub fn holds(comparison: Comparison, [left, right]: [u64; 2], kind: Type) -> bool {
    let order = match kind {
        _ if kind.is_float() => float(left, kind).partial_cmp(&float(right, kind)),
        _ if kind.is_signed_integer() => Some((left ^ sign(kind)).cmp(&(right ^ sign(kind)))),
        _ => Some(left.cmp(&right)),
    };
    match comparison {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => !order.is_some_and(Ordering::is_eq),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}
