//! EXP: a shader's results, on their way to the next stage.

use super::comma;
use super::prelude::*;
use crate::operand::Indexed;

const TARGETS: Indexed = Indexed {
    kind: "a target such as `mrt0`, `pos0` or `param0`",
    runs: &[
        ("mrt", 0..8, "a colour target"),
        ("mrtz", 8..9, "the depth target"),
        ("null", 9..10, "nowhere"),
        ("pos", 12..16, "a vertex's position, or what goes with it"),
        ("param", 32..64, "an attribute for the pixel shader"),
    ],
};
const TARGET: Field = field("target", bits(4, 9), Destination, &TARGETS, "Where the values go.");
const COMPR: u8 = 10;

pub fn export(device: &'static Device) -> Node {
    let vsrc = |index: u8| {
        let name = ["vsrc0", "vsrc1", "vsrc2", "vsrc3"][usize::from(index)];
        vectors(device, 1).at(slot(
            name,
            bits(32, 39),
            Source,
            "The vector register of one component, or of two if compressed.",
        )
        .at(32 + 8 * index))
    };
    let enable = |index: u8, bits| {
        let name = ["en0", "en1", "en2", "en3"][usize::from(index)];
        names(name, bits, "Says whether a register is sent.", &[(0, "", "off"), (1, "", "on")])
    };
    let single = |index: u8| {
        let enable = enable(index, bit(index));
        either![enable.spelled(0, "off"), seq![enable.is(1), vsrc(index)]]
    };
    let pair = |index: u8| {
        let enable = enable(index, bits(2 * index, 2 * index + 1));
        either![
            enable.spelled(0, "off, off"),
            seq![
                require(enable.bits, |halves| halves == 1, "the assembler enables both halves of a register"),
                implied(enable, "", 3, "the low half"),
                vsrc(index),
                comma(device),
                "off"
            ],
            seq![implied(enable, "", 3, "on"), vsrc(index), comma(device), either![vsrc(index), "off"]]
        ]
    };
    // CLRX has a place for each half of a register.
    let half = |index: u8| {
        let enable = enable(index, bit(index));
        either![enable.spelled(0, "off"), seq![enable.is(1), vsrc(index / 2)]]
    };
    let halves = if device.is_clrx { (0..4).map(half).collect() } else { (0..2).map(pair).collect() };
    let when = |compr: u64| {
        require(
            bit(COMPR),
            [|bit| bit == 0, |bit| bit == 1][compr as usize],
            "with `compr`, each register is written twice, as in `v0, v0, v1, v1`",
        )
    };
    let sources =
        either![seq![when(0), operands(device, (0..4).map(single).collect())], seq![when(1), operands(device, halves)]];
    let modifiers = nodes![
        switch("done", 11, "Marks the shader's last export of this kind."),
        switch("compr", COMPR, "Sends 16-bit values, two in each register."),
        switch("vm", 12, "Says that exec tells which pixels are to be kept."),
    ];
    seq![" ", TARGET, device.is_clrx.then_some(","), sources, any_order(modifiers)]
}
