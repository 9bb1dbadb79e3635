//! One instruction, to and from its text.

use crate::assemble::Numbers;
use crate::compaction::{COMPACT_WIDTH, compact, expand, has_compact_form};
use crate::isa::header::{ACCESS_MODE, COMPACTED, NOT_COMPACTED};
use crate::isa::operand::{DST, Operand, SRC0};
use crate::isa::registers::{MME0, MME7};
use crate::isa::{Format, Syntax, WIDTH, advise, row_of, ternary, with_wait_destination};
use opscope_encoding::codec::{Scope, Site};
use opscope_encoding::{Cursor, Encoded, Failure, Word};
use opscope_family::{push_stray_bits, split_stray_bits};
use opscope_model::wording::count;
use opscope_model::{Diagnostic, Role, Token, build};
use std::fmt::Write;
use std::ops::Range;

pub const RAW: &str = ".inst";
/// iga64's way to give an instruction as four 32-bit words, the highest first.
pub const RAW_WORDS: &str = ".inline_inst";

/// An instruction as memory holds it: 64 bits if it is compacted, else 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stored(pub Word);

impl Stored {
    pub fn is_compacted(self) -> bool {
        COMPACTED.bits.get(self.0) == 1
    }

    pub fn width(self) -> u32 {
        if self.is_compacted() { COMPACT_WIDTH } else { WIDTH }
    }

    pub fn size(self) -> usize {
        self.width() as usize / 8
    }

    pub fn bytes(self) -> Vec<u8> {
        self.0.to_le_bytes()[..self.size()].to_vec()
    }

    /// The instruction that `code` starts with, or the size of the one that is cut off.
    pub fn first_of(code: &[u8]) -> Result<Stored, usize> {
        let stored = Stored(match code.first_chunk() {
            Some(bytes) => Word::from_le_bytes(*bytes),
            None => code.iter().rev().fold(0, |word, byte| word << 8 | Word::from(*byte)),
        });
        match stored.size() {
            size if size > code.len() => Err(size),
            _ => Ok(Stored(stored.0 & Word::MAX >> (WIDTH - stored.width()))),
        }
    }

    pub fn exactly(bytes: &[u8]) -> Result<Stored, Diagnostic> {
        Stored::first_of(bytes).ok().filter(|stored| stored.size() == bytes.len()).ok_or_else(|| {
            let rule = "an instruction is 8 bytes if its bit 29 is set, and else 16";
            Diagnostic::error(format!("{rule}; this is {}", count(bytes.len(), "byte")))
        })
    }

    /// The 128 bits that the hardware runs.
    pub fn expanded(self) -> Word {
        if self.is_compacted() { expand(self.0) } else { self.0 }
    }
}

pub struct Instruction {
    pub name: &'static str,
    pub stored: Stored,
    /// The 128 bits that the text gives, which `tokens` point into. Raw numbers have none.
    pub word: Option<Word>,
    pub tokens: Vec<Token>,
}

/// `should_compact` is asked once the text is read, unless the text itself decides.
pub fn encode(text: &str, scope: &dyn Scope, should_compact: impl Fn() -> bool) -> Result<Instruction, Failure> {
    if text.trim_ascii_start().starts_with('.') && [RAW, RAW_WORDS].iter().any(|name| Cursor { text, at: 0 }.eat(name))
    {
        return raw(text);
    }
    let (plain, stray) = split_stray_bits(text, WIDTH)?;
    let Encoded { form, word, mut tokens, .. } = symbolic(plain, scope)?;
    // An option takes the comma before it, which is no part of its name.
    for Token { span: [start, end], .. } in &mut tokens {
        while *start < *end && matches!(plain.as_bytes()[*start], b',' | b' ') {
            *start += 1;
        }
    }
    let has_stray_bits = plain.len() < text.len();
    let may_compact =
        || !has_stray_bits && should_compact() && !NOT_COMPACTED.iter().any(|option| has_option(plain, option));
    let stored = match Stored(word).is_compacted() {
        true => match compact(word) {
            (compacted, None) => compacted,
            // The mask may supply rows that iga64 would not choose, as long as they read as this text.
            (nearest, _) if has_stray_bits && reads_as(nearest ^ stray, word) => nearest,
            (_, Some(misfit)) => {
                let message = format!("this cannot be compacted: {}", misfit.reasons().join("; "));
                let option = tokens.iter().find(|token| token.bit == COMPACTED.bits.first());
                let span = option.map_or(0..plain.len(), |token| token.span[0]..token.span[1]);
                return Err(Failure::new(span, message, ["without `Compacted` it takes 16 bytes".to_owned()]));
            }
        },
        false if may_compact() => match compact(word) {
            (compacted, None) => compacted,
            _ => word,
        },
        _ => word,
    };
    let (width, stored) = (Stored(stored).width(), Stored(stored ^ stray));
    if stored.width() != width || stray.unbounded_shr(width) != 0 {
        let message = format!("this instruction has {width} bits, and `xor` cannot change its size or reach past it");
        return Err(Failure::new(plain.len() + 1..text.len(), message, None));
    }
    Ok(Instruction { name: form.mnemonic, stored, word: Some(word), tokens })
}

fn reads_as(compacted: Word, word: Word) -> bool {
    read(expand(compacted), &Site::at(0), &mut String::new()).is_some_and(|reading| reading.word == word)
}

fn raw(text: &str) -> Result<Instruction, Failure> {
    let (name, digits) = text.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((text, ""));
    let span = text.len() - digits.trim_ascii_start().len()..text.len();
    let number = |hex: &str| Word::from_str_radix(hex.to_ascii_lowercase().strip_prefix("0x")?, 16).ok();
    let numbers: Option<Vec<Word>> = digits.split_ascii_whitespace().map(number).collect();
    let stored = match (name.eq_ignore_ascii_case(RAW), numbers.as_deref()) {
        (true, Some(&[word])) => Stored(word),
        (true, _) => return Err(Failure::new(span, "`.inst` takes one hex number of up to 128 bits", None)),
        (false, Some(words @ [_, _, _, _])) if words.iter().all(|word| word >> 32 == 0) => {
            Stored(words.iter().fold(0, |high, word| high << 32 | word))
        }
        (false, _) => return Err(Failure::new(span, "`.inline_inst` takes four 32-bit hex numbers", None)),
    };
    if stored.0.unbounded_shr(stored.width()) != 0 {
        return Err(Failure::new(span, "bit 29 is set, which marks a 64-bit instruction, and this is longer", None));
    }
    let tokens = vec![build!(Token { span: [span.start, span.end], role: Role::Unknown })];
    Ok(Instruction { name: RAW, stored, word: None, tokens })
}

#[inline]
fn symbolic(text: &str, scope: &dyn Scope) -> Result<Encoded<'static>, Failure> {
    let mnemonic = find_mnemonic(text);
    let encode = |syntax: Syntax| syntax.table().encode(text, mnemonic.clone(), scope);
    let is_align16 = has_option(text, "Align16") && Syntax::Align16.table().has_mnemonic(&text[mnemonic.clone()]);
    let mut result = encode(if is_align16 { Syntax::Align16 } else { Syntax::Iga });
    match &mut result {
        Ok(encoded) if is_align16 || !needs_conversion(encoded.word) => encoded.word = completed(encoded.word),
        Ok(_) => {
            let rule = "mme1 to mme7 are reached through Align16, where each operand is a plain run from byte 0 or 16";
            result = encode(Syntax::Converted).map_err(|failure| Failure { notes: vec![rule.to_owned()], ..failure });
        }
        Err(failure) => advise(failure, text, mnemonic.clone()),
    }
    result
}

pub fn has_option(text: &str, option: &str) -> bool {
    let Some(brace) = memchr::memrchr(b'{', text.as_bytes()) else { return false };
    text.as_bytes()[brace + 1..]
        .split(|byte| matches!(byte, b',' | b'}'))
        .any(|each| each.trim_ascii().eq_ignore_ascii_case(option.as_bytes()))
}

fn find_mnemonic(text: &str) -> Range<usize> {
    let mut cursor = Cursor { text, at: 0 };
    if text.starts_with('(') {
        // A predicate that is not closed ends at a space, and the template then asks for its bracket.
        let closing = text.bytes().skip(1).position(|byte| matches!(byte, b'(' | b')')).map(|at| at + 1);
        let end = closing.filter(|at| text.as_bytes()[*at] == b')').or_else(|| text.find(' '));
        cursor.at = end.map_or(0, |at| at + 1);
    }
    let length = cursor.word().len();
    cursor.at - length..cursor.at
}

fn completed(word: Word) -> Word {
    if row_of(word).is_some_and(|row| row.format == Format::Wait) { with_wait_destination(word) } else { word }
}

/// Whether an Align1 word names a register that only Align16 can reach.
fn needs_conversion(word: Word) -> bool {
    (is_out_of_reach(&DST, word) || is_out_of_reach(&SRC0.operand, word))
        && row_of(word).is_some_and(|row| matches!(row.format, Format::Unary | Format::Binary))
}

#[inline(always)]
fn is_out_of_reach(operand: &Operand, word: Word) -> bool {
    operand.is_architecture(word) && (MME0 + 1..=MME7).contains(&operand.register.bits.get(word))
}

/// What the text of a word assembles to.
struct Reading {
    syntax: Syntax,
    word: Word,
}

/// Appends the text of 128 bits, if they have any.
fn read(word: Word, site: &Site, out: &mut String) -> Option<Reading> {
    let (start, is_align16) = (out.len(), ACCESS_MODE.bits.get(word) == 1);
    let syntaxes = if is_align16 { &Syntax::ALL[..] } else { &[Syntax::Iga] };
    syntaxes.iter().find_map(|&syntax| {
        let template = syntax.table().template_of(word)?;
        let (form, printed) = (template.form, template.print(word, site, out));
        let is_unambiguous = is_align16
            && syntax == Syntax::Iga
            && row_of(word).is_some_and(|row| row.format == Format::Ternary)
            && ternary::is_usual(word);
        let reading = match printed.illegal {
            Some(_) => None,
            // iga64 writes several encodings of these alike, so only assembling tells which one the text gives.
            None if (is_align16 && !is_unambiguous) || needs_conversion(word) => {
                let encoded = symbolic(&out[start..], &Numbers { wants_tokens: false }).ok();
                encoded.map(|encoded| Reading { syntax, word: encoded.word })
            }
            None => Some(Reading { syntax, word: completed(printed.word | form.opcode.value) }),
        };
        if reading.is_none() {
            out.truncate(start);
        }
        reading
    })
}

/// Appends text that assembles to the same bytes, and gives its syntax unless it is a raw number.
pub fn decode(stored: Stored, site: &Site, out: &mut String) -> Option<Syntax> {
    let is_readable = !stored.is_compacted() || has_compact_form(stored.0);
    let Some(reading) = is_readable.then(|| read(stored.expanded(), site, out)).flatten() else {
        // Writing to a string cannot fail.
        let _ = write!(out, "{RAW} {:#0digits$x}", stored.0, digits = 2 + 2 * stored.size());
        return None;
    };
    match stored.is_compacted().then(|| compact(reading.word)) {
        Some((nearest, Some(_))) if nearest == stored.0 => out.push_str(" xor(0x0)"),
        Some((nearest, _)) => push_stray_bits(out, stored.0 ^ nearest),
        None => push_stray_bits(out, stored.0 ^ reading.word),
    }
    Some(reading.syntax)
}
