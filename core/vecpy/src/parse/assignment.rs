//! Assignments. One with several targets becomes single ones, through temporaries.

use super::lexer::{Kind, Token};
use super::{Parsed, Parser, expression, refusals};
use crate::kernel::{Assignment, Lines, Operation, Role, Statement, Term};
use opscope_model::wording::{count, quoted};

struct Target<'a> {
    name: Token<'a>,
    index: Option<Vec<Term>>,
}

impl<'a> Parser<'a> {
    /// The tokens from here to the end of the statement or of the brackets around here, without those in brackets.
    fn outer_tokens(&self, from: usize) -> impl Iterator<Item = &Token<'a>> {
        let mut depth = 0;
        let with_depth = self.tokens[from..].iter().map(move |token| {
            depth +=
                i32::from(matches!(token.text, "(" | "[" | "{")) - i32::from(matches!(token.text, ")" | "]" | "}"));
            (token, depth)
        });
        let statement = with_depth.take_while(|(token, depth)| *depth >= 0 && !matches!(token.text, ";" | ""));
        statement.filter(|(_, depth)| *depth == 0).map(|(token, _)| token)
    }

    /// Reads items with commas between them, and perhaps brackets around them. Says whether they are a tuple.
    pub(super) fn list(&mut self, item: &mut dyn FnMut(&mut Self) -> Parsed) -> Parsed<bool> {
        let is_whole = || self.outer_tokens(self.at).nth(1).is_none_or(|after| after.text == "=");
        let is_bracketed = self.is("(") && is_whole() && self.eat("(");
        let mut is_tuple = false;
        item(self)?;
        while self.eat(",") {
            is_tuple = true;
            if matches!(self.peek().text, ")" | "=" | ";" | "") {
                break;
            }
            item(self)?;
        }
        if is_bracketed {
            self.expect(")")?;
        }
        Ok(is_tuple)
    }

    pub(super) fn assignment(&mut self, body: &mut Vec<Statement>) -> Parsed {
        let first = self.peek();
        let is_keyword = first.kind == Kind::Name && refusals::is_keyword(first.text) && first.text != "not";
        if is_keyword {
            return Err(refusals::unexpected(first, "a statement"));
        }
        let signs = self.outer_tokens(self.at).filter(|token| token.text == "=").count();
        if signs == 0 {
            return self.update(body);
        }
        let mut groups = Vec::new();
        for _ in 0..signs {
            let mut targets = Vec::new();
            let is_tuple = self.list(&mut |parser| parser.target().map(|target| targets.push(target)))?;
            groups.push((targets, is_tuple, self.peek()));
            self.expect("=")?;
        }
        let mut values = Vec::new();
        let is_tuple = self.list(&mut |parser| parser.expression().map(|value| values.push(value)))?;
        let lines = Lines { first: first.line, last: self.peek().line };
        for (targets, wants_tuple, sign) in &groups {
            if targets.len() != values.len() {
                let (targets, values) = (count(targets.len(), "target"), count(values.len(), "value"));
                return Err(sign.problem(format!("this assignment has {targets} but {values}")));
            } else if *wants_tuple != is_tuple {
                return Err(sign.problem("only one side of this assignment is a tuple"));
            }
        }
        let (first_targets, ..) = &groups[0];
        if groups.len() > 1 || self.reads_earlier_target(first_targets, &values) {
            for (target, value) in first_targets.iter().zip(&mut values) {
                self.hold(target.name, value, lines, body)?;
            }
        }
        for (targets, ..) in groups {
            for (target, value) in targets.into_iter().zip(&values) {
                self.assign(target, value.clone(), lines, body)?;
            }
        }
        Ok(())
    }

    fn reads_earlier_target(&self, targets: &[Target], values: &[Vec<Term>]) -> bool {
        let mut written = crate::liveness::Variables::default();
        targets.iter().zip(values).any(|(target, value)| {
            let reads = value.iter().any(|term| {
                matches!(term.operation, Operation::Variable(read) | Operation::Element(read) if written.contains(read))
            });
            if let Some(&Some(variable)) = self.names.get(target.name.text) {
                written.insert(variable);
            }
            reads
        })
    }

    /// Computes a value into a temporary, and leaves the temporary in its place.
    fn hold(&mut self, name: Token, value: &mut Vec<Term>, lines: Lines, body: &mut Vec<Statement>) -> Parsed {
        if expression::constant(value).is_none() {
            let variable = self.add_variable(name, Role::Temporary, self.is_mask(value))?;
            self.kernel.variables[variable].is_read = true;
            let read = vec![Term { operation: Operation::Variable(variable), line: lines.first }];
            self.push_assignment(
                Assignment { variable, index: None, value: std::mem::replace(value, read), lines },
                body,
            );
        }
        Ok(())
    }

    /// `a += e` and the like.
    fn update(&mut self, body: &mut Vec<Statement>) -> Parsed {
        let (start, first) = (self.at, self.peek());
        let mut value = self.expression()?;
        let sign = self.peek();
        if !sign.text.strip_suffix('=').is_some_and(expression::is_arithmetic) {
            return Err(match sign.text {
                ";" | "" => refusals::outside(first, "a value that is not assigned", refusals::STATEMENTS),
                _ => refusals::unexpected(sign, "`=`"),
            });
        }
        self.at = start;
        let target = self.target()?;
        self.expect(sign.text)?;
        let right = value.len();
        value.extend(self.expression()?);
        self.operator(Token { text: &sign.text[..sign.text.len() - 1], ..sign }, right, &mut value)?;
        self.assign(target, value, Lines { first: first.line, last: self.peek().line }, body)
    }

    fn target(&mut self) -> Parsed<Target<'a>> {
        let name = self.name("a variable to assign to")?;
        let mut index = None;
        if self.is("[") {
            self.subscript(name, index.insert(Vec::new()))?;
        }
        Ok(Target { name, index })
    }

    fn assign(&mut self, target: Target<'a>, value: Vec<Term>, lines: Lines, body: &mut Vec<Statement>) -> Parsed {
        let Target { name, index } = target;
        let variable = match self.names.get(name.text) {
            Some(&Some(variable)) => variable,
            Some(None) => return Ok(()),
            None => self.add_variable(name, Role::Local, self.is_mask(&value))?,
        };
        self.names.insert(name.text, Some(variable));
        match self.kernel.variables[variable].role {
            Role::Uniform => {
                return Err(name.problem(format!("{} is a uniform, which is read-only", quoted(name.text))));
            }
            Role::Strided(_) if index.is_none() => return Err(expression::needs_index(name)),
            _ => self.push_assignment(Assignment { variable, index, value, lines }, body),
        }
        Ok(())
    }

    fn push_assignment(&mut self, assignment: Assignment, body: &mut Vec<Statement>) {
        self.kernel.variables[assignment.variable].is_written = true;
        self.assigned.extend(assignment.value.last().map(|term| (assignment.variable, term.operation)));
        body.push(Statement::Assign(assignment));
    }
}
