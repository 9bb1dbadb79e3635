//! Arithmetic on pairs of 16-bit floats, packed two to a register.

use super::codecs::HALF;
use super::prelude::*;

const A_LANES: Field = names(
    "a lanes",
    bits(47, 48),
    "What the low and the high lane read from this source.",
    &[
        (0, "", "each its own half"),
        (0, ".H1_H0", ""),
        (1, ".F32", "both, one 32-bit float"),
        (2, ".H0_H0", "both, the low half"),
        (3, ".H1_H1", "both, the high half"),
    ],
);
const B_LANES: Field = A_LANES.at(28).named("b lanes");
const C_LANES: Field = A_LANES.at(35).named("c lanes");
const OUTPUT: Field = names(
    "output",
    bits(49, 50),
    "What is written to the destination.",
    &[
        (0, "", "both halves"),
        (1, ".F32", "the low lane, as a 32-bit float"),
        (2, ".MRG_H0", "only the low half"),
        (3, ".MRG_H1", "only the high half"),
    ],
);
const BOTH_LANES: Field = flag(".H_AND", 49, "Combines the two lanes' results with AND instead of writing one each.");

fn pair() -> Node {
    let high = "The top 10 bits of the high lane's 16-bit float. Its sign sits apart from the rest, at bit 56.";
    seq![
        field("imm H1", bits(30, 38).and(56, 56), Immediate, &HALF, high),
        ", ",
        field("imm H0", bits(20, 29), Immediate, &HALF, "The top 10 bits of the low lane's 16-bit float.")
    ]
}

fn whole_pair() -> Node {
    seq![
        field("imm H1", bits(36, 51), Immediate, &HALF, "The high lane's 16-bit float."),
        ", ",
        field("imm H0", bits(20, 35), Immediate, &HALF, "The low lane's 16-bit float.")
    ]
}

/// The register, constant and immediate forms. The last two have shorter opcodes, and keep their flags elsewhere.
fn forms(register: u16, constant: u16, immediate: u16) -> [Variant; 3] {
    [
        Variant::new(Kind::Register, register, 0xfff8),
        Variant::new(Kind::Constant, constant, 0xfe80),
        Variant::new(Kind::Immediate, immediate, 0xfe80),
    ]
}

/// Source b with both decorations, as the addition and the comparisons have it.
fn full_b(v: Variant) -> Operand {
    match v.kind {
        Kind::Register => rb().neg(31).abs(30).part(B_LANES),
        Kind::Constant => v.b(pair()).neg(56).abs(54),
        _ => v.b(pair()),
    }
}

fn full_a() -> Operand {
    ra().neg(43).abs(44).part(A_LANES)
}

pub fn add(isa: &mut Isa) {
    if isa.sm >= Sm::Sm52 {
        arithmetic(isa);
        fused(isa);
        comparisons(isa);
    }
}

fn arithmetic(isa: &mut Isa) {
    let saturate = |v: Variant| SAT.at(if v.kind == Kind::Register { 32 } else { 52 });
    for v in forms(0x5d10, 0x7a80, 0x7a00) {
        isa.form("HADD2", v, "Adds two pairs of 16-bit floats, lane by lane.")
            .modifiers(nodes![OUTPUT, FTZ.at(39), saturate(v)])
            .operands(nodes![RD, full_a(), full_b(v).via_c()]);
    }
    isa.form(
        "HADD2_32I",
        code(0x2c00, 0xfe00),
        "Adds any pair of 16-bit floats, held in the instruction, to a register.",
    )
    .modifiers(nodes![FTZ.at(55), SAT.at(52)])
    .operands(nodes![RD, ra().neg(56).part(A_LANES.at(53)), whole_pair()]);
    for v in forms(0x5d08, 0x7880, 0x7800) {
        let (a, b) = match v.kind {
            Kind::Register => (ra().abs(44).part(A_LANES), full_b(v)),
            Kind::Constant => (ra().abs(44).part(A_LANES), v.b(pair()).neg(43).abs(54)),
            _ => (full_a(), v.b(pair())),
        };
        isa.form("HMUL2", v, "Multiplies two pairs of 16-bit floats, lane by lane.")
            .modifiers(nodes![OUTPUT, FMZ.at(39), saturate(v)])
            .operands(nodes![RD, a, b]);
    }
    isa.form("HMUL2_32I", code(0x2a00, 0xfe00), "Multiplies a register by any pair of 16-bit floats.")
        .modifiers(nodes![FMZ.at(55), SAT.at(52)])
        .operands(nodes![RD, ra().part(A_LANES.at(53)), whole_pair()]);
}

fn fused(isa: &mut Isa) {
    let doc = "Computes a × b + c on pairs of 16-bit floats, lane by lane.";
    isa.form("HFMA2", Variant::new(Kind::Register, 0x5d00, 0xfff8), doc)
        .modifiers(nodes![OUTPUT, FMZ.at(37), SAT.at(32)])
        .operands(nodes![RD, ra().part(A_LANES), rb().neg(31).part(B_LANES), rc().neg(30).part(C_LANES)]);
    for (kind, value) in [(Kind::Constant, 0x7080), (Kind::Immediate, 0x7000), (Kind::ConstantC, 0x6080)] {
        let v = Variant::new(kind, value, 0xf880);
        let (b, c) = match kind {
            Kind::Constant => (v.b(pair()).neg(56), rc().part(C_LANES.at(53))),
            Kind::Immediate => (v.b(pair()), rc().part(C_LANES.at(53))),
            _ => (v.b(pair()).neg(56).part(B_LANES.at(53)), v.c()),
        };
        isa.form("HFMA2", v, doc).modifiers(nodes![OUTPUT, FMZ.at(57), SAT.at(52)]).operands(nodes![
            RD,
            ra().part(A_LANES),
            b,
            c.neg(51)
        ]);
    }
    isa.form(
        "HFMA2_32I",
        code(0x2800, 0xfe00),
        "Multiplies by any pair of 16-bit floats, and adds to the destination.",
    )
    .modifiers(nodes![FMZ.at(55)])
    .operands(nodes![RD, ra().part(A_LANES.at(53)), whole_pair(), rd_as_c().neg(52)]);
}

fn comparisons(isa: &mut Isa) {
    let positions = |v: Variant| if v.kind == Kind::Register { (35, 49) } else { (49, 53) };
    for v in forms(0x5d18, 0x7c80, 0x7c00) {
        let (compare, result) = positions(v);
        let b = if v.kind == Kind::Constant { v.b(pair()).neg(56) } else { full_b(v) };
        isa.form(
            "HSET2",
            v,
            "Compares two pairs of 16-bit floats, and writes true or false to each half of a register.",
        )
        .on(Shift)
        .modifiers(nodes![BOOLEAN_FLOAT.at(result), FLOAT_COMPARE.at(compare), FTZ.at(result + 1), COMBINE])
        .operands(nodes![RD, full_a(), b, predicate(PP)]);
    }
    for v in forms(0x5d20, 0x7e80, 0x7e00) {
        let (compare, result) = positions(v);
        let low = PD.at(3).doc("The predicate that receives the low lane's result.");
        let high = PD.at(0).named("Pq").doc("The predicate that receives the high lane's result.");
        isa.form("HSETP2", v, "Compares two pairs of 16-bit floats, and sets a predicate for each lane.")
            .on(Compare)
            .modifiers(nodes![FLOAT_COMPARE.at(compare), BOTH_LANES.at(result), FTZ.at(6), COMBINE])
            .operands(nodes![low, high, full_a(), full_b(v), predicate(PP)]);
    }
}
