//! SMRD, and SMEM, which took its place at gfx8.

use super::comma;
use super::prelude::*;
use crate::operand::clrx::WordOffset;

const SDATA: Field =
    slot("sdata", bits(6, 12), Destination, "The first of the scalar registers that are loaded or stored.");
const SBASE: Field =
    slot("sbase", bits(0, 5), Source, "The scalar registers with the address or the buffer's descriptor, in pairs.");
const OFFSET: Field = slot("offset", bits(32, 51), Immediate, "Bytes to add to the address.");
const SOFFSET: Field =
    slot("soffset", bits(32, 38), Source, "The scalar register that holds the bytes to add to the address.");
const IMM: Field = names(
    "imm",
    bit(17),
    "Says whether the offset is a number or a register.",
    &[(0, "", "a register"), (1, "", "a number")],
);
const SOE: Field =
    names("soe", bit(14), "Adds a second offset, from a scalar register.", &[(0, "", "off"), (1, "", "on")]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    None,
    Loads(u16),
    Stores(u16),
    /// A number in place of the registers.
    Probe,
}

/// `base` is the number of registers that give the address, if there is one.
pub fn scalar_memory(device: &'static Device, data: Data, base: Option<u16>) -> Node {
    let is_old = device.generation() < Gfx8;
    let (sdata, sbase) = if is_old { (SDATA.at(15).named("sdst"), SBASE.at(9)) } else { (SDATA, SBASE) };
    let takes = if device.is_clrx { takes::SCALAR } else { takes::PLAIN };
    let first = match data {
        Data::None => None,
        Data::Loads(count) => Some(scalars(device, count, takes).at(sdata)),
        Data::Stores(count) => Some(scalars(device, count, takes).at(sdata.role(Source))),
        Data::Probe => {
            let number = if device.is_clrx { &HEX } else { &const { Number::new(Style::Short, Integer::UNSIGNED) } };
            Some(sdata.with(number).role(Immediate).doc("The kinds of access to probe for."))
        }
    };
    let has_policy = !is_old && (device.is_clrx || base.is_some() && matches!(data, Data::Loads(_) | Data::Stores(_)));
    let glc = has_policy
        .then(|| switch("glc", 16, "Bypasses the scalar cache. An atomic returns the old value if it is set."));
    let policy = nodes![glc, (device.is_clrx && device.generation() == Gfx9).then(|| super::buffer::nv(15))];
    let offset = match base {
        None => any_order(policy),
        Some(_) if is_old => word_offset(device),
        Some(_) if device.is_clrx => byte_offset_in_clrx(device, policy),
        Some(base) => seq![byte_offset(device, base == 2), glc],
    };
    let base = base.map(|base| scalars(device, base, takes::SCALAR).shifted(1).at(sbase));
    seq![operands(device, nodes![first, base]), offset]
}

fn word_offset(device: &'static Device) -> Node {
    const WORDS: Number = HEX.in_units_of(4);
    let (imm, offset) = (IMM.at(8), OFFSET.over(bits(0, 7)).with(&WORDS).doc("32-bit words to add to the address."));
    let register = scalars(device, 1, takes::SCALAR | takes::STATUS).at(SOFFSET.over(offset.bits));
    let mut forms = vec![seq![imm.is(1), comma(device), offset]];
    forms.extend((!device.is_clrx).then(|| seq![imm.is(1), offset.is(0)]));
    if device.generation() == Gfx7 {
        let is_long = require(LITERAL.bits, |words| words > 0xff, "an offset below 0x100 has no spelling as a literal");
        let code = offset.with_names(&[(0xff, "", "255: the offset is in the next word")]);
        let literal = offset.over(LITERAL.bits).named(LITERAL.name);
        let literal = match device.is_clrx {
            true => seq![
                comma(device),
                literal.with(&const { WordOffset(Number { integer: Integer::UNSIGNED.either_sign(), ..WORDS }) })
            ],
            false => seq![is_long, comma(device), literal],
        };
        forms.push(seq![imm.is(0), code.is(0xff), literal]);
    }
    forms.push(seq![imm.is(0), comma(device), register]);
    either(forms)
}

/// CLRX writes a second offset among the modifiers, and prints a negative one as its bits.
fn byte_offset_in_clrx(device: &'static Device, policy: Vec<Node>) -> Node {
    const EITHER_SIGN: Number = Number::new(Style::Bits, Integer::SIGNED.either_sign()).in_units_of(1);
    let is_gfx9 = device.generation() == Gfx9;
    let offset =
        if is_gfx9 { OFFSET.over(bits(32, 52)).with(&EITHER_SIGN) } else { OFFSET.with(&const { HEX.in_units_of(1) }) };
    let register = scalars(device, 1, takes::SCALAR).at(SOFFSET);
    let single = either![seq![IMM.is(0), register], seq![IMM.is(1), offset]];
    let mut forms = vec![seq![is_gfx9.then(|| SOE.is(0)), single, any_order(policy.clone())]];
    if is_gfx9 {
        let modifiers = [policy, vec![seq![offset.owns(" offset:"), offset]]].concat();
        forms.push(seq![SOE.is(1), IMM.is(1), register.at(57), any_order(modifiers)]);
    }
    seq![comma(device), either(forms)]
}

fn byte_offset(device: &'static Device, is_address: bool) -> Node {
    let is_gfx9 = device.generation() == Gfx9;
    let offset = match is_gfx9 && is_address {
        true => OFFSET.over(bits(32, 52)).with(&const { Number::new(Style::Hex, Integer::SIGNED).in_units_of(1) }),
        false => OFFSET.with(&const { HEX.in_units_of(1) }),
    };
    let register = scalars(device, 1, takes::SCALAR).at(SOFFSET);
    let alone = || is_gfx9.then(|| SOE.is(0));
    let mut forms = vec![seq![alone(), IMM.is(1), comma(device), offset], seq![alone(), IMM.is(1), offset.is(0)]];
    if is_gfx9 {
        forms.push(seq![SOE.is(1), IMM.is(1), comma(device), register.at(57), offset.owns(" offset:"), offset]);
    }
    forms.push(seq![alone(), IMM.is(0), comma(device), register]);
    either(forms)
}
