//! Finds the pseudo-ops that metadata seems to come from. Assembling the whole disassembly shows whether they do.

use super::argument::{self, DEFAULT_ACCESS, FIRST_FLAG, KIND, KINDS, PLACE, SIZE, Words};
use super::metadata::{self, GROUPS, Item, Key, LANGUAGE_VERSION, packed_word};
use crate::clrx::formats::settings::Settings;
use crate::clrx::formats::source::string;
use crate::disassemble::spellable;
use opscope_model::limits;
use opscope_source::{Span, Statement};
use rmpv::Value;

/// Keys, in either format's spelling, with their values.
type Record = Vec<(String, Item)>;

#[derive(Default)]
pub struct Document {
    is_packed: bool,
    version: Option<Item>,
    prints: Vec<Vec<u8>>,
    /// Each with its arguments.
    kernels: Vec<(Record, Vec<Record>)>,
}

fn yaml_item(text: &str) -> Option<Item> {
    if let Some(quoted) = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\'')) {
        let text = &format!("\"{}\"", quoted.replace("\\72", ":"));
        return Statement { text, span: Span::default() }.string().ok().map(Item::Text);
    }
    match text.strip_prefix('[').and_then(|text| text.strip_suffix(']')) {
        Some(list) => {
            list.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>().map(Item::Numbers)
        }
        None => Some(text.parse().map_or_else(|_| Item::Text(text.into()), Item::Number)),
    }
}

/// Only the layout that clrxasm writes is of use, so this goes by lines and their indentation.
fn read_yaml(text: &str) -> Option<Document> {
    let mut document = Document::default();
    for line in text.lines() {
        let (indent, rest) = line.split_at(line.find(|c| c != ' ' && c != '-').unwrap_or(line.len()));
        if let (true, Some(Item::Text(print))) = (indent == "  - " && rest.starts_with('\''), yaml_item(rest)) {
            document.prints.push(print);
        } else if let Some((key, value)) = rest.split_once(':').filter(|(_, value)| !value.trim().is_empty()) {
            let pair = (key.to_owned(), yaml_item(value.trim())?);
            match indent {
                "" => document.version = Some(pair.1),
                "  - " => document.kernels.push((vec![pair], Vec::new())),
                "      - " => document.kernels.last_mut()?.1.push(vec![pair]),
                "        " => document.kernels.last_mut()?.1.last_mut()?.push(pair),
                _ => document.kernels.last_mut()?.0.push(pair),
            }
        }
    }
    Some(document)
}

fn packed_item(value: &Value) -> Option<Item> {
    let numbers = || value.as_array()?.iter().map(Value::as_u64).collect::<Option<_>>().map(Item::Numbers);
    let text = || value.as_str().map(|text| Item::Text(text.into()));
    value.as_u64().map(Item::Number).or_else(numbers).or_else(text).or(value.as_bool().map(|_| Item::True))
}

fn read_packed(mut bytes: &[u8]) -> Option<Document> {
    let value = rmpv::decode::read_value_with_max_depth(&mut bytes, limits::NESTING).ok()?;
    fn items(list: &Value) -> impl Iterator<Item = &Value> {
        list.as_array().into_iter().flatten()
    }
    let record = |map: &Value| -> Record {
        map.as_map()
            .into_iter()
            .flatten()
            .filter_map(|(key, value)| Some((key.as_str()?.to_owned(), packed_item(value)?)))
            .collect()
    };
    let prints =
        items(&value["amdhsa.printf"]).filter_map(|print| Some(print.as_str()?.replace("\\72", ":").into())).collect();
    let kernels =
        items(&value["amdhsa.kernels"]).map(|kernel| (record(kernel), items(&kernel[".args"]).map(record).collect()));
    Some(Document {
        is_packed: true,
        version: packed_item(&value["amdhsa.version"]),
        prints,
        kernels: kernels.collect(),
    })
}

fn find<'a>(record: &'a Record, key: &Key) -> Option<&'a Item> {
    record.iter().find(|(name, _)| name == key.yaml || name == key.packed).map(|(_, item)| item)
}

fn print(item: &Item) -> String {
    match item {
        Item::Number(number) => number.to_string(),
        Item::Numbers(numbers) => numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(", "),
        Item::Text(text) => string(text),
        Item::Word(_) | Item::True => String::new(),
    }
}

fn print_name(item: &Item) -> Option<String> {
    let Item::Text(text) = item else { return None };
    String::from_utf8(text.clone()).ok().filter(|name| spellable(name) == *name)
}

fn print_argument(record: &Record) -> Option<String> {
    let item = |index: usize| find(record, &argument::KEYS[index]);
    let word = |index: usize, words: Words| {
        let stored = item(index).cloned().unwrap_or(Item::Text(DEFAULT_ACCESS.into()));
        words
            .iter()
            .find(|word| [word.1.to_owned(), packed_word(word.1)].map(|it| Item::Text(it.into())).contains(&stored))
    };
    let kind = word(KIND, KINDS)?;
    let mut parts = vec![item(0).map_or(Some(String::new()), print_name)?];
    parts.extend(item(1).map(print).into_iter().chain([print(item(SIZE)?), print(item(PLACE)?), kind.0.to_owned()]));
    for &(index, words) in argument::fields(kind.1) {
        parts.push(if words.is_empty() { print(item(index)?) } else { word(index, words)?.0.to_owned() });
    }
    let flags = (FIRST_FLAG..argument::KEYS.len()).filter(|index| item(*index).is_some());
    Some(
        format!(".arg {}", parts.join(", "))
            + &flags.map(|index| format!(" {}", argument::KEYS[index].source)).collect::<String>(),
    )
}

impl Document {
    pub fn read(bytes: &[u8], is_packed: bool) -> Option<Document> {
        if is_packed { read_packed(bytes) } else { read_yaml(str::from_utf8(bytes).ok()?) }
    }

    /// `.md_version` and each `.printf`.
    pub fn lines(&self) -> Option<Vec<String>> {
        let call = |text: &Vec<u8>| {
            let number = |part: &[u8]| str::from_utf8(part).ok()?.parse::<u32>().ok();
            let count = number(text.split(|byte| *byte == b':').nth(1)?)? as usize;
            let mut parts: Vec<&[u8]> = text.splitn(count.checked_add(3)?, |byte| *byte == b':').collect();
            let format = string(parts.pop()?);
            let numbers = parts
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != 1)
                .map(|(_, part)| Some(format!("{}, ", number(part)?)));
            Some(format!(".printf {}{format}", numbers.collect::<Option<String>>()?))
        };
        [Some(format!(".md_version {}", print(self.version.as_ref()?)))]
            .into_iter()
            .chain(self.prints.iter().map(call))
            .collect()
    }

    /// The lines for the kernel with this `index`, without the numbers that are `implied`.
    pub fn kernel_lines(&self, index: usize, name: &str, implied: Settings) -> Option<Vec<String>> {
        let ((record, arguments), mut lines) = (self.kernels.get(index)?, Vec::<String>::new());
        let bare = metadata::Kernel { name: name.to_owned(), numbers: implied, ..Default::default() };
        for key in GROUPS.iter().flat_map(|group| group.1) {
            let Some(item) = find(record, key).filter(|item| bare.item(key, self.is_packed).as_ref() != Some(item))
            else {
                continue;
            };
            match key.source {
                "" => return None,
                LANGUAGE_VERSION => *lines.last_mut()? += &format!(", {}", print(item)),
                ".vectypehint" => lines.push(format!(".vectypehint {}", print_name(item)?)),
                name => lines.push(format!("{name} {}", print(item))),
            }
        }
        lines.into_iter().map(Some).chain(arguments.iter().map(print_argument)).collect()
    }
}
