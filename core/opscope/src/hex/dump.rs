//! Dumps with an address on each line: `xxd`, `xxd -e`, `hexdump`, `hexdump -C` and a debugger's memory view.

use super::{Reader, is_hex, tokens, without_prefix};
use opscope_model::wording::quoted;
use std::ops::Range;

struct Line {
    whole: Range<usize>,
    /// `None` for `*`, which repeats the line above.
    address: Option<u64>,
    groups: Vec<Range<usize>>,
    /// The column that shows the bytes as characters.
    characters: Range<usize>,
}

fn line(text: &str, whole: Range<usize>) -> Option<Line> {
    let first = tokens(text, whole.clone(), |c| c.is_ascii_whitespace()).next()?;
    if &text[first.clone()] == "*" {
        return Some(Line { address: None, groups: Vec::new(), characters: 0..0, whole });
    }
    let digits = text[without_prefix(text, first.clone())].trim_end_matches(':');
    let address = u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() >= 4)?;
    let rest = &text[first.end..whole.end];
    let data_start = rest.len() - rest.trim_start().len();
    // xxd sets its characters off with two spaces, but `hexdump -C` has two in the middle as well.
    let gap = rest[data_start..].find("  ").filter(|_| text[first.clone()].ends_with(':')).map(|at| data_start + at);
    let end = first.end + gap.or(rest.find('|')).unwrap_or(rest.len());
    let groups = tokens(text, first.end..end, |c| c.is_ascii_whitespace()).map(|group| without_prefix(text, group));
    Some(Line { address: Some(address), groups: groups.collect(), characters: end..whole.end, whole })
}

/// Reads the text if it is such a dump.
pub(super) fn read(reader: &mut Reader) -> bool {
    let text = reader.text();
    let rows = || tokens(text, 0..text.len(), |c| c == '\n').filter(|row| !text[row.clone()].trim().is_empty());
    let Some(first) = rows().next().and_then(|row| line(text, row)) else { return false };
    let address = text[first.whole.clone()].split_ascii_whitespace().next().unwrap_or("");
    let width = first.groups.first().filter(|group| is_hex(&text[(*group).clone()])).map_or(0, Range::len);
    let is_dump =
        address.ends_with(':') || (matches!(address.len(), 6..=8) && matches!(width, 2 | 4) && address.ends_with('0'));
    if !is_dump || width == 0 {
        return false;
    }
    // xxd's groups of four digits are in memory order; hexdump's are words.
    let is_words = (width > 4 && !characters_follow_digits(text, rows())) || (width == 4 && !address.ends_with(':'));
    reader.decide("a dump", is_words.then_some(width / 2));

    let (start, mut previous, mut repeats) = (first.address.unwrap_or(0), 0..0, false);
    for row in rows() {
        let Some(line) = line(text, row.clone()) else {
            reader.fault(row, || "expected an address and hex digits, as on the lines before".to_owned());
            continue;
        };
        match line.address {
            Some(address) => {
                seek(reader, address.wrapping_sub(start), &line, std::mem::take(&mut repeats).then(|| previous.clone()))
            }
            None => repeats = true,
        }
        let before = reader.hex.bytes.len();
        for group in &line.groups {
            let digits = &text[group.clone()];
            if is_hex(digits) && digits.len().is_multiple_of(2) {
                reader.push_digits(group.clone(), digits.len() / 2);
            } else {
                reader.fault(group.clone(), || format!("{} is not a whole number of hex bytes", quoted(digits)));
            }
        }
        if !line.groups.is_empty() {
            previous = before..reader.hex.bytes.len();
        }
    }
    true
}

/// Brings the bytes so far to the length that a line's address gives.
fn seek(reader: &mut Reader, offset: u64, line: &Line, repeated: Option<Range<usize>>) {
    let length = reader.hex.bytes.len() as u64;
    match repeated.filter(|bytes| !bytes.is_empty()) {
        Some(bytes) if offset >= length && reader.has_room(offset - length, line.whole.clone()) => {
            for at in bytes.cycle().take((offset - length) as usize) {
                reader.push_byte(reader.hex.bytes[at], [None; 2]);
            }
        }
        // hexdump pads an odd length to a whole word, and then gives the true length.
        _ if line.groups.is_empty() && offset.checked_add(1) == Some(length) => drop(reader.hex.bytes.pop()),
        _ if offset != length && reader.error.is_none() => {
            reader.fault(line.whole.clone(), || {
                format!("this line is at offset {offset:#x}, but {length:#x} bytes come before it")
            });
        }
        _ => {}
    }
}

/// Whether the character columns show that wide groups are in memory order, as those of `xxd -g4` are.
fn characters_follow_digits(text: &str, rows: impl Iterator<Item = Range<usize>>) -> bool {
    let shown = |pair: &[u8]| {
        let byte = str::from_utf8(pair).ok().and_then(|digits| u8::from_str_radix(digits, 16).ok());
        byte.filter(|byte| (b' '..=b'~').contains(byte)).map_or('.', char::from)
    };
    let verdict = |line: Line| {
        let pairs = line.groups.iter().map(|group| text[group.clone()].as_bytes().chunks(2));
        let (forward, backward): (String, String) =
            (pairs.clone().flatten().map(shown).collect(), pairs.flat_map(Iterator::rev).map(shown).collect());
        (forward != backward).then(|| text[line.characters].trim() == forward.trim())
    };
    rows.filter_map(|row| line(text, row)).find_map(verdict).unwrap_or(false)
}
