//! The type that an operation computes in, when its operands' types differ.

use super::*;

impl Type {
    /// The integer type with the same bits.
    pub(crate) fn as_bits(self) -> Type {
        match self {
            Type::F16 => Type::U16,
            Type::F32 => Type::U32,
            Type::F64 => Type::U64,
            integer => integer,
        }
    }

    /// A float wins over an integer, then the wider type, then the signed one. Integers have at least 32 bits.
    pub(crate) fn common(self, other: Type) -> Type {
        let rank = |kind: Type| (kind.is_float(), kind.bytes(), kind.is_signed_integer());
        match if rank(other) > rank(self) { other } else { self } {
            Type::U8 | Type::U16 => Type::U32,
            Type::I8 | Type::I16 => Type::I32,
            wide => wide,
        }
    }
}

impl Operation {
    /// Whether it takes a float operand for its bits, and not for its value.
    pub(crate) fn is_bitwise(&self) -> bool {
        use Binary::{And, Or, ShiftLeft, ShiftRight, Xor};
        matches!(
            self,
            Operation::Unary(Unary::Not, ..) | Operation::Binary(And | Or | Xor | ShiftLeft | ShiftRight, ..)
        )
    }

    /// What the sources are converted to, and the result is converted from.
    pub(crate) fn working_type(&self) -> Type {
        let (first, second) = match self {
            Operation::Unary(Unary::Move, _, source) => return source.kind,
            Operation::Unary(_, _, source)
            | Operation::Binary(Binary::ShiftLeft | Binary::ShiftRight, _, [source, _]) => (source.kind, source.kind),
            Operation::Binary(_, _, [first, second]) | Operation::Compare(_, _, [first, second]) => {
                (first.kind, second.kind)
            }
            Operation::MultiplyAdd(..) => return Type::F32,
            _ => return Type::U32,
        };
        if self.is_bitwise() { first.as_bits().common(second.as_bits()) } else { first.common(second) }
    }
}
