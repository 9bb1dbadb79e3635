//! Explanations and bit flips, for instructions together with their control slots.

use crate::control::{BUNDLE_BYTES, PREFIX, SLOT, SLOT_WIDTH, WORD_BYTES, prefix_length, slot_bits};
use crate::disassemble::label_for;
use crate::instruction::{Prefixes, decode};
use crate::isa::{WIDTH, table};
use crate::level::Sm;
use opscope_encoding::codec::Site;
use opscope_encoding::{Word, describe};
use opscope_family::{Labels, Rewrite, Selection};
use opscope_model::{Explanation, FieldInfo, Layout, Role, RowKind, build, hex_bytes, sort_by_rank};

pub fn word_of(bytes: &[u8]) -> Option<u64> {
    bytes.try_into().ok().map(u64::from_le_bytes)
}

pub fn explain(sm: Sm, word: Word, address: u64) -> Explanation {
    let site = Site::at(address);
    let mut explanation = table(sm).explain(word, WIDTH, &site);
    explanation.fields.retain(|field| field.ranges.iter().all(|[low, _]| *low < WIDTH));
    let printed = std::mem::take(&mut explanation.text);
    decode(sm, word, &site, &mut explanation.text);
    if !explanation.text.starts_with(&printed) {
        explanation.fields.iter_mut().for_each(|field| field.spans.clear());
    }
    explanation
}

/// The control word of the selected instruction's bundle, if it has one.
fn control_row(selection: Selection) -> Option<Selection> {
    let position = selection.row().offset % BUNDLE_BYTES;
    (1..=3)
        .filter_map(|distance| selection.neighbour(-distance))
        .find(|each| each.row().kind == RowKind::Framing && each.row().offset + position == selection.row().offset)
}

/// The selected instruction with its slot above it.
pub fn full_word(selection: Selection) -> Word {
    let control = control_row(selection).and_then(|control| word_of(control.bytes())).unwrap_or(0);
    let slot = slot_bits(selection.row().offset).get(control.into());
    Word::from(word_of(selection.bytes()).unwrap_or(0)) | SLOT.place(slot)
}

/// The fields of a slot, with its first bit at `low`.
fn slot_fields(slot: u64, low: u32) -> Vec<FieldInfo> {
    let mut fields = describe(PREFIX.form, SLOT.place(slot), &Site::at(0)).fields;
    sort_by_rank(&mut fields, |field| field.positions().next().unwrap_or(0).into());
    for field in &mut fields {
        field.ranges.iter_mut().for_each(|range| *range = range.map(|bit| bit - SLOT.first() + low));
        field.spans.clear();
    }
    fields
}

pub fn explain_row(sm: Sm, selection: Selection) -> Explanation {
    let row = selection.row();
    if row.kind == RowKind::Framing {
        return explain_control(word_of(selection.bytes()).unwrap_or(0));
    }
    let word = full_word(selection);
    let mut explanation = explain(sm, word, row.address);
    explanation.layouts.extend(control_row(selection).map(|control| {
        let low = slot_bits(row.offset).first();
        build!(Layout {
            name: "Scheduling".to_owned(),
            doc: format!("control word at {:04x}, bits {}:{low}", control.row().address, low + SLOT_WIDTH - 1),
            first_bit: SLOT.first(),
            bits_before: Some((row.offset % BUNDLE_BYTES * 8) as u32 - low),
            fields: slot_fields(SLOT.get(word), 0),
        })
    }));
    explanation
}

fn explain_control(control: u64) -> Explanation {
    let mut fields = Vec::new();
    for (number, role) in [(1, Role::Destination), (2, Role::Source), (3, Role::Immediate)] {
        let bits = slot_bits(number * WORD_BYTES);
        for mut field in slot_fields(bits.get(control.into()), bits.first()) {
            (field.name, field.role) = (format!("{} {number}", field.name), role);
            fields.push(field);
        }
    }
    fields.push(build!(FieldInfo {
        name: "spare".to_owned(),
        role: Role::Ignored,
        ranges: vec![[63, 63]],
        value: format!("{:#x}", control >> 63),
        meaning: if control >> 63 == 0 { "zero" } else { "set" }.to_owned(),
        doc: "The one bit that three slots of 21 leave over.".to_owned(),
    }));
    build!(Explanation {
        text: format!(".control {control:#018x}"),
        doc: "Schedules the next three instructions, with 21 bits for each.".to_owned(),
        hex: hex_bytes(&control.to_le_bytes(), ""),
        fields,
    })
}

pub fn flip(sm: Sm, selection: Selection, bit: u32, source: &str) -> Result<Rewrite, String> {
    if selection.row().kind == RowKind::Framing {
        return flip_control(sm, selection, bit, source);
    }
    let no_line = "This NOP only fills the bundle, and has no line to rewrite. Write it in the source first.";
    let [start, end] = selection.row().span.ok_or(no_line)?;
    let labels = Labels::of_section(&selection.assembled.module, selection.section());
    let site = Site { address: selection.row().address, label: &|target| label_for(&labels, target) };
    let (word, mut text) = (full_word(selection) ^ Word::from(1_u8).unbounded_shl(bit), String::new());
    let has_prefix = prefix_length(source.get(start..end).unwrap_or("")) > 0;
    let hidden_reuse = decode(sm, word, &site, &mut text);
    if (has_prefix || bit >= WIDTH || hidden_reuse != 0) && control_row(selection).is_some() {
        text.clear();
        Prefixes::default().decode(sm, word, &site, &mut text);
    }
    Ok(Rewrite { index: selection.index, text })
}

/// A bit of a control word is flipped in the prefix of the instruction that it belongs to.
fn flip_control(sm: Sm, control: Selection, bit: u32, source: &str) -> Result<Rewrite, String> {
    let owner =
        control.neighbour((bit / SLOT_WIDTH + 1) as isize).filter(|owner| owner.row().kind == RowKind::Instruction);
    match (owner.filter(|_| bit < 3 * SLOT_WIDTH), control.row().span) {
        (Some(owner), _) => flip(sm, owner, SLOT.first() + bit % SLOT_WIDTH, source),
        (None, Some(_)) => {
            let word = word_of(control.bytes()).unwrap_or(0) ^ 1_u64.unbounded_shl(bit);
            Ok(Rewrite { index: control.index, text: format!(".control {word:#018x}") })
        }
        (None, None) => {
            Err("No line of the source gives this bit. A `.control` line before the bundle sets it.".to_owned())
        }
    }
}
