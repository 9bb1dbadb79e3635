//! Operands that are numbers, or names for numbers.

use super::{bounded, print_decimal, printed, push_signed_hex, reading, reads};
use opscope_encoding::Cursor;
use opscope_encoding::codec::{Codec, Integer, Miss, Name, Names, Scope, Site, Target, Value};
use opscope_model::wording::{did_you_mean, quoted, signed_hex};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Decimal,
    Hex,
    /// The bits in hex, even where they stand for a negative number.
    Bits,
    /// Decimal up to 64, as an inline constant is.
    Short,
}

#[derive(Clone, Copy)]
pub struct Number {
    pub style: Style,
    pub integer: Integer,
    /// What is added to the bits to give the number.
    pub bias: i128,
    /// How many bytes one counts for, if it is a distance.
    pub unit: Option<i128>,
}

impl Number {
    pub const fn new(style: Style, integer: Integer) -> Number {
        Number { style, integer, bias: 0, unit: None }
    }

    pub const fn in_units_of(self, bytes: i128) -> Number {
        Number { unit: Some(bytes), ..self }
    }
}

impl Codec for Number {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        match (self.integer.number(value) + self.bias, self.style) {
            (number, Style::Decimal) | (number @ ..=64, Style::Short) => print_decimal(out, number),
            (_, Style::Bits) => push_signed_hex(out, value.bits.into()),
            (number, _) => push_signed_hex(out, number),
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        // After CLRX's `@`, what looks like a register is a symbol.
        let _ = reads(scope, reading::CLRX) && cursor.eat("@");
        let (number, (least, greatest)) = (scope.integer(cursor)?, self.integer.range(width));
        if reads(scope, reading::CUTS) {
            return Ok((number - self.bias) as u64 & !u64::MAX.unbounded_shl(width));
        }
        self.integer.store(number - self.bias, width).map_err(|_| {
            let spell = |number: i128| if self.style == Style::Hex { signed_hex(number) } else { number.to_string() };
            let [number, least, greatest] = [number, least + self.bias, greatest + self.bias].map(spell);
            Miss::unfit(format!("{number} does not fit in {width} bits: the range is {least} to {greatest}"))
        })
    }

    fn kind(&self) -> &'static str {
        "a number"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        match (self.integer.number(value) + self.bias, self.unit) {
            (number, Some(1)) => format!("{number} bytes"),
            (number, Some(unit)) => format!("{number} × {unit} = {} bytes", number * unit),
            (number, None) if self.bias != 0 => number.to_string(),
            _ => self.integer.meaning(value, site),
        }
    }
}

/// A mask of an image's components.
pub struct Components(pub Style);

impl Codec for Components {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        Number::new(self.0, Integer::UNSIGNED).print(value, site, out)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        bounded(cursor, scope, "a mask of four components", 0..=15)
    }

    fn kind(&self) -> &'static str {
        "a mask"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let chosen = (0..).zip(["red", "green", "blue", "alpha"]).filter(|(bit, _)| value.bits >> bit & 1 == 1);
        let names: Vec<&str> = chosen.map(|(_, name)| name).collect();
        if names.is_empty() { "none".to_owned() } else { opscope_model::wording::list(&names, "and") }
    }

    fn named_values(&self) -> Vec<u64> {
        (0..16).collect()
    }
}

/// A distance in words from the next instruction, written as a label or else as the number itself, or by CLRX as `.+8`.
pub struct Branch {
    pub is_clrx: bool,
}

const TARGET: Target = Target { distance: Integer::SIGNED.shifted(2), origin: 4 };

impl Codec for Branch {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        let bytes = 4 + TARGET.distance.number(value);
        match (site.label)(i128::from(site.address) + bytes) {
            Some(label) => printed(out, format_args!("{label}"), value.bits),
            None if self.is_clrx => printed(out, format_args!(".{bytes:+}"), value.bits),
            None => printed(out, format_args!("{}", value.bits), value.bits),
        }
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        TARGET.parse(cursor, width, scope)
    }

    fn kind(&self) -> &'static str {
        if self.is_clrx { "a label" } else { "a label or a distance in words" }
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        format!("{} words: {}", value.signed(), TARGET.meaning(value, site))
    }
}

/// Values of which some have names.
pub struct NameOrNumber(pub &'static [Name]);

impl Codec for NameOrNumber {
    fn print(&self, value: Value, site: &Site, out: &mut String) -> Option<u64> {
        Names(self.0).print(value, site, out).or_else(|| printed(out, format_args!("{}", value.bits), value.bits))
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        let number = |cursor: &mut Cursor| match bounded(cursor, scope, "its number", 0..=(1 << width) - 1) {
            Err(Miss::Undefined(name)) => {
                cursor.at = name.end;
                let notes = did_you_mean(&cursor.text[name.clone()], self.0.iter().map(|name| name.1));
                let message = format!("{} is not a name that this target has", quoted(&cursor.text[name]));
                Err(Miss::Unfit { message, notes: notes.into_iter().collect() })
            }
            other => other,
        };
        Names(self.0).parse(cursor, width, scope).or_else(|_| number(cursor))
    }

    fn kind(&self) -> &'static str {
        "a name or a number"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        self.0.iter().find(|name| name.0 == value.bits).map_or("one that has no name", |name| name.2).to_owned()
    }

    fn named_values(&self) -> Vec<u64> {
        Names(self.0).named_values()
    }
}

/// Runs of values, each written as a prefix and its place in the run: `mrt0`, `param31`. A run of one has no number.
pub struct Indexed {
    pub kind: &'static str,
    pub runs: &'static [(&'static str, Range<u64>, &'static str)],
}

impl Codec for Indexed {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        match self.runs.iter().find(|run| run.1.contains(&value.bits))? {
            (name, run, _) if run.end - run.start == 1 => printed(out, format_args!("{name}"), value.bits),
            (prefix, run, _) => printed(out, format_args!("{prefix}{}", value.bits - run.start), value.bits),
        }
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let word = cursor.word().to_ascii_lowercase();
        for (prefix, run, _) in self.runs {
            let last = run.end - run.start - 1;
            match word.strip_prefix(prefix).map(|digits| (digits, digits.parse::<u64>())) {
                Some(("", _)) if last == 0 => return Ok(run.start),
                Some((_, Ok(index))) if last > 0 && index <= last => return Ok(run.start + index),
                Some((_, Ok(_))) if last > 0 => {
                    return Err(Miss::unfit(format!(
                        "{} does not exist: there are {prefix}0 to {prefix}{last}",
                        quoted(&word)
                    )));
                }
                _ => {}
            }
        }
        Err(Miss::Absent)
    }

    fn kind(&self) -> &'static str {
        self.kind
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        let (mut text, run) = (String::new(), self.runs.iter().find(|run| run.1.contains(&value.bits)));
        self.print(value, site, &mut text);
        run.map_or(opscope_encoding::codec::RESERVED.to_owned(), |run| format!("{text}: {}", run.2))
    }
}
