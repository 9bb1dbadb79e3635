//! Reads and evaluates whole-number expressions.

mod arithmetic;
mod operator;

pub use operator::Operator;

use crate::lexer::{is_name_byte, path_length};
use crate::literal::{character, radix_and_digits};
use crate::symbols::is_label_number;
use crate::{Dialect, Function};
use arithmetic::{Term, plain};
use opscope_model::limits;
use opscope_model::wording::quoted;
use std::ops::Range;

/// A number, or an address in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Within 64 bits, signed or not. Of half an address, it is still the whole offset in the section.
    pub number: i128,
    pub section: Option<usize>,
    pub part: AddressPart,
}

/// Which bits of an address are meant. Only CLRX tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressPart {
    Whole,
    Low,
    High,
}

impl Value {
    pub const fn plain(number: i128) -> Value {
        Value::at(number, None)
    }

    pub const fn at(number: i128, section: Option<usize>) -> Value {
        Value { number, section, part: AddressPart::Whole }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExpressionError {
    /// The text does not start with an expression.
    Absent,
    Undefined(Range<usize>),
    /// `end` is how far the text was read.
    Invalid {
        end: usize,
        message: String,
    },
}

pub(crate) trait Names {
    /// The value of a name that is nested `depth` deep, if it is defined, or why it has none.
    fn value(&self, name: &str, depth: usize) -> Result<Option<Value>, String>;

    /// How far the start of one section lies from that of another, once they have been placed.
    fn distance(&self, from: usize, to: usize) -> Option<i64>;
}

pub(crate) struct Evaluator<'a> {
    pub text: &'a str,
    pub at: usize,
    pub dialect: &'a Dialect,
    pub names: &'a dyn Names,
    /// Whether this is in brackets or is a directive's argument. Elsewhere a `<` or `!` may be the instruction's own.
    pub is_enclosed: bool,
}

impl<'a> Evaluator<'a> {
    /// Reads the longest expression that starts here, nested `depth` deep.
    pub fn expression(&mut self, depth: usize) -> Result<Value, ExpressionError> {
        let term = self.choice(depth)?;
        self.result(term)
    }

    /// What follows any spaces.
    fn ahead(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or("").trim_ascii_start()
    }

    fn pass(&mut self, length: usize) {
        self.at = self.text.len() - self.ahead().len() + length;
    }

    fn eat(&mut self, mark: u8) -> bool {
        let is_next = self.ahead().as_bytes().first() == Some(&mark);
        if is_next {
            self.pass(1);
        }
        is_next
    }

    fn invalid(&self, message: impl Into<String>) -> ExpressionError {
        ExpressionError::Invalid { end: self.at, message: message.into() }
    }

    fn has_truth_values(&self) -> bool {
        self.is_enclosed || self.dialect.gnu.is_some()
    }

    fn choice(&mut self, depth: usize) -> Result<Term, ExpressionError> {
        let condition = self.binary(0, depth)?;
        if !self.has_truth_values() || !self.eat(b'?') {
            return Ok(condition);
        }
        let first = self.choice(depth + 1)?;
        if !self.eat(b':') {
            return Err(self.invalid("this `?` has no `:`"));
        }
        let second = self.choice(depth + 1)?;
        Ok(if condition.value.number != 0 { first } else { second })
    }

    fn binary(&mut self, weakest: u8, depth: usize) -> Result<Term, ExpressionError> {
        let mut left = self.unary(depth)?;
        while let Some((operator, length)) = Operator::at_start(self.ahead().as_bytes(), self.dialect.is_clrx) {
            let (before, level) = (self.at, (self.dialect.precedence)(operator));
            if level < weakest || (operator.gives_truth() && !self.has_truth_values()) {
                break;
            }
            self.pass(length);
            match self.binary(level + 1, depth) {
                // The mark belongs to the instruction, as the second bar of `|1|` does.
                Err(ExpressionError::Absent) => {
                    self.at = before;
                    break;
                }
                right => left = self.apply(operator, left, right?)?,
            }
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Result<Term, ExpressionError> {
        if depth > limits::NESTING {
            return Err(self.invalid(limits::NESTED_TOO_DEEP));
        }
        self.pass(0);
        let mark = self.ahead().as_bytes().first().copied().unwrap_or(0);
        if !(matches!(mark, b'+' | b'-' | b'~' | b'(') || (mark == b'!' && self.has_truth_values())) {
            return self.atom(depth);
        }
        self.at += 1;
        let was_enclosed = self.is_enclosed;
        self.is_enclosed |= mark == b'(';
        let term = if mark == b'(' { self.choice(depth + 1) } else { self.unary(depth + 1) };
        self.is_enclosed = was_enclosed;
        let term = term?;
        match mark {
            b'-' => self.opposite(term, -term.value.number),
            b'~' => self.opposite(term, !term.value.number),
            b'!' => Ok(plain((term.value.number == 0).into())),
            b'(' if !self.eat(b')') => Err(self.invalid("this `(` is not closed")),
            _ => Ok(term),
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Term, ExpressionError> {
        let (start, rest) = (self.at, self.ahead());
        if let Some((byte, length)) = character(rest).filter(|_| self.has_truth_values()) {
            self.at += length;
            return Ok(plain(byte.into()));
        }
        let word = &rest[..rest.bytes().take_while(|byte| is_name_byte(*byte)).count()];
        let is_numbered = word.strip_suffix(['b', 'f']).is_some_and(is_label_number);
        let name = if is_numbered { word } else { &rest[..path_length(rest)] };
        if name.is_empty() {
            return self.number().map(plain);
        }
        self.at += name.len();
        let functions = self.dialect.gnu.as_ref().filter(|_| rest[name.len()..].starts_with('('));
        if let Some((_, function)) = functions.and_then(|gnu| gnu.functions.iter().find(|it| it.0 == name)) {
            return self.call(name, *function, depth);
        }
        match self.names.value(name, depth).map_err(|message| self.invalid(message))? {
            Some(value) => Ok(value.into()),
            None if is_numbered && self.dialect.gnu.is_none() => {
                Err(self.invalid(format!("{} is not a whole number", quoted(name))))
            }
            None => Err(ExpressionError::Undefined(start..self.at)),
        }
    }

    fn call(&mut self, name: &str, function: Function, depth: usize) -> Result<Term, ExpressionError> {
        let mut arguments = Vec::new();
        while self.eat(if arguments.is_empty() { b'(' } else { b',' }) {
            arguments.push(self.choice(depth + 1)?.value.number);
        }
        if !self.eat(b')') {
            return Err(self.invalid("this `(` is not closed"));
        }
        function(&arguments).map(plain).ok_or_else(|| self.invalid(format!("`{name}` does not take these arguments")))
    }

    fn number(&mut self) -> Result<i128, ExpressionError> {
        let rest = self.ahead();
        let word_end = |start: usize| start + rest.bytes().skip(start).take_while(u8::is_ascii_alphanumeric).count();
        let whole = word_end(0);
        let has_fraction = matches!(rest.as_bytes()[whole..], [b'.', b'0'..=b'9', ..]);
        let token = &rest[..if has_fraction { word_end(whole + 1) } else { whole }];
        if token.is_empty() {
            return Err(ExpressionError::Absent);
        }
        self.at += token.len();
        let (radix, digits) = radix_and_digits(token, self.dialect.gnu.is_some());
        u64::from_str_radix(digits, radix).map(|number| self.wrapped(number.into())).map_err(|error| {
            let is_too_large = *error.kind() == std::num::IntErrorKind::PosOverflow;
            let fault = if is_too_large { "does not fit in 64 bits" } else { "is not a whole number" };
            self.invalid(format!("{} {fault}", quoted(token)))
        })
    }
}
