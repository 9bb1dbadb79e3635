//! The second words that gfx8 added to the 32-bit vector formats: SDWA picks bytes, and DPP picks lanes.

use super::clrx_vector;
use super::prelude::*;
use super::sources::{absolute, clamp, extended, negation, omod, signed};
use super::vector::traits::*;
use super::vector::{SDST, Shape, VSRC1};
use crate::operand::{CompareResult, DppControl, VGPR, clrx};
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

#[rustfmt::skip]
const CLRX_PARTS: clrx::Named = clrx::Named {
    shared: PARTS.0,
    own: &[
        (0, "byte0", ""), (1, "byte1", ""), (2, "byte2", ""), (3, "byte3", ""), (4, "word0", ""), (5, "word1", ""),
        (DWORD, "dword", ""), (0, "b0", ""), (1, "b1", ""), (2, "b2", ""), (3, "b3", ""), (4, "w0", ""), (5, "w1", ""),
        (DWORD, "dw", ""),
    ],
    prefixes: &[],
};
const CLRX_UNUSED: clrx::Named = clrx::Named { shared: UNUSED.0, own: &[], prefixes: &["UNUSED_"] };

/// `name:value`, which is always printed.
fn setting(name: &'static str, bits: Bits, value: &'static dyn Codec, default: u64, doc: &'static str) -> Node {
    field(name, bits, Modifier, leak(Keyword { name, value, default, shows_default: true }), doc).into()
}

fn selection(device: &Device, name: &'static str, low: u8, doc: &'static str) -> Node {
    let value: &dyn Codec = if device.is_clrx { &CLRX_PARTS } else { &PARTS };
    let keyword = Keyword { name, value, default: DWORD, shows_default: !device.is_clrx };
    field(name, bits(low, low + 2), Modifier, leak(keyword), doc).into()
}

fn unused(device: &Device) -> Node {
    let unused = slot("dst_unused", bits(43, 44), Modifier, "What becomes of the destination's other bits.");
    match device.is_clrx {
        true => either![keyword(unused, &CLRX_UNUSED), keyword(unused.named("dst_un"), &CLRX_UNUSED)],
        false => setting(unused.name, unused.bits, &UNUSED, 2, unused.doc),
    }
}

pub fn has_sdwa(device: &Device, shape: Shape) -> bool {
    let is_narrow = shape.sources.iter().chain([&shape.result]).all(|kind| kind.registers() == 1);
    has_second_word(device, shape)
        && (is_narrow || device.is_clrx)
        && !(shape.is(ACCUMULATES) && device.generation() == Gfx9)
}

pub fn has_dpp(device: &Device, shape: Shape) -> bool {
    has_second_word(device, shape)
        && (device.is_clrx || !shape.is(COMPARES))
        && shape.sources.iter().all(|kind| kind.registers() == 1)
}

fn has_second_word(device: &Device, shape: Shape) -> bool {
    let barred = if device.is_clrx { TO_SCALAR } else { INDEXES_RESULT | INDEXES_SOURCE };
    device.generation() >= Gfx8 && !shape.is(barred) && !shape.sources.is_empty()
}

pub fn sdwa(device: &'static Device, shape: Shape) -> Node {
    let (is_gfx9, mut bus) = (device.generation() == Gfx9, shape.bus(true));
    let (mut sources, mut selections) = (Vec::new(), Vec::new());
    for (index, (kind, mut slot)) in shape.sources.iter().zip([SRC0, VSRC1]).enumerate() {
        let low = 48 + 8 * index as u8;
        let count = if shape.is(COMPARES) { &shape.sources[0] } else { kind }.registers();
        let mut operand = vectors(device, count).noting("before gfx900, SDWA reads only vector registers");
        if is_gfx9 {
            let doc = "A source: a vector register or, if the top bit is set, the code of a scalar or a constant.";
            slot = slot.over(slot.bits.and(low + 7, low + 7)).named(["src0", "src1"][index]).doc(doc);
            let lds = if device.is_clrx && index == 0 { takes::LDS_DIRECT } else { 0 };
            let kind = match kind {
                _ if device.is_clrx => shape.clrx_kind(index),
                Type::Exponent => Type::I16,
                _ => *kind,
            };
            operand = bus.read(
                slot,
                Operand {
                    flip: VGPR,
                    is_loose: device.is_clrx,
                    ..Operand::new(device, kind, takes::VECTOR_SOURCE | lds).registers(count)
                },
            );
        }
        let with_sign = || signed(slot, operand, negation(index, low + 4), Some(absolute(index, low + 5)));
        sources.push(match kind.is_float() {
            _ if device.is_clrx => extended(with_sign(), index, low + 3),
            true => with_sign(),
            false => extended(operand.at(slot).into(), index, low + 3),
        });
        let name = ["src0_sel", "src1_sel"][index];
        selections.push(selection(device, name, low, "The part of the source that is read."));
    }
    let has_sdst = is_gfx9 && shape.is(COMPARES);
    let mut modifiers = match device.is_clrx {
        _ if has_sdst => Vec::new(),
        true => nodes![is_gfx9.then(|| clrx_vector::scaling(46)), clamp(45)],
        false => nodes![clamp(45), (is_gfx9 && shape.result.is_float()).then(|| omod(46))],
    };
    if !has_sdst && (device.is_clrx || !shape.is(COMPARES)) {
        modifiers
            .extend([selection(device, "dst_sel", 40, "The part of the destination that is written."), unused(device)]);
    }
    if device.is_clrx {
        // Each source's selection and its sext bit, and but for sdst the destination's selection.
        let (mut mask, mut plain) = if has_sdst { (0, 0) } else { (0x1f << 40, DWORD << 40) };
        for low in [48, 56].into_iter().take(shape.sources.len()) {
            (mask, plain) = (mask | 0xf << low, plain | DWORD << low);
        }
        selections.push(clrx_vector::mark(" sdwa", move |word| word as u64 & mask == plain));
        selections.extend(clrx_vector::masks(shape.sources.len(), &["neg", "abs", "sext"]));
    }
    let list = if has_sdst {
        let doc = "Where the lanes' results go: vcc or, if the top bit is set, this pair of scalar registers.";
        let result = SDST
            .at(40)
            .with(leak(CompareResult(Operand { is_loose: device.is_clrx, ..scalars(device, 2, takes::SCALAR) })))
            .doc(doc);
        operands(device, [nodes![result], sources].concat())
    } else {
        shape.with_vcc(device, sources)
    };
    let whole =
        require(bits(40, 42), |part| part == DWORD, "an accumulator is written whole, so `dst_sel` must be DWORD");
    seq![
        list,
        any_order([modifiers, selections].concat()),
        (shape.is(ACCUMULATES) && !device.is_clrx).then_some(whole),
        bus.rule()
    ]
}

pub fn dpp(device: &'static Device, shape: Shape) -> Node {
    let operand = vectors(device, 1).noting("DPP reads only vector registers");
    let source = |(index, (kind, slot)): (usize, (&Type, Field))| {
        let low = 52 + 2 * index as u8;
        match kind {
            Type::Exponent if !device.is_clrx => extended(operand.at(slot).into(), index, low),
            _ if kind.is_float() || device.is_clrx => {
                signed(slot, operand, negation(index, low), Some(absolute(index, low + 1)))
            }
            _ => operand.at(slot).into(),
        }
    };
    seq![
        shape.with_vcc(device, shape.sources.iter().zip([SRC0, VSRC1]).enumerate().map(source).collect()),
        dpp_controls(device, shape.sources.len())
    ]
}

pub fn dpp_controls(device: &Device, sources: usize) -> Node {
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
    let control = field("dpp_ctrl", bits(40, 48), Modifier, leak(DppControl { is_clrx: device.is_clrx }), doc);
    let number = if device.is_clrx { &DECIMAL } else { &HEX };
    let rows =
        setting("row_mask", bits(60, 63), number, 15, "The rows of 16 lanes that write their results, a bit for each.");
    let banks = setting(
        "bank_mask",
        bits(56, 59),
        number,
        15,
        "The groups of four lanes in each row that write their results.",
    );
    if device.is_clrx {
        let shown = nodes![control, bound.with(&clrx::BoundControl), banks, rows, clrx_vector::mark(" dpp", |_| false)];
        return any_order([shown, clrx_vector::masks(sources, &["neg", "abs"])].concat());
    }
    any_order(nodes![control, rows, banks, hidden_when(bound, 0, either(spellings))])
}
