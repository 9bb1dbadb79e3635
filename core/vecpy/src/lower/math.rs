//! Operators and functions: an instruction where Flint has one, else a routine of the library.

use super::Frame;
use super::expression::immediate;
use crate::Problem;
use crate::functions::Function;
use crate::kernel::Binary;
use opscope_flint::ir::{self, Comparison, Operation, Source, Type, Unary};

const FLOAT_LIBRARY: &str = include_str!("float.py");
const UINT32_LIBRARY: &str = include_str!("uint32.py");
const SIGN: u32 = 1 << 31;

impl Frame<'_> {
    pub(super) fn call(&mut self, function: &Function, source: Source) -> Result<Source, Problem> {
        let name = function.name;
        if matches!(name, "erf" | "erfc" | "gamma" | "lgamma") {
            let problem = Problem::on_line(self.builder.line, format!("`math.{name}` has no Flint or Gen9 code"));
            return Err(problem.with_note("the interpreter and the C++ targets have it"));
        }
        if let Some(bits) = immediate(source) {
            return Ok(self.constant(self.arithmetic().call(function, bits)));
        }
        if self.kind == Type::U32 {
            return match name {
                "sqrt" => self.inline(name, &[source]),
                "sin" | "cos" | "tan" | "degrees" | "radians" => self.through_floats(name, &[source]),
                _ => Ok(self.staircase(function, source)),
            };
        }
        let unary = match name {
            "fabs" => return Ok(source.abs()),
            "ceil" => Unary::RoundUp,
            "floor" => Unary::RoundDown,
            "trunc" => Unary::RoundZero,
            "sqrt" => Unary::SquareRoot,
            "log2" => Unary::Log2,
            "sin" => Unary::Sine,
            "cos" => Unary::Cosine,
            _ => return self.inline(name, &[source]),
        };
        Ok(self.builder.unary(unary, source))
    }

    pub(super) fn binary(&mut self, binary: Binary, left: Source, right: Source) -> Result<Source, Problem> {
        let (arithmetic, is_float) = (self.arithmetic(), self.kind == Type::F32);
        if let (Some(left), Some(right)) = (immediate(left), immediate(right)) {
            return Ok(self.constant(arithmetic.binary(binary, left, right)));
        }
        let power_of_two = immediate(right).filter(|bits| !is_float && bits.is_power_of_two());
        let base = immediate(left).map(|bits| arithmetic.number(bits));
        let (operation, right) = match (binary, power_of_two) {
            (Binary::Add, _) => (ir::Binary::Add, right),
            (Binary::Subtract, _) => (ir::Binary::Add, self.negated(right)),
            (Binary::Multiply, _) => (ir::Binary::Multiply, right),
            (Binary::Divide, Some(divisor)) => (ir::Binary::ShiftRight, Source::u32(divisor.ilog2())),
            (Binary::Divide, None) => (ir::Binary::Divide, right),
            (Binary::Remainder, Some(divisor)) => (ir::Binary::And, Source::u32(divisor - 1)),
            (Binary::Remainder, None) => (ir::Binary::Remainder, right),
            (Binary::And, _) => (ir::Binary::And, right),
            (Binary::Or, _) => (ir::Binary::Or, right),
            (Binary::Xor, _) => (ir::Binary::Xor, right),
            (Binary::ShiftLeft, _) => (ir::Binary::ShiftLeft, right),
            (Binary::ShiftRight, _) => (ir::Binary::ShiftRight, right),
            (Binary::Min, _) if !is_float => (ir::Binary::Minimum, right),
            (Binary::Max, _) if !is_float => (ir::Binary::Maximum, right),
            // Gen9's own minimum and maximum treat a NaN differently from Python.
            (Binary::Min, _) => return Ok(self.choose(Comparison::Greater, left, right)),
            (Binary::Max, _) => return Ok(self.choose(Comparison::Less, left, right)),
            (Binary::Power, _) if is_float && base == Some(2.0) => return Ok(self.builder.unary(Unary::Exp2, right)),
            (Binary::Power, _) if is_float && (self.is_library || base > Some(0.0)) => (ir::Binary::Power, right),
            (Binary::Power, _) => return self.inline("pow", &[left, right]),
            (Binary::CopySign, _) if is_float => return Ok(self.copy_sign(left, right)),
            (Binary::CopySign, _) => return Ok(left),
            (Binary::Atan2, _) if !is_float => return self.through_floats("atan2", &[left, right]),
            (Binary::Atan2, _) => return self.inline("atan2", &[left, right]),
            (Binary::Hypot, _) => return self.inline("hypot", &[left, right]),
            (Binary::Logarithm, _) => return self.inline("log", &[left, right]),
        };
        Ok(self.builder.binary(operation, left, right))
    }

    fn negated(&self, source: Source) -> Source {
        match immediate(source) {
            Some(bits) if self.kind == Type::F32 => self.constant(bits ^ SIGN),
            _ => source.negated(),
        }
    }

    /// The right operand where the comparison holds, else the left.
    fn choose(&mut self, comparison: Comparison, left: Source, right: Source) -> Source {
        let holds = self.builder.compare(comparison, left, right);
        self.builder.select(holds, right, left)
    }

    fn copy_sign(&mut self, magnitude: Source, sign: Source) -> Source {
        if sign.absolute {
            return self.absolute(magnitude);
        }
        let sign = self.builder.binary(ir::Binary::And, sign.typed(Type::U32), Source::u32(SIGN));
        let magnitude = match immediate(magnitude) {
            Some(bits) => Source::u32(bits & !SIGN),
            None => {
                self.builder.binary(ir::Binary::And, Source::new(magnitude.register, Type::U32), Source::u32(!SIGN))
            }
        };
        self.builder.binary(ir::Binary::Or, sign, magnitude).typed(Type::F32)
    }

    fn absolute(&self, source: Source) -> Source {
        immediate(source).map_or(source.abs(), |bits| self.constant(bits & !SIGN))
    }

    /// A `uint32` function with few values that, from 2 on, never turns back: one comparison for each step.
    fn staircase(&mut self, function: &Function, source: Source) -> Source {
        let arithmetic = self.arithmetic();
        let value = |at: u32| arithmetic.call(function, at);
        let result = self.builder.register(function.name, Type::U32);
        self.builder.copy(result, Source::u32(value(0)));
        let mut at = 0;
        while at < 2 || value(at) != value(u32::MAX) {
            let (mut same, mut next) = (at, if at < 2 { at + 1 } else { u32::MAX });
            while next - same > 1 {
                let middle = same.midpoint(next);
                *(if value(middle) == value(at) { &mut same } else { &mut next }) = middle;
            }
            if value(next) != value(at) {
                let has_reached = self.builder.compare(Comparison::GreaterOrEqual, source, Source::u32(next));
                self.builder.emit_if(has_reached, Operation::Unary(Unary::Move, result, Source::u32(value(next))));
            }
            at = next;
        }
        result.source()
    }

    fn through_floats(&mut self, name: &str, sources: &[Source]) -> Result<Source, Problem> {
        let message = format!("on Gen9, `math.{name}` of a uint32 works through 32-bit floats");
        let note = "the other targets use 64 bits, so large arguments and results near a whole number can differ";
        self.builder.warn(Problem::on_line(self.builder.line, message).with_note(note));
        let floats: Vec<Source> = sources.iter().map(|source| self.builder.convert(*source, Type::F32)).collect();
        let result = self.inline_from(FLOAT_LIBRARY, name, &floats)?;
        Ok(self.builder.convert(result, Type::U32))
    }

    fn inline(&mut self, name: &str, sources: &[Source]) -> Result<Source, Problem> {
        self.inline_from(if self.kind == Type::F32 { FLOAT_LIBRARY } else { UINT32_LIBRARY }, name, sources)
    }

    /// Lowers a routine of a library here. It takes the sources first, and its last argument is the result.
    fn inline_from(&mut self, library: &str, name: &str, sources: &[Source]) -> Result<Source, Problem> {
        let (heading, is_float) = (format!("def {name}("), sources.iter().any(|source| source.kind == Type::F32));
        let text = library.split("\n\n\n").find(|routine| routine.contains(&heading));
        let missing = || Problem::on_line(self.builder.line, format!("`{name}` has no Flint or Gen9 code"));
        let routine = text.and_then(|text| crate::parse(text, is_float).0).ok_or_else(missing)?;
        let mut frame = Frame { is_library: true, ..Frame::new(self.builder, &routine) };
        for (index, variable) in routine.variables.iter().enumerate() {
            let slot = match sources.get(index) {
                Some(source) if !variable.is_written => *source,
                given => {
                    let register = frame.builder.register(&format!("{name}_{}", variable.name), frame.kind);
                    given.into_iter().for_each(|source| frame.builder.copy(register, *source));
                    register.source()
                }
            };
            frame.slots.push(slot);
        }
        frame.statements(&routine.body)?;
        Ok(frame.slots[sources.len()])
    }
}
