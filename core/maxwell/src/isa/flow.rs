//! Branches, calls, and the stack on which threads that diverged meet again.

use super::behaviour::{Frame, Jump};
use super::memory::CONSTANT_BYTES;
use super::prelude::*;
use opscope_encoding::codec::Target;

const RELATIVE: Field = field(
    "target",
    bits(20, 43),
    Immediate,
    &Target { distance: Integer::SIGNED, origin: 8 },
    "The distance in bytes from the end of this instruction to the target. The text shows the target itself.",
);
const ABSOLUTE: Field = number("target", 20, 51, "The target's address.");
const TARGET_KIND: Field = names(
    "target kind",
    bit(5),
    "Whether the target is in the instruction or in a constant bank.",
    &[(0, "", "in the instruction"), (1, "", "in a constant bank")],
);
const UNIFORM: Field = flag(".U", 7, "Branches only if all active threads of the warp agree to.");
const LIMIT: Field = flag(".LMT", 6, "Subjects the branch to the graphics API's limit on call depth.");
const COUNT_CALL: Field = names(
    "INC",
    bit(6),
    "Whether the call counts toward the graphics API's limit on call depth.",
    &[(0, ".NOINC", "it does not count"), (1, "", "it counts")],
);

const fn flow(value: u16) -> Code {
    code(value, 0xfff0)
}

fn target(direct: Field) -> Node {
    either![seq![TARGET_KIND.is(0), direct], seq![TARGET_KIND.is(1), constant(BANK.at(36), CONSTANT_BYTES)]]
}

fn indirect_target(distance: Field) -> Node {
    let register = RA.doc("The register that holds the target, to which the offset is added.");
    let direct = seq![register, hidden_when(distance, 0, seq![" ", distance])];
    either![
        seq![TARGET_KIND.is(0), direct],
        seq![TARGET_KIND.is(1), constant(BANK.at(36), indexed(offset(20, 35), CONSTANT_BYTES))]
    ]
}

fn conditional(target: Node) -> Vec<Node> {
    nodes![seq![condition(0, |test| seq![test, ", "]), target]]
}

fn lone_condition() -> Node {
    condition(0, |test| seq![" ", test])
}

pub fn add(isa: &mut Isa) {
    branches(isa);
    stack(isa);
    traps(isa);
}

fn branches(isa: &mut Isa) {
    isa.form("BRA", flow(0xe240), "Branches to a place given by its distance.")
        .jumps(Jump::Branch)
        .modifiers(nodes![UNIFORM, LIMIT])
        .operands(conditional(target(RELATIVE)));
    isa.form("JMP", flow(0xe210), "Jumps to an absolute address.")
        .jumps(Jump::Branch)
        .modifiers(nodes![UNIFORM, LIMIT])
        .operands(conditional(target(ABSOLUTE)));
    let distance = "A signed number of bytes added to the register.";
    isa.form("BRX", flow(0xe250), "Branches by a distance that a register gives, as a switch statement does.")
        .jumps(Jump::Branch)
        .modifiers(nodes![LIMIT])
        .operands(conditional(indirect_target(offset(20, 43).doc(distance))));
    isa.form("JMX", flow(0xe200), "Jumps to an absolute address that a register gives.")
        .jumps(Jump::Branch)
        .modifiers(nodes![LIMIT])
        .operands(conditional(indirect_target(offset(20, 51).doc(distance))));
    for (mnemonic, value, direct, jump, doc) in [
        ("CAL", 0xe260, RELATIVE, Jump::Call, "Calls a function at a given distance."),
        ("JCAL", 0xe220, ABSOLUTE, Jump::Call, "Calls a function at an absolute address."),
        ("PRET", 0xe270, RELATIVE, Jump::Push(Frame::Return), "Pushes the address that the next RET goes to."),
    ] {
        isa.form(mnemonic, flow(value), doc)
            .jumps(jump)
            .unguarded()
            .modifiers(nodes![COUNT_CALL])
            .operands(nodes![target(direct)]);
    }
    isa.form("EXIT", flow(0xe300), "Ends the thread.")
        .jumps(Jump::End)
        .modifiers(nodes![flag(".KEEPREFCOUNT", 5, "Leaves a reference count as it is. NVIDIA does not document it.")])
        .then(lone_condition());
}

fn stack(isa: &mut Isa) {
    for (mnemonic, value, frame, doc) in [
        (
            "SSY",
            0xe290,
            Frame::Sync,
            "Pushes the place where threads that are about to diverge will meet again, after SYNC.",
        ),
        ("PBK", 0xe2a0, Frame::Break, "Pushes the place that BRK goes to, just after a loop."),
        ("PCNT", 0xe2b0, Frame::Continue, "Pushes the place that CONT goes to, where a loop starts its next round."),
        ("PLONGJMP", 0xe280, Frame::LongJump, "Pushes the place that LONGJMP goes to."),
    ] {
        isa.form(mnemonic, flow(value), doc).jumps(Jump::Push(frame)).unguarded().operands(nodes![target(RELATIVE)]);
    }
    isa.form("PEXIT", flow(0xe230), "Pushes a place for EXIT to go to.").unguarded().operands(nodes![RELATIVE]);
    for (mnemonic, code, jump, doc) in [
        (
            "SYNC",
            Code::from(0xf0f8),
            Jump::Pop(Frame::Sync),
            "Waits for the threads that took the other path, then goes to the place that SSY pushed.",
        ),
        ("BRK", flow(0xe340), Jump::Pop(Frame::Break), "Leaves a loop, for the place that PBK pushed."),
        (
            "CONT",
            flow(0xe350),
            Jump::Pop(Frame::Continue),
            "Starts a loop's next round, at the place that PCNT pushed.",
        ),
        ("LONGJMP", flow(0xe310), Jump::Pop(Frame::LongJump), "Unwinds the stack to the place that PLONGJMP pushed."),
        ("RET", flow(0xe320), Jump::Pop(Frame::Return), "Returns from a function."),
        ("KIL", flow(0xe330), Jump::End, "Discards the pixel and ends its thread."),
    ] {
        isa.form(mnemonic, code, doc).jumps(jump).then(lone_condition());
    }
    for (mnemonic, value, register, doc) in [
        ("GETCRSPTR", 0xe2c0, RD, "Reads the pointer of the warp's call and return stack."),
        ("SETCRSPTR", 0xe2e0, RA, "Sets the pointer of the warp's call and return stack."),
        ("GETLMEMBASE", 0xe2d0, RD, "Reads the address of the warp's local memory."),
        ("SETLMEMBASE", 0xe2f0, RA, "Sets the address of the warp's local memory."),
    ] {
        isa.form(mnemonic, flow(value), doc).on(System).accesses(Access::Fixed).unguarded().operands(nodes![register]);
    }
}

fn traps(isa: &mut Isa) {
    const BREAKS: &[Name] = &[
        (0, ".DRAIN_ILLEGAL", ""),
        (1, ".CAL", "calls the trap handler"),
        (2, ".PAUSE", "pauses the warp"),
        (3, ".TRAP", "traps"),
        (4, ".INT", "interrupts the host"),
        (5, ".DRAIN", "waits for work in flight"),
        (6, ".PAUSE_QUIET", "pauses the warp without an interrupt"),
    ];
    const RETURN: Field = names(
        "mode",
        bits(0, 1),
        "How the warp goes on.",
        &[
            (0, "", "it resumes"),
            (1, ".TERMINATE", "it ends"),
            (2, ".FALLTHROUGH", "it goes to the next instruction"),
            (3, ".PREEMPTED", "it was preempted"),
        ],
    );
    const INTERRUPTS: Field =
        names("mode", bit(5), "Whether interrupts are turned on or off.", &[(0, ".EN", "on"), (1, "", "off")]);

    let breaks = if isa.sm >= Sm::Sm60 { BREAKS } else { &BREAKS[..6] };
    let tag = number("imm", 20, 39, "A number that tells the handler which breakpoint this is.");
    isa.form("BPT", flow(0xe3a0), "Stops at a breakpoint, or raises a trap.")
        .unguarded()
        .modifiers(nodes![names("mode", bits(6, 8), "What the breakpoint does.", breaks)])
        .then(hidden_when(tag, 0, seq![" ", tag]));
    isa.form("RTT", flow(0xe360), "Returns from the trap handler.")
        .jumps(Jump::End)
        .unguarded()
        .modifiers(nodes![RETURN]);
    isa.form("IDE", flow(0xe390), "Is thought to turn interrupts off or on. NVIDIA does not document it.")
        .unguarded()
        .modifiers(nodes![INTERRUPTS])
        .operands(nodes![number("imm", 20, 35, "The operand. NVIDIA does not document it.")]);
    isa.form(
        "SAM",
        flow(0xe370),
        "Is thought to wake a quad's helper threads, until RAM. NVIDIA does not document it.",
    )
    .unguarded();
    isa.form(
        "RAM",
        flow(0xe380),
        "Is thought to restore the active threads that SAM saved. NVIDIA does not document it.",
    )
    .unguarded();
}
