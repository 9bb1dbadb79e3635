//! Expressions for one element, with brackets only where C++ or its reader needs them.

use super::Scalar;
use crate::cpp::unit::Unit;
use crate::functions::Function;
use crate::kernel::{Binary, COMPARISONS, Logic, Operation, Term};

/// From the tightest to the loosest.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Binding {
    #[default]
    Atom,
    Product,
    Sum,
    Bits,
    Comparison,
    Logic,
}

#[derive(Default)]
struct Code {
    text: String,
    binding: Binding,
    /// Its outermost operator.
    symbol: &'static str,
    is_mask: bool,
    constant: Option<u32>,
}

impl Code {
    fn atom(text: String) -> Code {
        Code { text, ..Code::default() }
    }

    fn within(self, loosest: Binding) -> String {
        if self.binding > loosest { format!("({})", self.text) } else { self.text }
    }

    fn infix(self, symbol: &'static str, binding: Binding, right: Code) -> Code {
        // Few readers know how C++ ranks the bit operators, or `&&` against `||`.
        let loosest = match binding {
            Binding::Sum => Binding::Product,
            Binding::Comparison => Binding::Sum,
            Binding::Logic => Binding::Comparison,
            _ => Binding::Atom,
        };
        let runs_on = self.binding == binding && (binding <= Binding::Sum || self.symbol == symbol);
        let mut text = self.within(if runs_on { binding } else { loosest });
        text.extend([" ", symbol, " ", &right.within(loosest)]);
        Code { text, binding, symbol, is_mask: binding >= Binding::Comparison, constant: None }
    }

    fn into_number(self) -> Code {
        if self.is_mask { Code::atom(format!("scalar::number({})", self.text)) } else { self }
    }

    fn into_mask(self) -> Code {
        if self.is_mask { self } else { self.infix("!=", Binding::Comparison, Code::atom("0".to_owned())) }
    }
}

impl Unit<'_> {
    /// A function of one number, for one element.
    pub fn scalar_call(&self, function: &Function, argument: &str) -> String {
        match function.factor() {
            Some(factor) => format!("scalar::truncate(double({argument}) * {factor:?})"),
            None => self.library_call(function.name, &[argument]),
        }
    }

    /// An operation on two numbers, for one element, unless it is an operator in C++.
    pub fn scalar_binary(&self, binary: Binary, left: &str, right: &str) -> Option<String> {
        let library = |name| Some(self.library_call(name, &[left, right]));
        let helper = |name: &str| Some(format!("{name}({left}, {right})"));
        match (binary, self.kernel.is_float) {
            (Binary::Min, _) => helper("std::min"),
            (Binary::Max, _) => helper("std::max"),
            (Binary::Atan2, _) => library("atan2"),
            (Binary::CopySign, _) => library("copysign"),
            (Binary::Remainder, true) => library("fmod"),
            (Binary::Power, true) => library("pow"),
            (Binary::Hypot, true) => library("hypot"),
            (Binary::Divide, false) => helper("scalar::divide"),
            (Binary::Remainder, false) => helper("scalar::remainder"),
            (Binary::Power, false) => helper("scalar::power"),
            (Binary::Hypot, false) => helper("scalar::hypot"),
            (Binary::Logarithm, _) => helper("scalar::logarithm"),
            (Binary::ShiftLeft, _) => helper("scalar::shift_left"),
            (Binary::ShiftRight, _) => helper("scalar::shift_right"),
            _ => None,
        }
    }
}

impl Scalar<'_> {
    pub(super) fn number_of(&mut self, expression: &[Term]) -> String {
        self.evaluate(expression).into_number().text
    }

    pub(super) fn mask_of(&mut self, expression: &[Term]) -> String {
        self.evaluate(expression).into_mask().text
    }

    fn binary(&self, binary: Binary, left: Code, right: Code) -> Code {
        // With a safe constant on the right, the plain operator of a uint32 is defined for every left side.
        let is_safe = match (binary, right.constant.filter(|_| !self.unit.kernel.is_float)) {
            (Binary::Divide | Binary::Remainder, Some(divisor)) => divisor != 0,
            (Binary::ShiftLeft | Binary::ShiftRight, Some(count)) => count < 32,
            _ => false,
        };
        if !is_safe && let Some(call) = self.unit.scalar_binary(binary, &left.text, &right.text) {
            return Code::atom(call);
        }
        let (symbol, binding) = match binary {
            Binary::Add => ("+", Binding::Sum),
            Binary::Subtract => ("-", Binding::Sum),
            Binary::Multiply => ("*", Binding::Product),
            Binary::Divide => ("/", Binding::Product),
            Binary::Remainder => ("%", Binding::Product),
            Binary::And => ("&", Binding::Bits),
            Binary::Or => ("|", Binding::Bits),
            Binary::ShiftLeft => ("<<", Binding::Bits),
            Binary::ShiftRight => (">>", Binding::Bits),
            _ => ("^", Binding::Bits),
        };
        left.infix(symbol, binding, right)
    }

    fn evaluate(&mut self, expression: &[Term]) -> Code {
        let unit = self.unit;
        let mut stack: Vec<Code> = Vec::new();
        for term in expression {
            let mut pop = || stack.pop().unwrap_or_default();
            let code = match term.operation {
                Operation::Constant(bits) => {
                    Code { constant: Some(bits), ..Code::atom(self.literals.name(unit, &mut self.names, bits)) }
                }
                Operation::Variable(variable) => Code {
                    is_mask: unit.kernel.gives_mask(term.operation),
                    ..Code::atom(unit.variables[variable].clone())
                },
                Operation::Element(variable) => {
                    Code::atom(format!("{}[int({})]", unit.variables[variable], pop().text))
                }
                Operation::Invert => Code::atom(format!("~{}", pop().into_number().within(Binding::Atom))),
                Operation::Square => Code::atom(format!("scalar::square({})", pop().into_number().text)),
                Operation::Call(function) => Code::atom(unit.scalar_call(function, &pop().into_number().text)),
                Operation::Binary(binary) => {
                    let right = pop().into_number();
                    self.binary(binary, pop().into_number(), right)
                }
                Operation::Compare(comparison) => {
                    let symbol =
                        COMPARISONS.iter().find(|(_, each)| *each == comparison).map_or("", |(symbol, _)| symbol);
                    let right = pop().into_number();
                    pop().into_number().infix(symbol, Binding::Comparison, right)
                }
                Operation::Not => {
                    Code { is_mask: true, ..Code::atom(format!("!{}", pop().into_mask().within(Binding::Atom))) }
                }
                Operation::RightSide(_) => continue,
                Operation::Logic(logic) => {
                    let right = pop().into_mask();
                    pop().into_mask().infix(if logic == Logic::And { "&&" } else { "||" }, Binding::Logic, right)
                }
            };
            stack.push(code);
        }
        stack.pop().unwrap_or_default()
    }
}
