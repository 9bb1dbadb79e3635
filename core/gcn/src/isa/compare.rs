//! Comparisons, which give one bit for each lane.

use super::prelude::*;
use crate::format::Codes;
use crate::operand::Type;

/// In the order of their opcodes.
#[rustfmt::skip]
const FLOAT_CONDITIONS: [(&str, &str); 16] = [
    ("f", "false"), ("lt", "a < b"), ("eq", "a = b"), ("le", "a ≤ b"),
    ("gt", "a > b"), ("lg", "a < b or a > b"), ("ge", "a ≥ b"), ("o", "neither is NaN"),
    ("u", "either is NaN"), ("nge", "not a ≥ b"), ("nlg", "not (a < b or a > b)"), ("ngt", "not a > b"),
    ("nle", "not a ≤ b"), ("neq", "not a = b"), ("nlt", "not a < b"), ("tru", "true"),
];
#[rustfmt::skip]
const INTEGER_CONDITIONS: [(&str, &str); 8] = [
    ("f", "false"), ("lt", "a < b"), ("eq", "a = b"), ("le", "a ≤ b"),
    ("gt", "a > b"), ("ne", "a ≠ b"), ("ge", "a ≥ b"), ("t", "true"),
];
const SETS_EXEC: &str = " The result also goes to exec, so only those lanes go on running.";

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    group(isa, "cmp", "f16", Vopc.since_gfx8(32), &[F16, F16], "16-bit floats");
    group(isa, "cmp", "f32", Vopc.op(0, 64), &[F32, F32], "32-bit floats");
    group(isa, "cmp", "f64", Vopc.op(32, 96), &[F64, F64], "64-bit floats");
    group(isa, "cmps", "f32", Vopc.old(64), &[F32, F32], "32-bit floats, of which any NaN signals");
    group(isa, "cmps", "f64", Vopc.old(96), &[F64, F64], "64-bit floats, of which any NaN signals");
    group(isa, "cmp", "i16", Vopc.since_gfx8(160), &[I16, I16], "signed 16-bit integers");
    group(isa, "cmp", "u16", Vopc.since_gfx8(168), &[I16, I16], "unsigned 16-bit integers");
    group(isa, "cmp", "i32", Vopc.op(128, 192), &[I32, I32], "signed 32-bit integers");
    group(isa, "cmp", "u32", Vopc.op(192, 200), &[I32, I32], "unsigned 32-bit integers");
    group(isa, "cmp", "i64", Vopc.op(160, 224), &[I64, I64], "signed 64-bit integers");
    group(isa, "cmp", "u64", Vopc.op(224, 232), &[I64, I64], "unsigned 64-bit integers");

    for (width, sources, plain, with_exec) in [
        (16, &[F16, I32], Vopc.since_gfx8(20), Vopc.since_gfx8(21)),
        (32, &[F32, I32], Vopc.op(136, 16), Vopc.op(152, 17)),
        (64, &[F64, I32], Vopc.op(168, 18), Vopc.op(184, 19)),
    ] {
        let doc = format!("Tests in each lane whether a {width}-bit float is of a kind that the mask b lists, such as NaN or zero.");
        isa.vector(format!("v_cmpx_class_f{width}"), with_exec, shape(I32, sources) | COMPARES | NO_CLAMP, format!("{doc}{SETS_EXEC}"));
        isa.vector(format!("v_cmp_class_f{width}"), plain, shape(I32, sources) | COMPARES | NO_CLAMP, doc);
    }
}

/// The instructions that also write exec lie 16 opcodes further on.
fn group(isa: &mut Isa, stem: &str, kind: &str, first: Codes, sources: &'static [Type], what: &str) {
    let conditions: &[_] = if sources[0].is_float() { &FLOAT_CONDITIONS } else { &INTEGER_CONDITIONS };
    for (next, (name, condition)) in (0..).zip(conditions) {
        let doc = match *condition {
            "true" | "false" => format!("Gives {condition} in each running lane, for any two {what}."),
            _ => format!("Tests in each lane whether {condition}, for {what}."),
        };
        let shape = shape(I32, sources) | COMPARES;
        isa.vector(format!("v_{stem}x_{name}_{kind}"), first.plus(16 + next), shape, format!("{doc}{SETS_EXEC}"));
        isa.vector(format!("v_{stem}_{name}_{kind}"), first.plus(next), shape, doc);
    }
}
