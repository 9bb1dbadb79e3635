//! The sections and segments of a shared object, placed where ld.lld places them.

use super::pack;
use object::elf::*;

const PAGE: u64 = 0x1000;
const HEADER_SIZE: u64 = 64;
const SEGMENT_SIZE: u64 = 56;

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

    fn segments(&self) -> Vec<Vec<u8>> {
        let header = |kind: u32, flags: u32, [offset, address, file_size, size]: [u64; 4], alignment: u64| {
            pack(&[
                (kind.into(), 4),
                (flags.into(), 4),
                (offset, 8),
                (address, 8),
                (address, 8),
                (file_size, 8),
                (size, 8),
                (alignment, 8),
            ])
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
        let mut segments: Vec<Vec<u8>> = loads.into_iter().chain(others).flatten().collect();
        let size = SEGMENT_SIZE * (segments.len() as u64 + 1);
        segments.insert(0, header(PT_PHDR, PF_R, [HEADER_SIZE, HEADER_SIZE, size, size], 8));
        segments
    }

    pub fn file(mut self, abi_version: u8, flags: u32) -> Vec<u8> {
        let names = self.0.iter().flat_map(|section| section.name.bytes().chain([0]));
        let names: Vec<u8> = [0].into_iter().chain(names).collect();
        self.get(".shstrtab").into_iter().for_each(|section| section.bytes = names.clone());
        let (segments, mut file, mut headers, mut name) = (self.segments(), Vec::new(), vec![0; 64], 1);
        for section in &self.0 {
            let is_loaded = section.class != Class::Unloaded;
            let offset =
                if is_loaded { section.offset } else { (file.len() as u64).next_multiple_of(section.alignment) };
            file.resize(offset as usize, 0);
            file.extend(section.bytes.iter().filter(|_| section.class.is_stored()));
            let flags = section.class.flags().0 | if section.entry_size == 1 { SHF_MERGE | SHF_STRINGS } else { 0 };
            let link = if section.link.is_empty() { 0 } else { self.index(section.link) };
            headers.extend(pack(&[
                (name, 4),
                (section.kind.into(), 4),
                (flags.into(), 8),
                (section.address, 8),
                (offset, 8),
            ]));
            headers.extend(pack(&[
                (section.bytes.len() as u64, 8),
                (link, 4),
                (section.info, 4),
                (section.alignment, 8),
                (section.entry_size, 8),
            ]));
            name += section.name.len() as u64 + 1;
        }
        file.resize(file.len().next_multiple_of(8), 0);
        let start = [
            [&ELFMAG[..], &[ELFCLASS64, ELFDATA2LSB, EV_CURRENT, super::read::OS_HSA, abi_version], &[0; 7]].concat(),
            pack(&[
                (ET_DYN.into(), 2),
                (EM_AMDGPU.into(), 2),
                (EV_CURRENT.into(), 4),
                (0, 8),
                (HEADER_SIZE, 8),
                (file.len() as u64, 8),
                (flags.into(), 4),
            ]),
            pack(
                &[
                    HEADER_SIZE,
                    SEGMENT_SIZE,
                    segments.len() as u64,
                    64,
                    self.0.len() as u64 + 1,
                    self.index(".shstrtab"),
                ]
                .map(|number| (number, 2)),
            ),
            segments.concat(),
        ]
        .concat();
        file[..start.len()].copy_from_slice(&start);
        [file, headers].concat()
    }
}
