//! What the vector formats share: source modifiers, output modifiers and the constant bus.

use super::prelude::*;
use crate::format::LITERAL as LITERAL_CODE;
use crate::operand::{Register, STATUS, VCC, VGPR};
use opscope_encoding::{Bits, flag};

pub const VDST: Field = slot("vdst", bits(0, 7), Destination, "The vector register that gets the result.");
/// Where VOP3 and VOP3P keep their sources.
pub const SOURCES: [Field; 3] = [
    slot(
        "src0",
        bits(32, 40),
        Source,
        "The first source. Codes from 256 are vector registers; lower ones are scalars and constants.",
    ),
    slot(
        "src1",
        bits(41, 49),
        Source,
        "The second source. Codes from 256 are vector registers; lower ones are scalars and constants.",
    ),
    slot(
        "src2",
        bits(50, 58),
        Source,
        "The third source. Codes from 256 are vector registers; lower ones are scalars and constants.",
    ),
];

const OMOD: Field = names(
    "omod",
    bits(59, 60),
    "Scales the result, before any clamp.",
    &[
        (0, "", "× 1"),
        (1, " mul:2", "× 2"),
        (2, " mul:4", "× 4"),
        (3, " div:2", "÷ 2"),
        (0, " mul:1", ""),
        (0, " div:1", ""),
        (1, ", mul:2", ""),
        (2, ", mul:4", ""),
        (3, ", div:2", ""),
    ],
);

pub fn omod(position: u8) -> Field {
    OMOD.at(position)
}

pub fn clamp(position: u8) -> Field {
    switch("clamp", position, "Keeps a float result within 0 to 1, or stops an integer result from wrapping round.")
}

pub fn negation(index: usize, position: u8) -> Field {
    flag("-", position, "Flips the sign of the source, after any absolute value.")
        .named(["neg0", "neg1", "neg2"][index])
}

pub fn absolute(index: usize, position: u8) -> Field {
    flag("|", position, "Takes the absolute value of the source.").named(["abs0", "abs1", "abs2"][index])
}

/// A float source with its sign modifiers. `-1.0` is a constant, so the modifier on one is written `neg(1.0)`.
pub fn signed(slot: Field, operand: Operand, neg: Field, abs: Option<Field>) -> Node {
    let source = operand.at(slot);
    let plain = |source: Field| seq![abs.map(|abs| abs.is(0)), source];
    let barred = abs.map(|abs| {
        let mut spellings = [("|", "|"), ("abs(", ")")];
        spellings.rotate_left(operand.device.is_clrx.into());
        either(spellings.map(|(open, close)| seq![abs.spelled(1, open), source, abs.spelled(1, close)]))
    });
    let register = Operand { takes: operand.takes & !takes::INLINE, ..operand }.at(slot);
    let is_register = move |word: Word| !is_inline(operand.register(slot.bits.get(word)).code);
    let is_register = require_of_word(slot.bits, is_register, "a negated constant is written with `neg(…)`");
    let mut forms = vec![seq![neg.is(0), plain(source)], seq![is_register, neg.spelled(1, "-"), plain(register)]];
    let called = |inner: Node| seq![neg.spelled(1, "neg("), inner, neg.spelled(1, ")")];
    forms.push(called(plain(source)));
    if let Some(barred) = barred {
        forms.extend([seq![neg.is(0), barred.clone()], seq![neg.spelled(1, "-"), barred.clone()], called(barred)]);
    }
    // A symbol may stand for a constant, and a minus sign before that is the modifier.
    forms.extend(operand.device.is_clrx.then(|| seq![neg.spelled(1, "-"), plain(register)]));
    shared(either(forms), Some(slot.name))
}

/// An integer source, of which a byte or a half may be extended with its sign.
pub fn extended(source: Node, index: usize, position: u8) -> Node {
    let sext = flag("sext", position, "Extends the chosen byte or half with its sign, not with zeros.")
        .named(["sext0", "sext1"][index]);
    either![seq![sext.is(0), source.clone()], seq![sext.spelled(1, "sext("), source, sext.spelled(1, ")")]]
}

fn is_inline(code: u16) -> bool {
    matches!(code, 128..=208 | 240..=248)
}

/// The scalar values that an instruction reads. All of them reach the lanes over one bus.
#[derive(Default)]
pub struct ConstantBus {
    sources: Vec<(Bits, Operand)>,
    implicit: Option<Register>,
}

impl ConstantBus {
    pub fn read(&mut self, slot: Field, operand: Operand) -> Operand {
        self.sources.push((slot.bits, operand));
        operand
    }

    /// Counts a value that no source field names.
    pub fn read_always(&mut self, code: u16, count: u16) {
        self.implicit = Some(Register { code, count });
    }

    pub fn rule(self) -> Option<Node> {
        let ConstantBus { sources, implicit } = self;
        let implicit =
            implicit.filter(|register| register.code == VCC || !sources.iter().any(|it| it.1.device.is_clrx));
        if sources.len() + usize::from(implicit.is_some()) < 2 {
            return None;
        }
        let scalar_bits = sources.iter().filter(|(_, operand)| operand.takes & takes::PLAIN != 0);
        let mut firsts = scalar_bits.map(|(bits, _)| bits.first() as u8);
        let first = firsts.next()?;
        let blamed = firsts.fold(bit(first), |all, first| all.and(first, first));
        let blamed = if first == 0 { blamed.and(32, 32) } else { blamed };
        let rule = match implicit.map(|register| register.code) {
            None => "the constant bus carries only one scalar register or literal to a vector instruction",
            Some(VCC) => "the constant bus carries only one scalar value, and this instruction needs it for vcc",
            Some(crate::operand::M0) => {
                "the constant bus carries only one scalar value, and this instruction needs it for m0"
            }
            Some(_) => "the constant bus carries only one scalar value, and this instruction needs it for its literal",
        };
        let holds = move |word: Word| {
            let on_bus = |(bits, operand): &(Bits, Operand)| match operand.register(bits.get(word)) {
                // clrxasm counts only the numbered scalar registers and vcc.
                register if operand.device.is_clrx => {
                    Some(Register { count: 2, ..operand.placed(register) }).filter(|placed| placed.code < VCC + 2)
                }
                Register { code: 254 | VGPR.., .. } => None,
                Register { code, .. } if is_inline(code) => None,
                Register { code, .. } if STATUS.contains(&code) || u64::from(code) == LITERAL_CODE => {
                    Some(Register { code, count: 1 })
                }
                register => Some(register),
            };
            let mut values = sources.iter().filter_map(on_bus).chain(implicit);
            values.next().is_none_or(|first| values.all(|value| value == first))
        };
        Some(require_of_word(blamed, holds, rule))
    }
}
