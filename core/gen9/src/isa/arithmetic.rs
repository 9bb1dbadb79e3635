//! Sums and products.

use super::prelude::*;
use Format::Binary;

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("add", 0x40, Binary, "Adds two numbers. There is no subtraction: negate a source instead.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Numbers),
    row("mul", 0x41, Binary, "Multiplies two numbers.").with(CONDITION | SATURATION | SIGNS).on(Takes::Numbers),
    row("avg", 0x42, Binary, "Averages two integers, rounding up.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Integers),
    row("mac", 0x48, Binary, "Multiplies two numbers and adds the accumulator.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Numbers),
    row("mach", 0x49, Binary,
        "Finishes a 32-bit by 32-bit product that a mul began in the accumulator, and gives its high 32 bits.")
        .with(SATURATION | SIGNS).on(Takes::Dwords),
    row("addc", 0x4e, Binary, "Adds two unsigned 32-bit integers, and leaves the carry in the accumulator.")
        .with(CONDITION).on(Takes::Dwords),
    row("subb", 0x4f, Binary,
        "Subtracts source 1 from source 0 as unsigned 32-bit integers, and leaves the borrow in the accumulator.")
        .with(CONDITION | SATURATION).on(Takes::Dwords),
    row("sad2", 0x50, Binary, "Sums the absolute differences of two sources' bytes, over each pair of channels.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Integers),
    row("sada2", 0x51, Binary,
        "Sums the absolute differences of two sources' bytes over each pair of channels, and adds the accumulator.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Integers),
];
