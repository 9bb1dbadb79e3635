//! An invocation's id is its workgroup's id times the workgroup's size, plus its id within the workgroup.

use super::rewrite::rewrite;
use crate::dispatch::{GROUP_ID_BYTES, LOCAL_ID_REGISTER, PAYLOAD_REGISTERS};
use crate::ir::*;

pub fn lower(program: &mut Program) {
    let mut overwrites_payload = false;
    program.each_access(&mut |access, _| {
        overwrites_payload |=
            access.is_write && matches!(access.operand.register, Register::General(..PAYLOAD_REGISTERS));
    });
    if overwrites_payload {
        load_first(program);
    }
    rewrite(program, &mut |rewriter, predicate, operation| {
        let Operation::InvocationId(destination, component) = operation else {
            return rewriter.push_if(predicate, operation);
        };
        let byte = GROUP_ID_BYTES[component as usize];
        let group = Source { byte, region: Some(Region::BROADCAST), ..Source::new(Register::General(0), Type::U32) };
        let size = Source::u32(rewriter.program.workgroup_size[component as usize]);
        let first = rewriter.binary("group_start", Binary::MultiplyWord, [group, size]);
        let local = Source::new(Register::General(LOCAL_ID_REGISTER + component), Type::U32);
        rewriter.push_if(predicate, Operation::Binary(Binary::Add, destination, [first, local]));
    });
}

/// Moves the loading of ids to a new entry block, where the payload is still whole.
fn load_first(program: &mut Program) {
    let mut loads = Vec::new();
    rewrite(program, &mut |rewriter, predicate, mut operation| {
        if matches!(operation, Operation::InvocationId(..))
            && let Some(copy) = rewriter.divert(&mut operation, Type::U32)
        {
            let operation = std::mem::replace(&mut operation, copy);
            loads.push(Instruction { width: rewriter.width, ..Instruction::new(operation, rewriter.line) });
        }
        rewriter.push_if(predicate, operation);
    });
    if loads.is_empty() {
        return;
    }
    for block in &mut program.blocks {
        block.terminator.edges_mut().iter_mut().for_each(|edge| edge.target += 1);
        block.structure = block.structure.map(|structure| match structure {
            Structure::Selection { merge } => Structure::Selection { merge: merge + 1 },
            Structure::Loop { merge, continuing } => Structure::Loop { merge: merge + 1, continuing: continuing + 1 },
        });
    }
    program.add_block("invocation_ids", 0);
    program.blocks.rotate_right(1);
    (program.blocks[0].instructions, program.blocks[0].terminator) = (loads, Terminator::Jump(Edge::to(1)));
}
