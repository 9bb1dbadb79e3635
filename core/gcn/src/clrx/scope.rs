//! What names mean in an instruction's operands.

use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};
use opscope_family::Operands;
use opscope_source::{Assembler, Value};
use std::cell::Cell;

pub struct ClrxScope<'a> {
    operands: Operands<'a>,
    /// The address that the literal stands for, which the format must relocate.
    pub address: Cell<Option<Value>>,
    /// Those of [`crate::operand::reading`].
    pub switches: Cell<u8>,
    pub wants_tokens: bool,
}

impl<'a> ClrxScope<'a> {
    pub fn new(assembler: &'a Assembler<'a>, switches: u8) -> Self {
        ClrxScope {
            operands: Operands { assembler },
            address: Cell::new(None),
            switches: Cell::new(switches),
            wants_tokens: true,
        }
    }
}

impl Scope for ClrxScope<'_> {
    fn wants_tokens(&self) -> bool {
        self.wants_tokens
    }

    fn address(&self) -> u64 {
        self.operands.address()
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        self.operands.integer(cursor)
    }

    fn switches(&self) -> u8 {
        self.switches.get()
    }

    fn registers(&self, cursor: &mut Cursor) -> Result<(u16, u16), Miss> {
        let (range, end) = self.operands.assembler.register_range(cursor.text, cursor.at).ok_or(Miss::Absent)?;
        cursor.at = end;
        Ok((range.first as u16, range.count as u16))
    }

    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        match self.operands.place(cursor)? {
            value @ Value { section: Some(_), .. } => self.operands.local(value),
            _ => Err(Miss::unfit("a branch takes a label, or a distance in bytes from itself such as `.+8`")),
        }
    }

    fn deferred(&self, cursor: &mut Cursor) -> Option<Result<i128, Miss>> {
        let mut ahead = *cursor;
        if let Some(value) = self.operands.value(&mut ahead).ok().filter(|value| value.section.is_some()) {
            *cursor = ahead;
            self.address.set(Some(value));
            return Some(Ok(0));
        }
        self.operands.assembler.is_deferred(cursor.text, cursor.at).then(|| self.integer(cursor))
    }
}
