//! Conversions between number types. Bit 54 moves both sides up a size, from 16 and 32 bits to 32 and 64.

use super::prelude::*;
use opscope_encoding::Bits;

const fn to(bits: Bits, list: &'static [Name]) -> Types {
    types(bits, "The type of the result.", list).named("to")
}

const fn from(bits: Bits, list: &'static [Name]) -> Types {
    types(bits, "The type of the source.", list).named("from")
}

const FLOATS: &[Name] = &[(0, ".f16", "16-bit float"), (1, ".f32", "32-bit float")];
const WIDE_FLOATS: &[Name] = &[(0, ".f32", "32-bit float"), (1, ".f64", "64-bit float")];
const WIDE_INTEGERS: &[Name] = &[
    (0, ".u32", "unsigned, 32 bits"),
    (1, ".u64", "unsigned, 64 bits"),
    (2, ".s32", "signed, 32 bits"),
    (3, ".s64", "signed, 64 bits"),
];
const INTEGERS: &[Name] = &[
    (0, ".u16", "unsigned, 16 bits"),
    (1, ".u32", "unsigned, 32 bits"),
    (2, ".s16", "signed, 16 bits"),
    (3, ".s32", "signed, 32 bits"),
    (4, ".u8", "an unsigned byte, in a half register"),
    (5, ".u8", "an unsigned byte, in a whole register"),
    (6, ".s8", "a signed byte, in a half register"),
    (7, ".s8", "a signed byte, in a whole register"),
];

const TO_INTEGER: Types = to(bits(58, 59).and(51, 51), INTEGERS);
const FROM_INTEGER: Types = from(bit(46).and(48, 48).and(47, 47), INTEGERS);

const NEG: Field = flag(".neg", 61, "Negates the source, after any `.abs`.");
const ABS: Field = flag(".abs", 52, "Takes the absolute value of the source first.");
const TO_WHOLE: Field = ROUND.doc("Which way the float is rounded to a whole number.").with_names(&[
    (0, ".rni", "to nearest even"),
    (1, ".rmi", "down"),
    (2, ".rpi", "up"),
    (3, ".rzi", "toward zero"),
    (0, "", ""),
]);
const FLOAT_ROUNDING: Field =
    ROUND.over(bits(49, 50).and(59, 59)).doc("Which way to round, and whether to a whole number.").with_names(&[
        (0, ".rn", "to nearest even"),
        (1, ".rm", "down"),
        (2, ".rp", "up"),
        (3, ".rz", "toward zero"),
        (4, ".rni", "to the nearest whole number"),
        (5, ".rmi", "down to a whole number"),
        (6, ".rpi", "up to a whole number"),
        (7, ".rzi", "toward zero to a whole number"),
        (0, "", ""),
    ]);

pub fn add(isa: &mut Isa) {
    let code = |secondary, variant| long(0xa, secondary).without(61).variant(variant);
    let (narrow, wide) = (|code: Code| code.with(bit(54), 0), |code: Code| code.with(bit(54), 1));
    let saturate = SAT.at(51);

    let doc = "Converts an integer to another size or sign, clamping it to the new range.";
    conversion(isa, code(0, "integer to integer"), doc, nodes![implied(".rn")], TO_INTEGER, FROM_INTEGER);

    let (code_of, doc) = (code(2, "integer to float"), "Converts an integer to a float.");
    conversion(isa, narrow(code_of), doc, nodes![ROUND, saturate], to(bit(58), FLOATS), FROM_INTEGER);
    let source = from(bit(46).and(48, 48), WIDE_INTEGERS);
    conversion(isa, wide(code_of), doc, nodes![ROUND, saturate], to(bit(58), WIDE_FLOATS), source);

    let (code_of, doc) = (code(4, "float to integer"), "Converts a float to an integer, clamping it to the range.");
    conversion(isa, narrow(code_of), doc, nodes![TO_WHOLE], to(bits(58, 59), &INTEGERS[..4]), from(bit(46), FLOATS));
    conversion(isa, wide(code_of), doc, nodes![TO_WHOLE], to(bits(58, 59), WIDE_INTEGERS), from(bit(46), WIDE_FLOATS));

    let (code_of, doc) =
        (code(6, "float to float"), "Converts a float to another size, or rounds it to a whole number.");
    conversion(isa, narrow(code_of), doc, nodes![FLOAT_ROUNDING, saturate], to(bit(58), FLOATS), from(bit(46), FLOATS));
    conversion(isa, wide(code_of), doc, nodes![FLOAT_ROUNDING], to(bit(58), WIDE_FLOATS), from(bit(46), WIDE_FLOATS));

    aliases(isa);
}

fn conversion(isa: &mut Isa, code: Code, doc: &'static str, rounding: Vec<Node>, to: Types, from: Types) {
    // A byte's suffix stands for two values, between which the operand chooses.
    let spelled = |types: Types| either(types.printed().map(|(value, text)| types.field.spelled(value, text)));
    let alike = to.printed().flat_map(|(result, text)| {
        let same = from.printed().filter(move |(_, other)| *other == text);
        same.map(move |(source, _)| seq![to.field.spelled(result, text), from.field.is(source)])
    });
    let suffix = either(alike.chain([seq![spelled(to), spelled(from)]]));
    let by_type = |types: Types, operand: &dyn Fn(Type) -> Node, whole_byte: Node| {
        either(types.printed().map(|(value, text)| {
            let t = Type::first_in(text);
            seq![types.field.is(value), if t.width == 8 && value & 1 == 1 { whole_byte.clone() } else { operand(t) }]
        }))
    };
    let is_wide = bit(54).get(code.opcode.value) == 1;
    let rule = "this conversion needs a 64-bit type on one side";
    let has_wide_side = is_wide.then(|| require(bit(46).and(58, 58), |sizes| sizes != 0, rule));
    let source = seq![by_type(from, &|t| code.src1(t), SRC1.into()), has_wide_side];
    isa.form("cvt", code, doc)
        .modifiers([nodes![NEG], rounding, nodes![ABS, suffix]].concat())
        .operands(vec![by_type(to, &|t| code.dst(t), code.dst(B32)), source])
        .needs(is_wide.then_some(Feature::WideNumbers));
}

fn aliases(isa: &mut Isa) {
    for (mnemonic, modifier, doc) in [
        ("neg", NEG, "Negates a number. It is `cvt.neg` with the same type on both sides."),
        ("abs", ABS, "Gives the absolute value. It is `cvt.abs` with the same type on both sides."),
    ] {
        let signed = |value| long(0xa, 0).with(TO_INTEGER.field.bits, value).with(FROM_INTEGER.field.bits, value);
        let float = long(0xa, 6).with(bit(46).and(58, 58), 3);
        for (suffix, code) in
            [(".s16", signed(2)), (".s32", signed(3)), (".f32", float), (".f64", float.with(bit(54), 1))]
        {
            let t = Type::first_in(suffix);
            isa.alias(mnemonic, code.with(modifier.bits, 1), doc)
                .modifiers(nodes![repeated(suffix, 2)])
                .operands(vec![code.dst(t), code.src1(t)])
                .needs((t == F64).then_some(Feature::WideNumbers));
        }
    }

    let code = long(0xa, 3);
    isa.misleading("cvt", code, "There is no scaling conversion: this opcode negates, and converts between halves.")
        .modifiers(nodes![".scale", either![".f32.u32", ".f32.s32"]])
        .operands(vec![code.dst(F32), code.src1(B32)]);
    let code = long(0xa, 7).with(bit(46), 1);
    isa.misleading("delta", code, "There is no `delta`: this opcode negates, and converts to a 16-bit float.")
        .modifiers(nodes![repeated(".f32", 2)])
        .operands(vec![code.dst(F32), code.src1(F32)]);
}
