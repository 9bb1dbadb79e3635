use crate::gnu::is_label_number;
use crate::lexer::{is_name_byte, name_length};
use crate::{Dialect, Function, Gnu, Operator};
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

type Condition = (&'static str, u8, fn(i64, i64) -> i64);

/// GNU's operators that give a truth value, with their precedence. A true comparison is -1.
const CONDITIONS: [Condition; 9] = [
    ("||", 1, |a, b| (a != 0 || b != 0).into()),
    ("&&", 2, |a, b| (a != 0 && b != 0).into()),
    ("==", 3, |a, b| -i64::from(a == b)),
    ("!=", 3, |a, b| -i64::from(a != b)),
    ("<>", 3, |a, b| -i64::from(a != b)),
    ("<=", 3, |a, b| -i64::from(a <= b)),
    (">=", 3, |a, b| -i64::from(a >= b)),
    ("<", 3, |a, b| -i64::from(a < b)),
    (">", 3, |a, b| -i64::from(a > b)),
];

fn plain(number: i128) -> Value {
    Value { number, section: None }
}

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
            if let Some((mark, level, test)) = self.condition() {
                if level < weakest {
                    return Ok(left);
                }
                self.eat(mark);
                let right = self.binary(level + 1, depth)?;
                left = plain(test(left.number as i64, right.number as i64).into());
                continue;
            }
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

    fn condition(&self) -> Option<Condition> {
        let rest = self.rest().trim_ascii_start();
        let is_possible = self.dialect.gnu.is_some() && !rest.starts_with("<<") && !rest.starts_with(">>");
        CONDITIONS.into_iter().find(|(mark, ..)| is_possible && rest.starts_with(mark))
    }

    /// Reads a character, a numbered label, a call or a negation, if one comes next.
    fn gnu_operand(&mut self, gnu: &Gnu, depth: usize) -> Option<Result<Value, ExpressionError>> {
        self.eat("");
        let (start, rest) = (self.at, &self.text[self.at.min(self.text.len())..]);
        let word = &rest[..rest.bytes().take_while(|byte| is_name_byte(*byte)).count()];
        if let [b'\'', character, b'\'', ..] = rest.as_bytes() {
            self.at += 3;
            return Some(Ok(plain((*character).into())));
        }
        if word.strip_suffix(['b', 'f']).is_some_and(is_label_number) {
            self.at += word.len();
            return Some((self.lookup)(word).ok_or(ExpressionError::Undefined(start..self.at)));
        }
        if self.eat("!") {
            return Some(self.unary(depth + 1).map(|value| plain((value.number == 0).into())));
        }
        let (_, function) =
            gnu.functions.iter().find(|(name, _)| *name == word && rest[word.len()..].starts_with('('))?;
        self.at += word.len();
        Some(self.call(word, *function, depth))
    }

    fn call(&mut self, name: &str, function: Function, depth: usize) -> Result<Value, ExpressionError> {
        let mut arguments = Vec::new();
        while self.eat(if arguments.is_empty() { "(" } else { "," }) {
            arguments.push(self.binary(0, depth + 1)?.number);
        }
        if !self.eat(")") {
            return Err(self.invalid("this `(` is not closed"));
        }
        function(&arguments).map(plain).ok_or_else(|| self.invalid(format!("`{name}` does not take these arguments")))
    }

    fn unary(&mut self, depth: usize) -> Result<Value, ExpressionError> {
        if depth > limits::NESTING {
            return Err(self.invalid(limits::NESTED_TOO_DEEP));
        }
        if let Some(operand) = self.dialect.gnu.as_ref().and_then(|gnu| self.gnu_operand(gnu, depth)) {
            return operand;
        }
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
            [b'0', ..] if self.dialect.gnu.is_some() => (8, token),
            _ => (10, token),
        };
        u64::from_str_radix(digits, radix).map(|number| self.wrapped(number.into())).map_err(|error| {
            let is_too_large = *error.kind() == std::num::IntErrorKind::PosOverflow;
            let fault = if is_too_large { "does not fit in 64 bits" } else { "is not a whole number" };
            self.invalid(format!("{} {fault}", quoted(token)))
        })
    }

    fn wrapped(&self, number: i128) -> i128 {
        if self.dialect.gnu.is_some() { (number as i64).into() } else { number }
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
            Operator::ShiftRight if self.dialect.gnu.is_some() => count.map(|count| (a as u64 >> count).into()),
            Operator::ShiftRight => count.map(|count| a >> count),
            Operator::And => Some(a & b),
            Operator::Xor => Some(a ^ b),
            Operator::Or => Some(a | b),
        };
        let number =
            number.map(|number| self.wrapped(number)).filter(|number| number.unsigned_abs() <= u64::MAX.into());
        Ok(Value { number: number.ok_or_else(|| self.invalid("this does not fit in 64 bits"))?, section })
    }
}
