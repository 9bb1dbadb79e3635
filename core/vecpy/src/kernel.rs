//! A checked kernel as data, which the interpreter and every target read.

use crate::functions::Function;
use crate::liveness::Variables;
use opscope_flint::ir::Comparison;
use opscope_model::compile::{Argument, ArgumentKind, NumberType};

#[derive(Default)]
pub struct Kernel {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) is_float: bool,
    /// The arguments come first, in order.
    pub(crate) variables: Vec<Variable>,
    pub(crate) body: Vec<Statement>,
    /// The `def` and its arguments.
    pub(crate) signature: Lines,
    pub(crate) last_line: u32,
    /// The lines of the whole source.
    pub(crate) text: Vec<String>,
}

pub struct Variable {
    pub name: String,
    pub role: Role,
    /// Whether every value assigned to it is a mask.
    pub is_mask: bool,
    pub is_read: bool,
    pub is_written: bool,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    Uniform,
    Fuse,
    Strided(u32),
    Local,
    /// Holds a value within one assignment to several targets. It is assigned once.
    Temporary,
}

/// A range of source lines, counted from 1.
#[derive(Clone, Copy, Default)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

pub enum Statement {
    Assign(Assignment),
    /// The `if` and each `elif`, then the `else`.
    If(Vec<Arm>, Option<Otherwise>),
    While(Arm),
}

pub struct Assignment {
    pub variable: usize,
    pub index: Option<Vec<Term>>,
    pub value: Vec<Term>,
    pub lines: Lines,
}

pub struct Arm {
    pub condition: Vec<Term>,
    pub body: Vec<Statement>,
    pub lines: Lines,
}

pub struct Otherwise {
    pub body: Vec<Statement>,
    pub line: u32,
}

/// An expression is a list of terms in postfix order, so that a long one costs no stack.
#[derive(Clone, Copy)]
pub struct Term {
    pub operation: Operation,
    pub line: u32,
}

#[derive(Clone, Copy)]
pub enum Operation {
    /// The bits of a number.
    Constant(u32),
    Variable(usize),
    /// Takes an index, and reads a strided argument there.
    Element(usize),
    Invert,
    Square,
    Call(&'static Function),
    Binary(Binary),
    Compare(Comparison),
    Not,
    /// Comes between the sides of `and` and `or`, so that a target can keep lanes from reading memory on the right.
    RightSide(Logic),
    Logic(Logic),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Atan2,
    CopySign,
    Hypot,
    /// On `uint32` only. The second operand is the base.
    Logarithm,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
}

/// Python and C++ spell them alike.
pub const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<", Comparison::Less),
    ("<=", Comparison::LessOrEqual),
    (">", Comparison::Greater),
    (">=", Comparison::GreaterOrEqual),
];

impl Role {
    pub fn is_argument(self) -> bool {
        !matches!(self, Role::Local | Role::Temporary)
    }
}

impl Kernel {
    pub fn number_type(&self) -> NumberType {
        if self.is_float { NumberType::Float } else { NumberType::Uint32 }
    }

    /// An argument counts as an input if the kernel can read the value that the caller gave it.
    pub fn arguments(&self) -> Vec<Argument> {
        let read = Variables::default().before(&self.body);
        let describe = |(index, variable): (usize, &Variable)| {
            let kind = match variable.role {
                Role::Uniform => ArgumentKind::Uniform,
                Role::Fuse => ArgumentKind::Fuse,
                Role::Strided(stride) => ArgumentKind::Strided(stride),
                _ => ArgumentKind::Plain,
            };
            let mut argument = Argument::new(&variable.name, kind);
            argument.number_type = self.number_type();
            (argument.is_input, argument.is_output) = (read.contains(index), variable.is_written);
            argument
        };
        self.parameters().map(describe).collect()
    }

    /// The variables that are arguments, with their indexes.
    pub(crate) fn parameters(&self) -> impl Iterator<Item = (usize, &Variable)> {
        self.variables.iter().enumerate().take_while(|(_, variable)| variable.role.is_argument())
    }

    /// The plain arguments that are stored at the end.
    pub(crate) fn outputs(&self) -> Variables {
        let mut outputs = Variables::default();
        let stored = self.parameters().filter(|(_, variable)| variable.role == Role::Plain && variable.is_written);
        stored.for_each(|(index, _)| outputs.insert(index));
        outputs
    }

    /// The variables whose first value matters: some path reads it, or leaves it in an output.
    pub(crate) fn needed_at_start(&self) -> Variables {
        self.outputs().before(&self.body)
    }

    /// Whether the expression that ends with this operation is a mask.
    pub(crate) fn gives_mask(&self, operation: Operation) -> bool {
        match operation {
            Operation::Compare(_) | Operation::Not | Operation::Logic(_) => true,
            Operation::Variable(index) => self.variables[index].is_mask,
            _ => false,
        }
    }
}
