//! Integer addition, comparison and shifts.

use super::guard::carry_in;
use super::numbers::{EIGHT_DIGITS, FOUR_DIGITS};
use super::prelude::*;

/// decuda gives a long addition an unsigned type, and a signed one if it saturates.
const WRAPPING: &[Name] = &[
    (0, ".u16", "16 bits"),
    (1, ".u32", "32 bits"),
    (0, ".b16", ""),
    (1, ".b32", ""),
    (0, ".s16", ""),
    (1, ".s32", ""),
];
const SATURATING: &[Name] = &[(0, ".s16", "16 bits"), (1, ".s32", "32 bits"), (0, ".b16", ""), (1, ".b32", "")];

const COMPARISON: Field = names(
    "comparison",
    bits(46, 48),
    "The outcomes that count as true: one bit each for less, equal and greater.",
    &[
        (0, ".fl", "never"),
        (1, ".lt", "less"),
        (2, ".eq", "equal"),
        (3, ".le", "less or equal"),
        (4, ".gt", "greater"),
        (5, ".ne", "not equal"),
        (6, ".ge", "greater or equal"),
        (7, ".tr", "always"),
    ],
);

const SHIFTED_LEFT: Types = types(
    bits(58, 59),
    "The width of the operands. The upper bit, which gives `shr` its sign, has no known effect here.",
    &[
        (0, ".u16", "16 bits"),
        (1, ".u32", "32 bits"),
        (2, ".s16", "16 bits"),
        (3, ".s32", "32 bits"),
        (0, ".b16", ""),
        (1, ".b32", ""),
    ],
);
const COUNT_KIND: Field = names(
    "count kind",
    bit(52),
    "Whether the shift count is in the instruction itself.",
    &[(0, "", "an operand"), (1, "", "a constant")],
);
const COUNT: Field = field("count", bits(16, 22), Immediate, &EIGHT_DIGITS, "How many bits the value is shifted by.");

pub fn add(isa: &mut Isa) {
    for (mnemonic, primary, variant, doc) in [
        ("add", 2, 0, "Adds two integers."),
        ("sub", 2, 1, "Subtracts the second source from the first."),
        ("subr", 3, 0, "Subtracts the first source from the second."),
        ("addc", 3, 1, "Adds two integers and a predicate's carry flag. Only the long form can use other than `$p0`."),
    ] {
        for code in every_format(primary).map(|code| code.with(bit(22), variant)) {
            let saturate =
                SAT.at(code.pick(59, 8)).doc("Clamps a signed result to its range instead of wrapping round.");
            let widths = [code.pick(code.width().with(WRAPPING), code.width()), code.width().with(SATURATING)];
            let by_saturation = |node: &dyn Fn(Types) -> Node| {
                either((0..).zip(widths).map(|(value, width)| seq![saturate.is(value), node(width)]))
            };
            let carry = (mnemonic == "addc").then(|| carry_in(code));
            let operands = |t| seq![code.dst(t), ", ", code.src1(t), ", ", code.addend(t)];
            isa.form(mnemonic, code, doc)
                .modifiers(nodes![saturate, by_saturation(&|width| width.suffix(3))])
                .then(seq![" ", by_saturation(&|width| width.each(operands)), carry]);
        }
    }

    let code = long(3, 3);
    isa.form("set", code.variant("integers"), "Compares two integers, and gives all ones if true and 0 if false.")
        .modifiers(nodes![COMPARISON, INTEGER.suffix(3)])
        .typed_operands(INTEGER, |t| code.binary(t));
    for (mnemonic, code, doc) in [
        ("max", long(3, 4), "Gives the greater of two integers."),
        ("min", long(3, 5), "Gives the lesser of two integers."),
    ] {
        isa.form(mnemonic, code.variant("integers"), doc)
            .modifiers(nodes![INTEGER.suffix(3)])
            .typed_operands(INTEGER, |t| code.binary(t));
    }

    for (mnemonic, code, types, doc) in [
        ("shl", long(3, 6), SHIFTED_LEFT, "Shifts left. A count past the width gives 0."),
        ("shr", long(3, 7), INTEGER, "Shifts right, filling with zeros or, for a signed type, with the sign."),
    ] {
        let count = |t: Type| {
            let constant = if t.width == 16 { COUNT.with(&FOUR_DIGITS) } else { COUNT };
            either![seq![COUNT_KIND.is(0), code.src2(t)], seq![COUNT_KIND.is(1), constant]]
        };
        isa.form(mnemonic, code, doc)
            .modifiers(nodes![types.suffix(3)])
            .typed_operands(types, |t| vec![code.dst(t), code.src1(t), count(t)]);
    }
}
