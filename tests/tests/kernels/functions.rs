//! Every operator and function, over ordinary numbers and the edges of each type.

use crate::case::{Case, Float, Uint32};
use opscope::{Machine, NumberType};

const OF_ONE: &str = "acos acosh asin asinh atan atanh ceil cos cosh degrees erf erfc exp expm1 fabs floor gamma lgamma \
    log log10 log1p log2 radians sin sinh sqrt tan tanh trunc";
const OF_TWO: &str = "math.atan2 math.copysign math.fmod math.hypot math.log math.pow min max pow";

fn expressions(number_type: NumberType) -> Vec<String> {
    let of_one = OF_ONE.split(' ').map(|name| format!("math.{name}(x)"));
    let of_two = OF_TWO.split(' ').map(|name| format!("{name}(x, y)"));
    let operators = if number_type == Float { "+ - * / // % ** < == !=" } else { "+ - * / // % ** < >= & | ^ << >>" };
    let operators =
        operators.split(' ').flat_map(|sign| [format!("x {sign} y"), format!("x {sign} 3"), format!("2 {sign} x")]);
    let others = [
        "abs(x)",
        "round(x)",
        "-x",
        "-abs(x)",
        "-(x < y)",
        "x ** 2",
        "x ** 4",
        "0 ** x",
        "x % 8",
        "x // 0",
        "math.copysign(x, abs(y))",
    ];
    of_one.chain(of_two).chain(operators).chain(others.map(str::to_owned)).collect()
}

fn numbers(number_type: NumberType) -> Vec<f64> {
    if number_type == Uint32 {
        let large = [999, 1000, 65535, 65536, 999_999_999, 1_000_000_000, 1 << 31, 4_294_836_225, u32::MAX];
        return [0, 1, 2, 3, 4, 7, 12, 20, 23, 33].into_iter().chain(large).map(f64::from).collect();
    }
    let sizes = [
        0.0,
        1e-30,
        1e-4,
        0.24,
        0.49999997,
        0.5,
        0.999,
        1.0,
        1.001,
        2.5,
        3.0,
        20.0,
        88.5,
        8388609.0,
        1e30,
        f64::INFINITY,
    ];
    sizes.into_iter().flat_map(|size| [size, -size]).chain([f64::NAN]).collect()
}

/// One kernel with an output for each chosen expression, on every pair of numbers.
pub fn tour(number_type: NumberType, is_chosen: fn(&str) -> bool) -> Case {
    let chosen: Vec<String> = expressions(number_type).into_iter().filter(|each| is_chosen(each)).collect();
    let outputs: String = (0..chosen.len()).map(|index| format!(", r{index}")).collect();
    let lines: String = chosen.iter().enumerate().map(|(index, each)| format!("    r{index} = {each}\n")).collect();
    let numbers = numbers(number_type);
    let (x, y): (Vec<f64>, Vec<f64>) = numbers.iter().flat_map(|&x| numbers.iter().map(move |&y| (x, y))).unzip();
    Case::new(&format!("def tour(x, y{outputs}):\n{lines}"), number_type, x.len(), &[("x", &x), ("y", &y)])
}

pub fn is_on_gen9(expression: &str) -> bool {
    !expression.contains("erf") && !expression.contains("gamma")
}

fn works_through_floats(expression: &str) -> bool {
    ["math.sin(", "math.cos(", "math.tan(", "degrees", "radians", "atan2"].iter().any(|name| expression.contains(name))
}

#[test]
fn gen9_floats_are_within_the_documented_error() {
    let case = tour(Float, is_on_gen9);
    case.assert_agrees("gen9", &case.run(Machine::Gen9), &case.run(Machine::Interpreter), 1e-5);
}

#[test]
fn gen9_keeps_the_digits_of_small_results() {
    let x = [1e-30, -1e-7, 1e-3, 0.1, 0.24, 0.26, -0.3, 0.45, 0.6];
    for name in ["asin", "asinh", "atan", "atanh", "expm1", "log1p", "sinh", "tanh"] {
        let case = Case::new(&format!("def f(x, y):\n y = math.{name}(x) / x"), Float, x.len(), &[("x", &x)]);
        case.assert_agrees(name, &case.run(Machine::Gen9), &case.run(Machine::Interpreter), 1e-6);
    }
}

#[test]
fn gen9_counts_decimal_digits_rightly() {
    let x: Vec<f64> = (-10..=10).map(|power| 10f64.powi(power)).collect();
    let case = Case::new("def f(x):\n x = math.log10(x)", Float, x.len(), &[("x", &x)]);
    assert_eq!(case.run(Machine::Gen9)[0].values, (-10..=10).map(f64::from).collect::<Vec<_>>());
}

#[test]
fn gen9_uint32_is_exact_unless_it_warns() {
    let exact = tour(Uint32, |each| is_on_gen9(each) && !works_through_floats(each));
    let run = exact.try_run(Machine::Gen9);
    assert_eq!(run.diagnostics, []);
    exact.assert_agrees("gen9", &run.outputs, &exact.run(Machine::Interpreter), 0.0);

    let x: Vec<f64> = (0..40).map(f64::from).collect();
    let rough = Case::new(&tour(Uint32, works_through_floats).source, Uint32, 40, &[("x", &x), ("y", &[5.0; 40])]);
    let run = rough.try_run(Machine::Gen9);
    assert_eq!(run.diagnostics.iter().filter(|each| each.message.contains("through 32-bit floats")).count(), 6);
    rough.assert_agrees("gen9", &run.outputs, &rough.run(Machine::Interpreter), 0.0);
}
