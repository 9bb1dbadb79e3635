//! Brings the records of `.nv.info` sections up to date.

use super::code::{BLOCK_INDEX, Code};
use crate::cubin::info::{EIATTR_INDIRECT_BRANCH_TARGETS, EIFMT_SVAL, Indirect, Record, records, two_words, words};
use std::collections::BTreeMap;

const EIFMT_NVAL: u8 = 1;
const EIFMT_HVAL: u8 = 3;
const EIATTR_CTAIDZ_USED: u8 = 0x04;
const EIATTR_MAXREG_COUNT: u8 = 0x1b;
const EIATTR_EXIT_INSTR_OFFSETS: u8 = 0x1c;
const EIATTR_S2RCTAID_INSTR_OFFSETS: u8 = 0x1d;
const EIATTR_COOP_GROUP_INSTR_OFFSETS: u8 = 0x28;
/// It has one word for each of those offsets.
const EIATTR_COOP_GROUP_MASK_REGIDS: u8 = 0x29;
const EIATTR_REGCOUNT: u8 = 0x2f;

/// The attributes that mark instructions for what the compiler knew of them, each with the number of words in an
/// entry, and which of them is the offset.
const MARKS: [(u8, usize, usize); 10] = [
    (0x25, 1, 0), // LD_CACHEMOD_INSTR_OFFSETS
    (0x27, 1, 0), // ATOM_SYS_INSTR_OFFSETS
    (EIATTR_COOP_GROUP_INSTR_OFFSETS, 1, 0),
    (0x2d, 1, 0), // ATOMF16_EMUL_INSTR_OFFSETS
    (0x2e, 2, 0), // ATOM16_EMUL_INSTR_REG_MAP
    (0x31, 1, 0), // INT_WARP_WIDE_INSTR_OFFSETS
    (0x44, 2, 0), // UNUSED_LOAD_BYTE_OFFSET
    (0x46, 1, 0), // SYSCALL_OFFSETS
    (0x47, 1, 0), // SW_WAR_MEMBAR_SYS_INSTR_OFFSETS
    (0x55, 2, 1), // ANNOTATIONS
];

/// A record of words, or nothing if there are none. `None` if there are too many.
fn listing(attribute: u8, words: impl IntoIterator<Item = u64>) -> Option<Vec<u8>> {
    let value: Vec<u8> = words.into_iter().flat_map(|word| (word as u32).to_le_bytes()).collect();
    let [low, high] = u16::try_from(value.len()).ok()?.to_le_bytes();
    Some(if value.is_empty() { value } else { [&[EIFMT_SVAL, attribute, low, high], &value[..]].concat() })
}

/// `info` with other bytes in place of some records. What follows the last whole record stays.
fn edited(info: &[u8], edit: &mut dyn FnMut(&Record) -> Option<Vec<u8>>) -> Option<Vec<u8>> {
    let (mut new, mut length) = (Vec::new(), 0);
    for record in records(info) {
        new.extend(edit(&record)?);
        length += record.whole.len();
    }
    new.extend(&info[length..]);
    Some(new)
}

/// The file's own section, with a new number of registers for the function that has this symbol.
pub fn with_register_count(info: &[u8], symbol: u32, count: u64) -> Option<Vec<u8>> {
    edited(info, &mut |record| match (record.attribute, two_words(record.value)) {
        (EIATTR_REGCOUNT, Some((own, _))) if own == symbol => listing(EIATTR_REGCOUNT, [symbol.into(), count]),
        _ => Some(record.whole.to_vec()),
    })
}

/// A kernel's section for new code, or `None` if a record cannot hold what it must.
pub fn for_code(info: &[u8], code: &Code, moves: &BTreeMap<u64, u64>, tables: &[Indirect]) -> Option<Vec<u8>> {
    let meetings = code.meetings().into_iter().map(|(at, target)| (at, vec![target]));
    let branches: BTreeMap<u64, Vec<u64>> =
        meetings.chain(tables.iter().map(|it| (it.address, it.targets.clone()))).collect();
    let branches =
        branches.into_iter().flat_map(|(at, targets)| [at, 0, targets.len() as u64].into_iter().chain(targets));
    let had = |attribute: u8| records(info).find(|record| record.attribute == attribute);
    let reads_z = !code.readers_of(*BLOCK_INDEX.end()..=*BLOCK_INDEX.end()).is_empty();
    let uses_z = reads_z || (code.calls_out() && had(EIATTR_CTAIDZ_USED).is_some());
    let mut derived = BTreeMap::from([
        (EIATTR_CTAIDZ_USED, if uses_z { vec![EIFMT_NVAL, EIATTR_CTAIDZ_USED, 0, 0] } else { Vec::new() }),
        (EIATTR_EXIT_INSTR_OFFSETS, listing(EIATTR_EXIT_INSTR_OFFSETS, code.named("EXIT").map(|step| step.address))?),
        (EIATTR_S2RCTAID_INSTR_OFFSETS, listing(EIATTR_S2RCTAID_INSTR_OFFSETS, code.readers_of(BLOCK_INDEX))?),
        (EIATTR_INDIRECT_BRANCH_TARGETS, listing(EIATTR_INDIRECT_BRANCH_TARGETS, branches)?),
    ]);
    let mut new = edited(info, &mut |record| {
        let (attribute, old) = (record.attribute, words(record.value));
        if let Some(bytes) = derived.get_mut(&attribute) {
            return Some(std::mem::take(bytes));
        }
        if let Some(&(_, width, at)) = MARKS.iter().find(|(own, ..)| *own == attribute) {
            let moved = |entry: &[u64]| Some([&entry[..at], &[*moves.get(&entry[at])?], &entry[at + 1..]].concat());
            return listing(attribute, old.chunks_exact(width).filter_map(moved).flatten());
        }
        match (attribute, record.whole) {
            (EIATTR_COOP_GROUP_MASK_REGIDS, _) => {
                let offsets =
                    had(EIATTR_COOP_GROUP_INSTR_OFFSETS).map(|record| words(record.value)).unwrap_or_default();
                listing(
                    attribute,
                    old.into_iter().zip(offsets).filter(|(_, at)| moves.contains_key(at)).map(|(mask, _)| mask),
                )
            }
            (EIATTR_MAXREG_COUNT, &[EIFMT_HVAL, _, limit, 0]) => {
                Some(vec![EIFMT_HVAL, attribute, limit.max(code.register_count() as u8), 0])
            }
            _ => Some(record.whole.to_vec()),
        }
    })?;
    new.extend(derived.into_values().flatten());
    Some(new)
}
