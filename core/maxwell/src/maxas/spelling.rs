//! Turns what only maxas writes into nvdisasm's instructions.

use super::traced::{Traced, is_word_byte, words};
use crate::instruction::find_mnemonic;
use opscope_encoding::Failure;
use std::ops::Range;

/// Each macro's suffix, and the instructions that it stands for. A digit is one of its operands, and `%` its types.
const PRODUCTS: [(&str, &[&str]); 3] = [
    (".LO", &["%.MRG 4, 1, 2.H1, RZ", "% 0, 1, 2, 3", "%.PSL.CBCC 0, 1.H1, 4.H1, 0"]),
    (".LO2", &["% 0, 1, 2, 3", "%.PSL 0, 1.H1, 2, 0"]),
    (".LO2C", &["% 0, 1, 2, 3", "%.PSL 0, 1, 2.H1, 0"]),
];

/// Modifiers that maxas takes and nvdisasm has not, with what the bits that maxas gives them mean.
const MISNAMED: [(&str, &[&str], &str); 8] = [
    ("LD", &["CS"], ".CI"),
    ("LDG", &["CS"], ".CI"),
    ("LDG", &["WT"], ".CV"),
    ("ST", &["CV"], ".WT"),
    ("STG", &["CI"], ".CS"),
    ("STG", &["CV"], ".WT"),
    ("LDS", &["CG", "CI", "CS", "CV"], ""),
    ("STS", &["U", "CG", "CI", "CS", "CV", "WT"], ""),
];

/// An instruction's mnemonic with its modifiers, and its operands.
struct Parts {
    mnemonic: Range<usize>,
    head: Range<usize>,
    operands: Vec<Range<usize>>,
}

impl Parts {
    fn of(text: &str) -> Parts {
        let mnemonic = find_mnemonic(text);
        let end = text[mnemonic.end..].find(char::is_whitespace).map_or(text.len(), |length| mnemonic.end + length);
        let mut start = end;
        let operand = |part: &str| {
            let first = start + part.len() - part.trim_start().len();
            start += part.len() + 1;
            first..first + part.trim().len()
        };
        Parts { head: mnemonic.start..end, mnemonic, operands: text[end..].split(',').map(operand).collect() }
    }
}

/// `4x<a + 1>` as `(4*(a + 1))`. A constant may put one inside another.
pub fn with_plain_multiples(traced: Traced) -> Traced {
    let (text, mut replacements, mut depth) = (&traced.text, Vec::new(), 0);
    for (at, mark) in text.match_indices(['<', '>']) {
        if mark == "<" {
            let Some(before) = text[..at].strip_suffix(['x', 'X']) else { continue };
            let start = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
            if start < before.len() && !before[..start].bytes().next_back().is_some_and(is_word_byte) {
                replacements.push((start..at + 1, format!("({}*(", &before[start..])));
                depth += 1;
            }
        } else if depth > 0 && !is_shift(&text[at..]) {
            replacements.push((at..at + 1, "))".to_owned()));
            depth -= 1;
        }
    }
    traced.replaced(&replacements)
}

/// Whether the `>` that `text` starts with is part of an operator, as it has an operand after it.
fn is_shift(text: &str) -> bool {
    let after = text.strip_prefix(">>").unwrap_or(&text[1..]).trim_start();
    after.bytes().next().is_some_and(|byte| is_word_byte(byte) || byte == b'(') && !after.starts_with("xor(")
}

/// The instruction with maxas's names and numbers spelled as nvdisasm does.
pub fn respelled(traced: Traced) -> Traced {
    let (text, parts) = (&traced.text, Parts::of(&traced.text));
    let (head, last) = (parts.head.clone(), parts.operands.last().cloned().unwrap_or_default());
    let replacement = match text[parts.mnemonic].to_ascii_uppercase().as_str() {
        "DP4A" | "DP2A" => dot_product(&text[head.clone()].to_ascii_uppercase()).map(|name| (head, name)),
        "MOV32I" => float_bits(&text[last.clone()]).map(|bits| (last, format!("{bits:#x}"))),
        // maxas sets the bit that inverts a number, where an expression would invert the number.
        "LOP" => {
            let is_number = |number: &&str| number.starts_with(|c: char| c.is_ascii_digit() || c == '(' || c == '-');
            let number = text[last.clone()].strip_prefix('~').filter(is_number);
            number.map(|number| (last.clone(), format!("{number}.INV")))
        }
        _ => None,
    };
    traced.replaced(replacement.as_slice())
}

/// Where the instruction has a modifier that only maxas takes, what stands for it, and a warning.
pub fn misnamed_modifier(text: &str) -> Option<(Range<usize>, String, String)> {
    let Parts { mnemonic, head, .. } = Parts::of(text);
    let name = &text[mnemonic];
    let (modifier, meant) = MISNAMED.iter().filter(|(own, ..)| *own == name).find_map(|(_, modifiers, meant)| {
        Some((
            words(&text[..head.end])
                .find(|word| word.start > head.start && modifiers.contains(&&text[word.clone()]))?,
            meant,
        ))
    })?;
    let range = modifier.start - 1..modifier.end;
    let outcome = if meant.is_empty() { "it is left out".to_owned() } else { format!("it is taken for `{meant}`") };
    let warning = format!("{name} has no modifier `{}`: {outcome}, as it is by maxas", text.get(range.clone())?);
    Some((range, (*meant).to_owned(), warning))
}

/// `DP4A.S32.U32` as `IDP.4A.S8.U8`.
fn dot_product(head: &str) -> Option<String> {
    let parts: Vec<&str> = head.split('.').collect();
    let (shape, a_width, types) = match &parts[..] {
        ["DP4A", types @ ..] => ("4A".to_owned(), 8, types),
        ["DP2A", half @ ("LO" | "HI"), types @ ..] => (format!("2A.{half}"), 16, types),
        _ => return None,
    };
    let sign = |index: usize| types.get(index).map_or(Some("U"), |name| name.strip_suffix("32"));
    Some(format!("IDP.{shape}.{}{a_width}.{}8", sign(0)?, sign(1)?)).filter(|_| types.len() <= 2)
}

/// The bits of a number that is written as a float.
fn float_bits(text: &str) -> Option<u32> {
    let is_infinity = text.trim_start_matches(['+', '-']).eq_ignore_ascii_case("inf");
    let number =
        text.parse::<f32>().ok().filter(|number| is_infinity || (number.is_finite() && text.contains(['.', 'e', 'E'])));
    number.map(f32::to_bits)
}

/// An `XMAD` macro's instructions.
pub struct Product {
    pub instructions: Vec<Traced>,
    /// The operands, of which the first is the destination.
    pub operands: Vec<Range<usize>>,
    /// Pairs of operands of which the first is written before the second is last read.
    pub distinct: &'static [(usize, usize)],
}

pub fn product(traced: &Traced) -> Option<Result<Product, Failure>> {
    let Parts { mnemonic, head, operands } = Parts::of(&traced.text);
    let name = Some(&traced.text[head.clone()]).filter(|_| traced.text[mnemonic].eq_ignore_ascii_case("XMAD"))?;
    let dot = name.rfind('.')?;
    let (suffix, templates) = PRODUCTS.iter().find(|(suffix, _)| name[dot..].eq_ignore_ascii_case(suffix))?;
    let (usage, distinct): (&str, &[(usize, usize)]) = match *suffix {
        ".LO" => ("d, a, b, c, scratch", &[(0, 1), (0, 4), (4, 1), (4, 2), (4, 3)]),
        _ => ("d, a, b, c", &[(0, 1), (0, 2)]),
    };
    if operands.len() != usage.split(',').count() {
        return Some(Err(Failure::new(head, format!("XMAD{suffix} takes the operands {usage}"), None)));
    }
    let expand = |template: &&str| {
        let mut line = Traced::default();
        line.copy(traced, 0..head.start);
        for (at, mark) in template.char_indices() {
            match mark.to_digit(10).filter(|_| !template[..at].ends_with('H')) {
                Some(operand) => line.copy(traced, operands[operand as usize].clone()),
                None if mark == '%' => line.copy(traced, head.start..head.start + dot),
                None => line.put(&template[at..=at], traced, head.clone()),
            }
        }
        line
    };
    Some(Ok(Product { instructions: templates.iter().map(expand).collect(), operands, distinct }))
}
