//! Moving on within a section: space, fills, alignment and origins.

use crate::{Assembler, Problem, SectionTraits, Span, Statement};
use opscope_model::RowKind;
use opscope_model::wording::signed_hex;

/// As a power of two.
pub(crate) const LARGEST_ALIGNMENT: u32 = 16;
const LARGEST_SIZE: i128 = i64::MAX as i128;

impl Assembler<'_> {
    fn position(&self) -> i128 {
        self.structure.unwrap_or(self.offset() as i128)
    }

    /// Moves on by `count` times the length of `fill`.
    fn advance(&mut self, whole: Statement, fill: &[u8], count: u64) {
        match &mut self.structure {
            Some(offset) => {
                *offset = (*offset as i64).wrapping_add(count.wrapping_mul(fill.len() as u64) as i64).into()
            }
            None => self.emit_data(whole.span, fill, count),
        }
    }

    /// Pads to a multiple of `1 << power` with `fill`, or else with what suits the section, if `most` bytes will do.
    pub fn align(&mut self, power: u32, fill: Option<u8>, most: usize, span: Span) {
        self.pad(power, fill.as_slice(), most, span);
    }

    fn pad(&mut self, power: u32, fill: &[u8], most: usize, span: Span) {
        if self.dialect.is_llvm() {
            let traits = SectionTraits { is_loaded: true, ..SectionTraits::default() };
            let traits = self.module.linkage.sections.entry(self.section_index()).or_insert(traits);
            traits.alignment = traits.alignment.max(power);
        }
        let size = (-self.position()).rem_euclid(1 << power) as usize;
        if !(1..=most).contains(&size) || !self.has_room(size as u128, span) {
            return;
        }
        if let Some(offset) = &mut self.structure {
            return *offset += size as i128;
        }
        let mut bytes = vec![0; size];
        let is_unchosen = fill.is_empty() || (self.dialect.is_llvm() && fill == [0]);
        let filler =
            self.dialect.gnu.as_ref().map(|gnu| gnu.code_fill).filter(|_| self.section().is_code && is_unchosen);
        if let unit @ [_, ..] = filler.unwrap_or(fill) {
            bytes.rchunks_exact_mut(unit.len()).for_each(|place| place.copy_from_slice(unit));
        }
        self.emit(RowKind::Data, "padding", &bytes, Some(span), Vec::new());
    }

    /// A count or a size. CLRX takes a negative one as none, with a warning.
    fn count(&mut self, argument: Statement, default: i128, most: i128) -> Result<u64, Problem> {
        let count = self.number_or(argument, default, if self.dialect.is_clrx { -LARGEST_SIZE } else { 0 }..=most)?;
        if count < 0 {
            self.report(Problem::warning(argument.span, "this is negative, so nothing is stored"));
        }
        Ok(count.max(0) as u64)
    }

    /// `size` bytes to fill with, if the argument is given.
    fn filling(&mut self, argument: Statement, size: usize) -> Result<Vec<u8>, Problem> {
        if argument.text.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.sized_number(argument, size)?.to_le_bytes()[..size].to_vec())
    }
}

pub(super) fn space(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    if rest.text.is_empty() && assembler.dialect.is_clrx {
        return Ok(());
    }
    let [count, fill] = rest.up_to(whole, "a size, and perhaps a fill byte")?;
    let (count, byte) = (assembler.count(count, 0, u64::MAX.into())?, assembler.filling(fill, 1)?.pop());
    assembler.advance(whole, &[byte.unwrap_or(0)], count);
    Ok(())
}

/// The value has at most `width` bytes, and zeros make up the size.
pub(super) fn fill(assembler: &mut Assembler, whole: Statement, rest: Statement, width: usize) -> Result<(), Problem> {
    let [count, size, value] = rest.up_to(whole, "a count, and perhaps a size and a value")?;
    let largest = if assembler.dialect.is_clrx { LARGEST_SIZE } else { 8 };
    let (count, size) = (assembler.count(count, 0, LARGEST_SIZE)?, assembler.count(size, 1, largest)?);
    let mut bytes = assembler.filling(value, size.clamp(1, width as u64) as usize)?;
    if count > 0 && assembler.has_room(size.into(), whole.span) {
        bytes.resize(size as usize, 0);
        assembler.advance(whole, &bytes, count);
    }
    Ok(())
}

const ALIGN_ARGUMENTS: &str = "an alignment, and perhaps a fill and a most to skip";

/// The fill has `width` bytes.
pub(super) fn align(assembler: &mut Assembler, whole: Statement, rest: Statement, width: usize) -> Result<(), Problem> {
    let [bytes, fill, most] = rest.up_to(whole, ALIGN_ARGUMENTS)?;
    let alignment = assembler.number(bytes, 0..=1 << LARGEST_ALIGNMENT)?.max(1).unsigned_abs();
    if !alignment.is_power_of_two() {
        return Err(Problem::error(bytes.span, "an alignment is a power of two"));
    }
    if assembler.position() % width as i128 != 0 {
        return Err(Problem::error(whole.span, format!("a fill of {width} bytes cannot start at this offset")));
    }
    let fill = assembler.filling(fill, width)?;
    assembler.pad(alignment.ilog2(), &fill, most_to_skip(assembler, most)?, whole.span);
    Ok(())
}

pub(super) fn align_to_power(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let [power, fill, most] = rest.up_to(whole, ALIGN_ARGUMENTS)?;
    let (power, fill) = (assembler.number(power, 0..=LARGEST_ALIGNMENT.into())? as u32, assembler.filling(fill, 1)?);
    assembler.pad(power, &fill, most_to_skip(assembler, most)?, whole.span);
    Ok(())
}

fn most_to_skip(assembler: &Assembler, argument: Statement) -> Result<usize, Problem> {
    let most = assembler.number_or(argument, u32::MAX.into(), 0..=u32::MAX.into())? as usize;
    Ok(if most == 0 && assembler.dialect.is_clrx { usize::MAX } else { most })
}

pub(super) fn org(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let [place, fill] = rest.up_to(whole, "a place, and perhaps a fill byte")?;
    let fill = assembler.filling(fill, 1)?.pop();
    move_to(assembler, whole, place, fill.unwrap_or(0))
}

/// Moves on to an address, or to an offset in the section.
pub(crate) fn move_to(assembler: &mut Assembler, whole: Statement, place: Statement, fill: u8) -> Result<(), Problem> {
    let (value, here) = (assembler.value(place)?, assembler.here());
    if value.section.is_some() && value.section != here.section {
        return Err(Problem::error(place.span, "this address is in another section"));
    }
    if let Some(offset) = &mut assembler.structure {
        *offset = value.number;
        return Ok(());
    }
    let now = if value.section.is_some() { here.number } else { assembler.position() };
    let backwards = |_| Problem::error(place.span, format!("this would move back from {}", signed_hex(now)));
    assembler.emit_data(whole.span, &[fill], u64::try_from(value.number - now).map_err(backwards)?);
    Ok(())
}

pub(super) fn structure(assembler: &mut Assembler, _: Statement, rest: Statement) -> Result<(), Problem> {
    assembler.structure = Some(assembler.known_number(rest)?);
    Ok(())
}
