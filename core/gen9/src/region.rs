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

/// How many sources an instruction has, if it has a destination and one or two of them.
#[inline]
pub fn source_count(word: Word) -> usize {
    match row_of(word).map(|row| row.format) {
        Some(Format::Binary) => 2,
        Some(Format::Math) if math::is_binary(word) => 2,
        Some(Format::Unary | Format::Math) => 1,
        _ => 0,
    }
}

impl Access {
    #[inline(always)]
    fn of(operand: &'static Operand, is_source: bool, shape: [u64; 3], word: Word) -> Option<Access> {
        let (offset, channels) = (operand.subregister.bits.get(word), 1 << EXEC_SIZE.bits.get(word));
        let region = Region { kind: operand.is_direct(word).then(|| operand.type_in(word))??, offset, channels, shape };
        Some(Access { operand, is_source, bank: operand.bank_in(word), region })
    }

    #[inline(always)]
    fn read(source: &'static Source, word: Word) -> Option<Access> {
        Access::of(&source.operand, true, source.region_in(word)?, word)
    }
}

/// Inlined, so that each operand's fields are constants.
#[inline(always)]
pub fn visit_accesses(word: Word, mut visit: impl FnMut(Access)) {
    let count = if ACCESS_MODE.bits.get(word) == 0 { source_count(word) } else { 0 };
    if count > 0
        && let Some(access) = Access::of(&DST, false, [stride_of(DST.stride.bits.get(word)), 1, 0], word)
    {
        visit(access);
    }
    let has_first = count > 0 || row_of(word).is_some_and(|row| row.format == Format::Wait);
    if has_first && let Some(access) = Access::read(&SRC0, word) {
        visit(access);
    }
    if count > 1
        && let Some(access) = Access::read(&SRC1, word)
    {
        visit(access);
    }
}

pub fn accesses(word: Word) -> Vec<Access> {
    let mut accesses = Vec::new();
    visit_accesses(word, |access| accesses.push(access));
    accesses
}

/// The pictures of an instruction that has iga64's text, each with the name of the field that shows it.
pub fn grids(word: Word) -> Vec<(&'static str, Grid)> {
    let general = accesses(word).into_iter().filter(|access| access.bank.is_none());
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
    fn elements_in_a_register(&self) -> u64 {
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
