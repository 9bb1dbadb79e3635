//! Integer arithmetic.

use super::float::MIN_OR_MAX;
use super::prelude::*;

const HIGH: Field = flag(".HI", 39, "Keeps the high 32 bits of the 64-bit product instead of the low ones.");
const SHIFT: Field = number("shift", 39, 43, "How many bits source a is shifted left.");
const TYPES: Field = names(
    "types",
    bits(40, 41),
    "Whether a and b are signed, one bit for each.",
    &[
        (0, ".U32.U32", "both unsigned"),
        (1, ".S32.U32", "a signed, b unsigned"),
        (2, ".U32.S32", "a unsigned, b signed"),
        (3, "", "both signed"),
        (3, ".S32.S32", ""),
    ],
);

pub fn add(isa: &mut Isa) {
    addition(isa);
    addresses(isa);
    multiplication(isa);
    short_multiplication(isa);
    packed_multiplication(isa);
}

fn addition(isa: &mut Isa) {
    const PART: Field = names(
        "part",
        bits(35, 36),
        "Whether the whole register is added, or one 16-bit half.",
        &[(0, "", "all 32 bits"), (1, ".H0", "the low half"), (2, ".H1", "the high half")],
    );
    const SUM_SHIFT: Field = names(
        "shift",
        bits(37, 38),
        "Shifts a + b by 16 bits before c is added.",
        &[(0, "", "none"), (1, ".RS", "right"), (2, ".LS", "left")],
    );
    const STEP: Field = names(
        "step",
        bits(43, 44),
        "Which word of a wider number this step handles.",
        &[
            (0, "", "a plain 32-bit number"),
            (1, ".XLO", "the low word"),
            (2, ".XMED", "a middle word"),
            (3, ".XHI", "the high word"),
        ],
    );

    for v in two_sources(0x10) {
        isa.form("IADD", v, "Adds two 32-bit integers, or subtracts one by negating it.")
            .modifiers(nodes![Signs(48).plus_one(), INTEGER_SAT, CARRY_IN])
            .operands(nodes![rd_cc(47), ra().neg_in(Signs(48), 49), v.b(IMM20).neg_in(Signs(48), 48)]);
    }
    let signs = Signs(55).field();
    isa.form("IADD32I", code(0x1c00, 0xfe00), "Adds any 32-bit integer, held in the instruction, to a register.")
        .modifiers(nodes![Signs(55).plus_one(), INTEGER_SAT.at(54), CARRY_IN.at(53)])
        .operands(nodes![rd_cc(52), ra().signed_by(either![signs.is(3), signs.spelled(2, "-"), signs.is(0)]), IMM32]);
    for v in variants(&[0x5cc0, 0x4cc0, 0x38c0], 0xfff0) {
        let part = |name, low| (v.kind == Kind::Register).then_some(PART.at(low).named(name));
        let b = v.b(IMM20.with(const { &Integer::UNSIGNED.either_sign().extended_to(32) }));
        isa.form("IADD3", v, "Adds three 32-bit integers.")
            .modifiers(nodes![(v.kind == Kind::Register).then_some(SUM_SHIFT), CARRY_IN.at(48)])
            .operands(nodes![
                rd_cc(47),
                ra().neg(51).part(part("a part", 35)),
                b.neg(50).part(part("b part", 33)),
                rc().neg(49).part(part("c part", 31))
            ]);
    }
    for v in two_sources(0x20) {
        isa.form("IMNMX", v, "Picks the smaller or the larger of two integers.")
            .on(Shift)
            .carries_in(STEP, |step| matches!(step, 1 | 2))
            .modifiers(nodes![SIGNED, STEP])
            .operands(nodes![rd_cc(47), ra(), v.b(IMM20), predicate(MIN_OR_MAX)]);
    }
}

fn addresses(isa: &mut Isa) {
    for v in two_sources(0x18) {
        isa.form("ISCADD", v, "Shifts a left and adds b, as when an index becomes an address.")
            .on(Shift)
            .modifiers(nodes![Signs(48).plus_one()])
            .operands(nodes![rd_cc(47), ra().neg_in(Signs(48), 49), v.b(IMM20).neg_in(Signs(48), 48), SHIFT]);
    }
    isa.form("ISCADD32I", code(0x1400, 0xfc00), "Shifts a register left and adds any 32-bit integer.")
        .on(Shift)
        .operands(nodes![rd_cc(52), ra(), IMM32, SHIFT.at(53)]);

    let window = PD.doc("A predicate that says whether the address lies in the window of shared memory.");
    let results = || seq![leading(window, PT), rd_cc(47)];
    for v in variants(&[0x5bd0, 0x4bd0, 0x36d0], 0xfff8) {
        isa.form("LEA", v, "Shifts an index left and adds a base, giving the low word of an address.")
            .on(Shift)
            .modifiers(nodes![CARRY_IN.at(46)])
            .operands(nodes![results(), ra().neg(45), seq![v.b(IMM20), trailing(SHIFT, 0)]]);
    }
    for (v, shift, negate, carry) in [
        (Variant::new(Kind::Register, 0x5bd8, 0xfff8), 28, 37, 38),
        (Variant::new(Kind::Constant, 0x1800, 0xfc00), 51, 56, 57),
    ] {
        isa.form("LEA", v, "Shifts the 64-bit index c:a left and adds a base, giving the high word of an address.")
            .on(Shift)
            .modifiers(nodes![".HI", CARRY_IN.at(carry)])
            .operands(nodes![results(), ra().neg(negate), v.b(IMM20), seq![rc(), trailing(SHIFT.at(shift), 0)]]);
    }
}

fn multiplication(isa: &mut Isa) {
    for v in two_sources(0x38) {
        isa.form("IMUL", v, "Multiplies two 32-bit integers. Compilers prefer several XMADs, which are faster.")
            .on(SlowInteger)
            .modifiers(nodes![TYPES, HIGH])
            .operands(nodes![rd_cc(47), ra().uncached(), v.b(IMM20).uncached()]);
    }
    isa.form("IMUL32I", code(0x1f00, 0xff00), "Multiplies a register by any 32-bit integer, held in the instruction.")
        .on(SlowInteger)
        .modifiers(nodes![TYPES.at(54), HIGH.at(53)])
        .operands(nodes![rd_cc(52), ra().uncached(), IMM32]);
    for v in variants(&[0x5a00, 0x4a00, 0x3400, 0x5200], 0xff80) {
        let types = TYPES.over(bit(48).and(53, 53));
        isa.form("IMAD", v, "Computes a × b + c on 32-bit integers. Compilers prefer several XMADs, which are faster.")
            .on(SlowInteger)
            .modifiers(nodes![types, HIGH.at(54), Signs(51).plus_one(), INTEGER_SAT, CARRY_IN.at(49)])
            .operands(nodes![
                rd_cc(47),
                ra().uncached().neg_in(Signs(51), 52),
                v.b(IMM20).uncached(),
                v.c().uncached().neg_in(Signs(51), 51)
            ]);
    }
    isa.form(
        "IMAD32I",
        code(0x1000, 0xfc00),
        "Multiplies by any 32-bit integer, and adds the product to the destination.",
    )
    .on(SlowInteger)
    .modifiers(nodes![TYPES.over(bit(54).and(57, 57)), HIGH.at(53), Signs(55).plus_one()])
    .operands(nodes![
        rd_cc(52),
        ra().uncached().neg_in(Signs(55), 56),
        IMM32,
        rd_as_c().uncached().neg_in(Signs(55), 55)
    ]);
}

/// `XMAD` has its flags in different places in each of its four forms.
fn short_multiplication(isa: &mut Isa) {
    const TYPES16: Field = TYPES.at(48).with_names(&[
        (0, "", "both unsigned"),
        (0, ".U16.U16", ""),
        (1, ".S16.U16", "a signed, b unsigned"),
        (2, ".U16.S16", "a unsigned, b signed"),
        (3, ".S16.S16", "both signed"),
    ]);
    const MODE: Field = names(
        "c mode",
        bits(50, 52),
        "What is added to the product.",
        &[
            (0, "", "c"),
            (1, ".CLO", "the low half of c"),
            (2, ".CHI", "the high half of c"),
            (3, ".CSFU", "c, corrected for the signs of a and b"),
            (4, ".CBCC", "c + (b << 16)"),
        ],
    );
    const PSL: Field = flag(".PSL", 36, "Shifts the product left by 16 bits before the addition.");
    const MRG: Field = flag(".MRG", 37, "Replaces the high half of the result with the low half of b.");
    const IMM16: Field = number("imm", 20, 35, "A 16-bit number, signed or not as the types say.");

    for (v, mode, shift_and_merge, carry, b_half) in [
        (Variant::new(Kind::Register, 0x5b00, 0xffc0), MODE, Some(36), 38, Some(35)),
        (Variant::new(Kind::Constant, 0x4e00, 0xfe00), MODE.over(bits(50, 51)), Some(55), 54, Some(52)),
        (Variant::new(Kind::Immediate, 0x3600, 0xffc0), MODE, Some(36), 38, None),
        (Variant::new(Kind::ConstantC, 0x5100, 0xff80), MODE.over(bits(50, 51)), None, 54, Some(52)),
    ] {
        let (shift, merge) = (shift_and_merge.map(|low| PSL.at(low)), shift_and_merge.map(|low| MRG.at(low + 1)));
        let b = v.spaced_b(signed_by_type(IMM16, 49)).part(b_half.map(|low| HALF_WORD.at(low).named("b half")));
        isa.form("XMAD", v, "Multiplies two 16-bit halves and adds c. Three of these make a 32-bit multiplication.")
            .modifiers(nodes![TYPES16, shift, mode, merge, CARRY_IN.at(carry)])
            .operands(nodes![rd_cc(47), ra().part(HALF_WORD.at(53).named("a half")), b, v.c()]);
    }
}

fn packed_multiplication(isa: &mut Isa) {
    const A_PARTS: &[Name] = &[
        (0, ".U32", "unsigned, 32 bits"),
        (1, ".S32", "signed, 32 bits"),
        (2, ".U24", "unsigned, low 24 bits"),
        (3, ".S24", "signed, low 24 bits"),
        (4, ".U16H0", "unsigned, low half"),
        (5, ".S16H0", "signed, low half"),
        (6, ".U16H1", "unsigned, high half"),
        (7, ".S16H1", "signed, high half"),
    ];
    const A_PART: Field = names("a type", bits(48, 50), "The part of a that is used, and its signedness.", A_PARTS);
    const B_PART: Field = names(
        "b type",
        bits(53, 54),
        "The part of b that is used, and its signedness.",
        &[
            (0, ".U24", "unsigned, low 24 bits"),
            (1, ".S24", "signed, low 24 bits"),
            (2, ".U16H0", "unsigned, low half"),
            (3, ".S16H0", "signed, low half"),
        ],
    );
    const C_UNSIGNED: Field = names(
        "c type",
        bits(51, 52),
        "The part of c that is used. It is signed if a or b is.",
        &[(0, ".U32", "32 bits"), (1, ".U24", "low 24 bits"), (2, ".U16H0", "low half")],
    );
    const C_SIGNED: Field =
        C_UNSIGNED.with_names(&[(0, ".S32", "32 bits"), (1, ".S24", "low 24 bits"), (2, ".S16H0", "low half")]);
    for v in variants(&[0x5a80, 0x4a80, 0x3480, 0x5280], 0xff80) {
        let (signs, rule) = (bit(48).and(53, 53), "c is signed exactly when a or b is");
        let c_part = either![
            seq![require(signs, |signs| signs == 0, rule), C_UNSIGNED],
            seq![require(signs, |signs| signs != 0, rule), C_SIGNED]
        ];
        isa.form("IMADSP", v, "Computes a × b + c on chosen 16-bit, 24-bit or 32-bit parts of the sources.")
            .on(SlowInteger)
            .modifiers(nodes![A_PART, B_PART, c_part])
            .operands(nodes![rd_cc(47), ra().uncached(), v.b(IMM20).uncached(), v.c().uncached()]);
    }

    const SHAPE: Field = names(
        "shape",
        bit(48).and(50, 50),
        "The sizes of the parts that are multiplied.",
        &[
            (0, ".4A", "four bytes of a by four of b"),
            (1, ".2A.LO", "two halves of a by the low two bytes of b"),
            (3, ".2A.HI", "two halves of a by the high two bytes of b"),
        ],
    );
    const A_BYTES: Field =
        names("a type", bit(49), "Whether the parts are signed.", &[(0, ".U8", "unsigned"), (1, ".S8", "signed")]);
    const A_HALVES: Field = A_BYTES.with_names(&[(0, ".U16", "unsigned"), (1, ".S16", "signed")]);
    for v in variants(&[0x53f8, 0x53d8], 0xfff8).filter(|_| isa.sm >= Sm::Sm61).collect::<Vec<_>>() {
        let rule = "a has 8-bit parts with .4A and 16-bit parts with .2A";
        let a_type = either![
            seq![require(bit(48), |halves| halves == 0, rule), A_BYTES],
            seq![require(bit(48), |halves| halves == 1, rule), A_HALVES]
        ];
        isa.form("IDP", v, "Multiplies the packed parts of a and b pair by pair, and adds the products to c.")
            .modifiers(nodes![SHAPE, a_type, A_BYTES.at(47).named("b type")])
            .operands(nodes![RD, ra(), v.b(IMM20), rc()]);
    }
}
