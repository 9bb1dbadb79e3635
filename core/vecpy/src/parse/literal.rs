//! The values of numbers and strings.

use super::lexer::{Kind, Token};
use super::{Parsed, Parser};
use opscope_model::wording::quoted;

/// The value of a number token, as Python reads it.
pub fn number(token: Token) -> Parsed<f64> {
    let text = token.text.to_ascii_lowercase();
    let radix = match text.get(..2) {
        Some("0x") => 16,
        Some("0o") => 8,
        Some("0b") => 2,
        _ => 10,
    };
    let is_digit = |c: char| c.is_digit(radix);
    let joins_digits = |(at, _): (usize, &str)| {
        text[at + 1..].starts_with(is_digit) && (text[..at].ends_with(is_digit) || (radix != 10 && at == 2))
    };
    let digits = text.replace('_', "");
    let value = if !text.match_indices('_').all(joins_digits) {
        None
    } else if radix != 10 {
        let add_digit = |sum: f64, c: char| Some(sum * f64::from(radix) + f64::from(c.to_digit(radix)?));
        digits[2..].chars().try_fold(0.0, add_digit).filter(|_| digits.len() > 2)
    } else {
        // Python refuses `017`, which C reads as octal.
        let looks_octal = digits.starts_with('0') && digits.chars().all(is_digit);
        digits.parse().ok().filter(|value| !looks_octal || *value == 0.0)
    };
    value.ok_or_else(|| token.problem(format!("{} is not a number that a kernel can hold", quoted(token.text))))
}

impl Parser<'_> {
    /// The bits of a constant in the kernel's type.
    pub(super) fn constant(&mut self, token: Token, value: f64) -> Parsed<u32> {
        let arithmetic = self.arithmetic();
        let bits = arithmetic.bits(value);
        let (kept, text) = (arithmetic.number(bits), quoted(token.text));
        if !arithmetic.is_float && kept != value {
            let problem = token.problem(format!("{text} is not a uint32"));
            return Err(problem.with_note("a uint32 is a whole number from 0 to 4294967295"));
        }
        if kept.is_finite() != value.is_finite() || (kept == 0.0) != (value == 0.0) {
            self.report(token.problem(format!("{text} is out of a float's range, and becomes {kept}")).warning());
        }
        Ok(bits)
    }

    /// Reads strings that follow one another. Escapes stay as they are written.
    pub(super) fn strings(&mut self) -> String {
        let mut joined = String::new();
        while self.peek().kind == Kind::String {
            let text = self.advance().text.trim_start_matches(['r', 'R', 'u', 'U']);
            let quote = if text.starts_with("\"\"\"") || text.starts_with("'''") { 3 } else { 1 };
            joined.push_str(text.get(quote..text.len() - quote).unwrap_or_default());
        }
        joined
    }
}
