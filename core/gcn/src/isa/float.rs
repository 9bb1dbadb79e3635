//! Arithmetic on floats of 16, 32 and 64 bits.

use super::Encoding;
use super::prelude::*;
use crate::device::DEEP_LEARNING;
use crate::layout::vector::with_literal;

pub fn add(isa: &mut Isa) {
    arithmetic(isa);
    multiply_add(isa);
    functions(isa);
}

#[rustfmt::skip]
fn arithmetic(isa: &mut Isa) {
    isa.vector("v_add_f16", Vop2.since_gfx8(31), F16_2, "Adds two 16-bit floats.");
    isa.vector("v_add_f32", Vop2.op(3, 1), F32_2, "Adds two 32-bit floats.");
    isa.vector("v_add_f64", Vop3.op(356, 640), F64_2, "Adds two 64-bit floats.");
    isa.vector("v_sub_f16", Vop2.since_gfx8(32), F16_2, "Subtracts b from a, as 16-bit floats.");
    isa.vector("v_sub_f32", Vop2.op(4, 2), F32_2, "Subtracts b from a, as 32-bit floats.");
    isa.vector("v_subrev_f16", Vop2.since_gfx8(33), F16_2 | REVERSED, "Subtracts a from b, as 16-bit floats.");
    isa.vector("v_subrev_f32", Vop2.op(5, 3), F32_2 | REVERSED, "Subtracts a from b, as 32-bit floats.");
    isa.vector("v_mul_f16", Vop2.since_gfx8(34), F16_2, "Multiplies two 16-bit floats.");
    isa.vector("v_mul_f32", Vop2.op(8, 5), F32_2, "Multiplies two 32-bit floats.");
    isa.vector("v_mul_f64", Vop3.op(357, 641), F64_2, "Multiplies two 64-bit floats.");
    isa.vector("v_mul_legacy_f32", Vop2.op(7, 4), F32_2, "Multiplies two floats, with zero times anything giving zero.");
    isa.vector("v_min_f16", Vop2.since_gfx8(46), F16_2, "Takes the smaller of two 16-bit floats.");
    isa.vector("v_min_f32", Vop2.op(15, 10), F32_2, "Takes the smaller of two 32-bit floats.");
    isa.vector("v_min_f64", Vop3.op(358, 642), F64_2, "Takes the smaller of two 64-bit floats.");
    isa.vector("v_max_f16", Vop2.since_gfx8(45), F16_2, "Takes the larger of two 16-bit floats.");
    isa.vector("v_max_f32", Vop2.op(16, 11), F32_2, "Takes the larger of two 32-bit floats.");
    isa.vector("v_max_f64", Vop3.op(359, 643), F64_2, "Takes the larger of two 64-bit floats.");
    isa.vector("v_min_legacy_f32", Vop2.old(13), F32_2, "Takes the smaller of two floats, with Direct3D 9's rule for NaN.");
    isa.vector("v_max_legacy_f32", Vop2.old(14), F32_2, "Takes the larger of two floats, with Direct3D 9's rule for NaN.");
    for (next, name, which) in [(0, "min3", "smallest"), (3, "max3", "largest"), (6, "med3", "middle one")] {
        for (kind, narrow, wide, what, next) in [('f', F16_3, F32_3, "floats", next), ('i', I16_3, I32_3, "signed integers", next + 1), ('u', I16_3, I32_3, "unsigned integers", next + 2)] {
            isa.vector(format!("v_{name}_{kind}16"), Vop3.since_gfx9(500 + next), narrow | SELECTS | SATURATES, format!("Takes the {which} of three 16-bit {what}."));
            isa.vector(format!("v_{name}_{kind}32"), Vop3.op(337, 464).plus(next), wide, format!("Takes the {which} of three 32-bit {what}."));
        }
    }
    isa.vector("v_ldexp_f16", Vop2.since_gfx8(51), shape(F16, &[F16, Exponent]), "Multiplies a 16-bit float by 2 to the power b.");
    isa.vector("v_ldexp_f32", Vop2.old(43).then(Vop3.since_gfx8(648)), shape(F32, &[F32, I32]), "Multiplies a 32-bit float by 2 to the power b.");
    isa.vector("v_ldexp_f64", Vop3.op(360, 644), shape(F64, &[F64, I32]), "Multiplies a 64-bit float by 2 to the power b.");

    let scale = "Starts a division: scales an operand clear of overflow and denormals, and flags the lanes to scale back.";
    isa.vector("v_div_scale_f32", Vop3.op(365, 480), F32_3 | MASK_OUT, scale);
    isa.vector("v_div_scale_f64", Vop3.op(366, 481), F64_3 | MASK_OUT, scale);
    let fmas = "Gives a × b + c as a step of a division, scaled back in the lanes that vcc flags.";
    isa.vector("v_div_fmas_f32", Vop3.op(367, 482), F32_3 | READS_VCC, fmas);
    isa.vector("v_div_fmas_f64", Vop3.op(368, 483), F64_3 | READS_VCC, fmas);
    let fixup = "Ends a division: gives the quotient a, unless divisor b and dividend c call for zero, infinity or NaN.";
    isa.with_legacy("v_div_fixup", "f16", (495, 519), F16_3, fixup);
    isa.vector("v_div_fixup_f32", Vop3.op(351, 478), F32_3, fixup);
    isa.vector("v_div_fixup_f64", Vop3.op(352, 479), F64_3, fixup);
}

#[rustfmt::skip]
fn multiply_add(isa: &mut Isa) {
    isa.with_legacy("v_mad", "f16", (490, 515), F16_3, "Gives a × b + c for 16-bit floats, rounding the product first.");
    isa.vector("v_mad_f32", Vop3.op(321, 449), F32_3, "Gives a × b + c for 32-bit floats, rounding the product first.");
    isa.vector("v_mad_legacy_f32", Vop3.op(320, 448), F32_3, "Gives a × b + c, with zero times anything giving zero.");
    isa.with_legacy("v_fma", "f16", (494, 518), F16_3, "Gives a × b + c for 16-bit floats, rounding only once.");
    isa.vector("v_fma_f32", Vop3.op(331, 459), F32_3, "Gives a × b + c for 32-bit floats, rounding only once.");
    isa.vector("v_fma_f64", Vop3.op(332, 460), F64_3, "Gives a × b + c for 64-bit floats, rounding only once.");
    isa.vector("v_mac_f16", Vop2.since_gfx8(35), F16_2 | ACCUMULATES, "Adds a × b to the destination, as 16-bit floats.");
    isa.vector("v_mac_f32", Vop2.op(31, 22), F32_2 | ACCUMULATES, "Adds a × b to the destination, as 32-bit floats.");
    isa.vector("v_mac_legacy_f32", Vop2.old(6), F32_2 | ACCUMULATES, "Adds a × b to the destination, with zero times anything giving zero.");
    if isa.device.has(DEEP_LEARNING) {
        isa.vector("v_fmac_f32", Vop2.all(59), F32_2 | ACCUMULATES, "Adds a × b to the destination, rounding only once.");
    }
    for (name, codes, kind, is_factor, doc) in [
        ("v_madmk_f16", Vop2.since_gfx8(36), F16, true, "Multiplies a 16-bit float by a literal, and adds another."),
        ("v_madmk_f32", Vop2.op(32, 23), F32, true, "Multiplies a 32-bit float by a literal, and adds another."),
        ("v_madak_f16", Vop2.since_gfx8(37), F16, false, "Multiplies two 16-bit floats, and adds a literal."),
        ("v_madak_f32", Vop2.op(33, 24), F32, false, "Multiplies two 32-bit floats, and adds a literal."),
    ] {
        isa.encoding(name, codes, Encoding::Short, false, doc, with_literal(isa.device, kind, is_factor));
    }
}

#[rustfmt::skip]
fn functions(isa: &mut Isa) {
    for (name, half, single, double, action) in [
        ("fract", 72, Vop1.op(32, 27), Some(Vop1.op(62, 50)), "Gives a − floor(a)"),
        ("trunc", 70, Vop1.op(33, 28), Some(Vop1.all(23).since(Gfx7)), "Rounds toward zero to a whole number"),
        ("ceil", 69, Vop1.op(34, 29), Some(Vop1.all(24).since(Gfx7)), "Rounds up to a whole number"),
        ("rndne", 71, Vop1.op(35, 30), Some(Vop1.all(25).since(Gfx7)), "Rounds to the nearest whole number, ties to even"),
        ("floor", 68, Vop1.op(36, 31), Some(Vop1.all(26).since(Gfx7)), "Rounds down to a whole number"),
        ("exp", 65, Vop1.op(37, 32), None, "Approximates 2 to the power a"),
        ("log", 64, Vop1.op(39, 33), None, "Approximates the logarithm to base 2"),
        ("rcp", 61, Vop1.op(42, 34), Some(Vop1.op(47, 37)), "Approximates 1 / a"),
        ("rsq", 63, Vop1.op(46, 36), Some(Vop1.op(49, 38)), "Approximates 1 / √a"),
        ("sqrt", 62, Vop1.op(51, 39), Some(Vop1.op(52, 40)), "Approximates √a"),
        ("sin", 73, Vop1.op(53, 41), None, "Approximates the sine of 2π × a"),
        ("cos", 74, Vop1.op(54, 42), None, "Approximates the cosine of 2π × a"),
        ("frexp_mant", 66, Vop1.op(64, 52), Some(Vop1.op(61, 49)), "Gives the significand, from 0.5 up to 1 in size"),
    ] {
        for (width, codes, shape) in [(16, Some(Vop1.since_gfx8(half)), F16_1), (32, Some(single), F32_1), (64, double, F64_1)] {
            if let Some(codes) = codes {
                isa.vector(format!("v_{name}_f{width}"), codes, shape, format!("{action}, for a {width}-bit float."));
            }
        }
    }
    isa.vector("v_frexp_exp_i16_f16", Vop1.since_gfx8(67), shape(I16, &[F16]) | SCALES, "Gives the exponent of a 16-bit float, as C's frexp does.");
    isa.vector("v_frexp_exp_i32_f32", Vop1.op(63, 51), shape(I32, &[F32]), "Gives the exponent of a 32-bit float, as C's frexp does.");
    isa.vector("v_frexp_exp_i32_f64", Vop1.op(60, 48), shape(I32, &[F64]) | SCALES, "Gives the exponent of a 64-bit float, as C's frexp does.");
    isa.vector("v_rcp_iflag_f32", Vop1.op(43, 35), F32_1, "Approximates 1 / a for an integer division, and flags zero as that would.");
    isa.vector("v_exp_legacy_f32", Vop1.op(70, 75).since(Gfx7), F32_1, "Approximates 2 to the power a, as earlier chips did.");
    isa.vector("v_log_legacy_f32", Vop1.op(69, 76).since(Gfx7), F32_1, "Approximates the logarithm to base 2, as earlier chips did.");
    isa.vector("v_log_clamp_f32", Vop1.old(38), F32_1, "Approximates the logarithm to base 2, with a finite float in place of infinity.");
    isa.vector("v_rcp_clamp_f32", Vop1.old(40), F32_1, "Approximates 1 / a, with the largest float in place of infinity.");
    isa.vector("v_rcp_clamp_f64", Vop1.old(48), F64_1, "Approximates 1 / a, with the largest 64-bit float in place of infinity.");
    isa.vector("v_rcp_legacy_f32", Vop1.old(41), F32_1, "Approximates 1 / a, with zero in place of infinity.");
    isa.vector("v_rsq_clamp_f32", Vop1.old(44), F32_1, "Approximates 1 / √a, with the largest float in place of infinity.");
    isa.vector("v_rsq_clamp_f64", Vop1.old(50), F64_1, "Approximates 1 / √a, with the largest 64-bit float in place of infinity.");
    isa.vector("v_rsq_legacy_f32", Vop1.old(45), F32_1, "Approximates 1 / √a, with zero in place of infinity.");
    isa.vector("v_trig_preop_f64", Vop3.op(372, 658), shape(F64, &[F64, I32]), "Looks up part b of the bits of 2 / π, for reducing the angle a.");
}

impl Isa {
    /// A 16-bit instruction that gfx9 gave `op_sel` and a new opcode. The old opcode lives on as `_legacy`.
    pub(super) fn with_legacy(
        &mut self,
        stem: &str,
        kind: &str,
        (old, new): (u16, u16),
        shape: Shape,
        doc: &'static str,
    ) {
        self.vector(format!("{stem}_{kind}"), Vop3.since_gfx8(old).then(Vop3.since_gfx9(new)), shape | SELECTS, doc);
        self.vector(
            format!("{stem}_legacy_{kind}"),
            Vop3.since_gfx9(old),
            shape,
            format!("{doc} This is gfx8's opcode, which has no op_sel."),
        );
    }
}
