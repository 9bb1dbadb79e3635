//! Writes a ROCm binary.

use super::config::{self, Subject};
use super::image::{Image, RODATA, TEXT};
use super::metadata::NUMBERS;
use super::{GOT, Layout, METADATA, Rocm, argument};
use crate::clrx::Chip::{self, *};
use crate::clrx::formats::hsa::{self, CONTROL};
use crate::clrx::formats::program::{Context, Owner};
use crate::code_object::descriptor::{self, ENTRY_BYTES};
use crate::elf::*;
use object::elf::STV_PROTECTED;
use opscope_model::wording::quoted;
use opscope_source::{Binding, Problem, Span};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Kinds of note.
const VERSION: u32 = 1;
pub const YAML: u32 = 10;
pub const TARGET: u32 = 11;
pub const PACKED: u32 = 32;

/// ELF's flags unless `.eflags` gives them. The last is the number of gfx1010, whatever the chip.
pub fn usual_flags(layout: Layout) -> u32 {
    [0, 2, 51][layout as usize]
}

/// The version of the architecture in the notes, which for some chips is not that in the headers.
pub fn architecture(chip: Chip) -> [u64; 3] {
    match chip {
        Tonga => [8, 0, 2],
        Goose | Horse | Ellesmere | Baffin => [8, 0, 3],
        Stoney => [8, 1, 0],
        _ => hsa::machine(chip),
    }
}

impl Rocm {
    /// Puts in a kernel's header or descriptor, and gives its metadata the numbers that follow from that.
    fn put_kernel(&mut self, context: &Context, index: usize, code: &mut [u8], data: &mut [u8]) -> Result<(), Problem> {
        let (shared, chip, is_packed) =
            (&context.program.kernels[index], context.program.platform.chip, self.metadata.is_packed);
        let (metadata, at) = (&mut self.metadata.kernels[index], descriptor::SIZE * index);
        let descriptor = data.get_mut(at..at + descriptor::SIZE);
        let (mut stored, mut implied) =
            (code.get(..hsa::SIZE).unwrap_or(&[0; hsa::SIZE]).to_vec(), config::implied_by(code));
        if self.kernels[index].is_configured {
            let (mut settings, architecture) =
                (shared.settings.clone(), context.program.architecture(hsa::machine(chip)));
            settings.default_to(".kernarg_segment_size", &[argument::segment_size(&metadata.arguments, is_packed)]);
            let subject = Subject {
                chip,
                layout: self.layout,
                architecture,
                used: shared.registers,
                control: context.control_directive(index)?,
            };
            (stored, implied) =
                config::describe(&settings, subject).map_err(|predicate| context.kernel_error(index, &predicate))?;
        } else if is_packed {
            implied = config::implied_by_descriptor(descriptor.as_deref().unwrap_or_default());
        }
        for setting in NUMBERS {
            implied
                .values(setting.name)
                .into_iter()
                .for_each(|values| metadata.numbers.default_to(setting.name, &values));
        }
        match descriptor {
            _ if self.layout < Layout::Llvm10 => context.put_header(index, &stored, code),
            _ if context.program.find(Owner::Kernel(index), CONTROL).is_some() => {
                Err(context.kernel_error(index, "has a `.control_directive`, for which `.llvm10binfmt` has no place"))
            }
            None => {
                Err(context
                    .kernel_error(index, &format!("needs 64 bytes for its descriptor, at {at} in `.globaldata`")))
            }
            Some(place) => {
                place
                    .iter_mut()
                    .zip(stored)
                    .filter(|_| self.kernels[index].is_configured)
                    .for_each(|(byte, made)| *byte = made);
                Ok(())
            }
        }
    }

    fn notes(&self, context: &Context) -> Result<Vec<u8>, String> {
        let mut notes = Vec::new();
        if self.layout < Layout::Llvm10 {
            let version @ [major, minor, stepping] =
                context.program.architecture(architecture(context.program.platform.chip));
            notes.extend(note("AMD", VERSION, &words(&[2, 1])));
            notes.extend(note("AMD", hsa::ARCHITECTURE_NOTE, &hsa::architecture_note(version, 27)));
            let named = [&self.triple, format!("-gfx{major}{minor}{stepping}").as_bytes()].concat();
            let target =
                [(&self.target, &self.target), (&self.triple, &named)].into_iter().find(|(given, _)| !given.is_empty());
            notes.extend(target.into_iter().flat_map(|(_, target)| note("AMD", TARGET, target)));
        }
        let metadata = match context.bytes(Owner::Main, METADATA) {
            None if self.has_metadata || self.layout >= Layout::New => self.metadata.bytes()?,
            given => given.unwrap_or_default().to_vec(),
        };
        let (owner, kind) = if self.metadata.is_packed { ("AMDGPU", PACKED) } else { ("AMD", YAML) };
        notes.extend(if metadata.is_empty() { Vec::new() } else { note(owner, kind, &metadata) });
        Ok(notes)
    }

    /// What the GOT names, apart from kernels.
    fn slot_symbols(&self, context: &Context) -> Result<Vec<(&'static str, Symbol)>, Problem> {
        let (mut linked, mut ranks, mut seen, mut symbols) =
            (BTreeMap::new(), BTreeMap::new(), BTreeSet::new(), Vec::new());
        linked.extend(context.assembler.module.linkage.symbols.iter().map(|symbol| (&*symbol.name, symbol)));
        ranks.extend(self.mentions.order().into_iter().map(str::to_owned).zip(0_usize..));
        for (name, span) in self.slots.iter().filter(|(name, _)| seen.insert(name.clone())) {
            let error = |predicate: &str| Problem::error(*span, format!("{} {predicate}", quoted(name)));
            let value = context.assembler.symbol(name).ok_or_else(|| error("is not defined"))?;
            let size = linked
                .get(&**name)
                .filter(|it| it.binding == Binding::Global)
                .ok_or_else(|| error("needs `.global`"))?
                .size;
            let is_here =
                |section: &&str| value.section.is_some() && context.program.find(Owner::Main, section) == value.section;
            let section = [TEXT, RODATA, GOT].into_iter().find(is_here).unwrap_or("");
            let kind = if matches!(section, TEXT | RODATA) { STT_OBJECT } else { 0 };
            let symbol = Symbol {
                name: name.clone(),
                value: value.number as u64,
                size,
                binding: STB_GLOBAL,
                kind,
                ..Symbol::default()
            };
            symbols.extend(context.program.find_kernel(name).is_none().then_some((section, symbol)));
        }
        opscope_model::sort_by_rank(&mut symbols, |symbol| ranks.get(&symbol.1.name).map_or(0, |rank| *rank as u64));
        Ok(symbols)
    }

    /// Data among the code comes first, then the kernels, then other data.
    fn symbols(&self, context: &Context, ranges: &[Range<usize>]) -> Result<Vec<(&'static str, Symbol)>, Problem> {
        let named = if self.slots.is_empty() { Vec::new() } else { self.slot_symbols(context)? };
        let (mut symbols, rest): (Vec<_>, Vec<_>) = named.into_iter().partition(|symbol| symbol.0 == TEXT);
        let mut descriptors = (0..).step_by(descriptor::SIZE);
        for ((shared, kernel), range) in context.program.kernels.iter().zip(&self.kernels).zip(ranges) {
            let has_descriptor = self.layout == Layout::Llvm10 && !kernel.is_function;
            let kind = if has_descriptor || kernel.is_function { STT_FUNC } else { hsa::STT_KERNEL };
            let other = if has_descriptor { STV_PROTECTED } else { 0 };
            let symbol = Symbol {
                name: shared.name.clone(),
                value: range.start as u64,
                binding: STB_GLOBAL,
                kind,
                other,
                ..Symbol::default()
            };
            symbols.push((TEXT, symbol.clone()));
            if has_descriptor {
                let (name, value) = (format!("{}{}", shared.name, descriptor::SUFFIX), descriptors.next().unwrap_or(0));
                symbols.push((RODATA, Symbol { name, value, kind: STT_OBJECT, ..symbol }));
            }
        }
        Ok([symbols, rest].concat())
    }
}

pub fn file(format: &mut Rocm, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
    let (ranges, error) = (context.place_shared_kernels()?, |message: String| Problem::error(whole, message));
    let (mut code, mut data) = (context.content(0).to_vec(), context.bytes(Owner::Main, RODATA).map(<[u8]>::to_vec));
    if data.is_none() && (format.layout == Layout::Llvm10 || format.metadata.is_packed) {
        return Err(error("`.llvm10binfmt` and `.metadatav3` need a `.globaldata` section".to_owned()));
    }
    for (index, range) in ranges.iter().enumerate() {
        format.put_kernel(context, index, &mut code[range.start..], data.as_deref_mut().unwrap_or_default())?;
    }
    let (layout, symbols, mut indexes) = (format.layout, format.symbols(context, &ranges)?, BTreeMap::new());
    indexes.extend(symbols.iter().map(|symbol| symbol.1.name.clone()).zip(0_usize..));
    let slots = format.slots.iter().filter_map(|(name, _)| indexes.get(name).copied()).collect();
    let (flags, notes) =
        (format.flags.map_or(usual_flags(layout), |flags| flags as u32), format.notes(context).map_err(error)?);
    let (comment, extra) = (context.comment(), context.extra_sections(Owner::Main));
    let mut elf = Image { layout, flags, notes, code, data, symbols, slots, comment, extra }.elf();

    let addresses =
        [TEXT, RODATA, GOT].map(|name| (name, elf.find(name).map_or(0, |index| elf.sections[index].offset)));
    if let Some(data) = elf.find(RODATA).filter(|_| layout == Layout::Llvm10) {
        let starts =
            ranges.iter().zip(&format.kernels).filter(|(_, kernel)| !kernel.is_function).map(|(range, _)| range.start);
        for (index, (descriptor, start)) in
            elf.sections[data].bytes.to_mut().chunks_exact_mut(descriptor::SIZE).zip(starts).enumerate()
        {
            let distance = addresses[0].1 + start as u64 - (addresses[1].1 + (descriptor::SIZE * index) as u64);
            descriptor[ENTRY_BYTES].copy_from_slice(&distance.to_le_bytes());
        }
    }
    let file = elf.file().map_err(error);
    for (name, address) in addresses {
        context
            .program
            .find(Owner::Main, name)
            .into_iter()
            .for_each(|section| context.assembler.place_section(section, address));
    }
    file
}
