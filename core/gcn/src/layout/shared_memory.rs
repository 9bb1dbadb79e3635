//! DS: the local data share of a workgroup, and the global one of the chip.

use super::prelude::*;
use crate::operand::Swizzle;

const VDST: Field = slot("vdst", bits(56, 63), Destination, "The first vector register that gets what is read.");
const ADDR: Field = slot("addr", bits(32, 39), Source, "The vector register with each lane's address, in bytes.");
const DATA0: Field = slot("data0", bits(40, 47), Source, "The first vector register of the first value.");
const DATA1: Field = slot("data1", bits(48, 55), Source, "The first vector register of the second value.");
const OFFSET: Field = slot("offset", bits(0, 15), Immediate, "Bytes to add to each address.");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addressing {
    Plain,
    /// Two offsets, in units of this many bytes.
    Two(u16),
    NoAddress,
    Swizzle,
    Permute,
    /// The global data share alone, with a value in place of the address or with none.
    Global(bool),
    Nothing,
}

/// `result` and each of `data` are numbers of registers.
pub fn shared_memory(device: &'static Device, addressing: Addressing, result: u16, data: &[u16]) -> Node {
    let address = match addressing {
        Addressing::Global(false) | Addressing::Nothing if device.is_clrx => {
            Some(ADDR.doc("A register that CLRX writes, though it is not read."))
        }
        Addressing::NoAddress | Addressing::Global(false) | Addressing::Nothing => None,
        Addressing::Swizzle | Addressing::Global(true) => Some(ADDR.doc("The vector register with the value.")),
        _ => Some(ADDR),
    };
    let mut items =
        nodes![(result > 0).then(|| vectors(device, result).at(VDST)), address.map(|slot| vectors(device, 1).at(slot))];
    items.extend(data.iter().zip([DATA0, DATA1]).map(|(count, slot)| vectors(device, *count).at(slot).into()));
    let mut modifiers = match addressing {
        Addressing::Nothing if !device.is_clrx => return seq![],
        Addressing::Two(unit) => {
            let number = leak(DECIMAL.in_units_of(unit.into()));
            nodes![
                keyword(
                    slot("offset0", bits(0, 7), Immediate, "What is added to the address for the first value."),
                    number
                ),
                keyword(
                    slot("offset1", bits(8, 15), Immediate, "What is added to the address for the second value."),
                    number
                ),
            ]
        }
        Addressing::Swizzle => {
            nodes![keyword(OFFSET.doc("The lane that each lane reads."), leak(Swizzle(device)))]
        }
        Addressing::Global(_) => nodes![keyword(OFFSET.doc("Picks the resource in the global data share."), &DECIMAL)],
        _ => nodes![keyword(OFFSET, &const { DECIMAL.in_units_of(1) })],
    };
    let position = if device.generation() < Gfx8 { 17 } else { 16 };
    let gds = switch("gds", position, "Uses the global data share, not the workgroup's local one.");
    modifiers.extend((addressing != Addressing::Permute || device.is_clrx).then(|| gds.into()));
    let is_global =
        require(gds.bits, |gds| gds == 1, "this instruction works only on the global data share: it needs `gds`");
    let needs_gds = matches!(addressing, Addressing::Global(_)) && !(device.is_clrx && result > 0);
    seq![operands(device, items), any_order(modifiers), needs_gds.then_some(is_global)]
}
