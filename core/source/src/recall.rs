use crate::Assembler;
use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;

/// Past this many instructions it forgets them all, which bounds its memory.
const MOST_ENTRIES: usize = 100_000;

/// What instructions assembled to in an editor's earlier builds, by their text. A keystroke then encodes one line.
/// It must not outlive a change of target or of options.
#[derive(Default)]
pub struct Recall(RefCell<HashMap<Box<str>, Box<dyn Any>>>);

impl Recall {
    fn keep(&self, text: &str, result: Box<dyn Any>) {
        let mut entries = self.0.borrow_mut();
        if entries.len() == MOST_ENTRIES {
            entries.clear();
        }
        entries.insert(text.into(), result);
    }
}

impl Assembler<'_> {
    /// An earlier build's result for this text if it `is_current`, or else that of `encode`.
    /// A result that depended on a symbol or on the address is not kept.
    pub fn recalled<T: Clone + 'static, E>(
        &self,
        text: &str,
        is_current: impl FnOnce(&T) -> bool,
        encode: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let find = |recall: &Recall| {
            recall.0.borrow().get(text)?.downcast_ref::<T>().filter(|known| is_current(known)).cloned()
        };
        if let Some(known) = self.recall.and_then(find) {
            return Ok(known);
        }
        let reads = self.context_reads.get();
        let result = encode()?;
        if let Some(recall) = self.recall.filter(|_| reads == self.context_reads.get()) {
            recall.keep(text, Box::new(result.clone()));
        }
        Ok(result)
    }
}
