//! Jump tables: the addresses that a `BRX` loads from constant bank 2.

use super::code::{Code, as_target};
use crate::control::{WORD_BYTES, write_instruction};
use crate::cubin::info::{Indirect, case_labels, jump_tables, words};
use crate::timing::Step;
use opscope_encoding::{Bits, bits};
use opscope_model::Diagnostic;
use opscope_model::wording::quoted;
use opscope_source::{Kernel, Module};
use std::collections::BTreeMap;

/// What `BRX` adds to its register and to its own end.
const BRX_OFFSET: Bits = bits(20, 43);

/// The offset that makes the table's entries count from the start of the kernel.
fn offset_to_start(address: u64) -> u64 {
    BRX_OFFSET.get(BRX_OFFSET.place((address + WORD_BYTES as u64).wrapping_neg()))
}

/// Each old table that the new code still has, with what it becomes. `labels` has the source's labels.
pub fn find(
    cubin: &Module,
    kernel: &Kernel,
    [old, new]: [&Code; 2],
    labels: &BTreeMap<&str, u64>,
) -> Result<Vec<(Indirect, Indirect)>, Diagnostic> {
    let (tables, branches) = (jump_tables(cubin, kernel), Vec::from_iter(new.named("BRX")));
    if tables.is_empty() || branches.is_empty() {
        return Ok(Vec::new());
    }
    let name = quoted(&kernel.name);
    if tables.len() != branches.len() {
        let (old, new) = (tables.len(), branches.len());
        return Err(Diagnostic::error(format!("{name} has jump tables for {old} BRX, and the new code has {new}")));
    }
    let names = case_labels(kernel, &tables);
    let is_in_place =
        |address: u64| old.step_at(address).map(|it| it.word as u64) == new.step_at(address).map(|it| it.word as u64);
    let stays =
        tables.iter().all(|table| is_in_place(table.address) && table.targets.iter().all(|it| is_in_place(*it)));
    let target = |old: &u64| match labels.get(names[old].as_str()).and_then(|label| new.step_at(*label)) {
        Some(step) => Ok(as_target(step.address)),
        None if stays => Ok(*old),
        None => {
            let message =
                format!("the jump table of {name} leads to {old:#x}, and the source does not say where that is now");
            Err(Diagnostic::error(message)
                .with_notes([format!("label it `{}:`, as `opscope disasm` does", names[old])]))
        }
    };
    let moved = |(table, branch): (&Indirect, &Step)| {
        let targets = table.targets.iter().map(target).collect::<Result<_, _>>()?;
        Ok((table.clone(), Indirect { address: branch.address, targets }))
    };
    tables.iter().zip(branches).map(moved).collect()
}

/// Makes each `BRX` that has moved count from the start of the kernel again. Returns whether there was one.
pub fn rebase(code: &mut [u8], new: &Code, tables: &[(Indirect, Indirect)]) -> bool {
    let mut has_moved = false;
    for (old, table) in tables.iter().filter(|(old, table)| old.address != table.address) {
        if let Some(step) =
            new.step_at(table.address).filter(|it| BRX_OFFSET.get(it.word) == offset_to_start(old.address))
        {
            let word = BRX_OFFSET.with(step.word, offset_to_start(table.address));
            write_instruction(code, table.address as usize, word);
            has_moved = true;
        }
    }
    has_moved
}

/// The constant bank with the new tables in place of the old, if it has them all.
pub fn rewritten(bank: &[u8], tables: &[(Indirect, Indirect)]) -> Option<Vec<u8>> {
    let (old_words, mut new) = (words(bank), bank.to_vec());
    for (old, table) in tables.iter().filter(|(old, table)| old.targets != table.targets) {
        let start = old_words.windows(old.targets.len()).position(|window| window == old.targets)?;
        let entries = table.targets.iter().flat_map(|target| (*target as u32).to_le_bytes());
        new[4 * start..].iter_mut().zip(entries).for_each(|(byte, entry)| *byte = entry);
    }
    Some(new)
}
