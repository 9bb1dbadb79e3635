//! What a form does over time: the unit that runs it, the registers that it spans, and where it goes next.
//!
//! NVIDIA publishes none of this. The latencies are the shortest that ptxas leaves; throughput and pairing are
//! as maxas has them.

use opscope_encoding::{Bits, Word};

/// A class of instructions that share a pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Arithmetic,
    Shift,
    Compare,
    /// `RRO`.
    Range,
    Vote,
    Double,
    /// `MUFU` and the conversions.
    Function,
    /// Bit counts and wide multiplication.
    SlowInteger,
    /// Special registers and graphics attributes.
    System,
    Shared,
    Global,
    Constant,
    Texture,
    Barrier,
    Flow,
}

/// Cycles until a register or the condition code can be read.
pub const LATENCY: u8 = 6;
/// Cycles until a predicate can be read, or the condition code can decide a branch.
pub const PREDICATE_LATENCY: u8 = 13;
/// Cycles until a barrier that was set can be waited on.
pub const BARRIER_LATENCY: u8 = 2;

impl Unit {
    /// Whether the time that it takes varies, so that only a barrier tells when it is done.
    pub fn needs_barrier(self) -> bool {
        use Unit::*;
        matches!(self, Double | Function | SlowInteger | System | Shared | Global | Constant | Texture)
    }

    /// Whether its instructions finish after the earlier ones of another unit.
    pub fn follows(self, earlier: Unit) -> bool {
        let queue = |unit| match unit {
            Unit::SlowInteger => Unit::Function,
            Unit::Texture => Unit::Global,
            other => other,
        };
        queue(self) == queue(earlier)
    }

    /// How many cycles after its start an instruction reads its registers.
    pub fn read_delay(self) -> u8 {
        match self {
            Unit::Function | Unit::SlowInteger | Unit::Global | Unit::Texture => 4,
            Unit::Shared | Unit::Constant | Unit::Double | Unit::Barrier => 2,
            _ => 0,
        }
    }

    /// Whether its sources come straight from the register banks, through the operand caches.
    pub fn has_operand_cache(self) -> bool {
        matches!(self, Unit::Arithmetic | Unit::Shift | Unit::Compare | Unit::Double)
    }

    /// The cycles that a wait for its result takes on a good day.
    pub fn typical_wait(self) -> u8 {
        match self {
            Unit::Global | Unit::Texture => 200,
            _ if self.needs_barrier() => 25,
            _ => 0,
        }
    }

    /// Cycles between two instructions in a row on this unit.
    pub fn throughput(self) -> u8 {
        if matches!(self, Unit::Shift | Unit::Compare) { 2 } else { 1 }
    }

    /// Whether it can start in the same cycle as an instruction that [`Unit::leads_pair`].
    pub fn follows_in_pair(self) -> bool {
        use Unit::*;
        matches!(self, Function | Shared | Global | Constant | Texture | Barrier)
    }

    pub fn leads_pair(self) -> bool {
        !self.follows_in_pair() && !matches!(self, Unit::Double | Unit::Flow)
    }
}

/// A kind of entry on the stack where threads meet again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frame {
    Sync,
    Break,
    Continue,
    Return,
    LongJump,
}

/// Where a thread goes after an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Jump {
    #[default]
    Next,
    /// To its target, or to a place that the code alone does not tell.
    Branch,
    Call,
    Push(Frame),
    Pop(Frame),
    End,
}

impl Jump {
    /// Whether the next instruction may be another than the one that follows.
    pub fn leaves(self) -> bool {
        !matches!(self, Jump::Next | Jump::Push(_))
    }
}

/// What an instruction does to memory that others may see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    None,
    Load(Space),
    Store(Space),
    /// No access may move past it.
    Fence,
    /// No instruction may move past it.
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global,
    Local,
    Shared,
    Any,
}

/// A value that some bits of the instruction decide.
#[derive(Clone, Copy)]
pub struct Decided<T>(pub Bits, pub fn(u64) -> T);

impl<T> Decided<T> {
    pub fn of(&self, word: Word) -> T {
        self.1(self.0.get(word))
    }
}

#[derive(Clone, Default)]
pub struct Behaviour {
    pub unit: Unit,
    /// The unit of a form in which the types choose it.
    pub typed_unit: Option<Decided<Unit>>,
    /// The first bit of each register field that may name several registers in a row, and how many.
    pub runs: Vec<(u32, Decided<u8>)>,
    /// Whether it reads the condition code in a way that no `.X` or `CC` shows.
    pub carries_in: Option<Decided<bool>>,
    pub jump: Jump,
    pub access: Access,
}
