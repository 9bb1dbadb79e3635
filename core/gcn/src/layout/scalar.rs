//! SOP1, SOP2, SOPC, SOPK and SOPP.

use super::prelude::*;
use crate::format::Format;
use crate::operand::{Branch, Counter, IndexMode, Literal, Message, NameOrNumber, clrx};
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

/// The registers that only CLRX names, in the order in which the generations added them.
const CLRX_REGISTERS: [Name; 11] = [
    (8, "pc_lo", "the low half of the program counter"),
    (9, "pc_hi", "the high half of the program counter"),
    (10, "inst_dw0", "the first word of the current instruction"),
    (11, "inst_dw1", "the second word of the current instruction"),
    (12, "ib_dbg0", "the instruction buffer's state, for a debugger"),
    (13, "ib_dbg1", "more of the instruction buffer's state, for a debugger"),
    (14, "flush_ib", "a write to it empties the instruction buffer"),
    (16, "sq_shader_tba_lo", ""),
    (17, "sq_shader_tba_hi", ""),
    (18, "sq_shader_tma_lo", ""),
    (19, "sq_shader_tma_hi", ""),
];

/// An operand of a scalar instruction. Sources fill `ssrc0`, then `ssrc1`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    let mut input = |kind: Type, takes: u8| {
        // To CLRX every source is alike, and a float in one has 32 bits.
        let operand = match device.is_clrx {
            true => scalars(device, kind.registers(), takes::SCALAR_SOURCE | takes::LITERAL),
            false => Operand::new(device, kind, takes),
        };
        source(std::mem::replace(&mut next, SSRC1), operand)
    };
    let sdst = |count: u16| scalars(device, count, takes::SCALAR);
    let read = SDST.role(Source).doc("The scalar register that is read.");
    let part = |part: &Part| match part {
        Part::Register32 if device.is_clrx => input(Type::I32, 0),
        Part::Unsigned16 | Part::Count if device.is_clrx => {
            SIMM16.with(&const { Number::new(Style::Hex, Integer::UNSIGNED.either_sign()) }).into()
        }
        Part::OptionalCount if device.is_clrx => seq![],
        Part::GprIdx if device.is_clrx => {
            MODE.over(if format == Format::Sopc { SSRC1.bits } else { SIMM16.bits }).with(&HEX).into()
        }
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
        Part::Target => SIMM16
            .with(leak(Branch { is_clrx: device.is_clrx }))
            .doc("How far to jump, in words from the next instruction.")
            .into(),
        Part::Counters => counters(device),
        Part::Hwreg => hardware_register(device),
        Part::Sendmsg => {
            let doc = "The message in bits 3:0, its operation in bits 6:4, and a geometry stream in bits 9:8.";
            let (message, generation) = (SIMM16.doc(doc), device.generation());
            if device.is_clrx {
                message.with(leak(clrx::Message(generation)))
            } else {
                message.with(leak(Message(generation)))
            }
            .into()
        }
        Part::GprIdx => MODE.at(if format == Format::Sopc { 8 } else { 0 }).into(),
        Part::Literal32 => LITERAL.with(leak(Literal { device, kind: Type::I32, folds: false, is_fixed: true })).into(),
    };
    let mut nodes: Vec<Node> = parts.iter().map(part).collect();
    // Each counter prints a space of its own.
    if matches!(parts, [Part::Counters]) { nodes.remove(0) } else { operands(device, nodes) }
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
        let joint = if device.is_clrx { " &" } else { "" };
        let counter =
            |field: Field| Counter { name: field.name, largest: field.bits.get(Word::MAX), shows_default, joint };
        any_order(fields.map(|field| field.with(leak(counter(field))).into()).into())
    };
    let waits = require_of_word(bits(0, 15), move |word| word & all != all, "expected a counter, such as `vmcnt(0)`");
    let starts = ["vmcnt", "expcnt", "lgkmcnt", "vmcnt_sat", "expcnt_sat", "lgkmcnt_sat"].map(Node::Peek);
    let counters = either![seq![waits, list(false)], seq![either(starts), list(true)], SIMM16.with(&SHORT)];
    shared(counters, Some(" vmcnt(n) expcnt(n) lgkmcnt(n)"))
}

fn hardware_register(device: &Device) -> Node {
    let known = NameOrNumber(&HARDWARE_REGISTERS[..if device.generation() == Gfx9 { 12 } else { 7 }]);
    let id = field(
        "id",
        bits(0, 5),
        Immediate,
        leak(NameOrNumber(known.0)),
        "Which of the wavefront's hardware registers is meant.",
    );
    let offset =
        field("offset", bits(6, 10), Immediate, &DECIMAL, "The first bit of the register that is read or written.");
    let size = field("size", bits(11, 15), Immediate, &Number { bias: 1, ..DECIMAL }, "The number of bits, less one.");
    if device.is_clrx {
        let own = &CLRX_REGISTERS[..[5, 5, 6, 11][device.generation() as usize]];
        let id = id.with(leak(clrx::Named { shared: known.0, own, prefixes: &["HWREG_", "HW_REG_"] }));
        return seq![id.owns("hwreg("), id, ", ", offset, ", ", size, ")"];
    }
    let part = either![seq![offset.is(0), size.is(31)], seq![", ", offset, ", ", size]];
    either![seq![id.owns("hwreg("), id, part, ")"], SIMM16.with(&SHORT)]
}
