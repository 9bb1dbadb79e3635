//! Flint IR: its text, its passes down to Gen9 code, and the machines that run both.
//!
//! This crate is internal to opscope and has no stable API.

mod buffers;
mod dispatch;
mod error;
mod generate;
mod interpreter;
pub mod ir;
mod layout;
mod passes;
mod physical;
mod simulator;
#[cfg(test)]
mod tests;
mod text;
mod validate;

pub use buffers::arguments;
pub use error::{Error, diagnostics};
pub use generate::{Code, generate};
pub use interpreter::interpret;
pub use passes::{PASSES, Pass};
pub use simulator::simulate;
pub use text::{is_flint, parse, print};
pub use validate::validate;

/// Runs every pass on a valid program, and generates its code.
pub fn compile(program: &ir::Program) -> Result<Code, Vec<Error>> {
    let mut program = program.clone();
    PASSES.iter().try_for_each(|pass| pass.run(&mut program))?;
    generate(&program)
}
