//! Text cubins, as CUDA wrote them before version 3.0: lines and `name { … }` blocks.

mod read;
mod write;

pub use read::open;
pub use write::{push_lines, write};

use opscope_model::parse_number;
use opscope_source::{Kernel, Module, Part};

pub const FORMAT: &str = "cubin";
pub const KERNEL: &str = "code";
pub const CODE: &str = "bincode";
pub const DATA: &str = "mem";
const ARCHITECTURE: &str = "architecture";
/// What follows the architecture unless the source keeps lines of its own.
pub const USUAL_HEADER: [&str; 2] = ["abiversion {0}", "modname {cubin}"];

/// Something that a kernel needs. Its key in the cubin is also its directive.
#[derive(Clone, Copy)]
pub struct Resource {
    pub key: &'static str,
    pub unit: &'static str,
    pub most: u64,
}

pub const RESOURCES: [Resource; 4] = [
    Resource { key: "lmem", unit: "bytes of local memory", most: 0x1_0000 },
    Resource { key: "smem", unit: "bytes of shared memory", most: 0x4000 },
    Resource { key: "reg", unit: "registers", most: 128 },
    Resource { key: "bar", unit: "barriers", most: 16 },
];

pub fn entry(key: &str, value: impl std::fmt::Display) -> Part {
    Part::Line(format!("{key} = {value}"))
}

/// The value of a `key = value` line.
pub fn value_in<'a>(part: &'a Part, key: &str) -> Option<&'a str> {
    let Part::Line(line) = part else { return None };
    line.strip_prefix(key)?.strip_prefix(" = ")
}

pub fn value<'a>(parts: &'a [Part], key: &str) -> Option<&'a str> {
    parts.iter().find_map(|part| value_in(part, key))
}

pub fn number(parts: &[Part], key: &str) -> Option<u64> {
    parse_number(value(parts, key)?)
}

pub fn architecture_line(target: &str) -> String {
    format!("{ARCHITECTURE} {{{target}}}")
}

fn starts_with_block(text: &str, name: &str) -> bool {
    text.trim_start().strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('{'))
}

/// Whether the text is a cubin, or kernels cut out of one.
pub fn starts_cubin(text: &str) -> bool {
    starts_with_block(text, ARCHITECTURE) || starts_with_block(text, KERNEL)
}

/// The section of the first block of bytes that has this name.
pub fn section_of(parts: &[Part], wanted: &str) -> Option<usize> {
    parts.iter().find_map(|part| match part {
        Part::Bytes { name, section } if name == wanted => Some(*section),
        _ => None,
    })
}

/// The kernel that a `code` block describes.
pub fn kernel(parts: &[Part], module: &Module) -> Option<Kernel> {
    let (name, section) = (value(parts, "name").filter(|name| !name.is_empty())?, section_of(parts, CODE)?);
    let stated = RESOURCES.iter().filter(|each| value(parts, each.key).is_some());
    let resources = stated.map(|each| Some((each.unit, number(parts, each.key)?))).collect::<Option<_>>()?;
    Some(Kernel { name: name.to_owned(), section, range: 0..module.sections.get(section)?.bytes.len(), resources })
}
