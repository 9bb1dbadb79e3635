//! The devices as CLRX names and numbers them. Its containers tell apart chips that are one device to LLVM.

use crate::device::{Device, Gpu};
use opscope_family::Mode;
use opscope_model::wording::did_you_mean;
use opscope_source::{Problem, Statement};

/// In the order of the numbers that `.get_gpu` gives.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chip {
    CapeVerde, Pitcairn, Tahiti, Oland, Bonaire, Spectre, Spooky, Kalindi, Hainan, Hawaii, Iceland, Tonga, Mullins,
    Fiji, Carrizo, Dummy, Goose, Horse, Stoney, Ellesmere, Baffin, Gfx804, Gfx900, Gfx901, Gfx902, Gfx903, Gfx904,
    Gfx905, Gfx906, Gfx907,
}
use Chip::*;

/// Each chip with its names, its own first.
#[rustfmt::skip]
const CHIPS: [(Chip, &str); 30] = [
    (CapeVerde, "CapeVerde verde"), (Pitcairn, "Pitcairn gfx601"), (Tahiti, "Tahiti gfx600"), (Oland, "Oland"),
    (Bonaire, "Bonaire gfx704"), (Spectre, "Spectre gfx700"), (Spooky, "Spooky"), (Kalindi, "Kalindi gfx703"),
    (Hainan, "Hainan gfx602"), (Hawaii, "Hawaii gfx701 gfx702"), (Iceland, "Iceland topaz"),
    (Tonga, "Tonga gfx802 gfx805"), (Mullins, "Mullins gfx705"), (Fiji, "Fiji gfx803"), (Carrizo, "Carrizo gfx801"),
    (Dummy, "Dummy"), (Goose, "Goose"), (Horse, "Horse"), (Stoney, "Stoney gfx810"),
    (Ellesmere, "Ellesmere polaris10 polaris20 rx480 rx580"), (Baffin, "Baffin polaris11 polaris21"),
    (Gfx804, "GFX804 polaris12 polaris22"), (Gfx900, "GFX900 vega10"), (Gfx901, "GFX901"), (Gfx902, "GFX902 vega11"),
    (Gfx903, "GFX903 raven"), (Gfx904, "GFX904 vega12"), (Gfx905, "GFX905"), (Gfx906, "GFX906 vega20"),
    (Gfx907, "GFX907"),
];

/// Each level's names, and the chip that `.arch` picks for it.
const ARCHITECTURES: [(Chip, &str); 5] = [
    (CapeVerde, "GCN1.0 gfx6 si"),
    (Bonaire, "GCN1.1 gfx7 ci"),
    (Iceland, "GCN1.2 gfx8 vi"),
    (Gfx900, "GCN1.4 gfx9 vega"),
    (Gfx906, "GCN1.4.1 gfx906 vega20"),
];

/// What CLRX also knows, and opscope does not.
const LATER: &str = "gfx1000 gfx1010 gfx1011 navi10 GCN1.5 GCN1.5.1 gfx10 navi navidl";

/// Where a mode's variant keeps one more than the chip's number.
const SHIFT: u32 = 16;

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|each| each.eq_ignore_ascii_case(name))
}

fn find_in(table: &[(Chip, &str)], name: &str) -> Option<Chip> {
    table.iter().find(|(_, names)| is_among(name, names)).map(|(chip, _)| *chip)
}

pub fn is_later(name: &str) -> bool {
    is_among(name, LATER)
}

impl Chip {
    pub fn all() -> impl Iterator<Item = Chip> {
        CHIPS.into_iter().map(|(chip, _)| chip)
    }

    pub fn find(name: &str) -> Option<Chip> {
        find_in(&CHIPS, name)
    }

    pub fn first_of_architecture(name: &str) -> Option<Chip> {
        find_in(&ARCHITECTURES, name)
    }

    /// As clrxdisasm prints it.
    pub fn name(self) -> &'static str {
        CHIPS[self as usize].1.split(' ').next().unwrap_or("")
    }

    /// As `--arch` and containers spell it.
    pub fn target_name(self) -> String {
        self.name().to_ascii_lowercase()
    }

    pub fn gpu(self) -> Gpu {
        Gpu::find(&self.target_name()).and_then(Result::ok).unwrap_or(Mode::default().into())
    }

    /// 0 to 4, for GCN 1.0, 1.1, 1.2, 1.4 and 1.4.1.
    pub fn level(self) -> usize {
        match self {
            CapeVerde | Pitcairn | Tahiti | Oland | Hainan => 0,
            Bonaire | Spectre | Spooky | Kalindi | Hawaii | Mullins => 1,
            Gfx906 | Gfx907 => 4,
            _ if self >= Gfx900 => 3,
            _ => 2,
        }
    }

    /// The device whose table has this chip's instructions in CLRX's spelling.
    pub fn device(self) -> &'static Device {
        Device::in_clrx(self.level())
    }

    /// The chip that a mode names, or else the one that stands for its device or level.
    pub fn of(mode: Mode) -> Chip {
        let named = CHIPS.get((mode.variant as usize >> SHIFT).wrapping_sub(1)).map(|(chip, _)| *chip);
        let usual = [Tahiti, Spectre, Fiji, Gfx900, Gfx906][mode.level];
        named.or_else(|| Chip::find(Gpu::from(mode).device.name)).unwrap_or(usual)
    }

    /// `mode`, which is for this chip's device, made to name the chip.
    pub fn mark(self, mode: Mode) -> Mode {
        if Chip::of(mode) == self { mode } else { Mode { variant: mode.variant | (self as u32 + 1) << SHIFT, ..mode } }
    }

    /// The chip that a source or a container names, if it is of this one's level.
    pub fn refined_by(self, named: Option<&str>) -> Chip {
        named.and_then(Chip::find).filter(|named| named.level() == self.level()).unwrap_or(self)
    }
}

/// `None` is a GPU that came after GCN.
pub fn named_chip(kind: &str, name: Statement) -> Result<Option<Chip>, Problem> {
    let (found, what) = match kind {
        "gpu" => (Chip::find(name.text), "a device, such as Tahiti, Hawaii, Fiji or GFX900"),
        _ => (Chip::first_of_architecture(name.text), "an architecture: GCN1.0, GCN1.1, GCN1.2, GCN1.4 or GCN1.4.1"),
    };
    if found.is_some() || is_later(name.text) {
        return Ok(found);
    }
    let suggestion = did_you_mean(name.text, Chip::all().map(Chip::name)).filter(|_| kind == "gpu");
    Err(Problem::error(name.span, format!("expected {what}")).with_notes(suggestion))
}

/// The devices that `.gpu` and `.arch` name.
pub fn named_targets(text: &str) -> impl Iterator<Item = &str> {
    let code = opscope_source::directive_lines(text).filter_map(|line| line.split(['#', '/']).next());
    code.flat_map(|line| line.split(';')).filter_map(|statement| {
        let (directive, name) = statement.trim().split_once(char::is_whitespace)?;
        // In a macro, the name may be an argument.
        let name = Some(name.trim()).filter(|name| !name.contains('\\'))?;
        if directive.eq_ignore_ascii_case(".gpu") {
            return Some(name);
        }
        let chip = directive.eq_ignore_ascii_case(".arch").then(|| Chip::first_of_architecture(name))?;
        chip.map(Chip::name).or(is_later(name).then_some(name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_of_a_chip_is_a_target_of_its_level() {
        for (number, (chip, names)) in CHIPS.into_iter().enumerate() {
            assert_eq!(chip as usize, number);
            for name in names.split(' ') {
                let gpu = Gpu::find(&name.to_ascii_lowercase()).and_then(Result::ok);
                assert_eq!(gpu.map(|gpu| gpu.device.level), Some(chip.level()), "{name}");
            }
            assert_eq!(Chip::of(chip.mark(chip.gpu().mode())), chip);
        }
    }
}
