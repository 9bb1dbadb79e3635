//! Finds the code in a PlayStation 4 shader.

use opscope_model::{Window, build};

/// What starts the block after the code. The block's third word has the code's length above its low byte.
const MARK: &[u8] = b"OrbShdr";
/// `s_mov_b32 vcc_hi` with a literal, which starts the code and says how far on the block is.
const FIRST_WORD: usize = 0xbeeb_03ff;

pub fn find_code(dump: &[u8]) -> Option<(&'static str, Window)> {
    let block = memchr::memmem::find(dump, MARK)?;
    let word = |at: usize| dump.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word) as usize);
    let leads_here = |at: &usize| {
        word(*at) == Some(FIRST_WORD) && word(at + 4).is_some_and(|pairs| 8 * (pairs as u64 + 1) == (block - at) as u64)
    };
    let start = (0..block).find(leads_here).unwrap_or(0);
    let length = word(block + 8).map(|word| word >> 8).filter(|length| (1..=block - start).contains(length));
    Some((
        "a PlayStation 4 shader",
        build!(Window { offset: start as u64, length: Some(length.unwrap_or(block - start) as u64) }),
    ))
}
