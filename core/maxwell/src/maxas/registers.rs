//! `<REGISTER_MAPPING>`: names for registers.

use super::traced::is_word_byte;
use crate::isa::effects::{FIRST_AUTOMATIC, Place};
use crate::timing::banks::BANKS;
use opscope_model::wording::{count, quoted};
use opscope_source::{Problem, Span, Statement};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const LAST_REGISTER: u32 = 254;
const MOST_NAMES: usize = 1 << 14;
const MOST_AUTOMATIC: usize = 1 << 11;

/// What a name stands for. Names that share a register differ in their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Binding {
    pub number: usize,
    pub place: Place,
}

/// A name whose register the assembler chooses.
#[derive(Clone)]
pub struct Automatic {
    pub name: String,
    /// An index into [`Registers::pools`].
    pub pool: usize,
    pub bank: Option<Place>,
}

#[derive(Clone, Default)]
pub struct Registers {
    bindings: BTreeMap<String, Binding>,
    /// `a` for the vector that `a<0-3>` declares. A name of its own comes first.
    vectors: BTreeMap<String, Binding>,
    /// Every name, by its number.
    pub names: Vec<String>,
    /// In the order of their places.
    pub automatic: Vec<Automatic>,
    /// The registers of each `~` line. Its names get different ones, but two lines may offer the same.
    pub pools: Vec<Vec<Place>>,
}

/// A name as a line declares it.
struct Declared {
    name: String,
    /// The name without its number, if it is one of a range.
    vector: Option<String>,
    bank: Option<Place>,
    span: Span,
}

fn split<'a>(text: Statement<'a>, separator: char) -> impl Iterator<Item = Statement<'a>> {
    let mut start = 0;
    text.text.split(separator).map(move |part| {
        start += part.len() + 1;
        text.part(start - part.len() - 1..start - 1).trimmed()
    })
}

/// Reads `4` or `4-7`, and gives the width that leading zeros ask for too.
fn range(text: Statement) -> Result<(RangeInclusive<u32>, usize), Problem> {
    let (first, last) = text.text.split_once('-').unwrap_or((text.text, text.text));
    let (first, last) = (first.trim(), last.trim());
    match (first.parse(), last.parse()) {
        (Ok(low), Ok(high)) if low <= high => Ok((low..=high, first.len())),
        (Ok(_), Ok(_)) => Err(Problem::error(text.span, "a range goes from the lower number to the higher")),
        _ => Err(Problem::error(text.span, "expected a number or a range such as `4-7`")),
    }
}

fn numbers(list: Statement) -> Result<Vec<Place>, Problem> {
    let mut numbers = Vec::new();
    for item in split(list, ',') {
        let (range, _) = range(item)?;
        if *range.end() > LAST_REGISTER {
            return Err(Problem::error(item.span, format!("there are only the registers 0 to {LAST_REGISTER}")));
        }
        numbers.extend(range);
        if numbers.len() > MOST_NAMES {
            return Err(Problem::error(item.span, format!("a line can list at most {MOST_NAMES} registers")));
        }
    }
    Ok(numbers)
}

fn too_many_names(span: Span) -> Problem {
    Problem::error(
        span,
        format!("a kernel can have {MOST_NAMES} register names, and {MOST_AUTOMATIC} of them automatic"),
    )
}

/// Reads `x`, `x[2]` or `a<0-3|8-11>y[2]`.
fn declare(mut item: Statement, declared: &mut Vec<Declared>) -> Result<(), Problem> {
    let (span, mut bank) = (item.span, None);
    if let Some((name, request)) = item.text.strip_suffix(']').and_then(|text| text.rsplit_once('[')) {
        let error = || Problem::error(item.after(name.len()).span, "the banks are [0], [1], [2] and [3]");
        bank = Some(request.trim().parse().ok().filter(|bank| *bank < BANKS).ok_or_else(error)?);
        item = item.part(0..name.len()).trimmed();
    }
    let brackets = item.text.find('<').zip(item.text.find('>')).filter(|(open, close)| open < close);
    let (head, tail) = brackets.map_or((item.text, ""), |(open, close)| (&item.text[..open], &item.text[close + 1..]));
    if !head.starts_with(|c: char| !c.is_ascii_digit()) || !head.bytes().chain(tail.bytes()).all(is_word_byte) {
        return Err(Problem::error(span, "expected a name such as `tid`, `tid[2]` or `x<0-3>`"));
    }
    let Some((open, close)) = brackets else {
        declared.push(Declared { name: head.to_owned(), vector: None, bank, span });
        return Ok(());
    };
    for part in split(item.part(open + 1..close), '|') {
        let (range, width) = range(part)?;
        for number in range {
            if declared.len() == MOST_NAMES || item.text.len() > usize::from(u8::MAX) {
                return Err(too_many_names(span));
            }
            let (name, vector) = (format!("{head}{number:0width$}{tail}"), Some([head, tail].concat()));
            declared.push(Declared { name, vector, bank, span });
        }
    }
    Ok(())
}

impl Registers {
    /// Reads a line: registers, then `:`, `=` or `~`, then names. Gives a warning, if there is one.
    pub fn define(&mut self, line: Statement) -> Result<Option<Problem>, Problem> {
        let usage = "expected registers, then `:` (in order), `=` (shared) or `~` (automatic), then names";
        let at = line.text.find([':', '=', '~']).ok_or_else(|| Problem::error(line.span, usage))?;
        let (kind, list) = (line.text.as_bytes()[at], line.part(0..at).trimmed());
        let (mut numbers, mut declared) = (numbers(list)?, Vec::new());
        for item in split(line.after(at + 1), ',').filter(|item| !item.text.is_empty()) {
            declare(item, &mut declared)?;
        }
        if kind == b'~' {
            numbers = (0..=LAST_REGISTER).filter(|number| numbers.contains(number)).collect();
            self.pools.push(numbers.clone());
        }
        if kind == b'=' && numbers.len() > 1 {
            return Err(Problem::error(
                list.span,
                "`=` gives several names to one register, and this is more than one",
            ));
        }
        if let Some(extra) = declared.get(numbers.len()).filter(|_| kind != b'=') {
            let (names, registers) = (count(declared.len(), "name"), count(numbers.len(), "register"));
            return Err(Problem::error(extra.span, format!("this line has {names} for {registers}")));
        }
        let mut problem = None;
        for (index, Declared { name, vector, bank, span }) in declared.iter().enumerate() {
            if self.names.len() >= MOST_NAMES || (kind == b'~' && self.automatic.len() == MOST_AUTOMATIC) {
                return Err(too_many_names(*span));
            }
            if self.bindings.contains_key(name) {
                problem = Some(Problem::error(*span, format!("{} already names a register", quoted(name))));
                continue;
            }
            let place = match kind {
                b'~' => {
                    self.automatic.push(Automatic { name: name.clone(), pool: self.pools.len() - 1, bank: *bank });
                    FIRST_AUTOMATIC + self.automatic.len() as Place - 1
                }
                b'=' => numbers[0],
                _ => numbers[index],
            };
            let binding = self.bind(name, place);
            self.bindings.insert(name.clone(), binding);
            let is_in_row = || numbers[..index + 2].windows(2).all(|pair| pair[0] + 1 == pair[1]);
            let starts_vector = kind == b':' && place % 2 == 0 && index + 1 < declared.len() && is_in_row();
            if let Some(vector) = vector.as_ref().filter(|vector| starts_vector && self.get(vector).is_none()) {
                let binding = self.bind(vector, place);
                self.vectors.insert(vector.clone(), binding);
            }
            if kind != b'~' && bank.is_some() && problem.is_none() {
                problem = Some(Problem::warning(*span, "only an automatic register, after `~`, can ask for a bank"));
            }
        }
        Ok(problem)
    }

    fn bind(&mut self, name: &str, place: Place) -> Binding {
        self.names.push(name.to_owned());
        Binding { number: self.names.len() - 1, place }
    }

    pub fn get(&self, name: &str) -> Option<Binding> {
        self.bindings.get(name).or_else(|| self.vectors.get(name)).copied()
    }
}
