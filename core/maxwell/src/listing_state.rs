//! What the comments of a vendor's listing say about the instructions beside them.

use crate::control::{WORD_BYTES, slot_bits};
use crate::vendor::{address_comment, word_comment};
use opscope_source::{Assembler, Problem, Statement};

#[derive(Default)]
pub struct ListingState {
    /// The last control word, which a listing gives only as a comment.
    control: Option<u64>,
    /// How many instructions have come since.
    instructions: usize,
    /// The address before the coming instruction.
    address: Option<u64>,
    has_addresses: bool,
    /// The word of the last instruction, until the hex beside it has been seen.
    unchecked: Option<u64>,
    /// After `}`, the instruction's hex is on a line of its own.
    pub hex_is_on_next_line: bool,
    has_warned_of_move: bool,
}

impl ListingState {
    /// Returns whether the comment is the last instruction's hex, and agrees with its text.
    pub fn comment(&mut self, assembler: &mut Assembler, comment: Statement, follows_code: bool) -> bool {
        if let Some(address) = address_comment(comment.text).filter(|_| !follows_code) {
            (self.address, self.has_addresses) = (Some(address), true);
        }
        let Some(listed) = word_comment(comment.text) else { return false };
        if !std::mem::take(&mut self.hex_is_on_next_line) && !follows_code {
            (self.control, self.instructions) = (Some(listed), 0);
        } else if let Some(word) = self.unchecked.take() {
            if word == listed {
                return true;
            }
            let message = format!("this hex no longer agrees with the text, which gives {word:#018x}");
            assembler.report(Problem::warning(comment.span, message));
        }
        false
    }

    /// The slot that the listing gives the instruction at the current address.
    ///
    /// It goes by the listed address, so that slots stay with their instructions when lines are added or removed.
    pub fn take_slot(&mut self, assembler: &mut Assembler, statement: Statement) -> Option<u64> {
        (self.instructions, self.unchecked, self.hex_is_on_next_line) = (self.instructions + 1, None, false);
        let offset = match self.address.take() {
            Some(listed) => {
                if listed != assembler.address() && !std::mem::replace(&mut self.has_warned_of_move, true) {
                    let message = format!("this is listed at {listed:#x} but is now at {:#x}", assembler.address());
                    let note = "branch targets that are numbers do not move with the code; labels do".to_owned();
                    assembler.report(Problem::warning(statement.span, message).with_notes([note]));
                }
                listed as usize
            }
            None if self.has_addresses || self.instructions > 3 => return None,
            None => self.instructions * WORD_BYTES,
        };
        Some(slot_bits(offset).get(self.control?.into()))
    }

    pub fn assembled(&mut self, word: u64) {
        self.unchecked = Some(word);
    }
}
