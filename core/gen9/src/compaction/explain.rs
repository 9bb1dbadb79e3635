//! The fields of a compacted instruction's own 64 bits.

use super::{COMPACT_WIDTH, Lookup, Part, Rule, stored_parts};
use crate::explain::EXPANDED;
use opscope_encoding::{Word, bits, describe_unread, ranges};
use opscope_model::{FieldInfo, LegalValue, Role, build, sort_by_rank};

/// `expanded` holds the fields of the 128 bits, from which each part takes its tokens and what it means.
pub fn describe(compacted: Word, expanded: &[FieldInfo]) -> Vec<FieldInfo> {
    let mut fields: Vec<FieldInfo> = stored_parts(compacted).map(|part| part.describe(compacted, expanded)).collect();
    sort_by_rank(&mut fields, |field| field.ranges[0][0].into());
    let unread =
        stored_parts(compacted).fold(bits(0, COMPACT_WIDTH as u8 - 1).mask(), |left, part| left & !part.bits.mask());
    fields.extend(describe_unread(unread, compacted));
    fields
}

impl Part {
    fn describe(&self, compacted: Word, expanded: &[FieldInfo]) -> FieldInfo {
        let (value, supplied) = (self.bits.get(compacted), ranges(self.supplies.mask()));
        let is_supplied =
            |field: &&FieldInfo| supplied.iter().any(|&[low, high]| (low..=high).any(|bit| field.contains(bit)));
        let given: Vec<&FieldInfo> = expanded.iter().filter(is_supplied).collect();
        // A table that gives one spare bit of a register's number does not give the register.
        let is_owner = |field: &&&FieldInfo| !matches!(self.rule, Rule::Indexed(_)) || !field.name.ends_with(".RegNum");
        let mut spans: Vec<[usize; 2]> =
            given.iter().filter(is_owner).flat_map(|field| field.spans.iter().copied()).collect();
        sort_by_rank(&mut spans, |[start, _]| *start as u64);
        let mut info = build!(FieldInfo {
            name: self.name.to_owned(),
            ranges: self.bits.ranges(),
            value: format!("{value:#x}"),
            spans,
            supplies: supplied.iter().map(|range| range.map(|bit| bit + EXPANDED)).collect(),
        });
        match (self.rule, given.as_slice()) {
            (Rule::Indexed(lookup), _) => {
                info.values =
                    (0..).zip(lookup.rows).map(|(index, row)| self.describe_row(lookup, index, *row)).collect();
                info.meaning = info.values[value as usize].meaning.clone();
                (info.role, info.doc) = (lookup.role, lookup.doc.to_owned());
            }
            (_, [] | [FieldInfo { role: Role::Ignored, .. }]) => {
                (info.role, info.meaning) = (Role::Ignored, "not used by this instruction".to_owned());
                info.doc = "These bits are copied to a field that this instruction does not have.".to_owned();
            }
            (Rule::SignExtended, [field, ..]) => {
                (info.role, info.meaning) = (field.role, field.meaning.clone());
                info.doc = "A 13-bit number in the place of source 1. Its top bit is repeated to make 32.".to_owned();
            }
            (Rule::Copied, [field]) => {
                (info.role, info.name, info.meaning) = (field.role, field.name.clone(), field.meaning.clone());
                info.doc = field.doc.clone();
            }
            (Rule::Copied, fields) => {
                info.role = fields[0].role;
                info.meaning = Vec::from_iter(fields.iter().map(|field| field.meaning.as_str())).join(", ");
                info.doc = "The bits of a register's number, which hold part of an address for an indirect operand."
                    .to_owned();
            }
        }
        info
    }

    fn describe_row(&self, lookup: &Lookup, index: u64, row: u64) -> LegalValue {
        let summary = (lookup.summary)(self.supplies.place(row), self.supplies.mask());
        build!(LegalValue { value: format!("{index:#x}"), meaning: format!("row {index}: {summary}") })
    }
}
