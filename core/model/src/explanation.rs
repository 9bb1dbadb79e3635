use serde::{Deserialize, Serialize};

/// What a field is for. It picks the field's colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    Opcode,
    Destination,
    Source,
    Immediate,
    Predicate,
    Modifier,
    /// Bits that the vendor's tool does not read.
    Ignored,
    /// Bits whose meaning nobody has established.
    #[default]
    Unknown,
}

impl Role {
    /// The role as JSON spells it.
    pub fn name(self) -> &'static str {
        match self {
            Role::Opcode => "opcode",
            Role::Destination => "destination",
            Role::Source => "source",
            Role::Immediate => "immediate",
            Role::Predicate => "predicate",
            Role::Modifier => "modifier",
            Role::Ignored => "ignored",
            Role::Unknown => "unknown",
        }
    }
}

/// What every bit of one instruction means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Explanation {
    /// The instruction as the vendor's tool prints it.
    pub text: String,
    /// What the instruction does.
    pub doc: String,
    /// Its bytes in memory order, in hex.
    pub hex: String,
    /// Fields that cover each bit once.
    pub fields: Vec<FieldInfo>,
    /// Bits that belong to the instruction but are not among its own, such as its slot of a control word.
    pub layouts: Vec<Layout>,
    /// Why the bytes are no instruction, if they are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// One field of an instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FieldInfo {
    pub name: String,
    pub role: Role,
    /// Inclusive bit ranges, least significant part first.
    pub ranges: Vec<[u32; 2]>,
    /// The field's bits in hex.
    pub value: String,
    /// What this value means.
    pub meaning: String,
    /// What the field is for.
    pub doc: String,
    /// Half-open byte offsets of the field's tokens in [`Explanation::text`].
    pub spans: Vec<[usize; 2]>,
    /// The values that have names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<LegalValue>,
    /// Parts of the field. Their ranges count over the same bits as the field's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<FieldInfo>,
    /// Inclusive ranges of the bits in a further layout that this field gives, numbered as a token's are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supplies: Vec<[u32; 2]>,
    /// A picture of what the value selects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
}

impl FieldInfo {
    /// Whether the field holds this bit.
    pub fn contains(&self, bit: u32) -> bool {
        self.ranges.iter().any(|&[low, high]| (low..=high).contains(&bit))
    }

    /// The ranges as manuals write them: `56, 38:20`.
    pub fn bit_list(&self) -> String {
        let part = |&[low, high]: &[u32; 2]| if low == high { low.to_string() } else { format!("{high}:{low}") };
        self.ranges.iter().rev().map(part).collect::<Vec<_>>().join(", ")
    }
}

/// A value that a field may hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LegalValue {
    /// The bits in hex.
    pub value: String,
    /// How it is written; empty if it is written as nothing.
    pub text: String,
    pub meaning: String,
}

/// Labelled cells in rows, such as the lanes or elements that a field picks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grid {
    pub rows: Vec<Vec<String>>,
}

/// A further group of bits that belongs to an instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Layout {
    pub name: String,
    /// Where the bits are kept, in words.
    pub doc: String,
    /// The number that bit 0 has in a [`Token`](crate::Token). It lies past the instruction's own bits.
    pub first_bit: u32,
    /// How many bits before the instruction's first one bit 0 is stored, if these bits are stored at all.
    pub bits_before: Option<u32>,
    /// Fields that cover each bit once, counted from the layout's bit 0.
    pub fields: Vec<FieldInfo>,
}
