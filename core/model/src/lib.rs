//! Plain data that opscope's core and its page exchange.
//!
//! This crate is internal. Only what the `opscope` crate re-exports is stable.

pub mod compile;
mod container;
mod diagnostic;
pub mod diagram;
pub mod digits;
pub mod emit;
mod explanation;
mod input;
pub mod kernel;
pub mod limits;
pub mod link;
mod listing;
pub mod playground;
pub mod study;
pub mod svg;
mod target;
pub mod timing;
pub mod wording;

pub use container::{ContainerInfo, ELF_MAGIC, KernelInfo, Resource, SectionInfo, SymbolInfo, UNKNOWN_ELF};
pub use diagnostic::{Diagnostic, Place, Severity};
pub use explanation::{Elsewhere, Explanation, FieldInfo, Grid, Layout, LegalValue, Role};
pub use input::{Language, Reading, Window, decode_text, is_text, parse_number};
pub use listing::{Assembly, Disassembly, Row, RowKind, Token};
pub use target::TargetInfo;

/// A struct literal for this crate's `#[non_exhaustive]` types. Fields left out take their defaults.
#[macro_export]
macro_rules! build {
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut built = $type::default();
        $(built.$field = $crate::build!(@value $field $($value)?);)*
        built
    }};
}

/// A stable sort. Every caller shares its code, whereas each `sort_by_key` adds kilobytes to the page's download.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl FnMut(&T) -> u64) {
    items.sort_by_cached_key(rank);
}

/// Bytes in memory order as lower-case hex, with `separator` between them.
pub fn hex_bytes(bytes: &[u8], separator: &str) -> String {
    let mut text = String::with_capacity(bytes.len() * (2 + separator.len()));
    for (index, byte) in bytes.iter().enumerate() {
        text.push_str(if index == 0 { "" } else { separator });
        digits::push_hex(&mut text, (*byte).into(), 2);
    }
    text
}

/// Bytes as little-endian words of `size` bytes. A tail too short for a word is written byte by byte.
pub fn hex_words(bytes: &[u8], size: usize) -> Vec<String> {
    let words = bytes.chunks_exact(size.max(1));
    let text_of = |word: &[u8]| {
        let mut text = String::with_capacity(2 * word.len());
        word.iter().rev().for_each(|byte| digits::push_hex(&mut text, (*byte).into(), 2));
        text
    };
    words.clone().chain(words.remainder().chunks(1)).map(text_of).collect()
}
