//! The instruction tables, one file for each group.
//!
//! Opcodes are written as envytools' opcode map has them: the primary opcode in bits 28 to 31 and, in the long
//! form, the secondary one in bits 61 to 63. There is one table for all chips; see [`FEATURE_BITS`].
//!
//! [`FEATURE_BITS`]: crate::chip::FEATURE_BITS

mod addressing;
mod atomic;
mod convert;
mod double;
mod float;
mod flow;
mod graphics;
mod guard;
mod integer;
mod logic;
mod memory;
mod movement;
mod multiply;
mod numbers;
mod operands;
mod registers;
mod texture;
mod texture_operands;
mod transcendental;
mod types;

pub use numbers::{ANY_FLOAT, ANY_WORD, HAZARD};

use crate::chip::{Chip, Feature};
use crate::format::Format;
use opscope_encoding::{
    Bits, Encoding, Field, Form, Node, Opcode, Table, any_order, bit, bits, flag, names, separated, seq,
};
use std::sync::LazyLock;

/// What every group's file uses.
mod prelude {
    pub(super) use super::operands::*;
    pub(super) use super::types::*;
    pub(super) use super::{Code, Isa, control, every_format, immediate, long, needs, short};
    pub(super) use crate::chip::Feature;
    pub(super) use crate::format::Format;
    pub(super) use opscope_encoding::codec::{Integer, Name};
    pub(super) use opscope_encoding::{
        Field, Node, bit, bits, either, field, flag, names, nodes, require, seq, shared,
    };
    pub(super) use opscope_model::Role::{Destination, Immediate, Modifier, Predicate, Source};
}

/// The variant of a spelling that cudasm takes, but whose bytes the hardware reads as something else.
pub const MISLEADING: &str = "misleading spelling of cudasm's";

pub static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut isa = Isa { rows: Vec::new() };
    for group in [
        movement::add,
        memory::add,
        atomic::add,
        integer::add,
        multiply::add,
        logic::add,
        float::add,
        double::add,
        transcendental::add,
        convert::add,
        texture::add,
        graphics::add,
        flow::add,
    ] {
        group(&mut isa);
    }
    let mut aliases = 0..;
    let forms = isa.rows.into_iter().map(|row| row.into_form(&mut aliases)).collect();
    Table::new(forms)
});

/// The forms that a chip has and that do what they say.
pub fn forms(chip: Chip) -> impl Iterator<Item = &'static Form> {
    // A feature that the whole form needs is its template's last node.
    let feature = |form: &Form| match &form.syntax {
        Node::Sequence(nodes) => nodes.last().and_then(Node::field).map_or(0, |field| field.bits.mask()),
        _ => 0,
    };
    TABLE.forms().iter().filter(move |form| form.variant != MISLEADING && chip.refusal(feature(form)).is_none())
}

/// The opcode maps. The immediate form has the short form's opcodes, and the logic operations besides.
pub fn encodings() -> Vec<Encoding> {
    let primary = bits(28, 31);
    let map = |name: &str, format: Format| Encoding {
        name: name.to_owned(),
        prefix: Opcode { mask: format.mask(), value: format.value() },
        field: primary,
        number: primary,
    };
    let plain = Opcode { mask: Format::Immediate.mask(), value: Format::Long.value() };
    // With bit 60 as a spacer, each opcode is one hex digit, as decuda numbers them.
    let (field, number) = (bits(61, 63).and(28, 31), bits(61, 63).and(60, 60).and(28, 31));
    let long = Encoding { prefix: plain, field, number, ..map("Long instructions", Format::Long) };
    vec![long, map("Short instructions", Format::Short), map("Control instructions", Format::Control)]
}

const ENDING: Field = names(
    "ending",
    bits(32, 33),
    "What the thread does once the instruction has run. The value 3 marks the immediate form instead.",
    &[(0, "", "goes on"), (1, ".end", "exits"), (2, ".join", "waits for the paths that split after the last `join`")],
);

/// Marks a template, or one alternative in it, as one that only some chips have.
fn needs(feature: Feature) -> Node {
    flag("feature", feature.bit(), "Stands for a feature that only some chips have.").is(1)
}

/// A format and an opcode in it.
#[derive(Clone, Copy)]
struct Code {
    format: Format,
    opcode: Opcode,
    variant: &'static str,
}

fn code(format: Format, primary: u64) -> Code {
    let opcode = Opcode { mask: format.mask(), value: format.value() };
    Code { format, opcode, variant: format.name() }.with(bits(28, 31), primary)
}

fn long(primary: u64, secondary: u64) -> Code {
    code(Format::Long, primary).with(bits(61, 63), secondary)
}

fn short(primary: u64) -> Code {
    code(Format::Short, primary)
}

fn immediate(primary: u64) -> Code {
    code(Format::Immediate, primary).with(bits(61, 63), 0)
}

fn control(primary: u64) -> Code {
    code(Format::Control, primary)
}

fn every_format(primary: u64) -> [Code; 3] {
    [long(primary, 0), short(primary), immediate(primary)]
}

impl Code {
    /// With more bits in the opcode.
    fn with(self, bits: Bits, value: u64) -> Code {
        let Opcode { mask, value: old } = self.opcode;
        Code { opcode: Opcode { mask: mask | bits.mask(), value: bits.with(old, value) }, ..self }
    }

    /// With one bit of the secondary opcode left to a modifier.
    fn without(self, position: u8) -> Code {
        let kept = !bit(position).mask();
        Code { opcode: Opcode { mask: self.opcode.mask & kept, value: self.opcode.value & kept }, ..self }
    }

    fn variant(self, variant: &'static str) -> Code {
        Code { variant, ..self }
    }

    fn is_long(self) -> bool {
        self.format == Format::Long
    }

    /// The short and immediate forms share a layout, which differs from the long form's.
    fn pick<T>(self, long: T, narrow: T) -> T {
        if self.is_long() { long } else { narrow }
    }
}

struct Isa {
    rows: Vec<Row>,
}

impl Isa {
    fn form(&mut self, mnemonic: &'static str, code: Code, doc: &'static str) -> &mut Row {
        let guard = matches!(code.format, Format::Long | Format::Control).then(guard::guard);
        let (modifiers, operands) = (Vec::new(), None);
        self.rows.push_mut(Row { mnemonic, code, doc, is_alias: false, guard, feature: None, modifiers, operands })
    }

    /// Another way to write what some form covers. It is never printed.
    fn alias(&mut self, mnemonic: &'static str, code: Code, doc: &'static str) -> &mut Row {
        let row = self.form(mnemonic, code, doc);
        row.is_alias = true;
        row
    }

    /// An alias that gives cudasm's bytes, and `reason` in a warning.
    fn misleading(&mut self, mnemonic: &'static str, code: Code, reason: &'static str) -> &mut Row {
        self.alias(mnemonic, code.variant(MISLEADING), reason)
    }
}

struct Row {
    mnemonic: &'static str,
    code: Code,
    doc: &'static str,
    is_alias: bool,
    guard: Option<Node>,
    feature: Option<Feature>,
    modifiers: Vec<Node>,
    operands: Option<Node>,
}

impl Row {
    /// Modifiers and types, which may be written in any order.
    fn modifiers(&mut self, modifiers: Vec<Node>) -> &mut Row {
        self.modifiers = modifiers;
        self
    }

    fn operands(&mut self, operands: Vec<Node>) -> &mut Row {
        self.then(seq![" ", separated(operands, ", ")])
    }

    /// Operands whose kinds follow from the instruction's type.
    fn typed_operands(&mut self, types: types::Types, operands: impl Fn(types::Type) -> Vec<Node>) -> &mut Row {
        self.then(seq![" ", types.each(|each| separated(operands(each), ", "))])
    }

    /// All that follows the modifiers, for a form whose operands are no plain list.
    fn then(&mut self, rest: Node) -> &mut Row {
        self.operands = Some(rest);
        self
    }

    fn guard(&mut self, guard: Option<Node>) -> &mut Row {
        self.guard = guard;
        self
    }

    fn needs(&mut self, feature: impl Into<Option<Feature>>) -> &mut Row {
        self.feature = feature.into();
        self
    }

    fn into_form(self, aliases: &mut impl Iterator<Item = u8>) -> Form {
        let Row { mnemonic, code: Code { format, opcode, variant }, doc, mut modifiers, .. } = self;
        match format {
            Format::Long => modifiers.insert(0, ENDING.into()),
            Format::Short | Format::ShortControl => modifiers.insert(0, ".half".into()),
            Format::Immediate | Format::Control => {}
        }
        // The more exact opcode wins, but a long form never takes an immediate form's word.
        let priority = match self.is_alias {
            true => aliases.next().unwrap_or(0),
            false => opcode.mask.count_ones() as u8 + if format == Format::Immediate { 192 } else { 128 },
        };
        let syntax = seq![self.guard, mnemonic, any_order(modifiers), self.operands, self.feature.map(needs)];
        Form { mnemonic, variant, doc, opcode, width: format.size() as u32 * 8, priority, syntax }
    }
}
