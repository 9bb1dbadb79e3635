//! Conversions between number types.

use super::codecs::HALF;
use super::prelude::*;

const TO_FLOAT: Field = names(
    "to",
    bits(8, 9),
    "The type of the result.",
    &[(1, ".F16", "16-bit float"), (2, ".F32", "32-bit float"), (3, ".F64", "64-bit float")],
);
const FROM_FLOAT: Field = TO_FLOAT.at(10).named("from").doc("The type of the source.");

const INTEGERS: &[Name] = &[
    (0, ".U8", "unsigned, 8 bits"),
    (4, ".S8", "signed, 8 bits"),
    (1, ".U16", "unsigned, 16 bits"),
    (5, ".S16", "signed, 16 bits"),
    (2, ".U32", "unsigned, 32 bits"),
    (6, ".S32", "signed, 32 bits"),
    (3, ".U64", "unsigned, 64 bits"),
    (7, ".S64", "signed, 64 bits"),
];
const TO_INTEGER: Field = TO_FLOAT.over(bits(8, 9).and(12, 12)).with_names(INTEGERS);
const FROM_INTEGER: Field = FROM_FLOAT.over(bits(10, 11).and(13, 13)).with_names(INTEGERS);

const TO_WHOLE: Field = ROUND.doc("Which way the float is rounded to a whole number.").with_names(&[
    (0, "", "to nearest"),
    (0, ".ROUND", ""),
    (1, ".FLOOR", "down"),
    (2, ".CEIL", "up"),
    (3, ".TRUNC", "toward zero"),
]);
const TO_WHOLE_FLOAT: Field = TO_WHOLE.over(bits(39, 40).and(42, 42)).with_names(&[
    (0, "", "not rounded"),
    (1, ".PASS", "not rounded"),
    (2, ".PASS", "not rounded"),
    (3, ".PASS", "not rounded"),
    (4, ".ROUND", "to nearest"),
    (5, ".FLOOR", "down"),
    (6, ".CEIL", "up"),
    (7, ".TRUNC", "toward zero"),
]);

const HALF_IMMEDIATE: Field = field("imm", bits(20, 35), Immediate, &HALF, "A 16-bit float.");

/// Whether either type has 64 bits. On Pascal the unit for those has an operand cache.
fn is_wide(sizes: u64) -> bool {
    sizes & 3 == 3 || sizes >> 2 == 3
}

impl Row {
    /// A 64-bit type takes a pair of registers, and the unit for doubles.
    fn converts(&mut self) -> &mut Row {
        let length = |size| 1 + u8::from(size == 3);
        self.on_by(bits(8, 11), |sizes| if is_wide(sizes) { Double } else { Function })
            .spans(&[RD], TO_FLOAT.bits, length)
            .spans(&[RB], FROM_FLOAT.bits, length)
    }
}

pub fn add(isa: &mut Isa) {
    let (types, is_pascal) = (bits(8, 11), isa.sm >= Sm::Sm60);
    let float_source = |b: Operand| b.neg(45).abs(49).cached_if(is_pascal).cached_when(types, is_wide);
    let mixed_source =
        |b: Operand| b.cached_if(is_pascal).cached_when(types, |sizes| is_wide(sizes) && sizes >> 2 != 1);
    for v in two_sources(0xa8) {
        let rounding = either![
            seq![
                require(types, |t| t & 3 == t >> 2, "rounding to a whole number needs both types the same"),
                TO_WHOLE_FLOAT
            ],
            seq![require(types, |t| t & 3 != t >> 2, ".RM, .RP and .RZ need two different types"), ROUND],
        ];
        let source = either![
            seq![FROM_FLOAT.is(1), float_source(v.spaced_b(HALF_IMMEDIATE).part(HALF_WORD))],
            seq![FROM_FLOAT.is(3), float_source(v.b(DOUBLE20))],
            seq![FROM_FLOAT.is(2), float_source(v.b(FLOAT20))],
        ];
        isa.form("F2F", v, "Converts a float to another size, or rounds it to a whole number.")
            .converts()
            .modifiers(nodes![FTZ, TO_FLOAT, FROM_FLOAT, rounding, SAT])
            .operands(nodes![rd_cc(47), source]);
    }
    for v in two_sources(0xb0) {
        let immediate = either![
            seq![FROM_FLOAT.is(1), HALF_IMMEDIATE],
            seq![FROM_FLOAT.is(3), DOUBLE20],
            seq![FROM_FLOAT.is(2), FLOAT20]
        ];
        isa.form("F2I", v, "Converts a float to an integer.")
            .converts()
            .modifiers(nodes![FTZ, TO_INTEGER.with_names(&INTEGERS[2..]), FROM_FLOAT, TO_WHOLE])
            .operands(nodes![rd_cc(47), mixed_source(v.spaced_b(immediate).neg(45).abs(49).part(HALF_WORD))]);
    }
    for v in two_sources(0xb8) {
        isa.form("I2F", v, "Converts an integer to a float.")
            .converts()
            .modifiers(nodes![TO_FLOAT, FROM_INTEGER, ROUND])
            .operands(nodes![rd_cc(47), mixed_source(integer_source(v))]);
    }
    for v in two_sources(0xe0) {
        isa.form("I2I", v, "Converts an integer to another size or signedness.")
            .modifiers(nodes![
                TO_INTEGER.with_names(&INTEGERS[..6]),
                FROM_INTEGER.with_names(&INTEGERS[..6]),
                INTEGER_SAT
            ])
            .operands(nodes![rd_cc(47), integer_source(v).uncached()]);
    }
}

fn integer_source(v: Variant) -> Operand {
    const HALF_OF_WORD: Field = HALF_WORD.over(bits(41, 42)).with_names(&[
        (0, "", "the low half"),
        (0, ".H0", ""),
        (2, ".H1", "the high half"),
    ]);
    let part = either![
        seq![require(bits(10, 11), |size| size == 1, ".H1 needs a 16-bit source type"), HALF_OF_WORD],
        seq![require(bits(10, 11), |size| size != 1, "a 16-bit source is picked with .H1, not by byte"), BYTE],
    ];
    v.spaced_b(IMM20).neg(45).abs(49).part(part)
}
