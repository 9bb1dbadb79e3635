//! Flips a bit of a line, and keeps the names of its registers.

use super::REUSE_AS_WRITTEN;
use super::traced::words;
use crate::control::{REUSE, SLOT, SLOT_WIDTH, STALL, YIELD};
use crate::explain::{self, full_word};
use crate::instruction::decode;
use crate::isa::effects::Effects;
use crate::level::Sm;
use crate::signs::header_value;
use opscope_encoding::codec::Site;
use opscope_family::{Rewrite, Selection};
use opscope_model::RowKind;

pub fn flip(sm: Sm, selection: Selection, bit: u32, source: &str, chooses_reuse: bool) -> Result<Rewrite, String> {
    let Rewrite { index, mut text } = explain::flip(sm, selection, bit, source)?;
    let owner = Selection { index, ..selection };
    let Some([start, _]) = owner.row().span.filter(|_| owner.row().kind == RowKind::Instruction) else {
        return Ok(Rewrite { index, text });
    };
    let (before, rows) = (source.get(..start).unwrap_or(""), &selection.assembled.rows);
    let bit = if selection.row().kind == RowKind::Framing { SLOT.first() + bit % SLOT_WIDTH } else { bit };
    let is_in = |mask: u128| mask.unbounded_shr(bit) & 1 == 1;
    let (key, value) = REUSE_AS_WRITTEN;
    let chooses_reuse = chooses_reuse && !before.lines().any(|line| header_value(line.trim(), key) == Some(value));
    if rows.iter().filter(|placed| placed.row.span == owner.row().span).count() > 1 {
        return Err("This line stands for several instructions, so one of them cannot be rewritten.".to_owned());
    }
    if is_in(STALL.bits.mask() | YIELD.bits.mask())
        && before.rfind("<SCHEDULE_BLOCK>") > before.rfind("</SCHEDULE_BLOCK>")
    {
        return Err("The scheduler sets the stalls of a block.".to_owned());
    }
    if is_in(REUSE.bits.mask()) && chooses_reuse && !text.contains(".T ") && !text.contains(".P ") {
        return Err(format!("The assembler chooses reuse flags. `# {key}: {value}` in the header leaves them to you."));
    }
    if chooses_reuse {
        text = text.replace(".reuse", "");
    }
    // Each register of the old text, in order, with what the source calls it.
    let (word, mut old) = (full_word(owner), String::new());
    decode(sm, word, &Site::at(owner.row().address), &mut old);
    let is_register =
        |word: &str| word.strip_prefix('R').is_some_and(|number| number == "Z" || number.parse::<u8>().is_ok());
    let old: Vec<&str> = words(&old).map(|word| &old[word]).filter(|word| is_register(word)).collect();
    let tokens =
        owner.row().tokens.iter().filter_map(|token| Some((token.bit, source.get(token.span[0]..token.span[1])?)));
    let fields = Effects::of(sm, word, 0).operands;
    let names: Vec<(String, &str)> = tokens
        .filter_map(|(bit, name)| Some((fields.iter().find(|it| it.bit == Some(bit as u8) && bit < 64)?.first, name)))
        .map(|(place, name)| (format!("R{place}"), name))
        .collect();
    let registers: Vec<_> = words(&text).filter(|word| is_register(&text[word.clone()])).collect();
    for (at, word) in registers.into_iter().enumerate().rev() {
        let is_kept = old.get(at) == Some(&&text[word.clone()]);
        if let Some((_, name)) = names.iter().find(|(register, _)| is_kept && *register == text[word.clone()]) {
            text.replace_range(word, name);
        }
    }
    Ok(Rewrite { index, text })
}
