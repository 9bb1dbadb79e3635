//! Errors and warnings that say what the hardware can do.

use crate::format::Format;
use crate::instruction::{Instruction, find_mnemonic, on_any_chip, read, with_features};
use crate::isa::{HAZARD, MISLEADING, TABLE};
use opscope_encoding::codec::{Scope, Site};
use opscope_encoding::{Failure, describe};
use opscope_model::Diagnostic;
use opscope_model::wording::quoted;
use std::ops::Range;

/// Finds a part that only some forms have, and without which the text would assemble.
pub fn advise(mut failure: Failure, text: &str, scope: &dyn Scope) -> Failure {
    // One mnemonic has up to twenty forms, and their outlines would bury the message.
    failure.notes.retain(|note| !note.starts_with("usage:"));
    let lower = text.to_ascii_lowercase();
    let find = |pattern: &str| lower.find(pattern).map(|at| at..at + pattern.len());
    let mnemonic = find_mnemonic(text);
    let guard = text.starts_with('@').then(|| 0..text[..mnemonic.start].trim_end().len());
    let flags = lower[mnemonic.end..].find("$p").map(|at| mnemonic.end + at).and_then(|start| {
        let length = lower[start..].find([',', '|']).filter(|length| lower[start + length..].starts_with('|'))?;
        Some(start..start + length + 1)
    });
    let extras =
        [(guard, "a guard"), (flags, "a predicate output"), (find(".end"), "`.end`"), (find(".join"), "`.join`")];
    let without = |span: &Range<usize>| {
        on_any_chip(&format!("{}{:2$}{3}", &text[..span.start], "", span.len(), &text[span.end..]), scope).ok()
    };
    for (span, what) in extras.into_iter().filter_map(|(span, what)| Some((span?, what))) {
        let Some(plain) = without(&span).filter(|_| !span.contains(&failure.span.start) || what.starts_with('`'))
        else {
            continue;
        };
        let (format, mnemonic) = (Format::of(plain.word as u64), plain.form.mnemonic);
        let (message, note) = match format {
            Format::Immediate => (
                format!("the immediate form has no room for {what}"),
                Some("the constant fills those bits: put it in a register or in constant memory first"),
            ),
            _ if format.is_short() => {
                (format!("a short instruction has no room for {what}"), Some("without `.half` it is a long one"))
            }
            _ => (format!("this {mnemonic} cannot have {what}: the hardware does not read those bits"), None),
        };
        return Failure::new(span, message, note.map(str::to_owned));
    }
    if find(".half").is_some_and(|span| without(&span).is_some()) {
        failure.notes.push("without `.half` it is a long instruction, which can do this".to_owned());
    }
    failure
}

/// Warnings for an instruction that assembles but will not do what its text says.
pub fn warnings(instruction: &Instruction, text: &str, site: &Site) -> Vec<Diagnostic> {
    let Instruction { form, word, .. } = *instruction;
    if form.variant == MISLEADING {
        let mut meaning = String::new();
        let message = match read(word, site, &mut meaning) {
            Some(_) => format!("these are cudasm's bytes, but the hardware reads them as `{meaning}`"),
            None => "these are cudasm's bytes, but they are no valid instruction".to_owned(),
        };
        return vec![Diagnostic::warning(message).with_notes([form.doc.to_owned()])];
    }
    // Explaining is slow, and only these operands have hazards.
    let may_have_hazard = ["64", "128", "+=", "l[", "L["].iter().any(|mark| text.contains(mark));
    let form = TABLE.form_of(word.into()).filter(|_| may_have_hazard);
    let explanation = form.map(|form| describe(form, with_features(word), site)).unwrap_or_default();
    let warning = |field: &opscope_model::FieldInfo| {
        let (_, hazard) = field.meaning.split_once(HAZARD)?;
        let [start, end] = *field.spans.iter().max_by_key(|[start, end]| end - start)?;
        Some(Diagnostic::warning(format!("{} will not work here: {hazard}", quoted(explanation.text.get(start..end)?))))
    };
    explanation.fields.iter().filter_map(warning).collect()
}
