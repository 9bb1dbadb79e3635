//! Moves between registers, predicates and the threads of a warp.

use super::prelude::*;
use super::special_registers::special_register;

const LANES: Field = number("lanes", 39, 42, "Which threads of each quad of four do the move. 0xf is all of them.");
const FLAGS: Field =
    names("flags", bit(40), "Which flags are moved.", &[(0, "PR", "the predicates"), (1, "CC", "the condition code")]);

const MASK: Field = IMM20.with(&Integer::UNSIGNED.either_sign()).doc("A mask of the flags that are set.");

pub fn add(isa: &mut Isa) {
    for v in two_sources(0x98) {
        isa.form("MOV", v, "Copies a value to a register.").operands(nodes![RD, seq![v.b(IMM20), trailing(LANES, 15)]]);
    }
    isa.form("MOV32I", code(0x0100, 0xfff0), "Puts any 32-bit value, held in the instruction, in a register.")
        .operands(nodes![RD, seq![BITS32, trailing(LANES.at(12), 15)]]);
    for v in two_sources(0xa0) {
        isa.form("SEL", v, "Picks a if a predicate is true, and b if not.").operands(nodes![
            RD,
            ra(),
            v.b(IMM20),
            predicate(PP.doc("True picks a, and false picks b."))
        ]);
    }
    for v in two_sources(0xe8) {
        isa.form("P2R", v, "Copies the flags that the mask b selects into one byte of a, and writes the result.")
            .modifiers(nodes![BYTE])
            .operands(nodes![RD, FLAGS.role(Source), ra(), v.b(IMM20)]);
    }
    for v in two_sources(0xf0) {
        let mask = seq![", ", v.b(MASK)];
        let mask = if v.kind == Kind::Immediate { hidden_when(MASK, 0xffff, mask) } else { mask };
        isa.form("R2P", v, "Sets the flags that the mask b selects from one byte of a register.")
            .on(Shift)
            .operands(nodes![FLAGS.role(Destination), seq![ra().part(BYTE), mask]]);
    }
    let special = special_register(isa.sm);
    isa.form("S2R", 0xf0c8, "Reads a special register, such as the thread's index. Its result needs a barrier.")
        .on(System)
        .operands(nodes![RD, special]);
    isa.form("CS2R", 0x50c8, "Reads a counter, such as the clock, in a fixed time.")
        .accesses(Access::Fixed)
        .operands(nodes![RD, special]);
    isa.form("LEPC", 0x50d0, "Puts the program counter in a register.").accesses(Access::Fixed).operands(nodes![RD]);
    warp(isa);
}

fn warp(isa: &mut Isa) {
    const PATTERN: Field = names(
        "mode",
        bits(30, 31),
        "How b names the thread that is read.",
        &[
            (0, ".IDX", "thread b"),
            (1, ".UP", "b threads below"),
            (2, ".DOWN", "b threads above"),
            (3, ".BFLY", "this thread's number xor b"),
        ],
    );
    const QUESTION: Field = names(
        "mode",
        bits(48, 49),
        "What is asked of the threads' predicates.",
        &[(0, ".ALL", "are all true?"), (1, ".ANY", "is any true?"), (2, ".EQ", "are all the same?")],
    );
    const CLIP_MODE: Field = names(
        "mode",
        bits(48, 49),
        "Which clip tests the vote covers.",
        &[(0, ".R", "trivial reject"), (1, ".A", "trivial accept"), (2, ".RA", "both")],
    );
    const BOUNDS: &str =
        "The last thread of each group in bits 0 to 4, and a mask that splits the warp in bits 8 to 12.";

    let lane =
        register_or_number("b kind", 28, RB, number("lane", 20, 24, "The thread to read, or the distance to it."));
    let bounds = register_or_number("c kind", 29, RC.doc(BOUNDS), number("bounds", 34, 46, BOUNDS));
    isa.form("SHFL", 0xef10, "Reads a register of another thread in the warp.")
        .on(Shared)
        .modifiers(nodes![PATTERN])
        .operands(nodes![PD.doc("Set if the thread that was read is within bounds."), RD, RA, lane, bounds]);
    let ballot = RD.doc("The register that receives one bit from each thread.");
    isa.form("VOTE", 0x50d8, "Combines one predicate from every active thread of the warp.")
        .on(Vote)
        .modifiers(nodes![QUESTION])
        .operands(nodes![seq![leading(ballot, RZ), PD.at(45)], predicate(PP.doc("This thread's vote."))]);
    isa.form(
        "VOTE",
        Code::from(0x50e0).variant("clipping form"),
        "Votes on clip tests in a vertex or geometry shader.",
    )
    .on(Vote)
    .modifiers(nodes![".VTG", CLIP_MODE])
    .operands(nodes![number("imm", 20, 47, "The vote's operand. NVIDIA does not document it.")]);
}
