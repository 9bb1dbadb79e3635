//! `.section` and its short forms.

use super::program::{Context, Role};
use super::pseudo_op::{PseudoOp, choice, name_or_string};
use crate::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE, SHT_NOBITS, SHT_NOTE, SHT_PROGBITS};
use opscope_model::limits;
use opscope_source::{Problem, Statement};

pub const FLAGS: [(u8, u32); 3] = [(b'a', SHF_ALLOC), (b'w', SHF_WRITE), (b'x', SHF_EXECINSTR)];
pub const TYPES: [(&str, u32); 3] = [("@progbits", SHT_PROGBITS), ("@note", SHT_NOTE), ("@nobits", SHT_NOBITS)];

/// What comes before `align=N`, and that number.
fn split_alignment(rest: Statement) -> (Statement, Option<Statement>) {
    let start = rest.text.rfind('"').map_or(0, |quote| quote + 1);
    let found = rest.text[start..].find('=').and_then(|sign| {
        let before = rest.text[..start + sign].trim_ascii_end();
        let at = before.len().checked_sub("align".len())?;
        before
            .get(at..)?
            .eq_ignore_ascii_case("align")
            .then(|| (rest.part(0..at).trimmed(), rest.after(start + sign + 1)))
    });
    found.map_or((rest, None), |(before, number)| (before, Some(number)))
}

fn flags(letters: Statement) -> Result<u32, Problem> {
    letters.string()?.iter().try_fold(0, |flags, letter| {
        let flag = FLAGS.iter().find(|flag| flag.0 == *letter).map(|flag| flags | flag.1);
        flag.ok_or_else(|| Problem::error(letters.span, "a section's flags are some of the letters a, w and x"))
    })
}

impl Context<'_, '_> {
    /// Runs a pseudo-op that names a section and may describe it. `enter` goes to the section of that name.
    pub fn open_section(
        &mut self,
        op: &PseudoOp,
        enter: &mut dyn FnMut(&mut Context, &str) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let (rest, aligned) = split_alignment(op.rest);
        let arguments = PseudoOp { rest, ..*op }.arguments(if op.name == ".section" { 1..=3 } else { 0..=0 })?;
        let name = arguments.first().map_or(Ok(op.name.to_owned()), |name| name_or_string(*name, "a section"))?;
        let flags = arguments.get(1).map(|letters| flags(*letters)).transpose()?;
        let kind = arguments.get(2).map_or(Ok(0), |kind| choice(*kind, "a section's type", &TYPES.map(|it| it.0)))?;
        let alignment = aligned.map_or(Ok(0), |it| self.assembler.number(it, 0..=limits::OUTPUT_BYTES as i128))? as u64;
        if let Some(aligned) = aligned.filter(|_| alignment.count_ones() > 1) {
            return Err(Problem::error(aligned.span, "an alignment is a power of two"));
        }
        let count = self.assembler.module.sections.len();
        enter(self, &name)?;
        let index = self.assembler.section_index();
        let ignored = match self.program.section_mut(index).filter(|_| index >= count) {
            Some(section) if section.role == Role::Extra => {
                (section.kind, section.flags, section.alignment) = (TYPES[kind].1, flags.unwrap_or(0), alignment);
                None
            }
            Some(section) => {
                section.alignment = alignment;
                flags.map(|_| "the format decides this section's type and flags, so these are ignored")
            }
            None => (flags.is_some() || alignment != 0).then_some("this section exists, so its description is ignored"),
        };
        ignored.into_iter().for_each(|message| self.assembler.report(Problem::warning(op.rest.span, message)));
        Ok(())
    }
}
