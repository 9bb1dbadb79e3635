//! The directives of the GNU assembler for ELF, as compilers write them.

mod data;
mod sections;
mod symbols;

pub(crate) use symbols::{is_label_number, numbered_label};

use crate::{Assembler, Binding, Dialect, Problem, Statement, Visibility, directives};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct State {
    /// Each name's place among the module's linked symbols.
    symbols: BTreeMap<String, usize>,
    /// How often each numbered label has been defined.
    numbered: BTreeMap<String, usize>,
    /// The names that `.local` has listed.
    locals: BTreeSet<String>,
    previous_section: usize,
    pushed_sections: Vec<usize>,
    has_skipped_debugging: bool,
}

type Run = fn(&mut Assembler, Statement, Statement) -> Result<(), Problem>;

#[rustfmt::skip]
const DIRECTIVES: &[(&[&str], Run)] = &[
    (&[".text", ".data", ".rodata", ".bss"], |assembler, whole, _| sections::enter(assembler, whole)),
    (&[".section"], |assembler, _, rest| sections::enter(assembler, rest)),
    (&[".pushsection"], sections::push),
    (&[".popsection"], sections::pop),
    (&[".previous"], sections::previous),
    (&[".p2align"], |assembler, whole, rest| sections::align(assembler, whole, rest, true)),
    (&[".align", ".balign"], |assembler, whole, rest| sections::align(assembler, whole, rest, false)),
    (&[".globl", ".global"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.binding = Binding::Global)),
    (&[".weak"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.binding = Binding::Weak)),
    (&[".local"], symbols::local),
    (&[".internal"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.visibility = Visibility::Internal)),
    (&[".hidden"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.visibility = Visibility::Hidden)),
    (&[".protected"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.visibility = Visibility::Protected)),
    (&[".type"], symbols::kind),
    (&[".size"], symbols::size),
    (&[".comm", ".lcomm"], symbols::common),
    (&[".ascii"], |assembler, whole, rest| data::strings(assembler, whole, rest, b"")),
    (&[".asciz", ".string"], |assembler, whole, rest| data::strings(assembler, whole, rest, b"\0")),
    (&[".2byte"], |assembler, whole, rest| directives::numbers(assembler, 2, whole, rest)),
    (&[".4byte"], |assembler, whole, rest| directives::numbers(assembler, 4, whole, rest)),
    (&[".8byte"], |assembler, whole, rest| directives::numbers(assembler, 8, whole, rest)),
    (&[".float", ".single"], |assembler, whole, rest| data::floats(assembler, whole, rest, false)),
    (&[".double"], |assembler, whole, rest| data::floats(assembler, whole, rest, true)),
    (&[".uleb128"], |assembler, whole, rest| data::leb128(assembler, whole, rest, false)),
    (&[".sleb128"], |assembler, whole, rest| data::leb128(assembler, whole, rest, true)),
    (&[".zero", ".skip", ".space"], data::space),
    (&[".fill"], data::fill),
    (&[".ident"], data::ident),
    // Hints for optimizations that a linker may leave undone.
    (&[".addrsig", ".addrsig_sym"], |_, _, _| Ok(())),
    (&[".file", ".loc"], skip_debugging),
];

pub(crate) fn names(dialect: &Dialect) -> impl Iterator<Item = &'static str> {
    DIRECTIVES.iter().filter(|_| dialect.gnu.is_some()).flat_map(|(names, _)| names.iter().copied())
}

/// Runs the directive, or gives `None` if it is not one of these.
pub(crate) fn run(
    assembler: &mut Assembler,
    name: &str,
    whole: Statement,
    rest: Statement,
) -> Option<Result<(), Problem>> {
    assembler.dialect.gnu.as_ref()?;
    let found = DIRECTIVES.iter().find(|(names, _)| names.contains(&name)).map(|(_, run)| *run);
    Some(found.or(name.starts_with(".cfi_").then_some(skip_debugging))?(assembler, whole, rest))
}

fn skip_debugging(assembler: &mut Assembler, whole: Statement, _: Statement) -> Result<(), Problem> {
    if !std::mem::replace(&mut assembler.gnu.has_skipped_debugging, true) {
        assembler.report(Problem::warning(
            whole.span,
            "line and call frame tables are not written, so a debugger will lack them",
        ));
    }
    Ok(())
}
