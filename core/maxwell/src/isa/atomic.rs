//! Read-modify-write operations that no other thread can come between.

use super::codecs::FollowingRegister;
use super::memory::{SPARSE, word_address, word_offset};
use super::prelude::*;

const OPERATIONS: &[Name] = &[
    (0, ".ADD", "add"),
    (1, ".MIN", "keep the smaller"),
    (2, ".MAX", "keep the larger"),
    (3, ".INC", "count up, wrapping to 0 past the operand"),
    (4, ".DEC", "count down, wrapping to the operand"),
    (5, ".AND", "bitwise and"),
    (6, ".OR", "bitwise or"),
    (7, ".XOR", "bitwise exclusive or"),
    (8, ".EXCH", "replace"),
    (10, ".SAFEADD", "add to a queue's pointer only if there is room"),
];
const GLOBAL_OPERATION: Field = names("op", bits(52, 55), "How the value in memory is changed.", OPERATIONS);
pub const OPERATION: Field = GLOBAL_OPERATION.with_names(OPERATIONS.split_at(9).0);
pub const OLD_VALUE: Field = RD.doc("The register that receives the value that memory held before.");
pub const OPERAND: Field = RB.doc("The register that holds the operand.");

/// Type 4 changed its meaning with each level.
const fn types(fourth: Name) -> [Name; 8] {
    [
        (0, "", "unsigned, 32 bits"),
        (0, ".U32", ""),
        (1, ".S32", "signed, 32 bits"),
        (2, ".U64", "unsigned, 64 bits"),
        (3, ".F32.FTZ.RN", "32-bit float"),
        fourth,
        (5, ".S64", "signed, 64 bits"),
        (6, ".F64.RN", "64-bit float"),
    ]
}

fn data_type(sm: Sm) -> Field {
    let types: &[Name] = match sm {
        Sm::Sm50 => const { &types((4, ".U128", "128 bits")) }.split_at(7).0,
        Sm::Sm52 | Sm::Sm53 => const { &types((4, ".F16x2.FTZ.RN", "two 16-bit floats")) }.split_at(7).0,
        _ => const { &types((4, ".F16x2.RN", "two 16-bit floats")) },
    };
    names("type", bits(49, 51), "The type of the value in memory.", types)
}

const WIDE: Field = flag(".64", 49, "Compares and swaps 64 bits instead of 32.");

/// The value to compare with and the value to store, of which one field names both.
fn compare_and_swap(low: u8, wide: Field) -> Node {
    let pairing = names(
        "pair",
        bits(low, low + 1),
        "Where the value to compare with and the value to store are.",
        &[
            (0, "", "in Rb and the register after it"),
            (1, "", "compare with Rb, store zero"),
            (2, "", "compare with zero, store Rb"),
        ],
    );
    let first = RB.doc("The register that holds the value to compare with. The value to store is in the next one.");
    let second = either![
        seq![wide.is(0), first.with(&FollowingRegister(1))],
        seq![wide.is(1), first.with(&FollowingRegister(2))]
    ];
    let not_zero =
        || require(RB.bits, |register| register != RZ, "two zeros are written with RZ as the value to compare with");
    let zero = |value| pairing.spelled(value, "RZ");
    either![
        seq![pairing.is(0), first, ", ", second],
        seq![OPERAND, ", ", zero(1)],
        seq![not_zero(), zero(2), ", ", OPERAND]
    ]
}

fn type_length(data_type: u64) -> u8 {
    1 + u8::from(matches!(data_type, 2 | 5 | 6))
}

impl Row {
    /// The address is generic, so it may lie in shared memory too.
    fn global_atomic(&mut self) -> &mut Row {
        self.accesses(Store(Space::Any)).pair_if(&[BASE], 48)
    }
}

pub fn add(isa: &mut Isa) {
    global(isa);
    shared(isa);
}

fn global(isa: &mut Isa) {
    let (data_type, at) = (data_type(isa.sm), || address(offset(28, 47)));
    let doc = "Changes a value in global memory in one step, and returns the old value.";
    let swap_doc = "Replaces a value in global memory if it equals another, in one step, and returns the old value.";
    isa.form("ATOM", code(0xed00, 0xff00), doc)
        .global_atomic()
        .spans(&[RD, RB], data_type.bits, type_length)
        .modifiers(nodes![WIDE_ADDRESS, GLOBAL_OPERATION, data_type])
        .operands(nodes![OLD_VALUE, at(), OPERAND]);
    isa.form("ATOM", code(0xeef0, 0xfff0).variant("compare and swap"), swap_doc)
        .global_atomic()
        .pair_if(&[RD, RB], 49)
        .modifiers(nodes![WIDE_ADDRESS, ".CAS", WIDE])
        .operands(nodes![OLD_VALUE, at(), compare_and_swap(50, WIDE)]);
    if isa.sm >= Sm::Sm52 {
        let bare =
            || seq!["[", BASE, require(BASE.bits, |base| base != RZ, "this form needs an address register"), "]"];
        isa.form("ATOM", code(0xee60, 0xfff0).variant("sparse form"), doc)
            .global_atomic()
            .spans(&[RD, RB], data_type.bits, type_length)
            .modifiers(nodes![WIDE_ADDRESS, GLOBAL_OPERATION.at(44), data_type])
            .operands(nodes![SPARSE, OLD_VALUE, bare(), OPERAND]);
        isa.form("ATOM", code(0xee70, 0xfff0).variant("sparse compare and swap"), swap_doc)
            .global_atomic()
            .pair_if(&[RD, RB], 49)
            .modifiers(nodes![WIDE_ADDRESS, ".CAS", WIDE])
            .operands(nodes![SPARSE, OLD_VALUE, bare(), compare_and_swap(50, WIDE)]);
    }
    isa.form("RED", 0xebf8, "Changes a value in global memory in one step, and returns nothing.")
        .global_atomic()
        .spans(&[DATA], data_type.bits.at(20), type_length)
        .modifiers(nodes![WIDE_ADDRESS, OPERATION.over(bits(23, 25)), data_type.at(20)])
        .operands(nodes![at(), DATA]);
}

fn shared(isa: &mut Isa) {
    const TYPE: Field = names(
        "type",
        bits(28, 29),
        "The type of the value in memory.",
        &[
            (0, "", "unsigned, 32 bits"),
            (0, ".U32", ""),
            (1, ".S32", "signed, 32 bits"),
            (2, ".U64", "unsigned, 64 bits"),
            (3, ".S64", "signed, 64 bits"),
        ],
    );
    let at = || word_address(word_offset(30, 51));
    isa.form("ATOMS", code(0xec00, 0xff00), "Changes a value in shared memory in one step, and returns the old value.")
        .on(Shared)
        .accesses(Store(Space::Shared))
        .pair_if(&[RD, RB], 29)
        .modifiers(nodes![OPERATION, TYPE])
        .operands(nodes![OLD_VALUE, at(), OPERAND]);
    for (name, value, variant, doc) in [
        (
            ".CAS",
            0xee40,
            "compare and swap",
            "Replaces a value in shared memory if it equals another, and returns the old value.",
        ),
        (
            ".CAST",
            0xee00,
            "compare and store",
            "Replaces a value in shared memory if it equals another, and says whether it did.",
        ),
        (
            ".CAST.SPIN",
            0xee20,
            "compare and store in a loop",
            "Compares and stores in shared memory, and may fail early for a retry.",
        ),
    ] {
        isa.form("ATOMS", code(value, 0xffe0).variant(variant), doc)
            .on(Shared)
            .accesses(Store(Space::Shared))
            .pair_if(if name == ".CAS" { &[RD, RB] } else { &[RB] }, 52)
            .modifiers(nodes![name, WIDE.at(52)])
            .operands(nodes![RD, at(), compare_and_swap(28, WIDE.at(52))]);
    }
}
