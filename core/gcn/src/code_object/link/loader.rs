//! The sections that the linker adds, most of them for the loader.

use super::{DYNAMIC, Linker, SLOTS};
use crate::code_object::image::{Class, Output, header};
use crate::code_object::relocation::{self, ABS64, Basis, RELATIVE64};
use crate::code_object::symbol_tables::{gnu_hash_table, hash_table, table};
use crate::elf::Relocation;
use object::elf::*;
use opscope_source::{Fixup, LinkedSymbol, Visibility};
use std::collections::BTreeMap;

const ENTRY_SIZE: u64 = 24;

impl Linker<'_> {
    pub(super) fn add_own_sections(&mut self) {
        let kind = |fixup: &Fixup| relocation::find(&fixup.reference.specifier, fixup.size);
        for fixup in
            self.module.linkage.fixups.iter().filter(|fixup| kind(fixup).is_some_and(|kind| kind.basis == Basis::Slot))
        {
            if self.image.index(SLOTS) == 0 {
                self.image.0.push(Output::new(SLOTS, Class::Slots, SHT_PROGBITS, 8));
            }
            let Some(slots) = self.image.get(SLOTS) else { continue };
            self.slots.entry(&fixup.reference.symbol).or_insert_with(|| {
                slots.bytes.extend([0; 8]);
                slots.bytes.len() - 8
            });
        }
        let is_for_loader = |fixup: &Fixup| {
            kind(fixup).is_some_and(|kind| kind.number == ABS64)
                && self.module.linkage.sections.get(&fixup.section).is_none_or(|it| it.is_loaded)
        };
        let has_relocations = !self.slots.is_empty() || self.module.linkage.fixups.iter().any(is_for_loader);
        for (name, class, kind, alignment, entry_size, link) in [
            (".dynsym", Class::LoaderTable, SHT_DYNSYM, 8, ENTRY_SIZE, ".dynstr"),
            (".gnu.hash", Class::LoaderTable, SHT_GNU_HASH, 8, 0, ".dynsym"),
            (".hash", Class::LoaderTable, SHT_HASH, 4, 4, ".dynsym"),
            (".dynstr", Class::LoaderTable, SHT_STRTAB, 1, 0, ""),
            (".rela.dyn", Class::LoaderTable, SHT_RELA, 8, ENTRY_SIZE, ".dynsym"),
            (DYNAMIC, Class::Dynamic, SHT_DYNAMIC, 8, 16, ".dynstr"),
            (".relro_padding", Class::RelocatedPadding, SHT_NOBITS, 1, 0, ""),
            (".comment", Class::Unloaded, SHT_PROGBITS, 1, 1, ""),
            (".symtab", Class::Unloaded, SHT_SYMTAB, 8, ENTRY_SIZE, ".strtab"),
            (".shstrtab", Class::Unloaded, SHT_STRTAB, 1, 0, ""),
            (".strtab", Class::Unloaded, SHT_STRTAB, 1, 0, ""),
        ] {
            let output = Output {
                entry_size,
                link,
                info: (kind == SHT_DYNSYM).into(),
                ..Output::new(name, class, kind, alignment)
            };
            self.image.0.extend((kind != SHT_RELA || has_relocations).then_some(output));
        }
        self.image.0.sort_by_key(|output| output.class);
    }

    /// The entries that ask the loader for an address: their type, symbol's index, place and addend.
    fn relocations(&self) -> Vec<[u64; 4]> {
        let is_address = |fixup: &&Fixup| {
            relocation::find(&fixup.reference.specifier, fixup.size).is_some_and(|kind| kind.number == ABS64)
        };
        let data = self.module.linkage.fixups.iter().filter(is_address).filter(|fixup| self.is_loaded(fixup.section));
        let data = data.map(|fixup| {
            (
                fixup.reference.symbol.as_str(),
                self.locate(fixup.section, fixup.offset as u64).1,
                fixup.reference.addend as u64,
            )
        });
        let slots = self.slots.iter().map(|(name, offset)| (*name, self.address_of(SLOTS) + *offset as u64, 0));
        // Another file may give its own definition of a symbol that is not protected.
        let is_open = |symbol: &LinkedSymbol| symbol.visibility == Visibility::Default || symbol.value.is_none();
        let open: BTreeMap<&str, u64> = self
            .exported
            .iter()
            .zip(1..)
            .filter(|it| is_open(it.0))
            .map(|(symbol, index)| (symbol.name.as_str(), index))
            .collect();
        let entry = |(name, place, addend): (&str, u64, u64)| match open.get(name) {
            Some(index) => [ABS64.into(), *index, place, addend],
            None => [
                RELATIVE64.into(),
                0,
                place,
                self.symbols.get(name).map_or(0, |symbol| self.place(symbol).1).wrapping_add(addend),
            ],
        };
        let mut entries: Vec<[u64; 4]> = data.chain(slots).map(entry).collect();
        entries.sort_by_key(|[_, symbol, place, _]| (*symbol, *place));
        entries
    }

    pub(super) fn fill_loader_tables(&mut self) {
        let gnu_hash = gnu_hash_table(&mut self.exported);
        let ((symbols, names), relocations) = (table(&self.exported, |symbol| self.place(symbol)), self.relocations());
        let relative = relocations.iter().filter(|entry| entry[1] == 0).count() as u64;
        let mut tags = Vec::new();
        if !relocations.is_empty() {
            tags.extend([
                (DT_RELA, self.address_of(".rela.dyn")),
                (DT_RELASZ, ENTRY_SIZE * relocations.len() as u64),
                (DT_RELAENT, ENTRY_SIZE),
            ]);
            tags.extend((relative > 0).then_some((DT_RELACOUNT, relative)));
        }
        tags.extend([
            (DT_SYMTAB, self.address_of(".dynsym")),
            (DT_SYMENT, ENTRY_SIZE),
            (DT_STRTAB, self.address_of(".dynstr")),
            (DT_STRSZ, names.len() as u64),
        ]);
        tags.extend([(DT_GNU_HASH, self.address_of(".gnu.hash")), (DT_HASH, self.address_of(".hash")), (DT_NULL, 0)]);
        let entry = |[kind, symbol, offset, addend]: [u64; 4]| Relocation {
            offset,
            symbol: symbol as usize,
            kind: kind as u32,
            addend: addend as i64,
        };
        let relocations =
            header().relocation_table(".rela.dyn", &relocations.into_iter().map(entry).collect::<Vec<_>>(), 0, 0);
        self.fill(".dynsym", symbols);
        self.fill(".gnu.hash", gnu_hash);
        self.fill(".hash", hash_table(&self.exported));
        self.fill(".dynstr", names);
        self.fill(".rela.dyn", relocations.bytes.into_owned());
        self.fill(
            DYNAMIC,
            tags.into_iter().flat_map(|(tag, value)| [tag.into(), value]).flat_map(u64::to_le_bytes).collect(),
        );
    }
}
