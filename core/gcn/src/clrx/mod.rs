//! The assembler language of CLRX, and its containers.

mod assemble;
mod chip;
pub mod formats;
mod scope;

pub use assemble::assemble;
pub use chip::{Chip, named_chip, named_targets};

/// Its place among the family's dialects.
pub const DIALECT: usize = 1;
