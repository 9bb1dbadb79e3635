//! What to say about Python that is outside the language.

use super::lexer::{Kind, Token};
use crate::Problem;
use opscope_model::wording::quoted;

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// Tokens that no kernel has, and what to write in their place.
const OUTSIDE: &[(&str, &str)] = &[
    ("for", "count with a variable and `while`"),
    ("break continue", "put the test in the condition of the `while`, or in an `if`"),
    ("pass", "leave the empty block out"),
    ("True False", "write a comparison, or 1 and 0"),
    ("in is", "compare with `==`"),
    ("&& || !", "write `and`, `or` and `not`"),
    ("import from", "`math` needs no import"),
    ("def class lambda", "a kernel is one function, and calls only built-ins and `math` functions"),
    ("{ := @ @= None as assert async await del except finally global nonlocal raise try with yield", STATEMENTS),
];

pub const STATEMENTS: &str = "a kernel has assignments, `if`, `while`, a docstring and a `return` of its arguments";

fn has_word(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

pub fn is_keyword(word: &str) -> bool {
    has_word(KEYWORDS, word)
}

pub fn outside(token: Token, what: &str, advice: &str) -> Problem {
    token.problem(format!("{what} is outside the kernel language")).with_note(advice)
}

pub fn unexpected(token: Token, expected: &str) -> Problem {
    let found = match token.kind {
        Kind::Newline => "the end of the line".to_owned(),
        Kind::Indent => "an indented line".to_owned(),
        Kind::Dedent | Kind::End => "the end of the block".to_owned(),
        _ => match OUTSIDE.iter().find(|(words, _)| has_word(words, token.text)) {
            Some((_, advice)) => return outside(token, &quoted(token.text), advice),
            None => quoted(token.text),
        },
    };
    token.problem(format!("expected {expected}, but found {found}"))
}
