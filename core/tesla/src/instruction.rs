//! One instruction, to and from its text.

use crate::advice::advise;
use crate::chip::{Chip, FEATURE_BITS};
use crate::format::{Format, PAIR_BYTES, WORD_BYTES, word_of};
use crate::isa::TABLE;
use opscope_encoding::codec::{Scope, Site};
use opscope_encoding::{Cursor, Encoded, Failure, Form, Word, parse};
use opscope_family::{push_stray_bits, split_stray_bits};
use opscope_model::Token;
use std::cell::Cell;
use std::ops::Range;

pub const RAW: &str = "d.u32";

pub struct Instruction {
    pub form: &'static Form,
    pub word: u64,
    pub tokens: Vec<Token>,
}

impl Instruction {
    pub fn size(&self) -> usize {
        self.form.width as usize / 8
    }
}

pub fn encode(chip: Chip, whole: &str, scope: &dyn Scope) -> Result<Instruction, Failure> {
    let (text, stray) = split_stray_bits(whole, u64::BITS)?;
    let mut encoded = on_any_chip(text, scope).map_err(|failure| advise(failure, text, scope))?;
    if let Some(refusal) = chip.refusal(encoded.word) {
        let Form { mnemonic, opcode, .. } = encoded.form;
        let others = TABLE.named(mnemonic).filter(|other| other.form.opcode != *opcode);
        let instead = parse(others, text, scope).ok().filter(|other| chip.refusal(other.word).is_none());
        encoded =
            instead.ok_or_else(|| Failure::new(find_mnemonic(text).start..text.trim_end().len(), refusal, None))?;
    }
    if stray.unbounded_shr(encoded.form.width) != 0 {
        return Err(Failure::new(text.len() + 1..whole.len(), "a short instruction has only 32 bits to flip", None));
    }
    // The explanation gives `.half` to the format's bits, which the table counts as opcode.
    let is_half = |token: &&mut Token| text[token.span[0]..token.span[1]].eq_ignore_ascii_case(".half");
    encoded.tokens.iter_mut().filter(is_half).for_each(|token| token.bit = 0);
    Ok(Instruction { form: encoded.form, word: (encoded.word ^ stray) as u64, tokens: encoded.tokens })
}

pub fn on_any_chip(text: &str, scope: &dyn Scope) -> Result<Encoded<'static>, Failure> {
    TABLE.encode(text, find_mnemonic(text), scope)
}

pub fn find_mnemonic(text: &str) -> Range<usize> {
    let mut cursor = Cursor { text, at: 0 };
    if cursor.eat("@") {
        cursor.eat("!");
        cursor.eat("$");
        cursor.word();
        if cursor.eat(".") {
            cursor.word();
        }
    }
    let length = cursor.word().len();
    cursor.at - length..cursor.at
}

/// The word as the table reads it: with every feature allowed.
pub fn with_features(word: u64) -> Word {
    Word::from(word) | FEATURE_BITS.mask()
}

/// What the table makes of a word.
pub struct Reading {
    /// The bits in which the word differs from what its text assembles to.
    pub stray: u64,
    /// The features that it uses, in their bits.
    pub features: Word,
}

/// Appends the text without any `xor(…)`, or nothing if the word is no instruction of any chip.
pub fn read(word: u64, site: &Site, out: &mut String) -> Option<Reading> {
    let stray = TABLE.decode(with_features(word), site, out)?.stray;
    Some(Reading { stray: stray as u64, features: FEATURE_BITS.mask() & !stray })
}

/// The word that the text of `word` assembles to.
pub fn without_stray_bits(word: u64) -> u64 {
    word ^ read(word, &Site::at(0), &mut String::new()).map_or(0, |reading| reading.stray)
}

/// Appends the text of one or two words. If only another chip has the instruction, gives the reason.
pub fn decode(chip: Chip, bytes: &[u8], site: &Site, out: &mut String) -> Option<String> {
    let (word, start) = (word_of(bytes), out.len());
    let reading = (Format::of(word).size() == bytes.len()).then(|| read(word, site, out)).flatten();
    let refusal = reading.as_ref().and_then(|reading| chip.refusal(reading.features));
    match reading.filter(|_| refusal.is_none()) {
        Some(reading) => push_stray_bits(out, reading.stray.into()),
        None => {
            out.truncate(start);
            out.push_str(&raw(bytes));
        }
    }
    refusal
}

pub fn raw(bytes: &[u8]) -> String {
    format!("{RAW} 0x{}", opscope_model::hex_words(bytes, WORD_BYTES).join(", 0x"))
}

/// Where the instruction branches to, if it does.
pub fn branch_target(bytes: &[u8]) -> Option<i128> {
    let (word, target) = (word_of(bytes), Cell::new(None));
    if Format::of(word) == Format::Control && bytes.len() == PAIR_BYTES {
        let record = |address| {
            target.set(Some(address));
            None
        };
        read(word, &Site { address: 0, label: &record }, &mut String::new());
    }
    target.get()
}
