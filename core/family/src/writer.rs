use crate::{Labels, Listing};
use opscope_model::wording::quoted;
use opscope_model::{Diagnostic, hex_words, limits};
use opscope_source::{Kernel, Module};
use std::collections::BTreeMap;
use std::fmt::Write;

const COMMENT_COLUMN: usize = 64;

/// Builds the text of a disassembly, within the limit on output.
pub struct Writer {
    listing: Listing,
    annotate: bool,
    /// What starts a comment.
    pub comment: &'static str,
    /// The symbols that the loader puts into the current section, by address.
    relocations: BTreeMap<u64, String>,
}

/// A name from a container, with nothing in it that could end a string, a comment, a block or a line.
fn printable(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_graphic() && !matches!(c, '"' | '\\' | '{' | '}') { c } else { '_' }).collect()
}

impl Writer {
    pub fn new(annotate: bool) -> Writer {
        Writer { listing: Listing::default(), annotate, comment: "//", relocations: BTreeMap::new() }
    }

    pub fn line(&mut self, text: &str) {
        self.listing.source.extend([text, "\n"]);
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        self.listing.diagnostics.push(warning);
    }

    pub fn kernel(&mut self, directive: &str, kernel: &Kernel) {
        let name = printable(&kernel.name);
        if name != kernel.name {
            let message = format!("source cannot spell the name {}, so it is {}", quoted(&kernel.name), quoted(&name));
            self.warn(Diagnostic::warning(message));
        }
        let is_plain =
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
        self.line(&if is_plain { format!("\n{directive} {name}") } else { format!("\n{directive} \"{name}\"") });
    }

    pub fn note_relocations(&mut self, module: &Module, section: usize) {
        let (base, here) =
            (module.sections[section].base, module.relocations.iter().filter(|each| each.section == section));
        self.relocations = here.map(|each| (base.wrapping_add(each.offset), printable(&each.symbol))).collect();
    }

    /// How much text there is so far.
    #[inline]
    pub fn position(&self) -> usize {
        self.listing.source.len()
    }

    /// Takes back the text from `position` on.
    pub fn take_from(&mut self, position: usize) -> String {
        self.listing.source.split_off(position)
    }

    /// Puts each text at its position, and these must rise. It moves the rest in place, as that can be long.
    pub fn insert(&mut self, insertions: &[(usize, String)]) {
        let Some(&(start, _)) = insertions.first() else { return };
        // Bytes become text again only by a check of them all, so a short tail is worked on alone.
        let kept = if start < self.position() / 2 { 0 } else { start };
        let mut bytes =
            if kept == 0 { std::mem::take(&mut self.listing.source) } else { self.take_from(kept) }.into_bytes();
        let mut end = bytes.len();
        let mut shift: usize = insertions.iter().map(|(_, text)| text.len()).sum();
        bytes.resize(end + shift, 0);
        for (position, text) in insertions.iter().rev().map(|(position, text)| (position - kept, text)) {
            bytes.copy_within(position..end, position + shift);
            shift -= text.len();
            bytes[position + shift..][..text.len()].copy_from_slice(text.as_bytes());
            end = position;
        }
        let text = String::from_utf8(bytes).unwrap_or_default();
        if kept == 0 { self.listing.source = text } else { self.listing.source.push_str(&text) }
    }

    pub fn label(&mut self, labels: &Labels, address: u64) {
        if let Some(name) = labels.at(address.into()) {
            self.listing.source.extend([name, ":\n"]);
        }
    }

    /// A line whose text `write` appends.
    pub fn instruction(&mut self, address: u64, bytes: &[u8], word_size: usize, write: impl FnOnce(&mut String)) {
        self.first_instruction(address, bytes, word_size, |out| {
            write(out);
            bytes.len()
        });
    }

    /// Like [`Writer::instruction`], where only `write` finds out how many of the bytes are the instruction's.
    #[inline]
    pub fn first_instruction(
        &mut self,
        address: u64,
        bytes: &[u8],
        word_size: usize,
        write: impl FnOnce(&mut String) -> usize,
    ) -> usize {
        let (start, size) = (self.position(), write(&mut self.listing.source));
        match self.annotate || !self.relocations.is_empty() || start > limits::OUTPUT_BYTES {
            true => self.end_line(start, address, &bytes[..size], word_size),
            false => self.listing.source.push('\n'),
        }
        size
    }

    fn end_line(&mut self, start: usize, address: u64, bytes: &[u8], word_size: usize) {
        let out = &mut self.listing.source;
        if start > limits::OUTPUT_BYTES {
            return out.truncate(start);
        }
        if self.annotate {
            let padding = COMMENT_COLUMN.saturating_sub(out.len() - start);
            // Writing to a string cannot fail.
            let _ = write!(
                out,
                "{:padding$} {} {address:04x}: {}",
                "",
                self.comment,
                hex_words(bytes, word_size).join(" ")
            );
        }
        if !self.relocations.is_empty() {
            for (_, symbol) in self.relocations.range(address..address.saturating_add(bytes.len() as u64)) {
                out.extend([" ", self.comment, " the loader adds the address of ", symbol]);
            }
        }
        out.push('\n');
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.line(&format!(".byte 0x{}", opscope_model::hex_bytes(bytes, ", 0x")));
    }

    pub fn finish(self) -> Listing {
        if self.listing.source.len() > limits::OUTPUT_BYTES {
            return Listing { source: String::new(), diagnostics: vec![Diagnostic::error(limits::OUTPUT_TOO_LARGE)] };
        }
        self.listing
    }
}
