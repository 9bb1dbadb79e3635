//! A pseudo-op as it was written, and the kinds of argument that the formats take.

use opscope_model::wording::{count, did_you_mean, list, quoted, signed_hex};
use opscope_source::{Assembler, Problem, Statement};
use std::ops::RangeInclusive;

/// Longer lists of choices are left out of an error.
const CHOICES_LISTED: usize = 8;

pub struct PseudoOp<'a> {
    /// In lower case, with its dot.
    pub name: &'a str,
    pub whole: Statement<'a>,
    pub rest: Statement<'a>,
}

impl<'a> PseudoOp<'a> {
    /// An error whose message starts with the pseudo-op's name.
    pub fn error(&self, predicate: &str) -> Problem {
        Problem::error(self.whole.span, format!("`{}` {predicate}", self.name))
    }

    /// An error unless `holds`.
    pub fn require(&self, holds: bool, predicate: &str) -> Result<(), Problem> {
        if holds { Ok(()) } else { Err(self.error(predicate)) }
    }

    pub fn arguments(&self, allowed: RangeInclusive<usize>) -> Result<Vec<Statement<'a>>, Problem> {
        let arguments = self.rest.arguments();
        if allowed.contains(&arguments.len()) {
            return Ok(arguments);
        }
        Err(self.error(&match (*allowed.start(), *allowed.end()) {
            (_, 0) => "takes no arguments".to_owned(),
            (least, most) if least == most => format!("takes {}", count(most, "argument")),
            (least, most) => format!("takes from {least} to {most} arguments"),
        }))
    }

    pub fn exactly<const N: usize>(&self) -> Result<[Statement<'a>; N], Problem> {
        let arguments = self.arguments(N..=N)?;
        Ok(std::array::from_fn(|index| arguments[index]))
    }

    /// Its only argument, as a 32-bit number.
    pub fn word(&self, assembler: &mut Assembler) -> Result<u64, Problem> {
        bits(assembler, self.exactly::<1>()?[0], 32)
    }

    /// Its only argument, as a string.
    pub fn string(&self) -> Result<Vec<u8>, Problem> {
        self.exactly::<1>()?[0].string()
    }

    /// Gives a number to the symbol that is its only argument.
    pub fn assign(&self, assembler: &mut Assembler, number: u64) -> Result<(), Problem> {
        let [symbol] = self.exactly()?;
        assembler.assign_number(symbol, number.into())
    }

    /// Its arguments as 32-bit numbers.
    pub fn words(&self, assembler: &mut Assembler, allowed: RangeInclusive<usize>) -> Result<Vec<u64>, Problem> {
        self.arguments(allowed)?.iter().map(|argument| bits(assembler, *argument, 32)).collect()
    }

    /// Puts its arguments into the current section as 32-bit numbers.
    pub fn emit_words(&self, assembler: &mut Assembler, allowed: RangeInclusive<usize>) -> Result<(), Problem> {
        let bytes = crate::elf::words(&self.words(assembler, allowed)?);
        assembler.emit_data(self.whole.span, &bytes, 1);
        Ok(())
    }
}

/// A number of `width` bits. As with clrxasm, a wider one is cut with a warning.
pub fn bits(assembler: &mut Assembler, argument: Statement, width: u8) -> Result<u64, Problem> {
    let (number, end) = (assembler.value(argument)?.number, 1_i128 << width);
    let kept = number.rem_euclid(end);
    if !(-end / 2..end).contains(&number) {
        let message = format!("{} does not fit in {width} bits, and is cut to {kept:#x}", signed_hex(number));
        assembler.report(Problem::warning(argument.span, message));
    }
    Ok(kept as u64)
}

pub fn name<'a>(argument: Statement<'a>, what: &str) -> Result<&'a str, Problem> {
    let (name, rest) = argument.split_name();
    if name.text.is_empty() || !rest.text.is_empty() {
        return Err(Problem::error(argument.span, format!("expected the name of {what}")));
    }
    Ok(name.text)
}

/// A name, or a string for one that cannot be spelled so.
pub fn name_or_string(argument: Statement, what: &str) -> Result<String, Problem> {
    if !argument.text.starts_with('"') {
        return name(argument, what).map(str::to_owned);
    }
    let text = String::from_utf8(argument.string()?).ok().filter(|text| !text.is_empty() && !text.contains('\0'));
    text.ok_or_else(|| Problem::error(argument.span, format!("this string cannot be the name of {what}")))
}

/// The error for a word that is none of the `choices`. `what` comes with its article.
pub fn unknown(word: Statement, what: &str, choices: &[&str]) -> Problem {
    let message = match word.text {
        "" => format!("expected {what}"),
        text => format!("{} is not {what}", quoted(text)),
    };
    let all = (choices.len() <= CHOICES_LISTED).then(|| format!("write {}", list(choices, "or")));
    Problem::error(word.span, message).with_notes(did_you_mean(word.text, choices.iter().copied()).or(all))
}

/// The index of a word among `choices`, in any letter case.
pub fn choice(word: Statement, what: &str, choices: &[&str]) -> Result<usize, Problem> {
    choices.iter().position(|each| each.eq_ignore_ascii_case(word.text)).ok_or_else(|| unknown(word, what, choices))
}
