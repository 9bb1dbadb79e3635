use super::{Codec, Miss, Name, Names, Scope, Site, Value};
use crate::cursor::is_word_byte;
use crate::{Cursor, Starts};
use opscope_model::digits::{push_decimal, push_short};
use opscope_model::wording::{did_you_mean, quoted};

/// A numbered register, such as `R12`, among which some have names of their own.
pub struct Register {
    pub kind: &'static str,
    pub prefix: &'static str,
    /// How many have numbers.
    pub count: u64,
    pub named: &'static [Name],
    /// Bits that are stored flipped.
    pub flipped: u64,
}

impl Register {
    pub const fn new(kind: &'static str, prefix: &'static str, count: u64, named: &'static [Name]) -> Register {
        Register { kind, prefix, count, named, flipped: 0 }
    }

    fn name(&self, value: Value) -> Option<&Name> {
        self.named.iter().find(|name| name.0 == value.bits ^ self.flipped)
    }

    fn out_of_range(&self, word: &str) -> Miss {
        let (prefix, last) = (self.prefix, self.count - 1);
        let others = if let [(_, name, _)] = self.named { format!(", and {name}") } else { String::new() };
        Miss::unfit(format!("{} does not exist: there are {prefix}0 to {prefix}{last}{others}", quoted(word)))
    }
}

/// The number that the text starts with, and its length, if it is a whole word of up to three digits.
#[inline]
fn short_number(text: &[u8]) -> Option<(u64, usize)> {
    let (mut number, mut length) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(length).filter(|_| length < 3) {
        (number, length) = (10 * number + u64::from(digit - b'0'), length + 1);
    }
    (length > 0 && !text.get(length).is_some_and(|byte| is_word_byte(*byte))).then_some((number, length))
}

impl Codec for Register {
    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        match (self.name(value), value.bits ^ self.flipped) {
            (Some((_, name, _)), _) => out.push_str(name),
            (None, number) if number < self.count => {
                push_short(out, self.prefix);
                push_decimal(out, number);
            }
            (None, _) => return None,
        }
        Some(value.bits)
    }

    #[inline(never)]
    fn parse(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Result<u64, Miss> {
        if !self.named.is_empty()
            && let Ok(number) = Names(self.named).parse(cursor, width, scope)
        {
            return Ok(number ^ self.flipped);
        }
        let word = cursor.word();
        let (prefix, digits) = word.split_at_checked(self.prefix.len()).ok_or(Miss::Absent)?;
        if !prefix.eq_ignore_ascii_case(self.prefix) || digits.is_empty() {
            return Err(Miss::Absent);
        }
        if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let number = digits.parse().ok().filter(|number| *number < self.count);
            return number.map(|number: u64| number ^ self.flipped).ok_or_else(|| self.out_of_range(word));
        }
        if !digits.starts_with('_') {
            return Err(Miss::Absent);
        }
        let notes = did_you_mean(word, self.named.iter().map(|name| name.1)).into_iter().collect();
        Err(Miss::Unfit { message: format!("{} is not {} of this target", quoted(word), self.kind), notes })
    }

    fn accept(&self, cursor: &mut Cursor, width: u32, scope: &dyn Scope) -> Option<u64> {
        let usual = match (self.prefix.as_bytes(), cursor.bytes()) {
            ([prefix], [first, digits @ ..]) if prefix == first => short_number(digits),
            _ => None,
        };
        let Some((number, length)) = usual.filter(|(number, _)| *number < self.count) else {
            return self.parse(cursor, width, scope).ok();
        };
        cursor.at += 1 + length;
        Some(number ^ self.flipped)
    }

    fn register(&self, value: Value) -> Option<u64> {
        Some(value.bits ^ self.flipped).filter(|number| *number < self.count)
    }

    fn starts(&self) -> Starts {
        Names(self.named).starts().or(Starts::of(self.prefix))
    }

    fn kind(&self) -> &'static str {
        self.kind
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        match (self.name(value), value.bits ^ self.flipped) {
            (Some((_, name, "")), _) => (*name).to_owned(),
            (Some((_, name, meaning)), _) => format!("{name}: {meaning}"),
            (None, number) if number < self.count => format!("{}{number}", self.prefix),
            (None, _) => super::RESERVED.to_owned(),
        }
    }
}
