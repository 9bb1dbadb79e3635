//! Which variables hold a value that may still be read.

use crate::kernel::{Arm, Operation, Otherwise, Statement, Term};

/// A set of indexes into a kernel's variables.
#[derive(Clone, Default)]
pub struct Variables(Vec<u64>);

impl Variables {
    pub fn contains(&self, variable: usize) -> bool {
        self.0.get(variable / 64).is_some_and(|word| word >> (variable % 64) & 1 == 1)
    }

    pub fn insert(&mut self, variable: usize) {
        self.0.resize(self.0.len().max(variable / 64 + 1), 0);
        self.0[variable / 64] |= 1 << (variable % 64);
    }

    fn remove(&mut self, variable: usize) {
        if let Some(word) = self.0.get_mut(variable / 64) {
            *word &= !(1 << (variable % 64));
        }
    }

    pub fn with(mut self, other: &Variables) -> Variables {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
        self
    }

    fn reading(mut self, expression: &[Term]) -> Variables {
        for term in expression {
            if let Operation::Variable(variable) | Operation::Element(variable) = term.operation {
                self.insert(variable);
            }
        }
        self
    }

    /// What is live before the statements, if this is live after them.
    pub fn before(self, statements: &[Statement]) -> Variables {
        statements.iter().rev().fold(self, Variables::before_statement)
    }

    pub fn before_statement(mut self, statement: &Statement) -> Variables {
        match statement {
            Statement::Assign(assignment) => {
                match &assignment.index {
                    Some(index) => self = self.reading(index),
                    None => self.remove(assignment.variable),
                }
                self.reading(&assignment.value)
            }
            Statement::If(arms, otherwise) => {
                arms.iter().rev().fold(self.before_else(otherwise.as_ref()), |rest, arm| self.before_arm(arm, &rest))
            }
            // One round finds all that a loop can read before it writes.
            Statement::While(arm) => self.before_arm(arm, &self),
        }
    }

    pub fn before_else(&self, otherwise: Option<&Otherwise>) -> Variables {
        self.clone().before(otherwise.map_or(&[], |otherwise| &otherwise.body))
    }

    /// What is live before an arm's condition, if `rest` is live where the condition fails.
    pub fn before_arm(&self, arm: &Arm, rest: &Variables) -> Variables {
        self.clone().before(&arm.body).with(rest).reading(&arm.condition)
    }
}
