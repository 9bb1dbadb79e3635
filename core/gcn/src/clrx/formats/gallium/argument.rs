//! `.arg`, whose values are the six words that the file stores.

use crate::clrx::formats::pseudo_op::{PseudoOp, bits, choice};
use opscope_source::{Assembler, Problem};

/// The kind, the size, the size and alignment on the GPU, how it is widened, and what it means.
pub type Argument = [u64; 6];

const KINDS: [&str; 9] =
    ["scalar", "constant", "global", "local", "image2d_rd", "image2d_wr", "image3d_rd", "image3d_wr", "sampler"];
const EXTENSIONS: [&str; 2] = ["zext", "sext"];
const MEANINGS: [&str; 5] = ["general", "griddim", "gridoffset", "imgsize", "imgformat"];
const GRID_OFFSET: u64 = 2;

/// What an argument is unless it says more.
fn usual(kind: u64, size: u64, meaning: u64) -> Argument {
    let target_size = size.next_multiple_of(4);
    [kind, size, target_size, target_size.next_power_of_two(), 0, meaning]
}

pub fn parse(assembler: &mut Assembler, op: &PseudoOp) -> Result<Argument, Problem> {
    let parts = op.arguments(2..=6)?;
    // Two of the meanings stand for a scalar that has them. CLRX's manual spells the images with `only`.
    let meaning = MEANINGS[..3].iter().rposition(|name| name.eq_ignore_ascii_case(parts[0].text)).unwrap_or(0);
    let word = parts[0].part(0..parts[0].text.strip_suffix("only").unwrap_or(parts[0].text).len());
    let kind = if meaning > 0 { 0 } else { choice(word, "a kind of argument", &KINDS)? };
    let mut argument = usual(kind as u64, bits(assembler, parts[1], 32)?, meaning as u64);
    for (index, part) in parts.into_iter().enumerate().skip(2).filter(|(_, part)| !part.text.is_empty()) {
        argument[index] = match index {
            4 => choice(part, "a way to widen a number", &EXTENSIONS)? as u64,
            5 => choice(part, "a meaning of an argument", &MEANINGS)? as u64,
            _ => bits(assembler, part, 32)?,
        };
        if !argument[3].is_power_of_two() {
            return Err(Problem::error(part.span, "an alignment is a power of two"));
        }
    }
    Ok(argument)
}

pub fn print(argument: &Argument) -> String {
    let name =
        |names: &[&str], index: usize| names.get(argument[index] as usize).copied().unwrap_or("unknown").to_owned();
    let number = |index: usize| argument[index].to_string();
    let is_short = argument[0] == 0 && (1..=GRID_OFFSET).contains(&argument[5]);
    let kind = if is_short { name(&MEANINGS, 5) } else { name(&KINDS, 0) };
    let parts = [kind, number(1), number(2), number(3), name(&EXTENSIONS, 4), name(&MEANINGS, 5)];
    let usual = usual(argument[0], argument[1], if is_short { argument[5] } else { 0 });
    format!(".arg {}", parts[..=(2..6).rfind(|index| argument[*index] != usual[*index]).unwrap_or(1)].join(", "))
}

/// The size of the segment that passes the arguments.
pub fn segment_size(arguments: &[Argument]) -> u64 {
    arguments.iter().fold(0, |end, &[_, size, target_size, alignment, _, meaning]| {
        end.next_multiple_of(alignment.max(1)) + if meaning == GRID_OFFSET { 12 } else { size.max(target_size) }
    })
}
