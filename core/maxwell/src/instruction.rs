//! One instruction, to and from its text.

use crate::control::{PREFIX, REUSE, SLOT};
use crate::isa::{WIDTH, table};
use crate::level::Sm;
use opscope_encoding::codec::{Integer, Miss, Scope, Site};
use opscope_encoding::{Cause, Cursor, Failure, Word};
use opscope_family::{push_stray_bits, split_stray_bits};
use opscope_model::wording::list;
use opscope_model::{Role, Token, build};
use std::ops::Range;

pub const RAW: &str = ".inst";
/// A prime, which spreads slots over its remainders.
const PREFIXES_KEPT: usize = 251;

#[derive(Clone)]
pub struct Instruction {
    pub name: &'static str,
    /// With the reuse bits that the text gives.
    pub word: Word,
    /// The bits of the control slot that the text speaks for.
    pub shown: Word,
    pub tokens: Vec<Token>,
}

pub fn encode(sm: Sm, text: &str, scope: &dyn Scope) -> Result<Instruction, Failure> {
    let (text, stray) = split_stray_bits(text, WIDTH)?;
    let mut cursor = Cursor { text, at: 0 };
    let instruction = if cursor.eat(RAW) { raw(cursor, scope)? } else { symbolic(sm, text, scope)? };
    Ok(Instruction { word: instruction.word ^ stray, ..instruction })
}

fn raw(mut cursor: Cursor, scope: &dyn Scope) -> Result<Instruction, Failure> {
    cursor.skip_spaces();
    let span = cursor.at..cursor.text.trim_end().len().max(cursor.at);
    let word = scope.integer(&mut cursor).and_then(|number| Integer::UNSIGNED.store(number, WIDTH));
    match word {
        Ok(word) if cursor.rest().trim().is_empty() => {
            let tokens = vec![build!(Token { span: [span.start, span.end], role: Role::Unknown, bit: 63 })];
            Ok(Instruction { name: RAW, word: word.into(), shown: 0, tokens })
        }
        Err(Miss::Unfit { message, notes }) => Err(Failure::new(span, message, notes)),
        _ => Err(Failure::new(span, "`.inst` takes one 64-bit number", None)),
    }
}

fn symbolic(sm: Sm, text: &str, scope: &dyn Scope) -> Result<Instruction, Failure> {
    let mnemonic = find_mnemonic(text);
    let encoded = table(sm)
        .encode(text, mnemonic.clone(), scope)
        .map_err(|failure| advise(failure, sm, text, mnemonic, scope))?;
    let shown = encoded.covered & SLOT.mask();
    Ok(Instruction { name: encoded.form.mnemonic, word: encoded.word, shown, tokens: encoded.tokens })
}

pub fn find_mnemonic(text: &str) -> Range<usize> {
    let mut cursor = Cursor { text, at: 0 };
    if cursor.eat("@") {
        cursor.eat("!");
        cursor.word();
    }
    let length = cursor.word().len();
    cursor.at - length..cursor.at
}

/// Points to another target, or to a wider form, that would take the text.
fn advise(mut failure: Failure, sm: Sm, text: &str, mnemonic: Range<usize>, scope: &dyn Scope) -> Failure {
    let name = text.get(mnemonic.clone()).unwrap_or("").to_ascii_uppercase();
    let is_unknown = !table(sm).has_mnemonic(&name);
    let takes_it = |other: &Sm| {
        table(*other).has_mnemonic(&name) && (is_unknown || table(*other).encode(text, mnemonic.clone(), scope).is_ok())
    };
    let others: Vec<&str> = Sm::ALL.into_iter().filter(|other| *other != sm).filter(takes_it).map(Sm::name).collect();
    if !others.is_empty() {
        let what = if is_unknown { name.as_str() } else { "this" };
        return Failure::new(
            failure.span,
            format!("{} does not have {what}: it needs {}", sm.name(), list(&others, "or")),
            None,
        );
    }
    if failure.cause == Cause::ImmediateUnfit {
        let wider = ["32I", "_32I"]
            .map(|suffix| format!("{name}{suffix}"))
            .into_iter()
            .find(|wider| table(sm).has_mnemonic(wider));
        let renamed = |wider: &String| [&text[..mnemonic.start], wider, &text[mnemonic.end..]].concat();
        failure.notes.extend(wider.and_then(|wider| {
            let line = renamed(&wider);
            match table(sm).encode(&line, find_mnemonic(&line), scope) {
                Ok(_) => Some(format!("{wider} has room for all 32 bits: `{}`", line.trim())),
                Err(failure) if failure.cause == Cause::ImmediateUnfit => None,
                Err(_) => {
                    Some(format!("{wider} has room for a 32-bit immediate, but takes fewer operands or modifiers"))
                }
            }
        }));
    }
    failure
}

/// Appends the instruction, and returns the reuse bits that its text does not show.
pub fn decode(sm: Sm, word: Word, site: &Site, out: &mut String) -> Word {
    let (table, reuse) = (table(sm), REUSE.bits.mask());
    // A texture instruction has no text for both phase bits, but has one without them.
    let decoded =
        [word, word & !reuse].into_iter().find_map(|tried| Some(table.decode(tried, site, out)?.stray | word ^ tried));
    match decoded {
        Some(stray) => {
            push_stray_bits(out, stray & !SLOT.mask());
            stray & reuse
        }
        None => {
            out.push_str(&format!("{RAW} {:#018x}", word as u64));
            word & reuse
        }
    }
}

/// Writes instructions with their control prefixes. Code has few different ones, so it keeps their texts.
pub struct Prefixes([(u64, String); PREFIXES_KEPT]);

impl Default for Prefixes {
    fn default() -> Self {
        Prefixes([const { (u64::MAX, String::new()) }; _])
    }
}

impl Prefixes {
    fn text(&mut self, slot: Word, site: &Site) -> &str {
        let key = SLOT.get(slot);
        let (known, text) = &mut self.0[key as usize % PREFIXES_KEPT];
        if std::mem::replace(known, key) != key {
            text.clear();
            PREFIX.print(slot, site, text);
            text.push(' ');
        }
        text
    }

    pub fn decode(&mut self, sm: Sm, word: Word, site: &Site, out: &mut String) {
        let (slot, start) = (word & SLOT.mask() & !REUSE.bits.mask(), out.len());
        out.push_str(self.text(slot, site));
        let (end, hidden_reuse) = (out.len(), decode(sm, word, site, out));
        if hidden_reuse != 0 {
            out.replace_range(start..end, self.text(slot | hidden_reuse, site));
        }
    }
}
