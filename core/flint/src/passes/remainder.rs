//! The exact remainder of two floats, which Gen9 has no instruction for.
//!
//! It is long division: each round takes from what is left the divisor times the largest power of two that fits. The
//! two numbers are then within a factor of two, so the difference is never rounded.

use super::rewrite::Rewriter;
use crate::ir::*;

const SIGN: u32 = 0x8000_0000;
const EXPONENT: u32 = 0x7f80_0000;
const FRACTION: u32 = 0x007f_ffff;
/// A power of two that makes any denormal a normal number.
const LIFT: f32 = 16_777_216.0;

pub fn float_remainder(rewriter: &mut Rewriter, [dividend, divisor]: [Source; 2]) -> Source {
    let dividend = rewriter.copy("dividend", Type::F32, dividend);
    let divisor = rewriter.copy("divisor", Type::F32, divisor.abs());
    let left = rewriter.temporary("left", Type::F32);
    rewriter.mov(None, left, dividend.abs());
    let sign = masked(rewriter, "sign", dividend, SIGN);
    for pair in [[divisor, Source::f32(0.0)], [Source::f32(f32::INFINITY), dividend.abs()]] {
        let is_defined = rewriter.compare("is_defined", Comparison::Greater, pair);
        rewriter.mov(Some(is_defined.opposite()), left, Source::f32(f32::NAN));
        rewriter.mov(Some(is_defined.opposite()), Destination::new(sign.register, Type::U32), Source::u32(0));
    }
    let (lifted, _) = lift(rewriter, divisor);
    let fraction = masked(rewriter, "fraction", lifted, FRACTION);

    let [header, body, done] =
        ["remainder", "remainder_round", "remainder_done"].map(|name| rewriter.program.add_block(name, rewriter.line));
    rewriter.program.blocks[header].structure = Some(Structure::Loop { merge: done, continuing: body });
    end_block(rewriter, Terminator::Jump(Edge::to(header)), header);
    // Every lane branches, even for an operation on one.
    let width = std::mem::replace(&mut rewriter.width, Width::Simd8);
    let region = (width == Width::Simd1).then_some(Region::BROADCAST);
    let fits = rewriter.compare(
        "fits",
        Comparison::GreaterOrEqual,
        [left.source(), divisor].map(|each| Source { region, ..each }),
    );
    rewriter.width = width;
    end_block(rewriter, Terminator::Branch(fits, [Edge::to(body), Edge::to(done)]), body);

    let (lifted, is_lifted) = lift(rewriter, left.source());
    let exponent = masked(rewriter, "exponent", lifted, EXPONENT);
    let multiple = rewriter.binary("multiple", Binary::Or, [exponent, fraction]).typed(Type::F32);
    let is_too_large = rewriter.compare("is_too_large", Comparison::Greater, [multiple, lifted]);
    scale_if(rewriter, is_too_large, multiple, 0.5);
    scale_if(rewriter, is_lifted, multiple, 1.0 / LIFT);
    rewriter.push(Operation::Binary(Binary::Add, left, [left.source(), multiple.negated()]));
    end_block(rewriter, Terminator::Jump(Edge::to(header)), done);

    rewriter.binary("signed", Binary::Or, [left.source().typed(Type::U32), sign]).typed(Type::F32)
}

fn masked(rewriter: &mut Rewriter, name: &str, number: Source, mask: u32) -> Source {
    rewriter.binary(name, Binary::And, [number.typed(Type::U32), Source::u32(mask)])
}

/// The number as one that is no denormal, and where it was scaled for that.
fn lift(rewriter: &mut Rewriter, number: Source) -> (Source, Predicate) {
    let lifted = rewriter.copy("lifted", Type::F32, number);
    let is_small = rewriter.compare("is_small", Comparison::Less, [number, Source::f32(1.0)]);
    scale_if(rewriter, is_small, lifted, LIFT);
    (lifted, is_small)
}

fn scale_if(rewriter: &mut Rewriter, predicate: Predicate, number: Source, factor: f32) {
    let destination = Destination::new(number.register, Type::F32);
    rewriter.push_if(Some(predicate), Operation::Binary(Binary::Multiply, destination, [number, Source::f32(factor)]));
}

fn end_block(rewriter: &mut Rewriter, terminator: Terminator, next: usize) {
    let block = &mut rewriter.program.blocks[rewriter.block];
    (block.terminator, block.terminator_line) = (terminator, rewriter.line);
    rewriter.block = next;
}
