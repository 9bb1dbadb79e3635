//! Logic, shifts and bit fields.

use super::prelude::*;
use Format::{Binary, Ternary, Unary};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("not", 0x04, Unary, "Inverts every bit.").with(CONDITION | INVERSION).on(Takes::Integers),
    row("and", 0x05, Binary, "Keeps the bits that are set in both sources.")
        .with(CONDITION | INVERSION).on(Takes::Integers),
    row("or", 0x06, Binary, "Keeps the bits that are set in either source.")
        .with(CONDITION | INVERSION).on(Takes::Integers),
    row("xor", 0x07, Binary, "Keeps the bits that are set in one source and not the other.")
        .with(CONDITION | INVERSION).on(Takes::Integers),
    row("shr", 0x08, Binary, "Shifts source 0 right by source 1, filling with zeros.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Integers),
    row("shl", 0x09, Binary, "Shifts source 0 left by source 1, filling with zeros.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Integers),
    row("asr", 0x0c, Binary, "Shifts source 0 right by source 1, filling with copies of its sign bit.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Integers),
    row("bfrev", 0x17, Unary, "Reverses the order of 32 bits.").on(Takes::Dwords),
    row("bfe", 0x18, Ternary, "Extracts a bit field from source 2. Source 0 is its width and source 1 its lowest bit.")
        .on(Takes::Dwords),
    row("bfi1", 0x19, Binary, "Makes the mask for bfi2: a run of source 0 ones that starts at bit source 1.")
        .on(Takes::Dwords),
    row("bfi2", 0x1a, Ternary, "Inserts the low bits of source 1 into source 2, where the mask in source 0 has ones.")
        .on(Takes::Dwords),
    row("lzd", 0x4a, Unary, "Counts the zeros above the highest set bit. Zero gives 32.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Dwords),
    row("fbh", 0x4b, Unary,
        "Counts from the top to the first set bit or, for a signed source, to the first that differs from the sign. With none, it gives all ones.")
        .on(Takes::Dwords),
    row("fbl", 0x4c, Unary, "Gives the number of the lowest set bit, or all ones if there is none.").on(Takes::Dwords),
    row("cbit", 0x4d, Unary, "Counts the bits that are set.").on(Takes::Integers),
];
