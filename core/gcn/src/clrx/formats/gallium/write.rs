//! Writes a Gallium binary.

use super::Gallium;
use super::config::{self, Subject, USUAL_ENTRIES};
use crate::clrx::formats::hsa;
use crate::clrx::formats::program::{self, CONFIG, Context, Owner};
use crate::elf::*;
use opscope_source::{AddressPart, Problem, Span};
use std::collections::BTreeMap;

/// The version of Mesa from which the ELF file names its machine, and its section has another type.
pub const NAMED_MACHINE: u64 = 170000;
pub const EXECUTABLE: u64 = 2;
pub const ENTRIES: &str = ".AMDGPU.config";
pub const RELOCATIONS: &str = ".rel.text";
pub const STACK_NOTE: &str = ".note.GNU-stack";
/// The low and the high half of the scratch buffer's address.
pub const SCRATCH_SYMBOLS: [&str; 2] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"];
const SCRATCH_RELOCATION: u32 = 0x81;

fn elf_file(context: &Context, code: Vec<u8>, entries: Vec<u8>, kernels: Vec<Symbol>) -> Result<Vec<u8>, String> {
    let (platform, data) = (context.program.platform, context.bytes(Owner::Main, ".rodata"));
    let (os_abi, machine) = if platform.driver_version >= NAMED_MACHINE { (0x40, EM_AMDGPU) } else { (0, 0) };
    let (mut elf, alignment) =
        (Elf { os_abi, ..Elf::new(platform.is_64, ET_REL, machine) }, if platform.is_64 { 8 } else { 4 });
    let is_relocated = !context.program.relocations.is_empty();
    // Each of these has a symbol. The table of names follows them, and then that of symbols.
    let count = 6 + usize::from(data.is_some()) + usize::from(is_relocated);

    let mut symbols =
        vec![Symbol { name: "EndOfTextLabel".to_owned(), value: code.len() as u64, section: 1, ..Symbol::default() }];
    symbols.extend((1..=count).map(|section| Symbol { kind: STT_SECTION, section, ..Symbol::default() }));
    elf.add(Section::new(".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 256, code));
    if is_relocated {
        let relocation = |it: &program::Relocation| {
            let symbol = symbols.len() + 1 + usize::from(it.target.part == AddressPart::High);
            Relocation { offset: it.offset as u64, symbol, kind: SCRATCH_RELOCATION, addend: 0 }
        };
        let relocations: Vec<Relocation> = context.program.relocations.iter().map(relocation).collect();
        elf.add(Section { alignment, ..elf.relocation_table(RELOCATIONS, &relocations, count + 2, 1) });
        symbols.extend(SCRATCH_SYMBOLS.map(|name| Symbol {
            name: name.to_owned(),
            binding: STB_GLOBAL,
            ..Symbol::default()
        }));
    }
    symbols.extend(kernels);
    elf.add(Section::new(".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 4, Vec::new()));
    elf.add(Section::new(".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE, 4, Vec::new()));
    elf.add(Section::new(ENTRIES, SHT_PROGBITS, 0, 1, entries));
    elf.sections.extend(data.map(|data| Section::new(".rodata", SHT_PROGBITS, SHF_ALLOC, 4, data)));
    elf.add(context.comment());
    elf.add(Section::new(STACK_NOTE, SHT_PROGBITS, 0, 1, Vec::new()));
    elf.names = elf.add(Section::new(".shstrtab", SHT_STRTAB, 0, 1, Vec::new()));
    elf.table_after = elf.sections.len();
    let (table, names) = elf.symbol_table(&symbols, count + 3);
    elf.sections.extend([Section { alignment, ..table }, Section::new(".strtab", SHT_STRTAB, 0, 1, names)]);
    elf.sections.extend(context.extra_sections(Owner::Main));
    elf.file()
}

pub fn file(format: &Gallium, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
    let ranges = context.place_shared_kernels()?;
    let (context, platform, llvm_version) = (&*context, context.program.platform, format.llvm_version);
    let architecture = context.program.architecture(hsa::machine(platform.chip));
    let (mut code, mut entries, mut symbols) = (context.content(0).to_vec(), Vec::new(), Vec::new());
    let mut by_name = BTreeMap::new();
    by_name.extend(context.program.kernels.iter().map(|kernel| kernel.name.clone()).zip(0_usize..));
    let mut file = words(&[by_name.len() as u64]);
    for (name, index) in by_name {
        let (shared, kernel, start) = (&context.program.kernels[index], &format.kernels[index], ranges[index].start);
        if start == code.len() {
            return Err(context.kernel_error(index, "has no code after its label"));
        } else if context.program.find(Owner::Kernel(index), CONFIG).is_some() {
            let subject = Subject {
                chip: platform.chip,
                llvm_version,
                architecture,
                used: shared.registers,
                control: context.control_directive(index)?,
            };
            let [own, header] =
                config::describe(&shared.settings, kernel, subject).map_err(|it| context.kernel_error(index, &it))?;
            context.put_header(index, &header, &mut code[start..])?;
            entries.extend(own);
        } else {
            let all = kernel.entries.iter().chain(&USUAL_ENTRIES[kernel.entries.len()..]);
            entries.extend(words(&all.copied().take(2 * config::entry_count(llvm_version)).collect::<Vec<u64>>()));
        }
        let (place, arguments) = ([0, start as u64, kernel.arguments.len() as u64], kernel.arguments.as_flattened());
        file.extend([&words(&[name.len() as u64]), name.as_bytes(), &words(&place), &words(arguments)].concat());
        symbols.push(Symbol { name, value: start as u64, binding: STB_GLOBAL, section: 1, ..Symbol::default() });
    }
    let elf = elf_file(context, code, entries, symbols).map_err(|message| Problem::error(whole, message))?;
    let (kind, size) = (if platform.driver_version >= NAMED_MACHINE { EXECUTABLE } else { 0 }, elf.len() as u64);
    Ok([file, words(&[1, 0, kind, size, size + 4, size]), elf].concat())
}
