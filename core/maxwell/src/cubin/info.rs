//! What the `.nv.info` sections say: the file has one for all its functions, and each kernel has its own.

use crate::control::read_instruction;
use opscope_source::{Kernel, Module};
use std::collections::BTreeMap;

const EIATTR_PARAM_CBANK: u8 = 0x0a;
const EIATTR_KPARAM_INFO: u8 = 0x17;
const EIATTR_MIN_STACK_SIZE: u8 = 0x12;
const EIATTR_CBANK_PARAM_SIZE: u8 = 0x19;
pub const EIATTR_INDIRECT_BRANCH_TARGETS: u8 = 0x34;
pub const EIFMT_SVAL: u8 = 4;
/// The top 12 bits of the instruction.
pub const BRX: u64 = 0xe25;

/// The bytes of stack that each function needs, by the index of its symbol.
pub(super) fn stack_sizes(file_info: &[u8]) -> BTreeMap<u32, u32> {
    attributes(file_info, EIATTR_MIN_STACK_SIZE).filter_map(two_words).collect()
}

pub(super) fn parameter_bytes(kernel_info: &[u8]) -> u16 {
    let value = attributes(kernel_info, EIATTR_CBANK_PARAM_SIZE).next();
    value.and_then(|value| value.try_into().ok()).map_or(0, u16::from_le_bytes)
}

fn info_of<'a>(module: &'a Module, kernel: &Kernel) -> &'a [u8] {
    let info = module.sections.iter().find(|section| section.name.strip_prefix(".nv.info.") == Some(&kernel.name));
    info.map_or(&[], |section| &section.bytes)
}

/// A branch to one of several places.
#[derive(Clone)]
pub struct Indirect {
    pub address: u64,
    pub targets: Vec<u64>,
}

/// The kernel's `BRX` instructions that have a table.
pub fn jump_tables(module: &Module, kernel: &Kernel) -> Vec<Indirect> {
    let (code, mut tables) = (&module.sections[kernel.section].bytes, Vec::new());
    for record in attributes(info_of(module, kernel), EIATTR_INDIRECT_BRANCH_TARGETS).map(words) {
        let mut rest = &record[..];
        while let [address, _, count, more @ ..] = rest
            && let Some((targets, more)) = more.split_at_checked(*count as usize)
        {
            let is_table = read_instruction(code, *address as usize) as u64 >> 52 == BRX && !targets.is_empty();
            tables.extend(is_table.then(|| Indirect { address: *address, targets: targets.to_vec() }));
            rest = more;
        }
    }
    tables
}

/// A label for each target, by its first entry in the tables, so that a source says where the cases went.
pub fn case_labels(kernel: &Kernel, tables: &[Indirect]) -> BTreeMap<u64, String> {
    let name = kernel.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut labels = BTreeMap::new();
    for (entry, target) in tables.iter().flat_map(|table| &table.targets).enumerate() {
        labels.entry(*target).or_insert_with(|| format!("CASE{entry}_{name:.4096}"));
    }
    labels
}

/// A kernel's parameter in constant bank 0.
pub struct Parameter {
    pub address: u64,
    pub size: u64,
    /// That of what it points to, or 0.
    pub alignment: u64,
}

/// A kernel's parameters by their numbers.
pub fn parameters(module: &Module, kernel: &Kernel) -> BTreeMap<u32, Parameter> {
    let info = info_of(module, kernel);
    let first = attributes(info, EIATTR_PARAM_CBANK).find_map(two_words).map_or(0, |(_, bank)| bank & 0xffff);
    let parameter = |value: &[u8]| {
        let (place, shape) = two_words(value.get(4..)?)?;
        let alignment = if shape & 0x400 == 0 { 0 } else { 1_u64.unbounded_shl(shape & 0xff) };
        Some((
            place & 0xffff,
            Parameter { address: (first + (place >> 16)).into(), size: (shape >> 18).into(), alignment },
        ))
    };
    attributes(info, EIATTR_KPARAM_INFO).filter_map(parameter).collect()
}

/// A record of an `.nv.info` section: a format, an attribute and two bytes, which are its value or the length of
/// the value that follows.
pub struct Record<'a> {
    pub attribute: u8,
    pub value: &'a [u8],
    pub whole: &'a [u8],
}

pub fn records(mut data: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let &[format, attribute, low, high] = data.first_chunk()?;
        let length = if format == EIFMT_SVAL { u16::from_le_bytes([low, high]).into() } else { 0 };
        let (whole, rest) = data.split_at_checked(4 + length)?;
        data = rest;
        Some(Record { attribute, value: &whole[if format == EIFMT_SVAL { 4 } else { 2 }..], whole })
    })
}

fn attributes(data: &[u8], wanted: u8) -> impl Iterator<Item = &[u8]> {
    records(data).filter(move |record| record.attribute == wanted).map(|record| record.value)
}

/// A symbol's index and its value.
pub fn two_words(value: &[u8]) -> Option<(u32, u32)> {
    let (first, second) = value.split_first_chunk()?;
    Some((u32::from_le_bytes(*first), u32::from_le_bytes(*second.first_chunk()?)))
}

pub fn words(value: &[u8]) -> Vec<u64> {
    value.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word).into()).collect()
}
