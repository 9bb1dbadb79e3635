//! Reads an OpenCL 2 binary.

use super::driver::{self, HINTS, INNER_FILE};
use super::inner::{self, *};
use super::write::*;
use super::{CONSTANTS, DATA, ZEROS};
use crate::clrx::Chip;
use crate::clrx::formats::format::{File, Form};
use crate::clrx::formats::hsa;
use crate::clrx::formats::opencl::outer::{Parts, TEXT};
use crate::clrx::formats::program::Platform;
use crate::clrx::formats::source::Text;
use crate::elf::*;
use opscope_family::Budget;
use opscope_model::wording::quoted;
use opscope_source::Module;
use std::ops::Range;

pub struct Kernel {
    pub name: String,
    pub description: Description,
    /// Where its instructions are in [`Binary::code`].
    pub code: Range<usize>,
    pub samplers: Vec<u64>,
}

pub struct Binary<'a> {
    pub outer: Elf<'a>,
    pub inner_elf: Option<Elf<'a>>,
    pub inner: Inner<'a>,
    pub platform: Platform,
    pub options: &'a [u8],
    pub acl_version: &'a [u8],
    /// The section that holds all kernels.
    pub code: &'a [u8],
    pub kernels: Vec<Kernel>,
}

pub fn open<'a>(bytes: &'a [u8]) -> Option<Result<Box<dyn File + 'a>, String>> {
    let machine = Elf::machine_of(bytes)?;
    [false, true].map(driver::machine).contains(&machine).then(|| Ok(Box::new(read(bytes)?) as Box<dyn File>))
}

/// The size of the header that a kernel starts with. A short one, which only a source can make, may say so.
fn header_size(kernel: &[u8]) -> usize {
    let stated = usize::try_from(number(kernel, 16, 8)).ok().filter(|size| (24..hsa::SIZE).contains(size));
    stated.into_iter().chain([hsa::SIZE]).find(|size| *size <= kernel.len()).unwrap_or(0)
}

/// The inner file's parts, but for its code.
fn read_inner<'a>(elf: &Elf<'a>) -> Result<Inner<'a>, String> {
    let (symbols, mut budget) = (elf.symbols(".symtab")?, Budget::for_size(elf.content(CODE).len()));
    let (notes, zeros) = (notes(elf.content(".note"), 4)?, elf.find(DATA[ZEROS].2).map(|index| &elf.sections[index]));
    let target = notes.iter().find(|note| note.0 == hsa::ARCHITECTURE_NOTE).ok_or("no note names the architecture")?.1;
    let mut inner = Inner {
        architecture: hsa::architecture_in(target),
        data: DATA.map(|names| elf.content(names.2)),
        zeros: zeros.map_or(0, Section::size),
        zeros_alignment: zeros.map_or(0, |section| section.alignment),
        samplers: elf.content(SAMPLERS).to_vec(),
        sampler_offsets: elf.relocations(SAMPLER_RELOCATIONS).iter().map(|relocation| relocation.offset).collect(),
        ..Inner::default()
    };
    let (mut samplers, mut first_sampler) = (Vec::new(), None);
    for symbol in &symbols {
        if let Some(id) = symbol.name.strip_prefix(SAMPLER_PREFIX).and_then(|id| id.parse::<u64>().ok()) {
            first_sampler = first_sampler.or((id == 0).then_some(symbol.value));
            samplers.push(id);
        } else if let Some(name) = symbol.name.strip_prefix(KERNEL_PREFIX).and_then(|name| name.strip_suffix("_kernel"))
        {
            let bytes = slice(elf.content(CODE), symbol.value, symbol.size, &format!("the kernel {}", quoted(name)))?;
            budget.spend(bytes.len())?;
            let range = symbol.value as usize..symbol.value as usize + bytes.len();
            inner.kernels.push(inner::Kernel { name: name.to_owned(), range, samplers: std::mem::take(&mut samplers) });
        }
    }
    // Samplers that a source did not place have symbols that count from the end of the constants, before any padding.
    if let Some(value) = first_sampler.filter(|value| inner.sampler_offsets.first() != Some(value)) {
        let size = usize::try_from(value.wrapping_add(inner.sampler_count())).unwrap_or(usize::MAX);
        if let Some((constants, _)) =
            inner.data[CONSTANTS].split_at_checked(size).filter(|(_, rest)| rest.iter().all(|byte| *byte == 0))
        {
            (inner.data[CONSTANTS], inner.sampler_offsets) = (constants, Vec::new());
        }
    }
    let sections = DATA.map(|names| elf.find(names.2));
    for relocation in elf.relocations(CODE_RELOCATIONS) {
        let symbol = symbols.get(relocation.symbol).ok_or("a relocation has no symbol")?;
        slice(elf.content(CODE), relocation.offset, 4, "a relocation")?;
        let data = sections.iter().position(|section| *section == Some(symbol.section));
        let addend = relocation.addend.wrapping_add(symbol.value as i64);
        inner.relocations.extend(data.map(|symbol| Relocation { symbol, addend, ..relocation }));
    }
    Ok(inner)
}

impl Binary<'_> {
    /// The file does not state its driver's version, and the chip's number depends on that. This finds a pair that fits.
    fn find_platform(&self) -> Option<Platform> {
        let (notes, inner) = (self.inner_elf.as_ref().map(|elf| elf.content(".note")), &self.inner);
        let is_early = self.inner_elf.as_ref().is_some_and(|elf| elf.names != 1);
        let is_possible = |platform: &Platform| match platform.driver_version {
            ..INNER_FILE => notes.is_none(),
            version => {
                notes.is_some()
                    && is_early == (version < HINTS)
                    && driver::architecture(*platform)[0] == inner.architecture[0]
            }
        };
        let misfit = |platform: &Platform| {
            let name = format!("_kernel\0{}\0", driver::architecture_name(*platform));
            let has_name =
                |kernel: &&Kernel| kernel.description.metadata.windows(name.len()).any(|part| part == name.as_bytes());
            let is_noted = notes == Some(&driver::notes(*platform, inner.architecture));
            let first = self.kernels.iter().find(has_name);
            let has_xnack =
                first.is_some_and(|kernel| hsa::settings_of(&kernel.description.setup).is_on(".use_xnack_enabled"));
            let is_usual = driver::architecture(*platform) == inner.architecture;
            [is_noted, first.is_some(), is_usual, has_xnack == driver::enables_xnack(*platform)].map(|fits| !fits)
        };
        driver::platforms(self.outer.flags, self.outer.is_64).filter(is_possible).min_by_key(misfit)
    }

    /// `place` has the kernel's header, after its stub if it has one, and then its code.
    fn add_kernel(&mut self, parts: &Parts, name: &str, place: Range<usize>, samplers: Vec<u64>) {
        let bytes = &self.code[place.clone()];
        let stated = Some(number(bytes, 0, 4) as usize).filter(|size| self.inner_elf.is_none() && *size <= bytes.len());
        let (stub, rest) = bytes.split_at(stated.filter(|size| *size > 1).unwrap_or(0));
        let [metadata, isa_metadata] =
            [METADATA_PREFIX, ISA_PREFIX].map(|prefix| parts.get(&format!("{prefix}{name}{METADATA_SUFFIX}")).to_vec());
        let description =
            Description { metadata, setup: rest[..header_size(rest)].to_vec(), stub: stub.to_vec(), isa_metadata };
        let code = place.start + stub.len() + description.setup.len()..place.end;
        self.kernels.push(Kernel { name: name.to_owned(), description, code, samplers });
    }
}

fn read(bytes: &[u8]) -> Result<Binary<'_>, String> {
    let outer = Elf::read(bytes)?;
    let parts = Parts::read(&outer, &|name| {
        [OPTIONS, ACL_VERSION, METADATA_PREFIX, ISA_PREFIX].iter().any(|start| name.starts_with(start))
    })?;
    let (text, old_kernels) = (outer.content(TEXT), parts.named(ISA_PREFIX, BINARY_SUFFIX));
    let in_inner = |cause: String| format!("in the inner file, {cause}");
    let has_inner = old_kernels.is_empty()
        && (text.starts_with(&ELFMAG) || !parts.named(METADATA_PREFIX, METADATA_SUFFIX).is_empty());
    let inner_elf = has_inner.then(|| Elf::read(text)).transpose().map_err(in_inner)?;
    let inner = inner_elf.as_ref().map(read_inner).transpose().map_err(in_inner)?.unwrap_or_default();
    let (code, options, acl_version) =
        (inner_elf.as_ref().map_or(text, |elf| elf.content(CODE)), parts.get(OPTIONS), parts.get(ACL_VERSION));
    let mut binary = Binary {
        outer,
        inner_elf,
        inner,
        platform: Platform::default(),
        options,
        acl_version,
        code,
        kernels: Vec::new(),
    };
    let mut budget = Budget::for_size(bytes.len());
    for inner::Kernel { name, range, samplers } in binary.inner.kernels.clone() {
        budget.spend(parts.get(&format!("{METADATA_PREFIX}{name}{METADATA_SUFFIX}")).len())?;
        binary.add_kernel(&parts, &name, range, samplers);
    }
    for symbol in binary.outer.symbols(".symtab")? {
        if let Some(name) = symbol.name.strip_prefix(ISA_PREFIX).and_then(|name| name.strip_suffix(BINARY_SUFFIX)) {
            let size = slice(text, symbol.value, symbol.size, &format!("the kernel {}", quoted(name)))?.len();
            binary.add_kernel(&parts, name, symbol.value as usize..symbol.value as usize + size, Vec::new());
        }
    }
    let unknown = format!("it is for a GPU with the number {}, which opscope does not know", binary.outer.flags);
    binary.platform = binary.find_platform().ok_or(unknown)?;
    Ok(binary)
}

impl File for Binary<'_> {
    fn chip(&self) -> Option<Chip> {
        Some(self.platform.chip)
    }

    fn describe(&self, module: &mut Module) {
        let section = match &self.inner_elf {
            Some(inner) => {
                self.outer.describe("", module);
                inner.describe_with_code("inner/", CODE, module)
            }
            None => self.outer.describe_with_code("", TEXT, module),
        };
        let Some(section) = section else { return };
        for Kernel { name, description, code, .. } in &self.kernels {
            let resources =
                if description.setup.len() == hsa::SIZE { hsa::resources(&description.setup) } else { Vec::new() };
            module.kernels.push(opscope_source::Kernel { name: name.clone(), section, range: code.clone(), resources });
        }
        for &Relocation { offset, symbol, .. } in &self.inner.relocations {
            module.relocations.push(opscope_source::Relocation { section, offset, symbol: DATA[symbol].2.to_owned() });
        }
    }

    fn write_source(&self, text: &mut Text, form: Form) {
        self.write(text, form);
    }
}
