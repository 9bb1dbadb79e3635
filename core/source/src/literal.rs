//! Characters, strings and the bases of numbers.

use crate::lexer::continuation_length;
use crate::{Problem, Statement};

pub(crate) fn radix_and_digits(token: &str, has_octal: bool) -> (u32, &str) {
    match token.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &token[2..]),
        [b'0', b'b' | b'B', ..] => (2, &token[2..]),
        [b'0', ..] if has_octal => (8, token),
        _ => (10, token),
    }
}

/// The number that `text` starts with and its length, where plainly nothing more belongs to the expression.
pub(crate) fn lone_number(text: &[u8]) -> Option<(i128, usize)> {
    let sign = usize::from(text.first() == Some(&b'-'));
    let (radix, start) = match text[sign..] {
        [b'0', b'x', ..] => (16, sign + 2),
        [b'0', b'0'..=b'9', ..] => return None,
        _ => (10, sign),
    };
    // So few digits cannot overflow.
    let digits = text[start..].iter().take(15).map_while(|byte| char::from(*byte).to_digit(radix));
    let (number, end) =
        digits.fold((0, start), |(number, end), digit| (number * i64::from(radix) + i64::from(digit), end + 1));
    let is_alone = end > start
        && matches!(text[end..], [] | [b',' | b']' | b')' | b':', ..] | [b' ', b'a'..=b'z' | b'0'..=b'9' | b'{', ..]);
    is_alone.then_some(((if sign == 1 { -number } else { number }).into(), end))
}

/// The byte that the text after a backslash stands for, and the length of that text.
fn escaped(escape: &str) -> Option<(u8, usize)> {
    let number = |start: usize, radix: u32, most: usize| {
        let end = start + escape[start..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        // As in C, only the low byte of a long hex number counts.
        Some((
            u8::from_str_radix(&escape[start.max(end.saturating_sub(if radix == 16 { 2 } else { most }))..end], radix)
                .ok()?,
            end,
        ))
    };
    match escape.chars().next()? {
        'x' | 'X' => number(1, 16, usize::MAX),
        '0'..='7' => number(0, 8, 3),
        letter => "abtnvfr\"'\\".find(letter).map(|at| (b"\x07\x08\t\n\x0b\x0c\r\"'\\"[at], 1)),
    }
}

/// The character in single quotes that `text` starts with, and its length with the quotes.
pub(crate) fn character(text: &str) -> Option<(u8, usize)> {
    let (byte, length) = match text.as_bytes() {
        [b'\'', b'\\', ..] => escaped(&text[2..]).map(|(byte, length)| (byte, 2 + length))?,
        [b'\'', byte, ..] if *byte != b'\n' => (*byte, 2),
        _ => return None,
    };
    (text.as_bytes().get(length) == Some(&b'\'')).then_some((byte, length + 1))
}

impl Statement<'_> {
    /// The bytes of a string in double quotes.
    pub fn string(&self) -> Result<Vec<u8>, Problem> {
        let error = |message: &str| Problem::error(self.span, message);
        let (mut rest, mut bytes) = (self.unquoted(), Vec::new());
        if rest.len() == self.text.len() {
            return Err(error("expected a string in double quotes"));
        }
        while let Some(at) = rest.find(['\\', '"']) {
            bytes.extend(rest[..at].bytes());
            let length = match (continuation_length(&rest.as_bytes()[at..]), rest[at..].strip_prefix('\\')) {
                (Some(length), _) => length,
                (None, None) => return Err(error("expected a comma between two strings")),
                (None, Some(escape)) => {
                    let unknown = || error("this string has a backslash that stands for no byte");
                    let (byte, length) = escaped(escape).ok_or_else(unknown)?;
                    bytes.push(byte);
                    1 + length
                }
            };
            rest = &rest[at + length..];
        }
        bytes.extend(rest.bytes());
        Ok(bytes)
    }
}
