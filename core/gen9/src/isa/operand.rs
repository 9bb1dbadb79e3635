//! The fields of the destination and the two sources.

use super::codecs::{AddressOffset, AddressRegister};
use super::prelude::*;
use super::registers::{Bank, GENERAL, Subregister};
use super::types::{IMMEDIATE_TYPES, REGISTER_TYPES, Type};
use opscope_encoding::codec::Integer;

pub const ARCHITECTURE_FILE: u64 = 0;
pub const GENERAL_FILE: u64 = 1;
pub const IMMEDIATE_FILE: u64 = 3;
/// The vertical stride that gives each row an address register of its own.
pub const ADDRESS_PER_ROW: u64 = 15;

/// The fields that name a register and its type.
pub struct Operand {
    pub file: Field,
    pub kind: Field,
    pub mode: Field,
    pub register: Field,
    pub subregister: Field,
    /// The same for a branch's operand, which has no type in the text.
    pub dword_subregister: Field,
    /// The one bit of it that Align16 keeps.
    pub half_register: Field,
    pub address: Field,
    pub offset: Field,
    /// The bits of it that Align16 and messages keep.
    pub aligned_offset: Field,
    pub stride: Field,
}

pub struct Source {
    pub operand: Operand,
    pub modifier: Field,
    pub vertical_stride: Field,
    pub width: Field,
    pub swizzle: Field,
    pub accumulator: Field,
}

const FILES: &[Name] = &[
    (ARCHITECTURE_FILE, "", "an architecture register"),
    (GENERAL_FILE, "", "a general register"),
    (IMMEDIATE_FILE, "", "an immediate"),
];
const STRIDES: &[Name] = &[
    (0, "0", "the same element"),
    (1, "1", "1 element on"),
    (2, "2", "2 elements on"),
    (3, "4", "4 elements on"),
    (4, "8", "8 elements on"),
    (5, "16", "16 elements on"),
    (6, "32", "32 elements on"),
];
const WIDTHS: &[Name] = &[
    (0, "1", "rows of 1"),
    (1, "2", "rows of 2"),
    (2, "4", "rows of 4"),
    (3, "8", "rows of 8"),
    (4, "16", "rows of 16"),
];
pub const SIGN_NAMES: &[Name] = &[
    (0, "", "as it is"),
    (1, "(abs)", "its absolute value"),
    (2, "-", "negated"),
    (3, "-(abs)", "its absolute value, negated"),
    (2, "~", ""),
    (3, "~(abs)", ""),
];
pub const ACCUMULATORS: &[Name] = &[
    (0, ".mme0", ""),
    (1, ".mme1", ""),
    (2, ".mme2", ""),
    (3, ".mme3", ""),
    (4, ".mme4", ""),
    (5, ".mme5", ""),
    (6, ".mme6", ""),
    (7, ".mme7", ""),
    (8, ".nomme", "none"),
    (0, ".acc2", ""),
    (1, ".acc3", ""),
    (2, ".acc4", ""),
    (3, ".acc5", ""),
    (4, ".acc6", ""),
    (5, ".acc7", ""),
    (6, ".acc8", ""),
    (7, ".acc9", ""),
    (8, ".noacc", ""),
];

pub const TYPE_DOC: &str = "The type of the operand's elements, which is also the unit of its subregister and strides.";
pub const REGISTER_DOC: &str = "The operand's first register. A general register holds 32 bytes.";
pub const SUBREGISTER_DOC: &str =
    "Where the operand starts in its register. The text counts elements, and the bits count bytes.";
pub const MODIFIER_DOC: &str = "What is done to the source's value before the instruction uses it.";
pub const SWIZZLE_DOC: &str = "Which element of each group of four goes to each of its channels, in two bits for each.";
pub const ACCUMULATOR_DOC: &str = "The mme register that holds the extra precision of this operand.";
const HALF_DOC: &str = "Whether the operand starts at byte 0 or byte 16 of its register.";
const OFFSET_DOC: &str =
    "A signed number of bytes that is added to the address. Its sign bit sits apart from the rest.";
const ALIGNED_OFFSET_DOC: &str =
    "A signed multiple of 16 bytes that is added to the address. Its sign bit sits apart from the rest.";

/// `$low` is the first bit of the subregister, `$file` that of the register file, and `$sign` that of the offset.
macro_rules! operand {
    ($name:literal, $role:expr, $this:expr, low $low:literal, file $file:literal, sign $sign:literal, stride $stride:expr) => {{
        const fn subregister(codec: &'static Subregister) -> Field {
            field(concat!($name, ".SubRegNum"), bits($low, $low + 4), $role, codec, SUBREGISTER_DOC)
        }
        fn element(word: Word) -> (Option<Type>, Option<&'static Bank>) {
            ($this.type_in(word), $this.bank_in(word))
        }
        const BYTES: Subregister = Subregister::new(1, element);
        const OFFSET: Field = field(
            concat!($name, ".AddrImm"),
            bits($low, $low + 8).and($sign, $sign),
            $role,
            &AddressOffset(Integer::SIGNED),
            OFFSET_DOC,
        );
        Operand {
            file: names(
                concat!($name, ".RegFile"),
                bits($file, $file + 1),
                "What kind of thing the operand is.",
                FILES,
            )
            .role($role),
            kind: field(concat!($name, ".Type"), bits($file + 2, $file + 5), $role, &REGISTER_TYPES, TYPE_DOC),
            mode: names(
                concat!($name, ".AddrMode"),
                bit($low + 15),
                "Whether the instruction names the register, or an address register points at it.",
                &[(0, "", "direct"), (1, "r[…]", "indirect")],
            )
            .role($role),
            register: field(concat!($name, ".RegNum"), bits($low + 5, $low + 12), $role, &GENERAL, REGISTER_DOC),
            subregister: subregister(&BYTES),
            dword_subregister: subregister(&Subregister { implied: Some(Type::D), ..BYTES }),
            half_register: subregister(&Subregister { unit: 16, ..BYTES }).over(bit($low + 4)).doc(HALF_DOC),
            address: field(
                concat!($name, ".AddrSubRegNum"),
                bits($low + 9, $low + 12),
                $role,
                &AddressRegister { is_dword: false },
                "The part of a0 that holds the operand's address, in bytes from the start of r0.",
            ),
            offset: OFFSET,
            aligned_offset: OFFSET
                .over(bits($low + 4, $low + 8).and($sign, $sign))
                .with(&AddressOffset(Integer::SIGNED.shifted(4)))
                .doc(ALIGNED_OFFSET_DOC),
            stride: $stride.named(concat!($name, ".HorzStride")).role($role),
        }
    }};
}

macro_rules! source {
    ($name:literal, $this:ident, low $low:literal, file $file:literal, sign $sign:literal) => {
        Source {
            operand: operand!($name, Role::Source, $this.operand, low $low, file $file, sign $sign, stride one_of!(
                "",
                bits($low + 16, $low + 17),
                "a horizontal stride",
                "",
                "The step from one channel's element to the next within a row: the 1 of <8;4,1>.",
                STRIDES.split_at(4).0,
            )),
            modifier: names(concat!($name, ".SrcMod"), bits($low + 13, $low + 14), MODIFIER_DOC, SIGN_NAMES)
                .role(Role::Source),
            vertical_stride: one_of!(
                concat!($name, ".VertStride"),
                bits($low + 21, $low + 24),
                "a vertical stride",
                "",
                "The step from the start of one row of channels to the start of the next: the 8 of <8;4,1>.",
                STRIDES,
            )
            .role(Role::Source),
            width: one_of!(
                concat!($name, ".Width"),
                bits($low + 18, $low + 20),
                "a width",
                "",
                "How many channels make a row: the 4 of <8;4,1>.",
                WIDTHS,
            )
            .role(Role::Source),
            swizzle: field(
                concat!($name, ".ChanSel"),
                bits($low, $low + 3).and($low + 16, $low + 19),
                Role::Source,
                &super::swizzled::Swizzle,
                SWIZZLE_DOC,
            ),
            accumulator: names(concat!($name, ".MathMacroExt"), bits($low, $low + 3), ACCUMULATOR_DOC, ACCUMULATORS)
                .role(Role::Source),
        }
    };
}

pub static DST: Operand = operand!("Dst", Role::Destination, DST, low 48, file 35, sign 47, stride one_of!(
    "",
    bits(61, 62),
    "a destination's stride",
    "<",
    "The step from one channel's result to the next.",
    &[(1, "<1>", "1 element on"), (2, "<2>", "2 elements on"), (3, "<4>", "4 elements on"), (1, "", "")],
));
pub static SRC0: Source = source!("Src0", SRC0, low 64, file 41, sign 95);
pub static SRC1: Source = source!("Src1", SRC1, low 96, file 89, sign 121);

/// The number that a stride's bits stand for.
pub fn stride_of(bits: u64) -> u64 {
    (1 << bits) >> 1
}

// Inlined, these fold to a shift and a mask wherever the operand is known.
impl Operand {
    #[inline(always)]
    pub fn is_immediate(&self, word: Word) -> bool {
        self.file.bits.get(word) == IMMEDIATE_FILE
    }

    #[inline(always)]
    pub fn type_in(&self, word: Word) -> Option<Type> {
        if self.is_immediate(word) { IMMEDIATE_TYPES } else { REGISTER_TYPES }.get(self.kind.bits.get(word))
    }

    #[inline(always)]
    pub fn is_direct(&self, word: Word) -> bool {
        !self.is_immediate(word) && self.mode.bits.get(word) == 0
    }

    #[inline(always)]
    pub fn is_architecture(&self, word: Word) -> bool {
        self.file.bits.get(word) == ARCHITECTURE_FILE && self.is_direct(word)
    }

    #[inline(always)]
    pub fn bank_in(&self, word: Word) -> Option<&'static Bank> {
        if self.is_architecture(word) { Bank::of(self.register.bits.get(word)) } else { None }
    }
}

impl Source {
    /// The vertical stride, width and horizontal stride, unless each row has its own address.
    #[inline(always)]
    pub fn region_in(&self, word: Word) -> Option<[u64; 3]> {
        let vertical = self.vertical_stride.bits.get(word);
        let (width, horizontal) = (1 << self.width.bits.get(word), stride_of(self.operand.stride.bits.get(word)));
        (vertical != ADDRESS_PER_ROW).then_some([stride_of(vertical), width, horizontal])
    }
}
