//! The directives of the GNU assembler for ELF, as compilers write them.

mod sections;
mod symbols;

use crate::directives::Run;
use crate::{Assembler, Binding, Dialect, Problem, Statement, Visibility};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct State {
    /// Each name's place among the module's linked symbols.
    symbols: BTreeMap<String, usize>,
    /// The names that `.local` has listed.
    locals: BTreeSet<String>,
    previous_section: usize,
    pushed_sections: Vec<usize>,
    has_skipped_debugging: bool,
}

#[rustfmt::skip]
const DIRECTIVES: &[(&[&str], Run)] = &[
    (&[".text", ".data", ".rodata", ".bss"], |assembler, whole, _| sections::enter(assembler, whole)),
    (&[".section"], |assembler, _, rest| sections::enter(assembler, rest)),
    (&[".pushsection"], sections::push),
    (&[".popsection"], sections::pop),
    (&[".previous"], sections::previous),
    (&[".globl", ".global"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.binding = Binding::Global)),
    (&[".weak"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.binding = Binding::Weak)),
    (&[".local"], symbols::local),
    (&[".internal"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.visibility = Visibility::Internal)),
    (&[".hidden"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.visibility = Visibility::Hidden)),
    (&[".protected"], |assembler, _, rest| symbols::each(assembler, rest, |it| it.visibility = Visibility::Protected)),
    (&[".type"], symbols::kind),
    (&[".size"], symbols::size),
    (&[".comm", ".lcomm"], symbols::common),
    (&[".ident"], ident),
    // Hints for optimizations that a linker may leave undone.
    (&[".addrsig", ".addrsig_sym"], |_, _, _| Ok(())),
    (&[".file", ".loc"], skip_debugging),
];

pub(crate) fn names(dialect: &Dialect) -> impl Iterator<Item = &'static str> {
    DIRECTIVES.iter().filter(|_| dialect.is_llvm()).flat_map(|(names, _)| names.iter().copied())
}

pub(crate) fn find(dialect: &Dialect, name: &str) -> Option<Run> {
    let found = DIRECTIVES.iter().find(|(names, _)| names.contains(&name)).map(|(_, run)| *run);
    found.or(name.starts_with(".cfi_").then_some(skip_debugging)).filter(|_| dialect.is_llvm())
}

fn ident(assembler: &mut Assembler, _: Statement, rest: Statement) -> Result<(), Problem> {
    assembler.module.linkage.makers.push(String::from_utf8_lossy(&rest.string()?).into_owned());
    Ok(())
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
