//! Messages that read and write memory.

use super::{Meaning, SURFACE, number, switch};
use opscope_encoding::codec::Name;
use opscope_encoding::{Bits, Field, Word, bit, bits, names};
use opscope_model::wording::count;

pub const MESSAGE_TYPE: Bits = bits(14, 18);
pub const UNTYPED_READ: u64 = 0x01;
pub const UNTYPED_WRITE: u64 = 0x09;

const fn message_type(types: &'static [Name]) -> Field {
    names("MessageType", MESSAGE_TYPE, "What is done, and how the addresses and data are arranged.", types)
}

const SIMD_DOC: &str = "How many channels the message has addresses for.";
const SIMD: Field = names("SimdMode", bit(8), SIMD_DOC, &[(0, "", "SIMD8"), (1, "", "SIMD16")]);
const ATOMIC_SIMD: Field = SIMD.at(12).with_names(&[(0, "", "SIMD16"), (1, "", "SIMD8")]);
pub const SURFACE_SIMD: Field =
    names("SimdMode", bits(12, 13), SIMD_DOC, &[(0, "", "SIMD4x2"), (1, "", "SIMD16"), (2, "", "SIMD8")]);
const LEGACY_SIMD: Field = switch("LegacySimdMode", 9, "A bit of the SIMD mode that is always set.");
const SLOT_GROUP: Field = names(
    "SlotGroup",
    bits(12, 13),
    "Which eight bits of the pixel mask apply.",
    &[(0, "", "SIMD4x2"), (1, "", "the low eight"), (2, "", "the high eight")],
);
const ATOMIC_SLOT_GROUP: Field =
    SLOT_GROUP.over(bit(12)).with_names(&[(0, "", "the low eight"), (1, "", "the high eight")]);
pub const CHANNEL_MASK: Field = number(
    "ChannelDisableMask",
    bits(8, 11),
    &Meaning(|mask| {
        match String::from_iter("xyzw".chars().zip(0..).filter(|(_, bit)| mask >> bit & 1 == 0).map(|(name, _)| name)) {
            kept if kept.is_empty() => "none is enabled".to_owned(),
            kept => format!("{kept} enabled"),
        }
    }),
    "Which of the four values at each address are left out. A clear bit enables one.",
);
const INVALIDATE: Field = switch("InvalidateAfterRead", 13, "Whether the cache may drop the data once it is read.");
const OWORDS: Field = names(
    "DataElements",
    bits(8, 10),
    "How many 16-byte owords the block has.",
    &[
        (0, "", "1 oword, in the low half of a register"),
        (1, "", "1 oword, in the high half of a register"),
        (2, "", "2 owords"),
        (3, "", "4 owords"),
        (4, "", "8 owords"),
    ],
);
const HWORDS: Field = number(
    "DataElements",
    bits(8, 10),
    &Meaning(|power| count(1 << power, "register")),
    "How large the block is, as a power of two.",
);
const ELEMENTS: Field = number(
    "DataElements",
    bits(10, 11),
    &Meaning(|power| format!("{} at each address", count(1 << power, "element"))),
    "How many bytes, dwords or qwords are moved for each channel, as a power of two.",
);
const RETURNS: Field = switch("ReturnDataControl", 13, "Whether the atomic operation sends a value back.");
const INTEGER_ATOMIC: Field = names(
    "AtomicIntegerOp",
    bits(8, 11),
    "What is done to the integer in memory.",
    &[
        (0, "", "compare and swap, on twice the width"),
        (1, "", "and"),
        (2, "", "or"),
        (3, "", "xor"),
        (4, "", "store"),
        (5, "", "increment"),
        (6, "", "decrement"),
        (7, "", "add"),
        (8, "", "subtract"),
        (9, "", "subtract from the source"),
        (10, "", "signed max"),
        (11, "", "signed min"),
        (12, "", "unsigned max"),
        (13, "", "unsigned min"),
        (14, "", "compare and swap"),
        (15, "", "pre-decrement"),
    ],
);
const FLOAT_ATOMIC: Field = names(
    "AtomicOp",
    bits(8, 10),
    "What is done to the float in memory.",
    &[(1, "", "max"), (2, "", "min"), (3, "", "compare and swap")],
);

/// The message type, the fields that `of_type` gives for it, and the surface.
fn message(kind: Field, descriptor: Word, of_type: impl Fn(u64) -> Vec<Field>) -> Vec<Field> {
    [vec![kind], of_type(kind.bits.get(descriptor)), vec![SURFACE]].concat()
}

pub fn constant_cache(descriptor: Word) -> Vec<Field> {
    const TYPE: Field = message_type(&[
        (0, "", "constant oword block read"),
        (1, "", "constant oword block read from a dword-aligned address"),
        (2, "", "constant oword dual block read"),
        (3, "", "constant dword gathering read"),
    ]);
    message(TYPE, descriptor, |kind| match kind {
        0 | 1 => vec![INVALIDATE, OWORDS],
        3 => vec![INVALIDATE, ELEMENTS, LEGACY_SIMD, SIMD],
        _ => Vec::new(),
    })
}

pub fn port_0(descriptor: Word) -> Vec<Field> {
    const TYPE: Field = message_type(&[
        (0, "", "oword block read"),
        (1, "", "oword block read from a dword-aligned address"),
        (2, "", "oword dual block read"),
        (3, "", "dword gathering read"),
        (4, "", "byte gathering read"),
        (7, "", "fence"),
        (8, "", "oword block write"),
        (10, "", "oword dual block write"),
        (11, "", "dword scattering write"),
        (12, "", "byte scattering write"),
    ]);
    const FENCE: [Field; 3] = [
        switch("Commit", 13, "Whether a reply comes once the earlier accesses are visible."),
        number("L3FlushTargets", bits(9, 12), &Meaning(flushed), "What is flushed from the L3 cache."),
        switch("L1Flush", 8, "Whether the L1 cache is flushed."),
    ];
    const SCRATCH: [Field; 5] = [
        message_type(&[(2, "", "scratch block read"), (3, "", "scratch block write")]).over(bits(17, 18)),
        names(
            "ChannelMode",
            bit(16),
            "What each bit of the channel mask enables.",
            &[(0, "", "an oword"), (1, "", "a dword")],
        ),
        INVALIDATE.at(15),
        HWORDS.over(bits(12, 13)),
        number(
            "HWordOffset",
            bits(0, 11),
            &Meaning(|offset| format!("byte {}", 32 * offset)),
            "Where the block is in the thread's scratch space, in steps of 32 bytes.",
        ),
    ];
    if bit(18).get(descriptor) == 1 {
        return SCRATCH.to_vec();
    }
    message(TYPE, descriptor, |kind| match kind {
        0 => vec![INVALIDATE, OWORDS],
        1 | 8 => vec![OWORDS],
        3 | 11 => vec![INVALIDATE, ELEMENTS, LEGACY_SIMD, SIMD],
        4 | 12 => vec![INVALIDATE, ELEMENTS, SIMD],
        7 => FENCE.to_vec(),
        _ => Vec::new(),
    })
}

fn flushed(targets: u64) -> String {
    let names = ["instructions", "textures", "constants", "read-write data"].into_iter().zip(0..);
    let chosen = Vec::from_iter(names.filter(|(_, bit)| targets >> bit & 1 == 1).map(|(name, _)| name));
    if chosen.is_empty() { "nothing".to_owned() } else { chosen.join(", ") }
}

pub fn port_1(descriptor: Word) -> Vec<Field> {
    const TYPE: Field = message_type(&[
        (UNTYPED_READ, "", "untyped surface read"),
        (0x02, "", "untyped atomic integer operation"),
        (0x03, "", "untyped atomic integer operation, SIMD4x2"),
        (0x04, "", "media block read"),
        (0x05, "", "typed surface read"),
        (0x06, "", "typed atomic integer operation"),
        (0x07, "", "typed atomic integer operation, SIMD4x2"),
        (UNTYPED_WRITE, "", "untyped surface write"),
        (0x0a, "", "media block write"),
        (0x0b, "", "atomic counter operation"),
        (0x0c, "", "atomic counter operation, SIMD4x2"),
        (0x0d, "", "typed surface write"),
        (0x10, "", "a64 gathering read"),
        (0x11, "", "a64 untyped surface read"),
        (0x12, "", "a64 untyped atomic integer operation"),
        (0x13, "", "a64 untyped atomic integer operation, SIMD4x2"),
        (0x14, "", "a64 block read"),
        (0x15, "", "a64 block write"),
        (0x19, "", "a64 untyped surface write"),
        (0x1a, "", "a64 scattering write"),
        (0x1b, "", "untyped atomic float operation"),
        (0x1c, "", "untyped atomic float operation, SIMD4x2"),
        (0x1d, "", "a64 untyped atomic float operation"),
        (0x1e, "", "a64 untyped atomic float operation, SIMD4x2"),
    ]);
    const ELEMENT: Field = names(
        "SubType",
        bits(8, 9),
        "The size of each element.",
        &[(0, "", "byte"), (1, "", "dword"), (2, "", "qword")],
    );
    const BLOCK: Field = names(
        "SubType",
        bits(11, 12),
        "What the block is counted in, and how it is aligned.",
        &[
            (0, "", "owords"),
            (1, "", "owords from a dword-aligned address"),
            (2, "", "two blocks of owords"),
            (3, "", "32-byte hwords"),
        ],
    );
    const WIDTH: Field =
        names("DataWidth", bit(12), "The size of the integer.", &[(0, "", "32 bits"), (1, "", "64 bits")]);
    message(TYPE, descriptor, |kind| match kind {
        UNTYPED_READ | UNTYPED_WRITE | 0x11 | 0x19 => vec![SURFACE_SIMD, CHANNEL_MASK],
        0x05 | 0x0d => vec![SLOT_GROUP, CHANNEL_MASK],
        0x02 | 0x0b => vec![RETURNS, ATOMIC_SIMD, INTEGER_ATOMIC],
        0x06 => vec![RETURNS, ATOMIC_SLOT_GROUP, INTEGER_ATOMIC],
        0x03 | 0x07 | 0x0c => vec![RETURNS, INTEGER_ATOMIC],
        0x12 | 0x13 => vec![RETURNS, WIDTH, INTEGER_ATOMIC],
        0x10 | 0x1a => vec![INVALIDATE, SIMD.at(12), ELEMENTS, ELEMENT],
        0x14 | 0x15 => vec![INVALIDATE, BLOCK, if BLOCK.bits.get(descriptor) == 3 { HWORDS } else { OWORDS }],
        0x1b => vec![RETURNS, ATOMIC_SIMD, FLOAT_ATOMIC],
        0x1d => vec![RETURNS, SIMD.at(12), FLOAT_ATOMIC],
        0x1c | 0x1e => vec![RETURNS, FLOAT_ATOMIC],
        _ => Vec::new(),
    })
}
