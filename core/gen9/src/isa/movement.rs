//! Copies, selections and comparisons.

use super::prelude::*;
use Format::{Binary, Ternary, Unary};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("mov", 0x01, Unary, "Copies the source, converting it to the destination's type.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Conversion),
    row("sel", 0x02, Binary,
        "Picks source 0 where the predicate is true and source 1 elsewhere. With (lt) it gives the minimum, and with (ge) the maximum.")
        .with(CONDITION | SATURATION | SIGNS).on(Takes::Numbers),
    row("movi", 0x03, Unary,
        "Copies elements from within one register, with an address subregister for each channel: a shuffle.")
        .with(SATURATION | SIGNS),
    row("smov", 0x0a, Binary,
        "Copies source 0 in the channels that a mask in source 1 enables, with no need for flags."),
    row("cmp", 0x10, Binary,
        "Compares two sources. Each channel's result goes to a flag bit, and to the destination as all ones or all zeros.")
        .with(CONDITION | SIGNS).on(Takes::Numbers),
    row("cmpn", 0x11, Binary,
        "Compares as cmp does, but treats a NaN in source 1 so that a minimum or maximum built on it picks the number.")
        .with(CONDITION | SIGNS).on(Takes::Numbers),
    row("csel", 0x12, Ternary,
        "Compares source 2 with zero, and picks source 0 where the condition holds and source 1 elsewhere.")
        .unpredicated().with(CONDITION | SATURATION | SIGNS).on(Takes::Singles),
];
