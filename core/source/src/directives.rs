//! The directives that every dialect has.

use crate::symbols::Definition;
use crate::{Assembler, Problem, Statement};
use opscope_model::RowKind;

/// Directives that store numbers, with the size of each.
const NUMBERS: [(&str, usize); 8] =
    [(".byte", 1), (".short", 2), (".hword", 2), (".word", 4), (".long", 4), (".int", 4), (".dword", 8), (".quad", 8)];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    NUMBERS.iter().map(|(name, _)| *name).chain([".zero", ".set", ".equ", ".include"])
}

/// Runs the directive, or gives `None` if it is not one of these.
pub(crate) fn run(
    assembler: &mut Assembler,
    name: &str,
    whole: Statement,
    rest: Statement,
) -> Option<Result<(), Problem>> {
    Some(match name {
        ".zero" => zeros(assembler, whole, rest),
        ".set" | ".equ" => match rest.arguments()[..] {
            [symbol, value] => assign(assembler, symbol, value),
            _ => Err(Problem::error(whole.span, format!("{name} takes a name and a value"))),
        },
        _ => numbers(assembler, NUMBERS.iter().find(|(each, _)| *each == name)?.1, whole, rest),
    })
}

pub(crate) fn assign(assembler: &mut Assembler, symbol: Statement, value: Statement) -> Result<(), Problem> {
    if symbol.text.is_empty() || symbol.text == "." || !symbol.split_name().1.text.is_empty() {
        return Err(Problem::error(symbol.span, "expected a name"));
    }
    let is_deferred = assembler.is_deferred(value.text, 0);
    let definition = Definition { value: assembler.value(value)?, span: symbol.span, is_label: false, is_deferred };
    assembler.add_definition(symbol, definition)?;
    if assembler.dialect.gnu.is_some() {
        assembler.note_uses(value.text);
    }
    Ok(())
}

pub(crate) fn numbers(
    assembler: &mut Assembler,
    size: usize,
    whole: Statement,
    rest: Statement,
) -> Result<(), Problem> {
    let (mut bytes, end) = (Vec::new(), 1_i128 << (8 * size));
    for argument in rest.arguments() {
        if assembler.data_reference(argument, bytes.len(), size) {
            bytes.resize(bytes.len() + size, 0);
            continue;
        }
        // A bad number keeps its place, so that the addresses after it hold.
        let number = assembler.number(argument, -end / 2..=end - 1).unwrap_or_else(|problem| {
            assembler.report(problem);
            0
        });
        bytes.extend(&number.to_le_bytes()[..size]);
    }
    if bytes.is_empty() {
        return Err(Problem::error(whole.span, "expected a number"));
    }
    if assembler.has_room(bytes.len() as u128, whole.span) {
        assembler.emit(RowKind::Data, "data", &bytes, Some(whole.span), Vec::new());
    }
    Ok(())
}

fn zeros(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let size = assembler.number(rest, 0..=u64::MAX.into())?.unsigned_abs();
    if size > 0 && assembler.has_room(size, whole.span) {
        assembler.emit(RowKind::Data, "data", &vec![0; size as usize], Some(whole.span), Vec::new());
    }
    Ok(())
}
