//! VOP1, VOP2 and VOPC, and VOP3, which holds any of them in 64 bits.

use super::prelude::*;
use super::sources::{ConstantBus, SOURCES, VDST, absolute, clamp, negation, omod, signed};
use crate::format::{Format, LITERAL as LITERAL_CODE};
use crate::operand::{BitList, Literal, M0, VCC};
use std::ops::BitOr;

pub const SRC0: Field = SOURCES[0].at(0);
pub const VSRC1: Field =
    slot("vsrc1", bits(9, 16), Source, "The second source, which in this form can only be a vector register.");
pub const SHORT_VDST: Field = VDST.at(17);
pub const SDST: Field =
    slot("sdst", bits(0, 7), Destination, "The pair of scalar registers that gets one bit from each lane.");

/// What sets an instruction apart from others with the same types.
pub mod traits {
    /// Its integer result can be clamped, from gfx8 on.
    pub const SATURATES: u16 = 1;
    /// It takes `omod`, though its result is an integer.
    pub const SCALES: u16 = 1 << 1;
    /// It takes `op_sel`, from gfx9 on.
    pub const SELECTS: u16 = 1 << 2;
    /// Its sources change places, which rules out `lds_direct`.
    pub const REVERSED: u16 = 1 << 3;
    pub const MASK_OUT: u16 = 1 << 4;
    pub const MASK_IN: u16 = 1 << 5;
    /// Its only result is a mask.
    pub const COMPARES: u16 = 1 << 6;
    pub const NO_CLAMP: u16 = 1 << 7;
    /// Its destination is also a source.
    pub const ACCUMULATES: u16 = 1 << 8;
    pub const READS_VCC: u16 = 1 << 9;
    /// m0 is added to the number of its destination.
    pub const INDEXES_RESULT: u16 = 1 << 10;
    /// m0 is added to the number of its source.
    pub const INDEXES_SOURCE: u16 = 1 << 11;
    /// Its result goes to a scalar register. This and those below matter only to CLRX's layouts.
    pub const TO_SCALAR: u16 = 1 << 12;
    /// Its second source is the number of a lane.
    pub const PICKS_LANE: u16 = 1 << 13;
    /// It has no 32-bit form.
    pub const ONLY_LONG: u16 = 1 << 14;
    /// clrxdisasm prints `vop3` as if it still had the 32-bit form that gfx8 took away.
    pub const WAS_SHORT: u16 = 1 << 15;
}
use traits::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub result: Type,
    pub sources: &'static [Type],
    traits: u16,
}

pub const fn shape(result: Type, sources: &'static [Type]) -> Shape {
    Shape { result, sources, traits: 0 }
}

impl BitOr<u16> for Shape {
    type Output = Shape;

    fn bitor(self, traits: u16) -> Shape {
        Shape { traits: self.traits | traits, ..self }
    }
}

impl Shape {
    pub fn is(self, traits: u16) -> bool {
        self.traits & traits != 0
    }

    fn source(self, device: &'static Device, index: usize) -> Operand {
        let kind = self.sources[index];
        let reads_lds = index == 0 && kind.registers() == 1 && !self.is(REVERSED);
        let takes = match self.is(INDEXES_SOURCE) || kind == Type::I128 {
            true => takes::VECTOR,
            false => takes::VECTOR_SOURCE | if reads_lds { takes::LDS_DIRECT } else { 0 },
        };
        Operand::new(device, kind, takes)
    }

    /// What decides the width of a float in CLRX: 16 bits only in VOP1 and VOP2, and their longer forms.
    pub fn clrx_kind(self, index: usize) -> Type {
        let kind = self.sources[index];
        if self.is(ONLY_LONG | COMPARES) && kind.registers() == 1 { Type::F32 } else { kind }
    }

    /// `has_vcc` says that a mask which the instruction reads is `vcc`, and in no field.
    pub fn bus(self, has_vcc: bool) -> ConstantBus {
        let mut bus = ConstantBus::default();
        if self.is(READS_VCC) || (has_vcc && self.is(MASK_IN)) {
            bus.read_always(VCC, 2);
        } else if self.is(INDEXES_RESULT) {
            bus.read_always(M0, 1);
        }
        bus
    }

    /// The operands of a form that has no fields for masks, round these sources.
    pub fn with_vcc(self, device: &'static Device, sources: Vec<Node>) -> Node {
        let result = (!self.is(COMPARES)).then(|| vectors(device, self.result.registers()).at(SHORT_VDST));
        let vcc = |traits: u16| {
            self.is(traits).then(|| if device.is_clrx { super::clrx_vector::vcc(device) } else { "vcc".into() })
        };
        operands(device, [nodes![result, vcc(MASK_OUT | COMPARES)], sources, nodes![vcc(MASK_IN)]].concat())
    }
}

/// The 32-bit form.
pub fn short(device: &'static Device, shape: Shape) -> Node {
    let (mut bus, first) = (shape.bus(true), shape.source(device, 0));
    let literal = if first.takes & takes::INLINE != 0 { takes::LITERAL } else { 0 };
    let first = Operand { takes: first.takes | literal, folds: first.kind.is_float() && !shape.is(MASK_IN), ..first };
    let second = |kind: &Type| vectors(device, kind.registers()).second_in_short_form().at(VSRC1);
    let sources = nodes![source(SRC0, bus.read(SRC0, first)), shape.sources.get(1).map(second)];
    let full = shape.with_vcc(device, sources.clone());
    // A lone `vcc` goes without saying.
    let may_omit = shape.is(COMPARES)
        || shape.is(MASK_IN) != shape.is(MASK_OUT) && (shape.is(MASK_IN) || device.generation() == Gfx9);
    let result = (!shape.is(COMPARES)).then(|| vectors(device, 1).at(SHORT_VDST));
    seq![if may_omit { either![full, operands(device, [nodes![result], sources].concat())] } else { full }, bus.rule()]
}

/// The 64-bit form.
pub fn long(device: &'static Device, shape: Shape) -> Node {
    let (generation, mut bus) = (device.generation(), shape.bus(false));
    let mask = |slot: Field| scalars(device, 2, takes::SCALAR).at(slot);
    // LLVM lets a comparison name a value that cannot be written, since the field is wide enough for its code.
    let compared = scalars(device, 2, takes::SCALAR | takes::STATUS).at(SDST);
    let result = if shape.is(COMPARES) { compared } else { vectors(device, shape.result.registers()).at(VDST) };
    let mut items = nodes![result, shape.is(MASK_OUT).then(|| mask(SDST.over(bits(8, 14))))];
    for (index, slot) in SOURCES.into_iter().enumerate().take(shape.sources.len()) {
        let mut operand = bus.read(slot, shape.source(device, index));
        if generation < Gfx8 && operand.kind == Type::F16 {
            operand.takes &= !takes::INLINE;
            operand.note = Some("before gfx803, a 16-bit float constant needs the 32-bit form");
        }
        let abs = (!shape.is(MASK_OUT)).then(|| absolute(index, 8 + index as u8));
        let is_float = operand.kind.is_float();
        items.push(if is_float {
            signed(slot, operand, negation(index, 61 + index as u8), abs)
        } else {
            operand.at(slot).into()
        });
    }
    if shape.is(MASK_IN) {
        let slot = SOURCES[2].doc("The pair of scalar registers that gives one bit to each lane.");
        items.push(bus.read(slot, scalars(device, 2, takes::SCALAR | takes::STATUS)).at(slot).into());
    }
    // Before gfx8 the clamp bit lies where a second destination would be. LLVM takes the word and drops it.
    let clamps = match generation < Gfx8 {
        true => shape.result.is_float() && !shape.is(MASK_OUT),
        false => (shape.result.is_float() || shape.sources[0].is_float() || shape.is(SATURATES)) && !shape.is(NO_CLAMP),
    };
    let modifiers = nodes![
        (generation == Gfx9 && shape.is(SELECTS)).then(|| select(bits(11, 10 + shape.sources.len() as u8).and(14, 14))),
        (generation < Gfx8 && shape.result.is_float() && !clamps).then(|| either!["", " clamp"]),
        clamps.then(|| clamp(if generation < Gfx8 { 11 } else { 15 })),
        (shape.result.is_float() || shape.is(SCALES)).then(|| omod(59)),
    ];
    seq![operands(device, items), any_order(modifiers), bus.rule()]
}

pub fn select(bits: opscope_encoding::Bits) -> Field {
    const HALVES: BitList = BitList { meanings: ["low", "high"], allows_spare_ones: false };
    keyword(
        slot("op_sel", bits, Modifier, "Picks the low or the high half of each source, and last of the destination."),
        &HALVES,
    )
}

/// A multiply-add whose factor, or else whose addend, is always a literal.
pub fn with_literal(device: &'static Device, kind: Type, is_factor: bool) -> Node {
    let mut bus = ConstantBus::default();
    bus.read_always(LITERAL_CODE as u16, 1);
    let first = bus.read(SRC0, Operand::new(device, kind, takes::VECTOR_SOURCE | takes::LDS_DIRECT | takes::LITERAL));
    let (literal, second) =
        (LITERAL.with(leak(Literal { is_fixed: true, ..first.literal() })), vectors(device, 1).at(VSRC1));
    let [middle, last] = if is_factor { [literal, second] } else { [second, literal] };
    seq![
        operands(device, nodes![vectors(device, 1).at(SHORT_VDST), source(SRC0, first), middle, last]),
        device.is_clrx.then(super::clrx_vector::unset),
        bus.rule()
    ]
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    ReadFirstLane,
    ReadLane,
    WriteLane,
    Swap,
}

impl Transfer {
    /// To CLRX, these are instructions like any other.
    pub fn shape(self) -> Shape {
        match self {
            Transfer::ReadFirstLane => shape(Type::I32, &[Type::I32]) | TO_SCALAR,
            Transfer::ReadLane => shape(Type::I32, &[Type::I32, Type::I32]) | TO_SCALAR | PICKS_LANE,
            Transfer::WriteLane => shape(Type::I32, &[Type::I32, Type::I32]) | PICKS_LANE,
            Transfer::Swap => shape(Type::I32, &[Type::I32]),
        }
    }
}

/// An instruction that moves a value between registers, with no modifiers.
pub fn transfer(device: &'static Device, format: Format, transfer: Transfer) -> Node {
    let is_long = format == Format::Vop3;
    let [result, first, second] = if is_long { [VDST, SOURCES[0], SOURCES[1]] } else { [SHORT_VDST, SRC0, VSRC1] };
    let second = second.doc("The number of the lane.");
    let lane = Operand::new(device, Type::I32, takes::SCALAR_SOURCE);
    let scalar =
        scalars(device, 1, takes::PLAIN | takes::EXEC).at(result.doc("The scalar register that gets the value."));
    let vector = |takes: u8| Operand::new(device, Type::I32, takes::VECTOR | takes).at(first);
    match transfer {
        Transfer::ReadFirstLane => operands(device, nodes![scalar, vector(takes::LDS_DIRECT)]),
        Transfer::ReadLane => operands(device, nodes![scalar, vector(takes::LDS_DIRECT), lane.at(second)]),
        Transfer::Swap => operands(device, nodes![vectors(device, 1).at(result), vector(0)]),
        Transfer::WriteLane => {
            let mut bus = ConstantBus::default();
            let value =
                Operand { takes: lane.takes | if is_long { 0 } else { takes::LDS_DIRECT | takes::LITERAL }, ..lane };
            let value = source(first, bus.read(first, value));
            let lane = bus.read(second, lane).at(second);
            // A lane number in m0 does not use the bus.
            let lane = either![lane.spelled(M0.into(), "m0"), seq![lane, bus.rule()]];
            operands(device, nodes![vectors(device, 1).at(result), value, lane])
        }
    }
}
