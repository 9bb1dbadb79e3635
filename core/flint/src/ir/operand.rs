//! What instructions read and write.

use super::Type;

/// The bytes in a general register.
pub const REGISTER_BYTES: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// An index into [`super::Program::registers`].
    Virtual(usize),
    General(u32),
    /// A whole flag register, as a number.
    Flags(u32),
    Address(u32),
    Accumulator(u32),
    Notification(u32),
    Ip,
    Null,
    /// The bits of a number.
    Immediate(u32),
}

impl Register {
    pub(crate) fn virtual_index(self) -> Option<usize> {
        if let Register::Virtual(index) = self { Some(index) } else { None }
    }
}

/// Rows of `width` elements that are `hstride` apart, each starting `vstride` after the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub vstride: u32,
    pub width: u32,
    pub hstride: u32,
}

impl Region {
    pub const BROADCAST: Region = Region { vstride: 0, width: 1, hstride: 0 };

    pub fn contiguous(lanes: u32) -> Region {
        Region { vstride: lanes, width: lanes, hstride: 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination {
    pub register: Register,
    pub kind: Type,
    pub byte: u32,
    pub hstride: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    pub register: Register,
    /// How the bits are read. It need not be the type that the register was declared or written with.
    pub kind: Type,
    pub byte: u32,
    /// With none, each lane reads its own element.
    pub region: Option<Region>,
    pub negate: bool,
    /// It applies before `negate`.
    pub absolute: bool,
}

impl Destination {
    pub fn new(register: Register, kind: Type) -> Destination {
        Destination { register, kind, byte: 0, hstride: 1 }
    }

    /// The source that reads what this writes.
    pub fn source(self) -> Source {
        let region = (self.hstride != 1).then_some(Region { vstride: self.hstride, width: 1, hstride: 0 });
        Source { byte: self.byte, region, ..Source::new(self.register, self.kind) }
    }

    pub fn typed(self, kind: Type) -> Destination {
        Destination { kind, ..self }
    }
}

impl Source {
    pub fn new(register: Register, kind: Type) -> Source {
        Source { register, kind, byte: 0, region: None, negate: false, absolute: false }
    }

    pub fn u32(number: u32) -> Source {
        Source::new(Register::Immediate(number), Type::U32)
    }

    pub fn f32(number: f32) -> Source {
        Source::new(Register::Immediate(number.to_bits()), Type::F32)
    }

    /// The same bits as another type.
    pub fn typed(self, kind: Type) -> Source {
        Source { kind, ..self }
    }

    pub fn negated(self) -> Source {
        Source { negate: !self.negate, ..self }
    }

    pub fn abs(self) -> Source {
        Source { negate: false, absolute: true, ..self }
    }

    pub(crate) fn has_modifier(self) -> bool {
        self.negate || self.absolute
    }

    pub(crate) fn is_immediate(self) -> bool {
        matches!(self.register, Register::Immediate(_))
    }

    /// The element that a lane reads, counted from the operand's first.
    pub(crate) fn element(self, lane: u32) -> u64 {
        let Some(Region { vstride, width, hstride }) = self.region else { return lane.into() };
        let (row, column) = (lane / width.max(1), lane % width.max(1));
        u64::from(row) * u64::from(vstride) + u64::from(column) * u64::from(hstride)
    }

    /// The first byte that a lane reads.
    pub(crate) fn byte_of(self, lane: u32) -> u64 {
        u64::from(self.byte) + self.element(lane) * u64::from(self.kind.bytes())
    }

    /// The byte after the last that `lanes` read.
    pub(crate) fn end(self, lanes: u32) -> u64 {
        (0..lanes).map(|lane| self.byte_of(lane)).max().unwrap_or(0) + u64::from(self.kind.bytes())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// An index into [`super::Program::flags`].
    Virtual(usize),
    /// A flag register and its half.
    Physical(u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predicate {
    pub flag: Flag,
    pub inverted: bool,
}

impl Predicate {
    pub fn set(flag: Flag) -> Predicate {
        Predicate { flag, inverted: false }
    }

    pub fn clear(flag: Flag) -> Predicate {
        Predicate { flag, inverted: true }
    }

    pub fn opposite(self) -> Predicate {
        Predicate { inverted: !self.inverted, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boolean {
    Constant(bool),
    Predicate(Predicate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// An index into [`super::Program::buffers`].
    Buffer(usize),
    /// An index into the binding table.
    Table(u32),
}

/// Whole registers that a message sends or fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub first: Register,
    pub count: u32,
}
