//! Reads ELF cubins. Each function has a section `.text.NAME`, and its resources in sections named after it.

use crate::control::read_instruction;
use object::elf::{FileHeader32, FileHeader64, SHF_EXECINSTR, SHT_SYMTAB, STT_SECTION};
use object::read::elf::{FileHeader, Rel, Rela, SectionHeader, Sym};
use object::{LittleEndian as Le, SymbolIndex};
use opscope_encoding::{Bits, bits};
use opscope_model::{Diagnostic, limits};
use opscope_source::{Kernel, Module, Relocation, Section, Symbol};
use std::collections::BTreeMap;

const EM_CUDA: [u8; 2] = 190_u16.to_le_bytes();
const FATBIN_MAGIC: [u8; 4] = 0xba55_ed50_u32.to_le_bytes();
/// From this ELF ABI version on, the target is in the second byte of the flags.
const NEW_ABI: u8 = 8;
const EIATTR_PARAM_CBANK: u8 = 0x0a;
const EIATTR_KPARAM_INFO: u8 = 0x17;
const EIATTR_MIN_STACK_SIZE: u8 = 0x12;
const EIATTR_CBANK_PARAM_SIZE: u8 = 0x19;
pub const EIATTR_INDIRECT_BRANCH_TARGETS: u8 = 0x34;
pub const EIFMT_SVAL: u8 = 4;
/// The top 12 bits of the instruction.
pub const BRX: u64 = 0xe25;
/// In the `sh_info` of a section of code.
pub const SYMBOL_INDEX: Bits = bits(0, 23);
pub const REGISTER_COUNT: Bits = bits(24, 31);
/// In its `sh_flags`.
pub const BARRIER_COUNT: Bits = bits(20, 26);

pub fn open(bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
    if bytes.starts_with(&FATBIN_MAGIC) {
        let note = "`cuobjdump -xelf all FILE` takes the cubins out of it".to_owned();
        return Some(Err(Diagnostic::error("this is a fat binary, not a cubin").with_notes([note])));
    }
    if !bytes.starts_with(b"\x7fELF") || bytes.get(18..20) != Some(&EM_CUDA) {
        return None;
    }
    let module =
        if bytes.get(4) == Some(&1) { read::<FileHeader32<Le>>(bytes) } else { read::<FileHeader64<Le>>(bytes) };
    Some(module.map_err(|cause| Diagnostic::error(format!("this cubin is damaged: {cause}"))))
}

#[inline(never)]
fn read<Elf: FileHeader<Endian = Le>>(bytes: &[u8]) -> Result<Module, Box<dyn std::error::Error>> {
    let header = Elf::parse(bytes)?;
    let sm = header.e_flags(Le) >> if header.e_ident().abi_version >= NEW_ABI { 8 } else { 0 } & 0xff;
    let mut module = Module { format: "cubin", target: Some(format!("sm_{sm}")), ..Module::default() };
    let sections = header.sections(Le, bytes)?;
    let symbols = sections.symbols(Le, bytes, SHT_SYMTAB)?;
    // Sections and names may overlap, so a small file could otherwise claim any amount of memory.
    let mut budget = limits::INPUT_BYTES.min(bytes.len().saturating_mul(16));
    let mut copy = |data: &[u8]| {
        budget = budget.checked_sub(data.len() + 1).ok_or("its parts add up to far more than the file holds")?;
        Ok::<_, &str>(data.to_vec())
    };
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();

    let mut by_name = BTreeMap::new();
    for section in sections.iter() {
        let name = text(copy(sections.section_name(Le, section)?)?);
        let is_code = section.sh_flags(Le).into() & u64::from(SHF_EXECINSTR) != 0;
        let is_read = is_code || name.starts_with(".nv.info.");
        let (stored, unstored) =
            if is_read { (copy(section.data(Le, bytes)?)?, 0) } else { (Vec::new(), section.sh_size(Le).into()) };
        by_name.insert(name.clone(), section);
        module.sections.push(Section { name, is_code, base: 0, bytes: stored, unstored });

        let plain = section.rel(Le, bytes)?.map_or(&[][..], |(entries, _)| entries);
        let added = section.rela(Le, bytes)?.map_or(&[][..], |(entries, _)| entries);
        let plain = plain.iter().map(|entry| (entry.r_offset(Le).into(), entry.r_sym(Le)));
        for (offset, index) in
            plain.chain(added.iter().map(|entry| (entry.r_offset(Le).into(), entry.r_sym(Le, false))))
        {
            let Ok(symbol) = symbols.symbol(SymbolIndex(index as usize)) else { continue };
            let symbol = text(copy(symbols.symbol_name(Le, symbol)?)?);
            module.relocations.push(Relocation { section: section.sh_info(Le) as usize, offset, symbol });
        }
    }
    for symbol in symbols.iter().filter(|symbol| symbol.st_type() != STT_SECTION && symbol.st_name(Le) != 0) {
        let section = Some(usize::from(symbol.st_shndx(Le))).filter(|index| (1..sections.len()).contains(index));
        let name = text(copy(symbols.symbol_name(Le, symbol)?)?);
        module.symbols.push(Symbol { name, section, value: symbol.st_value(Le).into() });
    }

    let data = |name: &str| by_name.get(name).and_then(|section| section.data(Le, bytes).ok()).unwrap_or(&[]);
    let stacks: BTreeMap<u32, u32> =
        attributes(data(".nv.info"), EIATTR_MIN_STACK_SIZE).filter_map(two_words).collect();
    for (index, (section, header)) in
        module.sections.iter().zip(sections.iter()).enumerate().filter(|(_, (each, _))| each.is_code)
    {
        let name = section.name.strip_prefix(".text.").unwrap_or(&section.name);
        let size_of =
            |prefix: &str| by_name.get(&format!("{prefix}.{name}")).map_or(0, |section| section.sh_size(Le).into());
        let parameters = attributes(data(&format!(".nv.info.{name}")), EIATTR_CBANK_PARAM_SIZE).next();
        let (info, flags): (u32, u64) = (header.sh_info(Le), header.sh_flags(Le).into());
        let resources = vec![
            ("registers", REGISTER_COUNT.get(info.into())),
            ("barriers", BARRIER_COUNT.get(flags.into())),
            ("bytes of shared memory", size_of(".nv.shared")),
            ("bytes of stack", stacks.get(&(SYMBOL_INDEX.get(info.into()) as u32)).copied().unwrap_or(0).into()),
            (
                "bytes of parameters",
                parameters.and_then(|value| value.try_into().ok()).map_or(0, u16::from_le_bytes).into(),
            ),
            ("bytes in constant bank 0", size_of(".nv.constant0")),
        ];
        module.kernels.push(Kernel { name: name.to_owned(), section: index, range: 0..section.bytes.len(), resources });
    }
    Ok(module)
}

fn info_of<'a>(module: &'a Module, kernel: &Kernel) -> &'a [u8] {
    let info = module.sections.iter().find(|section| section.name.strip_prefix(".nv.info.") == Some(&kernel.name));
    info.map_or(&[], |section| &section.bytes)
}

/// A branch to one of several places.
#[derive(Clone)]
pub struct Indirect {
    pub address: u64,
    pub targets: Vec<u64>,
}

/// The kernel's `BRX` instructions that have a table.
pub fn jump_tables(module: &Module, kernel: &Kernel) -> Vec<Indirect> {
    let (code, mut tables) = (&module.sections[kernel.section].bytes, Vec::new());
    for record in attributes(info_of(module, kernel), EIATTR_INDIRECT_BRANCH_TARGETS).map(words) {
        let mut rest = &record[..];
        while let [address, _, count, more @ ..] = rest
            && let Some((targets, more)) = more.split_at_checked(*count as usize)
        {
            let is_table = read_instruction(code, *address as usize) as u64 >> 52 == BRX && !targets.is_empty();
            tables.extend(is_table.then(|| Indirect { address: *address, targets: targets.to_vec() }));
            rest = more;
        }
    }
    tables
}

/// A label for each target, by its first entry in the tables, so that a source says where the cases went.
pub fn case_labels(kernel: &Kernel, tables: &[Indirect]) -> BTreeMap<u64, String> {
    let name = kernel.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut labels = BTreeMap::new();
    for (entry, target) in tables.iter().flat_map(|table| &table.targets).enumerate() {
        labels.entry(*target).or_insert_with(|| format!("CASE{entry}_{name:.4096}"));
    }
    labels
}

/// A kernel's parameter in constant bank 0.
pub struct Parameter {
    pub address: u64,
    pub size: u64,
    /// That of what it points to, or 0.
    pub alignment: u64,
}

/// A kernel's parameters by their numbers.
pub fn parameters(module: &Module, kernel: &Kernel) -> BTreeMap<u32, Parameter> {
    let info = info_of(module, kernel);
    let first = attributes(info, EIATTR_PARAM_CBANK).find_map(two_words).map_or(0, |(_, bank)| bank & 0xffff);
    let parameter = |value: &[u8]| {
        let (place, shape) = two_words(value.get(4..)?)?;
        let alignment = if shape & 0x400 == 0 { 0 } else { 1_u64.unbounded_shl(shape & 0xff) };
        Some((
            place & 0xffff,
            Parameter { address: (first + (place >> 16)).into(), size: (shape >> 18).into(), alignment },
        ))
    };
    attributes(info, EIATTR_KPARAM_INFO).filter_map(parameter).collect()
}

/// A record of an `.nv.info` section: a format, an attribute and two bytes, which are its value or the length of
/// the value that follows.
pub struct Record<'a> {
    pub attribute: u8,
    pub value: &'a [u8],
    pub whole: &'a [u8],
}

pub fn records(mut data: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let &[format, attribute, low, high] = data.first_chunk()?;
        let length = if format == EIFMT_SVAL { u16::from_le_bytes([low, high]).into() } else { 0 };
        let (whole, rest) = data.split_at_checked(4 + length)?;
        data = rest;
        Some(Record { attribute, value: &whole[if format == EIFMT_SVAL { 4 } else { 2 }..], whole })
    })
}

fn attributes(data: &[u8], wanted: u8) -> impl Iterator<Item = &[u8]> {
    records(data).filter(move |record| record.attribute == wanted).map(|record| record.value)
}

/// A symbol's index and its value.
pub fn two_words(value: &[u8]) -> Option<(u32, u32)> {
    let (first, second) = value.split_first_chunk()?;
    Some((u32::from_le_bytes(*first), u32::from_le_bytes(*second.first_chunk()?)))
}

pub fn words(value: &[u8]) -> Vec<u64> {
    value.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word).into()).collect()
}
