//! Instructions with a destination and one or two sources.

use super::align1::{Files, modified};
use super::immediate::{address, immediate};
use super::operand::{DST, IMMEDIATE_FILE, SRC0, SRC1, Source};
use super::prelude::*;
use super::swizzled;
use opscope_encoding::printed_if;

pub fn takes_label(row: &Row) -> bool {
    row.mnemonic == "mov"
}

/// All that follows the mnemonic. `files` are those of the destination and source 0.
pub fn body(row: &Row, syntax: Syntax, is_binary: bool, files: Files) -> Node {
    let (destination, first, second) = match (syntax, files) {
        (Syntax::Iga, Files::Both) => (
            once!(DST.destination(Files::Both)),
            once!(SRC0.register(Files::Both)),
            once!(SRC1.register(Files::General)),
        ),
        (Syntax::Iga, _) => (DST.destination(files), SRC0.register(files), SRC1.register(Files::General)),
        (Syntax::Converted, _) => (
            swizzled::converted_destination(files),
            swizzled::converted_source(&SRC0, files),
            swizzled::converted_source(&SRC1, Files::General),
        ),
        (Syntax::Align16, _) => {
            (swizzled::destination(files), swizzled::source(&SRC0, files), swizzled::source(&SRC1, Files::General))
        }
    };
    let first = modified(row, SRC0.modifier, first);
    let sources = match is_binary {
        true => seq![first, " ", or_immediate(&SRC1, modified(row, SRC1.modifier, second))],
        false if takes_label(row) => either![or_immediate(&SRC0, first), address(&SRC0.operand)],
        false => or_immediate(&SRC0, first),
    };
    seq![
        header::any_channels(),
        header::condition(row),
        " ",
        header::saturation(row),
        destination,
        " ",
        sources,
        header::closing(syntax),
    ]
}

/// The last source, which alone may be a number.
pub fn or_immediate(source: &Source, register: Node) -> Node {
    let is_register = printed_if(source.operand.file.bits, |file| file != IMMEDIATE_FILE);
    either![seq![is_register, register], immediate(&source.operand)]
}
