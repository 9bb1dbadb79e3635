//! The lines of decuda's listings.

use crate::assemble::{Job, assemble};
use crate::chip::Chip;
use crate::declaration::{Memory, Segment};
use crate::format::{Format, WORD_BYTES, word_of};
use crate::instruction::find_mnemonic;
use crate::isa::TABLE;
use opscope_model::Diagnostic;
use opscope_source::{Input, Module};

pub const FORMAT: &str = "decuda listing";

/// An address and hex, as in `000010: 14000005 2400c780 mov…` or, among constants, `0010: 000000ff 00000002`.
pub struct Listed {
    pub address: u64,
    pub bytes: Vec<u8>,
    /// How much of the line this was.
    pub length: usize,
}

fn hex(text: &str, digits: usize) -> Option<u32> {
    let is_hex = text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    u32::from_str_radix(text, 16).ok().filter(|_| is_hex)
}

fn listed(line: &str, address_digits: usize, wants_more: fn(&[u8]) -> bool) -> Option<Listed> {
    let (address, mut rest) = line.split_at_checked(address_digits)?;
    let (address, mut bytes) = (hex(address, address_digits)?.into(), Vec::new());
    rest = rest.strip_prefix(':')?;
    while let Some(word) = rest.split_ascii_whitespace().next().and_then(|word| hex(word, 2 * WORD_BYTES)) {
        bytes.extend(word.to_le_bytes());
        rest = &rest.trim_ascii_start()[2 * WORD_BYTES..];
        if !wants_more(&bytes) {
            break;
        }
    }
    (!bytes.is_empty()).then(|| Listed { address, bytes, length: line.len() - rest.len() })
}

pub fn instruction(line: &str) -> Option<Listed> {
    listed(line, 6, |bytes| bytes.len() < Format::of(word_of(bytes)).size())
}

pub fn constants(line: &str) -> Option<Listed> {
    listed(line, 4, |_| true).filter(|listed| listed.length == line.len())
}

/// The name in `// Disassembling NAME`.
pub fn kernel_heading(comment: &str) -> Option<&str> {
    Some(comment.strip_prefix("// Disassembling ")?.trim()).filter(|name| crate::declaration::is_name(name))
}

/// `// segment: const (1:0000)`.
pub fn segment_heading(comment: &str) -> Option<Segment> {
    let (space, offset) = comment.strip_prefix("// segment: const (")?.trim_end().strip_suffix(')')?.split_once(':')?;
    let (space, offset) = (hex(space, 1)?.into(), hex(offset, 4)?.into());
    Some(Segment { memory: Memory::Constant, name: Some("const".to_owned()), space, offset, size: None, data: None })
}

/// The hex of a listing, whatever its text says.
pub fn read_hex(chip: Chip, text: &str) -> Option<Result<Module, Diagnostic>> {
    // A dump such as `000000: 14000005 2400c780` has the same columns, but no mnemonic after them.
    let has_text = |line: &str| {
        let rest = instruction(line).map_or("", |listed| line[listed.length..].trim_start());
        rest.starts_with("label") || TABLE.has_mnemonic(&rest[find_mnemonic(rest)])
    };
    text.lines().map(str::trim_start).any(has_text).then(|| {
        let input = Input::plain(text);
        let assembled = assemble(chip, input, Job::ListedHex);
        match assembled.diagnostics.into_iter().find(Diagnostic::is_error) {
            Some(mut error) => {
                let line = error.place.take().map_or(0, |place| place.line);
                Err(Diagnostic::error(format!("line {line} of the listing: {}", error.message)))
            }
            None => Ok(Module { format: FORMAT, ..assembled.module }),
        }
    })
}
