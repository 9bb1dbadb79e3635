//! Cuts text into words and marks. Spaces and line breaks between them mean nothing.

use super::{SETTINGS, TITLE};
use crate::Error;
use crate::ir::Word;
use opscope_model::wording::{did_you_mean, list, quoted};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a str,
    /// The start of the next token.
    pub at: usize,
    /// The line of the next token.
    pub line: u32,
    /// The end and the line of the last token.
    last: (usize, u32),
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Spaces, and what editors and web pages leave that cannot be seen.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200d}' | '\u{2060}')
}

/// The text after some words and marks, if it starts with them.
fn after<'a>(text: &'a str, parts: &[&str]) -> Option<&'a str> {
    parts.iter().try_fold(text, |rest, part| rest.trim_start_matches(is_blank).strip_prefix(part))
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        let mut scanner = Scanner { text, at: 0, line: 1, last: (0, 1) };
        scanner.advance(0);
        scanner
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Whether a title or a setting has been passed or comes next.
    pub fn has_header(&self) -> bool {
        let is_title = |comment: &str| after(comment, &TITLE).is_some();
        self.is_at_setting() || self.text[..self.at].split(';').skip(1).any(is_title)
    }

    pub fn is_at_setting(&self) -> bool {
        self.rest().starts_with(';')
    }

    /// Takes a token of `length` bytes, and moves to the next.
    fn advance(&mut self, length: usize) {
        self.at += length;
        self.last = (self.at, self.line);
        loop {
            let rest = self.rest().trim_start_matches(is_blank);
            // The header is written as comments, and other comments are skipped.
            let is_setting = SETTINGS.iter().any(|setting| after(rest, &[";", ".", setting, ":"]).is_some());
            let is_comment = (rest.starts_with(';') && !is_setting) || rest.starts_with("```");
            let left = match after(rest, &[";", TITLE[0], TITLE[1], TITLE[2], ":", ";"]) {
                Some(left) => left.len() + 1,
                None if is_comment => rest.len() - rest.find(['\n', '\r']).unwrap_or(rest.len()),
                None => rest.len(),
            };
            let skipped = &self.text[self.at..self.text.len() - left];
            self.line += skipped.bytes().filter(|byte| *byte == b'\n').count() as u32;
            self.at += skipped.len();
            if !is_comment {
                return;
            }
        }
    }

    /// Takes the characters that `belongs` accepts.
    fn take(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let token = &rest[..rest.len() - rest.trim_start_matches(belongs).len()];
        if !token.is_empty() {
            self.advance(token.len());
        }
        token
    }

    pub fn word(&mut self) -> &'a str {
        self.take(is_word_character)
    }

    pub fn peek_word(&self) -> &'a str {
        { *self }.word()
    }

    /// Takes digits with any point and exponent, or a word.
    pub fn numeral(&mut self) -> &'a str {
        let rest = self.rest();
        let mut previous = ' ';
        let length = rest.find(|character: char| {
            let is_exponent_sign = matches!(character, '+' | '-') && matches!(previous, 'e' | 'E');
            previous = character;
            !is_word_character(character) && character != '.' && !is_exponent_sign
        });
        let token = &rest[..length.unwrap_or(rest.len())];
        self.advance(token.len());
        token
    }

    /// Takes a mark, or a whole word.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_cut = |rest: &str| token.ends_with(is_word_character) && rest.starts_with(is_word_character);
        let is_next = self.rest().strip_prefix(token).is_some_and(|rest| !is_cut(rest));
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    pub fn eat_any(&mut self, tokens: &[&str]) -> bool {
        tokens.iter().any(|token| self.eat(token))
    }

    /// Takes all the tokens, or none.
    pub fn eat_all(&mut self, tokens: &[&str]) -> bool {
        let mut ahead = *self;
        let is_next = tokens.iter().all(|token| ahead.eat(token));
        *self = if is_next { ahead } else { *self };
        is_next
    }

    /// Takes a minus sign, or what typesetting makes of one.
    pub fn eat_minus(&mut self) -> bool {
        self.eat_any(&["-", "\u{2212}", "\u{2013}", "\u{2011}"])
    }

    pub fn after_minus(mut self) -> Scanner<'a> {
        self.eat_minus();
        self
    }

    /// Takes tokens, which `pattern` lists with spaces between them.
    pub fn expect(&mut self, pattern: &str) -> Result<(), Error> {
        pattern.split(' ').try_for_each(|token| match self.eat(token) {
            true => Ok(()),
            false => Err(self.expected(&quoted(token))),
        })
    }

    pub fn number(&mut self) -> Result<u32, Error> {
        let start = *self;
        match self.word() {
            digits if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Err(start.expected("a decimal number"))
            }
            digits => digits.parse().map_err(|_| {
                self.error_since(start, format!("{} is too large: the limit is {}", quoted(digits), u32::MAX))
            }),
        }
    }

    /// Takes the tokens of `opening`, a number and a closing bracket.
    pub fn bracketed(&mut self, opening: &str) -> Result<u32, Error> {
        self.expect(opening)?;
        let number = self.number()?;
        self.expect(")")?;
        Ok(number)
    }

    pub fn choice<T: Word>(&mut self) -> Result<T, Error> {
        let start = *self;
        T::named(self.word()).ok_or_else(|| start.expected_one_of(T::KIND, &T::names()))
    }

    pub fn expected_one_of(&self, kind: &str, names: &[&str]) -> Error {
        let suggestion = did_you_mean(self.peek_word(), names.iter().copied());
        self.expected(kind).noting(suggestion.unwrap_or_else(|| format!("it may be {}", list(names, "or"))))
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let (end, line) = self.last;
        let word = self.peek_word();
        let length = if word.is_empty() { self.rest().chars().next().map_or(0, char::len_utf8) } else { word.len() };
        match length {
            0 => error(line, end..end, format!("expected {wanted}, and the text ends")),
            _ => {
                let message = format!("expected {wanted}, found {}", quoted(&self.rest()[..length]));
                error(self.line, self.at..self.at + length, message)
            }
        }
    }

    /// An error about the tokens that were taken since `start`.
    pub fn error_since(&self, start: Scanner, message: String) -> Error {
        error(start.line, start.at..self.last.0.max(start.at), message)
    }

    /// Moves on from a statement that starts here and has an error, and blames its own line if that is cut short.
    pub fn recover(&mut self, mut error: Error) -> Error {
        let start = *self;
        let failed_at = error.span.as_ref().map_or(0, |span| span.start);
        while !self.rest().is_empty() && (self.at < failed_at || self.at == start.at) {
            self.skip_token();
        }
        let (end, line) = self.last;
        if self.line > line && self.rest().starts_with(['[', '.', '%', '@', ';']) | self.is_at_keyword() {
            if error.line > line {
                (error.line, error.span) = (line, Some(end..end));
            }
            return error;
        }
        let line = self.line;
        while !self.rest().is_empty() && self.line == line {
            self.skip_token();
        }
        error
    }

    fn is_at_keyword(&self) -> bool {
        super::statements::KEYWORDS.contains(&self.peek_word())
    }

    fn skip_token(&mut self) {
        if self.word().is_empty() {
            self.advance(self.rest().chars().next().map_or(0, char::len_utf8));
        }
    }
}

fn error(line: u32, span: Range<usize>, message: String) -> Error {
    Error { span: Some(span), ..Error::new(line, message) }
}
