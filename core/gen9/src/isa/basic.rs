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
    let register = |source: &Source, files: Files, in_iga: Node| {
        let register = match syntax {
            Syntax::Iga => in_iga,
            Syntax::Converted => swizzled::converted_source(source, files),
            Syntax::Align16 => swizzled::source(source, files),
        };
        modified(row, source.modifier, register)
    };
    let destination = match syntax {
        Syntax::Iga if files == Files::Both => once!(DST.destination(Files::Both)),
        Syntax::Iga => DST.destination(files),
        Syntax::Converted => swizzled::converted_destination(files),
        Syntax::Align16 => swizzled::destination(files),
    };
    let first = register(
        &SRC0,
        files,
        if files == Files::Both { once!(SRC0.register(Files::Both)) } else { SRC0.register(files) },
    );
    let sources = match is_binary {
        true => {
            seq![first, " ", or_immediate(&SRC1, register(&SRC1, Files::General, once!(SRC1.register(Files::General))))]
        }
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
