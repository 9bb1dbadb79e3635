//! Scalar arithmetic and logic, done once for the whole wavefront.

use super::prelude::*;
use crate::layout::scalar::Part::{self, *};

const ONE: &[Part] = &[Out32, In32];
const TWO: &[Part] = &[Out32, In32, In32];

pub fn add(isa: &mut Isa) {
    arithmetic(isa);
    both_widths(isa);
    comparisons(isa);
}

#[rustfmt::skip]
fn arithmetic(isa: &mut Isa) {
    isa.scalar("s_add_u32", Sop2.all(0), TWO, "Adds two integers, and sets scc to the carry.");
    isa.scalar("s_sub_u32", Sop2.all(1), TWO, "Subtracts b from a, and sets scc to the borrow.");
    isa.scalar("s_add_i32", Sop2.all(2), TWO, "Adds two signed integers, and sets scc on overflow.");
    isa.scalar("s_sub_i32", Sop2.all(3), TWO, "Subtracts signed b from a, and sets scc on overflow.");
    isa.scalar("s_addc_u32", Sop2.all(4), TWO, "Adds two integers and scc, and sets scc to the carry.");
    isa.scalar("s_subb_u32", Sop2.all(5), TWO, "Subtracts b and scc from a, and sets scc to the borrow.");
    isa.scalar("s_min_i32", Sop2.all(6), TWO, "Takes the smaller signed integer, and sets scc if a is smaller.");
    isa.scalar("s_min_u32", Sop2.all(7), TWO, "Takes the smaller unsigned integer, and sets scc if a is smaller.");
    isa.scalar("s_max_i32", Sop2.all(8), TWO, "Takes the larger signed integer, and sets scc if a is larger.");
    isa.scalar("s_max_u32", Sop2.all(9), TWO, "Takes the larger unsigned integer, and sets scc if a is larger.");
    isa.scalar("s_mul_i32", Sop2.op(38, 36), TWO, "Multiplies two integers, and keeps the low 32 bits.");
    isa.scalar("s_mul_hi_u32", Sop2.since_gfx9(44), TWO, "Multiplies two unsigned integers, and keeps the high 32 bits.");
    isa.scalar("s_mul_hi_i32", Sop2.since_gfx9(45), TWO, "Multiplies two signed integers, and keeps the high 32 bits.");
    isa.scalar("s_absdiff_i32", Sop2.op(44, 42), TWO, "Takes the absolute value of a − b.");
    isa.scalar("s_abs_i32", Sop1.op(52, 48), ONE, "Takes the absolute value of a signed integer.");
    for shift in 1..=4 {
        isa.scalar(format!("s_lshl{shift}_add_u32"), Sop2.since_gfx9(45 + shift), TWO, format!("Multiplies a by {} and adds b.", 1 << shift));
    }
    isa.scalar("s_movk_i32", Sopk.all(0), &[Out32, Signed16], "Sets a register to a signed 16-bit constant.");
    isa.scalar("s_cmovk_i32", Sopk.op(2, 1), &[Out32, Signed16], "Sets a register to a signed 16-bit constant if scc is set.");
    isa.scalar("s_addk_i32", Sopk.op(15, 14), &[Out32, Signed16], "Adds a signed 16-bit constant to a register, and sets scc on overflow.");
    isa.scalar("s_mulk_i32", Sopk.op(16, 15), &[Out32, Signed16], "Multiplies a register by a signed 16-bit constant.");
    isa.scalar("s_sext_i32_i8", Sop1.op(25, 22), ONE, "Extends the low byte to 32 bits with its sign.");
    isa.scalar("s_sext_i32_i16", Sop1.op(26, 23), ONE, "Extends the low half to 32 bits with its sign.");
    isa.scalar("s_pack_ll_b32_b16", Sop2.since_gfx9(50), TWO, "Joins the low half of a with, above it, the low half of b.");
    isa.scalar("s_pack_lh_b32_b16", Sop2.since_gfx9(51), TWO, "Joins the low half of a with, above it, the high half of b.");
    isa.scalar("s_pack_hh_b32_b16", Sop2.since_gfx9(52), TWO, "Joins the high half of a with, above it, the high half of b.");
    isa.scalar("s_bitreplicate_b64_b32", Sop1.since_gfx9(55), &[Out64, In32], "Writes each of 32 bits twice in a row, to make 64.");
    isa.scalar("s_flbit_i32", Sop1.op(23, 20), ONE, "Counts the bits from the top that equal the sign, or gives -1 if all do.");
    isa.scalar("s_flbit_i32_i64", Sop1.op(24, 21), &[Out32, In64], "Counts the bits of 64 from the top that equal the sign, or gives -1 if all do.");
}

/// The 64-bit instruction has the opcode after the 32-bit one's.
#[rustfmt::skip]
fn both_widths(isa: &mut Isa) {
    for (next, width, out, input, register) in [(0, 32, Out32, In32, Register32), (1, 64, Out64, In64, Register64)] {
        let mut add = |name: &str, codes: crate::format::Codes, parts: &[Part], doc: &'static str| {
            isa.scalar(format!("{name}{width}"), codes.plus(next), parts, doc);
        };
        let (one, two, count, shift) = (&[out, input], &[out, input, input], &[Out32, input], &[out, input, In32]);
        add("s_mov_b", Sop1.op(3, 0), one, "Copies a scalar value.");
        add("s_cmov_b", Sop1.op(5, 2), one, "Copies a scalar value if scc is set.");
        add("s_cselect_b", Sop2.all(10), two, "Takes a if scc is set, and b if not.");
        add("s_movrels_b", Sop1.op(46, 42), &[out, register], "Copies from the scalar register that lies m0 past the source.");
        add("s_movreld_b", Sop1.op(48, 44), one, "Copies to the scalar register that lies m0 past the destination.");
        add("s_not_b", Sop1.op(7, 4), one, "Flips every bit, and sets scc if any is left set.");
        add("s_and_b", Sop2.op(14, 12), two, "Gives a & b, and sets scc if that is not zero.");
        add("s_or_b", Sop2.op(16, 14), two, "Gives a | b, and sets scc if that is not zero.");
        add("s_xor_b", Sop2.op(18, 16), two, "Gives a ^ b, and sets scc if that is not zero.");
        add("s_andn2_b", Sop2.op(20, 18), two, "Gives a & ~b, and sets scc if that is not zero.");
        add("s_orn2_b", Sop2.op(22, 20), two, "Gives a | ~b, and sets scc if that is not zero.");
        add("s_nand_b", Sop2.op(24, 22), two, "Gives ~(a & b), and sets scc if that is not zero.");
        add("s_nor_b", Sop2.op(26, 24), two, "Gives ~(a | b), and sets scc if that is not zero.");
        add("s_xnor_b", Sop2.op(28, 26), two, "Gives ~(a ^ b), and sets scc if that is not zero.");
        add("s_lshl_b", Sop2.op(30, 28), shift, "Shifts a left by b bits.");
        add("s_lshr_b", Sop2.op(32, 30), shift, "Shifts a right by b bits, filling with zeros.");
        add("s_ashr_i", Sop2.op(34, 32), shift, "Shifts a right by b bits, filling with its sign.");
        add("s_bfm_b", Sop2.op(36, 34), &[out, In32, In32], "Makes a mask of a ones, starting at bit b.");
        add("s_bfe_u", Sop2.op(39, 37).plus(next), shift, "Takes an unsigned field out of a. b has its start in the low bits and its width in bits 22:16.");
        add("s_bfe_i", Sop2.op(40, 38).plus(next), shift, "Takes a signed field out of a. b has its start in the low bits and its width in bits 22:16.");
        add("s_wqm_b", Sop1.op(9, 6), one, "Sets all four bits of each group of four that has any set, as whole pixel quads need.");
        add("s_quadmask_b", Sop1.op(44, 40), one, "Gives one bit for each group of four bits, set if any of them is.");
        add("s_brev_b", Sop1.op(11, 8), one, "Reverses the order of the bits.");
        add("s_bcnt0_i32_b", Sop1.op(13, 10), count, "Counts the bits that are clear.");
        add("s_bcnt1_i32_b", Sop1.op(15, 12), count, "Counts the bits that are set.");
        add("s_ff0_i32_b", Sop1.op(17, 14), count, "Finds the lowest clear bit, or gives -1 if there is none.");
        add("s_ff1_i32_b", Sop1.op(19, 16), count, "Finds the lowest set bit, or gives -1 if there is none.");
        add("s_flbit_i32_b", Sop1.op(21, 18), count, "Counts the zeros above the highest set bit, or gives -1 if there is none.");
        add("s_bitset0_b", Sop1.op(27, 24), &[out, In32], "Clears bit a of the destination.");
        add("s_bitset1_b", Sop1.op(29, 26), &[out, In32], "Sets bit a of the destination.");
        add("s_bitcmp0_b", Sopc.all(12 + next), &[input, In32], "Sets scc to whether bit b of a is clear.");
        add("s_bitcmp1_b", Sopc.all(13 + next), &[input, In32], "Sets scc to whether bit b of a is set.");
    }
}

fn comparisons(isa: &mut Isa) {
    let conditions = [("eq", "="), ("lg", "≠"), ("gt", ">"), ("ge", "≥"), ("lt", "<"), ("le", "≤")];
    for (first, kind, sign, constant) in [(0, "i32", "signed", Signed16), (6, "u32", "unsigned", Unsigned16)] {
        for (number, (condition, relation)) in (first..).zip(conditions) {
            let doc = format!("Sets scc to whether a {relation} b, as {sign} integers.");
            isa.scalar(format!("s_cmp_{condition}_{kind}"), Sopc.all(number), &[In32, In32], doc);
            let doc = format!("Sets scc to whether a register {relation} a 16-bit constant, as {sign} integers.");
            isa.scalar(format!("s_cmpk_{condition}_{kind}"), Sopk.op(3, 2).plus(number), &[Read32, constant], doc);
        }
    }
    isa.scalar("s_cmp_eq_u64", Sopc.since_gfx8(18), &[In64, In64], "Sets scc to whether two 64-bit values are equal.");
    isa.scalar("s_cmp_lg_u64", Sopc.since_gfx8(19), &[In64, In64], "Sets scc to whether two 64-bit values differ.");
}
