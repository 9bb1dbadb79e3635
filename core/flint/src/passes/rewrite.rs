//! Replaces each instruction of a program with any number of others.

use crate::ir::*;
use std::mem;

/// Adds instructions to the end of a block, with the width and the line of the one that they replace.
pub struct Rewriter<'a> {
    pub program: &'a mut Program,
    pub block: usize,
    pub width: Width,
    pub line: u32,
}

/// If `replace` moves on to another block, the old block's terminator goes there too.
pub fn rewrite(program: &mut Program, replace: &mut dyn FnMut(&mut Rewriter, Option<Predicate>, Operation)) {
    for first in 0..program.blocks.len() {
        let block = &mut program.blocks[first];
        let instructions = mem::take(&mut block.instructions);
        let ending = (mem::replace(&mut block.terminator, Terminator::Missing), block.terminator_line);
        let selection = block.structure.take_if(|structure| matches!(structure, Structure::Selection { .. }));
        let mut last = first;
        for Instruction { width, predicate, operation, line } in instructions {
            let mut rewriter = Rewriter { program, block: last, width, line };
            replace(&mut rewriter, predicate, operation);
            last = rewriter.block;
        }
        let block = &mut program.blocks[last];
        (block.terminator, block.terminator_line) = ending;
        block.structure = block.structure.or(selection);
    }
}

impl Rewriter<'_> {
    pub fn push_if(&mut self, predicate: Option<Predicate>, operation: Operation) {
        let instruction = Instruction { width: self.width, predicate, operation, line: self.line };
        self.program.blocks[self.block].instructions.push(instruction);
    }

    pub fn push(&mut self, operation: Operation) {
        self.push_if(None, operation);
    }

    pub fn mov(&mut self, predicate: Option<Predicate>, destination: Destination, source: Source) {
        self.push_if(predicate, Operation::Unary(Unary::Move, destination, source));
    }

    /// A new register with an element for each lane.
    pub fn temporary(&mut self, name: &str, kind: Type) -> Destination {
        let (temporary, lanes) = (self.program.add_register(name, kind, self.line), self.width.lanes());
        if let Some(register) = self.program.registers.last_mut() {
            (register.lanes, register.size) = (lanes, 4 * lanes);
        }
        temporary
    }

    /// Moves a source into a new register, and gives that.
    pub fn copy(&mut self, name: &str, kind: Type, source: Source) -> Source {
        let temporary = self.temporary(name, kind);
        self.mov(None, temporary, source);
        temporary.source()
    }

    /// Computes into a new register of the first source's type, and gives that.
    pub fn binary(&mut self, name: &str, binary: Binary, sources: [Source; 2]) -> Source {
        let temporary = self.temporary(name, sources[0].kind);
        self.push(Operation::Binary(binary, temporary, sources));
        temporary.source()
    }

    /// Compares into a new flag, and gives the predicate that holds where the comparison does.
    pub fn compare(&mut self, name: &str, comparison: Comparison, sources: [Source; 2]) -> Predicate {
        let flag = self.program.add_flag(name, self.line);
        self.push(Operation::Compare(comparison, flag, sources));
        Predicate::set(flag)
    }

    /// Makes an operation write a new register, and gives the move that takes the result to where it belongs.
    pub fn divert(&mut self, operation: &mut Operation, kind: Type) -> Option<Operation> {
        let destination = operation.destination_mut()?;
        let temporary = self.temporary("result", kind);
        Some(Operation::Unary(Unary::Move, mem::replace(destination, temporary), temporary.source()))
    }

    /// Writes 1 where a predicate holds, and 0 elsewhere.
    pub fn save_flag(&mut self, register: Destination, predicate: Predicate) {
        self.mov(None, register, Source::u32(0));
        self.mov(Some(predicate), register, Source::u32(1));
    }

    pub fn restore_flag(&mut self, flag: Flag, saved: Source) {
        self.push(Operation::Compare(Comparison::NotEqual, flag, [saved, Source::u32(0)]));
    }
}
