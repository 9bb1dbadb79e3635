//! Strings, floats and repeated bytes.

use crate::{Assembler, Problem, Statement};
use opscope_model::RowKind;

/// Emits the bytes of each argument.
fn each(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    bytes_of: impl Fn(&Assembler, Statement) -> Result<Vec<u8>, Problem>,
) -> Result<(), Problem> {
    let parts: Result<Vec<_>, _> = rest.arguments().into_iter().map(|argument| bytes_of(assembler, argument)).collect();
    repeat(assembler, whole, &parts?.concat(), 1)
}

fn repeat(assembler: &mut Assembler, whole: Statement, bytes: &[u8], count: i128) -> Result<(), Problem> {
    let size = count.unsigned_abs() * bytes.len() as u128;
    if size > 0 && assembler.has_room(size, whole.span) {
        assembler.emit(RowKind::Data, "data", &bytes.repeat(count as usize), Some(whole.span), Vec::new());
    }
    Ok(())
}

fn unescaped(string: Statement) -> Result<Vec<u8>, Problem> {
    let error = |message: &str| Problem::error(string.span, message);
    let (mut rest, mut bytes) = (string.unquoted(), Vec::new());
    if rest.len() == string.text.len() {
        return Err(error("expected a string in double quotes"));
    }
    while let Some((before, escape)) = rest.split_once('\\') {
        let number = |start: usize, radix: u32, most: usize| {
            let end = start + escape[start..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
            Some((u8::from_str_radix(&escape[start..end], radix).ok()?, end))
        };
        let escaped = match escape.chars().next() {
            Some('x' | 'X') => number(1, 16, usize::MAX),
            Some('0'..='7') => number(0, 8, 3),
            letter => letter.and_then(|letter| "bfnrt\"\\".find(letter)).map(|at| (b"\x08\x0c\n\r\t\"\\"[at], 1)),
        };
        let (byte, length) = escaped.ok_or_else(|| error("this string has a backslash that stands for no byte"))?;
        bytes.extend(before.bytes().chain([byte]));
        rest = &escape[length..];
    }
    Ok([&bytes, rest.as_bytes()].concat())
}

impl Statement<'_> {
    /// The bytes of a string in double quotes.
    pub fn string(&self) -> Result<Vec<u8>, Problem> {
        unescaped(*self)
    }
}

pub(super) fn strings(assembler: &mut Assembler, whole: Statement, rest: Statement, end: &[u8]) -> Result<(), Problem> {
    each(assembler, whole, rest, |_, string| Ok([&unescaped(string)?, end].concat()))
}

pub(super) fn ident(assembler: &mut Assembler, _: Statement, rest: Statement) -> Result<(), Problem> {
    assembler.module.linkage.makers.push(String::from_utf8_lossy(&unescaped(rest)?).into_owned());
    Ok(())
}

pub(super) fn floats(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    is_double: bool,
) -> Result<(), Problem> {
    each(assembler, whole, rest, |_, number| {
        let bytes = match is_double {
            true => number.text.parse().map(|float: f64| float.to_le_bytes().to_vec()),
            false => number.text.parse().map(|float: f32| float.to_le_bytes().to_vec()),
        };
        bytes.map_err(|_| Problem::error(number.span, "expected a float"))
    })
}

pub(super) fn leb128(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    is_signed: bool,
) -> Result<(), Problem> {
    each(assembler, whole, rest, |assembler, argument| {
        let number = assembler.value(argument)?.number;
        let (mut number, last) = if is_signed { (number, -64..64) } else { ((number as u64).into(), 0..128) };
        let mut bytes = Vec::new();
        while !last.contains(&number) {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8 & 0x7f);
        Ok(bytes)
    })
}

pub(super) fn space(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let (count, byte) = match rest.arguments()[..] {
        [count] => (count, 0),
        [count, byte] => (count, assembler.number(byte, -128..=255)? as u8),
        _ => return Err(Problem::error(whole.span, "expected a size, and perhaps a fill byte")),
    };
    repeat(assembler, whole, &[byte], assembler.number(count, 0..=i64::MAX.into())?)
}

pub(super) fn fill(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let arguments = rest.arguments();
    if !(1..=3).contains(&arguments.len()) {
        return Err(Problem::error(whole.span, "expected a count, and perhaps a size and a value"));
    }
    let number = |index: usize, default: i128, range| {
        arguments.get(index).map_or(Ok(default), |it| assembler.number(*it, range))
    };
    let (count, size) = (number(0, 0, 0..=i64::MAX.into())?, number(1, 1, 0..=8)? as usize);
    let end = 1_i128 << (8 * size.clamp(1, 4));
    let value = u64::from(number(2, 0, -end / 2..=end - 1)? as u32);
    repeat(assembler, whole, &value.to_le_bytes()[..size], count)
}
