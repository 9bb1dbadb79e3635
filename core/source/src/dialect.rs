use crate::Operator;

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
    /// Whether CLRX's rules hold where they differ from GNU's.
    pub is_clrx: bool,
    /// Whether results must be Perl's: truth is 1, `%` has the divisor's sign, and a fraction is an error.
    pub is_perl: bool,
}

/// A function in an expression. `None` means that it does not take these arguments.
pub type Function = fn(&[i128]) -> Option<i128>;

/// The language of the GNU assembler, as LLVM has it: ELF's sections and symbols, octal numbers, and arithmetic that
/// wraps round at 64 bits.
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
            is_clrx: false,
            is_perl: false,
        }
    }

    /// CLRX's language, with the instruction that pads code.
    pub const fn clrx(code_fill: &'static [u8]) -> Dialect {
        Dialect {
            line_comments: &["#"],
            block_comments: &[("/*", "*/")],
            separator: Some(b';'),
            gnu: Some(Gnu { functions: &[], code_fill }),
            is_clrx: true,
            ..Dialect::new(Operator::clrx_precedence)
        }
    }

    /// Whether sections, symbols and references are ELF's, as LLVM has them. CLRX leaves those to its formats.
    pub(crate) fn is_llvm(&self) -> bool {
        self.gnu.is_some() && !self.is_clrx
    }
}
