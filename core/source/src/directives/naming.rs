//! Scopes, enumerations and `.undef`.

use crate::define::symbol_name;
use crate::symbols::{Definition, Kind};
use crate::{Assembler, Problem, Statement, Value};
use opscope_model::limits;
use opscope_model::wording::quoted;

/// Every key in a scope starts with its path.
const LONGEST_PATH: usize = 4096;

pub(super) fn open_scope(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    if !rest.split_name().1.text.is_empty() {
        return Err(Problem::error(rest.span, "expected the scope's name, or nothing"));
    }
    let scopes = &mut assembler.symbols.scopes;
    if scopes.depth() >= limits::NESTING {
        assembler.stop(whole.span, limits::NESTED_TOO_DEEP);
    } else if scopes.prefix().len() + rest.text.len() > LONGEST_PATH {
        assembler.stop(whole.span, &format!("the names of the open scopes are over the limit of {LONGEST_PATH} bytes"));
    } else {
        scopes.open(rest.text);
        assembler.symbols.note_change();
    }
    Ok(())
}

pub(super) fn close_scope(assembler: &mut Assembler, whole: Statement, _: Statement) -> Result<(), Problem> {
    assembler.symbols.note_change();
    assembler.symbols.scopes.close().then_some(()).ok_or_else(|| Problem::error(whole.span, "no scope is open"))
}

/// Starts or stops using the names of a scope. With no path, it stops using all.
pub(super) fn using(assembler: &mut Assembler, path: Statement, is_used: bool) -> Result<(), Problem> {
    assembler.symbols.note_change();
    let scopes = &mut assembler.symbols.scopes;
    if path.text.is_empty() && !is_used {
        scopes.current().usings.clear();
        return Ok(());
    }
    let prefix = scopes.find(if path.text == "::" { "" } else { symbol_name(path)?.text }, scopes.prefix());
    let usings = &mut scopes.current().usings;
    usings.retain(|used| *used != prefix);
    usings.extend(is_used.then_some(prefix));
    let work = usings.len();
    assembler.symbols.add_work(work);
    Ok(())
}

pub(super) fn enumerate(assembler: &mut Assembler, _: Statement, rest: Statement) -> Result<(), Problem> {
    for argument in rest.arguments() {
        let next = if argument.text.starts_with('>') {
            Some(argument.after(1))
                .filter(|start| !start.text.is_empty())
                .map_or(Ok(0), |it| assembler.known_number(it))?
        } else {
            let number = assembler.symbols.scopes.current().next_enumerated;
            let definition =
                Definition { kind: Kind::Constant, value: Some(Value::plain(number)), ..Definition::default() };
            assembler.add_definition(symbol_name(argument)?, definition)?;
            (number as i64).wrapping_add(1).into()
        };
        assembler.symbols.scopes.current().next_enumerated = next;
    }
    Ok(())
}

pub(super) fn undefine(assembler: &mut Assembler, _: Statement, rest: Statement) -> Result<(), Problem> {
    let key = assembler.symbols.defined_key(symbol_name(rest)?.text);
    let key = key.ok_or_else(|| Problem::warning(rest.span, format!("{} is not defined", quoted(rest.text))))?;
    assembler.symbols.undefine(&key);
    Ok(())
}
