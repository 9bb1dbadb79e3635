//! Registers, and the subregister that picks an element of one.

use super::codecs::decimal;
use super::prelude::*;
use super::types::Type;
use opscope_encoding::codec::{RESERVED, Register};
use opscope_model::wording::quoted;

pub const REGISTER_BYTES: u64 = 32;
pub const GENERAL: Register = Register::new("a register", "r", 128, &[]);

pub const NULL: u64 = 0x00;
pub const MME0: u64 = 0x22;
pub const MME7: u64 = 0x29;
pub const CHANNEL_ENABLE: u64 = 0x40;
pub const IP: u64 = 0xa0;

/// A kind of architecture register.
pub struct Bank {
    prefix: &'static str,
    first: u64,
    /// The bytes in each of its registers.
    sizes: &'static [u64],
    /// Whether its name has a number, as `cr0` has and `ip` has not.
    is_numbered: bool,
    /// The fewest bytes that may be read or written.
    pub grain: u64,
    /// Whether the hardware does not track writes to it, so that the thread must give way after one.
    pub needs_switch: bool,
    meaning: &'static str,
}

const fn bank(prefix: &'static str, first: u64, sizes: &'static [u64], grain: u64, meaning: &'static str) -> Bank {
    Bank { prefix, first, sizes, is_numbered: true, grain, needs_switch: false, meaning }
}

impl Bank {
    const fn lone(self) -> Bank {
        Bank { is_numbered: false, ..self }
    }

    const fn untracked(self) -> Bank {
        Bank { needs_switch: true, ..self }
    }

    pub fn of(number: u64) -> Option<&'static Bank> {
        BANKS.iter().find(|bank| (bank.first..bank.first + bank.sizes.len() as u64).contains(&number))
    }

    pub fn named(name: &str) -> Option<&'static Bank> {
        let prefix = &name[..name.len() - name.bytes().rev().take_while(u8::is_ascii_digit).count()];
        if prefix.eq_ignore_ascii_case(GENERAL.prefix) {
            return None;
        }
        // A lone letter such as `n` is left free for a symbol.
        BANKS.iter().find(|bank| name.len() > 1 && bank.prefix.eq_ignore_ascii_case(prefix))
    }

    pub fn bytes(&self, number: u64) -> u64 {
        self.sizes[(number - self.first) as usize]
    }

    /// Whether the subregister is stored as it is written, rather than in bytes.
    pub fn is_unscaled(&self) -> bool {
        matches!(self.prefix, "ce" | "ip" | "msg" | "fc")
    }

    /// Whether subregister 0 is left unwritten.
    fn is_whole(&self) -> bool {
        matches!(self.first, NULL | CHANNEL_ENABLE | IP)
    }
}

const BANKS: &[Bank] = &[
    bank("null", NULL, &[32], 1, "no register; a result is thrown away").lone(),
    bank("a", 0x10, &[32], 2, "addresses for indirect operands"),
    bank("acc", 0x20, &[32; 2], 1, "an accumulator"),
    bank("mme", MME0, &[32; 8], 4, "an accumulator for the extra precision of math macros"),
    bank("f", 0x30, &[4; 2], 2, "flags, a bit for each channel"),
    bank("ce", CHANNEL_ENABLE, &[4], 4, "the channels that are enabled").lone(),
    bank("msg", 0x50, &[4; 8], 4, "message control"),
    bank("sp", 0x60, &[16], 4, "the stack pointer and its limit").lone().untracked(),
    bank("sr", 0x70, &[16; 2], 1, "the thread's state and identity").untracked(),
    bank("cr", 0x80, &[12], 4, "float modes and exception control").untracked(),
    bank("n", 0x90, &[12], 4, "counts of notifications, which wait reads"),
    bank("ip", IP, &[4], 4, "the instruction pointer").lone().untracked(),
    bank("tdr", 0xb0, &[16], 2, "the threads that this one depends on"),
    bank("tm", 0xc0, &[16], 4, "the timestamp").untracked(),
    bank("fc", 0xd0, &[128, 4, 4, 16, 4], 4, "the state of flow control"),
    bank("dbg", 0xf0, &[8], 4, "debug control").untracked(),
];

/// The number of an architecture register.
pub struct Architecture;

impl Codec for Architecture {
    fn starts(&self) -> Starts {
        BANKS.iter().map(|bank| Starts::of(bank.prefix)).fold(Starts::NONE, Starts::or)
    }

    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let bank = Bank::of(value.bits)?;
        out.push_str(bank.prefix);
        if bank.is_numbered {
            push_decimal(out, value.bits - bank.first);
        }
        Some(value.bits)
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let name = cursor.word();
        let bank = Bank::named(name).ok_or(Miss::Absent)?;
        let index = match &name[bank.prefix.len()..] {
            "" => 0,
            digits => digits.parse().unwrap_or(u64::MAX),
        };
        // acc2 to acc9 are the older names of mme0 to mme7.
        let count = if bank.prefix == "acc" { MME7 + 1 - bank.first } else { bank.sizes.len() as u64 };
        match index < count {
            true => Ok(bank.first + index),
            false => {
                Err(Miss::unfit(format!("{} does not exist: the last is {}{}", quoted(name), bank.prefix, count - 1)))
            }
        }
    }

    fn kind(&self) -> &'static str {
        "a register"
    }

    fn meaning(&self, value: Value, site: &Site) -> String {
        let mut name = String::new();
        self.print(value, site, &mut name);
        Bank::of(value.bits).map_or_else(|| RESERVED.to_owned(), |bank| format!("{name}: {}", bank.meaning))
    }

    fn named_values(&self) -> Vec<u64> {
        (0..=0xff).filter(|number| Bank::of(*number).is_some()).collect()
    }
}

/// An element of a register, which is written as an index and stored as a byte offset.
#[derive(Clone, Copy)]
pub struct Subregister {
    /// The bytes that the field counts in.
    pub unit: u64,
    /// The operand's type, and its bank if it is an architecture register.
    pub operand: fn(Word) -> (Option<Type>, Option<&'static Bank>),
    /// The type, where the text has none.
    pub implied: Option<Type>,
    /// Which of a pair of elements is meant, where a swizzle picks one and the field holds the pair.
    pub of_pair: Option<u64>,
}

impl Subregister {
    pub const fn new(unit: u64, operand: fn(Word) -> (Option<Type>, Option<&'static Bank>)) -> Subregister {
        Subregister { unit, operand, implied: None, of_pair: None }
    }
}

fn element_bytes(kind: Option<Type>, bank: Option<&Bank>) -> u64 {
    kind.filter(|_| !bank.is_some_and(Bank::is_unscaled)).map_or(1, Type::bytes)
}

/// Reads `.N`, and gives N with its offset in bytes, which lies within a register.
pub fn read_element(cursor: &mut Cursor, kind: Option<Type>) -> Result<(u64, u64), Miss> {
    let before = cursor.text[..cursor.at].trim_ascii_end();
    let bank =
        Bank::named(&before[before.len() - before.bytes().rev().take_while(u8::is_ascii_alphanumeric).count()..]);
    let index = cursor.eat(".").then(|| decimal(cursor)).flatten().ok_or(Miss::Absent)?;
    let size = element_bytes(kind, bank);
    if index >= REGISTER_BYTES / size {
        let (elements, last) = (kind.map_or("", Type::name), REGISTER_BYTES / size - 1);
        return Err(Miss::unfit(format!("there is no subregister {index}: as {elements}, the range is 0 to {last}")));
    }
    Ok((index, index * size))
}

impl Codec for Subregister {
    fn starts(&self) -> Starts {
        Starts::of(".")
    }

    fn print(&self, value: Value, _: &Site, out: &mut String) -> Option<u64> {
        let (kind, bank) = (self.operand)(value.word);
        let size = element_bytes(kind, bank);
        let index = (value.bits * self.unit) >> size.trailing_zeros();
        if index != 0 || !bank.is_some_and(Bank::is_whole) {
            out.push('.');
            push_decimal(out, index + self.of_pair.unwrap_or(0));
        }
        Some((index * size) >> self.unit.trailing_zeros())
    }

    fn parse(&self, cursor: &mut Cursor, _: u32, _: &dyn Scope) -> Result<u64, Miss> {
        let kind = self.implied.or_else(|| Type::ahead(cursor));
        let (index, offset) = read_element(cursor, kind)?;
        match self.of_pair {
            Some(half) if kind == Some(Type::Df) && index % 2 == half => {
                Ok((index - half) * Type::Df.bytes() / self.unit)
            }
            Some(_) => Err(Miss::Absent),
            None if offset % self.unit == 0 => Ok(offset / self.unit),
            None => Err(Miss::unfit(format!(
                "subregister {index} is at byte {offset}, and this operand must start at a multiple of {}",
                self.unit
            ))),
        }
    }

    fn kind(&self) -> &'static str {
        "a subregister"
    }

    fn meaning(&self, value: Value, _: &Site) -> String {
        let ((kind, bank), offset) = ((self.operand)(value.word), value.bits * self.unit);
        match bank.is_some_and(Bank::is_unscaled) {
            true => format!("element {offset}"),
            false => format!("byte {offset}: element {}", offset / element_bytes(kind, bank)),
        }
    }
}
