//! Turns the matcher's errors into ones that say what the hardware can do.

use crate::format::Format;
use crate::instruction::{find_mnemonic, on_any_chip};
use crate::isa::TABLE;
use opscope_encoding::codec::Scope;
use opscope_encoding::{Cause, Failure, Form, Node};
use opscope_model::wording::list;
use std::ops::Range;

/// Modifiers that have no default and are no type.
const CHOICES: [&str; 4] = ["comparison", "action", "quorum", "function"];
const SIZED_SHARED: [&str; 4] = ["`s.u8[…]`", "`s.u16[…]`", "`s.s16[…]`", "`s.b32[…]`"];
/// `mov` has twenty forms, whose outlines would bury the message.
const MOST_USAGE_LINES: usize = 4;
const LONGEST_MESSAGE: usize = 140;

pub fn advise(mut failure: Failure, text: &str, scope: &dyn Scope) -> Failure {
    if let Some(misfit) = misfit(&failure, text, scope) {
        return misfit;
    }
    let is_usage = |note: &String| note.starts_with("usage:");
    if failure.notes.iter().filter(|note| is_usage(note)).count() > MOST_USAGE_LINES {
        failure.notes.retain(|note| !is_usage(note));
    }
    failure.notes.iter_mut().for_each(|note| *note = shortened(note));
    failure.message = shortened(&failure.message);
    let lower = text.to_ascii_lowercase();
    let mnemonic = &lower[find_mnemonic(text)];
    // The matcher lists what the last form that it tried was missing, which need not be the form that was meant.
    if failure.message.starts_with(&format!("{mnemonic} needs ")) && !failure.message.contains("operands") {
        failure.message = missing_modifier(mnemonic, &lower);
    }
    if matches!(mnemonic, "mul" | "mad")
        && [".u", ".s1", ".s3", ".lo", ".hi"].iter().any(|start| lower[failure.span.start..].starts_with(start))
    {
        failure.notes = vec![format!("`{mnemonic}` is for floats, and `{mnemonic}24` for integers")];
    }
    if failure.message.starts_with("expected ") {
        failure.notes.splice(0..0, operand_rule(mnemonic, &lower[failure.span.start..]).map(str::to_owned));
    }
    if lower.contains(".half") && on_any_chip(&lower.replace(".half", ""), scope).is_ok() {
        failure.notes = vec!["without `.half` it is a long instruction, which can do this".to_owned()];
    }
    failure
}

/// A guard, predicate output or ending that is right in itself, but for which the form has no bits.
fn misfit(failure: &Failure, text: &str, scope: &dyn Scope) -> Option<Failure> {
    let (lower, mnemonic) = (text.to_ascii_lowercase(), find_mnemonic(text));
    let find = |pattern: &str| lower.find(pattern).map(|at| at..at + pattern.len());
    let guard = text.starts_with('@').then(|| 0..text[..mnemonic.start].trim_end().len());
    let flags = lower[mnemonic.end..].find("$p").map(|at| mnemonic.end + at).and_then(|start| {
        let end = start + lower[start..].find([',', '|'])?;
        lower[end..].starts_with('|').then_some(start..end + 1)
    });
    let with = |span: &Range<usize>, part: &str| {
        on_any_chip(&[&text[..span.start], part, &text[span.end..]].concat(), scope).ok()
    };
    let parts = [
        (guard.filter(|_| failure.cause != Cause::Conflict("predicate")), "@$p0.ne", "a guard"),
        (flags, "$p0|", "a predicate output"),
        (find(".end"), ".end", "`.end`"),
        (find(".join"), ".join", "`.join`"),
    ];
    parts.into_iter().find_map(|(span, sound, what)| {
        let span = span.filter(|span| with(span, sound).is_none())?;
        let form = with(&span, "")?.form;
        let (subject, note) = match Format::of(form.opcode.value as u64) {
            Format::Immediate => {
                ("the immediate form", "its constant fills those bits: put that in a register or in constant memory")
            }
            format if format.is_short() => ("a short instruction", "without `.half` it is a long one"),
            _ if lower.contains(".end") && lower.contains(".join") => return None,
            _ => ("this instruction", "the hardware is not known to read those bits here"),
        };
        Some(Failure::new(span, format!("{subject} cannot have {what}"), [note.to_owned()]))
    })
}

/// A list of what was expected, without the rarer spellings.
fn shortened(message: &str) -> String {
    let Some(expected) = message.strip_prefix("expected ") else { return message.to_owned() };
    let (expected, found) = expected.split_at(expected.rfind(", found ").unwrap_or(expected.len()));
    let items = expected.split(", ").flat_map(|items| items.split(" or ")).filter(|item| !SIZED_SHARED.contains(item));
    match list(&items.collect::<Vec<_>>(), "or") {
        _ if !expected.contains("[…]") => message.to_owned(),
        long if long.len() > LONGEST_MESSAGE => format!("expected a register, a memory operand or a number{found}"),
        short => format!("expected {short}{found}"),
    }
}

fn missing_modifier(mnemonic: &str, text: &str) -> String {
    let mut choices = Vec::new();
    for form in TABLE.forms().iter().filter(|form| form.mnemonic == mnemonic) {
        form.syntax.walk(&mut |node| match node {
            Node::Field(field) if CHOICES.contains(&field.name) && choices.is_empty() => {
                choices = field.codec().spellings()
            }
            _ => {}
        });
    }
    match choices.is_empty() || choices.iter().any(|choice| text.contains(choice)) {
        true => format!("{mnemonic} lacks a modifier or a type, such as `.b32`, `.u16` or `.f32`"),
        false => format!("{mnemonic} needs one of {}", list(&choices, "or")),
    }
}

/// Why the operand that `rest` starts with cannot stand where it does.
fn operand_rule(mnemonic: &str, rest: &str) -> Option<&'static str> {
    let is_immediate =
        |form: &Form| form.mnemonic == mnemonic && Format::of(form.opcode.value as u64) == Format::Immediate;
    Some(match rest.as_bytes() {
        [b'%', b't', b'i', b'd', ..] => "a kernel starts with its thread's x in `$r0.lo`, and y and z in `$r0.hi`",
        [b'%', b'n' | b'c' | b'g', ..] => "the launch's sizes and indices have 16 bits: `cvt.u32.u16 $r1, %ctaid.x`",
        [b's', b'[' | b'.', ..] => "only a first source can be in `s[]`, and not in every instruction",
        [b'c', b'0'..=b'9', ..] => "only a second or third source can be in constant memory, or that of a long `mov`",
        [b'0'..=b'9', ..] if TABLE.forms().iter().any(is_immediate) => {
            "a number can only be the second source of the immediate form, which has the short form's limits: \
             `$r0` to `$r63`, no outputs and no choice of rounding"
        }
        [b'0'..=b'9', ..] => "this form has no room for a number here: put it in a register or in constant memory",
        _ => return None,
    })
}
