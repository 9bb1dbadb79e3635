//! Video instructions, which work on a byte or a half picked from each source.

use super::prelude::*;

const SECOND_STEP: Field = names(
    "op2",
    bits(51, 53),
    "What is done with the result and source c.",
    &[
        (0, ".MRG_16H", "replaces the high half of c"),
        (1, ".MRG_16L", "replaces the low half of c"),
        (2, ".MRG_8B0", "replaces byte 0 of c"),
        (3, ".MRG_8B2", "replaces byte 2 of c"),
        (4, ".ACC", "is added to c"),
        (5, ".MIN", "the smaller of it and c"),
        (6, ".MAX", "the larger of it and c"),
        (7, "", "nothing"),
    ],
);
const RESULT_SIGN: Field = names(
    "result",
    bit(54),
    "Whether the result is signed.",
    &[(0, ".UD", "unsigned"), (1, "", "signed"), (1, ".SD", "")],
);
const UNSIGNED_RESULT: Field = RESULT_SIGN.with_names(&[(0, "", "unsigned"), (0, ".UD", ""), (1, ".SD", "signed")]);
const CLAMP: Field = INTEGER_SAT.at(55);
const B_KIND: Field = names(
    "b kind",
    bit(50),
    "Whether b is a register or a 16-bit number in the instruction.",
    &[(0, "", "a number"), (1, "", "a register")],
);
const IMM16: Field = number("imm", 20, 35, "A 16-bit number, signed or not as its type says.");

/// A source's three selector bits give its size first, and then which byte or half it is.
#[derive(Clone, Copy)]
struct Selector {
    low: u8,
    /// `None` if the source is always unsigned.
    sign: Option<u8>,
    names: [&'static str; 3],
}

const A: Selector = Selector { low: 36, sign: Some(48), names: ["a size", "a part", "a signed"] };
const B: Selector = Selector { low: 28, sign: Some(49), names: ["b size", "b part", "b signed"] };

impl Selector {
    /// The size field and its value, for 8, 16 and 32 bits.
    fn sizes(self) -> [(Field, u64); 3] {
        let size = |low, meanings| names(self.names[0], bits(low, self.low + 2), "How many bits are read.", meanings);
        [
            (size(self.low + 2, &[(0, "", "8 bits")]), 0),
            (size(self.low + 1, &[(2, "", "16 bits")]), 2),
            (size(self.low, &[(6, "", "32 bits")]), 6),
        ]
    }

    /// `.U8` or `.S8`, and so on, for the size with this index.
    fn type_name(self, size: usize) -> Node {
        const TYPES: [[Name; 2]; 3] = [
            [(0, ".U8", "unsigned"), (1, ".S8", "signed")],
            [(0, ".U16", "unsigned"), (1, ".S16", "signed")],
            [(0, ".U32", "unsigned"), (1, ".S32", "signed")],
        ];
        match self.sign {
            Some(sign) => names(self.names[2], bit(sign), "Whether the source is signed.", &TYPES[size]).into(),
            None => TYPES[size][0].1.into(),
        }
    }

    fn types(self) -> Node {
        let typed = |(index, (size, value)): (usize, (Field, u64))| seq![size.is(value), self.type_name(index)];
        either(self.sizes().into_iter().enumerate().map(typed))
    }

    /// The type that is left out of the text: 32 bits, and signed if it can be.
    fn default_type(self) -> Node {
        let (size, value) = self.sizes()[2];
        let sign = self.type_name(2).field().map(|sign| sign.is(1));
        seq![size.is(value), sign]
    }

    fn part(self) -> Node {
        let [byte, half, word] = self.sizes().map(|(size, value)| size.is(value));
        let name = self.names[1];
        either![seq![byte, BYTE.at(self.low).named(name)], seq![half, HALF_WORD.at(self.low).named(name)], word]
    }
}

fn types(b: Selector) -> Node {
    let default_immediate = seq![B_KIND.is(0), b.type_name(1).field().map(|sign| sign.is(1))];
    either![seq![A.default_type(), default_immediate], explicit_immediate_types(b)]
}

/// As [`types`], for the instructions that write `.S32.S16` out.
fn explicit_immediate_types(b: Selector) -> Node {
    either![seq![A.default_type(), B_KIND.is(1), b.default_type()], explicit_types(b)]
}

fn explicit_types(b: Selector) -> Node {
    seq![A.types(), either![seq![B_KIND.is(0), b.type_name(1)], seq![B_KIND.is(1), b.types()]]]
}

fn source_a() -> Operand {
    ra().part(A.part())
}

fn source_b(b: Selector) -> Node {
    let immediate = b.sign.map_or(IMM16.into(), |sign| signed_by_type(IMM16, sign));
    register_or_immediate(rb().part(b.part()), immediate)
}

fn register_or_immediate(register: Operand, immediate: impl Into<Node>) -> Node {
    either![seq![B_KIND.is(1), register], seq![B_KIND.is(0), immediate.into()]]
}

const SOURCE_SIZES: Bits = bits(36, 38).and(28, 30).and(50, 50);

/// A 32-bit source needs the wide multiplier, which has no operand cache.
fn product_unit(sizes: u64) -> Unit {
    if sizes & 7 == 6 || sizes >> 3 == 0b1110 { SlowInteger } else { Arithmetic }
}

pub fn add(isa: &mut Isa) {
    const MAXIMUM: Field = flag(".MX", 56, "Picks the maximum instead of the minimum.");
    const SCALE: Field = names(
        "scale",
        bits(51, 52),
        "How far the sum is shifted right.",
        &[(0, "", "not at all"), (1, ".SHR_7", "7 bits"), (2, ".SHR_15", "15 bits")],
    );
    let plain = |b| nodes![rd_cc(47), source_a(), source_b(b), rc()];

    // nvdisasm writes no sign before a zero.
    let addend = either![IMM16.spelled(0, "0x0"), Operand::new(Slot::B, IMM16).neg_in(Signs(56), 56)];
    isa.form("VADD", code(0x2000, 0xfc00), "Adds a byte, half or word of a to one of b.")
        .modifiers(nodes![RESULT_SIGN, types(B), Signs(56).plus_one(), CLAMP, SECOND_STEP])
        .operands(nodes![
            rd_cc(47),
            source_a().neg_in(Signs(56), 57),
            register_or_immediate(rb().part(B.part()).neg_in(Signs(56), 56), addend),
            rc()
        ]);
    isa.form("VABSDIFF", code(0x5400, 0xff00), "Finds the distance between a byte, half or word of a and one of b.")
        .modifiers(nodes![UNSIGNED_RESULT, types(B), CLAMP, SECOND_STEP])
        .operands(plain(B));
    isa.form("VMNMX", code(0x3a00, 0xfe00), "Picks the smaller or the larger of a part of a and a part of b.")
        .modifiers(nodes![RESULT_SIGN, types(B), MAXIMUM, CLAMP, SECOND_STEP])
        .operands(plain(B));
    let narrow = |source: Operand| source.cached_when(SOURCE_SIZES, |sizes| product_unit(sizes) != SlowInteger);
    // On Pascal nvdisasm always writes the types, but they may still be left out.
    let product_types = if isa.sm >= Sm::Sm60 { either![explicit_types(B), types(B)] } else { types(B) };
    isa.form("VMAD", code(0x5f00, 0xff00), "Multiplies a part of a by a part of b, and adds c.")
        .on_by(SOURCE_SIZES, product_unit)
        .modifiers(nodes![product_types, Signs(53).plus_one(), SCALE, CLAMP])
        .operands(nodes![
            rd_cc(47),
            narrow(source_a()).neg_in(Signs(53), 54),
            register_or_immediate(narrow(rb()).part(B.part()), IMM16.with(const { &Integer::UNSIGNED.either_sign() })),
            narrow(rc()).neg_in(Signs(53), 53)
        ]);
    isa.form("VSET", code(0x4000, 0xfe00), "Compares a part of a with a part of b, and gives 1 or 0.")
        .modifiers(nodes![INTEGER_COMPARE.at(54), types(B), SECOND_STEP])
        .operands(plain(B));
    isa.form("VSETP", 0x50f0, "Compares a part of a with a part of b, and sets a predicate.")
        .modifiers(nodes![INTEGER_COMPARE.over(bits(43, 44).and(47, 47)), explicit_immediate_types(B), COMBINE])
        .operands(nodes![predicate_results(), source_a(), source_b(B), predicate(PP)]);
    for (mnemonic, value, doc) in [
        ("VSHL", 0x5700, "Shifts a part of a left by a part of b."),
        ("VSHR", 0x5600, "Shifts a part of a right by a part of b."),
    ] {
        let count = Selector { sign: None, ..B };
        let wrap = flag(".W", 49, "Takes the shift count modulo 32 instead of clamping it.");
        isa.form(mnemonic, code(value, 0xff00), doc)
            .modifiers(nodes![RESULT_SIGN, types(count), wrap, CLAMP, SECOND_STEP])
            .operands(plain(count));
    }
    four_bytes(isa);
}

fn four_bytes(isa: &mut Isa) {
    const ORDER: &str = "The byte that each lane reads, highest lane first. Bytes 0 to 3 are in a, and 4 to 7 in b.";
    const A_BYTES: Field = names(
        "a bytes",
        bits(32, 35),
        ORDER,
        &[
            (0, ".0000", ""),
            (1, ".1111", ""),
            (2, ".2222", ""),
            (3, ".3333", ""),
            (4, "", "3210"),
            (4, ".3210", ""),
            (5, ".4321", ""),
            (6, ".5432", ""),
            (7, ".6543", ""),
            (8, ".3201", ""),
            (9, ".3012", ""),
            (10, ".0213", ""),
            (11, ".3120", ""),
            (12, ".1230", ""),
            (13, ".2310", ""),
        ],
    );
    const B_BYTES: Field = names(
        "b bytes",
        bits(28, 31),
        ORDER,
        &[
            (0, ".4444", ""),
            (1, ".5555", ""),
            (2, ".6666", ""),
            (3, ".7777", ""),
            (4, "", "7654"),
            (4, ".7654", ""),
            (5, ".6543", ""),
            (6, ".5432", ""),
            (7, ".4321", ""),
            (8, ".4567", ""),
            (9, ".6745", ""),
            (10, ".5476", ""),
        ],
    );
    const LANES: Field = names(
        "lanes",
        bits(51, 52).and(36, 37),
        "The lanes that are written or summed; X is lowest.",
        &[
            (1, ".X", ""),
            (2, ".Y", ""),
            (3, ".XY", ""),
            (4, ".Z", ""),
            (5, ".XZ", ""),
            (6, ".YZ", ""),
            (7, ".XYZ", ""),
            (8, ".W", ""),
            (9, ".XW", ""),
            (10, ".YW", ""),
            (11, ".XYW", ""),
            (12, ".ZW", ""),
            (13, ".XZW", ""),
            (14, ".YZW", ""),
            (15, "", "all four"),
            (15, ".XYZW", ""),
        ],
    );
    const TYPES: Field = names(
        "types",
        bits(48, 49),
        "Whether the bytes of a and of b are signed.",
        &[
            (0, ".U8.U8", "both unsigned"),
            (1, ".S8.U8", "a signed, b unsigned"),
            (2, ".U8.S8", "a unsigned, b signed"),
            (3, "", "both signed"),
            (3, ".S8.S8", ""),
        ],
    );
    const SUM: Field = names(
        "op2",
        bits(53, 54),
        "What is done with the four results.",
        &[(0, "", "each replaces its byte of c"), (1, ".ACC", "all are added to c")],
    );
    let immediate = seq![
        B_BYTES.with_names(&[(15, "", "a number")]).is(15),
        signed_by_type(number("imm", 20, 27, "A byte for every lane."), 49)
    ];
    isa.form(
        "VABSDIFF4",
        code(0x5000, 0xff80),
        "Finds the distances between four pairs of bytes, as motion search needs.",
    )
    .modifiers(nodes![UNSIGNED_RESULT.at(38), TYPES, INTEGER_SAT, SUM, LANES])
    .operands(nodes![rd_cc(47), ra().part(A_BYTES), either![immediate, rb().part(B_BYTES)], rc()]);
}
