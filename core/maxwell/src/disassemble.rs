//! Writes code as source that assembles to the same bytes.

use crate::control::{BUNDLE_BYTES, DEFAULT_CONTROL, SLOT, WORD_BYTES, is_plausible, slot_bits, with_slot};
use crate::cubin::info::{BRX, case_labels, jump_tables};
use crate::instruction::{Prefixes, decode};
use crate::isa::table;
use crate::level::Sm;
use opscope_encoding::Word;
use opscope_encoding::codec::Site;
use opscope_family::{Labels, Listing, Writer};
use opscope_model::Diagnostic;
use opscope_model::wording::count;
use opscope_source::{Kernel, Module, Section};
use std::cell::RefCell;
use std::collections::BTreeMap;

const BUNDLE_WORDS: usize = BUNDLE_BYTES / WORD_BYTES;
/// The top byte of every instruction that has a relative target.
const BRANCH_GROUP: u64 = 0xe2;

pub fn disassemble(sm: Sm, module: &Module, only: Option<usize>, annotate: bool) -> Listing {
    let (mut writer, mut next_label) = (Writer::new(annotate), 0);
    writer.line(&format!(".target {}", sm.name()));
    for (index, kernel) in code_sections(module, only) {
        if let Some(kernel) = kernel {
            writer.kernel(".kernel", kernel);
        }
        let mut code = Code::new(sm, &module.sections[index], kernel.is_some());
        code.number_labels(".L", &mut next_label);
        code.label_cases(module, kernel);
        writer.note_relocations(module, index);
        code.write(&mut writer, &|_, _| None);
    }
    writer.finish()
}

/// The sections of code, or only that of one kernel, each with its kernel.
pub fn code_sections(module: &Module, only: Option<usize>) -> impl Iterator<Item = (usize, Option<&Kernel>)> {
    let is_wanted = move |index: &usize| {
        module.sections[*index].is_code && only.is_none_or(|only| module.kernels[only].section == *index)
    };
    let kernels: BTreeMap<usize, &Kernel> =
        module.kernels.iter().rev().map(|kernel| (kernel.section, kernel)).collect();
    (0..module.sections.len()).filter(is_wanted).map(move |index| (index, kernels.get(&index).copied()))
}

/// Whether these are instructions with no control words between them, as an emulator's log has them.
fn are_lone(sm: Sm, words: &[u64]) -> bool {
    let is_instruction = |word: &u64| table(sm).decode((*word).into(), &Site::at(0), &mut String::new()).is_some();
    let has_control = words.iter().step_by(BUNDLE_WORDS).all(|word| is_plausible(*word));
    words.len() == 1 || (!has_control && words.iter().all(is_instruction))
}

/// The label for a branch target. One that names the first instruction of a bundle, not its control word,
/// is 8 bytes past its label.
pub fn label_for(labels: &Labels, target: i128) -> Option<String> {
    labels.at(target).map(str::to_owned).or_else(|| Some(format!("{}+8", labels.at(target - 8)?)))
}

/// One section, and how it is to be written.
pub struct Code<'a> {
    sm: Sm,
    pub words: Vec<u64>,
    /// What is left after the last whole word.
    tail: &'a [u8],
    base: u64,
    pub is_bundled: bool,
    labels: Labels,
    /// Labels for the targets of jump tables.
    cases: Labels,
    /// Whether the label for the first instruction of a bundle goes before its control word.
    pub labels_name_control: bool,
    /// Whether the assembler will finish the last bundle as it was.
    pub has_ending: bool,
    /// Whether the assembler would add to the code even after a whole bundle.
    pub needs_nofill: bool,
}

/// Changes the text of an instruction, which goes from the given offset to the end.
pub type Respell<'a> = &'a dyn Fn(&mut String, usize) -> Option<()>;

impl<'a> Code<'a> {
    pub fn new(sm: Sm, section: &'a Section, is_kernel: bool) -> Code<'a> {
        let (words, tail) = section.bytes.as_chunks::<WORD_BYTES>();
        let words: Vec<u64> = words.iter().map(|bytes| u64::from_le_bytes(*bytes)).collect();
        let (is_bundled, base, labels) = (is_kernel || !are_lone(sm, &words), section.base, Labels::default());
        Code {
            sm,
            words,
            tail,
            base,
            is_bundled,
            labels,
            cases: Labels::default(),
            labels_name_control: true,
            has_ending: false,
            needs_nofill: false,
        }
    }

    fn address(&self, index: usize) -> u64 {
        self.base.wrapping_add((index * WORD_BYTES) as u64)
    }

    fn is_control(&self, index: usize) -> bool {
        self.is_bundled && index.is_multiple_of(BUNDLE_WORDS)
    }

    /// The offset of a word of the code, or of its end.
    fn offset_of(&self, target: i128) -> Option<usize> {
        let offset = usize::try_from(target - i128::from(self.base)).ok().filter(|offset| offset % WORD_BYTES == 0)?;
        // An ending may start with a control word, which is not among the words.
        let has_control = self.has_ending && self.is_control(self.words.len());
        (offset / WORD_BYTES <= self.words.len() + usize::from(has_control)).then_some(offset)
    }

    /// The offsets within the code that its first `count` words branch to.
    pub fn destinations(&self, count: usize) -> Vec<usize> {
        let offsets = RefCell::new(Vec::new());
        let record = |target: i128| {
            offsets.borrow_mut().extend(self.offset_of(target));
            None
        };
        for (index, word) in self.words.iter().enumerate().take(count) {
            if word >> 56 == BRANCH_GROUP && !self.is_control(index) {
                let site = Site { address: self.address(index), label: &record };
                table(self.sm).decode((*word).into(), &site, &mut String::new());
            }
        }
        offsets.into_inner()
    }

    pub fn number_labels(&mut self, prefix: &str, next: &mut usize) {
        let address = |offset: usize| {
            let index = offset / WORD_BYTES;
            i128::from(
                self.address(index - usize::from(self.labels_name_control && index > 0 && self.is_control(index - 1))),
            )
        };
        self.labels = Labels::numbered(prefix, self.destinations(usize::MAX).into_iter().map(address), next);
    }

    pub fn label_cases(&mut self, module: &Module, kernel: Option<&Kernel>) {
        let Some(kernel) = kernel.filter(|_| self.words.iter().any(|word| word >> 52 == BRX)) else { return };
        let place = |(target, name): (u64, String)| {
            let is_late = !self.labels_name_control && self.is_control(target as usize / WORD_BYTES);
            (i128::from(target) + if is_late { WORD_BYTES as i128 } else { 0 }, name)
        };
        let names: BTreeMap<i128, String> =
            case_labels(kernel, &jump_tables(module, kernel)).into_iter().map(place).collect();
        self.cases = Labels::named(names.keys().copied(), |address| names[&address].clone());
    }

    pub fn write(&self, writer: &mut Writer, respell: Respell) {
        if self.base != 0 {
            writer.line(&format!(".base {:#x}", self.base));
        }
        if !self.is_bundled {
            writer.line(".nocontrol");
        }
        let label = |target: i128| self.offset_of(target).and_then(|_| label_for(&self.labels, target));
        let (mut prefixes, mut is_labelled) = (Prefixes::default(), vec![false; self.words.len()]);
        for offset in
            [&self.labels, &self.cases].into_iter().flat_map(Labels::addresses).filter_map(|it| self.offset_of(it))
        {
            is_labelled.get_mut(offset / WORD_BYTES).into_iter().for_each(|is_labelled| *is_labelled = true);
        }
        for (index, &word) in self.words.iter().enumerate() {
            let site = Site { address: self.address(index), label: &label };
            if is_labelled[index] {
                writer.label(&self.labels, site.address);
                writer.label(&self.cases, site.address);
            }
            if self.is_control(index) {
                // The prefixes and the ending give all but the spare bit.
                let is_given = if self.has_ending { word >> 63 == 0 } else { self.rebuilt_control(index) == word };
                if !is_given || index + 1 == self.words.len() {
                    writer.line(&format!(".control {word:#018x}"));
                }
                continue;
            }
            writer.instruction(site.address, &word.to_le_bytes(), WORD_BYTES, |out| {
                let start = out.len();
                if self.is_bundled {
                    let slot = slot_bits(index * WORD_BYTES).get(self.words[index - index % BUNDLE_WORDS].into());
                    prefixes.decode(self.sm, Word::from(word) | SLOT.place(slot), &site, out);
                } else {
                    decode(self.sm, word.into(), &site, out);
                }
                respell(out, start);
                out.push(';');
            });
        }
        writer.label(&self.labels, self.address(self.words.len()));
        if self.has_ending {
            writer.label(&self.labels, self.address(self.words.len() + 1));
        } else if self.is_bundled {
            self.check_framing(writer);
        }
        if !self.tail.is_empty() {
            writer.bytes(self.tail);
            let missing = count(WORD_BYTES - self.tail.len(), "byte");
            writer.warn(Diagnostic::warning(format!("the last instruction is cut off: it needs {missing} more")));
        }
    }

    /// The control word that the prefixes of the bundle at `index` give.
    fn rebuilt_control(&self, index: usize) -> u64 {
        let offsets = (index + 1..self.words.len().min(index + BUNDLE_WORDS)).map(|index| index * WORD_BYTES);
        let copy = |control, offset| with_slot(control, offset, slot_bits(offset).get(self.words[index].into()));
        offsets.fold(DEFAULT_CONTROL, copy)
    }

    fn check_framing(&self, writer: &mut Writer) {
        let missing = self.words.len().next_multiple_of(BUNDLE_WORDS) - self.words.len();
        if missing > 0 || self.needs_nofill {
            writer.line(".nofill");
        }
        if missing > 0 {
            let missing = count(missing, "instruction");
            writer.warn(Diagnostic::warning(format!("the last bundle is cut off: it needs {missing} more")));
        }
        let fits = |phase: &usize| {
            let controls = self.words.iter().skip(*phase).step_by(BUNDLE_WORDS).filter(|word| **word != 0);
            controls.clone().filter(|word| is_plausible(**word)).count() * 4 > controls.count() * 3
        };
        if !fits(&0) && self.words.iter().any(|word| *word != 0) {
            let skip = |phase| {
                format!("they do if the first {} bytes, or a multiple of 32 more, are skipped", phase * WORD_BYTES)
            };
            let warning =
                Diagnostic::warning("the code may be misaligned: its bundles do not start with likely control words");
            writer.warn(warning.with_notes((1..BUNDLE_WORDS).find(fits).map(skip)));
        }
    }
}
