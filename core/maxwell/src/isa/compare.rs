//! Comparisons, and logic on predicates.

use super::prelude::*;

const PA: Field = PP.at(12).named("Pa").doc("The first predicate of the test.");
const PB: Field = PP.at(29).named("Pb").doc("The second predicate of the test.");
const FIRST_OPERATION: Field = COMBINE.at(24).named("op").doc("How the first two predicates are combined.");

/// nvdisasm leaves `.GT` out of `FCMP`.
const GREATER: u64 = 4;

pub fn add(isa: &mut Isa) {
    floats(isa);
    integers(isa);
    predicates(isa);
}

fn floats(isa: &mut Isa) {
    let is_pascal = isa.sm >= Sm::Sm60;
    for v in variants(&[0x5800, 0x4800, 0x3000], 0xff00) {
        isa.form("FSET", v, "Compares two 32-bit floats, and writes true or false to a register.")
            .on(Shift)
            .modifiers(nodes![BOOLEAN_FLOAT.at(52), FLOAT_COMPARE, FTZ.at(55), COMBINE])
            .operands(nodes![rd_cc(47), ra().neg(43).abs(54), v.b(FLOAT20).neg(53).abs(44), predicate(PP)]);
    }
    for v in variants(&[0x5900, 0x4900, 0x3200], 0xff80) {
        isa.form("DSET", v, "Compares two 64-bit floats, and writes true or false to a register.")
            .doubles(&[RA, RB])
            .modifiers(nodes![BOOLEAN_FLOAT.at(52), FLOAT_COMPARE, COMBINE])
            .operands(nodes![
                rd_cc(47),
                ra().cached_if(is_pascal).neg(43).abs(54),
                v.b(DOUBLE20).cached_if(is_pascal).neg(53).abs(44),
                predicate(PP)
            ]);
    }
    for v in variants(&[0x5bb0, 0x4bb0, 0x36b0], 0xfff0) {
        isa.form("FSETP", v, "Compares two 32-bit floats, and sets a predicate.")
            .modifiers(nodes![FLOAT_COMPARE, FTZ.at(47), COMBINE])
            .operands(nodes![predicate_results(), ra().neg(43).abs(7), v.b(FLOAT20).neg(6).abs(44), predicate(PP)]);
    }
    for v in variants(&[0x5b80, 0x4b80, 0x3680], 0xfff0) {
        isa.form("DSETP", v, "Compares two 64-bit floats, and sets a predicate.")
            .doubles(&[RA, RB])
            .modifiers(nodes![FLOAT_COMPARE, COMBINE])
            .operands(nodes![
                predicate_results(),
                ra().cached_if(is_pascal).neg(43).abs(7),
                v.b(DOUBLE20).cached_if(is_pascal).neg(6).abs(44),
                predicate(PP)
            ]);
    }
    for v in variants(&[0x5ba0, 0x4ba0, 0x36a0, 0x53a0], 0xfff0) {
        isa.form("FCMP", v, "Compares the float c with zero, and picks a if the test holds and b if not.")
            .modifiers(nodes![hidden_when(FLOAT_COMPARE, GREATER, FLOAT_COMPARE), FTZ.at(47)])
            .operands(nodes![RD, ra(), v.b(FLOAT20), v.c()]);
    }
}

fn integers(isa: &mut Isa) {
    for v in variants(&[0x5b50, 0x4b50, 0x3650], 0xfff0) {
        isa.form("ISET", v, "Compares two integers, and writes true or false to a register.")
            .on(Shift)
            .modifiers(nodes![BOOLEAN_FLOAT, INTEGER_COMPARE, SIGNED, CARRY_IN, COMBINE])
            .operands(nodes![rd_cc(47), ra(), v.b(IMM20), predicate(PP)]);
    }
    for v in variants(&[0x5b60, 0x4b60, 0x3660], 0xfff0) {
        isa.form("ISETP", v, "Compares two integers, and sets a predicate.")
            .modifiers(nodes![INTEGER_COMPARE, SIGNED, CARRY_IN, COMBINE])
            .operands(nodes![predicate_results(), ra(), v.b(IMM20), predicate(PP)]);
    }
    for v in variants(&[0x5b40, 0x4b40, 0x3640, 0x5340], 0xfff0) {
        isa.form("ICMP", v, "Compares the integer c with zero, and picks a if the test holds and b if not.")
            .modifiers(nodes![INTEGER_COMPARE, SIGNED])
            .operands(nodes![RD, ra(), v.b(IMM20), v.c()]);
    }
}

fn predicates(isa: &mut Isa) {
    isa.form("PSET", 0x5088, "Combines three predicates, and writes true or false to a register.")
        .modifiers(nodes![BOOLEAN_FLOAT, FIRST_OPERATION, COMBINE])
        .operands(nodes![rd_cc(47), predicate(PA), predicate(PB), predicate(PP)]);
    isa.form("PSETP", 0x5090, "Combines three predicates, and sets a predicate.")
        .modifiers(nodes![FIRST_OPERATION, COMBINE])
        .operands(nodes![predicate_results(), predicate(PA), predicate(PB), predicate(PP)]);
    isa.form("CSET", 0x5098, "Tests the condition code, and writes true or false to a register.")
        .modifiers(nodes![BOOLEAN_FLOAT, CONDITION, COMBINE])
        .operands(nodes![rd_cc(47), "CC", predicate(PP)]);
    isa.form("CSETP", 0x50a0, "Tests the condition code, and sets a predicate.")
        .modifiers(nodes![CONDITION, COMBINE])
        .operands(nodes![predicate_results(), "CC", predicate(PP)]);
}
