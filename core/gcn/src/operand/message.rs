//! `sendmsg(…)` and `gpr_idx(…)`.

use super::{NameOrNumber, Number, Style, bounded, expect, one_of, printed};
use crate::device::Generation::{self, Gfx8, Gfx9};
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Integer, Miss, Name, Scope, Site, Value};

pub(super) const GS: u64 = 2;
pub(super) const GS_DONE: u64 = 3;
const SYSMSG: u64 = 15;

/// In the order in which the generations added them.
const MESSAGES: [Name; 11] = [
    (1, "MSG_INTERRUPT", "interrupt the host"),
    (GS, "MSG_GS", "a geometry shader's output"),
    (GS_DONE, "MSG_GS_DONE", "the end of a geometry shader"),
    (SYSMSG, "MSG_SYSMSG", "a system message"),
    (4, "MSG_SAVEWAVE", "save this wavefront's state"),
    (5, "MSG_STALL_WAVE_GEN", "start no new wavefronts"),
    (6, "MSG_HALT_WAVES", "halt the running wavefronts"),
    (7, "MSG_ORDERED_PS_DONE", "the end of a pixel shader's ordered section"),
    (8, "MSG_EARLY_PRIM_DEALLOC", "free the primitive's attributes early"),
    (9, "MSG_GS_ALLOC_REQ", "ask for room for geometry output"),
    (10, "MSG_GET_DOORBELL", "ask for the queue's doorbell"),
];
pub(super) const GS_OPERATIONS: [Name; 4] = [
    (0, "GS_OP_NOP", "nothing more"),
    (1, "GS_OP_CUT", "end the strip"),
    (2, "GS_OP_EMIT", "emit a vertex"),
    (3, "GS_OP_EMIT_CUT", "emit a vertex and end the strip"),
];
const SYSTEM_OPERATIONS: [Name; 4] = [
    (1, "SYSMSG_OP_ECC_ERR_INTERRUPT", "a memory error"),
    (2, "SYSMSG_OP_REG_RD", "a register read"),
    (4, "SYSMSG_OP_TTRACE_PC", "the program counter, for the thread trace"),
    (3, "SYSMSG_OP_HOST_TRAP_ACK", "the host's trap has been taken"),
];

/// A message in bits 3:0, an operation in 6:4, and a geometry stream in 9:8.
pub struct Message(pub Generation);

impl Message {
    pub(super) fn messages(&self) -> &'static [Name] {
        match self.0 {
            Gfx9 => &MESSAGES,
            Gfx8 => &MESSAGES[..5],
            _ => &MESSAGES[..4],
        }
    }

    fn operations(&self, message: u64) -> &'static [Name] {
        match message {
            GS | GS_DONE => &GS_OPERATIONS,
            SYSMSG => &SYSTEM_OPERATIONS[..if self.0 == Gfx9 { 3 } else { 4 }],
            _ => &[],
        }
    }

    /// The message, operation and stream, if together they have a meaning.
    fn named(&self, bits: u64) -> Option<(&Name, Option<&Name>, Option<u64>)> {
        let [id, number, stream] = parts(bits);
        let message = self.messages().iter().find(|name| name.0 == id)?;
        let operation = self.operations(id).iter().find(|name| name.0 == number && (id, number) != (GS, 0));
        let has_stream = matches!(id, GS | GS_DONE) && number != 0;
        let is_complete = if self.operations(id).is_empty() { number == 0 } else { operation.is_some() };
        (is_complete && (has_stream || stream == 0)).then_some((message, operation, has_stream.then_some(stream)))
    }
}

pub(super) fn parts(bits: u64) -> [u64; 3] {
    [bits & 15, bits >> 4 & 7, bits >> 8 & 3]
}

impl Codec for Message {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let ([id, operation, stream], known) = (parts(value.bits), value.bits & 0x37f);
        match self.named(value.bits) {
            Some((id, None, _)) => printed(out, format_args!("sendmsg({})", id.1), known),
            Some((id, Some(operation), None)) => {
                printed(out, format_args!("sendmsg({}, {})", id.1, operation.1), known)
            }
            Some((id, Some(operation), _)) => {
                printed(out, format_args!("sendmsg({}, {}, {stream})", id.1, operation.1), known)
            }
            None if known == value.bits => printed(out, format_args!("sendmsg({id}, {operation}, {stream})"), known),
            None => printed(out, format_args!("{}", value.bits), value.bits),
        }
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if !cursor.eat("sendmsg(") {
            return Number::new(Style::Decimal, Integer::UNSIGNED).parse(cursor, width, scope);
        }
        let is_named = self.messages().iter().any(|name| { *cursor }.eat(name.1));
        let id = NameOrNumber(self.messages()).parse(cursor, 4, scope)?;
        let operation =
            cursor.eat(",").then(|| NameOrNumber(self.operations(id)).parse(cursor, 3, scope)).transpose()?;
        let stream = cursor.eat(",").then(|| bounded(cursor, scope, "a stream", 0..=3)).transpose()?;
        expect(cursor, ")")?;
        let bits = id | operation.unwrap_or(0) << 4 | stream.unwrap_or(0) << 8;
        let rule = match (self.named(bits), operation.is_some(), self.operations(id).is_empty()) {
            _ if !is_named => return Ok(bits),
            (_, true, true) => "this message has no operations",
            (_, false, false) => "this message needs an operation after its name",
            (None, ..) => "this message has no such operation, or the operation has no streams",
            (Some((.., None)), ..) if stream.is_some() => "this operation has no streams",
            _ => return Ok(bits),
        };
        Err(Miss::unfit(rule))
    }

    fn kind(&self) -> &'static str {
        "`sendmsg(…)` or a number"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        match self.named(value.bits) {
            Some((id, None, _)) => id.2.to_owned(),
            Some((id, Some(operation), None)) => format!("{}: {}", id.2, operation.2),
            Some((id, Some(operation), Some(stream))) => format!("{}: {}, on stream {stream}", id.2, operation.2),
            None => "no message that this target is known to have".to_owned(),
        }
    }
}

/// The operands whose register numbers are indexed, a bit for each.
pub struct IndexMode;

const INDEXED: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];

impl Codec for IndexMode {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let names: Vec<&str> =
            (0..).zip(INDEXED).filter(|(bit, _)| value.bits >> bit & 1 == 1).map(|it| it.1).collect();
        printed(out, format_args!("gpr_idx({})", names.join(",")), value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if !cursor.eat("gpr_idx(") {
            return bounded(cursor, scope, "an index mode", 0..=15);
        }
        let mut bits = 0;
        while !cursor.eat(")") {
            let next = (bits == 0 || cursor.eat(",")).then(|| one_of(cursor, &INDEXED)).flatten();
            let next = next.filter(|bit| bits >> bit & 1 == 0);
            bits |= 1 << next.ok_or(Miss::unfit("`gpr_idx` lists SRC0, SRC1, SRC2 and DST, each at most once"))?;
        }
        Ok(bits)
    }

    fn kind(&self) -> &'static str {
        "`gpr_idx(…)` or a number"
    }
}
