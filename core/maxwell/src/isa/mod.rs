//! The instruction tables, one file for each group.
//!
//! Opcodes are written as the top 16 bits of the word, with a mask. Bits 64 to 84 of a [`Word`] hold the
//! instruction's control slot, so that `.reuse` is a field like any other.

mod atomic;
mod codecs;
mod compare;
mod convert;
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
use opscope_encoding::{Bits, Encoding, Form, Node, Opcode, Table, Word, any_order, bits, separated, seq};
use std::sync::OnceLock;

/// What every group's file uses.
mod prelude {
    pub(super) use super::modifiers::*;
    pub(super) use super::operands::*;
    pub(super) use super::{Code, Isa, code};
    pub(super) use crate::level::Sm;
    pub(super) use opscope_encoding::codec::{Integer, Name};
    pub(super) use opscope_encoding::{
        Bits, Field, Node, bit, bits, either, field, flag, hidden_when, names, nodes, require, seq,
    };
    pub(super) use opscope_model::Role::{Destination, Immediate, Modifier, Predicate, Source};
}

pub const WIDTH: u32 = 64;

pub fn table(sm: Sm) -> &'static Table {
    static TABLES: [OnceLock<Table>; Sm::ALL.len()] = [const { OnceLock::new() }; Sm::ALL.len()];
    TABLES[sm as usize].get_or_init(|| {
        let mut isa = Isa { sm, rows: Vec::new() };
        for group in [
            float::add,
            half::add,
            convert::add,
            integer::add,
            logic::add,
            compare::add,
            video::add,
            movement::add,
            memory::add,
            atomic::add,
            texture::add,
            surface::add,
            graphics::add,
            flow::add,
            synchronize::add,
        ] {
            group(&mut isa);
        }
        Table::new(isa.rows.into_iter().map(Row::into_form).collect(), bits(51, 63))
    })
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

    fn into_form(self) -> Form {
        let Row { mnemonic, code, doc, is_guarded, modifiers, operands, special_case } = self;
        let (mask, value) = special_case.map_or((0, 0), |(bits, value)| (bits.mask(), bits.place(value)));
        let opcode = Opcode { mask: Word::from(code.mask) << 48 | mask, value: Word::from(code.value) << 48 | value };
        let syntax = seq![is_guarded.then(operands::guard), mnemonic, any_order(modifiers), operands];
        Form {
            mnemonic,
            variant: code.variant,
            doc,
            opcode,
            width: WIDTH,
            priority: special_case.is_some().into(),
            syntax,
        }
    }
}
