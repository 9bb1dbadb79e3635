//! The ways in which a field's value is written. Each one is invertible.

mod float;
mod integer;
mod names;
mod register;
mod target;

pub use float::{Float, FloatFormat, Number};
pub use integer::Integer;
pub use names::{Flag, Name, Names};
pub use register::Register;
pub use target::Target;

use crate::{Cursor, Field, Starts, Word};
use opscope_model::Grid;
use std::ops::Range;

/// The meaning of a value that has no text.
pub const RESERVED: &str = "reserved";

pub trait Codec: Sync {
    /// Writes the value, and returns the one that this text parses to. `None` means that it is reserved.
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64>;

    /// Reads a value for a field of `width` bits. After [`Miss::Unfit`] the cursor is past the offending token.
    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss>;

    /// Like `parse`, for when no error will be shown. A codec whose errors are common and costly can save making them.
    fn accept(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Option<u64> {
        self.parse(cursor, width, scope).ok()
    }

    /// All that a text which `parse` takes can start with.
    fn starts(&self) -> Starts {
        Starts::ANY
    }

    /// A value that `print` always takes, and writes nothing for.
    fn silent(&self) -> Option<u64> {
        None
    }

    /// What an error says was expected: `a register`.
    fn kind(&self) -> &'static str;

    /// What the value means, in a few words.
    fn meaning(&self, value: Value, site: &Site) -> String {
        let mut text = String::new();
        self.print(value, site, &mut text).map_or_else(|| RESERVED.to_owned(), |_| text.trim().to_owned())
    }

    /// The value that is written as nothing.
    fn blank(&self) -> Option<u64> {
        None
    }

    /// The texts that it takes, if they can be listed.
    fn spellings(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The values that a reference would list.
    fn named_values(&self) -> Vec<u64> {
        Vec::new()
    }

    /// A value that makes a good example, given a small number to vary it by.
    fn example(&self, _width: u32, small: u64) -> u64 {
        small
    }

    /// The number of the register that the value names, unless it is a constant one such as `RZ`.
    fn register(&self, _: Value) -> Option<u64> {
        None
    }

    fn grid(&self, _: Value) -> Option<Grid> {
        None
    }
}

/// The contents of a field.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub bits: u64,
    pub width: u32,
    /// The whole instruction, for a field whose text depends on another, as a Gen9 subregister does on its type.
    pub word: Word,
}

impl Value {
    pub fn of(field: &Field, word: Word) -> Value {
        Value { bits: field.bits.get(word), width: field.bits.width(), word }
    }

    /// As a two's complement number.
    pub fn signed(self) -> i64 {
        let spare = u64::BITS - self.width;
        (self.bits << spare) as i64 >> spare
    }
}

/// Where an instruction is printed.
pub struct Site<'a> {
    pub address: u64,
    /// The label for a branch target, if it has one.
    pub label: &'a dyn Fn(i128) -> Option<String>,
}

impl Site<'static> {
    pub fn at(address: u64) -> Self {
        Site { address, label: &|_| None }
    }
}

/// Where an instruction is parsed.
pub trait Scope {
    fn address(&self) -> u64;

    /// Reads an integer expression.
    fn integer(&self, cursor: &mut Cursor) -> Result<i128, Miss>;

    /// Whether a match should list its tokens. An error finds its place either way.
    fn wants_tokens(&self) -> bool {
        true
    }

    /// Reads the address that a relative branch goes to.
    fn target(&self, cursor: &mut Cursor) -> Result<i128, Miss> {
        self.integer(cursor)
    }

    /// Reads an expression if its value is settled only after its line is read, as that of a label is.
    fn deferred(&self, _: &mut Cursor) -> Option<Result<i128, Miss>> {
        None
    }

    /// Switches that change how text is read. The family gives them meaning.
    fn switches(&self) -> u8 {
        0
    }

    /// Reads a symbol that stands for registers, and gives the first and how many there are.
    fn registers(&self, _: &mut Cursor) -> Result<(u16, u16), Miss> {
        Err(Miss::Absent)
    }

    /// Whether the float at this span may be cut down to the value that its field can hold.
    fn may_cut_float(&self, _span: Range<usize>, _kept: f64) -> bool {
        false
    }
}

/// Why a codec read no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Miss {
    /// The text is something else.
    Absent,
    /// The text is of the right kind, but the field cannot hold it.
    Unfit { message: String, notes: Vec<String> },
    /// The text uses a name that has no value.
    Undefined(Range<usize>),
}

impl Miss {
    pub fn unfit(message: impl Into<String>) -> Miss {
        Miss::Unfit { message: message.into(), notes: Vec::new() }
    }
}
