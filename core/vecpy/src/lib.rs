//! Python kernels in VecPy's language, compiled to C++ and to Flint IR.
//!
//! This crate is internal to opscope and has no stable API.

mod arithmetic;
pub mod cpp;
mod functions;
mod interpret;
mod kernel;
mod liveness;
mod lower;
mod parse;
mod problem;

pub use interpret::interpret;
pub use kernel::Kernel;
pub use lower::lower;
pub use parse::{is_python, parse};
pub use problem::Problem;
