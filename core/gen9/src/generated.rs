//! Assembles a compiler's output, which has labels but no expressions or directives, and so needs far less code.

use crate::instruction;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};

struct Literals<'a> {
    address: usize,
    label: &'a dyn Fn(&str) -> Option<usize>,
}

impl Scope for Literals<'_> {
    fn address(&self) -> u64 {
        self.address as u64
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        let sign = if cursor.eat("-") { -1 } else { 1 };
        let word = cursor.word();
        let (digits, radix) = word.strip_prefix("0x").map_or((word, 10), |hex| (hex, 16));
        u64::from_str_radix(digits, radix).map(|number| sign * i128::from(number)).map_err(|_| Miss::Absent)
    }

    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        let mut ahead = *cursor;
        let Some(address) = (self.label)(ahead.word()) else { return Ok(self.integer(cursor)? + self.address as i128) };
        *cursor = ahead;
        Ok(address as i128)
    }
}

/// The bytes of one instruction at an address. `label` gives the address of a name.
pub fn encode_line(text: &str, address: usize, label: &dyn Fn(&str) -> Option<usize>) -> Result<Vec<u8>, String> {
    let encoded = instruction::encode(text, &Literals { address, label }, || false);
    encoded.map(|instruction| instruction.stored.bytes()).map_err(|failure| failure.message)
}
