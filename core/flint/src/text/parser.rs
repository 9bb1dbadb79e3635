//! Reads a program, and ties each name to what it stands for.

use super::SETTINGS;
use super::scanner::Scanner;
use crate::error::{MOST_ERRORS, verdict};
use crate::ir::{Parameter, Program};
use crate::{Error, validate};
use opscope_model::limits::{INPUT_BYTES, INPUT_TOO_LARGE};
use opscope_model::wording::{did_you_mean, quoted};
use std::collections::BTreeMap;

/// Looking for a likely slip takes a pass over all names, so only the first errors get one.
const MOST_SUGGESTIONS: usize = 10;

pub struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub program: Program,
    /// By name with its sigil, an index into the buffers, the blocks or `variables`.
    names: BTreeMap<String, usize>,
    pub variables: Vec<Parameter>,
    /// The block that statements go to.
    pub block: Option<usize>,
    pub is_terminated: bool,
    /// Whether this is the first reading, which only finds the blocks so that a jump can name a later one.
    pub is_scouting: bool,
    pub errors: Vec<Error>,
}

/// Reads and validates a program.
pub fn parse(text: &str) -> Result<Program, Vec<Error>> {
    if text.len() > INPUT_BYTES {
        return Err(vec![Error::new(0, INPUT_TOO_LARGE)]);
    }
    let mut blocks = Parser::read(text, None).names;
    blocks.retain(|name, _| name.starts_with('.'));
    let Parser { program, mut errors, .. } = Parser::read(text, Some(blocks));
    for (setting, _) in SETTINGS.iter().zip(program.header_lines).filter(|(_, line)| *line == 0) {
        let example = super::print(&Program::new([8, 1, 1])).text;
        let example = example.lines().find(|line| line.contains(setting)).unwrap_or_default();
        errors.push(
            Error::new(1, format!("the header lacks `.{setting}`")).noting(format!("add a line such as `{example}`")),
        );
    }
    verdict(errors)?;
    validate(&program)?;
    Ok(program)
}

impl<'a> Parser<'a> {
    fn read(text: &'a str, blocks: Option<BTreeMap<String, usize>>) -> Parser<'a> {
        let mut parser = Parser {
            scanner: Scanner::new(text),
            program: Program::new([1; 3]),
            is_scouting: blocks.is_none(),
            names: blocks.unwrap_or_default(),
            variables: Vec::new(),
            block: None,
            is_terminated: false,
            errors: Vec::new(),
        };
        while !parser.scanner.rest().is_empty() && parser.errors.len() <= MOST_ERRORS {
            let start = parser.scanner;
            if let Err(error) = parser.item() {
                parser.scanner = start;
                parser.errors.push(parser.scanner.recover(error));
            }
        }
        parser
    }

    fn item(&mut self) -> Result<(), Error> {
        match self.scanner.rest().chars().next() {
            Some(';') => self.setting(),
            Some('@') => self.buffer(),
            Some('%') => self.variable(),
            Some('.') => self.label(),
            _ => self.statement(),
        }
    }

    /// Takes a name and its sigil.
    pub fn name(&mut self, sigil: &str) -> Result<String, Error> {
        self.scanner.expect(sigil)?;
        match self.scanner.peek_word() {
            name if name.is_empty() || name.starts_with(|first: char| first.is_ascii_digit()) => {
                Err(self.scanner.expected("a name").noting("it has letters, digits and `_`, and starts with no digit"))
            }
            _ => Ok([sigil, self.scanner.word()].concat()),
        }
    }

    /// Takes a new name, and gives it without its sigil.
    pub fn declare(&mut self, sigil: &str, index: usize) -> Result<String, Error> {
        let start = self.scanner;
        let name = self.name(sigil)?;
        if *self.names.entry(name.clone()).or_insert(index) != index {
            let error = self.scanner.error_since(start, format!("{} is declared twice", quoted(&name)));
            self.errors.push(error.noting("give one of them another name"));
        }
        Ok(name[1..].to_owned())
    }

    /// Takes a name that is declared.
    pub fn refer(&mut self, sigil: &str) -> Result<usize, Error> {
        let start = self.scanner;
        let name = self.name(sigil)?;
        let kind = match sigil {
            "." if self.is_scouting => return Ok(0),
            "." => "block",
            "@" => "buffer",
            _ => "register or flag",
        };
        self.names.get(&name).copied().ok_or_else(|| {
            let mut error = self.scanner.error_since(start, format!("there is no {kind} {}", quoted(&name)));
            if self.errors.len() < MOST_SUGGESTIONS {
                let others = self.names.keys().filter(|other| other.starts_with(sigil));
                error.notes.extend(did_you_mean(&name, others.map(String::as_str)));
            }
            error
        })
    }

    /// Takes items with commas between them, and the closing bracket.
    pub fn list(&mut self, closing: &str, item: &mut dyn FnMut(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        while !self.scanner.eat(closing) {
            item(self)?;
            if !self.scanner.eat(",") {
                return self.scanner.expect(closing);
            }
        }
        Ok(())
    }
}
