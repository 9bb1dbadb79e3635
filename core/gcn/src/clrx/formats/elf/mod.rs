//! ELF files of 32 and 64 bits. A format chooses the order, gaps and alignment of every part, which the writers of
//! libraries do not allow.

mod read;
mod record;
mod write;

pub use read::{Budget, notes};
pub use write::note;

pub use object::elf::{
    ELFMAG, EM_AMDGPU, ET_EXEC, ET_REL, PT_LOAD, PT_NOTE, SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_WRITE,
    SHN_ABS, SHT_NOBITS, SHT_NOTE, SHT_PROGBITS, SHT_RELA, SHT_STRTAB, SHT_SYMTAB, STB_GLOBAL, STT_FUNC, STT_OBJECT,
    STT_SECTION,
};
use opscope_model::wording::quoted;
use record::{HEADER, IDENT_SIZE};
use std::borrow::Cow;

/// A little-endian number. Bytes past the end count as zeros.
pub fn number(bytes: &[u8], at: usize, size: usize) -> u64 {
    bytes.iter().skip(at).take(size).rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

/// Numbers as 32-bit words.
pub fn words(numbers: &[u64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u32).to_le_bytes()).collect()
}

/// A part of `bytes`, or an error that says `what` is not all there.
pub fn slice<'a>(bytes: &'a [u8], offset: u64, size: u64, what: &str) -> Result<&'a [u8], String> {
    let part = || bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(size).ok()?);
    part().ok_or_else(|| format!("{what} has {size:#x} bytes at {offset:#x}, but there are only {:#x}", bytes.len()))
}

/// What comes before the first zero byte.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default())
}

#[derive(Clone, Debug, Default)]
pub struct Elf<'a> {
    pub is_64: bool,
    pub os_abi: u8,
    pub abi_version: u8,
    pub kind: u16,
    pub machine: u16,
    pub flags: u32,
    pub entry: u64,
    /// The first is the null section.
    pub sections: Vec<Section<'a>>,
    pub segments: Vec<Segment>,
    /// The index of the section that holds the sections' names. [`Elf::place`] fills it.
    pub names: usize,
    /// How many sections lie before the table of sections in the file.
    pub table_after: usize,
    pub table_offset: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Section<'a> {
    pub name: Cow<'a, str>,
    pub kind: u32,
    pub flags: u64,
    pub address: u64,
    pub link: u64,
    pub info: u64,
    pub alignment: u64,
    pub entry_size: u64,
    pub bytes: Cow<'a, [u8]>,
    /// The size of a section that takes no room in the file.
    pub unstored: u64,
    /// Bytes just before it that belong to no section.
    pub gap: Vec<u8>,
    /// Its alignment in the file, where that is not `alignment`.
    pub file_alignment: Option<u64>,
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Segment {
    pub kind: u32,
    pub flags: u32,
    pub offset: u64,
    pub address: u64,
    pub physical_address: u64,
    pub file_size: u64,
    pub size: u64,
    pub alignment: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub value: u64,
    pub size: u64,
    pub binding: u8,
    pub kind: u8,
    pub other: u8,
    pub section: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    pub symbol: usize,
    pub kind: u32,
    pub addend: i64,
}

impl<'a> Section<'a> {
    pub fn new(name: &'a str, kind: u32, flags: u32, alignment: u64, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Section { name: name.into(), kind, flags: flags.into(), alignment, bytes: bytes.into(), ..Section::default() }
    }

    pub fn size(&self) -> u64 {
        self.bytes.len() as u64 + self.unstored
    }
}

impl<'a> Elf<'a> {
    pub fn new(is_64: bool, kind: u16, machine: u16) -> Self {
        let sections = vec![Section::default()];
        Elf { is_64, kind, machine, sections, names: 1, table_after: usize::MAX, ..Elf::default() }
    }

    /// The machine that an ELF file is for.
    pub fn machine_of(bytes: &[u8]) -> Option<u16> {
        (bytes.starts_with(&ELFMAG) && bytes.len() >= 20).then(|| number(bytes, 18, 2) as u16)
    }

    /// Gives the new section's index.
    pub fn add(&mut self, section: Section<'a>) -> usize {
        self.sections.push(section);
        self.sections.len() - 1
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.sections.iter().position(|section| section.name == name)
    }

    /// The bytes of the first section of this name. One that is not there has none.
    pub fn content(&self, name: &str) -> &[u8] {
        self.find(name).map_or(&[], |index| &self.sections[index].bytes)
    }

    /// The bytes that a symbol covers, where its value is an offset in its section.
    pub fn content_of(&self, symbol: &Symbol) -> Result<&[u8], String> {
        let bytes = self.sections.get(symbol.section).map_or(&[][..], |section| &section.bytes);
        slice(bytes, symbol.value, symbol.size, &format!("the symbol {}", quoted(&symbol.name)))
    }

    pub fn header_size(&self) -> u64 {
        IDENT_SIZE as u64 + HEADER.size(self.is_64)
    }

    /// Where a relocation's symbol starts in the field that it shares with the kind.
    fn symbol_shift(&self) -> u32 {
        if self.is_64 { 32 } else { 8 }
    }
}
