//! Finds the code in an emulator's dump of a Switch shader.

use crate::control::{BUNDLE_BYTES, WORD_BYTES, is_plausible};
use opscope_model::{Window, build};

/// A graphics shader has a 0x50-byte header, and the NVN API puts 0x30 bytes of its own before that.
const HEADERS: [(u64, &str); 2] = [
    (0x50, "a Switch graphics shader, with a 0x50-byte header"),
    (0x80, "a Switch shader, with 0x80 bytes of headers"),
];
/// `BRA` to itself, and to its own control word. One of them follows the last instruction.
pub const END_MARKS: [u64; 2] = [0xe240_0fff_ff87_000f, 0xe240_0fff_ff07_000f];

fn words(bytes: &[u8]) -> impl Iterator<Item = u64> + Clone {
    bytes.as_chunks::<WORD_BYTES>().0.iter().map(|word| u64::from_le_bytes(*word))
}

/// The bundles up to the mark that ends a shader, or else up to the zeros after it.
fn code_length(bytes: &[u8]) -> usize {
    let end = words(bytes).position(|word| END_MARKS.contains(&word)).map(|index| (index + 1) * WORD_BYTES);
    let end = end.unwrap_or_else(|| bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1));
    end.next_multiple_of(BUNDLE_BYTES).min(bytes.len())
}

fn is_code(bytes: &[u8]) -> bool {
    let length = code_length(bytes);
    length >= BUNDLE_BYTES && words(&bytes[..length]).step_by(BUNDLE_BYTES / WORD_BYTES).all(is_plausible)
}

pub fn find_code(dump: &[u8]) -> Option<(&'static str, Window)> {
    let after = |(offset, wrapping): (u64, &'static str)| {
        let code = dump.get(offset as usize..).filter(|code| is_code(code))?;
        let length = Some(code_length(code) as u64).filter(|length| *length < code.len() as u64);
        Some((wrapping, build!(Window { offset, length })))
    };
    HEADERS.into_iter().filter(|_| !is_code(dump)).find_map(after)
}
