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
    pub problem: Option<String>,
    /// What the same bytes are on the family's other targets, where that differs.
    pub elsewhere: Vec<Elsewhere>,
}

/// The text that some other targets give an instruction's bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Elsewhere {
    pub targets: Vec<String>,
    pub text: String,
}

impl Explanation {
    /// Every field, with the number that its layout's bit 0 has in a [`Token`](crate::Token).
    #[doc(hidden)]
    pub fn all_fields(&self) -> impl Iterator<Item = (&FieldInfo, u32)> {
        let further =
            self.layouts.iter().flat_map(|layout| layout.fields.iter().map(|field| (field, layout.first_bit)));
        self.fields.iter().map(|field| (field, 0)).chain(further)
    }

    /// The field that has a token's bit or, with `child`, the part of that field that has it.
    #[doc(hidden)]
    pub fn field_at(&self, bit: u32, child: bool) -> Option<(&FieldInfo, u32)> {
        let has_bit = |field: &FieldInfo, first_bit| bit.checked_sub(first_bit).is_some_and(|bit| field.contains(bit));
        let (field, first_bit) = self.all_fields().find(|(field, first_bit)| has_bit(field, *first_bit))?;
        Some((field.children.iter().find(|part| child && has_bit(part, first_bit)).unwrap_or(field), first_bit))
    }

    /// The instruction's bytes in memory order.
    pub fn bytes(&self) -> Vec<u8> {
        let byte = |at: usize| u8::from_str_radix(self.hex.get(at..at + 2)?, 16).ok();
        (0..self.hex.len()).step_by(2).filter_map(byte).collect()
    }
}

/// One field of an instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    pub values: Vec<LegalValue>,
    /// Parts of the field. Their ranges count over the same bits as the field's own.
    pub children: Vec<FieldInfo>,
    /// Inclusive ranges of the bits in a further layout that this field gives, numbered as a token's are.
    pub supplies: Vec<[u32; 2]>,
    /// The address that a branch goes to.
    pub target: Option<u64>,
    /// A picture of what the value selects.
    pub grid: Option<Grid>,
}

impl FieldInfo {
    /// Whether the field holds this bit.
    pub fn contains(&self, bit: u32) -> bool {
        self.ranges.iter().any(|&[low, high]| (low..=high).contains(&bit))
    }

    /// The positions of the field's bits, least significant first.
    #[doc(hidden)]
    pub fn positions(&self) -> impl Iterator<Item = u32> {
        self.ranges.iter().flat_map(|&[low, high]| low..=high)
    }

    /// The value that these bytes of an instruction give the field, if they reach that far.
    #[doc(hidden)]
    pub fn value_in(&self, bytes: &[u8]) -> Option<u128> {
        let bit = |(index, position): (u32, u32)| {
            Some(u128::from(bytes.get(position as usize / 8)? >> (position % 8) & 1).unbounded_shl(index))
        };
        (0..).zip(self.positions()).map(bit).sum()
    }

    /// [`FieldInfo::value`] as a number.
    pub fn number(&self) -> u128 {
        u128::from_str_radix(self.value.trim_start_matches("0x"), 16).unwrap_or(0)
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
