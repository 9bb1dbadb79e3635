//! Reads ELF cubins. Each function has a section `.text.NAME`, and its resources in sections named after it.

pub mod info;

use info::{parameter_bytes, stack_sizes};
use object::elf::{FileHeader32, FileHeader64, SHF_EXECINSTR, SHT_SYMTAB, STT_SECTION};
use object::read::elf::{FileHeader, Rel, Rela, SectionHeader, Sym};
use object::{LittleEndian as Le, SymbolIndex};
use opscope_encoding::{Bits, bits};
use opscope_family::Budget;
use opscope_model::Diagnostic;
use opscope_source::{Kernel, Module, Relocation, Section, Symbol};
use std::collections::BTreeMap;

const EM_CUDA: [u8; 2] = 190_u16.to_le_bytes();
const FATBIN_MAGIC: [u8; 4] = 0xba55_ed50_u32.to_le_bytes();
/// From this ELF ABI version on, the target is in the second byte of the flags.
const NEW_ABI: u8 = 8;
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
    let mut budget = Budget::for_copies_of(bytes);

    let mut by_name = BTreeMap::new();
    for section in sections.iter() {
        let name = budget.copy_name(sections.section_name(Le, section)?)?;
        let is_code = section.sh_flags(Le).into() & u64::from(SHF_EXECINSTR) != 0;
        let is_read = is_code || name.starts_with(".nv.info.");
        let (stored, unstored) = if is_read {
            (budget.copy(section.data(Le, bytes)?)?, 0)
        } else {
            (Vec::new(), section.sh_size(Le).into())
        };
        by_name.insert(name.clone(), section);
        module.sections.push(Section { name, is_code, base: 0, bytes: stored, unstored });

        let plain = section.rel(Le, bytes)?.map_or(&[][..], |(entries, _)| entries);
        let added = section.rela(Le, bytes)?.map_or(&[][..], |(entries, _)| entries);
        let plain = plain.iter().map(|entry| (entry.r_offset(Le).into(), entry.r_sym(Le)));
        for (offset, index) in
            plain.chain(added.iter().map(|entry| (entry.r_offset(Le).into(), entry.r_sym(Le, false))))
        {
            let Ok(symbol) = symbols.symbol(SymbolIndex(index as usize)) else { continue };
            let symbol = budget.copy_name(symbols.symbol_name(Le, symbol)?)?;
            module.relocations.push(Relocation { section: section.sh_info(Le) as usize, offset, symbol });
        }
    }
    for symbol in symbols.iter().filter(|symbol| symbol.st_type() != STT_SECTION && symbol.st_name(Le) != 0) {
        let section = Some(usize::from(symbol.st_shndx(Le))).filter(|index| (1..sections.len()).contains(index));
        let name = budget.copy_name(symbols.symbol_name(Le, symbol)?)?;
        module.symbols.push(Symbol { name, section, value: symbol.st_value(Le).into() });
    }

    let data = |name: &str| by_name.get(name).and_then(|section| section.data(Le, bytes).ok()).unwrap_or(&[]);
    let stacks = stack_sizes(data(".nv.info"));
    for (index, (section, header)) in
        module.sections.iter().zip(sections.iter()).enumerate().filter(|(_, (each, _))| each.is_code)
    {
        let name = section.name.strip_prefix(".text.").unwrap_or(&section.name);
        let size_of =
            |prefix: &str| by_name.get(&format!("{prefix}.{name}")).map_or(0, |section| section.sh_size(Le).into());

        let (info, flags): (u32, u64) = (header.sh_info(Le), header.sh_flags(Le).into());
        let resources = vec![
            ("registers", REGISTER_COUNT.get(info.into())),
            ("barriers", BARRIER_COUNT.get(flags.into())),
            ("bytes of shared memory", size_of(".nv.shared")),
            ("bytes of stack", stacks.get(&(SYMBOL_INDEX.get(info.into()) as u32)).copied().unwrap_or(0).into()),
            ("bytes of parameters", parameter_bytes(data(&format!(".nv.info.{name}"))).into()),
            ("bytes in constant bank 0", size_of(".nv.constant0")),
        ];
        module.kernels.push(Kernel { name: name.to_owned(), section: index, range: 0..section.bytes.len(), resources });
    }
    Ok(module)
}
