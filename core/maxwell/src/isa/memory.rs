//! Loads, stores and cache control.

use super::codecs::FLIPPED_PREDICATE;
use super::prelude::*;

pub const SIZES: &[Name] = &[
    (0, ".U8", "1 byte, unsigned"),
    (1, ".S8", "1 byte, signed"),
    (2, ".U16", "2 bytes, unsigned"),
    (3, ".S16", "2 bytes, signed"),
    (4, "", "4 bytes"),
    (4, ".32", ""),
    (5, ".64", "8 bytes, in 2 registers"),
    (6, ".128", "16 bytes, in 4 registers"),
    (7, ".U.128", "16 bytes, with a hint that threads share addresses"),
];
const LOAD_SIZE: Field = names("size", bits(48, 50), "How much each thread reads or writes.", SIZES);
pub const SIZE: Field = LOAD_SIZE.with_names(SIZES.split_at(8).0);

pub const LOAD_CACHE: Field = names(
    "cache",
    bits(46, 47),
    "Which caches may keep the data.",
    &[
        (0, "", "all levels"),
        (0, ".CA", ""),
        (1, ".CG", "L2 only"),
        (2, ".CI", "all, for data that does not change"),
        (3, ".CV", "none: fetch it again each time"),
    ],
);
pub const STORE_CACHE: Field = LOAD_CACHE.with_names(&[
    (0, "", "write back"),
    (0, ".WB", ""),
    (1, ".CG", "L2 only"),
    (2, ".CS", "streaming: evict it first"),
    (3, ".WT", "write through"),
]);

/// The result of a sparse access. It is stored inverted, so that zeros mean PT.
pub const SPARSE: Field = PD.at(41).with(&FLIPPED_PREDICATE).doc(
    "The predicate that says whether the access met an unmapped page of a sparse resource. It is stored inverted.",
);

pub const CONSTANT_BYTES: Field =
    offset(20, 35).with(&Integer::SIGNED.either_sign()).doc("The byte offset in the constant bank.");

/// How many registers a value of one of [`SIZES`] takes.
pub fn size_length(size: u64) -> u8 {
    match size {
        5 => 2,
        6 | 7 => 4,
        _ => 1,
    }
}

impl Row {
    fn moves(&mut self, size: Field) -> &mut Row {
        self.spans(&[DATA], size.bits, size_length)
    }
}

pub fn add(isa: &mut Isa) {
    loads_and_stores(isa);
    cache_control(isa);
}

fn loads_and_stores(isa: &mut Isa) {
    const LOCAL_CACHE: Field = LOAD_CACHE.at(44).with_names(&[
        (0, "", "all levels"),
        (1, ".LU", "last use: the line may be dropped"),
        (2, ".CI", "all, for data that does not change"),
        (3, ".CV", "none: fetch it again each time"),
    ]);
    const INDEXING: Field = names(
        "mode",
        bits(44, 45),
        "How the register's value picks the bank and the offset.",
        &[
            (0, "", "it is added to the offset"),
            (1, ".IL", "linear: the offset carries into the bank"),
            (2, ".IS", "segmented: its high half is added to the bank"),
            (3, ".ISL", "segmented, with a limit on the bank"),
        ],
    );
    const UNIFORM: Field = flag(".U", 44, "A hint that neighbouring threads read the same address.");
    let window = || trailing(PP.at(58).doc("A predicate, as LEA sets it, that tells shared memory from the rest."), PT);
    let near = || address(offset(20, 43));

    isa.form("LD", code(0x8000, 0xe000), "Loads from an address that may be in global, local or shared memory.")
        .accesses(Load(Space::Any))
        .moves(SIZE.at(53))
        .pair_if(&[BASE], 52)
        .modifiers(nodes![WIDE_ADDRESS.at(52), LOAD_CACHE.at(56), LOAD_SIZE.at(53)])
        .operands(nodes![RD, seq![address(offset(20, 51)), window()]]);
    isa.form("ST", code(0xa000, 0xe000), "Stores to an address that may be in global, local or shared memory.")
        .accesses(Store(Space::Any))
        .moves(SIZE.at(53))
        .pair_if(&[BASE], 52)
        .modifiers(nodes![WIDE_ADDRESS.at(52), STORE_CACHE.at(56), SIZE.at(53)])
        .operands(nodes![address(offset(20, 51)), seq![DATA, window()]]);
    isa.form("LDG", 0xeed0, "Loads from global memory.")
        .accesses(Load(Space::Global))
        .moves(SIZE)
        .pair_if(&[BASE], 45)
        .modifiers(nodes![WIDE_ADDRESS.at(45), LOAD_CACHE, LOAD_SIZE])
        .operands(nodes![RD, near()]);
    if isa.sm >= Sm::Sm52 {
        isa.form("LDG", Code::from(0xeec8).variant("sparse form"), "Loads from global memory that may be unmapped.")
            .accesses(Load(Space::Global))
            .moves(SIZE)
            .pair_if(&[BASE], 45)
            .modifiers(nodes![WIDE_ADDRESS.at(45), LOAD_CACHE, LOAD_SIZE])
            .operands(nodes![SPARSE, RD, address(offset(20, 39))]);
    }
    isa.form("STG", 0xeed8, "Stores to global memory.")
        .accesses(Store(Space::Global))
        .moves(SIZE)
        .pair_if(&[BASE], 45)
        .modifiers(nodes![WIDE_ADDRESS.at(45), STORE_CACHE, SIZE])
        .operands(nodes![near(), DATA]);
    isa.form("LDL", 0xef40, "Loads from local memory, which is private to the thread.")
        .accesses(Load(Space::Local))
        .moves(SIZE)
        .modifiers(nodes![LOCAL_CACHE, SIZE])
        .operands(nodes![RD, near()]);
    isa.form("STL", 0xef50, "Stores to local memory, which is private to the thread.")
        .accesses(Store(Space::Local))
        .moves(SIZE)
        .modifiers(nodes![STORE_CACHE.at(44), SIZE])
        .operands(nodes![near(), DATA]);
    isa.form("LDS", 0xef48, "Loads from shared memory, which the threads of a block have in common.")
        .on(Shared)
        .accesses(Load(Space::Shared))
        .moves(SIZE)
        .modifiers(nodes![UNIFORM, either![seq![UNIFORM.is(1), SIZE.spelled(4, ".32")], SIZE]])
        .operands(nodes![RD, near()]);
    isa.form("STS", 0xef58, "Stores to shared memory, which the threads of a block have in common.")
        .on(Shared)
        .accesses(Store(Space::Shared))
        .moves(SIZE)
        .modifiers(nodes![SIZE])
        .operands(nodes![near(), DATA]);
    isa.form("LDC", 0xef90, "Loads from a constant bank at an offset that a register may give.")
        .on(Constant)
        .moves(SIZE)
        .modifiers(nodes![SIZE.with_names(&SIZES[..7]), INDEXING])
        .operands(nodes![
            RD,
            constant(BANK.at(36), either![seq![BASE.is(RZ), CONSTANT_BYTES], displaced(BASE, offset(20, 35))])
        ]);
}

fn cache_control(isa: &mut Isa) {
    const OPERATION: Field = names(
        "op",
        bits(0, 3),
        "What is done with the cache line.",
        &[
            (1, ".PF1", "prefetch into L1"),
            (2, ".PF1.5", "prefetch into the cache between L1 and L2"),
            (3, ".PF2", "prefetch into L2"),
            (4, ".WB", "write back"),
            (5, ".IV", "invalidate"),
            (7, ".RS", "reset: invalidate without writing back"),
            (9, ".RSLB", "reset the lines below this one"),
        ],
    );
    const WHOLE: Field = OPERATION.with_names(&[
        (0, ".QRY1", "query L1"),
        (6, ".IVALL", "invalidate every line"),
        (8, ".WBALL", "write back every line"),
    ]);
    const CACHE: Field = names(
        "cache",
        bits(4, 6),
        "The cache that is acted on.",
        &[
            (0, "", "data"),
            (1, ".U", "uniform"),
            (2, ".C", "constant"),
            (3, ".I", "instruction"),
            (4, ".CRS", "call and return stack"),
        ],
    );
    const LOCAL_CACHE: Field =
        CACHE.over(bits(4, 5)).with_names(&[(0, "", "data"), (1, ".CRS", "call and return stack")]);
    const TEXTURE_OPERATION: Field = names(
        "op",
        bits(0, 1),
        "What is dropped from the texture cache.",
        &[(0, ".IVALL", "everything"), (1, ".IVTH", "one texture's lines")],
    );
    let no_address = |offset: Field| seq![BASE.is(RZ), offset.is(0)];

    let far = word_offset(22, 51);
    isa.form("CCTL", code(0xef60, 0xffe0), "Prefetches, writes back or invalidates lines of a cache.")
        .accesses(Access::Fence)
        .pair_if(&[BASE], 52)
        .modifiers(nodes![WIDE_ADDRESS.at(52), CACHE])
        .then(either![
            seq![WHOLE.spelled(0, ".QRY1"), word_address(far)],
            seq![WHOLE.spelled(6, ".IVALL"), no_address(far)],
            seq![OPERATION, " ", word_address(far)],
        ]);
    let near = word_offset(22, 43);
    isa.form("CCTLL", 0xef80, "Prefetches, writes back or invalidates cached lines of local memory.")
        .accesses(Access::Fence)
        .then(either![
            seq![LOCAL_CACHE.spelled(1, ".CRS"), WHOLE.spelled(8, ".WBALL"), no_address(near)],
            seq![LOCAL_CACHE.is(0), WHOLE.spelled(6, ".IVALL"), no_address(near)],
            seq![LOCAL_CACHE.is(0), OPERATION, " ", word_address(near)],
        ]);
    let doc = "Invalidates lines of the texture cache.";
    let index = number("texture", 36, 48, "The index of the texture's handle in a constant bank.");
    isa.form("CCTLT", Code::from(0xebf0).variant("indexed form"), doc).accesses(Access::Fence).then(either![
        seq![TEXTURE_OPERATION.spelled(0, ".IVALL"), index.is(0)],
        seq![TEXTURE_OPERATION.spelled(1, ".IVTH"), " ", index]
    ]);
    isa.form("CCTLT", Code::from(0xebe8).variant("bindless form"), doc)
        .accesses(Access::Fence)
        .modifiers(nodes![TEXTURE_OPERATION.spelled(1, ".IVTH")])
        .operands(nodes![RC.doc("The register that holds the texture's handle.")]);
}

pub const fn word_offset(low: u8, high: u8) -> Field {
    let doc =
        "A signed number of bytes added to the address. It is a multiple of 4, so the low two bits are not stored.";
    offset(low, high).with(const { &Integer::SIGNED.shifted(2) }).doc(doc)
}

pub fn word_address(offset: Field) -> Node {
    seq!["[", indexed(offset, offset.with(const { &Integer::UNSIGNED.shifted(2) })), "]"]
}
