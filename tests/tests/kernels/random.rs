//! Random kernels, made of the operations that every target computes exactly.

use crate::case::{Case, Float};
use fastrand::Rng;
use opscope::{Buffer, NumberType};

/// Enough for several vectors, and a tail.
const COUNT: usize = 29;
/// Some of the names clash with C++ or with the generated code.
const SIGNATURE: &str = "def kernel(a, N, index, kept, int: 'uniform', row: 4, last: 'fuse', trace: 64):";
const TARGETS: &[&str] = &["N", "index", "kept", "args", "t1", "lanes"];
const READABLE: &[&str] = &["a", "N", "index", "int", "args", "t1", "lanes"];
const FLOATS: &[f64] = &[0.0, -0.0, 0.5, -2.5, 1.0, 2.0, 3.0, 1e10, f64::INFINITY, f64::NAN];
const UINT32S: &[f64] = &[0.0, 1.0, 2.0, 7.0, 31.0, 33.0, 65536.0, 2147483648.0, 4294967295.0];

struct Generator {
    random: Rng,
    is_float: bool,
    source: String,
    traced: usize,
}

pub fn kernel(seed: u64, number_type: NumberType, statements: usize) -> Case {
    let source = format!("{SIGNATURE}\n    args, t1, lanes, mask = a, 1, int, a < N\n");
    let mut generator = Generator { random: Rng::with_seed(seed), is_float: number_type == Float, source, traced: 0 };
    (0..statements).for_each(|_| generator.statement(1));
    let lengths =
        [("a", COUNT), ("N", COUNT), ("index", COUNT), ("kept", COUNT), ("int", 1), ("row", 4 * COUNT), ("last", 1)];
    let inputs =
        lengths.map(|(name, length)| Buffer::new(name, number_type, (0..length).map(|_| generator.value()).collect()));
    Case { source: generator.source, number_type, count: COUNT as u32, inputs: inputs.to_vec() }
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn value(&mut self) -> f64 {
        match (self.is_float, self.random.u8(..8)) {
            (true, 0) => self.pick(FLOATS),
            (true, _) => f64::from(self.random.i32(-400..400)) / 40.0,
            (false, 0..2) => self.pick(UINT32S),
            (false, 2..4) => self.random.u32(..).into(),
            (false, _) => self.random.u32(..40).into(),
        }
    }

    /// An index of `row`, whatever the expression gives: `min` and `max` keep their first operand against a NaN.
    fn element(&mut self, depth: u32) -> String {
        match self.random.bool() {
            true => format!("row[{}]", self.random.u8(..4)),
            false => format!("row[min(3, max(0, {}))]", self.number(depth)),
        }
    }

    fn number(&mut self, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.random.u8(..6) > 0) else {
            return match Some(self.value()).filter(|value| value.is_finite() && self.random.u8(..3) == 0) {
                Some(value) => value.to_string(),
                None => self.pick(READABLE).to_owned(),
            };
        };
        let (operators, of_one, of_two): (&[_], &[_], &[_]) = match self.is_float {
            true => (
                &["+", "-", "*", "/", "//", "%"],
                &["-", "abs", "round", "math.floor", "math.ceil", "math.trunc", "math.sqrt", "math.degrees"],
                &["min", "max"],
            ),
            false => (
                &["+", "-", "*", "/", "//", "%", "&", "|", "^", "<<", ">>"],
                &["-", "abs", "math.sqrt", "math.log2"],
                &["min", "max", "pow", "math.fmod"],
            ),
        };
        match self.random.u8(..12) {
            0 => format!("({})", self.mask(depth)),
            1 => self.element(depth),
            2 | 3 => format!("{}({})", self.pick(of_one), self.number(depth)),
            4 => format!("{}({}, {})", self.pick(of_two), self.number(depth), self.number(depth)),
            5 if self.is_float => format!("abs({}) ** 2", self.number(depth)),
            5 => format!("~(1 + ({}))", self.number(depth)),
            6..9 => format!("({} {} {})", self.number(depth), self.pick(operators), self.number(depth)),
            _ => format!("{} {} {}", self.number(depth), self.pick(operators), self.number(depth)),
        }
    }

    fn mask(&mut self, depth: u32) -> String {
        let comparisons = ["==", "!=", "<", "<=", ">", ">="];
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth > 0 { 10 } else { 5 }) {
            0 => "mask".to_owned(),
            1..5 => format!("{} {} {}", self.number(depth), self.pick(&comparisons), self.number(inner)),
            5 => format!("{} < {} {} {}", self.number(0), self.number(inner), self.pick(&comparisons), self.number(0)),
            6 => format!("not ({})", self.mask(inner)),
            7 => format!("{} {} ({})", self.number(inner), self.pick(&["and", "or"]), self.mask(inner)),
            _ => format!("{} {} {}", self.mask(inner), self.pick(&["and", "or"]), self.mask(inner)),
        }
    }

    fn target(&mut self) -> String {
        match self.random.u8(..8) {
            0 => self.element(1),
            1 => "last".to_owned(),
            _ => self.pick(TARGETS).to_owned(),
        }
    }

    fn line(&mut self, depth: usize, text: &str) {
        self.source += &format!("{}{text}\n", "    ".repeat(depth));
    }

    fn block(&mut self, depth: usize, header: &str) {
        self.line(depth, header);
        (0..self.random.u8(1..4)).for_each(|_| self.statement(depth + 1));
    }

    fn statement(&mut self, depth: usize) {
        let text = match self.random.u8(..if depth < 4 { 14 } else { 10 }) {
            0 => format!("mask = {}", self.mask(2)),
            1 => format!("{}, {} = {}, {}", self.target(), self.target(), self.number(1), self.number(1)),
            2 => format!("{} = {} = {}", self.target(), self.target(), self.number(2)),
            3 => format!("{} {}= {}", self.pick(&["N", "args", "row[1]"]), self.pick(&["+", "-", "*"]), self.number(2)),
            4..7 => format!("{} = {}", self.target(), self.number(3)),
            // Shows values that later statements would overwrite.
            7..10 => {
                self.traced += 1;
                format!("trace[{}] = {}", self.traced % 64, self.number(2))
            }
            10..13 => {
                let condition = if self.random.u8(..6) == 0 { self.number(1) } else { self.mask(1) };
                self.block(depth, &format!("if {condition}:"));
                while self.random.u8(..3) == 0 {
                    let header = format!("elif {}:", self.mask(1));
                    self.block(depth, &header);
                }
                if self.random.bool() {
                    self.block(depth, "else:");
                }
                return;
            }
            _ => {
                self.line(depth, &format!("round{depth} = 0"));
                let header = format!(
                    "while round{depth} < min(4, {}) or round{depth} < 1 and ({}):",
                    self.number(0),
                    self.mask(1)
                );
                self.block(depth, &header);
                return self.line(depth + 1, &format!("round{depth} += 1"));
            }
        };
        self.line(depth, &text);
    }
}

/// How many seeds to try: the usual number, times `OPSCOPE_ROUNDS` for a longer search.
pub fn seeds(usual: u64) -> u64 {
    usual * std::env::var("OPSCOPE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}
