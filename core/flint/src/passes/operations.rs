//! Leaves only operations that are one Gen9 instruction, on operands of one type.

use super::remainder::float_remainder;
use super::rewrite::{Rewriter, rewrite};
use crate::ir::*;

pub fn lower(program: &mut Program) {
    rewrite(program, &mut |rewriter, predicate, mut operation| {
        if matches!(operation, Operation::Unary(Unary::Move, ..)) {
            return rewriter.push_if(predicate, operation);
        }
        let (kind, is_bitwise) = (operation.working_type(), operation.is_bitwise());
        for source in operation.sources_mut().iter_mut().filter(|source| source.kind != kind) {
            *source = match kind.is_float() {
                true => rewriter.copy("converted", kind, *source),
                false if source.has_modifier() => rewriter.copy("signed", source.kind, *source).typed(kind),
                false => source.typed(kind),
            };
        }
        // `sel` takes either a predicate or a comparison.
        let mut needs_move =
            predicate.is_some() && matches!(operation, Operation::Binary(Binary::Minimum | Binary::Maximum, ..));
        if let Some(destination) = operation.destination_mut() {
            needs_move |= !is_bitwise && destination.kind.is_float() != kind.is_float();
            if is_bitwise || destination.kind.is_float() == kind.is_float() {
                destination.kind = kind;
            }
        }
        let is_select = matches!(operation, Operation::Binary(Binary::Select, ..));
        match needs_move.then(|| rewriter.divert(&mut operation, kind)).flatten() {
            Some(copy) => {
                expand(rewriter, predicate.filter(|_| is_select), operation);
                rewriter.push_if(predicate.filter(|_| !is_select), copy);
            }
            None => expand(rewriter, predicate, operation),
        }
    });
}

fn expand(rewriter: &mut Rewriter, predicate: Option<Predicate>, operation: Operation) {
    // These two are Atom chips, whose multiplier takes 32 bits by 16.
    let is_low_power = matches!(rewriter.program.platform, Platform::Broxton | Platform::GeminiLake);
    match (operation, predicate) {
        (Operation::Binary(Binary::Multiply, destination, sources), _)
            if is_low_power && !destination.kind.is_float() =>
        {
            multiply_by_halves(rewriter, predicate, destination, sources);
        }
        (Operation::Binary(Binary::Remainder, destination, sources), _) if destination.kind.is_float() => {
            let remainder = float_remainder(rewriter, sources);
            rewriter.mov(predicate, destination, remainder);
        }
        // An instruction names one flag, for both its predicate and its result.
        (Operation::Compare(comparison, flag, sources), Some(guard)) if guard.flag != flag => {
            let (old, new) = (rewriter.temporary("old_flag", Type::U32), rewriter.temporary("new_flag", Type::U32));
            rewriter.save_flag(old, Predicate::set(flag));
            let holds = rewriter.compare("holds", comparison, sources);
            rewriter.save_flag(new, holds);
            rewriter.mov(predicate, old, new.source());
            rewriter.restore_flag(flag, old.source());
        }
        (operation, _) => rewriter.push_if(predicate, operation),
    }
}

fn multiply_by_halves(
    rewriter: &mut Rewriter,
    predicate: Option<Predicate>,
    destination: Destination,
    sources: [Source; 2],
) {
    let [left, right] = if sources[0].is_immediate() { [sources[1], sources[0]] } else { sources };
    let sixteen = Source::u32(16).typed(destination.kind);
    let high = match right.register {
        Register::Immediate(..=0xffff) if !right.negate => {
            return rewriter.push_if(predicate, Operation::Binary(Binary::MultiplyWord, destination, [left, right]));
        }
        Register::Immediate(bits) if !right.has_modifier() => Source::u32(bits >> 16).typed(destination.kind),
        _ => rewriter.binary("high_half", Binary::ShiftRight, [right, sixteen]),
    };
    let high = rewriter.binary("high_product", Binary::MultiplyWord, [left, high]);
    let high = rewriter.binary("shifted", Binary::ShiftLeft, [high, sixteen]);
    let low = rewriter.binary("low_product", Binary::MultiplyWord, [left, right]);
    rewriter.push_if(predicate, Operation::Binary(Binary::Add, destination, [low, high]));
}
