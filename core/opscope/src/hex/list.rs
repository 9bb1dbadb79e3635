//! Numbers with spaces or commas between them, perhaps inside the declaration of an array.

use super::{Reader, is_hex, tokens, without_prefix};
use opscope_model::wording::{count, quoted};
use opscope_model::{Diagnostic, Reading};
use opscope_source::{Dialect, Operator, without_comments};
use std::ops::Range;

const COMMENTS: Dialect =
    Dialect { line_comments: &["//", "#"], block_comments: &[("/*", "*/")], ..Dialect::new(Operator::c_precedence) };

/// Element types, with their sizes.
const TYPES: [(&[&str], usize); 4] = [
    (&["uint64_t", "int64_t", "u64", "uint64"], 8),
    (&["uint32_t", "int32_t", "u32", "uint32", "DWORD"], 4),
    (&["uint16_t", "int16_t", "u16", "uint16"], 2),
    (&["uint8_t", "char", "u8", "uint8", "BYTE"], 1),
];
const SUFFIXES: [&str; 9] = ["u8", "u16", "u32", "u64", "ull", "ul", "ll", "u", "l"];

struct Number {
    digits: Range<usize>,
    /// How many digits there are, without underscores.
    count: usize,
    has_prefix: bool,
}

pub(super) fn read(reader: &mut Reader) {
    let code = without_comments(reader.text(), &COMMENTS);
    let (declaration, body) = split_declaration(&code);
    let is_separator = |c: char| c.is_ascii_whitespace() || ",;{}[]".contains(c);
    let mut numbers = Vec::new();
    for token in tokens(&code, body, is_separator) {
        match number(&code, token.clone()) {
            Some(number) => numbers.push(number),
            None => reader.fault(token.clone(), || format!("{} is not hex", quoted(&code[token]))),
        }
    }
    let words: Vec<&str> = declaration.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let declared = TYPES.iter().find(|(names, _)| names.iter().any(|name| words.contains(name))).map(|(_, size)| *size);
    let is_decimal =
        |number: &Number| !number.has_prefix && code[number.digits.clone()].bytes().all(|byte| byte.is_ascii_digit());
    // `[255, 2, 0, 2]` is how most languages print bytes.
    let has_decimals = !declaration.is_empty()
        || (code.contains(',')
            && numbers.iter().all(|number| is_decimal(number) && number.count <= 3)
            && numbers.iter().any(|number| number.count != 2));

    let longest = numbers
        .iter()
        .filter(|number| !(has_decimals && is_decimal(number)))
        .map(|number| number.count)
        .max()
        .unwrap_or(0);
    let has_prefixes = numbers.iter().any(|number| number.has_prefix);
    let word_size = match longest {
        _ if declared.is_some() => declared,
        3..=16 if has_prefixes => Some(longest.div_ceil(2).next_power_of_two()),
        7 | 8 | 15 | 16 => Some(longest.div_ceil(2)),
        _ => None,
    };
    reader.decide(if declaration.is_empty() { "a list" } else { "an array" }, word_size.filter(|size| *size > 1));
    if word_size.is_some() && !has_prefixes && declared.is_none() && reader.forced == Reading::Auto {
        reader.hex.description += " (with no 0x, they could also be bytes in memory order)";
    }
    for number in &numbers {
        if has_decimals && is_decimal(number) {
            push_decimal(reader, number, word_size.unwrap_or(1));
        } else {
            push_hex(reader, number, word_size, declared.is_some());
        }
    }
    // Some tools print no leading zeros, but this one has printed some.
    let is_padded = |number: &Number| number.count == 2 && code[number.digits.clone()].starts_with('0');
    if let Some(lone) = numbers.iter().find(|number| number.count == 1 && !number.has_prefix)
        && !has_decimals
        && numbers.iter().any(is_padded)
    {
        warn_of_missing_digit(reader, lone, "it is taken for a leading zero");
    }
}

/// What comes before `= {` or `= [`, and the range inside the brackets. With no declaration, all of the text.
fn split_declaration(code: &str) -> (&str, Range<usize>) {
    let array = || {
        // The code block of a text cubin.
        if let Some(rest) = code.trim_start().strip_prefix("bincode") {
            return Some(("u32", code.len() - rest.len()..code.len()));
        }
        let equals = code.find('=')?;
        let open = equals + code[equals..].find(['{', '['])?;
        let is_constructor = !code[equals + 1..open].trim().contains(char::is_whitespace);
        let close = code[open..].find(['}', ']']).map_or(code.len(), |length| open + length);
        // A second array would be lost, so it is left to be reported.
        (is_constructor && !code[close..].contains(['{', '['])).then(|| (&code[..equals], open + 1..close))
    };
    array().unwrap_or(("", 0..code.len()))
}

fn number(code: &str, token: Range<usize>) -> Option<Number> {
    let mut digits = without_prefix(code, token.clone());
    code[digits.clone()].starts_with(|c: char| c.is_ascii_hexdigit() || c == '_').then_some(())?;
    let lower = code[digits.clone()].to_ascii_lowercase();
    let bare = SUFFIXES.iter().find_map(|suffix| lower.strip_suffix(suffix)).unwrap_or(&lower);
    digits.end = digits.start + bare.len();
    let plain = bare.replace('_', "");
    is_hex(&plain).then_some(Number { has_prefix: digits.start != token.start, count: plain.len(), digits })
}

fn push_decimal(reader: &mut Reader, number: &Number, size: usize) {
    let digits = &reader.text()[number.digits.clone()];
    match digits.parse::<u64>().ok().filter(|value| value.unbounded_shr(8 * size as u32) == 0) {
        Some(value) => value.to_le_bytes()[..size].iter().for_each(|&byte| reader.push_byte(byte, [None; 2])),
        None => reader.fault(number.digits.clone(), || format!("{} does not fit in {} bits", quoted(digits), 8 * size)),
    }
    reader.numbers += 1;
}

fn push_hex(reader: &mut Reader, number: &Number, word_size: Option<usize>, is_declared: bool) {
    let (mut digits, own_size) = (number.digits.clone(), number.count.div_ceil(2));
    let size = match word_size {
        Some(size) if own_size > size => {
            return reader.fault(digits, || format!("this does not fit in {} bits", 8 * size));
        }
        // Languages print a number without its leading zeros, but 32-bit and 64-bit words may be mixed.
        Some(size) if is_declared || (number.has_prefix && number.count != 8) => size,
        _ => own_size,
    };
    if !number.has_prefix && number.count > 1 && !number.count.is_multiple_of(2) {
        let is_word = reader.hex.reading == Reading::Words;
        let remedy = if is_word { "it is taken for a leading zero" } else { "the last digit is left out" };
        warn_of_missing_digit(reader, number, remedy);
        if !is_word {
            digits.end -= 1;
            return reader.push_digits(digits, size - 1);
        }
    }
    reader.push_digits(digits, size);
}

fn warn_of_missing_digit(reader: &mut Reader, number: &Number, remedy: &str) {
    if reader.hex.warnings.is_empty() {
        let message = format!("this has {}, so one is missing; {remedy}", count(number.count, "hex digit"));
        reader.hex.warnings.push(reader.placed(Diagnostic::warning(message), number.digits.clone()));
    }
}
