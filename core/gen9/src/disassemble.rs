//! Writes code as source that assembles to the same bytes.

use crate::instruction::{Stored, decode};
use crate::isa::row_of;
use opscope_encoding::codec::Site;
use opscope_family::{Labels, Listing, Writer};
use opscope_model::Diagnostic;
use opscope_model::wording::count;
use opscope_source::{Module, Section};
use std::cell::RefCell;

pub const WORD_BYTES: usize = 4;
/// Every instruction starts at a multiple of this many bytes.
const GRAIN: usize = 8;

pub fn disassemble(module: &Module, annotate: bool) -> Listing {
    let mut writer = Writer::new(annotate);
    module.sections.iter().filter(|section| section.is_code).for_each(|section| write(section, &mut writer));
    writer.finish()
}

/// Each whole instruction, with its offset.
fn instructions(code: &[u8]) -> impl Iterator<Item = (usize, Stored)> {
    let at = |offset: usize| Some((offset, Stored::first_of(&code[offset..]).ok()?));
    std::iter::successors(at(0), move |(offset, stored)| at(offset + stored.size()))
}

/// A label, named as iga64 names it, for each branch target that lies between two instructions, and a mark for each
/// eighth byte that has one.
fn labels(section: &Section) -> (Labels, Vec<bool>) {
    let (targets, mut is_boundary) = (RefCell::new(Vec::new()), vec![false; section.bytes.len() / GRAIN + 1]);
    let record = |target: i128| {
        targets.borrow_mut().push(target);
        None
    };
    is_boundary[0] = true;
    for (offset, stored) in instructions(&section.bytes) {
        if row_of(stored.0).is_some_and(|row| row.format.has_target()) {
            decode(stored, &Site { address: section.base + offset as u64, label: &record }, &mut String::new());
        }
        is_boundary[(offset + stored.size()) / GRAIN] = true;
    }
    let (mut targets, mut has_label) = (targets.into_inner(), vec![false; is_boundary.len()]);
    targets.retain(|target| {
        let offset = usize::try_from(target - i128::from(section.base)).ok().filter(|offset| offset % GRAIN == 0);
        let index = offset.map(|offset| offset / GRAIN).filter(|index| is_boundary.get(*index) == Some(&true));
        index.inspect(|index| has_label[*index] = true).is_some()
    });
    (Labels::named(targets, |address| format!("L{address}")), has_label)
}

fn write(section: &Section, writer: &mut Writer) {
    if section.base != 0 {
        writer.line(&format!(".base {:#x}", section.base));
    }
    let (labels, has_label) = labels(section);
    let label = |target: i128| labels.at(target).map(str::to_owned);
    let (mut end, mut whole, mut raw) = (0, 0, 0);
    for (offset, stored) in instructions(&section.bytes) {
        let site = Site { address: section.base + offset as u64, label: &label };
        if has_label[offset / GRAIN] {
            writer.label(&labels, site.address);
        }
        writer.instruction(site.address, &section.bytes[offset..][..stored.size()], WORD_BYTES, |out| {
            raw += usize::from(decode(stored, &site, out).is_none());
        });
        (end, whole) = (offset + stored.size(), whole + 1);
    }
    writer.label(&labels, section.base + end as u64);
    if raw > 1 && 2 * raw > whole {
        let message = format!("{raw} of {whole} are no instruction: the code may be misaligned, or for another GPU");
        writer.warn(Diagnostic::warning(message));
    }
    if let (tail @ [_, ..], Err(size)) = (&section.bytes[end..], Stored::first_of(&section.bytes[end..])) {
        writer.bytes(tail);
        // The bit that gives the size is in the fourth byte.
        let missing = match tail.len() {
            length @ ..4 => format!("at least {}", count(8 - length, "byte")),
            length => count(size - length, "byte"),
        };
        writer.warn(Diagnostic::warning(format!("the last instruction is cut off: it needs {missing} more")));
    }
}
