//! The HSA header that a kernel's configuration stands for.

use super::driver::{self, INNER_FILE};
use super::{Config, metadata};
use crate::clrx::formats::hsa;
use crate::clrx::formats::program::{Platform, UNIFIED_SGPRS};
use crate::clrx::formats::registers::{self, FLAT_SCRATCH, Registers, VCC};
use crate::clrx::formats::settings::Settings;

/// What `.config` can ask for, from the most to the least: the user registers before GCN 1.4 and from then on, and the
/// features beside the private segment's buffer.
const LEVELS: [(&str, [u64; 2], &[&str]); 5] = [
    (
        ".usegeneric",
        [12, 12],
        &[".use_kernarg_segment_ptr", ".use_dispatch_ptr", ".use_flat_scratch_init", ".use_queue_ptr"],
    ),
    (".useenqueue", [10, 10], &[".use_kernarg_segment_ptr", ".use_dispatch_ptr", ".use_flat_scratch_init"]),
    (".usesetup", [8, 10], &[".use_kernarg_segment_ptr", ".use_dispatch_ptr"]),
    (".useargs", [6, 8], &[".use_kernarg_segment_ptr"]),
    ("", [4, 6], &[]),
];

/// The scalar registers above those that `.config` counts.
pub fn extra_sgprs(platform: Platform, has_flat_scratch: bool) -> u64 {
    registers::extra_sgprs(platform.chip, if has_flat_scratch { FLAT_SCRATCH } else { VCC })
}

/// The settings of a `.config`, with its counts of registers and all else that goes into PGM_RSRC2 filled in.
/// The error says what the kernel does wrong.
pub fn complete(given: &Settings, used: Registers, platform: Platform) -> Result<Settings, String> {
    let mut settings = given.clone();
    let (_, user_sgprs, features) = LEVELS.into_iter().find(|level| given.is_on(level.0)).unwrap_or(LEVELS[4]);
    let extra = extra_sgprs(platform, features.contains(&".use_flat_scratch_init"));
    let (most, [sgprs, vgprs]) =
        (registers::most_sgprs(platform.chip) - extra, registers::needed(given, user_sgprs[0], used));
    let counted = if platform.policy >= UNIFIED_SGPRS { extra } else { 0 };
    let sgprs = given.get(".sgprsnum").map_or(sgprs.min(most), |count| count.saturating_sub(counted));
    if sgprs > most {
        return Err(registers::too_many_sgprs(platform.chip));
    }
    settings.set(".sgprsnum", sgprs);
    settings.set(".wavefront_sgpr_count", sgprs + extra);
    settings.default_to(".vgprsnum", &[vgprs]);
    settings.set(".userdatanum", user_sgprs[usize::from(platform.chip.level() >= 3)]);
    features.iter().for_each(|name| settings.set(name, 1));
    // Enqueueing needs all three of a work-item's ids.
    if let (Some([group, _, 0, _]), true) = (given.values(".dims"), given.is_on(".useenqueue")) {
        settings.set_all(".dims", &[group, 2]);
    }
    Ok(settings)
}

fn from_plain(config: &Config, used: Registers, platform: Platform) -> Result<Vec<u8>, String> {
    let (mut settings, is_new) = (complete(&config.settings, used, platform)?, platform.driver_version >= INNER_FILE);
    let (level, vgprs) = (platform.chip.level(), settings.number(".vgprsnum"));
    let enabled = [
        (".use_private_segment_buffer", true),
        (".private_elem_size", true),
        (".use_flat_scratch_init", level == 3),
        (".use_ptr64", platform.is_64),
        (".use_xnack_enabled", driver::enables_xnack(platform)),
        (".dx10clamp", is_new),
    ];
    enabled.into_iter().filter(|(_, is_on)| *is_on).for_each(|(name, _)| settings.set(name, 1));
    settings.set_all(".codeversion", &[1, is_new.into()]);
    settings.set(".gds_segment_size", settings.number(".gdssize"));
    settings.set(".kernarg_segment_size", metadata::segment_size(&config.arguments, platform));
    settings.set(".workitem_vgpr_count", vgprs);
    settings.set(".reserved_vgprs", vgprs);
    settings.set(".reserved_sgprs", settings.number(".sgprsnum"));
    if !is_new {
        let private = match (settings.is_on(".useenqueue"), settings.is_on(".scratchbuffer")) {
            (false, true) => 4,
            (enqueues, _) => 3 * u64::from(enqueues || metadata::pipes(config) > 0),
        };
        settings.set(".kernarg_segment_align", 3);
        settings.set(".group_segment_align", 2 * u64::from(settings.is_on(".localsize")));
        settings.set(".private_segment_align", private);
    }
    let rsrc1 = registers::rsrc1(&settings, settings.number(".wavefront_sgpr_count"), vgprs);
    Ok(hsa::header(&settings, [rsrc1, registers::rsrc2(&settings)], &[]))
}

fn from_hsa(config: &Config, used: Registers, control: &[u8], platform: Platform) -> Result<Vec<u8>, String> {
    let mut settings = config.settings.clone();
    settings.default_to(".dims", &[]);
    settings.default_to(".kernarg_segment_size", &[metadata::segment_size(&config.arguments, platform)]);
    let [own, sgprs, vgprs] = hsa::count_registers(&mut settings, &config.settings, used, platform.chip)?;
    let (sgprs, vgprs) = (sgprs.max(1), vgprs.max(1));
    let counts = [
        (".wavefront_sgpr_count", sgprs),
        (".reserved_sgprs", own),
        (".workitem_vgpr_count", vgprs),
        (".reserved_vgprs", vgprs),
    ];
    counts.into_iter().for_each(|(name, count)| settings.default_to(name, &[count]));
    Ok(hsa::header(&settings, [registers::rsrc1(&settings, sgprs, vgprs), registers::rsrc2(&settings)], control))
}

/// `used` is what the kernel's code writes. The error says what the kernel does wrong.
pub fn header(config: &Config, used: Registers, control: &[u8], platform: Platform) -> Result<Vec<u8>, String> {
    if config.is_hsa { from_hsa(config, used, control, platform) } else { from_plain(config, used, platform) }
}
