use crate::codec::{Codec, Flag, Name, Names, Site, Value};
use crate::{Bits, Node, Word, bit};
use opscope_model::Role;
use std::cell::Cell;

/// Some bits of an instruction, how they are written, and what they are for.
#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub bits: Bits,
    pub role: Role,
    pub doc: &'static str,
    /// Parts that the explanation lists under the field, counted from its first bit.
    pub children: &'static [Field],
    codec: Stored,
}

/// The two commonest codecs are held by value, so that `const fn`s can make them from their arguments.
#[derive(Clone, Copy)]
enum Stored {
    Flag(Flag),
    Names(Names),
    Shared(&'static dyn Codec),
}

pub const fn field(name: &'static str, bits: Bits, role: Role, codec: &'static dyn Codec, doc: &'static str) -> Field {
    Field { name, bits, role, doc, children: &[], codec: Stored::Shared(codec) }
}

/// A modifier bit that is written as `text` when set. It is named after its text.
pub const fn flag(text: &'static str, position: u8, doc: &'static str) -> Field {
    let name = if let [b'.', ..] = text.as_bytes() { text.split_at(1).1 } else { text };
    Field { name, bits: bit(position), role: Role::Modifier, doc, children: &[], codec: Stored::Flag(Flag(text)) }
}

/// A modifier whose values have names.
pub const fn names(name: &'static str, bits: Bits, doc: &'static str, names: &'static [Name]) -> Field {
    Field { name, bits, role: Role::Modifier, doc, children: &[], codec: Stored::Names(Names(names)) }
}

impl Field {
    pub fn codec(&self) -> &dyn Codec {
        match &self.codec {
            Stored::Flag(flag) => flag,
            Stored::Names(names) => names,
            Stored::Shared(codec) => *codec,
        }
    }

    /// The address that the field points at, if it is a branch target.
    pub fn target(&self, word: Word, address: u64) -> Option<i128> {
        let target = Cell::new(None);
        let record = |found| {
            target.set(Some(found));
            None
        };
        self.codec().print(Value::of(self, word), &Site { address, label: &record }, &mut String::new());
        target.get()
    }

    /// The same field starting at another bit.
    pub const fn at(self, low: u8) -> Field {
        self.over(self.bits.at(low))
    }

    pub const fn over(self, bits: Bits) -> Field {
        Field { bits, ..self }
    }

    pub const fn named(self, name: &'static str) -> Field {
        Field { name, ..self }
    }

    pub const fn role(self, role: Role) -> Field {
        Field { role, ..self }
    }

    pub const fn doc(self, doc: &'static str) -> Field {
        Field { doc, ..self }
    }

    pub const fn with(self, codec: &'static dyn Codec) -> Field {
        Field { codec: Stored::Shared(codec), ..self }
    }

    pub const fn with_names(self, names: &'static [Name]) -> Field {
        Field { codec: Stored::Names(Names(names)), ..self }
    }

    pub const fn with_children(self, children: &'static [Field]) -> Field {
        Field { children, ..self }
    }

    /// The field holds `value`, and nothing is written.
    pub fn is(self, value: u64) -> Node {
        self.spelled(value, "")
    }

    /// The field holds `value`, written as `text`.
    pub fn spelled(self, value: u64, text: &'static str) -> Node {
        Node::Fixed { field: self, value, text }
    }

    /// Text that belongs to the field whatever its value, such as the `c` of `c[0x0][0x20]`.
    pub fn owns(self, text: &'static str) -> Node {
        Node::Owned { field: self, text }
    }
}
