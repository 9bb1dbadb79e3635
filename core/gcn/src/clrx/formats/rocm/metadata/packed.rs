//! The metadata as MessagePack, with its keys in clrxasm's order.

use super::{GROUPS, Item, Kernel, Metadata};
use crate::clrx::formats::rocm::argument::{self, Argument, DEFAULT_ACCESS};
use rmpv::Value;

/// `ByValue` becomes `by_value`.
pub fn packed_word(word: &str) -> String {
    let part = |letter: char| {
        if letter.is_uppercase() { format!("_{}", letter.to_ascii_lowercase()) } else { letter.to_string() }
    };
    word.chars().map(part).collect::<String>().trim_start_matches('_').replace("multi_grid", "multigrid")
}

impl Item {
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

/// A map whose keys are in the order of the alphabet, except that the size comes straight after the offset.
fn map(pairs: Vec<(&str, Value)>) -> Value {
    let rank = |key| if key == ".size" { ".offset." } else { key };
    let keys: Vec<&str> = pairs.iter().map(|pair| rank(pair.0)).collect();
    let mut pairs: Vec<_> = pairs.into_iter().filter(|pair| !pair.0.is_empty()).collect();
    opscope_model::sort_by_rank(&mut pairs, |pair| keys.iter().filter(|key| **key < rank(pair.0)).count() as u64);
    Value::Map(pairs.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

impl Metadata {
    pub(super) fn packed(&self, version: Item, prints: Vec<String>) -> Value {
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
}
