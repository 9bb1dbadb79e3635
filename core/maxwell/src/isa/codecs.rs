//! Spellings that only nvdisasm has.

use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Float, FloatFormat, Miss, Number, Register, Scope, Site, Value};
use opscope_model::wording::{list, quoted};
use opscope_model::{Grid, build};

pub const REGISTER: Register = Register::new("a register", "R", 255, &[(255, "RZ", "reads as zero, drops writes")]);
pub const PREDICATE: Register = Register::new("a predicate", "P", 7, &[(7, "PT", "always true")]);
pub const FLIPPED_PREDICATE: Register = Register { flipped: 7, ..PREDICATE };

/// nvdisasm tells `SNAN` from `QNAN` only in 64-bit floats.
pub const HALF: Float = Float { format: FloatFormat::Half, style: nvdisasm_float, all_nans_quiet: true };
pub const SINGLE: Float = Float { format: FloatFormat::Single, ..HALF };
pub const DOUBLE: Float = Float { format: FloatFormat::Double, all_nans_quiet: false, ..HALF };

/// C's `%.20g` below 1e9 and `%.20e` from there on. The special values end in a space.
fn nvdisasm_float(number: Number, out: &mut String) {
    let sign = |negative| if negative { '-' } else { '+' };
    let text = match number {
        Number::Infinity { negative } => format!("{}INF ", sign(negative)),
        Number::Nan { negative, quiet } => format!("{}{}NAN ", sign(negative), if quiet { 'Q' } else { 'S' }),
        Number::Finite(zero @ 0.0) => if zero.is_sign_negative() { "-0.0 " } else { "0" }.to_owned(),
        Number::Finite(value) => {
            let is_large = value.abs() >= 1e9;
            let scientific = format!("{value:.*e}", if is_large { 20 } else { 19 });
            let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
            let exponent: i32 = exponent.parse().unwrap_or(0);
            let trim = |text: &str| text.trim_end_matches('0').trim_end_matches('.').to_owned();
            match exponent {
                _ if is_large => format!("{digits}e{exponent:+03}"),
                ..-4 => format!("{}e{exponent:+03}", trim(digits)),
                _ => trim(&format!("{value:.*}", (19 - exponent) as usize)),
            }
        }
    };
    out.push_str(&text);
}

/// The register that lies this many after the one in the field, as in the pair that `ATOM.CAS` reads.
pub struct FollowingRegister(pub u64);

impl Codec for FollowingRegister {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        let bits = Some(value.bits + self.0).filter(|number| *number < REGISTER.count)?;
        REGISTER.print(Value { bits, ..value }, site, out).map(|_| value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        match REGISTER.parse(cursor, width, scope)? {
            255 => Err(Miss::Absent),
            number => number.checked_sub(self.0).ok_or(Miss::unfit("this must be the register after the one before")),
        }
    }

    fn register(&self, value: Value) -> Option<u64> {
        REGISTER.register(Value { bits: value.bits + self.0, ..value })
    }

    fn kind(&self) -> &'static str {
        REGISTER.kind
    }
}

/// A set of dependency barriers, highest first: `{5,3,0}`.
pub struct BarrierSet;

fn members(value: Value) -> Vec<String> {
    (0..value.width).rev().filter(|number| value.bits >> number & 1 == 1).map(|number| number.to_string()).collect()
}

impl Codec for BarrierSet {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.push_str(&format!("{{{}}}", members(value).join(",")));
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, _: &dyn Scope) -> Result<u64, Miss> {
        if !cursor.eat("{") {
            return Err(Miss::Absent);
        }
        let mut set = 0;
        while !cursor.eat("}") {
            let number = cursor.word().parse::<u32>().ok().filter(|number| *number < width);
            set |= 1 << number.ok_or_else(|| Miss::unfit("expected barrier numbers from 0 to 5, as in `{5,3,0}`"))?;
            cursor.eat(",");
        }
        Ok(set)
    }

    fn kind(&self) -> &'static str {
        "a set of barriers"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if value.bits == 0 { "none".to_owned() } else { format!("waits for {}", list(&members(value), "and")) }
    }
}

/// Two letters for each thread of a quad, which say how `FSWZADD` takes its two sources there.
pub struct QuadSigns;

const QUAD_SIGNS: [(&str, &str); 4] = [("PP", "a + b"), ("NP", "−a + b"), ("PN", "a − b"), ("ZP", "b")];

fn quad(value: Value) -> [(&'static str, &'static str); 4] {
    [6, 4, 2, 0].map(|shift| QUAD_SIGNS[(value.bits >> shift & 3) as usize])
}

impl Codec for QuadSigns {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        out.extend(quad(value).map(|(letters, _)| letters));
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let word = cursor.word();
        let pair = |letters: &[u8]| QUAD_SIGNS.iter().position(|sign| sign.0.as_bytes().eq_ignore_ascii_case(letters));
        let bits = word.as_bytes().chunks(2).try_fold(0_u64, |bits, letters| Some(bits << 2 | pair(letters)? as u64));
        match bits {
            _ if word.is_empty() => Err(Miss::Absent),
            Some(bits) if word.len() == 8 => Ok(bits),
            _ => Err(Miss::unfit(format!("{} is not four of the pairs PP, NP, PN and ZP", quoted(word)))),
        }
    }

    fn kind(&self) -> &'static str {
        "eight sign letters"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        quad(value).map(|(_, sum)| sum).join("; ")
    }

    fn grid(&self, value: Value) -> Option<Grid> {
        let row = |threads: &[(&str, &str)]| threads.iter().map(|(_, sum)| (*sum).to_owned()).collect();
        Some(build!(Grid { rows: quad(value).chunks(2).map(row).collect() }))
    }
}
