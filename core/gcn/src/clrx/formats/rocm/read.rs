//! Reads a ROCm binary.

use super::image::{DYNAMIC, DYNAMIC_SIZE, PAGE, RODATA, SLOT_RELOCATIONS, TEXT};
use super::write::{PACKED, TARGET, YAML, architecture, usual_flags};
use super::{Layout, config};
use crate::clrx::Chip;
use crate::clrx::formats::format::{File, Form};
use crate::clrx::formats::hsa;
use crate::clrx::formats::shared_code::ranges;
use crate::clrx::formats::source::Text;
use crate::code_object::descriptor;
use crate::device::Gpu;
use crate::elf::*;
use object::elf::ET_DYN;
use opscope_model::wording::quoted;
use opscope_source::Module;
use std::collections::BTreeSet;

pub struct Kernel<'a> {
    pub name: String,
    pub start: usize,
    pub is_function: bool,
    /// Its header or its descriptor. It is empty if there seems to be none.
    pub stored: &'a [u8],
}

pub struct Binary<'a> {
    pub elf: Elf<'a>,
    pub layout: Layout,
    /// `None` if the file does not say.
    pub chip: Option<Chip>,
    pub notes: Vec<(u32, &'a [u8])>,
    pub kernels: Vec<Kernel<'a>>,
    /// What the loader sees, from the null symbol on, and the index there for each entry of the GOT.
    pub symbols: Vec<Symbol>,
    pub slots: Vec<usize>,
}

/// What clrxasm writes by default for `.llvm10binfmt` names no chip of GCN, and this one is the last.
pub const ASSUMED_CHIP: Chip = Chip::Gfx906;

/// A code object that names its GPU as LLVM does is left to the format `hsaco`, unless it is laid out as by clrxasm.
pub fn open<'a>(bytes: &'a [u8]) -> Option<Result<Box<dyn File + 'a>, String>> {
    let (version, flags) = (number(bytes, 8, 1), number(bytes, 48, 4) as u32);
    if Elf::machine_of(bytes)? != EM_AMDGPU || number(bytes, 16, 2) != ET_DYN.into() || bytes[4] != 2 || version > 1 {
        return None;
    }
    let elf = Elf::read(bytes);
    let is_own = elf.as_ref().map_or(flags == usual_flags(Layout::Llvm10), |elf| {
        let is_paged = |name: &str| elf.find(name).is_some_and(|index| elf.sections[index].offset % PAGE == 0);
        elf.content(DYNAMIC).len() == DYNAMIC_SIZE && is_paged(TEXT) && is_paged(DYNAMIC)
    });
    (is_own || version == 0 && flags <= usual_flags(Layout::New)).then(|| Ok(Box::new(read(elf?)?) as Box<dyn File>))
}

fn read_kernels<'a>(elf: &Elf<'a>, symbols: &[Symbol], layout: Layout) -> Result<Vec<Kernel<'a>>, String> {
    let (section, code, mut names, mut kernels) =
        (elf.find(TEXT).ok_or("it has no `.text`")?, elf.content(TEXT), BTreeSet::new(), Vec::new());
    names.extend(symbols.iter().map(|symbol| symbol.name.clone()));
    for symbol in
        symbols.iter().filter(|symbol| symbol.section == section && matches!(symbol.kind, STT_FUNC | hsa::STT_KERNEL))
    {
        let start =
            symbol.value.checked_sub(elf.sections[section].address).and_then(|start| usize::try_from(start).ok());
        let start = start
            .filter(|start| *start <= code.len())
            .ok_or_else(|| format!("the kernel {} lies outside the code", quoted(&symbol.name)))?;
        let (is_function, stored) = match layout {
            Layout::Llvm10 => {
                let stored = elf.content(RODATA).chunks_exact(descriptor::SIZE).nth(kernels.len());
                (!names.contains(&format!("{}{}", symbol.name, descriptor::SUFFIX)), stored)
            }
            _ if symbol.kind == STT_FUNC => (true, hsa::header_in(&code[start..])),
            _ => (false, code.get(start..start + hsa::SIZE)),
        };
        kernels.push(Kernel { name: symbol.name.clone(), start, is_function, stored: stored.unwrap_or_default() });
    }
    Ok(kernels)
}

fn read(elf: Elf<'_>) -> Result<Binary<'_>, String> {
    let layout = match elf.find(".note") {
        _ if elf.abi_version == 1 => Layout::Llvm10,
        Some(1) => Layout::New,
        _ => Layout::Original,
    };
    let (notes, symbols) = (notes(elf.content(".note"), 4)?, elf.symbols(".dynsym")?);
    let kernels = read_kernels(&elf, &symbols, layout)?;
    let slots: Vec<usize> =
        elf.relocations(SLOT_RELOCATIONS).iter().map(|relocation| relocation.symbol).filter(|it| *it > 0).collect();
    if slots.iter().any(|index| *index >= symbols.len()) {
        return Err("a relocation has no symbol".to_owned());
    }
    let chip = Gpu::from_elf_flags(elf.flags, false).map(|gpu| Chip::of(gpu.mode()));
    let mut binary = Binary { elf, layout, chip, notes, kernels, symbols, slots };
    if layout < Layout::Llvm10 {
        let version = binary.architecture().ok_or("no note names the architecture")?;
        let machine = binary.kernels.first().map(|kernel| hsa::machine_in(kernel.stored));
        let unknown = format!("it is for gfx{}, which is not GCN", version[0]);
        let exact = hsa::chip_of(version, &|chip| (architecture(chip), Some(hsa::machine(chip))) != (version, machine));
        let chip = exact
            .filter(|chip| architecture(*chip) == version)
            .or(hsa::chip_of(version, &|chip| architecture(chip) != version));
        binary.chip = Some(chip.ok_or(unknown)?);
    }
    Ok(binary)
}

impl<'a> Binary<'a> {
    pub fn note(&self, kind: u32) -> Option<&'a [u8]> {
        self.notes.iter().find(|note| note.0 == kind).map(|note| note.1)
    }

    pub fn architecture(&self) -> Option<[u64; 3]> {
        self.note(hsa::ARCHITECTURE_NOTE).map(hsa::architecture_in)
    }

    pub fn target(&self) -> &'a [u8] {
        self.note(TARGET).unwrap_or_default()
    }

    pub fn metadata(&self) -> Option<&'a [u8]> {
        self.note(PACKED).or(self.note(YAML))
    }

    /// The bytes that come before a kernel's instructions.
    pub fn header_size(&self, kernel: &Kernel) -> usize {
        if self.layout == Layout::Llvm10 { 0 } else { kernel.stored.len() }
    }
}

impl File for Binary<'_> {
    fn chip(&self) -> Option<Chip> {
        Some(self.chip.unwrap_or(ASSUMED_CHIP))
    }

    fn describe(&self, module: &mut Module) {
        let Some(section) = self.elf.describe_with_code("", TEXT, module) else { return };
        let starts: Vec<usize> = self.kernels.iter().map(|kernel| kernel.start).collect();
        for (kernel, range) in self.kernels.iter().zip(ranges(&starts, self.elf.content(TEXT).len())) {
            let resources = match (kernel.stored, self.layout) {
                ([], _) => Vec::new(),
                // A descriptor does not give the size of the arguments, which is the last.
                (stored, Layout::Llvm10) => hsa::resources(&config::header_of(stored)).into_iter().take(4).collect(),
                (stored, _) => hsa::resources(stored),
            };
            let range = range.end.min(range.start + self.header_size(kernel))..range.end;
            module.kernels.push(opscope_source::Kernel { name: kernel.name.clone(), section, range, resources });
        }
    }

    fn forms(&self) -> &'static [Form] {
        &[Form::Configured, Form::RawMetadata]
    }

    fn write_source(&self, text: &mut Text, form: Form) {
        self.write(text, form);
    }
}
