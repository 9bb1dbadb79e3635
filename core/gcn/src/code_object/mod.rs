//! HSA code objects: ELF files that hold kernels, their descriptors and their metadata.

pub mod descriptor;
mod image;
mod link;
pub mod metadata;
mod read;
pub mod relocation;
mod source;
mod symbol_tables;
mod yaml;

pub use link::{resolve, write};
pub use read::open;
pub use source::write_source;

pub const FORMAT: &str = "hsaco";
/// ELF's ABI version counts from version 2 of the code object.
const FIRST_VERSION: u8 = 2;
const DEFAULT_VERSION: u8 = 6;
