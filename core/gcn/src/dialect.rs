//! The assembler language of llvm-mc.

use crate::code_object::{descriptor, metadata};
use crate::device::{Generation, without_triple};
use opscope_source::{Dialect, Function, Gnu, Operator, directive_lines};

/// `s_nop 0`.
pub const CODE_FILL: [u8; 4] = [0, 0, 0x80, 0xbf];
pub const TARGET: &str = ".amdgcn_target";

/// The functions in which clang writes a kernel's register counts.
const fn functions(extra_sgprs: Function) -> [(&'static str, Function); 5] {
    [
        ("max", |values| values.iter().copied().max()),
        ("or", |values| values.iter().copied().reduce(|all, one| all | one)),
        ("totalnumvgprs", |values| values.iter().copied().max().filter(|_| values.len() == 2)),
        ("alignto", |values| match *values {
            [value, step] => u64::try_from(value).ok()?.checked_next_multiple_of(step.try_into().ok()?).map(i128::from),
            _ => None,
        }),
        ("extrasgprs", extra_sgprs),
    ]
}

fn extra_sgprs(generation: Generation, values: &[i128]) -> Option<i128> {
    let [vcc, flat_scratch, xnack] = <[i128; 3]>::try_from(values).ok()?.map(|value| value != 0);
    Some(descriptor::extra_sgprs(generation, vcc, flat_scratch, xnack).into())
}

const fn with_functions(functions: &'static [(&'static str, Function)]) -> Dialect {
    Dialect {
        line_comments: &[";", "//", "#"],
        block_comments: &[("/*", "*/")],
        blocks: &[descriptor::BLOCK, metadata::BLOCK],
        gnu: Some(Gnu { functions, code_fill: &CODE_FILL }),
        ..Dialect::new(Operator::gnu_precedence)
    }
}

pub fn dialect(generation: Generation) -> &'static Dialect {
    const OLD: Dialect = with_functions(&functions(|values| extra_sgprs(Generation::Gfx7, values)));
    const NEW: Dialect = with_functions(&functions(|values| extra_sgprs(Generation::Gfx8, values)));
    if generation < Generation::Gfx8 { &OLD } else { &NEW }
}

pub fn named_targets(text: &str) -> impl Iterator<Item = &str> {
    directive_lines(text).filter_map(|line| {
        let (directive, rest) = line.split_at_checked(TARGET.len())?;
        directive.eq_ignore_ascii_case(TARGET).then(|| rest.split(['"', '“', '”']).nth(1).map(without_triple))?
    })
}
