//! When instructions start and what they wait for, as far as the code alone tells.

use serde::{Deserialize, Serialize};

/// The estimated schedule of one instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// An index into the assembly's rows.
    pub row: usize,
    /// The cycle in which it starts, from 0 in each kernel, if no branch is taken and no wait takes any time.
    /// Instructions that start together have the same cycle.
    pub cycle: u64,
    pub waits: Vec<Wait>,
    /// Whether two of its sources come from one register bank, which may cost a cycle.
    pub has_bank_conflict: bool,
}

/// A barrier that an instruction waits on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wait {
    /// The barrier's number as the source writes it.
    pub barrier: u8,
    /// The rows that may still hold it, in order. In a loop they may come later. Empty if nothing holds it.
    pub rows: Vec<usize>,
}
