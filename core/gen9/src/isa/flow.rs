//! Branches, calls, and the instructions that compute nothing.

use super::align1::{Files, or_zero};
use super::codecs::tolerated;
use super::distance::Distance;
use super::header::{ACCESS_MODE, BREAKPOINT, COMPACTED, COMPUTING_OPTIONS, EXEC_SIZE, MASK_CONTROL};
use super::operand::{DST, IMMEDIATE_FILE, Operand, SRC0, SRC1, Source};
use super::prelude::*;
use super::registers::{IP, NULL};
use super::types::Type;
use Format::{Call, CallAbsolute, Converge, Diverge, Illegal, Jip, JipUip, JipUipControl, Jump, Nop, Return, Wait};
use opscope_encoding::{flag, hidden_when};

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    row("illegal", 0x00, Illegal, "Raises an exception. Memory that is all zeros reads as this.").unpredicated(),
    row("jmpi", 0x20, Jump, "Jumps with the whole thread, leaving the channels' masks as they are."),
    row("brd", 0x21, Diverge, "Branches the channels whose predicate is true. The thread jumps if any channel does."),
    row("if", 0x22, JipUipControl,
        "Switches off the channels whose predicate is false, until the matching else or endif. With none left, it jumps to JIP."),
    row("brc", 0x23, Converge,
        "Branches the channels whose predicate is true to UIP. The thread jumps to JIP only if all channels branch."),
    row("else", 0x24, JipUipControl,
        "Switches off the channels that ran the if's block, and wakes those that skipped it. With none, it jumps to JIP.")
        .unpredicated(),
    row("endif", 0x25, Jip, "Wakes the channels that were on before the matching if. With none, it jumps to JIP.")
        .unpredicated(),
    row("while", 0x27, Jip, "Ends a loop: goes back to JIP as long as any channel's predicate is true."),
    row("break", 0x28, JipUip,
        "Switches channels off for the rest of the loop whose while is at UIP. With none left, it jumps to JIP."),
    row("cont", 0x29, JipUip,
        "Switches channels off until the loop's while, which is at UIP. With none left, it jumps to JIP."),
    row("halt", 0x2a, JipUip,
        "Switches channels off until UIP, however deeply they are nested. With none left, it jumps to JIP."),
    row("calla", 0x2b, CallAbsolute,
        "Calls a subroutine at an absolute address, and saves the return address and the channel mask in the destination."),
    row("call", 0x2c, Call,
        "Calls a subroutine, and saves the return address and the channel mask in the destination."),
    row("ret", 0x2d, Return, "Returns from a subroutine, with the address and the mask that call saved."),
    row("goto", 0x2e, JipUipControl,
        "Sends channels to UIP with no need for nesting. They wait there, or at a join, for the others."),
    row("join", 0x2f, Jip, "Wakes the channels that a goto sent here. With none, it jumps to JIP."),
    row("wait", 0x30, Wait, "Puts the thread to sleep until a notification arrives, such as the end of a barrier.")
        .unpredicated(),
    row("nop", 0x7e, Nop, "Does nothing at all.").unpredicated(),
];

/// The number of `:d` as a register's type and as an immediate's.
const DWORD: u64 = 1;

pub const JIP: Field = field(
    "JIP",
    bits(96, 127),
    Role::Immediate,
    &Distance::FromStart,
    "Where the thread goes if it jumps, in bytes from the start of this instruction.",
);
pub const UIP: Field = JIP
    .at(64)
    .named("UIP")
    .doc("Where the channels that are switched off here come back, in bytes from the start of this instruction.");
const JUMP: Field = JIP
    .with(&Distance::FromEnd)
    .doc("Where the thread goes, in bytes from the end of this instruction. The text counts from its start.");
const ENTRY: Field = JIP.with(&Distance::Absolute).doc("The address of the subroutine.");
pub const BRANCH_CONTROL: Field =
    flag(".b", 28, "On goto, marks a jump backwards. On if and else, says that JIP points at a join inside the block.")
        .named("BranchCtrl");

/// A type that iga64 always assembles as `:d`, and shows if it is `:ud`.
struct Dword;

impl Codec for Dword {
    fn starts(&self) -> Starts {
        Starts::of(":")
    }

    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.push_str([":ud", ""].get(value.bits as usize)?);
        Some(DWORD)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        matches!(Type::read(cursor), Some(Type::D | Type::Ud)).then_some(DWORD).ok_or(Miss::Absent)
    }

    fn kind(&self) -> &'static str {
        "a type"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        DST.kind.codec().meaning(value, site)
    }

    fn blank(&self) -> Option<u64> {
        Some(DWORD)
    }
}

/// An architecture register that the text does not name.
fn implied<const NUMBER: u64, const TYPE: u64>(operand: &Operand) -> Node {
    let zero = |field: Field| Node::from(Preset::<0>::of(field));
    let doc = "An operand that the instruction implies. iga64 fills in ip, which is 0xa0, or null, which is 0.";
    let (register, kind) = (Preset::<NUMBER>::of(operand.register).doc(doc), Preset::<TYPE>::of(operand.kind));
    seq![zero(operand.file), kind, zero(operand.mode), register, zero(operand.subregister)]
}

fn implied_destination<const NUMBER: u64, const TYPE: u64>() -> Node {
    seq![implied::<NUMBER, TYPE>(&DST), Preset::<1>::of(DST.stride)]
}

/// `<0;1,0>` for one number, or `<2;2,1>` for a pair. The text shows neither.
fn implied_region(source: &Source, is_pair: bool) -> Node {
    let (vertical, width, stride) = (source.vertical_stride, source.width, source.operand.stride);
    match is_pair {
        true => seq![Preset::<2>::of(vertical), Preset::<1>::of(width), Preset::<1>::of(stride)],
        false => seq![Preset::<0>::of(vertical), Preset::<0>::of(width), Preset::<0>::of(stride)],
    }
}

/// `r5.0`, as a register that holds addresses.
fn register(operand: &Operand, files: Files, region: Node) -> Node {
    let place = operand.place(files, or_zero(operand.dword_subregister), operand.offset, seq![]);
    seq![place, region, operand.kind.with(&Dword)]
}

fn source_register(source: &Source, files: Files, is_pair: bool) -> Node {
    seq![
        register(&source.operand, files, tolerated(&[if is_pair { "<2;2,1>" } else { "<0;1,0>" }])),
        implied_region(source, is_pair)
    ]
}

/// Targets in the instruction, or in a register.
fn either_way(source: &Source, targets: &[Field], register: Node) -> Node {
    let typed = |target: &Field| seq![" ", *target, source.operand.kind.with(&Dword)];
    either![
        seq![source.operand.file.is(IMMEDIATE_FILE), Node::Sequence(targets.iter().map(typed).collect())],
        seq![" ", register]
    ]
}

/// Targets that can only be in the instruction, though the bits still call them an immediate source.
fn targets(source: &Source, targets: &[Field]) -> Node {
    let untyped = |target: &Field| seq![" ", *target, tolerated(&[":d", ":w"])];
    let (file, kind) = (Preset::<IMMEDIATE_FILE>::of(source.operand.file), Preset::<DWORD>::of(source.operand.kind));
    seq![Node::Sequence(targets.iter().map(untyped).collect()), implied_destination::<NULL, 0>(), file, kind]
}

pub fn instruction(row: &Row) -> Node {
    let call = |target: Field| {
        let saved = seq![" ", register(&DST, Files::Both, hidden_when(DST.stride, 1, DST.stride))];
        let target = either_way(&SRC1, &[target], source_register(&SRC1, Files::General, false));
        seq![saved, target, implied::<NULL, 0>(&SRC0.operand), implied_region(&SRC0, true)]
    };
    let branch = |targets: &[Field], register: Node| {
        seq![either_way(&SRC0, targets, register), implied_destination::<IP, DWORD>()]
    };
    let operands = match row.format {
        Illegal => return seq![row.mnemonic, header::options(&[COMPACTED])],
        Nop => return seq![row.mnemonic, tolerated(&["(1|M0)", "(1)"]), header::options(&[BREAKPOINT, COMPACTED])],
        Wait => return wait(row),
        Jump => return jump(row),
        Jip => targets(&SRC1, &[JIP]),
        Diverge => branch(&[JIP], source_register(&SRC0, Files::General, false)),
        Converge => branch(&[JIP, UIP], seq![source_register(&SRC0, Files::General, true), tolerated(&["null"])]),
        Call => call(JIP),
        CallAbsolute => call(ENTRY),
        Return => seq![" ", source_register(&SRC0, Files::Both, true), implied_destination::<NULL, 0>()],
        _ => targets(&SRC0, &[JIP, UIP]),
    };
    let control = (row.format == JipUipControl).then_some(BRANCH_CONTROL);
    seq![
        header::opening(row, Syntax::Iga),
        control,
        header::channels(EXEC_SIZE),
        header::condition(row),
        operands,
        closing()
    ]
}

fn closing() -> Node {
    seq![ACCESS_MODE.is(0), header::options(&COMPUTING_OPTIONS[1..])]
}

/// `(W) jmpi 32`, which is in effect an add to `ip`.
fn jump(row: &Row) -> Node {
    let mask = |text| either![MASK_CONTROL.spelled(1, text), MASK_CONTROL.is(1)];
    seq![
        header::predicate(header::PREDICATE_CONTROL, mask),
        row.mnemonic,
        either![EXEC_SIZE.is(0), EXEC_SIZE.spelled(0, "(1|M0)"), EXEC_SIZE.spelled(0, "(1)")],
        header::condition(row),
        either_way(&SRC1, &[JUMP], source_register(&SRC1, Files::General, false)),
        seq![implied_destination::<IP, 0>(), implied::<IP, 0>(&SRC0.operand), implied_region(&SRC0, false)],
        closing(),
    ]
}

/// The destination of `wait`, each field with the one of the source that it repeats.
fn repeated() -> [(Field, Field); 4] {
    let source = &SRC0.operand;
    [
        (DST.file, source.file),
        (DST.kind, source.kind),
        (DST.register, source.register),
        (DST.subregister, source.subregister),
    ]
}

/// `wait` both reads and writes its register, and the text names it once. This fills in the destination.
pub fn with_wait_destination(word: Word) -> Word {
    repeated().iter().fold(word, |word, (copy, original)| copy.bits.with(word, original.bits.get(word)))
}

struct Repeated;

impl Codec for Repeated {
    fn print(&self, _: Value, _: &Site, _: &mut String) -> Option<u64> {
        Some(0)
    }

    fn parse(&self, _: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        Err(Miss::Absent)
    }

    fn kind(&self) -> &'static str {
        "nothing"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if with_wait_destination(value.word) == value.word { "as for the source" } else { "not shown" }.to_owned()
    }

    fn blank(&self) -> Option<u64> {
        Some(0)
    }
}

fn wait(row: &Row) -> Node {
    let size = Preset::<0>::of(EXEC_SIZE);
    seq![
        header::opening(row, Syntax::Iga),
        seq![size, tolerated(&["(1|M0)", "(1)"]), " "],
        seq![SRC0.operand.mode.is(0), SRC0.register(Files::Both)],
        Node::Sequence(repeated().iter().map(|(copy, _)| copy.with(&Repeated).into()).collect()),
        seq![Preset::<0>::of(DST.mode), Preset::<1>::of(DST.stride)],
        header::closing(Syntax::Iga),
    ]
}
