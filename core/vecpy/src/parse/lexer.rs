//! Python's tokens, with indentation turned into tokens too.

use crate::Problem;
use opscope_model::limits;
use opscope_source::Clean;

const TOKENS: usize = 200_000;

/// Longer ones come first.
const SYMBOLS: &str = "**= //= <<= >>= ** // << >> <= >= == != += -= *= /= %= &= |= ^= @= -> := && ||";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    String,
    Symbol,
    Newline,
    Indent,
    Dedent,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    pub line: u32,
}

impl Token<'_> {
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::on_line(self.line, message).at(self.start..self.start + self.text.len())
    }
}

/// The last token is [`Kind::End`].
pub fn tokens<'a>(clean: &'a Clean, original: &'a str) -> Result<Vec<Token<'a>>, Problem> {
    let mut lexer =
        Lexer { clean, original, at: 0, line: 1, tokens: Vec::new(), indents: Vec::new(), brackets: Vec::new() };
    while lexer.at < clean.text.len() {
        lexer.next()?;
    }
    lexer.finish()
}

struct Lexer<'a> {
    clean: &'a Clean,
    original: &'a str,
    at: usize,
    line: u32,
    tokens: Vec<Token<'a>>,
    indents: Vec<&'a str>,
    brackets: Vec<Token<'a>>,
}

fn is_name_part(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

fn length_while(text: &str, holds: fn(char) -> bool) -> usize {
    text.find(|c| !holds(c)).unwrap_or(text.len())
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.clean.text[self.at..]
    }

    fn token(&self, kind: Kind, length: usize) -> Token<'a> {
        Token { kind, text: &self.rest()[..length], start: self.at, line: self.line }
    }

    fn skip(&mut self, length: usize) {
        self.line += self.rest()[..length].matches('\n').count() as u32;
        self.at += length;
    }

    fn is_in_statement(&self) -> bool {
        self.tokens.last().is_some_and(|token| token.kind != Kind::Newline)
    }

    fn next(&mut self) -> Result<(), Problem> {
        let rest = self.rest();
        let line_length = || length_while(rest, |c| c != '\n');
        match rest.as_bytes()[0] {
            b' ' | b'\t' => self.skip(1),
            b'#' => self.skip(line_length()),
            b'\n' => {
                if self.brackets.is_empty() && self.is_in_statement() {
                    self.tokens.push(self.token(Kind::Newline, 0));
                }
                self.skip(1);
            }
            b'\\' if rest[1..].trim_start_matches(' ').starts_with('\n') => self.skip(line_length() + 1),
            _ => {
                let token = self.read()?;
                if self.tokens.len() >= TOKENS {
                    return Err(token.problem("the kernel is over the limit of 200,000 tokens"));
                }
                if !self.is_in_statement() {
                    self.indent(token)?;
                }
                self.match_bracket(token)?;
                self.tokens.push(token);
                self.skip(token.text.len());
            }
        }
        Ok(())
    }

    fn read(&self) -> Result<Token<'a>, Problem> {
        let rest = self.rest();
        let word = length_while(rest, is_name_part);
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            Ok(self.token(Kind::Number, number_length(rest)))
        } else if rest[word..].starts_with(['"', '\'']) && matches!(&rest[..word], "" | "r" | "R" | "u" | "U") {
            self.string(word)
        } else if word > 0 {
            Ok(self.token(Kind::Name, word))
        } else {
            let symbol = SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol));
            Ok(self.token(Kind::Symbol, symbol.map_or(rest.chars().next().map_or(0, char::len_utf8), str::len)))
        }
    }

    /// Whether the user typed an ASCII character here. A typographic quote within plain ones ends no string.
    fn is_plain(&self, offset: usize) -> bool {
        self.original.as_bytes().get(self.clean.original(self.at + offset)).is_some_and(u8::is_ascii)
    }

    fn string(&self, prefix: usize) -> Result<Token<'a>, Problem> {
        let rest = self.rest();
        let opening = &rest[prefix..];
        let quote = &opening[..if opening.starts_with("\"\"\"") || opening.starts_with("'''") { 3 } else { 1 }];
        let is_plain = self.is_plain(prefix);
        let mut characters = rest.char_indices().skip(prefix + quote.len());
        while let Some((at, c)) = characters.next() {
            match c {
                '\\' => drop(characters.next()),
                '\n' if quote.len() == 1 => break,
                _ if rest[at..].starts_with(quote) && (!is_plain || self.is_plain(at)) => {
                    return Ok(self.token(Kind::String, at + quote.len()));
                }
                _ => {}
            }
        }
        Err(self.token(Kind::String, prefix + quote.len()).problem("this string never ends"))
    }

    /// The first statement sets the margin, so that a function copied out of a class is read too.
    fn indent(&mut self, first: Token<'a>) -> Result<(), Problem> {
        let before = &self.clean.text[..self.at];
        let indent = before.rsplit('\n').next().unwrap_or_default();
        while self.indents.len() > 1 && self.indents.last().is_some_and(|last| last.len() > indent.len()) {
            self.indents.pop();
            self.tokens.push(Token { kind: Kind::Dedent, ..first });
        }
        match self.indents.last() {
            None => self.indents.push(indent),
            Some(last) if *last == indent => {}
            Some(last) if indent.starts_with(last) && !self.is_in_statement() => {
                if self.indents.len() > limits::NESTING {
                    return Err(first.problem(limits::NESTED_TOO_DEEP));
                }
                self.indents.push(indent);
                self.tokens.push(Token { kind: Kind::Indent, ..first });
            }
            Some(_) => {
                let problem = first.problem("the indentation of this line matches no block around it");
                return Err(problem.with_note("a tab is not the same as any number of spaces"));
            }
        }
        Ok(())
    }

    fn match_bracket(&mut self, token: Token<'a>) -> Result<(), Problem> {
        let opening = match token.text {
            "(" | "[" | "{" if self.brackets.len() >= limits::NESTING => {
                return Err(token.problem(limits::NESTED_TOO_DEEP));
            }
            "(" | "[" | "{" => {
                self.brackets.push(token);
                return Ok(());
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => return Ok(()),
        };
        match self.brackets.pop() {
            Some(open) if open.text == opening => Ok(()),
            _ => Err(token.problem(format!("this `{}` has no `{opening}` to close", token.text))),
        }
    }

    fn finish(mut self) -> Result<Vec<Token<'a>>, Problem> {
        if let Some(open) = self.brackets.last() {
            return Err(open.problem(format!("this `{}` is never closed", open.text)));
        }
        if self.is_in_statement() {
            self.tokens.push(self.token(Kind::Newline, 0));
        }
        let end = self.tokens.last().copied().unwrap_or(Token { kind: Kind::End, text: "", start: 0, line: 1 });
        self.tokens.extend(self.indents.iter().skip(1).map(|_| Token { kind: Kind::Dedent, ..end }));
        self.tokens.push(Token { kind: Kind::End, ..end });
        Ok(self.tokens)
    }
}

/// Takes in any letters that follow, so that `2x` is one bad number.
fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let is_part = |(at, c): &(usize, char)| {
        is_name_part(*c) || *c == '.' || (matches!(c, '+' | '-') && !is_hex && text[..*at].ends_with(['e', 'E']))
    };
    text.char_indices().find(|each| !is_part(each)).map_or(text.len(), |(at, _)| at)
}
