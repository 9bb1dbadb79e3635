//! Configuration pseudo-ops. One row describes how a setting is written, where it is stored and how it is printed.

use super::pseudo_op::{PseudoOp, bits};
use opscope_source::{Assembler, Problem, Statement};

/// The first bit and the width of a stored value.
pub type Place = (u16, u8);

/// The first bit of a value that the format stores in a way of its own.
const NOWHERE: u16 = u16::MAX;
pub const WORD: &[Place] = &[(NOWHERE, 32)];

/// What a driver takes for no resource at all.
pub const NO_ID: u64 = 0xffff_fffe;

/// The place of a value that fills whole bytes.
pub const fn bytes(offset: u16, size: u8) -> Place {
    (8 * offset, 8 * size)
}

#[derive(Clone, Copy)]
pub enum Shape {
    Flag,
    /// A number for each place.
    Numbers,
    /// The same, printed in hex.
    Bits,
    AtMost(u32),
    /// A resource id, or nothing for [`NO_ID`].
    Id,
    /// A power of two, stored as its exponent less `bias`.
    Power {
        least: u8,
        most: u8,
        bias: u8,
    },
    /// The first and last of this many registers, stored as the first and a count.
    Registers(u16),
    /// Letters for the axes of the group's id and of the work-item's. Stored as a mask, and as the highest axis.
    /// Two more values say whether the two were given apart, and whether the work-item has any axis.
    Dims,
    /// Letters, stored as a mask.
    Axes,
    /// Up to three sizes. One that is left out is 1.
    Sizes,
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub name: &'static str,
    /// Another name, or nothing.
    pub alias: &'static str,
    pub shape: Shape,
    pub places: &'static [Place],
}

pub const fn setting(name: &'static str, shape: Shape, places: &'static [Place]) -> Setting {
    Setting { name, alias: "", shape, places }
}

pub type Values = [u64; 4];

pub fn names(table: &'static [Setting]) -> impl Iterator<Item = &'static str> {
    table.iter().flat_map(|setting| [setting.name, setting.alias]).filter(|name| !name.is_empty())
}

pub fn find(table: &'static [Setting], name: &str) -> Option<&'static Setting> {
    table.iter().find(|setting| setting.name == name || setting.alias == name)
}

fn axes(letters: Statement) -> Result<u64, Problem> {
    letters.text.bytes().try_fold(0, |mask, letter| match letter.to_ascii_lowercase() {
        axis @ b'x'..=b'z' => Ok(mask | 1 << (axis - b'x')),
        _ => Err(Problem::error(letters.span, "expected some of the letters x, y and z")),
    })
}

fn letters(mask: u64) -> String {
    "xyz".chars().enumerate().filter(|(axis, _)| mask >> axis & 1 != 0).map(|(_, letter)| letter).collect()
}

fn highest_axis(mask: u64) -> u64 {
    mask.max(1).ilog2().into()
}

impl Setting {
    pub const fn or(self, alias: &'static str) -> Setting {
        Setting { alias, ..self }
    }

    fn parse(&self, assembler: &mut Assembler, op: &PseudoOp) -> Result<Values, Problem> {
        let mut values = Values::default();
        match self.shape {
            Shape::Flag => values[0] = op.exactly::<0>().map(|_| 1)?,
            Shape::Numbers | Shape::Bits => {
                let arguments = op.arguments(self.places.len()..=self.places.len())?;
                for ((value, argument), place) in values.iter_mut().zip(arguments).zip(self.places) {
                    *value = bits(assembler, argument, place.1)?;
                }
            }
            Shape::AtMost(most) => values[0] = assembler.number(op.exactly::<1>()?[0], 0..=most.into())? as u64,
            Shape::Id if op.rest.text.is_empty() => values[0] = NO_ID,
            Shape::Id => values[0] = assembler.number(op.exactly::<1>()?[0], 0..=1023)? as u64,
            Shape::Power { least, most, bias } => {
                let number = assembler.number(op.exactly::<1>()?[0], 1 << least..=1 << most)?.unsigned_abs();
                if !number.is_power_of_two() {
                    return Err(Problem::error(op.rest.span, format!("{number} is not a power of two")));
                }
                values[0] = u64::from(number.ilog2()) - u64::from(bias);
            }
            Shape::Registers(count) => {
                let ([first, last], most) = (op.exactly()?, i128::from(count) - 1);
                let first = assembler.number(first, 0..=most)?;
                values = [first as u64, (assembler.number(last, first..=most)? - first + 1) as u64, 0, 0];
            }
            Shape::Dims => {
                let (given, is_apart) = (op.arguments(0..=2)?, op.rest.text.contains(','));
                let mask = |index: usize| given.get(index).map_or(Ok(0), |letters| axes(*letters));
                let item = mask(is_apart.into())?;
                values = [mask(0)?, highest_axis(item), is_apart.into(), (item != 0).into()];
            }
            Shape::Axes => values[0] = axes(op.rest)?,
            Shape::Sizes => {
                values = [1, 1, 1, 0];
                for (value, size) in values.iter_mut().zip(op.arguments(0..=3)?).filter(|it| !it.1.text.is_empty()) {
                    *value = bits(assembler, size, 32)?;
                }
                if values[..3].contains(&0) && values != [0; 4] {
                    return Err(Problem::error(op.rest.span, "either all sizes are 0, or none is"));
                }
            }
        }
        Ok(values)
    }

    /// The pseudo-op that gives these values, if one can.
    fn print(&self, values: Values) -> Option<String> {
        let [first, second, third, _] = values;
        let list = |show: fn(&u64) -> String| values.iter().take(self.places.len()).map(show).collect::<Vec<_>>();
        let arguments = match self.shape {
            Shape::Flag => return (first != 0).then(|| self.name.to_owned()),
            Shape::Numbers => list(u64::to_string).join(", "),
            Shape::Bits => list(|value| format!("{value:#x}")).join(", "),
            Shape::AtMost(most) => (first <= most.into()).then(|| first.to_string())?,
            Shape::Id if first == NO_ID => String::new(),
            Shape::Id => (first < 1024).then(|| first.to_string())?,
            Shape::Power { least, most, bias } => {
                let exponent = first + u64::from(bias);
                (least.into()..=most.into()).contains(&exponent).then(|| (1_u64 << exponent).to_string())?
            }
            Shape::Registers(count) => {
                (second > 0 && first + second <= count.into()).then(|| format!("{first}, {}", first + second - 1))?
            }
            Shape::Dims if third == 0 && second == highest_axis(first) => letters(first),
            Shape::Dims => (second < 3).then(|| format!("{}, {}", letters(first), letters((2 << second) - 1)))?,
            Shape::Axes => letters(first),
            Shape::Sizes => {
                (!values[..3].contains(&0) || values == [0; 4]).then(|| format!("{first}, {second}, {third}"))?
            }
        };
        Some(format!("{} {arguments}", self.name).trim_end().to_owned())
    }
}

/// The settings that were given, by name.
#[derive(Clone, Debug, Default)]
pub struct Settings(Vec<(&'static str, Values)>);

impl Settings {
    pub fn parse(&mut self, setting: &Setting, assembler: &mut Assembler, op: &PseudoOp) -> Result<(), Problem> {
        self.set_all(setting.name, &setting.parse(assembler, op)?);
        Ok(())
    }

    pub fn values(&self, name: &str) -> Option<Values> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn get(&self, name: &str) -> Option<u64> {
        self.values(name).map(|values| values[0])
    }

    /// The value, or 0 if none was given.
    pub fn number(&self, name: &str) -> u64 {
        self.get(name).unwrap_or(0)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.number(name) != 0
    }

    pub fn set_all(&mut self, name: &'static str, values: &[u64]) {
        self.remove(name);
        self.0.push((name, std::array::from_fn(|index| values.get(index).copied().unwrap_or(0))));
    }

    pub fn set(&mut self, name: &'static str, value: u64) {
        self.set_all(name, &[value]);
    }

    pub fn default_to(&mut self, name: &'static str, values: &[u64]) {
        if self.get(name).is_none() {
            self.set_all(name, values);
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|entry| entry.0 != name);
    }

    /// Adds the bits of the table's settings to `bytes`.
    pub fn store(&self, table: &[Setting], bytes: &mut [u8]) {
        for setting in table {
            for (&(first, width), value) in setting.places.iter().zip(self.values(setting.name).unwrap_or_default()) {
                for bit in (0..width).filter(|bit| first != NOWHERE && value >> bit & 1 != 0) {
                    let at = usize::from(first) + usize::from(bit);
                    bytes[at / 8] |= 1 << (at % 8);
                }
            }
        }
    }

    /// Takes every setting of the table that has a place from `bytes`.
    pub fn load(&mut self, table: &[Setting], bytes: &[u8]) {
        let bit = |at: usize| bytes.get(at / 8).map_or(0, |byte| u64::from(byte >> (at % 8) & 1));
        let value =
            |&(first, width): &Place| (0..usize::from(width)).map(|at| bit(usize::from(first) + at) << at).sum();
        for setting in table.iter().filter(|setting| setting.places.first().is_some_and(|place| place.0 != NOWHERE)) {
            self.set_all(setting.name, &setting.places.iter().map(value).collect::<Vec<u64>>());
        }
    }

    /// Drops what the tables cannot spell, and then each setting that `is_right` can do without, apart from those that
    /// are `kept`. Returns whether what is left is right.
    pub fn reduce(
        &mut self,
        tables: &[&'static [Setting]],
        kept: &[&str],
        is_right: &dyn Fn(&Settings) -> bool,
    ) -> bool {
        let spell = |name: &str, values: Values| tables.iter().find_map(|table| find(table, name))?.print(values);
        self.0.retain(|(name, values)| spell(name, *values).is_some());
        if !is_right(self) {
            return false;
        }
        for index in (0..self.0.len()).rev() {
            let entry = self.0.remove(index);
            if kept.contains(&entry.0) || !is_right(self) {
                self.0.insert(index, entry);
            }
        }
        true
    }

    /// The pseudo-ops, in the order of the tables.
    pub fn lines(&self, tables: &[&[Setting]]) -> Vec<String> {
        let mut left = self.clone();
        let line = |setting: &Setting| {
            let values = left.values(setting.name)?;
            left.remove(setting.name);
            setting.print(values)
        };
        tables.iter().copied().flatten().filter_map(line).collect()
    }
}
