//! Where labels and branches lead, in rows, and the rest of a survey.

use super::Current;
use opscope_encoding::Form;
use opscope_model::playground::Survey;
use opscope_model::{RowKind, sort_by_rank};
use opscope_source::Symbol;
use std::collections::BTreeMap;

fn can_branch(form: &Form) -> bool {
    let mut has_target = false;
    form.syntax
        .walk(&mut |node| has_target |= node.field().is_some_and(|field| field.target(form.opcode.value, 0).is_some()));
    has_target
}

impl Current<'_> {
    pub(super) fn survey(&self, range: [usize; 2]) -> Survey {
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
        let whole = self.survey.get_or_init(|| {
            let label = |symbol: &Symbol| Some((symbol.name.clone(), row_at(symbol.section?, symbol.value)?));
            Survey {
                labels: module.symbols.iter().filter_map(label).collect(),
                timing: self.target.family.timing(self.target.mode, &self.assembled),
                container: self.container(),
                ..Survey::default()
            }
        });

        let near = range[0]..range[1].min(rows.len());
        let forms = self.target.family.forms(self.target.mode);
        let mut branch_forms = BTreeMap::new();
        let branch = |index: usize| {
            let name = rows[index].row.name.as_str();
            let count = || forms.iter().filter(|form| name.starts_with(form.mnemonic) && can_branch(form)).count();
            if *branch_forms.entry(name).or_insert_with(count) == 0 {
                return None;
            }
            let target = self.explain(index).ok()?.all_fields().find_map(|(field, _)| field.target)?;
            Some([index, row_at(rows[index].section, target)?])
        };
        Survey {
            range,
            labels: whole.labels.clone(),
            timing: whole.timing.iter().filter(|timing| near.contains(&timing.row)).cloned().collect(),
            branches: near.filter_map(branch).collect(),
            container: whole.container.clone(),
        }
    }
}
