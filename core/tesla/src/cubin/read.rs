//! Reads a text cubin into a module whose outline keeps every line and block, known or not.

use super::{
    ARCHITECTURE, CODE, DATA, FORMAT, KERNEL, entry, kernel, number, section_of, starts_cubin, value, value_in,
};
use crate::chip;
use opscope_model::wording::quoted;
use opscope_model::{Diagnostic, limits};
use opscope_source::{Clean, Module, Part, Section, Symbol};

/// How far into a file its first word is looked for.
const HEAD_BYTES: usize = 256;

/// Section names are cut to this, so that a small file cannot claim much memory by repeating a long one.
const LONGEST_OWNER: usize = 256;

pub fn open(bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
    let head = Clean::new(&String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]));
    starts_cubin(&head.text).then(|| {
        let module = read(&Clean::new(&String::from_utf8_lossy(bytes)).text)?;
        match module.target.as_deref().filter(|target| chip::find(target).is_none()) {
            Some(other) => {
                Err(Diagnostic::error(format!("this text cubin is for {}, not a Tesla chip", quoted(other))))
            }
            None => Ok(module),
        }
    })
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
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
                        owner = name.chars().take(LONGEST_OWNER).collect();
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
