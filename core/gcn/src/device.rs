//! The devices, their ISA levels and their features.

use opscope_family::{Level, Mode, is_spelling_of};
use opscope_model::Diagnostic;
use opscope_model::wording::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Generation {
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
}

/// The `xnack` feature: the device can replay a memory access after a page fault.
pub const XNACK: u8 = 1;
/// The `sramecc` feature: on-chip memories have error correction.
pub const SRAMECC: u8 = 2;
/// Two 16-bit components of a buffer or image access share a register.
pub const PACKED_D16: u8 = 4;
pub const MAD_MIX: u8 = 8;
pub const FMA_MIX: u8 = 16;
/// Dot products, `v_fmac_f32` and `v_xnor_b32`.
pub const DEEP_LEARNING: u8 = 32;
/// Every wavefront must be given 96 scalar registers.
pub const FIXED_SGPRS: u8 = 64;
const VEGA: u8 = XNACK | PACKED_D16;

#[derive(Debug, PartialEq, Eq)]
pub struct Device {
    pub name: &'static str,
    /// An index into [`levels`].
    pub level: usize,
    /// Its number in an ELF header's flags.
    pub machine: u8,
    traits: u8,
    /// Chips and products.
    aliases: &'static [&'static str],
    /// Whether its instructions are spelled as CLRX does.
    pub is_clrx: bool,
}

const fn device(name: &'static str, level: usize, machine: u8, traits: u8, aliases: &'static [&'static str]) -> Device {
    Device { name, level, machine, traits, aliases, is_clrx: false }
}

/// CLRX tells only levels apart, and gives each all the features of its devices.
static IN_CLRX: [Device; 5] = {
    const fn level(index: usize, traits: u8) -> Device {
        Device { traits: DEVICES[index].traits | traits, is_clrx: true, ..DEVICES[index] }
    }
    [level(0, 0), level(1, 0), level(2, XNACK), level(3, 0), level(4, 0)]
};

/// The devices that give the levels their names come first. New ones go last.
pub static DEVICES: [Device; 21] = [
    device("gfx600", 0, 0x20, 0, &["tahiti", "hd7950", "hd7970", "r9280x"]),
    device("gfx700", 1, 0x22, 0, &["kaveri", "spectre", "spooky", "ps4", "playstation4", "liverpool"]),
    device(
        "gfx803",
        2,
        0x2a,
        0,
        &[
            "fiji",
            "polaris",
            "polaris10",
            "polaris11",
            "polaris12",
            "polaris20",
            "polaris21",
            "polaris22",
            "ellesmere",
            "baffin",
            "rx480",
            "rx580",
            "gfx804",
            "dummy",
            "goose",
            "horse",
        ],
    ),
    device("gfx900", 3, 0x2c, VEGA | MAD_MIX, &["vega", "vega10", "rxvega56", "rxvega64", "mi25", "gfx901"]),
    device(
        "gfx906",
        4,
        0x2f,
        VEGA | SRAMECC | FMA_MIX | DEEP_LEARNING,
        &["vega20", "radeonvii", "mi50", "mi60", "gfx907"],
    ),
    device("gfx601", 0, 0x21, 0, &["pitcairn", "verde", "capeverde"]),
    device("gfx602", 0, 0x3a, 0, &["hainan", "oland"]),
    device("gfx701", 1, 0x23, 0, &["hawaii"]),
    device("gfx702", 1, 0x24, 0, &["r9290", "r9290x", "r9390", "r9390x"]),
    device("gfx703", 1, 0x25, 0, &["kabini", "kalindi", "mullins"]),
    device("gfx704", 1, 0x26, 0, &["bonaire"]),
    device("gfx705", 1, 0x3b, 0, &[]),
    device("gfx801", 2, 0x28, XNACK, &["carrizo"]),
    device("gfx802", 2, 0x29, FIXED_SGPRS, &["iceland", "topaz", "tonga"]),
    device("gfx805", 2, 0x3c, FIXED_SGPRS, &["tongapro"]),
    device("gfx810", 2, 0x2b, XNACK | PACKED_D16, &["stoney"]),
    device("gfx902", 3, 0x2d, VEGA | MAD_MIX, &["raven", "vega11", "gfx903"]),
    device("gfx904", 3, 0x2e, VEGA | FMA_MIX, &["vega12", "gfx905"]),
    device("gfx909", 3, 0x31, VEGA | MAD_MIX, &["raven2"]),
    device("gfx90c", 3, 0x32, VEGA | MAD_MIX, &["renoir"]),
    device("gfx9-generic", 3, 0x51, VEGA, &[]),
];

const TITLES: [&str; 5] = ["AMD GCN 1", "AMD GCN 2", "AMD GCN 3 and 4", "AMD GCN 5", "AMD GCN 5.1"];

pub fn levels() -> &'static [Level] {
    static LEVELS: std::sync::LazyLock<Vec<Level>> = std::sync::LazyLock::new(|| {
        let level = |(first, title): (&Device, &'static str)| {
            let devices = DEVICES.iter().filter(|device| device.level == first.level);
            let names = devices.flat_map(|device| [&[device.name], device.aliases].concat());
            Level { name: first.name, title, aliases: names.skip(1).collect::<Vec<_>>().leak() }
        };
        DEVICES.iter().zip(TITLES).map(level).collect()
    });
    &LEVELS
}

impl Device {
    pub fn in_clrx(level: usize) -> &'static Device {
        &IN_CLRX[level]
    }

    /// The first device of each level, in this one's dialect.
    pub fn levels(&self) -> &'static [Device] {
        if self.is_clrx { &IN_CLRX } else { &DEVICES[..TITLES.len()] }
    }

    pub fn generation(&self) -> Generation {
        [Generation::Gfx6, Generation::Gfx7, Generation::Gfx8, Generation::Gfx9][self.level.min(3)]
    }

    pub fn has(&self, feature: u8) -> bool {
        self.traits & feature != 0
    }

    pub fn index(&self) -> usize {
        DEVICES.iter().position(|each| each.machine == self.machine).unwrap_or(0)
    }

    pub fn is_generic(&self) -> bool {
        self.name.ends_with("generic")
    }
}

/// Each feature, in the order in which a target's name lists them, with its place in the ELF flags.
const FEATURES: [(&str, u8, u32); 2] = [("sramecc", SRAMECC, 10), ("xnack", XNACK, 8)];
const GENERIC_VERSION: u32 = 1 << 24;

/// A device, and for each of [`FEATURES`] whether the code needs it on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gpu {
    pub device: &'static Device,
    settings: [Option<bool>; 2],
}

impl Gpu {
    /// Reads `gfx900`, `hawaii` or `gfx906:sramecc+:xnack-`, with or without a triple in front.
    pub fn find(name: &str) -> Option<Result<Gpu, Diagnostic>> {
        let mut parts = without_triple(name).split(':');
        let wanted = parts.next()?;
        let device = DEVICES.iter().find(|each| is_spelling_of(wanted, each.name, each.aliases))?;
        Some(parts.try_fold(Gpu { device, settings: [None; 2] }, Gpu::with_feature))
    }

    fn with_feature(mut self, part: &str) -> Result<Gpu, Diagnostic> {
        let name = part.strip_suffix(['+', '-']);
        let message = match FEATURES.iter().position(|feature| Some(feature.0) == name) {
            None => format!("{} is not a feature: write `xnack` or `sramecc`, then `+` or `-`", quoted(part)),
            Some(at) if !self.device.has(FEATURES[at].1) => format!("{} has no `{}`", self.device.name, FEATURES[at].0),
            Some(at) if self.settings[at].is_some() => format!("`{}` is given twice", FEATURES[at].0),
            Some(at) => {
                self.settings[at] = Some(part.ends_with('+'));
                return Ok(self);
            }
        };
        Err(Diagnostic::error(message))
    }

    pub fn name(self) -> String {
        let feature =
            |((name, ..), on): ((&str, _, _), Option<bool>)| Some(format!(":{name}{}", if on? { '+' } else { '-' }));
        FEATURES
            .into_iter()
            .zip(self.settings)
            .filter_map(feature)
            .fold(self.device.name.to_owned(), |all, one| all + &one)
    }

    pub fn may_use_xnack(self) -> bool {
        self.device.has(XNACK) && self.settings[1] != Some(false)
    }

    /// This target, with what it leaves open taken from `named`. A level leaves the device open.
    pub fn refined_by(self, named: Gpu) -> Gpu {
        if self.device == named.device {
            Gpu { settings: [0, 1].map(|at| self.settings[at].or(named.settings[at])), ..self }
        } else if self.device.level == named.device.level && self.mode().variant == 0 {
            named
        } else {
            self
        }
    }

    pub fn mode(self) -> Mode {
        let index = Some(self.device.index()).filter(|index| *index != self.device.level).unwrap_or(0);
        let [first, second] = self.settings.map(|on| on.map_or(0, |on| 2 + u32::from(on)));
        Mode { level: self.device.level, variant: index as u32 | first << 8 | second << 10, ..Mode::default() }
    }

    pub fn elf_flags(self) -> u32 {
        let flags = FEATURES.into_iter().zip(self.settings).filter(|((_, feature, _), _)| self.device.has(*feature));
        let features: u32 = flags.map(|((.., low), on)| on.map_or(1, |on| 2 + u32::from(on)) << low).sum();
        u32::from(self.device.machine) | features | if self.device.is_generic() { GENERIC_VERSION } else { 0 }
    }

    /// Before code object version 4, the flags have no way to ask for a feature to be off.
    pub fn from_elf_flags(flags: u32, has_settings: bool) -> Option<Gpu> {
        let device = DEVICES.iter().find(|device| device.machine == flags as u8)?;
        let settings =
            FEATURES.map(|(_, feature, low)| setting(flags >> low).filter(|_| has_settings && device.has(feature)));
        Some(Gpu { device, settings })
    }
}

fn setting(bits: u32) -> Option<bool> {
    (bits & 2 != 0).then_some(bits & 1 != 0)
}

impl From<Mode> for Gpu {
    fn from(mode: Mode) -> Gpu {
        let index = Some(mode.variant as usize & 0xff).filter(|index| *index != 0).unwrap_or(mode.level);
        Gpu { device: &DEVICES[index], settings: [8, 10].map(|low| setting(mode.variant >> low)) }
    }
}

/// `gfx900:xnack-` from `amdgcn-amd-amdhsa--gfx900:xnack-`.
pub fn without_triple(name: &str) -> &str {
    name.strip_prefix("amdgcn-").and_then(|rest| rest.splitn(4, '-').nth(3)).unwrap_or(name)
}

/// The name of a device that came after GCN 5.1, by its number in the ELF flags.
pub fn later_device(machine: u8) -> Option<&'static str> {
    const NAMES: &str = "30:gfx908 33:gfx1010 34:gfx1011 35:gfx1012 36:gfx1030 37:gfx1031 38:gfx1032 39:gfx1033 \
        3d:gfx1035 3e:gfx1034 3f:gfx90a 40:gfx940 41:gfx1100 42:gfx1013 43:gfx1150 44:gfx1103 45:gfx1036 46:gfx1101 \
        47:gfx1102 48:gfx1200 49:gfx1250 4a:gfx1151 4b:gfx941 4c:gfx942 4e:gfx1201 4f:gfx950 52:gfx10-1-generic \
        53:gfx10-3-generic 54:gfx11-generic 55:gfx1152 58:gfx1153 59:gfx12-generic 5a:gfx1251 5f:gfx9-4-generic";
    NAMES.split(' ').find_map(|entry| entry.strip_prefix(&format!("{machine:02x}:")))
}
