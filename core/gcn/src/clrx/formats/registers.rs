//! How many registers each kernel needs, and the two PGM_RSRC words that ask the hardware for them.

use super::settings::{Setting, Settings, Shape, WORD, setting};
use crate::clrx::Chip;
use crate::code_object::descriptor;
use crate::device::Generation;

pub const VCC: u8 = 1;
pub const FLAT_SCRATCH: u8 = 2;
pub const XNACK_MASK: u8 = 4;

/// One past the highest scalar and vector register, and the special ones that lie above the scalar ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    pub sgprs: u32,
    pub vgprs: u32,
    pub special: u8,
}

impl Registers {
    pub fn join(self, other: Registers) -> Registers {
        let (sgprs, vgprs) = (self.sgprs.max(other.sgprs), self.vgprs.max(other.vgprs));
        Registers { sgprs, vgprs, special: self.special | other.special }
    }
}

/// How many scalar registers a kernel can have, with the special ones.
pub fn most_sgprs(chip: Chip) -> u64 {
    if chip.level() == 2 { 102 } else { 104 }
}

pub fn too_many_sgprs(chip: Chip) -> String {
    format!("has more than {} scalar registers, with the special ones", most_sgprs(chip))
}

/// The scalar and vector registers of a kernel that states no counts: those that its code has `used`, or more if the
/// hardware fills more before it starts. The special registers are not among them.
pub fn needed(settings: &Settings, user_sgprs: u64, used: Registers) -> [u64; 2] {
    let bits = rsrc2(settings);
    let flags = [".tgsize", ".scratchbuffer"].iter().filter(|name| settings.is_on(name)).count() as u64;
    let ids = settings.values(".dims").map_or(1, |dims| dims[3]) + (bits >> 11 & 3).min(2);
    [(user_sgprs + flags + u64::from((bits >> 7 & 7).count_ones())).max(used.sgprs.into()), ids.max(used.vgprs.into())]
}

/// The scalar registers that the `special` ones take up.
pub fn extra_sgprs(chip: Chip, special: u8) -> u64 {
    let (generation, has) = (chip.device().generation(), |register: u8| special & register != 0);
    // Unlike LLVM, clrxasm sets nothing aside for flat_scratch on a chip that lacks it.
    descriptor::extra_sgprs(generation, has(VCC), has(FLAT_SCRATCH) && generation > Generation::Gfx6, has(XNACK_MASK))
}

pub const DIMS: Setting = setting(".dims", Shape::Dims, &[(39, 3), (43, 2)]);
pub const SGPRS: Setting = setting(".sgprsnum", Shape::AtMost(104), &[]);
pub const VGPRS: Setting = setting(".vgprsnum", Shape::AtMost(256), &[]);
pub const FLOAT_MODE: Setting = setting(".floatmode", Shape::Bits, &[(12, 8)]);
pub const IEEE_MODE: Setting = setting(".ieeemode", Shape::Flag, &[(23, 1)]);
pub const GROUP_SIZE: Setting = setting(".tgsize", Shape::Flag, &[(42, 1)]);
pub const EXCEPTIONS: Setting = setting(".exceptions", Shape::Bits, &[(56, 7)]);
pub const RSRC2: Setting = setting(".pgmrsrc2", Shape::Bits, WORD);
pub const LOCAL_SIZE: Setting = setting(".localsize", Shape::AtMost(0x8000), &[]);
pub const SCRATCH: Setting = setting(".scratchbuffer", Shape::Numbers, WORD);

/// Places count over PGM_RSRC1 and then PGM_RSRC2.
pub const RESOURCES: &[Setting] = &[
    DIMS,
    SGPRS,
    VGPRS,
    LOCAL_SIZE,
    SCRATCH,
    FLOAT_MODE,
    setting(".priority", Shape::Numbers, &[(10, 2)]),
    setting(".privmode", Shape::Flag, &[(20, 1)]),
    setting(".dx10clamp", Shape::Flag, &[(21, 1)]),
    setting(".debugmode", Shape::Flag, &[(22, 1)]),
    IEEE_MODE,
    setting(".userdatanum", Shape::AtMost(16), &[(33, 5)]),
    GROUP_SIZE,
    EXCEPTIONS,
    setting(".pgmrsrc1", Shape::Bits, WORD),
    RSRC2,
];

/// What a disassembly states even where it makes no difference, so that it does not depend on the code.
pub const ALWAYS_STATED: &[&str] = &[".sgprsnum", ".vgprsnum"];
pub const DEFAULT_FLOAT_MODE: u64 = 0xc0;
const DIMS_BITS: u64 = 0x1b80;
/// The bits that `.pgmrsrc2` can set whatever else is given.
const FREE_BITS: u64 = 0xffff_e440;

fn stored(settings: &Settings) -> u64 {
    let mut bytes = [0; 8];
    settings.store(RESOURCES, &mut bytes);
    u64::from_le_bytes(bytes)
}

/// `sgprs` includes the special registers.
pub fn rsrc1(settings: &Settings, sgprs: u64, vgprs: u64) -> u64 {
    let float_mode = if settings.get(".floatmode").is_none() { DEFAULT_FLOAT_MODE << 12 } else { 0 };
    let counts = (vgprs.saturating_sub(1) / 4) | (sgprs.saturating_sub(1) / 8) << 6;
    (stored(settings) | settings.number(".pgmrsrc1") | float_mode | counts) & 0xffff_ffff
}

/// All of PGM_RSRC2 but for [`local_size_bits`], which some drivers fill in themselves.
pub fn rsrc2(settings: &Settings) -> u64 {
    let free = FREE_BITS | if settings.get(".dims").is_none() { DIMS_BITS } else { 0 };
    stored(settings) >> 32 | settings.number(".pgmrsrc2") & free | u64::from(settings.is_on(".scratchbuffer"))
}

/// Local memory is given out in pieces of this size.
pub fn local_unit(chip: Chip) -> u64 {
    if chip.level() == 0 { 256 } else { 512 }
}

pub fn local_size_bits(chip: Chip, size: u64) -> u64 {
    size.div_ceil(local_unit(chip)) << 15
}

/// Takes from `.pgmrsrc2` what `.localsize` gives.
pub fn drop_local_size_bits(settings: &mut Settings, chip: Chip) {
    settings.set(".pgmrsrc2", settings.number(".pgmrsrc2") & !local_size_bits(chip, settings.number(".localsize")));
}

/// The settings that give these two words. Counts are the most that their blocks hold; sizes are left to the caller.
pub fn settings_of(rsrc1: u64, rsrc2: u64) -> Settings {
    let mut settings = Settings::default();
    settings.load(RESOURCES, &(rsrc2 << 32 | rsrc1).to_le_bytes());
    let left = (rsrc2 << 32 | rsrc1) & !stored(&settings);
    // More blocks of scalar registers than a GPU has can be asked for only as bits.
    let blocks = Some(rsrc1 >> 6 & 15).filter(|blocks| *blocks <= 12);
    settings.set(".sgprsnum", blocks.map_or(1, |blocks| (8 * blocks + 8).min(102)));
    settings.set(".vgprsnum", 4 * (rsrc1 & 63) + 4);
    settings.set(".pgmrsrc1", left & blocks.map_or(0xffff_ffc0, |_| 0xffff_fc00));
    settings.set(".pgmrsrc2", left >> 32 & FREE_BITS);
    // `.dims` has no spelling for a fourth axis.
    if rsrc2 >> 11 & 3 == 3 {
        settings.remove(".dims");
        settings.set(".pgmrsrc2", settings.number(".pgmrsrc2") | rsrc2 & DIMS_BITS);
    }
    settings
}
