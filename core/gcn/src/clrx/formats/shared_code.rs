//! Kernels that share one section of code: where each lies, and which of them an instruction belongs to.

use super::program::{Context, Owner, Role, Section};
use super::pseudo_op::{PseudoOp, name, unknown};
use super::registers::Registers;
use crate::elf::{self, SHF_MERGE, SHF_STRINGS, SHT_PROGBITS};
use opscope_model::limits;
use opscope_source::{Problem, Statement};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Default)]
pub struct Usage {
    /// The kernel whose label came last.
    labelled: Option<usize>,
    /// For each open `.kcode`, the kernels that its code belongs to, and what that code has used.
    shared: Vec<(BTreeSet<usize>, Registers)>,
}

impl Context<'_, '_> {
    /// A kernel's label gives it the code that follows, except inside `.kcode`.
    pub(super) fn note_label(&mut self, statement: Statement) {
        let is_shared = |section: &Section| section.is_code() && !matches!(section.owner, Owner::Kernel(_));
        if !self.program.kernels.is_empty() && self.current().is_some_and(is_shared) {
            let (name, rest) = statement.split_name();
            if rest.text.starts_with(':') && self.program.usage.shared.is_empty() {
                self.program.usage.labelled = self.program.find_kernel(name.text).or(self.program.usage.labelled);
            }
        }
    }

    pub(super) fn note_registers(&mut self, registers: Registers) {
        let kernel = match self.current() {
            Some(section) if !section.is_code() => return,
            Some(Section { owner: Owner::Kernel(index), .. }) => Some(*index),
            _ => self.program.usage.labelled,
        };
        let used = match (self.program.usage.shared.last_mut(), kernel) {
            (Some((_, used)), _) => used,
            (None, Some(index)) => &mut self.program.kernels[index].registers,
            (None, None) => return,
        };
        *used = used.join(registers);
    }

    /// Closes the innermost `.kcode`, and returns whether there was one.
    pub(super) fn end_shared_code(&mut self) -> bool {
        let Some((members, used)) = self.program.usage.shared.pop() else { return false };
        for index in members {
            let registers = &mut self.program.kernels[index].registers;
            *registers = registers.join(used);
        }
        true
    }

    /// `.kcode` and `.kcodeend`.
    pub fn share_code(&mut self, op: &PseudoOp) -> Result<(), Problem> {
        op.require(self.current().is_some_and(|section| section.is_code()), "belongs in `.text`")?;
        if op.name == ".kcodeend" {
            op.exactly::<0>()?;
            return op.require(self.end_shared_code(), "has no `.kcode` to close");
        }
        let program = &mut *self.program;
        if program.usage.shared.len() >= limits::NESTING {
            return Err(Problem::error(op.whole.span, limits::NESTED_TOO_DEEP));
        }
        let mut members = program.usage.shared.last().map(|outer| outer.0.clone()).unwrap_or_default();
        let result = op.rest.arguments().into_iter().try_for_each(|argument| {
            if argument.text == "+" {
                members.extend(0..program.kernels.len());
                return Ok(());
            }
            let kernel = argument.after(argument.text.starts_with(['+', '-']).into());
            let known = || unknown(kernel, "a kernel", &program.kernels.iter().map(|it| &*it.name).collect::<Vec<_>>());
            let index = program.find_kernel(name(kernel, "a kernel")?).ok_or_else(known)?;
            let _ = if argument.text.starts_with('-') { members.remove(&index) } else { members.insert(index) };
            Ok(())
        });
        // As with clrxasm, one with no arguments opens nothing.
        program.usage.shared.extend((!op.rest.text.is_empty()).then_some((members, Registers::default())));
        result
    }

    /// Goes to a section of a format whose kernels share all sections. `data` is the role of `.rodata`.
    pub fn enter_shared(&mut self, name: &str, data: Role) {
        let role =
            [(".text", Role::Code), (".rodata", data), (".comment", Role::Data)].into_iter().find(|it| it.0 == name);
        self.enter(Owner::Main, name, role.map_or(Role::Extra, |it| it.1));
    }

    /// The `.comment` of such a format, which names the producer unless the source gives its own.
    pub fn comment(&self) -> elf::Section<'_> {
        let bytes = self.bytes(Owner::Main, ".comment").unwrap_or(self.program.producer.as_bytes());
        elf::Section { entry_size: 1, ..elf::Section::new(".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1, bytes) }
    }

    /// Tells the listing where the kernels of such a format are, and gives their places.
    pub fn place_shared_kernels(&mut self) -> Result<Vec<Range<usize>>, Problem> {
        let ranges = self.kernel_ranges(Some(0))?;
        ranges.iter().enumerate().for_each(|(index, range)| self.place_kernel(index, 0, range.clone()));
        Ok(ranges)
    }

    /// Each kernel's part of the `section` that they share: from the label that has its name to the next such label.
    pub fn kernel_ranges(&self, section: Option<usize>) -> Result<Vec<Range<usize>>, Problem> {
        let (size, base) =
            section.map(|index| &self.assembler.module.sections[index]).map_or((0, 0), |it| (it.bytes.len(), it.base));
        let label = |index: usize| {
            let value = self.assembler.evaluate(&self.program.kernels[index].name, 0).ok().map(|(value, _)| value);
            let value = value.filter(|value| section.is_some() && value.section == section);
            let offset = value.and_then(|value| usize::try_from(value.number - i128::from(base)).ok());
            offset
                .filter(|offset| *offset <= size)
                .ok_or_else(|| self.kernel_error(index, "needs its label in `.text`"))
        };
        let starts = (0..self.program.kernels.len()).map(label).collect::<Result<Vec<usize>, _>>()?;
        Ok(ranges(&starts, size))
    }
}

/// From each start to the next greater one, or to `end`.
pub fn ranges(starts: &[usize], end: usize) -> Vec<Range<usize>> {
    let sorted: BTreeSet<usize> = starts.iter().copied().collect();
    starts.iter().map(|&start| start..sorted.range(start + 1..).next().map_or(end, |next| *next)).collect()
}
