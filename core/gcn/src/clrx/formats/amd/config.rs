//! A kernel's `.config`, and the ids and sizes that follow from it.

use super::notes;
use crate::clrx::Chip;
use crate::clrx::formats::opencl::GROUP_SIZE;
use crate::clrx::formats::opencl::argument::{Argument, Pool, READ, Space, resource_ids};
use crate::clrx::formats::opencl::types::Class;
use crate::clrx::formats::registers;
use crate::clrx::formats::settings::{NO_ID, Setting, Settings, Shape, WORD, setting};
use crate::elf::words;

/// Driver versions from which the layout changes: notes stop giving sizes; constants become UAVs; printf always has
/// an id; only structures need private memory; the header repeats the size of that.
pub const RESOURCE_TABLES: u64 = 112402;
pub const UAV_CONSTANTS: u64 = 134805;
const ALWAYS_PRINTF: u64 = 152603;
const PRIVATE_STRUCTURES: u64 = 159805;
const REPEATED_PRIVATE: u64 = 164205;
/// Up to here, a kernel with no buffer has no UAV id.
const LAST_WITH_OPTIONAL_UAV: u64 = 144505;

pub const ABSENT: u64 = NO_ID;

pub const SETTINGS: &[Setting] = &[
    registers::DIMS,
    GROUP_SIZE,
    registers::SGPRS,
    registers::VGPRS,
    registers::LOCAL_SIZE.or(".hwlocal"),
    setting(".hwregion", Shape::Numbers, WORD),
    registers::SCRATCH,
    setting(".uavprivate", Shape::Numbers, WORD),
    registers::FLOAT_MODE,
    registers::IEEE_MODE,
    registers::GROUP_SIZE,
    registers::EXCEPTIONS,
    registers::RSRC2,
    setting(".uavid", Shape::Id, &[]),
    setting(".printfid", Shape::Id, &[]),
    setting(".cbid", Shape::Id, &[]),
    setting(".privateid", Shape::Id, &[]),
    setting(".earlyexit", Shape::Numbers, WORD),
    setting(".condout", Shape::Numbers, WORD),
    setting(".useconstdata", Shape::Flag, &[]),
    setting(".useprintf", Shape::Flag, &[]),
];

/// In the order of their numbers.
#[rustfmt::skip]
pub const USER_DATA_CLASSES: [&str; 33] = [
    "imm_resource", "imm_sampler", "imm_const_buffer", "imm_vertex_buffer", "imm_uav", "imm_alu_float_const",
    "imm_alu_bool32_const", "imm_gds_counter_range", "imm_gds_memory_range", "imm_gws_base", "imm_work_item_range",
    "imm_work_group_range", "imm_dispatch_id", "imm_scratch_buffer", "imm_heap_buffer", "imm_kernel_arg",
    "sub_ptr_fetch_shader", "ptr_resource_table", "ptr_internal_resource_table", "ptr_sampler_table",
    "ptr_const_buffer_table", "ptr_vertex_buffer_table", "ptr_so_buffer_table", "ptr_uav_table",
    "ptr_internal_global_table", "ptr_extended_user_data", "ptr_indirect_resource", "ptr_indirect_internal_resource",
    "ptr_indirect_uav", "imm_context_base", "imm_lds_esgs_size", "imm_global_offset", "imm_generic_user_data",
];

#[derive(Clone, Default)]
pub struct Config {
    pub settings: Settings,
    pub arguments: Vec<Argument>,
    pub samplers: Vec<u64>,
    /// The class, the slot, the first register and the number of registers.
    pub user_data: Vec<[u64; 4]>,
}

/// What all of a file's kernels are made for.
#[derive(Clone, Copy)]
pub struct Platform {
    pub chip: Chip,
    pub is_64: bool,
    pub version: u64,
    pub global_size: usize,
}

/// What a configuration stands for.
#[derive(Clone, PartialEq, Eq)]
pub struct Description {
    pub metadata: Vec<u8>,
    pub header: Vec<u8>,
    pub notes: Vec<notes::Stored>,
}

/// A configuration with nothing left to choose.
pub struct Plan<'a> {
    pub config: &'a Config,
    pub platform: Platform,
    ids: Vec<u64>,
    pub uav: u64,
    pub printf: u64,
    pub constants: u64,
    pub private_size: u64,
}

impl Platform {
    pub fn is_uav(self, argument: &Argument) -> bool {
        argument.space == Some(Space::Global)
            || argument.space == Some(Space::Constant) && self.version >= UAV_CONSTANTS
    }

    /// `uav` is the kernel's own id, which every unused buffer shares.
    pub fn pool(self, uav: u64, argument: &Argument) -> Option<Pool> {
        Some(match argument.space {
            _ if self.is_uav(argument) => {
                let (ids, first) = if argument.usage == 0 { (uav..uav + 1, uav) } else { (9..1024, uav + 1) };
                Pool { what: "UAV", ids, first, shared: Some(uav) }
            }
            Some(Space::Constant) => {
                Pool { first: 2 + u64::from(self.global_size > 0), ..Pool::new("constant buffer", 2..160) }
            }
            _ if argument.is_image(READ) => Pool::new("read-only image", 0..128),
            _ if argument.is(Class::Image) => Pool::new("write-only image", 0..8),
            _ if argument.is(Class::Counter) => Pool::new("counter", 0..8),
            _ => return None,
        })
    }
}

impl Config {
    pub fn user_sgprs(&self) -> u64 {
        self.user_data.iter().map(|[_, _, first, count]| first + count).max().unwrap_or(0)
    }

    /// The private memory that holds arguments.
    fn private_size(&self, version: u64) -> u64 {
        let size = |argument: &Argument| match argument.kind {
            _ if version >= PRIVATE_STRUCTURES => {
                u64::from(argument.is(Class::Structure)) * argument.structure_size.next_multiple_of(16)
            }
            kind if argument.is(Class::Number) => 2 * (kind.padded_lanes() * kind.base.size).next_multiple_of(16),
            _ => 32,
        };
        let is_needed =
            self.arguments.iter().any(|argument| argument.is(Class::Structure) || argument.is(Class::Counter));
        if is_needed { self.arguments.iter().map(size).sum::<u64>() & 0xffff_ffff } else { 0 }
    }

    /// The error says what the kernel does wrong.
    pub fn plan(&self, platform: Platform) -> Result<Plan<'_>, String> {
        let (settings, version) = (&self.settings, platform.version);
        let (is_early, has_printf) = (version < UAV_CONSTANTS, settings.is_on(".useprintf"));
        let has_uav =
            has_printf || version > LAST_WITH_OPTIONAL_UAV || self.arguments.iter().any(|it| platform.is_uav(it));
        let id = |name: &str, is_there: bool, usual: u64| {
            settings.get(name).unwrap_or(if is_there { usual } else { ABSENT })
        };
        let uav = id(".uavid", is_early || has_uav, if is_early { 9 } else { 11 });
        if uav == ABSENT && self.arguments.iter().any(|it| platform.is_uav(it) && it.id.is_none()) {
            return Err("needs a number after `.uavid`, from which to count its buffers".to_owned());
        }
        let private_size = self.private_size(version).max(settings.number(".scratchbuffer"));
        Ok(Plan {
            config: self,
            platform,
            ids: resource_ids(&self.arguments, &|argument| platform.pool(uav, argument))?,
            uav,
            printf: id(".printfid", !is_early && (has_printf || version >= ALWAYS_PRINTF), 9),
            constants: id(".cbid", !is_early, 10),
            private_size: settings.get(".uavprivate").unwrap_or(private_size),
        })
    }
}

impl Plan<'_> {
    pub fn is_before(&self, version: u64) -> bool {
        self.platform.version < version
    }

    /// Each with its resource id.
    pub fn arguments(&self) -> impl Iterator<Item = (&Argument, u64)> {
        self.config.arguments.iter().zip(self.ids.iter().copied())
    }

    pub fn count(&self, is_counted: fn(&Argument) -> bool) -> u64 {
        self.config.arguments.iter().filter(|argument| is_counted(argument)).count() as u64
    }

    /// `number` tells the kernel from the others in its file.
    pub fn describe(&self, name: &str, number: u64) -> Description {
        let private_from = |version: u64| if self.is_before(version) { 0 } else { self.private_size };
        let flags = 8 * u64::from(self.platform.is_64) + 2 * self.config.settings.number(".useprintf");
        let local_size = self.config.settings.number(".localsize");
        let header =
            words(&[private_from(REPEATED_PRIVATE), 0, private_from(UAV_CONSTANTS), local_size, flags, 1, 0, 0]);
        Description { metadata: self.metadata(name, number), header, notes: self.notes() }
    }
}
