//! What names mean in an instruction's operands.

use crate::code_object::relocation;
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Miss, Scope};
use opscope_family::Operands;
use opscope_model::wording::quoted;
use opscope_source::{Assembler, Reference, Value};
use std::cell::{Cell, RefCell};

pub struct LlvmScope<'a> {
    operands: Operands<'a>,
    /// What the linker is to put in the literal.
    pub reference: RefCell<Option<Reference>>,
    pub wants_tokens: Cell<bool>,
}

impl<'a> LlvmScope<'a> {
    pub fn new(assembler: &'a Assembler<'a>) -> Self {
        LlvmScope { operands: Operands { assembler }, reference: RefCell::default(), wants_tokens: Cell::new(true) }
    }

    fn refer(&self, mut reference: Reference) -> Result<i128, Miss> {
        // To LLVM, a label on its own is its distance from the literal.
        if reference.specifier.is_empty() {
            reference.specifier = relocation::DISTANCE.to_owned();
        }
        if relocation::find(&reference.specifier, 4).is_none() {
            return Err(Miss::unfit(format!(
                "{} is no way to put an address in a literal",
                quoted(&reference.specifier)
            )));
        }
        match self.reference.replace(Some(reference.clone())) {
            Some(other) if other != reference => Err(Miss::unfit("an instruction has room for only one literal")),
            _ => Ok(0),
        }
    }
}

impl Scope for LlvmScope<'_> {
    fn wants_tokens(&self) -> bool {
        self.wants_tokens.get()
    }

    fn address(&self) -> u64 {
        self.operands.address()
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        self.operands.integer(cursor)
    }

    /// A label is a place; a plain number is the distance in words, as the instruction stores it.
    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        match self.operands.place(cursor)? {
            value @ Value { section: Some(_), .. } => self.operands.local(value),
            value => match value.number {
                words @ -0x8000..=0xffff => Ok(i128::from(self.address()) + 4 + 4 * i128::from(words as i16)),
                words => {
                    Err(Miss::unfit(format!("{words} does not fit in 16 bits: a branch reaches -32768 to 32767 words")))
                }
            },
        }
    }

    fn deferred(&self, cursor: &mut Cursor) -> Option<Result<i128, Miss>> {
        let assembler = self.operands.assembler;
        cursor.skip_spaces();
        if let Some(Ok((reference, end))) = assembler.reference(cursor.text, cursor.at) {
            cursor.at = end;
            return Some(self.refer(reference));
        }
        assembler.is_deferred(cursor.text, cursor.at).then(|| self.integer(cursor))
    }
}
