//! Links one source into a shared object, as `ld.lld -shared` does.

mod loader;

use super::image::{Class, Image, Output};
use super::relocation::{self, ABS64, Basis};
use super::symbol_tables::{is_exported, table};
use super::{DEFAULT_VERSION, FIRST_VERSION};
use crate::device::Gpu;
use object::elf::*;
use opscope_model::wording::quoted;
use opscope_source::{Fixup, LinkedSymbol, Module, SectionTraits, Value, Visibility};
use std::collections::{BTreeMap, BTreeSet};

const SLOTS: &str = ".got";
const DYNAMIC: &str = ".dynamic";
/// The section of `_DYNAMIC`, which is none of the source's.
const LINKERS_OWN: usize = usize::MAX;

struct Linker<'a> {
    module: &'a Module,
    image: Image,
    /// For each section of the source that is kept, the index of its output and its offset there.
    inputs: BTreeMap<usize, (usize, usize)>,
    symbols: BTreeMap<&'a str, &'a LinkedSymbol>,
    exported: Vec<&'a LinkedSymbol>,
    /// The offset in [`SLOTS`] of each symbol whose address the code reads from there.
    slots: BTreeMap<&'a str, usize>,
}

/// Fills in the addresses that the code and data have in the linked file, and says which cannot be.
pub fn resolve(module: &mut Module) -> Vec<String> {
    if module.linkage.fixups.is_empty() && module.sections.iter().filter(|section| section.is_code).count() < 2 {
        return Vec::new();
    }
    let Ok(linker) = Linker::new(module) else { return Vec::new() };
    let values: Vec<_> = module.linkage.fixups.iter().map(|fixup| linker.value(fixup)).collect();
    // Raw code is its sections one after another, so each takes in the gap that follows it.
    let code: Vec<_> = linker
        .inputs
        .iter()
        .filter(|(index, _)| module.sections[**index].is_code)
        .map(|(index, place)| (*index, *place))
        .collect();
    let sizes: Vec<_> = code
        .windows(2)
        .filter(|pair| pair[0].1.0 == pair[1].1.0)
        .map(|pair| (pair[0].0, pair[1].1.1 - pair[0].1.1))
        .collect();
    sizes.into_iter().for_each(|(index, size)| module.sections[index].bytes.resize(size, 0));
    let mut problems = Vec::new();
    for (fixup, value) in module.linkage.fixups.iter().zip(values) {
        match (value, module.sections[fixup.section].bytes.get_mut(fixup.offset..fixup.offset + fixup.size)) {
            (Ok(value), Some(place)) => place.copy_from_slice(&value.to_le_bytes()[..fixup.size]),
            (Err(problem), _) => problems.push(format!("{problem}, so it is 0 here")),
            _ => {}
        }
    }
    problems.dedup();
    problems
}

pub fn write(gpu: Gpu, module: &Module, producer: &str) -> Result<Vec<u8>, String> {
    let version = module.linkage.version.unwrap_or(DEFAULT_VERSION);
    if gpu.device.is_generic() && version < 6 {
        return Err(format!("{} needs code object version 6", gpu.device.name));
    }
    let mut linker = Linker::new(module)?;
    for fixup in &module.linkage.fixups {
        let value = linker.value(fixup)?;
        let Some(&(output, start)) = linker.inputs.get(&fixup.section) else { continue };
        linker.image.0[output].bytes[start + fixup.offset..][..fixup.size]
            .copy_from_slice(&value.to_le_bytes()[..fixup.size]);
    }
    linker.fill_loader_tables();
    let dynamic = LinkedSymbol {
        name: "_DYNAMIC".to_owned(),
        value: Some(Value::at(0, Some(LINKERS_OWN))),
        visibility: Visibility::Hidden,
        ..LinkedSymbol::default()
    };
    let mut symbols = listed(module);
    symbols.push(&dynamic);
    symbols
        .sort_by_key(|symbol| (is_exported(symbol), symbol.visibility != Visibility::Default && !is_exported(symbol)));
    let (entries, names) = table(&symbols, |symbol| linker.place(symbol));
    let makers = [producer]
        .into_iter()
        .chain(module.linkage.makers.iter().map(String::as_str).filter(|maker| *maker != producer));
    linker.fill(".comment", [0].into_iter().chain(makers.flat_map(|maker| maker.bytes().chain([0]))).collect());
    linker.fill(".symtab", entries);
    linker.fill(".strtab", names);
    linker
        .image
        .get(".symtab")
        .into_iter()
        .for_each(|table| table.info = (symbols.len() - linker.exported.len() + 1) as u64);
    linker.image.file(version - FIRST_VERSION, gpu.elf_flags())
}

/// The symbols that go into the file's tables. The assembler's own, and labels that start with `.L`, do not.
fn listed(module: &Module) -> Vec<&LinkedSymbol> {
    let referred: BTreeSet<&str> = module.linkage.fixups.iter().map(|fixup| fixup.reference.symbol.as_str()).collect();
    // A name can be left with no value, as by `.undef`. The loader must not look for it in other files.
    let is_imported = |symbol: &LinkedSymbol| {
        let is_declared = *symbol != LinkedSymbol { name: symbol.name.clone(), ..LinkedSymbol::default() };
        is_exported(symbol) && (is_declared || referred.contains(symbol.name.as_str()))
    };
    let is_listed = |symbol: &&LinkedSymbol| {
        ![".L", ".amdgcn.", ".debug_"].iter().any(|prefix| symbol.name.starts_with(prefix))
            && (symbol.value.is_some() || is_imported(symbol))
    };
    module.linkage.symbols.iter().filter(is_listed).collect()
}

/// The section of the linked file that a section of the source goes into.
fn output_for(name: &str, is_code: bool, traits: SectionTraits) -> Output {
    let is_under = |stem: &&str| name.strip_prefix(stem).is_some_and(|rest| rest.starts_with('.'));
    let name = [".text", ".rodata", ".data.rel.ro", ".data", ".bss"]
        .into_iter()
        .find(|stem| name == *stem || is_under(stem))
        .unwrap_or(name);
    let (class, kind) = match traits {
        _ if is_code => (Class::Code, SHT_PROGBITS),
        SectionTraits { is_loaded: false, is_note, .. } => {
            (Class::Unloaded, if is_note { SHT_NOTE } else { SHT_PROGBITS })
        }
        SectionTraits { is_note: true, .. } => (Class::Note, SHT_NOTE),
        SectionTraits { is_zeros: true, .. } => (Class::Zeros, SHT_NOBITS),
        SectionTraits { is_writable: false, .. } => (Class::ReadOnly, SHT_PROGBITS),
        _ if name == ".data.rel.ro" => (Class::Relocated, SHT_PROGBITS),
        _ if name == SLOTS => (Class::Slots, SHT_PROGBITS),
        _ => (Class::Data, SHT_PROGBITS),
    };
    Output::new(name, class, kind, if is_code { 4 } else { 1 })
}

impl<'a> Linker<'a> {
    fn new(module: &'a Module) -> Result<Linker<'a>, String> {
        let (mut outputs, mut places) = (Vec::<Output>::new(), Vec::new());
        for (index, section) in
            module.sections.iter().enumerate().filter(|(_, section)| section.name != ".note.GNU-stack")
        {
            let traits = module.linkage.sections.get(&index).copied().unwrap_or_default();
            let wanted = output_for(&section.name, section.is_code, traits);
            if wanted.class == Class::Zeros && section.bytes.iter().any(|byte| *byte != 0) {
                return Err(format!("{} can hold only zeros", quoted(&section.name)));
            }
            if outputs.len() > 1000 {
                return Err("a code object is limited to 1000 sections".to_owned());
            }
            let at = outputs.iter().position(|output| output.name == wanted.name).unwrap_or(outputs.len());
            outputs.extend((at == outputs.len()).then_some(wanted));
            let output = &mut outputs[at];
            output.alignment = output.alignment.max(1 << traits.alignment);
            output.bytes.resize(output.bytes.len().next_multiple_of(1 << traits.alignment), 0);
            places.push((index, output.name.clone(), output.bytes.len()));
            output.bytes.extend(&section.bytes);
            if outputs.iter().map(|output| output.bytes.len()).sum::<usize>() > opscope_model::limits::OUTPUT_BYTES {
                return Err(opscope_model::limits::OUTPUT_TOO_LARGE.to_owned());
            }
        }
        let exported = listed(module).into_iter().filter(|symbol| is_exported(symbol)).collect();
        let symbols = module.linkage.symbols.iter().map(|symbol| (symbol.name.as_str(), symbol)).collect();
        let mut linker = Linker {
            module,
            image: Image(outputs),
            inputs: BTreeMap::new(),
            symbols,
            exported,
            slots: BTreeMap::new(),
        };
        linker.add_own_sections();
        let position = |name: &str| {
            linker.image.0.iter().position(|output| output.name == name && output.link.is_empty()).unwrap_or(0)
        };
        linker.inputs = places.into_iter().map(|(index, name, start)| (index, (position(&name), start))).collect();
        // The tables get their sizes now, and their addresses when they are filled again.
        linker.fill_loader_tables();
        linker.image.place();
        Ok(linker)
    }

    fn fill(&mut self, name: &str, bytes: Vec<u8>) {
        if let Some(section) = self.image.get(name) {
            section.bytes = bytes;
        }
    }

    fn address_of(&self, name: &str) -> u64 {
        self.image.0.iter().rfind(|section| section.name == name).map_or(0, |section| section.address)
    }

    /// The index of the output that holds a place in a section of the source, and the address of that place.
    fn locate(&self, section: usize, offset: u64) -> (u64, u64) {
        let found = |&(output, start): &(usize, usize)| {
            (output as u64 + 1, (self.image.0[output].address + start as u64).wrapping_add(offset))
        };
        self.inputs.get(&section).map_or((SHN_ABS.into(), offset), found)
    }

    fn place(&self, symbol: &LinkedSymbol) -> (u64, u64) {
        match symbol.value {
            None => (SHN_UNDEF.into(), 0),
            Some(Value { number, section: None, .. }) => (SHN_ABS.into(), number as u64),
            Some(Value { section: Some(LINKERS_OWN), .. }) => (self.image.index(DYNAMIC), self.address_of(DYNAMIC)),
            Some(Value { number, section: Some(section), .. }) => {
                self.locate(section, (number as u64).wrapping_sub(self.module.sections[section].base))
            }
        }
    }

    fn is_loaded(&self, section: usize) -> bool {
        self.inputs.get(&section).is_some_and(|(output, _)| self.image.0[*output].class != Class::Unloaded)
    }

    /// What the file holds in a fixup's place.
    fn value(&self, fixup: &Fixup) -> Result<u64, String> {
        let (reference, here) = (&fixup.reference, self.locate(fixup.section, fixup.offset as u64).1);
        let name = quoted(&reference.symbol);
        let no_kind = || {
            format!(
                "{} bytes cannot hold {}",
                fixup.size,
                quoted(&format!("{}{}", reference.symbol, reference.specifier))
            )
        };
        let kind = relocation::find(&reference.specifier, fixup.size).ok_or_else(no_kind)?;
        let defined = self.symbols.get(reference.symbol.as_str()).filter(|symbol| symbol.value.is_some());
        let value = match (kind.basis, defined) {
            (Basis::Slot, _) => (self.address_of(SLOTS)
                + self.slots.get(reference.symbol.as_str()).map_or(0, |slot| *slot as u64))
            .wrapping_sub(here),
            (Basis::Address, _) if kind.number == ABS64 && self.is_loaded(fixup.section) => return Ok(0),
            (_, None) if !self.is_loaded(fixup.section) => 0,
            (_, None) => return Err(format!("the address of {name} is not known: it is not defined in this source")),
            (Basis::Distance, Some(symbol)) => self.place(symbol).1.wrapping_sub(here),
            (_, Some(symbol)) if !self.is_loaded(fixup.section) || self.place(symbol).0 == SHN_ABS.into() => {
                self.place(symbol).1
            }
            _ => {
                return Err(format!(
                    "the address of {name} is not known until loading, and the loader fills in only 64-bit data"
                ));
            }
        };
        Ok(value.wrapping_add_signed(reference.addend) >> if kind.specifier.ends_with("@hi") { 32 } else { 0 })
    }
}
