//! Interpolation, exports, cube maps and lighting.

use super::Encoding;
use super::prelude::*;
use crate::layout::export::export;
use crate::layout::interpolate::{Step, long, short};

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    isa.form("exp", Exp.all(0), "Sends up to four values to a render target or to the next stage of the pipeline.", export);

    for (name, number, step, doc) in [
        ("v_interp_p1_f32", 0, Step::Single, "Starts to interpolate an attribute across a triangle: p10 × i + p0."),
        ("v_interp_p2_f32", 1, Step::Single, "Finishes interpolating an attribute, by adding p20 × j to the destination."),
        ("v_interp_mov_f32", 2, Step::Move, "Reads one of an attribute's three values, as flat shading does."),
    ] {
        isa.encoding(name, Vintrp.all(number), Encoding::Short, isa.generation >= Gfx8, doc, short(isa.device, step));
        isa.encoding(name, Vintrp.since_gfx8(number), Encoding::Long, true, doc, long(isa.device, step));
    }
    let second = if isa.generation == Gfx9 { Step::HalfSecondSelecting } else { Step::HalfSecond };
    for (name, codes, step, doc) in [
        ("v_interp_p1ll_f16", Vop3.since_gfx8(628), Step::HalfFirst, "Starts to interpolate a 16-bit attribute: p10 × i + p0."),
        ("v_interp_p1lv_f16", Vop3.since_gfx8(629), Step::HalfFirstFromRegister, "Starts to interpolate a 16-bit attribute, with p0 from a register."),
        ("v_interp_p2_f16", Vop3.since_gfx8(630).then(Vop3.since_gfx9(631)), second, "Finishes interpolating a 16-bit attribute, by adding p20 × j."),
        ("v_interp_p2_legacy_f16", Vop3.since_gfx9(630), Step::HalfSecond, "Finishes interpolating a 16-bit attribute, with gfx8's opcode."),
    ] {
        isa.encoding(name, codes, Encoding::Long, false, doc, long(isa.device, step));
    }

    isa.vector("v_cubeid_f32", Vop3.op(324, 452), F32_3, "Gives the face of a cube map, from 0 to 5, that the direction (a, b, c) points at.");
    isa.vector("v_cubesc_f32", Vop3.op(325, 453), F32_3, "Gives the s coordinate on the cube map's face for the direction (a, b, c).");
    isa.vector("v_cubetc_f32", Vop3.op(326, 454), F32_3, "Gives the t coordinate on the cube map's face for the direction (a, b, c).");
    isa.vector("v_cubema_f32", Vop3.op(327, 455), F32_3, "Gives twice the component of the direction (a, b, c) that is largest in size.");
    isa.vector("v_mullit_f32", Vop3.old(336), F32_3, "Multiplies two floats, with the special cases that Direct3D 9's lighting needs.");
    isa.vector("v_screen_partition_4se_b32", Vop1.since_gfx9(55), I32_1, "Looks up which of four shader engines a small rectangle of the screen touches.");
}
