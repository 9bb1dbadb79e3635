//! What surrounds the operands: the predicate, the execution size, the condition and the options.

use super::prelude::*;
use opscope_encoding::{any_order, flag};

pub const ACCESS_MODE: Field = names(
    "AccessMode",
    bit(8),
    "How operands are laid out. Align1 has byte offsets and regions; Align16 has groups of four with swizzles and write masks.",
    &[(0, "", "Align1"), (1, "", "Align16")],
);
pub const MASK_CONTROL: Field = names(
    "MaskCtrl",
    bit(34),
    "Whether the instruction also runs in the channels that flow control has switched off.",
    &[(0, "", "only enabled channels"), (1, "(W)", "all channels")],
)
.role(Role::Predicate);

const PER_CHANNEL: Name = (1, "", "each channel has its own flag bit");
const UNPREDICATED: Name = (0, "", "no predicate");
const ANY_OF_FOUR: Name = (6, ".any4h", "any bit in the channel's group of 4");
const ALL_OF_FOUR: Name = (7, ".all4h", "all bits in the channel's group of 4");

pub const PREDICATE_CONTROL: Field = one_of!(
    "PredCtrl",
    bits(16, 19),
    "a predicate control",
    ".",
    "Whether flag bits choose the channels that run, and how the bits are combined first.",
    &[
        PER_CHANNEL,
        UNPREDICATED,
        (1, ".xyzw", ""),
        (2, ".anyv", "the channel's bit in either of two flag subregisters"),
        (3, ".allv", "the channel's bit in both of two flag subregisters"),
        (4, ".any2h", "any bit in the channel's group of 2"),
        (5, ".all2h", "all bits in the channel's group of 2"),
        ANY_OF_FOUR,
        ALL_OF_FOUR,
        (8, ".any8h", "any bit in the channel's group of 8"),
        (9, ".all8h", "all bits in the channel's group of 8"),
        (10, ".any16h", "any bit in the channel's group of 16"),
        (11, ".all16h", "all bits in the channel's group of 16"),
        (12, ".any32h", "any of the 32 bits"),
        (13, ".all32h", "all of the 32 bits"),
    ],
)
.role(Role::Predicate);
/// iga64 has no text for the four that replicate a bit, and prints no predicate at all.
const ALIGN16_PREDICATE: Field = PREDICATE_CONTROL.with_names(&[
    PER_CHANNEL,
    UNPREDICATED,
    (1, ".xyzw", ""),
    (2, ".x", "the first bit in the channel's group of 4"),
    (3, ".y", "the second bit in the channel's group of 4"),
    (4, ".z", "the third bit in the channel's group of 4"),
    (5, ".w", "the fourth bit in the channel's group of 4"),
    ANY_OF_FOUR,
    ALL_OF_FOUR,
]);
pub const PREDICATE_INVERSE: Field =
    flag("~", 20, "Inverts the predicate, after its bits are combined.").named("PredInv").role(Role::Predicate);
pub const FLAG: Field = one_of!(
    "FlagReg",
    bits(32, 33),
    "a flag register",
    "f",
    "The 16 flag bits that the predicate reads and the condition writes.",
    &[(0, "f0.0", ""), (1, "f0.1", ""), (2, "f1.0", ""), (3, "f1.1", ""), (0, "f0", ""), (2, "f1", "")],
)
.role(Role::Predicate);

pub const EXEC_SIZES: &[Name] = &[
    (0, "1", "1 channel"),
    (1, "2", "2 channels"),
    (2, "4", "4 channels"),
    (3, "8", "8 channels"),
    (4, "16", "16 channels"),
    (5, "32", "32 channels"),
];
pub const EXEC_SIZE: Field = one_of!(
    "ExecSize",
    bits(21, 23),
    "an execution size",
    "",
    "How many channels the instruction runs on, as a power of two.",
    EXEC_SIZES
);
pub const CHANNEL_OFFSET: Field = one_of!(
    "ChOff",
    bits(11, 13),
    "a channel offset",
    "|",
    "The first channel, in fours. It picks the mask and flag bits that apply, and does not move the operands. Manuals call it QtrCtrl and NibCtrl.",
    &[
        (0, "|M0", "from channel 0"),
        (1, "|M4", "from channel 4"),
        (2, "|M8", "from channel 8"),
        (3, "|M12", "from channel 12"),
        (4, "|M16", "from channel 16"),
        (5, "|M20", "from channel 20"),
        (6, "|M24", "from channel 24"),
        (7, "|M28", "from channel 28"),
        (0, "", ""),
    ],
);

pub const CONDITION_MODIFIER: Field = names(
    "CondModifier",
    bits(24, 27),
    "A test whose outcome goes to each channel's flag bit. Comparisons test their sources, and most others their result against zero.",
    &[
        (0, "", "no test"),
        (1, "(eq)", "equal"),
        (2, "(ne)", "not equal"),
        (3, "(gt)", "greater"),
        (4, "(ge)", "greater or equal"),
        (5, "(lt)", "less"),
        (6, "(le)", "less or equal"),
        (8, "(ov)", "overflow"),
        (9, "(un)", "unordered: a NaN"),
        (1, "(ze)", ""),
        (1, "(z)", ""),
        (1, "(e)", ""),
        (2, "(nz)", ""),
        (3, "(g)", ""),
        (5, "(l)", ""),
        (8, "(o)", ""),
        (9, "(u)", ""),
    ],
);
pub const SATURATE: Field =
    flag("(sat)", 31, "Clamps the result: a float to between 0 and 1, and an integer to its type's range.")
        .named("Saturate");

pub const OPTION: &str = "an option";

/// One bit that is a word between the braces, which hold a list with commas.
struct Listed {
    set: &'static str,
    /// Words that ask for the bit to be clear.
    clear: &'static [&'static str],
}

impl Codec for Listed {
    fn starts(&self) -> Starts {
        self.clear.iter().map(|word| Starts::of(word)).fold(Starts::of(",").or(Starts::of(self.set)), Starts::or)
    }

    fn silent(&self) -> Option<u64> {
        Some(0)
    }

    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        if value.bits == 1 {
            out.extend([if out.ends_with('{') { "" } else { "," }, self.set]);
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        if !cursor.text[..cursor.at].trim_ascii_end().ends_with('{') && !cursor.eat(",") {
            return Err(Miss::Absent);
        }
        match cursor.eat(self.set) {
            true => Ok(1),
            false => self.clear.iter().any(|word| cursor.eat(word)).then_some(0).ok_or(Miss::Absent),
        }
    }

    fn kind(&self) -> &'static str {
        OPTION
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if value.bits == 1 { "on" } else { "off" }.to_owned()
    }

    fn blank(&self) -> Option<u64> {
        Some(0)
    }

    fn spellings(&self) -> Vec<&'static str> {
        vec![self.set]
    }
}

macro_rules! option {
    ($name:literal, $text:literal, $bit:literal, $doc:literal) => {
        field($name, bit($bit), Role::Modifier, &Listed { set: $text, clear: &[] }, $doc)
    };
}

pub const ACCUMULATOR_WRITE: Field =
    option!("AccWrCtrl", "AccWrEn", 28, "Writes the result to the accumulator as well as to the destination.");
pub const ATOMIC: Field =
    option!("Atomic", "Atomic", 14, "Keeps other threads from running before this thread's next instruction.");
pub const BREAKPOINT: Field =
    option!("DebugCtrl", "Breakpoint", 30, "Stops for the debugger before the instruction runs.");
pub const NOT_COMPACTED: &[&str] = &["NoCompact", "Uncompacted"];
pub const COMPACTED: Field = field(
    "CmptCtrl",
    bit(29),
    Role::Modifier,
    &Listed { set: "Compacted", clear: NOT_COMPACTED },
    "Set in the 8-byte form, and clear in the 16-byte one. It is how the hardware finds the next instruction.",
);
pub const END_OF_THREAD: Field = option!(
    "EOT",
    "EOT",
    127,
    "Ends the thread once the message is sent. The text also shows it as bit 5 of the extended descriptor."
);
pub const NO_DEPENDENCY_CHECK: Field =
    option!("NoDDChk", "NoDDChk", 10, "Starts without waiting for an earlier write to the destination register.");
pub const NO_DEPENDENCY_CLEAR: Field = option!(
    "NoDDClr",
    "NoDDClr",
    9,
    "Leaves the destination register marked as busy, because another instruction will write the rest of it."
);
pub const NO_SOURCE_DEPENDENCY: Field = option!(
    "NoSrcDepSet",
    "NoSrcDepSet",
    28,
    "Does not mark the payload registers as busy while the message is being sent."
);
pub const SWITCH: Field =
    option!("Switch", "Switch", 15, "Gives way to another thread after this instruction, so that its effects settle.");
const ALIGN16: Field = ACCESS_MODE.with(&Listed { set: "Align16", clear: &[] });

/// The options of an instruction that computes, in the order that iga64 prints them.
pub const COMPUTING_OPTIONS: &[Field] =
    &[ACCUMULATOR_WRITE, ATOMIC, BREAKPOINT, COMPACTED, NO_DEPENDENCY_CHECK, NO_DEPENDENCY_CLEAR, SWITCH];

/// The predicate field that goes with the operands of a syntax. Three sources count as converted.
pub fn predicate_control(syntax: Syntax) -> Field {
    if syntax == Syntax::Iga { PREDICATE_CONTROL } else { ALIGN16_PREDICATE }
}

/// `(W&~f0.0.any4h) `, and the mnemonic.
pub fn opening(row: &Row, syntax: Syntax) -> Node {
    fn mask(text: &'static str) -> Node {
        either![MASK_CONTROL.is(0), MASK_CONTROL.spelled(1, text)]
    }
    let predicate = match syntax {
        _ if !row.has(PREDICATE) => mask("(W) "),
        Syntax::Iga => once!(predicate(PREDICATE_CONTROL, mask)),
        _ => once!(predicate(ALIGN16_PREDICATE, mask)),
    };
    seq![predicate, row.mnemonic]
}

/// `mask` gives the node for `MaskCtrl`, from the text that it has when set.
pub fn predicate(control: Field, mask: impl Fn(&'static str) -> Node) -> Node {
    either![
        seq![control.is(0), Preset::<0>::of(PREDICATE_INVERSE), mask("(W) ")],
        phrase(seq![control.owns("("), mask("W&"), PREDICATE_INVERSE, FLAG, control, control.owns(") ")]),
    ]
}

/// ` (8|M0)`.
pub fn channels(size: impl Into<Node>) -> Node {
    phrase(seq![" (", size.into(), CHANNEL_OFFSET, ")"])
}

pub fn any_channels() -> Node {
    once!(channels(EXEC_SIZE))
}

/// ` (lt)f0.0`, if the row takes a condition.
pub fn condition(row: &Row) -> Node {
    let unused = Preset::<0>::of(FLAG);
    let unused_flag = if row.has(PREDICATE) { optional(seq![PREDICATE_CONTROL.is(0), unused]) } else { unused.into() };
    fn test() -> Node {
        seq![Node::Peek("("), CONDITION_MODIFIER, FLAG]
    }
    match row.has(CONDITION) {
        true => either![
            seq![CONDITION_MODIFIER.is(0), unused_flag],
            once!(phrase(seq![" ", test()])),
            seq!["[", test(), "]"]
        ],
        false => unused_flag,
    }
}

pub fn saturation(row: &Row) -> Option<Field> {
    row.has(SATURATION).then_some(SATURATE)
}

/// ` {Atomic,Compacted}`, or nothing if none is set.
pub fn options(fields: &[Field]) -> Node {
    let has = |wanted: Field| fields.iter().any(|field| field.bits == wanted.bits);
    // A send's extended descriptor may already have set this one.
    let or_set =
        |field: Field, node: Node| if field.bits == END_OF_THREAD.bits { either![node, field.is(1)] } else { node };
    let none = || Node::Sequence(fields.iter().map(|field| field.is(0)).collect());
    let listed = any_order(fields.iter().map(|&field| or_set(field, field.into())).collect());
    let unlisted =
        has(END_OF_THREAD).then(|| Node::Sequence(fields.iter().map(|&field| or_set(field, field.is(0))).collect()));
    seq![
        has(SWITCH).then(|| require(bits(14, 15), |both| both != 3, "`Atomic` and `Switch` cannot be used together")),
        either([none(), phrase(seq![" {", listed, "}"])].into_iter().chain(unlisted)),
    ]
}

/// The access mode and the options of an instruction that computes.
pub fn closing(syntax: Syntax) -> Node {
    match syntax {
        Syntax::Iga => once!(seq![ACCESS_MODE.is(0), options(COMPUTING_OPTIONS)]),
        Syntax::Converted => seq![ACCESS_MODE.is(1), options(COMPUTING_OPTIONS)],
        Syntax::Align16 => seq![ACCESS_MODE.is(1), options(&[&[ALIGN16], COMPUTING_OPTIONS].concat())],
    }
}
