//! The targets, and what each adds to the first G80.

use opscope_encoding::{Bits, Word, bits};
use opscope_family::{Level, Mode, is_spelling_of};

const TITLE: &str = "NVIDIA Tesla";
const SM_12: usize = 2;
const SM_13: usize = 3;

pub const LEVELS: [Level; 4] = [
    Level { name: "sm_10", title: TITLE, aliases: &["g80", "nv50", "tesla", "8800gtx", "8800ultra", "teslac870"] },
    Level {
        name: "sm_11",
        title: TITLE,
        aliases: &[
            "g84", "g86", "g92", "g94", "g96", "g98", "8600gt", "8800gt", "9600gt", "9800gt", "9800gtx", "gts250",
        ],
    },
    Level {
        name: "sm_12",
        title: TITLE,
        aliases: &["mcp77", "mcp79", "gt215", "gt216", "gt218", "mcp89", "gt220", "gt240"],
    },
    Level {
        name: "sm_13",
        title: TITLE,
        aliases: &["g200", "gt200", "gtx260", "gtx275", "gtx280", "gtx285", "gtx295", "teslac1060"],
    },
];

/// Something that only some chips have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Atomics,
    Breakpoints,
    SharedLoad,
    WideAtomics,
    Locks,
    Vote,
    SaturatingMultiply,
    WideNumbers,
    Direct3d101,
    IndirectFlow,
}

/// A template sets one of these bits, which lie above the instruction, for each feature that it uses.
pub const FEATURE_BITS: Bits = bits(64, 64 + Feature::ALL.len() as u8 - 1);

impl Feature {
    const ALL: [Feature; 10] = [
        Feature::Atomics,
        Feature::Breakpoints,
        Feature::SharedLoad,
        Feature::WideAtomics,
        Feature::Locks,
        Feature::Vote,
        Feature::SaturatingMultiply,
        Feature::WideNumbers,
        Feature::Direct3d101,
        Feature::IndirectFlow,
    ];

    pub const fn bit(self) -> u8 {
        64 + self as u8
    }

    fn name(self) -> &'static str {
        match self {
            Feature::Atomics => "atomic operations",
            Feature::Breakpoints => "breakpoints",
            Feature::SharedLoad => "the load from s[] that has a full offset",
            Feature::WideAtomics => "64-bit atomic operations",
            Feature::Locks => "locks in shared memory",
            Feature::Vote => "vote",
            Feature::SaturatingMultiply => "saturation on a float multiplication",
            Feature::WideNumbers => "f64 arithmetic or 64-bit conversions",
            Feature::Direct3d101 => "the Direct3D 10.1 texture and sample instructions",
            Feature::IndirectFlow => "indirect branches or preret",
        }
    }

    fn targets(self) -> &'static str {
        match self {
            Feature::Atomics | Feature::Breakpoints | Feature::SharedLoad => "sm_11 or later",
            Feature::WideAtomics | Feature::Locks | Feature::Vote | Feature::SaturatingMultiply => "sm_12 or later",
            Feature::WideNumbers => "sm_13",
            Feature::Direct3d101 | Feature::IndirectFlow => "gt215",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chip {
    level: usize,
    /// The GT21x chips are sm_12 with some graphics instructions more.
    is_gt215: bool,
}

impl From<Mode> for Chip {
    fn from(mode: Mode) -> Chip {
        Chip { level: mode.level, is_gt215: mode.variant == 1 }
    }
}

/// The mode for a name in lower case with no spaces.
pub fn find(name: &str) -> Option<Mode> {
    let level = LEVELS.iter().position(|level| is_spelling_of(name, level.name, level.aliases))?;
    let is_gt215 = level == SM_12 && !is_spelling_of(name, "sm_12", &["mcp77", "mcp79"]);
    Some(Mode { level, variant: is_gt215.into(), ..Mode::default() })
}

impl Chip {
    pub fn level_name(self) -> &'static str {
        LEVELS[self.level].name
    }

    pub fn name(self) -> &'static str {
        if self.is_gt215 { "gt215" } else { self.level_name() }
    }

    fn has(self, feature: Feature) -> bool {
        match feature {
            Feature::Atomics | Feature::Breakpoints | Feature::SharedLoad => self.level > 0,
            Feature::WideAtomics | Feature::Locks | Feature::Vote | Feature::SaturatingMultiply => self.level >= SM_12,
            Feature::WideNumbers => self.level == SM_13,
            Feature::Direct3d101 | Feature::IndirectFlow => self.is_gt215,
        }
    }

    /// Why the chip cannot run an instruction that uses the features in `word`, if it cannot.
    pub fn refusal(self, word: Word) -> Option<String> {
        let lacked = Feature::ALL.into_iter().rfind(|feature| word >> feature.bit() & 1 == 1 && !self.has(*feature))?;
        Some(format!("{} does not have {}: this needs {}", self.name(), lacked.name(), lacked.targets()))
    }
}
