//! One instruction, to and from its text.

use crate::device::Device;
use crate::format::Format;
use crate::isa::{Encoding, table};
use crate::layout::{LITERAL, clrx_vector};
use opscope_encoding::codec::{Scope, Site};
use opscope_encoding::{Cause, Cursor, Encoded, Failure, Form, Word};
use opscope_family::{push_stray_bits, split_stray_bits};
use opscope_model::wording::{count, list, quoted};
use opscope_model::{Diagnostic, Token, hex_words};
use std::ops::{Deref, DerefMut, Range};

pub const RAW: &str = ".long";
pub const WORD_BYTES: usize = 4;

/// The one or two words of an instruction.
#[derive(Clone, Copy)]
pub struct Bytes([u8; 2 * WORD_BYTES], u8);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[..self.1.into()]
    }
}

impl DerefMut for Bytes {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0[..self.1.into()]
    }
}

/// What emitting an instruction takes. It is small, as there is one for each line between passes.
#[derive(Clone)]
pub struct Kept {
    pub form: &'static Form,
    pub bytes: Bytes,
    pub tokens: Box<[Token]>,
}

impl From<Assembled> for Kept {
    fn from(Assembled { form, bytes, tokens, .. }: Assembled) -> Kept {
        Kept { form, bytes, tokens: tokens.into() }
    }
}

pub struct Assembled {
    pub form: &'static Form,
    /// As its text gave it, with any bits above the instruction.
    pub word: Word,
    pub bytes: Bytes,
    pub tokens: Vec<Token>,
}

impl Assembled {
    /// Whether a source has called for a second word.
    pub fn has_literal(&self) -> bool {
        self.bytes.len() > WORD_BYTES && self.form.width == 32
    }
}

/// The bytes of a form of this width whose text speaks for the bits in `covered`.
fn size_of(width: u32, covered: Word) -> usize {
    if width > 32 || (covered >> 32) as u32 != 0 { 2 * WORD_BYTES } else { WORD_BYTES }
}

pub fn encode(device: &'static Device, text: &str, scope: &dyn Scope) -> Result<Assembled, Failure> {
    let (plain, stray) = split_stray_bits(text, 64)?;
    let plain = plain.strip_suffix(',').filter(|_| !device.is_clrx).unwrap_or(plain);
    let Encoded { form, word, covered, tokens } =
        symbolic(device, plain, scope).map_err(|failure| advise(failure, device, plain, scope))?;
    let size = size_of(form.width, covered);
    if stray != 0 {
        split_stray_bits(text, 8 * size as u32)?;
    }
    let folded = if word >> 64 == 0 { word } else { clrx_vector::fold(form, word) };
    Ok(Assembled { form, word, bytes: Bytes(((folded ^ stray) as u64).to_le_bytes(), size as u8), tokens })
}

/// Where the mnemonic is, and the encoding that a suffix on it asks for.
pub fn find_mnemonic(text: &str) -> (Range<usize>, Option<Encoding>) {
    let mut cursor = Cursor { text, at: 0 };
    let word = cursor.word().as_bytes();
    let encoding = match word {
        [_, _, .., b'_', b'e' | b'E', b'3', b'2'] => Some(Encoding::Short),
        [_, _, .., b'_', b'e' | b'E', b'6', b'4'] => Some(Encoding::Long),
        [_, .., b'_', s, d, w, a] if [*s, *d, *w, *a].eq_ignore_ascii_case(b"sdwa") => Some(Encoding::Sdwa),
        [_, _, .., b'_', b'd' | b'D', b'p' | b'P', b'p' | b'P'] => Some(Encoding::Dpp),
        _ => None,
    };
    (cursor.at - word.len()..cursor.at - encoding.map_or(0, |encoding| encoding.suffix().len()), encoding)
}

fn symbolic(device: &'static Device, text: &str, scope: &dyn Scope) -> Result<Encoded<'static>, Failure> {
    table(device).encode(text, find_mnemonic(text).0, scope)
}

/// States the rule behind a failure, and points to another encoding or target that would take the text.
fn advise(mut failure: Failure, device: &'static Device, text: &str, scope: &dyn Scope) -> Failure {
    let (mnemonic, encoding) = find_mnemonic(text);
    let name = text[mnemonic.clone()].to_ascii_lowercase();
    let is_known = table(device).has_mnemonic(&name);
    if failure.cause == Cause::Conflict(LITERAL.name) {
        let message = "an instruction has room for only one literal, and this is a second";
        return Failure::new(failure.span, message, None);
    }
    if let Some(suffix) = encoding.map(Encoding::suffix).filter(|_| is_known) {
        let end = mnemonic.end + suffix.len();
        if failure.span.start == mnemonic.start {
            failure =
                Failure::new(mnemonic.start..end, format!("{name} has no `{suffix}` form on {}", device.name), None);
        }
        if symbolic(device, &[&text[..mnemonic.end], &text[end..]].concat(), scope).is_ok() {
            failure.notes.push(format!("without `{suffix}`, the assembler picks a form that takes these operands"));
            return failure;
        }
    }
    let takes_it = |other: &&'static Device| {
        *other != device && table(other).has_mnemonic(&name) && (!is_known || symbolic(other, text, scope).is_ok())
    };
    let levels = device.levels().iter();
    let others: Vec<&str> =
        levels.filter(|_| failure.cause != Cause::Undefined).filter(takes_it).map(|other| other.name).collect();
    match others.is_empty() {
        true => failure,
        false if is_known => {
            failure.notes.push(format!("this is an instruction of {}", list(&others, "and")));
            failure
        }
        false => Failure::new(
            mnemonic,
            format!("{} does not have {}: it needs {}", device.name, quoted(&name), list(&others, "or")),
            None,
        ),
    }
}

/// The bytes of one instruction, or of what takes an instruction's place.
pub struct Stored {
    pub device: &'static Device,
    pub word: Word,
    pub size: usize,
    /// Its form, if its opcode exists.
    pub form: Option<&'static Form>,
    /// Whether it has text that assembles.
    pub is_legal: bool,
}

impl Stored {
    /// Reads what `bytes` start with. Its size is more than theirs if it is cut off.
    pub fn read(device: &'static Device, bytes: &[u8], site: &Site) -> Stored {
        Stored::decode(device, bytes, site, &mut String::new())
    }

    /// Reads as [`Stored::read`] does, and appends the text.
    #[inline]
    pub fn decode(device: &'static Device, bytes: &[u8], site: &Site, out: &mut String) -> Stored {
        let last = || bytes.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte));
        let (word, start) = (bytes.first_chunk().map_or_else(last, |all| u64::from_le_bytes(*all)), out.len());
        let cut = |size: usize| Word::from(if size == WORD_BYTES { word & 0xffff_ffff } else { word });
        let (template, mut size) = (table(device).template_of(word.into()), WORD_BYTES);
        if let Some(template) = template {
            let (form, printed) = (template.form, template.print(word.into(), site, out));
            size = size_of(template.width, printed.covered);
            if printed.illegal.is_none() {
                out.truncate(out.trim_ascii_end().len());
                push_stray_bits(out, cut(size) ^ (printed.word | template.opcode.value));
                return Stored { device, word: cut(size), size, form: Some(form), is_legal: true };
            }
        }
        let (generation, form) = (device.generation(), template.map(|template| template.form));
        size = size
            .max(WORD_BYTES * Format::of(word.into(), generation).map_or(1, |it| it.words(word.into(), generation)));
        let stored = Stored { device, word: cut(size), size, form, is_legal: false };
        out.truncate(start);
        out.extend([RAW, " 0x", &hex_words(&stored.bytes(), WORD_BYTES).join(", 0x")]);
        stored
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.word.to_le_bytes()[..self.size].to_vec()
    }

    pub fn print(&self, site: &Site, out: &mut String) {
        Stored::decode(self.device, &self.bytes(), site, out);
    }
}

pub fn lone(device: &'static Device, bytes: &[u8]) -> Result<Stored, Diagnostic> {
    let stored = Stored::read(device, bytes, &Site::at(0));
    let error = || {
        Diagnostic::error(format!("this instruction is {}, and there are {}", count(stored.size, "byte"), bytes.len()))
    };
    if stored.size == bytes.len() { Ok(stored) } else { Err(error()) }
}
