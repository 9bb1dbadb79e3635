use crate::lexer::name_length;
use crate::{Dialect, Operator};
use opscope_model::limits;
use opscope_model::wording::quoted;
use std::ops::Range;

const OPERATORS: [(&str, Operator); 10] = [
    ("<<", Operator::ShiftLeft),
    (">>", Operator::ShiftRight),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("&", Operator::And),
    ("^", Operator::Xor),
    ("|", Operator::Or),
];

/// A number, or an address in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// Within 64 bits, signed or not.
    pub number: i128,
    pub section: Option<usize>,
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

pub(crate) struct Evaluator<'a> {
    pub text: &'a str,
    pub at: usize,
    pub dialect: &'a Dialect,
    pub lookup: &'a dyn Fn(&str) -> Option<Value>,
}

impl Evaluator<'_> {
    /// Reads the longest expression that starts here.
    pub fn expression(&mut self) -> Result<Value, ExpressionError> {
        self.binary(0, 0)
    }

    fn rest(&self) -> &str {
        self.text.get(self.at..).unwrap_or("")
    }

    fn eat(&mut self, mark: &str) -> bool {
        let rest = self.rest().trim_ascii_start().strip_prefix(mark).map(str::len);
        self.at = rest.map_or(self.at, |left| self.text.len() - left);
        rest.is_some()
    }

    fn invalid(&self, message: impl Into<String>) -> ExpressionError {
        ExpressionError::Invalid { end: self.at, message: message.into() }
    }

    fn binary(&mut self, weakest: u8, depth: usize) -> Result<Value, ExpressionError> {
        let mut left = self.unary(depth)?;
        loop {
            let (before, precedence) = (self.at, self.dialect.precedence);
            let found = OPERATORS.iter().find(|(mark, operator)| precedence(*operator) >= weakest && self.eat(mark));
            let Some(&(_, operator)) = found else { return Ok(left) };
            match self.binary(precedence(operator) + 1, depth) {
                // The mark belongs to the instruction, as the second bar of `|1|` does.
                Err(ExpressionError::Absent) => {
                    self.at = before;
                    return Ok(left);
                }
                right => left = self.apply(operator, left, right?)?,
            }
        }
    }

    fn unary(&mut self, depth: usize) -> Result<Value, ExpressionError> {
        if depth > limits::NESTING {
            return Err(self.invalid(limits::NESTED_TOO_DEEP));
        }
        let plain = |number| Value { number, section: None };
        if self.eat("+") {
            self.unary(depth + 1)
        } else if self.eat("-") {
            Ok(plain(-self.unary(depth + 1)?.number))
        } else if self.eat("~") {
            Ok(plain(!self.unary(depth + 1)?.number))
        } else if self.eat("(") {
            let inner = self.binary(0, depth + 1)?;
            if self.eat(")") { Ok(inner) } else { Err(self.invalid("this `(` is not closed")) }
        } else {
            self.eat("");
            let start = self.at;
            self.at += name_length(self.rest());
            match &self.text[start..self.at] {
                "" => self.number().map(plain),
                name => (self.lookup)(name).ok_or(ExpressionError::Undefined(start..self.at)),
            }
        }
    }

    fn number(&mut self) -> Result<i128, ExpressionError> {
        let start = self.at;
        self.at += self.rest().bytes().take_while(u8::is_ascii_alphanumeric).count();
        let has_fraction = matches!(self.rest().as_bytes(), [b'.', b'0'..=b'9', ..]);
        if has_fraction {
            self.at += 1 + self.rest().bytes().skip(1).take_while(u8::is_ascii_alphanumeric).count();
        }
        let token = &self.text[start..self.at];
        let (radix, digits) = match token.as_bytes() {
            [] => return Err(ExpressionError::Absent),
            [b'0', b'x' | b'X', ..] => (16, &token[2..]),
            [b'0', b'b' | b'B', ..] => (2, &token[2..]),
            _ => (10, token),
        };
        u64::from_str_radix(digits, radix).map(i128::from).map_err(|error| {
            let is_too_large = *error.kind() == std::num::IntErrorKind::PosOverflow;
            let fault = if is_too_large { "does not fit in 64 bits" } else { "is not a whole number" };
            self.invalid(format!("{} {fault}", quoted(token)))
        })
    }

    fn apply(&self, operator: Operator, left: Value, right: Value) -> Result<Value, ExpressionError> {
        let section = match (operator, left.section, right.section) {
            (Operator::Add, section, None) | (Operator::Add, None, section) | (Operator::Subtract, section, None) => {
                section
            }
            (Operator::Subtract, Some(one), Some(other)) if one != other => {
                return Err(self.invalid("these addresses are in different sections, so their distance is not known"));
            }
            _ => None,
        };
        let (a, b) = (left.number, right.number);
        let count = u32::try_from(b).ok().filter(|count| *count < 64);
        let number = match operator {
            Operator::Divide | Operator::Remainder if b == 0 => return Err(self.invalid("division by zero")),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => a.checked_div(b),
            Operator::Remainder => a.checked_rem(b),
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::ShiftLeft => count.and_then(|count| a.checked_mul(1 << count)),
            Operator::ShiftRight => count.map(|count| a >> count),
            Operator::And => Some(a & b),
            Operator::Xor => Some(a ^ b),
            Operator::Or => Some(a | b),
        };
        let number = number.filter(|number| number.unsigned_abs() <= u64::MAX.into());
        Ok(Value { number: number.ok_or_else(|| self.invalid("this does not fit in 64 bits"))?, section })
    }
}
