//! What the reference and the practice pages ask of a worker.

use crate::Explanation;
use serde::{Deserialize, Serialize};

pub const MOST_QUESTIONS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    Index,
    Page {
        mnemonic: String,
    },
    /// With no mnemonics, from all of them.
    Questions {
        seed: u64,
        count: usize,
        mnemonics: Vec<String>,
    },
    /// The bytes of a student's answer.
    Answer {
        text: String,
        is_hex: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Response {
    Index { entries: Vec<Entry>, maps: Vec<OpcodeMap> },
    Page { mnemonic: String, targets: Vec<String>, forms: Vec<FormInfo> },
    Questions(Vec<Explanation>),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub mnemonic: String,
    pub doc: String,
    /// A number is one of its opcodes if, under one of these masks, it has the value beside it.
    pub numbers: Vec<[u64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpcodeMap {
    pub name: String,
    /// The bits that the map is of, such as `63:56`.
    pub bits: String,
    /// Every opcode number with its mnemonics. A gap has none.
    pub cells: Vec<(u64, Vec<String>)>,
    /// The numbers that are no gap, but start the encoding of this name.
    pub prefixes: Vec<(u64, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FormInfo {
    pub variant: String,
    pub doc: String,
    pub usage: String,
    /// One for each way in which the form lays out its fields.
    pub examples: Vec<Explanation>,
}
