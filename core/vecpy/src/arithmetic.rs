//! What each operation gives, on the bits of its operands. Every target is held to this.

use crate::functions::Function;
use crate::kernel::Binary;
use opscope_flint::ir::Comparison;

#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub is_float: bool,
}

impl Arithmetic {
    pub fn number(self, bits: u32) -> f64 {
        if self.is_float { f32::from_bits(bits).into() } else { bits.into() }
    }

    /// A float is rounded. A `uint32` is cut toward zero and clamped, and NaN gives 0.
    pub fn bits(self, number: f64) -> u32 {
        if self.is_float { (number as f32).to_bits() } else { number as u32 }
    }

    pub fn mask(self, holds: bool) -> u32 {
        self.bits(holds.into())
    }

    pub fn is_true(self, bits: u32) -> bool {
        self.number(bits) != 0.0
    }

    /// An index is signed, so that `i - 1` is the value before `i` in both types.
    pub fn index(self, bits: u32) -> i32 {
        if self.is_float { f32::from_bits(bits) as i32 } else { bits.cast_signed() }
    }

    pub fn call(self, function: &Function, bits: u32) -> u32 {
        self.bits((function.compute)(self.number(bits)))
    }

    pub fn compare(self, comparison: Comparison, left: u32, right: u32) -> bool {
        let (left, right) = (self.number(left), self.number(right));
        match comparison {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            Comparison::Less => left < right,
            Comparison::LessOrEqual => left <= right,
            Comparison::Greater => left > right,
            Comparison::GreaterOrEqual => left >= right,
        }
    }

    pub fn binary(self, binary: Binary, left: u32, right: u32) -> u32 {
        let (a, b) = (self.number(left), self.number(right));
        // A double has over twice a float's digits, so rounding twice gives the float result of + - * and /.
        match (binary, self.is_float) {
            (Binary::Add, true) => self.bits(a + b),
            (Binary::Add, false) => left.wrapping_add(right),
            (Binary::Subtract, true) => self.bits(a - b),
            (Binary::Subtract, false) => left.wrapping_sub(right),
            (Binary::Multiply, true) => self.bits(a * b),
            (Binary::Multiply, false) => left.wrapping_mul(right),
            (Binary::Divide, true) => self.bits(a / b),
            (Binary::Divide, false) => left.checked_div(right).unwrap_or(u32::MAX),
            (Binary::Remainder, true) => self.bits(libm::fmod(a, b)),
            (Binary::Remainder, false) => left.checked_rem(right).unwrap_or(u32::MAX),
            (Binary::Power, true) => self.bits(libm::pow(a, b)),
            (Binary::Power, false) => left.wrapping_pow(right),
            (Binary::And, _) => left & right,
            (Binary::Or, _) => left | right,
            (Binary::Xor, _) => left ^ right,
            (Binary::ShiftLeft, _) => left.wrapping_shl(right),
            (Binary::ShiftRight, _) => left.wrapping_shr(right),
            (Binary::Min, _) if b < a => right,
            (Binary::Max, _) if b > a => right,
            (Binary::Min | Binary::Max, _) => left,
            (Binary::Atan2, _) => self.bits(libm::atan2(a, b)),
            (Binary::CopySign, _) => self.bits(a.copysign(b)),
            (Binary::Hypot, true) => self.bits(libm::hypot(a, b)),
            (Binary::Hypot, false) => {
                let sum = u64::from(left).pow(2).saturating_add(u64::from(right).pow(2));
                sum.isqrt() as u32
            }
            (Binary::Logarithm, _) => left.checked_ilog(right).unwrap_or(0),
        }
    }
}
