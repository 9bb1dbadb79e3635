//! `<CONSTANT_MAPPING>`, and the names of parameters in a kernel's header.

use super::traced::{Traced, is_word_byte, words};
use opscope_source::{Problem, Statement};
use std::collections::BTreeMap;
use std::ops::Range;

/// Limits on constants that use constants, which could otherwise grow without end.
const DEEPEST: usize = 16;
const MOST_GROWTH: usize = 4096;
/// The size of the constant bank that holds the parameters.
const LARGEST_PARAMETER: u64 = 1 << 12;

#[derive(Clone, Default)]
pub struct Constants {
    texts: BTreeMap<String, String>,
    /// The header's parameters by name, with the address and size of each.
    parameters: BTreeMap<String, (u64, u64)>,
}

/// The length of the `[2]` that `text` starts with.
fn index_length(text: &str) -> Option<usize> {
    let digits = text.strip_prefix('[')?.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0 && text[digits + 1..].starts_with(']')).then_some(digits + 2)
}

impl Constants {
    /// Reads `name : text`. A later line for the same name wins.
    pub fn define(&mut self, line: Statement) -> Result<(), Problem> {
        let colon = line.text.find(':').ok_or_else(|| Problem::error(line.span, "expected `name : text`"))?;
        let (name, text) = (line.part(0..colon).trimmed(), line.after(colon + 1));
        let length = name.text.bytes().take_while(|byte| is_word_byte(*byte)).count();
        if length == 0 || length + index_length(&name.text[length..]).unwrap_or(0) != name.text.len() {
            return Err(Problem::error(name.span, "expected a name such as `pitch` or `table[0]`"));
        }
        self.texts.insert(name.text.to_owned(), text.text.to_owned());
        Ok(())
    }

    /// Reads a comment such as `# 0:0x140:8:0 name`: a parameter's number, address, size, alignment and name.
    pub fn define_parameter(&mut self, comment: &str) -> Option<()> {
        let (numbers, rest) = comment.strip_prefix('#')?.trim_start().split_once(char::is_whitespace)?;
        let numbers: Vec<u64> = numbers.split(':').map(opscope_model::parse_number).collect::<Option<_>>()?;
        let [_, address, size @ ..=LARGEST_PARAMETER, _] = numbers[..] else { return None };
        let rest = rest.trim_start();
        let name = &rest[words(rest).next().filter(|name| name.start == 0)?];
        self.parameters.insert(name.to_owned(), (address, size));
        Some(())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.texts.get(name).map(String::as_str)
    }

    /// The constant for `name` or `name[1]` in the header.
    pub fn parameter(&self, name: &str) -> Option<String> {
        let (name, index) = name.strip_suffix(']').and_then(|name| name.split_once('[')).unwrap_or((name, "0"));
        let (address, size) = self.parameters.get(name)?;
        let offset = index.parse::<u64>().ok()?.checked_mul(4).filter(|offset| offset < size)?;
        Some(format!("c[0x0][{:#x}]", address.checked_add(offset)?))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().chain(self.parameters.keys()).map(String::as_str)
    }
}

/// The statement with the text of each constant in place of its name. `lookup` also learns whether the name
/// stands alone, with no dot before it and no bracket after it.
pub fn substitute(statement: Statement, lookup: &dyn Fn(&str, bool) -> Option<String>) -> Result<Traced, Problem> {
    let mut traced = Traced::new(statement.text);
    for _ in 0..DEEPEST {
        let (mut replacements, mut length): (Vec<(Range<usize>, String)>, _) = (Vec::new(), traced.text.len());
        for word in words(&traced.text) {
            let name = word.start..word.end + index_length(&traced.text[word.end..]).unwrap_or(0);
            let stands_alone = !traced.text[..name.start].ends_with('.') && !traced.text[name.end..].starts_with('[');
            let Some(text) =
                lookup(&traced.text[name.clone()], stands_alone).filter(|text| *text != traced.text[name.clone()])
            else {
                continue;
            };
            length += text.len();
            if length > statement.text.len() + MOST_GROWTH {
                let message = format!("its constants add more than {MOST_GROWTH} characters to this line");
                return Err(Problem::error(statement.span, message));
            }
            replacements.push((name, text));
        }
        if replacements.is_empty() {
            return Ok(traced);
        }
        traced = traced.replaced(&replacements);
    }
    Err(Problem::error(statement.span, format!("a constant here uses itself, or others more than {DEEPEST} deep")))
}
