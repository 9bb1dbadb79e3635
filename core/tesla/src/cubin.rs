//! Text cubins, as CUDA wrote them before version 3.0: lines and `name { … }` blocks.

use crate::chip::{self, Chip};
use crate::format::WORD_BYTES;
use opscope_model::wording::quoted;
use opscope_model::{Diagnostic, hex_words, limits, parse_number};
use opscope_source::{Clean, Kernel, Module, Part, Section, Symbol};
use std::collections::BTreeSet;

pub const FORMAT: &str = "cubin";
pub const KERNEL: &str = "code";
pub const CODE: &str = "bincode";
pub const DATA: &str = "mem";
const ARCHITECTURE: &str = "architecture";
/// What follows the architecture unless the source keeps lines of its own.
pub const USUAL_HEADER: [&str; 2] = ["abiversion {0}", "modname {cubin}"];

/// Something that a kernel needs. Its key in the cubin is also its directive.
#[derive(Clone, Copy)]
pub struct Resource {
    pub key: &'static str,
    pub unit: &'static str,
    pub most: u64,
}

pub const RESOURCES: [Resource; 4] = [
    Resource { key: "lmem", unit: "bytes of local memory", most: 0x1_0000 },
    Resource { key: "smem", unit: "bytes of shared memory", most: 0x4000 },
    Resource { key: "reg", unit: "registers", most: 128 },
    Resource { key: "bar", unit: "barriers", most: 16 },
];

/// How far into a file its first word is looked for.
const HEAD_BYTES: usize = 256;

pub fn entry(key: &str, value: impl std::fmt::Display) -> Part {
    Part::Line(format!("{key} = {value}"))
}

/// The value of a `key = value` line.
pub fn value_in<'a>(part: &'a Part, key: &str) -> Option<&'a str> {
    let Part::Line(line) = part else { return None };
    line.strip_prefix(key)?.strip_prefix(" = ")
}

pub fn value<'a>(parts: &'a [Part], key: &str) -> Option<&'a str> {
    parts.iter().find_map(|part| value_in(part, key))
}

pub fn number(parts: &[Part], key: &str) -> Option<u64> {
    parse_number(value(parts, key)?)
}

pub fn architecture_line(target: &str) -> String {
    format!("{ARCHITECTURE} {{{target}}}")
}

fn starts_with_block(text: &str, name: &str) -> bool {
    text.trim_start().strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('{'))
}

pub fn open(bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
    let head = Clean::new(&String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]));
    starts_with_block(&head.text, ARCHITECTURE).then(|| {
        let module = read(&Clean::new(&String::from_utf8_lossy(bytes)).text)?;
        match module.target.as_deref().unwrap_or("") {
            target if chip::find(target).is_some() => Ok(module),
            target => Err(Diagnostic::error(format!("this text cubin is for {}, not a Tesla chip", quoted(target)))),
        }
    })
}

/// Reads `code` or `bincode` blocks that were cut out of a cubin.
pub fn read_fragment(text: &str) -> Option<Result<Module, Diagnostic>> {
    let is_fragment = starts_with_block(text, CODE) || starts_with_block(text, KERNEL);
    is_fragment.then(|| read(text).map(|module| Module { format: "part of a cubin", ..module }))
}

fn read(text: &str) -> Result<Module, Diagnostic> {
    let mut reader = Reader { text, rest: text, module: Module { format: FORMAT, ..Module::default() } };
    reader.module.outline = reader.parts(None, "", 0)?;
    Ok(reader.module)
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    module: Module,
}

impl<'a> Reader<'a> {
    /// An error on the line where `rest` starts.
    fn error(&self, rest: &str, cause: &str) -> Diagnostic {
        let line = self.text[..self.text.len() - rest.len()].matches('\n').count() + 1;
        Diagnostic::error(format!("line {line} of the cubin: {cause}"))
    }

    /// Reads up to the `}` of the block that starts at `opening`, or to the end. `owner` names the nearest thing
    /// that has a name.
    fn parts(&mut self, opening: Option<&'a str>, owner: &str, depth: usize) -> Result<Vec<Part>, Diagnostic> {
        if depth > limits::NESTING {
            return Err(self.error(self.rest, limits::NESTED_TOO_DEEP));
        }
        let (mut parts, mut owner) = (Vec::new(), owner.to_owned());
        loop {
            self.rest = self.rest.trim_start();
            let start = self.rest;
            let (before, after) = start.split_at(start.find(['{', '}', '\n']).unwrap_or(start.len()));
            match (before.trim_end(), after.chars().next(), opening) {
                ("", None, None) => return Ok(parts),
                ("", None, Some(opening)) => return Err(self.error(opening, "this block is not closed")),
                ("", Some('}'), None) => return Err(self.error(start, "this `}` closes no block")),
                ("", Some('}'), Some(_)) => {
                    self.rest = &after[1..];
                    return Ok(parts);
                }
                (name, Some('{'), _) => {
                    self.rest = &after[1..];
                    parts.push(self.block(name, start, &owner, depth)?);
                }
                (line, ..) => {
                    self.rest = after;
                    let pair = line.split_once('=').map(|(key, value)| entry(key.trim(), value.trim()));
                    let part = pair.unwrap_or_else(|| Part::Line(line.to_owned()));
                    if let Some(name) = value_in(&part, "name") {
                        name.chars().take(HEAD_BYTES).collect::<String>().clone_into(&mut owner);
                    }
                    parts.push(part);
                }
            }
        }
    }

    fn block(&mut self, name: &str, opening: &'a str, owner: &str, depth: usize) -> Result<Part, Diagnostic> {
        if name == CODE || name == DATA {
            let section_name = format!("{}.{owner}", if name == CODE { ".text" } else { ".consts" });
            let bytes = self.words(opening)?;
            self.module.sections.push(Section {
                name: section_name,
                is_code: name == CODE,
                bytes,
                ..Section::default()
            });
            return Ok(Part::Bytes { name: name.to_owned(), section: self.module.sections.len() - 1 });
        }
        let (inside, after) = self.rest.split_at(self.rest.find(['{', '}', '\n']).unwrap_or(0));
        if let Some(after) = after.strip_prefix('}') {
            self.rest = after;
            if name == ARCHITECTURE {
                self.module.target = inside.split([',', ' ']).find(|word| !word.is_empty()).map(str::to_owned);
            }
            return Ok(Part::Line(format!("{name} {{{}}}", inside.trim())));
        }
        let parts = self.parts(Some(opening), owner, depth + 1)?;
        if name == KERNEL && depth == 0 {
            let kernel = kernel(&parts, &self.module).ok_or_else(|| {
                self.error(opening, "a kernel needs a name, a `bincode` block and numbers for its resources")
            })?;
            self.module.kernels.push(kernel);
        } else if let Some(symbol) = value(&parts, "name") {
            // So that a summary of the module lists it, with the size of data that the host supplies.
            let section = section_of(&parts, DATA).unwrap_or_else(|| {
                let (name, unstored) = (format!(".{name}.{symbol}"), number(&parts, "bytes").unwrap_or(0));
                self.module.sections.push(Section { name, unstored, ..Section::default() });
                self.module.sections.len() - 1
            });
            let value = number(&parts, "offset").or(number(&parts, "texunit")).unwrap_or(0);
            self.module.symbols.push(Symbol { name: symbol.to_owned(), section: Some(section), value });
        }
        Ok(Part::Block { name: name.to_owned(), parts })
    }

    fn words(&mut self, opening: &str) -> Result<Vec<u8>, Diagnostic> {
        let (mut bytes, is_gap) = (Vec::new(), |c: char| c.is_whitespace() || c == ',');
        loop {
            self.rest = self.rest.trim_start_matches(is_gap);
            if let Some(after) = self.rest.strip_prefix('}') {
                self.rest = after;
                return Ok(bytes);
            }
            let (word, after) =
                self.rest.split_at(self.rest.find(|c| is_gap(c) || c == '}').unwrap_or(self.rest.len()));
            // C's `%#010x` leaves the `0x` off a zero.
            let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
            let is_hex = digits.len() < word.len() || word.len() == 8 || word.bytes().all(|byte| byte == b'0');
            match u32::from_str_radix(digits, 16).ok().filter(|_| is_hex) {
                Some(number) => bytes.extend(number.to_le_bytes()),
                None if word.is_empty() => return Err(self.error(opening, "this block is not closed")),
                None => return Err(self.error(self.rest, &format!("{} is not a 32-bit word in hex", quoted(word)))),
            }
            self.rest = after;
        }
    }
}

/// The section of the first block of bytes that has this name.
pub fn section_of(parts: &[Part], wanted: &str) -> Option<usize> {
    parts.iter().find_map(|part| match part {
        Part::Bytes { name, section } if name == wanted => Some(*section),
        _ => None,
    })
}

/// The kernel that a `code` block describes.
pub fn kernel(parts: &[Part], module: &Module) -> Option<Kernel> {
    let (name, section) = (value(parts, "name").filter(|name| !name.is_empty())?, section_of(parts, CODE)?);
    let stated = RESOURCES.iter().filter(|each| value(parts, each.key).is_some());
    let resources = stated.map(|each| Some((each.unit, number(parts, each.key)?))).collect::<Option<_>>()?;
    Some(Kernel { name: name.to_owned(), section, range: 0..module.sections.get(section)?.bytes.len(), resources })
}

/// Appends the lines of `part`, without indents.
pub fn push_lines(part: &Part, module: &Module, lines: &mut Vec<String>) {
    match part {
        Part::Line(line) => return lines.push(line.clone()),
        Part::Block { name, parts } => {
            lines.push(format!("{name}  {{"));
            parts.iter().for_each(|part| push_lines(part, module, lines));
        }
        Part::Bytes { name, section } => {
            lines.push(format!("{name}  {{"));
            for row in module.sections[*section].bytes.chunks(4 * WORD_BYTES) {
                let padded = [row, &[0; WORD_BYTES][..row.len().next_multiple_of(WORD_BYTES) - row.len()]].concat();
                lines.push(format!("0x{} ", hex_words(&padded, WORD_BYTES).join(" 0x")));
            }
        }
    }
    lines.push("}".to_owned());
}

pub fn write(chip: Chip, module: &Module) -> Result<String, Diagnostic> {
    let kernels: BTreeSet<usize> = module.kernels.iter().map(|kernel| kernel.section).collect();
    for (index, section) in
        module.sections.iter().enumerate().filter(|(_, each)| each.is_code && !each.bytes.is_empty())
    {
        if !kernels.contains(&index) {
            return Err(Diagnostic::error("a cubin holds only kernels: put the code between `.entry NAME {` and `}`"));
        }
        if section.base != 0 || !section.bytes.len().is_multiple_of(WORD_BYTES) {
            let name = quoted(section.name.trim_start_matches(".text."));
            return Err(Diagnostic::error(format!("in a cubin, {name} must start at address 0 and be whole words")));
        }
    }
    let mut lines = Vec::new();
    module.outline.iter().for_each(|part| push_lines(part, module, &mut lines));
    let has = |name: &str| lines.iter().any(|line| starts_with_block(line, name));
    let architecture = (!has(ARCHITECTURE)).then(|| architecture_line(chip.level_name()));
    let usual = USUAL_HEADER.map(str::to_owned).into_iter().filter(|_| !has("abiversion") && !has(ARCHITECTURE));
    let (mut text, mut depth) = (String::new(), 0_usize);
    for line in architecture.into_iter().chain(usual).chain(lines.iter().cloned()) {
        depth = depth.saturating_sub(line.starts_with('}').into());
        text.extend([&"\t".repeat(depth.min(limits::NESTING)), &line, "\n"]);
        depth += usize::from(line.ends_with('{'));
        if text.len() > limits::OUTPUT_BYTES {
            return Err(Diagnostic::error(limits::OUTPUT_TOO_LARGE));
        }
    }
    read(&text).map_err(|error| error.with_notes(["the source's `.keep` lines make this cubin".to_owned()]))?;
    Ok(text)
}
