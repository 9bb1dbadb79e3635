//! Operands that several groups have.

use super::codecs::{DOUBLE, PREDICATE, REGISTER, SINGLE};
use super::prelude::*;
use crate::control::REUSE_BIT;

pub const RZ: u64 = 255;
pub const PT: u64 = 7;

pub const RD: Field = field("Rd", bits(0, 7), Destination, &REGISTER, "The register that receives the result.");
pub const RA: Field = field("Ra", bits(8, 15), Source, &REGISTER, "The register that holds source a.");
pub const RB: Field = field("Rb", bits(20, 27), Source, &REGISTER, "The register that holds source b.");
pub const RC: Field = field("Rc", bits(39, 46), Source, &REGISTER, "The register that holds source c.");
/// Where a load has its destination, a store has its data.
pub const DATA: Field = field("Rs", bits(0, 7), Source, &REGISTER, "The register that holds the data to write.");
pub const BASE: Field = RA.doc("The register that holds the address.");
pub const PD: Field = field("Pd", bits(48, 50), Destination, &PREDICATE, "The predicate that receives the result.");
pub const PP: Field =
    field("Pp", bits(39, 41), Predicate, &PREDICATE, "A predicate that is combined with the result of the test.");

pub const BANK: Field = field(
    "bank",
    bits(34, 38),
    Source,
    &Integer::UNSIGNED,
    "The constant bank that is read. In a CUDA kernel, bank 0 holds the launch sizes and the parameters.",
);
const CONSTANT_OFFSET: Field = field(
    "offset",
    bits(20, 33),
    Source,
    &Integer::SIGNED.shifted(2).either_sign(),
    "The byte offset in the constant bank. It is a multiple of 4, so the low two bits are not stored.",
);

pub const IMM20: Field = field(
    "imm",
    bits(20, 38).and(56, 56),
    Immediate,
    &Integer::SIGNED.extended_to(32),
    "A signed 20-bit number. Its sign sits apart from the rest, at bit 56.",
);
pub const FLOAT20: Field = IMM20
    .with(&SINGLE)
    .doc("The top 20 bits of a 32-bit float; the low 12 are zero. Its sign sits apart from the rest, at bit 56.");
pub const DOUBLE20: Field = IMM20
    .with(&DOUBLE)
    .doc("The top 20 bits of a 64-bit float; the low 44 are zero. Its sign sits apart from the rest, at bit 56.");
pub const IMM32: Field =
    field("imm", bits(20, 51), Immediate, &Integer::SIGNED.either_sign(), "A whole 32-bit number.");
pub const BITS32: Field = IMM32.with(&Integer::UNSIGNED.either_sign());
pub const FLOAT32: Field = IMM32.with(&SINGLE).doc("A whole 32-bit float.");

/// An unsigned number in the instruction.
pub const fn number(name: &'static str, low: u8, high: u8, doc: &'static str) -> Field {
    field(name, bits(low, high), Immediate, &Integer::UNSIGNED, doc)
}

pub fn guard() -> Node {
    const GUARD: Field =
        PP.at(16).named("guard").doc("The instruction runs only in threads where this predicate holds.");
    const NOT: Field =
        names("not", bit(19), "Inverts the guard.", &[(0, "", "run when true"), (1, "!", "run when false")]);
    let not = NOT.role(Predicate);
    either![seq![GUARD.is(PT), not.is(0)], seq![GUARD.owns("@"), not, GUARD, " "]]
}

/// `!P0`, with the inverting bit just above the predicate.
pub fn predicate(field: Field) -> Node {
    seq![inverter(field), field]
}

pub fn inverter(predicate: Field) -> Field {
    let name = match predicate.name {
        "Pa" => "!a",
        "Pb" => "!b",
        _ => "!p",
    };
    flag("!", predicate.bits.first() as u8 + 3, "Inverts the predicate beside it.").named(name).role(Predicate)
}

/// `R0`, or `R0.CC` with the bit at `position` set.
pub fn rd_cc(position: u8) -> Node {
    seq![RD, flag(".CC", position, "Also sets the condition code (zero, sign, carry, overflow) from the result.")]
}

/// The two predicates that a `…SETP` instruction writes.
pub fn predicate_results() -> Node {
    let opposite = PD.at(0).named("Pq").doc("A second result, made from the opposite of the test. PT drops it.");
    seq![PD.at(3), ", ", opposite]
}

/// An operand that is left out, with the comma after it, while it holds `value`.
pub fn leading(field: Field, value: u64) -> Node {
    hidden_when(field, value, seq![field, ", "])
}

/// An operand that is left out, with the comma before it, while it holds `value`.
pub fn trailing(field: Field, value: u64) -> Node {
    hidden_when(field, value, seq![", ", field])
}

/// A signed distance from a base register.
pub const fn offset(low: u8, high: u8) -> Field {
    let doc = "A signed number of bytes added to the address. With no register, it is the address.";
    field("offset", bits(low, high), Immediate, &Integer::SIGNED, doc)
}

/// `R2`, `R2+0x10` or `R2+-0x10`. `R2-0x10` is accepted too.
pub fn displaced(base: Field, offset: Field) -> Node {
    seq![base, either![offset.is(0), seq!["+", offset], seq![Node::Peek("-"), offset]]]
}

/// `R2+0x10`, or with no base register the number alone, spelled as `absolute`.
pub fn indexed(offset: Field, absolute: Field) -> Node {
    either![seq![BASE.spelled(RZ, "RZ"), offset.is(0)], seq![BASE.is(RZ), absolute], displaced(BASE, offset)]
}

pub fn address(offset: Field) -> Node {
    seq!["[", indexed(offset, offset.with(&Integer::UNSIGNED)), "]"]
}

/// `c[bank][index]`.
pub fn constant(bank: Field, index: impl Into<Node>) -> Node {
    seq![bank.owns("c["), bank, bank.owns("]"), "[", index.into(), "]"]
}

/// The place of a source in the instruction.
#[derive(Clone, Copy)]
pub enum Slot {
    A,
    B,
    C,
}

/// A source with its decorations, which are spelled one way on a register and another on an immediate.
#[derive(Clone)]
pub struct Operand {
    slot: Slot,
    core: Node,
    is_immediate: bool,
    sign: Option<Node>,
    absolute: Option<u8>,
    part: Option<Node>,
    /// The operand cache that `.reuse` names.
    cache: Option<Slot>,
    /// A condition without which there is no cache.
    cache_rule: Option<Node>,
}

pub fn ra() -> Operand {
    Operand::register(Slot::A, RA)
}

pub fn rb() -> Operand {
    Operand::register(Slot::B, RB)
}

pub fn rc() -> Operand {
    Operand::register(Slot::C, RC)
}

/// Source c of a form whose immediate leaves no room for it.
pub fn rd_as_c() -> Operand {
    Operand::register(Slot::C, RD)
}

impl Operand {
    pub fn new(slot: Slot, core: impl Into<Node>) -> Operand {
        Operand {
            slot,
            core: core.into(),
            is_immediate: false,
            sign: None,
            absolute: None,
            part: None,
            cache: None,
            cache_rule: None,
        }
    }

    pub fn register(slot: Slot, field: Field) -> Operand {
        Operand::new(slot, field).cached_as(slot)
    }

    pub fn immediate(core: impl Into<Node>) -> Operand {
        Operand { is_immediate: true, ..Operand::new(Slot::B, core) }
    }

    fn negation(&self, position: u8) -> Field {
        let text = if self.is_immediate { ".NEG" } else { "-" };
        flag(text, position, "Negates this source before it is used.").named(["−a", "−b", "−c"][self.slot as usize])
    }

    pub fn neg(self, position: u8) -> Operand {
        let sign = self.negation(position).into();
        self.signed_by(sign)
    }

    /// Negated by one of two bits that mean `.PO` when both are set.
    pub fn neg_in(self, signs: Signs, position: u8) -> Operand {
        let sign = either![signs.field().is(3), self.negation(position)];
        self.signed_by(sign)
    }

    pub fn not(self, position: u8) -> Operand {
        let invert = flag(if self.is_immediate { ".INV" } else { "~" }, position, "Inverts every bit of this source.");
        let name = ["~a", "~b", "~c"][self.slot as usize];
        self.signed_by(invert.named(name).into())
    }

    pub fn signed_by(self, sign: Node) -> Operand {
        Operand { sign: Some(sign), ..self }
    }

    pub fn abs(self, position: u8) -> Operand {
        Operand { absolute: Some(position), ..self }
    }

    /// A suffix that picks part of the source, such as `.H1`.
    pub fn part(self, part: impl Into<Node>) -> Operand {
        Operand { part: Some(part.into()), ..self }
    }

    fn cached_as(self, cache: Slot) -> Operand {
        Operand { cache: Some(cache), ..self }
    }

    /// If this is a register, it arrives through source c's operand cache.
    pub fn via_c(self) -> Operand {
        Operand { cache: self.cache.map(|_| Slot::C), ..self }
    }

    /// The unit that runs the instruction has no operand cache.
    pub fn uncached(self) -> Operand {
        self.cached_if(false)
    }

    pub fn cached_if(self, has_cache: bool) -> Operand {
        Operand { cache: self.cache.filter(|_| has_cache), ..self }
    }

    /// The other fields decide which unit runs the instruction, and so whether it has an operand cache.
    pub fn cached_when(self, bits: Bits, holds: fn(u64) -> bool) -> Operand {
        Operand { cache_rule: Some(require(bits, holds, "with these types the instruction has no `.reuse`")), ..self }
    }
}

impl From<Operand> for Node {
    fn from(Operand { slot, core, is_immediate, sign, absolute, part, cache, cache_rule }: Operand) -> Node {
        let absolute = absolute.map(|position| {
            let field = flag(if is_immediate { ".ABS" } else { "|" }, position, "Takes this source's absolute value.");
            field.named(["|a|", "|b|", "|c|"][slot as usize])
        });
        let reuse =
            cache.map(|cache| flag(".reuse", REUSE_BIT + cache as u8, "Keeps the register in the operand cache."));
        let reuse = reuse.map(|reuse| cache_rule.map_or(reuse.into(), |rule| either![seq![rule, reuse], ""]));
        if is_immediate { seq![core, sign, absolute, part] } else { seq![sign, absolute, core, part, absolute, reuse] }
    }
}

/// Where source b comes from. Most arithmetic has one opcode for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Register,
    Constant,
    Immediate,
    /// Source c is the constant, and b moves to c's register field.
    ConstantC,
}

/// One of an instruction's opcodes, which knows what its sources b and c are.
#[derive(Clone, Copy)]
pub struct Variant {
    pub kind: Kind,
    code: Code,
}

impl Variant {
    pub fn new(kind: Kind, value: u16, mask: u16) -> Variant {
        let (name, mask) = match kind {
            Kind::Register => ("register form", mask),
            Kind::Constant => ("constant form", mask),
            // Bit 56 is the immediate's sign.
            Kind::Immediate => ("immediate form", mask & !0x0100),
            Kind::ConstantC => ("form with a constant c", mask),
        };
        Variant { kind, code: code(value, mask).variant(name) }
    }

    /// Source b, which in the immediate form is `immediate`.
    pub fn b(self, immediate: impl Into<Node>) -> Operand {
        match self.kind {
            Kind::Register => rb(),
            Kind::Constant => Operand::new(Slot::B, constant(BANK, CONSTANT_OFFSET)),
            Kind::Immediate => Operand::immediate(immediate),
            Kind::ConstantC => Operand::register(Slot::B, RB.at(39)),
        }
    }

    /// As [`Variant::b`], for the instructions in which nvdisasm writes `c[0x0] [0x8]` with a space.
    pub fn spaced_b(self, immediate: impl Into<Node>) -> Operand {
        match self.kind {
            Kind::Constant => {
                Operand::new(Slot::B, seq![BANK.owns("c["), BANK, BANK.owns("]"), " [", CONSTANT_OFFSET, "]"])
            }
            _ => self.b(immediate),
        }
    }

    pub fn c(self) -> Operand {
        if self.kind == Kind::ConstantC { Operand::new(Slot::C, constant(BANK, CONSTANT_OFFSET)) } else { rc() }
    }
}

impl From<Variant> for Code {
    fn from(variant: Variant) -> Code {
        variant.code
    }
}

/// The opcodes for a register, a constant and an immediate b, and then for a constant c.
pub fn variants(values: &[u16], mask: u16) -> impl Iterator<Item = Variant> {
    let kinds = [Kind::Register, Kind::Constant, Kind::Immediate, Kind::ConstantC];
    kinds.into_iter().zip(values).map(move |(kind, &value)| Variant::new(kind, value, mask))
}

/// The variants of an instruction with two sources, whose opcodes differ only in the top byte.
pub fn two_sources(low_byte: u16) -> impl Iterator<Item = Variant> {
    Vec::from_iter(variants(&[0x5c00, 0x4c00, 0x3800].map(|top| top | low_byte), 0xfff8)).into_iter()
}

/// An operand that is a number if the bit at `position` is set, and else a register.
pub fn register_or_number(name: &'static str, position: u8, register: Field, number: impl Into<Node>) -> Node {
    let kind = operand_kind(name, position);
    either![seq![kind.is(0), register], seq![kind.is(1), number.into()]]
}

pub fn operand_kind(name: &'static str, position: u8) -> Field {
    let doc = "Whether the operand is a register or a number in the instruction.";
    names(name, bit(position), doc, &[(0, "", "a register"), (1, "", "a number")])
}

/// An immediate that is signed if the type bit at `position` says so.
pub fn signed_by_type(unsigned: Field, position: u8) -> Node {
    let (too_large, negative) =
        ("this is too large for b's signed type", "a negative number needs a signed type for b");
    either![
        seq![require(bit(position), |signed| signed == 0, too_large), unsigned],
        seq![require(bit(position), |signed| signed == 1, negative), unsigned.with(&Integer::SIGNED)],
    ]
}
