//! The functions that a kernel can call.

use crate::kernel::Binary;

/// A function of one number.
pub struct Function {
    /// Its name in Python's `math`, or among the built-ins.
    pub name: &'static str,
    pub compute: fn(f64) -> f64,
}

impl Function {
    /// Whether it gives every `uint32` back as it is.
    pub fn keeps_whole_numbers(&self) -> bool {
        matches!(self.name, "ceil" | "fabs" | "floor" | "round" | "trunc")
    }

    /// The factor, if all it does is multiply.
    pub fn factor(&self) -> Option<f64> {
        matches!(self.name, "degrees" | "radians").then(|| (self.compute)(1.0))
    }
}

const fn function(name: &'static str, compute: fn(f64) -> f64) -> Function {
    Function { name, compute }
}

const ABS: Function = function("fabs", f64::abs);
pub const FLOOR: Function = function("floor", libm::floor);
pub const LOG: Function = function("log", libm::log);
const ROUND: Function = function("round", libm::round);

const MATH: &[Function] = &[
    function("acos", libm::acos),
    // libm gives a number for some negative arguments.
    function("acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    function("asin", libm::asin),
    function("asinh", libm::asinh),
    function("atan", libm::atan),
    function("atanh", libm::atanh),
    function("ceil", libm::ceil),
    function("cos", libm::cos),
    function("cosh", libm::cosh),
    function("degrees", f64::to_degrees),
    function("erf", libm::erf),
    function("erfc", libm::erfc),
    function("exp", libm::exp),
    function("expm1", libm::expm1),
    ABS,
    FLOOR,
    function("gamma", libm::tgamma),
    function("lgamma", libm::lgamma),
    LOG,
    function("log10", libm::log10),
    function("log1p", libm::log1p),
    function("log2", libm::log2),
    function("radians", f64::to_radians),
    function("sin", libm::sin),
    function("sinh", libm::sinh),
    function("sqrt", libm::sqrt),
    function("tan", libm::tan),
    function("tanh", libm::tanh),
    function("trunc", libm::trunc),
];

const OF_TWO: &[(&str, Binary)] = &[
    ("min", Binary::Min),
    ("max", Binary::Max),
    ("pow", Binary::Power),
    ("math.atan2", Binary::Atan2),
    ("math.copysign", Binary::CopySign),
    ("math.fmod", Binary::Remainder),
    ("math.hypot", Binary::Hypot),
    ("math.log", Binary::Logarithm),
    ("math.pow", Binary::Power),
];

/// The function of one number that a kernel spells this way.
pub fn of_one(spelling: &str) -> Option<&'static Function> {
    match spelling {
        "abs" => Some(&ABS),
        "round" => Some(&ROUND),
        _ => MATH.iter().find(|function| Some(function.name) == spelling.strip_prefix("math.")),
    }
}

pub fn of_two(spelling: &str) -> Option<Binary> {
    OF_TWO.iter().find(|(name, _)| *name == spelling).map(|(_, binary)| *binary)
}

/// Every function as a kernel spells it.
pub fn spellings() -> Vec<String> {
    let others = ["abs", "round"].into_iter().chain(OF_TWO.iter().map(|(name, _)| *name));
    MATH.iter().map(|function| format!("math.{}", function.name)).chain(others.map(str::to_owned)).collect()
}
