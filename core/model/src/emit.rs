//! Assembled bytes as text.

use crate::{Assembly, Row, hex_bytes, hex_words};

const BYTES_PER_LINE: usize = 16;

pub fn listing(assembly: &Assembly, source: &str, word_size: usize) -> String {
    let widest = assembly.rows.iter().map(|row| row.size.min(BYTES_PER_LINE)).max().unwrap_or(0);
    let column = hex_words(&vec![0; widest], word_size).join(" ").len();
    let lines = |row: &Row| {
        let text = row.span.and_then(|[start, end]| source.get(start..end)?.lines().next());
        let text = text.map_or_else(|| format!("({})", row.name), str::to_owned);
        let line = |(index, bytes): (usize, &[u8])| {
            let (address, words) =
                (row.address.wrapping_add((index * BYTES_PER_LINE) as u64), hex_words(bytes, word_size).join(" "));
            format!("{address:04x}  {words:column$}  {}", if index == 0 { &text } else { "" }).trim_end().to_owned()
                + "\n"
        };
        assembly.bytes_of(row).chunks(BYTES_PER_LINE).enumerate().map(line).collect::<String>()
    };
    assembly.rows.iter().map(lines).collect()
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.chunks(BYTES_PER_LINE).map(|line| hex_bytes(line, " ") + "\n").collect()
}

pub fn words(bytes: &[u8], word_size: usize) -> String {
    bytes.chunks(BYTES_PER_LINE).map(|line| format!("0x{}\n", hex_words(line, word_size).join(" 0x"))).collect()
}

fn elements(bytes: &[u8]) -> String {
    bytes.chunks(BYTES_PER_LINE).map(|line| format!("    0x{},\n", hex_bytes(line, ", 0x"))).collect()
}

pub fn c_array(bytes: &[u8]) -> String {
    format!("const unsigned char code[{}] = {{\n{}}};\n", bytes.len(), elements(bytes))
}

pub fn rust_array(bytes: &[u8]) -> String {
    format!("pub const CODE: [u8; {}] = [\n{}];\n", bytes.len(), elements(bytes))
}
