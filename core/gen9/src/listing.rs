//! The hex that `iga64 -Xprint-bits` puts in a comment before each instruction.

use crate::instruction::Stored;
use opscope_model::wording::count;
use opscope_model::{Diagnostic, hex_words};
use opscope_source::Module;

pub struct Listed {
    address: Option<u64>,
    /// In memory order.
    pub bytes: Vec<u8>,
}

/// Reads ``/* [0010] 040302E7`20024B40 */`` at the start of `text`. The address may be absent.
pub fn bits_comment(text: &str) -> Option<Listed> {
    let (inside, _) = text.trim_ascii_start().strip_prefix("/*")?.split_once("*/")?;
    let (address, hex) = match inside.trim_ascii().strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, hex)) => {
            (Some(u64::from_str_radix(address, 16).ok().filter(|address| address >> 63 == 0)?), hex)
        }
        None => (None, inside),
    };
    let word = |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 8);
    let words: Vec<u32> =
        hex.contains('`').then(|| hex.trim_ascii().rsplit('`').map(word).collect::<Option<_>>())??;
    Some(Listed { address, bytes: words.into_iter().flat_map(u32::to_le_bytes).collect() })
}

pub fn spell(stored: Stored) -> String {
    let mut words = hex_words(&stored.bytes(), 4);
    words.reverse();
    words.join("`").to_ascii_uppercase()
}

/// The code of a listing, or `None` if the text is not one.
pub fn read(text: &str) -> Option<Result<Module, Diagnostic>> {
    let mut lines = (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, bits_comment(line)?))).peekable();
    let base = lines.peek()?.1.address.unwrap_or(0);
    let mut code = Vec::new();
    for (number, Listed { address, bytes }) in lines {
        let expected = base + code.len() as u64;
        let fault = match (Stored::exactly(&bytes), address) {
            (Err(error), _) => Some(error.message),
            (_, Some(listed)) if listed != expected => {
                Some(format!("it is listed at {listed:#x}, but follows {} from {base:#x}", count(code.len(), "byte")))
            }
            _ => None,
        };
        if let Some(fault) = fault {
            return Some(Err(Diagnostic::error(format!("line {number} of the listing: {fault}"))));
        }
        code.extend(bytes);
    }
    Some(Ok(Module { format: "listing", ..Module::bare(code, base) }))
}
