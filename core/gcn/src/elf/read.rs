//! Reads ELF, trusting none of its sizes.

use super::record::*;
use super::*;
use opscope_family::Budget;

fn name_at<'a>(table: &'a [u8], at: u64, budget: &mut Budget) -> Result<Cow<'a, str>, &'static str> {
    let name = text(table.get(at as usize..).ok_or("a name lies outside its table")?);
    budget.spend(name.len()).map(|()| name)
}

impl<'a> Elf<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let is_64 = match bytes.strip_prefix(&ELFMAG) {
            Some([class @ (1 | 2), 1, ..]) => *class == 2,
            _ => return Err("it has no little-endian ELF header".to_owned()),
        };
        let header = slice(bytes, IDENT_SIZE as u64, HEADER.size(is_64), "the ELF header")?;
        let [kind, machine, _, entry, segments_at, table_offset, flags, _, _, segments, _, sections, names] =
            HEADER.read(is_64, header).next().unwrap_or_default();
        let segments = slice(bytes, segments_at, segments * SEGMENT.size(is_64), "the table of segments")?;
        let segment = |[kind, flags, offset, address, physical_address, file_size, size, alignment]: [u64; 8]| {
            let (kind, flags) = (kind as u32, flags as u32);
            Segment { kind, flags, offset, address, physical_address, file_size, size, alignment }
        };
        let mut elf = Elf {
            os_abi: bytes[7],
            abi_version: bytes[8],
            flags: flags as u32,
            entry,
            sections: Vec::new(),
            segments: SEGMENT.read(is_64, segments).map(segment).collect(),
            names: names as usize,
            table_offset,
            ..Elf::new(is_64, kind as u16, machine as u16)
        };
        let table = slice(bytes, table_offset, sections * SECTION.size(is_64), "the table of sections")?;
        let names = SECTION.read(is_64, table).nth(elf.names).ok_or("it has no table of section names")?;
        let names = slice(bytes, names[4], names[5], "the table of section names")?;
        let mut budget = Budget::for_size(bytes.len());
        for [name, kind, flags, address, offset, size, link, info, alignment, entry_size] in SECTION.read(is_64, table)
        {
            let (name, kind) = (name_at(names, name, &mut budget)?, kind as u32);
            let (stored, unstored) = match kind {
                SHT_NOBITS => (&[][..], size),
                _ => (slice(bytes, offset, size, &format!("the section {}", quoted(&name)))?, 0),
            };
            budget.spend(stored.len())?;
            let plain = Section::new("", kind, 0, alignment, stored);
            elf.add(Section { name, flags, address, link, info, entry_size, unstored, offset, ..plain });
        }
        Ok(elf)
    }

    /// The symbols of the table of this name, from the null one on.
    pub fn symbols(&self, table: &str) -> Result<Vec<Symbol>, String> {
        let Some(table) = self.find(table).map(|index| &self.sections[index]) else { return Ok(Vec::new()) };
        let names = &self.sections.get(table.link as usize).ok_or("its symbols have no table of names")?.bytes;
        let mut budget = Budget::for_size(names.len() + table.bytes.len());
        let symbol = |[name, value, size, info, other, section]: [u64; 6]| {
            let (name, binding, kind) =
                (name_at(names, name, &mut budget)?.into_owned(), info as u8 >> 4, info as u8 & 15);
            Ok(Symbol { name, value, size, binding, kind, other: other as u8, section: section as usize })
        };
        SYMBOL.read(self.is_64, &table.bytes).map(symbol).collect()
    }

    pub fn relocations(&self, table: &str) -> Vec<Relocation> {
        let relocation = |[offset, info, addend]: [u64; 3]| Relocation {
            offset,
            symbol: (info >> self.symbol_shift()) as usize,
            kind: (info % (1 << self.symbol_shift())) as u32,
            addend: if self.is_64 { addend as i64 } else { (addend as i32).into() },
        };
        relocations_in(table).0.read(self.is_64, self.content(table)).map(relocation).collect()
    }
}

/// The kind and content of each entry, where each is padded to `alignment`.
pub fn notes(mut bytes: &[u8], alignment: u64) -> Result<Vec<(u32, &[u8])>, String> {
    let mut notes = Vec::new();
    while !bytes.is_empty() {
        let [owner, size, kind] = [0, 4, 8].map(|at| number(bytes, at, 4));
        let start = 12 + owner.next_multiple_of(alignment);
        notes.push((kind as u32, slice(bytes, start, size, "a note")?));
        bytes = bytes.get((start + size.next_multiple_of(alignment)) as usize..).unwrap_or_default();
    }
    Ok(notes)
}
