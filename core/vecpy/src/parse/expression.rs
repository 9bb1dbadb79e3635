//! Expressions, with Python's precedence, written out in postfix order.

use super::lexer::{Kind, Token};
use super::{Parsed, Parser, literal, refusals};
use crate::Problem;
use crate::functions::{FLOOR, LOG};
use crate::kernel::{Binary, Logic, Operation, Role, Term};
use opscope_flint::ir::Comparison;
use opscope_model::limits;
use opscope_model::wording::{did_you_mean, quoted};

const TERMS: usize = 10_000;
const REPEATED_TERMS: usize = 100_000;

// How tightly each kind of operator binds. The arithmetic ones lie between the last two.
pub const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 11;

const ARITHMETIC: &[(&str, u8, Binary)] = &[
    ("|", 5, Binary::Or),
    ("^", 6, Binary::Xor),
    ("&", 7, Binary::And),
    ("<<", 8, Binary::ShiftLeft),
    (">>", 8, Binary::ShiftRight),
    ("+", 9, Binary::Add),
    ("-", 9, Binary::Subtract),
    ("*", 10, Binary::Multiply),
    ("/", 10, Binary::Divide),
    ("//", 10, Binary::Divide),
    ("%", 10, Binary::Remainder),
    ("**", SIGN, Binary::Power),
];

fn arithmetic(symbol: &str) -> Option<(u8, Binary)> {
    ARITHMETIC.iter().find(|(each, ..)| *each == symbol).map(|&(_, level, binary)| (level, binary))
}

pub fn is_arithmetic(symbol: &str) -> bool {
    arithmetic(symbol).is_some()
}

fn comparison(symbol: &str) -> Option<Comparison> {
    crate::kernel::COMPARISONS.iter().find(|(each, _)| *each == symbol).map(|(_, comparison)| *comparison)
}

/// The bits of an expression that is one number.
pub fn constant(terms: &[Term]) -> Option<u32> {
    match terms {
        [Term { operation: Operation::Constant(bits), .. }] => Some(*bits),
        _ => None,
    }
}

pub fn needs_index(name: Token) -> Problem {
    name.problem(format!("{} has a stride, so it needs an index in brackets", quoted(name.text)))
}

pub fn push(terms: &mut Vec<Term>, token: Token, operation: Operation) {
    terms.push(Term { operation, line: token.line });
}

impl<'a> Parser<'a> {
    pub(super) fn is_mask(&self, terms: &[Term]) -> bool {
        terms.last().is_some_and(|term| self.kernel.gives_mask(term.operation))
    }

    pub(super) fn expression(&mut self) -> Parsed<Vec<Term>> {
        let mut terms = Vec::new();
        self.operand(OR, &mut terms)?;
        Ok(terms)
    }

    /// Reads an expression whose operators bind at least as tightly as `level`.
    pub(super) fn operand(&mut self, level: u8, terms: &mut Vec<Term>) -> Parsed {
        if self.expression_depth > limits::NESTING {
            return Err(self.peek().problem(limits::NESTED_TOO_DEEP));
        }
        self.expression_depth += 1;
        let read = self.prefixed(level, terms).and_then(|()| self.infixes(level, terms));
        self.expression_depth -= 1;
        read
    }

    fn prefixed(&mut self, level: u8, terms: &mut Vec<Term>) -> Parsed {
        let (token, start) = (self.peek(), terms.len());
        if level <= NOT && self.eat("not") {
            self.operand(NOT, terms)?;
            if !self.is_mask(terms) && !self.has_errors {
                return Err(token.problem("`not` needs a mask, such as a comparison").with_note("write `x == 0`"));
            }
            push(terms, token, Operation::Not);
        } else if self.eat("+") {
            self.operand(SIGN, terms)?;
        } else if self.eat("-") {
            push(terms, token, Operation::Constant(0));
            self.operand(SIGN, terms)?;
            match constant(&terms[start + 1..]) {
                Some(bits) => {
                    terms.truncate(start);
                    push(terms, token, Operation::Constant(self.arithmetic().binary(Binary::Subtract, 0, bits)));
                }
                None => push(terms, token, Operation::Binary(Binary::Subtract)),
            }
        } else if self.eat("~") {
            self.needs_uint32(token)?;
            self.operand(SIGN, terms)?;
            if self.is_mask(terms) {
                return Err(token.problem("`~` needs a number").with_note("`not` inverts a mask"));
            }
            push(terms, token, Operation::Invert);
        } else {
            self.atom(terms)?;
        }
        Ok(())
    }

    fn infixes(&mut self, level: u8, terms: &mut Vec<Term>) -> Parsed {
        loop {
            let (token, right) = (self.peek(), terms.len());
            if right > TERMS {
                return Err(token.problem("this expression is over the limit of 10,000 terms"));
            }
            match (token.text, arithmetic(token.text)) {
                (_, Some((own, _))) if own >= level => {
                    self.advance();
                    // `**` groups to the right, and takes a sign there.
                    self.operand(SIGN.min(own + 1), terms)?;
                    self.operator(token, right, terms)?;
                }
                ("or", _) if OR >= level => self.logic(Logic::Or, AND, terms)?,
                ("and", _) if AND >= level => self.logic(Logic::And, NOT, terms)?,
                (symbol, _) if COMPARISON >= level && comparison(symbol).is_some() => self.comparisons(terms)?,
                ("if", _) => return Err(refusals::outside(token, "`x if c else y`", "write an `if` statement")),
                _ => return Ok(()),
            }
        }
    }

    fn logic(&mut self, logic: Logic, right_level: u8, terms: &mut Vec<Term>) -> Parsed {
        let token = self.advance();
        push(terms, token, Operation::RightSide(logic));
        self.operand(right_level, terms)?;
        push(terms, token, Operation::Logic(logic));
        Ok(())
    }

    /// `a < b < c` is `a < b and b < c`.
    fn comparisons(&mut self, terms: &mut Vec<Term>) -> Parsed {
        let mut middle = None;
        while let Some(comparison) = comparison(self.peek().text) {
            let token = self.advance();
            let is_chained = middle.is_some();
            if let Some(middle) = middle {
                let before = terms.len();
                push(terms, token, Operation::RightSide(Logic::And));
                terms.extend_from_within(middle);
                self.repeated_terms += terms.len() - before;
                if self.repeated_terms > REPEATED_TERMS {
                    return Err(token.problem("chained comparisons are over the limit of 100,000 repeated terms"));
                }
            }
            let right = terms.len();
            self.operand(COMPARISON + 1, terms)?;
            middle = Some(right..terms.len());
            push(terms, token, Operation::Compare(comparison));
            if is_chained {
                push(terms, token, Operation::Logic(Logic::And));
            }
        }
        Ok(())
    }

    fn needs_uint32(&self, token: Token) -> Parsed {
        if !self.kernel.is_float {
            return Ok(());
        }
        let problem = token.problem(format!("`{}` works on uint32, and this kernel's type is float", token.text));
        Err(problem.with_note("choose the type uint32; masks combine with `and`, `or` and `not`"))
    }

    /// Applies an arithmetic operator, whose right operand starts at `right`.
    pub(super) fn operator(&mut self, token: Token, right: usize, terms: &mut Vec<Term>) -> Parsed {
        let Some((_, binary)) = arithmetic(token.text) else { return Ok(()) };
        if matches!(binary, Binary::And | Binary::Or | Binary::Xor | Binary::ShiftLeft | Binary::ShiftRight) {
            self.needs_uint32(token)?;
        }
        self.binary(token, binary, right, terms);
        if token.text == "//" && self.kernel.is_float {
            push(terms, token, Operation::Call(&FLOOR));
        }
        Ok(())
    }

    pub(super) fn binary(&self, token: Token, binary: Binary, right: usize, terms: &mut Vec<Term>) {
        if binary == Binary::Power && constant(&terms[right..]) == Some(self.arithmetic().bits(2.0)) {
            terms.truncate(right);
            push(terms, token, Operation::Square);
        } else if binary == Binary::Logarithm && self.kernel.is_float {
            terms.insert(right, Term { operation: Operation::Call(&LOG), line: token.line });
            push(terms, token, Operation::Call(&LOG));
            push(terms, token, Operation::Binary(Binary::Divide));
        } else {
            push(terms, token, Operation::Binary(binary));
        }
    }

    fn atom(&mut self, terms: &mut Vec<Term>) -> Parsed {
        let token = self.peek();
        if self.eat_kind(Kind::Number) {
            let bits = self.constant(token, literal::number(token)?)?;
            push(terms, token, Operation::Constant(bits));
            Ok(())
        } else if self.eat("(") {
            self.operand(OR, terms)?;
            self.expect(")")
        } else if self.is("[") {
            Err(refusals::outside(token, "a list", "an argument with a stride holds several values"))
        } else {
            self.name("a value")?;
            match self.peek().text {
                "." | "(" => self.library_name(token, terms),
                _ => self.read(token, terms),
            }
        }
    }

    /// The variable that a name stands for, unless an earlier error leaves that open.
    fn variable(&self, name: Token) -> Parsed<Option<usize>> {
        self.names.get(name.text).copied().ok_or_else(|| {
            let problem =
                name.problem(format!("{} is not an argument, and no line above assigns it", quoted(name.text)));
            let known = self.kernel.variables.iter().filter(|variable| variable.role != Role::Temporary);
            let advice = match name.text {
                "pi" | "e" => Some(format!("did you mean `math.{}`?", name.text)),
                _ => did_you_mean(name.text, known.map(|variable| variable.name.as_str())),
            };
            advice.into_iter().fold(problem, Problem::with_note)
        })
    }

    fn read(&mut self, name: Token<'a>, terms: &mut Vec<Term>) -> Parsed {
        let has_index = self.is("[");
        if has_index {
            self.subscript(name, terms)?;
        }
        let Some(variable) = self.variable(name)? else {
            push(terms, name, Operation::Constant(0));
            return Ok(());
        };
        self.kernel.variables[variable].is_read = true;
        match self.kernel.variables[variable].role {
            Role::Fuse => return Err(name.problem(format!("{} is a fuse, which is write-only", quoted(name.text)))),
            Role::Strided(_) if has_index => push(terms, name, Operation::Element(variable)),
            Role::Strided(_) => return Err(needs_index(name)),
            _ => push(terms, name, Operation::Variable(variable)),
        }
        Ok(())
    }

    /// Reads the index in brackets after a name.
    pub(super) fn subscript(&mut self, name: Token, terms: &mut Vec<Term>) -> Parsed {
        let role = self.variable(name)?.map(|variable| self.kernel.variables[variable].role);
        if role.is_some_and(|role| !matches!(role, Role::Strided(_))) {
            let problem = name.problem(format!("{} is one value, so it takes no index", quoted(name.text)));
            return Err(problem.with_note("an argument with a stride of 2 or more, such as `row: 5`, takes one"));
        }
        self.expect("[")?;
        if !self.is(":") {
            self.operand(OR, terms)?;
        }
        if self.is(":") {
            return Err(refusals::outside(self.peek(), "a slice", "index one value at a time"));
        }
        self.expect("]")
    }
}
