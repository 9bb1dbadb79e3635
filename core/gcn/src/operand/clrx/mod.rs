//! What only CLRX's dialect has: its constants, its names for numbers, and modifiers with parameters.

mod constant;
mod modifier;
mod names;

pub use constant::{WordOffset, read_constant};
pub use modifier::{BoundControl, Mark, Unset, VccSymbol, read_parameter, read_switch};
pub use names::{BufferFormat, Message, Named};
