//! Copies between registers and between lanes.

use super::Encoding;
use super::prelude::*;
use crate::layout::lane_controls::dpp_controls;
use crate::layout::vector::{Transfer, transfer};
use opscope_encoding::seq;

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    isa.vector("v_mov_b32", Vop1.all(1), I32_1, "Copies a value into a vector register, in each running lane.");
    isa.vector("v_cndmask_b32", Vop2.all(0), shape(I32, &[F32, F32]) | MASK_IN | NO_CLAMP, "Takes b in the lanes whose bit of the mask is set, and a in the others.");
    isa.vector("v_movreld_b32", Vop1.op(66, 54).until(Gfx8), I32_1 | INDEXES_RESULT, "Copies to the vector register that lies m0 past the destination.");
    isa.vector("v_movrels_b32", Vop1.op(67, 55).until(Gfx8), I32_1 | INDEXES_SOURCE, "Copies from the vector register that lies m0 past the source.");
    isa.vector("v_movrelsd_b32", Vop1.op(68, 56).until(Gfx8), I32_1 | INDEXES_SOURCE, "Copies between the vector registers that lie m0 past the source and the destination.");

    for (name, codes, kind, doc) in [
        ("v_readfirstlane_b32", Vop1.all(2), Transfer::ReadFirstLane, "Copies the first running lane's value to a scalar register."),
        ("v_readlane_b32", Vop2.old(1).then(Vop3.since_gfx8(649)), Transfer::ReadLane, "Copies lane b's value to a scalar register."),
        ("v_writelane_b32", Vop2.old(2).then(Vop3.since_gfx8(650)), Transfer::WriteLane, "Copies a scalar value to lane b of a vector register."),
        ("v_swap_b32", Vop1.since_gfx9(81), Transfer::Swap, "Exchanges the values of two vector registers."),
    ] {
        if isa.device.is_clrx {
            isa.vector(name, codes, kind.shape(), doc);
        } else if let Some((format, _)) = codes.of(isa.generation) {
            isa.encoding(name, codes, Encoding::Short, false, doc, transfer(isa.device, format, kind));
        }
    }

    // LLVM prints the 64-bit forms with no suffix, which would assemble to 32 bits.
    let nothing = "Does nothing, in the vector unit.";
    for (name, codes, doc) in [("v_nop", Vop1.all(0), nothing), ("v_clrexcp", Vop1.op(65, 53), "Clears the wavefront's record of float exceptions.")] {
        if isa.device.is_clrx {
            isa.vector(name, codes, shape(I32, &[]), doc);
            continue;
        }
        isa.encoding(name, codes, Encoding::Short, false, doc, seq![]);
        isa.encoding(name, codes, Encoding::Long, true, doc, seq![]);
    }
    isa.encoding("v_nop", Vop1.since_gfx8(0), Encoding::Sdwa, true, nothing, seq![isa.device.is_clrx.then_some(" sdwa")]);
    isa.encoding("v_nop", Vop1.since_gfx8(0), Encoding::Dpp, false, nothing, dpp_controls(isa.device, 0));
}
