//! String literals with `\x` escapes, as Python and C write bytes.

use super::{Reader, is_hex};
use opscope_model::Reading;

/// Reads the text if it holds such literals.
pub(super) fn read(reader: &mut Reader) -> bool {
    let text = reader.text();
    let Some(first_escape) = text.find("\\x") else { return false };
    // Before the first escape there is at most a declaration and the start of the literal.
    if text[..first_escape].trim().matches('\n').count() > 1 {
        return false;
    }
    reader.forced = Reading::Bytes;
    reader.decide("a string", None);
    let is_bare = !text[..first_escape].contains(['"', '\'']);
    let (mut at, mut quote) = (0, None);
    while let Some(&byte) = text.as_bytes().get(at) {
        match (quote, byte) {
            (_, b'\\') if quote.is_some() || is_bare => at += escape(reader, at),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, _) => {}
            (Some(open), _) if open == byte => quote = None,
            (Some(_), b'\n') => {}
            (Some(_), _) => reader.push_byte(byte, [None; 2]),
        }
        at += 1;
    }
    true
}

/// Reads the escape whose backslash is at `at`, and gives the number of bytes after the backslash.
fn escape(reader: &mut Reader, at: usize) -> usize {
    let rest = &reader.text()[at + 1..];
    let byte = match rest.as_bytes() {
        [b'x', ..] if rest.get(1..3).is_some_and(is_hex) => {
            reader.push_digits(at + 2..at + 4, 1);
            return 3;
        }
        [b'n', ..] => b'\n',
        [b'r', ..] => b'\r',
        [b't', ..] => b'\t',
        [b'0', after @ ..] if !after.first().is_some_and(u8::is_ascii_digit) => 0,
        [mark @ (b'\\' | b'\'' | b'"'), ..] => *mark,
        [b'\n', ..] | [b' ', b'\n', ..] => return rest.find('\n').map_or(0, |end| end + 1),
        _ => {
            reader.fault(at..at + 1, || "expected an escape such as `\\x4c`, with two hex digits".to_owned());
            return 0;
        }
    };
    reader.push_byte(byte, [None; 2]);
    1
}
