//! What is outside the language, and the limits.

use crate::case::{Case, Float, Uint32, corpus};
use crate::random;
use opscope::{CompileTarget, Machine, NumberType};

/// Each error's line, the text that it underlines, and its message.
fn errors(source: &str, number_type: NumberType, target: CompileTarget) -> Vec<(usize, String, String)> {
    let compilation = opscope::compile(source, &Case::new(source, number_type, 0, &[]).options(target));
    let errors = compilation.diagnostics.iter().filter(|each| each.is_error()).map(|error| {
        let place = error.place.as_ref().unwrap_or_else(|| panic!("{error} has no place"));
        (place.line, source[place.start..place.end].to_owned(), error.to_string())
    });
    errors.collect()
}

#[track_caller]
fn assert_refused(source: &str, number_type: NumberType, line: usize, underlined: &str, words: &str) {
    let errors = errors(source, number_type, CompileTarget::Gen9);
    let is_right = |(at, text, message): &(usize, String, String)| {
        (*at, text.as_str()) == (line, underlined) && message.contains(words)
    };
    assert!(errors.len() == 1 && is_right(&errors[0]), "{errors:?} for\n{source:.300}");
}

#[test]
fn statements_and_expressions() {
    for (statement, underlined, words) in [
        ("for i in range(3):\n        x += i", "for", "count with a variable and `while`"),
        ("while x > 0: break", "break", "outside the kernel language"),
        ("pass", "pass", "outside"),
        ("x = 1 if x > 0 else 2", "if", "`x if c else y`"),
        ("x = True", "True", "outside"),
        ("print(x)", "print", "a call of `print`"),
        ("x = sqrt(x)", "sqrt", "did you mean `math.sqrt`?"),
        ("x = math.factorial(x)", "math.factorial", "a call of"),
        ("x = math.tau", "math.tau", "`math.pi` and `math.e`"),
        ("x = min(x, 1, 2)", "min", "takes two arguments in a kernel, not 3"),
        ("x = round(x, 2)", "round", "takes one argument"),
        ("return x + 1", "x", "takes the names of arguments"),
        ("return", "", "takes the names of arguments"),
        ("t = 1; return t", "t", "not an argument"),
        ("if x: return x", "return", "within `if` or `while`"),
        ("'''Again.'''", "'''Again.'''", "one docstring"),
        ("x + 1", "x", "not assigned"),
        ("x = limti", "limti", "did you mean `limit`?"),
        ("t += 1", "t", "no line above assigns it"),
        ("limit = 1", "limit", "read-only"),
        ("found += 1", "found", "write-only"),
        ("x = row", "row", "needs an index"),
        ("row = x", "row", "needs an index"),
        ("x[0] = 1", "x", "takes no index"),
        ("x = row[0:2]", ":", "a slice"),
        ("x = [1]", "[", "a list"),
        ("x, t = 1, 2, 3", "=", "2 targets but 3 values"),
        ("x = 1,", "=", "tuple"),
        ("x = not x", "not", "needs a mask"),
        ("x &= 1", "&", "works on uint32"),
        ("x = ~x", "~", "works on uint32"),
        ("x = x > 1 && x < 2", "&&", "write `and`"),
        ("x = 017", "017", "not a number"),
        ("x = 2j", "2j", "not a number"),
        ("x = 1__0", "1__0", "not a number"),
        ("x = (1 + ", "(", "never closed"),
        ("x = 'a", "'", "never ends"),
        ("x = 1 +", "", "expected a value, but found the end of the line"),
        ("if x = 1:\n        x = 2", "=", "expected `:`"),
        ("if x:", "", "an indented block"),
        ("    x = 1", "x", "no block starts here"),
        ("else:\n        x = 1", "else", "expected a statement"),
        ("x = é ≤ 1", "é", "not an argument"),
        ("x = math.erf(x)", "x = math.erf(x)", "no Flint or Gen9 code"),
    ] {
        let source =
            format!("\u{feff}def f(x, limit: 'uniform', found: 'fuse', row: 2):\r\n    'Doc.'\r\n    {statement}\n");
        assert_refused(&source, Float, 3, underlined, words);
    }
    for literal in ["0.5", "4294967296", "math.pi"] {
        assert_refused(&format!("def f(x):\n x = {literal}"), Uint32, 2, literal, "is not a uint32");
    }
}

#[test]
fn files_and_signatures() {
    for (source, line, underlined, words) in [
        ("@jit\ndef f(x):\n x = 1", 1, "@", "a decorator"),
        ("def f(x):\n x = 1\ndef g(x):\n x = 2", 3, "def", "a second function"),
        ("K = 2\ndef f(x):\n x = K", 1, "K", "beside the function"),
        ("def f(u: 'uniform', r: 2):\n r[0] = u", 1, "f", "at least one plain argument or fuse"),
        ("def f(x, x):\n x = 1", 1, "x", "two arguments"),
        ("def f(x, y=1):\n x = y", 1, "=", "a default value"),
        ("def f(*x):\n x = 1", 1, "*", "the name of an argument"),
        ("def f(x, u: 'unifrom'):\n x = u", 1, "'unifrom'", "did you mean `'uniform'`?"),
        ("def f(x: float):\n x = 1", 1, "float", "an option of the compiler"),
        ("def f(x, r: 0):\n x = r[0]", 1, "0", "a stride is a whole number"),
        ("def f(x):\n    x = 1\n  x = 2", 3, "x", "matches no block"),
    ] {
        assert_refused(source, Float, line, underlined, words);
    }
}

#[test]
fn every_bad_line_is_reported_once() {
    let source = "def f(x):\n t = g(x)\n for i in x:\n  x = t + i\n  pass\n x = t\n x = u";
    assert_eq!(
        errors(source, Float, CompileTarget::Generic).iter().map(|error| error.0).collect::<Vec<_>>(),
        [2, 3, 5, 7]
    );
}

#[test]
fn limits_are_named() {
    let blocks = |depth: usize| {
        (1..=depth).map(|level| " ".repeat(level) + "if x:\n").collect::<String>() + &" ".repeat(depth + 1) + "x = 1"
    };
    let chains = (0..12).fold("x".to_owned(), |inner, _| format!("(0 < {inner} < 1)"));
    for (body, words) in [
        (format!(" x = {}x{}", "(".repeat(200_000), ")".repeat(200_000)), "256 levels"),
        (format!(" x = {}x", "-".repeat(5000)), "256 levels"),
        (format!(" x = x{}", " ** x".repeat(5000)), "256 levels"),
        (blocks(300), "256 levels"),
        (format!(" x = x{}", " + x".repeat(6000)), "10,000 terms"),
        (format!(" x = {chains}"), "10,000 terms"),
        (" x += 1\n".repeat(60_000), "200,000 tokens"),
        ((0..5000).map(|index| format!(" v{index} = 1\n")).collect(), "4,096 variables"),
        (" x = math.asin(x)\n".repeat(600), "20,000 Flint instructions"),
    ] {
        let errors = errors(&format!("def f(x):\n{body}"), Float, CompileTarget::Flint);
        assert!(errors[0].2.contains(words), "{:?}", errors[0]);
    }
    let unknown: String = (0..500).map(|index| format!("\n x = (v{index})")).collect();
    let many = errors(&format!("def f(x):{unknown}"), Float, CompileTarget::Flint);
    assert!(many.len() == 101 && many[100].2.contains("the rest is not checked"));
    let deepest = format!("def f(x):\n{} + {}x{}", blocks(255), "abs(".repeat(254), ")".repeat(254));
    for target in CompileTarget::ALL {
        assert_eq!(errors(&deepest, Float, *target), []);
    }
}

#[test]
fn an_endless_kernel_is_stopped_in_its_loop() {
    let case = Case::new("def f(x):\n x = 1\n while x > 0: x = 2", Float, 3, &[]);
    for machine in Machine::ALL {
        let run = case.try_run(*machine);
        let error = &run.diagnostics[0];
        assert!(error.message.contains("10 million") && error.place.as_ref().unwrap().line == 3, "{error:?}");
        assert_eq!(run.outputs, []);
    }
}

#[test]
fn data_that_does_not_fit_the_kernel() {
    let source = "def f(x, k: 'uniform', row: 2):\n x = k + row[0]";
    for (count, inputs, words) in [
        (
            2,
            &[("k", &[1.0][..]), ("row", &[1.0; 3])][..],
            "`row` has 3 values, but its stride is 2 and the count is 2, so it needs 4",
        ),
        (2, &[("k", &[1.0, 2.0])], "`k` has 2 values, but it is a uniform"),
        (2, &[], "no value for the uniform `k`"),
        (2, &[("rows", &[1.0])], "did you mean `row`?"),
        (2, &[("k", &[1.0]), ("x", &[1.0, -1.0])], "value 1 of the input `x` is -1.0, which is no uint32"),
        (4_000_000_000, &[("k", &[1.0])], "256 MiB"),
    ] {
        let said = Case::new(source, Uint32, count, inputs).try_run(Machine::Interpreter).diagnostics[0].to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn damaged_kernels_give_code_or_an_error_within_the_text() {
    let pieces = [
        "(", ")", "[", "]", ",", ":", "=", "\n", "\n ", "\\", "'", "\"\"\"", "é", "—", "if ", "else", ".", "0x", ";",
        "\r", "#",
    ];
    let (corpus, mut random) = (corpus(), fastrand::Rng::with_seed(1));
    for round in 0..random::seeds(1500) as usize {
        let case = &corpus[round % corpus.len()].0;
        let mut text: Vec<char> = case.source.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(5..text.len());
            let piece = random.choice(pieces).filter(|_| random.bool()).unwrap_or_default();
            text.splice(at..text.len().min(at + random.usize(..4)), piece.chars());
        }
        let (source, target) = (String::from_iter(text), CompileTarget::ALL[round % 5]);
        let has_code = !opscope::compile(&source, &case.options(target)).stages.is_empty();
        assert!(has_code == errors(&source, case.number_type, target).is_empty(), "{source}");
    }
}
