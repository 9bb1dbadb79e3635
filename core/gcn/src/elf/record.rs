//! ELF's records, each described once for reading and writing.

use super::number;
use object::elf::{SHT_REL, SHT_RELA};

/// For a 32-bit and a 64-bit file, the fields in their stored order: which value each holds, and its size.
pub struct Record<const N: usize>([[(u8, u8); N]; 2]);

/// A record whose fields keep their order. A size of 0 stands for that of an address.
const fn in_order<const N: usize>(sizes: [u8; N]) -> Record<N> {
    let (mut fields, mut at) = ([[(0, 0); N]; 2], 0);
    while at < N {
        fields[0][at] = (at as u8, if sizes[at] == 0 { 4 } else { sizes[at] });
        fields[1][at] = (at as u8, if sizes[at] == 0 { 8 } else { sizes[at] });
        at += 1;
    }
    Record(fields)
}

pub const IDENT_SIZE: usize = 16;
pub const HEADER: Record<13> = in_order([2, 2, 4, 0, 0, 0, 4, 2, 2, 2, 2, 2, 2]);
pub const SECTION: Record<10> = in_order([4, 4, 0, 0, 0, 0, 4, 4, 0, 0]);
const RELOCATION: Record<3> = in_order([0, 0, 0]);
const BARE_RELOCATION: Record<3> = Record([[(0, 4), (1, 4), (2, 0)], [(0, 8), (1, 8), (2, 0)]]);
pub const SEGMENT: Record<8> = Record([
    [(0, 4), (2, 4), (3, 4), (4, 4), (5, 4), (6, 4), (1, 4), (7, 4)],
    [(0, 4), (1, 4), (2, 8), (3, 8), (4, 8), (5, 8), (6, 8), (7, 8)],
]);
pub const SYMBOL: Record<6> =
    Record([[(0, 4), (1, 4), (2, 4), (3, 1), (4, 1), (5, 2)], [(0, 4), (3, 1), (4, 1), (5, 2), (1, 8), (2, 8)]]);

/// The record and the kind of a table of relocations. Its name tells whether they have addends.
pub fn relocations_in(table: &str) -> (&'static Record<3>, u32) {
    if table.starts_with(".rela") { (&RELOCATION, SHT_RELA) } else { (&BARE_RELOCATION, SHT_REL) }
}

impl<const N: usize> Record<N> {
    pub fn size(&self, is_64: bool) -> u64 {
        self.0[usize::from(is_64)].iter().map(|field| u64::from(field.1)).sum()
    }

    pub fn write(&self, is_64: bool, values: [u64; N], out: &mut Vec<u8>) {
        for (value, size) in self.0[usize::from(is_64)] {
            out.extend(&values[usize::from(value)].to_le_bytes()[..size.into()]);
        }
    }

    /// The records that fill `bytes`.
    pub fn read<'a>(&'a self, is_64: bool, bytes: &'a [u8]) -> impl Iterator<Item = [u64; N]> {
        bytes.chunks_exact(self.size(is_64) as usize).map(move |record| {
            let (mut values, mut at) = ([0; N], 0);
            for (value, size) in self.0[usize::from(is_64)] {
                values[usize::from(value)] = number(record, at, size.into());
                at += usize::from(size);
            }
            values
        })
    }
}
