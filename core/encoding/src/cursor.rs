/// A position in the text of one instruction. Matching ignores letter case and the spaces between tokens.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
}

#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    static IS_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
}

#[inline]
fn splits_word(pattern: &str, after: &[u8]) -> bool {
    pattern.bytes().next_back().is_some_and(is_word_byte) && after.first().is_some_and(|byte| is_word_byte(*byte))
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or(&[])
    }

    #[inline]
    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or("")
    }

    #[inline]
    pub fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    pub fn skip_spaces(&mut self) {
        while self.byte().is_some_and(|byte| byte <= b' ' && byte.is_ascii_whitespace()) {
            self.at += 1;
        }
    }

    /// Moves past `pattern` if it comes next and does not end in the middle of a word.
    #[inline]
    pub fn eat(&mut self, pattern: &str) -> bool {
        // Most tries fail at the first character.
        match (pattern.as_bytes().first(), self.byte()) {
            (Some(&wanted @ b'!'..), Some(found @ b'!'..)) if (wanted ^ found) & !0x20 != 0 => false,
            _ => self.eat_exactly(pattern).unwrap_or_else(|| self.eat_loosely(pattern)),
        }
    }

    /// Like [`Cursor::eat`], and quicker where the pattern does come next.
    #[inline]
    pub(crate) fn eat_likely(&mut self, pattern: &str) -> bool {
        let wanted = pattern.as_bytes().trim_ascii_end();
        match self.bytes().strip_prefix(wanted) {
            Some(after) if !splits_word(pattern, after) => {
                self.at += wanted.len();
                true
            }
            _ => self.eat(pattern),
        }
    }

    /// Decides at once where the text is just as the pattern has it, or differs in more than spacing and case.
    fn eat_exactly(&mut self, pattern: &str) -> Option<bool> {
        let (rest, wanted) = (self.text.as_bytes().get(self.at..)?, pattern.as_bytes().trim_ascii_end());
        if let Some((&wanted, &found)) = wanted.iter().zip(rest).find(|(wanted, found)| wanted != found) {
            return (wanted.min(found) > b' ' && !wanted.eq_ignore_ascii_case(&found)).then_some(false);
        }
        let is_whole = !splits_word(pattern, rest.get(wanted.len()..)?);
        self.at += if is_whole { wanted.len() } else { 0 };
        Some(is_whole)
    }

    fn eat_loosely(&mut self, pattern: &str) -> bool {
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
        let is_whole = !splits_word(pattern, ahead.bytes());
        if is_whole {
            *self = ahead;
        }
        is_whole
    }

    /// Takes the letters, digits and underscores that come next.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        self.skip_spaces();
        let start = self.at;
        self.at += self.bytes().iter().take_while(|byte| is_word_byte(**byte)).count();
        self.text.get(start..self.at).unwrap_or("")
    }
}
