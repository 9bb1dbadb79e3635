//! Finds the `.config` or `.hsaconfig` that gives a kernel's metadata, header and stub, if there is one.

use super::write::{Description, Subject};
use super::{COMMON, Config, PLAIN, metadata};
use crate::clrx::formats::hsa::{self, CONTROL_SIZE};
use crate::clrx::formats::registers::{self, ALWAYS_STATED, FLAT_SCRATCH, RESOURCES, Registers, XNACK_MASK};
use crate::clrx::formats::settings::{Setting, Settings};
use crate::disassemble::spellable;

/// The settings of a `.config` that would give a header with these.
fn plain_settings(header: &Settings) -> Settings {
    let mut settings = header.clone();
    let implied = [
        (".sgprsnum", ".reserved_sgprs"),
        (".vgprsnum", ".workitem_vgpr_count"),
        (".gdssize", ".gds_segment_size"),
        (".useargs", ".use_kernarg_segment_ptr"),
        (".usesetup", ".use_dispatch_ptr"),
        (".usegeneric", ".use_queue_ptr"),
    ];
    implied.into_iter().for_each(|(name, field)| settings.set(name, header.number(field)));
    settings.remove(".userdatanum");
    // With `.useenqueue`, one list of axes stands for all three of the work-item's.
    if let (Some([group, item, ..]), true) = (settings.values(".dims"), settings.is_on(".useenqueue")) {
        settings.set_all(".dims", &if item == 2 { [group, group.max(1).ilog2().into(), 0] } else { [group, item, 1] });
    }
    settings
}

/// The same for `.hsaconfig`, where no register is reserved and so the header says where the kernel's own end.
fn counted_settings(header: &Settings, subject: Subject) -> Settings {
    let mut settings = header.clone();
    let extra = registers::extra_sgprs(subject.platform.chip, subject.used.special | hsa::special_registers(header));
    for (name, field, extra) in [(".sgprsnum", ".reserved_sgprs", extra), (".vgprsnum", ".reserved_vgprs", 0)] {
        if let Some([first @ (1..), 0, ..]) = header.values(field) {
            settings.set(name, first + extra);
        }
    }
    // Only a count that was left to the code is cut to what the chip has.
    if settings.number(".sgprsnum") > registers::most_sgprs(subject.platform.chip) {
        settings.remove(".sgprsnum");
    }
    settings
}

/// The pseudo-op that opens the configuration, and its lines.
pub fn config(description: &Description, samplers: &[u64], subject: Subject) -> Option<(&'static str, Vec<String>)> {
    let config = metadata::read(&description.metadata, subject.platform)?;
    let control = description.setup.get(CONTROL_SIZE..hsa::SIZE)?;
    let mut header = hsa::settings_of(&description.setup);
    for name in [".cws", ".work_group_size_hint", ".useenqueue"] {
        config.settings.values(name).into_iter().for_each(|values| header.set_all(name, &values));
    }
    let attempt = |is_hsa: bool, mut settings: Settings, subject: Subject| {
        let tables: &[&[Setting]] = &[RESOURCES, COMMON, if is_hsa { hsa::HEADER } else { PLAIN }];
        let is_right = |settings: &Settings| {
            let config = Config { is_hsa, settings: settings.clone(), ..config.clone() };
            config.describe(subject).is_ok_and(|made| made == *description)
        };
        settings
            .reduce(tables, ALWAYS_STATED, &is_right)
            .then(|| (if is_hsa { ".hsaconfig" } else { ".config" }, settings.lines(tables)))
    };
    // The header also depends on which special registers the code writes. The right guess needs the fewest settings.
    let in_any_style = |header: &Settings| {
        let as_hsa = |special: u8| {
            let used = Registers { special, sgprs: header.number(".reserved_sgprs") as u32, vgprs: 0 };
            let subject = Subject { control, used, ..subject };
            attempt(true, counted_settings(header, subject), subject)
        };
        let shortest =
            || [0, FLAT_SCRATCH, XNACK_MASK].into_iter().filter_map(as_hsa).min_by_key(|found| found.1.len());
        attempt(false, plain_settings(header), subject).or_else(shortest)
    };
    // `.pgmrsrc1` may have asked for more registers than the header counts.
    let (heading, mut lines) = in_any_style(&header).or_else(|| {
        header.set(".pgmrsrc1", header.number(".pgmrsrc1") | hsa::rsrc_of(&description.setup)[0] & 0x3ff);
        in_any_style(&header)
    })?;

    let hint = Some(&config.vector_type).filter(|name| name.is_empty() || spellable(name) == **name)?;
    lines.extend((!hint.is_empty()).then(|| format!(".vectypehint {hint}")));
    lines.extend(samplers.iter().map(|id| format!(".sampler {id}")));
    let own = config.arguments.strip_prefix(&metadata::setup_arguments(subject.platform.is_64)[..]);
    lines.extend(own.map(|_| ".setupargs".to_owned()));
    lines.extend(own.unwrap_or(&config.arguments).iter().map(|argument| argument.print(true)));
    Some((heading, lines))
}
