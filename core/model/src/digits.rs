//! Numbers as text, for the paths that print millions. `write!` takes several times as long.

#[inline(always)]
pub fn push_decimal(out: &mut String, number: u64) {
    let digit = |number: u32| char::from(b'0' + (number % 10) as u8);
    let Ok(small @ ..1000) = u32::try_from(number) else { return push_long_decimal(out, number) };
    if small >= 100 {
        out.push(digit(small / 100));
    }
    if small >= 10 {
        out.push(digit(small / 10));
    }
    out.push(digit(small));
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
