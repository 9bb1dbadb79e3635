//! The shared object: its sections, its segments, and the tables for the loader.

use super::{GOT, Layout, SLOT_SIZE};
use crate::elf::*;
use object::elf::{
    DT_HASH, DT_STRSZ, DT_STRTAB, DT_SYMENT, DT_SYMTAB, ET_DYN, PF_R, PF_W, PF_X, PT_DYNAMIC, PT_GNU_RELRO,
    PT_GNU_STACK, PT_PHDR, SHT_DYNAMIC, SHT_DYNSYM, SHT_HASH, STV_HIDDEN, hash,
};

pub const TEXT: &str = ".text";
pub const RODATA: &str = ".rodata";
pub const DYNAMIC: &str = ".dynamic";
pub const SLOT_RELOCATIONS: &str = ".rela.dyn";
/// Five entries, and the one that ends them.
pub const DYNAMIC_SIZE: usize = 96;
pub const PAGE: u64 = 0x1000;
const SEGMENT_SIZE: u64 = 56;
const ABSOLUTE_64: u32 = 3;

pub struct Image<'a> {
    pub layout: Layout,
    pub flags: u32,
    pub notes: Vec<u8>,
    pub code: Vec<u8>,
    pub data: Option<Vec<u8>>,
    /// Each with the name of the section in which its value is an offset. Any other name makes it absolute.
    pub symbols: Vec<(&'static str, Symbol)>,
    /// For each entry of the GOT, an index into `symbols`.
    pub slots: Vec<usize>,
    pub comment: Section<'a>,
    pub extra: Vec<Section<'a>>,
}

/// With the number of buckets for which that number and the squares of the chains' lengths add up to the least.
fn hash_table(symbols: &[Symbol]) -> Vec<u8> {
    let (hashes, count) =
        (symbols.iter().map(|symbol| hash(symbol.name.as_bytes())).collect::<Vec<_>>(), symbols.len() + 1);
    let cost = |buckets: &usize| {
        let mut lengths = vec![0_u64; *buckets];
        hashes.iter().for_each(|hash| lengths[*hash as usize % buckets] += 1);
        *buckets as u64 + lengths.iter().map(|length| length * length).sum::<u64>()
    };
    let least = (count / 4).max(1);
    let buckets = (least..=2 * count).step_by(((2 * count - least + 1) / 4000).max(1)).min_by_key(cost).unwrap_or(1);
    crate::elf::hash_table(buckets, &mut hashes.into_iter().enumerate().rev())
}

fn segments(elf: &Elf, layout: Layout) -> Vec<Segment> {
    let index = |name: &str| elf.find(name).unwrap_or(0);
    let span = |kind: u32, flags: u32, offset: u64, end: u64, alignment: u64| {
        let size = end - offset;
        Segment { kind, flags, offset, address: offset, physical_address: offset, file_size: size, size, alignment }
    };
    let (start, end) = (
        |index: usize| elf.sections[index].offset,
        |index: usize| elf.sections[index].offset + elf.sections[index].size(),
    );
    let (code, dynamic, header) = (index(TEXT), index(DYNAMIC), elf.header_size());
    let written = dynamic + usize::from(index(GOT) == dynamic + 1);
    let mut segments = vec![
        span(PT_PHDR, PF_R, header, header + SEGMENT_SIZE * elf.segments.len() as u64, 8),
        span(PT_LOAD, PF_R, 0, end(code - 1), PAGE),
        span(PT_LOAD, PF_R | PF_X, start(code), end(code), PAGE),
        span(PT_LOAD, PF_R | PF_W, start(dynamic), end(written), PAGE),
        span(PT_DYNAMIC, PF_R | PF_W, start(dynamic), end(dynamic), 8),
        span(PT_GNU_RELRO, PF_R, start(dynamic), end(written), 1),
        span(PT_GNU_STACK, PF_R | PF_W, 0, 0, 0),
    ];
    segments.extend((layout >= Layout::New).then(|| span(PT_NOTE, PF_R, start(1), end(1), 4)));
    segments
}

/// Puts in the tables that hold addresses. Their sizes do not depend on those.
fn fill_tables(elf: &mut Elf, symbols: &[(&str, Symbol)], slots: &[usize]) {
    let [dynsym, hash, dynstr, dynamic, symtab, strtab] =
        [".dynsym", ".hash", ".dynstr", DYNAMIC, ".symtab", ".strtab"].map(|name| elf.find(name).unwrap_or(0));
    let place = |(section, symbol): &(&str, Symbol)| {
        let index = elf.find(section).filter(|index| *index > 0);
        let value = symbol.value.wrapping_add(index.map_or(0, |index| elf.sections[index].offset));
        Symbol { value, section: index.unwrap_or(SHN_ABS.into()), ..symbol.clone() }
    };
    let own = (DYNAMIC, Symbol { name: "_DYNAMIC".to_owned(), other: STV_HIDDEN, ..Symbol::default() });
    let all: Vec<Symbol> = [&own].into_iter().chain(symbols).map(place).collect();
    let (table, names) = elf.symbol_table(&all, strtab);
    (elf.sections[symtab], elf.sections[strtab].bytes) = (Section { info: 2, ..table }, names.into());
    let (table, names) = elf.symbol_table(&all[1..], dynstr);
    let (offset, size) = (|index: usize| elf.sections[index].offset, names.len() as u64);
    let entries = [
        (DT_SYMTAB, offset(dynsym)),
        (DT_SYMENT, table.entry_size),
        (DT_STRTAB, offset(dynstr)),
        (DT_STRSZ, size),
        (DT_HASH, offset(hash)),
        (0, 0),
    ];
    elf.sections[dynamic].bytes =
        entries.iter().flat_map(|&(tag, value)| [tag.into(), value]).flat_map(u64::to_le_bytes).collect();
    elf.sections[dynsym] =
        Section { name: ".dynsym".into(), kind: SHT_DYNSYM, flags: SHF_ALLOC.into(), info: 1, ..table };
    elf.sections[dynstr].bytes = names.into();
    if let (false, Some(index), Some(got)) = (slots.is_empty(), elf.find(SLOT_RELOCATIONS), elf.find(GOT)) {
        let offsets = (elf.sections[got].offset..).step_by(SLOT_SIZE);
        let relocations: Vec<Relocation> = offsets
            .zip(slots)
            .map(|(offset, symbol)| Relocation { offset, symbol: symbol + 1, kind: ABSOLUTE_64, addend: 0 })
            .collect();
        elf.sections[index] =
            Section { flags: SHF_ALLOC.into(), ..elf.relocation_table(SLOT_RELOCATIONS, &relocations, dynsym, 0) };
    }
}

impl<'a> Image<'a> {
    /// Every section has its place, and what is loaded has that as its address too.
    pub fn elf(self) -> Elf<'a> {
        let Image { layout, flags, notes, code, data, symbols, slots, comment, extra } = self;
        let (is_new, is_llvm10, has_slots) = (layout >= Layout::New, layout == Layout::Llvm10, !slots.is_empty());
        let mut elf = Elf { os_abi: 0x40, abi_version: is_llvm10.into(), flags, ..Elf::new(true, ET_DYN, EM_AMDGPU) };
        let empty = |name: &'static str, kind: u32, flags: u32, alignment: u64| {
            Section::new(name, kind, flags, alignment, Vec::new())
        };
        let mut notes = Some(Section::new(".note", SHT_NOTE, 0, 4, notes));
        let mut data =
            data.map(|data| Section::new(RODATA, SHT_PROGBITS, SHF_ALLOC, if is_llvm10 { 64 } else { 4 }, data));
        elf.sections.extend(notes.take_if(|_| is_new).into_iter().chain(data.take_if(|_| !is_llvm10)));
        let link = elf.add(empty(".dynsym", SHT_DYNSYM, SHF_ALLOC, 8)) as u64;
        let hashed: Vec<Symbol> = symbols.iter().map(|symbol| symbol.1.clone()).collect();
        elf.add(Section { link, ..Section::new(".hash", SHT_HASH, SHF_ALLOC, 4, hash_table(&hashed)) });
        let link = elf.add(empty(".dynstr", SHT_STRTAB, SHF_ALLOC, 1)) as u64;
        elf.sections.extend(data.into_iter().chain(has_slots.then(|| empty(SLOT_RELOCATIONS, SHT_RELA, SHF_ALLOC, 8))));
        let code = elf.add(Section {
            file_alignment: Some(PAGE),
            ..Section::new(TEXT, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 256, code)
        });
        elf.add(Section {
            file_alignment: Some(PAGE),
            link,
            entry_size: 16,
            ..empty(DYNAMIC, SHT_DYNAMIC, SHF_ALLOC | SHF_WRITE, 8)
        });
        elf.sections.extend(
            has_slots
                .then(|| Section::new(GOT, SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 8, vec![0; SLOT_SIZE * slots.len()])),
        );
        elf.sections.extend(notes.into_iter().flat_map(|notes| [notes, empty(".AMDGPU.config", SHT_PROGBITS, 0, 1)]));
        elf.sections.extend([comment, empty(".symtab", SHT_SYMTAB, 0, 8)]);
        elf.names = elf.add(empty(".shstrtab", SHT_STRTAB, 0, 1));
        elf.table_after = elf.add(empty(".strtab", SHT_STRTAB, 0, 1)) + 1;
        elf.segments = vec![Segment::default(); 7 + usize::from(is_new)];
        for _ in 0..2 {
            fill_tables(&mut elf, &symbols, &slots);
            elf.place();
        }
        elf.segments = segments(&elf, layout);
        elf.entry = if is_new { elf.sections[code].offset } else { 0 };
        elf.sections
            .iter_mut()
            .filter(|section| section.flags & u64::from(SHF_ALLOC) != 0)
            .for_each(|section| section.address = section.offset);
        elf.sections.extend(extra);
        elf
    }
}
