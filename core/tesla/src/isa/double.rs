//! Arithmetic on 64-bit floats, each in a pair of registers. Only the G200 has it.

use super::prelude::*;

pub fn add(isa: &mut Isa) {
    let (code, variant) = (|secondary| long(0xe, secondary), "64-bit floats");
    let (dst, first, second) = (|| code(0).dst(F64), || negated1(58, register(SRC1, F64)), register(SRC2, F64));
    let addend = || seq![negation("negate src3", 59), register(SRC3, F64)];

    isa.form("mad", code(2).variant(variant), "Multiplies two 64-bit floats and adds a third, rounding only once.")
        .modifiers(nodes![ROUND.at(54), repeated(".f64", 4)])
        .operands(nodes![dst(), first(), second, addend()])
        .needs(Feature::WideNumbers);
    isa.form("add", code(3).variant(variant), "Adds two 64-bit floats.")
        .modifiers(nodes![ROUND.at(16), repeated(".f64", 3)])
        .operands(nodes![dst(), first(), addend()])
        .needs(Feature::WideNumbers);
    isa.form("mul", code(4).variant(variant), "Multiplies two 64-bit floats.")
        .modifiers(nodes![ROUND, repeated(".f64", 3)])
        .operands(nodes![dst(), first(), second])
        .needs(Feature::WideNumbers);
    super::float::comparisons(isa, F64, [code(7), code(6), code(5)], Some(Feature::WideNumbers));
}
