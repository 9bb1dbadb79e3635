//! A program as text.

mod declarations;
mod names;
mod operands;
mod parser;
mod print;
mod scanner;
mod statements;

pub use names::Names;
pub use parser::parse;
pub use print::{Lines, print, spell_flag, spell_register};

const TITLE: [&str; 3] = ["Flint", "compute", "program"];
/// In the order of [`crate::ir::Program::header_lines`].
const SETTINGS: [&str; 4] = ["workgroup_size", "generation", "platform", "dispatch_width"];

/// Whether the text starts as Flint IR does, even if its header is missing.
pub fn is_flint(text: &str) -> bool {
    let mut scanner = scanner::Scanner::new(text);
    let mut declares = |sigil, words: [&str; 2]| {
        scanner.eat(sigil) && !scanner.word().is_empty() && scanner.eat_any(&["=", ":"]) && scanner.eat_any(&words)
    };
    declares("@", ["storage_buffer"; 2]) || declares("%", ["vgrf", "vflag"]) || scanner::Scanner::new(text).has_header()
}
