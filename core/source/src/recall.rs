use crate::{Assembler, ExpressionError};
use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;

/// Past this many instructions it forgets them all, which bounds its memory.
const MOST_ENTRIES: usize = 100_000;

/// What instructions assembled to in an editor's earlier builds, by their text. A keystroke then encodes one line.
/// It must not outlive a change of target or of options.
#[derive(Default)]
pub struct Recall {
    entries: RefCell<HashMap<Box<str>, Entry>>,
    /// While an instruction is encoded, the names that it has tried as symbols and found none.
    missed: RefCell<Option<Vec<String>>>,
}

/// The result holds while none of the missed names is a symbol.
struct Entry {
    result: Box<dyn Any>,
    missed: Vec<String>,
}

impl Recall {
    pub(crate) fn note_miss(&self, name: &str) {
        self.missed.borrow_mut().iter_mut().for_each(|missed| missed.push(name.to_owned()));
    }

    fn keep(&self, text: &str, entry: Entry) {
        let mut entries = self.entries.borrow_mut();
        if entries.len() == MOST_ENTRIES {
            entries.clear();
        }
        entries.insert(text.into(), entry);
    }
}

impl Assembler<'_> {
    /// An earlier build's result for this text if it `is_current`, or else that of `encode`.
    /// A result that depended on a symbol's value or on the address is not kept.
    pub fn recalled<T: Clone + 'static, E>(
        &self,
        text: &str,
        is_current: impl FnOnce(&T) -> bool,
        encode: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(recall) = self.recall else { return encode() };
        if let Some(Entry { result, missed }) = recall.entries.borrow().get(text)
            && let Some(known) = result.downcast_ref::<T>().filter(|known| is_current(known))
            && missed.iter().all(|name| matches!(self.evaluate(name, 0), Err(ExpressionError::Undefined(_))))
        {
            return Ok(known.clone());
        }
        recall.missed.replace(Some(Vec::new()));
        let (reads, result) = (self.context_reads.get(), encode());
        let missed = recall.missed.take().unwrap_or_default();
        if let (Ok(result), true) = (&result, reads + missed.len() as u64 == self.context_reads.get()) {
            recall.keep(text, Entry { result: Box::new(result.clone()), missed });
        }
        result
    }
}
