/// A position in the text of one instruction. Matching ignores letter case and the spaces between tokens.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or("")
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn skip_spaces(&mut self) {
        while self.byte().is_some_and(|byte| byte.is_ascii_whitespace()) {
            self.at += 1;
        }
    }

    /// Moves past `pattern` if it comes next and does not end in the middle of a word.
    pub fn eat(&mut self, pattern: &str) -> bool {
        let mut ahead = *self;
        let mut previous = b' ';
        for wanted in pattern.bytes() {
            if wanted != b' ' {
                let continues_word = is_word_byte(wanted) && (is_word_byte(previous) || previous == b'.');
                if !continues_word {
                    ahead.skip_spaces();
                }
                if !ahead.byte().is_some_and(|byte| byte.eq_ignore_ascii_case(&wanted)) {
                    return false;
                }
                ahead.at += 1;
            }
            previous = wanted;
        }
        let splits_word = is_word_byte(previous) && ahead.byte().is_some_and(is_word_byte);
        if !splits_word {
            *self = ahead;
        }
        !splits_word
    }

    /// Takes the letters, digits and underscores that come next.
    pub fn word(&mut self) -> &'a str {
        self.skip_spaces();
        let start = self.at;
        while self.byte().is_some_and(is_word_byte) {
            self.at += 1;
        }
        self.text.get(start..self.at).unwrap_or("")
    }
}
