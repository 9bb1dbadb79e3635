//! The statistics that drivers before 1912.05 put in front of each kernel.

use super::{Config, setup};
use crate::clrx::formats::hsa;
use crate::clrx::formats::program::Platform;
use crate::clrx::formats::registers::{self, DEFAULT_FLOAT_MODE, Registers};
use crate::clrx::formats::settings::Settings;
use crate::elf::words;
use crate::instruction::{Stored, WORD_BYTES};
use opscope_encoding::codec::Site;

pub const SIZE: u64 = 0xa60;
/// What such a driver says of every kernel's instruction set.
pub const ISA_METADATA: &[u8] = b"\0\0\x68\0\0\0\0\0\0\0\0\x08\x42\x09\0\0\0\0\0\0";

/// How many instructions there are in all, that use global memory, and that use local memory.
fn count_instructions(code: &[u8], platform: Platform) -> [u64; 3] {
    let (mut counts, mut at) = ([0; 3], 0);
    while let Some(word) = code.get(at..at + WORD_BYTES) {
        // The top six bits tell the encoding: FLAT, MUBUF, MTBUF and MIMG, or DS.
        let encoding = word[3] >> 2;
        let kinds = [true, matches!(encoding, 0x37 | 0x38 | 0x3a | 0x3c), encoding == 0x36];
        counts = std::array::from_fn(|kind| counts[kind] + u64::from(kinds[kind]));
        at += Stored::read(platform.chip.device(), &code[at..], &Site::at(0)).size;
    }
    counts
}

pub fn write(config: &Config, used: Registers, code: &[u8], platform: Platform) -> Result<Vec<u8>, String> {
    // clrxasm takes nothing here from `.hsaconfig`, and leaves the counts at -1.
    let mut settings =
        setup::complete(&if config.is_hsa { Settings::default() } else { config.settings.clone() }, used, platform)?;
    [".sgprsnum", ".vgprsnum"].iter().filter(|_| config.is_hsa).for_each(|name| settings.set(name, u32::MAX.into()));
    let [sgprs, vgprs, scratch, local] =
        [".sgprsnum", ".vgprsnum", ".scratchbuffer", ".localsize"].map(|name| settings.number(name));
    let all_sgprs = sgprs + setup::extra_sgprs(platform, settings.is_on(".useenqueue"));
    let ([instructions, global_uses, local_uses], size) =
        (count_instructions(code, platform), (hsa::SIZE + code.len()) as u64);
    let float_mode = settings.get(".floatmode").unwrap_or(DEFAULT_FLOAT_MODE);
    let runs: [(usize, &[u64]); 8] = [
        (0, &[SIZE, instructions, vgprs]),
        (0x24, &[instructions, global_uses, local_uses, 0, sgprs + vgprs, 0, all_sgprs]),
        (0xb8, &[SIZE]),
        (0x164, &[3, 12 + u64::from(local > 0)]),
        (0x9a0, &[SIZE, 0, hsa::SIZE as u64, size, 0, 0, 0x200, 0, SIZE + size]),
        (0x9d0, &[SIZE + size, 0, vgprs, all_sgprs, 0, 0, vgprs, sgprs, float_mode, 0, 1]),
        (0xa08, &[scratch.div_ceil(4), local, u32::MAX.into()]),
        (0xa48, &[registers::rsrc2(&settings) | registers::local_size_bits(platform.chip, local)]),
    ];
    let mut stub = vec![0; SIZE as usize];
    runs.iter().for_each(|(at, values)| stub[*at..][..4 * values.len()].copy_from_slice(&words(values)));
    Ok(stub)
}
