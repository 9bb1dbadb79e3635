//! Binary operators: how they are written, and how tightly they bind in each language.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    UnsignedDivide,
    Remainder,
    UnsignedRemainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
    And,
    Xor,
    Or,
    OrNot,
    /// True, which is -1, if the order of the operands is one of these two.
    Compare {
        orders: [Ordering; 2],
        is_unsigned: bool,
    },
    Both,
    Either,
}

impl Operator {
    /// The operator that `text` starts with, and its length.
    pub(super) fn at_start(text: &[u8], is_clrx: bool) -> Option<(Operator, usize)> {
        use Ordering::{Equal, Greater, Less};
        let compare = |orders, length: usize| {
            let is_unsigned = is_clrx && text.get(length) == Some(&b'@');
            (Operator::Compare { orders, is_unsigned }, length + usize::from(is_unsigned))
        };
        Some(match text {
            [b'>', b'>', b'>', ..] if is_clrx => (Operator::SignedShiftRight, 3),
            [b'/', b'/', ..] if is_clrx => (Operator::UnsignedDivide, 2),
            [b'%', b'%', ..] if is_clrx => (Operator::UnsignedRemainder, 2),
            [b'<', b'<', ..] => (Operator::ShiftLeft, 2),
            [b'>', b'>', ..] => (Operator::ShiftRight, 2),
            [b'&', b'&', ..] => (Operator::Both, 2),
            [b'|', b'|', ..] => (Operator::Either, 2),
            [b'=', b'=', ..] => compare([Equal, Equal], 2),
            [b'!', b'=', ..] | [b'<', b'>', ..] => compare([Less, Greater], 2),
            [b'<', b'=', ..] => compare([Less, Equal], 2),
            [b'>', b'=', ..] => compare([Greater, Equal], 2),
            [b'<', ..] => compare([Less, Less], 1),
            [b'>', ..] => compare([Greater, Greater], 1),
            [b'!', ..] if is_clrx => (Operator::OrNot, 1),
            [b'*', ..] => (Operator::Multiply, 1),
            [b'/', ..] => (Operator::Divide, 1),
            [b'%', ..] => (Operator::Remainder, 1),
            [b'+', ..] => (Operator::Add, 1),
            [b'-', ..] => (Operator::Subtract, 1),
            [b'&', ..] => (Operator::And, 1),
            [b'^', ..] => (Operator::Xor, 1),
            [b'|', ..] => (Operator::Or, 1),
            _ => return None,
        })
    }

    pub(super) fn gives_truth(self) -> bool {
        matches!(self, Operator::Compare { .. } | Operator::Both | Operator::Either)
    }

    pub fn gnu_precedence(self) -> u8 {
        match self {
            Operator::Either => 1,
            Operator::Both => 2,
            Operator::Compare { .. } => 3,
            Operator::Add | Operator::Subtract => 4,
            Operator::And | Operator::Xor | Operator::Or | Operator::OrNot => 5,
            _ => 6,
        }
    }

    pub(crate) fn clrx_precedence(self) -> u8 {
        self.gnu_precedence().max(Operator::Both.gnu_precedence())
    }

    /// C's, except that comparisons bind more loosely than `&`, `^` and `|`, so that `x & 1 == 0` means what it seems to.
    pub fn c_precedence(self) -> u8 {
        match self {
            Operator::Either | Operator::Both | Operator::Compare { .. } => self.gnu_precedence(),
            Operator::Or => 4,
            Operator::Xor => 5,
            Operator::And => 6,
            Operator::ShiftLeft | Operator::ShiftRight => 7,
            Operator::Add | Operator::Subtract => 8,
            _ => 9,
        }
    }
}
