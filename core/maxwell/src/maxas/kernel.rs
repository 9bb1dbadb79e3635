//! Orders a whole kernel's instructions, and gives them their registers and reuse flags.

use super::names::Named;
use super::registers::Registers;
use super::{allocate, reuse, schedule};
use crate::assemble::Line;
use crate::control::write_instruction;
use crate::isa::behaviour::Unit;
use crate::isa::effects::{FIRST_AUTOMATIC, Operand, Place, is_register};
use crate::timing::{self, Step};
use opscope_encoding::bits;
use opscope_model::wording::quoted;
use opscope_source::{Assembler, Problem};
use std::ops::Range;

/// What the source says of an instruction beyond its bits.
#[derive(Clone)]
pub struct Note {
    pub named: Vec<Named>,
    /// The same for the instructions of one `<ORDERED>`.
    pub ordered: Option<usize>,
    /// Whether the scheduler must not shorten its stall.
    pub is_forced: bool,
}

/// `steps`, `lines` and `notes` have one item for each instruction.
#[derive(Clone)]
pub struct Kernel<'a> {
    pub registers: &'a Registers,
    pub steps: Vec<Step>,
    pub lines: Vec<Line>,
    pub notes: Vec<Note>,
    pub blocks: Vec<Range<usize>>,
}

impl Kernel<'_> {
    /// `is_whole` says that no line was left out for an error, so that hazards can be told.
    pub fn arrange(mut self, assembler: &mut Assembler, chooses_reuse: bool, is_whole: bool) {
        let places = self.lines.clone();
        let mut problems = self.take_names();
        let unscheduled = (!self.registers.automatic.is_empty() && !self.blocks.is_empty()).then(|| self.clone());
        schedule::reorder(&mut self);
        if !self.registers.automatic.is_empty() {
            // The banks matter only for what the caches do not supply.
            let mut flagged = self.clone();
            if chooses_reuse {
                reuse::choose(&mut flagged);
            }
            let chosen = allocate::choose(&flagged, &mut problems);
            if let Some(unscheduled) = unscheduled.filter(|_| self.shares_in_block(&chosen)) {
                self = unscheduled;
                self.assign(&chosen);
                schedule::reorder(&mut self);
            } else {
                self.assign(&chosen);
            }
        }
        schedule::mend_edges(&mut self);
        if chooses_reuse {
            problems.extend(reuse::choose(&mut self));
        }
        problems.into_iter().for_each(|problem| assembler.report(problem));
        self.store(assembler, &places);
        if is_whole && !assembler.puts_off_check(self.lines.len()) {
            timing::warn(assembler, &self.steps, &self.lines, &|index, place| self.name_in(index, place));
        }
    }

    /// The number of the name that an operand was written with.
    pub fn name_of(&self, index: usize, operand: &Operand) -> Option<usize> {
        let is_its = |(bit, _): &&Named| Some(*bit) == operand.bit && is_register(operand.first);
        self.notes[index].named.iter().find(is_its).map(|(_, binding)| binding.number)
    }

    fn name_in(&self, index: usize, place: Place) -> Option<String> {
        let mut operands = self.steps[index].effects.operands.iter().filter(|operand| operand.first == place);
        operands.find_map(|operand| Some(self.registers.names[self.name_of(index, operand)?].clone()))
    }

    /// Puts the automatic registers in place of their stand-ins, and finds names that cannot be vectors.
    fn take_names(&mut self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for ((step, note), line) in self.steps.iter_mut().zip(&self.notes).zip(&self.lines) {
            for (bit, binding) in &note.named {
                let is_named = |operand: &&mut Operand| operand.bit == Some(*bit) && is_register(operand.first);
                for operand in step.effects.operands.iter_mut().filter(is_named) {
                    let (name, length) =
                        (|| quoted(&self.registers.names[binding.number]), Place::from(operand.length));
                    if binding.place >= FIRST_AUTOMATIC {
                        (operand.first, operand.length) = (binding.place, 1);
                        if length > 1 {
                            let message =
                                format!("{} is automatic, but this needs {length} registers in a row", name());
                            let remedy = "give a vector fixed registers, as in `4-7 : x<0-3>`".to_owned();
                            problems.push(Problem::error(line.span, message).with_notes([remedy]));
                        }
                    } else if step.effects.unit != Unit::Texture
                        && length > 1
                        && operand.first % length.next_power_of_two() != 0
                    {
                        let rule = format!(
                            "{length} registers in a row start at a multiple of {}",
                            length.next_power_of_two()
                        );
                        problems
                            .push(Problem::error(line.span, format!("{} is R{}, but {rule}", name(), operand.first)));
                    }
                }
            }
        }
        problems
    }

    /// Whether a block has an automatic register and another name for the same one, which adds dependencies.
    fn shares_in_block(&self, chosen: &[Place]) -> bool {
        self.blocks.iter().any(|block| {
            let mut users = [None; FIRST_AUTOMATIC as usize];
            let operands = self.steps[block.clone()].iter().flat_map(|step| &step.effects.operands);
            operands.flat_map(Operand::places).any(|place| {
                let register = place.checked_sub(FIRST_AUTOMATIC).map_or(place, |index| chosen[index as usize]);
                *users[register as usize].get_or_insert(place) != place
            })
        })
    }

    fn assign(&mut self, chosen: &[Place]) {
        for (step, note) in self.steps.iter_mut().zip(&self.notes) {
            let register = |place: Place| Some(chosen[place.checked_sub(FIRST_AUTOMATIC)? as usize]);
            for (bit, binding) in &note.named {
                let field = bits(*bit, *bit + 7);
                step.word = register(binding.place).map_or(step.word, |it| field.with(step.word, it.into()));
            }
            step.effects
                .operands
                .iter_mut()
                .for_each(|operand| operand.first = register(operand.first).unwrap_or(operand.first));
        }
    }

    /// Writes the instructions over those at `places`, and moves their rows with them.
    fn store(&self, assembler: &mut Assembler, places: &[Line]) {
        for (step, place) in self.steps.iter().zip(places) {
            write_instruction(&mut assembler.section_mut().bytes, place.offset, step.word);
        }
        let rows = assembler.rows_mut();
        let moves = self.lines.iter().zip(places).filter(|(line, place)| line.row != place.row);
        let moved: Vec<_> = moves.map(|(line, place)| (place.row, rows[line.row].row.clone())).collect();
        for (index, mut row) in moved {
            (row.offset, row.address) = (rows[index].row.offset, rows[index].row.address);
            rows[index].row = row;
        }
    }
}
