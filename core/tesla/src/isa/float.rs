//! Arithmetic on 32-bit floats, and the comparisons that 64-bit floats share.

use super::guard::FLOAT_COMPARISONS;
use super::multiply::ACCUMULATOR;
use super::prelude::*;
use super::registers::DISCARD;

const TWO_WAYS: Field = ROUND.with_names(&[(0, ".rn", "to nearest even"), (3, ".rz", "toward zero"), (0, "", "")]);
const UP_OR_DOWN: Field = ROUND.with_names(&[(1, ".rm", "down"), (2, ".rp", "up")]);
const NO_DIRECTION: Field = ROUND.with(&Lacking(
    &[".rm", ".rp"],
    "it rounds 32-bit sums and products only to nearest (`.rn`) or toward zero (`.rz`)",
));

const COMPARISON: Field = names(
    "comparison",
    bits(46, 49),
    "The outcomes that count as true: one bit each for less, equal, greater and unordered.",
    FLOAT_COMPARISONS,
);

/// Only the long form can choose how to round.
fn rounding(code: Code, position: u8) -> Node {
    code.pick(either![TWO_WAYS.at(position), NO_DIRECTION.at(position)], implied(".rn"))
}

fn saturation(code: Code) -> Field {
    SAT.at(code.pick(61, 8))
}

pub fn add(isa: &mut Isa) {
    sums(isa);
    products(isa);
    comparisons(isa, F32, [long(0xb, 3), long(0xb, 4), long(0xb, 5)], None);

    let code = long(0xc, 2).without(61);
    let suffix = either![".b32.b32.b32.f32", ".b32.f32", ".u32.f32", ".s32.f32", ".f32.f32", ".f32"];
    let selector = seq![negation("negate src3", 61), code.src3(F32)];
    isa.form("slct", code, "Gives the first source if the third, a float, is at least 0, and else the second.")
        .modifiers(nodes![suffix])
        .operands(nodes![code.dst(B32), code.src1(B32), code.src2(B32), selector]);
}

fn sums(isa: &mut Isa) {
    for code in [long(0xb, 0).without(61), short(0xb), immediate(0xb)] {
        let (first_at, second_at) = code.pick((58, 59), (15, 22));
        let (first, second) = (|| negated1(first_at, code.src1(F32)), || negated2(second_at, code.addend(F32)));
        let modifiers = |rounding: Node| nodes![rounding, saturation(code), repeated(".f32", 3)];
        isa.form("add", code, "Adds two 32-bit floats.").modifiers(modifiers(rounding(code, 16))).operands(vec![
            code.dst(F32),
            first(),
            second(),
        ]);

        let subtracted = |position, source: Node| {
            let negate = negation("negate", position);
            either![seq![negate.is(1), source.clone()], seq![negate.spelled(0, "-"), source]]
        };
        isa.alias("sub", code, "Subtracts the second float from the first. It is `add` with the second negated.")
            .modifiers(modifiers(rounding(code, 16)))
            .operands(vec![code.dst(F32), first(), subtracted(second_at, code.addend(F32))]);
        isa.alias("subr", code, "Subtracts the first float from the second. It is `add` with the first negated.")
            .modifiers(modifiers(rounding(code, 16)))
            .operands(vec![code.dst(F32), subtracted(first_at, code.src1(F32)), second()]);
        if code.is_long() {
            isa.misleading("add", code, "A 32-bit sum is rounded only to nearest (`.rn`) or toward zero (`.rz`).")
                .modifiers(modifiers(UP_OR_DOWN.at(16).into()))
                .operands(vec![code.dst(F32), first(), second()]);
        }
    }
}

fn products(isa: &mut Isa) {
    for code in every_format(0xc) {
        let saturate = SAT.at(code.pick(52, 8));
        let saturate = either![saturate.is(0), seq![saturate.spelled(1, ".sat"), needs(Feature::SaturatingMultiply)]];
        let modifiers = |rounding: Node| nodes![rounding, saturate.clone(), repeated(".f32", 3)];
        let (first_at, second_at) = code.pick((58, 59), (15, 22));
        let operands = vec![code.dst(F32), negated1(first_at, code.src1(F32)), negated2(second_at, code.src2(F32))];
        isa.form("mul", code, "Multiplies two 32-bit floats.")
            .modifiers(modifiers(rounding(code, 46)))
            .operands(operands.clone());
        if code.is_long() {
            isa.misleading("mul", code, "A 32-bit product is rounded only to nearest (`.rn`) or toward zero (`.rz`).")
                .modifiers(modifiers(UP_OR_DOWN.at(46).into()))
                .operands(operands);
        }
    }

    let code = long(0xe, 0).without(61);
    let addend = seq![negation("negate src3", 59), code.src3(F32)];
    let operands = vec![code.dst(F32), negated1(58, code.src1(F32)), code.src2(F32), addend];
    isa.form("mad", code, "Multiplies two 32-bit floats and adds a third, in two steps: it is not fused.")
        .modifiers(nodes![implied(".rn"), saturation(code), repeated(".f32", 4)])
        .operands(operands.clone());
    let directed = ROUND.at(54).with_names(&[(1, ".rm", "down"), (2, ".rp", "up"), (3, ".rz", "toward zero")]);
    isa.misleading("mad", code, "A 32-bit `mad` has no rounding mode: these bits choose a constant space.")
        .modifiers(nodes![directed, saturation(code), repeated(".f32", 4)])
        .operands(operands);

    for code in [short(0xe), immediate(0xe)] {
        let negate = negation("negate addend", 22).doc("Subtracts the destination's old value instead of adding it.");
        let addend = either![negate.is(0), seq![", ", negate, ACCUMULATOR]];
        isa.form("mac", code, "Multiplies two 32-bit floats and adds the product to the destination.")
            .modifiers(nodes![implied(".rn"), saturation(code), repeated(".f32", 3)])
            .operands(nodes![ACCUMULATOR, negated1(15, code.src1(F32)), seq![code.src2(F32), addend]]);
    }
}

/// `set`, `max` and `min` for floats of one size.
pub fn comparisons(isa: &mut Isa, t: Type, [set, max, min]: [Code; 3], feature: Option<Feature>) {
    let (name, variant) = if t == F64 { (".f64", "64-bit floats") } else { (".f32", "32-bit floats") };
    let sources = |code: Code| seq![signed_src1(code.src1(t)), ", ", signed_src2(code.src2(t))];

    // The result always has 32 bits, but decuda calls it `.u16`. That is kept where it makes no difference:
    // for a result that is thrown away, and for `$o0`, which a 16-bit result would fill with two copies of itself.
    let has_no_width = |dst: u64| dst & 1 == 1 && matches!(dst >> 1, 0 | DISCARD);
    let rule = "a float comparison gives 32 bits, so its type is `.u32`";
    let decudas = seq![require(DST_KIND.bits.and(2, 8).and(58, 59), has_no_width, rule), ".u16"];
    let suffix = either![seq![either![decudas, ".u32", ".b32"], name, name], name];
    isa.form("set", set.variant(variant), "Compares two floats, and gives all ones if true and 0 if false.")
        .modifiers(nodes![COMPARISON, suffix])
        .operands(vec![set.dst(B32), sources(set)])
        .needs(feature);
    let reason =
        "The bits that cudasm sets for a `.s32` result negate both sources. Write `.u32` for a plain comparison.";
    isa.misleading("set", set.with(bits(58, 59), 3), reason)
        .modifiers(nodes![COMPARISON, seq![".s32", name, name]])
        .operands(vec![set.dst(B32), set.src1(t), set.src2(t)])
        .needs(feature);

    for (mnemonic, code, doc) in
        [("max", max, "Gives the greater of two floats."), ("min", min, "Gives the lesser of two floats.")]
    {
        isa.form(mnemonic, code.variant(variant), doc)
            .modifiers(nodes![repeated(name, 3)])
            .operands(vec![code.dst(t), sources(code)])
            .needs(feature);
    }
}
