//! The instruction set: a row for each opcode, and the templates that turn a row into text.
//!
//! Bit numbers are those of the 128-bit form. A compacted instruction is expanded first, and keeps its bit 29.

mod advice;
mod align1;
mod arithmetic;
mod basic;
mod codecs;
mod distance;
mod float;
pub mod flow;
pub mod header;
pub mod immediate;
mod logic;
pub mod math;
mod movement;
pub mod operand;
pub mod registers;
mod samples;
pub mod send;
pub mod swizzled;
pub mod ternary;
#[cfg(test)]
mod tests;
pub mod types;

use align1::Files;
use opscope_encoding::{Bits, Form, Node, Opcode, Table, Word, bits, seq, shared};
use std::sync::OnceLock;
use types::Takes;

pub use advice::advise;
pub use codecs::starts_with_register;
pub use flow::with_wait_destination;
pub use samples::sample;

/// What the files of this folder use.
mod prelude {
    pub(super) use super::codecs::{Preset, once, one_of, optional, push_hex, push_signed, regardless};
    pub(super) use super::types::Takes;
    pub(super) use super::{CONDITION, Format, INVERSION, PREDICATE, Row, SATURATION, SIGNS, Syntax, header, row};
    pub(super) use opscope_encoding::codec::{Codec, Miss, Name, Scope, Site, Value};
    pub(super) use opscope_encoding::{
        Cursor, Field, Node, Starts, Word, bit, bits, either, field, names, phrase, require, seq,
    };
    pub(super) use opscope_model::Role;
    pub(super) use opscope_model::digits::push_decimal;
}

pub const WIDTH: u32 = 128;
pub const OPCODE: Bits = bits(0, 6);

/// How an instruction's bits are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Unary,
    Binary,
    Ternary,
    /// Three sources that each name an extra-precision accumulator.
    TernaryMacro,
    Math,
    Send,
    SplitSend,
    /// A branch with one target.
    Jip,
    /// A branch with two.
    JipUip,
    /// A branch with two targets and a `.b` bit.
    JipUipControl,
    Jump,
    Diverge,
    Converge,
    Call,
    CallAbsolute,
    Return,
    Wait,
    Nop,
    Illegal,
}

impl Format {
    fn outline(self) -> &'static str {
        match self {
            Format::Unary => " (size|offset) dst<h>:type src0<v;w,h>:type",
            Format::Binary => " (size|offset) dst<h>:type src0<v;w,h>:type src1<v;w,h>:type",
            Format::Ternary => " (size|offset) dst<1>:type src0<v;h>:type src1<v;h>:type src2<h>:type",
            Format::TernaryMacro => " (size|offset) dst.mme:type src0.mme:type src1.mme:type src2.mme:type",
            Format::Math => ".function (size|offset) dst<h>:type src0<v;w,h>:type {src1<v;w,h>:type}",
            Format::Send => " (size|offset) dst src0 ExDesc Desc",
            Format::SplitSend => " (size|offset) dst src0 src1 ExDesc Desc",
            Format::Jip | Format::Diverge => " (size|offset) JIP",
            Format::JipUip | Format::JipUipControl | Format::Converge => " (size|offset) JIP UIP",
            Format::Jump => " JIP",
            Format::Call | Format::CallAbsolute => " (size|offset) dst JIP",
            Format::Return => " (size|offset) src0",
            Format::Wait => " src0<0;1,0>:ud",
            Format::Nop | Format::Illegal => "",
        }
    }

    pub fn has_target(self) -> bool {
        use Format::{Call, CallAbsolute, Converge, Diverge, Jip, JipUip, JipUipControl, Jump};
        matches!(self, Jip | JipUip | JipUipControl | Jump | Diverge | Converge | Call | CallAbsolute)
    }
}

/// What an instruction may have besides its operands.
type Features = u8;
const PREDICATE: Features = 1;
const CONDITION: Features = 2;
const SATURATION: Features = 4;
/// `-` and `(abs)` on a source.
const SIGNS: Features = 8;
/// The same bits, with negation written `~`.
const INVERSION: Features = 16;

pub struct Row {
    pub mnemonic: &'static str,
    opcode: u8,
    pub format: Format,
    features: Features,
    pub takes: Takes,
    doc: &'static str,
}

/// An instruction that may be predicated, and has no other feature.
const fn row(mnemonic: &'static str, opcode: u8, format: Format, doc: &'static str) -> Row {
    Row { mnemonic, opcode, format, features: PREDICATE, takes: Takes::Anything, doc }
}

impl Row {
    const fn with(self, features: Features) -> Row {
        Row { features: self.features | features, ..self }
    }

    const fn unpredicated(self) -> Row {
        Row { features: self.features & !PREDICATE, ..self }
    }

    const fn on(self, takes: Takes) -> Row {
        Row { takes, ..self }
    }

    fn has(&self, feature: Features) -> bool {
        self.features & feature != 0
    }

    /// The template, in two parts that stand for the mnemonic and the operands in a usage line. An outline of every
    /// optional part would run to several lines. Rows that differ only in their mnemonics take one of `bodies`.
    fn template(&'static self, syntax: Syntax, bodies: &mut Vec<(&Row, Node)>) -> Option<Node> {
        let body = |node: Node| shared(node, Some(self.format.outline()));
        let whole = match (self.format, syntax) {
            (Format::Unary | Format::Binary, _) => {
                let shape = |row: &Row| (row.format, row.features, basic::takes_label(row));
                let known = bodies.iter().find(|(row, _)| shape(row) == shape(self)).map(|(_, body)| body.clone());
                let body = known
                    .unwrap_or_else(|| body(basic::body(self, syntax, self.format == Format::Binary, Files::Both)));
                bodies.push((self, body.clone()));
                return Some(seq![shared(header::opening(self, syntax), Some(self.mnemonic)), body]);
            }
            (Format::Math, _) => math::instruction(self, syntax),
            (Format::Ternary, Syntax::Align16) => ternary::swizzled(self),
            (_, Syntax::Converted | Syntax::Align16) => return None,
            (Format::Ternary, _) => ternary::instruction(self),
            (Format::TernaryMacro, _) => ternary::with_accumulators(self),
            (Format::Send | Format::SplitSend, _) => send::instruction(self),
            _ => flow::instruction(self),
        };
        Some(seq![shared(seq![], Some(self.mnemonic)), body(whole)])
    }
}

const GROUPS: [&[Row]; 7] =
    [movement::ROWS, logic::ROWS, arithmetic::ROWS, float::ROWS, math::ROWS, send::ROWS, flow::ROWS];

fn rows() -> impl Iterator<Item = &'static Row> {
    GROUPS.into_iter().flatten()
}

#[inline]
pub fn row_of(word: Word) -> Option<&'static Row> {
    static BY_OPCODE: [Option<&Row>; 128] = {
        let (mut table, mut groups): (_, &[&[Row]]) = ([None; 128], &GROUPS);
        while let [group, later_groups @ ..] = groups {
            let mut rows = *group;
            while let [row, later_rows @ ..] = rows {
                (table[row.opcode as usize], rows) = (Some(row), later_rows);
            }
            groups = later_groups;
        }
        table
    };
    BY_OPCODE[OPCODE.get(word) as usize]
}

/// The ways in which an instruction is written. A word takes the first that has text for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// iga64's.
    Iga,
    /// One or two sources in Align16 with no swizzle, which iga64 writes as if they were Align1.
    /// It is how `mme1` to `mme7` are reached.
    Converted,
    /// opscope's own text for the rest of Align16.
    Align16,
}

impl Syntax {
    pub const ALL: [Syntax; 3] = [Syntax::Iga, Syntax::Converted, Syntax::Align16];

    pub fn table(self) -> &'static Table {
        static TABLES: [OnceLock<Table>; 3] = [const { OnceLock::new() }; 3];
        TABLES[self as usize].get_or_init(|| {
            let mut bodies = Vec::new();
            let form = |row: &'static Row| {
                let opcode = Opcode { mask: OPCODE.mask(), value: OPCODE.place(row.opcode.into()) };
                let syntax = row.template(self, &mut bodies)?;
                Some(Form {
                    mnemonic: row.mnemonic,
                    variant: "",
                    doc: row.doc,
                    opcode,
                    width: WIDTH,
                    priority: 0,
                    syntax,
                })
            };
            Table::new(rows().filter_map(form).collect())
        })
    }
}
