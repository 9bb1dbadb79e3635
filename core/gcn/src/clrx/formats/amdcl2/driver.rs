//! What changes with the driver's version: its numbers for the chips, and the notes that it leaves.

use crate::clrx::Chip::{self, *};
use crate::clrx::formats::hsa;
use crate::clrx::formats::program::Platform;
use crate::elf::note;

/// Versions from which there is an inner file; it is laid out anew, and the metadata has hints; the metadata names the
/// architecture.
pub const INNER_FILE: u64 = 191205;
pub const HINTS: u64 = 200406;
pub const NAMED_ARCHITECTURE: u64 = 223600;
/// Two releases of AMDGPU-PRO, which differ from their neighbours by one byte.
const PRO: [u64; 2] = [203603, 207903];

/// A version from each run that numbers the chips alike. All but the first start their run.
const ERAS: [u64; 11] =
    [180005, INNER_FILE, HINTS, 203603, NAMED_ARCHITECTURE, 226400, 234800, 244200, 248200, 252700, 258000];

/// Versions that lack the peculiarity of the one before.
const LATER: [u64; 2] = [INNER_FILE + 1, PRO[0] + 1];

/// A chip's number in each era, or 0 where that driver lacks it, and its minor number and stepping.
#[rustfmt::skip]
const CHIPS: [(Chip, [u8; 11], [u8; 2]); 25] = [
    (Spectre,   [1; 11], [0, 0]),
    (Spooky,    [2; 11], [0, 0]),
    (Kalindi,   [3; 11], [0, 0]),
    (Mullins,   [4; 11], [0, 0]),
    (Bonaire,   [6; 11], [0, 0]),
    (Hawaii,    [7; 11], [0, 1]),
    (Iceland,   [8; 11], [0, 0]),
    (Tonga,     [9; 11], [0, 0]),
    (Ellesmere, [ 0,  0, 12, 17, 16, 17, 18, 16, 18, 18, 18], [0, 4]),
    (Baffin,    [ 0,  0, 13, 16, 15, 16, 17, 15, 16, 16, 16], [0, 4]),
    (Fiji,      [16, 17, 16, 14, 13, 14, 15, 13, 13, 13, 13], [0, 4]),
    (Carrizo,   [15, 16, 15, 13, 12, 13, 14, 12, 12, 12, 12], [0, 1]),
    (Stoney,    [ 0,  0, 17, 15, 14, 15, 16, 14, 14, 14, 14], [1, 0]),
    (Gfx804,    [ 0,  0,  0,  0, 18, 18, 19, 18, 20, 21, 21], [0, 4]),
    (Gfx900,    [ 0,  0,  0,  0, 17, 19, 20, 17, 19, 20, 20], [0, 0]),
    (Gfx901,    [ 0,  0,  0,  0,  0, 20, 21, 19, 21, 23, 23], [0, 1]),
    (Gfx902,    [ 0,  0,  0,  0,  0,  0,  0,  0,  0, 24, 24], [0, 2]),
    (Gfx903,    [ 0,  0,  0,  0,  0,  0,  0,  0,  0, 25, 25], [0, 3]),
    (Gfx904,    [ 0,  0,  0,  0,  0,  0,  0,  0,  0, 26, 26], [0, 4]),
    (Gfx905,    [ 0,  0,  0,  0,  0,  0,  0,  0,  0, 27, 27], [0, 5]),
    (Gfx906,    [ 0,  0,  0,  0,  0,  0,  0,  0,  0,  0, 28], [0, 6]),
    (Gfx907,    [ 0,  0,  0,  0,  0,  0,  0,  0,  0,  0, 29], [0, 7]),
    (Horse,     [ 0,  0, 12, 17, 16, 17, 18, 16, 18, 18, 18], [0, 4]),
    (Goose,     [ 0,  0, 13, 16, 15, 16, 17, 15, 16, 16, 16], [0, 4]),
    (Dummy,     [ 0, 15, 17, 15, 14, 15, 16, 14, 14, 14, 14], [0, 1]),
];

pub fn machine(is_64: bool) -> u16 {
    0xaf5a + u16::from(is_64)
}

/// The outer file's flags. The error says why there are none.
pub fn chip_number(Platform { chip, driver_version, .. }: Platform) -> Result<u32, String> {
    let name = chip.name();
    let row = CHIPS.iter().find(|row| row.0 == chip);
    let numbers = row.ok_or_else(|| format!("OpenCL 2 binaries start with GCN 1.1: for {name}, use `.amd`"))?.1;
    let first = numbers.iter().position(|number| *number != 0).unwrap_or(0);
    match numbers[ERAS[1..].iter().filter(|start| **start <= driver_version).count()] {
        0 => Err(format!("{name} needs a `.driver_version` of {} or later", ERAS[first])),
        number => Ok(number.into()),
    }
}

/// The major and minor number and the stepping.
pub fn architecture(Platform { chip, driver_version, .. }: Platform) -> [u64; 3] {
    let [minor, stepping] = CHIPS.iter().find(|row| row.0 == chip).map_or([0; 2], |row| row.2);
    let stepping = if chip == Fiji && driver_version < HINTS { 1 } else { stepping };
    [6 + chip.level().min(3) as u64, minor.into(), stepping.into()]
}

pub fn architecture_name(platform: Platform) -> String {
    match platform.driver_version {
        ..NAMED_ARCHITECTURE => "generic".to_owned(),
        _ => format!("GFX{}", architecture(platform)[0]),
    }
}

/// Whether a `.config` turns XNACK on, as one release does.
pub fn enables_xnack(platform: Platform) -> bool {
    platform.chip.level() >= 2 && platform.driver_version == INNER_FILE
}

pub fn acl_version(version: u64) -> &'static [u8] {
    if version < INNER_FILE { b"AMD-COMP-LIB-v0.8 (0.0.326)" } else { b"AMD-COMP-LIB-v0.8 (0.0.SC_BUILD_NUMBER)" }
}

/// Every chip and version that would give the outer file these flags, the likelier chips and later versions first.
/// Those with a version that only stands for the releases after another come last, as with clrxdisasm.
pub fn platforms(flags: u32, is_64: bool) -> impl Iterator<Item = Platform> {
    let with = move |versions: &'static [u64]| {
        let platform = move |chip, driver_version| Platform { chip, is_64, driver_version, ..Platform::default() };
        CHIPS.iter().flat_map(move |row| versions.iter().rev().map(move |version| platform(row.0, *version)))
    };
    with(&ERAS).chain(with(&LATER)).filter(move |platform| chip_number(*platform) == Ok(flags))
}

/// The inner file's `.note`. What looks like noise in it is memory that the driver did not clear.
pub fn notes(Platform { is_64, driver_version, .. }: Platform, architecture: [u64; 3]) -> Vec<u8> {
    let is_early = driver_version < HINTS;
    let target = hsa::architecture_note(architecture, if is_early { 30 } else { 26 });
    let (length, options): (u8, &[u8]) = match (is_early, is_64) {
        (true, true) => (0x16, b"\0\0"),
        (true, false) => (0x31, b"0 -use-buffer-for-hsa-globa"),
        _ if PRO.contains(&driver_version) => (0x16, b"0\0t"),
        (false, true) => (0x16, b"0\0\0"),
        (false, false) => (0x32, b"0 -use-buffer-for-hsa-global \0R"),
    };
    let mut options = [&[length, 0], &b"-hsa_call_convention="[..], options].concat();
    options.resize(options.len() + if is_early && !is_64 { 2 } else { 0 }, 0);
    let producer: &[u8] = match (is_early, is_64) {
        (true, true) => b"\xf0\x83\x17\xfb\xfc\x7f\0\0",
        (true, false) => b"\xb0\xa6\xf2\0",
        _ => b"\x19\0\0\0\x01\0\0\0\0\0\0\0AMD HSA Runtime Finalizer\0\0\0\0",
    };
    let hsail = [1, 0, 0, 0, 0, 0, 0, 0, 1, is_64.into(), 1, 0];
    let contents = [&hsail[..8], &hsail, &target, producer, &options];
    let order: [u32; 5] = if is_early { [1, 2, 5, 3, 4] } else { [1, 2, 3, 4, 5] };
    order.into_iter().flat_map(|kind| note("AMD", kind, contents[kind as usize - 1])).collect()
}
