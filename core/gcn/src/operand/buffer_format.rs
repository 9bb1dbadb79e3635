//! The `format:` of a typed buffer access: a data format in the low four bits, and a number format above it.

use super::{bounded, expect, one_of, printed};
use crate::device::Generation::{self, Gfx8};
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};
use opscope_model::wording::quoted;

pub(super) const DATA_PREFIX: &str = "BUF_DATA_FORMAT_";
pub(super) const NUMBER_PREFIX: &str = "BUF_NUM_FORMAT_";
#[rustfmt::skip]
pub(super) const DATA: [&str; 16] = [
    "INVALID", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10", "8_8_8_8", "32_32",
    "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15",
];

pub struct BufferFormat(pub Generation);

impl BufferFormat {
    pub const DEFAULT: u64 = 1;

    pub(super) fn numbers(&self) -> [&'static str; 8] {
        let sixth = if self.0 < Gfx8 { "SNORM_OGL" } else { "RESERVED_6" };
        ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", sixth, "FLOAT"]
    }

    fn names(&self, bits: u64) -> (&'static str, &'static str) {
        (DATA[bits as usize & 15], self.numbers()[bits as usize >> 4 & 7])
    }
}

impl Codec for BufferFormat {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        match (self.names(value.bits), value.bits) {
            ((data, _), ..16) => printed(out, format_args!("[{DATA_PREFIX}{data}]"), value.bits),
            (("8", number), _) => printed(out, format_args!("[{NUMBER_PREFIX}{number}]"), value.bits),
            ((data, number), _) => {
                printed(out, format_args!("[{DATA_PREFIX}{data},{NUMBER_PREFIX}{number}]"), value.bits)
            }
        }
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if !cursor.eat("[") {
            return bounded(cursor, scope, "a format", 0..=127);
        }
        let (mut data, mut number) = (None, None);
        while (data, number) == (None, None) || cursor.eat(",") {
            let word = cursor.word().to_ascii_uppercase();
            let find =
                |prefix: &str, names: &[&str]| one_of(&mut Cursor { text: word.strip_prefix(prefix)?, at: 0 }, names);
            match (find(DATA_PREFIX, &DATA), find(NUMBER_PREFIX, &self.numbers())) {
                (found @ Some(_), _) if data.is_none() => data = found,
                (_, found @ Some(_)) if number.is_none() => number = found,
                (None, None) => return Err(Miss::unfit(format!("{} is not a format of this target", quoted(&word)))),
                _ => return Err(Miss::unfit("a format has one data format and one number format")),
            }
        }
        expect(cursor, "]").map(|()| data.unwrap_or(Self::DEFAULT) | number.unwrap_or(0) << 4)
    }

    fn kind(&self) -> &'static str {
        "a format"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let (data, number) = self.names(value.bits);
        format!("data format {data}, number format {number}")
    }
}
