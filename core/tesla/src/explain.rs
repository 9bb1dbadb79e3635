//! Explanations and bit flips. A short instruction is shown with the other half of its pair.

use crate::chip::Chip;
use crate::format::{Format, PAIR_BYTES, WORD_BYTES, bytes_of, word_of};
use crate::instruction::{decode, with_features, without_stray_bits};
use crate::isa::TABLE;
use opscope_encoding::codec::Site;
use opscope_encoding::{Word, ranges};
use opscope_family::{Labels, Rewrite, Selection};
use opscope_model::{Explanation, FieldInfo, Layout, Role, RowKind, build};

/// The number that the partner's bit 0 has.
const PARTNER_BIT: u32 = 64;

const FORMAT_DOC: &str = "Bit 0 says whether a second word follows, and bit 1 marks control flow. A 3 at the start of \
                          the second word marks the immediate form.";
const IGNORED_DOC: &str = "Neither decuda nor envytools gives these bits a meaning here. The assembler writes zeros.";

pub fn explain(chip: Chip, bytes: &[u8], site: &Site) -> Explanation {
    let (word, width) = (word_of(bytes), bytes.len() as u32 * 8);
    let format = Format::of(word);
    let mut text = String::new();
    let refusal = decode(chip, bytes, site, &mut text);
    // No form has the opcode 0 of the short form, so bytes of the wrong length are explained as unknown.
    let is_whole = format.size() == bytes.len();
    let mut explanation = TABLE.explain(if is_whole { with_features(word) } else { 0 }, width, site);
    explanation.hex = opscope_model::hex_bytes(bytes, "");
    explanation.fields.retain(|field| field.ranges.iter().all(|[low, _]| *low < width));
    let wrong_length = (!is_whole).then(|| format!("bit 0 says that the instruction has {} bytes", format.size()));
    explanation.problem = wrong_length.or(explanation.problem).or(refusal);

    let printed = std::mem::replace(&mut explanation.text, text);
    if explanation.problem.is_some() {
        explanation.fields.iter_mut().for_each(|field| field.spans.clear());
    } else if let Some(stray) = explanation.text.get(printed.len() + 1..) {
        let (span, lost) = ([printed.len() + 1, printed.len() + 1 + stray.len()], word ^ without_stray_bits(word));
        let owners = explanation.fields.iter_mut().filter(|field| mask_of(field) & Word::from(lost) != 0);
        owners.for_each(|field| field.spans.push(span));
    }
    explanation
        .fields
        .iter_mut()
        .filter(|field| field.name == "ignored")
        .for_each(|field| field.doc = IGNORED_DOC.to_owned());
    split_off_format(&mut explanation, word, format);
    explanation
}

fn mask_of(field: &FieldInfo) -> Word {
    field.ranges.iter().flat_map(|&[low, high]| low..=high).map(|bit| 1 << bit).sum()
}

fn cover(field: &mut FieldInfo, word: u64, mask: Word) {
    field.ranges = ranges(mask);
    field.value = format!("{:#x}", opscope_encoding::gather(word.into(), mask));
}

/// The table counts the format's bits as opcode, but they say how long the instruction is and so get a field.
fn split_off_format(explanation: &mut Explanation, word: u64, format: Format) {
    let Explanation { text, fields, .. } = explanation;
    let Some(first) = fields.first_mut() else { return };
    let (whole, name) = (mask_of(first), "format".to_owned());
    let meaning = format!("{}: {} bytes", format.name(), format.size());
    let mut field = build!(FieldInfo { name, role: Role::Opcode, meaning, doc: FORMAT_DOC.to_owned() });
    cover(&mut field, word, whole & format.mask());
    cover(first, word, whole & !format.mask());
    field.spans = first.spans.extract_if(.., |&mut [start, end]| text.get(start..end) == Some(".half")).collect();
    fields.insert(1, field);
}

/// The other short instruction in the selected one's eight bytes.
fn partner(selection: Selection) -> Option<Selection> {
    let is_short = |each: &Selection| each.row().size == WORD_BYTES && each.row().kind == RowKind::Instruction;
    let is_first = selection.row().address.is_multiple_of(PAIR_BYTES as u64);
    selection.neighbour(if is_first { 1 } else { -1 }).filter(|other| is_short(&selection) && is_short(other))
}

pub fn explain_row(chip: Chip, selection: Selection) -> Explanation {
    let labels = Labels::of_section(&selection.assembled.module, selection.section());
    let label = |target: i128| labels.at(target).map(str::to_owned);
    let explain_one =
        |each: Selection| explain(chip, each.bytes(), &Site { address: each.row().address, label: &label });
    let mut explanation = explain_one(selection);
    explanation.layouts.extend(partner(selection).map(|other| {
        let (Explanation { text, mut fields, .. }, address) = (explain_one(other), other.row().address);
        fields.iter_mut().for_each(|field| field.spans.clear());
        let half = if address > selection.row().address { "second" } else { "first" };
        build!(Layout {
            name: "Paired with".to_owned(),
            doc: format!("{half} half of the pair, at {address:04x}: {text}"),
            first_bit: PARTNER_BIT,
            fields,
        })
    }));
    explanation
}

pub fn flip(chip: Chip, selection: Selection, bit: u32) -> Result<Rewrite, String> {
    if let Some((other, bit)) = partner(selection).zip(bit.checked_sub(PARTNER_BIT)).filter(|(_, bit)| *bit < u32::BITS)
    {
        return flip(chip, other, bit);
    }
    let bytes = selection.bytes();
    if bit as usize >= bytes.len() * 8 {
        return Err("The instruction has no such bit.".to_owned());
    }
    let labels = Labels::of_section(&selection.assembled.module, selection.section());
    let site = Site { address: selection.row().address, label: &|target| labels.at(target).map(str::to_owned) };
    let mut text = String::new();
    decode(chip, &bytes_of(word_of(bytes) ^ 1 << bit, bytes.len()), &site, &mut text);
    Ok(Rewrite { index: selection.index, text })
}
