//! Numbers as text, for the paths that print millions. `write!` takes several times as long.

#[inline]
pub fn push_decimal(out: &mut String, number: u64) {
    let digit = |number: u64| char::from(b'0' + (number % 10) as u8);
    match number {
        ..10 => {}
        10..100 => out.push(digit(number / 10)),
        _ => push_decimal(out, number / 10),
    }
    out.push(digit(number));
}

/// Lower-case digits with no prefix, at least `least` of them.
pub fn push_hex(out: &mut String, number: u64, least: u32) {
    for place in (0..(u64::BITS - number.leading_zeros()).div_ceil(4).max(least)).rev() {
        out.push(char::from(b"0123456789abcdef"[(number.unbounded_shr(4 * place) & 15) as usize] & 0x7f));
    }
}
