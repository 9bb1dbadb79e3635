//! Numbers as text, for the paths that print millions. `write!` takes several times as long.

/// Register numbers, each padded to four bytes.
const SMALL: &str = {
    const PADDED: [[u8; 4]; 256] = {
        let (mut table, mut number) = ([[b' '; 4]; 256], 0_usize);
        while number < table.len() {
            let (mut place, mut rest) = (digit_count(number), number);
            while place > 0 {
                place -= 1;
                (table[number][place], rest) = (b'0' + (rest % 10) as u8, rest / 10);
            }
            number += 1;
        }
        table
    };
    if let Ok(text) = str::from_utf8(PADDED.as_flattened()) { text } else { "" }
};

const fn digit_count(small: usize) -> usize {
    1 + (small >= 10) as usize + (small >= 100) as usize
}

#[inline(always)]
pub fn push_decimal(out: &mut String, number: u64) {
    let Ok(small) = u8::try_from(number).map(usize::from) else { return push_long_decimal(out, number) };
    // Copying a fixed length and cutting it back leaves the processor no branch to guess.
    let end = out.len() + digit_count(small);
    out.push_str(&SMALL[4 * small..][..4]);
    out.truncate(end);
}

#[inline(never)]
fn push_long_decimal(out: &mut String, number: u64) {
    push_decimal(out, number / 10);
    push_decimal(out, number % 10);
}

/// Lower-case digits with no prefix, at least `least` of them.
pub fn push_hex(out: &mut String, number: u64, least: u32) {
    for place in (0..(u64::BITS - number.leading_zeros()).div_ceil(4).max(least)).rev() {
        out.push(char::from(b"0123456789abcdef"[(number.unbounded_shr(4 * place) & 15) as usize] & 0x7f));
    }
}

/// `0x1f` or `-0x1f`, for a number within 64 bits.
#[inline]
pub fn push_signed_hex(out: &mut String, number: i128) {
    out.push_str(if number < 0 { "-0x" } else { "0x" });
    push_hex(out, number.unsigned_abs() as u64, 1);
}

/// For a character or two, this is quicker than a call to copy them.
#[inline(always)]
pub fn push_short(out: &mut String, text: &str) {
    match *text.as_bytes() {
        [] => {}
        [only @ ..0x80] => out.push(only.into()),
        [first @ ..0x80, second @ ..0x80] => {
            out.push(first.into());
            out.push(second.into());
        }
        _ => out.push_str(text),
    }
}
