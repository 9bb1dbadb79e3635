//! The destination and the three sources, as each format lays them out.

use super::addressing::{Address, BANK, NARROW_OFS, OFS, shared_source};
use super::guard::flags_out;
use super::numbers::Constant;
use super::prelude::*;
use super::registers::{DISCARD, HALF, HALF_OUTPUT, OUTPUT, PAIR, QUAD, WHOLE};
use opscope_encoding::require_of_word;

pub const DST: Field = field("dst", bits(2, 8), Destination, &WHOLE, "The register that gets the result.");
pub const NARROW_DST: Field = DST.over(bits(2, 7));
pub const SRC1: Field = field("src1", bits(9, 15), Source, &WHOLE, "The register that holds the first source.");
pub const NARROW_SRC1: Field = SRC1.over(bits(9, 14));
pub const SRC2: Field = field("src2", bits(16, 22), Source, &WHOLE, "The register that holds the second source.");
pub const NARROW_SRC2: Field = SRC2.over(bits(16, 21));
pub const SRC3: Field = field("src3", bits(46, 52), Source, &WHOLE, "The register that holds the last source.");

const IMM: Field = field(
    "imm",
    bits(16, 21).and(34, 59),
    Immediate,
    &Constant::Word,
    "A 32-bit constant in two pieces: its low 6 bits stand where a second register would, and the other 26 fill \
     the second word.",
);

pub const DST_KIND: Field = names(
    "dst kind",
    bit(35),
    "Whether the result goes to a register or to a shader's outputs.",
    &[(0, "", "a register"), (1, "", "an output")],
)
.role(Destination);
pub const SRC1_KIND: Field = names(
    "src1 kind",
    bit(53),
    "Whether the first source is a register or is read from the block's shared memory.",
    &[(0, "", "a register"), (1, "", "shared memory")],
)
.role(Source);
const SRC2_KIND: Field = names(
    "src2 kind",
    bit(23),
    "Whether this source is a register or is read from constant memory.",
    &[(0, "", "a register"), (1, "", "constant memory")],
)
.role(Source);
const SRC3_KIND: Field = SRC2_KIND.at(24).named("src3 kind");

pub const SAT: Field = flag(".sat", 8, "Clamps the result to the range 0.0 to 1.0.");
pub const ROUND: Field = names(
    "round",
    bits(49, 50),
    "Which way a result that does not fit exactly is rounded.",
    &[(0, ".rn", "to nearest even"), (1, ".rm", "down"), (2, ".rp", "up"), (3, ".rz", "toward zero"), (0, "", "")],
);

/// `node`, shown as `outline` in a usage line.
pub fn outlined(outline: &'static str, node: impl Into<Node>) -> Node {
    shared(node.into(), Some(outline))
}

/// A modifier that names the only thing a form can do. It is printed, and may be left out.
pub fn implied(text: &'static str) -> Node {
    either![text, seq![]]
}

/// The field as a half register, a whole one or a run of them.
pub fn register(field: Field, operand: Type) -> Field {
    match operand.width {
        ..=16 => field.with(&HALF),
        64 => field.with(&PAIR),
        128 => field.with(&QUAD),
        _ => field,
    }
}

pub fn constant(operand: Type) -> Field {
    match operand {
        Type { is_float: true, .. } => IMM.with(&Constant::Float),
        Type { width: 16, .. } => IMM.with(&Constant::HalfWord),
        _ => IMM,
    }
}

pub fn negation(name: &'static str, position: u8) -> Field {
    flag("-", position, "Negates the source.").named(name)
}

pub fn negated1(position: u8, source: impl Into<Node>) -> Node {
    seq![negation("negate src1", position), source.into()]
}

pub fn negated2(position: u8, source: impl Into<Node>) -> Node {
    // A decimal float keeps its own sign, so the reading with no negation goes first.
    let (negate, source) = (negation("negate src2", position), shared(source.into(), None));
    either![seq![negate.is(0), source.clone()], seq![negate.spelled(1, "-"), source]]
}

pub fn absolute(name: &'static str, position: u8, source: impl Into<Node>) -> Node {
    let bar = flag("|", position, "Takes the absolute value of the source, before any negation.").named(name);
    seq![bar, source.into(), bar]
}

/// `-|a|`, as the long form has it for the first source of a float operation.
pub fn signed_src1(source: impl Into<Node>) -> Node {
    negated1(58, absolute("abs src1", 52, source))
}

pub fn signed_src2(source: impl Into<Node>) -> Node {
    seq![negation("negate src2", 59), absolute("abs src2", 51, source)]
}

/// The long form's destination, without a predicate.
pub fn result(operand: Type) -> Node {
    if operand.width == 64 {
        return register(DST, operand).into();
    }
    let output = DST.doc("The output that gets the result. Number 127 keeps nothing.");
    let (whole, half, discard) = (output.with(&OUTPUT), output.with(&HALF_OUTPUT), output.spelled(DISCARD, "_"));
    let output = match operand.width {
        // A byte may also go to a whole output, so decuda's `$o3` would not say which.
        8 => either![half, discard],
        16 => either![whole, half, discard],
        _ => either![whole, discard],
    };
    outlined("dst", either![seq![DST_KIND.is(0), register(DST, operand)], seq![DST_KIND.is(1), output]])
}

impl Code {
    pub(super) fn dst(self, operand: Type) -> Node {
        self.pick(seq![flags_out(), result(operand)], register(NARROW_DST, operand).into())
    }

    fn src1_kind(self) -> Field {
        SRC1_KIND.at(self.pick(53, 24))
    }

    /// A register or shared memory.
    pub(super) fn src1(self, operand: Type) -> Node {
        if operand.width == 64 {
            return register(SRC1, operand).into();
        }
        // With both bits set, the source is in `p[]`, which only geometry programs have.
        let rule =
            self.pick("only one source can be in constant memory", "the short form has room for one memory operand");
        let not_both = (self.format != Format::Immediate)
            .then(|| require_of_word(self.pick(BANK.bits, bit(21)), |word| bits(23, 24).get(word) != 3, rule));
        let kind = self.src1_kind();
        let register = seq![kind.is(0), register(self.pick(SRC1, NARROW_SRC1), operand)];
        outlined("src1", seq![either![register, seq![kind.is(1), shared_source(self, operand)]], either![not_both]])
    }

    /// A register or constant memory, or the immediate form's constant.
    pub(super) fn src2(self, operand: Type) -> Node {
        match self.format {
            Format::Immediate => constant(operand).into(),
            Format::Long => self.register_or_constant(SRC2, SRC2_KIND, operand),
            _ => {
                let address = Address::narrow("src2", bits(16, 20), NARROW_OFS, operand.width);
                let memory = seq![SRC2_KIND.is(1), BANK.over(bit(21)), address.within("[")];
                outlined("src2", either![seq![SRC2_KIND.is(0), register(NARROW_SRC2, operand)], memory])
            }
        }
    }

    /// The long form's third slot: a register or constant memory.
    pub(super) fn src3(self, operand: Type) -> Node {
        self.register_or_constant(SRC3, SRC3_KIND, operand)
    }

    /// An addition's second operand, which the long form keeps in the third slot.
    pub(super) fn addend(self, operand: Type) -> Node {
        if self.is_long() { self.src3(operand) } else { self.src2(operand) }
    }

    fn register_or_constant(self, slot: Field, kind: Field, operand: Type) -> Node {
        if operand.width == 64 {
            return register(slot, operand).into();
        }
        let address = Address::narrow(slot.name, slot.bits, OFS, operand.width);
        let rule = "only the first memory operand can have an offset register";
        let is_first = require(SRC1_KIND.bits, |kind| kind == 0, rule);
        let address = either![seq![is_first, address.within("[")], address.direct_within("[")];
        outlined(slot.name, either![seq![kind.is(0), register(slot, operand)], seq![kind.is(1), BANK, address]])
    }

    /// The operands of most instructions.
    pub(super) fn binary(self, operand: Type) -> Vec<Node> {
        vec![self.dst(operand), self.src1(operand), self.src2(operand)]
    }
}
