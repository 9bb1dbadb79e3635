//! Appends instructions and blocks to a Flint program.

use crate::Problem;
use opscope_flint::ir::{
    Binary, Comparison, Destination, Edge, Instruction, Operation, Predicate, Program, Register, Source, Structure,
    Terminator, Type, Unary,
};

const INSTRUCTIONS: usize = 20_000;

pub struct Builder {
    program: Program,
    /// The source line of what is emitted next.
    pub line: u32,
    instructions: usize,
    temporaries: usize,
    constructs: usize,
    /// The temporary that the last instruction wrote, which nothing has read yet.
    fresh: Option<Register>,
    warnings: Vec<Problem>,
}

impl Builder {
    pub fn new(line: u32) -> Builder {
        let mut program = Program::new([8, 1, 1]);
        program.add_block("entry", line);
        Builder { program, line, instructions: 0, temporaries: 0, constructs: 0, fresh: None, warnings: Vec::new() }
    }

    pub fn finish(self) -> (Program, Vec<Problem>) {
        (self.program, self.warnings)
    }

    pub fn warn(&mut self, problem: Problem) {
        if self.warnings.len() < crate::problem::PROBLEMS {
            self.warnings.push(problem.warning());
        }
    }

    pub fn check_size(&self) -> Result<(), Problem> {
        if self.instructions <= INSTRUCTIONS {
            return Ok(());
        }
        Err(Problem::on_line(self.line, "the kernel is over the limit of 20,000 Flint instructions"))
    }

    pub fn add_buffer(&mut self, name: &str) {
        self.program.add_buffer(name, self.line);
    }

    pub fn register(&mut self, name: &str, kind: Type) -> Destination {
        self.fresh = None;
        self.program.add_register(name, kind, self.line)
    }

    fn push(&mut self, predicate: Option<Predicate>, operation: Operation) {
        self.fresh = None;
        self.instructions += 1;
        if let Some(block) = self.program.blocks.last_mut() {
            block.instructions.push(Instruction { predicate, ..Instruction::new(operation, self.line) });
        }
    }

    pub fn emit(&mut self, operation: Operation) {
        self.push(None, operation);
    }

    pub fn emit_if(&mut self, predicate: Predicate, operation: Operation) {
        self.push(Some(predicate), operation);
    }

    /// Emits an instruction that writes every active lane of a new temporary.
    pub fn compute(
        &mut self,
        kind: Type,
        predicate: Option<Predicate>,
        operation: &dyn Fn(Destination) -> Operation,
    ) -> Source {
        self.temporaries += 1;
        let temporary = self.register(&format!("t{}", self.temporaries), kind);
        self.push(predicate, operation(temporary));
        self.fresh = Some(temporary.register);
        temporary.source()
    }

    pub fn unary(&mut self, unary: Unary, source: Source) -> Source {
        self.compute(source.kind, None, &|result| Operation::Unary(unary, result, source))
    }

    pub fn convert(&mut self, source: Source, kind: Type) -> Source {
        self.compute(kind, None, &|result| Operation::Unary(Unary::Move, result, source))
    }

    pub fn binary(&mut self, binary: Binary, left: Source, right: Source) -> Source {
        self.compute(left.kind, None, &|result| Operation::Binary(binary, result, [left, right]))
    }

    pub fn select(&mut self, predicate: Predicate, chosen: Source, otherwise: Source) -> Source {
        self.compute(chosen.kind, Some(predicate), &|result| {
            Operation::Binary(Binary::Select, result, [chosen, otherwise])
        })
    }

    pub fn compare(&mut self, comparison: Comparison, left: Source, right: Source) -> Predicate {
        let flag = self.program.add_flag(&format!("test{}", self.program.flags.len() + 1), self.line);
        self.emit(Operation::Compare(comparison, flag, [left, right]));
        Predicate::set(flag)
    }

    /// Where the last instruction has just computed the value, it writes the destination itself.
    pub fn copy(&mut self, destination: Destination, value: Source) {
        let last = self.program.blocks.last_mut().and_then(|block| block.instructions.last_mut());
        let is_fresh = self.fresh.take() == Some(value.register) && value == Source::new(value.register, value.kind);
        match last.map(|instruction| &mut instruction.operation) {
            Some(Operation::Unary(_, result, _) | Operation::Binary(_, result, _) | Operation::Load(result, _))
                if is_fresh && value.kind == destination.kind =>
            {
                result.register = destination.register;
                self.program.registers.pop();
                self.temporaries -= 1;
            }
            _ => self.emit(Operation::Unary(Unary::Move, destination, value)),
        }
    }

    /// A number for the names of the blocks of one `if` or `while`.
    pub fn next_construct(&mut self) -> usize {
        self.constructs += 1;
        self.constructs
    }

    /// Ends the current block, and gives its index. Edges that lead forward are set later.
    pub fn end_block(&mut self, terminator: Terminator) -> usize {
        let index = self.program.blocks.len() - 1;
        self.set_terminator(index, terminator);
        self.program.blocks[index].terminator_line = self.line;
        self.instructions += 1;
        index
    }

    pub fn start_block(&mut self, name: &str, construct: usize) -> usize {
        self.fresh = None;
        self.program.add_block(&format!("{name}_{construct}"), self.line)
    }

    fn set_terminator(&mut self, block: usize, terminator: Terminator) {
        self.program.blocks[block].terminator = terminator;
    }

    pub fn set_jump(&mut self, block: usize, target: usize) {
        self.set_terminator(block, Terminator::Jump(Edge::to(target)));
    }

    pub fn set_branch(&mut self, block: usize, predicate: Predicate, targets: [usize; 2]) {
        self.set_terminator(block, Terminator::Branch(predicate, targets.map(Edge::to)));
    }

    pub fn set_structure(&mut self, block: usize, structure: Structure) {
        self.program.blocks[block].structure = Some(structure);
    }
}
