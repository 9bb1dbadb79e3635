//! What a source says of its symbols, and its references to them.

use crate::directives::LARGEST_ALIGNMENT;
use crate::lexer::name_length;
use crate::{Assembler, Binding, ExpressionError, Fixup, LinkedSymbol, Problem, Reference, Statement, SymbolKind};
use std::cell::RefCell;

impl Assembler<'_> {
    pub fn linked_symbol(&mut self, name: &str) -> &mut LinkedSymbol {
        let symbols = &mut self.module.linkage.symbols;
        let index = *self.gnu.symbols.entry(name.to_owned()).or_insert_with(|| {
            symbols.push(LinkedSymbol { name: name.to_owned(), ..LinkedSymbol::default() });
            symbols.len() - 1
        });
        &mut symbols[index]
    }

    /// Gives the symbols in an expression their places in the symbol table, which is in the order of first use.
    pub fn note_uses(&mut self, expression: &str) {
        let keys = RefCell::new(Vec::new());
        drop(self.evaluate_noting(expression, 0, false, &|key| keys.borrow_mut().push(key.to_owned())));
        self.link_used(&keys.into_inner());
    }

    /// The same, given the keys that evaluating it has noted. `.` and the names within scopes are no symbols to ELF.
    pub(crate) fn link_used(&mut self, keys: &[String]) {
        for key in keys.iter().filter(|key| !matches!(key.as_str(), "" | ".") && name_length(key) == key.len()) {
            self.linked_symbol(key);
        }
    }

    /// Reads `name@specifier`, or the name of a label or of a symbol from elsewhere, with any constant added to it.
    /// It gives where the text ends.
    pub fn reference(&self, text: &str, at: usize) -> Option<Result<(Reference, usize), ExpressionError>> {
        let (symbol, rest) =
            text.get(at..).map(|rest| rest.split_at(name_length(rest))).filter(|it| !it.0.is_empty())?;
        self.note_context_read();
        let is_part = |byte: &u8| *byte == b'@' || byte.is_ascii_alphanumeric();
        let specifier = &rest[..if rest.starts_with('@') { rest.bytes().take_while(is_part).count() } else { 0 }];
        let is_declared = || {
            self.gnu
                .symbols
                .get(symbol)
                .is_some_and(|index| self.module.linkage.symbols[*index].binding != Binding::Local)
        };
        // Debugging sections name other sections, and things that were optimized away.
        let is_declared =
            || is_declared() || self.module.linkage.sections.get(&self.section_index()).is_some_and(|it| !it.is_loaded);
        let is_address = || self.symbol(symbol).map_or_else(is_declared, |value| value.section.is_some());
        if specifier.is_empty() && !is_address() {
            return None;
        }
        // A distance between labels is a plain number.
        if specifier.is_empty() && self.evaluate(text, at).is_ok_and(|(value, _)| value.section.is_none()) {
            return None;
        }
        let end = at + symbol.len() + specifier.len();
        let has_addend = text[end..].trim_start().starts_with(['+', '-']);
        let addend = if has_addend {
            self.evaluate(text, end).map(|(value, end)| (value.number as i64, end))
        } else {
            Ok((0, end))
        };
        Some(addend.map(|(addend, end)| {
            (Reference { symbol: symbol.to_owned(), specifier: specifier.to_ascii_lowercase(), addend }, end)
        }))
    }

    /// Notes that the `size` bytes which lie `ahead` of here hold a reference.
    pub fn add_fixup(&mut self, reference: Reference, ahead: usize, size: usize) {
        self.linked_symbol(&reference.symbol);
        self.module.linkage.fixups.push(Fixup {
            section: self.section_index(),
            offset: self.offset() + ahead,
            size,
            reference,
        });
    }

    /// Takes an argument of a data directive if it is a reference.
    pub(crate) fn data_reference(&mut self, argument: Statement, ahead: usize, size: usize) -> bool {
        let found = self.dialect.is_llvm().then(|| self.reference(argument.text, 0)?.ok()).flatten();
        found
            .filter(|(_, end)| *end == argument.text.len())
            .map(|(reference, _)| self.add_fixup(reference, ahead, size))
            .is_some()
    }
}

fn named<'a>(assembler: &'a mut Assembler, name: Statement) -> Result<&'a mut LinkedSymbol, Problem> {
    match name.split_name() {
        (name, rest) if !name.text.is_empty() && rest.text.is_empty() => Ok(assembler.linked_symbol(name.text)),
        _ => Err(Problem::error(name.span, "expected a name")),
    }
}

pub(super) fn each(assembler: &mut Assembler, rest: Statement, change: fn(&mut LinkedSymbol)) -> Result<(), Problem> {
    let names = if rest.text.is_empty() { vec![rest] } else { rest.arguments() };
    names.into_iter().try_for_each(|name| named(assembler, name).map(change))
}

pub(super) fn local(assembler: &mut Assembler, _: Statement, rest: Statement) -> Result<(), Problem> {
    assembler.gnu.locals.extend(rest.arguments().iter().map(|name| name.text.to_owned()));
    each(assembler, rest, |symbol| symbol.binding = Binding::Local)
}

pub(super) fn kind(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let error = || Problem::error(whole.span, "expected a name, and `@function`, `@object` or `@notype`");
    let [name, kind] = rest.arguments()[..] else { return Err(error()) };
    named(assembler, name)?.kind = match kind.unquoted().trim_start_matches(['@', '%']) {
        "function" | "STT_FUNC" => SymbolKind::Function,
        "object" | "STT_OBJECT" => SymbolKind::Object,
        "notype" | "STT_NOTYPE" => SymbolKind::Plain,
        _ => return Err(error()),
    };
    Ok(())
}

pub(super) fn size(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let [name, size] = rest.arguments()[..] else {
        return Err(Problem::error(whole.span, "expected a name and a size"));
    };
    named(assembler, name)?.size = assembler.number(size, 0..=i64::MAX.into())? as u64;
    Ok(())
}

/// Gives a symbol zeroed space in `.bss`. Its alignment is a power of two, as LLVM reads it for a GPU.
pub(super) fn common(assembler: &mut Assembler, whole: Statement, rest: Statement) -> Result<(), Problem> {
    let ([name, size] | [name, size, _]) = rest.arguments()[..] else {
        return Err(Problem::error(whole.span, "expected a name, a size and perhaps an alignment"));
    };
    let size = assembler.number(size, 0..=i64::MAX.into())? as u64;
    let power =
        rest.arguments().get(2).map_or(Ok(0), |power| assembler.number(*power, 0..=LARGEST_ALIGNMENT.into()))? as u32;
    let is_local = whole.text[1..].starts_with(['l', 'L']) || assembler.gnu.locals.contains(name.text);
    let symbol = named(assembler, name)?;
    (symbol.size, symbol.kind) = (size, SymbolKind::Object);
    if !is_local && symbol.binding == Binding::Local {
        symbol.binding = Binding::Global;
    }
    let section = assembler.section_index();
    assembler.enter_elf_section(".bss", None, "");
    assembler.align(power, None, usize::MAX, whole.span);
    let defined = assembler.define(name, assembler.here(), true);
    assembler.emit_data(whole.span, &[0], size);
    assembler.return_to_section(section);
    defined
}
