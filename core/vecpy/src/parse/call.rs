//! Calls of built-ins and `math` functions, and the constants of `math`.

use super::expression::{OR, push};
use super::lexer::Token;
use super::{Parsed, Parser, refusals};
use crate::Problem;
use crate::functions;
use crate::kernel::{Binary, Operation, Term};
use opscope_model::wording::{closest, quoted};

impl<'a> Parser<'a> {
    /// A call, or a constant of `math`.
    pub(super) fn library_name(&mut self, first: Token<'a>, terms: &mut Vec<Term>) -> Parsed {
        let mut spelling = first.text.to_owned();
        while self.eat(".") {
            spelling.extend([".", self.name("a name")?.text]);
        }
        let name = Token { text: &spelling, ..first };
        if self.is("(") {
            return self.call(name, terms);
        }
        let value = match name.text {
            "math.pi" => std::f64::consts::PI,
            "math.e" => std::f64::consts::E,
            _ => return Err(refusals::outside(name, &quoted(name.text), "the constants are `math.pi` and `math.e`")),
        };
        let bits = self.constant(name, value)?;
        push(terms, name, Operation::Constant(bits));
        Ok(())
    }

    fn call(&mut self, name: Token, terms: &mut Vec<Term>) -> Parsed {
        let (of_one, of_two) = (functions::of_one(name.text), functions::of_two(name.text));
        let takes = match (of_one, of_two) {
            (None, None) => return Err(unknown_function(name)),
            (Some(_), None) => "one argument",
            (None, Some(_)) => "two arguments",
            (Some(_), Some(_)) => "one or two arguments",
        };
        let mut starts = Vec::new();
        self.expect("(")?;
        while !self.is(")") && (starts.is_empty() || self.eat(",")) && !self.is(")") {
            starts.push(terms.len());
            self.operand(OR, terms)?;
        }
        self.expect(")")?;
        match (&starts[..], of_one, of_two) {
            ([_], Some(function), _) => match function.factor() {
                Some(factor) if self.kernel.is_float => {
                    push(terms, name, Operation::Constant(self.arithmetic().bits(factor)));
                    push(terms, name, Operation::Binary(Binary::Multiply));
                }
                _ if function.keeps_whole_numbers() && !self.kernel.is_float => {}
                _ => push(terms, name, Operation::Call(function)),
            },
            (&[_, right], _, Some(binary)) => self.binary(name, binary, right, terms),
            _ => return Err(name.problem(format!("`{}` takes {takes} in a kernel, not {}", name.text, starts.len()))),
        }
        Ok(())
    }
}

fn unknown_function(name: Token) -> Problem {
    let spellings = functions::spellings();
    let last_part = name.text.rsplit('.').next().unwrap_or_default();
    let closest = closest(last_part, spellings.iter().map(|each| without_module(each)));
    let advice = match spellings.iter().find(|each| Some(without_module(each)) == closest) {
        Some(spelling) => format!("did you mean `{spelling}`?"),
        None => "a kernel can call `abs`, `round`, `min`, `max`, `pow` and most functions of `math`".to_owned(),
    };
    refusals::outside(name, &format!("a call of {}", quoted(name.text)), &advice)
}

fn without_module(spelling: &str) -> &str {
    spelling.strip_prefix("math.").unwrap_or(spelling)
}
