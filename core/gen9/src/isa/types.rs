//! Data types, their numbers in each kind of field, and which ones an instruction takes.

use super::prelude::*;
use Type::{B, D, Df, F, Hf, Q, Ub, Ud, Uq, Uv, Uw, V, Vf, W};
use opscope_encoding::codec::RESERVED;
use opscope_model::wording::{list, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Ub,
    B,
    Uw,
    W,
    Ud,
    D,
    Uq,
    Q,
    Hf,
    F,
    Df,
    Uv,
    V,
    Vf,
}

/// In the order of [`Type`]: the name, another that iga64 takes, the bytes, and the meaning.
const TYPES: [(Type, &str, &str, u64, &str); 14] = [
    (Ub, ":ub", ":u8", 1, "unsigned 8-bit integer"),
    (B, ":b", ":s8", 1, "signed 8-bit integer"),
    (Uw, ":uw", ":u16", 2, "unsigned 16-bit integer"),
    (W, ":w", ":s16", 2, "signed 16-bit integer"),
    (Ud, ":ud", ":u32", 4, "unsigned 32-bit integer"),
    (D, ":d", ":s32", 4, "signed 32-bit integer"),
    (Uq, ":uq", ":u64", 8, "unsigned 64-bit integer"),
    (Q, ":q", ":s64", 8, "signed 64-bit integer"),
    (Hf, ":hf", ":f16", 2, "16-bit float"),
    (F, ":f", ":f32", 4, "32-bit float"),
    (Df, ":df", ":f64", 8, "64-bit float"),
    (Uv, ":uv", ":uv", 4, "eight unsigned 4-bit integers"),
    (V, ":v", ":v", 4, "eight signed 4-bit integers"),
    (Vf, ":vf", ":vf", 4, "four 8-bit floats"),
];

/// A name of up to three characters as one number, in lower case.
const fn key(name: &str) -> u32 {
    let bytes = match *name.as_bytes() {
        [a] => [a, 0, 0, 0],
        [a, b] => [a, b, 0, 0],
        [a, b, c] => [a, b, c, 0],
        _ => [0; 4],
    };
    u32::from_le_bytes(bytes) | 0x20_2020
}

impl Type {
    pub fn name(self) -> &'static str {
        TYPES[self as usize].1
    }

    pub fn bytes(self) -> u64 {
        TYPES[self as usize].3
    }

    pub fn is_float(self) -> bool {
        matches!(self, Hf | F | Df | Vf)
    }

    pub fn read(cursor: &mut Cursor) -> Option<Type> {
        static KEYS: [[u32; 2]; TYPES.len()] = {
            let (mut keys, mut index) = ([[0; 2]; TYPES.len()], 0);
            while index < TYPES.len() {
                keys[index] = [key(TYPES[index].1.split_at(1).1), key(TYPES[index].2.split_at(1).1)];
                index += 1;
            }
            keys
        };
        cursor.skip_spaces();
        cursor.byte().filter(|byte| *byte == b':')?;
        cursor.at += 1;
        let key = key(cursor.word());
        KEYS.iter().position(|[name, other]| *name == key || *other == key).map(|index| TYPES[index].0)
    }

    /// The type at the end of the operand that the cursor is in. It decides what the numbers before it mean.
    pub fn ahead(cursor: &Cursor) -> Option<Type> {
        Type::read(&mut Cursor { at: cursor.at + cursor.rest().bytes().position(|byte| byte == b':')?, ..*cursor })
    }
}

/// The types that a field holds, in the order of their numbers.
pub struct Types(&'static [Type]);

pub const REGISTER_TYPES: Types = Types(&[Ud, D, Uw, W, Ub, B, Df, F, Uq, Q, Hf]);
pub const IMMEDIATE_TYPES: Types = Types(&[Ud, D, Uw, W, Uv, Vf, V, F, Uq, Q, Df, Hf]);
pub const TERNARY_TYPES: Types = Types(&[F, D, Ud, Df, Hf]);
pub const MIXED_FLOATS: Types = Types(&[F, Hf]);

impl Types {
    pub fn get(&self, number: u64) -> Option<Type> {
        self.0.get(number as usize).copied()
    }

    /// The number of a type, or one that no field holds.
    pub fn number(&self, wanted: Type) -> u64 {
        self.0.iter().take_while(|each| **each != wanted).count() as u64
    }
}

impl Codec for Types {
    fn starts(&self) -> Starts {
        Starts::of(":")
    }

    fn accept(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Option<u64> {
        let found = Type::read(cursor)?;
        Some(self.0.iter().position(|each| *each == found)? as u64)
    }

    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.push_str(self.get(value.bits)?.name());
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let start = cursor.at;
        match Type::read(cursor) {
            Some(found) if self.0.contains(&found) => Ok(self.number(found)),
            _ if cursor.at == start => Err(Miss::Absent),
            _ => Err(Miss::Unfit {
                message: format!("{} is not a type of this operand", quoted(&cursor.text[start..cursor.at])),
                notes: vec![format!(
                    "it may be {}",
                    list(&Vec::from_iter(self.0.iter().map(|each| each.name())), "or")
                )],
            }),
        }
    }

    fn kind(&self) -> &'static str {
        "a type such as `:f`"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        self.get(value.bits).map_or(RESERVED, |found| TYPES[found as usize].4).to_owned()
    }

    fn named_values(&self) -> Vec<u64> {
        (0..self.0.len() as u64).collect()
    }
}

/// The types that an instruction computes with. Others can be encoded, and draw a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Anything,
    Conversion,
    Numbers,
    Integers,
    Dwords,
    Singles,
    Floats,
    /// As `math` does.
    DwordsOrFloats,
}

impl Takes {
    /// The rule that a source of one type breaks with a destination of another.
    pub fn broken_by(self, destination: Type, source: Type) -> Option<&'static str> {
        let both = |holds: fn(Type) -> bool| holds(destination) && holds(source);
        let one_each = |one: fn(Type) -> bool, other: fn(Type) -> bool| {
            (one(destination) && other(source)) || (one(source) && other(destination))
        };
        let (holds, rule) = match self {
            Takes::Anything => (true, ""),
            _ if matches!(source, Uv | V | Vf) => (true, ""),
            _ if one_each(|each| matches!(each, Ub | B | Hf), |each| each.bytes() == 8) => {
                (false, "cannot convert between a 64-bit type and a byte or `:hf`")
            }
            Takes::Conversion => (true, ""),
            Takes::Integers => (both(|each| !each.is_float()), "takes only integers"),
            Takes::Dwords => (both(|each| matches!(each, D | Ud)), "takes only `:d` and `:ud`"),
            Takes::Singles => (both(|each| each == F), "takes only `:f`"),
            _ if one_each(|each| each == Df, |each| each != Df) => (false, "cannot mix `:df` with another type"),
            Takes::Floats => (both(Type::is_float), "takes only floats"),
            Takes::Numbers => (destination.is_float() || !source.is_float(), "cannot give an integer from floats"),
            Takes::DwordsOrFloats => {
                (both(Type::is_float) || both(|each| matches!(each, D | Ud)), "takes floats, or `:d` and `:ud`")
            }
        };
        (!holds).then_some(rule)
    }
}
