//! The sections and segments of a shared object, placed where ld.lld places them.

use crate::elf::{Elf, Section, Segment};
use object::elf::*;

const PAGE: u64 = 0x1000;
const HEADER_SIZE: u64 = 64;
const SEGMENT_SIZE: u64 = 56;
const SECTION_SIZE: u64 = 64;

/// In the order of the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Note,
    LoaderTable,
    ReadOnly,
    Code,
    /// Written by the loader, and read-only from then on.
    Relocated,
    Dynamic,
    Slots,
    RelocatedPadding,
    Data,
    Zeros,
    #[default]
    Unloaded,
}

impl Class {
    /// The first class of its segment.
    fn segment(self) -> Class {
        match self {
            Class::Note | Class::LoaderTable | Class::ReadOnly => Class::Note,
            Class::Dynamic | Class::Slots | Class::RelocatedPadding => Class::Relocated,
            Class::Zeros => Class::Data,
            own => own,
        }
    }

    fn is_stored(self) -> bool {
        !matches!(self, Class::Zeros | Class::RelocatedPadding)
    }

    fn flags(self) -> (u32, u32) {
        match self.segment() {
            Class::Note => (SHF_ALLOC, PF_R),
            Class::Code => (SHF_ALLOC | SHF_EXECINSTR, PF_R | PF_X),
            Class::Unloaded => (0, 0),
            _ => (SHF_ALLOC | SHF_WRITE, PF_R | PF_W),
        }
    }
}

#[derive(Default)]
pub struct Output {
    pub name: String,
    pub class: Class,
    pub kind: u32,
    pub alignment: u64,
    pub entry_size: u64,
    /// The name of the section that its entries refer to.
    pub link: &'static str,
    pub info: u64,
    pub bytes: Vec<u8>,
    pub address: u64,
    pub offset: u64,
}

impl Output {
    pub fn new(name: &str, class: Class, kind: u32, alignment: u64) -> Output {
        Output { name: name.to_owned(), class, kind, alignment, ..Output::default() }
    }

    fn end(&self) -> u64 {
        self.address + self.bytes.len() as u64
    }

    fn file_end(&self) -> u64 {
        self.offset + if self.class.is_stored() { self.bytes.len() as u64 } else { 0 }
    }
}

/// The sections in their order, without the null one.
pub struct Image(pub Vec<Output>);

impl Image {
    /// The index of a section's header. The linker's own come last among those of one name.
    pub fn index(&self, name: &str) -> u64 {
        self.0.iter().rposition(|section| section.name == name).map_or(0, |at| at as u64 + 1)
    }

    pub fn get(&mut self, name: &str) -> Option<&mut Output> {
        self.0.iter_mut().rfind(|section| section.name == name)
    }

    /// Gives each section an address. The sizes of those that are loaded must be final.
    pub fn place(&mut self) {
        let mut address = HEADER_SIZE + SEGMENT_SIZE * self.segments().len() as u64;
        let (mut segment, mut distance, mut offset) = (Class::Note, 0, address);
        for section in self.0.iter_mut().filter(|section| section.class != Class::Unloaded) {
            // A segment starts on a new page, but follows the last one directly in the file.
            let is_first = std::mem::replace(&mut segment, section.class.segment()) != segment;
            let start = if is_first { address.next_multiple_of(PAGE) + address % PAGE } else { address };
            section.address = start.next_multiple_of(section.alignment);
            if is_first {
                distance = (section.address - offset) / PAGE.max(section.alignment) * PAGE.max(section.alignment);
            }
            section.offset = if is_first || section.class.is_stored() { section.address - distance } else { offset };
            offset = section.file_end();
            match section.class {
                Class::RelocatedPadding => section.bytes = vec![0; (address.next_multiple_of(PAGE) - address) as usize],
                _ => address = section.end(),
            }
        }
    }

    fn segments(&self) -> Vec<Segment> {
        let header = |kind: u32, flags: u32, [offset, address, file_size, size]: [u64; 4], alignment: u64| Segment {
            kind,
            flags,
            offset,
            address,
            physical_address: address,
            file_size,
            size,
            alignment,
        };
        let over = |kind: u32, flags: u32, alignment: u64, holds: &dyn Fn(Class) -> bool| {
            let sections: Vec<&Output> = self.0.iter().filter(|section| holds(section.class)).collect();
            let (first, last) = (sections.first()?, sections.last()?);
            let is_first = kind == PT_LOAD && first.class.segment() == Class::Note;
            let (offset, address) = if is_first { (0, 0) } else { (first.offset, first.address) };
            let widest = sections.iter().map(|section| section.alignment).fold(alignment, u64::max);
            let place = [offset, address, last.file_end() - offset, last.end() - address];
            Some(header(kind, flags, place, if kind == PT_GNU_RELRO { 1 } else { widest }))
        };
        let load = |first: Class| over(PT_LOAD, first.flags().1, PAGE, &|class| class.segment() == first);
        let others = [
            over(PT_DYNAMIC, PF_R | PF_W, 8, &|class| class == Class::Dynamic),
            over(PT_GNU_RELRO, PF_R, 1, &|class| class.segment() == Class::Relocated),
            Some(header(PT_GNU_STACK, PF_R | PF_W, [0; 4], 0)),
            over(PT_NOTE, PF_R, 1, &|class| class == Class::Note),
        ];
        let loads = [Class::Note, Class::Code, Class::Relocated, Class::Data].map(load);
        let mut segments: Vec<Segment> = loads.into_iter().chain(others).flatten().collect();
        let size = SEGMENT_SIZE * (segments.len() as u64 + 1);
        segments.insert(0, header(PT_PHDR, PF_R, [HEADER_SIZE, HEADER_SIZE, size, size], 8));
        segments
    }

    pub fn file(&self, abi_version: u8, flags: u32) -> Result<Vec<u8>, String> {
        let names = self.index(".shstrtab") as usize;
        let mut file = Elf { abi_version, flags, names, segments: self.segments(), ..header() };
        for output in &self.0 {
            let Output { kind, alignment, entry_size, info, address, offset, .. } = *output;
            let flags = output.class.flags().0 | if entry_size == 1 { SHF_MERGE | SHF_STRINGS } else { 0 };
            let link = if output.link.is_empty() { 0 } else { self.index(output.link) };
            let stored = if output.class.is_stored() { &output.bytes[..] } else { &[] };
            let (unstored, plain) = (
                (output.bytes.len() - stored.len()) as u64,
                Section::new(&output.name, kind, flags, alignment, stored),
            );
            file.add(Section { address, offset, link, info, entry_size, unstored, ..plain });
        }
        file.list_names();
        let mut end = 0;
        for (section, output) in file.sections.iter_mut().skip(1).zip(&self.0) {
            if output.class == Class::Unloaded {
                section.offset = u64::next_multiple_of(end, section.alignment);
            }
            end = section.offset + section.bytes.len() as u64;
        }
        file.table_offset = end.next_multiple_of(8);
        let size = file.table_offset + SECTION_SIZE * file.sections.len() as u64;
        file.placed_file(size)
    }
}

/// A code object with nothing in it yet.
pub fn header<'a>() -> Elf<'a> {
    Elf { os_abi: super::read::OS_HSA, ..Elf::new(true, ET_DYN, EM_AMDGPU) }
}
