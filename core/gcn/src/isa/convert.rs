//! Conversions between types.

use super::prelude::*;

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    for (width, bits, float, integer, from_signed, from_unsigned, to_signed, to_unsigned) in [
        (16, 16, &[F16], &[I16], Vop1.since_gfx8(58), Vop1.since_gfx8(57), Vop1.since_gfx8(60), Vop1.since_gfx8(59)),
        (32, 32, &[F32], &[I32], Vop1.all(5), Vop1.all(6), Vop1.all(8), Vop1.all(7)),
        (64, 32, &[F64], &[I32], Vop1.all(4), Vop1.all(22), Vop1.all(3), Vop1.all(21)),
    ] {
        for (kind, sign, from, to) in [('i', "a signed", from_signed, to_signed), ('u', "an unsigned", from_unsigned, to_unsigned)] {
            let doc = format!("Converts {sign} {bits}-bit integer to a {width}-bit float.");
            isa.vector(format!("v_cvt_f{width}_{kind}{bits}"), from, shape(float[0], integer), doc);
            let doc = format!("Converts a {width}-bit float to {sign} {bits}-bit integer, rounding toward zero.");
            isa.vector(format!("v_cvt_{kind}{bits}_f{width}"), to, shape(integer[0], float) | SCALES, doc);
        }
    }
    isa.vector("v_cvt_f16_f32", Vop1.all(10), shape(F16, &[F32]), "Rounds a 32-bit float to 16 bits.");
    isa.vector("v_cvt_f32_f16", Vop1.all(11), shape(F32, &[F16]), "Widens a 16-bit float to 32 bits.");
    isa.vector("v_cvt_f32_f64", Vop1.all(15), shape(F32, &[F64]), "Rounds a 64-bit float to 32 bits.");
    isa.vector("v_cvt_f64_f32", Vop1.all(16), shape(F64, &[F32]), "Widens a 32-bit float to 64 bits.");
    isa.vector("v_cvt_rpi_i32_f32", Vop1.all(12), shape(I32, &[F32]), "Converts a float to the nearest signed integer, with ties going up.");
    isa.vector("v_cvt_flr_i32_f32", Vop1.all(13), shape(I32, &[F32]), "Converts a float to a signed integer, rounding down.");
    isa.vector("v_cvt_off_f32_i4", Vop1.all(14), shape(F32, &[I32]), "Converts a signed 4-bit count of sixteenths of a pixel to a float.");
    for byte in 0..4 {
        isa.vector(format!("v_cvt_f32_ubyte{byte}"), Vop1.all(17 + byte), shape(F32, &[I32]), format!("Converts byte {byte}, taken as unsigned, to a float."));
    }
    isa.vector("v_cvt_norm_i16_f16", Vop1.since_gfx9(77), shape(I16, &[F16]) | SCALES, "Maps a 16-bit float from -1 to 1 onto the signed 16-bit integers.");
    isa.vector("v_cvt_norm_u16_f16", Vop1.since_gfx9(78), shape(I16, &[F16]) | SCALES, "Maps a 16-bit float from 0 to 1 onto the unsigned 16-bit integers.");

    let moved = |old: u16, new: u16| Vop2.old(old).then(Vop3.since_gfx8(new));
    let (singles, halves) = (shape(I32, &[F32, F32]), shape(I32, &[F16, F16]) | SELECTS);
    isa.vector("v_cvt_pkrtz_f16_f32", moved(47, 662), F32_2, "Rounds two floats toward zero to 16 bits, and packs them.");
    isa.vector("v_cvt_pknorm_i16_f32", moved(45, 660), singles, "Maps two floats from -1 to 1 onto signed 16-bit integers, and packs them.");
    isa.vector("v_cvt_pknorm_u16_f32", moved(46, 661), singles, "Maps two floats from 0 to 1 onto unsigned 16-bit integers, and packs them.");
    isa.vector("v_cvt_pknorm_i16_f16", Vop3.since_gfx9(665), halves, "Maps two 16-bit floats from -1 to 1 onto signed 16-bit integers, and packs them.");
    isa.vector("v_cvt_pknorm_u16_f16", Vop3.since_gfx9(666), halves, "Maps two 16-bit floats from 0 to 1 onto unsigned 16-bit integers, and packs them.");
    isa.vector("v_pack_b32_f16", Vop3.since_gfx9(672), halves, "Packs two 16-bit floats, with a in the low half.");
    isa.vector("v_cvt_pk_u16_u32", moved(48, 663), I32_2, "Clamps two unsigned integers to 16 bits, and packs them.");
    isa.vector("v_cvt_pk_i16_i32", moved(49, 664), I32_2, "Clamps two signed integers to 16 bits, and packs them.");
    isa.vector("v_cvt_pk_u8_f32", Vop3.op(350, 477), shape(I32, &[F32, I32, I32]), "Converts a float to a byte, and puts it in place of byte b of c.");
    isa.vector("v_cvt_pkaccum_u8_f32", moved(44, 496), shape(I32, &[F32, I32]) | WAS_SHORT, "Converts a float to a byte, and puts it in place of byte b of the destination.");
    isa.vector("v_sat_pk_u8_i16", Vop1.since_gfx9(79), I32_1, "Clamps two signed halves to unsigned bytes, and packs them.");
}
