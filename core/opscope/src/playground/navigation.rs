//! Where labels and branches lead, in rows.

use super::Built;
use opscope_encoding::Form;
use opscope_model::{RowKind, sort_by_rank};

fn can_branch(form: &Form) -> bool {
    let mut has_target = false;
    form.syntax
        .walk(&mut |node| has_target |= node.field().is_some_and(|field| field.target(form.opcode.value, 0).is_some()));
    has_target
}

impl Built {
    /// The labels with their rows, and the branches.
    pub(super) fn navigation(&self) -> (Vec<(String, usize)>, Vec<[usize; 2]>) {
        let (module, rows) = (&self.assembled.module, &self.assembled.rows);
        let shown = rows.iter().enumerate().filter(|(_, placed)| placed.row.kind != RowKind::Framing);
        let mut places: Vec<(usize, u64, usize)> =
            shown.map(|(index, placed)| (placed.section, placed.row.address, index)).collect();
        sort_by_rank(&mut places, |place| place.0 as u64);
        // A target that names a control word leads to the instruction after it.
        let row_at = |section: usize, address: u64| {
            let next = places.get(places.partition_point(|place| (place.0, place.1) < (section, address)))?;
            let starts_row = |index: usize| rows.get(index).is_some_and(|placed| placed.row.address == address);
            (next.0 == section && (starts_row(next.2) || starts_row(next.2.wrapping_sub(1)))).then_some(next.2)
        };
        let labels = module
            .symbols
            .iter()
            .filter_map(|symbol| Some((symbol.name.clone(), row_at(symbol.section?, symbol.value)?)));

        let mut names: Vec<&str> = rows.iter().map(|placed| placed.row.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let forms = self.target.family.forms(self.target.mode);
        names.retain(|name| forms.iter().any(|form| name.starts_with(form.mnemonic) && can_branch(form)));
        let branch = |index: usize| {
            let target = self.explain(index).ok()?.all_fields().find_map(|(field, _)| field.target)?;
            Some([index, row_at(rows[index].section, target)?])
        };
        let branches =
            (0..rows.len()).filter(|index| names.contains(&rows[*index].row.name.as_str())).filter_map(branch);
        (labels.collect(), branches.collect())
    }
}
