//! Predicate registers, which hold the zero, sign, carry and overflow flags of an earlier result.

use super::prelude::*;
use super::registers::PREDICATE;

const CONDITIONS: [Name; 26] = [
    (0, ".fl", "never"),
    (1, ".lt", "less"),
    (2, ".eq", "equal"),
    (3, ".le", "less or equal"),
    (4, ".gt", "greater"),
    (5, ".ne", "less or greater"),
    (6, ".ge", "greater or equal"),
    (7, ".leg", "ordered: not NaN"),
    (8, ".nan", "unordered: NaN"),
    (9, ".ltu", "less, or NaN"),
    (10, ".equ", "equal, or NaN"),
    (11, ".leu", "less or equal, or NaN"),
    (12, ".gtu", "greater, or NaN"),
    (13, ".neu", "not equal, or NaN"),
    (14, ".geu", "greater or equal, or NaN"),
    (15, ".tr", "always"),
    (16, ".of", "overflow"),
    (17, ".cf", "carry"),
    (18, ".ab", "unsigned above"),
    (19, ".sf", "sign set"),
    (28, ".nsf", "sign clear"),
    (29, ".ble", "unsigned below or equal"),
    (30, ".ncf", "no carry"),
    (31, ".nof", "no overflow"),
    (10, ".zf", ""),
    (5, ".nzf", ""),
];

/// The first sixteen conditions are also the ways to compare two floats.
pub const FLOAT_COMPARISONS: &[Name] = CONDITIONS.split_at(16).0;

/// Flipping the low four bits of a condition gives its opposite.
const OPPOSITES: [Name; CONDITIONS.len()] = {
    let (mut names, mut index) = (CONDITIONS, 0);
    while index < names.len() {
        names[index].0 ^= 15;
        index += 1;
    }
    names
};

pub const ALWAYS: u64 = 15;
const NEVER: u64 = 0;
const ZERO: u64 = 2;
const NOT_ZERO: u64 = 5;

pub const CONDITION: Field = names(
    "condition",
    bits(39, 43),
    "The test of the predicate's flags that a thread must pass to run this.",
    &CONDITIONS,
)
.role(Predicate);
pub const FLAGS_IN: Field = field(
    "predicate",
    bits(44, 45),
    Predicate,
    &PREDICATE,
    "The predicate register that the instruction reads. A guard and a carry share this field.",
);
pub const FLAGS_OUT: Field = field(
    "predicate out",
    bits(36, 37),
    Destination,
    &PREDICATE,
    "The predicate register that gets the zero, sign, carry and overflow flags of the result.",
);
pub const WRITES_FLAGS: Field =
    flag("|", 38, "Whether a predicate register gets the flags of the result.").named("write flags");

/// `$p0.ne`, `!$p0.eq`, or a bare `$p0` for the result of a `set`.
pub fn test(condition: Field) -> Node {
    either![
        seq![FLAGS_IN, condition],
        seq![FLAGS_IN, condition.is(NOT_ZERO)],
        seq![condition.owns("!"), FLAGS_IN, either![condition.with_names(&OPPOSITES), condition.is(ZERO)]],
    ]
}

pub fn guard() -> Node {
    outlined("", either![CONDITION.is(ALWAYS), seq![CONDITION.owns("@"), test(CONDITION), " "]])
}

/// NVIDIA's compiler guards `nop` with "never", which decuda leaves out.
pub fn guard_of_nop() -> Node {
    let is_unwritten = require(CONDITION.bits, |test| test == ALWAYS || test == NEVER, "");
    either![seq![is_unwritten, CONDITION.with_names(&[(ALWAYS, "", "always"), (NEVER, "", "never")])], guard()]
}

/// `$p0|`, or nothing.
pub fn flags_out() -> Node {
    outlined("{$p|}", either![WRITES_FLAGS.is(0), seq![WRITES_FLAGS.is(1), FLAGS_OUT, WRITES_FLAGS.owns("|")]])
}

/// A predicate that is written whatever bit 38 says.
pub fn forced_flags_out() -> Node {
    const UNREAD: Field = WRITES_FLAGS
        .with(&super::numbers::Customary(1))
        .role(opscope_model::Role::Ignored)
        .doc("Elsewhere this bit turns on the predicate output. This instruction writes its predicate either way.");
    outlined("$p", seq![UNREAD, FLAGS_OUT])
}

/// The last operand of an addition with carry. It is left out where it is `$p0` or the guard shows it.
pub fn carry_in(code: Code) -> Node {
    let carry = FLAGS_IN.role(Source);
    let is_guarded = require(CONDITION.bits, |test| test != ALWAYS, "");
    code.pick(either![carry.is(0), is_guarded, seq![", ", carry]], either![seq![], ", $p0"])
}
