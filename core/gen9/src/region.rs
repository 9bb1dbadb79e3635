//! The elements that an operand's channels read or write.

use crate::isa::header::{ACCESS_MODE, EXEC_SIZE};
use crate::isa::operand::{DST, Operand, SRC0, SRC1, Source, stride_of};
use crate::isa::registers::{Bank, REGISTER_BYTES};
use crate::isa::types::Type;
use crate::isa::{Format, math, row_of, ternary};
use opscope_encoding::Word;
use opscope_model::{Grid, build};

/// A legal region spans two registers. A picture of far more would show nothing.
const MOST_ROWS: u64 = 16;

/// Where an operand's channels lie.
#[derive(Clone, Copy)]
pub struct Region {
    pub kind: Type,
    /// The bits of its subregister, which count bytes in a general register.
    pub offset: u64,
    pub channels: u64,
    /// The vertical stride, the width and the horizontal stride.
    pub shape: [u64; 3],
}

/// A directly addressed register operand in Align1.
pub struct Access {
    pub operand: &'static Operand,
    pub is_source: bool,
    pub bank: Option<&'static Bank>,
    pub region: Region,
}

/// The sources of an instruction that has a destination and one or two of them.
pub fn sources(word: Word) -> &'static [&'static Source] {
    static BOTH: [&Source; 2] = [&SRC0, &SRC1];
    match row_of(word).map(|row| row.format) {
        Some(Format::Binary) => &BOTH,
        Some(Format::Math) if math::is_binary(word) => &BOTH,
        Some(Format::Unary | Format::Math) => &BOTH[..1],
        _ => &[],
    }
}

pub fn accesses(word: Word) -> impl Iterator<Item = Access> {
    let access = |operand: &'static Operand, is_source: bool, shape: Option<[u64; 3]>| {
        let (offset, channels) = (operand.subregister.bits.get(word), 1 << EXEC_SIZE.bits.get(word));
        let kind = operand.type_in(word).filter(|_| operand.is_direct(word))?;
        let region = Region { kind, offset, channels, shape: shape? };
        Some(Access { operand, is_source, bank: operand.bank_in(word), region })
    };
    let read = |source: &&'static Source| access(&source.operand, true, source.region_in(word));
    let accesses = match sources(word) {
        [] if row_of(word).is_some_and(|row| row.format == Format::Wait) => [read(&&SRC0), None, None],
        [first, second @ ..] if ACCESS_MODE.bits.get(word) == 0 => {
            let written = access(&DST, false, Some([stride_of(DST.stride.bits.get(word)), 1, 0]));
            [written, read(first), second.first().and_then(read)]
        }
        _ => [None, None, None],
    };
    accesses.into_iter().flatten()
}

/// The pictures of an instruction that has iga64's text, each with the name of the field that shows it.
pub fn grids(word: Word) -> Vec<(&'static str, Grid)> {
    let general = accesses(word).filter(|access| access.bank.is_none());
    let mut regions = Vec::from_iter(general.map(|access| (access.operand.stride.name, access.region)));
    if row_of(word).is_some_and(|row| row.format == Format::Ternary) && ternary::only_channel(word).is_none() {
        regions.extend(ternary::SOURCES.iter().filter_map(|source| {
            let (offset, step) = source.start_and_step(word);
            let channels = 1 << EXEC_SIZE.bits.get(word);
            Some((source.replicate.name, Region { kind: source.type_in(word)?, offset, channels, shape: [step, 1, 0] }))
        }));
    }
    regions.into_iter().filter_map(|(name, region)| Some((name, region.grid()?))).collect()
}

impl Region {
    pub fn elements_in_a_register(&self) -> u64 {
        REGISTER_BYTES / self.kind.bytes()
    }

    /// The element that a channel uses, counted from the start of the operand's first register.
    pub fn element(&self, channel: u64) -> u64 {
        let [vertical, width, horizontal] = self.shape;
        self.offset / self.kind.bytes() + channel / width * vertical + channel % width * horizontal
    }

    /// A row for each register from the first to the last, with the channels that use each element.
    fn grid(&self) -> Option<Grid> {
        let columns = self.elements_in_a_register();
        let rows = (0..self.channels).map(|channel| self.element(channel) / columns + 1).max()?;
        let cell = |element: u64| {
            spell_channels((0..self.channels).filter(|channel| self.element(*channel) == element).collect())
        };
        let row = |row: u64| (row * columns..(row + 1) * columns).map(cell).collect();
        (rows <= MOST_ROWS).then(|| build!(Grid { rows: (0..rows).map(row).collect() }))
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
