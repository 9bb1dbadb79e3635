//! Writes code as source that assembles to the same bytes.

use crate::control::{BUNDLE_BYTES, DEFAULT_CONTROL, SLOT, WORD_BYTES, is_plausible, slot_bits, with_slot};
use crate::instruction::{decode, decode_with_prefix};
use crate::isa::table;
use crate::level::Sm;
use opscope_encoding::Word;
use opscope_encoding::codec::Site;
use opscope_family::{Labels, Listing, Writer};
use opscope_model::Diagnostic;
use opscope_model::wording::count;
use opscope_source::Module;
use std::cell::RefCell;

const BUNDLE_WORDS: usize = BUNDLE_BYTES / WORD_BYTES;
/// The top byte of every instruction that has a relative target.
const BRANCH_GROUP: u64 = 0xe2;

pub fn disassemble(sm: Sm, module: &Module, only: Option<usize>, annotate: bool) -> Listing {
    let mut writer = Writer::new(annotate);
    writer.line(&format!(".target {}", sm.name()));
    let mut next_label = 0;
    for (index, section) in module.sections.iter().enumerate().filter(|(_, section)| section.is_code) {
        let kernel = module.kernels.iter().find(|kernel| kernel.section == index);
        if only.is_some_and(|only| module.kernels[only].section != index) {
            continue;
        }
        if let Some(kernel) = kernel {
            writer.kernel(".kernel", kernel);
        }
        if section.base != 0 {
            writer.line(&format!(".base {:#x}", section.base));
        }
        let (words, tail) = section.bytes.as_chunks::<WORD_BYTES>();
        let words: Vec<u64> = words.iter().map(|bytes| u64::from_le_bytes(*bytes)).collect();
        let mut code = Code {
            sm,
            is_bundled: kernel.is_some() || !are_lone(sm, &words),
            words,
            base: section.base,
            labels: Labels::default(),
        };
        code.labels = Labels::numbered(".L", code.branch_targets(), &mut next_label);
        writer.note_relocations(module, index);
        code.write(&mut writer);
        if !tail.is_empty() {
            writer.bytes(tail);
            let missing = count(WORD_BYTES - tail.len(), "byte");
            writer.warn(Diagnostic::warning(format!("the last instruction is cut off: it needs {missing} more")));
        }
    }
    writer.finish()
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

struct Code {
    sm: Sm,
    words: Vec<u64>,
    base: u64,
    is_bundled: bool,
    labels: Labels,
}

impl Code {
    fn address(&self, index: usize) -> u64 {
        self.base.wrapping_add((index * WORD_BYTES) as u64)
    }

    fn is_control(&self, index: usize) -> bool {
        self.is_bundled && index.is_multiple_of(BUNDLE_WORDS)
    }

    /// The index of the word before which the label for `target` goes.
    fn label_index(&self, target: i128) -> Option<usize> {
        let offset = usize::try_from(target - i128::from(self.base)).ok().filter(|offset| offset % WORD_BYTES == 0)?;
        let index = offset / WORD_BYTES;
        (index <= self.words.len()).then(|| index - usize::from(index > 0 && self.is_control(index - 1)))
    }

    fn branch_targets(&self) -> Vec<i128> {
        let targets = RefCell::new(Vec::new());
        let record = |target: i128| {
            targets.borrow_mut().extend(self.label_index(target).map(|index| i128::from(self.address(index))));
            None
        };
        for (index, word) in self.words.iter().enumerate() {
            if word >> 56 == BRANCH_GROUP && !self.is_control(index) {
                table(self.sm).decode(
                    (*word).into(),
                    &Site { address: self.address(index), label: &record },
                    &mut String::new(),
                );
            }
        }
        targets.into_inner()
    }

    fn write(&self, writer: &mut Writer) {
        if !self.is_bundled {
            writer.line(".nocontrol");
        }
        let label = |target: i128| self.label_index(target).and_then(|_| label_for(&self.labels, target));
        for (index, &word) in self.words.iter().enumerate() {
            let site = Site { address: self.address(index), label: &label };
            writer.label(&self.labels, site.address);
            if self.is_control(index) {
                if self.rebuilt_control(index) != word || index + 1 == self.words.len() {
                    writer.line(&format!(".control {word:#018x}"));
                }
                continue;
            }
            writer.instruction(site.address, &word.to_le_bytes(), WORD_BYTES, |out| {
                if self.is_bundled {
                    let slot = slot_bits(index * WORD_BYTES).get(self.words[index - index % BUNDLE_WORDS].into());
                    decode_with_prefix(self.sm, Word::from(word) | SLOT.place(slot), &site, out);
                } else {
                    decode(self.sm, word.into(), &site, out);
                }
                out.push(';');
            });
        }
        writer.label(&self.labels, self.address(self.words.len()));
        if self.is_bundled {
            self.check_framing(writer);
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
        if missing > 0 {
            writer.line(".nofill");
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
