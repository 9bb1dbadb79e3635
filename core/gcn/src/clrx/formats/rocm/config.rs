//! A kernel's `.config`: the header or the descriptor that it stands for, and the way back.

use super::Layout;
use crate::clrx::Chip;
use crate::clrx::formats::hsa::{self, CONTROL_SIZE};
use crate::clrx::formats::registers::{self, RESOURCES, Registers};
use crate::clrx::formats::settings::{Setting, Settings, Shape, WORD, setting};
use crate::code_object::descriptor::{self, ENTRY_BYTES};
use crate::elf::{number, words};
use std::ops::Range;

/// Other names for two sizes, and what only GPUs after GCN make use of.
pub const OWN: &[Setting] = &[
    registers::LOCAL_SIZE.or(".group_segment_fixed_size"),
    registers::SCRATCH.or(".private_segment_fixed_size"),
    setting(".use_wave32", Shape::Flag, &[(hsa::PROPERTIES + 10, 1)]),
    setting(".pgmrsrc3", Shape::Bits, WORD),
    setting(".shared_vgprs", Shape::AtMost(0), &[]),
];
const TABLES: &[&[Setting]] = &[RESOURCES, hsa::HEADER, OWN];
/// The arguments' size is stated because what it would otherwise be depends on the metadata.
const ALWAYS_STATED: &[&str] = &[".sgprsnum", ".vgprsnum", ".kernarg_segment_size"];

/// Bytes of a header, and where a descriptor has them.
const SHARED: [(Range<usize>, usize); 3] = [(64..68, 0), (60..64, 4), (48..58, 48)];
const RSRC3_OFFSET: usize = 44;

/// What a configuration is for.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub chip: Chip,
    pub layout: Layout,
    pub architecture: [u64; 3],
    pub used: Registers,
    pub control: &'a [u8],
}

/// The header or the descriptor, and the numbers that metadata has unless it gives its own.
/// The error says what the kernel does wrong.
pub fn describe(given: &Settings, subject: Subject) -> Result<(Vec<u8>, Settings), String> {
    let (mut settings, [major, minor, stepping]) = (given.clone(), subject.architecture);
    settings.default_to(".dims", &[]);
    let [_, sgprs, vgprs] =
        hsa::count_registers(&mut settings, given, subject.used, subject.chip)?.map(|count| count.max(1));
    settings.default_to(".codeversion", &[1, (subject.layout >= Layout::New).into()]);
    settings.default_to(".machine", &[1, major, minor, stepping]);
    settings.default_to(".wavefront_sgpr_count", &[sgprs]);
    settings.default_to(".workitem_vgpr_count", &[vgprs]);
    let local_size = if subject.layout == Layout::Original { settings.number(".localsize") } else { 0 };
    let rsrc2 = registers::rsrc2(&settings) | registers::local_size_bits(subject.chip, local_size);
    let mut header = hsa::header(&settings, [registers::rsrc1(&settings, sgprs, vgprs), rsrc2], subject.control);
    settings.store(OWN, &mut header);

    let mut implied = implied_by(&header);
    implied.set(".md_sgprsnum", sgprs);
    implied.set(".md_vgprsnum", vgprs);
    // clrxasm gives the exponent here.
    implied.set(".md_kernarg_segment_align", implied.number(".md_kernarg_segment_align").max(1).ilog2().into());
    if subject.layout < Layout::Llvm10 {
        return Ok((header, implied));
    }
    let mut descriptor = vec![0; descriptor::SIZE];
    SHARED.into_iter().for_each(|(from, to)| descriptor[to..][..from.len()].copy_from_slice(&header[from]));
    descriptor[ENTRY_BYTES].copy_from_slice(&given.get(".kernel_code_entry_offset").unwrap_or(u64::MAX).to_le_bytes());
    descriptor[RSRC3_OFFSET..][..4].copy_from_slice(&words(&[given.number(".pgmrsrc3")]));
    Ok((descriptor, implied))
}

/// The numbers for metadata that a header holds.
pub fn implied_by(header: &[u8]) -> Settings {
    let (fields, mut implied) = (hsa::settings_of(header), Settings::default());
    let copied = [
        (".md_kernarg_segment_size", ".kernarg_segment_size"),
        (".md_group_segment_fixed_size", ".localsize"),
        (".md_private_segment_fixed_size", ".scratchbuffer"),
        (".md_sgprsnum", ".wavefront_sgpr_count"),
        (".md_vgprsnum", ".workitem_vgpr_count"),
    ];
    copied.into_iter().for_each(|(name, field)| implied.set(name, fields.number(field)));
    implied.set(".md_kernarg_segment_align", 1 << (fields.number(".kernarg_segment_align") % 64));
    implied.set(".md_wavefront_size", 1 << (fields.number(".wavefront_size") % 32));
    implied
}

/// The same for MessagePack, which takes only two sizes from a descriptor.
pub fn implied_by_descriptor(descriptor: &[u8]) -> Settings {
    let mut implied = Settings::default();
    implied.set(".md_group_segment_fixed_size", number(descriptor, 0, 4));
    implied.set(".md_private_segment_fixed_size", number(descriptor, 4, 4));
    implied
}

/// A header that says what a descriptor says.
pub fn header_of(descriptor: &[u8]) -> Vec<u8> {
    let (mut counts, blocks) = (Settings::default(), registers::settings_of(number(descriptor, 48, 4), 0));
    counts.set(".wavefront_sgpr_count", blocks.number(".sgprsnum"));
    counts.set(".workitem_vgpr_count", blocks.number(".vgprsnum"));
    let mut header = hsa::header(&counts, [0; 2], &[]);
    for (to, from) in SHARED.into_iter().filter(|_| descriptor.len() >= descriptor::SIZE) {
        header[to.clone()].copy_from_slice(&descriptor[from..][..to.len()]);
    }
    header
}

/// The lines under `.config` that give a header or a descriptor, and the numbers that they imply for metadata.
pub fn recover(stored: &[u8], subject: Subject) -> Option<(Vec<String>, Settings)> {
    let is_descriptor = subject.layout == Layout::Llvm10;
    let header = if is_descriptor { header_of(stored) } else { stored.to_vec() };
    let (mut settings, subject) =
        (hsa::settings_of(&header), Subject { control: header.get(CONTROL_SIZE..)?, ..subject });
    settings.load(OWN, &header);
    settings.set(".pgmrsrc3", number(stored, RSRC3_OFFSET, 4));
    if subject.layout == Layout::Original {
        registers::drop_local_size_bits(&mut settings, subject.chip);
    }
    // The distance from a descriptor to its code is filled in last.
    let is_compared = |at: &usize| !is_descriptor || !ENTRY_BYTES.contains(at);
    let is_right = |settings: &Settings| {
        let made = describe(settings, subject).map(|made| made.0).unwrap_or_default();
        made.len() == stored.len() && (0..made.len()).filter(is_compared).all(|at| made[at] == stored[at])
    };
    settings.reduce(TABLES, ALWAYS_STATED, &is_right).then_some(())?;
    Some((settings.lines(TABLES), describe(&settings, subject).ok()?.1))
}
