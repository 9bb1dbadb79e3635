//! Runs a kernel from its source, one element after another.

use crate::Problem;
use crate::arithmetic::Arithmetic;
use crate::kernel::{Assignment, Binary, Kernel, Logic, Operation, Role, Statement, Term};
use opscope_model::limits::{STEPS, TOO_MANY_STEPS};
use opscope_model::wording::quoted;

/// A long expression costs a step for each this many terms, so that the limit bounds the time.
const TERMS_PER_STEP: usize = 16;

/// Runs `count` elements on the arguments' bits. It gives a warning if an index leaves its element's own values.
pub fn interpret(kernel: &Kernel, count: u32, buffers: &mut [Vec<u32>]) -> Result<Option<Problem>, Problem> {
    let mut interpreter = Interpreter {
        kernel,
        arithmetic: Arithmetic { is_float: kernel.is_float },
        buffers,
        values: vec![0; kernel.variables.len()],
        stack: Vec::new(),
        element: 0,
        steps: 0,
        warning: None,
    };
    for element in 0..count {
        interpreter.run_element(element)?;
    }
    Ok(interpreter.warning)
}

struct Interpreter<'a> {
    kernel: &'a Kernel,
    arithmetic: Arithmetic,
    buffers: &'a mut [Vec<u32>],
    values: Vec<u32>,
    stack: Vec<u32>,
    element: u32,
    steps: usize,
    warning: Option<Problem>,
}

impl Interpreter<'_> {
    fn run_element(&mut self, element: u32) -> Result<(), Problem> {
        self.element = element;
        self.spend(self.values.len(), self.kernel.signature.first)?;
        for (index, variable) in self.kernel.variables.iter().enumerate() {
            self.values[index] = match variable.role {
                Role::Plain => self.cell(index, element).map_or(0, |cell| *cell),
                Role::Uniform => self.cell(index, 0).map_or(0, |cell| *cell),
                _ => 0,
            };
        }
        self.run(&self.kernel.body)
    }

    fn cell(&mut self, variable: usize, position: u32) -> Option<&mut u32> {
        self.buffers.get_mut(variable)?.get_mut(position as usize)
    }

    fn spend(&mut self, terms: usize, line: u32) -> Result<(), Problem> {
        self.steps += 1 + terms / TERMS_PER_STEP;
        if self.steps <= STEPS {
            return Ok(());
        }
        let problem = Problem::on_line(line, TOO_MANY_STEPS);
        Err(problem.with_note(format!("element {} was here; look for a loop that never ends", self.element)))
    }

    fn run(&mut self, statements: &[Statement]) -> Result<(), Problem> {
        'statements: for statement in statements {
            match statement {
                Statement::Assign(assignment) => self.assign(assignment)?,
                Statement::If(arms, otherwise) => {
                    for arm in arms {
                        if self.holds(&arm.condition)? {
                            self.run(&arm.body)?;
                            continue 'statements;
                        }
                    }
                    self.run(otherwise.as_ref().map_or(&[], |otherwise| &otherwise.body))?;
                }
                Statement::While(arm) => {
                    while self.holds(&arm.condition)? {
                        self.run(&arm.body)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn assign(&mut self, assignment: &Assignment) -> Result<(), Problem> {
        let (variable, value) = (assignment.variable, self.evaluate(&assignment.value)?);
        self.values[variable] = value;
        let position = match &assignment.index {
            Some(index) => {
                let index = self.evaluate(index)?;
                self.position(variable, index, assignment.lines.first)
            }
            None if self.kernel.variables[variable].role == Role::Fuse => 0,
            None => self.element,
        };
        if let Some(cell) = self.cell(variable, position) {
            *cell = value;
        }
        Ok(())
    }

    /// Where an index leads in a strided argument. Byte addresses wrap around at 32 bits, as on Gen9.
    fn position(&mut self, variable: usize, index: u32, line: u32) -> u32 {
        let (variable, index) = (&self.kernel.variables[variable], self.arithmetic.index(index));
        let Role::Strided(stride) = variable.role else { return 0 };
        if index.cast_unsigned() >= stride && self.warning.is_none() {
            let (element, name, last) = (self.element, quoted(&variable.name), stride - 1);
            let message = format!("element {element} uses index {index} of {name}, but owns only 0 to {last}");
            let note = "the C++ has no bounds checks; here, a read past the buffer gives 0 and a write does nothing";
            self.warning = Some(Problem::on_line(line, message).with_note(note).warning());
        }
        self.element.wrapping_mul(stride).wrapping_add_signed(index).wrapping_mul(4) / 4
    }

    fn holds(&mut self, condition: &[Term]) -> Result<bool, Problem> {
        Ok(self.arithmetic.is_true(self.evaluate(condition)?))
    }

    fn pop(&mut self) -> u32 {
        self.stack.pop().unwrap_or_default()
    }

    fn evaluate(&mut self, expression: &[Term]) -> Result<u32, Problem> {
        self.spend(expression.len(), expression.first().map_or(0, |term| term.line))?;
        let arithmetic = self.arithmetic;
        let mut terms = expression.iter();
        while let Some(term) = terms.next() {
            let value = match term.operation {
                Operation::Constant(bits) => bits,
                Operation::Variable(variable) => self.values[variable],
                Operation::Element(variable) => {
                    let index = self.pop();
                    let position = self.position(variable, index, term.line);
                    self.cell(variable, position).map_or(0, |cell| *cell)
                }
                Operation::Invert => !self.pop(),
                Operation::Square => {
                    let value = self.pop();
                    arithmetic.binary(Binary::Multiply, value, value)
                }
                Operation::Call(function) => arithmetic.call(function, self.pop()),
                Operation::Binary(binary) => {
                    let right = self.pop();
                    arithmetic.binary(binary, self.pop(), right)
                }
                Operation::Compare(comparison) => {
                    let right = self.pop();
                    arithmetic.mask(arithmetic.compare(comparison, self.pop(), right))
                }
                Operation::Not => arithmetic.mask(!arithmetic.is_true(self.pop())),
                Operation::RightSide(logic) => {
                    let left = arithmetic.is_true(self.pop());
                    if left == (logic == Logic::And) {
                        continue;
                    }
                    skip_right_side(&mut terms);
                    arithmetic.mask(left)
                }
                Operation::Logic(_) => arithmetic.mask(arithmetic.is_true(self.pop())),
            };
            self.stack.push(value);
        }
        Ok(self.pop())
    }
}

/// Moves past the `and` or `or` whose right side starts here.
fn skip_right_side(terms: &mut std::slice::Iter<Term>) {
    let mut open = 1;
    while open > 0 {
        match terms.next().map(|term| term.operation) {
            Some(Operation::RightSide(_)) => open += 1,
            Some(Operation::Logic(_)) | None => open -= 1,
            Some(_) => {}
        }
    }
}
