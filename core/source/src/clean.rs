/// Text as a keyboard would have typed it, with a way back to offsets in the original.
///
/// Slides, chat programs and editors add byte-order marks, no-break spaces, typographic dashes and Markdown fences.
pub struct Clean {
    pub text: String,
    /// Pairs of equal places in `text` and in the original, one after each change of length.
    anchors: Vec<(usize, usize)>,
}

/// With no early exit, the compiler checks many bytes at once.
fn is_plain(text: &str) -> bool {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'`') | (byte == b'\t') | (byte == b'\n');
    text.bytes().fold(true, |all, byte| all & is_plain(byte))
}

impl Clean {
    pub fn new(original: &str) -> Clean {
        if is_plain(original) {
            return Clean { text: original.to_owned(), anchors: Vec::new() };
        }
        let mut clean = Clean { text: String::with_capacity(original.len()), anchors: Vec::new() };
        let mut offset = 0;
        for line in original.split_inclusive('\n') {
            let content = line.trim_end_matches(['\r', '\n']);
            if content.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').starts_with("```") {
                clean.text.extend(std::iter::repeat_n(' ', content.len()));
            } else if is_plain(content) {
                clean.text.push_str(content);
            } else {
                content.char_indices().for_each(|(at, c)| clean.push(c, offset + at));
            }
            clean.text.extend(line[content.len()..].chars().map(|c| if c == '\n' { c } else { ' ' }));
            offset += line.len();
        }
        clean
    }

    fn push(&mut self, c: char, at: usize) {
        let start = self.text.len();
        match c {
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\x1a' => {}
            '\u{2212}' | '\u{2010}'..='\u{2013}' => self.text.push('-'),
            '\u{2014}' => {
                self.text.push_str("--");
                // No offset may fall inside the character.
                self.anchors.push((start + 1, at + c.len_utf8()));
            }
            '\u{2018}' | '\u{2019}' => self.text.push('\''),
            '\u{201c}' | '\u{201d}' => self.text.push('"'),
            '\r' | '\u{2028}' | '\u{2029}' => self.text.push('\n'),
            _ if c.is_whitespace() => self.text.push(' '),
            _ => self.text.push(c),
        }
        if self.text.len() - start != c.len_utf8() {
            self.anchors.push((self.text.len(), at + c.len_utf8()));
        }
    }

    pub(crate) fn keeps_offsets(&self) -> bool {
        self.anchors.is_empty()
    }

    /// The offset in the original of an offset in the clean text.
    pub fn original(&self, offset: usize) -> usize {
        let before = self.anchors.partition_point(|&(clean, _)| clean <= offset);
        self.anchors[..before].last().map_or(offset, |&(clean, original)| original + offset - clean)
    }
}
