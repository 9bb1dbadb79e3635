//! The instruction tables, one file for each group.
//!
//! Opcodes are written as the top 16 bits of the word, with a mask. Bits 64 to 84 of a [`Word`] hold the
//! instruction's control slot, so that `.reuse` is a field like any other.

mod atomic;
pub mod behaviour;
mod codecs;
mod compare;
mod convert;
pub mod effects;
mod float;
mod flow;
mod graphics;
mod half;
mod integer;
mod logic;
mod memory;
mod modifiers;
mod movement;
mod operands;
mod special_registers;
mod surface;
mod synchronize;
mod texture;
mod video;

use crate::level::Sm;
use behaviour::{Access, Behaviour, Decided, Jump, Unit};
use opscope_encoding::{Bits, Encoding, Field, Form, Node, Opcode, Table, Word, any_order, bit, bits, separated, seq};
use std::sync::OnceLock;

/// What every group's file uses.
mod prelude {
    pub(super) use super::behaviour::Access::{self, Load, Store};
    pub(super) use super::behaviour::Space;
    pub(super) use super::behaviour::Unit::{self, *};
    pub(super) use super::modifiers::*;
    pub(super) use super::operands::*;
    pub(super) use super::{Code, Isa, Row, code, pair};
    pub(super) use crate::level::Sm;
    pub(super) use opscope_encoding::codec::{Integer, Name};
    pub(super) use opscope_encoding::{
        Bits, Field, Node, bit, bits, either, field, flag, hidden_when, names, nodes, require, seq,
    };
    pub(super) use opscope_model::Role::{Destination, Immediate, Modifier, Predicate, Source};
}

pub const WIDTH: u32 = 64;

/// Adds the forms of one file.
type Group = fn(&mut Isa);

/// The forms of one target, and the behaviour of each.
struct Described {
    table: Table,
    behaviours: Vec<Behaviour>,
}

fn described(sm: Sm) -> &'static Described {
    static TARGETS: [OnceLock<Described>; Sm::ALL.len()] = [const { OnceLock::new() }; Sm::ALL.len()];
    TARGETS[sm as usize].get_or_init(|| {
        let mut isa = Isa { sm, unit: Unit::Arithmetic, rows: Vec::new() };
        // Each group with the unit that runs its forms, unless they name another.
        let groups: [(Group, Unit); _] = [
            (float::add, Unit::Arithmetic),
            (half::add, Unit::Arithmetic),
            (convert::add, Unit::Function),
            (integer::add, Unit::Arithmetic),
            (logic::add, Unit::Arithmetic),
            (compare::add, Unit::Compare),
            (video::add, Unit::Shift),
            (movement::add, Unit::Arithmetic),
            (memory::add, Unit::Global),
            (atomic::add, Unit::Global),
            (texture::add, Unit::Texture),
            (surface::add, Unit::Texture),
            (graphics::add, Unit::System),
            (flow::add, Unit::Flow),
            (synchronize::add, Unit::Barrier),
        ];
        for (group, unit) in groups {
            isa.unit = unit;
            group(&mut isa);
        }
        let (forms, behaviours) = isa.rows.into_iter().map(Row::finish).unzip();
        Described { table: Table::new(forms), behaviours }
    })
}

pub fn table(sm: Sm) -> &'static Table {
    &described(sm).table
}

/// The description of the form whose opcode `word` has.
fn describe(sm: Sm, word: Word) -> Option<(&'static Form, &'static Behaviour)> {
    let Described { table, behaviours } = described(sm);
    table.index_of(word).map(|index| (&table.forms()[index], &behaviours[index]))
}

/// The value of the field of this name, if the text of `word` has it.
pub fn field_value(sm: Sm, word: Word, name: &str) -> Option<u64> {
    let mut value = None;
    let mut visit = |field: &Field| value = value.or((field.name == name).then(|| field.bits.get(word)));
    table(sm).form_of(word)?.syntax.visit_fields(word, &mut visit);
    value
}

/// A map of the top byte, and one of the next five bits for each byte that several instructions share.
pub fn encodings(sm: Sm) -> Vec<Encoding> {
    let top = bits(56, 63);
    let page = |byte: u64| {
        let prefix = Opcode { mask: top.mask(), value: top.place(byte) };
        let mut mnemonics =
            table(sm).forms().iter().filter(|form| form.opcode.overlaps(&prefix)).map(|form| form.mnemonic);
        let first = mnemonics.next()?;
        let name = format!("Group {byte:#04x}");
        mnemonics.any(|other| other != first).then_some(Encoding {
            name,
            prefix,
            field: bits(51, 55),
            number: bits(48, 63),
        })
    };
    let whole =
        Encoding { name: "The top byte".to_owned(), prefix: Opcode::default(), field: top, number: bits(48, 63) };
    std::iter::once(whole).chain((0..256).filter_map(page)).collect()
}

/// An opcode, and a name for the form that it selects.
#[derive(Clone, Copy)]
struct Code {
    value: u16,
    mask: u16,
    variant: &'static str,
}

const fn code(value: u16, mask: u16) -> Code {
    Code { value, mask, variant: "" }
}

impl Code {
    const fn variant(self, variant: &'static str) -> Code {
        Code { variant, ..self }
    }
}

/// The commonest opcodes take the top 13 bits.
impl From<u16> for Code {
    fn from(value: u16) -> Code {
        code(value, 0xfff8)
    }
}

struct Isa {
    sm: Sm,
    unit: Unit,
    rows: Vec<Row>,
}

impl Isa {
    fn form(&mut self, mnemonic: &'static str, code: impl Into<Code>, doc: &'static str) -> &mut Row {
        let (modifiers, operands, special_case) = (Vec::new(), None, None);
        self.rows.push_mut(Row {
            mnemonic,
            code: code.into(),
            doc,
            is_guarded: true,
            modifiers,
            operands,
            special_case,
            behaviour: Behaviour { unit: self.unit, ..Behaviour::default() },
        })
    }
}

struct Row {
    mnemonic: &'static str,
    code: Code,
    doc: &'static str,
    is_guarded: bool,
    modifiers: Vec<Node>,
    operands: Option<Node>,
    special_case: Option<(Bits, u64)>,
    behaviour: Behaviour,
}

/// One register, or two if the bit is set.
fn pair(is_set: u64) -> u8 {
    1 + is_set as u8
}

impl Row {
    fn modifiers(&mut self, modifiers: Vec<Node>) -> &mut Row {
        self.modifiers = modifiers;
        self
    }

    fn operands(&mut self, operands: Vec<Node>) -> &mut Row {
        self.then(seq![" ", separated(operands, ", ")])
    }

    /// All that follows the modifiers, for a form whose operands are no plain list.
    fn then(&mut self, rest: Node) -> &mut Row {
        self.operands = Some(rest);
        self
    }

    /// The form always runs, and ignores the bits of the guard.
    fn unguarded(&mut self) -> &mut Row {
        self.is_guarded = false;
        self
    }

    /// The form takes priority over another with the same opcode, where `bits` hold `value`.
    fn special_case(&mut self, bits: Bits, value: u64) -> &mut Row {
        self.special_case = Some((bits, value));
        self
    }

    fn on(&mut self, unit: Unit) -> &mut Row {
        self.behaviour.unit = unit;
        self
    }

    fn on_by(&mut self, types: Bits, unit: fn(u64) -> Unit) -> &mut Row {
        self.behaviour.typed_unit = Some(Decided(types, unit));
        self
    }

    /// Each of `fields` names the first of as many registers as `length` gives for the value of `by`.
    fn spans(&mut self, fields: &[Field], by: Bits, length: fn(u64) -> u8) -> &mut Row {
        self.behaviour.runs.extend(fields.iter().map(|field| (field.bits.first(), Decided(by, length))));
        self
    }

    fn pair_if(&mut self, fields: &[Field], position: u8) -> &mut Row {
        self.spans(fields, bit(position), pair)
    }

    fn doubles(&mut self, fields: &[Field]) -> &mut Row {
        self.on(Unit::Double).spans(fields, bit(0), |_| 2)
    }

    fn carries_in(&mut self, field: Field, holds: fn(u64) -> bool) -> &mut Row {
        self.behaviour.carries_in = Some(Decided(field.bits, holds));
        self
    }

    fn jumps(&mut self, jump: Jump) -> &mut Row {
        self.behaviour.jump = jump;
        self
    }

    fn accesses(&mut self, access: Access) -> &mut Row {
        self.behaviour.access = access;
        self
    }

    fn finish(self) -> (Form, Behaviour) {
        let Row { mnemonic, code, doc, is_guarded, modifiers, operands, special_case, behaviour } = self;
        let (mask, value) = special_case.map_or((0, 0), |(bits, value)| (bits.mask(), bits.place(value)));
        let opcode = Opcode { mask: Word::from(code.mask) << 48 | mask, value: Word::from(code.value) << 48 | value };
        let syntax = seq![is_guarded.then(operands::guard), mnemonic, any_order(modifiers), operands];
        let priority = special_case.is_some().into();
        (Form { mnemonic, variant: code.variant, doc, opcode, width: WIDTH, priority, syntax }, behaviour)
    }
}
