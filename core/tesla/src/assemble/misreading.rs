//! decuda's known misreadings, undone so that its listings assemble to the bytes that they came from.

use crate::format::Format;
use crate::instruction::{find_mnemonic, without_stray_bits};
use crate::isa::TABLE;
use opscope_encoding::{Bits, Word, bit, bits};
use std::ops::Range;

/// Wrong text, and what it stands for. No replacement is longer than what it replaces.
const WRONG_WORDS: [(&str, &str); 6] = [
    // These names are looked up by byte offset, where the halfword's index is meant.
    ("%ntid.y", "s[0x2]"),
    ("%nctaid.x", "s[0x4]"),
    ("%ctaid.x", "s[0x6]"),
    ("mad24c??", "mad24"),
    ("mad24c1", "mad24c"),
    // The bit that picks the upper half of a 24-bit product is a sign in a 16-bit one.
    (".hi.s32.s16.s16", ".lo.s32.s16.s16"),
];
const HALVES: [&str; 2] = [".lo", ".hi"];

/// decuda's text with its wrong operands put right. Nothing moves, so that errors still point at the right place.
pub fn corrected(text: &str) -> String {
    let mnemonic = find_mnemonic(text);
    let (head, operands) = text[mnemonic.start..].split_once(' ').unwrap_or_default();
    let name = &text[mnemonic];
    let mut fixed = text.to_owned();
    let mut replace = |wrong: &str, right: &str| fixed = fixed.replace(wrong, &format!("{right:0$}", wrong.len()));
    WRONG_WORDS.iter().for_each(|(wrong, right)| replace(wrong, right));
    if name == "mad24c1" {
        replace(" -", " ");
    }
    // Where it takes some other bit for the width, it shows whole registers as halves.
    let whole_type = match name {
        "set" if head.ends_with(".u16.f32.f32") || head.ends_with(".u16.f64.f64") => Some(".u32"),
        "mov" if head.ends_with(".u16") && operands.split(", ").any(is_predicate) => Some(".u32"),
        "slct" if head.ends_with(".u16") => Some(".f32"),
        _ => None,
    };
    let whole_type = whole_type.filter(|_| HALVES.iter().any(|half| operands.contains(half)));
    whole_type.inspect(|whole| replace(".u16", whole));
    // It reads seven bits of registers that have six.
    let is_narrow = head.contains(".half") || operands.contains(", 0x") || operands.contains(", -0x");
    let has_six_bits = is_narrow && matches!(name, "add" | "sub" | "subr" | "addc" | "mul" | "mul24" | "mac");
    for (span, stored, is_half) in registers(text) {
        let stored = if has_six_bits { stored % 64 } else { stored };
        let register = match is_half && whole_type.is_none() {
            true => format!("$r{}{}", stored / 2, HALVES[usize::from(stored % 2)]),
            false => format!("$r{stored}"),
        };
        if register.len() <= span.len() {
            fixed.replace_range(span.clone(), &format!("{register:0$}", span.len()));
        }
    }
    // It repeats the first memory operand's offset register on the second.
    if let Some(second) = text.match_indices("[$ofs").nth(1).map(|(at, _)| at + 1) {
        let length = text[second..].find("0x").unwrap_or(0);
        fixed.replace_range(second..second + length, &" ".repeat(length));
    }
    fixed
}

fn is_predicate(operand: &str) -> bool {
    operand.starts_with("$p") && !operand.contains('|')
}

/// Each `$r` operand, the number in its field, and whether it is a half.
fn registers(text: &str) -> impl Iterator<Item = (Range<usize>, u8, bool)> {
    text.match_indices("$r").filter_map(|(start, prefix)| {
        let rest = &text[start + prefix.len()..];
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let (number, end) = (digits.parse::<u8>().ok().filter(|number| *number < 128)?, text.len() - after.len());
        let half = HALVES.iter().position(|half| after.starts_with(half));
        Some(half.map_or((start..end, number, false), |half| (start..end + 3, number * 2 + half as u8, true)))
    })
}

/// The word that decuda's corrected text for `word` assembles to: without the bits that decuda does not show.
pub fn as_shown(word: u64) -> u64 {
    let (format, mut shown) = (Format::of(word), Word::from(word));
    let get = |field: Bits| field.get(word.into());
    let mut set = |field: Bits, value: u64| shown = field.with(shown, value);
    let mnemonic = TABLE.form_of(word.into()).map_or("", |form| form.mnemonic);
    match (mnemonic, format) {
        // Saturation and negation.
        ("mac", _) => set(bit(8).and(15, 15).and(22, 22), 0),
        ("add" | "sub" | "subr" | "addc" | "mul", Format::Short | Format::Immediate) => set(bit(8), 0),
        ("addc" | "subr", Format::Long) => set(bit(59), 0),
        ("set", Format::Long) if get(bits(28, 31)) != 3 => set(bit(58), 0),
        // The second factor's sign.
        ("mul24", Format::Long) if get(bit(48)) == 0 => set(bit(46), get(bit(47))),
        ("mul24", Format::Short | Format::Immediate) if get(bit(22)) == 0 => set(bit(8), get(bit(15))),
        // A constant third source is shown as a register.
        ("mad24" | "mad24c" | "sad", Format::Long) => set(bit(24), 0),
        ("tex" | "txq", Format::Long) => set(bits(25, 26).and(46, 47), get(bits(25, 26)) | get(bits(46, 47))),
        _ => {}
    }
    let is_unguarded = format == Format::Long && get(bits(39, 43)) == 15;
    if is_unguarded && matches!(mnemonic, "addc" | "mad24c") {
        set(bits(44, 45), 0);
    }
    // It shows no offset register on c2 to c15.
    let is_constant_load = get(bits(28, 31).and(61, 63)) == 0x11;
    let has_constant = format == Format::Long && (is_constant_load || get(bits(23, 24)) != 0 && get(bit(53)) == 0);
    if has_constant
        && get(bits(54, 57)) > 1
        && !matches!(mnemonic, "tex" | "txq")
        && (is_constant_load || mnemonic != "mov")
    {
        set(bits(25, 27).and(34, 34), 0);
    }
    without_stray_bits(shown as u64)
}
