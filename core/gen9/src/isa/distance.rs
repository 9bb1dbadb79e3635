//! Branch targets.

use super::codecs::starts_with_register;
use super::header::COMPACTED;
use super::prelude::*;
use crate::instruction::has_option;
use opscope_encoding::codec::Integer;
use opscope_model::wording::signed_hex;

/// Where the bytes of a target count from. The text is a label, or bytes from the start of the branch.
#[derive(Clone, Copy, PartialEq)]
pub enum Distance {
    FromStart,
    FromEnd,
    Absolute,
}

impl Distance {
    /// The address that the bits count from.
    fn origin(self, address: u64, is_compacted: bool) -> i128 {
        match self {
            Distance::FromStart => address.into(),
            Distance::FromEnd => i128::from(address) + if is_compacted { 8 } else { 16 },
            Distance::Absolute => 0,
        }
    }

    fn target(self, value: Value, site: &Site) -> i128 {
        self.origin(site.address, COMPACTED.bits.get(value.word) == 1) + i128::from(value.signed())
    }
}

impl Codec for Distance {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        let target = self.target(value, site);
        let start = if *self == Distance::Absolute { 0 } else { i128::from(site.address) };
        out.push_str(&(site.label)(target).unwrap_or_else(|| (target - start).to_string()));
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let rest = cursor.rest();
        let is_compacted = has_option(rest, "Compacted");
        // `16 -32` is two targets, and `16 - 32` is one.
        let starts_another = |pair: &[u8]| matches!(pair, [b' ' | b'\t', b'-', b'0'..=b'9']);
        let length = rest.as_bytes().windows(3).position(starts_another).unwrap_or(rest.len());
        let mut own = Cursor { text: &cursor.text[..cursor.at + length], ..*cursor };
        let target = if *self == Distance::Absolute { scope.integer(&mut own) } else { scope.target(&mut own) };
        cursor.at = own.at;
        match target {
            Err(Miss::Undefined(_)) if starts_with_register(rest) => Err(Miss::Absent),
            target => {
                Integer::SIGNED.extended_to(32).store(target? - self.origin(scope.address(), is_compacted), width)
            }
        }
    }

    fn kind(&self) -> &'static str {
        "a label or a number of bytes"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        match self {
            Distance::Absolute => signed_hex(self.target(value, site)),
            _ => format!("{:+} bytes, to {}", value.signed(), signed_hex(self.target(value, site))),
        }
    }
}
