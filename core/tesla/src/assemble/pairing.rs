//! The rule that a long instruction starts at a multiple of 8 bytes, so that short ones come in pairs.

use crate::format::{PAIR_BYTES, WORD_BYTES};
use opscope_source::{Assembler, Problem, Span};

#[derive(Default)]
pub struct Pairing {
    /// A short instruction that starts a pair.
    waiting: Option<Span>,
    /// How far the code has slipped through faults that are already reported, so that each is reported once.
    slip: u64,
    /// Set by `.unaligned`, which a disassembly of damaged code needs.
    pub is_waived: bool,
}

impl Pairing {
    /// Call before an instruction of `size` bytes is emitted.
    pub fn instruction(&mut self, assembler: &mut Assembler, size: usize, span: Span) {
        let (address, waiting) = (assembler.address(), self.waiting.take());
        let past = address.wrapping_sub(self.slip) % PAIR_BYTES as u64;
        if self.is_waived || past == 0 {
            self.waiting = Some(span).filter(|_| size == WORD_BYTES && !self.is_waived);
        } else if size == PAIR_BYTES || past != WORD_BYTES as u64 {
            self.slip += past;
            let message = format!("this instruction is at {address:#x}, and must be at a multiple of {size}");
            assembler.report(waiting.map_or_else(|| Problem::error(span, message), unpaired));
        }
    }

    /// Call before raw words are emitted. They may hold anything, such as the other half of a pair.
    pub fn data(&mut self) {
        self.waiting = None;
    }

    /// Call at the end of a kernel or of the source.
    pub fn finish(&mut self, assembler: &mut Assembler) {
        if let Some(span) = std::mem::take(self).waiting {
            assembler.report(unpaired(span));
        }
    }
}

fn unpaired(span: Span) -> Problem {
    let note = "short instructions come in twos: put another `.half` after it, or take its `.half` away".to_owned();
    Problem::error(span, "this short instruction has no partner").with_notes([note])
}
