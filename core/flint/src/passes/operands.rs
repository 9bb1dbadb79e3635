//! Leaves only operands that their Gen9 instruction can encode, and that mean there what they mean here.

use super::rewrite::{Rewriter, rewrite};
use crate::interpreter::modified;
use crate::ir::*;

const ELEMENTS_IN_A_REGISTER: u64 = REGISTER_BYTES as u64 / 4;

pub fn lower(program: &mut Program) {
    rewrite(program, &mut legalize);
}

/// A region that reads the same elements and keeps Gen9's rules: no row crosses into the next register, and all lie
/// within two.
pub fn encodable_region(source: Source, lanes: u32) -> Option<Region> {
    if (0..lanes).all(|lane| source.element(lane) == 0) {
        return Some(Region::BROADCAST);
    }
    let row_of = |lane| (u64::from(source.byte % REGISTER_BYTES / 4) + source.element(lane)) / ELEMENTS_IN_A_REGISTER;
    let fitted = |width: u32| {
        let hstride = if width > 1 { source.element(1) } else { 0 };
        let vstride = if width < lanes { source.element(width) } else { u64::from(width) * hstride };
        let region = Region { vstride: vstride.try_into().ok()?, width, hstride: hstride.try_into().ok()? };
        let fits = |lane| {
            let is_same = Source { region: Some(region), ..source }.element(lane) == source.element(lane);
            is_same && row_of(lane) == row_of(lane - lane % width) && row_of(lane) < 2
        };
        (matches!((vstride, hstride), (0 | 1 | 2 | 4 | 8, 0 | 1 | 2 | 4)) && (0..lanes).all(fits)).then_some(region)
    };
    [8, 4, 2, 1].into_iter().find_map(fitted)
}

/// What an instruction's encoding, or the unit that runs it, allows.
struct Abilities {
    /// Whether the last source may be a number.
    immediate: bool,
    /// Whether `-` and `abs` work on integers. Logic takes `-` to invert bits, and others see a 33rd bit.
    integer_signs: bool,
    /// Whether operands may be more than whole registers and broadcasts.
    regions: bool,
    /// Whether the destination and the first source may be an accumulator.
    accumulator: bool,
}

fn abilities(operation: &Operation) -> Abilities {
    use Binary::{Add, Divide, Multiply, MultiplyWord, Power, Quotient, Remainder};
    use Unary::{Cosine, Exp2, Log2, Move, Reciprocal, ReciprocalRoot, Sine, SquareRoot};
    let usual = Abilities { immediate: true, integer_signs: false, regions: true, accumulator: false };
    match operation {
        Operation::Unary(Move, to, _) => Abilities { integer_signs: !to.kind.is_float(), ..usual },
        Operation::Binary(binary @ (Add | Multiply), to, _) => {
            Abilities { integer_signs: *binary == Add, accumulator: to.kind.is_float(), ..usual }
        }
        Operation::Binary(MultiplyWord | Divide | Quotient | Remainder | Power, ..) => {
            Abilities { regions: false, ..usual }
        }
        Operation::Unary(Reciprocal | SquareRoot | ReciprocalRoot | Log2 | Exp2 | Sine | Cosine, ..)
        | Operation::MultiplyAdd(..) => Abilities { immediate: false, regions: false, ..usual },
        _ => usual,
    }
}

fn legalize(rewriter: &mut Rewriter, mut predicate: Option<Predicate>, mut operation: Operation) {
    let lanes = rewriter.width.lanes();
    for source in operation.sources_mut() {
        *source = readable(rewriter, *source);
    }
    put_number_last(&mut predicate, &mut operation);
    let (can, is_move) = (abilities(&operation), matches!(operation, Operation::Unary(Unary::Move, ..)));
    let is_usable = |register, may_accumulate: bool| match register {
        Register::Virtual(_) | Register::General(_) => true,
        Register::Accumulator(_) => is_move || (can.accumulator && may_accumulate),
        _ => is_move,
    };
    let sources = operation.sources_mut();
    let count = sources.len();
    for (index, source) in sources.iter_mut().enumerate() {
        let is_legal = match source.is_immediate() {
            true => can.immediate && index + 1 == count,
            false => {
                is_usable(source.register, index == 0)
                    && (source.kind.is_float() || can.integer_signs || !source.has_modifier())
                    && (can.regions
                        || is_whole(*source, lanes)
                        || encodable_region(*source, lanes) == Some(Region::BROADCAST))
            }
        };
        if !is_legal {
            *source = rewriter.copy(if source.is_immediate() { "number" } else { "operand" }, source.kind, *source);
        }
    }
    let Some(destination) = operation.destination_mut().copied() else { return rewriter.push_if(predicate, operation) };
    let place = destination.source();
    let rows = place.end(lanes).div_ceil(REGISTER_BYTES.into()) - u64::from(place.byte / REGISTER_BYTES);
    // Two registers are written in two steps, and the second might read what the first wrote.
    let may_overlap = |source: &Source| match (source.register, place.register) {
        (Register::General(_), Register::General(_)) => true,
        (read, written) => read == written,
    };
    let is_legal = is_usable(place.register, true)
        && (can.regions || is_whole(place, lanes))
        && (rows == 1 || !operation.sources_mut().iter().any(may_overlap));
    let is_select = matches!(operation, Operation::Binary(Binary::Select, ..));
    let is_strided_too_far = lanes > 1 && (rows > 2 || destination.hstride > 2);
    if is_strided_too_far {
        // Single moves ignore the lanes' masks, so lanes that do not run get their old values back.
        let staged = gather(rewriter, place);
        operation.destination_mut().into_iter().for_each(|each| *each = staged);
        rewriter.push_if(predicate, operation);
        move_each_lane(rewriter, place, staged.source());
    } else if let Some(copy) = (!is_legal).then(|| rewriter.divert(&mut operation, place.kind)).flatten() {
        rewriter.push_if(predicate.filter(|_| is_select), operation);
        rewriter.push_if(predicate.filter(|_| !is_select), copy);
    } else {
        rewriter.push_if(predicate, operation);
    }
}

/// Whether the operand starts a register, and each lane has its own element.
fn is_whole(operand: Source, lanes: u32) -> bool {
    operand.byte.is_multiple_of(REGISTER_BYTES) && (0..lanes).all(|lane| operand.element(lane) == u64::from(lane))
}

/// The source as one that a move can read.
fn readable(rewriter: &mut Rewriter, source: Source) -> Source {
    let number = |bits: u32| Source::u32(modified(bits.into(), &source) as u32).typed(source.kind);
    let absolute = source.absolute && source.kind != Type::U32;
    match source.register {
        Register::Immediate(bits) => number(bits),
        Register::Null => number(0),
        _ if encodable_region(source, rewriter.width.lanes()).is_some() => Source { absolute, ..source },
        _ => Source { negate: source.negate, absolute, ..gather(rewriter, source).source() },
    }
}

/// Copies an operand's elements into a new register.
fn gather(rewriter: &mut Rewriter, source: Source) -> Destination {
    let gathered = rewriter.temporary("gathered", source.kind);
    move_each_lane(rewriter, gathered.source(), source);
    gathered
}

fn move_each_lane(rewriter: &mut Rewriter, to: Source, from: Source) {
    let width = std::mem::replace(&mut rewriter.width, Width::Simd1);
    for lane in 0..width.lanes() {
        let element = |operand: Source| Destination {
            byte: operand.byte_of(lane) as u32,
            ..Destination::new(operand.register, operand.kind)
        };
        rewriter.mov(None, element(to), element(from).source());
    }
    rewriter.width = width;
}

/// Swaps two sources if only the first is a number, and the operation can be turned round.
fn put_number_last(predicate: &mut Option<Predicate>, operation: &mut Operation) {
    use Binary::{Add, And, Multiply, Or, Select, Xor};
    use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
    if !matches!(operation.sources_mut(), [first, second] if first.is_immediate() && !second.is_immediate()) {
        return;
    }
    match operation {
        Operation::Binary(Add | Multiply | And | Or | Xor, ..) => {}
        Operation::Binary(Select, ..) => *predicate = predicate.map(Predicate::opposite),
        Operation::Compare(comparison, ..) => {
            *comparison = match *comparison {
                Less => Greater,
                LessOrEqual => GreaterOrEqual,
                Greater => Less,
                GreaterOrEqual => LessOrEqual,
                symmetric => symmetric,
            }
        }
        _ => return,
    }
    operation.sources_mut().reverse();
}
