//! Puts new code for a kernel into a cubin, and brings all that describes the code up to date.

mod code;
mod elf;
mod info;
mod tables;

use crate::control::{BUNDLE_BYTES, WORD_BYTES};
use crate::cubin::{self, BARRIER_COUNT, REGISTER_COUNT, SYMBOL_INDEX};
use crate::instruction::decode;
use crate::level::Sm;
use code::Code;
use elf::*;
use object::elf::{SHT_REL, SHT_RELA, SHT_SYMTAB, STT_FUNC};
use opscope_encoding::codec::Site;
use opscope_model::Diagnostic;
use opscope_model::wording::quoted;
use opscope_source::{Kernel, Module, Section};
use std::collections::{BTreeMap, BTreeSet};

pub fn patch(
    sm: Sm,
    container: &[u8],
    source: &Module,
    chosen: Option<&str>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u8>, Diagnostic> {
    let cubin =
        cubin::open(container).ok_or(Diagnostic::error("the file to put the code into is not an ELF cubin"))??;
    let target = cubin.target.as_deref().unwrap_or("");
    let own = Sm::ALL.into_iter().find(|sm| sm.name() == target);
    let own = own
        .ok_or_else(|| Diagnostic::error(format!("the cubin is for {target}, which is neither Maxwell nor Pascal")))?;
    let mut patcher = Patcher { sm: own, elf: Elf::new(container, cubin.sections.len()), cubin: &cubin, warnings };
    for (index, kernel) in pair_up(source, &cubin, chosen)? {
        let section = &source.sections[index];
        if section.base != 0 || !section.bytes.len().is_multiple_of(BUNDLE_BYTES) {
            return Err(Diagnostic::error("a kernel in a cubin starts at address 0, and is whole bundles of 32 bytes"));
        }
        check_target(sm, own, section)?;
        let labels = source.symbols.iter().filter(|symbol| symbol.section == Some(index));
        patcher.replace(kernel, section, &labels.map(|symbol| (symbol.name.as_str(), symbol.value)).collect())?;
    }
    let mismatch = || format!("the cubin is for {target}, and the code is assembled for {}", sm.name());
    patcher.warnings.extend((own != sm).then(|| Diagnostic::warning(mismatch())));
    Ok(patcher.elf.bytes)
}

/// Refuses an instruction that the cubin's target reads otherwise.
fn check_target(sm: Sm, own: Sm, section: &Section) -> Result<(), Diagnostic> {
    for step in Code::new(sm, section).steps.iter().filter(|_| sm != own) {
        let [meant, read] = [sm, own].map(|sm| {
            let mut text = String::new();
            decode(sm, (step.word as u64).into(), &Site::at(step.address), &mut text);
            text
        });
        if meant != read {
            return Err(Diagnostic::error(format!(
                "the cubin is for {}, which does not have {}",
                own.name(),
                quoted(&meant)
            )));
        }
    }
    Ok(())
}

/// Each section of the source with the kernel that it replaces.
fn pair_up<'a>(
    source: &Module,
    cubin: &'a Module,
    chosen: Option<&str>,
) -> Result<Vec<(usize, &'a Kernel)>, Diagnostic> {
    let find = |name: Option<&str>| match (name, &cubin.kernels[..]) {
        (None, [only]) => Ok(only),
        (None, _) => Err(Diagnostic::error("the source does not name its kernel, so `--kernel` is needed")
            .with_notes(cubin.kernels_note())),
        (Some(name), kernels) => {
            let missing =
                |notes| Diagnostic::error(format!("the cubin has no kernel {}", quoted(name))).with_notes(notes);
            cubin.find_kernel(name).map(|index| &kernels[index]).map_err(missing)
        }
    };
    let sections =
        source.sections.iter().enumerate().filter(|(_, section)| section.is_code && !section.bytes.is_empty());
    // A listing's functions have a number after their name.
    let name_of = |section: &Section| Some(section.name.strip_prefix(".text.")?.split(' ').next()?.to_owned());
    let mut parts: Vec<_> =
        sections.map(|(index, section)| (index, name_of(section).filter(|name| !name.is_empty()))).collect();
    match (chosen, &mut parts[..]) {
        (_, []) => return Err(Diagnostic::error("the source has no code to put into the cubin")),
        (Some(chosen), [(_, name)]) => *name = Some(chosen.to_owned()),
        (Some(chosen), _) => {
            parts.retain(|(_, name)| name.as_deref() == Some(chosen));
            if parts.is_empty() {
                return Err(Diagnostic::error(format!(
                    "the source has several kernels, and none is {}",
                    quoted(chosen)
                )));
            }
        }
        (None, _) => {}
    }
    let mut replaced = BTreeSet::new();
    let pair = |(index, name): (usize, Option<String>)| match find(name.as_deref())? {
        kernel if replaced.insert(kernel.section) => Ok((index, kernel)),
        kernel => Err(Diagnostic::error(format!("the source has code for {} twice", quoted(&kernel.name)))),
    };
    parts.into_iter().map(pair).collect()
}

struct Patcher<'a> {
    sm: Sm,
    elf: Elf,
    /// The file as it was.
    cubin: &'a Module,
    warnings: &'a mut Vec<Diagnostic>,
}

fn damaged() -> Diagnostic {
    Diagnostic::error("this cubin is damaged: a part of it lies outside the file")
}

impl Patcher<'_> {
    fn section(&self, name: &str) -> Option<usize> {
        self.cubin.sections.iter().position(|section| section.name == name)
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(Diagnostic::warning(message));
    }

    fn replace(&mut self, kernel: &Kernel, section: &Section, labels: &BTreeMap<&str, u64>) -> Result<(), Diagnostic> {
        let (old_section, name) = (&self.cubin.sections[kernel.section], quoted(&kernel.name));
        let (old, new) = (Code::new(self.sm, old_section), Code::new(self.sm, section));
        let (moves, tables) = (old.moves_to(&new), tables::find(self.cubin, kernel, [&old, &new], labels)?);
        let mut bytes = section.bytes.clone();
        if tables::rebase(&mut bytes, &new, &tables) {
            self.warn(format!("a BRX of {name} has moved, so its offset is changed to count from address 0 as before"));
        }
        if tables.iter().any(|(old, new)| old.targets != new.targets) {
            let missing = || {
                Diagnostic::error(format!("the jump table of {name} must change, but is not in its constant bank 2"))
            };
            let bank = self.section(&format!(".nv.constant2.{}", kernel.name)).ok_or_else(missing)?;
            let contents =
                tables::rewritten(self.elf.contents(bank).ok_or_else(damaged)?, &tables).ok_or_else(missing)?;
            self.elf.replace(bank, &contents).ok_or_else(damaged)?;
        }
        if let Some(index) = self.section(&format!(".nv.info.{}", kernel.name)) {
            let tables: Vec<_> = tables.into_iter().map(|(_, new)| new).collect();
            let too_many = || Diagnostic::error(format!("{name} has more exits or branches than a cubin can list"));
            let records =
                info::for_code(&self.cubin.sections[index].bytes, &new, &moves, &tables).ok_or_else(too_many)?;
            self.elf.replace(index, &records).ok_or_else(damaged)?;
        }
        let has_lines =
            self.cubin.sections.iter().any(|it| it.name.starts_with(".debug") || it.name.starts_with(".nv_debug"));
        if has_lines && bytes != old_section.bytes {
            self.warn(format!("the cubin's debugging information still describes the old code of {name}"));
        }
        // The loader would spoil an instruction that is only of the same kind.
        let relocated = old.close_moves_to(&new);
        let functions = [&old, &new].map(Code::functions);
        self.set_counts(kernel, &new).ok_or_else(damaged)?;
        for index in 0..self.elf.section_count {
            let header = self.elf.header(index).ok_or_else(damaged)?;
            let is_for_kernel = self.elf.get(header, SECTION_INFO) == Some(kernel.section as u64);
            match self.elf.get(header, SECTION_TYPE).ok_or_else(damaged)? as u32 {
                SHT_SYMTAB => self.move_symbols(index, kernel, &functions, labels, bytes.len() as u64),
                SHT_REL if is_for_kernel => self.move_relocations(index, REL_BYTES, kernel, &relocated),
                SHT_RELA if is_for_kernel => self.move_relocations(index, RELA_BYTES, kernel, &relocated),
                _ => Some(()),
            }
            .ok_or_else(damaged)?;
        }
        self.elf.replace(kernel.section, &bytes).ok_or_else(damaged)
    }

    fn set_counts(&mut self, kernel: &Kernel, code: &Code) -> Option<()> {
        let header = self.elf.header(kernel.section)?;
        let mut counts = [code.register_count().max(1), code.barrier_count()];
        for (count, (field, bits)) in
            counts.iter_mut().zip([(SECTION_INFO, REGISTER_COUNT), (SECTION_FLAGS, BARRIER_COUNT)])
        {
            let word = self.elf.get(header, field)?.into();
            *count = if code.calls_out() { bits.get(word).max(*count) } else { *count };
            self.elf.set(header, field, bits.with(word, *count) as u64)?;
        }
        let Some(index) = self.section(".nv.info") else { return Some(()) };
        let symbol = SYMBOL_INDEX.get(self.elf.get(header, SECTION_INFO)?.into()) as u32;
        let records = info::with_register_count(self.elf.contents(index)?, symbol, counts[0])?;
        self.elf.replace(index, &records)
    }

    /// A function within the kernel goes to the label of its name, or else to the new function of the same rank.
    /// One that is gone is left empty, at the end.
    fn move_symbols(
        &mut self,
        table: usize,
        kernel: &Kernel,
        [old, new]: &[Vec<u64>; 2],
        labels: &BTreeMap<&str, u64>,
        size: u64,
    ) -> Option<()> {
        let own = self.cubin.symbols.iter().filter(|symbol| symbol.section == Some(kernel.section));
        let labelled: BTreeMap<u64, u64> =
            own.filter_map(|it| Some((it.value, *labels.get(it.name.as_str())?))).collect();
        let by_rank = |value: u64| new.get(old.binary_search(&value).ok().filter(|_| old.len() == new.len())?).copied();
        let is_same_size = size == kernel.range.len() as u64 && old == new;
        let mut functions = Vec::new();
        for at in self.elf.extent(table)?.step_by(SYMBOL_BYTES[self.elf.class]) {
            let is_function = self.elf.get(at, SYMBOL_INFO)? & 0xf == STT_FUNC.into();
            if is_function && self.elf.get(at, SYMBOL_SECTION)? == kernel.section as u64 {
                let value = self.elf.get(at, SYMBOL_VALUE)?;
                let kept = (value == 0 || is_same_size).then_some(value);
                functions
                    .push((at, kept.or(labelled.get(&value).copied()).or(by_rank(value)).unwrap_or(size).min(size)));
            }
        }
        let starts: BTreeSet<u64> = functions.iter().map(|(_, start)| *start).collect();
        for (at, start) in functions {
            // The kernel's own symbol spans the functions within it.
            let end = starts.range(start + 1..).next().filter(|_| start > 0).unwrap_or(&size);
            self.elf.set(at, SYMBOL_VALUE, start)?;
            self.elf.set(at, SYMBOL_SIZE, end - start)?;
        }
        Some(())
    }

    fn move_relocations(
        &mut self,
        index: usize,
        sizes: [usize; 2],
        kernel: &Kernel,
        moves: &BTreeMap<u64, u64>,
    ) -> Option<()> {
        let (size, mut kept) = (sizes[self.elf.class], Vec::new());
        for at in self.elf.extent(index)?.step_by(size) {
            let offset = self.elf.get(at, RELOCATION_OFFSET)?;
            let within = offset % WORD_BYTES as u64;
            match moves.get(&(offset - within)) {
                Some(address) => {
                    self.elf.set(at, RELOCATION_OFFSET, address + within)?;
                    kept.extend_from_slice(self.elf.bytes.get(at..at + size)?);
                }
                None => self.warn(format!(
                    "the loader put an address into the instruction at {offset:#x} of {}; no instruction of the new code is clearly that one, so none gets it",
                    quoted(&kernel.name)
                )),
            }
        }
        self.elf.replace(index, &kept)
    }
}
