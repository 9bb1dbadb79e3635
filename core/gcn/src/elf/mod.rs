//! ELF files of 32 and 64 bits. A format chooses the order, gaps and alignment of every part, which the writers of
//! libraries do not allow.

mod read;
mod record;
mod write;

pub use read::notes;
pub use write::{hash_table, note};

pub use object::elf::{
    ELFMAG, EM_AMDGPU, ET_EXEC, ET_REL, PT_LOAD, PT_NOTE, SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_WRITE,
    SHN_ABS, SHT_NOBITS, SHT_NOTE, SHT_PROGBITS, SHT_RELA, SHT_STRTAB, SHT_SYMTAB, STB_GLOBAL, STT_FUNC, STT_OBJECT,
    STT_SECTION,
};
use opscope_model::wording::quoted;
use opscope_source::Module;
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
    /// Its table of symbols starts with a real one, and so does the table of their names.
    pub omits_null_symbol: bool,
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
    /// How much more its header gives as its size than `bytes` holds.
    pub unstored: u64,
    /// Bytes just before it that belong to no section.
    pub gap: Vec<u8>,
    /// Its header gives 0 as its offset.
    pub hides_offset: bool,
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

    /// The bytes of a section of a file that was read.
    fn stored(&self, index: Option<usize>) -> &'a [u8] {
        match index.and_then(|index| self.sections.get(index)) {
            Some(Section { bytes: Cow::Borrowed(bytes), .. }) => bytes,
            _ => &[],
        }
    }

    /// The bytes of the first section of this name in a file that was read. One that is not there has none.
    pub fn content(&self, name: &str) -> &'a [u8] {
        self.stored(self.find(name))
    }

    /// The bytes that a symbol covers, where its value is an offset in its section.
    pub fn content_of(&self, symbol: &Symbol) -> Result<&'a [u8], String> {
        let what = format!("the symbol {}", quoted(&symbol.name));
        slice(self.stored(Some(symbol.section)), symbol.value, symbol.size, &what)
    }

    /// The sections that are neither tables nor the first of their name among those `known`.
    pub fn others(&self, known: &[&str]) -> Vec<&Section<'a>> {
        let known: Vec<usize> = known.iter().filter_map(|name| self.find(name)).collect();
        let is_other = |(index, section): &(usize, &Section)| {
            matches!(section.kind, SHT_PROGBITS | SHT_NOTE | SHT_NOBITS) && !known.contains(index)
        };
        self.sections.iter().enumerate().filter(is_other).map(|(_, section)| section).collect()
    }

    /// Adds the names and sizes of its sections, after `prefix`, and its symbols.
    pub fn describe(&self, prefix: &str, module: &mut Module) {
        let first = module.sections.len();
        for section in &self.sections {
            let name = if section.name.is_empty() { String::new() } else { format!("{prefix}{}", section.name) };
            module.sections.push(opscope_source::Section { name, unstored: section.size(), ..Default::default() });
        }
        for Symbol { name, value, section, .. } in self.symbols(".symtab").unwrap_or_default() {
            let section = (1..self.sections.len()).contains(&section).then_some(first + section);
            module.symbols.extend((!name.is_empty()).then_some(opscope_source::Symbol { name, section, value }));
        }
    }

    /// The same, with the bytes of the section `code` as instructions. Gives that section's index in the module.
    pub fn describe_with_code(&self, prefix: &str, code: &str, module: &mut Module) -> Option<usize> {
        let first = module.sections.len();
        self.describe(prefix, module);
        let index = first + self.find(code)?;
        let section = &mut module.sections[index];
        (section.is_code, section.bytes, section.unstored) = (true, self.content(code).to_vec(), 0);
        Some(index)
    }

    pub fn header_size(&self) -> u64 {
        IDENT_SIZE as u64 + HEADER.size(self.is_64)
    }

    /// Where a relocation's symbol starts in the field that it shares with the kind.
    fn symbol_shift(&self) -> u32 {
        if self.is_64 { 32 } else { 8 }
    }
}
