//! Texture sampling and queries.

use super::codecs::REGISTER;
use super::float::NO_DIVERGENCE;
use super::prelude::*;
use crate::control::REUSE_BIT;
use opscope_encoding::codec::Register;

const RESULT: Field = RD.doc("The first of the registers that receive the result.");
const COORDINATES: Field = RA.doc("The first of the registers that hold the coordinates.");
const ARGUMENTS: Field =
    RB.doc("The first of the registers that hold further arguments, such as a level or an offset.");
const INDEX: Field = number("texture", 36, 48, "Where the texture's handle is in a constant bank, counted in words.");
const CHANNELS: Field =
    number("mask", 31, 34, "The channels that are returned: 1 is red, 2 green, 4 blue and 8 alpha.");
const SPARSE: Field = PD.at(51).doc("The predicate that says whether a texel of a sparse texture was unmapped.");

const SHAPE: Field = names(
    "shape",
    bits(28, 30),
    "The shape of the texture.",
    &[
        (0, "1D", ""),
        (1, "ARRAY_1D", "an array of 1D textures"),
        (2, "2D", ""),
        (3, "ARRAY_2D", "an array of 2D textures"),
        (4, "3D", ""),
        (5, "ARRAY_3D", "an array of 3D textures"),
        (6, "CUBE", "a cube map"),
        (7, "ARRAY_CUBE", "an array of cube maps"),
    ],
);
const LEVEL: Field = names(
    "lod",
    bits(55, 57),
    "How the mipmap level is chosen.",
    &[
        (0, "", "from the quad's derivatives"),
        (1, ".LZ", "level 0"),
        (2, ".LB", "from the derivatives, plus a bias"),
        (3, ".LL", "given in a register"),
        (6, ".LBA", "with a bias, averaged over the quad"),
        (7, ".LLA", "given, averaged over the quad"),
    ],
);
const CHANNEL: Field = names(
    "channel",
    bits(56, 57),
    "The channel that is gathered from each of the four texels.",
    &[(0, ".R", "red"), (1, ".G", "green"), (2, ".B", "blue"), (3, ".A", "alpha")],
);
/// On texture instructions, two of the control slot's reuse bits have this meaning instead.
pub const PHASE: Field = names(
    "phase",
    bits(REUSE_BIT, REUSE_BIT + 1),
    "How the fetch is grouped with those near it.",
    &[(0, "", "no hint"), (1, ".T", ""), (2, ".P", "")],
);
const OFFSET: Field = flag(".AOFFI", 35, "Adds whole-texel offsets from a register to the coordinates.");
const DEPTH_COMPARE: Field = flag(".DC", 50, "Compares the texels with a reference depth, as a shadow map needs.");
const LEVEL_CLAMP: Field = flag(".LC", 58, "Clamps the mipmap level to a value from a register.");
const NO_DEPENDENCY: Field =
    flag(".NODEP", 49, "Says that no later derivative needs the result, so helper threads may skip it.");
const CONVERGED: Field = NO_DIVERGENCE.at(35);

/// Whether the texture is named by an index in the instruction or, with `.B`, by a handle in a register.
#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Indexed,
    Bindless,
}

impl Binding {
    fn both(indexed: Code, bindless: Code) -> [(Binding, Code); 2] {
        [(Binding::Indexed, indexed.variant("indexed form")), (Binding::Bindless, bindless.variant("bindless form"))]
    }

    fn modifier(self) -> Option<&'static str> {
        (self == Binding::Bindless).then_some(".B")
    }

    fn index(self) -> Node {
        if self == Binding::Indexed { INDEX.into() } else { either!["0x0", "0"] }
    }

    /// `field`, which the bindless form keeps at `low`, in the room that the index leaves.
    fn moved(self, field: Field, low: u8) -> Field {
        if self == Binding::Indexed { field } else { field.at(low) }
    }

    fn operands(self, sm: Sm, sources: Node) -> Vec<Node> {
        let sparse = if sm == Sm::Sm50 { SPARSE.is(PT) } else { leading(SPARSE, PT) };
        nodes![seq![sparse, RESULT], sources, self.index(), SHAPE, CHANNELS]
    }
}

fn coordinates(shape: u64) -> u8 {
    [1, 2, 2, 3, 3, 4, 3, 4][shape as usize & 7]
}

impl Row {
    fn returns_channels(&mut self) -> &mut Row {
        self.spans(&[RESULT], CHANNELS.bits, |mask| mask.count_ones() as u8)
    }

    fn fetches(&mut self) -> &mut Row {
        self.returns_channels().spans(&[COORDINATES], SHAPE.bits, coordinates)
    }

    /// The further arguments are a bindless handle, and one register for each of these bits that is set.
    fn takes(&mut self, binding: Binding, positions: [u32; 3]) -> &mut Row {
        let [a, b, c] = positions.map(|position| position as u8);
        let length: fn(u64) -> u8 = match binding {
            Binding::Indexed => |set| set.count_ones().max(1) as u8,
            Binding::Bindless => |set| set.count_ones() as u8 + 1,
        };
        self.spans(&[ARGUMENTS], bit(a).and(b, b).and(c, c), length)
    }
}

fn sources() -> Node {
    seq![COORDINATES, trailing(ARGUMENTS, RZ)]
}

fn both_sources() -> Node {
    seq![COORDINATES, ", ", ARGUMENTS]
}

pub fn add(isa: &mut Isa) {
    fetches(isa);
    queries(isa);
    scalar_fetches(isa);
}

fn fetches(isa: &mut Isa) {
    const GATHER_OFFSET: Field = names(
        "offset",
        bits(54, 55),
        "How offsets from a register move the four texels.",
        &[(0, "", "none"), (1, ".AOFFI", "one offset for all"), (2, ".PTP", "one offset each")],
    );
    const FETCH_LEVEL: Field =
        LEVEL.over(bit(55)).with_names(&[(0, ".LZ", "level 0"), (1, ".LL", "given in a register")]);
    const MULTISAMPLE: Field = flag(".MS", 50, "Reads one sample of a multisampled texture.");
    const CLAMP: Field = flag(".CL", 54, "Clamps the coordinates to the texture's edge.");
    let sm = isa.sm;
    let level_clamp = |clamp: Field| if sm == Sm::Sm50 { clamp.is(0) } else { clamp.into() };

    for (b, code) in Binding::both(code(0xc000, 0xf800), code(0xde80, 0xffc0)) {
        let (level, clamp, offset) =
            (b.moved(LEVEL, 37), level_clamp(b.moved(LEVEL_CLAMP, 40)), b.moved(OFFSET.at(54), 36));
        isa.form("TEX", code, "Samples a texture, with filtering.")
            .fetches()
            .takes(b, [level.bits.first() + 1, offset.bits.first(), 50])
            .modifiers(nodes![b.modifier(), level, clamp, offset, DEPTH_COMPARE, CONVERGED, NO_DEPENDENCY, PHASE])
            .operands(b.operands(sm, sources()));
    }
    for (b, code) in Binding::both(code(0xc800, 0xfc00), code(0xdec0, 0xffc0)) {
        let (channel, offset) = (b.moved(CHANNEL, 38), b.moved(GATHER_OFFSET, 36));
        let no_clamp = (b == Binding::Bindless).then(|| LEVEL_CLAMP.at(40).is(0));
        isa.form("TLD4", code, "Gathers one channel from each of the four texels that filtering would blend.")
            .fetches()
            .takes(b, [offset.bits.first(), offset.bits.first() + 1, 50])
            .modifiers(nodes![
                channel,
                b.modifier(),
                no_clamp,
                offset,
                DEPTH_COMPARE,
                (sm < Sm::Sm60).then_some(CONVERGED),
                NO_DEPENDENCY,
                PHASE
            ])
            .operands(b.operands(sm, sources()));
    }
    for (b, code) in Binding::both(code(0xdc00, 0xff00), code(0xdd00, 0xff00)) {
        isa.form("TLD", code, "Reads one texel by its integer coordinates, with no filtering.")
            .fetches()
            .takes(b, [55, 35, 50])
            .modifiers(nodes![b.modifier(), FETCH_LEVEL, OFFSET, MULTISAMPLE, CLAMP, NO_DEPENDENCY, PHASE])
            .operands(b.operands(sm, sources()));
    }
    for (b, code) in Binding::both(code(0xde00, 0xffc0), code(0xde40, 0xffc0)) {
        isa.form("TXD", code, "Samples a texture, with derivatives that registers give.")
            .returns_channels()
            .spans(
                &[RA],
                SHAPE.bits,
                if b == Binding::Indexed { coordinates } else { |shape| (coordinates(shape) + 1).min(4) },
            )
            .spans(&[RB], SHAPE.bits, |shape| if shape < 2 { 2 } else { 4 })
            .modifiers(nodes![b.modifier(), level_clamp(LEVEL_CLAMP.at(50)), OFFSET, NO_DEPENDENCY, PHASE])
            .operands(b.operands(sm, both_sources()));
    }
}

fn queries(isa: &mut Isa) {
    const QUERY: Field = names(
        "query",
        bits(22, 27),
        "What is asked about the texture or its sampler.",
        &[
            (1, "TEX_HEADER_DIMENSION", "its size"),
            (2, "TEX_HEADER_TEXTURE_TYPE", "its type and sample count"),
            (5, "TEX_HEADER_SAMPLER_POS", "a sample's position"),
            (16, "TEX_SAMPLER_FILTER", "the filter"),
            (18, "TEX_SAMPLER_LOD", "the limits on level of detail"),
            (20, "TEX_SAMPLER_WRAP", "the wrap modes"),
            (22, "TEX_SAMPLER_BORDER_COLOR", "the border colour"),
        ],
    );
    /// nvdisasm prints the other even queries as half their value.
    const UNNAMED_QUERY: Field = QUERY.at(23).over(bits(23, 27)).with(&Register::new("a number", "", 32, &[]));
    const EVEN: Field =
        flag("", 22, "The low bit of the query, which is zero in those that have no name.").named("odd");

    for (b, code) in Binding::both(0xdf58.into(), 0xdf60.into()) {
        isa.form("TMML", code, "Finds the mipmap level that sampling at these coordinates would use.")
            .fetches()
            .modifiers(nodes![b.modifier(), ".LOD", CONVERGED, NO_DEPENDENCY, PHASE])
            .operands(nodes![
                RESULT,
                if b == Binding::Indexed { COORDINATES.into() } else { sources() },
                b.index(),
                SHAPE,
                CHANNELS
            ]);
    }
    isa.form("TXA", 0xdf40, "Reads a texture for anti-aliasing. NVIDIA does not document the details.")
        .returns_channels()
        .modifiers(nodes![CONVERGED, NO_DEPENDENCY, PHASE])
        .operands(nodes![RESULT, COORDINATES, INDEX, CHANNELS]);
    for (b, code) in Binding::both(0xdf48.into(), 0xdf50.into()) {
        let is_unnamed = |query: u64| query.is_multiple_of(2) && matches!(query, 6..16 | 24..);
        let unnamed =
            seq![require(QUERY.bits, is_unnamed, "this query is illegal, or has a name"), EVEN.is(0), UNNAMED_QUERY];
        isa.form("TXQ", code, "Asks for a texture's size or another of its properties.")
            .returns_channels()
            .modifiers(nodes![b.modifier(), NO_DEPENDENCY, PHASE])
            .operands(nodes![RESULT, RA, either![unnamed, QUERY], b.index(), CHANNELS]);
    }
}

const SECOND_RESULT: Field =
    field("Rd2", bits(28, 35), Destination, &REGISTER, "The first register for a third and a fourth channel.");

/// A value of the mode field, the modifiers and the shape that it stands for, and its meaning.
macro_rules! modes {
    ($(($value:expr, $modifiers:expr, $shape:expr, $meaning:expr)),* $(,)?) => {
        [&[$(($value, $modifiers, $meaning)),*], &[$(($value, $shape, $meaning)),*]]
    };
}

const MODE_BITS: Bits = bits(53, 56);

const SAMPLE_MODES: [&[Name]; 2] = modes![
    (0, ".LZ", "1D", "1D, level 0"),
    (1, "", "2D", "2D"),
    (2, ".LZ", "2D", "2D, level 0"),
    (3, ".LL", "2D", "2D, given level"),
    (4, ".DC", "2D", "2D, depth compare"),
    (5, ".LL.DC", "2D", "2D, given level, depth compare"),
    (6, ".LZ.DC", "2D", "2D, level 0, depth compare"),
    (7, "", "ARRAY_2D", "2D array"),
    (8, ".LZ", "ARRAY_2D", "2D array, level 0"),
    (9, ".LZ.DC", "ARRAY_2D", "2D array, level 0, depth compare"),
    (10, "", "3D", "3D"),
    (11, ".LZ", "3D", "3D, level 0"),
    (12, "", "CUBE", "cube map"),
    (13, ".LL", "CUBE", "cube map, given level"),
];

const LOAD_MODES: [&[Name]; 2] = modes![
    (0, ".LZ", "1D", "1D, level 0"),
    (1, ".LL", "1D", "1D, given level"),
    (2, ".LZ", "2D", "2D, level 0"),
    (4, ".LZ.AOFFI", "2D", "2D, level 0, with offsets"),
    (5, ".LL", "2D", "2D, given level"),
    (6, ".LZ.MS", "2D", "2D, multisampled"),
    (7, ".LZ", "3D", "3D, level 0"),
    (8, ".LZ", "ARRAY_2D", "2D array, level 0"),
    (12, ".LL.AOFFI", "2D", "2D, given level, with offsets"),
];

/// Short forms whose registers need not be next to each other.
fn scalar_fetches(isa: &mut Isa) {
    const FEW_CHANNELS: Field = names(
        "channels",
        bits(50, 52),
        "The channels that are returned.",
        &[
            (0, "R", ""),
            (1, "G", ""),
            (2, "B", ""),
            (3, "A", ""),
            (4, "RG", ""),
            (5, "RA", ""),
            (6, "GA", ""),
            (7, "BA", ""),
        ],
    );
    const MANY_CHANNELS: Field =
        FEW_CHANNELS.with_names(&[(0, "RGB", ""), (1, "RGA", ""), (2, "RBA", ""), (3, "GBA", ""), (4, "RGBA", "")]);
    const PRECISIONS: &[Name] = &[
        (2, "", "32-bit floats"),
        (0, ".F16", "16-bit floats, two to a register"),
        (1, ".F16.RTZ", "16-bit floats, rounded toward zero"),
    ];

    let precisions = &PRECISIONS[..match isa.sm {
        Sm::Sm50 => 1,
        Sm::Sm52 | Sm::Sm53 => 2,
        _ => 3,
    }];
    // For each mode, whether the first and the second source are pairs of registers.
    type Lengths = [fn(u64) -> u8; 2];
    let sampled: Lengths = [|mode| pair(u64::from(mode >= 3)), |mode| pair(u64::from(matches!(mode, 5 | 9 | 13)))];
    let loaded: Lengths =
        [|mode| pair(u64::from(matches!(mode, 4..=7 | 12))), |mode| pair(u64::from(matches!(mode, 8 | 12)))];
    for (mnemonic, value, modes, [first, second], doc) in [
        (
            "TEXS",
            0xd000,
            SAMPLE_MODES,
            sampled,
            "Samples a texture in one of the common ways, with more freedom in its registers.",
        ),
        (
            "TLDS",
            0xd200,
            LOAD_MODES,
            loaded,
            "Reads one texel in one of the common ways, with more freedom in its registers.",
        ),
    ] {
        let [modifiers, shape] = modes.map(|modes| {
            let mode =
                names("mode", MODE_BITS, "The shape of the texture and the way it is read, in one number.", modes);
            either(modes.iter().map(|&(value, text, _)| mode.spelled(value, text)))
        });
        let rule = "three or four channels need a register as the first operand, and one or two need RZ";
        let channels = either![
            seq![require(SECOND_RESULT.bits, |register| register == RZ, rule), FEW_CHANNELS],
            seq![require(SECOND_RESULT.bits, |register| register != RZ, rule), MANY_CHANNELS],
        ];

        for &(precision, text, meaning) in precisions {
            isa.form(mnemonic, code(value | (precision as u16) << 10, 0xfe00).variant(meaning), doc)
                .spans(&[RA], MODE_BITS, first)
                .spans(&[RB], MODE_BITS, second)
                .spans(if precision == 2 { &[RD] } else { &[] }, bits(50, 52).and(28, 35), |channels| {
                    1 + u8::from(channels >> 3 != RZ || channels & 4 != 0)
                })
                .spans(if precision == 2 { &[SECOND_RESULT] } else { &[] }, bit(52), pair)
                .modifiers(nodes![text, modifiers.clone(), NO_DEPENDENCY, PHASE])
                .operands(nodes![SECOND_RESULT, RESULT, sources(), INDEX, shape.clone(), channels.clone()]);
        }
    }
    for (value, &(_, text, meaning)) in [0xdf00, 0xdf80, 0xdfc0].into_iter().zip(precisions) {
        isa.form("TLD4S", code(value, 0xffc0).variant(meaning), "Gathers one channel of four texels of a 2D texture.")
            .spans(if text.is_empty() { &[RD, SECOND_RESULT] } else { &[] }, bit(0), |_| 2)
            .spans(&[RA], bits(50, 51), |extras| 1 + u8::from(extras != 0))
            .spans(&[RB], bits(50, 51), |extras| 1 + u8::from(extras == 3))
            .modifiers(nodes![text, CHANNEL.at(52), OFFSET.at(51), DEPTH_COMPARE, NO_DEPENDENCY, PHASE])
            .operands(nodes![SECOND_RESULT, RESULT, both_sources(), INDEX]);
    }
}
