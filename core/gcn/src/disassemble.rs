//! Writes code as source that assembles to the same bytes.

use crate::clrx::Chip;
use crate::code_object;
use crate::device::{Device, Gpu};
use crate::dialect::TARGET;
use crate::instruction::{Stored, WORD_BYTES};
use opscope_encoding::codec::Site;
use opscope_family::{Labels, Listing, Writer};
use opscope_model::Diagnostic;
use opscope_model::wording::count;
use opscope_source::{Module, Reference};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The code alone, in CLRX's dialect.
pub fn raw_for_clrx(chip: Chip, module: &Module, only: Option<usize>, annotate: bool) -> Listing {
    let mut out = Source::clrx(chip, annotate);
    out.writer.line(&format!(".rawcode\n.gpu {}", chip.name()));
    plain(&mut out, module, only);
    out.writer.finish()
}

pub fn disassemble(gpu: Gpu, module: &Module, only: Option<usize>, annotate: bool) -> Listing {
    let mut out = Source::new(gpu, gpu.device, annotate);
    out.writer.line(&format!("{TARGET} \"amdgcn-amd-amdhsa--{}\"", gpu.name()));
    if module.linkage.sections.is_empty() || only.is_some() {
        plain(&mut out, module, only);
    } else {
        code_object::write_source(&mut out, module);
    }
    out.writer.finish()
}

/// Code alone, under the names of its kernels.
fn plain(out: &mut Source, module: &Module, only: Option<usize>) {
    let chosen = only.map(|index| &module.kernels[index]);
    let index = chosen.map_or(0, |kernel| kernel.section);
    let Some(section) = module.sections.get(index) else { return };
    let range = chosen.map_or(0..section.bytes.len(), |kernel| kernel.range.clone());
    let (mut marks, mut names) = (Marks::new(), BTreeSet::new());
    for kernel in module.kernels.iter().filter(|kernel| chosen.is_none_or(|chosen| chosen == *kernel)) {
        let name = unique_name(&kernel.name, &mut names);
        marks.entry(kernel.range.start).or_default().push(format!("\n{name}:"));
    }
    if section.base != 0 && module.format != code_object::FORMAT {
        out.writer.line(&format!(".base {:#x}", section.base.wrapping_add(range.start as u64)));
    }
    let fixups = module.linkage.fixups.iter().filter(|fixup| fixup.section == index);
    out.references = fixups.map(|fixup| (fixup.offset, spell(&fixup.reference))).collect();
    out.code(&section.bytes, section.base, &[range], &marks);
}

/// A name from a file as one that can be written, and that is not yet `taken`.
pub fn unique_name(name: &str, taken: &mut BTreeSet<String>) -> String {
    let mut plain = spellable(name);
    while !taken.insert(plain.clone()) {
        plain = format!("{plain}.{}", taken.len());
    }
    plain
}

pub fn spellable(name: &str) -> String {
    let plain: String =
        name.chars().map(|c| if c.is_ascii_alphanumeric() || "_.$".contains(c) { c } else { '_' }).collect();
    let is_usable = plain.trim_start_matches('.').starts_with(|c: char| !c.is_ascii_digit())
        && plain.strip_prefix(".L").is_none_or(|rest| rest.parse::<usize>().is_err());
    if is_usable { plain } else { format!("_{plain}") }
}

/// In double quotes.
pub fn string(bytes: &[u8]) -> String {
    let escape = |byte: &u8| match *byte {
        b'\n' => "\\n".to_owned(),
        b'"' | b'\\' => format!("\\{}", char::from(*byte)),
        b' '..=b'~' => char::from(*byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}

pub fn spell(Reference { symbol, specifier, addend }: &Reference) -> String {
    format!("{}{specifier}{}", spellable(symbol), if *addend == 0 { String::new() } else { format!("{addend:+}") })
}

/// Lines to write at offsets in a section.
pub type Marks = BTreeMap<usize, Vec<String>>;

/// Where an instruction lies in its section, and in the text. The limits on both keep them within 32 bits.
#[derive(Clone, Copy)]
struct Line {
    offset: u32,
    text: u32,
}

pub struct Source {
    pub gpu: Gpu,
    device: &'static Device,
    pub writer: Writer,
    next_label: usize,
    /// What the linker fills in, by offset in the current section.
    pub references: BTreeMap<usize, String>,
}

impl Source {
    pub fn clrx(chip: Chip, annotate: bool) -> Source {
        let mut source = Source::new(chip.gpu(), chip.device(), annotate);
        source.writer.comment = "#";
        source
    }

    fn new(gpu: Gpu, device: &'static Device, annotate: bool) -> Source {
        Source { gpu, device, writer: Writer::new(annotate), next_label: 0, references: BTreeMap::new() }
    }

    /// Writes the `ranges` of a section as instructions. No instruction runs past a mark.
    pub fn code(&mut self, bytes: &[u8], base: u64, ranges: &[Range<usize>], marks: &Marks) {
        let no_labels = Labels::default();
        let (mut lines, mut branches, mut marks) = (Vec::new(), Vec::new(), marks.iter().peekable());
        let last = ranges.last().map_or(0, |range| range.end);
        for range in ranges.iter().filter(|range| !range.is_empty()).chain([&(last..last)]) {
            let mut at = range.start;
            loop {
                while let Some((_, marked)) = marks.next_if(|(offset, _)| **offset <= at) {
                    marked.iter().for_each(|line| self.writer.line(line));
                }
                let line = Line { offset: at as u32, text: self.writer.position() as u32 };
                lines.push(line);
                if range.is_empty() {
                    break;
                }
                let end = marks.peek().map_or(range.end, |(mark, _)| range.end.min(**mark));
                let (size, target) = self.instruction(&bytes[at..end], base, at, &no_labels);
                if let Some(target) = target {
                    self.writer.take_from(line.text as usize);
                    branches.push((lines.len() - 1, target));
                }
                at += size;
                if at >= range.end {
                    break;
                }
            }
        }
        self.add_labels(bytes, base, &lines, &branches);
    }

    /// Puts in the labels, and the branches, which could not be written without them. A branch is its line and
    /// its target.
    fn add_labels(&mut self, bytes: &[u8], base: u64, lines: &[Line], branches: &[(usize, i128)]) {
        let address = |line: &Line| base.wrapping_add(line.offset.into());
        let targets: BTreeSet<i128> = branches.iter().map(|(_, target)| *target).collect();
        let line_at = |target: &i128| lines.binary_search_by_key(target, |line| address(line).into()).ok();
        let labelled: Vec<usize> = targets.iter().filter_map(line_at).collect();
        let addresses = labelled.iter().map(|index| address(&lines[*index]).into());
        let labels = Labels::numbered(".L", addresses, &mut self.next_label);
        let places =
            labelled.iter().map(|index| (*index, false)).chain(branches.iter().map(|(index, _)| (*index, true)));
        let (end, mut insertions) = (self.writer.position(), Vec::new());
        for (index, is_branch) in BTreeSet::from_iter(places) {
            let (line, offset) = (&lines[index], lines[index].offset as usize);
            match is_branch {
                true => _ = self.instruction(&bytes[offset..][..WORD_BYTES], base, offset, &labels),
                false => self.writer.label(&labels, address(line)),
            }
            insertions.push((line.text as usize, self.writer.take_from(end)));
        }
        self.writer.insert(&insertions);
    }

    /// Writes what `bytes` start with. Gives its size, and its target if it is a branch.
    fn instruction(&mut self, bytes: &[u8], base: u64, offset: usize, labels: &Labels) -> (usize, Option<i128>) {
        let (address, reference) = (base.wrapping_add(offset as u64), self.references.get(&(offset + WORD_BYTES)));
        let needs_size = bytes.len() < 2 * WORD_BYTES || reference.is_some();
        let size = if needs_size { Stored::read(self.device, bytes, &Site::at(address)).size } else { 0 };
        if size > bytes.len() {
            self.writer.bytes(bytes);
            let missing = count(size - bytes.len(), "byte");
            let message = format!("the instruction at {address:#x} is cut off: it needs {missing} more");
            self.writer.warn(Diagnostic::warning(message));
            return (bytes.len(), None);
        }
        // A branch has one word, so in a longer instruction only a literal asks for a label.
        let found = Cell::new(None);
        let label = |target: i128| {
            found.set(Some(target));
            if size > WORD_BYTES { reference.cloned() } else { labels.at(target).map(str::to_owned) }
        };
        let size = self.writer.first_instruction(address, bytes, WORD_BYTES, |out| {
            out.push_str("    ");
            let stored = Stored::decode(self.device, bytes, &Site { address, label: &label }, out);
            if !stored.is_legal {
                found.set(None);
                out.extend(
                    crate::explain::explain(&stored, address).problem.map(|problem| format!(" /* {problem} */")),
                );
            }
            stored.size
        });
        (size, found.get().filter(|_| size == WORD_BYTES))
    }
}
