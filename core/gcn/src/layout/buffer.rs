//! MUBUF and MTBUF: memory that a 128-bit descriptor describes.

use super::comma;
use super::prelude::*;
use crate::operand::{BufferFormat, clrx};
use opscope_encoding::codec::Codec;

pub const VDATA: Field = slot("vdata", bits(40, 47), Destination, "The first vector register of the data.");
const VADDR: Field =
    slot("vaddr", bits(32, 39), Source, "The vector registers with each lane's index, offset or both, or its address.");
const SRSRC: Field =
    slot("srsrc", bits(48, 52), Source, "The four scalar registers with the buffer's descriptor, counted in fours.");
const SOFFSET: Field =
    slot("soffset", bits(56, 63), Source, "A scalar register or a constant with bytes to add to the address.");
const OFFSET: Field = slot("offset", bits(0, 11), Immediate, "Bytes to add to the address.");
const FORMAT: Field =
    slot("format", bits(19, 25), Modifier, "How the data is laid out in memory, and how its numbers are read.");
const LDS: u8 = 16;
const TFE: u8 = 55;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Load,
    /// A load that can also go straight to shared memory.
    LoadOrLds,
    Store,
    Atomic,
}

impl Access {
    pub fn is_load(self) -> bool {
        matches!(self, Access::Load | Access::LoadOrLds)
    }

    pub fn data(self, slot: Field) -> Field {
        if self == Access::Store { slot.role(Source) } else { slot }
    }

    pub fn glc(self, position: u8) -> Field {
        let doc = match self {
            Access::Atomic => "Returns the value that was in memory before.",
            _ => "Makes the access coherent across the chip, by not relying on the first-level cache.",
        };
        switch("glc", position, doc)
    }
}

pub fn slc(position: u8) -> Field {
    switch("slc", position, "Marks the data as streaming, so that the second-level cache need not keep it.")
}

pub fn tfe(position: u8) -> Field {
    switch("tfe", position, "Writes one more register, which says whether the memory was resident.")
}

pub fn nv(position: u8) -> Field {
    switch("nv", position, "Marks the data as not volatile, so that its cache line need not be dropped.")
}

/// `off` or the registers that `idxen`, `offen` and `addr64` call for, and a comma. CLRX prints a register for `off`.
fn address(device: &'static Device) -> Node {
    let has_addr64 = device.generation() < Gfx8;
    let count = move |word: Word| match (bits(12, 13).get(word), has_addr64 && bit(15).get(word) == 1) {
        (0, is_address) => Some(2 * u16::from(is_address)),
        (enabled, false) => Some(enabled.count_ones() as u16),
        (_, true) => None,
    };
    let rule = match has_addr64 {
        true => "the address is `off`, one register with `idxen` or `offen`, or two with both or with `addr64` alone",
        false => "the address is `off`, one register with `idxen` or `offen`, or two with both",
    };
    let form = |registers: u16| {
        let (off, named) =
            (implied(VADDR, "off", 0, "not used"), vectors(device, registers.max(1)).noting(rule).at(VADDR));
        let operand = match registers {
            0 if device.is_clrx => either![seq![named, ", "], seq![off, ", "], ""],
            0 => seq![off, comma(device)],
            _ => seq![named, comma(device)],
        };
        seq![require_of_word(VADDR.bits, move |word| count(word) == Some(registers), rule), operand]
    };
    shared(either([0, 1, 2].map(form)), Some("vaddr, "))
}

fn resource(device: &'static Device) -> [Field; 2] {
    [
        scalars(device, 4, takes::PLAIN).shifted(2).at(SRSRC),
        Operand::new(device, Type::I32, takes::SCALAR_SOURCE).at(SOFFSET),
    ]
}

fn offset() -> Field {
    keyword(OFFSET, &const { DECIMAL.in_units_of(1) })
}

fn modifiers(device: &Device, access: Access, slc_position: u8) -> Vec<Node> {
    let idxen = switch("idxen", 13, "Takes an index from vaddr, and multiplies it by the buffer's stride.");
    let offen = switch("offen", 12, "Takes an offset in bytes from vaddr.");
    let addr64 = (device.generation() < Gfx8).then(|| switch("addr64", 15, "Takes a 64-bit address from vaddr."));
    match device.is_clrx {
        true => nodes![offen, idxen, offset(), access.glc(14), slc(slc_position), addr64],
        false => nodes![idxen, offen, addr64, offset(), access.glc(14), slc(slc_position)],
    }
}

fn untyped_modifiers(device: &Device, access: Access) -> Vec<Node> {
    modifiers(device, access, if device.generation() < Gfx8 { 54 } else { 17 })
}

/// `count` registers, and one more if the `tfe` bit at `position` is set.
pub fn with_status(device: &'static Device, slot: Field, count: u16, position: u8) -> Node {
    let rule = "the data is as many registers as the instruction's name says, and one more with `tfe`";
    let form = |extra: u16| {
        let fits = require_of_word(slot.bits, move |word| bit(position).get(word) == extra.into(), rule);
        seq![fits, vectors(device, count + extra).at(slot)]
    };
    shared(either([0, 1].map(form)), Some(slot.name))
}

/// CLRX gives every access every modifier. With no `data`, there is no address either.
fn in_clrx(device: &'static Device, data: Option<(Access, u16)>, modifiers: Vec<Node>) -> Node {
    let [srsrc, soffset] = resource(device);
    let data =
        data.map(|(access, count)| seq![with_status(device, access.data(VDATA), count, TFE), ", ", address(device)]);
    seq![" ", data, srsrc, ", ", soffset, any_order(modifiers)]
}

fn every_modifier(device: &Device, access: Access) -> Vec<Node> {
    let lds = switch("lds", LDS, "Moves the data to or from shared memory, in place of registers.");
    let apart = require(bit(LDS).and(TFE, TFE), |both| both != 3, "`lds` and `tfe` cannot go together");
    [untyped_modifiers(device, access), nodes![lds, tfe(TFE), apart]].concat()
}

/// An instruction that only acts on the cache.
pub fn cache_control(device: &'static Device) -> Node {
    if device.is_clrx { any_order(every_modifier(device, Access::Load)) } else { seq![] }
}

pub fn untyped(device: &'static Device, access: Access, count: u16) -> Node {
    if device.is_clrx {
        return in_clrx(device, Some((access, count)), every_modifier(device, access));
    }
    let data = |count: u16| vectors(device, count).at(access.data(VDATA));
    let mut modifiers = untyped_modifiers(device, access);
    let [srsrc, soffset] = resource(device);
    let rest = shared(seq![address(device), srsrc, comma(device), soffset], None);
    if !access.is_load() {
        return seq![operands(device, nodes![data(count), rest]), any_order(modifiers)];
    }
    let is_lds = move |word: Word| access == Access::LoadOrLds && bit(LDS).get(word) == 1;
    let rule = "a load fills the registers that its name says, one more with `tfe`, and none with `lds`";
    let when = |wanted: (bool, u64)| {
        require_of_word(VDATA.bits, move |word| (is_lds(word), bit(TFE).get(word)) == wanted, rule)
    };
    let mut forms = vec![
        seq![when((false, 0)), data(count), comma(device)],
        seq![when((false, 1)), data(count + 1), comma(device)],
    ];
    if access == Access::LoadOrLds {
        forms.push(seq![when((true, 0))]);
        modifiers.push(switch("lds", LDS, "Sends the data to shared memory, not to registers.").into());
    }
    modifiers.push(tfe(TFE).into());
    seq![" ", shared(either(forms), Some("vdata, ")), rest, any_order(modifiers)]
}

pub fn store_from_lds(device: &'static Device) -> Node {
    if device.is_clrx {
        return in_clrx(device, None, every_modifier(device, Access::Store));
    }
    let [srsrc, soffset] = resource(device);
    let lds = switch("lds", LDS, "Takes the data from shared memory.");
    let is_lds = require(lds.bits, |lds| lds == 1, "this instruction needs `lds`");
    seq![
        operands(device, nodes![srsrc, soffset]),
        any_order(nodes![offset(), lds, Access::Store.glc(14), slc(17)]),
        is_lds
    ]
}

pub fn typed(device: &'static Device, access: Access, count: u16) -> Node {
    let [srsrc, soffset] = resource(device);
    let value: &dyn Codec = if device.is_clrx { &clrx::BufferFormat } else { leak(BufferFormat(device.generation())) };
    let format =
        FORMAT.with(leak(Keyword { name: FORMAT.name, value, default: BufferFormat::DEFAULT, shows_default: false }));
    let modifiers = modifiers(device, access, 54);
    if device.is_clrx {
        return in_clrx(device, Some((access, count)), [modifiers, nodes![tfe(TFE), format]].concat());
    }
    // The older spelling has the two halves of the format as numbers, before soffset.
    let half = |name: &'static str, bits, default: u64| {
        FORMAT.over(bits).named(name).with(leak(Keyword { name, value: &DECIMAL, default, shows_default: false }))
    };
    let halves = any_order(nodes![half("dfmt", bits(19, 22), BufferFormat::DEFAULT), half("nfmt", bits(23, 25), 0)]);
    let current = seq![comma(device), soffset, any_order([nodes![format], modifiers.clone()].concat())];
    let older = seq![halves, comma(device), soffset, any_order(modifiers)];
    seq![
        operands(device, nodes![vectors(device, count).at(access.data(VDATA)), seq![address(device), srsrc]]),
        either![current, older]
    ]
}
