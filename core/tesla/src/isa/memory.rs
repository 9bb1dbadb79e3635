//! Loads and stores. decuda calls them all `mov`.

use super::addressing::{Address, BANK, global};
use super::guard::forced_flags_out;
use super::prelude::*;

/// The register's type, then the memory's.
const LOADED: Types = types(
    bits(46, 47).and(58, 58),
    "How much is read from memory, and whether it goes to a whole register or a half.",
    &[
        (0, ".b16.b8", "a byte, to a half register"),
        (1, ".u16", "16 bits, to a half register"),
        (2, ".s16", "16 signed bits, to a half register"),
        (3, ".b16.b32", "32 bits, to a half register"),
        (4, ".b32.b8", "a byte, with zeros above"),
        (5, ".u32.u16", "16 bits, with zeros above"),
        (6, ".s32.s16", "16 bits, with the sign extended"),
        (7, ".b32", "32 bits"),
        (0, ".u16.u8", ""),
        (1, ".b16", ""),
        (1, ".b16.b16", ""),
        (1, ".u16.u16", ""),
        (2, ".s16.s16", ""),
        (4, ".u32.u8", ""),
        (5, ".b32.b16", ""),
        (5, ".b32.u16", ""),
        (6, ".b32.s16", ""),
        (7, ".u32", ""),
        (7, ".s32", ""),
        (7, ".f32", ""),
        (7, ".b32.b32", ""),
        (7, ".u32.u32", ""),
    ],
);
const LOADED_WORD: u64 = 7;
const LOCKED: &[Name] = &[(0, ".b16.b32", "to a half register"), (1, ".b32", "32 bits"), (1, ".u32", "")];

/// The memory's type, then the register's.
const STORED: Types = types(
    bit(53).and(58, 58),
    "How much is written to memory, and whether it comes from a whole register or a half.",
    &[
        (0, ".b16", "16 bits, from a half register"),
        (1, ".b16.b32", "16 bits, from a whole register"),
        (2, ".b32.b16", "32 bits, from a half register"),
        (3, ".b32", "32 bits"),
        (0, ".u16", ""),
        (0, ".s16", ""),
        (0, ".b16.b16", ""),
        (3, ".u32", ""),
        (3, ".s32", ""),
        (3, ".f32", ""),
        (3, ".b32.b32", ""),
    ],
);
const STORED_BYTE: Types = types(
    bit(53),
    "Whether the byte comes from a whole register or a half.",
    &[(0, ".b8.b16", "a half register"), (1, ".b8.b32", "a whole register"), (0, ".u8.u16", ""), (1, ".u8.u32", "")],
);

pub const ACCESS: Types = types(
    bits(53, 55),
    "How much is moved. Less than 32 bits still uses a whole register, and more uses a run of them.",
    &[
        (0, ".u8", "a byte, loaded with zeros above"),
        (1, ".s8", "a byte, loaded with the sign extended"),
        (2, ".u16", "16 bits, loaded with zeros above"),
        (3, ".s16", "16 bits, loaded with the sign extended"),
        (4, ".b64", "64 bits"),
        (5, ".b128", "128 bits"),
        (6, ".u32", "32 bits"),
        (7, ".s32", "32 bits, signed"),
        (0, ".b8", ""),
        (2, ".b16", ""),
        (4, ".u64", ""),
        (4, ".f64", ""),
        (6, ".b32", ""),
        (6, ".f32", ""),
    ],
);

/// A store keeps its value in the field that otherwise holds the destination.
pub const VALUE: Field = DST.named("value").role(Source).doc("The register that holds the value for memory.");

/// A register for an access of this type.
pub fn data(field: Field, access: Type) -> Node {
    register(field, Type { width: access.width.max(32), ..access }).into()
}

pub fn add(isa: &mut Isa) {
    constant_and_shared(isa);
    super::movement::copy(isa, true);
    local_and_global(isa);
}

fn constant_and_shared(isa: &mut Isa) {
    let load = |source: fn(u32) -> Node| {
        LOADED.each_suffix(|suffix| seq![result(Type::first_in(suffix)), ", ", source(Type::last_in(suffix).width)])
    };
    let shared = |width| Address::full(width).shared(width);
    isa.form("mov", long(1, 1).variant("load from c[]"), "Loads from constant memory.")
        .modifiers(nodes![LOADED.field])
        .then(seq![" ", load(|width| seq![outlined("c0", BANK), Address::full(width).within("[")])]);

    // `mov.b32` with an address that the plain move can hold is that move, so this load is then `mov.u32`.
    let is_within_move = |step_and_offset: u64| match (step_and_offset & 1, step_and_offset >> 1) {
        (0, offset) => offset < 32,
        (_, offset) => offset < 16,
    };
    let near_word = seq![require(bit(25).and(9, 22), is_within_move, ""), LOADED.field.spelled(LOADED_WORD, ".u32")];
    isa.form("mov", long(1, 2).variant("load from s[]"), "Loads from anywhere in the block's shared memory.")
        .modifiers(nodes![either![near_word, LOADED.field]])
        .then(seq![" ", load(shared)])
        .needs(Feature::SharedLoad);
    let (code, width) = (long(1, 2).with(bit(55), 1).with(bits(46, 47), 3), WIDTH.with(LOCKED));
    let doc = "Tries to lock a word of shared memory and loads it. The predicate tells whether the lock was won.";
    isa.form("mov", code.variant("load and lock"), doc)
        .modifiers(nodes![".atom", width.field])
        .then(seq![
            " ",
            forced_flags_out(),
            "|",
            width.each_suffix(|suffix| result(Type::first_in(suffix))),
            ", ",
            shared(32)
        ])
        .needs(Feature::Locks);

    let unlock = flag(".atom", 55, "Releases the lock that a `mov.atom` load took on this word.").named("unlock");
    let is_word = require(bit(58), |is_word| is_word == 1, "only a 32-bit store can release a lock");
    let unlock = either![unlock.is(0), seq![unlock.spelled(1, ".atom"), is_word, needs(Feature::Locks)]];
    let store = |suffix| {
        let width = Type::first_in(suffix).width;
        let value = register(SRC3.named("value").doc(VALUE.doc), Type::last_in(suffix));
        seq![Address::full(width).role(Destination).shared(width), ", ", value]
    };
    isa.form("mov", long(0, 7).with(bit(54), 1).variant("byte store to s[]"), "Stores a byte to shared memory.")
        .modifiers(nodes![STORED_BYTE.field])
        .then(seq![" ", STORED_BYTE.each_suffix(store)]);
    isa.form("mov", long(0, 7).with(bit(54), 0).variant("store to s[]"), "Stores to the block's shared memory.")
        .modifiers(nodes![unlock, STORED.field])
        .then(seq![" ", STORED.each_suffix(store)]);
}

fn local_and_global(isa: &mut Isa) {
    let access = || nodes![ACCESS.suffix(2)];
    isa.form("mov", long(0xd, 2).variant("load from l[]"), "Loads from the thread's own local memory.")
        .modifiers(access())
        .typed_operands(ACCESS, |t| vec![data(DST, t), Address::local(t.width).within("l[")]);
    isa.form("mov", long(0xd, 3).variant("store to l[]"), "Stores to the thread's own local memory.")
        .modifiers(access())
        .typed_operands(ACCESS, |t| vec![Address::local(t.width).role(Destination).within("l["), data(VALUE, t)]);
    isa.form("mov", long(0xd, 4).variant("load from g[]"), "Loads from global memory, at the address in a register.")
        .modifiers(access())
        .typed_operands(ACCESS, |t| vec![data(DST, t), global(16)]);
    isa.form("mov", long(0xd, 5).variant("store to g[]"), "Stores to global memory, at the address in a register.")
        .modifiers(access())
        .typed_operands(ACCESS, |t| vec![global(16), data(VALUE, t)]);

    let reason = "Local memory cannot be addressed by a `$r` register: its number is taken as a fixed address.";
    let numbered = || seq![SRC1.owns("l["), SRC1, "]"];
    isa.misleading("mov", long(0xd, 2), reason)
        .modifiers(access())
        .typed_operands(ACCESS, |t| vec![data(DST, t), numbered()]);
    isa.misleading("mov", long(0xd, 3), reason)
        .modifiers(access())
        .typed_operands(ACCESS, |t| vec![numbered(), data(VALUE, t)]);
}
