//! Instruction forms as data, and the one encoder, decoder and explainer that read them.
//!
//! This crate is internal to opscope and has no stable API.

pub mod audit;
mod bits;
pub mod codec;
mod cursor;
mod explain;
mod failure;
mod field;
mod form;
mod index;
mod parse;
mod phrase;
mod print;
mod sample;
mod starts;
mod syntax;
mod table;
mod template;

pub use bits::{Bits, Word, bit, bits, gather, ranges};
pub use cursor::Cursor;
pub use explain::{describe, describe_field, describe_unread};
pub use failure::{Cause, Failure};
pub use field::{Field, field, flag, names};
pub use form::{Encoding, Form, Opcode};
pub use parse::{Encoded, parse};
pub use print::Printed;
pub use sample::sample;
pub use starts::Starts;
pub use syntax::{
    Node, any_order, either, hidden_when, lazy, phrase, printed_if, require, require_of_word, separated, shared,
};
pub use table::{Decoded, Table};
pub use template::{SharedNode, Template};
