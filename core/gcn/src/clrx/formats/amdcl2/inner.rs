//! The inner file: global data, samplers and all kernels' code, as the HSA runtime loads them.

use super::driver::{self, HINTS};
use super::{CONSTANTS, DATA, ZEROS};
use crate::clrx::formats::hsa::STT_KERNEL;
use crate::clrx::formats::program::Platform;
use crate::elf::*;
use object::elf::{PF_R, PF_W, PF_X, PT_LOOS};
use std::ops::Range;

pub const CODE: &str = ".hsatext";
pub const SAMPLERS: &str = ".hsaimage_samplerinit";
pub const SAMPLER_RELOCATIONS: &str = ".rela.hsadata_readonly_agent";
pub const CODE_RELOCATIONS: &str = ".rela.hsatext";
pub const KERNEL_PREFIX: &str = "&__OpenCL_";
pub const SAMPLER_PREFIX: &str = "&input_bc::&_.Samp";
const STT_SAMPLER: u8 = 12;
pub const SAMPLER_SIZE: u64 = 8;
/// The word before each sampler's own.
pub const SAMPLER_TAG: u64 = 0x10008;
pub const CODE_ALIGNMENT: usize = 256;
/// Kinds of relocation.
pub const LOW: u32 = 1;
pub const HIGH: u32 = 2;
const SAMPLER: u32 = 4;

#[derive(Clone, Default)]
pub struct Kernel {
    pub name: String,
    /// Its header and code.
    pub range: Range<usize>,
    /// The samplers that it is the first to use.
    pub samplers: Vec<u64>,
}

#[derive(Default)]
pub struct Inner<'a> {
    pub architecture: [u64; 3],
    /// In the order of [`DATA`]. That of zeros has only a size.
    pub data: [&'a [u8]; 3],
    pub zeros: u64,
    pub zeros_alignment: u64,
    pub code: Vec<u8>,
    pub kernels: Vec<Kernel>,
    pub samplers: Vec<u8>,
    /// Each sampler's place among the constants, or none for their end.
    pub sampler_offsets: Vec<u64>,
    /// The symbol of each is an index into [`DATA`].
    pub relocations: Vec<Relocation>,
    pub extra: Vec<Section<'a>>,
}

impl<'a> Inner<'a> {
    pub fn sampler_count(&self) -> u64 {
        self.samplers.len() as u64 / SAMPLER_SIZE
    }

    pub fn size_of(&self, data: usize) -> u64 {
        if data == ZEROS { self.zeros } else { self.data[data].len() as u64 }
    }

    /// Where the loader puts a sampler, and where its symbol says that it is.
    fn sampler_place(&self, id: u64) -> [u64; 2] {
        let usual = |size: u64| self.size_of(CONSTANTS).wrapping_sub(size * self.sampler_count());
        let usual = [usual(SAMPLER_SIZE) & !7, usual(1)].map(|start| start.wrapping_add(SAMPLER_SIZE * id));
        self.sampler_offsets.get(id as usize).map_or(usual, |offset| [*offset; 2])
    }

    fn loaded_sections(&self, is_early: bool) -> Vec<Section<'a>> {
        let mut sections = Vec::new();
        for (index, (_, _, name)) in DATA.into_iter().enumerate().filter(|(index, _)| self.size_of(*index) > 0) {
            let flags = if index == CONSTANTS { 0xa0_0003 } else { 0x90_0003 };
            let mut section = Section::new(name, SHT_PROGBITS, flags, 8, self.data[index]);
            if index == ZEROS {
                let alignment = if self.zeros_alignment == 0 { 8 } else { self.zeros_alignment };
                section = Section { kind: SHT_NOBITS, unstored: self.zeros, alignment, hides_offset: true, ..section };
            } else if index == CONSTANTS && is_early {
                let all: u64 = (0..DATA.len()).map(|index| self.size_of(index)).sum();
                section.bytes.to_mut().extend(vec![0; (all.next_multiple_of(CODE_ALIGNMENT as u64) - all) as usize]);
            }
            sections.push(section);
        }
        if !self.kernels.is_empty() {
            sections.push(Section::new(CODE, SHT_PROGBITS, 0xc0_0007, CODE_ALIGNMENT as u64, self.code.clone()));
        }
        let mut address = 0_u64;
        for section in &mut sections {
            section.address = address.next_multiple_of(section.alignment);
            address = section.address + section.size();
        }
        sections
    }

    /// Kernels and the samplers' places, then the loaded sections, then the samplers' descriptions.
    fn symbols(&self, elf: &Elf) -> Vec<Symbol> {
        let symbol = |name: String, section: &str, kind: u8, value: u64, size: u64| Symbol {
            name,
            value,
            size,
            kind,
            section: elf.find(section).unwrap_or(0),
            ..Symbol::default()
        };
        let mut is_listed = vec![false; self.sampler_count() as usize];
        let mut sampler = |id: u64| {
            let is_new = !std::mem::replace(is_listed.get_mut(id as usize)?, true);
            is_new.then(|| {
                symbol(
                    format!("{SAMPLER_PREFIX}{id}"),
                    DATA[CONSTANTS].2,
                    STT_OBJECT,
                    self.sampler_place(id)[1],
                    SAMPLER_SIZE,
                )
            })
        };
        let mut symbols = Vec::new();
        for Kernel { name, range, samplers } in &self.kernels {
            symbols.extend(samplers.iter().filter_map(|id| sampler(*id)));
            let kernel = symbol(
                format!("{KERNEL_PREFIX}{name}_kernel"),
                CODE,
                STT_KERNEL,
                range.start as u64,
                range.len() as u64,
            );
            symbols.push(Symbol { binding: STB_GLOBAL, ..kernel });
        }
        symbols.extend((0..self.sampler_count()).filter_map(sampler));
        let loaded = DATA.iter().enumerate().filter(|(index, _)| self.size_of(*index) > 0).map(|(_, names)| names.2);
        symbols
            .extend(loaded.chain([CODE]).map(|name| symbol(format!("__hsa_section{name}"), name, STT_SECTION, 0, 0)));
        symbols.extend(
            (0..self.sampler_count()).map(|id| symbol(String::new(), SAMPLERS, STT_SAMPLER, SAMPLER_SIZE * id, 0)),
        );
        symbols
    }

    /// The samplers' descriptions and the tables of relocations. `symbols` is the index of the table that they name.
    fn tables(&self, elf: &Elf<'a>, symbols: usize, is_early: bool) -> Vec<Section<'a>> {
        let first = self.kernels.len() + self.sampler_count() as usize + usize::from(!is_early);
        let symbol_of = |data: usize| first + (0..data).filter(|index| self.size_of(*index) > 0).count();
        let (mut tables, index_of) = (Vec::new(), |name: &str| elf.find(name).unwrap_or(0));
        if !self.samplers.is_empty() {
            let place = |id: u64| Relocation {
                offset: self.sampler_place(id)[0],
                symbol: symbol_of(DATA.len()) + 1 + id as usize,
                kind: SAMPLER,
                addend: 0,
            };
            let places: Vec<Relocation> = (0..self.sampler_count()).map(place).collect();
            let descriptions =
                Section::new(SAMPLERS, SHT_PROGBITS, SHF_MERGE, if is_early { 1 } else { 8 }, self.samplers.clone());
            tables.push(Section { entry_size: SAMPLER_SIZE, ..descriptions });
            tables.push(elf.relocation_table(SAMPLER_RELOCATIONS, &places, symbols, index_of(DATA[CONSTANTS].2)));
        }
        if !self.relocations.is_empty() {
            let relocations: Vec<Relocation> =
                self.relocations.iter().map(|it| Relocation { symbol: symbol_of(it.symbol), ..*it }).collect();
            tables.push(elf.relocation_table(CODE_RELOCATIONS, &relocations, symbols, index_of(CODE)));
        }
        tables
    }

    pub fn file(self, platform: Platform) -> Result<Vec<u8>, String> {
        let is_early = platform.driver_version < HINTS;
        let mut elf = Elf { os_abi: 0x40, omits_null_symbol: is_early, ..Elf::new(true, ET_REL, EM_AMDGPU) };
        let strings =
            |name: &'static str| Section::new(name, SHT_STRTAB, SHF_STRINGS, if is_early { 1 } else { 8 }, Vec::new());
        let notes = Section::new(".note", SHT_NOTE, 0, 8, driver::notes(platform, self.architecture));
        let (symbols, has_data) = (
            Section::new(".symtab", SHT_SYMTAB, 0, 8, Vec::new()),
            (0..DATA.len()).any(|index| self.size_of(index) > 0),
        );
        let loaded = self.loaded_sections(is_early);
        // clrxasm works out the symbol table's index as if there were always code, and relocations wherever there is data.
        let assumed = loaded.len() + usize::from(self.kernels.is_empty());
        if is_early {
            elf.sections.extend(loaded);
            let index = assumed + 3 + 2 * usize::from(!self.samplers.is_empty()) + usize::from(has_data);
            let rest = [notes, strings(".strtab"), symbols, strings(".shstrtab")];
            elf.sections.extend(self.tables(&elf, index, is_early).into_iter().chain(rest));
            elf.names = elf.sections.len() - 1;
        } else {
            elf.sections
                .extend([strings(".shstrtab"), strings(".strtab"), notes].into_iter().chain(loaded).chain([symbols]));
            elf.sections.extend(self.tables(&elf, assumed + 4, is_early));
        }
        let [symbols, names] = [".symtab", ".strtab"].map(|name| elf.find(name).unwrap_or(0));
        let (table, text) =
            elf.symbol_table(&if self.kernels.is_empty() { Vec::new() } else { self.symbols(&elf) }, names);
        (elf.sections[symbols], elf.sections[names].bytes) = (table, text.into());

        let groups = [
            (&DATA.map(|names| names.2)[..2], PF_R | PF_W),
            (&[DATA[CONSTANTS].2], PF_R | PF_W),
            (&[CODE], PF_R | if is_early { PF_W } else { PF_X }),
        ];
        let group = |(kind, (names, flags)): (u32, (&[&str], u32))| {
            let mut members = names.iter().filter_map(|name| elf.find(name)).filter(|_| !self.kernels.is_empty());
            members.next().map(|first| (kind, flags, first, members.next().unwrap_or(first)))
        };
        let groups: Vec<_> = (PT_LOOS + 1..).zip(groups).filter_map(group).collect();
        elf.sections.extend(self.extra);
        elf.segments = vec![Segment::default(); groups.len()];
        elf.place();
        for (segment, (kind, flags, first, last)) in elf.segments.iter_mut().zip(groups) {
            let (first, last) = (&elf.sections[first], &elf.sections[last]);
            let (file_size, size) =
                (last.offset + last.bytes.len() as u64 - first.offset, last.address + last.size() - first.address);
            let offset = if first.hides_offset { 0 } else { first.offset };
            *segment = Segment {
                kind,
                flags,
                offset,
                address: first.address,
                physical_address: 0,
                file_size,
                size,
                alignment: first.alignment,
            };
        }
        elf.file()
    }
}
