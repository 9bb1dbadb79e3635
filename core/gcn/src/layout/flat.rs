//! FLAT, and its global and scratch segments on gfx9.

use super::buffer::{Access, nv, slc, tfe, with_status};
use super::comma;
use super::prelude::*;

const VDST: Field = slot("vdst", bits(56, 63), Destination, "The first vector register that gets what is read.");
const ADDR: Field =
    slot("addr", bits(32, 39), Source, "The vector registers with each lane's address, or its offset from saddr.");
const DATA: Field = slot("data", bits(40, 47), Source, "The first vector register of what is written.");
const SADDR: Field =
    slot("saddr", bits(48, 54), Source, "The scalar registers with an address for all lanes, or 0x7f for none.");
const OFFSET: Field = slot("offset", bits(0, 12), Immediate, "Bytes to add to the address.");
const OFF: u64 = 0x7f;
const LDS: u8 = 13;
/// From gfx9 on, this bit is `nv`.
const TFE: u8 = 55;

/// In the order of their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Segment {
    Flat,
    Scratch,
    Global,
}

/// `result` and `data` are numbers of registers.
pub fn flat(device: &'static Device, segment: Segment, access: Access, result: u16, data: u16) -> Node {
    let addr = |count: u16| vectors(device, count).at(ADDR);
    let data = (data > 0).then(|| seq![comma(device), vectors(device, data).at(DATA)]);
    let form = |addr: Field, saddr: Node| seq![addr, data.clone(), comma(device), saddr];
    let saddr = |count: u16, takes: u8| scalars(device, count, takes::PLAIN | takes).at(SADDR);
    let off = || implied(SADDR, "", OFF, "none").spelled(OFF, "off");
    let address = match segment {
        Segment::Flat => seq![addr(2), data.clone()],
        Segment::Global => {
            either![form(addr(2), off()), form(addr(1), saddr(2, if device.is_clrx { takes::EXEC } else { 0 }).into())]
        }
        Segment::Scratch => {
            let is_register = require(SADDR.bits, |code| code != OFF, "the code of exec_hi means `off` here");
            let unused = implied(ADDR, "off", 0, "not used");
            let mut forms = vec![form(addr(1), off()), form(unused, seq![saddr(1, takes::SCALAR), is_register])];
            forms.extend(device.is_clrx.then(|| form(unused, off())));
            either(forms)
        }
    };
    let offset = |name: &'static str| match (device.generation(), segment) {
        (Gfx9, Segment::Flat) => {
            keyword(OFFSET.over(bits(0, 11)).named(name), &const { DECIMAL.in_units_of(1) }).into()
        }
        (Gfx9, _) => {
            keyword(OFFSET.named(name), &const { Number::new(Style::Decimal, Integer::SIGNED).in_units_of(1) }).into()
        }
        _ => alias(" offset:0"),
    };
    let lds = switch("lds", LDS, "Sends the data to shared memory, not to registers.");
    if device.is_clrx {
        let is_gfx9 = device.generation() == Gfx9;
        let vdst =
            || if is_gfx9 { vectors(device, result).at(VDST).into() } else { with_status(device, VDST, result, TFE) };
        let first = match access {
            Access::Store => seq![],
            Access::Atomic => either![
                seq![vdst(), ", "],
                require(bit(16), |glc| glc == 0, "an atomic with `glc` needs a destination")
            ],
            _ => seq![vdst(), ", "],
        };
        let offset = is_gfx9.then(|| either![offset("inst_offset"), offset(OFFSET.name)]);
        let (lds, last) = ((segment != Segment::Flat).then_some(lds), if is_gfx9 { nv(TFE) } else { tfe(TFE) });
        return seq![" ", first, address, any_order(nodes![offset, lds, access.glc(16), slc(17), last])];
    }
    let mut modifiers = nodes![offset(OFFSET.name), access.glc(16), slc(17)];
    let vdst = || seq![vectors(device, result).at(VDST), comma(device)];
    // One bit decides whether there is a destination.
    let optional = |position: u8, present: u64, rule: &'static str| {
        let when = |value: u64| require_of_word(VDST.bits, move |word| bit(position).get(word) == value, rule);
        either![seq![when(present), vdst()], when(1 - present)]
    };
    let first = match access {
        Access::Store => seq![],
        Access::Atomic => optional(16, 1, "an atomic has a destination if it has `glc`, and only then"),
        Access::LoadOrLds if segment != Segment::Flat => {
            modifiers.push(lds.into());
            optional(LDS, 0, "a load has either a destination or `lds`")
        }
        _ => vdst(),
    };
    seq![" ", first, address, any_order(modifiers)]
}
