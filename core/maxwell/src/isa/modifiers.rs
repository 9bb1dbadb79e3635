//! Modifiers that several groups have.

use super::prelude::*;

pub const FTZ: Field = flag(".FTZ", 44, "Treats denormal inputs and results, the tiniest floats, as zero.");
pub const SAT: Field = flag(".SAT", 50, "Clamps the result to the range 0.0 to 1.0.");
pub const INTEGER_SAT: Field = SAT.doc("Clamps the result to its type's range instead of letting it wrap.");
pub const CARRY_IN: Field = flag(".X", 43, "Takes in the carry that an earlier .CC left, to work on a wider number.");
pub const BOOLEAN_FLOAT: Field = flag(".BF", 44, "Writes true as the float 1.0 instead of as all ones.");
pub const WIDE_ADDRESS: Field = flag(".E", 48, "Takes a 64-bit address from a pair of registers.");

pub const FMZ: Field = names(
    "FMZ",
    bits(44, 45),
    "How denormals, and zero times infinity, are treated.",
    &[
        (0, "", "as in IEEE 754"),
        (1, ".FTZ", "denormals are zero"),
        (2, ".FMZ", "denormals are zero, and 0 × anything is 0"),
    ],
);

pub const ROUND: Field = names(
    "round",
    bits(39, 40),
    "Which way an inexact result is rounded.",
    &[(0, "", "to nearest"), (0, ".RN", ""), (1, ".RM", "down"), (2, ".RP", "up"), (3, ".RZ", "toward zero")],
);

pub const SIGNED: Field = names(
    "signed",
    bit(48),
    "Whether the sources are read as signed numbers.",
    &[(0, ".U32", "unsigned"), (1, "", "signed"), (1, ".S32", "")],
);

pub const COMBINE: Field = names(
    "bop",
    bits(45, 46),
    "How the result is combined with the last predicate.",
    &[(0, ".AND", "both must be true"), (1, ".OR", "either may be true"), (2, ".XOR", "exactly one must be true")],
);

pub const BYTE: Field = names(
    "byte",
    bits(41, 42),
    "Which byte of the register is used.",
    &[
        (0, "", "the lowest"),
        (0, ".B0", ""),
        (1, ".B1", "bits 8 to 15"),
        (2, ".B2", "bits 16 to 23"),
        (3, ".B3", "bits 24 to 31"),
    ],
);

pub const HALF_WORD: Field = names(
    "half",
    bit(41),
    "Which 16-bit half of the source is used.",
    &[(0, "", "the low half"), (0, ".H0", ""), (1, ".H1", "the high half")],
);

/// A narrow field takes the names that fit it: comparisons have the first 16.
const CONDITIONS: &[Name] = &[
    (0, ".F", "never"),
    (1, ".LT", "less"),
    (2, ".EQ", "equal"),
    (3, ".LE", "less or equal"),
    (4, ".GT", "greater"),
    (5, ".NE", "not equal"),
    (6, ".GE", "greater or equal"),
    (7, ".NUM", "neither is NaN"),
    (8, ".NAN", "either is NaN"),
    (9, ".LTU", "less, or NaN"),
    (10, ".EQU", "equal, or NaN"),
    (11, ".LEU", "less or equal, or NaN"),
    (12, ".GTU", "greater, or NaN"),
    (13, ".NEU", "not equal, or NaN"),
    (14, ".GEU", "greater or equal, or NaN"),
    (15, ".T", "always"),
    (16, ".OFF", "no overflow"),
    (17, ".LO", "lower, unsigned"),
    (18, ".SFF", "sign clear"),
    (19, ".LS", "lower or same, unsigned"),
    (20, ".HI", "higher, unsigned"),
    (21, ".SFT", "sign set"),
    (22, ".HS", "higher or same, unsigned"),
    (23, ".OFT", "overflow"),
    (24, ".CSM_TA", "clip test: trivial accept"),
    (25, ".CSM_TR", "clip test: trivial reject"),
    (26, ".CSM_MX", "clip test: mixed"),
    (27, ".FCSM_TA", "frustum clip test: trivial accept"),
    (28, ".FCSM_TR", "frustum clip test: trivial reject"),
    (29, ".FCSM_MX", "frustum clip test: mixed"),
    (30, ".RLE", "sign or zero set"),
    (31, ".RGT", "sign and zero clear"),
];

pub const FLOAT_COMPARE: Field = names("cmp", bits(48, 51), "The relation that is tested.", CONDITIONS);
pub const CONDITION: Field =
    names("cond", bits(8, 12), "A test of the condition code, which an earlier .CC set.", CONDITIONS).role(Predicate);

pub const INTEGER_COMPARE: Field = FLOAT_COMPARE.over(bits(49, 51)).with_names(
    &const {
        let c = CONDITIONS;
        [c[0], c[1], c[2], c[3], c[4], c[5], c[6], (7, ".T", "always")]
    },
);

/// Two negation bits that cannot both be set: that pattern means "plus one".
#[derive(Clone, Copy)]
pub struct Signs(pub u8);

impl Signs {
    pub const fn field(self) -> Field {
        let doc = "Negates one source or, with both bits set, adds 1 to the sum, as a rounded average needs.";
        names("PO", bits(self.0, self.0 + 1), doc, &[(0, "", "off"), (2, "-", "negate a"), (3, ".PO", "plus one")])
    }

    pub fn plus_one(self) -> Node {
        let rule = "only one source can be negated: both negation bits set mean .PO";
        either![self.field().spelled(3, ".PO"), require(self.field().bits, |signs| signs != 3, rule)]
    }
}

/// `CC.NE`, left out when the test is "always". `shown` wraps it in its separators.
pub fn condition(low: u8, shown: impl Fn(Node) -> Node) -> Node {
    let test = CONDITION.at(low);
    hidden_when(test, 15, shown(seq![test.owns("CC"), test]))
}
