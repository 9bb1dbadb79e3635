//! Atomic operations on global memory, and voting. The spellings are PTX's.

use super::addressing::global;
use super::guard::{CONDITION, forced_flags_out, test};
use super::memory::{ACCESS, VALUE, data};
use super::prelude::*;

const UNSIGNED: &[Name] = &[(6, ".u32", "unsigned, 32 bits")];
const ORDERED: &[Name] = &[(6, ".u32", "unsigned, 32 bits"), (7, ".s32", "signed, 32 bits")];
const SUMMED: &[Name] = &[(6, ".u32", "unsigned, 32 bits"), (7, ".s32", "signed, 32 bits"), (4, ".u64", "64 bits")];
const WORD: &[Name] = &[(6, ".b32", "32 bits"), (6, ".u32", "")];
const SWAPPED: &[Name] = &[(6, ".b32", "32 bits"), (4, ".b64", "64 bits"), (6, ".u32", ""), (4, ".u64", "")];

const EXCHANGE: u64 = 1;
const COMPARE_AND_SWAP: u64 = 2;

/// The operation, its types, and what `atom` and `red` do with it. `red` cannot swap.
const OPERATIONS: [(u64, &str, &[Name], &str, &str); 10] = [
    (0, ".add", SUMMED, "Adds to memory in one step, and gives the old value.", "Adds to memory in one step."),
    (EXCHANGE, ".exch", SWAPPED, "Replaces a value in memory in one step, and gives the old one.", ""),
    (
        COMPARE_AND_SWAP,
        ".cas",
        SWAPPED,
        "Stores the last source if memory equals the one before it, in one step, and gives the old value.",
        "",
    ),
    (
        4,
        ".inc",
        UNSIGNED,
        "Counts memory up in one step, wrapping to 0 after the source, and gives the old value.",
        "Counts memory up in one step, wrapping to 0 after the source.",
    ),
    (
        5,
        ".dec",
        UNSIGNED,
        "Counts memory down in one step, wrapping to the source after 0, and gives the old value.",
        "Counts memory down in one step, wrapping to the source after 0.",
    ),
    (
        6,
        ".max",
        ORDERED,
        "Keeps the greater of memory and the source in one step, and gives the old value.",
        "Keeps the greater of memory and the source in one step.",
    ),
    (
        7,
        ".min",
        ORDERED,
        "Keeps the lesser of memory and the source in one step, and gives the old value.",
        "Keeps the lesser of memory and the source in one step.",
    ),
    (
        10,
        ".and",
        WORD,
        "ANDs bits into memory in one step, and gives the old value.",
        "ANDs bits into memory in one step.",
    ),
    (
        11,
        ".or",
        WORD,
        "ORs bits into memory in one step, and gives the old value.",
        "ORs bits into memory in one step.",
    ),
    (
        12,
        ".xor",
        WORD,
        "XORs bits into memory in one step, and gives the old value.",
        "XORs bits into memory in one step.",
    ),
];

pub fn add(isa: &mut Isa) {
    let wide = |t: Type| (t.width == 64).then(|| needs(Feature::WideAtomics));
    for (operation, name, names, atom, red) in OPERATIONS {
        let types = Types { field: ACCESS.field.doc("The width of the value, and whether it is signed."), ..ACCESS };
        let (types, variant) = (types.with(names), name.trim_start_matches('.'));
        let sources = |t| {
            let replacement = (operation == COMPARE_AND_SWAP).then(|| seq![", ", data(SRC3, t)]);
            seq![data(SRC2, t), replacement, wide(t)]
        };
        isa.form("atom", long(0xd, 7).with(bits(34, 37), operation).variant(variant), atom)
            .modifiers(nodes![name, types.field])
            .typed_operands(types, |t| vec![data(DST, t), global(23), sources(t)])
            .needs(Feature::Atomics);
        if !red.is_empty() {
            isa.form("red", long(0xd, 6).with(bits(34, 37), operation).variant(variant), red)
                .modifiers(nodes![name, types.field])
                .typed_operands(types, |t| vec![global(16), seq![data(VALUE, t), wide(t)]])
                .needs(Feature::Atomics);
        }
    }

    let quorum = names(
        "quorum",
        bits(9, 10),
        "How many of the warp's active threads must pass the test.",
        &[(1, ".any", "at least one"), (2, ".all", "all")],
    );
    let ballot = CONDITION.role(Source).doc("The test that each thread votes with. Here it is no guard.");
    isa.form("vote", long(1, 3), "Sets a predicate by whether any or all threads of the warp pass a test.")
        .guard(None)
        .modifiers(nodes![quorum])
        .operands(nodes![forced_flags_out(), outlined("$p.test", test(ballot))])
        .needs(Feature::Vote);
}
