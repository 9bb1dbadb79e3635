//! decuda's known misreadings, undone so that its listings assemble to the bytes that they came from.

use crate::format::Format;
use crate::instruction::{find_mnemonic, read};
use crate::isa::TABLE;
use opscope_encoding::codec::Site;
use opscope_encoding::{Bits, bit, bits};
use std::ops::Range;

/// decuda looks these names up by byte offset where it should use the halfword's index.
const MISPLACED_NAMES: [(&str, &str); 3] = [("%ntid.y", "s[0x2]"), ("%nctaid.x", "s[0x4]"), ("%ctaid.x", "s[0x6]")];

/// decuda's text with its wrong operands put right. Nothing moves, so that errors still point at the right place.
pub fn corrected(text: &str) -> String {
    let mnemonic = find_mnemonic(text);
    let head = text[mnemonic.start..].split_ascii_whitespace().next().unwrap_or("");
    let name = &text[mnemonic];
    let mut fixed = text.to_owned();
    let mut replace = |wrong: &str, right: &str| fixed = fixed.replace(wrong, &format!("{right:0$}", wrong.len()));
    MISPLACED_NAMES.iter().for_each(|(wrong, right)| replace(wrong, right));
    replace("mad24c??", "mad24");
    replace(".hi.s32.s16.s16", ".lo.s32.s16.s16");
    if name == "mad24c1" {
        replace("mad24c1", "mad24c");
        replace("-$", "$");
        replace("-s[", "s[");
    }
    // Where decuda takes another bit for the width, it shows whole registers as halves.
    let is_float_set = name == "set" && (head.ends_with(".u16.f32.f32") || head.ends_with(".u16.f64.f64"));
    let has_false_halves = (is_float_set || head.starts_with("slct") && head.ends_with(".u16"))
        && text.contains(".lo") | text.contains(".hi");
    if has_false_halves {
        replace(".u16", if is_float_set { ".u32" } else { ".f32" });
    }
    // It reads seven bits where the short and immediate forms have six.
    let is_narrow = head.contains(".half")
        || text.rsplit(' ').next().is_some_and(|last| last.trim_start_matches('-').starts_with("0x"));
    let has_six_bits = is_narrow && matches!(name, "add" | "sub" | "subr" | "addc" | "mul" | "mul24" | "mac");
    for (span, stored, is_half) in registers(text) {
        let (stored, is_half) = (if has_six_bits { stored % 64 } else { stored }, is_half && !has_false_halves);
        let register = match is_half {
            true => format!("$r{}{}", stored / 2, [".lo", ".hi"][usize::from(stored % 2)]),
            false => format!("$r{stored}"),
        };
        if register.len() <= span.len() {
            fixed.replace_range(span.clone(), &format!("{register:0$}", span.len()));
        }
    }
    fixed
}

/// Each `$r` operand, the number in its field, and whether it is a half.
fn registers(text: &str) -> impl Iterator<Item = (Range<usize>, u8, bool)> {
    text.match_indices("$r").filter_map(|(start, prefix)| {
        let rest = &text[start + prefix.len()..];
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let (number, end) = (digits.parse::<u8>().ok().filter(|number| *number < 128)?, text.len() - after.len());
        let half = [".lo", ".hi"].iter().position(|half| after.starts_with(half));
        Some(half.map_or((start..end, number, false), |half| (start..end + 3, number * 2 + half as u8, true)))
    })
}

/// The word that decuda's corrected text for `word` assembles to: without the bits that decuda does not show.
pub fn as_shown(word: u64) -> u64 {
    let (format, wide) = (Format::of(word), u128::from(word));
    let set = |field: Bits, value: u64| (wide & !field.mask() | field.place(value)) as u64;
    let is_unguarded = bits(39, 43).get(wide) == 15;
    let shown = match (TABLE.form_of(wide).map_or("", |form| form.mnemonic), format) {
        ("mac", _) => set(bit(8).and(15, 15).and(22, 22), 0),
        ("add" | "sub" | "subr" | "addc" | "mul", Format::Short | Format::Immediate) => set(bit(8), 0),
        ("addc", Format::Long) if is_unguarded => set(bits(44, 45).and(59, 59), 0),
        ("addc" | "subr", Format::Long) => set(bit(59), 0),
        ("mad24c", Format::Long) if is_unguarded => set(bits(44, 45), 0),
        ("mad24", Format::Long) => set(bits(58, 59), 0),
        ("set", Format::Long) if bits(28, 31).get(wide) != 3 => set(bit(58), 0),
        ("tex" | "txq", Format::Long) => set(bits(25, 26).and(46, 47), bits(25, 26).get(wide) | bits(46, 47).get(wide)),
        _ => word,
    };
    without_stray_bits(shown)
}

pub fn without_stray_bits(word: u64) -> u64 {
    word ^ read(word, &Site::at(0), &mut String::new()).map_or(0, |reading| reading.stray)
}
