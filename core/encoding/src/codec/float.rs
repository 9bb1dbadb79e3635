use super::{Codec, Miss, Scope, Site, Value};
use crate::Cursor;
use crate::bits::ones;
use half::f16;
use opscope_model::wording::{list, quoted};

/// An IEEE 754 binary format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    Half,
    Single,
    Double,
}

/// A float as a vendor's printer sees it. NaN payloads are not written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Finite(f64),
    Infinity { negative: bool },
    Nan { negative: bool, quiet: bool },
}

/// A float, of which a narrow field keeps the top bits.
///
/// Decimal text is rounded to the format, as any compiler does, but is cut to fit the field only if the scope asks.
/// Hex text is the format's bit pattern.
pub struct Float {
    pub format: FloatFormat,
    /// The vendor's spelling.
    pub style: fn(Number, &mut String),
    /// Whether the vendor's tool calls every NaN quiet.
    pub all_nans_quiet: bool,
}

impl FloatFormat {
    fn width(self) -> u32 {
        match self {
            FloatFormat::Half => 16,
            FloatFormat::Single => 32,
            FloatFormat::Double => 64,
        }
    }

    fn fraction_width(self) -> u32 {
        match self {
            FloatFormat::Half => 10,
            FloatFormat::Single => 23,
            FloatFormat::Double => 52,
        }
    }

    fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    fn quiet_bit(self) -> u64 {
        1 << (self.fraction_width() - 1)
    }

    fn infinity(self) -> u64 {
        ones(self.width() - 1) & !ones(self.fraction_width())
    }

    fn value(self, pattern: u64) -> f64 {
        match self {
            FloatFormat::Half => f16::from_bits(pattern as u16).to_f64(),
            FloatFormat::Single => f32::from_bits(pattern as u32).into(),
            FloatFormat::Double => f64::from_bits(pattern),
        }
    }

    fn nearest(self, decimal: &str) -> Option<u64> {
        Some(match self {
            FloatFormat::Half => f16::from_f64(decimal.parse().ok()?).to_bits().into(),
            FloatFormat::Single => decimal.parse::<f32>().ok()?.to_bits().into(),
            FloatFormat::Double => decimal.parse::<f64>().ok()?.to_bits(),
        })
    }
}

impl Float {
    fn dropped(&self, width: u32) -> u32 {
        self.format.width() - width
    }

    fn number(&self, pattern: u64) -> Number {
        let (value, negative) = (self.format.value(pattern), pattern & self.format.sign_bit() != 0);
        if value.is_nan() {
            Number::Nan { negative, quiet: self.all_nans_quiet || pattern & self.format.quiet_bit() != 0 }
        } else if value.is_infinite() {
            Number::Infinity { negative }
        } else {
            Number::Finite(value)
        }
    }

    fn nan(&self, quiet: bool, width: u32) -> u64 {
        self.format.infinity() | if quiet { self.format.quiet_bit() } else { 1 << self.dropped(width) }
    }

    /// Reads the pattern of a number that has no sign.
    fn magnitude(&self, cursor: &mut Cursor, width: u32) -> Result<u64, Miss> {
        let (format, start) = (self.format, *cursor);
        let word = cursor.word();
        match word.to_ascii_lowercase().as_str() {
            "inf" | "infinity" => return Ok(format.infinity()),
            "nan" | "qnan" => return Ok(self.nan(true, width)),
            "snan" => return Ok(self.nan(false, width)),
            lower if lower.starts_with("0x") => {
                let pattern = u64::from_str_radix(&lower[2..], 16).ok().filter(|bits| *bits <= ones(format.width()));
                let message = format!("{} is not the bit pattern of a {}-bit float", quoted(word), format.width());
                return pattern.ok_or(Miss::unfit(message));
            }
            _ => *cursor = start,
        }
        let decimal = take_decimal(cursor);
        let pattern = format.nearest(decimal).ok_or(Miss::Absent)?;
        let is_zero = !decimal.split(['e', 'E']).next().unwrap_or("").contains(|c| ('1'..='9').contains(&c));
        if pattern == format.infinity() || (pattern == 0 && !is_zero) {
            let (least, most) = (format.value(1), format.value(format.infinity() - 1));
            let range = format!("sizes from {least:.1e} to {most:.4e}");
            return Err(Miss::unfit(format!(
                "{} is outside a {}-bit float's {range}",
                quoted(decimal),
                format.width()
            )));
        }
        Ok(pattern)
    }

    fn inexact(&self, typed: &str, pattern: u64, width: u32) -> Miss {
        let step = 1 << self.dropped(width);
        let toward_zero = pattern & !(step - 1);
        let mut neighbours = [toward_zero, toward_zero.wrapping_add(step)].map(|pattern| self.format.value(pattern));
        if neighbours[0] > neighbours[1] {
            neighbours.reverse();
        }
        let spell = |value: f64| {
            let mut text = String::new();
            (self.style)(Number::Finite(value), &mut text);
            text.trim().to_owned()
        };
        let fitting: Vec<String> = neighbours.into_iter().filter(|value| value.is_finite()).map(spell).collect();
        let (typed, full) = (quoted(typed), self.format.width());
        Miss::Unfit {
            message: format!("{typed} does not fit: this field keeps only the top {width} bits of a {full}-bit float"),
            notes: Vec::from_iter(
                (!fitting.is_empty()).then(|| format!("the nearest values that fit are {}", list(&fitting, "and"))),
            ),
        }
    }
}

/// Takes `1`, `1.5`, `.5`, `1e-3` or `1.5f`, but not the dot of `2.NEG`.
fn take_decimal<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let text = cursor.rest();
    let byte = |at: usize| text.as_bytes().get(at).copied().unwrap_or(b' ');
    let digits_end = |from: usize| (from..).find(|&at| !byte(at).is_ascii_digit()).unwrap_or(from);
    let exponent_end = |at: usize| {
        let digits = at + 1 + usize::from(matches!(byte(at + 1), b'+' | b'-'));
        if byte(at).eq_ignore_ascii_case(&b'e') && byte(digits).is_ascii_digit() { digits_end(digits) } else { at }
    };
    let has_suffix = |at: usize| byte(at).eq_ignore_ascii_case(&b'f') && !byte(at + 1).is_ascii_alphanumeric();
    let mut end = digits_end(0);
    if byte(end) == b'.'
        && (!byte(end + 1).is_ascii_alphabetic() || exponent_end(end + 1) > end + 1 || has_suffix(end + 1))
    {
        end = digits_end(end + 1);
    }
    end = exponent_end(end);
    cursor.at += end + usize::from(has_suffix(end));
    text.get(..end).unwrap_or("")
}

impl Codec for Float {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let dropped = self.dropped(value.width);
        let pattern = value.bits << dropped;
        let number = self.number(pattern);
        (self.style)(number, out);
        Some(match number {
            Number::Nan { quiet, .. } => (pattern & self.format.sign_bit() | self.nan(quiet, value.width)) >> dropped,
            _ => value.bits,
        })
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let start = cursor.at;
        let negative = !cursor.eat("+") && cursor.eat("-");
        cursor.skip_spaces();
        let pattern = self.magnitude(cursor, width)? ^ if negative { self.format.sign_bit() } else { 0 };
        let kept = || self.format.value(pattern & !ones(self.dropped(width)));
        if pattern.trailing_zeros() < self.dropped(width) && !scope.may_cut_float(start..cursor.at, kept()) {
            return Err(self.inexact(cursor.text.get(start..cursor.at).unwrap_or(""), pattern, width));
        }
        Ok(pattern >> self.dropped(width))
    }

    fn example(&self, width: u32, small: u64) -> u64 {
        const EXAMPLES: [&str; 6] = ["1", "2", "0.5", "-1", "1.5", "-24"];
        self.format.nearest(EXAMPLES[small as usize % EXAMPLES.len()]).unwrap_or(0) >> self.dropped(width)
    }

    fn kind(&self) -> &'static str {
        "a float"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let pattern = value.bits << self.dropped(value.width);
        match (self.format.value(pattern), self.format) {
            (nan, _) if nan.is_nan() && pattern & self.format.quiet_bit() != 0 => "a quiet NaN".to_owned(),
            (nan, _) if nan.is_nan() => "a signalling NaN".to_owned(),
            (number, FloatFormat::Single) => format!("{:?}", number as f32),
            (number, _) => format!("{number:?}"),
        }
    }
}
