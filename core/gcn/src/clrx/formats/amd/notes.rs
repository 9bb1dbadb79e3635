//! CAL notes, which tell the driver what a kernel needs.

use super::config::{ABSENT, Plan, RESOURCE_TABLES, UAV_CONSTANTS};
use crate::clrx::formats::opencl::argument::{Argument, READ, Space, WRITE};
use crate::clrx::formats::opencl::types::Class;
use crate::clrx::formats::registers::{self, DEFAULT_FLOAT_MODE};
use crate::clrx::formats::source;
use crate::elf::{self, words};

pub struct Note {
    pub name: &'static str,
    pub kind: u32,
    /// The pseudo-op for one of its entries. A note with none may take its only word as an argument.
    pub entry: &'static str,
    /// Words in an entry.
    pub width: usize,
}

const fn note(name: &'static str, kind: u32, entry: &'static str, width: usize) -> Note {
    Note { name, kind, entry, width }
}

pub const PROGRAM_INFO: u32 = 1;
pub const CONDITION_OUT: u32 = 4;
pub const EARLY_EXIT: u32 = 8;
pub const CONSTANT_BUFFERS: u32 = 10;

/// In the order in which drivers write them.
pub static NOTES: [Note; 17] = [
    note(".inputs", 2, "", 0),
    note(".outputs", 3, "", 0),
    note(".uav", 16, ".entry", 4),
    note(".condout", CONDITION_OUT, "", 1),
    note(".floatconsts", 5, ".segment", 2),
    note(".intconsts", 6, ".segment", 2),
    note(".boolconsts", 7, ".segment", 2),
    note(".earlyexit", EARLY_EXIT, "", 1),
    note(".globalbuffers", 9, "", 0),
    note(".constantbuffers", CONSTANT_BUFFERS, ".cbmask", 2),
    note(".inputsamplers", 11, ".sampler", 2),
    note(".scratchbuffers", 13, "", 0),
    note(".persistentbuffers", 12, "", 0),
    note(".proginfo", PROGRAM_INFO, ".entry", 2),
    note(".subconstantbuffers", 14, "", 0),
    note(".uavmailboxsize", 15, "", 1),
    note(".uavopmask", 17, "", 1),
];

/// Keys of the program's information. The entries for user data follow their count.
pub const USER_DATA: u64 = 0x8000_1000;
pub const VGPRS: u64 = 0x8000_1041;
pub const SGPRS: u64 = 0x8000_1042;
pub const FLOAT_MODE: u64 = 0x8000_1043;
pub const IEEE_MODE: u64 = 0x8000_1044;
pub const SCRATCH_WORDS: u64 = 0x8000_1045;
pub const RSRC2: u64 = 0x2e13;
/// The first of 32 words with a bit for each UAV in use.
pub const UAV_MASK: u64 = 0x8000_1843;
/// The size of a constant buffer that states none, in units of 16 bytes.
pub const WHOLE_BUFFER: u64 = 4096;

/// A note's kind and content.
pub type Stored = (u32, Vec<u8>);

pub fn file_form(notes: &[Stored]) -> Vec<u8> {
    let with_header =
        |(kind, bytes): &Stored| [&words(&[8, bytes.len() as u64, (*kind).into()]), &b"ATI CAL\0"[..], bytes].concat();
    notes.iter().flat_map(with_header).collect()
}

/// The pseudo-op that opens a note, and the lines of its content.
pub fn print((kind, bytes): &Stored) -> (String, Vec<String>) {
    let entry = |name: &str, entry: &[u8]| {
        let number = |word: &[u8]| match elf::number(word, 0, 4) {
            number if *kind == PROGRAM_INFO => format!("{number:#010x}"),
            number => number.to_string(),
        };
        format!("{name} {}", entry.chunks(4).map(number).collect::<Vec<_>>().join(", "))
    };
    match NOTES.iter().find(|note| note.kind == *kind) {
        Some(note) if note.width == 1 && bytes.len() == 4 => (entry(note.name, bytes), Vec::new()),
        Some(note) if note.width > 1 && bytes.len() % (4 * note.width) == 0 => {
            (note.name.to_owned(), bytes.chunks(4 * note.width).map(|each| entry(note.entry, each)).collect())
        }
        note => (note.map_or_else(|| format!(".calnote {kind:#x}"), |note| note.name.to_owned()), source::data(bytes)),
    }
}

impl Plan<'_> {
    pub fn notes(&self) -> Vec<Stored> {
        let (settings, mask) = (&self.config.settings, self.uav_mask());
        let content = |note: &Note| match note.name {
            ".inputs" => {
                let count = self.count(|argument| argument.is_image(READ));
                (0..count)
                    .map(|index| if self.is_before(RESOURCE_TABLES) { count - 1 - index } else { index })
                    .collect()
            }
            ".uav" => self.uavs(),
            ".condout" | ".earlyexit" => vec![settings.number(note.name)],
            ".constantbuffers" => self.constant_buffers(),
            ".inputsamplers" => {
                let passed = self.count(|argument| argument.is(Class::Sampler));
                (passed..passed + self.config.samplers.len() as u64).chain(0..passed).flat_map(|id| [0, id]).collect()
            }
            ".scratchbuffers" => vec![self.scratch_words()],
            ".proginfo" => self.program_info(&mask),
            ".uavmailboxsize" => vec![0],
            ".uavopmask" => mask.to_vec(),
            _ => Vec::new(),
        };
        NOTES.iter().map(|note| (note.kind, words(&content(note)))).collect()
    }

    fn scratch_words(&self) -> u64 {
        self.config.settings.number(".scratchbuffer").div_ceil(4)
    }

    fn uavs(&self) -> Vec<u64> {
        let is_early = self.is_before(RESOURCE_TABLES);
        let image = |(argument, id): (&Argument, u64)| {
            let dimensions = [("1D", 1), ("1DA", 0), ("1DB", 0), ("3D", 3)];
            let dimensions = dimensions.iter().find(|it| it.0 == argument.kind.base.catalyst).map_or(2, |it| it.1);
            argument.is_image(WRITE).then_some(if is_early { [id, 2, dimensions, 3] } else { [id, 2, 2, 5] })
        };
        let buffer =
            |(argument, id): (&Argument, u64)| (argument.space == Some(Space::Global)).then_some([id, 4, 0, 5]);
        let printf = self.config.settings.is_on(".useprintf").then_some([self.uav, if is_early { 4 } else { 0 }, 0, 5]);
        if is_early {
            return self
                .arguments()
                .filter_map(image)
                .chain(printf)
                .chain(self.arguments().filter_map(buffer))
                .flatten()
                .collect();
        }
        self.arguments().filter_map(|each| image(each).or(buffer(each))).chain(printf).flatten().collect()
    }

    fn constant_buffers(&self) -> Vec<u64> {
        let constants = self.arguments().filter(|(argument, _)| argument.space == Some(Space::Constant));
        let size = |argument: &Argument| {
            if argument.buffer_size == 0 { WHOLE_BUFFER } else { argument.buffer_size.div_ceil(16) }
        };
        let mut buffers: Vec<[u64; 2]> = constants.map(|(argument, id)| [id, size(argument)]).collect();
        let global_size = self.platform.global_size as u64;
        let global = (global_size > 0 && self.is_before(UAV_CONSTANTS)).then(|| [2, global_size.div_ceil(16)]);
        if self.is_before(RESOURCE_TABLES) {
            buffers.reverse();
            let passed = self.config.arguments.iter().map(super::metadata::room).sum::<u64>() / 16;
            return buffers.into_iter().chain(global).chain([[1, passed], [0, 15]]).flatten().collect();
        }
        [[0, 0], [1, 0]].into_iter().chain(buffers).chain(global).flat_map(|[id, _]| [id, 0]).collect()
    }

    fn uav_mask(&self) -> [u64; 32] {
        let (settings, mut mask) = (&self.config.settings, [0; 32]);
        let written = self.config.arguments.iter().filter(|argument| argument.is_image(WRITE));
        let images = (0..).zip(written).filter_map(|(index, argument)| (argument.usage != 0).then_some(index));
        let buffers = self.arguments().filter(|(argument, _)| argument.usage != 0 && self.platform.is_uav(argument));
        // The ids of these two reach only the first word.
        let constants =
            (settings.is_on(".useconstdata") && !self.is_before(UAV_CONSTANTS)).then_some(self.constants % 32);
        let printf = settings.is_on(".useprintf").then_some(if self.printf == ABSENT { 9 } else { self.printf % 32 });
        for id in images.chain(buffers.map(|(_, id)| id)).chain(constants).chain(printf) {
            mask[id as usize / 32 % 32] |= 1 << (id % 32);
        }
        mask
    }

    /// The bits of PGM_RSRC2 for local memory. A kernel that is passed some asks for all of it.
    pub fn local_size_bits(&self) -> u64 {
        let is_passed = self.count(|argument| argument.space == Some(Space::Local)) > 0;
        registers::local_size_bits(
            self.platform.chip,
            if is_passed { 0x8000 } else { self.config.settings.number(".localsize") },
        )
    }

    fn program_info(&self, mask: &[u64; 32]) -> Vec<u64> {
        let (settings, mut user_data) = (&self.config.settings, self.config.user_data.concat());
        user_data.resize(if self.is_before(RESOURCE_TABLES) { 64 } else { user_data.len() }, 0);
        let user_sgprs = Some(self.config.user_sgprs()).filter(|count| *count > 0).unwrap_or(2);
        let rsrc2 = registers::rsrc2(settings) | user_sgprs << 1 | self.local_size_bits();
        let group = settings.values(".cws").filter(|sizes| sizes[0] != 0).unwrap_or([256, 0, 0, 0]);
        // Each key with the values for it and the keys after it.
        let runs: [(u64, &[u64]); 13] = [
            (USER_DATA, &[self.config.user_data.len() as u64]),
            (USER_DATA + 1, &user_data),
            (VGPRS, &[settings.number(".vgprsnum"), settings.number(".sgprsnum")]),
            (0x8000_1863, &[registers::most_sgprs(self.platform.chip) - 2, 256]),
            (
                FLOAT_MODE,
                &[
                    settings.get(".floatmode").unwrap_or(DEFAULT_FLOAT_MODE),
                    settings.number(".ieeemode"),
                    self.scratch_words(),
                ],
            ),
            (RSRC2, &[rsrc2]),
            (0x8000_001c, &group[..3]),
            (0x8000_1841, &[0]),
            (0x8000_001f, &mask[..1]),
            (UAV_MASK, mask),
            (0x8000_000a, &[1]),
            (0x8000_0078, &[64]),
            (0x8000_0081, &[0x8000, (rsrc2 >> 15 & 0x1ff) << 8]),
        ];
        runs.iter().flat_map(|(first, values)| (*first..).zip(*values).flat_map(|(key, value)| [key, *value])).collect()
    }
}
