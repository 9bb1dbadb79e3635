//! Expressions in operands.

use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};
use opscope_family::Operands;

pub struct TeslaOperands<'a> {
    pub plain: Operands<'a>,
    /// Where a listing's hex branches to, for a label that was not pasted with it.
    pub listed_target: Option<i128>,
}

/// Whether a register or a memory operand comes next. Its text would pass for an undefined name.
fn is_operand(cursor: &Cursor) -> bool {
    let mut ahead = *cursor;
    while ahead.eat("-") || ahead.eat("~") {}
    let is_marked = ahead.eat("$") || ahead.eat("%") || ahead.eat("_");
    let name = ahead.word();
    is_marked || (!name.is_empty() && (ahead.eat("[") || name.eq_ignore_ascii_case("s") && ahead.eat(".")))
}

impl Scope for TeslaOperands<'_> {
    fn address(&self) -> u64 {
        self.plain.address()
    }

    /// A label in a constant segment is an address in its space, and so a number like any other.
    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        match self.plain.value(&mut { *cursor }) {
            Err(Miss::Undefined(_)) if is_operand(cursor) => Err(Miss::Absent),
            _ => Ok(self.plain.value(cursor)?.number),
        }
    }

    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        match (self.plain.integer(cursor), self.listed_target) {
            (Err(Miss::Undefined(name)), Some(target)) => {
                cursor.at = name.end;
                Ok(target)
            }
            (result, _) => result,
        }
    }
}
