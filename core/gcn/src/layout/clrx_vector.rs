//! The vector formats in CLRX's dialect, which gives every instruction every modifier that its format has bits for.
//!
//! Some text adds to bits that other text also sets, as `neg:2` does to `-v1`. It is read into bits above the
//! instruction, and [`fold`] moves it to its place.

use super::prelude::*;
use super::sources::{SOURCES, VDST, absolute, clamp, negation, omod, signed};
use super::vector::traits::*;
use super::vector::{SDST, SHORT_VDST, SRC0, Shape, VSRC1, select};
use crate::operand::clrx::{Mark, Unset, VccSymbol};
use crate::operand::{BitList, VCC, VGPR};
use opscope_encoding::{Bits, Form};

/// Takes text that sets no bit.
const NOWHERE: Field = slot("unused", bit(64), Modifier, "Text that changes nothing in this form.");
/// Set by bars round a source of a packed instruction.
pub const LOST_BARS: Bits = bits(65, 67);
/// The names of masks with a bit for each source, and where they are kept.
const MASKS: [(&str, u8); 3] = [("neg", 68), ("abs", 72), ("sext", 76)];
/// Set by a minus sign before a source of a packed instruction.
const PACKED_SIGNS: Bits = bits(80, 82);

/// The word with all that was kept above it in place.
pub fn fold(form: &Form, word: Word) -> Word {
    let mut folded = Word::from(word as u64) | bits(61, 63).place(PACKED_SIGNS.get(word));
    if word >> MASKS[0].1 != 0 {
        form.syntax.visit_fields(word, &mut |field| {
            for (name, low) in MASKS {
                folded |= match field.name.strip_prefix(name) {
                    Some("_lo") => field.bits.place((word >> low) as u64),
                    Some(digit) => {
                        digit.parse().map_or(0, |index: u8| field.bits.place((word >> (low + index)) as u64))
                    }
                    None => 0,
                };
            }
        });
    }
    folded
}

/// In an interpolation, the first source is the attribute.
pub fn plain_first_source() -> Node {
    require(bit(MASKS[0].1).and(MASKS[1].1, MASKS[1].1), |given| given == 0, "an attribute takes no modifier")
}

pub fn unset() -> Node {
    alias(NOWHERE.with(&Unset))
}

/// `neg:…` and its like for this many sources, and the modifiers that are turned off.
pub fn masks(sources: usize, names: &[&str]) -> Vec<Node> {
    const LIST: BitList = BitList { meanings: ["off", "on"], allows_spare_ones: false };
    let mask = |(name, low): (&'static str, u8)| {
        let doc = "Gives this modifier to each source whose bit is set.";
        alias(keyword(slot(name, bits(low, low + sources as u8 - 1), Modifier, doc), &LIST))
    };
    let wanted = MASKS.into_iter().filter(|mask| sources > 0 && names.contains(&mask.0));
    wanted.map(mask).chain([unset(), unset()]).collect()
}

/// A word that asks for an encoding. It is printed if the rest of the text would give another.
pub fn mark(text: &'static str, is_needed: impl Fn(Word) -> bool + Send + Sync + 'static) -> Node {
    let needed = require_of_word(bit(31), is_needed, "this encoding has to be asked for");
    either![seq![needed, text], alias(NOWHERE.with(leak(Mark(text.trim_start()))))]
}

pub fn vcc(device: &'static Device) -> Node {
    shared(either!["vcc", NOWHERE.with(leak(VccSymbol(device)))], Some("vcc"))
}

/// `mul:2`, or the field's number as `omod:1`.
pub fn scaling(position: u8) -> Node {
    either![omod(position), keyword(omod(position), &DECIMAL)]
}

pub fn any_source(device: &'static Device, shape: Shape, index: usize) -> Operand {
    let (kind, lds) = (shape.clrx_kind(index), if index == 0 { takes::LDS_DIRECT } else { 0 });
    // The mask of a class test is written as wide as the float.
    let count = if shape.is(COMPARES) { shape.sources[0] } else { kind }.registers();
    Operand { is_loose: true, ..Operand::new(device, kind, takes::VECTOR_SOURCE | lds).registers(count) }
}

pub fn packed_source(slot: Field, operand: Operand, index: usize) -> Node {
    let above = |place: Bits| place.first() as u8 + index as u8;
    let (minus, bar) = (negation(index, above(PACKED_SIGNS)), absolute(index, above(LOST_BARS)));
    let register = Operand { takes: operand.takes & !takes::INLINE, ..operand }.at(slot);
    let barred = either![register, seq![bar.spelled(1, "|"), register, bar.spelled(1, "|")]];
    shared(either![operand.at(slot), seq![alias(minus.spelled(1, "-")), barred]], Some(slot.name))
}

fn result(device: &'static Device, shape: Shape, slot: Field) -> Field {
    match shape.is(TO_SCALAR) {
        true => scalars(device, 1, takes::SCALAR).at(slot.doc("The scalar register that gets the value.")),
        false => vectors(device, shape.result.registers()).at(slot),
    }
}

pub fn short(device: &'static Device, shape: Shape) -> Node {
    if shape.sources.is_empty() {
        return unset();
    }
    let (mut bus, first) = (shape.bus(true), any_source(device, shape, 0));
    let first = source(SRC0, bus.read(SRC0, Operand { takes: first.takes | takes::LITERAL, ..first }));
    let second = shape.sources.get(1).map(|_| match shape.is(PICKS_LANE) {
        true => bus.read(VSRC1, scalars(device, 1, takes::SCALAR_SOURCE)).at(VSRC1.doc("The number of the lane.")),
        false => Operand { counts: any_source(device, shape, 1).counts, ..vectors(device, 1) }
            .second_in_short_form()
            .at(VSRC1),
    });
    let list = match shape.is(TO_SCALAR) {
        true => operands(device, nodes![result(device, shape, SHORT_VDST), first, second]),
        false => shape.with_vcc(device, nodes![first, second]),
    };
    seq![list, unset(), bus.rule()]
}

/// What ends any VOP3 instruction. `fits_short` says whether all else could be those of a 32-bit form.
pub fn long_modifiers(
    device: &Device,
    sources: usize,
    has_sdst: bool,
    fits_short: impl Fn(Word) -> bool + Send + Sync + 'static,
) -> Vec<Node> {
    let is_old = device.generation() < Gfx8;
    let clamp = (!is_old || !has_sdst).then(|| clamp(if is_old { 11 } else { 15 }));
    let modified = bits(59, 60).mask() | clamp.map_or(0, |it| it.bits.mask());
    let vop3 = mark(" vop3", move |word| word & modified == 0 && fits_short(word));
    [nodes![scaling(59), clamp, vop3], masks(sources, if has_sdst { &["neg"] } else { &["neg", "abs"] })].concat()
}

pub fn long(device: &'static Device, shape: Shape) -> Node {
    let (mut bus, count, has_sdst) = (shape.bus(false), shape.sources.len(), shape.is(MASK_OUT));
    let (mask, carry) = (Operand { is_loose: true, ..scalars(device, 2, takes::SCALAR) }, SDST.over(bits(8, 14)));
    let first = if shape.is(COMPARES) { mask.at(SDST) } else { result(device, shape, VDST) };
    let mut items = nodes![(count > 0).then_some(first), has_sdst.then(|| mask.at(carry))];
    for (index, slot) in SOURCES.into_iter().enumerate().take(count) {
        let operand = bus.read(slot, any_source(device, shape, index));
        let abs = (!has_sdst).then(|| absolute(index, 8 + index as u8));
        items.push(signed(slot, operand, negation(index, 61 + index as u8), abs));
    }
    if shape.is(MASK_IN) {
        let slot = SOURCES[2].doc("The pair of scalar registers that gives one bit to each lane.");
        items.push(bus.read(slot, Operand { takes: mask.takes | takes::STATUS, ..mask }).at(slot).into());
    }
    let has_op_sel = device.generation() == Gfx9 && count > 0 && !has_sdst;
    let op_sel = has_op_sel.then(|| select(bits(11, 10 + count as u8).and(14, 14)));
    let each = |low: u8| ((1 << count) - 1) << low;
    let modified = each(61) | op_sel.map_or(0, |it| it.bits.mask()) | if has_sdst { 0 } else { each(8) };
    let fits_short = move |word: Word| {
        let is_vcc = |traits: u16, field: Field| !shape.is(traits) || field.bits.get(word) & !1 == VCC.into();
        let masks_fit = is_vcc(COMPARES, SDST) && is_vcc(MASK_OUT, carry) && is_vcc(MASK_IN, SOURCES[2]);
        let second_fits = count < 2 || (SOURCES[1].bits.get(word) >= VGPR.into()) != shape.is(PICKS_LANE);
        (!shape.is(ONLY_LONG) || shape.is(WAS_SHORT)) && word & modified == 0 && masks_fit && second_fits
    };
    let modifiers = [nodes![op_sel], long_modifiers(device, count, has_sdst, fits_short)].concat();
    seq![operands(device, items), any_order(modifiers), bus.rule()]
}
