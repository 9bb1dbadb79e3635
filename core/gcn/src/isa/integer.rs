//! Integer arithmetic and logic in each lane.

use super::prelude::*;
use super::{Encoding, Text};
use crate::device::DEEP_LEARNING;

pub fn add(isa: &mut Isa) {
    sums(isa);
    products(isa);
    bits(isa);
}

#[rustfmt::skip]
fn sums(isa: &mut Isa) {
    for (next, stem, carrying, order, sum) in [(0, "add", "addc", 0, "a + b"), (1, "sub", "subb", 0, "a − b"), (2, "subrev", "subbrev", REVERSED, "b − a")] {
        let (word, half) = (I32_2 | SATURATES | order, I16_2 | SATURATES | order);
        // Each generation has its own name for the sum that gives a carry.
        let (codes, doc) = (Vop2.op(37, 25).plus(next), format!("Gives {sum}, and each lane's carry or borrow in a mask."));
        let kind = match isa.generation { Gfx6 | Gfx7 => "i32", Gfx8 => "u32", Gfx9 => "co_u32" };
        isa.vector(format!("v_{stem}_{kind}"), codes, word | MASK_OUT, doc.clone());
        if !isa.device.is_clrx {
            let long = crate::layout::vector::long(isa.device, word | MASK_OUT);
            isa.aliases(|isa| isa.encoding(format!("v_{stem}_co_u32").kept(), codes.until(Gfx7), Encoding::Long, true, doc.kept(), long));
        }
        let kind = if isa.generation == Gfx9 { "co_u32" } else { "u32" };
        let doc = format!("Gives {sum} with a carry or borrow from one mask, and the new one in another.");
        isa.vector(format!("v_{carrying}_{kind}"), codes.plus(3), word | MASK_OUT | MASK_IN, doc);
        isa.vector(format!("v_{stem}_u32"), Vop2.since_gfx9(52 + next), word, format!("Gives {sum} for 32-bit integers, with no carry."));
        isa.vector(format!("v_{stem}_u16"), Vop2.since_gfx8(38 + next), half, format!("Gives {sum} for 16-bit integers."));
        if order != REVERSED {
            isa.vector(format!("v_{stem}_i32"), Vop3.since_gfx9(668 + next), word, format!("Gives {sum} for signed 32-bit integers."));
            isa.vector(format!("v_{stem}_i16"), Vop3.since_gfx9(670 + next), half | SELECTS, format!("Gives {sum} for signed 16-bit integers."));
        }
    }
    isa.vector("v_add3_u32", Vop3.since_gfx9(511), I32_3, "Adds three integers.");
    isa.vector("v_xad_u32", Vop3.since_gfx9(499), I32_3, "Gives (a ^ b) + c.");
    isa.vector("v_lshl_add_u32", Vop3.since_gfx9(509), I32_3, "Gives (a << b) + c.");
    isa.vector("v_add_lshl_u32", Vop3.since_gfx9(510), I32_3, "Gives (a + b) << c.");
    isa.vector("v_min_i16", Vop2.since_gfx8(50), I16_2, "Takes the smaller of two signed 16-bit integers.");
    isa.vector("v_min_u16", Vop2.since_gfx8(49), I16_2, "Takes the smaller of two unsigned 16-bit integers.");
    isa.vector("v_min_i32", Vop2.op(17, 12), I32_2, "Takes the smaller of two signed integers.");
    isa.vector("v_min_u32", Vop2.op(19, 14), I32_2, "Takes the smaller of two unsigned integers.");
    isa.vector("v_max_i16", Vop2.since_gfx8(48), I16_2, "Takes the larger of two signed 16-bit integers.");
    isa.vector("v_max_u16", Vop2.since_gfx8(47), I16_2, "Takes the larger of two unsigned 16-bit integers.");
    isa.vector("v_max_i32", Vop2.op(18, 13), I32_2, "Takes the larger of two signed integers.");
    isa.vector("v_max_u32", Vop2.op(20, 15), I32_2, "Takes the larger of two unsigned integers.");

    isa.vector("v_lerp_u8", Vop3.op(333, 461), I32_3, "Averages each byte of a with that of b, rounding up where c's byte is odd.");
    isa.vector("v_sad_u8", Vop3.op(346, 473), I32_3 | SATURATES, "Adds to c the absolute differences of the four bytes of a and b.");
    isa.vector("v_sad_hi_u8", Vop3.op(347, 474), I32_3 | SATURATES, "Adds to c's high half the absolute differences of the four bytes of a and b.");
    isa.vector("v_sad_u16", Vop3.op(348, 475), I32_3 | SATURATES, "Adds to c the absolute differences of the two halves of a and b.");
    isa.vector("v_sad_u32", Vop3.op(349, 476), I32_3 | SATURATES, "Adds to c the absolute difference of a and b.");
    isa.vector("v_msad_u8", Vop3.op(369, 484), I32_3 | SATURATES, "Adds to c the absolute differences of the bytes of a and b, except where b's is zero.");
    let sliding = shape(I64, &[I64, I32, I64]) | SATURATES;
    isa.vector("v_qsad_pk_u16_u8", Vop3.op(370, 485).since(if isa.device.is_clrx { Gfx6 } else { Gfx7 }), sliding, "Does v_sad_u8 at four byte positions of a, with four 16-bit sums.");
    isa.vector("v_mqsad_pk_u16_u8", Vop3.op(371, 486), sliding, "Does v_msad_u8 at four byte positions of a, with four 16-bit sums.");
    isa.vector("v_mqsad_u32_u8", Vop3.op(373, 487).since(Gfx7), shape(I128, &[I64, I32, I128]) | SATURATES, "Does v_msad_u8 at four byte positions of a, with four 32-bit sums.");
}

#[rustfmt::skip]
fn products(isa: &mut Isa) {
    let low = "Multiplies two integers, and keeps the low 32 bits.";
    isa.vector("v_mul_lo_u32", Vop3.op(361, 645), I32_2, low);
    isa.vector("v_mul_lo_i32", Vop3.old(363), I32_2, low);
    isa.aliases(|isa| isa.vector("v_mul_lo_i32", Vop3.since_gfx8(645), I32_2, low));
    isa.vector("v_mul_lo_u16", Vop2.since_gfx8(41), I16_2, "Multiplies two 16-bit integers, and keeps the low 16 bits.");
    isa.vector("v_mul_hi_u32", Vop3.op(362, 646), I32_2, "Multiplies two unsigned integers, and keeps the high 32 bits.");
    isa.vector("v_mul_hi_i32", Vop3.op(364, 647), I32_2, "Multiplies two signed integers, and keeps the high 32 bits.");
    isa.vector("v_mul_i32_i24", Vop2.op(9, 6), I32_2 | SATURATES, "Multiplies two signed 24-bit integers, and keeps the low 32 bits.");
    isa.vector("v_mul_u32_u24", Vop2.op(11, 8), I32_2 | SATURATES, "Multiplies two unsigned 24-bit integers, and keeps the low 32 bits.");
    isa.vector("v_mul_hi_i32_i24", Vop2.op(10, 7), I32_2, "Multiplies two signed 24-bit integers, and keeps the bits above the low 32.");
    isa.vector("v_mul_hi_u32_u24", Vop2.op(12, 9), I32_2, "Multiplies two unsigned 24-bit integers, and keeps the bits above the low 32.");
    isa.vector("v_mad_i32_i24", Vop3.op(322, 450), I32_3 | SATURATES, "Multiplies two signed 24-bit integers, and adds c.");
    isa.vector("v_mad_u32_u24", Vop3.op(323, 451), I32_3 | SATURATES, "Multiplies two unsigned 24-bit integers, and adds c.");
    isa.with_legacy("v_mad", "u16", (491, 516), I16_3 | SATURATES, "Gives a × b + c for unsigned 16-bit integers.");
    isa.with_legacy("v_mad", "i16", (492, 517), I16_3 | SATURATES, "Gives a × b + c for signed 16-bit integers.");
    let widening = shape(I32, &[I16, I16, I32]) | SATURATES | SELECTS;
    isa.vector("v_mad_u32_u16", Vop3.since_gfx9(497), widening, "Multiplies two unsigned 16-bit integers, and adds a 32-bit one.");
    isa.vector("v_mad_i32_i16", Vop3.since_gfx9(498), widening, "Multiplies two signed 16-bit integers, and adds a 32-bit one.");
    let widening = shape(I64, &[I32, I32, I64]) | SATURATES | MASK_OUT;
    isa.vector("v_mad_u64_u32", Vop3.op(374, 488).since(Gfx7), widening, "Multiplies two unsigned 32-bit integers and adds a 64-bit one, with the carry in a mask.");
    isa.vector("v_mad_i64_i32", Vop3.op(375, 489).since(Gfx7), widening, "Multiplies two signed 32-bit integers and adds a 64-bit one, with the carry in a mask.");
}

#[rustfmt::skip]
fn bits(isa: &mut Isa) {
    isa.vector("v_not_b32", Vop1.op(55, 43), I32_1, "Flips every bit.");
    isa.vector("v_and_b32", Vop2.op(27, 19), I32_2, "Keeps the bits that are set in both a and b.");
    isa.vector("v_or_b32", Vop2.op(28, 20), I32_2, "Keeps the bits that are set in a or b.");
    isa.vector("v_xor_b32", Vop2.op(29, 21), I32_2, "Sets the bits in which a and b differ.");
    if isa.device.has(DEEP_LEARNING) {
        isa.vector("v_xnor_b32", Vop2.all(61), I32_2, "Sets the bits in which a and b agree.");
    }
    isa.vector("v_lshl_or_b32", Vop3.since_gfx9(512), I32_3, "Gives (a << b) | c.");
    isa.vector("v_and_or_b32", Vop3.since_gfx9(513), I32_3, "Gives (a & b) | c.");
    isa.vector("v_or3_b32", Vop3.since_gfx9(514), I32_3, "Gives a | b | c.");
    for (stem, kind, how, half, word, reversed, double) in [
        ("lshl", 'b', "left", 42, 25, 18, 0),
        ("lshr", 'b', "right, filling with zeros,", 43, 21, 16, 1),
        ("ashr", 'i', "right, filling with its sign,", 44, 23, 17, 2),
    ] {
        let (plain, doc) = (format!("Shifts a {how} by b bits."), format!("Shifts b {how} by a bits."));
        isa.vector(format!("v_{stem}_{kind}32"), Vop2.old(word), I32_2, plain.clone());
        isa.vector(format!("v_{stem}_{kind}64"), Vop3.old(353 + double), shape(I64, &[I64, I32]), plain);
        isa.vector(format!("v_{stem}rev_{kind}16"), Vop2.since_gfx8(half), I16_2 | REVERSED, doc.clone());
        isa.vector(format!("v_{stem}rev_{kind}32"), Vop2.op(word + 1, reversed), I32_2 | REVERSED, doc.clone());
        isa.vector(format!("v_{stem}rev_{kind}64"), Vop3.since_gfx8(655 + double), shape(I64, &[I32, I64]) | REVERSED, doc);
    }
    let aligning = if isa.generation == Gfx9 { I32_3 | SELECTS | SATURATES } else { I32_3 };
    isa.vector("v_alignbit_b32", Vop3.op(334, 462), aligning, "Joins a above b, and takes 32 bits from bit c on.");
    isa.vector("v_alignbyte_b32", Vop3.op(335, 463), aligning, "Joins a above b, and takes 32 bits from byte c on.");
    isa.vector("v_perm_b32", Vop3.since_gfx8(493), I32_3, "Builds a word from bytes of a and b, each picked by a byte of c.");
    isa.vector("v_bfe_u32", Vop3.op(328, 456), I32_3, "Takes c bits of a from bit b on, as an unsigned number.");
    isa.vector("v_bfe_i32", Vop3.op(329, 457), I32_3, "Takes c bits of a from bit b on, as a signed number.");
    isa.vector("v_bfi_b32", Vop3.op(330, 458), I32_3, "Takes b's bits where a's are set, and c's elsewhere.");
    isa.vector("v_bfm_b32", Vop2.old(30).then(Vop3.since_gfx8(659)), I32_2, "Makes a mask of a ones, starting at bit b.");
    isa.vector("v_bfrev_b32", Vop1.op(56, 44), I32_1, "Reverses the order of the bits.");
    isa.vector("v_ffbh_u32", Vop1.op(57, 45), I32_1, "Counts the zeros above the highest set bit, or gives -1 if there is none.");
    isa.vector("v_ffbl_b32", Vop1.op(58, 46), I32_1, "Finds the lowest set bit, or gives -1 if there is none.");
    isa.vector("v_ffbh_i32", Vop1.op(59, 47), I32_1, "Counts the bits from the top that equal the sign, or gives -1 if all do.");
    isa.vector("v_bcnt_u32_b32", Vop2.old(34).then(Vop3.since_gfx8(651)), I32_2, "Counts the set bits of a, and adds b.");
    isa.vector("v_mbcnt_lo_u32_b32", Vop2.old(35).then(Vop3.since_gfx8(652)), I32_2, "Counts the lanes below this one that are set in a, a mask of lanes 0 to 31, and adds b.");
    isa.vector("v_mbcnt_hi_u32_b32", Vop2.old(36).then(Vop3.since_gfx8(653)), I32_2, "Counts the lanes below this one that are set in a, a mask of lanes 32 to 63, and adds b.");
}
