//! Opens a code object, linked or not.

use super::descriptor::{self, Descriptor};
use super::relocation::{self, ABS64, RELATIVE64};
use super::{FIRST_VERSION, FORMAT, metadata};
use crate::device::{Gpu, later_device};
use object::elf::*;
use object::read::elf::{FileHeader, Rela, SectionHeader, Sym};
use object::{LittleEndian as Le, SectionIndex, SymbolIndex};
use opscope_family::Budget;
use opscope_model::Diagnostic;
use opscope_source::{
    Binding, Fixup, Kernel, LinkedSymbol, Module, Reference, Section, SectionTraits, Symbol, SymbolKind, Value,
    Visibility,
};
use std::collections::BTreeMap;

pub const OS_HSA: u8 = 64;
/// What a relocation takes from the budget, besides its symbol's name: its size in the file.
const RELOCATION_COST: usize = 24;
const BUNDLE_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

pub fn open(bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
    if bytes.starts_with(BUNDLE_MAGIC) {
        let note = "`clang-offload-bundler --unbundle` takes the code objects out of it".to_owned();
        return Some(Err(Diagnostic::error("this is an offload bundle, not a code object").with_notes([note])));
    }
    if !bytes.starts_with(&ELFMAG) || bytes.get(18..20) != Some(&EM_AMDGPU.to_le_bytes()) {
        return None;
    }
    let damaged = |cause: &dyn std::fmt::Display| Diagnostic::error(format!("this code object is damaged: {cause}"));
    Some(FileHeader64::<Le>::parse(bytes).map_err(|cause| damaged(&cause)).and_then(|header| {
        let (ident, flags) = (header.e_ident(), header.e_flags(Le));
        let version = (ident.os_abi == OS_HSA).then(|| ident.abi_version.saturating_add(FIRST_VERSION));
        let gpu = Gpu::from_elf_flags(flags, version >= Some(4)).ok_or_else(|| {
            let name =
                later_device(flags as u8).map_or_else(|| format!("AMD GPU number {:#x}", flags as u8), str::to_owned);
            Diagnostic::error(format!("this code object is for {name}, which is not a supported target"))
        })?;
        let mut module = read(header, bytes).map_err(|cause| damaged(&cause))?;
        (module.format, module.target, module.linkage.version) = (FORMAT, Some(gpu.name()), version);
        module.kernels = kernels(&module);
        Ok(module)
    }))
}

/// The name under which a source refers to the start of a section.
fn section_label(index: usize) -> String {
    format!(".Lsection{index}")
}

fn read(header: &FileHeader64<Le>, bytes: &[u8]) -> Result<Module, Box<dyn std::error::Error>> {
    let (sections, mut module) = (header.sections(Le, bytes)?, Module::default());
    let mut budget = Budget::for_copies_of(bytes);
    for (index, section) in sections.iter().enumerate() {
        let (name, kind) = (budget.copy_name(sections.section_name(Le, section)?)?, section.sh_type(Le));
        let has = |flag: u32| section.sh_flags(Le) & u64::from(flag) != 0;
        let stored =
            if matches!(kind, SHT_PROGBITS | SHT_NOTE) { budget.copy(section.data(Le, bytes)?)? } else { Vec::new() };
        if name == ".comment" {
            let makers =
                stored.split(|byte| *byte == 0).filter(|maker| !maker.is_empty() && !maker.starts_with(b"Linker: "));
            module.linkage.makers.extend(makers.map(|maker| String::from_utf8_lossy(maker).into_owned()));
        } else if matches!(kind, SHT_PROGBITS | SHT_NOTE | SHT_NOBITS) && name != ".relro_padding" {
            let (is_zeros, is_note, alignment) =
                (kind == SHT_NOBITS, kind == SHT_NOTE, section.sh_addralign(Le).max(1).ilog2().min(16));
            module.linkage.sections.insert(
                index,
                SectionTraits { is_loaded: has(SHF_ALLOC), is_writable: has(SHF_WRITE), is_zeros, is_note, alignment },
            );
        }
        let unstored = section.sh_size(Le).saturating_sub(stored.len() as u64);
        module.sections.push(Section {
            name,
            is_code: has(SHF_EXECINSTR),
            base: section.sh_addr(Le),
            bytes: stored,
            unstored,
        });
    }

    let all = sections.symbols(Le, bytes, SHT_SYMTAB)?;
    let symbols = if all.is_empty() { sections.symbols(Le, bytes, SHT_DYNSYM)? } else { all };
    for symbol in
        symbols.iter().filter(|symbol| !matches!(symbol.st_type(), STT_SECTION | STT_FILE) && symbol.st_name(Le) != 0)
    {
        let (name, value) = (budget.copy_name(symbols.symbol_name(Le, symbol)?)?, symbol.st_value(Le));
        let section = Some(usize::from(symbol.st_shndx(Le))).filter(|index| (1..sections.len()).contains(index));
        module.symbols.push(Symbol { name: name.clone(), section, value });
        module.linkage.symbols.push(LinkedSymbol {
            name,
            value: (!symbol.is_undefined(Le)).then_some(Value::at(value.into(), section)),
            size: symbol.st_size(Le),
            binding: [Binding::Local, Binding::Global, Binding::Weak]
                .get(usize::from(symbol.st_bind()))
                .copied()
                .unwrap_or(Binding::Global),
            kind: [SymbolKind::Plain, SymbolKind::Object]
                .get(usize::from(symbol.st_type()))
                .copied()
                .unwrap_or(SymbolKind::Function),
            visibility: [Visibility::Default, Visibility::Internal, Visibility::Hidden, Visibility::Protected]
                [usize::from(symbol.st_visibility())],
        });
    }

    let by_address: BTreeMap<u64, usize> = module
        .linkage
        .sections
        .iter()
        .filter(|it| it.1.is_loaded)
        .map(|(index, _)| (module.sections[*index].base, *index))
        .collect();
    let locate = |address: u64| by_address.range(..=address).next_back().map(|(base, index)| (*index, address - base));
    let mut labelled = BTreeMap::new();
    for section in sections.iter() {
        let Some((entries, table)) = section.rela(Le, bytes)? else { continue };
        let symbols = sections.symbol_table_by_index(Le, bytes, SectionIndex(table.0))?;
        for entry in entries {
            let (number, offset, addend) = (entry.r_type(Le, false), entry.r_offset(Le), entry.r_addend(Le));
            let symbol = symbols.symbol(SymbolIndex(entry.r_sym(Le, false) as usize)).ok();
            let within = match symbol {
                _ if number == RELATIVE64 => locate(addend as u64),
                Some(symbol) if symbol.st_type() == STT_SECTION => Some((symbol.st_shndx(Le).into(), addend as u64)),
                _ => None,
            };
            let (symbol, addend) = match (within, symbol) {
                (Some((index, offset)), _) => {
                    (labelled.entry(index).or_insert_with(|| section_label(index)).clone(), offset as i64)
                }
                (_, Some(symbol)) => (budget.copy_name(symbols.symbol_name(Le, symbol)?)?, addend),
                _ => return Err("a relocation has no symbol".into()),
            };
            budget.spend(RELOCATION_COST)?;
            let place =
                if header.e_type(Le) == ET_REL { Some((section.sh_info(Le) as usize, offset)) } else { locate(offset) };
            let (section, offset) = place.ok_or("a relocation lies in no section")?;
            let kind =
                relocation::KINDS.iter().find(|kind| kind.number == if number == RELATIVE64 { ABS64 } else { number });
            // One of a kind that no source can ask for has no size.
            let (specifier, size) = kind.map_or(("", 0), |kind| (kind.specifier, kind.size));
            let reference = Reference { symbol, specifier: specifier.to_owned(), addend };
            module.linkage.fixups.push(Fixup { section, offset: usize::try_from(offset)?, size, reference });
        }
    }
    for (index, name) in labelled {
        let value = module.sections.get(index).map(|section| Value::at(section.base.into(), Some(index)));
        module.linkage.symbols.push(LinkedSymbol { name, value, ..LinkedSymbol::default() });
    }
    Ok(module)
}

/// The section that holds a symbol, and its offset there.
pub fn place_of(module: &Module, symbol: &LinkedSymbol) -> Option<(usize, usize)> {
    let (value, index) = (symbol.value?, symbol.value?.section?);
    let section = module.sections.get(index)?;
    let offset = (value.number as u64)
        .checked_sub(section.base)
        .filter(|offset| *offset <= section.unstored.saturating_add(section.bytes.len() as u64))?;
    Some((index, offset.try_into().ok()?))
}

pub fn descriptor_at(module: &Module, symbol: &LinkedSymbol) -> Option<Descriptor> {
    let (section, offset) = place_of(module, symbol).filter(|_| symbol.name.ends_with(descriptor::SUFFIX))?;
    module.sections[section].bytes.get(offset..)?.first_chunk().copied().map(Descriptor)
}

/// The functions that have a descriptor, or all of them where none has.
fn kernels(module: &Module) -> Vec<Kernel> {
    let symbols = &module.linkage.symbols;
    let descriptors: BTreeMap<&str, Descriptor> = symbols
        .iter()
        .filter_map(|symbol| Some((symbol.name.strip_suffix(descriptor::SUFFIX)?, descriptor_at(module, symbol)?)))
        .collect();
    let document = module
        .sections
        .iter()
        .find(|section| section.name == ".note")
        .and_then(|section| metadata::read(&section.bytes));
    let listed = document.iter().filter_map(|document| document["amdhsa.kernels"].as_array()).flatten();
    let listed: BTreeMap<&str, &rmpv::Value> = listed
        .filter_map(|kernel| Some((kernel[".symbol"].as_str()?.strip_suffix(descriptor::SUFFIX)?, kernel)))
        .collect();
    let functions = symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Function);
    let starts: std::collections::BTreeSet<_> = functions.filter_map(|symbol| place_of(module, symbol)).collect();
    let kernel = |symbol: &LinkedSymbol| {
        let (name, (section, start)) = (symbol.name.as_str(), place_of(module, symbol)?);
        let (code, is_kernel) = (
            &module.sections[section],
            descriptors.contains_key(name) || (descriptors.is_empty() && symbol.kind == SymbolKind::Function),
        );
        let next =
            starts.range((section, start.checked_add(1)?)..(section + 1, 0)).next().map_or(usize::MAX, |next| next.1);
        let end = if symbol.size == 0 { next } else { start.saturating_add(symbol.size.try_into().ok()?) }
            .min(code.bytes.len());
        let used = [("vector registers", ".vgpr_count"), ("scalar registers", ".sgpr_count")];
        let used = used.into_iter().filter_map(|(what, key)| Some((what, listed.get(name)?[key].as_u64()?)));
        let resources = used.chain(descriptors.get(name).into_iter().flat_map(Descriptor::resources)).collect();
        (is_kernel && code.is_code && start <= end).then(|| Kernel {
            name: name.to_owned(),
            section,
            range: start..end,
            resources,
        })
    };
    symbols.iter().filter_map(kernel).collect()
}
