//! Turns "expected this, found that" into the rule that was broken, where that can be told.

use super::prelude::*;
use super::registers::Bank;
use super::rows;
use super::samples::example;
use opscope_encoding::Failure;
use opscope_model::wording::list;
use std::ops::Range;

/// The rule, or else an example, takes the place of the usage line.
pub fn advise(failure: &mut Failure, text: &str, mnemonic: Range<usize>) {
    let Some(row) = rows().find(|row| row.mnemonic.eq_ignore_ascii_case(&text[mnemonic.clone()])) else {
        return;
    };
    let found = Cursor { text, at: failure.span.start };
    let is_mismatch =
        failure.notes.iter().any(|note| note.starts_with("usage:")) || failure.message.contains("has no modifier");
    failure.notes.retain(|note| !note.starts_with("usage:"));
    if is_mismatch {
        let rule = rule(row, found, found.at < mnemonic.start);
        failure.notes.push(rule.unwrap_or_else(|| format!("for example: {}", example(row))));
    }
}

fn rule(row: &Row, found: Cursor, is_before_mnemonic: bool) -> Option<String> {
    let comes = |texts: &[&str]| texts.iter().any(|text| { found }.eat(text));
    let (name, before) = (row.mnemonic, &found.text[..found.at]);
    let is_ternary = matches!(row.format, Format::Ternary | Format::TernaryMacro);
    let computes = is_ternary || matches!(row.format, Format::Unary | Format::Binary | Format::Math);
    let starts_operand = before.ends_with([' ', '\t']) && before.contains(':') && !before.contains('{');
    let is_condition =
        header::CONDITION_MODIFIER.codec().spellings().into_iter().any(|text| !text.is_empty() && comes(&[text]));
    Some(match () {
        () if is_before_mnemonic => return (!row.has(PREDICATE)).then(|| format!("{name} takes no predicate")),
        () if comes(&[".sat"]) => "saturation is written before the destination: `(sat)r1.0<1>:f`".to_owned(),
        () if comes(&["(sat)"]) && !row.has(SATURATION) => format!("{name} cannot saturate"),
        () if is_condition && !row.has(CONDITION) => format!("{name} takes no condition"),
        () if before.contains('{') => {
            format!("the options have commas between them, and those of {name} are {}", options(row))
        }
        () if comes(&[","]) && !before.ends_with(|c: char| c.is_ascii_digit()) => {
            "operands have only spaces between them".to_owned()
        }
        () if comes(&["-", "~", "(abs)"]) && !row.has(SIGNS | INVERSION) => {
            format!("{name} takes no `-`, `~` or `(abs)`")
        }
        () if computes && comes(&[".x", ".xy", ".xyz", ".xyzw"]) => {
            "write masks and swizzles need the option `{Align16}`".to_owned()
        }
        () if !computes || !starts_operand => return None,
        () if found.rest().starts_with(|c: char| c.is_ascii_digit()) && is_ternary => {
            "an instruction with three sources has no room for an immediate".to_owned()
        }
        () if found.rest().starts_with(|c: char| c.is_ascii_digit()) => {
            "only the last source can be an immediate".to_owned()
        }
        () if Bank::named({ found }.word()).is_some() => {
            "this operand must be a general register, r0 to r127".to_owned()
        }
        () => return None,
    })
}

fn options(row: &Row) -> String {
    let mut options = Vec::new();
    for form in Syntax::Iga.table().forms().iter().filter(|form| form.mnemonic == row.mnemonic) {
        form.syntax.walk(&mut |node| {
            options.extend(
                node.field()
                    .filter(|field| field.codec().kind() == header::OPTION)
                    .map(|field| field.codec().spellings()),
            )
        });
    }
    let mut options = options.concat();
    options.sort_unstable();
    options.dedup();
    list(&options, "and")
}
