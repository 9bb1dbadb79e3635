//! Integer products, of 16-bit or 24-bit factors, and the sum of absolute differences.

use super::guard::carry_in;
use super::prelude::*;

const SIGNS_16: &[Name] = &[
    (0, ".u32.u16.u16", "both unsigned"),
    (1, ".s32.u16.s16", "the second is signed"),
    (2, ".s32.s16.u16", "the first is signed"),
    (3, ".s32.s16.s16", "both signed"),
];
const SIGN_24: Types =
    types(bit(47), "Whether the factors are signed.", &[(0, ".u32", "unsigned"), (1, ".s32", "signed")]);
const PART: Field = names(
    "part",
    bit(46),
    "Which 32 bits of the 48-bit product are kept.",
    &[(0, ".lo", "bits 31 to 0"), (1, ".hi", "bits 47 to 16"), (0, "", "")],
);

/// The kinds of multiply-add, in the order of their opcodes: the part kept, saturation, the types and the factors'
/// type. The short and immediate forms have the first four.
const MAD_KINDS: [(&str, bool, &str, Type); 9] = [
    (".lo", false, ".u32.u16.u16.u32", U16),
    (".lo", false, ".u32.s16.s16.u32", S16),
    (".lo", true, ".s32.s16.s16.s32", S16),
    (".lo", false, ".u32", B32),
    (".lo", false, ".s32", B32),
    (".lo", true, ".s32", B32),
    (".hi", false, ".u32", B32),
    (".hi", false, ".s32", B32),
    (".hi", true, ".s32", B32),
];

const NARROW_ADDEND: Field = SRC3.role(Modifier).with(&Lacking(
    &[".u32.u16.u16.u16", ".s32.s16.s16.s16", ".u32.s16.s16.s16"],
    "it always adds a whole 32-bit register to the product, so widen the half with `cvt` first",
));

pub fn add(isa: &mut Isa) {
    for code in every_format(4) {
        let is_24_bit = bit(code.pick(48, 22));
        let signs = types(code.pick(bits(46, 47), bit(8).and(15, 15)), "Which of the factors are signed.", SIGNS_16);
        let factors = |suffix: &str| {
            let first = if suffix.starts_with(".s32.s16") { S16 } else { U16 };
            seq![code.src1(first), ", ", code.src2(Type::last_in(suffix))]
        };
        isa.form("mul24", code.with(is_24_bit, 0), "Multiplies two 16-bit integers into 32 bits.")
            .modifiers(nodes![implied(".lo"), signs.field])
            .operands(nodes![code.dst(B32), signs.each_suffix(factors)]);
        isa.form("mul24", code.with(is_24_bit, 1), "Multiplies the low 24 bits of two integers.")
            .modifiers(nodes![PART.at(code.pick(46, 8)), SIGN_24.at(code.pick(47, 15)).suffix(3)])
            .operands(code.binary(B32));
    }

    for (number, kind) in (0..).zip(MAD_KINDS) {
        multiply_add(isa, long(6 + number / 8, number % 8), kind);
        for code in [short(6), immediate(6)].into_iter().filter(|_| number < 4) {
            multiply_add(isa, code.without(28).with(bit(8).and(15, 15), number), kind);
        }
    }

    const DIFFERENCES: &[Name] = &[
        (0, ".u32.u16.u16.u32", "unsigned, 16 bits"),
        (1, ".u32", "unsigned, 32 bits"),
        (2, ".s32.s16.s16.s32", "signed, 16 bits"),
        (3, ".s32", "signed, 32 bits"),
    ];
    let doc = "Adds the absolute difference of two integers to a third.";
    let compared = |suffix| Type::first_in(str::get(suffix, 4..).filter(|rest| !rest.is_empty()).unwrap_or(suffix));
    let (code, types) = (long(5, 0), INTEGER.with(DIFFERENCES));
    let sources = types.each_suffix(|suffix| seq![code.src1(compared(suffix)), ", ", code.src2(compared(suffix))]);
    isa.form("sad", code, doc).modifiers(nodes![types.field]).operands(nodes![code.dst(B32), sources, code.src3(B32)]);
    let types = Types { field: types.field.over(bit(15).and(8, 8)), ..types };
    let sources = |suffix| seq![register(NARROW_SRC1, compared(suffix)), ", ", register(NARROW_SRC2, compared(suffix))];
    isa.form("sad", short(5), doc).modifiers(nodes![types.field]).operands(nodes![
        ACCUMULATOR,
        types.each_suffix(sources),
        ACCUMULATOR
    ]);
}

pub const ACCUMULATOR: Field =
    NARROW_DST.doc("The register that gets the result. With no room for a third source, it is also the one added to.");

fn multiply_add(
    isa: &mut Isa,
    code: Code,
    (part, saturates, suffix, factor): (&'static str, bool, &'static str, Type),
) {
    let suffix = match (factor, saturates) {
        (S16, false) => either![suffix, ".s32.s16.s16.s32"],
        (U16, _) => either![suffix, NARROW_ADDEND],
        _ if factor.width == 32 => repeated(suffix, 4),
        _ => suffix.into(),
    };
    let mut modifiers = nodes![if part == ".lo" { implied(part) } else { part.into() }, suffix];
    if saturates {
        modifiers.insert(1, ".sat".into());
    }
    let (dst, addend) = code.pick((code.dst(B32), code.src3(B32)), (ACCUMULATOR.into(), ACCUMULATOR.into()));
    let (product_at, addend_at) = code.pick((59, 58), (28, 22));
    let both = bit(addend_at).and(product_at, product_at);

    let product = negation("negate product", product_at).doc("Subtracts the product instead of adding it.");
    let negate_addend = negation("negate addend", addend_at).doc("Subtracts the last source instead of adding it.");
    let rule = "the hardware cannot negate both the product and the addend: those two bits together mean `mad24c`";
    let last = seq![negate_addend, addend.clone(), require(both, |negated| negated != 3, rule)];
    isa.form("mad24", code, "Multiplies two integers of 16 or 24 bits, and adds a 32-bit one.")
        .modifiers(modifiers.clone())
        .operands(nodes![dst.clone(), seq![product, code.src1(factor)], code.src2(factor), last]);
    let doc = "Multiplies two integers of 16 or 24 bits, and adds a 32-bit one and a predicate's carry flag.";
    isa.form("mad24c", code.with(both, 3), doc).modifiers(modifiers).operands(nodes![
        dst,
        code.src1(factor),
        code.src2(factor),
        seq![addend, carry_in(code)]
    ]);
}
