//! A macro's parameters, and the arguments of a call.

use super::substitution::Bindings;
use crate::lexer::{is_name_byte, string_length};
use crate::pass::Pass;
use crate::{ExpressionError, Problem, Statement};
use opscope_model::wording::quoted;

const MOST_PARAMETERS: usize = 256;

pub(super) struct Parameter {
    name: String,
    default: String,
    is_required: bool,
    /// Whether it takes all the arguments that are left.
    takes_rest: bool,
}

fn after_comma(text: Statement) -> Statement {
    text.after(usize::from(text.text.starts_with(',')))
}

/// Whether spaces between these two bytes end an argument, to CLRX.
pub(super) fn clrx_splits(before: u8, after: u8) -> bool {
    let is_operand = |byte: u8| is_name_byte(byte) || b"\"%()*-[\\]{}".contains(&byte);
    is_operand(before) == is_operand(after) && (is_operand(before) || before != after)
}

/// Whether spaces between these two bytes end an argument, to LLVM.
fn llvm_splits(before: u8, after: u8) -> bool {
    ![before, after].iter().any(|byte| b"+-~/*=|^&!<>".contains(byte))
}

/// The text between `.altmacro`'s quotes, in which `!` takes the next character as it is, and the length with them.
fn alternate_string(text: &str) -> Option<(String, usize)> {
    let (mut characters, mut value) = (text.char_indices(), String::new());
    let closer = characters.next().map(|(_, opener)| if opener == '<' { '>' } else { opener })?;
    loop {
        match characters.next()? {
            (at, character) if character == closer => return Some((value, at + 1)),
            (_, '!') => value.push(characters.next()?.1),
            (_, character) => value.push(character),
        }
    }
}

impl Pass<'_, '_, '_> {
    /// Reads one argument, and gives what follows it, which starts with the comma if there is one.
    fn argument<'a>(&self, text: Statement<'a>) -> Result<(String, Statement<'a>), Problem> {
        let (bytes, is_alternate) = (text.text.as_bytes(), self.macros.is_alternate);
        let unclosed = || Problem::error(text.span, "this quotation is not closed");
        let (value, length) = match bytes {
            [b'\\', b'%', ..] => self.evaluated(text, 2)?,
            [b'%', ..] if is_alternate => self.evaluated(text, 1)?,
            [b'<' | b'\'' | b'"', ..] if is_alternate => alternate_string(text.text).ok_or_else(unclosed)?,
            [b'"', ..] => {
                let length = string_length(bytes);
                (text.text[1..length].strip_suffix('"').ok_or_else(unclosed)?.to_owned(), length)
            }
            _ => self.bare_argument(text.text),
        };
        Ok((value, text.after(length)))
    }

    fn evaluated(&self, text: Statement, start: usize) -> Result<(String, usize), Problem> {
        let end = match self.assembler.evaluate_noting(text.text, start, true, &|_| {}) {
            Ok((_, end)) | Err(ExpressionError::Invalid { end, .. }) => end,
            Err(_) => text.text.len(),
        };
        Ok((self.assembler.known_number(text.part(start..end).trimmed())?.to_string(), end))
    }

    /// In GNU's language spaces part arguments too, and are dropped. Elsewhere only commas do.
    fn bare_argument(&self, text: &str) -> (String, usize) {
        let (dialect, bytes) = (self.assembler.dialect, text.as_bytes());
        let (openers, closers): (&[u8], &[u8]) = match (dialect.is_clrx, dialect.is_llvm()) {
            (true, _) => (b"", b""),
            (_, true) => (b"(", b")"),
            _ => (b"([{", b")]}"),
        };
        let (mut value, mut kept, mut at, mut depth) = (String::new(), 0, 0, 0_usize);
        while let Some(&byte) = bytes.get(at).filter(|byte| **byte != b',' || depth > 0) {
            if byte.is_ascii_whitespace() && depth == 0 && dialect.gnu.is_some() {
                let next = bytes.len() - bytes[at..].trim_ascii_start().len();
                let splits = if dialect.is_clrx { clrx_splits } else { llvm_splits };
                if bytes.get(next).is_none_or(|after| *after == b',' || splits(bytes[at.saturating_sub(1)], *after)) {
                    break;
                }
                value.push_str(&text[kept..at]);
                (kept, at) = (next, next);
                continue;
            }
            // A region, such as `<8;8,1>`, has a comma of its own.
            let is_region = Some(byte) == dialect.separator && (dialect.is_inside_operand)(&text[..at]);
            at += if is_region { text[at..].find('>').unwrap_or(1) } else { 1 };
            depth = (depth + usize::from(openers.contains(&byte))).saturating_sub(closers.contains(&byte).into());
        }
        value.push_str(text[kept..at].trim_ascii_end());
        (value, at)
    }

    /// All the arguments, or for `.irpc` all their characters.
    pub(super) fn values(&self, mut list: Statement, is_by_character: bool) -> Result<Vec<String>, Problem> {
        if is_by_character {
            let is_kept = |character: &char| list.unquoted() != list.text || !character.is_whitespace();
            return Ok(list.unquoted().chars().filter(is_kept).map(String::from).collect());
        }
        let mut values = Vec::new();
        while !list.text.is_empty() {
            let (value, rest) = self.argument(list)?;
            values.push(value);
            values.extend((rest.text == ",").then(String::new));
            list = after_comma(rest);
        }
        Ok(values)
    }

    pub(super) fn parameters(&self, mut list: Statement) -> Result<Vec<Parameter>, Problem> {
        let mut parameters: Vec<Parameter> = Vec::new();
        loop {
            let (name, mut rest) = after_comma(list).split_name();
            let error = |message: &str| Err(Problem::error(name.span, message));
            match name.text {
                "" if rest.text.is_empty() => return Ok(parameters),
                "" => return Err(Problem::error(rest.span, "expected a parameter's name")),
                _ if parameters.len() >= MOST_PARAMETERS => return error("a macro has at most 256 parameters"),
                _ if parameters.iter().any(|it| it.name == name.text) => return error("two parameters have this name"),
                _ if parameters.last().is_some_and(|it| it.takes_rest) => return error("nothing may follow `:vararg`"),
                _ => {}
            }
            let mut parameter =
                Parameter { name: name.text.to_owned(), default: String::new(), is_required: false, takes_rest: false };
            while rest.text.starts_with(':') {
                let qualifier;
                (qualifier, rest) = rest.after(1).split_name();
                match qualifier.text {
                    "req" => parameter.is_required = true,
                    "vararg" => parameter.takes_rest = true,
                    _ => return Err(Problem::error(qualifier.span, "expected `req` or `vararg`")),
                }
            }
            if rest.text.starts_with('=') {
                (parameter.default, rest) = self.argument(rest.after(1))?;
            }
            parameters.push(parameter);
            list = rest;
        }
    }

    /// Pairs each parameter's name with its text.
    pub(super) fn bind(
        &self,
        parameters: &[Parameter],
        whole: Statement,
        mut list: Statement,
    ) -> Result<Bindings, Problem> {
        let (mut values, mut next, is_clrx) =
            (vec![String::new(); parameters.len()], 0, self.assembler.dialect.is_clrx);
        while !list.text.is_empty() {
            let (name, rest) = list.split_name();
            let is_named = !is_clrx && rest.text.starts_with('=') && !rest.text.starts_with("==");
            if let Some(index) = parameters.iter().position(|it| is_named && it.name == name.text) {
                (next, list) = (index, rest.after(1));
            }
            let Some((parameter, value)) = parameters.get(next).zip(values.get_mut(next)) else {
                let message = format!("this is more than the macro's {} arguments", parameters.len());
                return Err(Problem::error(list.span, message));
            };
            (*value, list) = match parameter.takes_rest {
                true if is_clrx => (self.values(list, false)?.join(","), list.part(0..0)),
                true => (list.text.to_owned(), list.part(0..0)),
                false => self.argument(list).map(|(value, rest)| (value, after_comma(rest)))?,
            };
            next += 1;
        }
        let bind = |(parameter, value): (&Parameter, String)| match value.as_str() {
            "" if parameter.is_required => {
                Err(Problem::error(whole.span, format!("the argument {} is required", quoted(&parameter.name))))
            }
            "" => Ok((parameter.name.clone(), parameter.default.clone())),
            _ => Ok((parameter.name.clone(), value)),
        };
        self.assembler.symbols.add_work(parameters.len() / 8);
        parameters.iter().zip(values).map(bind).collect()
    }
}
