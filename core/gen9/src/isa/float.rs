//! Instructions that take only floats.

use super::prelude::*;
use Format::{Binary, Ternary, TernaryMacro, Unary};

const fn single(mnemonic: &'static str, opcode: u8, format: Format, doc: &'static str) -> Row {
    row(mnemonic, opcode, format, doc).with(CONDITION | SATURATION | SIGNS).on(Takes::Singles)
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("frc", 0x43, Unary, "Gives the fraction: the source less the whole number at or below it.")
        .with(CONDITION | SIGNS).on(Takes::Singles),
    single("rndu", 0x44, Unary, "Rounds up to a whole number."),
    single("rndd", 0x45, Unary, "Rounds down to a whole number."),
    single("rnde", 0x46, Unary, "Rounds to the nearest whole number, and a tie to the even one."),
    single("rndz", 0x47, Unary, "Rounds toward zero to a whole number."),
    single("dp4", 0x54, Binary, "Takes the dot product of each group of four channels, and gives it to all four."),
    single("dph", 0x55, Binary,
        "Takes the dot product of each group of four channels, with 1 in place of the fourth element of source 0."),
    single("dp3", 0x56, Binary, "Takes the dot product of the first three channels in each group of four."),
    single("dp2", 0x57, Binary, "Takes the dot product of the first two channels in each group of four."),
    single("line", 0x59, Binary,
        "Computes p × source 1 + q, where p and q are the first and fourth elements of source 0."),
    row("pln", 0x5a, Binary,
        "Computes p × u + q × v + r, to interpolate over a triangle. Source 0 holds p, q and r, and source 1 holds u and then v.")
        .with(CONDITION | SATURATION).on(Takes::Singles),
    single("mad", 0x5b, Ternary, "Multiplies source 1 by source 2, and adds source 0.").on(Takes::Floats),
    single("lrp", 0x5c, Ternary, "Blends two values: source 1 × source 0 + source 2 × (1 − source 0)."),
    single("madm", 0x5d, TernaryMacro,
        "Multiplies and adds as mad does, with extra precision kept in the mme registers. It is a step of an exact division or square root.")
        .on(Takes::Floats),
];
