use super::{Codec, Miss, RESERVED, Scope, Site, Value};
use crate::{Cursor, Starts};
use opscope_model::sort_by_rank;

/// A value, its text, and its meaning. With no meaning, the text says it all.
pub type Name = (u64, &'static str, &'static str);

/// Values with names. A second name for a value is an alias; a value with no name is reserved.
#[derive(Clone, Copy)]
pub struct Names(pub &'static [Name]);

impl Names {
    fn of(&self, value: u64) -> Option<&Name> {
        self.0.iter().find(|name| name.0 == value)
    }
}

impl Codec for Names {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let (_, text, _) = self.of(value.bits)?;
        out.push_str(text);
        self.0.iter().find(|name| name.1 == *text).map(|name| name.0)
    }

    fn parse(&self, cursor: &mut Cursor, width: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let (start, mut longest) = (*cursor, None);
        for (value, text, _) in self.0.iter().filter(|name| name.0.unbounded_shr(width) == 0) {
            let mut ahead = start;
            if ahead.eat(text) && ahead.at > cursor.at {
                (*cursor, longest) = (ahead, Some(*value));
            }
        }
        longest.ok_or(Miss::Absent)
    }

    fn starts(&self) -> Starts {
        self.0.iter().map(|name| Starts::of(name.1)).fold(Starts::NONE, Starts::or).then(Starts::NONE)
    }

    fn silent(&self) -> Option<u64> {
        self.blank().filter(|blank| self.of(*blank).is_some_and(|name| name.1.is_empty()))
    }

    fn kind(&self) -> &'static str {
        "a name"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        match self.of(value.bits) {
            Some((_, text, "")) => text.trim_matches(['.', ' ']),
            Some((_, _, meaning)) => meaning,
            None => RESERVED,
        }
        .to_owned()
    }

    fn blank(&self) -> Option<u64> {
        self.0.iter().find(|name| name.1.is_empty()).map(|name| name.0)
    }

    fn spellings(&self) -> Vec<&'static str> {
        self.0.iter().map(|name| name.1).collect()
    }

    fn named_values(&self) -> Vec<u64> {
        let mut values: Vec<u64> = self.0.iter().map(|name| name.0).collect();
        sort_by_rank(&mut values, |value| *value);
        values.dedup();
        values
    }
}

/// One bit, written as this text when set.
#[derive(Clone, Copy)]
pub struct Flag(pub &'static str);

impl Codec for Flag {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        if value.bits == 1 {
            out.push_str(self.0);
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        if cursor.eat(self.0) { Ok(1) } else { Err(Miss::Absent) }
    }

    fn starts(&self) -> Starts {
        Starts::of(self.0)
    }

    fn silent(&self) -> Option<u64> {
        Some(0)
    }

    fn kind(&self) -> &'static str {
        "a flag"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        if value.bits == 1 { "on" } else { "off" }.to_owned()
    }

    fn blank(&self) -> Option<u64> {
        Some(0)
    }

    fn spellings(&self) -> Vec<&'static str> {
        vec![self.0]
    }
}
