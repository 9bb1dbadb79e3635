//! VINTRP, and the VOP3 forms of interpolation.

use super::clrx_vector;
use super::prelude::*;
use super::sources::{SOURCES, VDST, absolute, clamp, negation, omod, signed};
use super::vector::select;
use crate::operand::Indexed;

const ATTRIBUTES: Indexed =
    Indexed { kind: "an attribute such as `attr0.x`", runs: &[("attr", 0..33, "an output of the vertex stage")] };
const ATTR: Field = field("attr", bits(10, 15), Source, &ATTRIBUTES, "The attribute to interpolate.");
/// CLRX takes every number that the field can hold.
const ANY_ATTRIBUTE: Indexed = Indexed { runs: &[("attr", 0..64, ATTRIBUTES.runs[0].2)], ..ATTRIBUTES };
const CHANNEL: Field = names(
    "attrchan",
    bits(8, 9),
    "The component of the attribute.",
    &[(0, ".x", ""), (1, ".y", ""), (2, ".z", ""), (3, ".w", "")],
);
const VSRC: Field = slot("vsrc", bits(0, 7), Source, "The vector register with the pixel's barycentric coordinate.");
const PARAMETER: Field = names(
    "vsrc",
    VSRC.bits,
    "Which of the triangle's three values for the attribute is read.",
    &[(0, "p10", "vertex 1 less vertex 0"), (1, "p20", "vertex 2 less vertex 0"), (2, "p0", "vertex 0")],
)
.role(Source);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Single,
    Move,
    /// The first step for 16-bit floats, with both values in shared memory or with one in a register.
    HalfFirst,
    HalfFirstFromRegister,
    HalfSecond,
    HalfSecondSelecting,
}

fn attribute(device: &Device) -> Field {
    if device.is_clrx { ATTR.with(&ANY_ATTRIBUTE) } else { ATTR }
}

pub fn short(device: &'static Device, step: Step) -> Node {
    let source = if step == Step::Move { PARAMETER } else { vectors(device, 1).at(VSRC) };
    let list = operands(device, nodes![vectors(device, 1).at(VDST.at(18)), source, seq![attribute(device), CHANNEL]]);
    seq![list, device.is_clrx.then(clrx_vector::unset)]
}

pub fn long(device: &'static Device, step: Step) -> Node {
    let float = |index: usize, slot: Field| {
        let (neg, abs) = (negation(index, 61 + index as u8), absolute(index, 8 + index as u8));
        let takes =
            if device.is_clrx && index == 2 { takes::VECTOR | takes::SCALAR | takes::STATUS } else { takes::VECTOR };
        signed(slot, Operand::new(device, Type::F32, takes), neg, Some(abs))
    };
    let coordinate = SOURCES[1].doc(VSRC.doc);
    let first = if step == Step::Move { PARAMETER.over(coordinate.bits).into() } else { float(1, coordinate) };
    let is_second = matches!(step, Step::HalfSecond | Step::HalfSecondSelecting);
    let partial = SOURCES[2].doc("The vector register with the value that is added to.");
    let partial = (is_second || step == Step::HalfFirstFromRegister).then(|| float(2, partial));
    let high = switch("high", 40, "Reads the attribute's high half, not its low one.");
    let is_half = !matches!(step, Step::Single | Step::Move);
    let modifiers = if device.is_clrx {
        let op_sel = (device.generation() == Gfx9 && partial.is_some()).then(|| select(bits(11, 14)));
        let modified = high.bits.mask() | if step == Step::Move { 0 } else { bit(9).and(62, 62).mask() };
        let fits_short = move |word: Word| !is_half && word & modified == 0;
        [
            nodes![high, op_sel, clrx_vector::plain_first_source()],
            clrx_vector::long_modifiers(device, 3, false, fits_short),
        ]
        .concat()
    } else {
        let op_sel = (step == Step::HalfSecondSelecting).then(|| select(bits(11, 14)));
        nodes![is_half.then_some(high), clamp(15), op_sel, (!is_second).then(|| omod(59))]
    };
    seq![
        operands(
            device,
            nodes![vectors(device, 1).at(VDST), first, seq![attribute(device).at(32), CHANNEL.at(38)], partial]
        ),
        any_order(modifiers)
    ]
}
