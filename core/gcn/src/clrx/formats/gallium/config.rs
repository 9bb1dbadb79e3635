//! A kernel's `.config`: the register values and the HSA header that it stands for, and the way back.

use super::{HSA_PREFIX, Kernel, argument};
use crate::clrx::Chip;
use crate::clrx::formats::hsa::{self, CONTROL_SIZE};
use crate::clrx::formats::registers::{self, ALWAYS_STATED, DEFAULT_FLOAT_MODE, RESOURCES, Registers};
use crate::clrx::formats::settings::{self, Setting, Settings, Shape, WORD, setting};
use crate::elf::{number, words};

/// Versions of LLVM from which spills are counted, and from which code starts with an HSA header.
pub const SPILL_COUNTS: u64 = 30900;
pub const HSA_HEADERS: u64 = 40000;
pub const USUAL_USER_SGPRS: u64 = 4;
pub const SPILLS: &[Setting] =
    &[setting(".spilledsgprs", Shape::Numbers, WORD), setting(".spilledvgprs", Shape::Numbers, WORD)];
/// The addresses and values of a kernel that gives none.
pub const USUAL_ENTRIES: [u64; 10] = [0xb848, 0xc_0000, 0xb84c, 0x1788, 0xb860, 0, 0, 0, 0, 0];
/// The scratch buffer's size for each work-item is a multiple of this.
const SCRATCH_UNIT: u64 = 16;

pub fn entry_count(llvm_version: u64) -> usize {
    if llvm_version < SPILL_COUNTS { 3 } else { 5 }
}

/// What a configuration is for.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub chip: Chip,
    pub llvm_version: u64,
    pub architecture: [u64; 3],
    pub used: Registers,
    pub control: &'a [u8],
}

fn rsrc(settings: &Settings, chip: Chip) -> [u64; 2] {
    let rsrc1 = registers::rsrc1(settings, settings.number(".sgprsnum"), settings.number(".vgprsnum"));
    [rsrc1, registers::rsrc2(settings) | registers::local_size_bits(chip, settings.number(".localsize"))]
}

/// The header's settings: counts and sizes for the header alone replace the others, and its modes add to them.
fn merged(plain: &Settings, own: &Settings) -> Settings {
    let mut settings = own.clone();
    for Setting { name, .. } in RESOURCES {
        let (one, other) = (plain.number(name), own.number(name));
        match *name {
            ".dims" => match (plain.values(name), own.values(name).unwrap_or_default()) {
                (Some(one), other) => settings.set_all(name, &[one[0] | other[0], one[1].max(other[1])]),
                (None, _) => settings.remove(name),
            },
            ".sgprsnum" | ".vgprsnum" | ".userdatanum" | ".localsize" | ".scratchbuffer" => {
                settings.default_to(name, &[one])
            }
            ".floatmode" => settings
                .set(name, [plain, own].iter().fold(0, |all, it| all | it.get(name).unwrap_or(DEFAULT_FLOAT_MODE))),
            ".priority" => settings.set(name, one.max(other)),
            _ => settings.set(name, one | other),
        }
    }
    settings
}

/// The kernel's entries in `.AMDGPU.config`, and its header, which is empty before LLVM 4.
/// The error says what the kernel does wrong.
pub fn describe(plain: &Settings, kernel: &Kernel, subject: Subject) -> Result<[Vec<u8>; 2], String> {
    let mut plain = plain.clone();
    let [_, sgprs, vgprs] = hsa::count_registers(&mut plain, &kernel.hsa, subject.used, subject.chip)?;
    plain.set(".sgprsnum", sgprs);
    plain.set(".vgprsnum", vgprs);
    let ([rsrc1, rsrc2], scratch) =
        (rsrc(&plain, subject.chip), plain.number(".scratchbuffer").div_ceil(SCRATCH_UNIT) << 12);
    let entries = [
        0xb848,
        rsrc1,
        0xb84c,
        rsrc2,
        0xb860,
        scratch,
        4,
        plain.number(".spilledsgprs"),
        8,
        plain.number(".spilledvgprs"),
    ];
    let entries = words(&entries[..2 * entry_count(subject.llvm_version)]);
    if subject.llvm_version < HSA_HEADERS {
        return Ok([entries, Vec::new()]);
    }
    let (mut settings, [major, minor, stepping]) = (merged(&plain, &kernel.hsa), subject.architecture);
    settings.default_to(".machine", &[1, major, minor, stepping]);
    settings.default_to(".kernarg_segment_size", &[argument::segment_size(&kernel.arguments)]);
    settings.default_to(".wavefront_sgpr_count", &[settings.number(".sgprsnum")]);
    settings.default_to(".workitem_vgpr_count", &[settings.number(".vgprsnum")]);
    Ok([entries, hsa::header(&settings, rsrc(&settings, subject.chip), subject.control)])
}

/// The settings that give these entries. Where the `header`'s exact counts and sizes round to the same, it takes those.
pub fn settings_of(entries: &[u8], header: &Settings, chip: Chip) -> Settings {
    let [rsrc1, rsrc2, scratch, sgprs, vgprs] = std::array::from_fn(|index| number(entries, 8 * index + 4, 4));
    let mut settings = registers::settings_of(rsrc1, rsrc2);
    let local_size =
        Some((rsrc2 >> 15 & 0x1ff) * registers::local_unit(chip)).filter(|size| *size <= 0x8000).unwrap_or(0);
    let found = [
        (".localsize", local_size),
        (".scratchbuffer", SCRATCH_UNIT * (scratch >> 12)),
        (".spilledsgprs", sgprs),
        (".spilledvgprs", vgprs),
    ];
    found.into_iter().for_each(|(name, value)| settings.set(name, value));
    registers::drop_local_size_bits(&mut settings, chip);
    for (name, unit) in [
        (".sgprsnum", 8),
        (".vgprsnum", 4),
        (".localsize", registers::local_unit(chip)),
        (".scratchbuffer", SCRATCH_UNIT),
    ] {
        if let Some(exact) =
            header.get(name).filter(|exact| exact.div_ceil(unit) == settings.number(name).div_ceil(unit))
        {
            settings.set(name, exact);
        }
    }
    settings
}

/// The lines under `.config` that give these entries and this header, if there are any.
pub fn recover(stored: [&[u8]; 2], kernel: &Kernel, subject: Subject) -> Option<Vec<String>> {
    let [entries, header] = stored;
    let mut own = if header.is_empty() { Settings::default() } else { hsa::settings_of(header) };
    registers::drop_local_size_bits(&mut own, subject.chip);
    let subject = Subject { control: header.get(CONTROL_SIZE..).unwrap_or_default(), ..subject };
    let is_right = |plain: &Settings, own: &Settings| {
        let (mut plain, kernel) = (plain.clone(), Kernel { hsa: own.clone(), ..kernel.clone() });
        if header.is_empty() {
            plain.default_to(".userdatanum", &[USUAL_USER_SGPRS]);
        }
        describe(&plain, &kernel, subject).is_ok_and(|made| made == stored)
    };
    let (mut plain, tables) = (settings_of(entries, &own, subject.chip), [RESOURCES, hsa::HEADER]);
    own.reduce(&tables, &[], &|own| is_right(&plain, own)).then_some(())?;
    plain.reduce(&[RESOURCES, SPILLS], ALWAYS_STATED, &|plain| is_right(plain, &own)).then_some(())?;
    let for_header = |line: String| match settings::find(RESOURCES, line.split(' ').next().unwrap_or_default()) {
        Some(_) => format!("{HSA_PREFIX}{}", &line[1..]),
        None => line,
    };
    Some(plain.lines(&[RESOURCES, SPILLS]).into_iter().chain(own.lines(&tables).into_iter().map(for_header)).collect())
}
