//! Packs instructions into bundles as they are assembled.

use crate::control::{BUNDLE_BYTES, DEFAULT_CONTROL, DEFAULT_SLOT, WORD_BYTES, slot_bits, with_slot};
use opscope_model::RowKind;
use opscope_source::{Assembler, Problem, Span};

pub const NOP: u64 = 0x50b0_0000_0007_0f00;

/// An instruction's name, word and slot.
pub type Padding = (&'static str, u64, u64);

#[derive(Default)]
pub struct Bundler {
    /// The offset and the value of the current section's last control word.
    open: Option<(usize, u64)>,
}

impl Bundler {
    pub fn start(&mut self, assembler: &mut Assembler, control: u64, source: Option<Span>) {
        self.open = Some((assembler.offset(), control));
        assembler.emit(RowKind::Framing, "control word", &control.to_le_bytes(), source, Vec::new());
    }

    /// Moves to where the next instruction goes, and gives the slot that it has so far.
    pub fn reserve(&mut self, assembler: &mut Assembler, source: Span) -> Result<u64, Problem> {
        if assembler.offset().is_multiple_of(BUNDLE_BYTES) {
            self.start(assembler, DEFAULT_CONTROL, None);
        }
        let control = self.control(assembler).ok_or_else(|| {
            let rule = "instructions start at multiples of 8 bytes, in 32-byte bundles that start with a control word";
            Problem::error(source, "the data before this instruction leaves it no place in a bundle")
                .with_notes([rule.to_owned()])
        })?;
        Ok(slot_bits(assembler.offset()).get(control.into()))
    }

    /// The control word of the bundle that has room at the current offset.
    fn control(&self, assembler: &Assembler) -> Option<u64> {
        let (start, control) = self.open?;
        let used = assembler.offset() - start;
        (used < BUNDLE_BYTES && used.is_multiple_of(WORD_BYTES)).then_some(control)
    }

    /// Sets the slot of the instruction that is about to be emitted.
    pub fn set_slot(&mut self, assembler: &mut Assembler, slot: u64) {
        if let Some((start, control)) = &mut self.open {
            *control = with_slot(*control, assembler.offset(), slot);
            assembler.section_mut().bytes[*start..][..WORD_BYTES].copy_from_slice(&control.to_le_bytes());
        }
    }

    /// Fills the open bundle with NOPs.
    pub fn fill(&mut self, assembler: &mut Assembler) {
        while self.control(assembler).is_some() {
            assembler.emit(RowKind::Padding, "NOP", &NOP.to_le_bytes(), None, Vec::new());
        }
        self.abandon();
    }

    /// Leaves the open bundle as short as it is.
    pub fn abandon(&mut self) {
        self.open = None;
    }

    /// Adds NOPs until the offset is a multiple of `alignment`.
    pub fn align(&mut self, assembler: &mut Assembler, alignment: usize, source: Span) -> Result<(), Problem> {
        while !assembler.offset().is_multiple_of(alignment) {
            self.pad(assembler, ("NOP", NOP, DEFAULT_SLOT), source)?;
        }
        Ok(())
    }

    /// Adds an instruction that has no line of its own. `source` is the line to blame if it has no place.
    pub fn pad(&mut self, assembler: &mut Assembler, (name, word, slot): Padding, source: Span) -> Result<(), Problem> {
        self.reserve(assembler, source)?;
        self.set_slot(assembler, slot);
        assembler.emit(RowKind::Padding, name, &word.to_le_bytes(), None, Vec::new());
        Ok(())
    }
}
