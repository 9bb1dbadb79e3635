//! Logic, shifts and bit fields.

use super::prelude::*;

const OPERATION: Field = names(
    "op",
    bits(41, 42),
    "The operation that is applied to each pair of bits.",
    &[(0, ".AND", "a and b"), (1, ".OR", "a or b"), (2, ".XOR", "a or b, but not both"), (3, ".PASS_B", "b alone")],
);
const TEST: Field = names(
    "test",
    bits(44, 45),
    "What the predicate result is set to.",
    &[
        (0, "", "false"),
        (1, ".T", "true"),
        (2, ".Z", "whether the result is zero"),
        (3, ".NZ", "whether the result is not zero"),
    ],
);
const TABLE: Field =
    number("lut", 28, 35, "The truth table. To find it, apply the wanted function to a = 0xf0, b = 0xcc and c = 0xaa.");
const WRAP: Field = flag(".W", 39, "Takes the shift count modulo the width instead of clamping it.");
const REVERSE: Field = flag(".BREV", 40, "Reverses the order of a's bits first.");

pub fn add(isa: &mut Isa) {
    logic(isa);
    shifts(isa);
    bit_fields(isa);
}

fn logic(isa: &mut Isa) {
    let results = || seq![leading(PD, PT), rd_cc(47)];
    for v in two_sources(0x40) {
        isa.form("LOP", v, "Combines two values bit by bit.")
            .modifiers(nodes![OPERATION, CARRY_IN, TEST])
            .operands(nodes![results(), ra().not(39), v.b(IMM20).not(40)]);
    }
    isa.form("LOP32I", code(0x0400, 0xfc00), "Combines a register, bit by bit, with any 32-bit value.")
        .modifiers(nodes![OPERATION.at(53), CARRY_IN.at(57)])
        .operands(nodes![rd_cc(52), ra().not(55), Operand::immediate(BITS32).not(56)]);

    let doc = "Computes any bitwise function of three values, given as a truth table.";
    isa.form("LOP3", Variant::new(Kind::Register, 0x5be0, 0xfff8), doc)
        .modifiers(nodes![".LUT", CARRY_IN.at(38), TEST.at(36)])
        .operands(nodes![results(), ra(), rb(), rc(), TABLE]);
    for (v, carry) in
        [(Variant::new(Kind::Constant, 0x0200, 0xfe00), 56), (Variant::new(Kind::Immediate, 0x3c00, 0xfc00), 57)]
    {
        isa.form("LOP3", v, doc).modifiers(nodes![".LUT", CARRY_IN.at(carry)]).operands(nodes![
            rd_cc(47),
            ra(),
            v.b(IMM20),
            rc(),
            TABLE.at(48)
        ]);
    }
}

fn shifts(isa: &mut Isa) {
    const STEP: Field = names(
        "step",
        bits(43, 44),
        "Which word of a wider number this step handles.",
        &[
            (0, "", "a plain 32-bit number"),
            (2, ".X", "a word that continues the one before"),
            (3, ".XHI", "the high word"),
        ],
    );
    const FUNNEL_STEP: Field = STEP.at(48).with_names(&[
        (0, "", "the usual word of the result"),
        (1, ".HI", "the high word of the result"),
        (2, ".X", "a word that continues the one before"),
        (3, ".XHI", "the high word, continuing the one before"),
    ]);
    const FUNNEL_TYPE: Field = names(
        "type",
        bits(37, 38),
        "The greatest shift, and whether the sign is copied in.",
        &[(0, "", "up to 32"), (2, ".U64", "up to 64, unsigned"), (3, ".S64", "up to 64, signed")],
    );
    for v in two_sources(0x48) {
        isa.form("SHL", v, "Shifts a left by b bits.").on(Shift).modifiers(nodes![WRAP, CARRY_IN]).operands(nodes![
            rd_cc(47),
            ra(),
            v.b(IMM20)
        ]);
    }
    for v in two_sources(0x28) {
        isa.form("SHR", v, "Shifts a right by b bits. A signed shift copies the sign in.")
            .on(Shift)
            .carries_in(STEP, |step| step >= 2)
            .modifiers(nodes![SIGNED, WRAP, STEP, REVERSE])
            .operands(nodes![rd_cc(47), ra(), v.b(IMM20)]);
    }
    for (direction, register, immediate) in [(".L", 0x5bf8, 0x36f8), (".R", 0x5cf8, 0x38f8)] {
        for v in [Variant::new(Kind::Register, register, 0xfff8), Variant::new(Kind::Immediate, immediate, 0xfff8)] {
            isa.form("SHF", v, "Shifts the 64-bit pair c:a by b bits, and keeps one word of it.")
                .on(Shift)
                .carries_in(FUNNEL_STEP, |step| step >= 2)
                .modifiers(nodes![direction, WRAP.at(50), FUNNEL_TYPE, FUNNEL_STEP])
                .operands(nodes![rd_cc(47), ra(), v.b(number("shift", 20, 25, "How many bits to shift by.")), rc()]);
        }
    }
}

fn bit_fields(isa: &mut Isa) {
    const PATTERN: Field = names(
        "mode",
        bits(48, 51),
        "How b selects the bytes.",
        &[
            (0, "", "one hex digit of b for each byte"),
            (1, ".F4E", "four in a row, forward"),
            (2, ".B4E", "four in a row, backward"),
            (3, ".RC8", "one byte, four times"),
            (4, ".ECL", "clamped at the left edge"),
            (5, ".ECR", "clamped at the right edge"),
            (6, ".RC16", "one half, twice"),
        ],
    );
    for v in two_sources(0x00) {
        isa.form("BFE", v, "Extracts a run of bits from a. Byte 0 of b gives its position and byte 1 its length.")
            .on(Shift)
            .modifiers(nodes![SIGNED, REVERSE])
            .operands(nodes![rd_cc(47), ra(), v.b(IMM20)]);
    }
    for v in variants(&[0x5bf0, 0x4bf0, 0x36f0, 0x53f0], 0xfff8) {
        isa.form("BFI", v, "Inserts the low bits of a into c. Byte 0 of b gives the position and byte 1 the length.")
            .on(Shift)
            .operands(nodes![rd_cc(47), ra(), v.b(IMM20), v.c()]);
    }
    for v in two_sources(0x30) {
        isa.form("FLO", v, "Finds the highest set bit or, in a signed number, the highest that differs from the sign.")
            .on(SlowInteger)
            .modifiers(nodes![SIGNED, flag(".SH", 41, "Gives the shift that brings the bit to the top instead.")])
            .operands(nodes![rd_cc(47), v.b(IMM20).not(40).uncached()]);
    }
    for v in two_sources(0x08) {
        isa.form("POPC", v, "Counts the set bits of a value.")
            .on(SlowInteger)
            .operands(nodes![RD, v.b(IMM20).not(40).uncached()]);
    }
    for v in variants(&[0x5bc0, 0x4bc0, 0x36c0, 0x53c0], 0xfff0) {
        isa.form("PRMT", v, "Builds a word from any four of the eight bytes of a and c, as b selects.")
            .modifiers(nodes![PATTERN])
            .operands(nodes![RD, ra(), v.b(IMM20), v.c()]);
    }
}
