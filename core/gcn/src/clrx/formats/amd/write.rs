//! Writes a Catalyst binary.

use super::config::{Description, Platform, UAV_CONSTANTS};
use super::{Catalyst, GLOBAL_DATA, HEADER, NOTE, metadata, notes};
use crate::clrx::Chip::{self, *};
use crate::clrx::formats::opencl::METADATA;
use crate::clrx::formats::opencl::outer::{COMMENT, Outer, RODATA, TEXT};
use crate::clrx::formats::program::{Context, Owner, Role};
use crate::clrx::formats::registers;
use crate::elf::*;
use opscope_source::{Problem, Span};
use std::collections::BTreeSet;

/// Each chip's number in the outer file and in a kernel's. The code names of three chips come last.
#[rustfmt::skip]
pub const MACHINES: [(Chip, u16, u8); 22] = [
    (Tahiti, 0x3fd, 0x1a), (Pitcairn, 0x3fe, 0x1b), (CapeVerde, 0x3ff, 0x1c), (Oland, 0x402, 0x20),
    (Bonaire, 0x403, 0x21), (Spectre, 0x404, 0x22), (Spooky, 0x405, 0x23), (Kalindi, 0x406, 0x24),
    (Hainan, 0x407, 0x25), (Hawaii, 0x408, 0x27), (Iceland, 0x409, 0x29), (Tonga, 0x40a, 0x2a), (Mullins, 0x40b, 0x2b),
    (Fiji, 0x40c, 0x2d), (Carrizo, 0x40d, 0x2e), (Ellesmere, 0x40e, 0x2f), (Baffin, 0x40f, 0x2c), (Stoney, 0x411, 0x31),
    (Gfx804, 0x412, 0x32), (Horse, 0x40e, 0x2f), (Goose, 0x40f, 0x2c), (Dummy, 0x411, 0x31),
];

pub const OPTIONS: &str = "__OpenCL_compile_options";
pub const PREFIX: &str = "__OpenCL_";
/// A kernel's `.data` is this many zeros unless the source gives one.
pub const USUAL_DATA_SIZE: usize = 4736;
/// The version that a driver has if it does not say.
const NEWEST: u64 = 99_999_909;
const FIRST_KERNEL_NUMBER: u64 = 1024;
const PT_CAL_ENCODINGS: u32 = 0x7000_0002;
const ENCODING_SIZE: usize = 20;
/// Where the notes start in a kernel's file that has no extra sections. It is stated in any case.
const USUAL_NOTES_OFFSET: u64 = 0x1c0;

pub fn driver_info(version: u64) -> String {
    format!("@(#) OpenCL 1.2 AMD-APP ({0}.{1}).  Driver version: {0}.{1} (VM)", version / 100, version % 100)
}

pub fn driver_version(info: &[u8]) -> u64 {
    let stated = || {
        let text = String::from_utf8_lossy(info);
        let mut numbers = text.split_once("AMD-APP")?.1.get(2..)?.split(|c: char| !c.is_ascii_digit());
        let mut number = || numbers.next()?.parse::<u32>().ok().map(u64::from);
        Some(100 * number()? + number()?)
    };
    stated().unwrap_or(NEWEST)
}

pub fn global_symbol(version: u64) -> &'static str {
    if version < UAV_CONSTANTS { "__OpenCL_2_global" } else { "__OpenCL_0_global" }
}

/// The numbers that kernels with their own metadata have taken.
fn taken_numbers(context: &Context) -> BTreeSet<u64> {
    let mut taken = BTreeSet::new();
    for bytes in (0..context.program.kernels.len()).filter_map(|index| context.bytes(Owner::Kernel(index), METADATA)) {
        for fields in metadata::lines(&String::from_utf8_lossy(bytes)) {
            if let ["uniqueid", number] | ["function", _, number, ..] = fields[..] {
                taken.extend(number.parse::<u64>());
            }
        }
    }
    taken
}

fn raw_description(context: &Context, index: usize) -> Result<Description, Problem> {
    let needed = |name: &str| {
        let bytes = context.bytes(Owner::Kernel(index), name).filter(|bytes| !bytes.is_empty()).map(<[u8]>::to_vec);
        bytes.ok_or_else(|| context.kernel_error(index, &format!("needs a `.config`, or else a `{name}`")))
    };
    let own = context.program.sections_of(Owner::Kernel(index)).into_iter();
    let notes = own.filter(|(_, section)| section.role == Role::Data && section.name.starts_with(NOTE));
    let notes = notes.map(|(index, section)| (section.kind, context.content(index).to_vec())).collect();
    Ok(Description { metadata: needed(METADATA)?, header: needed(HEADER)?, notes })
}

fn kernel_file(context: &Context, index: usize, machine: u8, notes: Vec<u8>) -> Result<Vec<u8>, String> {
    let mut elf = Elf { os_abi: 0x64, abi_version: 1, flags: 1, table_after: 2, ..Elf::new(false, ET_EXEC, 0x7d) };
    let [code, data] = [TEXT, ".data"].map(|name| context.bytes(Owner::Kernel(index), name));
    let notes_size = notes.len() as u64;
    elf.add(Section { gap: vec![0; ENCODING_SIZE], ..Section::new(".shstrtab", SHT_STRTAB, 0, 0, Vec::new()) });
    elf.add(Section { gap: notes, ..Section::new(TEXT, SHT_PROGBITS, 0, 0, code.unwrap_or_default()) });
    let (entry_size, data) =
        (data.map_or(0, |data| data.len() as u64), data.map_or(vec![0; USUAL_DATA_SIZE], <[u8]>::to_vec));
    elf.add(Section { entry_size, ..Section::new(".data", SHT_PROGBITS, 0, 0, data) });
    elf.add(Section { info: 1, alignment: 0, ..elf.symbol_table(&[], 5).0 });
    elf.add(Section::new(".strtab", SHT_STRTAB, 0, 0, vec![0; 2]));
    elf.sections.extend(context.extra_sections(Owner::Kernel(index)));
    elf.segments = vec![Segment::default(); 3];
    let size = elf.place();

    let end = |index: usize| elf.sections[index].offset + elf.sections[index].size();
    let (names, code) = (elf.sections[1].offset, elf.sections[2].offset);
    let segment = |kind: u32, offset: u64, file_size: u64| Segment { kind, offset, file_size, ..Segment::default() };
    elf.segments = vec![
        segment(PT_CAL_ENCODINGS, names - ENCODING_SIZE as u64, ENCODING_SIZE as u64),
        segment(PT_NOTE, code - notes_size, notes_size),
        Segment { size: end(5) - code, ..segment(PT_LOAD, code, end(5) - code) },
    ];
    // The two tables of names count the padding after them as their own.
    let padding = (elf.table_offset - end(1), elf.sections.get(6).map_or(0, |next| next.offset - end(5)));
    (elf.sections[1].unstored, elf.sections[5].unstored) = padding;
    elf.sections[1].gap = words(&[machine.into(), 4, USUAL_NOTES_OFFSET, size - USUAL_NOTES_OFFSET, 0]);
    elf.file()
}

pub fn file(catalyst: &mut Catalyst, context: &mut Context, whole: Span) -> Result<Vec<u8>, Problem> {
    let (chosen, count) = (context.program.platform, context.program.kernels.len());
    for index in 0..count {
        if let Some(section) = context.program.find(Owner::Kernel(index), TEXT) {
            context.place_kernel(index, section, 0..context.content(section).len());
        }
    }
    let global_size = context.bytes(Owner::Main, GLOBAL_DATA).map_or(0, <[u8]>::len);
    if count == 0 && global_size > 0 {
        context
            .assembler
            .report(Problem::warning(whole, "with no kernel, the file leaves out this source's code and data"));
    }
    let error = |message: String| Problem::error(whole, message);
    let &(_, outer_machine, machine) = MACHINES.iter().find(|row| row.0 == chosen.chip).ok_or_else(|| {
        error(format!("Catalyst binaries end with GCN 1.2: for {}, use `.amdcl2` or `.rocm`", chosen.chip.name()))
    })?;
    let (info, version) = match (&catalyst.driver_info[..], chosen.driver_version) {
        ([], version) => (driver_info(version).into_bytes(), version),
        (info, 0) => (info.to_vec(), driver_version(info)),
        _ => {
            let message =
                "`.driver_info` and `.driver_version` cancel out: the file names no driver, and is for the newest";
            context.assembler.report(Problem::warning(whole, message));
            (Vec::new(), NEWEST)
        }
    };
    let (platform, context) = (Platform { chip: chosen.chip, is_64: chosen.is_64, version, global_size }, &*context);

    let mut outer =
        Outer::new(chosen.is_64, outer_machine, if count == 0 { &[COMMENT] } else { &[RODATA, TEXT, COMMENT] });
    outer.append(COMMENT, if catalyst.compile_options.is_empty() { "" } else { OPTIONS }, &catalyst.compile_options);
    outer.append(COMMENT, "", &info);
    if global_size > 0 {
        let (name, size) = (global_symbol(version).to_owned(), global_size as u64);
        outer.append(RODATA, "", context.bytes(Owner::Main, GLOBAL_DATA).unwrap_or_default());
        outer.symbols.push(Symbol { name, size, kind: STT_OBJECT, section: 4, ..Symbol::default() });
    }
    let taken = taken_numbers(context);
    let mut numbers = (FIRST_KERNEL_NUMBER..).filter(|number| !taken.contains(number));
    for (index, (kernel, config)) in context.program.kernels.iter().zip(&mut catalyst.configs).enumerate() {
        let description = if context.is_configured(index) {
            config.settings = kernel.settings.clone();
            let [sgprs, vgprs] = registers::needed(&config.settings, config.user_sgprs(), kernel.registers);
            // Without `.dims`, the work-item's id is not counted.
            let vgprs = config.settings.get(".dims").map_or(kernel.registers.vgprs.into(), |_| vgprs);
            config.settings.default_to(".sgprsnum", &[sgprs.min(registers::most_sgprs(platform.chip) - 2)]);
            config.settings.default_to(".vgprsnum", &[vgprs]);
            let plan = config.plan(platform).map_err(|predicate| context.kernel_error(index, &predicate))?;
            plan.describe(&kernel.name, numbers.next().unwrap_or_default())
        } else {
            raw_description(context, index)?
        };
        let file = kernel_file(context, index, machine, notes::file_form(&description.notes)).map_err(error)?;
        outer.append(RODATA, &format!("{PREFIX}{}_metadata", kernel.name), &description.metadata);
        outer.append(TEXT, &format!("{PREFIX}{}_kernel", kernel.name), &file);
        outer.append(RODATA, &format!("{PREFIX}{}_header", kernel.name), &description.header);
    }
    outer.file(context.extra_sections(Owner::Main)).map_err(error)
}
