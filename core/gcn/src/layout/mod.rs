//! The fields of each format, and the order in which each dialect writes them.

pub mod buffer;
pub mod clrx_vector;
pub mod export;
pub mod flat;
pub mod image;
pub mod interpolate;
pub mod lane_controls;
pub mod packed;
pub mod scalar;
pub mod scalar_memory;
pub mod shared_memory;
pub mod sources;
pub mod vector;

use crate::device::Device;
use crate::format::LITERAL as LITERAL_CODE;
use crate::operand::{Implied, Keyword, Number, Operand, Style, Switch, Type, VGPR, takes};
use opscope_encoding::codec::{Codec, Integer};
use opscope_encoding::{Bits, Field, Node, bit, bits, either, field, seq, shared};
use opscope_model::Role;
use std::sync::LazyLock;

/// What every layout's file uses.
mod prelude {
    pub(super) use super::{
        DECIMAL, HEX, LITERAL, alias, implied, keyword, leak, operands, scalars, slot, source, switch, vectors,
    };
    pub(super) use crate::device::Device;
    pub(super) use crate::device::Generation::*;
    pub(super) use crate::operand::{Keyword, Number, Operand, Style, Type, takes};
    pub(super) use opscope_encoding::codec::Integer;
    pub(super) use opscope_encoding::{
        Field, Node, Word, any_order, bit, bits, either, field, names, nodes, require, require_of_word, seq, shared,
    };
    pub(super) use opscope_model::Role::{Destination, Immediate, Modifier, Source};
}

const DECIMAL: Number = Number::new(Style::Decimal, Integer::UNSIGNED);
const HEX: Number = Number::new(Style::Hex, Integer::UNSIGNED);

pub const LITERAL: Field =
    slot("literal", bits(32, 63), Role::Immediate, "A 32-bit constant in the word after the instruction.");

/// A table is built once for a device and lasts as long as the program, and so do its codecs.
fn leak<T>(codec: T) -> &'static T {
    Box::leak(Box::new(codec))
}

/// A field whose codec depends on the instruction.
const fn slot(name: &'static str, bits: Bits, role: Role, doc: &'static str) -> Field {
    field(name, bits, role, &Integer::UNSIGNED, doc)
}

fn switch(name: &'static str, position: u8, doc: &'static str) -> Field {
    field(name, bit(position), Role::Modifier, leak(Switch(name)), doc)
}

/// `name:value`, left out when zero.
fn keyword(field: Field, value: &'static dyn Codec) -> Field {
    field.with(leak(Keyword { name: field.name, value, default: 0, shows_default: false }))
}

/// A further spelling, which is taken and never printed.
fn alias(node: impl Into<Node>) -> Node {
    either!["", node.into()]
}

fn implied(field: Field, text: &'static str, value: u64, meaning: &'static str) -> Field {
    field.with(leak(Implied { text, value, meaning }))
}

/// Vector registers, in a field that holds their number.
fn vectors(device: &'static Device, count: u16) -> Operand {
    Operand { flip: VGPR, ..Operand::new(device, Type::I32, takes::VECTOR).registers(count) }
}

fn scalars(device: &'static Device, count: u16, takes: u8) -> Operand {
    Operand::new(device, Type::I32, takes).registers(count)
}

/// An operand, with the literal that it may call for.
fn source(slot: Field, operand: Operand) -> Node {
    let field = slot.with(leak(operand));
    if operand.takes & takes::LITERAL == 0 {
        return field.into();
    }
    shared(either![seq![field.is(LITERAL_CODE), LITERAL.with(leak(operand.literal()))], field], Some(field.name))
}

/// LLVM lets the commas between operands be left out.
fn comma(device: &Device) -> Node {
    static COMMA: LazyLock<Node> = LazyLock::new(|| shared(either![", ", ""], Some(", ")));
    if device.is_clrx { ", ".into() } else { COMMA.clone() }
}

/// A list of operands. An absent part of [`opscope_encoding::nodes`] takes no place in it.
fn operands(device: &Device, items: Vec<Node>) -> Node {
    let mut nodes = Vec::with_capacity(2 * items.len());
    for item in items.into_iter().filter(|item| !matches!(item, Node::Sequence(nodes) if nodes.is_empty())) {
        nodes.extend([if nodes.is_empty() { " ".into() } else { comma(device) }, item]);
    }
    Node::Sequence(nodes)
}

impl Operand {
    fn at(self, slot: Field) -> Field {
        slot.with(leak(self))
    }

    /// For a field that leaves out the low bits of an aligned register's number.
    fn shifted(self, shift: u8) -> Operand {
        Operand { shift, ..self }
    }
}
