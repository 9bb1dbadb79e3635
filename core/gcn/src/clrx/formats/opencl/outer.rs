//! The outer ELF file, whose symbols name the parts of its `.rodata`, `.text` and `.comment`.

use crate::elf::*;
use opscope_family::Budget;
use opscope_model::wording::quoted;
use std::collections::BTreeMap;

pub const RODATA: &str = ".rodata";
pub const TEXT: &str = ".text";
pub const COMMENT: &str = ".comment";

/// An outer file while it is put together.
pub struct Outer<'a> {
    pub elf: Elf<'a>,
    pub symbols: Vec<Symbol>,
}

impl<'a> Outer<'a> {
    /// It starts with three tables, and then the `sections` in this order.
    pub fn new(is_64: bool, machine: u16, sections: &[&'a str]) -> Outer<'a> {
        let mut elf = Elf::new(is_64, ET_EXEC, machine);
        for name in [".shstrtab", ".strtab", ".symtab"] {
            elf.add(Section::new(name, SHT_STRTAB, SHF_STRINGS, 1, Vec::new()));
        }
        for &name in sections {
            let flags = [(RODATA, SHF_ALLOC), (TEXT, SHF_ALLOC | SHF_EXECINSTR)]
                .iter()
                .find(|it| it.0 == name)
                .map_or(0, |it| it.1);
            elf.add(Section::new(name, SHT_PROGBITS, flags, 1, Vec::new()));
        }
        Outer { elf, symbols: Vec::new() }
    }

    /// Adds bytes to the end of a section, under a symbol unless `name` is empty.
    pub fn append(&mut self, section: &str, name: &str, bytes: &[u8]) {
        let Some(index) = self.elf.find(section) else { return };
        let (content, kind) =
            (self.elf.sections[index].bytes.to_mut(), if section == TEXT { STT_FUNC } else { STT_OBJECT });
        let (value, size) = (content.len() as u64, bytes.len() as u64);
        content.extend(bytes);
        let symbol = Symbol { name: name.to_owned(), value, size, kind, section: index, ..Symbol::default() };
        self.symbols.extend((!name.is_empty()).then_some(symbol));
    }

    pub fn file(mut self, extra: Vec<Section<'a>>) -> Result<Vec<u8>, String> {
        let (table, names) = self.elf.symbol_table(&self.symbols, 2);
        (self.elf.sections[3], self.elf.sections[2].bytes) = (table, names.into());
        self.elf.sections.extend(extra);
        self.elf.file()
    }
}

/// The bytes that an outer file's symbols stand for.
pub struct Parts<'a> {
    /// In the order of the table.
    names: Vec<String>,
    bytes: BTreeMap<String, &'a [u8]>,
}

impl<'a> Parts<'a> {
    /// Takes the symbols that `is_wanted` accepts.
    pub fn read(elf: &Elf<'a>, is_wanted: &dyn Fn(&str) -> bool) -> Result<Parts<'a>, String> {
        let mut budget = Budget::for_size(elf.sections.iter().map(|section| section.bytes.len()).sum());
        let mut parts = Parts { names: Vec::new(), bytes: BTreeMap::new() };
        for symbol in elf.symbols(".symtab")?.into_iter().filter(|symbol| is_wanted(&symbol.name)) {
            let bytes = elf.content_of(&symbol)?;
            budget.spend(bytes.len())?;
            if parts.bytes.insert(symbol.name.clone(), bytes).is_some() {
                return Err(format!("it has two symbols {}", quoted(&symbol.name)));
            }
            parts.names.push(symbol.name);
        }
        Ok(parts)
    }

    /// One that is not there has no bytes.
    pub fn get(&self, name: &str) -> &'a [u8] {
        self.bytes.get(name).copied().unwrap_or_default()
    }

    /// What stands between `prefix` and `suffix` in the names that have both.
    pub fn named(&self, prefix: &str, suffix: &str) -> Vec<&str> {
        self.names.iter().filter_map(|name| name.strip_prefix(prefix)?.strip_suffix(suffix)).collect()
    }
}
