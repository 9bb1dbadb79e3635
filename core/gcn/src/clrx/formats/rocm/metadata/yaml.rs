//! The metadata as YAML, laid out to the column as clrxasm does.

use super::{GROUPS, Item, Key, Metadata};
use crate::clrx::formats::rocm::argument;

/// With C's escapes. An octal one is as short as it can be, so a digit after it needs one too.
pub(super) fn escaped(text: &[u8]) -> String {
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
}

/// A line of YAML, whose value starts in the 18th column of its key.
fn line(indent: &str, key: &str, value: &str) -> String {
    let padding = if key == "FixedWorkGroupSize" { "  " } else { "" };
    format!("{indent}{:16} {padding}{value}\n", format!("{key}:"))
}

impl Metadata {
    pub(super) fn yaml(&self, version: Item, prints: Vec<String>) -> String {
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
}
