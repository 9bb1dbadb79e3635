//! Messages to the sampler, the render cache, and the units that manage threads.

use super::{Meaning, SURFACE, number, switch};
use opscope_encoding::{Field, Word, bit, bits, names};

const PRECISION: Field =
    names("ReturnFormat", bit(30), "The size of each value.", &[(0, "", "32 bits"), (1, "", "16 bits")]);

pub fn sampler(descriptor: Word) -> Vec<Field> {
    const TYPE: Field = names(
        "SamplerMessageType",
        bits(12, 16),
        "How the image is looked up, which also fixes the parameters that the payload holds.",
        &[
            (0x00, "sample", "sample"),
            (0x01, "sample_b", "sample with a bias on the level of detail"),
            (0x02, "sample_l", "sample at a given level of detail"),
            (0x03, "sample_c", "sample and compare"),
            (0x04, "sample_d", "sample with given gradients"),
            (0x05, "sample_b_c", "sample with a bias, and compare"),
            (0x06, "sample_l_c", "sample at a given level, and compare"),
            (0x07, "ld", "load one texel, unfiltered"),
            (0x08, "gather4", "gather four texels"),
            (0x09, "lod", "compute the level of detail"),
            (0x0a, "resinfo", "get the surface's size"),
            (0x0b, "info", "get the number of samples"),
            (0x0c, "killpix", "sample, and kill pixels that match the chroma key"),
            (0x10, "gather4_c", "gather four texels and compare"),
            (0x11, "gather4_po", "gather four texels, with an offset for each pixel"),
            (0x12, "gather4_po_c", "gather four texels with an offset for each pixel, and compare"),
            (0x14, "sample_d_c", "sample with given gradients, and compare"),
            (0x16, "sample_min", "sample the minimum"),
            (0x17, "sample_max", "sample the maximum"),
            (0x18, "sample_lz", "sample at level 0"),
            (0x19, "sample_c_lz", "sample at level 0, and compare"),
            (0x1a, "ld_lz", "load one texel at level 0"),
            (0x1c, "ld2dms_w", "load from a multisampled surface, with wide control data"),
            (0x1d, "ld_mcs", "load multisample control data"),
            (0x1e, "ld2dms", "load from a multisampled surface"),
            (0x1f, "ld2ds", "load from a multisampled surface that has no control data"),
        ],
    );
    const MEDIA_TYPE: Field = TYPE.with_names(&[
        (0x00, "sample_unorm", "sample a block of pixels"),
        (0x02, "sample_unorm_killpix", "sample a block, and kill pixels that match the chroma key"),
        (0x08, "deinterlace", "deinterlace video"),
        (0x0a, "sample_unorm_killpix_media", "sample a block for media, and kill pixels that match the chroma key"),
        (0x0b, "sample_8x8", "filter video"),
        (0x0c, "sample_unorm_media", "sample a block for media"),
        (0x1f, "flush", "flush the sampler's cache"),
    ]);
    const SIMD: Field = names(
        "SIMD",
        bits(17, 18).and(29, 29),
        "How many channels the message has. The top bit says that the parameters are 16 bits each.",
        &[
            (0, "", "SIMD4x2, or SIMD8 with derivatives"),
            (1, "", "SIMD8"),
            (2, "", "SIMD16"),
            (3, "", "SIMD32/64"),
            (5, "", "SIMD8, with 16-bit parameters"),
            (6, "", "SIMD16, with 16-bit parameters"),
        ],
    );
    const STATE: Field = number(
        "SamplerIndex",
        bits(8, 11),
        &Meaning(|index| format!("sampler {index}")),
        "The entry of the sampler table that gives the filter and the wrapping.",
    );
    vec![if SIMD.bits.get(descriptor) == 3 { MEDIA_TYPE } else { TYPE }, SIMD, PRECISION, STATE, SURFACE]
}

pub fn render_cache(descriptor: Word) -> Vec<Field> {
    const WRITE: u64 = 12;
    const TYPE: Field = names(
        "MessageType",
        bits(14, 17),
        "Whether pixels are written or read.",
        &[(WRITE, "", "render target write"), (13, "", "render target read")],
    );
    const READ_SHAPE: Field = names(
        "Subop",
        bits(8, 10),
        "How many pixels there are, and how their colours are given.",
        &[(0, "", "SIMD16"), (1, "", "SIMD8")],
    );
    const WRITE_SHAPE: Field = READ_SHAPE.with_names(&[
        (0, "", "SIMD16"),
        (1, "", "SIMD16, all with one colour"),
        (2, "", "SIMD8 with two sources, low half"),
        (3, "", "SIMD8 with two sources, high half"),
        (4, "", "SIMD8"),
    ]);
    const PER_SAMPLE: Field = switch("PerSamplePS", 13, "Whether the message is for one sample of each pixel.");
    const LAST: Field = switch("LastRenderTargetSelect", 12, "Whether this is the last write for these pixels.");
    const SLOTS: Field = names(
        "SlotGroupSelect",
        bit(11),
        "Which half of a 32-pixel thread the message is for.",
        &[(0, "", "pixels 0 to 15"), (1, "", "pixels 16 to 31")],
    );
    let own: &[Field] = if TYPE.bits.get(descriptor) == WRITE { &[LAST, WRITE_SHAPE] } else { &[READ_SHAPE] };
    [&[TYPE, PRECISION.named("DataSize"), PER_SAMPLE, SLOTS], own, &[SURFACE]].concat()
}

pub const GATEWAY: &[Field] = &[names(
    "GatewayOpcode",
    bits(0, 2),
    "What is asked of the unit that lets threads signal one another.",
    &[
        (0, "", "open a gateway"),
        (1, "", "close a gateway"),
        (2, "", "forward a message"),
        (3, "", "get the timestamp"),
        (4, "", "barrier"),
        (5, "", "update a gateway's state"),
        (6, "", "read or write a device register"),
    ],
)];

pub const RETURN_BUFFER: &[Field] = &[
    names(
        "URBOpcode",
        bits(0, 3),
        "What is done to the buffer that passes vertices between shader stages.",
        &[
            (0, "", "URB hword write"),
            (1, "", "URB oword write"),
            (2, "", "URB hword read"),
            (3, "", "URB oword read"),
            (4, "", "URB atomic store"),
            (5, "", "URB atomic increment"),
            (6, "", "URB atomic add"),
            (7, "", "URB dword write"),
            (8, "", "URB dword read"),
        ],
    ),
    switch("PerSlotOffsetPresent", 17, "Whether the payload adds an offset for each channel."),
    switch("ChannelMaskEnable", 15, "For a dword write, whether the payload has a mask of the dwords to write."),
    number(
        "GlobalUrbOffset",
        bits(4, 14),
        &Meaning(|offset| offset.to_string()),
        "An offset into the entry for all channels. Dword messages count it in steps of 16 bytes.",
    ),
];

pub const SPAWNER: &[Field] = &[
    names(
        "Opcode",
        bit(0),
        "Whether a thread ends or a new one starts.",
        &[(0, "", "end of thread"), (1, "", "spawn a thread")],
    ),
    names(
        "RequestType",
        bit(1),
        "What kind of thread sends the message.",
        &[(0, "", "a root thread"), (1, "", "a child thread")],
    ),
    KEEPS_ENTRY,
];
pub const KEEPS_ENTRY: Field =
    switch("ResourceSelect", 4, "At the end of a thread, whether its entry in the return buffer is kept.");
