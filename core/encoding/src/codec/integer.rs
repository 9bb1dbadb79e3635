use super::{Codec, Miss, Scope, Site, Value};
use crate::Cursor;
use crate::bits::ones;
use opscope_model::digits::push_signed_hex;
use opscope_model::wording::signed_hex;

/// A whole number, printed in hex.
#[derive(Clone, Copy)]
pub struct Integer {
    signed: bool,
    /// Low bits that must be zero and are not stored.
    shift: u32,
    /// Whether the signed and the unsigned reading of the bits are both accepted.
    either_sign: bool,
    /// The width that the hardware sign-extends to, at which `0xffffffff` is another way to write -1.
    extends_to: Option<u32>,
}

impl Integer {
    pub const UNSIGNED: Integer = Integer { signed: false, shift: 0, either_sign: false, extends_to: None };
    pub const SIGNED: Integer = Integer { signed: true, ..Integer::UNSIGNED };

    /// Stored in units of `1 << shift`.
    pub const fn shifted(self, shift: u32) -> Integer {
        Integer { shift, ..self }
    }

    pub const fn either_sign(self) -> Integer {
        Integer { either_sign: true, ..self }
    }

    pub const fn extended_to(self, width: u32) -> Integer {
        Integer { extends_to: Some(width), ..self }
    }

    pub fn number(&self, value: Value) -> i128 {
        (if self.signed { i128::from(value.signed()) } else { i128::from(value.bits) }) << self.shift
    }

    /// The least and the greatest number that a field of `width` bits takes.
    pub fn range(&self, width: u32) -> (i128, i128) {
        let half = 1 << (width - 1);
        let least = if self.signed || self.either_sign { -half } else { 0 };
        let end = if self.signed && !self.either_sign { half } else { 2 * half };
        (least << self.shift, (end - 1) << self.shift)
    }

    /// The bits for `number`, or the rule that it breaks.
    pub fn store(&self, typed: i128, width: u32) -> Result<u64, Miss> {
        let number = match self.extends_to {
            Some(full) if (1 << (full - 1)..1 << full).contains(&typed) => typed - (1 << full),
            _ => typed,
        };
        let (least, greatest) = self.range(width);
        if !(least..=greatest).contains(&number) {
            let [typed, least, greatest] = [typed, least, greatest].map(signed_hex);
            return Err(Miss::unfit(format!(
                "{typed} does not fit in {width} bits: the range is {least} to {greatest}"
            )));
        }
        if number.trailing_zeros() < self.shift {
            return Err(Miss::unfit(format!("{} is not a multiple of {}", signed_hex(typed), 1 << self.shift)));
        }
        Ok((number >> self.shift) as u64 & ones(width))
    }
}

impl Codec for Integer {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        push_signed_hex(out, self.number(value));
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        self.store(scope.integer(cursor)?, width)
    }

    fn kind(&self) -> &'static str {
        "a number"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let number = self.number(value);
        match self.shift {
            0 if (0..10).contains(&number) => number.to_string(),
            0 => format!("{number} ({})", signed_hex(number)),
            shift => format!("{} × {} = {}", signed_hex(number >> shift), 1 << shift, signed_hex(number)),
        }
    }
}
