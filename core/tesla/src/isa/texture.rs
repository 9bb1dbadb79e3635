//! Texture reads. Arguments and results share one run of registers.

use super::prelude::*;
use super::texture_operands::{ARGUMENTS, BINDING, RESULTS};

const REGISTERS: Field = DST.named("registers").doc("The first register of the arguments, which the results replace.");
const MASK: Field = names(
    "mask",
    bits(25, 26).and(46, 47),
    "Which of the four components are written. They go to registers that follow one another.",
    &[
        (0, "", "none"),
        (1, "", "x"),
        (2, "", "y"),
        (3, "", "x, y"),
        (4, "", "z"),
        (5, "", "x, z"),
        (6, "", "y, z"),
        (7, "", "x, y, z"),
        (8, "", "w"),
        (9, "", "x, w"),
        (10, "", "y, w"),
        (11, "", "x, y, w"),
        (12, "", "z, w"),
        (13, "", "x, z, w"),
        (14, "", "y, z, w"),
        (15, "", "x, y, z, w"),
    ],
);
const COUNT: Field = names(
    "arguments",
    bits(22, 23),
    "How many registers hold coordinates and other arguments.",
    &[(0, ".1d", "one"), (1, ".2d", "two"), (2, ".3d", "three"), (3, "", "four")],
);
const COORDINATES: Field = names(
    "coordinates",
    bit(24),
    "Whether the coordinates are floats, or integers that name one texel exactly.",
    &[(0, ".b32.f32", "floats"), (1, ".s32", "integers"), (0, ".f32", ""), (1, ".b32.s32", "")],
);
const HELPERS: Field = names(
    "live",
    bit(34),
    "Whether fragments that only help with derivatives skip the read.",
    &[(0, ".all", "every thread reads"), (1, "", "only live threads read")],
);
const DERIVATIVES: Field = flag(".deriv", 35, "Takes derivatives across each quad even outside a fragment program.");
const CUBE: Field = flag(".cube", 27, "Takes the coordinates as a direction into a cube map.");

const fn offset(name: &'static str, low: u8) -> Field {
    field(name, bits(low, low + 3), Immediate, &Integer::SIGNED, "A few texels that are added to one coordinate.")
}

/// `{$r4,_,$r5,_}`.
fn results() -> Node {
    let written = |mask: u64| match mask {
        0 => MASK.owns("_,_,_,_"),
        _ => REGISTERS.with(&RESULTS[mask as usize]).into(),
    };
    seq![MASK.owns("{"), either((0..16).map(|mask| seq![MASK.is(mask), written(mask)])), MASK.owns("}")]
}

fn arguments(registers: Field) -> Node {
    let runs = (0..).zip(&ARGUMENTS).map(|(count, run)| seq![COUNT.is(count), registers.with(run)]);
    seq![COUNT.owns("{"), either(runs), COUNT.owns("}")]
}

/// `, {0x1,-0x4,0x0}`, or nothing if all are zero.
fn offsets() -> Node {
    let [x, y, z] = [offset("x offset", 56), offset("y offset", 52), offset("z offset", 48)];
    outlined("{, offsets}", either![seq![x.is(0), y.is(0), z.is(0)], seq![", {", x, ",", y, ",", z, "}"]])
}

/// The list of arguments says how many there are, so this may be left out.
fn dimensions() -> Node {
    either![COUNT.is(3), COUNT, seq![]]
}

/// A cube map has no offsets.
fn cube_or_offsets() -> Node {
    outlined("{, offsets}", either![CUBE.is(1), seq![CUBE.is(0), offsets()]])
}

pub fn add(isa: &mut Isa) {
    let code = |secondary| long(0xf, secondary).with(bit(60), 0);
    let operands = |last: Option<Node>| nodes![results(), BINDING, seq![arguments(REGISTERS), last]];
    let floats = || either![".b32.f32", ".f32"];

    let doc = "Reads a texture: filtered at float coordinates, or one texel at integer ones.";
    let shape = either![seq![CUBE.is(0), dimensions()], seq![CUBE.spelled(1, ".cube"), COORDINATES.is(0)]];
    isa.form("tex", code(0), doc)
        .modifiers(nodes![HELPERS, DERIVATIVES, shape, COORDINATES])
        .operands(operands(Some(cube_or_offsets())));
    let registers = REGISTERS.over(NARROW_DST.bits);
    isa.form("tex", short(0xf), doc).modifiers(nodes![HELPERS.at(8), dimensions(), COORDINATES]).operands(nodes![
        seq!["{", registers.with(&RESULTS[15]), "}"],
        BINDING,
        arguments(registers)
    ]);

    let gather = Some(Feature::Direct3d101);
    for (mnemonic, code, feature, doc) in [
        ("txb", code(1), None, "Reads a texture, with the last argument added to the level of detail."),
        ("txl", code(2), None, "Reads a texture at the level of detail that the last argument gives."),
        ("txg", code(4).with(bit(24), 1), gather, "Gathers one component of the four texels around a point."),
    ] {
        isa.form(mnemonic, code, doc)
            .modifiers(nodes![HELPERS, DERIVATIVES, CUBE, floats()])
            .operands(operands(Some(cube_or_offsets())))
            .needs(feature);
    }
    let doc = "Reads a texture that has coverage samples, with a coverage mask after the coordinates.";
    isa.form("tex", code(4).with(bit(24), 0).variant("with coverage"), doc)
        .modifiers(nodes![".csaa", HELPERS, DERIVATIVES, floats()])
        .operands(operands(Some(offsets())));

    let query = |kind, variant| code(3).with(bits(48, 51), kind).variant(variant);
    let doc = "Gives a texture's width, height, depth and number of levels, at the level that an integer names.";
    isa.form("txq", query(0, "size"), doc)
        .modifiers(nodes![HELPERS, DERIVATIVES, implied(".1d"), either![".b32.f32", ".b32", ".u32"]])
        .operands(nodes![results(), BINDING, seq!["{", REGISTERS, "}"]]);
    let doc = "Turns a direction and a layer of a cube array into the coordinates of a plain array.";
    isa.form("txq", query(1, "cube array coordinates").with(CUBE.bits, 1), doc)
        .modifiers(nodes![".prep", HELPERS, DERIVATIVES, ".cube", floats()])
        .operands(operands(None))
        .needs(Feature::Direct3d101);
    isa.form("txq", query(2, "level of detail"), "Gives the level of detail that a read here would use.")
        .modifiers(nodes![".lod", HELPERS, DERIVATIVES, CUBE, floats()])
        .operands(operands(None))
        .needs(Feature::Direct3d101);
}
