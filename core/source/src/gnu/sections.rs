//! Choosing a section, and aligning within it.

use crate::{Assembler, Problem, SectionTraits, Span, Statement};
use opscope_model::RowKind;

pub(super) const LARGEST_ALIGNMENT: u32 = 16;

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

    /// Pads to a multiple of `1 << power` with `fill`, or else with what suits the section, if `most` bytes will do.
    pub fn align(&mut self, power: u32, fill: Option<u8>, most: usize, span: Span) {
        let traits = SectionTraits { is_loaded: true, ..SectionTraits::default() };
        let traits = self.module.linkage.sections.entry(self.section_index()).or_insert(traits);
        traits.alignment = traits.alignment.max(power);
        let size = self.offset().next_multiple_of(1 << power) - self.offset();
        if !(1..=most).contains(&size) || !self.has_room(size as u128, span) {
            return;
        }
        let filler = self.dialect.gnu.as_ref().map(|gnu| gnu.code_fill);
        let mut bytes = vec![fill.unwrap_or(0); size];
        if let Some(filler) = filler.filter(|_| self.section().is_code && fill.is_none_or(|fill| fill == 0)) {
            bytes.rchunks_exact_mut(filler.len()).for_each(|place| place.copy_from_slice(filler));
        }
        self.emit(RowKind::Data, "padding", &bytes, Some(span), Vec::new());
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

fn power_of(assembler: &Assembler, bytes: Statement) -> Result<u32, Problem> {
    let alignment = assembler.number(bytes, 0..=1 << LARGEST_ALIGNMENT)?.max(1).unsigned_abs();
    alignment
        .is_power_of_two()
        .then(|| alignment.ilog2())
        .ok_or(Problem::error(bytes.span, "an alignment is a power of two"))
}

pub(super) fn align(
    assembler: &mut Assembler,
    whole: Statement,
    rest: Statement,
    is_power: bool,
) -> Result<(), Problem> {
    let arguments = rest.arguments();
    let (1..=3, Some(&first)) = (arguments.len(), arguments.first()) else {
        return Err(Problem::error(whole.span, "expected an alignment, and perhaps a fill byte and a most to skip"));
    };
    let power = if is_power {
        assembler.number(first, 0..=LARGEST_ALIGNMENT.into())? as u32
    } else {
        power_of(assembler, first)?
    };
    let optional = |index: usize, range| {
        arguments.get(index).filter(|it| !it.text.is_empty()).map(|it| assembler.number(*it, range)).transpose()
    };
    let (fill, most) = (optional(1, -128..=255)?, optional(2, 0..=u32::MAX.into())?);
    assembler.align(power, fill.map(|fill| fill as u8), most.map_or(usize::MAX, |most| most as usize), whole.span);
    Ok(())
}
