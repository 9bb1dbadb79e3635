//! What clrxasm does with an instruction beyond matching it: it holds it to its suffix, cuts numbers down with a
//! warning, and counts the registers that it writes.

use super::formats::{FLAT_SCRATCH, Registers, VCC, XNACK_MASK};
use super::scope::ClrxScope;
use crate::device::{Device, Generation};
use crate::instruction::{self, Assembled, WORD_BYTES, find_mnemonic};
use crate::isa::Encoding;
use crate::layout::clrx_vector::LOST_BARS;
use crate::operand::{self, Register, VGPR, read_register, reading};
use opscope_encoding::codec::Scope;
use opscope_encoding::{Cause, Cursor, Failure, bit};
use opscope_model::Role;

/// The instruction, and a warning if its bytes do not say all that its text does.
pub fn encode(device: &'static Device, text: &str, scope: &ClrxScope) -> Result<(Assembled, Option<Failure>), Failure> {
    let (mnemonic, suffix) = find_mnemonic(text);
    let turn_on = |switch: u8| scope.switches.set(scope.switches() | switch);
    if suffix == Some(Encoding::Long) && text[mnemonic.start..].starts_with(['s', 'S']) {
        turn_on(reading::LITERALS);
    }
    let (mut assembled, mut warning) = match instruction::encode(device, text, scope) {
        Ok(assembled) => (assembled, None),
        Err(failure) if failure.cause == Cause::Undefined => return Err(failure),
        Err(mut failure) => {
            turn_on(reading::CUTS);
            let Ok(assembled) = instruction::encode(device, text, scope) else { return Err(failure) };
            failure.notes = vec!["as in clrxasm, only the low bits are kept".to_owned()];
            (assembled, Some(failure))
        }
    };
    let wanted = suffix.map(|suffix| if suffix == Encoding::Short { WORD_BYTES } else { 2 * WORD_BYTES });
    if let Some((suffix, size)) = suffix.zip(wanted).filter(|(_, size)| *size != assembled.bytes.len()) {
        let (suffix, has) = (suffix.suffix(), assembled.bytes.len());
        let message = format!("`{suffix}` asks for {size} bytes, and with these operands the instruction has {has}");
        return Err(Failure::new(mnemonic.start..mnemonic.end + suffix.len(), message, None));
    }
    for token in assembled.tokens.iter_mut().filter(|token| token.bit >= u64::BITS) {
        if LOST_BARS.mask() >> token.bit & 1 == 1 {
            let advice = "`neg_hi:[…]` sets the bits that a mixed-precision instruction reads as absolute values";
            let message = "as in clrxasm, bars have no effect on a packed or mixed-precision instruction";
            warning.get_or_insert(Failure::new(token.span[0]..token.span[1], message, [advice.to_owned()]));
        }
        (token.role, token.bit) = (Role::Opcode, 31);
    }
    Ok((assembled, warning))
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
    let most = if is_new { 102 } else { 104 };
    let mut used = Registers::default();
    for (index, token) in assembled.tokens.iter().enumerate().skip(1) {
        let mut cursor = Cursor { text: &text[..token.span[1]], at: token.span[0] };
        let is_operand = matches!(token.role, Role::Destination | Role::Source | Role::Opcode);
        let Some(Ok(Register { code, count })) = is_operand.then(|| read_register(&mut cursor, device, scope)) else {
            continue;
        };
        let is_data = index == 1 && (token.role == Role::Destination || assembled.form.variant != "FLAT");
        let is_written = writes_data.map_or(token.role == Role::Destination, |writes| writes && is_data);
        match (code, u32::from(code + count)) {
            (VGPR.., end) if is_written => used.vgprs = used.vgprs.max(end - u32::from(VGPR)),
            // The last two are left for vcc.
            (_, end) if is_written && end <= most => used.sgprs = used.sgprs.max(end.min(most - 2)),
            _ => {}
        }
        used.special |= match code & !1 {
            _ if assembled.form.variant == "FLAT" => 0,
            operand::VCC => VCC,
            104 if is_new => XNACK_MASK,
            pair if u32::from(pair) == most => FLAT_SCRATCH,
            _ => 0,
        };
    }
    used
}
