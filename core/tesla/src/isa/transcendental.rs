//! Approximations by the special function unit, and the step that prepares their arguments.

use super::prelude::*;

const RECIPROCAL: &str = "Approximates 1 divided by a float.";

pub fn add(isa: &mut Isa) {
    let suffix = || repeated(".f32", 2);
    for (mnemonic, secondary, doc) in [
        ("rcp", 0, RECIPROCAL),
        ("rsqrt", 2, "Approximates 1 divided by the square root of a float."),
        ("lg2", 3, "Approximates the logarithm to base 2 of a float."),
    ] {
        isa.form(mnemonic, long(9, secondary), doc)
            .modifiers(nodes![suffix()])
            .operands(vec![result(F32), signed_src1(SRC1)]);
    }
    isa.form("rcp", short(9), RECIPROCAL)
        .modifiers(nodes![either![seq![], ".rn"], suffix()])
        .operands(nodes![NARROW_DST, negated1(22, absolute("abs src1", 15, NARROW_SRC1))]);

    for (mnemonic, secondary, saturate, doc) in [
        ("sin", 4, None, "Approximates the sine of an angle that `pre.sin` has prepared."),
        ("cos", 5, None, "Approximates the cosine of an angle that `pre.sin` has prepared."),
        ("ex2", 6, Some(SAT.at(59)), "Approximates 2 to a power that `pre.ex2` has prepared."),
    ] {
        let modifiers = saturate.map(Node::from).into_iter().chain([suffix()]).collect();
        isa.form(mnemonic, long(9, secondary), doc).modifiers(modifiers).operands(nodes![result(F32), SRC1]);
    }

    let function = names(
        "function",
        bit(46),
        "The function that the result is meant for.",
        &[(0, ".sin", "sin or cos"), (1, ".ex2", "ex2"), (1, ".lg2", "")],
    );
    let code = long(0xb, 6);
    isa.form("pre", code, "Turns a float into the fixed-point form that `sin`, `cos` and `ex2` take.")
        .modifiers(nodes![function, suffix()])
        .operands(vec![result(F32), signed_src1(code.src1(F32))]);
}
