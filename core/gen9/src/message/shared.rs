//! The messages that generated code sends, to and from their descriptors.

use super::data_port::{CHANNEL_MASK, MESSAGE_TYPE, SURFACE_SIMD, UNTYPED_READ, UNTYPED_WRITE};
use super::fixed_function::KEEPS_ENTRY;
use super::{DATA_PORT_1, MLEN, RLEN, SPAWNER, SURFACE};
use crate::isa::header::END_OF_THREAD;
use crate::isa::operand::SRC1;
use crate::isa::send::{DESCRIPTOR, ENDS_THREAD, EXTENDED};
use opscope_encoding::Word;

const SIMD8: u64 = 2;
const ONLY_X: u64 = 0b1110;

/// A read or a write is untyped, with no header and one word for each of eight channels. It has a binding table index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SharedMessage {
    Read(u32),
    Write(u32),
    EndThread,
}

impl SharedMessage {
    /// How many registers it sends.
    pub(crate) fn length(self) -> u64 {
        if matches!(self, SharedMessage::Write(_)) { 2 } else { 1 }
    }

    /// The extended descriptor and the descriptor, as the text of a `send` has them.
    pub fn descriptors(self) -> (u64, u64) {
        let untyped = |kind: u64, surface: u32| {
            MESSAGE_TYPE.place(kind)
                | SURFACE_SIMD.bits.place(SIMD8)
                | CHANNEL_MASK.bits.place(ONLY_X)
                | SURFACE.bits.place(surface.into())
        };
        let (extended, function) = match self {
            SharedMessage::Read(surface) => (DATA_PORT_1, untyped(UNTYPED_READ, surface) | RLEN.bits.place(1)),
            SharedMessage::Write(surface) => (DATA_PORT_1, untyped(UNTYPED_WRITE, surface)),
            SharedMessage::EndThread => (SPAWNER | ENDS_THREAD, KEEPS_ENTRY.bits.place(1)),
        };
        (extended, (function | MLEN.bits.place(self.length())) as u64)
    }

    /// The message of a `send`, if it is one of these.
    pub(crate) fn of(word: Word) -> Option<SharedMessage> {
        let descriptor = SRC1.operand.is_immediate(word).then(|| DESCRIPTOR.bits.get(word))?;
        let extended = EXTENDED.bits.get(word) | (END_OF_THREAD.bits.get(word) * ENDS_THREAD);
        let surface = SURFACE.bits.get(descriptor.into()) as u32;
        let known = [SharedMessage::Read(surface), SharedMessage::Write(surface), SharedMessage::EndThread];
        known.into_iter().find(|message| message.descriptors() == (extended, descriptor))
    }
}
