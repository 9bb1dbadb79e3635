//! Statements under masks. Both sides of an `if` run, and a `while` repeats until no lane is left in it.

use super::Vector;
use crate::kernel::{Arm, Assignment, Lines, Otherwise, Role, Statement, Term};
use crate::liveness::Variables;

/// Which lanes a statement runs for.
#[derive(Clone, Default)]
pub struct Lanes {
    /// The name of their mask. With none, they are all active.
    pub mask: Option<String>,
    /// The variables that the other lanes may still read.
    kept: Variables,
}

impl Lanes {
    fn narrowed(&self, mask: &str, kept: &Variables) -> Lanes {
        Lanes { mask: Some(mask.to_owned()), kept: self.kept.clone().with(kept) }
    }

    pub fn mask(&self) -> &str {
        self.mask.as_deref().unwrap_or("lanes::all()")
    }
}

impl Vector<'_> {
    /// `live` is what may be read after the statements.
    pub(super) fn statements(&mut self, statements: &[Statement], lanes: &Lanes, live: &Variables) {
        let mut live_after = vec![live.clone()];
        for statement in statements.iter().skip(1).rev() {
            live_after.push(live_after[live_after.len() - 1].clone().before_statement(statement));
        }
        for (statement, live) in statements.iter().zip(live_after.iter().rev()) {
            match statement {
                Statement::Assign(assignment) => self.assign(assignment, lanes),
                Statement::If(arms, otherwise) => self.selection(arms, otherwise.as_ref(), lanes, live),
                Statement::While(arm) => self.repetition(arm, lanes, live),
            }
        }
    }

    fn assign(&mut self, assignment: &Assignment, lanes: &Lanes) {
        let (unit, index) = (self.unit, assignment.variable);
        let (variable, name) = (&unit.kernel.variables[index], &unit.variables[index]);
        self.out.quote(unit.kernel, assignment.lines);
        let value = self.value_of(&assignment.value, lanes, variable.is_mask);
        let must_blend = lanes.mask.is_some() && (lanes.kept.contains(index) || variable.role == Role::Fuse);
        let line = match (variable.role, &assignment.index) {
            (Role::Strided(stride), Some(position)) => {
                let position = self.value_of(position, lanes, false);
                format!("lanes::scatter({name}, {stride}, {position}, {value}, {});", lanes.mask())
            }
            (Role::Temporary, _) => format!("const {} {name} = {value};", self.kind),
            _ if must_blend => {
                let suffix = if unit.kernel.is_float { "ps" } else { "epi8" };
                format!("{name} = {};", self.intrinsic("blendv", suffix, &[name, &value, lanes.mask()]))
            }
            _ => format!("{name} = {value};"),
        };
        self.out.line(&line);
        if let Some(written) = unit.written.get(&index) {
            self.out.line(&format!("{written} = {};", self.bitwise("or", &[written, lanes.mask()])));
        }
    }

    /// The lanes among these where a condition holds.
    fn narrow(&mut self, condition: &[Term], lanes: &Lanes) -> String {
        let holds = self.value_of(condition, lanes, true);
        match &lanes.mask {
            Some(mask) => self.bitwise("and", &[mask, &holds]),
            None => holds,
        }
    }

    fn next_mask(&mut self) -> usize {
        self.masks += 1;
        self.masks
    }

    fn block(&mut self, line: u32, body: &[Statement], lanes: &Lanes, live: &Variables) {
        self.out.open(&format!("if (lanes::any({}))", lanes.mask()));
        self.statements(body, lanes, live);
        self.out.origin = Some(line);
        self.out.close("");
    }

    fn selection(&mut self, arms: &[Arm], otherwise: Option<&Otherwise>, lanes: &Lanes, live: &Variables) {
        // For each arm from the last, what the lanes that fail its condition may read.
        let mut waiting = vec![live.before_else(otherwise)];
        for arm in arms.iter().skip(1).rev() {
            waiting.push(live.before_arm(arm, &waiting[waiting.len() - 1]));
        }
        let (mut rest, mut taken) = (lanes.clone(), None);
        for (arm, waiting) in arms.iter().zip(waiting.iter().rev()) {
            self.out.quote(self.unit.kernel, arm.lines);
            self.leave_out(taken, &mut rest, live);
            let (number, holds) = (self.next_mask(), self.narrow(&arm.condition, &rest));
            let mask = self.define(&format!("if_{number}"), &holds);
            self.block(arm.lines.first, &arm.body, &rest.narrowed(&mask, waiting), live);
            taken = Some((number, mask));
        }
        if let Some(otherwise) = otherwise {
            self.out.quote(self.unit.kernel, Lines { first: otherwise.line, last: otherwise.line });
            self.leave_out(taken, &mut rest, live);
            self.block(otherwise.line, &otherwise.body, &rest, live);
        }
    }

    /// Takes the lanes that ran an arm out of the rest. They wait at the end of the `if`.
    fn leave_out(&mut self, taken: Option<(usize, String)>, rest: &mut Lanes, live: &Variables) {
        if let Some((number, taken)) = taken {
            let mask = self.define(&format!("else_{number}"), &self.bitwise("andnot", &[&taken, rest.mask()]));
            *rest = rest.narrowed(&mask, live);
        }
    }

    fn repetition(&mut self, arm: &Arm, lanes: &Lanes, live: &Variables) {
        self.out.quote(self.unit.kernel, arm.lines);
        let number = self.next_mask();
        let mask = self.names.add(&format!("while_{number}"));
        let looping = lanes.narrowed(&mask, live);
        self.out.open(&format!("for ({} {mask} = {};;)", self.kind, lanes.mask()));
        let holds = self.narrow(&arm.condition, &looping);
        self.out.line(&format!("{mask} = {holds};"));
        self.out.line(&format!("if (!lanes::any({mask})) break;"));
        self.statements(&arm.body, &looping, &live.before_arm(arm, live));
        self.out.origin = Some(arm.lines.first);
        self.out.close("");
    }
}
