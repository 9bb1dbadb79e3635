//! Lines that a compiler might write, for errors, the reference and practice.

use super::prelude::*;

/// The plainest line of an instruction.
pub fn example(row: &Row) -> String {
    sample(row, 0, &mut |_| 0)
}

/// `below(n)` gives a random number under `n`. `daring` is the percentage of choices that leave the plainest.
pub fn sample(row: &Row, daring: u64, below: &mut dyn FnMut(u64) -> u64) -> String {
    let mut sampler = Sampler { row, daring, below, register: 0, kind: "" };
    sampler.kind = match row.takes {
        _ if matches!(row.mnemonic, "addc" | "subb" | "shr" | "bfrev" | "cbit" | "fbl") => ":ud",
        _ if row.mnemonic.starts_with("sad") => ":uw",
        Takes::Integers | Takes::Dwords => ":d",
        Takes::Singles | Takes::Floats | Takes::DwordsOrFloats => ":f",
        Takes::Anything | Takes::Conversion | Takes::Numbers => sampler.pick(&[":f", ":d"]),
    };
    sampler.line()
}

struct Sampler<'a> {
    row: &'a Row,
    daring: u64,
    below: &'a mut dyn FnMut(u64) -> u64,
    /// The last register that was named.
    register: u64,
    kind: &'static str,
}

impl Sampler<'_> {
    fn dares(&mut self) -> bool {
        (self.below)(100) < self.daring
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[(self.below)(choices.len() as u64) as usize]
    }

    /// One of the choices, now and then, if the row has the feature.
    fn extra(&mut self, is_allowed: bool, choices: &[&'static str]) -> &'static str {
        if is_allowed && self.dares() { self.pick(choices) } else { "" }
    }

    fn register(&mut self) -> String {
        self.register += 2 + 2 * (self.below)(3);
        format!("r{}", self.register)
    }

    fn source(&mut self, [vector, scalar]: [&str; 2]) -> String {
        let sign = self.extra(self.row.has(SIGNS | INVERSION), &["-"]);
        let place = if self.dares() { format!(".{}{scalar}", (self.below)(8)) } else { format!(".0{vector}") };
        let kind = if self.row.mnemonic.starts_with("sad") { ":ub" } else { self.kind };
        format!("{sign}{}{place}{kind}", self.register())
    }

    fn last_source(&mut self) -> String {
        match (self.dares(), self.kind) {
            (false, _) => self.source(REGIONS),
            (true, ":f") => format!("{}:f", self.pick(&["1.0", "0.5", "-2.0"])),
            (true, kind) => format!("{}{kind}", 1 + (self.below)(31)),
        }
    }

    fn destination(&mut self) -> String {
        let is_comparison = matches!(self.row.mnemonic, "cmp" | "cmpn" | "csel" | "sel");
        let has_condition = is_comparison || (self.row.has(CONDITION) && self.dares());
        let condition = if has_condition { self.pick(&["(lt)f0.0 ", "(ge)f0.0 "]) } else { "" };
        let saturation = self.extra(self.row.has(SATURATION), &["(sat)"]);
        format!("{condition}{saturation}{}.0<1>{}", self.register(), self.kind)
    }

    fn target(&mut self) -> String {
        (16 * (2 + (self.below)(6))).to_string()
    }

    fn operands(&mut self, is_binary: bool) -> Vec<String> {
        let with = |register: String, rest: &str| register + rest;
        match self.row.format {
            Format::Unary if self.row.mnemonic == "movi" => {
                vec![self.destination(), format!("r[a0.0]<1,0>{}", self.kind)]
            }
            Format::Binary if self.row.mnemonic == "smov" => {
                vec![self.destination(), self.source(REGIONS), "0xF:uw".to_owned()]
            }
            Format::Unary | Format::Binary | Format::Math if is_binary => {
                vec![self.destination(), self.source(REGIONS), self.last_source()]
            }
            Format::Unary | Format::Binary | Format::Math => vec![self.destination(), self.last_source()],
            Format::Ternary => {
                vec![
                    self.destination(),
                    self.source(["<2;1>", "<0;0>"]),
                    self.source(["<2;1>", "<0;0>"]),
                    self.source(["<1>", "<0>"]),
                ]
            }
            Format::TernaryMacro => {
                [".mme0:f", ".nomme:f", ".mme1:f", ".mme2:f"].map(|rest| with(self.register(), rest)).to_vec()
            }
            Format::Send => {
                vec![with(self.register(), ":d"), self.register(), format!("0xC 0x02106E0{}", (self.below)(4))]
            }
            Format::SplitSend => vec![
                with("null:ud ".to_owned(), &self.register()),
                self.register(),
                format!("0x4C 0x02026E0{}", (self.below)(4)),
            ],
            Format::Jip if self.row.mnemonic == "while" => vec![format!("-{}", self.target())],
            Format::Jip | Format::Diverge | Format::Jump => vec![self.target()],
            Format::JipUip | Format::JipUipControl | Format::Converge => vec![self.target(), "128".to_owned()],
            Format::Call | Format::CallAbsolute => vec![with(self.register(), ".0"), self.target()],
            Format::Return => vec![with(self.register(), ".0")],
            Format::Wait => vec!["n0.0<0;1,0>:ud".to_owned()],
            Format::Nop | Format::Illegal => Vec::new(),
        }
    }

    fn line(&mut self) -> String {
        let Row { mnemonic, format, .. } = *self.row;
        let predicate = match format {
            Format::Jump => "(W) ",
            _ => self.extra(self.row.has(PREDICATE) && mnemonic != "sel", &["(f0.0) ", "(~f0.0) ", "(W) "]),
        };
        let function = if format == Format::Math { self.pick(&[".pow", ".inv", ".sqt", ".sin"]) } else { "" };
        let channels = match format {
            Format::Jump | Format::Wait | Format::Nop | Format::Illegal => "",
            Format::Send | Format::SplitSend => " (8|M0)",
            _ => self.pick(&[" (8|M0)", " (16|M0)"]),
        };
        let operands = self.operands(format == Format::Binary || function == ".pow");
        let option = self.extra(
            matches!(format, Format::Unary | Format::Binary | Format::Ternary | Format::Math),
            &[" {Compacted}"],
        );
        format!("{}{option}", [vec![format!("{predicate}{mnemonic}{function}{channels}")], operands].concat().join(" "))
    }
}

/// A source as a vector and as a scalar.
const REGIONS: [&str; 2] = ["<8;8,1>", "<0;1,0>"];
