/// A binary operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    And,
    Xor,
    Or,
}

/// How one assembler's language differs from the others.
pub struct Dialect {
    pub line_comments: &'static [&'static str],
    /// Opening and closing marks.
    pub block_comments: &'static [(&'static str, &'static str)],
    /// What ends a statement, besides the end of the line.
    pub separator: Option<u8>,
    /// Whether a separator after this text is part of an operand, as the `;` of `<8;8,1>` is.
    pub is_inside_operand: fn(&str) -> bool,
    /// Higher binds tighter.
    pub precedence: fn(Operator) -> u8,
    /// Directives that open and close a block. All of a block is one statement.
    pub blocks: &'static [(&'static str, &'static str)],
    pub gnu: Option<Gnu>,
}

/// A function in an expression. `None` means that it does not take these arguments.
pub type Function = fn(&[i128]) -> Option<i128>;

/// The language of the GNU assembler, as LLVM has it: ELF's sections and symbols, numbered labels, octal numbers,
/// characters, comparisons, and arithmetic that wraps round at 64 bits.
pub struct Gnu {
    pub functions: &'static [(&'static str, Function)],
    /// The instruction that pads code.
    pub code_fill: &'static [u8],
}

impl Dialect {
    /// A dialect with no comments and no separator, for others to start from.
    pub const fn new(precedence: fn(Operator) -> u8) -> Dialect {
        Dialect {
            line_comments: &[],
            block_comments: &[],
            separator: None,
            is_inside_operand: |_| false,
            precedence,
            blocks: &[],
            gnu: None,
        }
    }
}

impl Operator {
    /// Comparisons and logical operators take the levels below these.
    pub fn gnu_precedence(self) -> u8 {
        match self {
            Operator::Add | Operator::Subtract => 4,
            Operator::And | Operator::Xor | Operator::Or => 5,
            _ => 6,
        }
    }

    pub fn c_precedence(self) -> u8 {
        match self {
            Operator::Multiply | Operator::Divide | Operator::Remainder => 6,
            Operator::Add | Operator::Subtract => 5,
            Operator::ShiftLeft | Operator::ShiftRight => 4,
            Operator::And => 3,
            Operator::Xor => 2,
            Operator::Or => 1,
        }
    }
}
