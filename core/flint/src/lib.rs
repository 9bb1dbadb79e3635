//! Flint IR: its text, its passes down to Gen9 code, and the machines that run both.
//!
//! This crate is internal to opscope and has no stable API.

pub mod ir;
