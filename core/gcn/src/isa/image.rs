//! Image loads, stores and texture sampling.

use super::prelude::*;
use crate::layout::buffer::Access::{Load, Store};
use crate::layout::image::{Data, Image, image};

/// An address of one to four registers.
pub const COORDINATES: u32 = 0b11110;

/// How the level of detail is found: a suffix, what it adds to the opcode, the fewest and most registers that it
/// adds to the address, and its words.
const DETAIL: [(&str, u16, (u32, u32), &str); 10] = [
    ("", 0, (0, 0), ""),
    ("_cl", 1, (0, 1), ", with a clamp on the level of detail"),
    ("_d", 2, (1, 6), ", with given derivatives"),
    ("_d_cl", 3, (1, 7), ", with given derivatives and a clamp on the level of detail"),
    ("_l", 4, (0, 1), ", at a given level of detail"),
    ("_b", 5, (1, 1), ", with a bias on the level of detail"),
    ("_b_cl", 6, (1, 2), ", with a bias and a clamp on the level of detail"),
    ("_lz", 7, (0, 0), ", at the most detailed level"),
    ("_cd", 72, (1, 6), ", with given coarse derivatives"),
    ("_cd_cl", 73, (1, 7), ", with given coarse derivatives and a clamp on the level of detail"),
];

#[rustfmt::skip]
pub fn add(isa: &mut Isa) {
    for (name, codes, access, data, has_sampler, doc) in [
        ("image_load", Mimg.all(0), Load, Data::Converted, false, "Reads a texel, converting from the image's format."),
        ("image_load_mip", Mimg.all(1), Load, Data::Converted, false, "Reads a texel of a given mip level, converting from the image's format."),
        ("image_load_pck", Mimg.all(2), Load, Data::Raw, false, "Reads a texel's bits as they are stored."),
        ("image_load_pck_sgn", Mimg.all(3), Load, Data::Raw, false, "Reads a texel's bits as they are stored, extended with their sign."),
        ("image_load_mip_pck", Mimg.all(4), Load, Data::Raw, false, "Reads the stored bits of a texel of a given mip level."),
        ("image_load_mip_pck_sgn", Mimg.all(5), Load, Data::Raw, false, "Reads the stored bits of a texel of a given mip level, extended with their sign."),
        ("image_store", Mimg.all(8), Store, Data::Converted, false, "Writes a texel, converting to the image's format."),
        ("image_store_mip", Mimg.all(9), Store, Data::Converted, false, "Writes a texel of a given mip level, converting to the image's format."),
        ("image_store_pck", Mimg.all(10), Store, Data::Raw, false, "Writes a texel's bits with no conversion."),
        ("image_store_mip_pck", Mimg.all(11), Store, Data::Raw, false, "Writes the bits of a texel of a given mip level with no conversion."),
        ("image_get_resinfo", Mimg.all(14), Load, Data::Raw, false, "Gives the width, height and depth of a mip level, and the number of levels."),
        ("image_get_lod", Mimg.all(96), Load, Data::Raw, true, "Gives the level of detail that sampling here would use."),
        ("image_gather4h", Mimg.since_gfx9(66), Load, Data::Gathered, true, "Reads one component of four texels in a row."),
        ("image_gather4h_pck", Mimg.since_gfx9(74), Load, Data::Gathered, true, "Reads the stored bits of four texels in a row."),
        ("image_gather8h_pck", Mimg.since_gfx9(75), Load, Data::Gathered, true, "Reads the stored bits of eight texels in a row."),
    ] {
        if name.ends_with("h_pck") && !isa.device.is_clrx {
            continue;
        }
        let clrx_counts = if name.contains("_mip") || data == Data::Gathered { (2, 5) } else { (1, 4) };
        isa.form(name, codes, doc, move |device| image(device, Image { access, data, has_sampler, address_counts: COORDINATES, clrx_counts }));
    }
    sampling(isa, "sample", 32, Data::Converted, "Samples a texture");
    sampling(isa, "gather4", 64, Data::Gathered, "Reads one component of the four texels round a point");
}

fn sampling(isa: &mut Isa, stem: &str, first: u16, data: Data, action: &str) {
    for (detail, next, (fewest, most), how) in DETAIL {
        let has_derivatives = most > 2;
        if has_derivatives && data == Data::Gathered {
            continue;
        }
        for (compares, offsets) in [(false, false), (true, false), (false, true), (true, true)] {
            let pick = |wanted: bool, text: &'static str| if wanted { text } else { "" };
            let name = format!("image_{stem}{}{detail}{}", pick(compares, "_c"), pick(offsets, "_o"));
            let comparison = pick(compares, " It compares each texel with a reference value.");
            let doc = format!("{action}{how}.{comparison}{}", pick(offsets, " It adds an offset in texels."));
            let step = if detail.starts_with("_cd") { 2 } else { 8 };
            let number = first + next + step * (u16::from(compares) + 2 * u16::from(offsets));
            let extra = u32::from(compares) + u32::from(offsets);
            let counts = 1 + extra + fewest..=3 + extra + most;
            // LLVM also takes the next larger of the register tuples that it once had.
            let rounded = if *counts.end() > 8 { 0 } else { 1 << counts.end().next_power_of_two() };
            let address_counts = counts.fold(rounded, |all, count| all | 1 << count);
            // CLRX counts each part in full, and two registers for derivatives. It takes one more for one instruction.
            let least = (1 + extra + if has_derivatives { most - 4 } else { most }) as u16;
            let spare = if has_derivatives { 7 } else { 3 + u16::from(name == "image_gather4_c_lz_o") };
            let layout =
                Image { access: Load, data, has_sampler: true, address_counts, clrx_counts: (least, least + spare) };
            isa.form(name, Mimg.all(number), doc, move |device| image(device, layout));
        }
    }
}
