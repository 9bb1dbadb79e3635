//! Arithmetic on two halves at once, mixed precision and dot products.

use super::prelude::*;
use crate::device::{DEEP_LEARNING, FMA_MIX, MAD_MIX};

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    let (halves_2, halves_3) = (shape(I32, &[Halves, Halves]), shape(I32, &[Halves, Halves, Halves]));
    for (name, number, shape, action) in [
        ("v_pk_mad_i16", 0, I32_3, "Gives a × b + c for signed integers"),
        ("v_pk_mul_lo_u16", 1, I32_2, "Multiplies integers"),
        ("v_pk_add_i16", 2, I32_2, "Adds signed integers"),
        ("v_pk_sub_i16", 3, I32_2, "Subtracts signed b from a"),
        ("v_pk_lshlrev_b16", 4, I32_2 | REVERSED, "Shifts b left by a bits"),
        ("v_pk_lshrrev_b16", 5, I32_2 | REVERSED, "Shifts b right by a bits, filling with zeros"),
        ("v_pk_ashrrev_i16", 6, I32_2 | REVERSED, "Shifts b right by a bits, filling with its sign"),
        ("v_pk_max_i16", 7, I32_2, "Takes the larger signed integer"),
        ("v_pk_min_i16", 8, I32_2, "Takes the smaller signed integer"),
        ("v_pk_mad_u16", 9, I32_3, "Gives a × b + c for unsigned integers"),
        ("v_pk_add_u16", 10, I32_2, "Adds unsigned integers"),
        ("v_pk_sub_u16", 11, I32_2, "Subtracts unsigned b from a"),
        ("v_pk_max_u16", 12, I32_2, "Takes the larger unsigned integer"),
        ("v_pk_min_u16", 13, I32_2, "Takes the smaller unsigned integer"),
        ("v_pk_fma_f16", 14, halves_3, "Gives a × b + c for floats, rounding only once"),
        ("v_pk_add_f16", 15, halves_2, "Adds floats"),
        ("v_pk_mul_f16", 16, halves_2, "Multiplies floats"),
        ("v_pk_min_f16", 17, halves_2, "Takes the smaller float"),
        ("v_pk_max_f16", 18, halves_2, "Takes the larger float"),
    ] {
        isa.vector(name, Vop3p.since_gfx9(number), shape | SELECTS, format!("{action}, in both 16-bit halves at once."));
    }

    for (feature, stem, rounding) in [(MAD_MIX, "mad", "rounding the product first"), (FMA_MIX, "fma", "rounding only once")] {
        for (number, name, result) in [(32, "mix_f32", "a 32-bit float"), (33, "mixlo_f16", "the low half"), (34, "mixhi_f16", "the high half")] {
            if isa.device.has(feature) {
                let doc = format!("Gives a × b + c for any mix of 16-bit and 32-bit floats, {rounding}, and writes {result}.");
                isa.vector(format!("v_{stem}_{name}"), Vop3p.all(number), F16_3, doc);
            }
        }
    }

    if isa.device.has(DEEP_LEARNING) {
        for (name, number, shape, parts) in [
            ("v_dot2_f32_f16", 35, shape(F32, &[Halves, Halves, F32]) | SELECTS, "two 16-bit floats"),
            ("v_dot2_i32_i16", 38, I32_3 | SELECTS, "two signed halves"),
            ("v_dot2_u32_u16", 39, I32_3 | SELECTS, "two unsigned halves"),
            ("v_dot4_i32_i8", 40, I32_3, "four signed bytes"),
            ("v_dot4_u32_u8", 41, I32_3, "four unsigned bytes"),
            ("v_dot8_i32_i4", 42, I32_3, "eight signed 4-bit numbers"),
            ("v_dot8_u32_u4", 43, I32_3, "eight unsigned 4-bit numbers"),
        ] {
            isa.vector(name, Vop3p.all(number), shape, format!("Multiplies the {parts} of a by those of b, and adds the products to c."));
        }
    }
}
