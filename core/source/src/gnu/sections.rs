//! Choosing a section.

use crate::{Assembler, Problem, SectionTraits, Statement};

impl Assembler<'_> {
    /// Goes on in a section. `flags` and `kind` are as `.section` has them; without them its name decides.
    pub fn enter_elf_section(&mut self, name: &str, flags: Option<&str>, kind: &str) {
        let is = |stem: &str| name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let usual =
            [(".text", "ax"), (".rodata", "a"), (".data", "aw"), (".bss", "aw")].into_iter().find(|it| is(it.0));
        let has = |flag: char| flags.into_iter().chain(usual.map(|it| it.1)).any(|flags| flags.contains(flag));
        self.gnu.previous_section = self.section_index();
        self.enter_section(name, has('x'));
        let (is_zeros, is_note) = (kind == "nobits" || is(".bss"), kind == "note" || is(".note"));
        let traits = SectionTraits { is_loaded: has('a'), is_writable: has('w'), is_zeros, is_note, alignment: 0 };
        self.module.linkage.sections.entry(self.section_index()).or_insert(traits);
    }

    pub fn return_to_section(&mut self, index: usize) {
        self.enter_elf_section(&self.module.sections[index].name.clone(), None, "");
    }
}

pub(super) fn enter(assembler: &mut Assembler, rest: Statement) -> Result<(), Problem> {
    let arguments = rest.arguments();
    let name = arguments.first().filter(|name| name.unquoted() != name.text || !name.text.contains([' ', '\t']));
    let name = name.ok_or(Problem::error(rest.span, "expected a section's name"))?;
    let kind = arguments.get(2).map_or("", |kind| kind.unquoted().trim_start_matches(['@', '%']));
    let usual = [".text", ".data", ".rodata", ".bss"].into_iter().find(|usual| usual.eq_ignore_ascii_case(name.text));
    assembler.enter_elf_section(usual.unwrap_or(name.unquoted()), arguments.get(1).map(Statement::unquoted), kind);
    Ok(())
}

pub(super) fn push(assembler: &mut Assembler, _: Statement, rest: Statement) -> Result<(), Problem> {
    assembler.gnu.pushed_sections.push(assembler.section_index());
    enter(assembler, rest)
}

pub(super) fn pop(assembler: &mut Assembler, whole: Statement, _: Statement) -> Result<(), Problem> {
    let index = assembler.gnu.pushed_sections.pop().ok_or(Problem::error(whole.span, "no section has been pushed"))?;
    assembler.return_to_section(index);
    Ok(())
}

pub(super) fn previous(assembler: &mut Assembler, _: Statement, _: Statement) -> Result<(), Problem> {
    assembler.return_to_section(assembler.gnu.previous_section);
    Ok(())
}
