//! Text that was rewritten, and knows what each of its bytes stands for.

use std::ops::Range;

#[derive(Clone, Default)]
pub struct Traced {
    pub text: String,
    /// For each byte, the part of the statement that it came from.
    origins: Vec<[u32; 2]>,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Where the runs of letters, digits and underscores are.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| is_word_byte(*byte))?;
        at = start + bytes[start..].iter().take_while(|byte| is_word_byte(**byte)).count();
        Some(start..at)
    })
}

impl Traced {
    pub fn new(text: &str) -> Traced {
        Traced { text: text.to_owned(), origins: (0..text.len() as u32).map(|at| [at, at + 1]).collect() }
    }

    /// The part of the statement that this part of the text came from.
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        let origins = self.origins.get(range.clone()).unwrap_or(&[]);
        let before = || self.origins.get(range.start.wrapping_sub(1)).map_or(0, |origin| origin[1]);
        let start = origins.iter().map(|origin| origin[0]).min().unwrap_or_else(before);
        start as usize..origins.iter().map(|origin| origin[1]).max().unwrap_or(start) as usize
    }

    pub fn copy(&mut self, from: &Traced, range: Range<usize>) {
        self.text.push_str(&from.text[range.clone()]);
        self.origins.extend(&from.origins[range]);
    }

    /// Appends `text` in place of a part of `from`.
    pub fn put(&mut self, text: &str, from: &Traced, range: Range<usize>) {
        let origin = from.origin(range);
        self.text.push_str(text);
        self.origins.resize(self.text.len(), [origin.start as u32, origin.end as u32]);
    }

    /// The text with parts replaced. They are in order, and one that overlaps the one before is left out.
    pub fn replaced(self, replacements: &[(Range<usize>, String)]) -> Traced {
        if replacements.is_empty() {
            return self;
        }
        let (mut new, mut at) = (Traced::default(), 0);
        for (range, text) in replacements {
            if range.start >= at {
                new.copy(&self, at..range.start);
                new.put(text, &self, range.clone());
                at = range.end;
            }
        }
        new.copy(&self, at..self.text.len());
        new
    }
}
