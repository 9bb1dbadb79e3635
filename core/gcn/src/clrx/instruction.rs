//! What clrxasm does with an instruction beyond matching it: it holds it to its suffix, cuts numbers down with a
//! warning, and counts the registers that it writes.

use super::formats::{FLAT_SCRATCH, Registers, VCC, XNACK_MASK};
use super::scope::ClrxScope;
use crate::device::{Device, Generation};
use crate::instruction::{self, Assembled, WORD_BYTES, find_mnemonic};
use crate::isa::Encoding;
use crate::layout::clrx_vector::LOST_BARS;
use crate::operand::{self, Operand, Register, Type, VGPR, read_register, reading, takes};
use opscope_encoding::codec::{Codec, Miss, Scope};
use opscope_encoding::{Cause, Cursor, Failure, bit};
use opscope_model::Role;
use opscope_model::wording::quoted;
use opscope_source::RegisterRange;
use std::ops::Range;

/// More than any instruction has. It bounds the search for those that are given again.
const MOST_MODIFIERS: usize = 16;

/// The words of `text` after its last operand. Spaces and `&` part them, except inside brackets.
fn modifiers(text: &str) -> Vec<Range<usize>> {
    let (mut words, mut start, mut depth) = (Vec::new(), 0, 0);
    // Only the counters of `s_waitcnt` follow the mnemonic with no operand between.
    let mut skipped = 2 - usize::from(Cursor { text, at: 0 }.eat("s_waitcnt"));
    for (at, byte) in text.bytes().chain([b' ']).enumerate() {
        depth += i32::from(b"([".contains(&byte)) - i32::from(b")]".contains(&byte));
        if depth == 0 && b" \t&,".contains(&byte) {
            words.extend((start < at).then_some(start..at));
            start = at + 1;
            skipped = if byte == b',' { words.len() + 1 } else { skipped };
        }
    }
    words.split_off(skipped.min(words.len()))
}

/// The first modifier that a later one of the same name overrules, with any `&` after it.
fn overruled_modifier(text: &str) -> Option<Range<usize>> {
    let (words, name) = (modifiers(text), |word: &Range<usize>| Cursor { text, at: word.start }.word());
    let is_overruled = |index: &usize| {
        let own = name(&words[*index]);
        own.starts_with(char::is_alphabetic)
            && words[index + 1..].iter().any(|later| name(later).eq_ignore_ascii_case(own))
    };
    (0..words.len().min(MOST_MODIFIERS)).find(is_overruled).map(|index| words[index].start..words[index + 1].start)
}

/// Matches the text as it is, or else as clrxasm bends it. Then the error becomes a warning.
fn match_leniently(
    device: &'static Device,
    text: &str,
    scope: &ClrxScope,
    repeats: usize,
) -> Result<(Assembled, Option<Failure>), Failure> {
    let failure = match instruction::encode(device, text, scope) {
        Ok(assembled) => return Ok((assembled, None)),
        Err(failure) if failure.cause == Cause::Undefined => return Err(failure),
        Err(failure) => failure,
    };
    let strict = scope.switches.replace(scope.switches() | reading::CUTS);
    if let Ok(assembled) = instruction::encode(device, text, scope) {
        let notes = vec!["as in clrxasm, only the low bits are kept".to_owned()];
        return Ok((assembled, Some(Failure { notes, ..failure })));
    }
    scope.switches.set(strict);
    let Some(earlier) = overruled_modifier(text).filter(|_| repeats < MOST_MODIFIERS) else {
        return Err(failure);
    };
    let blanked = [&text[..earlier.start], &" ".repeat(earlier.len()), &text[earlier.end..]].concat();
    let (assembled, _) = match_leniently(device, &blanked, scope, repeats + 1).map_err(|_| failure)?;
    Ok((assembled, Some(Failure::new(earlier, "this is given again, and as in clrxasm only the last counts", None))))
}

/// The instruction, and a warning if its bytes do not say all that its text does.
pub fn encode(device: &'static Device, text: &str, scope: &ClrxScope) -> Result<(Assembled, Option<Failure>), Failure> {
    let (mnemonic, suffix) = find_mnemonic(text);
    if suffix == Some(Encoding::Long) && text[mnemonic.start..].starts_with(['s', 'S']) {
        scope.switches.set(scope.switches() | reading::LITERALS);
    }
    let (mut assembled, mut warning) = match_leniently(device, text, scope, 0)?;
    let wanted = suffix.map(|suffix| if suffix == Encoding::Short { WORD_BYTES } else { 2 * WORD_BYTES });
    if let Some((suffix, size)) = suffix.zip(wanted).filter(|(_, size)| *size != assembled.bytes.len()) {
        let (suffix, has) = (suffix.suffix(), assembled.bytes.len());
        let message = format!("`{suffix}` asks for {size} bytes, and with these operands the instruction has {has}");
        return Err(Failure::new(mnemonic.start..mnemonic.end + suffix.len(), message, None));
    }
    let wide_half = wide_half(text, &assembled);
    for token in assembled.tokens.iter_mut().filter(|token| token.bit >= u64::BITS) {
        if LOST_BARS.mask() >> token.bit & 1 == 1 {
            let advice = "`neg_hi:[…]` sets the bits that a mixed-precision instruction reads as absolute values";
            let message = "as in clrxasm, bars have no effect on a packed or mixed-precision instruction";
            warning.get_or_insert(Failure::new(token.span[0]..token.span[1], message, [advice.to_owned()]));
        }
        (token.role, token.bit) = (Role::Opcode, 31);
    }
    Ok((assembled, warning.or(wide_half)))
}

/// Whether its tokens could call for one of the warnings of [`encode`].
pub fn may_lose_text(assembled: &Assembled) -> bool {
    LOST_BARS.get(assembled.word) != 0 || compares_halves(assembled)
}

fn compares_halves(assembled: &Assembled) -> bool {
    let name = assembled.form.mnemonic;
    assembled.has_literal() && name.starts_with("v_cmp") && name.ends_with("f16")
}

/// A float that clrxasm stores with 32 bits for a comparison of 16-bit floats.
fn wide_half(text: &str, assembled: &Assembled) -> Option<Failure> {
    let literal = assembled.tokens.iter().find(|token| token.role == Role::Immediate && token.bit == 32);
    let span = literal.filter(|_| compares_halves(assembled)).map(|it| it.span[0]..it.span[1])?;
    let typed = text[span.clone()].trim_end_matches([')', ' ']);
    let message = "as in clrxasm, this has 32 bits, of which the comparison reads the low 16";
    let is_bare_float = typed.contains('.') && typed.ends_with(|c: char| c.is_ascii_digit() || c == '.');
    is_bare_float.then(|| Failure::new(span, message, ["put `h` after it for a 16-bit float".to_owned()]))
}

/// What follows the `%` in `name = %v[0:3]`: registers, or an inline constant, which counts none.
pub fn named_range(device: &'static Device, text: &str, scope: &dyn Scope) -> Result<RegisterRange, Failure> {
    let mut cursor = Cursor { text, at: 0 };
    let found = match read_register(&mut cursor, device, scope) {
        Err(Miss::Absent) => {
            cursor.at = 0;
            let constant = Operand::new(device, Type::I32, takes::INLINE).parse(&mut cursor, 9, scope);
            constant.map(|code| Register { code: code as u16, count: 0 })
        }
        other => other,
    };
    let whole = |message: &str| Failure::new(0..text.len(), message, None);
    match found {
        Ok(Register { code, count }) if cursor.rest().trim().is_empty() => {
            Ok(RegisterRange { first: code.into(), count: count.into() })
        }
        Err(Miss::Unfit { message, notes }) => Err(Failure { notes, ..whole(&message) }),
        Err(Miss::Undefined(name)) => {
            let message = format!("{} is not defined", quoted(&text[name.clone()]));
            Err(Failure { cause: Cause::Undefined, ..Failure::new(name, message, None) })
        }
        _ => Err(whole("expected registers or an inline constant after `%`")),
    }
}

fn is_numbered_vector(operand: &str) -> bool {
    matches!(operand.as_bytes(), [b'v', b'0'..=b'9'] | [b'v', b'0'..=b'9', b'0'..=b'9'] | [b'v', b'[', ..])
}

/// The registers that the instruction writes, and the special ones that it names.
pub fn registers(device: &Device, text: &str, assembled: &Assembled, scope: &dyn Scope) -> Registers {
    let is_set = |position: u8| bit(position).get(assembled.word) == 1;
    let (name, is_new) = (assembled.form.mnemonic, device.generation() >= Generation::Gfx8);
    let returns = |glc: u8| !name.contains("atomic") || is_set(glc);
    // Whether the data of a memory access is written, whatever the role of its field.
    let writes_data = match assembled.form.variant {
        "MUBUF" | "MTBUF" => {
            Some((returns(14) && !name.contains("store") || is_set(55)) && !(name.starts_with('b') && is_set(16)))
        }
        "MIMG" => Some(returns(13) && !name.contains("store") || is_set(16)),
        "FLAT" => {
            Some(!name.contains("store") && (returns(16) || is_set(55) && device.generation() < Generation::Gfx9))
        }
        "SMEM" => Some(returns(16) && !["store", "probe", "dcache"].iter().any(|word| name.contains(word))),
        _ => None,
    };
    // From gfx8 on clrxasm counts a compared register as written, and on gfx9 it takes flat_scratch for s102 and s103.
    let (is_compared, most) =
        (is_new && name.starts_with("s_cmpk"), if device.generation() == Generation::Gfx8 { 102 } else { 104 });
    let mut used = Registers::default();
    for (index, token) in assembled.tokens.iter().enumerate().skip(1) {
        let mut cursor = Cursor { text: &text[..token.span[1]], at: token.span[0] };
        let is_operand = matches!(token.role, Role::Destination | Role::Source | Role::Opcode);
        // Of a vector register, only a write counts.
        let may_count =
            index == 1 || is_compared || token.role == Role::Destination || !is_numbered_vector(cursor.rest());
        let Some(Ok(Register { code, count })) =
            (is_operand && may_count).then(|| read_register(&mut cursor, device, scope))
        else {
            continue;
        };
        let is_data = index == 1 && (token.role == Role::Destination || assembled.form.variant != "FLAT");
        let is_written = writes_data.map_or(token.role == Role::Destination || is_compared, |writes| writes && is_data);
        match (code, u32::from(code + count)) {
            (VGPR.., end) if is_written => used.vgprs = used.vgprs.max(end - u32::from(VGPR)),
            // The last two are left for vcc.
            (_, end) if is_written && end <= most => used.sgprs = used.sgprs.max(end.min(most - 2)),
            _ => {}
        }
        used.special |= match code & !1 {
            _ if assembled.form.variant == "FLAT"
                || (is_data && writes_data == Some(false) && !name.contains("dcache")) =>
            {
                0
            }
            operand::VCC => VCC,
            104 if is_new => XNACK_MASK,
            102 if is_new => FLAT_SCRATCH,
            104 => FLAT_SCRATCH,
            _ => 0,
        };
    }
    used
}
