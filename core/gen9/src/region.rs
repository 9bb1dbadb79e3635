//! The elements that an operand's channels read or write.

use crate::isa::header::{ACCESS_MODE, EXEC_SIZE};
use crate::isa::operand::{DST, Operand, SRC0, SRC1, Source, stride_of};
use crate::isa::registers::{Bank, REGISTER_BYTES};
use crate::isa::types::Type;
use crate::isa::{Format, math, row_of};
use opscope_encoding::Word;
use opscope_model::{Grid, build};

/// A legal region spans two registers. A picture of far more would show nothing.
const MOST_ROWS: u64 = 16;

/// A directly addressed register operand in Align1.
pub struct Access {
    pub operand: &'static Operand,
    /// Unless it is the destination.
    pub source: Option<&'static Source>,
    pub bank: Option<&'static Bank>,
    pub kind: Type,
    /// The bits of its subregister.
    pub offset: u64,
    pub channels: u64,
    /// The vertical stride, the width and the horizontal stride.
    pub region: [u64; 3],
}

/// The sources of an instruction that has a destination and one or two of them.
pub fn sources(word: Word) -> Vec<&'static Source> {
    match row_of(word).map(|row| row.format) {
        Some(Format::Binary) => vec![&SRC0, &SRC1],
        Some(Format::Math) if math::is_binary(word) => vec![&SRC0, &SRC1],
        Some(Format::Unary | Format::Math) => vec![&SRC0],
        _ => Vec::new(),
    }
}

pub fn accesses(word: Word) -> Vec<Access> {
    let sources = sources(word);
    let access = |operand: &'static Operand, source: Option<&'static Source>| {
        let region =
            source.map_or(Some([stride_of(DST.stride.bits.get(word)), 1, 0]), |source| source.region_in(word))?;
        let (offset, channels) = (operand.subregister.bits.get(word), 1 << EXEC_SIZE.bits.get(word));
        let kind = operand.type_in(word).filter(|_| operand.is_direct(word))?;
        Some(Access { operand, source, bank: operand.bank_in(word), kind, offset, channels, region })
    };
    if row_of(word).is_some_and(|row| row.format == Format::Wait) {
        return access(&SRC0.operand, Some(&SRC0)).into_iter().collect();
    }
    if sources.is_empty() || ACCESS_MODE.bits.get(word) == 1 {
        return Vec::new();
    }
    access(&DST, None)
        .into_iter()
        .chain(sources.into_iter().filter_map(|source| access(&source.operand, Some(source))))
        .collect()
}

impl Access {
    pub fn elements_in_a_register(&self) -> u64 {
        REGISTER_BYTES / self.kind.bytes()
    }

    /// The element that a channel uses, counted from the start of the operand's first register.
    pub fn element(&self, channel: u64) -> u64 {
        let [vertical, width, horizontal] = self.region;
        self.offset / self.kind.bytes() + channel / width * vertical + channel % width * horizontal
    }

    /// A row for each register from the first to the last, with the channels that use each element.
    pub fn grid(&self) -> Option<Grid> {
        let columns = self.elements_in_a_register();
        let rows = (0..self.channels).map(|channel| self.element(channel) / columns + 1).max()?;
        let cell = |element: u64| {
            spell_channels((0..self.channels).filter(|channel| self.element(*channel) == element).collect())
        };
        let row = |row: u64| (row * columns..(row + 1) * columns).map(cell).collect();
        (rows <= MOST_ROWS && self.bank.is_none()).then(|| build!(Grid { rows: (0..rows).map(row).collect() }))
    }
}

/// `3`, `0,4` or `0-7`.
fn spell_channels(channels: Vec<u64>) -> String {
    let run = |run: &[u64]| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        few => Vec::from_iter(few.iter().map(u64::to_string)).join(","),
    };
    Vec::from_iter(channels.chunk_by(|a, b| a + 1 == *b).map(run)).join(",")
}
