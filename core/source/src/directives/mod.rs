//! The directives that every dialect has, unless its family has one of the same name.

mod data;
mod naming;
mod placement;

pub(crate) use data::numbers;
pub(crate) use placement::{LARGEST_ALIGNMENT, move_to};

use crate::{Assembler, Dialect, Problem, Statement};
use data::Float;
use std::ops::RangeInclusive;

/// Is given the whole statement, and what follows the directive's name.
pub(crate) type Run = fn(&mut Assembler, Statement, Statement) -> Result<(), Problem>;

/// Directives that store numbers, with the size of each.
const NUMBERS: [(&[&str], usize); 4] = [
    (&[".byte"], 1),
    (&[".short", ".hword", ".2byte"], 2),
    (&[".word", ".long", ".int", ".4byte"], 4),
    (&[".dword", ".quad", ".8byte"], 8),
];

#[rustfmt::skip]
const DIRECTIVES: &[(&[&str], Run)] = &[
    (&[".octa"], data::octa),
    (&[".half"], |assembler, whole, rest| data::floats(assembler, whole, rest, Float::Half)),
    (&[".float", ".single"], |assembler, whole, rest| data::floats(assembler, whole, rest, Float::Single)),
    (&[".double"], |assembler, whole, rest| data::floats(assembler, whole, rest, Float::Double)),
    (&[".ascii"], |assembler, whole, rest| data::strings(assembler, whole, rest, 1, b"")),
    (&[".asciz", ".string"], |assembler, whole, rest| data::strings(assembler, whole, rest, 1, b"\0")),
    (&[".string16"], |assembler, whole, rest| data::strings(assembler, whole, rest, 2, b"\0")),
    (&[".string32"], |assembler, whole, rest| data::strings(assembler, whole, rest, 4, b"\0")),
    (&[".string64"], |assembler, whole, rest| data::strings(assembler, whole, rest, 8, b"\0")),
    (&[".uleb128"], |assembler, whole, rest| data::leb128(assembler, whole, rest, false)),
    (&[".sleb128"], |assembler, whole, rest| data::leb128(assembler, whole, rest, true)),
    (&[".zero", ".skip", ".space"], placement::space),
    (&[".fill"], |assembler, whole, rest| placement::fill(assembler, whole, rest, 4)),
    (&[".fillq"], |assembler, whole, rest| placement::fill(assembler, whole, rest, 8)),
    (&[".align", ".balign"], |assembler, whole, rest| placement::align(assembler, whole, rest, 1)),
    (&[".balignw"], |assembler, whole, rest| placement::align(assembler, whole, rest, 2)),
    (&[".balignl"], |assembler, whole, rest| placement::align(assembler, whole, rest, 4)),
    (&[".p2align"], placement::align_to_power),
    (&[".org"], placement::org),
    (&[".scope"], naming::open_scope),
    (&[".ends", ".endscope"], naming::close_scope),
    (&[".using"], |assembler, _, rest| naming::using(assembler, rest, true)),
    (&[".unusing"], |assembler, _, rest| naming::using(assembler, rest, false)),
    (&[".enum"], naming::enumerate),
    (&[".undef"], naming::undefine),
    (&[".print", ".warning"], |_, whole, rest| Err(Problem::warning(whole.span, message(rest, "a warning")?))),
    (&[".err", ".error"], |_, whole, rest| Err(Problem::error(whole.span, message(rest, "an error")?))),
    (&[".fail"], fail),
    (&[".abort"], abort),
];

#[rustfmt::skip]
const CLRX_DIRECTIVES: &[(&[&str], Run)] = &[
    (&[".struct", ".offset"], placement::structure),
    // They only affect a printed listing.
    (&[".file", ".lflags", ".line", ".ln", ".sbttl", ".title", ".version"], |_, _, _| Ok(())),
];

fn rows(dialect: &Dialect) -> impl Iterator<Item = &'static (&'static [&'static str], Run)> {
    DIRECTIVES.iter().chain(if dialect.is_clrx { CLRX_DIRECTIVES } else { &[] })
}

pub(crate) fn names(dialect: &Dialect) -> impl Iterator<Item = &'static str> {
    rows(dialect).map(|row| row.0).chain(NUMBERS.map(|row| row.0)).flatten().copied()
}

pub(crate) fn find(dialect: &Dialect, name: &str) -> Option<Run> {
    rows(dialect).find(|(names, _)| names.contains(&name)).map(|(_, run)| *run)
}

pub(crate) fn number_size(name: &str) -> Option<usize> {
    NUMBERS.iter().find(|(names, _)| names.contains(&name)).map(|(_, size)| *size)
}

impl<'a> Statement<'a> {
    /// One to `N` arguments. Those left out are empty.
    pub(crate) fn up_to<const N: usize>(&self, whole: Statement, what: &str) -> Result<[Statement<'a>; N], Problem> {
        let arguments = self.arguments();
        if !(1..=N).contains(&arguments.len()) {
            return Err(Problem::error(whole.span, format!("expected {what}")));
        }
        Ok(std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(self.part(0..0))))
    }
}

impl Assembler<'_> {
    pub(crate) fn number_or(
        &self,
        argument: Statement,
        default: i128,
        range: RangeInclusive<i128>,
    ) -> Result<i128, Problem> {
        if argument.text.is_empty() { Ok(default) } else { self.number(argument, range) }
    }
}

fn message(string: Statement, what: &str) -> Result<String, Problem> {
    if string.text.is_empty() {
        return Ok(format!("the source asks for {what} here"));
    }
    Ok(String::from_utf8_lossy(&string.string()?).replace(char::is_control, " ").trim().to_owned())
}

fn fail(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    const LEAST_WARNING: i128 = 500;
    let code = assembler.known_number(rest)?;
    let message = format!("the source fails here with the code {code}");
    Err(if code < LEAST_WARNING { Problem::error(whole.span, message) } else { Problem::warning(whole.span, message) })
}

fn abort(assembler: &mut Assembler, whole: Statement, _: Statement) -> Result<(), Problem> {
    assembler.stop(whole.span, "the source aborts here");
    Ok(())
}
