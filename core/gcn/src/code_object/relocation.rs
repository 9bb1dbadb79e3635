//! The ways to put an address in code or data.

/// What a value is worked out from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Address,
    /// The distance from the place that is filled in.
    Distance,
    /// The distance to a slot in which the loader puts the address.
    Slot,
}

pub struct Kind {
    /// Its number in an ELF file.
    pub number: u32,
    pub specifier: &'static str,
    pub size: usize,
    pub basis: Basis,
}

pub const DISTANCE: &str = "@rel32";
pub const ABS64: u32 = 3;
/// The loader adds the address at which it put the file.
pub const RELATIVE64: u32 = 13;

const fn kind(number: u32, specifier: &'static str, size: usize, basis: Basis) -> Kind {
    Kind { number, specifier, size, basis }
}

pub const KINDS: [Kind; 12] = [
    kind(1, "@abs32@lo", 4, Basis::Address),
    kind(2, "@abs32@hi", 4, Basis::Address),
    kind(ABS64, "", 8, Basis::Address),
    kind(ABS64, "@abs64", 8, Basis::Address),
    kind(4, DISTANCE, 4, Basis::Distance),
    kind(5, "@rel64", 8, Basis::Distance),
    kind(6, "", 4, Basis::Address),
    kind(7, "@gotpcrel", 4, Basis::Slot),
    kind(8, "@gotpcrel32@lo", 4, Basis::Slot),
    kind(9, "@gotpcrel32@hi", 4, Basis::Slot),
    kind(10, "@rel32@lo", 4, Basis::Distance),
    kind(11, "@rel32@hi", 4, Basis::Distance),
];

pub fn find(specifier: &str, size: usize) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.specifier == specifier && kind.size == size)
}
