//! What the playground and the study pages share. It knows no instruction set.

pub mod catalog;
pub mod controls;
pub mod diagram;
pub mod files;
pub mod masthead;
pub mod workers;
