//! The file around the kernel, and the `def` line.

use super::lexer::Kind;
use super::{Parsed, Parser, literal, refusals};
use crate::Problem;
use crate::kernel::{Lines, Role};
use opscope_model::wording::{did_you_mean, quoted};

/// Eight elements of this stride are still within reach of a 32-bit byte offset.
const LARGEST_STRIDE: f64 = 16_777_216.0;

impl Parser<'_> {
    pub(super) fn module(&mut self) {
        while self.peek().kind != Kind::End {
            let start = self.at;
            if let Err(problem) = self.top_level() {
                self.report(problem);
                self.skip_line(start);
                self.skip_block();
            }
        }
        if self.kernel.name.is_empty() && !self.has_errors {
            self.report(self.peek().problem("there is no function here; a kernel starts with `def`"));
        }
    }

    fn top_level(&mut self) -> Parsed {
        let token = self.peek();
        if self.is("import") || self.is("from") {
            self.skip_line(self.at);
            Ok(())
        } else if token.kind == Kind::String {
            self.strings();
            self.end_of_line()
        } else if self.is("def") && self.kernel.name.is_empty() {
            self.function();
            Ok(())
        } else if self.is("def") {
            Err(refusals::outside(token, "a second function", "put each kernel in a file of its own"))
        } else if self.is("@") {
            Err(refusals::outside(token, "a decorator", "take this line out"))
        } else {
            let advice = "the file holds one function, and may have imports and comments";
            Err(refusals::outside(token, "a statement beside the function", advice))
        }
    }

    fn skip_block(&mut self) {
        let mut depth = 0;
        while self.peek().kind == Kind::Indent || (depth > 0 && self.peek().kind != Kind::End) {
            match self.advance().kind {
                Kind::Indent => depth += 1,
                Kind::Dedent => depth -= 1,
                _ => {}
            }
        }
    }

    fn function(&mut self) {
        let start = self.at;
        let signature = self.signature();
        self.kernel.body = self.body_after(start, signature);
        let last = self.tokens[..self.at].iter().rfind(|token| token.kind == Kind::Newline);
        self.kernel.last_line = last.map_or(0, |token| token.line);
    }

    fn signature(&mut self) -> Parsed {
        let first = self.advance().line;
        let name = self.name("the kernel's name")?;
        self.kernel.name = name.text.to_owned();
        self.expect("(")?;
        while !self.is(")") {
            self.argument()?;
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")")?;
        if self.eat("->") {
            self.expect("None")?;
        }
        self.kernel.signature = Lines { first, last: self.peek().line };
        self.expect(":")?;
        if !self.kernel.variables.iter().any(|variable| matches!(variable.role, Role::Plain | Role::Fuse)) {
            self.report(name.problem("a kernel needs at least one plain argument or fuse"));
        }
        Ok(())
    }

    fn argument(&mut self) -> Parsed {
        let name = self.name("the name of an argument")?;
        let role = if self.eat(":") { self.annotation()? } else { Role::Plain };
        if self.is("=") {
            return Err(refusals::outside(self.peek(), "a default value", "the caller gives every argument"));
        }
        let variable = self.add_variable(name, role, false)?;
        match self.names.insert(name.text, Some(variable)).flatten() {
            Some(_) => Err(name.problem(format!("there are two arguments named {}", quoted(name.text)))),
            None => Ok(()),
        }
    }

    fn annotation(&mut self) -> Parsed<Role> {
        let token = self.peek();
        let unknown = |word: &str| -> Problem {
            let problem = token.problem("an argument's annotation is `'uniform'`, `'fuse'` or a stride such as `5`");
            let quoted_word = format!("'{word}'");
            let advice = did_you_mean(&quoted_word, ["'uniform'", "'fuse'"]);
            problem.with_note(advice.unwrap_or("the type of the numbers is an option of the compiler".to_owned()))
        };
        match token.kind {
            Kind::String => match self.strings().as_str() {
                "uniform" => Ok(Role::Uniform),
                "fuse" => Ok(Role::Fuse),
                other => Err(unknown(other)),
            },
            Kind::Number => match literal::number(self.advance())? {
                1.0 => Ok(Role::Plain),
                stride @ 2.0..=LARGEST_STRIDE if stride.fract() == 0.0 => Ok(Role::Strided(stride as u32)),
                _ => Err(token.problem("a stride is a whole number from 1 to 16777216")),
            },
            _ => Err(unknown(token.text)),
        }
    }
}
