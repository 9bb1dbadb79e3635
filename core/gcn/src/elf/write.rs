//! Lays out and writes ELF.

use super::record::*;
use super::*;
use opscope_model::limits;

impl<'a> Elf<'a> {
    /// A `.symtab` with these symbols, and the content of its table of names, which is section `link`.
    pub fn symbol_table(&self, symbols: &[Symbol], link: usize) -> (Section<'a>, Vec<u8>) {
        let (entry_size, nulls) = (SYMBOL.size(self.is_64), usize::from(!self.omits_null_symbol));
        let (mut entries, mut names) = (vec![0; nulls * entry_size as usize], vec![0; nulls]);
        let empty = symbols.first().filter(|_| nulls == 0).map_or(0, |first| first.name.len());
        for Symbol { name, value, size, binding, kind, other, section } in symbols {
            let (at, info) = (if name.is_empty() { empty } else { names.len() } as u64, u64::from(binding << 4 | kind));
            SYMBOL.write(self.is_64, [at, *value, *size, info, (*other).into(), *section as u64], &mut entries);
            names.extend(name.bytes().chain((!name.is_empty()).then_some(0)));
        }
        (Section { link: link as u64, entry_size, ..Section::new(".symtab", SHT_SYMTAB, 0, 8, entries) }, names)
    }

    pub fn relocation_table(&self, name: &'a str, relocations: &[Relocation], link: usize, info: usize) -> Section<'a> {
        let ((record, table_kind), mut entries) = (relocations_in(name), Vec::new());
        for Relocation { offset, symbol, kind, addend } in relocations {
            let info = (*symbol as u64) << self.symbol_shift() | u64::from(*kind);
            record.write(self.is_64, [*offset, info, *addend as u64], &mut entries);
        }
        let (link, info, entry_size) = (link as u64, info as u64, record.size(self.is_64));
        Section { link, info, entry_size, ..Section::new(name, table_kind, 0, 8, entries) }
    }

    /// Fills the section that holds the sections' names.
    pub fn list_names(&mut self) {
        let names = self.sections.iter().flat_map(|section| section.name.bytes().chain([0])).collect();
        self.sections[self.names].bytes = Cow::Owned(names);
    }

    /// Gives each section its offset. From then on the sizes, and the number of segments, must stay as they are.
    pub fn place(&mut self) -> u64 {
        self.list_names();
        let mut end = self.header_size() + self.segments.len() as u64 * SEGMENT.size(self.is_64);
        let count = self.sections.len();
        for (index, section) in self.sections.iter_mut().enumerate().skip(1) {
            let alignment = section.file_alignment.unwrap_or(section.alignment).max(1);
            section.offset = (end + section.gap.len() as u64).next_multiple_of(alignment);
            end = section.offset + section.bytes.len() as u64;
            if index + 1 == self.table_after.min(count) {
                self.table_offset = end.next_multiple_of(if self.is_64 { 8 } else { 4 });
                end = self.table_offset + count as u64 * SECTION.size(self.is_64);
            }
        }
        end
    }

    pub fn file(mut self) -> Result<Vec<u8>, String> {
        if self.sections.len() >= object::elf::SHN_LORESERVE.into() {
            return Err("there are more sections than ELF can number".to_owned());
        }
        let size = self.place();
        self.placed_file(size)
    }

    /// The file of `size` bytes, once every section and the table of sections have their offsets.
    pub fn placed_file(self, size: u64) -> Result<Vec<u8>, String> {
        if size > limits::OUTPUT_BYTES as u64 {
            return Err(limits::OUTPUT_TOO_LARGE.to_owned());
        }
        let Elf { is_64, ref sections, ref segments, .. } = self;
        let mut file = ELFMAG.to_vec();
        file.extend([1 + u8::from(is_64), 1, 1, self.os_abi, self.abi_version, 0, 0, 0, 0, 0, 0, 0]);
        let with_segments = |number: u64| if segments.is_empty() { 0 } else { number };
        let header = [
            self.kind.into(),
            self.machine.into(),
            1,
            self.entry,
            with_segments(self.header_size()),
            self.table_offset,
            self.flags.into(),
            self.header_size(),
            with_segments(SEGMENT.size(is_64)),
            segments.len() as u64,
            SECTION.size(is_64),
            sections.len() as u64,
            self.names as u64,
        ];
        HEADER.write(is_64, header, &mut file);
        for &Segment { kind, flags, offset, address, physical_address, file_size, size, alignment } in segments {
            let values = [kind.into(), flags.into(), offset, address, physical_address, file_size, size, alignment];
            SEGMENT.write(is_64, values, &mut file);
        }
        file.resize(size as usize, 0);
        let mut put = |offset: u64, bytes: &[u8]| file[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        let (mut table, mut name) = (Vec::new(), 0);
        for section in sections {
            let Section { kind, flags, address, offset, link, info, alignment, entry_size, .. } = *section;
            let stated = if section.hides_offset { 0 } else { offset };
            let values = [name, kind.into(), flags, address, stated, section.size(), link, info, alignment, entry_size];
            SECTION.write(is_64, values, &mut table);
            put(offset - section.gap.len() as u64, &section.gap);
            put(offset, &section.bytes);
            name += section.name.len() as u64 + 1;
        }
        put(self.table_offset, &table);
        Ok(file)
    }
}

/// A `.hash` for the symbols after the null one. Each comes with its index from 0, and goes to the head of its chain.
pub fn hash_table(buckets: usize, hashes: &mut dyn ExactSizeIterator<Item = (usize, u32)>) -> Vec<u8> {
    let (mut heads, mut chains) = (vec![0; buckets], vec![0; hashes.len() + 1]);
    for (index, hash) in hashes {
        chains[index + 1] = std::mem::replace(&mut heads[hash as usize % buckets], index as u64 + 1);
    }
    words(&[vec![buckets as u64, chains.len() as u64], heads, chains].concat())
}

/// One entry of a note section.
pub fn note(owner: &str, kind: u32, content: &[u8]) -> Vec<u8> {
    let mut note = words(&[owner.len() as u64 + 1, content.len() as u64, kind.into()]);
    note.extend(owner.bytes());
    note.resize((note.len() + 1).next_multiple_of(4), 0);
    note.extend(content);
    note.resize(note.len().next_multiple_of(4), 0);
    note
}
