//! The assembler language of CLRX, and its containers.

mod assemble;
mod chip;
mod detect;
pub mod formats;
mod instruction;
mod scope;

pub use assemble::assemble;
pub use chip::{Chip, named_chip, named_targets};
pub use detect::dialect_of;

/// Its place among the family's dialects.
pub const DIALECT: usize = 1;
