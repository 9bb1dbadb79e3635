//! What the runtime is told of the kernels: YAML in code object 2, and MessagePack in code object 3.

mod packed;
mod yaml;

pub use packed::packed_word;

use super::argument::Argument;
use crate::clrx::formats::opencl::GROUP_SIZE;
use crate::clrx::formats::pseudo_op::{PseudoOp, bits};
use crate::clrx::formats::settings::{self, Setting, Settings, Shape, WORD, setting};
use opscope_source::{Assembler, Problem};
use std::collections::BTreeSet;

pub const NUMBERS: &[Setting] = &[
    GROUP_SIZE,
    setting(".work_group_size_hint", Shape::Sizes, &[]),
    setting(".fixed_work_group_size", Shape::Sizes, &[]),
    setting(".md_kernarg_segment_size", Shape::Numbers, WORD),
    setting(".md_group_segment_fixed_size", Shape::Numbers, WORD),
    setting(".md_private_segment_fixed_size", Shape::Numbers, WORD),
    setting(".md_kernarg_segment_align", Shape::Numbers, WORD),
    setting(".md_wavefront_size", Shape::AtMost(256), &[]),
    setting(".md_sgprsnum", Shape::AtMost(104), &[]),
    setting(".md_vgprsnum", Shape::AtMost(256), &[]),
    setting(".spilledsgprs", Shape::Numbers, WORD),
    setting(".spilledvgprs", Shape::Numbers, WORD),
    setting(".max_flat_work_group_size", Shape::Numbers, WORD),
];
pub const TEXTS: [&str; 4] = [".md_symname", ".md_language", ".vectypehint", ".runtime_handle"];
/// The two numbers after the language, as if they were a setting.
pub const LANGUAGE_VERSION: &str = "version";

/// A value's pseudo-op, and its name in YAML and in MessagePack. One that MessagePack lacks is left out there.
pub struct Key {
    pub source: &'static str,
    pub yaml: &'static str,
    pub packed: &'static str,
}

pub const fn key(source: &'static str, yaml: &'static str, packed: &'static str) -> Key {
    Key { source, yaml, packed }
}

/// A kernel's keys in the order of YAML, under the heading that they have there. The arguments come before the last.
pub static GROUPS: [(&str, &[Key]); 3] = [
    (
        "",
        &[
            key("", "Name", ".name"),
            key(".md_symname", "SymbolName", ".symbol"),
            key(".md_language", "Language", ".language"),
            key(LANGUAGE_VERSION, "LanguageVersion", ".language_version"),
        ],
    ),
    (
        "Attrs",
        &[
            key(".work_group_size_hint", "WorkGroupSizeHint", ".workgroup_size_hint"),
            key(".cws", "ReqdWorkGroupSize", ".reqd_workgroup_size"),
            key(".vectypehint", "VecTypeHint", ".vec_type_hint"),
            key(".runtime_handle", "RuntimeHandle", ""),
        ],
    ),
    (
        "CodeProps",
        &[
            key(".md_kernarg_segment_size", "KernargSegmentSize", ".kernarg_segment_size"),
            key(".md_group_segment_fixed_size", "GroupSegmentFixedSize", ".group_segment_fixed_size"),
            key(".md_private_segment_fixed_size", "PrivateSegmentFixedSize", ".private_segment_fixed_size"),
            key(".md_kernarg_segment_align", "KernargSegmentAlign", ".kernarg_segment_align"),
            key(".md_wavefront_size", "WavefrontSize", ".wavefront_size"),
            key(".md_sgprsnum", "NumSGPRs", ".sgpr_count"),
            key(".md_vgprsnum", "NumVGPRs", ".vgpr_count"),
            key(".spilledsgprs", "NumSpilledSGPRs", ".sgpr_spill_count"),
            key(".spilledvgprs", "NumSpilledVGPRs", ".vgpr_spill_count"),
            key(".max_flat_work_group_size", "MaxFlatWorkGroupSize", ".max_flat_workgroup_size"),
            key(".fixed_work_group_size", "FixedWorkGroupSize", ""),
        ],
    ),
];

#[derive(Clone, PartialEq, Eq)]
pub enum Item {
    Number(u64),
    Numbers(Vec<u64>),
    Text(Vec<u8>),
    /// As YAML spells it.
    Word(&'static str),
    True,
}

#[derive(Clone, Default)]
pub struct Kernel {
    pub name: String,
    pub numbers: Settings,
    /// In the order of [`TEXTS`].
    pub texts: [Vec<u8>; 4],
    pub arguments: Vec<Argument>,
}

/// A call of `printf`.
pub struct Print {
    id: Option<u64>,
    sizes: Vec<u64>,
    format: Vec<u8>,
}

#[derive(Default)]
pub struct Metadata {
    pub is_packed: bool,
    pub version: Option<Vec<u64>>,
    pub prints: Vec<Print>,
    pub kernels: Vec<Kernel>,
}

impl Print {
    pub fn parse(all: &mut Vec<Print>, assembler: &mut Assembler, op: &PseudoOp) -> Result<(), Problem> {
        let [id, ref sizes @ .., format] = op.rest.arguments()[..] else {
            return Err(op.error("takes an id or nothing, the size of each argument, and a format"));
        };
        let id = (!id.text.is_empty()).then(|| bits(assembler, id, 32)).transpose()?;
        let sizes = sizes.iter().map(|size| bits(assembler, *size, 32)).collect::<Result<_, _>>()?;
        all.push(Print { id, sizes, format: format.string()? });
        Ok(())
    }
}

impl Kernel {
    /// The value for a key: the one that was given, or else the one that the format has for none.
    pub fn item(&self, key: &Key, is_packed: bool) -> Option<Item> {
        if let Some(text) = TEXTS.iter().position(|name| *name == key.source).map(|index| &self.texts[index]) {
            let usual = if is_packed { String::new() } else { format!("{}@kd", self.name) };
            return if text.is_empty() {
                (key.source == TEXTS[0]).then(|| Item::Text(usual.into()))
            } else {
                Some(Item::Text(text.clone()))
            };
        }
        let is_wide = key.source.contains("kernarg") || key.source.contains("max_flat");
        match (self.numbers.values(key.source), settings::find(NUMBERS, key.source).map(|setting| setting.shape)) {
            _ if key.source.is_empty() => Some(Item::Text(self.name.clone().into())),
            (values, None) => values.map(|values| Item::Numbers(values[..2].to_vec())),
            (values, Some(Shape::Sizes)) => {
                values.filter(|values| values[0] != 0).map(|values| Item::Numbers(values[..3].to_vec()))
            }
            (Some(values), _) => Some(Item::Number(values[0])),
            // In MessagePack, clrxasm stores its own mark for a missing number.
            (None, _) if is_packed => Some(Item::Number(if is_wide { u64::MAX - 1 } else { settings::NO_ID })),
            (None, _) => key.source.contains("max_flat").then_some(Item::Number(256)),
        }
    }
}

impl Metadata {
    /// Each call's id, the number and sizes of its arguments, and its format, between colons.
    fn print_texts(&self) -> Result<Vec<String>, String> {
        let mut taken = BTreeSet::new();
        if let Some(id) = self.prints.iter().filter_map(|print| print.id).find(|id| !taken.insert(*id)) {
            return Err(format!("two `.printf` have the id {id}"));
        }
        let mut free = (1..).filter(|id| !taken.contains(id));
        let text = |Print { id, sizes, format }: &Print| {
            let numbers =
                id.or_else(|| free.next()).into_iter().chain([sizes.len() as u64]).chain(sizes.iter().copied());
            let format =
                if self.is_packed { String::from_utf8_lossy(format).into_owned() } else { yaml::escaped(format) };
            numbers.map(|number| format!("{number}:")).collect::<String>() + &format.replace(':', "\\72")
        };
        Ok(self.prints.iter().map(text).collect())
    }

    pub fn bytes(&self) -> Result<Vec<u8>, String> {
        let (version, prints) = (Item::Numbers(self.version.clone().unwrap_or(vec![1, 0])), self.print_texts()?);
        if !self.is_packed {
            return Ok(self.yaml(version, prints).into_bytes());
        }
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = rmpv::encode::write_value(&mut bytes, &self.packed(version, prints));
        Ok(bytes)
    }
}
