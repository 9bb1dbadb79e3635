//! Highlighting by the look of words alone, so that it goes on working in text that has errors.

use opscope_model::Role;
use opscope_model::playground::{Mark, Style};

pub struct Look {
    /// What starts and what ends each kind of comment or string.
    remarks: &'static [(&'static str, &'static str)],
    keywords: &'static str,
    /// Whether a line has an operation, and operands with sigils.
    is_ir: bool,
}

pub const PYTHON: Look = Look {
    remarks: &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'")],
    keywords: "and def elif else if import not or return while",
    is_ir: false,
};
pub const FLINT: Look = Look { remarks: &[(";", "\n")], keywords: "", is_ir: true };
pub const CPP: Look = Look {
    remarks: &[("//", "\n"), ("/*", "*/"), ("#", "\n"), ("\"", "\"")],
    keywords: "auto bool break const else extern float for if inline int namespace return static struct unsigned void while",
    is_ir: false,
};

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn marks(text: &str, look: &Look) -> Vec<Mark> {
    let (mut marks, mut at, mut has_operation) = (Vec::new(), 0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |is_part: fn(char) -> bool| {
            rest.char_indices().skip(1).find(|(_, c)| !is_part(*c)).map_or(rest.len(), |(end, _)| end)
        };
        let (length, style) = match first {
            _ if let Some((start, end)) = look.remarks.iter().find(|(start, _)| rest.starts_with(start)) => {
                let inside = rest[start.len()..].find(end);
                (inside.map_or(rest.len(), |inside| start.len() + inside + end.trim().len()), Some(Style::Comment))
            }
            '0'..='9' => (run(|c| is_word(c) || c == '.'), Some(Style::Field(Role::Immediate))),
            '%' if look.is_ir => (run(is_word), Some(Style::Field(Role::Source))),
            '@' if look.is_ir => (run(is_word), Some(Style::Field(Role::Destination))),
            '.' if look.is_ir => (run(is_word), Some(Style::Label)),
            '[' if look.is_ir && !has_operation => (run(is_word), Some(Style::Directive)),
            '(' if look.is_ir && !has_operation => (run(|c| !")\n".contains(c)), Some(Style::Field(Role::Predicate))),
            _ if is_word(first) => {
                let word = &rest[..run(is_word)];
                let is_operation = look.is_ir && !std::mem::replace(&mut has_operation, true);
                let is_called = !look.is_ir && rest[word.len()..].starts_with('(');
                let role = match is_operation || look.keywords.split(' ').any(|keyword| keyword == word) {
                    true => Some(Role::Opcode),
                    false => is_called.then_some(Role::Destination),
                };
                (word.len(), role.map(Style::Field))
            }
            _ => (first.len_utf8(), None),
        };
        has_operation &= first != '\n';
        marks.extend(style.map(|style| Mark { span: [at, at + length], style }));
        at += length;
    }
    marks
}
