//! The second words that gfx8 added to the 32-bit vector formats: SDWA picks bytes, and DPP picks lanes.

use super::prelude::*;
use super::sources::{absolute, clamp, extended, negation, omod, signed};
use super::vector::traits::*;
use super::vector::{SDST, Shape, VSRC1};
use crate::operand::{CompareResult, DppControl, VGPR};
use opscope_encoding::codec::{Codec, Names};
use opscope_encoding::{Bits, hidden_when};

const SRC0: Field = slot("src0", bits(32, 39), Source, "The first source, which has moved here from the first word.");
const DWORD: u64 = 6;
const PARTS: Names = Names(&[
    (0, "BYTE_0", "bits 7:0"),
    (1, "BYTE_1", "bits 15:8"),
    (2, "BYTE_2", "bits 23:16"),
    (3, "BYTE_3", "bits 31:24"),
    (4, "WORD_0", "bits 15:0"),
    (5, "WORD_1", "bits 31:16"),
    (DWORD, "DWORD", "all 32 bits"),
]);
const UNUSED: Names = Names(&[
    (0, "UNUSED_PAD", "zeros"),
    (1, "UNUSED_SEXT", "the sign above, zeros below"),
    (2, "UNUSED_PRESERVE", "left as they were"),
]);

/// `name:value`, which is always printed.
fn setting(name: &'static str, bits: Bits, value: &'static dyn Codec, default: u64, doc: &'static str) -> Node {
    field(name, bits, Modifier, leak(Keyword { name, value, default, shows_default: true }), doc).into()
}

pub fn has_sdwa(device: &Device, shape: Shape) -> bool {
    let is_narrow = shape.sources.iter().chain([&shape.result]).all(|kind| kind.registers() == 1);
    has_second_word(device, shape) && is_narrow && !(shape.is(ACCUMULATES) && device.generation() == Gfx9)
}

pub fn has_dpp(device: &Device, shape: Shape) -> bool {
    has_second_word(device, shape) && !shape.is(COMPARES) && shape.sources.iter().all(|kind| kind.registers() == 1)
}

fn has_second_word(device: &Device, shape: Shape) -> bool {
    device.generation() >= Gfx8 && !shape.is(INDEXES_RESULT | INDEXES_SOURCE)
}

pub fn sdwa(device: &'static Device, shape: Shape) -> Node {
    let (is_gfx9, mut bus) = (device.generation() == Gfx9, shape.bus(true));
    let (mut sources, mut selections) = (Vec::new(), Vec::new());
    for (index, (kind, mut slot)) in shape.sources.iter().zip([SRC0, VSRC1]).enumerate() {
        let low = 48 + 8 * index as u8;
        let mut operand = vectors(device, 1).noting("before gfx900, SDWA reads only vector registers");
        if is_gfx9 {
            let doc = "A source: a vector register or, if the top bit is set, the code of a scalar or a constant.";
            slot = slot.over(slot.bits.and(low + 7, low + 7)).named(["src0", "src1"][index]).doc(doc);
            let kind = if *kind == Type::Exponent { Type::I16 } else { *kind };
            operand = bus.read(slot, Operand { flip: VGPR, ..Operand::new(device, kind, takes::VECTOR_SOURCE) });
        }
        sources.push(match kind.is_float() {
            true => signed(slot, operand, negation(index, low + 4), Some(absolute(index, low + 5))),
            false => extended(operand.at(slot), index, low + 3),
        });
        let name = ["src0_sel", "src1_sel"][index];
        selections.push(setting(name, bits(low, low + 2), &PARTS, DWORD, "The part of the source that is read."));
    }
    let mut modifiers = nodes![(!(is_gfx9 && shape.is(COMPARES))).then(|| clamp(45))];
    if !shape.is(COMPARES) {
        modifiers.extend(nodes![
            (is_gfx9 && shape.result.is_float()).then(|| omod(46)),
            setting("dst_sel", bits(40, 42), &PARTS, DWORD, "The part of the destination that is written."),
            setting("dst_unused", bits(43, 44), &UNUSED, 2, "What becomes of the destination's other bits."),
        ]);
    }
    let list = if is_gfx9 && shape.is(COMPARES) {
        let doc = "Where the lanes' results go: vcc or, if the top bit is set, this pair of scalar registers.";
        let result = SDST.at(40).with(leak(CompareResult(scalars(device, 2, takes::SCALAR)))).doc(doc);
        operands([nodes![result], sources].concat())
    } else {
        shape.with_vcc(device, sources)
    };
    let whole =
        require(bits(40, 42), |part| part == DWORD, "an accumulator is written whole, so `dst_sel` must be DWORD");
    seq![list, any_order([modifiers, selections].concat()), shape.is(ACCUMULATES).then_some(whole), bus.rule()]
}

pub fn dpp(device: &'static Device, shape: Shape) -> Node {
    let operand = vectors(device, 1).noting("DPP reads only vector registers");
    let source = |(index, (kind, slot)): (usize, (&Type, Field))| {
        let low = 52 + 2 * index as u8;
        match kind {
            Type::Exponent => extended(operand.at(slot), index, low),
            _ if kind.is_float() => signed(slot, operand, negation(index, low), Some(absolute(index, low + 1))),
            _ => operand.at(slot).into(),
        }
    };
    seq![
        shape.with_vcc(device, shape.sources.iter().zip([SRC0, VSRC1]).enumerate().map(source).collect()),
        dpp_controls()
    ]
}

pub fn dpp_controls() -> Node {
    let doc = "The lane from which each lane takes its first source. A row is 16 lanes.";
    let bound = names(
        "bound_ctrl",
        bit(51),
        "What a lane does when it has no lane to read.",
        &[(0, "", "keeps its old result"), (1, "", "reads zero")],
    );
    // `bound_ctrl:0` is the older spelling of the same bit.
    let spellings =
        [" bound_ctrl:1", " bound_ctrl:0", ", bound_ctrl:1", ", bound_ctrl:0"].map(|text| bound.spelled(1, text));
    any_order(nodes![
        field("dpp_ctrl", bits(40, 48), Modifier, &DppControl, doc),
        setting("row_mask", bits(60, 63), &HEX, 15, "The rows of 16 lanes that write their results, a bit for each."),
        setting("bank_mask", bits(56, 59), &HEX, 15, "The groups of four lanes in each row that write their results."),
        hidden_when(bound, 0, either(spellings)),
    ])
}
