//! Reads a Gallium binary, and writes its source.

use super::config::{self, HSA_HEADERS, SPILL_COUNTS, Subject};
use super::write::{ENTRIES, EXECUTABLE, NAMED_MACHINE, RELOCATIONS, SCRATCH_SYMBOLS, STACK_NOTE};
use super::{Kernel, argument};
use crate::clrx::Chip;
use crate::clrx::formats::format::{File, Form};
use crate::clrx::formats::hsa;
use crate::clrx::formats::settings::Settings;
use crate::clrx::formats::shared_code::ranges;
use crate::clrx::formats::source::{self, Entry, Text};
use crate::elf::*;
use opscope_model::wording::quoted;
use opscope_source::Module;
use std::collections::BTreeMap;

/// The format has no mark of its own, so its ELF file is looked for, this far in.
const LONGEST_LIST: usize = 1 << 20;
/// Versions for a source to name, from before the first change of layout.
const EARLY_LLVM: u64 = 30800;
const EARLY_MESA: u64 = 130000;
const SCRATCH_LABEL: &str = "scratch.buffer";

struct Stored<'a> {
    name: String,
    start: usize,
    kernel: Kernel,
    entries: &'a [u8],
    /// Empty if it has none.
    header: &'a [u8],
}

struct Binary<'a> {
    elf: Elf<'a>,
    kernels: Vec<Stored<'a>>,
    llvm_version: u64,
    mesa_version: u64,
    /// Where half of the scratch buffer's address goes, and whether that is the high half.
    relocations: Vec<(usize, bool)>,
}

pub fn open<'a>(bytes: &'a [u8]) -> Option<Result<Box<dyn File + 'a>, String>> {
    // Its size comes before the ELF file three times, once with 4 added.
    let is_sized = |part: &[u8]| {
        let [first, second, third] = [0, 4, 8].map(|at| number(part, at, 4));
        first + 4 == second || second == third + 4
    };
    let is_start = |at: &usize| at.checked_sub(12).is_some_and(|sizes| is_sized(&bytes[sizes..]));
    let head = &bytes[..bytes.len().min(LONGEST_LIST + 15)];
    let start = memchr::memmem::find_iter(head, &ELFMAG).find(is_start).filter(|_| !bytes.starts_with(&ELFMAG))?;
    [0, EM_AMDGPU]
        .contains(&Elf::machine_of(&bytes[start..]).unwrap_or(0))
        .then(|| Ok(Box::new(read(bytes, start)?) as Box<dyn File>))
}

fn read_list<'a>(mut list: &[u8]) -> Result<Vec<Stored<'a>>, String> {
    let mut take = |size: u64, what: &str| slice(list, 0, size, what).inspect(|part| list = &list[part.len()..]);
    let mut kernels = Vec::new();
    for _ in 0..number(take(4, "the number of kernels")?, 0, 4) {
        let length = number(take(4, "the list of kernels")?, 0, 4);
        let name = String::from_utf8_lossy(take(length, "a kernel's name")?).into_owned();
        let place = take(12, "a kernel's place")?;
        let arguments = take(24 * number(place, 8, 4), &format!("the list of the arguments of {}", quoted(&name)))?;
        let arguments =
            arguments.chunks(24).map(|words| std::array::from_fn(|index| number(words, 4 * index, 4))).collect();
        let (start, kernel) = (number(place, 4, 4) as usize, Kernel { arguments, ..Kernel::default() });
        kernels.push(Stored { name, start, kernel, entries: &[], header: &[] });
    }
    Ok(kernels)
}

fn read(bytes: &[u8], start: usize) -> Result<Binary<'_>, String> {
    let elf = Elf::read(slice(bytes, start as u64, number(bytes, start - 4, 4), "the ELF file")?)?;
    let (mut kernels, symbols) = (read_list(&bytes[..start])?, elf.symbols(".symtab")?);
    let (code, entries) = (elf.content(".text"), elf.content(ENTRIES));
    elf.find(".text").and(elf.find(ENTRIES)).ok_or("it lacks `.text` or `.AMDGPU.config`")?;
    // The entries are in the order of the kernels' symbols.
    let mut places = BTreeMap::new();
    let defined =
        symbols.iter().filter(|symbol| symbol.binding == STB_GLOBAL && Some(symbol.section) == elf.find(".text"));
    places.extend(defined.map(|symbol| symbol.name.clone()).zip(0_usize..));
    let size = entries.len().checked_div(kernels.len()).unwrap_or(0).min(40) / 8 * 8;
    for (index, kernel) in kernels.iter_mut().enumerate() {
        let own = code
            .get(kernel.start..)
            .ok_or_else(|| format!("the kernel {} starts past the code", quoted(&kernel.name)))?;
        let place = places.get(&kernel.name).map_or(index, |place| *place);
        kernel.entries = entries.get(place * size..(place + 1) * size).unwrap_or_default();
        kernel.header = hsa::header_in(own).filter(|_| size > 24).unwrap_or_default();
    }
    let has_headers = kernels.iter().any(|kernel| !kernel.header.is_empty());
    let llvm_version = if has_headers {
        HSA_HEADERS
    } else if size > 24 {
        SPILL_COUNTS
    } else {
        EARLY_LLVM
    };
    let mut relocations = Vec::new();
    for Relocation { offset, symbol, .. } in elf.relocations(RELOCATIONS) {
        slice(code, offset, 4, "a relocation")?;
        let half =
            SCRATCH_SYMBOLS.iter().position(|name| symbols.get(symbol).is_some_and(|symbol| symbol.name == *name));
        relocations.extend(half.map(|half| (offset as usize, half == 1)));
    }
    // Mesa tells what it may load from the type of the section that holds the ELF file.
    let is_executable = start.checked_sub(16).is_some_and(|at| number(bytes, at, 4) == EXECUTABLE);
    let mesa_version = if is_executable { NAMED_MACHINE } else { EARLY_MESA };
    Ok(Binary { elf, kernels, llvm_version, mesa_version, relocations })
}

impl Binary<'_> {
    /// Writes a kernel's lists, and gives how its code starts.
    fn write_kernel(&self, text: &mut Text, form: Form, stored: &Stored) -> Entry {
        let Stored { name, start, kernel, entries, header } = stored;
        text.kernel(name);
        text.block(1, ".args", &kernel.arguments.iter().map(argument::print).collect::<Vec<_>>());
        let (chip, llvm_version) = (text.chip(), self.llvm_version);
        let subject =
            Subject { chip, llvm_version, architecture: hsa::machine(chip), used: Default::default(), control: &[] };
        let config = (form != Form::Raw).then(|| config::recover([entries, header], kernel, subject)).flatten();
        if let Some(lines) = &config {
            text.block(1, ".config", lines);
            text.control_directive(header);
        } else {
            let entry = |pair: &[u8]| format!(".entry {:#x}, {:#010x}", number(pair, 0, 4), number(pair, 4, 4));
            text.block(1, ".proginfo", &entries.chunks(8).map(entry).collect::<Vec<_>>());
        }
        Entry { name: name.clone(), header: *start..start + header.len(), is_generated: config.is_some() }
    }
}

impl File for Binary<'_> {
    fn chip(&self) -> Option<Chip> {
        let header = self.kernels.iter().map(|kernel| kernel.header).find(|header| !header.is_empty())?;
        let machine = hsa::machine_in(header);
        hsa::chip_of(machine, &|chip| hsa::machine(chip) != machine)
    }

    fn describe(&self, module: &mut Module) {
        let Some(section) = self.elf.describe_with_code("", ".text", module) else { return };
        let starts: Vec<usize> = self.kernels.iter().map(|kernel| kernel.start).collect();
        for (kernel, range) in self.kernels.iter().zip(ranges(&starts, self.elf.content(".text").len())) {
            let mut resources = hsa::resources(kernel.header);
            if kernel.header.is_empty() {
                // The unit of shared memory depends on the chip, which is not known.
                let settings = config::settings_of(kernel.entries, &Settings::default(), Chip::Bonaire);
                let shown = [
                    ("vector registers", ".vgprsnum"),
                    ("scalar registers", ".sgprsnum"),
                    ("bytes of private memory", ".scratchbuffer"),
                ];
                resources = shown.map(|(what, name)| (what, settings.number(name))).to_vec();
            }
            let range = range.end.min(range.start + kernel.header.len())..range.end;
            module.kernels.push(opscope_source::Kernel { name: kernel.name.clone(), section, range, resources });
        }
    }

    fn write_source(&self, text: &mut Text, form: Form) {
        let Binary { elf, llvm_version, mesa_version, .. } = self;
        text.address_size(elf.is_64);
        text.line(0, &format!(".llvm_version {llvm_version}\n.driver_version {mesa_version}"));
        if !self.relocations.is_empty() {
            text.line(0, &format!(".scratchsym {SCRATCH_LABEL}"));
        }
        if elf.find(".rodata").is_some() {
            text.data(0, ".globaldata", elf.content(".rodata"));
        }
        let entries = self.kernels.iter().map(|kernel| self.write_kernel(text, form, kernel)).collect();
        let reference = |&(offset, is_high): &(usize, bool)| (offset, source::half(SCRATCH_LABEL, 0, is_high));
        text.line(0, "\n.text");
        text.shared_code(elf.content(".text"), entries, self.relocations.iter().map(reference).collect());
        text.data(0, "\n.section .comment", elf.content(".comment"));
        let known = [".text", ".data", ".bss", ENTRIES, ".rodata", ".comment", STACK_NOTE];
        elf.others(&known).into_iter().for_each(|section| text.extra_section(0, section));
    }
}
