//! ELF's symbol tables, and the hash tables by which a loader searches one.

use super::pack;
use object::elf::{gnu_hash, hash};
use opscope_source::{Binding, LinkedSymbol, Visibility};

const BLOOM_SHIFT: u32 = 26;

/// Whether other files can see it. One that is not defined here must come from another.
pub fn is_exported(symbol: &LinkedSymbol) -> bool {
    let is_visible = matches!(symbol.visibility, Visibility::Default | Visibility::Protected);
    is_visible && (symbol.binding != Binding::Local || symbol.value.is_none())
}

/// The entries and the names of a symbol table. `place` gives a symbol's section index and its address.
pub fn table(symbols: &[&LinkedSymbol], place: impl Fn(&LinkedSymbol) -> (u64, u64)) -> (Vec<u8>, Vec<u8>) {
    let (mut entries, mut names) = (vec![0; 24], vec![0]);
    for symbol in symbols {
        let binding = if is_exported(symbol) { (symbol.binding as u64).max(Binding::Global as u64) } else { 0 };
        let (section, address) = place(symbol);
        entries.extend(pack(&[
            (names.len() as u64, 4),
            (binding << 4 | symbol.kind as u64, 1),
            (symbol.visibility as u64, 1),
        ]));
        entries.extend(pack(&[(section, 2), (address, 8), (symbol.size, 8)]));
        names.extend(symbol.name.bytes().chain([0]));
    }
    (entries, names)
}

fn words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// Puts the symbols in the order that the GNU hash table needs, and gives that table.
pub fn gnu_hash_table(symbols: &mut [&LinkedSymbol]) -> Vec<u8> {
    let defined = symbols.iter().filter(|symbol| symbol.value.is_some()).count();
    let (first, count) = (symbols.len() - defined + 1, (defined / 4).max(1));
    let bucket = |symbol: &LinkedSymbol| symbol.value.map(|_| gnu_hash(symbol.name.as_bytes()) as usize % count);
    symbols.sort_by_key(|symbol| bucket(symbol));
    let mut bloom = vec![0_u64; (defined * 12 / 64 + 1).next_power_of_two()];
    let (mut buckets, mut chains, size) = (vec![0; count], Vec::new(), bloom.len());
    for (index, symbol) in symbols.iter().enumerate().skip(first - 1) {
        let hash = gnu_hash(symbol.name.as_bytes());
        bloom[hash as usize / 64 % size] |= 1 << (hash % 64) | 1 << ((hash >> BLOOM_SHIFT) % 64);
        let start = &mut buckets[hash as usize % count];
        *start = if *start == 0 { index as u32 + 1 } else { *start };
        chains.push(hash & !1 | u32::from(symbols.get(index + 1).is_none_or(|next| bucket(next) != bucket(symbol))));
    }
    let bloom = bloom.into_iter().flat_map(u64::to_le_bytes).collect();
    [words([count as u32, first as u32, size as u32, BLOOM_SHIFT]), bloom, words(buckets), words(chains)].concat()
}

pub fn hash_table(symbols: &[&LinkedSymbol]) -> Vec<u8> {
    let count = symbols.len() + 1;
    let (mut buckets, mut chains) = (vec![0; count], vec![0]);
    for (index, symbol) in (1..).zip(symbols) {
        chains.push(std::mem::replace(&mut buckets[hash(symbol.name.as_bytes()) as usize % count], index));
    }
    words([count as u32; 2].into_iter().chain(buckets).chain(chains))
}
