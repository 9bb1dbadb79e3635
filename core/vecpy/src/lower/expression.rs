//! Expressions. A mask stays a list of comparisons until it is used, so that it needs one flag, and only briefly.

use super::Frame;
use crate::Problem;
use crate::arithmetic::Arithmetic;
use crate::kernel::{Logic, Operation, Term};
use opscope_flint::ir::{self, Binary, Boolean, Comparison, Memory, Predicate, Register, Source, Surface, Type, Unary};

enum Value {
    Number(Source),
    /// The first test, and those that `and` and `or` apply to it in turn.
    Mask(Test, Vec<(Logic, Test)>),
}

#[derive(Clone, Copy)]
struct Test {
    comparison: Comparison,
    sources: [Source; 2],
}

/// The bits of a source that is a number.
pub fn immediate(source: Source) -> Option<u32> {
    match source.register {
        Register::Immediate(bits) => Some(bits),
        _ => None,
    }
}

impl Frame<'_> {
    pub(super) fn arithmetic(&self) -> Arithmetic {
        Arithmetic { is_float: self.kind == Type::F32 }
    }

    pub(super) fn number_of(&mut self, expression: &[Term]) -> Result<Source, Problem> {
        let value = self.evaluate(expression)?;
        Ok(self.number(value))
    }

    pub(super) fn predicate_of(&mut self, expression: &[Term]) -> Result<Predicate, Problem> {
        let value = self.evaluate(expression)?;
        let (first, rest) = self.mask(value);
        Ok(self.predicate(first, &rest))
    }

    /// A comparison of two constants needs no code. The library has many once its arguments are known.
    pub(super) fn condition_of(&mut self, expression: &[Term]) -> Result<Boolean, Problem> {
        let value = self.evaluate(expression)?;
        let (first, rest) = self.mask(value);
        Ok(match first.sources.map(immediate) {
            [Some(left), Some(right)] if rest.is_empty() => {
                Boolean::Constant(self.arithmetic().compare(first.comparison, left, right))
            }
            _ => Boolean::Predicate(self.predicate(first, &rest)),
        })
    }

    /// A predicated comparison leaves the flag of the other lanes as it is, which gives `and` and `or`.
    fn predicate(&mut self, first: Test, rest: &[(Logic, Test)]) -> Predicate {
        let holds = self.builder.compare(first.comparison, first.sources[0], first.sources[1]);
        for (logic, test) in rest {
            let undecided = if *logic == Logic::And { holds } else { holds.opposite() };
            self.builder.emit_if(undecided, ir::Operation::Compare(test.comparison, holds.flag, test.sources));
        }
        holds
    }

    fn number(&mut self, value: Value) -> Source {
        match value {
            Value::Number(source) => source,
            Value::Mask(first, rest) => {
                let holds = self.predicate(first, &rest);
                self.builder.select(holds, self.constant(self.arithmetic().mask(true)), self.constant(0))
            }
        }
    }

    fn against_zero(&mut self, comparison: Comparison, value: Value) -> Test {
        Test { comparison, sources: [self.number(value), self.constant(0)] }
    }

    fn mask(&mut self, value: Value) -> (Test, Vec<(Logic, Test)>) {
        match value {
            Value::Mask(first, rest) => (first, rest),
            number => (self.against_zero(Comparison::NotEqual, number), Vec::new()),
        }
    }

    fn single_test(&mut self, value: Value) -> Test {
        match value {
            Value::Mask(test, rest) if rest.is_empty() => test,
            other => self.against_zero(Comparison::NotEqual, other),
        }
    }

    /// With a NaN, `a >= b` is not the opposite of `a < b`, so only `==` and `!=` turn into each other.
    fn not(&mut self, value: Value) -> Test {
        match value {
            Value::Mask(test, ref rest) if rest.is_empty() && test.comparison == Comparison::Equal => {
                Test { comparison: Comparison::NotEqual, ..test }
            }
            Value::Mask(test, ref rest) if rest.is_empty() && test.comparison == Comparison::NotEqual => {
                Test { comparison: Comparison::Equal, ..test }
            }
            other => self.against_zero(Comparison::Equal, other),
        }
    }

    /// Where an index leads in a strided argument.
    pub(super) fn element(&mut self, variable: usize, index: Source) -> Memory {
        let (surface, first) = (Surface::Buffer(variable), self.slots[variable]);
        if let Some(index @ 0..0x100_0000) = immediate(index).map(|bits| self.arithmetic().index(bits)) {
            return Memory::new(surface, first, 4 * index.cast_unsigned());
        }
        let whole = if self.kind == Type::F32 { self.builder.convert(index, Type::I32) } else { index };
        let bytes = self.builder.binary(Binary::ShiftLeft, whole.typed(Type::U32), Source::u32(2));
        Memory::new(surface, self.builder.binary(Binary::Add, first, bytes), 0)
    }

    fn pop(&self, stack: &mut Vec<Value>) -> Value {
        stack.pop().unwrap_or(Value::Number(self.constant(0)))
    }

    fn pop_number(&mut self, stack: &mut Vec<Value>) -> Source {
        let value = self.pop(stack);
        self.number(value)
    }

    fn evaluate(&mut self, expression: &[Term]) -> Result<Value, Problem> {
        let stack = &mut Vec::new();
        for term in expression {
            self.go_to_line(term.line);
            self.builder.check_size()?;
            let value = match term.operation {
                Operation::Constant(bits) => Value::Number(self.constant(bits)),
                Operation::Variable(variable) => Value::Number(self.slots[variable]),
                Operation::Element(variable) => {
                    let index = self.pop_number(stack);
                    let memory = self.element(variable, index);
                    Value::Number(self.builder.compute(self.kind, None, &|result| ir::Operation::Load(result, memory)))
                }
                Operation::Invert => {
                    let source = self.pop_number(stack);
                    Value::Number(self.builder.unary(Unary::Not, source))
                }
                Operation::Square => {
                    let source = self.pop_number(stack);
                    Value::Number(self.builder.binary(Binary::Multiply, source, source))
                }
                Operation::Call(function) => {
                    let source = self.pop_number(stack);
                    Value::Number(self.call(function, source)?)
                }
                Operation::Binary(binary) => {
                    let (right, left) = (self.pop_number(stack), self.pop_number(stack));
                    Value::Number(self.binary(binary, left, right)?)
                }
                Operation::Compare(comparison) => {
                    let (right, left) = (self.pop_number(stack), self.pop_number(stack));
                    Value::Mask(Test { comparison, sources: [left, right] }, Vec::new())
                }
                Operation::Not => Value::Mask(self.not(self.pop(stack)), Vec::new()),
                // A read past a buffer gives 0 here, so both sides may run.
                Operation::RightSide(_) => continue,
                Operation::Logic(logic) => {
                    let right = self.single_test(self.pop(stack));
                    let (first, mut rest) = self.mask(self.pop(stack));
                    rest.push((logic, right));
                    Value::Mask(first, rest)
                }
            };
            stack.push(value);
        }
        Ok(self.pop(stack))
    }
}
