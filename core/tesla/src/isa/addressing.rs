//! Memory operands: `s[…]`, `c0[…]`, `l[…]` and `g[…]`.

use super::numbers::Padded;
use super::prelude::*;
use super::registers::{CONSTANT_SPACE, GLOBAL_SPACE, OFFSET, STEPPED_OFFSET};
use opscope_encoding::Bits;

pub const OFS: Field = field(
    "ofs",
    bits(26, 27).and(34, 34),
    Source,
    &OFFSET,
    "The offset register that is added to the address. It applies to the first memory operand only.",
);
pub const NARROW_OFS: Field = OFS.over(bits(26, 27));
const STEP: Field = names(
    "increment",
    bit(25),
    "Whether the number is added to the address, or to the offset register after the access.",
    &[(0, "+", "added to the address"), (1, "+=", "added to the register afterwards")],
);
pub const BANK: Field =
    field("space", bits(54, 57), Source, &CONSTANT_SPACE, "Which of the read-only constant spaces is read.");

/// A codec for each size of access, 8, 16 and 32 bits: the field counts in units of that size.
const fn scaled(integer: Integer) -> [Padded; 3] {
    [Padded::address(integer, 4), Padded::address(integer.shifted(1), 4), Padded::address(integer.shifted(2), 4)]
}

static FORWARD: [Padded; 3] = scaled(Integer::UNSIGNED);
static SIGNED: [Padded; 3] = scaled(Integer::SIGNED);
/// Addresses have 16 bits, so a field that spans them all can count backwards by wrapping round.
static WRAPPING: [Padded; 3] = scaled(Integer::UNSIGNED.either_sign());

/// What the launch leaves at the start of shared memory, by halfword.
const LAUNCH_VALUES: &[Name] = &[
    (0, "%gridflags", "the number of the launch"),
    (1, "%ntid.x", "the block's width in threads"),
    (2, "%ntid.y", "the block's height in threads"),
    (3, "%ntid.z", "the block's depth in threads"),
    (4, "%nctaid.x", "the grid's width in blocks"),
    (5, "%nctaid.y", "the grid's height in blocks"),
    (6, "%ctaid.x", "this block's x in the grid"),
    (7, "%ctaid.y", "this block's y in the grid"),
];

/// An offset field, and how it is read with no offset register, with one, and as an increment.
#[derive(Clone, Copy)]
pub struct Address {
    register: Field,
    direct: Field,
    indexed: Field,
    step: Field,
}

impl Address {
    /// An address that has only a register's few bits.
    pub fn narrow(name: &'static str, bits: Bits, register: Field, width: u32) -> Address {
        let size = width.ilog2() as usize - 3;
        let doc = "Where the operand is in its memory space, counted in units of the size that is read.";
        let direct = field(name, bits, Source, &FORWARD[size], doc);
        Address { register, direct, indexed: direct, step: direct.with(&SIGNED[size]) }
    }

    /// The address of a load or store, which reaches all 64 KiB.
    pub fn full(width: u32) -> Address {
        let size = width.ilog2() as usize - 3;
        let address = Address::narrow("offset", bits(9, 24 - size as u8), OFS, width);
        let direct = address.direct.doc("Where the value is in its memory space, counted in units of its own size.");
        let wrapping = direct.with(&WRAPPING[size]);
        Address { direct, indexed: wrapping, step: wrapping, ..address }
    }

    pub fn local(width: u32) -> Address {
        const BYTES: Padded = Padded::address(Integer::UNSIGNED, 8);
        static ALIGNED: [Padded; 5] = [BYTES, BYTES.aligned(2), BYTES.aligned(4), BYTES.aligned(8), BYTES.aligned(16)];
        const WRAPPING_BYTES: Padded = Padded::address(Integer::UNSIGNED.either_sign(), 8);
        let doc = "The byte address in the thread's own local memory.";
        let direct = field("offset", bits(9, 24), Source, &ALIGNED[width.ilog2() as usize - 3], doc);
        Address { register: OFS, direct, indexed: direct.with(&WRAPPING_BYTES), step: direct.with(&WRAPPING_BYTES) }
    }

    pub fn role(self, role: opscope_model::Role) -> Address {
        let [direct, indexed, step] = [self.direct, self.indexed, self.step].map(|field| field.role(role));
        Address { direct, indexed, step, ..self }
    }

    /// `space` is the text up to the opening bracket.
    pub fn within(self, space: &'static str) -> Node {
        let inside = seq![self.register.with(&STEPPED_OFFSET), STEP.owns("+="), self.step];
        either![seq![STEP.is(0), self.fixed_within(space)], seq![STEP.is(1), bracketed(self.step, space, inside)]]
    }

    /// With no increment: `[0x10]`, `[$ofs1+0x10]`, `[$ofs1-4]` or `[$ofs1]`.
    pub fn fixed_within(self, space: &'static str) -> Node {
        let Address { register, indexed, .. } = self;
        let offset = either![seq![register.owns("+"), indexed], seq![Node::Peek("-"), indexed], indexed.is(0)];
        either![seq![register.is(0), self.direct_within(space)], bracketed(indexed, space, seq![register, offset])]
    }

    /// With no offset register, as for an operand that comes after the one that has it.
    pub fn direct_within(self, space: &'static str) -> Node {
        bracketed(self.direct, space, self.direct.into())
    }

    /// In shared memory, where a halfword that the launch fills in may go by its name.
    ///
    /// decuda has only the first name in the right place, so the others are read but not printed.
    pub fn shared(self, width: u32) -> Node {
        if width != 16 {
            return self.within("s[");
        }
        let named = |name: Node| seq![self.register.is(0), STEP.is(0), name];
        const HALFWORDS: Padded = scaled(Integer::UNSIGNED)[1].holding(LAUNCH_VALUES);
        let direct = self.direct.with(&HALFWORDS);
        let (first, any) = (direct.spelled(0, LAUNCH_VALUES[0].1), direct.with_names(LAUNCH_VALUES));
        outlined("s[address]", either![named(first), Address { direct, ..self }.within("s["), named(any.into())])
    }
}

fn bracketed(offset: Field, space: &'static str, inside: Node) -> Node {
    seq![offset.owns(space), outlined("address", inside), offset.owns("]")]
}

const READ_AS: Field = names(
    "read as",
    bits(14, 15),
    "How much of shared memory the first source reads, and how that is widened.",
    &[
        (0, ".u8", "a byte, with zeros above"),
        (1, ".u16", "16 bits, with zeros above"),
        (2, ".s16", "16 bits, with the sign extended"),
        (3, ".b32", "32 bits"),
    ],
);

/// Shared memory as the first source. A size other than the operand's own is written: `s.u8[0x0011]`.
pub fn shared_source(code: Code, operand: Type) -> Node {
    // Sixteen bits are not widened for a 16-bit operand, and decuda prints both modes alike.
    const UNSIGNED_FIRST: &[Name] = &[(1, "", "16 bits, unsigned"), (2, "", "16 bits, signed")];
    const SIGNED_FIRST: &[Name] = &[(2, "", "16 bits, signed"), (1, "", "16 bits, unsigned")];
    let mode = READ_AS.at(code.pick(14, 13));
    let address = |width| Address::narrow("src1", bits(9, code.pick(13, 12)), code.pick(OFS, NARROW_OFS), width);
    let implied = match operand.width {
        8 => seq![mode.is(0), address(8).within("s[")],
        16 => {
            let halfword = mode.with_names(if operand.is_signed { SIGNED_FIRST } else { UNSIGNED_FIRST });
            let is_halfword = require(mode.bits, |mode| mode == 1 || mode == 2, "");
            seq![is_halfword, halfword, address(16).shared(16)]
        }
        _ => seq![mode.is(3), address(32).within("s[")],
    };
    let stated = [(8, "s.u8["), (16, "s.u16["), (16, "s.s16["), (32, "s.b32[")];
    let stated = (0..).zip(stated).map(|(value, (width, space))| seq![mode.is(value), address(width).within(space)]);
    either(std::iter::once(implied).chain(stated))
}

/// `g[$r1]`, which is space 14, or `g3[$r1]`.
pub fn global(space_at: u8) -> Node {
    let doc = "Which of the 16 global spaces is used. CUDA puts all of the card's memory in space 14.";
    let space = field("space", bits(0, 3).at(space_at), Source, &GLOBAL_SPACE, doc);
    let address = SRC1.named("address").doc("The register that holds the byte address.");
    let name = outlined("g", either![seq![space.spelled(14, "g"), Node::Peek("[")], space]);
    seq![name, space.owns("["), address, space.owns("]")]
}
