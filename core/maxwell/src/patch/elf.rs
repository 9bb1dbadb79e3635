//! Changes an ELF file in place. What is not changed keeps its bytes, which a writer of whole files would not do.

use opscope_model::limits;
use std::ops::Range;

/// Where a field lies in a header or an entry, and its size, in a 32-bit file and in a 64-bit one.
pub type Field = [(usize, usize); 2];

const PROGRAM_HEADERS: Field = [(28, 4), (32, 8)];
const SECTION_HEADERS: Field = [(32, 4), (40, 8)];
const PROGRAM_HEADER_COUNT: Field = [(44, 2), (56, 2)];
const SEGMENT_OFFSET: Field = [(4, 4), (8, 8)];
const SEGMENT_FILE_SIZE: Field = [(16, 4), (32, 8)];
const SEGMENT_MEMORY_SIZE: Field = [(20, 4), (40, 8)];
pub const SECTION_TYPE: Field = [(4, 4), (4, 4)];
pub const SECTION_FLAGS: Field = [(8, 4), (8, 8)];
const SECTION_OFFSET: Field = [(16, 4), (24, 8)];
const SECTION_SIZE: Field = [(20, 4), (32, 8)];
pub const SECTION_INFO: Field = [(28, 4), (44, 4)];
const SECTION_ALIGNMENT: Field = [(32, 4), (48, 8)];
pub const SYMBOL_VALUE: Field = [(4, 4), (8, 8)];
pub const SYMBOL_SIZE: Field = [(8, 4), (16, 8)];
pub const SYMBOL_INFO: Field = [(12, 1), (4, 1)];
pub const SYMBOL_SECTION: Field = [(14, 2), (6, 2)];
pub const RELOCATION_OFFSET: Field = [(0, 4), (0, 8)];

const PROGRAM_HEADER_BYTES: [usize; 2] = [32, 56];
const SECTION_HEADER_BYTES: [usize; 2] = [40, 64];
pub const SYMBOL_BYTES: [usize; 2] = [16, 24];
pub const REL_BYTES: [usize; 2] = [8, 16];
pub const RELA_BYTES: [usize; 2] = [12, 24];
const LARGEST_ALIGNMENT: usize = 1 << 12;

/// A file whose section headers are known to lie within it. `None` from a method means that another part does not.
pub struct Elf {
    pub bytes: Vec<u8>,
    /// 0 for 32 bits, 1 for 64.
    pub class: usize,
    pub section_count: usize,
}

impl Elf {
    pub fn new(bytes: &[u8], section_count: usize) -> Elf {
        Elf { bytes: bytes.to_vec(), class: usize::from(bytes.get(4) != Some(&1)), section_count }
    }

    fn range(&self, start: usize, field: Field) -> Option<Range<usize>> {
        let (offset, size) = field[self.class];
        Some(start.checked_add(offset)?..start.checked_add(offset + size)?)
    }

    /// A field of the header or entry at `start`.
    pub fn get(&self, start: usize, field: Field) -> Option<u64> {
        let bytes = self.bytes.get(self.range(start, field)?)?;
        Some(bytes.iter().rfold(0, |value, byte| value << 8 | u64::from(*byte)))
    }

    fn length(&self, start: usize, field: Field) -> Option<usize> {
        self.get(start, field).filter(|length| *length <= limits::OUTPUT_BYTES as u64).map(|length| length as usize)
    }

    pub fn set(&mut self, start: usize, field: Field, value: u64) -> Option<()> {
        let range = self.range(start, field)?;
        self.bytes.get_mut(range)?.copy_from_slice(&value.to_le_bytes()[..field[self.class].1]);
        Some(())
    }

    pub fn header(&self, section: usize) -> Option<usize> {
        Some(self.length(0, SECTION_HEADERS)? + section * SECTION_HEADER_BYTES[self.class])
    }

    pub fn extent(&self, section: usize) -> Option<Range<usize>> {
        let start = self.length(self.header(section)?, SECTION_OFFSET)?;
        Some(start..start + self.length(self.header(section)?, SECTION_SIZE)?).filter(|it| it.end <= self.bytes.len())
    }

    pub fn contents(&self, section: usize) -> Option<&[u8]> {
        self.bytes.get(self.extent(section)?)
    }

    /// Gives a section new contents, and moves what follows by a multiple of every alignment.
    pub fn replace(&mut self, section: usize, contents: &[u8]) -> Option<()> {
        let old = self.extent(section)?;
        if old.len() == contents.len() {
            self.bytes[old].copy_from_slice(contents);
            return Some(());
        }
        let (mut offsets, mut alignment) = (vec![(0, SECTION_HEADERS), (0, PROGRAM_HEADERS)], 8);
        for other in 0..self.section_count {
            alignment = self.length(self.header(other)?, SECTION_ALIGNMENT)?.clamp(alignment, LARGEST_ALIGNMENT);
            offsets.extend((other != section).then_some((self.header(other)?, SECTION_OFFSET)));
        }
        let starts: Vec<usize> = offsets.iter().map(|(at, field)| self.length(*at, *field)).collect::<Option<_>>()?;
        let next = starts.iter().copied().filter(|start| *start >= old.end).fold(self.bytes.len(), usize::min);
        // Bytes that belong to no section are kept, unless they only pad.
        let next = if self.bytes[old.end..next].iter().all(|byte| *byte == 0) { next } else { old.end };
        let room = contents.len() + (next - old.start + alignment - contents.len() % alignment) % alignment;
        let moved = |offset: usize| match offset {
            _ if offset >= next => offset - next + old.start + room,
            _ if offset >= old.end => old.start + contents.len(),
            _ => offset,
        };
        let segments = self.length(0, PROGRAM_HEADERS)?;
        for index in 0..self.length(0, PROGRAM_HEADER_COUNT)? {
            let at = segments + index * PROGRAM_HEADER_BYTES[self.class];
            let (start, size) = (self.length(at, SEGMENT_OFFSET)?, self.length(at, SEGMENT_FILE_SIZE)?);
            let end =
                if size > 0 && start + size == old.end { old.start + contents.len() } else { moved(start + size) };
            let new_size = end.checked_sub(moved(start))? as u64;
            let unstored = self.get(at, SEGMENT_MEMORY_SIZE)?.saturating_sub(size as u64);
            self.set(at, SEGMENT_OFFSET, moved(start) as u64)?;
            self.set(at, SEGMENT_FILE_SIZE, new_size)?;
            self.set(at, SEGMENT_MEMORY_SIZE, new_size.checked_add(unstored)?)?;
        }
        self.set(self.header(section)?, SECTION_SIZE, contents.len() as u64)?;
        for ((at, field), start) in offsets.into_iter().zip(starts) {
            self.set(at, field, moved(start) as u64)?;
        }
        let padding = std::iter::repeat_n(0, room - contents.len());
        self.bytes.splice(old.start..next, contents.iter().copied().chain(padding));
        (self.bytes.len() <= limits::OUTPUT_BYTES).then_some(())
    }
}
