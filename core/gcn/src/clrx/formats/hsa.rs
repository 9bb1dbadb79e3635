//! The 256 bytes before an HSA kernel's code, `amd_kernel_code_t`.

use super::program::{Context, Owner, Role};
use super::pseudo_op::PseudoOp;
use super::registers::{self, FLAT_SCRATCH, LOCAL_SIZE, Registers, SCRATCH, VCC, XNACK_MASK};
use super::settings::{Setting, Settings, Shape, bytes, setting};
use crate::clrx::Chip::{self, *};
use crate::elf::{number, words};
use opscope_model::wording::count;
use opscope_source::Problem;

pub const SIZE: usize = 256;
/// The name of the section whose bytes are the header's second half.
pub const CONTROL: &str = ".control_directive";
pub const CONTROL_SIZE: usize = 128;
/// The type of a symbol at a kernel's header.
pub const STT_KERNEL: u8 = 10;
/// The kind of note that names the architecture.
pub const ARCHITECTURE_NOTE: u32 = 3;
/// What `.default_hsa_features` turns on in Gallium and ROCm.
pub const USUAL_FEATURES: [&str; 5] = [
    ".use_private_segment_buffer",
    ".use_dispatch_ptr",
    ".use_kernarg_segment_ptr",
    ".use_ptr64",
    ".private_elem_size",
];
const RSRC_OFFSET: usize = 48;

/// The first bit of `kernel_code_properties`.
pub const PROPERTIES: u16 = 8 * 56;
const ALIGNMENT: Shape = Shape::Power { least: 4, most: 63, bias: 0 };

/// `.localsize` and `.scratchbuffer` are in [`registers::RESOURCES`] too; here they have places and their HSA names.
pub const HEADER: &[Setting] = &[
    setting(".codeversion", Shape::Numbers, &[bytes(0, 4), bytes(4, 4)]),
    setting(".machine", Shape::Numbers, &[bytes(8, 2), bytes(10, 2), bytes(12, 2), bytes(14, 2)]),
    setting(".kernel_code_entry_offset", Shape::Bits, &[bytes(16, 8)]),
    setting(".kernel_code_prefetch_offset", Shape::Bits, &[bytes(24, 8)]),
    setting(".kernel_code_prefetch_size", Shape::Numbers, &[bytes(32, 8)]),
    setting(".max_scratch_backing_memory", Shape::Numbers, &[bytes(40, 8)]),
    setting(".use_private_segment_buffer", Shape::Flag, &[(PROPERTIES, 1)]),
    setting(".use_dispatch_ptr", Shape::Flag, &[(PROPERTIES + 1, 1)]),
    setting(".use_queue_ptr", Shape::Flag, &[(PROPERTIES + 2, 1)]),
    setting(".use_kernarg_segment_ptr", Shape::Flag, &[(PROPERTIES + 3, 1)]),
    setting(".use_dispatch_id", Shape::Flag, &[(PROPERTIES + 4, 1)]),
    setting(".use_flat_scratch_init", Shape::Flag, &[(PROPERTIES + 5, 1)]),
    setting(".use_private_segment_size", Shape::Flag, &[(PROPERTIES + 6, 1)]),
    setting(".use_grid_workgroup_count", Shape::Axes, &[(PROPERTIES + 7, 3)]),
    setting(".use_ordered_append_gds", Shape::Flag, &[(PROPERTIES + 16, 1)]),
    setting(".private_elem_size", Shape::Power { least: 1, most: 4, bias: 1 }, &[(PROPERTIES + 17, 2)]),
    setting(".use_ptr64", Shape::Flag, &[(PROPERTIES + 19, 1)]),
    setting(".use_dynamic_call_stack", Shape::Flag, &[(PROPERTIES + 20, 1)]),
    setting(".use_debug_enabled", Shape::Flag, &[(PROPERTIES + 21, 1)]),
    setting(".use_xnack_enabled", Shape::Flag, &[(PROPERTIES + 22, 1)]),
    Setting { places: &[bytes(60, 4)], ..SCRATCH.or(".workitem_private_segment_size") },
    Setting { places: &[bytes(64, 4)], ..LOCAL_SIZE.or(".workgroup_group_segment_size") },
    setting(".gds_segment_size", Shape::Numbers, &[bytes(68, 4)]),
    setting(".kernarg_segment_size", Shape::Numbers, &[bytes(72, 8)]),
    setting(".workgroup_fbarrier_count", Shape::Numbers, &[bytes(80, 4)]),
    setting(".wavefront_sgpr_count", Shape::Numbers, &[bytes(84, 2)]),
    setting(".workitem_vgpr_count", Shape::Numbers, &[bytes(86, 2)]),
    setting(".reserved_vgprs", Shape::Registers(256), &[bytes(88, 2), bytes(90, 2)]),
    setting(".reserved_sgprs", Shape::Registers(104), &[bytes(92, 2), bytes(94, 2)]),
    setting(".debug_wavefront_private_segment_offset_sgpr", Shape::AtMost(103), &[bytes(96, 2)]),
    setting(".debug_private_segment_buffer_sgpr", Shape::AtMost(103), &[bytes(98, 2)]),
    setting(".kernarg_segment_align", ALIGNMENT, &[bytes(100, 1)]),
    setting(".group_segment_align", ALIGNMENT, &[bytes(101, 1)]),
    setting(".private_segment_align", ALIGNMENT, &[bytes(102, 1)]),
    setting(".wavefront_size", Shape::Power { least: 0, most: 8, bias: 0 }, &[bytes(103, 1)]),
    setting(".call_convention", Shape::Bits, &[bytes(104, 4)]),
    setting(".runtime_loader_kernel_symbol", Shape::Bits, &[bytes(120, 8)]),
];

/// The values that every format gives to what a source leaves out.
const DEFAULTS: [(&str, u64); 7] = [
    (".codeversion", 1),
    (".machine", 1),
    (".kernel_code_entry_offset", SIZE as u64),
    (".kernarg_segment_align", 4),
    (".group_segment_align", 4),
    (".private_segment_align", 4),
    (".wavefront_size", 6),
];

/// How many user registers each feature takes.
const USER_SGPRS: [(&str, u64); 7] = [
    (".use_private_segment_buffer", 4),
    (".use_dispatch_ptr", 2),
    (".use_queue_ptr", 2),
    (".use_kernarg_segment_ptr", 2),
    (".use_dispatch_id", 2),
    (".use_flat_scratch_init", 2),
    (".use_private_segment_size", 1),
];

/// The number of user registers that the enabled features need.
fn user_sgprs(settings: &Settings) -> u64 {
    let counts = u64::from(settings.number(".use_grid_workgroup_count").count_ones());
    counts + USER_SGPRS.iter().map(|(name, count)| settings.number(name) * count).sum::<u64>()
}

/// Turns off every feature but those `kept`, as `.default_hsa_features` does.
pub fn reset_features(settings: &mut Settings, kept: &[&'static str]) {
    let is_feature = |setting: &&Setting| (PROPERTIES..PROPERTIES + 32).contains(&setting.places[0].0);
    HEADER.iter().filter(is_feature).for_each(|setting| settings.remove(setting.name));
    kept.iter().for_each(|name| settings.set(name, 1));
}

/// The special registers that the enabled features need.
pub fn special_registers(settings: &Settings) -> u8 {
    let with = |name: &str, register: u8| if settings.is_on(name) { register } else { 0 };
    VCC | with(".use_flat_scratch_init", FLAT_SCRATCH) | with(".use_xnack_enabled", XNACK_MASK)
}

/// The kernel's own scalar registers, all of those, and its vector registers. The user registers are filled in from
/// the `features`, and `used` is what the code writes. The error says what the kernel does wrong.
pub fn count_registers(
    settings: &mut Settings,
    features: &Settings,
    used: Registers,
    chip: Chip,
) -> Result<[u64; 3], String> {
    settings.default_to(".userdatanum", &[user_sgprs(features).min(16)]);
    let (most, [needed, vgprs]) =
        (registers::most_sgprs(chip), registers::needed(settings, settings.number(".userdatanum"), used));
    let extra = registers::extra_sgprs(chip, used.special | special_registers(features));
    let (own, all) =
        settings.get(".sgprsnum").map_or((needed, most.min(needed + extra)), |all| (all.saturating_sub(extra), all));
    if all > most {
        return Err(registers::too_many_sgprs(chip));
    }
    Ok([own, all, settings.get(".vgprsnum").unwrap_or(vgprs)])
}

/// The major and minor number and the stepping that Gallium and ROCm put into a header.
pub fn machine(chip: Chip) -> [u64; 3] {
    let stepping = match chip {
        Hawaii | Carrizo | Dummy | Stoney => 1,
        Fiji => 3,
        Goose | Horse | Ellesmere | Baffin | Gfx804 => 4,
        _ => (chip as u64).saturating_sub(Gfx900 as u64),
    };
    [[0, 7, 8, 9, 9][chip.level()], 0, stepping]
}

/// The likeliest chip of a version's major number, and if there is one, one that is no `misfit`.
pub fn chip_of(version: [u64; 3], misfit: &dyn Fn(Chip) -> bool) -> Option<Chip> {
    let major = if version[0] == 6 { 0 } else { version[0] };
    let chips = [Tahiti, Spectre, Fiji, Tonga, Ellesmere].into_iter().chain(Chip::all());
    chips.filter(|chip| machine(*chip)[0] == major).min_by_key(|chip| misfit(*chip))
}

/// The content of the note, cut or padded to `size`.
pub fn architecture_note(version: [u64; 3], size: usize) -> Vec<u8> {
    let mut note = [&[4, 0, 7, 0], &words(&version)[..], b"AMD\0AMDGPU"].concat();
    note.resize(size, 0);
    note
}

pub fn architecture_in(note: &[u8]) -> [u64; 3] {
    [4, 8, 12].map(|at| number(note, at, 4))
}

pub fn machine_in(header: &[u8]) -> [u64; 3] {
    [10, 12, 14].map(|at| number(header, at, 2))
}

/// The header that `code` starts with, if it seems to have one: its version is small, or its code comes straight after.
pub fn header_in(code: &[u8]) -> Option<&[u8]> {
    code.get(..SIZE).filter(|header| (1..16).contains(&number(header, 0, 4)) || number(header, 16, 8) == SIZE as u64)
}

pub fn header(settings: &Settings, [rsrc1, rsrc2]: [u64; 2], control: &[u8]) -> Vec<u8> {
    let (mut settings, mut header) = (settings.clone(), vec![0; SIZE - CONTROL_SIZE]);
    DEFAULTS.iter().for_each(|(name, value)| settings.default_to(name, &[*value]));
    settings.store(HEADER, &mut header);
    header[RSRC_OFFSET..][..8].copy_from_slice(&(rsrc2 << 32 | rsrc1).to_le_bytes());
    header.extend(control);
    header.resize(SIZE, 0);
    header
}

pub fn rsrc_of(header: &[u8]) -> [u64; 2] {
    [0, 4].map(|at| number(header, RSRC_OFFSET + at, 4))
}

/// Every setting that a header holds. `.sgprsnum` and `.vgprsnum` are its counts, where PGM_RSRC1 agrees with them.
pub fn settings_of(header: &[u8]) -> Settings {
    let [rsrc1, rsrc2] = rsrc_of(header);
    let mut settings = registers::settings_of(rsrc1, rsrc2);
    settings.load(HEADER, header);
    for (name, field, unit, most) in
        [(".sgprsnum", ".wavefront_sgpr_count", 8, 102), (".vgprsnum", ".workitem_vgpr_count", 4, 256)]
    {
        let count = settings.number(field);
        if count <= most && count.max(1).div_ceil(unit) == settings.number(name).div_ceil(unit) {
            settings.set(name, count);
        }
    }
    settings
}

pub fn resources(header: &[u8]) -> Vec<(&'static str, u64)> {
    let mut settings = Settings::default();
    settings.load(HEADER, header);
    let shown = [
        ("vector registers", ".workitem_vgpr_count"),
        ("scalar registers", ".wavefront_sgpr_count"),
        ("bytes of shared memory", ".localsize"),
        ("bytes of private memory", ".scratchbuffer"),
        ("bytes of arguments", ".kernarg_segment_size"),
    ];
    shown.iter().map(|(what, name)| (*what, settings.number(name))).collect()
}

impl Context<'_, '_> {
    pub fn open_control_directive(&mut self, op: &PseudoOp) -> Result<(), Problem> {
        self.go_to(op, Owner::Kernel(self.kernel(op)?), CONTROL, Role::Data)
    }

    /// Puts a kernel's header over the start of its `code`.
    pub fn put_header(&self, index: usize, header: &[u8], code: &mut [u8]) -> Result<(), Problem> {
        let missing =
            || self.kernel_error(index, &format!("needs `.skip {}` after its label, for its header", header.len()));
        code.get_mut(..header.len()).map(|place| place.copy_from_slice(header)).ok_or_else(missing)
    }

    /// The content of a kernel's `.control_directive`, which is empty if it has none.
    pub fn control_directive(&self, index: usize) -> Result<&[u8], Problem> {
        match self.bytes(Owner::Kernel(index), CONTROL) {
            Some(bytes) if bytes.len() != CONTROL_SIZE => {
                Err(self.kernel_error(index, &format!("has {} in `{CONTROL}`, not 128", count(bytes.len(), "byte"))))
            }
            bytes => Ok(bytes.unwrap_or_default()),
        }
    }
}
