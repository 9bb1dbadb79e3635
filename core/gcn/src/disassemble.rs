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
use std::cell::RefCell;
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

pub fn spell(Reference { symbol, specifier, addend }: &Reference) -> String {
    format!("{}{specifier}{}", spellable(symbol), if *addend == 0 { String::new() } else { format!("{addend:+}") })
}

/// Lines to write at offsets in a section.
pub type Marks = BTreeMap<usize, Vec<String>>;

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
        let address = |offset: usize| base.wrapping_add(offset as u64);
        let (targets, mut pieces) = (RefCell::new(BTreeSet::new()), Vec::new());
        for range in ranges {
            let mut at = range.start;
            while at < range.end {
                let end = marks.range(at + 1..).next().map_or(range.end, |(mark, _)| range.end.min(*mark));
                let found = RefCell::new(None);
                let note = |target: i128| found.replace(Some(target)).and(None);
                let stored = Stored::read(self.device, &bytes[at..end], &Site { address: address(at), label: &note });
                if stored.is_legal && stored.size == WORD_BYTES {
                    targets.borrow_mut().extend(found.take());
                }
                pieces.push(at..end.min(at + stored.size));
                at = end.min(at + stored.size);
            }
        }
        let last = ranges.last().map_or(0, |range| range.end);
        let starts = pieces.iter().map(|piece| piece.start).chain([last]).map(|offset| i128::from(address(offset)));
        let labels =
            Labels::numbered(".L", starts.filter(|start| targets.borrow().contains(start)), &mut self.next_label);
        let mut marks = marks.iter().peekable();
        for piece in pieces.into_iter().chain(std::iter::once(last..last)) {
            while let Some((_, lines)) = marks.next_if(|(offset, _)| **offset <= piece.start) {
                lines.iter().for_each(|line| self.writer.line(line));
            }
            self.writer.label(&labels, address(piece.start));
            if !piece.is_empty() {
                self.instruction(&bytes[piece.clone()], address(piece.start), piece.start, &labels);
            }
        }
    }

    fn instruction(&mut self, bytes: &[u8], address: u64, offset: usize, labels: &Labels) {
        let stored = Stored::read(self.device, bytes, &Site::at(address));
        if stored.size > bytes.len() {
            self.writer.bytes(bytes);
            let missing = count(stored.size - bytes.len(), "byte");
            return self.writer.warn(Diagnostic::warning(format!(
                "the instruction at {address:#x} is cut off: it needs {missing} more"
            )));
        }
        // A branch has one word, so in a longer instruction only a literal asks for a label.
        let label = |target: i128| match stored.size {
            WORD_BYTES => labels.at(target).map(str::to_owned),
            _ => self.references.get(&(offset + WORD_BYTES)).cloned(),
        };
        self.writer.instruction(address, bytes, WORD_BYTES, |out| {
            out.push_str("    ");
            stored.print(&Site { address, label: &label }, out);
            if let Some(problem) =
                (!stored.is_legal).then(|| crate::explain::explain(&stored, address).problem).flatten()
            {
                out.extend([" /* ", &problem, " */"]);
            }
        });
    }
}
