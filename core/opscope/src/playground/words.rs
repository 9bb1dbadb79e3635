//! Completions and the hint for a line, from the target's forms.

use crate::Target;
use opscope_encoding::codec::{Site, Value};
use opscope_encoding::{Field, Form, Node};
use opscope_model::Role;
use opscope_model::playground::Words;
use std::collections::BTreeMap;

/// Wider operand fields hold numbers, not registers.
const WIDEST_REGISTER: u32 = 9;

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// `line` ends at the caret.
#[inline(never)]
pub fn on_line(target: Target, line: &str, complete: bool) -> Words {
    let forms = target.family.forms(target.mode);
    let lower = line.to_ascii_lowercase();
    // The first whole word that is a mnemonic, or one with a suffix; of several there, the longest.
    let position = |form: &&Form| {
        let mnemonic = form.mnemonic.to_ascii_lowercase();
        let is_whole = |at: &usize| {
            !lower[..*at].ends_with(|c| is_word(c) || c == '.')
                && lower[at + mnemonic.len()..].starts_with(|c: char| !c.is_ascii_alphanumeric())
        };
        let at = lower.match_indices(&mnemonic).map(|(at, _)| at).find(is_whole)?;
        let is_still_typed = lower[at..].chars().all(is_word);
        (!is_still_typed).then_some((at, usize::MAX - mnemonic.len(), form.mnemonic))
    };
    let mut completions = BTreeMap::new();
    let mut usage = Vec::new();
    match forms.iter().filter_map(position).min() {
        None if !complete => {}
        None => completions.extend(forms.iter().rev().map(|form| (form.mnemonic.to_owned(), form.doc.to_owned()))),
        Some((_, _, mnemonic)) => {
            for form in forms.iter().filter(|form| form.mnemonic == mnemonic) {
                usage.extend(Some(form.usage()).filter(|line| !usage.contains(line)));
                if complete {
                    form.syntax.walk(&mut |node| offer(node, form, &mut completions));
                }
            }
        }
    }
    Words { completions: completions.into_iter().map(Into::into).collect(), usage }
}

fn offer(node: &Node, form: &Form, completions: &mut BTreeMap<String, String>) {
    let mut add = |text: &str, sentence: String| {
        let text = text.trim_matches([' ', ',']);
        let is_name = text.trim_start_matches(['.', '$', '%', ':']).starts_with(is_word)
            && !text.starts_with(|c: char| c.is_ascii_digit());
        if is_name && !text.contains(',') && text.len() > 1 && text != form.mnemonic && !completions.contains_key(text)
        {
            completions.insert(text.to_owned(), sentence);
        }
    };
    match node {
        Node::Text(text) if text.starts_with('.') => add(text, form.doc.to_owned()),
        Node::Fixed { field, text, .. } => add(text, field.doc.to_owned()),
        Node::Field(field) => values(field, form).for_each(|(text, sentence)| add(&text, sentence)),
        _ => {}
    }
}

fn values(field: &Field, form: &Form) -> impl Iterator<Item = (String, String)> {
    let (codec, width) = (field.codec(), field.bits.width());
    let is_register = matches!(field.role, Role::Destination | Role::Source | Role::Predicate);
    let all = if width <= WIDEST_REGISTER && field.role != Role::Immediate { 1 << width } else { 0 };
    (0..all).filter_map(move |bits| {
        let (value, site, mut text) =
            (Value::of(field, form.opcode.value | field.bits.place(bits)), Site::at(0), String::new());
        codec.print(value, &site, &mut text)?;
        let meaning = codec.meaning(value, &site);
        let sentence = match meaning.as_str() {
            plain if is_register && plain == text => codec.kind().to_owned(),
            _ if is_register => meaning,
            plain if plain == "on" || text.ends_with(plain) => field.doc.to_owned(),
            _ => format!("{meaning}. {}", field.doc),
        };
        Some((text, sentence))
    })
}
