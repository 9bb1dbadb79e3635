//! A program as data.
//!
//! Each `line` counts from 1 in the text that the user wrote, Flint or Python, and survives every pass. 0 is no line.

mod build;
mod operand;
mod parts;
mod typing;
mod words;

pub use operand::{
    Boolean, Destination, Flag, Predicate, REGISTER_BYTES, Region, Register, Registers, Source, Surface,
};
pub(crate) use parts::Access;
pub use words::{Binary, Class, Comparison, Generation, MessageKind, Platform, Type, Unary, Width, Word};

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub workgroup_size: [u32; 3],
    pub generation: Generation,
    pub platform: Platform,
    pub dispatch_width: Width,
    /// The lines of the four settings above.
    pub header_lines: [u32; 4],
    pub buffers: Vec<Buffer>,
    pub registers: Vec<VirtualRegister>,
    pub flags: Vec<VirtualFlag>,
    /// The first is the entry.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    pub name: String,
    pub set: u32,
    pub binding: u32,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VirtualRegister {
    pub name: String,
    pub kind: Type,
    pub lanes: u32,
    pub class: Class,
    pub size: u32,
    pub alignment: u32,
    pub spillable: bool,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VirtualFlag {
    pub name: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub structure: Option<Structure>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    pub line: u32,
    pub terminator_line: u32,
}

/// An index into [`Program::registers`] or [`Program::flags`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Register(usize),
    Flag(usize),
}

/// Where the paths that part in a block meet again. It is a note for the reader: branches alone decide what runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Selection { merge: usize },
    Loop { merge: usize, continuing: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub width: Width,
    pub predicate: Option<Predicate>,
    pub operation: Operation,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    InvocationId(Destination, u32),
    Unary(Unary, Destination, Source),
    Binary(Binary, Destination, [Source; 2]),
    /// The first source times the second plus the third, on `f32`, rounded once.
    MultiplyAdd(Destination, [Source; 3]),
    Compare(Comparison, Flag, [Source; 2]),
    Load(Destination, Memory),
    Store(Memory, Source),
    /// How many elements of this many bytes lie between an address and the end of its buffer.
    ArrayLength(Destination, Memory, u32),
    Message(Message),
    /// Each virtual flag is an index into [`Program::flags`].
    ParallelCopy(Vec<(Destination, Source)>, Vec<(usize, Boolean)>),
}

/// The place that a load or a store reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    pub surface: Surface,
    /// In bytes, as `u32`.
    pub address: Source,
    pub offset: u32,
    /// Whether it is written `surface_read` or `surface_write`.
    pub is_message: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub kind: MessageKind,
    pub table_index: u32,
    pub payload: Registers,
    pub response: Option<Registers>,
    pub data: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Terminator {
    Jump(Edge),
    /// Lanes take the first edge where the predicate holds.
    Branch(Predicate, [Edge; 2]),
    EndThread,
    Unreachable,
    Missing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// An index into [`Program::blocks`].
    pub target: usize,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Value(Source),
    Boolean(Boolean),
}
