//! The order in which blocks are laid out and run.
//!
//! A thread always runs the earliest block at which lanes wait. So lanes that part meet again as early as they can if
//! each block follows those that lead to it, and each loop's blocks come before what follows the loop.

use crate::ir::Program;
use opscope_model::limits::NESTING;

pub struct Layout {
    /// The blocks that the entry leads to.
    pub order: Vec<usize>,
    /// By block, its place in `order`.
    pub positions: Vec<usize>,
    /// By block, those in `order` that lead to it.
    pub predecessors: Vec<Vec<usize>>,
}

impl Layout {
    pub fn of(program: &Program) -> Layout {
        let count = program.blocks.len();
        let (positions, predecessors) = (vec![usize::MAX; count], vec![Vec::new(); count]);
        let mut layout = Layout { order: reverse_postorder(program), positions, predecessors };
        for (position, &block) in layout.order.iter().enumerate() {
            layout.positions[block] = position;
            program.blocks[block]
                .terminator
                .edges()
                .iter()
                .for_each(|edge| layout.predecessors[edge.target].push(block));
        }
        layout.gather_loops();
        layout
    }

    fn gather_loops(&mut self) {
        let mut headers = vec![usize::MAX; self.positions.len()];
        // Any order gives each lane the right result, so tangled loops need not take more time than nested ones may.
        let mut allowance = NESTING * self.order.len();
        for start in 0..self.order.len() {
            let (header, mut end) = (self.order[start], start + 1);
            let mut pending = self.predecessors[header].clone();
            while let Some(block) = pending.pop() {
                if self.positions[block] > start && std::mem::replace(&mut headers[block], header) != header {
                    end = end.max(self.positions[block] + 1);
                    pending.extend(&self.predecessors[block]);
                }
            }
            let (inside, outside): (Vec<usize>, Vec<usize>) =
                self.order[start + 1..end].iter().partition(|block| headers[**block] == header);
            for (position, block) in (start + 1..).zip(inside.into_iter().chain(outside)) {
                (self.order[position], self.positions[block]) = (block, position);
            }
            let Some(left) = allowance.checked_sub(end - start) else { return };
            allowance = left;
        }
    }
}

/// Each block comes before those that it leads to, loops aside, and a branch's first edge before its second.
fn reverse_postorder(program: &Program) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; program.blocks.len()]);
    let mut path = vec![0];
    while let Some(&block) = path.last() {
        is_seen[block] = true;
        match program.blocks[block].terminator.edges().iter().rfind(|edge| !is_seen[edge.target]) {
            Some(edge) => path.push(edge.target),
            None => order.extend(path.pop()),
        }
    }
    order.reverse();
    order
}

/// The backward branches of laid-out code, each as its own place and its target's, in order.
pub struct BackEdges(pub Vec<(usize, usize)>);

impl BackEdges {
    /// The earliest place that the thread may run between being at `start` and being at `end`.
    pub fn earliest(&self, mut start: usize, end: usize) -> usize {
        for &(from, to) in self.0[..self.0.partition_point(|edge| edge.0 < end)].iter().rev() {
            if from < start {
                break;
            }
            start = start.min(to);
        }
        start
    }
}
