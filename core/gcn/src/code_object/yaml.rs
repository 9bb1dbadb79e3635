//! YAML as LLVM reads and writes it, to and from MessagePack's values.

use opscope_model::limits;
use opscope_model::wording::quoted;
use rmpv::Value;
use saphyr_parser::{Event, Parser, ScalarStyle};

/// The keys whose values are text, even where they look like a number or a truth value.
const TEXT_KEYS: [&str; 4] = [".name", ".symbol", ".type_name", ".language"];
/// A scalar as LLVM reads it.
fn scalar(text: &str) -> Value {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let radix = [("0x", 16), ("0X", 16), ("0b", 2), ("0o", 8), ("0", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (digits, radix) = radix.filter(|(digits, _)| !digits.is_empty()).unwrap_or((digits, 10));
    let number = u64::from_str_radix(digits, radix).ok().map(|number| sign * i128::from(number));
    let integer = number
        .and_then(|number| u64::try_from(number).map(Value::from).or(i64::try_from(number).map(Value::from)).ok());
    integer.unwrap_or_else(|| match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" => true.into(),
        "false" | "no" | "n" | "off" => false.into(),
        _ => text.parse().ok().filter(|float: &f64| float.is_finite()).map_or_else(|| text.into(), Value::F64),
    })
}

/// The error has a line number. Keys come out sorted, as LLVM writes them.
pub fn parse(yaml: &str) -> Result<Value, (usize, String)> {
    // The items so far of each open list or map. A map's keys and values take turns.
    let mut open: Vec<(bool, Vec<Value>)> = vec![(false, Vec::new())];
    for event in Parser::new_from_str(yaml) {
        let (event, span) = event.map_err(|error| (error.marker().line(), error.info().to_owned()))?;
        let error = |message: &str| Err((span.start.line(), message.to_owned()));
        let value = match event {
            Event::Alias(_) => return error("metadata cannot use an alias"),
            _ if open.len() > limits::NESTING => return error(limits::NESTED_TOO_DEEP),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push((matches!(event, Event::MappingStart(..)), Vec::new()));
                continue;
            }
            Event::SequenceEnd => Value::Array(open.pop().unwrap_or_default().1),
            Event::MappingEnd => {
                let mut items = open.pop().unwrap_or_default().1.into_iter();
                let mut pairs: Vec<(Value, Value)> =
                    std::iter::from_fn(|| Some((items.next()?, items.next()?))).collect();
                pairs.sort_by(|one, other| one.0.as_str().cmp(&other.0.as_str()));
                if let Some(pair) = pairs.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                    return error(&format!(
                        "the map that ends here has {} twice",
                        quoted(pair[0].0.as_str().unwrap_or("a key"))
                    ));
                }
                Value::Map(pairs)
            }
            Event::Scalar(text, style, _, tag) => {
                let key = open
                    .last()
                    .filter(|(is_map, items)| *is_map && items.len() % 2 == 1)
                    .and_then(|(_, items)| items.last()?.as_str());
                let is_text =
                    tag.is_some_and(|tag| tag.suffix == "str") || key.is_some_and(|key| TEXT_KEYS.contains(&key));
                if is_text || style == ScalarStyle::Literal { text.as_ref().into() } else { scalar(&text) }
            }
            _ => continue,
        };
        if let Some((_, items)) = open.last_mut() {
            items.push(value);
        }
    }
    Ok(open.pop().and_then(|(_, documents)| documents.into_iter().next()).unwrap_or(Value::Nil))
}

pub fn print(document: &Value) -> String {
    let mut yaml = String::new();
    print_into(document, 0, &mut yaml);
    yaml
}

fn print_scalar(value: &Value) -> String {
    let Some(text) = value.as_str() else { return if value.is_map() { "{}".to_owned() } else { value.to_string() } };
    let tag = if scalar(text).is_str() { "" } else { "!str " };
    if text.starts_with(|c: char| c.is_ascii_alphabetic() || "._".contains(c))
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    {
        return format!("{tag}{text}");
    }
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("{tag}\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Appends the value, from where the line has got to, which is column `indent`.
fn print_into(value: &Value, indent: usize, out: &mut String) {
    let items: Vec<(Option<&Value>, &Value)> = match value {
        Value::Map(pairs) => pairs.iter().map(|(key, value)| (Some(key), value)).collect(),
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        _ => Vec::new(),
    };
    if items.is_empty() {
        out.extend([&print_scalar(value), "\n"]);
    }
    for (index, (key, item)) in items.into_iter().enumerate() {
        out.push_str(&" ".repeat(if index == 0 { 0 } else { indent }));
        let has_items = item.as_array().is_some_and(|items| !items.is_empty())
            || item.as_map().is_some_and(|pairs| !pairs.is_empty());
        out.push_str(&match key {
            Some(key) if has_items => format!("{}:\n{:indent$}  ", print_scalar(key), ""),
            Some(key) => format!("{}: ", print_scalar(key)),
            None => "- ".to_owned(),
        });
        print_into(item, indent + 2, out);
    }
}
