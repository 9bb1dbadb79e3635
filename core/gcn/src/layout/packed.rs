//! VOP3P, which works on both halves of each register.

use super::clrx_vector;
use super::prelude::*;
use super::sources::{ConstantBus, SOURCES, VDST, absolute, clamp, negation, signed};
use super::vector::Shape;
use super::vector::traits::{REVERSED, SELECTS};
use crate::operand::BitList;
use opscope_encoding::Bits;

const OP_SEL_HI: Field =
    slot("op_sel_hi", bits(59, 60).and(14, 14), Modifier, "The half of each source that goes into the high result.");

fn list(field: Field, meanings: [&'static str; 2], default: u64) -> Node {
    let value = leak(BitList { meanings, allows_spare_ones: default != 0 });
    field.with(leak(Keyword { name: field.name, value, default, shows_default: false })).into()
}

/// Sources that are 16-bit floats, and not pairs of them, make it a mixed-precision instruction.
pub fn packed(device: &'static Device, shape: Shape) -> Node {
    let (mut bus, count) = (ConstantBus::default(), shape.sources.len() as u8);
    let is_mixed = shape.sources[0] == Type::F16 && !device.is_clrx;
    let mut items = nodes![vectors(device, 1).at(VDST)];
    for (index, (kind, slot)) in shape.sources.iter().zip(SOURCES).enumerate() {
        if device.is_clrx {
            items.push(clrx_vector::packed_source(
                slot,
                bus.read(slot, clrx_vector::any_source(device, shape, index)),
                index,
            ));
            continue;
        }
        let lds = if index == 0 && !shape.is(REVERSED) { takes::LDS_DIRECT } else { 0 };
        let operand = bus.read(slot, Operand::new(device, *kind, takes::VECTOR_SOURCE | lds));
        let (neg, abs) = (negation(index, 61 + index as u8), absolute(index, 8 + index as u8));
        items.push(if is_mixed { signed(slot, operand, neg, Some(abs)) } else { operand.at(slot).into() });
    }
    let each = |low: u8| -> Bits { bits(low, low + count - 1) };
    let modifier = |name: &'static str, low: u8, doc: &'static str| slot(name, each(low), Modifier, doc);
    let (halves, signs) = (["low", "high"], ["kept", "flipped"]);
    let mut modifiers = match (is_mixed, shape.is(SELECTS) || device.is_clrx) {
        (true, _) => vec![
            list(modifier("op_sel", 11, "The half that holds each 16-bit source."), halves, 0),
            list(OP_SEL_HI.doc("Says whether each source is a 32-bit or a 16-bit float."), ["32 bits", "16 bits"], 0),
        ],
        (_, true) => vec![
            list(modifier("op_sel", 11, "The half of each source that goes into the low result."), halves, 0),
            list(if count == 3 { OP_SEL_HI } else { OP_SEL_HI.over(each(59)) }, halves, (1 << count) - 1),
        ],
        _ => nodes![implied(OP_SEL_HI, "", 7, "not used; LLVM sets them all")],
    };
    if !is_mixed {
        modifiers.push(list(modifier("neg_lo", 61, "Flips the sign of each source for the low result."), signs, 0));
        modifiers.push(list(modifier("neg_hi", 8, "Flips the sign of each source for the high result."), signs, 0));
    }
    let spare = OP_SEL_HI.over(bit(14)).named("op_sel_hi2").doc("The bit of op_sel_hi for a third source.");
    modifiers.extend(nodes![
        clamp(15),
        (count == 2 && !device.is_clrx).then(|| implied(spare, "", 1, "not used; LLVM sets it"))
    ]);
    if device.is_clrx {
        modifiers.push(clrx_vector::mark(" vop3", |_| false));
        modifiers.extend(clrx_vector::masks(count.into(), &["neg"]));
    }
    if device.is_clrx && count == 2 {
        let value = leak(BitList { meanings: halves, allows_spare_ones: false });
        let written = OP_SEL_HI.over(each(59)).with(leak(Keyword {
            name: OP_SEL_HI.name,
            value,
            default: 3,
            shows_default: true,
        }));
        let spare = implied(spare, "", 0, "not used; CLRX clears it if op_sel_hi is written");
        modifiers[1] = either![seq![written.is(3), spare.is(1)], seq![written, spare]];
    }
    seq![operands(device, items), any_order(modifiers), bus.rule()]
}
