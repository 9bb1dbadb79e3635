//! Type suffixes. One suffix serves all operands, or else each has its own.

use super::Code;
use opscope_encoding::codec::{Codec, Miss, Name, Scope, Site, Value};
use opscope_encoding::{Bits, Cursor, Field, Node, bit, bits, either, names, seq};
use opscope_model::wording::quoted;

/// What an operand holds.
#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub width: u32,
    pub is_signed: bool,
    pub is_float: bool,
}

pub const U16: Type = Type { width: 16, is_signed: false, is_float: false };
pub const S16: Type = Type { is_signed: true, ..U16 };
pub const B32: Type = Type { width: 32, ..U16 };
pub const F32: Type = Type { is_float: true, ..B32 };
pub const F64: Type = Type { width: 64, ..F32 };

impl Type {
    /// The first type in a suffix such as `.u32.u16`.
    pub fn first_in(suffix: &str) -> Type {
        Type::named(suffix.split('.').nth(1).unwrap_or(""))
    }

    pub fn last_in(suffix: &str) -> Type {
        Type::named(suffix.rsplit('.').next().unwrap_or(""))
    }

    fn named(name: &str) -> Type {
        let width = name.get(1..).and_then(|digits| digits.parse().ok()).unwrap_or(32);
        Type { width, is_signed: name.starts_with('s'), is_float: name.starts_with('f') }
    }
}

/// A field whose values are types.
#[derive(Clone, Copy)]
pub struct Types {
    pub field: Field,
    pub names: &'static [Name],
}

pub const fn types(bits: Bits, doc: &'static str, list: &'static [Name]) -> Types {
    Types { field: names("type", bits, doc, list), names: list }
}

impl Types {
    pub const fn at(self, low: u8) -> Types {
        Types { field: self.field.at(low), ..self }
    }

    pub const fn named(self, name: &'static str) -> Types {
        Types { field: self.field.named(name), ..self }
    }

    pub const fn with(self, names: &'static [Name]) -> Types {
        Types { field: self.field.with_names(names), names }
    }

    /// Each value with the suffix that is printed for it.
    pub fn printed(self) -> impl Iterator<Item = (u64, &'static str)> {
        let is_first = move |(index, name): &(usize, &Name)| self.names[..*index].iter().all(|other| other.0 != name.0);
        self.names.iter().enumerate().filter(is_first).map(|(_, name)| (name.0, name.1))
    }

    /// The suffix for `count` operands of this type.
    pub fn suffix(self, count: usize) -> Node {
        repeated(self.field, count)
    }

    pub fn each(self, node: impl Fn(Type) -> Node) -> Node {
        self.each_suffix(|suffix| node(Type::last_in(suffix)))
    }

    pub fn each_suffix(self, node: impl Fn(&'static str) -> Node) -> Node {
        either(self.printed().map(|(value, suffix)| seq![self.field.is(value), node(suffix)]))
    }
}

/// A suffix that is printed once, and may be written once for each of `count` operands.
pub fn repeated(suffix: impl Into<Node>, count: usize) -> Node {
    let suffix = suffix.into();
    either![suffix.clone(), Node::Sequence(vec![suffix; count])]
}

pub const INTEGER: Types = types(
    bits(58, 59),
    "The width of the operands, and whether they are signed.",
    &[
        (0, ".u16", "unsigned, 16 bits"),
        (1, ".u32", "unsigned, 32 bits"),
        (2, ".s16", "signed, 16 bits"),
        (3, ".s32", "signed, 32 bits"),
    ],
);

/// For operations to which a sign makes no difference.
pub const WIDTH: Types = types(
    bit(58),
    "Whether the operands are whole registers or 16-bit halves.",
    &[
        (0, ".b16", "16 bits"),
        (1, ".b32", "32 bits"),
        (0, ".u16", ""),
        (1, ".u32", ""),
        (0, ".s16", ""),
        (1, ".s32", ""),
    ],
);

impl Code {
    /// The field is at bit 58 in the long form and bit 15 in the others.
    pub(super) fn width(self) -> Types {
        WIDTH.at(self.pick(58, 15))
    }
}

/// A modifier that people try and the hardware lacks, with the reason.
pub struct Lacking(pub &'static [&'static str], pub &'static str);

impl Codec for Lacking {
    fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
        None
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let text = self.0.iter().find(|text| cursor.eat(text)).ok_or(Miss::Absent)?;
        Err(Miss::unfit(format!("the hardware cannot do {}: {}", quoted(text), self.1)))
    }

    fn kind(&self) -> &'static str {
        ""
    }

    fn spellings(&self) -> Vec<&'static str> {
        vec![""]
    }
}
