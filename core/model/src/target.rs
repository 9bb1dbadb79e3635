use serde::{Deserialize, Serialize};

/// An ISA level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TargetInfo {
    /// Such as `sm_52`.
    pub name: String,
    /// The family's short name, such as `maxwell`.
    pub family: String,
    /// Such as `NVIDIA Maxwell`.
    pub title: String,
    /// Chips and products that select this level.
    pub aliases: Vec<String>,
    /// Assembler languages, the default first.
    pub dialects: Vec<String>,
    /// What `assemble` can write, `raw` first.
    pub formats: Vec<String>,
    /// Whether the option to compact instructions applies.
    pub can_compact: bool,
    /// Bytes in a word as this family's tools print it.
    pub word_size: usize,
}
