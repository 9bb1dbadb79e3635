//! Checks that every family's tests run over its tables. Each returns the faults that it finds.

use crate::codec::{Scope, Site};
use crate::{Form, Table, Word, describe, parse};

/// Forms and fields without a sentence, and opcodes that overlap with no declared priority.
pub fn check_descriptions(table: &Table) -> Vec<String> {
    let is_sentence = |doc: &str| doc.len() >= 12 && doc.ends_with('.') && !doc.starts_with(char::is_lowercase);
    let mut faults = Vec::new();
    for (index, form) in table.forms().iter().enumerate() {
        let mut fault = |what: String| faults.push(format!("{} {}: {what}", form.mnemonic, form.variant));
        if !is_sentence(form.doc) {
            fault("has no sentence".to_owned());
        }
        if form.opcode.value & !form.opcode.mask != 0 {
            fault("has opcode bits outside its mask".to_owned());
        }
        form.syntax.walk(&mut |node| match node.field() {
            Some(field) if field.name.is_empty() || !is_sentence(field.doc) => {
                fault(format!("`{}` has no name or sentence", field.name));
            }
            Some(field) if field.bits.mask() & form.opcode.mask != 0 => {
                fault(format!("`{}` lies on the opcode", field.name));
            }
            _ => {}
        });
        let clashes = |other: &&Form| other.priority == form.priority && other.opcode.overlaps(&form.opcode);
        for other in table.forms().iter().take(index).filter(clashes) {
            fault(format!("overlaps {} {}", other.mnemonic, other.variant));
        }
    }
    faults
}

/// Checks one word: its fields tile it, and its text assembles to it but for the bits reported as stray.
pub fn check_word(table: &Table, word: Word, scope: &dyn Scope) -> Result<(), String> {
    let Some(form) = table.form_of(word) else { return Ok(()) };
    let site = Site::at(scope.address());
    let explanation = describe(form, word, &site);
    let fault = |what: String| Err(format!("{word:#x} `{}`: {what}", explanation.text));
    for bit in 0..form.width {
        let owners = explanation.fields.iter().filter(|field| field.contains(bit)).count();
        if owners != 1 {
            return fault(format!("bit {bit} has {owners} fields"));
        }
    }
    let mut text = String::new();
    let Some(decoded) = table.decode(word, &site, &mut text) else { return Ok(()) };
    if text != explanation.text {
        return fault(format!("decodes as `{text}`"));
    }
    let has_no_meaning = |meaning: &str| meaning.is_empty() || meaning == crate::codec::RESERVED;
    if let Some(field) = explanation.fields.iter().find(|field| has_no_meaning(&field.meaning)) {
        return fault(format!("`{}` has no meaning", field.name));
    }
    match parse(table.named(form.mnemonic), &text, scope) {
        Ok(encoded) if encoded.word ^ decoded.stray == word => Ok(()),
        Ok(encoded) => fault(format!("assembles to {:#x}, with {:#x} reported as stray", encoded.word, decoded.stray)),
        Err(failure) => fault(failure.message),
    }
}
