//! SOP1, SOP2, SOPC, SOPK and SOPP.

use super::prelude::*;
use crate::format::Format;
use crate::operand::{Branch, Counter, IndexMode, Literal, Message, NameOrNumber};
use opscope_encoding::codec::Name;
use opscope_encoding::hidden_when;

const SDST: Field = slot("sdst", bits(16, 22), Destination, "The scalar register that gets the result.");
const SSRC0: Field =
    slot("ssrc0", bits(0, 7), Source, "The first source: a scalar register, a constant, or 255 for a literal.");
const SSRC1: Field =
    slot("ssrc1", bits(8, 15), Source, "The second source: a scalar register, a constant, or 255 for a literal.");
const SIMM16: Field = slot("simm16", bits(0, 15), Immediate, "A 16-bit constant, held in the instruction itself.");
const SIGNED: Number = Number::new(Style::Bits, Integer::SIGNED.either_sign());
const SHORT: Number = Number::new(Style::Short, Integer::UNSIGNED.either_sign());
const MODE: Field =
    field("mode", bits(0, 3), Immediate, &IndexMode, "The operands whose vector register numbers are indexed.");

const HARDWARE_REGISTERS: [Name; 12] = [
    (1, "HW_REG_MODE", "rounding, denormals and other modes"),
    (2, "HW_REG_STATUS", "the wavefront's status flags"),
    (3, "HW_REG_TRAPSTS", "the exceptions that have happened"),
    (4, "HW_REG_HW_ID", "where on the chip the wavefront runs"),
    (5, "HW_REG_GPR_ALLOC", "the registers that the wavefront was given"),
    (6, "HW_REG_LDS_ALLOC", "the shared memory that the workgroup was given"),
    (7, "HW_REG_IB_STS", "the counters of unfinished operations"),
    (15, "HW_REG_SH_MEM_BASES", "where shared and private memory lie among flat addresses"),
    (16, "HW_REG_TBA_LO", "the low half of the trap handler's address"),
    (17, "HW_REG_TBA_HI", "the high half of the trap handler's address"),
    (18, "HW_REG_TMA_LO", "the low half of the address of the trap handler's memory"),
    (19, "HW_REG_TMA_HI", "the high half of the address of the trap handler's memory"),
];

/// An operand of a scalar instruction. Sources fill `ssrc0`, then `ssrc1`.
#[derive(Clone, Copy)]
pub enum Part {
    Out32,
    Out64,
    In32,
    In64,
    /// Sources that take no constant.
    Register32,
    Register64,
    NoLiteral64,
    /// Sources that are kept in `sdst`.
    Read32,
    Read64,
    Signed16,
    Unsigned16,
    Count,
    OptionalCount,
    Target,
    Counters,
    Hwreg,
    Sendmsg,
    GprIdx,
    Literal32,
}

pub fn scalar(device: &'static Device, format: Format, parts: &[Part]) -> Node {
    let mut next = SSRC0;
    let mut input =
        |kind: Type, takes: u8| source(std::mem::replace(&mut next, SSRC1), Operand::new(device, kind, takes));
    let sdst = |count: u16| scalars(device, count, takes::SCALAR);
    let read = SDST.role(Source).doc("The scalar register that is read.");
    let part = |part: &Part| match part {
        Part::Out32 => sdst(1).at(SDST).into(),
        Part::Out64 => sdst(2).at(SDST).into(),
        Part::Read32 => sdst(1).at(read).into(),
        Part::Read64 => sdst(2).at(read).into(),
        Part::In32 => input(Type::I32, takes::SCALAR_SOURCE | takes::LITERAL),
        Part::In64 => input(Type::I64, takes::SCALAR_SOURCE | takes::LITERAL),
        Part::Register32 => {
            let is_narrow = require(SSRC0.bits, |code| !(235..=238).contains(&code), "this value is 64 bits wide");
            seq![input(Type::I32, takes::SCALAR | takes::STATUS), is_narrow]
        }
        Part::Register64 => input(Type::I64, takes::SCALAR),
        Part::NoLiteral64 => input(Type::I64, takes::SCALAR_SOURCE),
        Part::Signed16 => SIMM16.with(&SIGNED).into(),
        Part::Unsigned16 => SIMM16.with(&HEX).into(),
        Part::Count => SIMM16.with(&SHORT).into(),
        Part::OptionalCount => hidden_when(SIMM16, 0, SIMM16.with(&DECIMAL)),
        Part::Target => SIMM16.with(&Branch).doc("How far to jump, in words from the next instruction.").into(),
        Part::Counters => counters(device),
        Part::Hwreg => hardware_register(device),
        Part::Sendmsg => {
            let doc = "The message in bits 3:0, its operation in bits 6:4, and a geometry stream in bits 9:8.";
            SIMM16.with(leak(Message(device.generation()))).doc(doc).into()
        }
        Part::GprIdx => MODE.at(if format == Format::Sopc { 8 } else { 0 }).into(),
        Part::Literal32 => LITERAL.with(leak(Literal { device, kind: Type::I32, folds: false, is_fixed: true })).into(),
    };
    let mut nodes: Vec<Node> = parts.iter().map(part).collect();
    // Each counter prints a space of its own.
    if matches!(parts, [Part::Counters]) { nodes.remove(0) } else { operands(nodes) }
}

fn counters(device: &Device) -> Node {
    let vm = if device.generation() == Gfx9 { bits(0, 3).and(14, 15) } else { bits(0, 3) };
    let fields = [
        slot("vmcnt", vm, Immediate, "How many vector memory operations may still be unfinished."),
        slot(
            "expcnt",
            bits(4, 6),
            Immediate,
            "How many exports, and writes that have yet to read their data, may be left.",
        ),
        slot(
            "lgkmcnt",
            bits(8, 11),
            Immediate,
            "How many shared memory, scalar memory and message operations may be left.",
        ),
    ];
    let all = fields.iter().fold(0, |all, field| all | field.bits.mask());
    let list = |shows_default: bool| {
        let counter = |field: Field| Counter { name: field.name, largest: field.bits.get(Word::MAX), shows_default };
        any_order(fields.map(|field| field.with(leak(counter(field))).into()).into())
    };
    let waits = require_of_word(bits(0, 15), move |word| word & all != all, "expected a counter, such as `vmcnt(0)`");
    let starts = ["vmcnt", "expcnt", "lgkmcnt", "vmcnt_sat", "expcnt_sat", "lgkmcnt_sat"].map(Node::Peek);
    let counters = either![seq![waits, list(false)], seq![either(starts), list(true)], SIMM16.with(&SHORT)];
    shared(counters, Some(" vmcnt(n) expcnt(n) lgkmcnt(n)"))
}

fn hardware_register(device: &Device) -> Node {
    let known = NameOrNumber(&HARDWARE_REGISTERS[..if device.generation() == Gfx9 { 12 } else { 7 }]);
    let id = field("id", bits(0, 5), Immediate, leak(known), "Which of the wavefront's hardware registers is meant.");
    let offset =
        field("offset", bits(6, 10), Immediate, &DECIMAL, "The first bit of the register that is read or written.");
    let size = field("size", bits(11, 15), Immediate, &Number { bias: 1, ..DECIMAL }, "The number of bits, less one.");
    let part = either![seq![offset.is(0), size.is(31)], seq![", ", offset, ", ", size]];
    either![seq![id.owns("hwreg("), id, part, ")"], SIMM16.with(&SHORT)]
}
