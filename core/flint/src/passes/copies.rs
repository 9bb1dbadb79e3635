//! Block arguments become parallel copies, and those become moves.

use super::rewrite::{Rewriter, rewrite};
use crate::ir::*;
use std::mem;

pub fn lower_block_arguments(program: &mut Program) {
    for from in 0..program.blocks.len() {
        let line = program.blocks[from].terminator_line;
        let mut terminator = mem::replace(&mut program.blocks[from].terminator, Terminator::Missing);
        for edge in terminator.edges_mut().iter_mut().filter(|edge| !edge.arguments.is_empty()) {
            let (copy, block) = (program.copy_along(edge, line), program.add_block("", line));
            program.blocks[block].instructions.push(copy);
            program.blocks[block].terminator = Terminator::Jump(Edge::to(edge.target));
            *edge = Edge::to(block);
        }
        program.blocks[from].terminator = terminator;
    }
    program.blocks.iter_mut().for_each(|block| block.parameters.clear());
}

pub fn lower_parallel_copies(program: &mut Program) {
    let count = program.registers.len();
    let mut moves = Moves { pending: vec![None; count], readers: vec![0; count] };
    rewrite(program, &mut |rewriter, predicate, operation| {
        let Operation::ParallelCopy(values, flags) = operation else { return rewriter.push_if(predicate, operation) };
        let mut save = |value| match value {
            Boolean::Constant(value) => Source::u32(u32::from(value)),
            Boolean::Predicate(predicate) => {
                let saved = rewriter.temporary("saved_flag", Type::U32);
                rewriter.save_flag(saved, predicate);
                saved.source()
            }
        };
        let saved = Vec::from_iter(flags.into_iter().map(|(flag, value)| (flag, save(value))));
        moves.order(rewriter, &values);
        saved.into_iter().for_each(|(flag, saved)| rewriter.restore_flag(Flag::Virtual(flag), saved));
    });
}

/// The moves of one parallel copy that are still to be made. Both lists are by virtual register.
struct Moves {
    pending: Vec<Option<(Destination, Source)>>,
    /// How many moves to other registers still need its old value.
    readers: Vec<usize>,
}

/// The register that a move keeps from being overwritten.
fn held((destination, source): (Destination, Source)) -> Option<usize> {
    source.register.virtual_index().filter(|_| source.register != destination.register)
}

impl Moves {
    fn order(&mut self, rewriter: &mut Rewriter, values: &[(Destination, Source)]) {
        let mut written = Vec::new();
        for &(destination, source) in values.iter().filter(|(destination, source)| destination.source() != *source) {
            let Some(register) = destination.register.virtual_index() else { continue };
            self.pending[register] = Some((destination, source));
            held((destination, source)).into_iter().for_each(|read| self.readers[read] += 1);
            written.push(register);
        }
        written.iter().for_each(|register| self.release(rewriter, *register));
        // What is left are cycles.
        for register in written {
            let Some(pending @ (destination, source)) = self.pending[register] else { continue };
            self.pending[register] = Some((destination, rewriter.copy("saved", source.kind, source)));
            if let Some(read) = held(pending) {
                self.readers[read] -= 1;
                self.release(rewriter, read);
            }
        }
    }

    /// Makes the move to a register if nothing needs its old value, and then the moves that this frees.
    fn release(&mut self, rewriter: &mut Rewriter, mut register: usize) {
        while self.readers[register] == 0 {
            let Some(pending @ (destination, source)) = self.pending[register].take() else { return };
            rewriter.mov(None, destination, source);
            // A register that breaks a cycle is newer than the lists, and nothing overwrites it.
            let Some(read) = held(pending).filter(|read| *read < self.readers.len()) else { return };
            self.readers[read] -= 1;
            register = read;
        }
    }
}
