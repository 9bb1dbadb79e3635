//! Barriers, and waiting.

use super::codecs::BarrierSet;
use super::prelude::*;
use opscope_encoding::codec::Register;

pub fn add(isa: &mut Isa) {
    block_barriers(isa);
    barrier_state(isa);
    waits(isa);
}

const BARRIER: Field = number("barrier", 8, 15, "Which of the block's barriers is used.");

fn block_barriers(isa: &mut Isa) {
    const MODE: Field = names(
        "mode",
        bits(32, 34),
        "What the threads do at the barrier.",
        &[
            (0, ".SYNC", "arrive and wait"),
            (1, ".ARV", "arrive and go on"),
            (2, ".RED", "wait, and combine a predicate"),
            (3, ".SCAN", "arrive, and count the true predicates so far"),
        ],
    );
    const REDUCTION: Field = names(
        "op",
        bits(35, 36),
        "How the threads' predicates are combined.",
        &[(0, ".POPC", "count the true ones"), (1, ".AND", "are all true?"), (2, ".OR", "is any true?")],
    );
    const COUNT: Field = number("threads", 20, 31, "How many threads take part. Zero means the whole block.");

    let vote = PP.doc("This thread's predicate, for the modes that combine them. The others need PT.");
    let no_vote = || seq![vote.is(PT), inverter(vote).is(0)];
    let id_register = RA.doc("The register that holds the barrier's number.");
    let count_register = RB.doc("The register that holds the number of threads that take part.");
    let barrier = || seq![" ", register_or_number("barrier kind", 44, id_register, BARRIER)];
    let count = || seq![", ", register_or_number("count kind", 43, count_register, COUNT)];
    let optional_count = || either![seq![operand_kind("count kind", 43).is(1), COUNT.is(0)], count()];
    isa.form("BAR", 0xf0a8, "Makes the threads of a block wait for each other.").accesses(Access::Fence).then(either![
        seq![MODE.spelled(0, ".SYNC"), barrier(), optional_count(), no_vote()],
        seq![MODE.spelled(1, ".ARV"), barrier(), count(), no_vote()],
        seq![MODE.spelled(2, ".RED"), REDUCTION, barrier(), optional_count(), ", ", predicate(vote)],
        seq![MODE.spelled(3, ".SCAN"), barrier(), count(), ", ", predicate(vote)],
    ]);
    isa.form("BAR", Code::from(0xf0a8).variant("for every warp"), "Waits for every warp, as a trap handler must.")
        .accesses(Access::Fence)
        .special_case(MODE.bits, 4)
        .unguarded()
        .then(seq![".SYNCALL", count_register.is(RZ), no_vote()]);
}

fn barrier_state(isa: &mut Isa) {
    const STATE: Field = names(
        "mode",
        bits(32, 33),
        "The state that is moved.",
        &[
            (0, "", "one barrier's"),
            (1, ".RESULT", "the result of the last BAR.RED or BAR.SCAN"),
            (2, ".WARP", "this warp's"),
        ],
    );
    let unused = || BARRIER.is(255);
    isa.form("B2R", 0xf0b8, "Reads the state or the result of a barrier.").on(System).accesses(Access::Fence).then(
        either![
            seq![STATE.is(0), " ", RD, ", ", BARRIER],
            seq![STATE.spelled(1, ".RESULT"), " ", RD, unused(), trailing(PD.at(45), PT)],
            seq![STATE.spelled(2, ".WARP"), " ", RD, unused()],
        ],
    );
    isa.form("R2B", 0xf0c0, "Restores the state of a barrier from a register.")
        .accesses(Access::Fence)
        .modifiers(nodes![STATE])
        .operands(nodes![BARRIER.over(bits(28, 31)), RB]);
}

fn waits(isa: &mut Isa) {
    const SCOPE: Field = names(
        "scope",
        bits(8, 9),
        "Who must see the earlier accesses first.",
        &[
            (0, ".CTA", "the block"),
            (1, ".GL", "the whole GPU"),
            (2, ".SYS", "the host and other GPUs too"),
            (3, ".VC", "the virtual channel"),
        ],
    );
    const INVALIDATE: Field = names(
        "invalidate",
        bits(0, 1),
        "The caches that are emptied as well.",
        &[(0, "", "none"), (1, ".IVALLD", "data"), (2, ".IVALLT", "texture"), (3, ".IVALLTD", "texture and data")],
    );
    const AT_MOST: Field = flag(".LE", 29, "Also waits until one barrier has at most so many operations in flight.");
    const COUNTER: Field = field(
        "SB",
        bits(26, 28),
        Source,
        &Register::new("a barrier such as SB0", "SB", 6, &[]),
        "The dependency barrier that is counted. These are numbered from 0, but from 1 in a control prefix.",
    );
    const PENDING: Field = number("pending", 20, 25, "How many of its operations may still be in flight.");
    const SET: Field = field("set", bits(0, 5), Source, &BarrierSet, "The dependency barriers that must reach zero.");

    isa.form("MEMBAR", 0xef98, "Makes this thread's earlier memory accesses visible before its later ones.")
        .accesses(Access::Fence)
        .modifiers(nodes![SCOPE, INVALIDATE]);
    isa.form("DEPBAR", 0xf0f0, "Waits for slow instructions, such as loads, by their dependency barriers.").then(
        either![
            seq![AT_MOST.is(0), hidden_when(SET, 0, seq![" ", SET])],
            seq![AT_MOST.spelled(1, ".LE"), " ", COUNTER, ", ", PENDING, trailing(SET, 0)],
        ],
    );
    let (test, event) = (CONDITION, number("imm", 20, 35, "A mask of performance events to trigger."));
    let operands = either![
        seq![test.is(15), hidden_when(event, 0, seq![" ", event])],
        seq![" ", test.owns("CC"), test, trailing(event, 0)]
    ];
    isa.form("NOP", 0x50b0, "Does nothing. It fills out a bundle, or lets cycles pass.")
        .on(Arithmetic)
        .modifiers(nodes![flag(".TRIG", 13, "Triggers the performance events that the immediate names.")])
        .then(operands);
}
