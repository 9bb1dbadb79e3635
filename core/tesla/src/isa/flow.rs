//! Branches, calls, barriers and the other instructions that steer a warp.

use super::addressing::{Address, BANK};
use super::guard::{ALWAYS, CONDITION, guard_of_nop};
use super::numbers::{Customary, EIGHT_DIGITS};
use super::prelude::*;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Miss, Scope, Site, Value};
use opscope_model::Role::Ignored;
use std::fmt::Write;

/// A place in the code, with the type that decuda gives it: `.label loop` or `.u32 0x000040`.
struct Place;

const ADDRESS: Integer = Integer::UNSIGNED.shifted(2);

impl Codec for Place {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        let address = ADDRESS.number(value);
        match (site.label)(address) {
            Some(label) => out.extend([".label ", &label]),
            None => write!(out, ".u32 0x{address:06x}").ok()?,
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let _ = cursor.eat(".label") || cursor.eat(".u32");
        ADDRESS.store(scope.target(cursor)?, width)
    }

    fn kind(&self) -> &'static str {
        "a label or an address"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        ADDRESS.meaning(value, site)
    }
}

const TARGET: Field = field(
    "target",
    bits(11, 26).and(46, 51),
    Immediate,
    &Place,
    "A place in the code, in words from the kernel's start.",
);
const LIMITED: Field = flag(".lim", 38, "Skips the call if too many limited calls are under way.");
const UNREAD_GUARD: Field = CONDITION
    .with(&Customary(ALWAYS))
    .role(Ignored)
    .doc("Elsewhere this is the guard's test. This instruction always runs.");

const BARRIER_ACTION: Field = names(
    "action",
    bits(25, 26),
    "Whether the warp counts itself as arrived, and whether it waits for the others.",
    &[(0, ".none", "neither"), (1, ".arrive", "arrives"), (2, ".wait", "waits"), (3, ".sync", "arrives and waits")],
);
const BARRIER: Field =
    field("barrier", bits(21, 24), Immediate, &EIGHT_DIGITS, "Which of the block's 16 barriers is used.");
const PARTY: Field = field(
    "count",
    bits(9, 20),
    Immediate,
    &EIGHT_DIGITS,
    "Who takes part. The compiler writes 0xfff for the whole block.",
);
const EVERYONE: Field = flag("all", 46, "Makes the whole block take part, whatever the count says.");

fn target() -> Node {
    outlined(" label", TARGET)
}

pub fn add(isa: &mut Isa) {
    isa.form("bra", control(1), "Jumps. If the warp's threads disagree, the two paths run one after the other.")
        .then(target());
    isa.form("call", control(2), "Calls a subroutine, keeping the return address on the warp's stack.")
        .guard(Some(UNREAD_GUARD.into()))
        .modifiers(nodes![LIMITED])
        .then(target());
    isa.form("return", control(3), "Returns from a subroutine or, outside one, ends the thread.");
    isa.form("breakaddr", control(4), "Notes the place that a later `break` goes to.").guard(None).then(target());
    isa.form("break", control(5), "Leaves a loop, for the place that `breakaddr` noted.");
    isa.form("join", control(0xa), "Notes the place where the paths of a coming branch meet again, at a `.join`.")
        .guard(None)
        .then(target());
    isa.form("bra", control(0xc).variant("indirect"), "Jumps to an address that is read from constant memory.")
        .guard(None)
        .modifiers(nodes![LIMITED, implied(".u32")])
        .operands(vec![seq![outlined("c0", BANK), Address::full(8).within("[")]])
        .needs(Feature::IndirectFlow);
    isa.form("preret", control(0xd), "Notes the place that a later `return` goes to, without jumping.")
        .guard(None)
        .modifiers(nodes![LIMITED])
        .then(target())
        .needs(Feature::IndirectFlow);

    let party = either![
        seq![EVERYONE.is(0), PARTY.is(0xfff)],
        seq![EVERYONE.is(0), ", ", PARTY],
        seq![", ", EVERYONE.spelled(1, "all")],
    ];
    isa.form("bar", control(8), "Lets the warps of a block wait for one another.")
        .guard(None)
        .modifiers(nodes![BARRIER_ACTION, either![".u32", ".b32", ".s32", seq![]]])
        .operands(vec![seq![BARRIER, party]]);

    let (trap, breakpoint) =
        ("Stops the program with an error.", "Stops at a breakpoint, if a debugger has enabled them.");
    isa.form("trap", control(9), trap).guard(None);
    isa.form("trap", super::code(Format::ShortControl, 9), trap);
    isa.form("brkpt", control(0xb), breakpoint).needs(Feature::Breakpoints);
    isa.form("brkpt", super::code(Format::ShortControl, 0xb), breakpoint).needs(Feature::Breakpoints);

    isa.form("nop", long(0xf, 7).with(bit(34), 0), "Does nothing. It often carries a `.join` or an `.end`.")
        .guard(Some(guard_of_nop()));
    let event = field("event", bits(10, 13), Immediate, &EIGHT_DIGITS, "Which of 16 events is signalled.");
    isa.form("pmevent", long(0xf, 7).with(bit(34), 1), "Signals an event that the performance counters can count.")
        .modifiers(nodes![implied(".u32")])
        .operands(nodes![event]);
}
