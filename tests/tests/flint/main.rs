//! Flint IR on sample files and on random programs. The tests of single rules are in its own crate.

mod properties;
mod random;
mod samples;
