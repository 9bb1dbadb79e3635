//! MIMG: textures and other images.

use super::buffer::{Access, VDATA, slc, tfe};
use super::prelude::*;
use crate::device::PACKED_D16;
use crate::operand::Components;

const VADDR: Field = slot(
    "vaddr",
    bits(32, 39),
    Source,
    "The first vector register of the coordinates. No field says how many there are.",
);
const SRSRC: Field =
    slot("srsrc", bits(48, 52), Source, "The eight scalar registers with the image's descriptor, counted in fours.");
const SSAMP: Field =
    slot("ssamp", bits(53, 57), Source, "The four scalar registers with the sampler's descriptor, counted in fours.");
const DMASK: Field = slot(
    "dmask",
    bits(8, 11),
    Modifier,
    "The components to read or write: red in the lowest bit, then green, blue and alpha.",
);

const BY_MASK: &str =
    "the data is one register for each bit of `dmask`, or two with a packed `d16`, and one more with `tfe`";
const R128: u8 = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    /// Components that are converted, and so can be 16 bits wide.
    Converted,
    Raw,
    Gathered,
    /// The registers that a 32-bit operation takes.
    Atomic(u16),
}

#[derive(Clone, Copy)]
pub struct Image {
    pub access: Access,
    pub data: Data,
    pub has_sampler: bool,
    /// Bit n is set if the address may be written as n registers.
    pub address_counts: u32,
    /// The fewest and the most registers that CLRX takes for it.
    pub clrx_counts: (u16, u16),
}

pub fn image(device: &'static Device, Image { access, data, has_sampler, address_counts, clrx_counts }: Image) -> Node {
    let has_d16 = device.generation() >= Gfx8 && (device.is_clrx || matches!(data, Data::Converted | Data::Gathered));
    let count = move |word: Word| {
        let components = if data == Data::Gathered { 4 } else { DMASK.bits.get(word).count_ones().max(1) as u16 };
        let is_packed = has_d16 && device.has(PACKED_D16) && bit(63).get(word) == 1;
        components.div_ceil(1 + u16::from(is_packed)) + bit(16).get(word) as u16
    };
    let (counts, rule): (&[u16], _) = match data {
        _ if device.is_clrx => (&[1, 2, 3, 4, 5], BY_MASK),
        Data::Gathered => (&[2, 4, 5], "a gather fills four registers, five with `tfe`, or two with a packed `d16`"),
        Data::Atomic(1) => (&[1, 2, 3], "the data is one register for each bit of `dmask`, and one more with `tfe`"),
        Data::Atomic(_) => (&[2, 3, 4, 5], "the data is one register for each bit of `dmask`, and one more with `tfe`"),
        _ => (&[1, 2, 3, 4, 5], BY_MASK),
    };
    let form = |&registers: &u16| {
        let fits = require_of_word(VDATA.bits, move |word| count(word) == registers, rule);
        seq![fits, vectors(device, registers).noting(rule).at(access.data(VDATA))]
    };
    // clrxasm takes four registers for any gather.
    let whole = (device.is_clrx && data == Data::Gathered).then(|| vectors(device, 4).at(VDATA).into());
    let mask = match data {
        _ if device.is_clrx => None,
        Data::Gathered => {
            Some(require(DMASK.bits, u64::is_power_of_two, "a gather reads one component, so `dmask` has one bit set"))
        }
        Data::Atomic(_) => {
            Some(require(DMASK.bits, |mask| matches!(mask, 1 | 3 | 15), "the `dmask` of an atomic is 0x1, 0x3 or 0xf"))
        }
        _ => None,
    };
    let descriptor = |count: u16, slot: Field| scalars(device, count, takes::PLAIN).shifted(2).at(slot);
    let (mut address, mut resource): (Node, Node) =
        (Operand { counts: address_counts, ..vectors(device, 1) }.at(VADDR).into(), descriptor(8, SRSRC).into());
    if device.is_clrx {
        let (shown, counts) = (clrx_counts.0.max(4), (2 << clrx_counts.1) - (1 << clrx_counts.0));
        let fits = require_of_word(
            VADDR.bits,
            move |word| VADDR.bits.get(word) as u16 + shown <= 256,
            "the address runs past v255",
        );
        address =
            either![seq![fits, vectors(device, shown).at(VADDR)], Operand { counts, ..vectors(device, 1) }.at(VADDR)];
    }
    if device.is_clrx && device.generation() < Gfx9 {
        let rule = "an image's descriptor is eight registers, or four with `r128`";
        let when = |is_short: u64| require_of_word(SRSRC.bits, move |word| bit(R128).get(word) == is_short, rule);
        resource = either![seq![when(0), resource], seq![when(1), descriptor(4, SRSRC)]];
    }
    let dmask = match device.is_clrx {
        true => DMASK.with(&Keyword {
            name: DMASK.name,
            value: &Components(Style::Decimal),
            default: 1,
            shows_default: false,
        }),
        false => keyword(DMASK, &Components(Style::Hex)),
    };
    let items = nodes![
        either(counts.iter().map(form).chain(whole)),
        address,
        resource,
        has_sampler.then(|| descriptor(4, SSAMP))
    ];
    let modifiers = nodes![
        dmask,
        switch("unorm", 12, "The coordinates count texels, and do not run from 0 to 1."),
        access.glc(13),
        slc(25),
        match device.generation() {
            Gfx9 => switch("a16", R128, "The coordinates are 16 bits wide, two to a register."),
            _ => switch("r128", R128, "The image's descriptor is 128 bits long, not 256."),
        },
        tfe(16),
        switch("lwe", 17, "Reports an access below the level of detail that the image warns at."),
        switch("da", 14, "The image is an array, so the coordinates include a slice."),
        has_d16.then(|| switch("d16", 63, "The components in the registers are 16 bits wide.")),
    ];
    seq![mask, operands(device, items), any_order(modifiers)]
}
