//! The kernel descriptor: 64 bytes that tell the GPU how to start a kernel.

mod directives;
mod fields;

pub use directives::assemble;

use crate::device::Generation::{self, Gfx6, Gfx7, Gfx8};
use crate::device::{FIXED_SGPRS, Gpu};
use fields::{ENTRY, Origin, SETTINGS, SGPR_BLOCKS, Setting, USER_SGPR_COUNT, VGPR_BLOCKS};
use opscope_model::{Explanation, FieldInfo, Role, build, hex_bytes};
use std::collections::BTreeMap;
use std::ops::Range;

pub const BLOCK: (&str, &str) = (".amdhsa_kernel", ".end_amdhsa_kernel");
/// What a kernel's name is followed by in its descriptor's.
pub const SUFFIX: &str = ".kd";
pub const SIZE: usize = 64;
pub const ENTRY_BYTES: Range<usize> = 16..24;
const PREFIX: &str = ".amdhsa_";

const NEXT_FREE_VGPR: &str = "next_free_vgpr";
const NEXT_FREE_SGPR: &str = "next_free_sgpr";
const RESERVE_VCC: &str = "reserve_vcc";
const RESERVE_FLAT_SCRATCH: &str = "reserve_flat_scratch";
const RESERVE_XNACK_MASK: &str = "reserve_xnack_mask";
/// The directives that only go into the register counts: each with the field that it feeds, its largest value, and
/// the first generation that has it.
const COUNTS: [(&str, &str, u64, Generation); 5] = [
    (NEXT_FREE_VGPR, VGPR_BLOCKS, 256, Gfx6),
    (NEXT_FREE_SGPR, SGPR_BLOCKS, 104, Gfx6),
    (RESERVE_VCC, SGPR_BLOCKS, 1, Gfx6),
    (RESERVE_FLAT_SCRATCH, SGPR_BLOCKS, 1, Gfx7),
    (RESERVE_XNACK_MASK, SGPR_BLOCKS, 1, Gfx8),
];

/// The value of each directive in a block.
type Values = BTreeMap<&'static str, u64>;

/// The scalar registers that special ones take from a wavefront's share. They lie in a fixed order at its end.
pub fn extra_sgprs(generation: Generation, vcc: bool, flat_scratch: bool, xnack: bool) -> u64 {
    match generation {
        Gfx6 | Gfx7 if flat_scratch => 4,
        _ if flat_scratch => 6,
        _ if xnack && generation >= Gfx8 => 4,
        _ => 2 * u64::from(vcc),
    }
}

fn extra_sgprs_for(gpu: Gpu, values: &Values) -> u64 {
    let is_reserved = |name: &str| values.get(name) != Some(&0);
    extra_sgprs(
        gpu.device.generation(),
        is_reserved(RESERVE_VCC),
        is_reserved(RESERVE_FLAT_SCRATCH),
        gpu.may_use_xnack(),
    )
}

fn setting(name: &str) -> &'static Setting {
    SETTINGS.iter().find(|setting| setting.name == name).unwrap_or(&SETTINGS[0])
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Descriptor(pub [u8; SIZE]);

impl Descriptor {
    fn bits(&self, bits: Range<u32>) -> u64 {
        bits.rev().fold(0, |value, bit| value << 1 | u64::from(self.0[bit as usize / 8] >> (bit % 8) & 1))
    }

    fn get(&self, name: &str) -> u64 {
        let setting = setting(name);
        self.bits(setting.low..setting.low + setting.width)
    }

    pub fn entry(&self) -> i64 {
        self.get(ENTRY) as i64
    }

    /// The error is the directive at fault and the rule that it breaks.
    fn build(gpu: Gpu, values: &Values) -> Result<Descriptor, (&'static str, String)> {
        let needed =
            |name: &'static str| values.get(name).copied().ok_or((name, format!("a kernel needs `{PREFIX}{name}`")));
        let (vgprs, sgprs, extra) = (needed(NEXT_FREE_VGPR)?, needed(NEXT_FREE_SGPR)?, extra_sgprs_for(gpu, values));
        let (is_fixed, name) = (gpu.device.has(FIXED_SGPRS), gpu.name());
        let most = if is_fixed {
            96 - extra
        } else if gpu.device.generation() < Gfx8 {
            104 - extra
        } else {
            102
        };
        if sgprs > most {
            return Err((NEXT_FREE_SGPR, format!("{name} has {most} scalar registers beside those that are reserved")));
        }
        if values.get(RESERVE_XNACK_MASK).is_some_and(|value| *value != u64::from(gpu.may_use_xnack())) {
            return Err((RESERVE_XNACK_MASK, format!("this must be {} for {name}", u8::from(gpu.may_use_xnack()))));
        }
        let asked = |setting: &Setting| match setting.source {
            Origin::UserSgprs(count) => count * values.get(setting.name).unwrap_or(&0),
            _ => 0,
        };
        let asked: u64 = SETTINGS.iter().map(asked).sum();
        if values.get(USER_SGPR_COUNT).is_some_and(|count| !(asked..=16).contains(count)) {
            return Err((
                USER_SGPR_COUNT,
                format!("the kernel asks for {asked} user registers, and can have up to 16"),
            ));
        }
        let mut bytes = [0; SIZE];
        for setting in SETTINGS {
            let value = values.get(setting.name).copied().unwrap_or(match (setting.name, setting.source) {
                (VGPR_BLOCKS, _) => vgprs.saturating_sub(1) / 4,
                (SGPR_BLOCKS, _) => (if is_fixed { 96 } else { sgprs + extra }).saturating_sub(1) / 8,
                (USER_SGPR_COUNT, _) => asked,
                (_, Origin::Directive(default, _)) => default,
                _ => 0,
            });
            (setting.low..)
                .zip(0..setting.width)
                .for_each(|(bit, index)| bytes[bit as usize / 8] |= ((value >> index & 1) as u8) << (bit % 8));
        }
        Ok(Descriptor(bytes))
    }

    /// The block of directives that gives these bytes but for the entry, if one does.
    pub fn source(&self, gpu: Gpu, kernel: &str) -> Option<String> {
        let (generation, mut wanted) = (gpu.device.generation(), *self);
        wanted.0[ENTRY_BYTES].fill(0);
        let settings = SETTINGS.iter().filter(|setting| setting.has_directive(generation));
        let mut values: Values = settings.clone().map(|setting| (setting.name, self.get(setting.name))).collect();
        values.insert(NEXT_FREE_VGPR, 4 * (self.get(VGPR_BLOCKS) + 1));
        // Only the sum is stored, so the reserved registers are counted in where they fit.
        for reserves in [1, 0] {
            values.extend(COUNTS[2..4].iter().filter(|count| count.3 <= generation).map(|count| (count.0, reserves)));
            let free = (8 * (self.get(SGPR_BLOCKS) + 1)).saturating_sub(extra_sgprs_for(gpu, &values));
            values.insert(NEXT_FREE_SGPR, free.min(102));
            if Descriptor::build(gpu, &values) == Ok(wanted) {
                let names = COUNTS.iter().map(|count| count.0).chain(settings.map(|setting| setting.name));
                let lines: String =
                    names.filter_map(|name| Some(format!("    {PREFIX}{name} {}\n", values.get(name)?))).collect();
                return Some(format!("{} {kernel}\n{lines}{}", BLOCK.0, BLOCK.1));
            }
        }
        None
    }

    pub fn resources(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("vector registers allocated", 4 * (self.get(VGPR_BLOCKS) + 1)),
            ("scalar registers allocated", 8 * (self.get(SGPR_BLOCKS) + 1)),
            ("bytes of shared memory", self.get("group_segment_fixed_size")),
            ("bytes of private memory", self.get("private_segment_fixed_size")),
            ("bytes of arguments", self.get("kernarg_size")),
        ]
    }

    pub fn explain(&self, gpu: Gpu, kernel: &str) -> Explanation {
        let field = |name: &str, role: Role, bits: Range<u32>, meaning: String, doc: &str| {
            let (name, doc, value) = (name.to_owned(), doc.to_owned(), format!("{:#x}", self.bits(bits.clone())));
            build!(FieldInfo { name, role, ranges: vec![[bits.start, bits.end - 1]], value, meaning, doc })
        };
        let (mut fields, mut at) = (Vec::new(), 0);
        let known = SETTINGS.iter().filter(
            |setting| !matches!(setting.source, Origin::Directive(_, since) if since > gpu.device.generation()),
        );
        for next in known.map(Some).chain([None]) {
            let end = next.map_or(8 * SIZE as u32, |setting| setting.low);
            for bits in (at..end).step_by(64).map(|low| low..end.min(low + 64)) {
                let meaning = if self.bits(bits.clone()) == 0 { "all zero" } else { "some are set" };
                fields.push(field(
                    "reserved",
                    Role::Ignored,
                    bits,
                    meaning.to_owned(),
                    "These bits must be zero on this target.",
                ));
            }
            let Some(setting) = next else { break };
            at = setting.low + setting.width;
            fields.push(field(
                setting.name,
                role(setting),
                setting.low..at,
                setting.meaning(self.get(setting.name)),
                setting.doc,
            ));
        }
        build!(Explanation {
            text: format!("{} {kernel}", BLOCK.0),
            doc: "Tells the GPU how to start the kernel: where its code is, what it needs, and what to put in its registers.".to_owned(),
            hex: hex_bytes(&self.0, ""),
            fields,
        })
    }
}

fn role(setting: &Setting) -> Role {
    match setting.source {
        Origin::Launch => Role::Ignored,
        Origin::Derived => Role::Destination,
        _ if setting.name.contains("gpr") => Role::Source,
        _ if setting.width == 32 => Role::Immediate,
        _ => Role::Modifier,
    }
}
