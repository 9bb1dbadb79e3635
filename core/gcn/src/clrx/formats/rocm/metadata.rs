//! What the runtime is told of the kernels: YAML in code object 2, and MessagePack in code object 3.

use super::argument::{self, Argument, DEFAULT_ACCESS};
use crate::clrx::formats::opencl::GROUP_SIZE;
use crate::clrx::formats::pseudo_op::{PseudoOp, bits};
use crate::clrx::formats::settings::{self, Setting, Settings, Shape, WORD, setting};
use opscope_source::{Assembler, Problem};
use rmpv::Value;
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

/// With C's escapes. An octal one is as short as it can be, so a digit after it needs one too.
fn escaped(text: &[u8]) -> String {
    let mut is_open = false;
    let escape = |&byte: &u8| {
        let was_open = std::mem::take(&mut is_open);
        match byte {
            7..=13 => format!("\\{}", char::from(b"abtnvfr"[usize::from(byte) - 7])),
            b'"' | b'\'' | b'\\' => format!("\\{}", char::from(byte)),
            b' '..=b'~' if !(was_open && matches!(byte, b'0'..=b'7')) => char::from(byte).to_string(),
            _ => {
                is_open = byte < 0o100;
                format!("\\{byte:o}")
            }
        }
    };
    text.iter().map(escape).collect()
}

/// `ByValue` becomes `by_value`.
pub fn packed_word(word: &str) -> String {
    let part = |letter: char| {
        if letter.is_uppercase() { format!("_{}", letter.to_ascii_lowercase()) } else { letter.to_string() }
    };
    word.chars().map(part).collect::<String>().trim_start_matches('_').replace("multi_grid", "multigrid")
}

impl Item {
    fn yaml(&self) -> String {
        match self {
            Item::Number(number) => number.to_string(),
            Item::Numbers(numbers) => {
                format!("[ {} ]", numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(", "))
            }
            Item::Text(text) => {
                let is_special = |byte: &u8| !(0x20..0x80).contains(byte) || b"*&!@'\"".contains(byte);
                let is_quoted =
                    matches!(text[..], [b' ' | b'0'..=b'9', ..] | [.., b' ']) || text.iter().any(is_special);
                if is_quoted { format!("'{}'", escaped(text)) } else { String::from_utf8_lossy(text).into_owned() }
            }
            Item::Word(word) => (*word).to_owned(),
            Item::True => "true".to_owned(),
        }
    }

    fn packed(&self) -> Value {
        match self {
            Item::Number(number) => (*number).into(),
            Item::Numbers(numbers) => Value::Array(numbers.iter().map(|number| (*number).into()).collect()),
            Item::Text(text) => String::from_utf8_lossy(text).as_ref().into(),
            Item::Word(word) => packed_word(word).into(),
            Item::True => true.into(),
        }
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

/// A line of YAML, whose value starts in the 18th column of its key.
fn line(indent: &str, key: &str, value: &str) -> String {
    let padding = if key == "FixedWorkGroupSize" { "  " } else { "" };
    format!("{indent}{:16} {padding}{value}\n", format!("{key}:"))
}

/// A map whose keys are in the order of the alphabet, except that the size comes straight after the offset.
fn map(pairs: Vec<(&str, Value)>) -> Value {
    let rank = |key| if key == ".size" { ".offset." } else { key };
    let keys: Vec<&str> = pairs.iter().map(|pair| rank(pair.0)).collect();
    let mut pairs: Vec<_> = pairs.into_iter().filter(|pair| !pair.0.is_empty()).collect();
    opscope_model::sort_by_rank(&mut pairs, |pair| keys.iter().filter(|key| **key < rank(pair.0)).count() as u64);
    Value::Map(pairs.into_iter().map(|(key, value)| (key.into(), value)).collect())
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
            let format = if self.is_packed { String::from_utf8_lossy(format).into_owned() } else { escaped(format) };
            numbers.map(|number| format!("{number}:")).collect::<String>() + &format.replace(':', "\\72")
        };
        Ok(self.prints.iter().map(text).collect())
    }

    fn yaml(&self, version: Item, prints: Vec<String>) -> String {
        let heading =
            |indent: &str, key: &str, is_there: bool| if is_there { line(indent, key, "") } else { String::new() };
        let mut text =
            format!("---\n{}{}", line("", "Version", &version.yaml()), heading("", "Printf", !prints.is_empty()));
        text.extend(prints.iter().map(|print| format!("  - '{print}'\n")));
        text += &heading("", "Kernels", !self.kernels.is_empty());
        for kernel in &self.kernels {
            for (group, keys) in GROUPS {
                text += &heading("    ", "Args", group == GROUPS[2].0 && !kernel.arguments.is_empty());
                for argument in kernel.arguments.iter().filter(|_| group == GROUPS[2].0) {
                    let items =
                        argument::KEYS.iter().zip(&argument.0).filter_map(|(key, item)| Some((key, item.as_ref()?)));
                    text.extend(items.enumerate().map(|(index, (key, item))| {
                        line(if index == 0 { "      - " } else { "        " }, key.yaml, &item.yaml())
                    }));
                }
                let indent = |key: &Key| {
                    if key.source.is_empty() {
                        "  - "
                    } else if group.is_empty() {
                        "    "
                    } else {
                        "      "
                    }
                };
                let lines: String = keys
                    .iter()
                    .filter_map(|key| Some(line(indent(key), key.yaml, &kernel.item(key, false)?.yaml())))
                    .collect();
                text += &(heading("    ", group, !group.is_empty() && !lines.is_empty()) + &lines);
            }
        }
        text + "...\n"
    }

    fn packed(&self, version: Item, prints: Vec<String>) -> Value {
        let argument = |argument: &Argument| {
            let items =
                argument::KEYS.iter().zip(&argument.0).filter(|(_, item)| **item != Some(Item::Word(DEFAULT_ACCESS)));
            map(items.filter_map(|(key, item)| Some((key.packed, item.as_ref()?.packed()))).collect())
        };
        let kernel = |kernel: &Kernel| {
            let items = GROUPS
                .iter()
                .flat_map(|group| group.1)
                .filter_map(|key| Some((key.packed, kernel.item(key, true)?.packed())));
            map(items.chain([(".args", Value::Array(kernel.arguments.iter().map(argument).collect()))]).collect())
        };
        let prints = (
            if prints.is_empty() { "" } else { "amdhsa.printf" },
            Value::Array(prints.into_iter().map(Value::from).collect()),
        );
        map(vec![
            ("amdhsa.kernels", Value::Array(self.kernels.iter().map(kernel).collect())),
            prints,
            ("amdhsa.version", version.packed()),
        ])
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
