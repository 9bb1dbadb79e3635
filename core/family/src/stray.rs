//! `xor(0xMASK)`, which keeps the bits that a vendor's text would lose.

use opscope_encoding::{Cursor, Failure, Word};

#[inline]
pub fn push_stray_bits(out: &mut String, stray: Word) {
    if stray != 0 {
        out.push_str(&format!(" xor({stray:#x})"));
    }
}

/// The text of an instruction of `width` bits without its `xor(…)`, and the mask.
pub fn split_stray_bits(text: &str, width: u32) -> Result<(&str, Word), Failure> {
    let suffix = || {
        let (before, digits) = text.trim_ascii_end().strip_suffix(')')?.rsplit_once('(')?;
        let (instruction, word) = before.trim_end().rsplit_once(|c: char| c.is_ascii_whitespace())?;
        word.eq_ignore_ascii_case("xor").then_some((instruction, digits))
    };
    let Some((instruction, digits)) = suffix() else { return Ok((text, 0)) };
    let mut start = Cursor { text, at: instruction.len() };
    start.skip_spaces();
    let mask = digits.trim().to_ascii_lowercase().strip_prefix("0x").and_then(|hex| Word::from_str_radix(hex, 16).ok());
    match mask.filter(|mask| mask.unbounded_shr(width) == 0) {
        Some(mask) => Ok((instruction, mask)),
        None => Err(Failure::new(start.at..text.len(), format!("`xor` takes a hex mask of up to {width} bits"), None)),
    }
}
