//! Blocks, `if`, `while`, `return` and the docstring.

use super::lexer::Kind;
use super::{Parsed, Parser, refusals};
use crate::kernel::{Arm, Lines, Otherwise, Statement};
use opscope_model::wording::quoted;

impl Parser<'_> {
    /// Moves past the line that starts at a token. Whatever it may have assigned counts as known.
    pub(super) fn skip_line(&mut self, start: usize) {
        self.at = start;
        while !matches!(self.peek().kind, Kind::Newline | Kind::Indent | Kind::End) {
            let token = self.advance();
            if self.has_errors && token.kind == Kind::Name {
                self.names.entry(token.text).or_insert(None);
            }
        }
        self.eat_kind(Kind::Newline);
    }

    pub(super) fn end_of_line(&mut self) -> Parsed {
        if self.eat_kind(Kind::Newline) {
            Ok(())
        } else {
            Err(refusals::unexpected(self.peek(), "the end of the line"))
        }
    }

    /// The block after a header that starts at a token. After a bad header, its errors are still reported.
    pub(super) fn body_after(&mut self, start: usize, header: Parsed) -> Vec<Statement> {
        let mut body = Vec::new();
        let read = header.and_then(|()| {
            let end = self.peek();
            if !self.eat_kind(Kind::Newline) {
                self.simple_statements(&mut body)
            } else if self.peek().kind == Kind::Indent {
                Ok(())
            } else {
                Err(end.problem("an indented block must follow this line"))
            }
        });
        if let Err(problem) = read {
            self.report(problem);
            self.skip_line(start);
        }
        if body.is_empty() && self.eat_kind(Kind::Indent) {
            while !self.eat_kind(Kind::Dedent) && self.peek().kind != Kind::End {
                self.statement(&mut body);
            }
        }
        body
    }

    fn inner_body(&mut self, start: usize, header: Parsed) -> Vec<Statement> {
        self.block_depth += 1;
        let body = self.body_after(start, header);
        self.block_depth -= 1;
        body
    }

    fn statement(&mut self, body: &mut Vec<Statement>) {
        let (start, token) = (self.at, self.peek());
        if self.is("if") {
            let mut arms = vec![self.arm()];
            while self.is("elif") {
                arms.push(self.arm());
            }
            body.push(Statement::If(arms, self.otherwise()));
        } else if self.is("while") {
            body.push(Statement::While(self.arm()));
            let token = self.peek();
            if self.is("else") {
                let problem = token.problem("the `else` of a `while` never runs in a kernel");
                self.report(problem.with_note("to run it, put its lines after the loop").warning());
                self.otherwise();
            }
        } else if token.kind == Kind::Indent {
            self.inner_body(start, Err(token.problem("this line is indented, but no block starts here")));
        } else if let Err(problem) = self.simple_statements(body) {
            self.inner_body(start, Err(problem));
        }
    }

    fn arm(&mut self) -> Arm {
        let (start, first) = (self.at, self.advance().line);
        let mut condition = Vec::new();
        let header = self.expression().and_then(|terms| {
            condition = terms;
            self.expect(":")
        });
        let lines = Lines { first, last: self.peek().line };
        Arm { condition, lines, body: self.inner_body(start, header) }
    }

    fn otherwise(&mut self) -> Option<Otherwise> {
        let (start, line) = (self.at, self.peek().line);
        self.eat("else").then(|| {
            let header = self.expect(":");
            Otherwise { body: self.inner_body(start, header), line }
        })
    }

    fn simple_statements(&mut self, body: &mut Vec<Statement>) -> Parsed {
        loop {
            if self.is("return") {
                self.return_statement()?;
            } else if self.peek().kind == Kind::String {
                self.docstring()?;
            } else {
                self.assignment(body)?;
            }
            if !self.eat(";") || self.peek().kind == Kind::Newline {
                return self.end_of_line();
            }
        }
    }

    fn docstring(&mut self) -> Parsed {
        if self.block_depth > 0 || self.has_docstring {
            let advice = "a kernel has one docstring, outside every `if` and `while`; a comment starts with `#`";
            return Err(refusals::outside(self.peek(), "this string", advice));
        }
        self.has_docstring = true;
        self.kernel.doc = self.strings().trim().lines().map(str::trim).collect::<Vec<_>>().join("\n");
        Ok(())
    }

    fn return_statement(&mut self) -> Parsed {
        let keyword = self.advance();
        if self.block_depth > 0 {
            return Err(refusals::outside(keyword, "`return` within `if` or `while`", "put the rest under an `else`"));
        }
        let advice = "a kernel gives its results by assigning to arguments, and `return` only lists them";
        self.list(&mut |parser| {
            let name = parser.peek();
            let is_lone = matches!(parser.ahead(1).text, "," | ")" | ";" | "");
            if name.kind != Kind::Name || !is_lone {
                return Err(name.problem("`return` takes the names of arguments").with_note(advice));
            }
            parser.advance();
            match parser.names.get(name.text) {
                Some(None) => Ok(()),
                Some(&Some(variable)) if parser.kernel.variables[variable].role.is_argument() => Ok(()),
                _ => Err(name.problem(format!("{} is not an argument", quoted(name.text))).with_note(advice)),
            }
        })?;
        let next = self.ahead(1);
        if self.peek().kind == Kind::Newline && !matches!(next.kind, Kind::Dedent | Kind::End) {
            self.report(next.problem("`return` does not end a kernel, so this line still runs").warning());
        }
        Ok(())
    }
}
