//! ELF's symbol tables, and the hash tables by which a loader searches one.

use crate::elf::{self, words};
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
    let entry = |symbol: &&LinkedSymbol| {
        let binding = if is_exported(symbol) { (symbol.binding as u8).max(Binding::Global as u8) } else { 0 };
        let ((section, value), kind, other) = (place(symbol), symbol.kind as u8, symbol.visibility as u8);
        elf::Symbol {
            name: symbol.name.clone(),
            value,
            size: symbol.size,
            binding,
            kind,
            other,
            section: section as usize,
        }
    };
    let (table, names) = super::image::header().symbol_table(&symbols.iter().map(entry).collect::<Vec<_>>(), 0);
    (table.bytes.into_owned(), names)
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
        *start = if *start == 0 { index as u64 + 1 } else { *start };
        chains.push(
            u64::from(hash & !1) | u64::from(symbols.get(index + 1).is_none_or(|next| bucket(next) != bucket(symbol))),
        );
    }
    let bloom = bloom.into_iter().flat_map(u64::to_le_bytes).collect();
    [words(&[count as u64, first as u64, size as u64, BLOOM_SHIFT.into()]), bloom, words(&buckets), words(&chains)]
        .concat()
}

pub fn hash_table(symbols: &[&LinkedSymbol]) -> Vec<u8> {
    elf::hash_table(symbols.len() + 1, &mut symbols.iter().map(|symbol| hash(symbol.name.as_bytes())).enumerate())
}
