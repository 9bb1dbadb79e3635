//! Turns changes of bits into changes of text.

use super::Current;
use opscope_family::{Rewrite, Selection};
use opscope_model::playground::Edit;
use opscope_model::wording::quoted;
use opscope_model::{Explanation, FieldInfo, Language, Row, RowKind, parse_number};

/// Where a token's bit is stored, in bits from the start of the row's section.
fn stored_at(explanation: &Explanation, row: &Row, bit: u32) -> Option<u64> {
    let first = row.offset as u64 * 8;
    match explanation.layouts.iter().rfind(|layout| layout.first_bit <= bit) {
        Some(layout) => (first + u64::from(bit - layout.first_bit)).checked_sub(layout.bits_before?.into()),
        None => Some(first + u64::from(bit)),
    }
}

impl Current<'_> {
    /// The source that gives the row with these bits flipped.
    #[inline(never)]
    pub(super) fn rewrite(&self, index: usize, bits: &[u32]) -> Result<Rewrite, String> {
        let (selection, target) = (self.select(index)?, self.target);
        let (&last, others) = bits.split_last().ok_or("The field has this value already.")?;
        if others.is_empty() {
            return target.family.flip(target.mode, selection, last, self.source());
        }
        // A family flips one bit, so the others are flipped in a copy of the bytes that it reads.
        let (explanation, mut assembled) = (self.explain(index)?, self.assembled.clone());
        for &bit in others {
            let position = stored_at(&explanation, selection.row(), bit)
                .ok_or("These bits are not stored here, so they can only be flipped one by one.")?;
            if let Some(byte) = assembled.module.sections[selection.section()].bytes.get_mut(position as usize / 8) {
                *byte ^= 1 << (position % 8);
            }
        }
        target.family.flip(target.mode, Selection { assembled: &assembled, index }, last, self.source())
    }

    #[inline(never)]
    pub(super) fn flip(&self, index: usize, bits: &[u32]) -> Result<Edit, String> {
        if let Some(hex) = self.hex.as_ref().filter(|_| !bits.is_empty()) {
            let (explanation, row) = (self.explain(index)?, self.select(index)?.row());
            let position = |bit: &u32| Some(stored_at(&explanation, row, *bit)? + self.link.window.offset * 8);
            let edit =
                bits.iter().map(position).collect::<Option<Vec<_>>>().and_then(|bits| hex.flip(&self.link.text, &bits));
            return edit.ok_or_else(|| {
                "No hex digit of the text holds this bit. Choose “Edit as assembly” to change it.".to_owned()
            });
        }
        if self.link.language.is_some_and(Language::is_kernel) {
            return Err("The compiler wrote this instruction. Choose “Edit as assembly” to change it.".to_owned());
        }
        let rewrite = self.rewrite(index, bits)?;
        // A row that an include or a macro made has the span of the line that brought it in, and no tokens.
        let is_own_line = |row: &&Row| row.kind != RowKind::Instruction || !row.tokens.is_empty();
        let row = self.assembled.rows.get(rewrite.index).map(|placed| &placed.row).filter(is_own_line);
        let span = row.and_then(|row| row.span).ok_or("This instruction has no line of its own to rewrite.")?;
        Ok(Edit { span, text: rewrite.text })
    }

    #[inline(never)]
    pub(super) fn set(&self, index: usize, bit: u32, is_child: bool, typed: &str) -> Result<Edit, String> {
        let explanation = self.explain(index)?;
        let (field, first_bit) = explanation.field_at(bit, is_child).ok_or("No field has this bit.")?;
        let named = field.values.iter().find(|legal| {
            !typed.is_empty()
                && legal.text.trim().trim_start_matches('.').eq_ignore_ascii_case(typed.trim_start_matches('.'))
        });
        // `2` in a float's field is the number two; only hex is taken for the bits themselves.
        let raw = || parse_number(typed).map(u128::from);
        let value = match named.and_then(|legal| parse_number(&legal.value)) {
            _ if typed.starts_with("0x") && raw().is_some() => raw().unwrap_or(0),
            Some(value) => value.into(),
            None => self
                .respelled(&explanation, field, typed)
                .or_else(|cause| raw().filter(|_| field.role != opscope_model::Role::Immediate).ok_or(cause))?,
        };
        let width = field.positions().count() as u32;
        if value.unbounded_shr(width) != 0 {
            return Err(format!("{} does not fit in the {width} bits of `{}`.", quoted(typed), field.name));
        }
        let changes =
            (0..).zip(field.positions()).filter(|(index, _)| (value ^ field.number()).unbounded_shr(*index) & 1 == 1);
        self.flip(index, &changes.map(|(_, position)| position + first_bit).collect::<Vec<_>>())
    }

    /// The field's value when its token is replaced by `typed`.
    fn respelled(&self, explanation: &Explanation, field: &FieldInfo, typed: &str) -> Result<u128, String> {
        let as_bits = || format!("Give the bits of `{}` as a hex number, such as {}.", field.name, field.value);
        let lone = self.target.explain_bytes(&explanation.bytes()).map_err(|_| as_bits())?;
        let same = lone
            .fields
            .iter()
            .find(|other| other.ranges == field.ranges && other.name == field.name && field.target.is_none());
        let Some(&[[start, end]]) = same.map(|field| &field.spans[..]) else { return Err(as_bits()) };
        let (before, after) = lone.text.get(..start).zip(lone.text.get(end..)).ok_or_else(as_bits)?;
        let bytes = self.target.encode(&[before, typed, after].concat()).map_err(|error| error.to_string())?;
        let other_form = || format!("{} needs another form of the instruction. Type it in the source.", quoted(typed));
        let changed = self.target.explain_bytes(&bytes).map_err(|_| other_form())?;
        changed
            .fields
            .iter()
            .find(|other| other.name == field.name && other.ranges == field.ranges)
            .map(FieldInfo::number)
            .ok_or_else(other_form)
    }
}
