//! What vertex, geometry and fragment programs have besides.

use super::addressing::{Address, NARROW_OFS, OFS};
use super::movement::LANES;
use super::prelude::*;

const CENTROID: Field = flag(".cent", 48, "Samples at the centre of the covered area, not of the whole pixel.");
const FLAT: Field = flag(".flat", 50, "Takes one vertex's value for the whole primitive.");
const SCALED: Field = names(
    "multiply",
    bit(49),
    "Whether the value is multiplied by a register, which corrects for perspective.",
    &[(0, "", "no"), (1, "", "yes")],
);

const fn lane_operation(name: &'static str, low: u8) -> Field {
    const OPERATIONS: &[Name] = &[
        (0, ".add", "first plus second"),
        (1, ".subr", "second minus first"),
        (2, ".sub", "first minus second"),
        (3, ".mov2", "the second"),
    ];
    names(name, bits(low, low + 1), "What this thread of the quad computes from the two sources.", OPERATIONS)
}

const SOURCE_LANE: Field = names(
    "source lane",
    bits(16, 18),
    "The thread of the quad whose first source is read.",
    &[
        (0, ".l0", "lane 0"),
        (1, ".l1", "lane 1"),
        (2, ".l2", "lane 2"),
        (3, ".l3", "lane 3"),
        (4, ".dx", "the neighbour in x"),
        (5, ".dy", "the neighbour in y"),
        (6, ".dx", "the neighbour in x"),
        (7, ".dy", "the neighbour in y"),
    ],
);

pub fn add(isa: &mut Isa) {
    for code in [long(8, 0), short(8)] {
        let (centroid, scaled, flat) =
            code.pick((CENTROID, SCALED, FLAT), (CENTROID.at(24), SCALED.at(25), FLAT.at(8)));
        let varying = Address::narrow("varying", bits(16, 23), code.pick(OFS, NARROW_OFS), 32).fixed_within("v[");
        let factor = either![scaled.is(0), seq![scaled.is(1), ", ", code.pick(negated1(58, SRC1), NARROW_SRC1.into())]];
        let rule = "a flat value is neither sampled at the centroid nor multiplied";
        let is_legal = require(code.pick(bits(48, 50), bits(24, 25).and(8, 8)), |mode| mode <= 4, rule);
        isa.form("interp", code, "Gives a fragment program one of its inputs, interpolated between the vertices.")
            .modifiers(nodes![centroid, flat, ".f32"])
            .operands(nodes![code.pick(DST, NARROW_DST), seq![varying, factor, is_legal]]);
    }

    let code = long(0xc, 4);
    let lanes = [("lane 0", 58), ("lane 1", 56), ("lane 2", 54), ("lane 3", 20)];
    let operations = Node::Sequence(lanes.map(|(name, low)| lane_operation(name, low).into()).into());
    isa.form("quadop", code, "Adds or subtracts floats across the four threads of a quad, as for a derivative.")
        .modifiers(nodes![operations, SOURCE_LANE, ".f32"])
        .operands(nodes![code.dst(F32), SRC1, SRC3]);

    let attribute = Address::narrow("offset", SRC1.bits, OFS, 32).fixed_within("a[");
    let code = long(0, 0).with(bit(53).and(58, 58), 3).variant("load from a[]");
    isa.form("mov", code, "Loads one of a vertex or geometry program's input attributes.")
        .modifiers(nodes![LANES, ".b32"])
        .operands(vec![result(B32), attribute]);
    let output = Address::full(32).role(Destination).fixed_within("o[");
    let code = long(0, 4).with(bits(54, 55), 3).variant("store to o[]");
    isa.form("mov", code, "Stores one of a vertex or geometry program's outputs.")
        .modifiers(nodes![".b32"])
        .operands(nodes![output, SRC3]);

    isa.form("emit", long(0xf, 6).with(bits(9, 10), 1), "Sends a geometry program's outputs on as the next vertex.");
    isa.form("restart", long(0xf, 6).with(bits(9, 10), 2), "Ends a geometry program's strip, and starts a new one.");
    isa.form("kil", control(0), "Throws the fragment away, so that its pixel is not written.");
    isa.form("quadon", control(6), "Wakes all four threads of each quad, so that derivatives work.").guard(None);
    isa.form("quadpop", control(7), "Goes back to the threads that ran before `quadon`.").guard(None);
}
