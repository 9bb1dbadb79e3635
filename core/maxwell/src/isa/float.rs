//! Arithmetic on 32-bit and 64-bit floats.

use super::codecs::QuadSigns;
use super::prelude::*;

const SCALE: Field = names(
    "scale",
    bits(41, 43),
    "Multiplies or divides the product by a power of two.",
    &[
        (0, "", "× 1"),
        (1, ".D2", "÷ 2"),
        (2, ".D4", "÷ 4"),
        (3, ".D8", "÷ 8"),
        (4, ".M8", "× 8"),
        (5, ".M4", "× 4"),
        (6, ".M2", "× 2"),
    ],
);

const FUNCTIONS: &[Name] = &[
    (0, ".COS", "cosine"),
    (1, ".SIN", "sine"),
    (2, ".EX2", "2 to the power a"),
    (3, ".LG2", "logarithm to base 2"),
    (4, ".RCP", "1 / a"),
    (5, ".RSQ", "1 / √a"),
    (6, ".RCP64H", "1 / a, on the high word of a 64-bit float"),
    (7, ".RSQ64H", "1 / √a, on the high word of a 64-bit float"),
    (8, ".SQRT", "√a"),
];
const RANGE: Field = names(
    "for",
    bit(39),
    "The function that the argument is prepared for.",
    &[(0, ".SINCOS", "sine or cosine"), (1, ".EX2", "2 to a power")],
);
const CHECK: Field = names("mode", bits(39, 44), "The operation whose sources are checked.", &[(0, ".DIVIDE", "")]);

const QUAD: Field = field(
    "signs",
    bits(28, 35),
    Modifier,
    &QuadSigns,
    "For each of a quad's four threads, whether a and b count as positive (P), negative (N) or zero (Z).",
);
pub const NO_DIVERGENCE: Field = flag(".NDV", 38, "Treats the quad of four threads as if none of them had diverged.");
pub const MIN_OR_MAX: Field = PP.doc("True picks the minimum, and false the maximum.");

pub fn add(isa: &mut Isa) {
    single(isa);
    double(isa);
    special(isa);
}

fn single(isa: &mut Isa) {
    for v in two_sources(0x58) {
        isa.form("FADD", v, "Adds two 32-bit floats.").modifiers(nodes![FTZ, ROUND, SAT]).operands(nodes![
            rd_cc(47),
            ra().neg(48).abs(46),
            v.b(FLOAT20).neg(45).abs(49).via_c()
        ]);
    }
    isa.form("FADD32I", code(0x0800, 0xfc00), "Adds any 32-bit float, held in the instruction, to a register.")
        .modifiers(nodes![FTZ.at(55)])
        .operands(nodes![rd_cc(52), ra().neg(56).abs(54), Operand::immediate(FLOAT32).neg(53).abs(57)]);
    for v in two_sources(0x68) {
        isa.form("FMUL", v, "Multiplies two 32-bit floats.")
            .modifiers(nodes![FMZ, SCALE, ROUND, SAT])
            .operands(nodes![rd_cc(47), ra(), v.b(FLOAT20).neg(48)]);
    }
    isa.form("FMUL32I", code(0x1e00, 0xff00), "Multiplies a register by any 32-bit float, held in the instruction.")
        .modifiers(nodes![FMZ.at(53), SAT.at(55)])
        .operands(nodes![rd_cc(52), ra(), FLOAT32]);
    for v in variants(&[0x5980, 0x4980, 0x3280, 0x5180], 0xff80) {
        isa.form("FFMA", v, "Computes a × b + c on 32-bit floats, and rounds only once.")
            .modifiers(nodes![FMZ.at(53), ROUND.at(51), SAT])
            .operands(nodes![rd_cc(47), ra(), v.b(FLOAT20).neg(48), v.c().neg(49)]);
    }
    isa.form(
        "FFMA32I",
        code(0x0c00, 0xfc00),
        "Multiplies by any 32-bit float, and adds the product to the destination.",
    )
    .modifiers(nodes![FMZ.at(53), SAT.at(55)])
    .operands(nodes![rd_cc(52), ra().neg(56), FLOAT32, rd_as_c().neg(57)]);
    for v in two_sources(0x60) {
        isa.form("FMNMX", v, "Picks the smaller or the larger of two 32-bit floats.")
            .on(Shift)
            .modifiers(nodes![FTZ])
            .operands(nodes![rd_cc(47), ra().neg(48).abs(46), v.b(FLOAT20).neg(45).abs(49), predicate(MIN_OR_MAX)]);
    }
    isa.form(
        "FSWZADD",
        0x50f8,
        "Adds two floats with signs that differ across a quad of pixels, to find a derivative.",
    )
    .modifiers(nodes![FTZ, ROUND, NO_DIVERGENCE])
    .operands(nodes![rd_cc(47), ra(), rb().via_c(), QUAD]);
}

fn double(isa: &mut Isa) {
    let is_pascal = isa.sm >= Sm::Sm60;
    for v in two_sources(0x70) {
        isa.form("DADD", v, "Adds two 64-bit floats, each in a pair of registers.")
            .doubles(&[RD, RA, RB, RC])
            .modifiers(nodes![ROUND])
            .operands(nodes![rd_cc(47), ra().neg(48).abs(46), v.b(DOUBLE20).neg(45).abs(49).via_c()]);
    }
    for v in two_sources(0x80) {
        isa.form("DMUL", v, "Multiplies two 64-bit floats, each in a pair of registers.")
            .doubles(&[RD, RA, RB, RC])
            .modifiers(nodes![ROUND])
            .operands(nodes![rd_cc(47), ra(), v.b(DOUBLE20).neg(48)]);
    }
    for v in variants(&[0x5b70, 0x4b70, 0x3670, 0x5370], 0xfff0) {
        isa.form("DFMA", v, "Computes a × b + c on 64-bit floats, and rounds only once.")
            .doubles(&[RD, RA, RB, RC])
            .modifiers(nodes![ROUND.at(50)])
            .operands(nodes![rd_cc(47), ra(), v.b(DOUBLE20).neg(48), v.c().neg(49)]);
    }
    for v in two_sources(0x50) {
        isa.form("DMNMX", v, "Picks the smaller or the larger of two 64-bit floats.")
            .doubles(&[RD, RA, RB, RC])
            .operands(nodes![
                rd_cc(47),
                ra().cached_if(is_pascal).neg(48).abs(46),
                v.b(DOUBLE20).cached_if(is_pascal).neg(45).abs(49),
                predicate(MIN_OR_MAX)
            ]);
    }
}

fn special(isa: &mut Isa) {
    let functions = if isa.sm == Sm::Sm50 { &FUNCTIONS[..8] } else { FUNCTIONS };
    isa.form("MUFU", 0x5080, "Approximates a reciprocal, root, logarithm, power of two, sine or cosine.")
        .on(Function)
        .modifiers(nodes![names("function", bits(20, 23), "The function that is approximated.", functions), SAT])
        .operands(nodes![RD, ra().neg(48).abs(46).uncached()]);
    for v in two_sources(0x90) {
        isa.form("RRO", v, "Brings a float into the range and format that MUFU's sine, cosine and power of two need.")
            .on(Range)
            .modifiers(nodes![RANGE])
            .operands(nodes![RD, v.b(FLOAT20).neg(45).abs(49)]);
    }
    for v in two_sources(0x88) {
        isa.form("FCHK", v, "Sets a predicate if a / b needs the slow, exact path of a division.")
            .on(Compare)
            .modifiers(nodes![CHECK])
            .operands(nodes![PD.at(3), ra().neg(48).abs(46), v.b(FLOAT20).neg(45).abs(49)]);
    }
}
