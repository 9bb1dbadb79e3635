//! The registers that `S2R` and `CS2R` read.

use super::prelude::*;
use opscope_encoding::codec::Register;

/// In order of arrival, so that each level's names are one slice: `SR_CTXADDR` went when Pascal came.
const NAMES: &[Name] = &[
    (62, "SR_CTXADDR", ""),
    (0, "SR_LANEID", "this thread's place in its warp"),
    (1, "SR_CLOCK", ""),
    (2, "SR_VIRTCFG", ""),
    (3, "SR_VIRTID", "the warp and multiprocessor numbers"),
    (4, "SR_PM0", ""),
    (5, "SR_PM1", ""),
    (6, "SR_PM2", ""),
    (7, "SR_PM3", ""),
    (8, "SR_PM4", ""),
    (9, "SR_PM5", ""),
    (10, "SR_PM6", ""),
    (11, "SR_PM7", ""),
    (16, "SR_PRIM_TYPE", ""),
    (17, "SR_INVOCATION_ID", ""),
    (18, "SR_Y_DIRECTION", ""),
    (19, "SR_THREAD_KILL", ""),
    (20, "SM_SHADER_TYPE", ""),
    (21, "SR_DIRECTCBEWRITEADDRESSLOW", ""),
    (22, "SR_DIRECTCBEWRITEADDRESSHIGH", ""),
    (23, "SR_DIRECTCBEWRITEENABLED", ""),
    (24, "SR_MACHINE_ID_0", ""),
    (25, "SR_MACHINE_ID_1", ""),
    (26, "SR_MACHINE_ID_2", ""),
    (27, "SR_MACHINE_ID_3", ""),
    (28, "SR_AFFINITY", ""),
    (29, "SR_INVOCATION_INFO", ""),
    (30, "SR_WSCALEFACTOR_XY", ""),
    (31, "SR_WSCALEFACTOR_Z", ""),
    (32, "SR_TID", "this thread's index in its block, packed"),
    (33, "SR_TID.X", "this thread's x index in its block"),
    (34, "SR_TID.Y", "this thread's y index in its block"),
    (35, "SR_TID.Z", "this thread's z index in its block"),
    (36, "SR_CTA_PARAM", ""),
    (37, "SR_CTAID.X", "this block's x index in the grid"),
    (38, "SR_CTAID.Y", "this block's y index in the grid"),
    (39, "SR_CTAID.Z", "this block's z index in the grid"),
    (40, "SR_NTID", "threads in the block"),
    (41, "SR_CirQueueIncrMinusOne", ""),
    (42, "SR_NLATC", ""),
    (48, "SR_SWINLO", "the base of shared memory's address window"),
    (49, "SR_SWINSZ", ""),
    (50, "SR_SMEMSZ", "the size of shared memory"),
    (51, "SR_SMEMBANKS", ""),
    (52, "SR_LWINLO", "the base of local memory's address window"),
    (53, "SR_LWINSZ", ""),
    (54, "SR_LMEMLOSZ", ""),
    (55, "SR_LMEMHIOFF", ""),
    (56, "SR_EQMASK", "a mask of this thread's lane"),
    (57, "SR_LTMASK", "a mask of the lanes below this one"),
    (58, "SR_LEMASK", "a mask of the lanes up to this one"),
    (59, "SR_GTMASK", "a mask of the lanes above this one"),
    (60, "SR_GEMASK", "a mask of the lanes from this one up"),
    (61, "SR_REGALLOC", ""),
    (64, "SR_GLOBALERRORSTATUS", ""),
    (66, "SR_WARPERRORSTATUS", ""),
    (67, "SR_WARPERRORSTATUSCLEAR", ""),
    (72, "SR_PM_HI0", ""),
    (73, "SR_PM_HI1", ""),
    (74, "SR_PM_HI2", ""),
    (75, "SR_PM_HI3", ""),
    (76, "SR_PM_HI4", ""),
    (77, "SR_PM_HI5", ""),
    (78, "SR_PM_HI6", ""),
    (79, "SR_PM_HI7", ""),
    (80, "SR_CLOCKLO", "the cycle counter, low word"),
    (81, "SR_CLOCKHI", "the cycle counter, high word"),
    (82, "SR_GLOBALTIMERLO", "the nanosecond timer, low word"),
    (83, "SR_GLOBALTIMERHI", "the nanosecond timer, high word"),
    (96, "SR_HWTASKID", ""),
    (97, "SR_CIRCULARQUEUEENTRYINDEX", ""),
    (98, "SR_CIRCULARQUEUEENTRYADDRESSLOW", ""),
    (99, "SR_CIRCULARQUEUEENTRYADDRESSHIGH", ""),
    // From sm_52.
    (15, "SR_ORDERING_TICKET", ""),
    // From sm_60.
    (44, "SR_SM_SPA_VERSION", ""),
    (45, "SR_MULTIPASSSHADERINFO", ""),
    (46, "SR_LWINHI", ""),
    (47, "SR_SWINHI", ""),
    (62, "SR_BARRIERALLOC", ""),
];

const fn registers(skip: usize, leave: usize) -> Register {
    Register::new("a special register", "SR", 256, NAMES.split_at(NAMES.len() - leave).0.split_at(skip).1)
}

pub fn special_register(sm: Sm) -> Field {
    let codec = match sm {
        Sm::Sm50 => const { &registers(0, 6) },
        Sm::Sm52 | Sm::Sm53 => const { &registers(0, 5) },
        _ => const { &registers(1, 0) },
    };
    field("SR", bits(20, 27), Source, codec, "The special register that is read.")
}
