use opscope_encoding::codec::{Miss, Scope};
use opscope_encoding::{Cause, Cursor, Failure};
use opscope_source::{Assembler, ExpressionError, Problem, Statement, Value};

/// Lets an instruction's operands use the source's expressions and symbols.
pub struct Operands<'a> {
    pub assembler: &'a Assembler<'a>,
}

impl Operands<'_> {
    pub fn value(&self, cursor: &mut Cursor) -> Result<Value, Miss> {
        match self.assembler.evaluate(cursor.text, cursor.at) {
            Ok((value, end)) => {
                cursor.at = end;
                Ok(value)
            }
            Err(ExpressionError::Absent) => Err(Miss::Absent),
            Err(ExpressionError::Undefined(name)) => Err(Miss::Undefined(name)),
            Err(ExpressionError::Invalid { end, message }) => {
                cursor.at = end;
                Err(Miss::unfit(message))
            }
        }
    }

    /// Whether the value is known now, rather than when the code is loaded.
    pub fn is_local(&self, value: Value) -> bool {
        value.section.is_none_or(|section| section == self.assembler.section_index())
    }
}

impl Scope for Operands<'_> {
    fn address(&self) -> u64 {
        self.assembler.address()
    }

    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        let value = self.value(cursor)?;
        let elsewhere = "this label is in another kernel or section, so its address is not known here";
        if self.is_local(value) { Ok(value.number) } else { Err(Miss::unfit(elsewhere)) }
    }
}

/// An encoding failure as an error in `statement`.
pub fn problem(assembler: &Assembler, statement: Statement, failure: Failure) -> Problem {
    let blamed = statement.part(failure.span);
    let suggestion = if failure.cause == Cause::Undefined { assembler.suggest_symbol(blamed.text) } else { None };
    Problem::error(blamed.span, failure.message).with_notes(suggestion).with_notes(failure.notes)
}
