//! Explanations and bit flips.

use crate::compaction::{self, COMPACT_WIDTH, compact, has_compact_form};
use crate::instruction::{Stored, decode};
use crate::isa::header::{ACCESS_MODE, COMPACTED};
use crate::isa::{Syntax, WIDTH, math, row_of};
use crate::message;
use crate::region::grids;
use opscope_encoding::codec::Site;
use opscope_encoding::{Word, describe_field};
use opscope_family::{Labels, Rewrite, Selection};
use opscope_model::{Explanation, FieldInfo, Layout, Role, build, hex_bytes, sort_by_rank};

/// The number that tokens give to bit 0 of a compacted instruction's expansion.
pub const EXPANDED: u32 = 128;

pub fn explain(stored: Stored, address: u64) -> Explanation {
    let (site, word, mut text) = (Site::at(address), stored.expanded(), String::new());
    let decoded = decode(stored, &site, &mut text);
    let Some(row) = row_of(stored.0) else {
        let mut explanation = Syntax::Iga.table().explain(stored.0, stored.width(), &site);
        explanation.text = text;
        return explanation;
    };
    let is_swizzled = || {
        ACCESS_MODE.bits.get(word) == 1 && !math::is_first_step(word) && Syntax::Align16.table().form_of(word).is_some()
    };
    let syntax = decoded.unwrap_or_else(|| if is_swizzled() { Syntax::Align16 } else { Syntax::Iga });
    let mut explanation = syntax.table().explain(word, WIDTH, &site);
    (explanation.text, explanation.hex) = (text, hex_bytes(&stored.bytes(), ""));
    if decoded.is_none() {
        explanation.fields.iter_mut().for_each(|field| field.spans.clear());
        explanation.problem.get_or_insert_with(|| "Align1 cannot reach mme1 to mme7".to_owned());
    }
    for (name, grid) in grids(word).into_iter().filter(|_| decoded == Some(Syntax::Iga)) {
        if let Some(field) = explanation.fields.iter_mut().find(|field| field.name == name) {
            field.grid = Some(grid);
        }
    }
    sort_by_rank(&mut explanation.fields, reading_order);
    message::break_down(row, word, &mut explanation.fields);
    if stored.is_compacted() {
        if !has_compact_form(word) {
            explanation.problem = Some(format!("iga64 reads no compacted form of {}", row.mnemonic));
        }
        move_to_layout(&mut explanation, stored);
    }
    explanation
}

/// Each operand's fields stay together, and those that the text does not show come last.
fn reading_order(field: &FieldInfo) -> u64 {
    match field.role {
        Role::Opcode => 0,
        Role::Ignored => 3,
        Role::Predicate | Role::Modifier => 2,
        _ => 1,
    }
}

/// Makes the fields of the 128 bits a layout, and puts those of the stored 64 in their place.
fn move_to_layout(explanation: &mut Explanation, stored: Stored) {
    let own = compaction::describe(stored.0, &explanation.fields);
    let mut fields = std::mem::replace(&mut explanation.fields, own);
    for field in fields.iter_mut().filter(|field| field.name == COMPACTED.name) {
        *field = describe_field(&COMPACTED, 0, &Site::at(0));
    }
    explanation.layouts.push(build!(Layout {
        name: "Expanded".to_owned(),
        doc: "the 128 bits that the hardware makes of the 64".to_owned(),
        first_bit: EXPANDED,
        fields,
    }));
}

fn stored_in(selection: Selection) -> Option<Stored> {
    Stored::first_of(selection.bytes()).ok()
}

pub fn explain_row(selection: Selection) -> Explanation {
    stored_in(selection).map(|stored| explain(stored, selection.row().address)).unwrap_or_default()
}

/// The 64 bits that expand to these 128, or why there are none.
fn compacted(word: Word) -> Result<Stored, String> {
    match compact(word) {
        (compacted, None) => Ok(Stored(compacted)),
        (_, Some(misfit)) => Err(format!("Bit 29 would make it 8 bytes, but {}.", misfit.reasons().join("; "))),
    }
}

/// Bit 29 switches between the two sizes. A bit of the expansion leaves it compacted only if the tables allow.
fn flipped(stored: Stored, bit: u32) -> Result<Stored, String> {
    let whole = stored.expanded() & !COMPACTED.bits.mask();
    match bit {
        _ if bit % EXPANDED == COMPACTED.bits.first() && stored.is_compacted() => Ok(Stored(whole)),
        _ if bit == COMPACTED.bits.first() => compacted(whole),
        _ if bit < stored.width() => Ok(Stored(stored.0 ^ 1 << bit)),
        _ if stored.width() == COMPACT_WIDTH && (EXPANDED..EXPANDED + WIDTH).contains(&bit) => {
            let word = whole ^ 1 << (bit - EXPANDED);
            Ok(compacted(word).unwrap_or(Stored(word)))
        }
        _ => Err(format!("This instruction has no bit {bit}.")),
    }
}

/// With `compacts`, the assembler would compact the new text unless it says otherwise.
pub fn flip(selection: Selection, bit: u32, compacts: bool) -> Result<Rewrite, String> {
    let stored = flipped(stored_in(selection).ok_or("This row is no instruction.")?, bit)?;
    let labels = Labels::of_section(&selection.assembled.module, selection.section());
    let site = Site { address: selection.row().address, label: &|target| labels.at(target).map(str::to_owned) };
    let mut text = String::new();
    let is_plain = decode(stored, &site, &mut text).is_some() && !text.ends_with(')');
    if compacts && is_plain && !stored.is_compacted() && compacted(stored.0).is_ok() {
        text = text
            .strip_suffix('}')
            .map_or_else(|| format!("{text} {{NoCompact}}"), |open| format!("{open},NoCompact}}"));
    }
    Ok(Rewrite { index: selection.index, text })
}
