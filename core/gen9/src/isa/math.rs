//! `math`, whose function takes the bits that others use for a condition.

use super::align1::{Files, modified};
use super::basic::{body, or_immediate};
use super::operand::{ACCUMULATOR_DOC, ACCUMULATORS, DST, SRC0, SRC1, Source};
use super::prelude::*;
use super::swizzled::STRIDE_OF_FOUR;
use super::types::{REGISTER_TYPES, Type};

pub const ROWS: &[Row] = &[row("math", 0x38, Format::Math, "Computes a function in the extended math unit.")
    .with(SATURATION | SIGNS)
    .on(Takes::DwordsOrFloats)];

const FUNCTIONS: &[Name] = &[
    (1, ".inv", "1 / x"),
    (2, ".log", "the logarithm to base 2"),
    (3, ".exp", "2 to the power x"),
    (4, ".sqt", "the square root"),
    (5, ".rsqt", "1 / the square root"),
    (6, ".sin", "the sine of radians"),
    (7, ".cos", "the cosine of radians"),
    (9, ".fdiv", "source 0 / source 1, as floats"),
    (10, ".pow", "source 0 to the power source 1"),
    (11, ".idiv", "an integer quotient, with the remainder in the next register"),
    (12, ".iqot", "an integer quotient"),
    (13, ".irem", "an integer remainder"),
    (14, ".invm", "the first step of an exact division"),
    (15, ".rsqtm", "the first step of an exact square root"),
];
pub const FUNCTION: Field = names("MathFC", bits(24, 27), "Which function is computed.", FUNCTIONS).role(Role::Opcode);
const INVM: u64 = 14;
const RSQTM: u64 = 15;

pub fn is_binary(word: Word) -> bool {
    (9..=INVM).contains(&FUNCTION.bits.get(word))
}

/// Whether the word is `math.invm` or `math.rsqtm`, which are Align16 but have no swizzles.
pub fn is_first_step(word: Word) -> bool {
    super::row_of(word).is_some_and(|row| row.format == Format::Math) && FUNCTION.bits.get(word) >= INVM
}

pub fn instruction(row: &Row, syntax: Syntax) -> Node {
    let function = |&(number, text, _): &Name| FUNCTION.spelled(number, text);
    let plain = |is_binary: bool| {
        let (names, holds): (&[Name], fn(u64) -> bool) = match is_binary {
            true => (&FUNCTIONS[7..12], |number| (9..INVM).contains(&number)),
            false => (&FUNCTIONS[..7], |number| number < 9),
        };
        let is_chosen = require(FUNCTION.bits, holds, "this function has no such form");
        let name = either(names.iter().map(function));
        seq![is_chosen, header::opening(row, syntax), name, regardless(body(row, syntax, is_binary, Files::Named))]
    };
    let first_steps = FUNCTIONS[12..].iter().filter(|_| syntax == Syntax::Iga);
    either(
        [plain(false), plain(true)].into_iter().chain(first_steps.map(|name| first_step(row, function(name), name.0))),
    )
}

/// `math.invm (8|M0) (eo)f0.0 r1.mme0:f r2.nomme:f r3.nomme:f`.
fn first_step(row: &Row, function: Node, number: u64) -> Node {
    const ACCUMULATOR: Field =
        names("Dst.MathMacroExt", bits(48, 51), ACCUMULATOR_DOC, ACCUMULATORS).role(Role::Destination);
    let flag = header::FLAG
        .doc("The flag bits that are set where the result is already exact, so that the later steps can be skipped.");
    let register = |source: &Source| {
        let (operand, stride) = (&source.operand, source.vertical_stride);
        let is_double = operand.kind.is(REGISTER_TYPES.number(Type::Df));
        let stride = either![seq![is_double, stride.is(STRIDE_OF_FOUR - 1)], stride.is(STRIDE_OF_FOUR)];
        let register = seq![operand.mode.is(0), operand.name(Files::General), source.accumulator, operand.kind, stride];
        modified(row, source.modifier, register)
    };
    let sources = match number {
        RSQTM => or_immediate(&SRC0, register(&SRC0)),
        _ => seq![register(&SRC0), " ", or_immediate(&SRC1, register(&SRC1))],
    };
    seq![
        header::opening(row, Syntax::Converted),
        function,
        header::any_channels(),
        either![seq![FUNCTION.owns(" (eo)"), flag], seq![header::PREDICATE_CONTROL.is(0), flag.is(0)], seq![]],
        " ",
        header::SATURATE,
        regardless(seq![DST.mode.is(0), DST.name(Files::General), ACCUMULATOR, DST.kind]),
        " ",
        sources,
        regardless(header::closing(Syntax::Converted)),
    ]
}
