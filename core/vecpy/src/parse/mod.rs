//! Reads a kernel, and refuses what is outside the language.

mod assignment;
mod call;
mod expression;
mod lexer;
mod literal;
mod refusals;
mod signature;
mod statement;

use crate::Problem;
use crate::arithmetic::Arithmetic;
use crate::kernel::{Kernel, Operation, Role, Variable};
use crate::problem::PROBLEMS;
use lexer::{Kind, Token};
use opscope_source::Clean;
use std::collections::HashMap;

const SOURCE_BYTES: usize = 4 << 20;
const VARIABLES: usize = 4096;

type Parsed<T = ()> = Result<T, Problem>;

/// Whether some line starts a Python function.
pub fn is_python(source: &str) -> bool {
    // The page asks this of assembly at every keystroke, and the first test spares it the second.
    source.contains("def")
        && Clean::new(source).text.lines().any(|line| {
            let mut words = line.split_whitespace().skip_while(|word| *word == "async");
            words.next() == Some("def") && words.next().is_some()
        })
}

/// The kernel, unless there are errors among the problems.
pub fn parse(source: &str, is_float: bool) -> (Option<Kernel>, Vec<Problem>) {
    if source.len() > SOURCE_BYTES {
        return (None, vec![Problem::on_line(1, "the kernel is over the limit of 4 MiB")]);
    }
    let clean = Clean::new(source);
    let tokens = match lexer::tokens(&clean, source) {
        Ok(tokens) => tokens,
        Err(problem) => return (None, vec![problem]),
    };
    let kernel = Kernel { is_float, ..Kernel::default() };
    let mut parser = Parser { tokens, kernel, ..Parser::default() };
    parser.module();
    if parser.has_errors {
        return (None, parser.problems);
    }
    parser.settle_masks();
    let lines = clean.text.split('\n').take(parser.kernel.last_line as usize);
    parser.kernel.text = lines.map(|line| line.trim().to_owned()).collect();
    (Some(parser.kernel), parser.problems)
}

#[derive(Default)]
struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    at: usize,
    kernel: Kernel,
    /// `None` for a name that a line with an error may have assigned: using it is no further error.
    names: HashMap<&'a str, Option<usize>>,
    /// Each assignment's variable, and the last operation of its value.
    assigned: Vec<(usize, Operation)>,
    /// How many blocks lie between here and the function's own.
    block_depth: usize,
    expression_depth: usize,
    /// The terms that chained comparisons have repeated.
    repeated_terms: usize,
    has_docstring: bool,
    problems: Vec<Problem>,
    has_errors: bool,
    has_given_up: bool,
}

impl<'a> Parser<'a> {
    fn arithmetic(&self) -> Arithmetic {
        Arithmetic { is_float: self.kernel.is_float }
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        let end = self.tokens.len() - 1;
        self.tokens[if self.has_given_up { end } else { end.min(self.at + distance) }]
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    /// Whether the next token is this word or symbol.
    fn is(&self, text: &str) -> bool {
        matches!(self.peek().kind, Kind::Name | Kind::Symbol) && self.peek().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.at += usize::from(found);
        found
    }

    fn eat_kind(&mut self, kind: Kind) -> bool {
        let found = self.peek().kind == kind;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed {
        if self.eat(text) { Ok(()) } else { Err(refusals::unexpected(self.peek(), &format!("`{text}`"))) }
    }

    fn name(&mut self, expected: &str) -> Parsed<Token<'a>> {
        let token = self.peek();
        if token.kind != Kind::Name || refusals::is_keyword(token.text) {
            return Err(refusals::unexpected(token, expected));
        }
        Ok(self.advance())
    }

    /// Past the limit, warnings are left out and an error ends the reading.
    fn report(&mut self, problem: Problem) {
        let is_error = problem.is_error();
        self.has_errors |= is_error;
        if self.problems.len() < PROBLEMS {
            self.problems.push(problem);
        } else if is_error && !self.has_given_up {
            self.problems.push(problem.with_note("there are over 100 problems, so the rest is not checked"));
            self.has_given_up = true;
        }
    }

    fn add_variable(&mut self, name: Token, role: Role, is_mask: bool) -> Parsed<usize> {
        let variables = &mut self.kernel.variables;
        if variables.len() >= VARIABLES {
            return Err(name.problem("the kernel is over the limit of 4,096 variables"));
        }
        let prefix = if role == Role::Temporary { "new_" } else { "" };
        let (name, line) = (format!("{prefix}{}", name.text), name.line);
        variables.push(Variable { name, role, is_mask, is_read: false, is_written: false, line });
        Ok(variables.len() - 1)
    }

    /// A variable that starts as a mask but is also given a number holds numbers, and so do its copies.
    fn settle_masks(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &(variable, operation) in &self.assigned {
                if self.kernel.variables[variable].is_mask && !self.kernel.gives_mask(operation) {
                    self.kernel.variables[variable].is_mask = false;
                    has_changed = true;
                }
            }
        }
    }
}
