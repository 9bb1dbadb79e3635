//! Assignments, and the blocks of `if` and `while`.

use super::Frame;
use crate::Problem;
use crate::kernel::{Arm, Assignment, Otherwise, Statement};
use opscope_flint::ir::{Boolean, Operation, Source, Structure, Terminator};

impl Frame<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Result<(), Problem> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Assign(assignment) => self.assign(assignment),
            Statement::If(arms, otherwise) => self.selection(arms, otherwise.as_ref()),
            Statement::While(arm) => self.repetition(arm),
        })
    }

    fn assign(&mut self, assignment: &Assignment) -> Result<(), Problem> {
        let value = self.number_of(&assignment.value)?;
        let index = assignment.index.as_ref().map(|index| self.number_of(index)).transpose()?;
        self.go_to_line(assignment.lines.first);
        match index {
            Some(index) => {
                let memory = self.element(assignment.variable, index);
                self.builder.emit(Operation::Store(memory, value));
            }
            None => self.builder.copy(self.destination(assignment.variable), value),
        }
        if let Some(written) = self.written_mark(assignment.variable) {
            self.builder.copy(written, Source::u32(1));
        }
        Ok(())
    }

    /// Ends the current block with a jump or a branch that is filled in later.
    fn leave(&mut self, line: u32) -> usize {
        self.go_to_line(line);
        self.builder.end_block(Terminator::Missing)
    }

    fn selection(&mut self, arms: &[Arm], otherwise: Option<&Otherwise>) -> Result<(), Problem> {
        let mut pending = Vec::new();
        let mut last_body = otherwise.map_or(&[][..], |otherwise| &otherwise.body);
        for (index, arm) in arms.iter().enumerate() {
            let holds = match self.condition_of(&arm.condition)? {
                Boolean::Predicate(holds) => holds,
                Boolean::Constant(false) => continue,
                Boolean::Constant(true) => {
                    last_body = &arm.body;
                    break;
                }
            };
            let construct = self.builder.next_construct();
            let test = self.leave(arm.lines.first);
            let then = self.builder.start_block("then", construct);
            self.statements(&arm.body)?;
            let end = self.leave(arm.lines.first);
            let next_line = arms.get(index + 1).map(|next| next.lines.first).or(otherwise.map(|last| last.line));
            let next = next_line.map(|line| {
                self.go_to_line(line);
                self.builder.start_block("else", construct)
            });
            pending.push((arm, construct, holds, [test, then, end], next));
        }
        self.statements(last_body)?;
        // Each `elif` is an `if` within the `else` before it, so they end from the last to the first.
        for (arm, construct, holds, [test, then, end], next) in pending.into_iter().rev() {
            let else_end = next.map(|_| self.leave(arm.lines.first));
            let merge = self.builder.start_block("end_if", construct);
            self.builder.set_structure(test, Structure::Selection { merge });
            self.builder.set_branch(test, holds, [then, next.unwrap_or(merge)]);
            [end].into_iter().chain(else_end).for_each(|block| self.builder.set_jump(block, merge));
        }
        Ok(())
    }

    fn repetition(&mut self, arm: &Arm) -> Result<(), Problem> {
        let (construct, line) = (self.builder.next_construct(), arm.lines.first);
        let before = self.leave(line);
        let header = self.builder.start_block("while", construct);
        let holds = self.predicate_of(&arm.condition)?;
        let test = self.leave(line);
        let body = self.builder.start_block("body", construct);
        self.statements(&arm.body)?;
        let end = self.leave(line);
        let merge = self.builder.start_block("end_while", construct);
        self.builder.set_jump(before, header);
        self.builder.set_structure(test, Structure::Loop { merge, continuing: end });
        self.builder.set_branch(test, holds, [body, merge]);
        self.builder.set_jump(end, header);
        Ok(())
    }
}
