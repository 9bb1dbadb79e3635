//! What kernels mean. The expected values are worked out from Python's rules and the documented differences.

use crate::case::{Case, Float, Uint32};
use opscope::{ArgumentKind, CompileTarget, Machine, NumberType};

/// Runs a body on both machines with `x` given and `row` as 1, 2, 3. Gives `y`, which starts as 99.
#[track_caller]
fn result(number_type: NumberType, x: f64, body: &str) -> f64 {
    let source = format!("def f(x, y, row: 3):\n    y += 0\n    {}\n", body.replace('\n', "\n    "));
    let case = Case::new(&source, number_type, 1, &[("x", &[x]), ("y", &[99.0]), ("row", &[1.0, 2.0, 3.0])]);
    let outputs = case.run(Machine::Interpreter);
    case.assert_agrees("gen9", &case.run(Machine::Gen9), &outputs, 1e-6);
    outputs.iter().find(|output| output.name == "y").unwrap().values[0]
}

#[test]
fn float_expressions() {
    for (x, expression, expected) in [
        (3.0, "-x ** 2", -9.0),
        (3.0, "2 ** -1 + 2 ** x ** 2", 512.5),
        (3.0, "10 - x - 2 * x / 4", 5.5),
        (-7.0, "x % 3", -1.0),
        (-7.0, "x // 2", -4.0),
        (2.5, "round(x) * 10 + round(-x)", 27.0),
        (0.0, "1 / -x", f64::INFINITY),
        (-2.0, "x ** 3", -8.0),
        (f64::NAN, "max(1, x) + min(2, x)", 3.0),
        (f64::NAN, "(x == 1) + 2 * (x != x) + 4 * (not x < 1)", 6.0),
        (2.0, "(1 < x <= 2 != 3) + 2 * (1 < x < 2)", 1.0),
        (2.0, "x and 5 or 0", 1.0),
        (8.0, "math.log(x, 2,)", 3.0),
        (1.9, "row[x] + row[0]", 3.0),
        (0.0, "0x1_0 + 0o10 + 0b10 + 1_0.5e-0 + .5 + 1. + 00", 38.0),
    ] {
        assert_eq!(result(Float, x, &format!("y = {expression}")), expected, "{expression}");
    }
}

#[test]
fn uint32_expressions() {
    for (x, expression, expected) in [
        (7, "x / 2", 3),
        (33, "1 << x", 2),
        (1, "-x", u32::MAX),
        (1, "x + -2", u32::MAX),
        (0, "5 // x & 5 % x", u32::MAX),
        (6, "1 | x ^ 3 & x << 1 + 1", 7),
        (1u32 << 31, "x > 1", 1),
        (3, "x ** 21", 1_870_418_611),
        (1000, "math.log(x, 10) + math.log10(x)", 6),
        (99, "math.sqrt(x) + abs(x)", 108),
        (23, "math.exp(x)", u32::MAX),
        (0, "~x >> 31", 1),
        (0, "1e3", 1000),
    ] {
        assert_eq!(result(Uint32, x.into(), &format!("y = {expression}")), f64::from(expected), "{expression}");
    }
}

#[test]
fn statements() {
    for (body, expected) in [
        ("x, y = y, x", 5.0),
        ("(a, b) = c, y = (x, x + 1,)\ny += a + b + c", 22.0),
        ("row[0] = y = x + 1; y += row[0];", 12.0),
        ("row[0], row[2] = row[2], row[0]\nrow[x - 4] *= 7\ny = row[0] * 100 + row[1] + row[2]", 315.0),
        ("i = 0\ni, row[i] = 2, 50\ny = row[2]", 50.0),
        ("if x > 9: y = 1", 99.0),
        ("if x > 9: y = 1\nelif x > 4: y = 2\nelif x > 3: y = 3\nelse: y = 4", 2.0),
        ("if x > 9:\n\tunset = 1\ny = unset", 0.0),
        ("while x:\n  x -= 1\n  y += 2", 109.0),
        ("m = x > 1\nn = m\nm += m\nn = m\ny = n + (not m)", 2.0),
        ("min = 3\nmath = min(min, x)\ny = math.floor(math)", 3.0),
        ("y = (x +\n  # five\n     1) \\\n * 2", 12.0),
    ] {
        assert_eq!([result(Float, 5.0, body), result(Uint32, 5.0, body)], [expected; 2], "{body}");
    }
}

#[test]
fn what_differs_from_python_in_silence_in_vecpy_is_a_warning() {
    for (body, line, words, y) in [
        ("return y\n y = 2", 3, "still runs", 2.0),
        ("while y < 2:\n  y += 1\n else:\n  y = 7", 4, "never runs", 2.0),
        ("y = 1e39", 2, "becomes inf", f64::INFINITY),
        ("y = row[2]", 2, "element 0 uses index 2 of `row`, but owns only 0 to 1", 0.0),
    ] {
        let run = Case::new(&format!("def f(y, row: 2):\n {body}"), Float, 1, &[]).try_run(Machine::Interpreter);
        let [warning] = &run.diagnostics[..] else { panic!("{:?}", run.diagnostics) };
        assert!(warning.message.contains(words) && warning.place.as_ref().unwrap().line == line, "{warning:?}");
        assert_eq!(run.outputs[0].values, [y]);
    }
}

#[test]
fn the_last_element_to_assign_a_fuse_wins() {
    let x: Vec<f64> = (0..20).map(f64::from).collect();
    let source =
        "def f(x, hit: 'fuse', missed: 'fuse'):\n if x == 11: hit = x\n if x < 11: hit = x\n if x > 50: missed = 1";
    let case = Case::new(source, Float, 20, &[("x", &x), ("missed", &[7.0])]);
    for machine in Machine::ALL {
        assert_eq!(case.run(*machine).iter().map(|output| output.values[0]).collect::<Vec<_>>(), [11.0, 7.0]);
    }
}

#[test]
fn arguments_say_what_the_kernel_does_with_them() {
    let source = "def f(a, b, c: 1, u: 'uniform', f: \"fuse\", r: 3) -> None:\n b = a\n b += u\n c += 1\n f = r[0] = b";
    let case = Case::new(source, Float, 0, &[]);
    let arguments = case.compile(&case.options(CompileTarget::Generic)).arguments;
    use ArgumentKind::{Fuse, Plain, Strided, Uniform};
    assert_eq!(
        arguments.iter().map(|each| (each.kind, each.is_input, each.is_output)).collect::<Vec<_>>(),
        [
            (Plain, true, false),
            (Plain, false, true),
            (Plain, true, true),
            (Uniform, true, false),
            (Fuse, false, true),
            (Strided(3), false, true)
        ]
    );
}

#[test]
fn a_file_as_people_save_it_gives_the_same_code() {
    let clean = "def f(x, k: 'uniform'):\n    \"\"\"Doc.\"\"\"\n    if x > k:\n        x = x - 1\n";
    let code = |source: &str, target| {
        let case = Case::new(source, Float, 0, &[]);
        case.compile(&case.options(target)).stages.pop().unwrap().text
    };
    for source in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t").trim_end().to_owned(),
        clean.replace(' ', "\u{a0}").replace('-', "\u{2212}").replace("'uniform'", "‘uniform’"),
        format!("```python\n{clean}```\n"),
        format!("  {}", clean.replace('\n', "  \n  ")),
        format!(
            "#!/usr/bin/env python3\n'''About.'''\nimport math\nfrom math import (\n  sin)\n\n{clean}\n# The end.\n"
        ),
    ] {
        assert_eq!(code(&source, CompileTarget::Avx2), code(clean, CompileTarget::Avx2), "{source}");
    }
    assert_eq!(code(&clean.replace("Doc.", "“Doc”"), CompileTarget::Flint), code(clean, CompileTarget::Flint));
}

#[test]
fn long_flat_kernels_are_not_nesting() {
    assert_eq!(result(Float, 1.0, &format!("y = x{}", " + x".repeat(999))), 1000.0);
    let arms: String = (1..300).map(|arm| format!("\nelif x == {arm}: y = {}", 2 * arm)).collect();
    assert_eq!(result(Uint32, 298.0, &format!("if x == 0: y = 0{arms}")), 596.0);
}
