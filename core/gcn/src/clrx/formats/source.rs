//! The text of a container's disassembly.

use super::hsa;
use super::sections::{FLAGS, TYPES};
use crate::clrx::Chip;
use crate::dialect::CODE_FILL;
pub use crate::disassemble::string;
use crate::disassemble::{Marks, Source, spellable};
use crate::elf::{self, SHT_PROGBITS};
use crate::instruction::{Stored, WORD_BYTES};
use opscope_encoding::codec::Site;
use opscope_family::Listing;
use opscope_model::hex_bytes;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;

const INDENT: &str = "    ";
const BYTES_IN_LINE: usize = 16;
const KERNEL_ALIGNMENT: usize = 256;
const SHORTEST_STRING: usize = 6;
const LONGEST_STRING: usize = 96;

/// A part of a section of code that is not instructions, and the lines that stand for it. It may be empty.
type Insert = (Range<usize>, Vec<String>);

/// How a kernel starts in code that it shares with others.
pub struct Entry {
    pub name: String,
    /// It may be empty.
    pub header: Range<usize>,
    /// Whether assembling puts the header in.
    pub is_generated: bool,
}

pub struct Text {
    chip: Chip,
    source: Source,
}

fn is_printable(byte: &u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\n' | b'\t')
}

/// The name of a kernel or a section, as a string if it has to be.
pub fn name(name: &str) -> String {
    if spellable(name) == name { name.to_owned() } else { string(name.as_bytes()) }
}

/// The pseudo-ops that store these bytes.
pub fn data(mut bytes: &[u8]) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some(first) = bytes.first() {
        let run = bytes.iter().take_while(|byte| *byte == first).count();
        let text_at = |at: usize| bytes[at..].iter().take(LONGEST_STRING).take_while(|byte| is_printable(byte)).count();
        let (text, most) = (text_at(0), bytes.len().min(BYTES_IN_LINE));
        let row = &bytes[..(1..most).find(|at| text_at(*at) >= SHORTEST_STRING).unwrap_or(most)];
        let (size, line) = if run >= BYTES_IN_LINE {
            let size = if run == bytes.len() { run } else { run / 4 * 4 };
            (size, format!(".fill {size}, 1, {first:#04x}"))
        } else if text >= SHORTEST_STRING {
            let size = bytes[..text].iter().position(|byte| *byte == b'\n').map_or(text, |end| end + 1);
            (size, format!(".ascii {}", string(&bytes[..size])))
        } else {
            (row.len(), format!(".byte 0x{}", hex_bytes(row, ", 0x")))
        };
        lines.push(line);
        bytes = &bytes[size..];
    }
    lines
}

/// The expression for the low or the high half of an address.
pub fn half(label: &str, addend: i64, is_high: bool) -> String {
    let address = if addend == 0 { label.to_owned() } else { format!("({label}{addend:+})") };
    address + if is_high { ">>32" } else { "&0xffffffff" }
}

/// The `s_nop 0` that align a kernel at `start`, if they come after an `s_endpgm` or an `s_branch`.
fn padding_before(code: &[u8], start: usize) -> Option<Range<usize>> {
    let words = code.get(..start).filter(|_| start.is_multiple_of(KERNEL_ALIGNMENT))?.rchunks(WORD_BYTES);
    let size =
        WORD_BYTES * words.clone().take(KERNEL_ALIGNMENT / WORD_BYTES).take_while(|word| *word == CODE_FILL).count();
    let is_unreached = matches!(words.clone().nth(size / WORD_BYTES)?, [_, _, 0x81 | 0x82, 0xbf]);
    ((1..KERNEL_ALIGNMENT).contains(&size) && is_unreached).then_some(start - size..start)
}

impl Text {
    pub(super) fn new(chip: Chip, annotate: bool) -> Text {
        Text { chip, source: Source::clrx(chip, annotate) }
    }

    pub fn chip(&self) -> Chip {
        self.chip
    }

    /// An empty text for the same chip.
    pub fn sibling(&self) -> Text {
        Text::new(self.chip, false)
    }

    pub fn line(&mut self, depth: usize, text: &str) {
        self.source.writer.line(&(INDENT.repeat(depth) + text));
    }

    pub fn kernel(&mut self, kernel: &str) {
        self.line(0, &format!("\n.kernel {}", name(kernel)));
    }

    pub fn address_size(&mut self, is_64: bool) {
        self.line(0, if is_64 { ".64bit" } else { ".32bit" });
    }

    /// The minor number and the stepping, where they are not those that are `usual` for the chip.
    pub fn architecture(&mut self, stated: [u64; 3], usual: [u64; 3]) {
        for (index, name) in [(1, ".arch_minor"), (2, ".arch_stepping")] {
            if stated[index] != usual[index] {
                self.line(0, &format!("{name} {}", stated[index]));
            }
        }
    }

    /// A pseudo-op that takes a string, unless the string is the one that goes without saying.
    pub fn string(&mut self, name: &str, value: &[u8], usual: &[u8]) {
        if value != usual {
            self.line(0, &format!("{name} {}", string(value)));
        }
    }

    /// A pseudo-op, and the lines under it.
    pub fn block(&mut self, depth: usize, heading: &str, lines: &[String]) {
        self.line(depth, heading);
        lines.iter().for_each(|line| self.line(depth + 1, line));
    }

    /// A pseudo-op that opens a section, and the section's bytes.
    pub fn data(&mut self, depth: usize, heading: &str, bytes: &[u8]) {
        self.block(depth, heading, &data(bytes));
    }

    /// The second half of a kernel's `header`, unless that is all zeros.
    pub fn control_directive(&mut self, header: &[u8]) {
        if let Some(control) = header.get(hsa::CONTROL_SIZE..).filter(|control| control.iter().any(|byte| *byte != 0)) {
            self.data(1, hsa::CONTROL, control);
        }
    }

    /// A section that the format only passes on.
    pub fn extra_section(&mut self, depth: usize, section: &elf::Section) {
        let flags = FLAGS.iter().filter(|flag| section.flags & u64::from(flag.1) != 0).map(|flag| flag.0);
        let kind = TYPES.iter().find(|kind| kind.1 == section.kind && kind.1 != SHT_PROGBITS).map(|kind| kind.0);
        let (mut heading, flags) = (format!(".section {}", name(&section.name)), flags.collect::<Vec<u8>>());
        if !flags.is_empty() || kind.is_some() {
            heading += &format!(", {}", string(&flags));
            heading.extend(kind.into_iter().flat_map(|kind| [", ", kind]));
        }
        if section.alignment > 1 {
            heading += &format!(" align={}", section.alignment);
        }
        self.data(depth, &heading, &section.bytes);
        if section.unstored > 0 {
            self.line(depth + 1, &format!(".skip {}", section.unstored));
        }
    }

    /// Such sections, after the pseudo-op that goes to their owner.
    pub fn extra_sections(&mut self, owner: &str, sections: &[&elf::Section]) {
        sections.first().into_iter().for_each(|_| self.line(0, &format!("\n{owner}")));
        sections.iter().for_each(|section| self.extra_section(0, section));
    }

    /// Whether the word at `offset` is the literal of an instruction just before it.
    fn is_literal(&self, code: &[u8], offset: usize) -> bool {
        let Some(bytes) = offset.checked_sub(WORD_BYTES).and_then(|start| code.get(start..)) else { return false };
        let is_asked = Cell::new(false);
        let label = |_| {
            is_asked.set(true);
            None
        };
        let stored = Stored::read(self.chip.device(), bytes, &Site { address: 0, label: &label });
        stored.is_legal && stored.size == 2 * WORD_BYTES && is_asked.get()
    }

    /// One kernel's instructions. `references` are the expressions for relocated words, by offset.
    pub fn code(&mut self, bytes: &[u8], references: BTreeMap<usize, String>) {
        self.shared_code(bytes, Vec::new(), references);
    }

    /// The same for several kernels, each with its label and its header.
    pub fn shared_code(&mut self, bytes: &[u8], entries: Vec<Entry>, references: BTreeMap<usize, String>) {
        let mut inserts: Vec<Insert> = Vec::new();
        for Entry { name: kernel, header, is_generated } in entries {
            let lines =
                if is_generated { vec![format!(".skip {}", header.len())] } else { data(&bytes[header.clone()]) };
            inserts.extend(padding_before(bytes, header.start).map(|padding| (padding, vec![".p2align 8".to_owned()])));
            inserts.push((header.start..header.start, vec![format!("{}:", name(&kernel))]));
            inserts.extend(
                (!header.is_empty()).then(|| (header, lines.iter().map(|line| format!("{INDENT}{line}")).collect())),
            );
        }
        let words = references.iter().filter(|(offset, _)| !self.is_literal(bytes, **offset));
        inserts
            .extend(words.map(|(&offset, value)| (offset..offset + WORD_BYTES, vec![format!("{INDENT}.int {value}")])));
        inserts.retain(|insert| insert.0.end <= bytes.len());
        opscope_model::sort_by_rank(&mut inserts, |(range, _)| 2 * range.start as u64 + u64::from(!range.is_empty()));
        let (mut marks, mut ranges, mut at) = (Marks::new(), Vec::new(), 0);
        for (range, lines) in inserts {
            if range.start >= at {
                ranges.push(at..range.start);
                at = range.end;
                marks.entry(range.start).or_default().extend(lines);
            }
        }
        ranges.push(at..bytes.len());
        self.source.references = references;
        self.source.code(bytes, 0, &ranges, &marks);
    }

    pub(super) fn finish(self) -> Listing {
        self.source.writer.finish()
    }
}
