//! Writes random programs that end.

use fastrand::Rng;
use opscope_flint::ir::{Binary, Comparison, Unary, Word};

const REGISTERS: usize = 12;
const FLAGS: usize = 7;
const TYPES: [&str; 3] = ["u32", "i32", "f32"];
/// Each invocation has this many words of output to itself.
pub const SLOTS: usize = 32;

pub struct Writer {
    rng: Rng,
    /// Whether lanes may see each other, through regions, `[simd1]` and physical registers. If not, the order in which
    /// they run cannot matter, and edges may have arguments and lead anywhere.
    shares: bool,
    names_flags: bool,
    text: String,
}

pub fn word(rng: &mut Rng) -> u32 {
    let floats = [0.0, -0.0, 1.0, -1.5, 2.5, 1e-40, 3e38, f32::INFINITY, f32::NAN, 4e9, -3e9];
    match rng.u8(..6) {
        0 => rng.u32(..40),
        1 => rng.u32(..9).wrapping_neg(),
        2 => rng.choice(floats).unwrap().to_bits(),
        3 => (rng.f32() * 200.0 - 100.0).to_bits(),
        _ => rng.u32(..),
    }
}

pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut writer = Writer { shares: rng.bool(), names_flags: rng.u8(..4) == 0, rng, text: String::new() };
    writer.declarations();
    let count = writer.rng.usize(1..9);
    (0..count).for_each(|block| writer.block(block, count));
    writer.line(format!(".b{count}:"));
    for slot in 0..REGISTERS + FLAGS {
        let value = if slot < REGISTERS { format!("%v{slot}:u32") } else { "%fuel:u32".to_owned() };
        let guard = if slot < REGISTERS { String::new() } else { format!("(+%f{})", slot - REGISTERS) };
        if writer.rng.bool() {
            writer.line(format!("[simd8] {guard} store_buffer @out, %at:u32, offset({}), {value}", 4 * slot));
        }
    }
    writer.line("end_thread".to_owned());
    writer.text
}

impl Writer {
    fn line(&mut self, line: String) {
        self.text += &(line + "\n");
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn declarations(&mut self) {
        let size = self.pick(&["8, 1, 1", "16, 1, 1", "12, 2, 1", "3, 2, 2", "1, 1, 1"]);
        let platform = self.pick(&["skylake", "broxton"]);
        self.line(format!(
            "; .workgroup_size: [{size}] ; .generation: gen9 ; .platform: {platform} ; .dispatch_width: simd8"
        ));
        self.line("@out = storage_buffer[set(1), binding(0)] @in = storage_buffer[set(0), binding(5)]".to_owned());
        let named =
            ["at", "fuel", "id"].map(String::from).into_iter().chain((0..REGISTERS).map(|index| format!("v{index}")));
        for name in named {
            self.line(format!("%{name}: vgrf u32[8], class(temporary), size(32), alignment(32), spillable"));
        }
        self.line("%wide: vgrf u32[32], class(temporary), size(128), alignment(64) %alive: vflag".to_owned());
        (0..FLAGS).for_each(|index| self.line(format!("%f{index}: vflag")));
        self.line(".entry:".to_owned());
        for (component, scale) in [(0, 4), (1, 2), (2, 1)] {
            self.line(format!("[simd8] load_global_invocation_id %id:u32, component({component})"));
            self.line(format!("[simd8] multiply %id:u32, %id:u32, {}:u32", scale * 4 * SLOTS));
            self.line("[simd8] add %at:u32, %at:u32, %id:u32".to_owned());
        }
        for index in 0..self.rng.usize(3..REGISTERS) {
            self.line(format!("[simd8] load_buffer %v{index}:u32, @in, %at:u32, offset({})", 4 * index));
        }
        for _ in 0..4 {
            let (flag, index) = (self.flag(), self.rng.usize(..3));
            self.line(format!("[simd8] cmp_less_than {flag}, %v{index}:i32, 20:i32"));
        }
        self.line("jump .b0".to_owned());
    }

    /// A block with an odd number has parameters, which no other block has.
    fn has_parameters(&self, block: usize, count: usize) -> bool {
        !self.shares && block % 2 == 1 && block < count
    }

    fn block(&mut self, block: usize, count: usize) {
        let first = 3 * (block / 2);
        let parameters = format!("(%v{first}, %v{}, %f{}, %v{})", first + 1, block / 2, first + 2);
        self.line(format!(".b{block}{}:", if self.has_parameters(block, count) { &parameters } else { "" }));
        (0..self.rng.usize(..7)).for_each(|_| self.instruction());
        let targets =
            [block + 1, self.rng.usize(block + 1..=count), self.rng.usize(..=block), self.rng.usize(..=block)];
        let [next, ahead, back, other] = targets.map(|target| self.edge(target, count));
        let predicate = self.predicate();
        let fuel = "[simd8] add %fuel:u32, %fuel:u32, 1:u32\n[simd8] cmp_less_than %alive, %fuel:u32, 6:u32\nconditional_branch";
        let terminator = match self.rng.u8(..16) {
            0 => format!("conditional_branch {predicate}, {next}, .stop{block}\n.stop{block}: end_thread"),
            1 => format!("jump {ahead}"),
            2 => format!("jump {next}"),
            3..=5 => format!("conditional_branch {predicate}, {ahead}, {next}"),
            6..=8 => format!("conditional_branch {predicate}, {next}, {ahead}"),
            9 | 10 => format!("{fuel} (+%alive), {back}, {next}"),
            11 => format!("{fuel} (-%alive), {ahead}, {back}"),
            12 if !self.shares => {
                format!(
                    "{fuel} (+%alive), .fork{block}, {next}\n.fork{block}: conditional_branch {predicate}, {back}, {other}"
                )
            }
            _ => format!(
                "{fuel} (+%alive), .on{block}, {next}\n.on{block}: conditional_branch {predicate}, {back}, {ahead}"
            ),
        };
        self.line(terminator);
    }

    fn edge(&mut self, target: usize, count: usize) -> String {
        let own = |writer: &mut Writer| match writer.rng.bool() {
            true => format!("%v{}:u32", 3 * (target / 2) + writer.rng.usize(..3)),
            false => writer.source("u32"),
        };
        match self.has_parameters(target, count) {
            true => format!(".b{target}({}, {}, {}, {})", own(self), own(self), self.boolean(), own(self)),
            false => format!(".b{target}"),
        }
    }

    fn flag(&mut self) -> String {
        if self.names_flags && self.rng.u8(..4) == 0 {
            return self.pick(&["f0.0", "f0.1"]).to_owned();
        }
        format!("%f{}", self.rng.usize(..FLAGS))
    }

    fn predicate(&mut self) -> String {
        format!("({}{})", self.pick(&["+", "-"]), self.flag())
    }

    fn boolean(&mut self) -> String {
        if self.rng.bool() { self.predicate() } else { self.rng.bool().to_string() }
    }

    fn operand(&mut self, kind: &str, shape: fn(&mut Rng) -> String) -> String {
        let (index, byte) = (self.rng.usize(..REGISTERS), 4 * self.rng.usize(..10));
        match if self.shares { self.rng.u8(..16) } else { 15 } {
            0..=3 => format!("%wide:{kind}[byte={byte}, {}]", shape(&mut self.rng)),
            4 => format!("%wide:{kind}[byte={}]", 32 * self.rng.usize(..3)),
            5 => format!("{}:{kind}[byte={byte}, {}]", self.pick(&["r1", "r6"]), shape(&mut self.rng)),
            6 => format!("{}:{kind}", self.pick(&["acc0", "a0", "r2", "r7"])),
            _ => format!("%v{index}:{kind}"),
        }
    }

    fn destination(&mut self, kind: &str) -> String {
        self.operand(kind, |rng| format!("hstride={}", rng.u32(1..5)))
    }

    fn source(&mut self, kind: &str) -> String {
        let bits = word(&mut self.rng);
        let plain = match (self.rng.u8(..10), kind) {
            (0..=1, "u32") => format!("{bits}:u32"),
            (0..=1, "i32") => format!("{}:i32", bits.cast_signed()),
            (0..=1, _) => format!("{}:f32", f32::from_bits(bits)).to_lowercase(),
            (2, _) if self.shares => {
                format!("%v{}:{kind}[byte={}, broadcast]", self.rng.usize(..REGISTERS), bits % 8 * 4)
            }
            _ => self.operand(kind, |rng| {
                format!("vstride={}, width={}, hstride={}", rng.u32(..9), rng.u32(1..9), rng.u32(..4))
            }),
        };
        match self.rng.u8(..10) {
            0 => format!("-{plain}"),
            1 => format!("abs({plain})"),
            2 => format!("-abs({plain})"),
            _ => plain,
        }
    }

    fn instruction(&mut self) {
        let (unary, binary) = (self.pick(Unary::ALL), self.pick(Binary::ALL));
        let choice = self.rng.u8(..16);
        let types: &[&str] = match (choice, unary, binary) {
            (0..=1, Unary::Move | Unary::Not, _) => &TYPES,
            (0..=2, ..) | (9.., _, Binary::Power) => &TYPES[2..],
            (9.., _, Binary::MultiplyWord | Binary::Quotient) => &TYPES[..2],
            _ => &TYPES,
        };
        let usual = self.pick(types);
        let [to, a, b, c] = [0; 4].map(|_| if self.rng.u8(..4) == 0 { self.pick(types) } else { usual });
        let (to, a, b, c) = (self.destination(to), self.source(a), self.source(b), self.source(c));
        let mut is_predicated = self.rng.u8(..4) == 0;
        let operation = match choice {
            0..=1 => format!("{} {to}, {a}", unary.name()),
            2 => format!("multiply_add {to}, {a}, {b}, {c}"),
            3 => format!("mov {to}, {a}"),
            4..=5 => format!("{} {}, {a}, {b}", self.pick(Comparison::ALL).name(), self.flag()),
            6 if self.rng.bool() => format!("load_global_invocation_id {}, component(0)", self.destination("u32")),
            6 if self.rng.u8(..4) == 0 => {
                format!(
                    "array_length {}, @in, {}, stride({})",
                    self.destination("u32"),
                    self.source("u32"),
                    self.rng.u32(1..9)
                )
            }
            6 => format!("load_buffer {to}, @in, {}, offset({})", self.source("u32"), self.rng.u32(..9)),
            7 => format!("store_buffer @out, %at:u32, offset({}), {a}", 4 * self.rng.usize(20..SLOTS)),
            8 => {
                is_predicated = false;
                let [x, y, z] = [0, 1, 2].map(|offset| format!("%v{}:u32", 3 + offset));
                let (third, first, second) = (self.source("u32"), self.boolean(), self.boolean());
                let third = if third.contains("%wide") { x.clone() } else { third };
                format!("parallel_copy [{x} <- -{y}, {y} <- {x}, {z} <- {third}, %f0 <- {first}, %f1 <- {second}]")
            }
            _ => {
                is_predicated |= binary == Binary::Select;
                format!("{} {to}, {a}, {b}", binary.name())
            }
        };
        let width = if self.shares && choice != 8 && self.rng.u8(..5) == 0 { 1 } else { 8 };
        let predicate = if is_predicated { self.predicate() } else { String::new() };
        self.line(format!("[simd{width}] {predicate} {operation}"));
    }
}
