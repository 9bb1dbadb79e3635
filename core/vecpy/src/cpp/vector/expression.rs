//! Expressions as intrinsics. What has no instruction calls the scalar code for each lane, and so agrees with it.

use super::Vector;
use super::statement::Lanes;
use crate::functions::Function;
use crate::kernel::{Binary, Logic, Operation, Role, Term};
use opscope_flint::ir::Comparison;

/// An operand that is longer than this gets a line and a name of its own.
const LONGEST_OPERAND: usize = 36;

#[derive(Default)]
struct Code {
    text: String,
    is_mask: bool,
    /// A constant gets its text only when it is used as a vector.
    constant: Option<u32>,
}

/// An `and` or `or` whose right side is being written.
struct Guard {
    logic: Logic,
    left: String,
    /// The mask of the lanes that reach the right side, once something has needed it.
    reaching: Option<String>,
}

impl Vector<'_> {
    /// An expression as a mask or as a number.
    pub(super) fn value_of(&mut self, expression: &[Term], lanes: &Lanes, is_mask: bool) -> String {
        let code = self.evaluate(expression, lanes);
        self.convert(code, is_mask)
    }

    fn convert(&mut self, code: Code, is_mask: bool) -> String {
        let text = code.constant.map_or(code.text, |bits| self.literals.name(self.unit, &mut self.names, bits));
        match (code.is_mask, is_mask) {
            (true, false) => format!("lanes::number({text})"),
            (false, true) => format!("lanes::nonzero({text})"),
            _ => text,
        }
    }

    fn operand(&mut self, code: Code, is_mask: bool) -> String {
        let text = self.convert(code, is_mask);
        if text.len() <= LONGEST_OPERAND || !text.ends_with(')') {
            return text;
        }
        self.temporaries += 1;
        self.define(&format!("t{}", self.temporaries), &text)
    }

    fn evaluate(&mut self, expression: &[Term], lanes: &Lanes) -> Code {
        let mut stack: Vec<Code> = Vec::new();
        let mut guards: Vec<Guard> = Vec::new();
        for term in expression {
            let mut pop = || stack.pop().unwrap_or_default();
            let text = match term.operation {
                Operation::Constant(bits) => {
                    stack.push(Code { constant: Some(bits), ..Code::default() });
                    continue;
                }
                Operation::Variable(variable) => self.unit.variables[variable].clone(),
                Operation::Element(variable) => self.gather(variable, pop(), lanes, &mut guards),
                Operation::Invert => format!("lanes::invert({})", self.operand(pop(), false)),
                Operation::Square => format!("lanes::square({})", self.operand(pop(), false)),
                Operation::Call(function) => self.call(function, pop()),
                Operation::Binary(binary) => {
                    let right = pop();
                    self.binary(binary, pop(), right)
                }
                Operation::Compare(comparison) => {
                    let right = pop();
                    let (left, right) = (self.operand(pop(), false), self.operand(right, false));
                    self.compare(comparison, &left, &right)
                }
                Operation::Not => format!("lanes::invert({})", self.operand(pop(), true)),
                Operation::RightSide(logic) => {
                    guards.push(Guard { logic, left: self.operand(pop(), true), reaching: None });
                    continue;
                }
                Operation::Logic(logic) => {
                    let (left, right) = (guards.pop().map(|guard| guard.left), self.operand(pop(), true));
                    self.bitwise(if logic == Logic::And { "and" } else { "or" }, &[&left.unwrap_or_default(), &right])
                }
            };
            stack.push(Code { text, is_mask: self.unit.kernel.gives_mask(term.operation), constant: None });
        }
        stack.pop().unwrap_or_default()
    }

    /// Only the lanes that Python would take this far read memory, as in `i < 5 and row[i] > 0`.
    fn gather(&mut self, variable: usize, index: Code, lanes: &Lanes, guards: &mut [Guard]) -> String {
        let Role::Strided(stride) = self.unit.kernel.variables[variable].role else { return String::new() };
        let mut mask = lanes.mask().to_owned();
        for Guard { logic, left, reaching } in guards {
            let narrow = || {
                let text = self.bitwise(if *logic == Logic::And { "and" } else { "andnot" }, &[left, &mask]);
                self.operand(Code { text, is_mask: true, constant: None }, true)
            };
            mask = reaching.get_or_insert_with(narrow).clone();
        }
        format!("lanes::gather({}, {stride}, {}, {mask})", self.unit.variables[variable], self.operand(index, false))
    }

    fn call(&mut self, function: &Function, argument: Code) -> String {
        let (argument, number) = (self.operand(argument, false), self.unit.number_type());
        match function.name {
            "sqrt" | "floor" | "ceil" if self.unit.kernel.is_float => self.lanewise(function.name, &[&argument]),
            "fabs" | "round" | "trunc" => format!("lanes::{}({argument})", function.name),
            _ => format!(
                "lanes::each({argument}, []({number} a) {{ return {}; }})",
                self.unit.scalar_call(function, "a")
            ),
        }
    }

    fn binary(&mut self, binary: Binary, left: Code, right: Code) -> String {
        let is_float = self.unit.kernel.is_float;
        let left = self.operand(left, false);
        let shift = |name, count: u32| self.lanewise(name, &[&left, &(count % 32).to_string()]);
        let right = match (binary, right.constant.filter(|_| !is_float)) {
            (Binary::ShiftLeft, Some(count)) => return shift("slli", count),
            (Binary::ShiftRight, Some(count)) => return shift("srli", count),
            (Binary::Divide, Some(divisor)) if divisor.is_power_of_two() => return shift("srli", divisor.ilog2()),
            (Binary::Remainder, Some(divisor)) if divisor.is_power_of_two() => {
                let low_bits = self.literals.name(self.unit, &mut self.names, divisor - 1);
                return self.bitwise("and", &[&left, &low_bits]);
            }
            _ => self.operand(right, false),
        };
        let both = [left.as_str(), &right];
        let helper = |name: &str| format!("lanes::{name}({left}, {right})");
        match (binary, is_float) {
            (Binary::Add, _) => self.lanewise("add", &both),
            (Binary::Subtract, _) => self.lanewise("sub", &both),
            (Binary::Multiply, true) => self.lanewise("mul", &both),
            (Binary::Multiply, false) => self.lanewise("mullo", &both),
            (Binary::Divide, true) => self.lanewise("div", &both),
            (Binary::Divide, false) => helper("divide"),
            (Binary::Remainder, false) => helper("remainder"),
            (Binary::And, _) => self.bitwise("and", &both),
            (Binary::Or, _) => self.bitwise("or", &both),
            (Binary::Xor, _) => self.bitwise("xor", &both),
            (Binary::ShiftLeft, _) => helper("shift_left"),
            (Binary::ShiftRight, _) => helper("shift_right"),
            // With a NaN these give their second operand, and Python gives its first.
            (Binary::Min, true) => self.lanewise("min", &[&right, &left]),
            (Binary::Max, true) => self.lanewise("max", &[&right, &left]),
            (Binary::Min, false) => self.intrinsic("min", "epu32", &both),
            (Binary::Max, false) => self.intrinsic("max", "epu32", &both),
            (Binary::CopySign, true) => helper("copysign"),
            _ => {
                let (number, call) =
                    (self.unit.number_type(), self.unit.scalar_binary(binary, "a", "b").unwrap_or_default());
                format!("lanes::each_pair({left}, {right}, []({number} a, {number} b) {{ return {call}; }})")
            }
        }
    }

    fn compare(&self, comparison: Comparison, left: &str, right: &str) -> String {
        let (unsigned, float) = match comparison {
            Comparison::Equal => (None, "eq"),
            Comparison::NotEqual => (Some("not_equal"), "neq"),
            Comparison::Less => (Some("less"), "lt"),
            Comparison::LessOrEqual => (Some("less_or_equal"), "le"),
            Comparison::Greater => (Some("greater"), "gt"),
            Comparison::GreaterOrEqual => (Some("greater_or_equal"), "ge"),
        };
        match (self.unit.kernel.is_float, unsigned) {
            (false, Some(name)) => format!("lanes::{name}({left}, {right})"),
            (true, _) if self.isa.lanes == 8 => {
                let nan = if comparison == Comparison::NotEqual { "UQ" } else { "OQ" };
                self.lanewise("cmp", &[left, right, &format!("_CMP_{}_{nan}", float.to_uppercase())])
            }
            _ => self.lanewise(&format!("cmp{float}"), &[left, right]),
        }
    }
}
