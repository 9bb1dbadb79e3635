//! Moves between registers of every kind.

use super::addressing::OFS;
use super::guard::{FLAGS_IN, forced_flags_out};
use super::numbers::{EIGHT_DIGITS, FOUR_DIGITS, Padded};
use super::prelude::*;
use super::registers::OFFSET;

const UNTYPED: &[Name] = &[(0, ".b16", "16 bits"), (1, ".b32", "32 bits")];
pub const MOVED: &[Name] = &[
    (0, ".b16", "16 bits"),
    (1, ".b32", "32 bits"),
    (0, ".u16", ""),
    (0, ".s16", ""),
    (1, ".u32", ""),
    (1, ".s32", ""),
    (1, ".f32", ""),
];

pub const LANES: Field = names(
    "lanes",
    bits(46, 49),
    "Which threads of each group of four do the move.",
    &[
        (0, ".lnone", "none"),
        (1, ".l0", "lane 0"),
        (2, ".l1", "lane 1"),
        (3, ".l01", "lanes 0 and 1"),
        (4, ".l2", "lane 2"),
        (5, ".l02", "lanes 0 and 2"),
        (6, ".l12", "lanes 1 and 2"),
        (7, ".l012", "lanes 0, 1 and 2"),
        (8, ".l3", "lane 3"),
        (9, ".l03", "lanes 0 and 3"),
        (10, ".l13", "lanes 1 and 3"),
        (11, ".l013", "lanes 0, 1 and 3"),
        (12, ".l23", "lanes 2 and 3"),
        (13, ".l023", "lanes 0, 2 and 3"),
        (14, ".l123", "lanes 1, 2 and 3"),
        (15, "", "all four"),
    ],
);
const SFU: Field = flag(".sfu", 57, "Sends the move through the special function unit.");

const SPECIAL: Field = names(
    "special",
    bits(46, 49),
    "Which read-only register of the multiprocessor is read.",
    &[
        (0, "%physid", "%physid: where on the chip the thread runs"),
        (1, "%clock", "%clock: the count of clock ticks"),
        (4, "%pm0", "%pm0: performance counter 0"),
        (5, "%pm1", "%pm1: performance counter 1"),
        (6, "%pm2", "%pm2: performance counter 2"),
        (7, "%pm3", "%pm3: performance counter 3"),
    ],
)
.role(Source);

const OFS_OUT: Field = field("dst", bits(2, 4), Destination, &OFFSET, "The offset register that gets the result.");
const OFS_IN: Field = OFS.doc("The offset register that is read.");
const DISPLACEMENT: Field = field(
    "imm",
    bits(9, 24),
    Immediate,
    &Padded::number(Integer::UNSIGNED.either_sign(), 8),
    "A 16-bit constant, as wide as an offset register.",
);

/// cudasm sets the bit that makes other instructions 32 bits wide. These moves always are.
const FLAGS_WIDTH: Types = types(
    bit(58),
    "Elsewhere this bit gives the width. It has no known effect on a move of flags.",
    &[(1, ".b32", "set, as cudasm writes it"), (0, ".u32", "clear")],
);

fn word(count: usize) -> Vec<Node> {
    nodes![repeated(either![".b32", ".u32", ".s32"], count)]
}

/// The long move. With a signed or unsigned type, cudasm reads `s[]` by a load instead, where the chip has one.
pub fn copy(isa: &mut Isa, is_typed: bool) {
    let (code, doc) = (long(1, 0), "Copies a register, or reads the start of shared memory.");
    let width = WIDTH.with(if is_typed { MOVED } else { UNTYPED });
    let row = if is_typed { isa.alias("mov", code, doc) } else { isa.form("mov", code, doc) };
    row.modifiers(nodes![LANES, SFU, width.suffix(2)]).typed_operands(width, |t| vec![result(t), code.src1(t)]);
}

pub fn add(isa: &mut Isa) {
    copy(isa, false);
    let (code, width) = (short(1), WIDTH.at(15).with(MOVED));
    isa.form("mov", code, "Copies a register, or reads the start of shared memory.")
        .modifiers(nodes![SFU.at(17), width.suffix(2)])
        .typed_operands(width, |t| vec![code.dst(t), code.src1(t)]);
    isa.form("mov", immediate(1), "Puts a constant in a register.")
        .modifiers(nodes![width.suffix(2)])
        .typed_operands(width, |t| nodes![register(DST, t), constant(t)]);

    isa.form("mov", long(0, 1).variant("from a predicate"), "Copies a predicate's four flags into a register.")
        .modifiers(nodes![FLAGS_WIDTH.field])
        .operands(nodes![DST, FLAGS_IN.role(Source)]);
    isa.form("mov", long(0, 5).variant("to a predicate"), "Sets a predicate's flags from a register's low four bits.")
        .modifiers(nodes![FLAGS_WIDTH.field])
        .operands(nodes![forced_flags_out(), SRC1]);

    let special = either![
        seq![require(SPECIAL.bits, |number| matches!(number, 0 | 1 | 4..=7), ""), SPECIAL],
        seq![SPECIAL.with(&FOUR_DIGITS).owns("i["), SPECIAL.with(&FOUR_DIGITS), SPECIAL.owns("]")],
        SPECIAL.spelled(3, "%vstride"),
        seq![SPECIAL.spelled(8, "%sampleid"), needs(Feature::Direct3d101)],
    ];
    isa.form("mov", long(0, 3).variant("from a special register"), "Reads one of the multiprocessor's own registers.")
        .modifiers(word(2))
        .operands(nodes![DST, outlined("%special", special)]);

    isa.form("mov", long(0, 2).variant("from an offset register"), "Copies an offset register into a register.")
        .modifiers(word(2))
        .operands(nodes![DST, OFS_IN]);
    let code = long(0xd, 1).with(OFS.bits, 0).variant("to an offset register");
    isa.form("mov", code, "Puts a constant in an offset register, by adding it to `$ofs0`, which is always 0.")
        .modifiers(word(2))
        .operands(nodes![OFS_OUT, DISPLACEMENT]);
    isa.form("add", long(0xd, 1).variant("to an offset register"), "Adds a constant to an offset register.")
        .modifiers(word(3))
        .operands(nodes![OFS_OUT, OFS_IN, DISPLACEMENT]);
    let (code, doc) = (long(0, 6), "How far the source is shifted left: 2 turns an index of words into an address.");
    isa.form("movsh", code, "Shifts a value left into an offset register, so that it can index memory.")
        .modifiers(word(3))
        .operands(nodes![OFS_OUT, code.src1(B32), field("count", bits(16, 19), Immediate, &EIGHT_DIGITS, doc)]);
}
