//! Remembers how the parts of a template that have few texts were matched and printed.

use std::sync::OnceLock;

const SLOT_BITS: u32 = 10;
/// A key that finds this many slots taken is not remembered, which bounds both the search and the memory.
const PROBES: usize = 8;

type Slot<T> = OnceLock<Box<(u128, T)>>;

/// Results by key, filled as they are asked for.
pub(crate) struct Known<T>(OnceLock<Box<[Slot<T>]>>);

impl<T> Default for Known<T> {
    fn default() -> Self {
        Known(OnceLock::new())
    }
}

impl<T> Known<T> {
    /// `work_out` must depend on the key alone.
    #[inline(always)]
    pub fn get(&self, key: u128, work_out: impl FnOnce() -> T) -> Option<&T> {
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(MIX).rotate_left(32)).wrapping_mul(MIX);
        let first = (hash >> (u64::BITS - SLOT_BITS)) as usize;
        match self.0.get().and_then(|slots| slots.get(first)?.get()) {
            Some(entry) if entry.0 == key => Some(&entry.1),
            _ => self.search(first, key, work_out),
        }
    }

    #[inline(never)]
    fn search(&self, first: usize, key: u128, work_out: impl FnOnce() -> T) -> Option<&T> {
        let slots = self.0.get_or_init(|| (0..(1 << SLOT_BITS) + PROBES).map(|_| OnceLock::new()).collect());
        let slot = slots.iter().skip(first).take(PROBES).find(|slot| slot.get().is_none_or(|entry| entry.0 == key))?;
        // Another thread may have taken the slot meanwhile.
        Some(slot.get_or_init(|| Box::new((key, work_out())))).filter(|entry| entry.0 == key).map(|entry| &entry.1)
    }
}

/// The text from `at` to the next space as a number, and its length. It has none if it is long, or the line is short.
#[inline]
pub(crate) fn key_of_text(text: &str, at: usize) -> Option<(u128, usize)> {
    const EACH_BYTE: u128 = u128::MAX / 0xff;
    let start = at.min(text.len().checked_sub(16)?);
    let bytes =
        u128::from_le_bytes(*text.as_bytes().get(start..)?.first_chunk()?).checked_shr(8 * (at - start) as u32)?;
    // Taking `!` from a space or anything below it borrows, which sets a top bit that was clear.
    let spaces = bytes.wrapping_sub(EACH_BYTE * u128::from(b'!')) & !bytes & EACH_BYTE << 7;
    (spaces != 0).then(|| (bytes & (spaces ^ (spaces - 1)) >> 8, spaces.trailing_zeros() as usize / 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_the_text_up_to_a_space_or_the_end() {
        let text = "add (8|M0)\tr1.0<1>:f é .15<16;16,1>:uw_ {EOT}";
        let word_at = |part: &str| {
            let (key, length) = key_of_text(text, text.find(part).unwrap())?;
            assert_eq!(key >> (8 * length), 0);
            Some(String::from_utf8(key.to_le_bytes()[..length].to_vec()).unwrap())
        };
        let words = ["add", "(8", "é", ".15", "15<", "{"].map(word_at);
        let expected = [Some("add"), Some("(8|M0)"), Some("é"), None, Some("15<16;16,1>:uw_"), Some("{EOT}")];
        assert_eq!(words.each_ref().map(Option::as_deref), expected);
    }

    #[test]
    fn a_full_table_forgets_and_never_confuses() {
        let known = Known::default();
        let found = (0..5000_u128).filter_map(|key| known.get(key << 60, || key).map(|value| assert_eq!(*value, key)));
        assert!((1000..=1032).contains(&found.count()));
    }
}
