//! Instructions that only graphics shaders use.

use super::prelude::*;
use super::texture::PHASE;

const OUTPUT: Field = flag(".O", 32, "Uses this stage's output attributes instead of its inputs.");
const SIZE: Field = names(
    "size",
    bits(47, 48),
    "How many 32-bit attributes in a row are moved.",
    &[(0, "", "one"), (0, ".32", ""), (1, ".64", "two"), (2, ".96", "three"), (3, ".128", "four")],
);
const ATTRIBUTE: Field = number("attribute", 20, 29, "The byte address of the attribute; a position's x is at 0x70.");
const INDEX: Field = RA.doc("The register that holds the attribute's address.");
const VERTEX: Field = RC.doc("The register that says which vertex is meant, as ISBERD gives it.");

pub fn add(isa: &mut Isa) {
    attributes(isa);
    pixels(isa);
    primitives(isa);
}

fn attributes(isa: &mut Isa) {
    const PATCH: Field = flag(".P", 31, "Uses the attributes of the whole patch instead of those of one vertex.");
    let distance = offset(20, 30);
    let is_indexed = || require(INDEX.bits, |register| register != RZ, ".PHYS and an offset need an index register");
    let physical = || seq![PATCH.is(0), is_indexed(), distance.is(0)];
    let mode =
        || either![PATCH.spelled(1, ".P"), seq![PATCH.is(0), INDEX.is(RZ)], seq![physical(), PATCH.owns(".PHYS")]];
    let place = || {
        let indexed = either![
            seq![INDEX.spelled(RZ, "RZ"), ATTRIBUTE.is(0)],
            seq![INDEX.is(RZ), ATTRIBUTE],
            seq![is_indexed(), displaced(INDEX, distance)]
        ];
        seq!["a[", indexed, "]"]
    };
    isa.form("ALD", 0xefd8, "Loads attributes of a vertex or a patch.")
        .spans(&[RD], SIZE.bits, |size| size as u8 + 1)
        .accesses(Load(Space::Any))
        .modifiers(nodes![OUTPUT, mode(), SIZE])
        .operands(nodes![RD, seq![place(), trailing(VERTEX, RZ)]]);
    isa.form("AST", 0xeff0, "Stores attributes of a vertex or a patch.")
        .spans(&[DATA], SIZE.bits, |size| size as u8 + 1)
        .accesses(Store(Space::Any))
        .modifiers(nodes![mode(), SIZE])
        .operands(nodes![place(), seq![DATA, trailing(VERTEX, RZ)]]);
    let logical =
        either![seq![INDEX.is(RZ), trailing(ATTRIBUTE, 0)], seq![is_indexed(), ", ", INDEX, trailing(distance, 0)]];
    let valid = PD.at(44).doc("The predicate that says whether the attribute exists.");
    isa.form("AL2P", 0xefa0, "Turns an attribute's logical address into the physical one that .PHYS takes.")
        .modifiers(nodes![OUTPUT, SIZE])
        .operands(nodes![seq![leading(valid, PT), RD, logical]]);
}

fn pixels(isa: &mut Isa) {
    const INTERPOLATION: Field = names(
        "mode",
        bits(54, 55),
        "How the attribute varies across the primitive.",
        &[
            (0, ".PASS", "interpolated"),
            (1, "", "interpolated, then multiplied by b"),
            (1, ".MUL", ""),
            (2, ".CONSTANT", "flat: one vertex gives it"),
            (3, ".SC", "flat or not, as the pipeline's state says"),
        ],
    );
    const POSITION: Field = names(
        "sample",
        bits(52, 53),
        "Where in the pixel the attribute is evaluated.",
        &[
            (0, "", "at the centre"),
            (1, ".CENTROID", "within the covered samples"),
            (2, ".OFFSET", "at the offset in c"),
        ],
    );
    const INDEXED: Field = flag(".IDX", 38, "Takes the attribute's address from a register.");
    const PROPERTY: Field = names(
        "mode",
        bits(31, 33),
        "What is asked about the pixel.",
        &[
            (0, "", "the number of samples"),
            (1, ".COVMASK", "the mask of covered samples"),
            (2, ".COVERED", "whether a sample is covered"),
            (3, ".OFFSET", "a sample's position"),
            (4, ".CENTROID_OFFSET", "the centroid's position"),
            (5, ".MY_INDEX", "this thread's sample"),
        ],
    );

    let attribute = either![seq![INDEXED.is(1), INDEX], seq![INDEXED.is(0), INDEX.is(RZ), ATTRIBUTE.at(28)]];
    let factor = RB.doc("The register that holds the factor for perspective correction.");
    let position = RC.doc("The register that holds an offset within the pixel.");
    let multiply = PP.at(47).doc("The multiplication by b is done only if this predicate holds.");
    let (always, shown) = (seq![multiply.is(PT), inverter(multiply).is(0)], seq![", ", predicate(multiply)]);
    // With .IDX, nvdisasm writes the predicate even if it is PT.
    let condition = either![seq![INDEXED.is(1), shown.clone()], always, shown];
    let registers = seq![", ", factor, trailing(position, RZ)];
    isa.form("IPA", code(0xe000, 0xff00), "Interpolates a vertex attribute at this pixel.")
        .on(Function)
        .modifiers(nodes![INDEXED, INTERPOLATION, POSITION, SAT.at(51)])
        .operands(nodes![RD, seq!["a[", attribute, "]", registers, condition]]);

    let sample = offset(20, 27).doc("The number of the sample, added to the register.");

    isa.form("PIXLD", 0xefe8, "Reads this pixel's coverage or sample positions.")
        .modifiers(nodes![PROPERTY])
        .operands(nodes![RD, seq![leading(PD.at(45), PT), address(sample)]]);
    isa.form(
        "STP",
        0xeea0,
        "Is thought to set the phase by which texture fetches are grouped. NVIDIA does not document it.",
    )
    .unguarded()
    .modifiers(nodes![flag(".WAIT", 31, "Waits before going on. NVIDIA does not document for what."), PHASE])
    .operands(nodes![number("phase", 20, 27, "The number of the phase.")]);
}

fn primitives(isa: &mut Isa) {
    const REGION: Field = names(
        "region",
        bits(33, 34),
        "The part of the buffer that is read.",
        &[
            (0, "", "the map of vertices"),
            (1, ".PATCH", "the patch"),
            (2, ".PRIM", "the primitive"),
            (3, ".ATTR", "the attributes"),
        ],
    );
    const WIDTH: Field = names(
        "size",
        bits(47, 48),
        "How much is read.",
        &[(0, "", "1 byte"), (1, ".U16", "2 bytes"), (2, ".32", "4 bytes")],
    );
    const ACTION: Field = names(
        "action",
        bits(39, 40),
        "What is done with the strip that is being built.",
        &[
            (1, ".EMIT", "add a vertex"),
            (2, ".CUT", "end the strip"),
            (3, ".EMIT_THEN_CUT", "add a vertex and end the strip"),
        ],
    );
    isa.form("ISBERD", 0xefd0, "Reads the buffer that carries vertices and primitives between shader stages.")
        .modifiers(nodes![OUTPUT, REGION, flag(".SKEW", 31, "Uses the buffer's skewed addressing."), WIDTH])
        .operands(nodes![RD, seq!["[", BASE, "]"]]);
    for v in variants(&[0xfbe0, 0xebe0, 0xf6e0], 0xfff8) {
        isa.form("OUT", v, "Emits a vertex from a geometry shader, or ends a strip. Source b names the stream.")
            .accesses(Access::Fence)
            .modifiers(nodes![ACTION])
            .operands(nodes![RD, RA, v.b(IMM20).uncached()]);
    }
}
