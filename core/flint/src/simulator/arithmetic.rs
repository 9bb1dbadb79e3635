//! What the execution unit does to one lane.
//!
//! It shares nothing with the interpreter, so that each checks the other. As in the hardware, an integer is widened
//! before its modifiers apply, and is cut down only when it is written.

use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
    UnsignedWord,
}

#[derive(Clone, Copy)]
pub enum Value {
    Integer(i64),
    Float(f32),
}

impl Kind {
    pub fn named(name: &str) -> Option<Kind> {
        let kinds = [(":ud", Kind::Unsigned), (":d", Kind::Signed), (":f", Kind::Float), (":uw", Kind::UnsignedWord)];
        kinds.iter().find(|each| each.0 == name).map(|each| each.1)
    }

    pub fn bytes(self) -> u32 {
        if self == Kind::UnsignedWord { 2 } else { 4 }
    }

    pub fn value(self, bits: u32) -> Value {
        match self {
            Kind::Unsigned => Value::Integer(bits.into()),
            Kind::Signed => Value::Integer(bits.cast_signed().into()),
            Kind::Float => Value::Float(f32::from_bits(bits)),
            Kind::UnsignedWord => Value::Integer((bits & 0xffff).into()),
        }
    }

    pub fn bits(self, value: Value) -> u32 {
        match (self, value) {
            (Kind::Float, value) => value.float().to_bits(),
            (_, Value::Integer(integer)) => integer as u32,
            (Kind::Unsigned, Value::Float(float)) => float as u32,
            (Kind::Signed, Value::Float(float)) => (float as i32).cast_unsigned(),
            (Kind::UnsignedWord, Value::Float(float)) => (float as u16).into(),
        }
    }
}

impl Value {
    fn float(self) -> f32 {
        match self {
            Value::Integer(integer) => integer as f32,
            Value::Float(float) => float,
        }
    }

    fn integer(self) -> i64 {
        match self {
            Value::Integer(integer) => integer,
            Value::Float(float) => float.to_bits().into(),
        }
    }

    pub fn is_nan(self) -> bool {
        matches!(self, Value::Float(float) if float.is_nan())
    }

    pub fn absolute(self) -> Value {
        match self {
            Value::Integer(integer) => Value::Integer(integer.abs()),
            Value::Float(float) => Value::Float(float.abs()),
        }
    }

    /// Logic instructions take the same bit to mean `~`.
    pub fn negated(self, is_logic: bool) -> Value {
        match self {
            Value::Integer(integer) => Value::Integer(if is_logic { !integer } else { -integer }),
            Value::Float(float) => Value::Float(-float),
        }
    }
}

/// Whether it holds when the first value is less than the second, equal, greater, or when either is NaN.
#[derive(Clone, Copy)]
pub struct Condition([bool; 4]);

impl Condition {
    pub fn named(name: &str) -> Option<Condition> {
        Some(Condition(match name {
            "(lt)" => [true, false, false, false],
            "(le)" => [true, true, false, false],
            "(eq)" => [false, true, false, false],
            "(ge)" => [false, true, true, false],
            "(gt)" => [false, false, true, false],
            "(ne)" => [true, false, true, true],
            _ => return None,
        }))
    }

    pub fn holds(self, left: Value, right: Value) -> bool {
        let order = match (left, right) {
            (Value::Integer(left), Value::Integer(right)) => Some(left.cmp(&right)),
            _ => left.float().partial_cmp(&right.float()),
        };
        match order {
            Some(Ordering::Less) => self.0[0],
            Some(Ordering::Equal) => self.0[1],
            Some(Ordering::Greater) => self.0[2],
            None => self.0[3],
        }
    }
}

#[derive(Clone, Copy)]
pub enum Function {
    Move,
    Arithmetic(fn(i64, i64) -> i64, fn(f32, f32) -> f32),
    Logic(fn(i64, i64) -> i64),
    Shift(fn(i64, u32) -> i64),
    Division(fn(i64, i64) -> i64),
    Float(fn(f32, f32) -> f32),
    MultiplyAdd,
}

const FUNCTIONS: &[(&str, Function)] = &[
    ("mov", Function::Move),
    ("add", Function::Arithmetic(i64::wrapping_add, |a, b| a + b)),
    ("mul", Function::Arithmetic(i64::wrapping_mul, |a, b| a * b)),
    ("mad", Function::MultiplyAdd),
    ("not", Function::Logic(|a, _| !a)),
    ("and", Function::Logic(|a, b| a & b)),
    ("or", Function::Logic(|a, b| a | b)),
    ("xor", Function::Logic(|a, b| a ^ b)),
    ("shl", Function::Shift(|a, count| a << count)),
    ("shr", Function::Shift(|a, count| (a as u32 >> count).into())),
    ("asr", Function::Shift(|a, count| (a as i32 >> count).into())),
    ("rndd", Function::Float(|a, _| a.floor())),
    ("rndu", Function::Float(|a, _| a.ceil())),
    ("rnde", Function::Float(|a, _| a.round_ties_even())),
    ("rndz", Function::Float(|a, _| a.trunc())),
    ("math.inv", Function::Float(|a, _| a.recip())),
    ("math.sqt", Function::Float(|a, _| a.sqrt())),
    ("math.rsqt", Function::Float(|a, _| a.sqrt().recip())),
    ("math.log", Function::Float(|a, _| libm::log2f(a))),
    ("math.exp", Function::Float(|a, _| libm::exp2f(a))),
    ("math.sin", Function::Float(|a, _| libm::sinf(a))),
    ("math.cos", Function::Float(|a, _| libm::cosf(a))),
    ("math.fdiv", Function::Float(|a, b| a / b)),
    ("math.pow", Function::Float(|a, b| libm::powf(a.abs(), b))),
    ("math.iqot", Function::Division(|a, b| a / b)),
    ("math.irem", Function::Division(|a, b| a % b)),
];

impl Function {
    pub fn named(name: &str) -> Option<Function> {
        FUNCTIONS.iter().find(|each| each.0 == name).map(|each| each.1)
    }

    /// `kind` is that of the first source.
    pub fn apply(self, [first, second, third]: [Value; 3], kind: Kind) -> Value {
        let float = |result: f32| Value::Float(if result.is_nan() { f32::NAN } else { result });
        let (left, right) = (first.integer(), second.integer());
        match self {
            Function::Move => first,
            Function::Arithmetic(_, function) if kind == Kind::Float => float(function(first.float(), second.float())),
            Function::Arithmetic(function, _) | Function::Logic(function) => Value::Integer(function(left, right)),
            Function::Shift(function) => Value::Integer(function(left, right as u32 % 32)),
            Function::Division(function) => Value::Integer(match right {
                0 if kind == Kind::Signed => if left < 0 { i32::MIN } else { i32::MAX }.into(),
                0 => u32::MAX.into(),
                _ => function(left, right),
            }),
            Function::Float(function) => float(function(first.float(), second.float())),
            Function::MultiplyAdd => float(libm::fmaf(second.float(), third.float(), first.float())),
        }
    }
}
