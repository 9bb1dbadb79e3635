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

    /// Reads where a branch goes. In the first pass, a name that has no value yet stands for here: most are labels
    /// further on, and wording an error for each would take long.
    pub fn place(&self, cursor: &mut Cursor) -> Result<Value, Miss> {
        match self.value(cursor) {
            Err(Miss::Undefined(name)) if self.assembler.tries_again() => {
                cursor.at = name.end;
                Ok(self.assembler.here())
            }
            value => value,
        }
    }

    /// The number, unless it is an address that only the loader knows.
    pub fn local(&self, value: Value) -> Result<i128, Miss> {
        let elsewhere = "this label is in another kernel or section, so its address is not known here";
        if self.is_local(value) { Ok(value.number) } else { Err(Miss::unfit(elsewhere)) }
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
        self.local(self.value(cursor)?)
    }
}

/// An encoding failure as an error in `statement`.
pub fn problem(assembler: &Assembler, statement: Statement, failure: Failure) -> Problem {
    let blamed = statement.part(failure.span);
    let suggestion = if failure.cause == Cause::Undefined { assembler.suggest_symbol(blamed.text) } else { None };
    Problem::error(blamed.span, failure.message).with_notes(suggestion).with_notes(failure.notes)
}
