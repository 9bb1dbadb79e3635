//! Numbers, floats and strings.

use crate::literal::radix_and_digits;
use crate::{Assembler, Backend, Problem, Span, Statement};
use half::f16;
use opscope_model::RowKind;
use opscope_model::wording::{quoted, signed_hex};

#[derive(Clone, Copy)]
pub(super) enum Float {
    Half = 2,
    Single = 4,
    Double = 8,
}

impl Assembler<'_> {
    /// Stores `bytes`, `count` times over.
    pub fn emit_data(&mut self, span: Span, bytes: &[u8], count: u64) {
        let size = u128::from(count) * bytes.len() as u128;
        if size > 0 && self.has_room(size, span) {
            self.emit(RowKind::Data, "data", &bytes.repeat(count as usize), Some(span), Vec::new());
        }
    }

    /// A number for `size` bytes, signed or not. CLRX cuts a larger one, with a warning.
    pub(super) fn sized_number(&mut self, argument: Statement, size: usize) -> Result<i128, Problem> {
        let end = 1_i128 << (8 * size.clamp(1, 8));
        if !self.dialect.is_clrx {
            return self.number(argument, -end / 2..=end - 1);
        }
        let value = self.value(argument)?;
        if value.section.is_some() {
            let note = "the distance between two labels is a number".to_owned();
            return Err(Problem::error(argument.span, "an address cannot be stored here").with_notes([note]));
        }
        if !(-end / 2..end).contains(&value.number) {
            let [number, kept] = [value.number, value.number & (end - 1)].map(signed_hex);
            self.report(Problem::warning(argument.span, format!("{number} does not fit, and is cut to {kept}")));
        }
        Ok(value.number)
    }
}

/// Emits `size` bytes for each argument. `read` is also told how many bytes come before.
fn each(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    size: usize,
    read: &mut dyn FnMut(&mut Assembler, Statement, usize) -> Result<i128, Problem>,
) -> Result<(), Problem> {
    let (mut bytes, mut arguments, is_clrx) = (Vec::new(), rest.arguments(), assembler.dialect.is_clrx);
    if is_clrx && rest.text.ends_with(',') {
        arguments.push(rest.after(rest.text.len()));
    }
    if arguments.is_empty() && !is_clrx {
        return Err(Problem::error(whole.span, "expected a number"));
    }
    for argument in arguments {
        let number = match argument.text {
            "" if is_clrx => Err(Problem::warning(argument.span, "a number is missing, so 0 is stored")),
            _ => read(assembler, argument, bytes.len()),
        };
        // A bad number keeps its place, so that the addresses after it hold.
        let number = number.unwrap_or_else(|problem| {
            assembler.report(problem);
            0
        });
        bytes.extend(&number.to_le_bytes()[..size]);
    }
    assembler.emit_data(whole.span, &bytes, 1);
    Ok(())
}

pub(crate) fn numbers(
    assembler: &mut Assembler,
    backend: &mut dyn Backend,
    size: usize,
    whole: Statement,
    rest: Statement,
) -> Result<(), Problem> {
    each(assembler, whole, rest, size, &mut |assembler, argument, ahead| {
        if assembler.data_reference(argument, ahead, size) {
            return Ok(0);
        }
        if assembler.dialect.is_clrx && size == 4 {
            let (value, offset) = (assembler.value(argument)?, assembler.offset() + ahead);
            if let Some(word) = value.section.and_then(|_| backend.relocate(assembler, offset, value, argument.span)) {
                return word.map(i128::from);
            }
        }
        assembler.sized_number(argument, size)
    })
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text).trim_ascii_start())
}

pub(super) fn octa(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    each(assembler, whole, rest, 16, &mut |assembler, argument, _| {
        let (is_negative, token) = split_sign(argument.text);
        let (radix, digits) = radix_and_digits(token, assembler.dialect.gnu.is_some());
        let error = |_| Problem::error(argument.span, "expected a number of at most 128 bits");
        let number = u128::from_str_radix(digits, radix).map_err(error)? as i128;
        Ok(if is_negative { number.wrapping_neg() } else { number })
    })
}

pub(super) fn floats(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    float: Float,
) -> Result<(), Problem> {
    each(assembler, whole, rest, float as usize, &mut |assembler, argument, _| {
        let (is_negative, text) = split_sign(argument.text);
        let (lower, is_clrx) = (text.to_ascii_lowercase(), assembler.dialect.is_clrx);
        let number: Option<f64> = match lower.starts_with("0x") {
            true => {
                hexf_parse::parse_hexf64(&format!("{lower}{}", if lower.contains('p') { "" } else { "p0" }), false).ok()
            }
            false => lower.parse().ok().filter(|_| !lower.starts_with(['-', '+'])),
        };
        let number = number.ok_or_else(|| Problem::error(argument.span, "expected a float"))?;
        let (bits, rounded): (u64, f64) = match float {
            Float::Half => (f16::from_f64(number).to_bits().into(), f16::from_f64(number).into()),
            Float::Single => {
                // Straight from decimal, as rounding twice can differ.
                let single = lower.parse().unwrap_or(number as f32);
                (single.to_bits().into(), single.into())
            }
            Float::Double => (number.to_bits(), number),
        };
        if rounded.is_infinite() && !lower.starts_with("inf") && !assembler.dialect.is_llvm() {
            return Err(Problem::error(
                argument.span,
                format!("{} is too large for this float", quoted(argument.text)),
            ));
        }
        let has_sign = is_negative && !(is_clrx && number.is_nan());
        Ok(i128::from(bits) | i128::from(has_sign) << (8 * float as usize - 1))
    })
}

/// Stores each character in `width` bytes, and `end` after each string.
pub(super) fn strings(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    width: usize,
    end: &[u8],
) -> Result<(), Problem> {
    let mut bytes = Vec::new();
    for string in rest.arguments().iter().filter(|string| !string.text.is_empty() || !assembler.dialect.is_clrx) {
        string.string()?.iter().chain(end).for_each(|byte| bytes.extend(&u64::from(*byte).to_le_bytes()[..width]));
    }
    assembler.emit_data(whole.span, &bytes, 1);
    Ok(())
}

pub(super) fn leb128(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    is_signed: bool,
) -> Result<(), Problem> {
    let mut bytes = Vec::new();
    for argument in rest.arguments() {
        let number = assembler.value(argument)?.number;
        let (mut number, last) = if is_signed { (number, -64..64) } else { ((number as u64).into(), 0..128) };
        while !last.contains(&number) {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8 & 0x7f);
    }
    assembler.emit_data(whole.span, &bytes, 1);
    Ok(())
}
