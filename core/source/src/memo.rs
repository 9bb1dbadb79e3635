use crate::{Assembler, Statement};
use std::cell::{Cell, RefCell};

/// What instructions assembled to, where that depended on their text alone. It spares the later passes most of their work.
pub struct Memo<T> {
    /// By offset in the main source, rising.
    entries: RefCell<Vec<(u32, T)>>,
    next: Cell<usize>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo { entries: RefCell::default(), next: Cell::new(0) }
    }
}

impl<T: Clone + 'static> Memo<T> {
    /// The result of an earlier pass if it `is_current`, or else that of `encode`.
    pub fn get_or<E>(
        &self,
        assembler: &Assembler,
        statement: Statement,
        is_current: impl FnOnce(&T) -> bool,
        encode: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let (start, mut entries) = (statement.span.start as u32, self.entries.borrow_mut());
        if !statement.span.is_in_main_text() || assembler.recall.is_some() {
            return assembler.recalled(statement.text, is_current, encode);
        }
        if entries.last().is_some_and(|(last, _)| start <= *last) {
            // Statements mostly come in order, and a search would miss the cache at every step.
            let is_before = |index: usize| entries.get(index).is_some_and(|(offset, _)| *offset < start);
            let next = self.next.get();
            let is_next = !is_before(next) && (next == 0 || is_before(next - 1));
            let index = if is_next { next } else { entries.partition_point(|(offset, _)| *offset < start) };
            let known = entries.get(index).filter(|(offset, _)| *offset == start);
            self.next.set(index + usize::from(known.is_some()));
            let known = known.filter(|(_, known)| is_current(known));
            return known.map_or_else(encode, |(_, known)| Ok(known.clone()));
        }
        let reads = assembler.context_reads.get();
        let result = encode()?;
        // Until a name is used ahead of its definition, there may be no further pass.
        if reads == assembler.context_reads.get() && assembler.symbols.was_asked_ahead() {
            entries.push((start, result.clone()));
        }
        Ok(result)
    }
}
