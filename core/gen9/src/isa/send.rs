//! Messages to the units that threads share: memory, the sampler, barriers and the rest.

use super::align1::Files;
use super::codecs::{AddressRegister, starts_with_register, tolerated};
use super::header::{ATOMIC, BREAKPOINT, COMPACTED, END_OF_THREAD, NO_SOURCE_DEPENDENCY, SWITCH};
use super::operand::{ARCHITECTURE_FILE, DST, GENERAL_FILE, IMMEDIATE_FILE, Operand, SRC0, SRC1};
use super::prelude::*;
use super::registers::{Architecture, NULL};
use super::types::{REGISTER_TYPES, Type};
use Format::{Send, SplitSend};
use opscope_encoding::codec::Integer;
use opscope_encoding::{Bits, hidden_when};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("send", 0x31, Send,
        "Sends a run of registers to a shared unit, such as memory or the sampler. Any reply arrives later, in the destination."),
    row("sendc", 0x32, Send,
        "Sends a message once the earlier threads that this one depends on are done. It keeps writes to a pixel in order."),
    row("sends", 0x33, SplitSend,
        "Sends two runs of registers as one message, so that addresses and data need not be side by side."),
    row("sendsc", 0x34, SplitSend,
        "Sends two runs of registers as one message, once the earlier threads that this one depends on are done."),
];

pub const DESCRIPTOR: Field = field(
    "Desc",
    bits(96, 126),
    Role::Immediate,
    &Descriptor,
    "What the unit is asked to do, and how many registers go to it and come back.",
);
const EXTENDED_DOC: &str =
    "Which unit gets the message, and more about it. Its bits are spread over room that the operands leave.";
/// Where bits 3:0, 9:6 and 31:16 of the extended descriptor are. `send` has no bits 9:6.
pub const UNIT: Bits = bits(24, 27);
pub const SECOND_LENGTH: Bits = bits(64, 67);
pub const SPLIT_EXTENSION: Bits = bits(80, 95);
pub const EXTENSION: Bits = bits(64, 67).and(80, 83).and(85, 88).and(91, 94);
pub const EXTENDED: Field = field(
    "ExDesc",
    UNIT.and(64, 67).and(80, 83).and(85, 88).and(91, 94),
    Role::Immediate,
    &Extended::<false>,
    EXTENDED_DOC,
);
const SPLIT_EXTENDED: Field = EXTENDED.over(UNIT.and(64, 67).and(80, 95));

const PLACES: &[Name] = &[(0, "", "in the instruction"), (1, "", "in an address register")];
const DESCRIPTOR_PLACE: Field = names("SelReg32Desc", bit(77), "Where the descriptor is: here, or in a0.0.", PLACES);
const EXTENDED_PLACE: Field = names("SelReg32ExDesc", bit(61), "Where the extended descriptor is.", PLACES);
const EXTENDED_REGISTER: Field = field(
    "ExDesc.AddrSubRegNum",
    bits(80, 82),
    Role::Source,
    &AddressRegister { is_dword: true },
    "The part of a0 that holds the extended descriptor.",
);
const HALF_PRECISION: Field =
    names("Desc[30]", bit(126), "With the descriptor in a register, iga64 sets this bit if an operand is :hf.", &[]);

struct Descriptor;

impl Codec for Descriptor {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        push_hex(out, value.bits, 8);
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if starts_with_register(cursor.rest()) {
            Err(Miss::Absent)
        } else {
            Integer::UNSIGNED.parse(cursor, width, scope)
        }
    }

    fn kind(&self) -> &'static str {
        "a descriptor"
    }
}

/// The bit of the extended descriptor that shows `{EOT}`.
pub const ENDS_THREAD: u64 = 1 << 5;

/// The extended descriptor, whose bit 5 is not its own but says whether the message `ENDS` the thread.
struct Extended<const ENDS: bool>;

impl<const ENDS: bool> Extended<ENDS> {
    /// The bits of the descriptor that a field of this width holds.
    fn held(width: u32) -> Bits {
        if width == EXTENDED.bits.width() { bits(0, 3).and(16, 31) } else { bits(0, 3).and(6, 9).and(16, 31) }
    }
}

impl<const ENDS: bool> Codec for Extended<ENDS> {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        push_hex(out, Self::held(value.width).place(value.bits) as u64 | if ENDS { ENDS_THREAD } else { 0 }, 1);
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let (number, held) = (Descriptor.parse(cursor, 32, scope)?, Self::held(width));
        match number & !(held.mask() as u64 | ENDS_THREAD) {
            0 if (number & ENDS_THREAD != 0) == ENDS => Ok(held.get(number.into())),
            0 => Err(Miss::Absent),
            spare => Err(Miss::Unfit {
                message: format!("this instruction has no room for bits {spare:#X} of the extended descriptor"),
                notes: vec![format!("it holds the bits {:#X}", held.mask() as u64 | ENDS_THREAD)],
            }),
        }
    }

    fn kind(&self) -> &'static str {
        "an extended descriptor"
    }
}

fn extended(field: Field) -> Node {
    either![seq![END_OF_THREAD.is(1), field.with(&Extended::<true>)], field]
}

/// `a0.0` as the descriptor.
fn descriptor_register(place: Node, typed: &[&Operand]) -> Node {
    let is_half =
        |operand: &&Operand| seq![operand.kind.is(REGISTER_TYPES.number(Type::Hf)), Preset::<1>::of(HALF_PRECISION)];
    seq![place, either(typed.iter().map(is_half).chain([Preset::<0>::of(HALF_PRECISION).into()]))]
}

/// Older sources give a payload the subregister and region of other operands.
fn old_region() -> Node {
    seq![tolerated(&[".0"]), tolerated(&["<0;1,0>", "<1;1,0>", "<8;8,1>", "<16;16,1>"])]
}

pub fn instruction(row: &Row) -> Node {
    seq![
        header::opening(row, Syntax::Iga),
        header::any_channels(),
        header::condition(row),
        " ",
        if row.format == Send { operands() } else { split_operands() },
        header::options(&[ATOMIC, BREAKPOINT, COMPACTED, END_OF_THREAD, NO_SOURCE_DEPENDENCY, SWITCH]),
    ]
}

/// `r8:d r7 0xC 0x02106E00`.
fn operands() -> Node {
    let payload = &SRC0.operand;
    let kind = |operand: &Operand| hidden_when(operand.kind, REGISTER_TYPES.number(Type::Ud), operand.kind);
    let direct = seq![Preset::<1>::of(DST.stride), tolerated(&[".0"]), tolerated(&["<1>"])];
    let place = SRC1.operand.file.named("Desc.RegFile").doc(DESCRIPTOR_PLACE.doc);
    let register = Preset::<0x10>::of(SRC1.operand.register.named("Desc.RegNum").doc("The number of a0."));
    let in_register = descriptor_register(seq![place.spelled(ARCHITECTURE_FILE, "a0.0"), register], &[&DST, payload]);
    seq![
        seq![DST.place(Files::Both, direct, DST.offset, hidden_when(DST.stride, 1, DST.stride)), kind(&DST), " "],
        seq![payload.place(Files::General, old_region(), payload.aligned_offset, seq![]), kind(payload), " "],
        extended(EXTENDED),
        " ",
        either![seq![place.is(IMMEDIATE_FILE), DESCRIPTOR], in_register],
    ]
}

/// `null:ud r7 r10 0x4C 0x02026E00`. The operands give up bits to the extended descriptor, and their signs move.
fn split_operands() -> Node {
    let narrowed = |operand: &Operand, sign: u8| {
        let low = operand.aligned_offset.bits.first() as u8;
        operand.aligned_offset.over(bits(low, low + 4).and(sign, sign))
    };
    let reply = Operand { file: DST.file.over(bit(35)), ..DST };
    let reply = reply.place(Files::Both, seq![tolerated(&[".0"]), tolerated(&["<1>"])], narrowed(&DST, 62), seq![]);
    let Operand { mode, register, address, .. } = SRC0.operand;
    let first = either![
        seq![mode.is(0), register, old_region()],
        seq![mode.spelled(1, "r["), address, narrowed(&SRC0.operand, 78), mode.owns("]")],
    ];
    let file = SRC1.operand.file.over(bit(36));
    let register = SRC1.operand.register.at(44).doc("The first register of the second part of the message.");
    let second = either![
        seq![file.is(GENERAL_FILE), register],
        seq![file.is(ARCHITECTURE_FILE), register.with(&Architecture).spelled(NULL, "null")],
    ];
    let old_type = || tolerated(&[":ud", ":d", ":uw", ":w", ":ub", ":b", ":uq", ":q", ":f", ":df"]);
    seq![
        seq![reply, either![DST.kind, DST.kind.is(REGISTER_TYPES.number(Type::Ud))], " "],
        seq![first, old_type(), " ", second, old_region(), old_type(), " "],
        either![seq![EXTENDED_PLACE.is(0), extended(SPLIT_EXTENDED)], seq![EXTENDED_PLACE.is(1), EXTENDED_REGISTER]],
        " ",
        either![
            seq![DESCRIPTOR_PLACE.is(0), DESCRIPTOR],
            descriptor_register(DESCRIPTOR_PLACE.spelled(1, "a0.0"), &[&DST])
        ],
    ]
}
