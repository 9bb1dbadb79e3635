//! What the runtime needs to know of the kernels: YAML in a source, and MessagePack in an ELF note.

use opscope_model::wording::quoted;
use opscope_model::{RowKind, limits};
use opscope_source::{Assembler, Problem, Statement};
use rmpv::Value;
use saphyr_parser::{Event, Parser, ScalarStyle};

pub const BLOCK: (&str, &str) = (".amdgpu_metadata", ".end_amdgpu_metadata");
const OWNER: &[u8] = b"AMDGPU\0\0";
const NT_AMDGPU_METADATA: u32 = 32;

/// The keys whose values are text, even where they look like a number or a truth value.
const TEXT_KEYS: [&str; 4] = [".name", ".symbol", ".type_name", ".language"];
const KERNEL_NUMBERS: [&str; 8] = [
    ".kernarg_segment_size",
    ".group_segment_fixed_size",
    ".private_segment_fixed_size",
    ".kernarg_segment_align",
    ".wavefront_size",
    ".sgpr_count",
    ".vgpr_count",
    ".max_flat_workgroup_size",
];

pub fn assemble(assembler: &mut Assembler, whole: Statement, body: Statement) -> Result<(), Problem> {
    let document = parse(body.text).map_err(|(line, message)| {
        let start: usize = body.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let length = body.text[start..].lines().next().map_or(0, str::len);
        Problem::error(body.part(start..start + length).trimmed().span, format!("this is not valid YAML: {message}"))
    })?;
    check(&document).map_err(|message| Problem::error(whole.split_name().0.span, message))?;
    let (note, section) = (note(&document), assembler.section_index());
    assembler.enter_elf_section(".note", Some("a"), "note");
    assembler.align(2, None, usize::MAX, whole.span);
    if assembler.has_room(note.len() as u128, whole.span) {
        assembler.emit(RowKind::Data, "metadata", &note, Some(whole.span), Vec::new());
    }
    assembler.return_to_section(section);
    Ok(())
}

fn note(document: &Value) -> Vec<u8> {
    let mut packed = Vec::new();
    // Writing to memory cannot fail.
    let _ = rmpv::encode::write_value(&mut packed, document);
    crate::elf::note("AMDGPU", NT_AMDGPU_METADATA, &packed)
}

/// The document in a section that starts with the metadata's note.
pub fn read(section: &[u8]) -> Option<Value> {
    let mut packed = section.get(12..)?.strip_prefix(OWNER)?;
    rmpv::decode::read_value_with_max_depth(&mut packed, limits::NESTING).ok()
}

/// The block that gives this section, if one does.
pub fn source(section: &[u8]) -> Option<String> {
    let mut yaml = String::new();
    write_yaml(&read(section)?, 0, &mut yaml);
    let again = parse(&yaml).ok().filter(|again| check(again).is_ok() && note(again) == section);
    again.map(|_| format!("{}\n---\n{yaml}...\n{}", BLOCK.0, BLOCK.1))
}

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
fn parse(yaml: &str) -> Result<Value, (usize, String)> {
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

/// Looks for what a runtime cannot do without.
fn check(document: &Value) -> Result<(), String> {
    let need = |map: &Value, whose: &str, keys: &[&str], kind: &str, is_kind: fn(&Value) -> bool| {
        keys.iter()
            .find(|key| !is_kind(&map[**key]))
            .map_or(Ok(()), |key| Err(format!("{whose} needs `{key}`, with {kind}")))
    };
    need(document, "the metadata", &["amdhsa.version", "amdhsa.kernels"], "a list", Value::is_array)?;
    for kernel in document["amdhsa.kernels"].as_array().into_iter().flatten() {
        need(kernel, "each kernel in the metadata", &[".name", ".symbol"], "a name", Value::is_str)?;
        let name = quoted(kernel[".name"].as_str().unwrap_or(""));
        need(kernel, &format!("the metadata of {name}"), &KERNEL_NUMBERS, "a whole number", Value::is_u64)?;
        for argument in kernel[".args"].as_array().into_iter().flatten() {
            need(
                argument,
                &format!("each argument of {name}"),
                &[".size", ".offset"],
                "a whole number",
                Value::is_u64,
            )?;
            need(argument, &format!("each argument of {name}"), &[".value_kind"], "a name", Value::is_str)?;
        }
    }
    Ok(())
}

fn yaml_scalar(value: &Value) -> String {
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
fn write_yaml(value: &Value, indent: usize, out: &mut String) {
    let items: Vec<(Option<&Value>, &Value)> = match value {
        Value::Map(pairs) => pairs.iter().map(|(key, value)| (Some(key), value)).collect(),
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        _ => Vec::new(),
    };
    if items.is_empty() {
        out.extend([&yaml_scalar(value), "\n"]);
    }
    for (index, (key, item)) in items.into_iter().enumerate() {
        out.push_str(&" ".repeat(if index == 0 { 0 } else { indent }));
        let has_items = item.as_array().is_some_and(|items| !items.is_empty())
            || item.as_map().is_some_and(|pairs| !pairs.is_empty());
        out.push_str(&match key {
            Some(key) if has_items => format!("{}:\n{:indent$}  ", yaml_scalar(key), ""),
            Some(key) => format!("{}: ", yaml_scalar(key)),
            None => "- ".to_owned(),
        });
        write_yaml(item, indent + 2, out);
    }
}
