//! Warnings for instructions that assemble, but will not do what their text says.

use crate::instruction::{Instruction, read, with_features};
use crate::isa::{HAZARD, MISLEADING, TABLE};
use opscope_encoding::codec::Site;
use opscope_encoding::describe;
use opscope_model::wording::quoted;
use opscope_model::{Diagnostic, FieldInfo};

pub fn warnings(instruction: &Instruction, text: &str, site: &Site) -> Vec<Diagnostic> {
    let Instruction { form, word, .. } = *instruction;
    if form.variant == MISLEADING {
        let mut meaning = String::new();
        let message = match read(word, site, &mut meaning) {
            Some(_) => format!("these are cudasm's bytes, but the hardware reads them as `{meaning}`"),
            None => "these are cudasm's bytes, but they are no valid instruction".to_owned(),
        };
        return vec![Diagnostic::warning(message).with_notes([form.doc.to_owned()])];
    }
    // Explaining is slow, and only these operands have hazards.
    let may_have_hazard = ["64", "128", "+=", "l[", "L["].iter().any(|mark| text.contains(mark));
    let form = TABLE.form_of(word.into()).filter(|_| may_have_hazard);
    let explanation = form.map(|form| describe(form, with_features(word), site)).unwrap_or_default();
    let warning = |field: &FieldInfo| {
        let (_, hazard) = field.meaning.split_once(HAZARD)?;
        let [start, end] = *field.spans.iter().max_by_key(|[start, end]| end - start)?;
        Some(Diagnostic::warning(format!(
            "{} is unlikely to work: {hazard}",
            quoted(explanation.text.get(start..end)?)
        )))
    };
    explanation.fields.iter().filter_map(warning).collect()
}
