//! Reads machine code from hex text, in the forms that tools print and people type.

mod dump;
mod list;
mod string;

use opscope_model::playground::Edit;
use opscope_model::{Diagnostic, Place, Reading, build, limits};
use opscope_source::Clean;
use std::ops::Range;

#[derive(Default)]
pub struct Hex {
    pub bytes: Vec<u8>,
    /// `Bytes` or `Words`.
    pub reading: Reading,
    /// The reading that the text's form suggests.
    pub apparent_reading: Reading,
    /// What the text was taken for.
    pub description: String,
    pub warnings: Vec<Diagnostic>,
    /// For each half byte, low first, the offset of the digit that gives it. Kept only when asked for.
    pub digits: Vec<Option<u32>>,
}

impl Hex {
    /// The change to `text` that flips these bits of the bytes.
    pub fn flip(&self, text: &str, bits: &[u64]) -> Option<Edit> {
        let place = |bit: &u64| Some((*self.digits.get(usize::try_from(bit / 4).ok()?)?)? as usize);
        let places: Vec<usize> = bits.iter().map(place).collect::<Option<_>>()?;
        let (start, end) = (*places.iter().min()?, places.iter().max()? + 1);
        let is_upper = text.contains(|c| matches!(c, 'A'..='F')) && !text.contains(|c| matches!(c, 'a'..='f'));
        let mut changed = text.get(start..end)?.as_bytes().to_vec();
        for (at, bit) in places.iter().zip(bits) {
            let digit = char::from_digit(char::from(changed[at - start]).to_digit(16)? ^ 1 << (bit % 4), 16)?;
            changed[at - start] = if is_upper { digit.to_ascii_uppercase() } else { digit } as u8;
        }
        Some(Edit { span: [start, end], text: String::from_utf8(changed).ok()? })
    }
}

pub fn read(text: &str, file_name: &str, reading: Reading, keep_digits: bool) -> Result<Hex, Diagnostic> {
    let clean = Clean::new(text);
    let mut reader = Reader::new(&clean, file_name, reading, keep_digits);
    reader.run();
    reader.error.map_or(Ok(reader.hex), Err)
}

/// Whether the text is more likely hex, perhaps with a slip in it, than assembly.
pub fn looks_like_hex(text: &str) -> bool {
    let clean = Clean::new(text);
    let mut reader = Reader::new(&clean, "", Reading::Auto, false);
    reader.run();
    // `FADD` is all hex digits too.
    let is_a_word = reader.hex.bytes.len() < 4 && !text.contains(|c: char| c.is_ascii_digit());
    reader.numbers > 3 * reader.faults && !is_a_word
}

struct Reader<'a> {
    clean: &'a Clean,
    file_name: &'a str,
    forced: Reading,
    keep_digits: bool,
    hex: Hex,
    /// The first fault.
    error: Option<Diagnostic>,
    numbers: usize,
    faults: usize,
}

impl<'a> Reader<'a> {
    fn new(clean: &'a Clean, file_name: &'a str, forced: Reading, keep_digits: bool) -> Self {
        Reader { clean, file_name, forced, keep_digits, hex: Hex::default(), error: None, numbers: 0, faults: 0 }
    }

    fn text(&self) -> &'a str {
        &self.clean.text
    }

    fn run(&mut self) {
        if !dump::read(self) && !string::read(self) {
            list::read(self);
        }
    }

    /// Settles the order of the bytes, given the form of the text and the size of its words if it has any.
    fn decide(&mut self, form: &str, word_size: Option<usize>) {
        self.hex.apparent_reading = if word_size.is_some() { Reading::Words } else { Reading::Bytes };
        let is_forced = matches!(self.forced, Reading::Bytes | Reading::Words);
        self.hex.reading = if is_forced { self.forced } else { self.hex.apparent_reading };
        self.hex.description = match (self.hex.reading, word_size) {
            (Reading::Words, Some(size)) => format!("{form} of {}-bit little-endian words", size * 8),
            (Reading::Words, None) => format!("{form} of little-endian words"),
            _ => format!("{form} of bytes in memory order"),
        };
    }

    /// Adds the hex digits in `range`, with zeros before them to make up `size` bytes.
    fn push_digits(&mut self, range: Range<usize>, size: usize) {
        let digit = |(at, c): (usize, char)| Some((c.to_digit(16)? as u8, Some(range.start + at)));
        let mut nibbles: Vec<(u8, Option<usize>)> =
            self.text()[range.clone()].char_indices().rev().filter_map(digit).collect();
        nibbles.resize(2 * size, (0, None));
        let mut pairs: Vec<&[(u8, Option<usize>)]> = nibbles.chunks(2).collect();
        if self.hex.reading == Reading::Bytes {
            pairs.reverse();
        }
        for pair in pairs {
            self.push_byte(pair[0].0 | pair[1].0 << 4, [pair[0].1, pair[1].1]);
        }
        self.numbers += 1;
    }

    fn push_byte(&mut self, byte: u8, digits: [Option<usize>; 2]) {
        self.hex.bytes.push(byte);
        if self.keep_digits {
            self.hex.digits.extend(digits.map(|at| u32::try_from(self.clean.original(at?)).ok()));
        }
    }

    fn has_room(&mut self, size: u64, range: Range<usize>) -> bool {
        let fits = size <= limits::INPUT_BYTES.saturating_sub(self.hex.bytes.len()) as u64;
        if !fits {
            self.fault(range, || limits::INPUT_TOO_LARGE.to_owned());
        }
        fits
    }

    fn placed(&self, mut diagnostic: Diagnostic, range: Range<usize>) -> Diagnostic {
        let line = self.text()[..range.start].matches('\n').count() + 1;
        let [start, end] = [range.start, range.end].map(|at| self.clean.original(at));
        diagnostic.place = Some(Box::new(build!(Place { file: self.file_name.to_owned(), start, end, line })));
        diagnostic
    }

    fn fault(&mut self, range: Range<usize>, message: impl FnOnce() -> String) {
        self.faults += 1;
        if self.error.is_none() {
            self.error = Some(self.placed(Diagnostic::error(message()), range));
        }
    }
}

/// The ranges of the runs of characters between separators.
fn tokens(text: &str, range: Range<usize>, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    let ranges = text[range].split(is_separator).map(move |token| {
        start += token.len() + 1;
        start - token.len() - 1..start - 1
    });
    ranges.filter(|token| !token.is_empty())
}

fn without_prefix(text: &str, token: Range<usize>) -> Range<usize> {
    let has_prefix = matches!(text[token.clone()].as_bytes(), [b'0', b'x' | b'X', ..]);
    token.start + 2 * usize::from(has_prefix)..token.end
}

fn is_hex(digits: &str) -> bool {
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}
