//! Explanations and bit flips.

use crate::code_object::descriptor::{self, Descriptor};
use crate::device::{Device, Gpu};
use crate::format::{DPP, Format, SDWA};
use crate::instruction::{Stored, WORD_BYTES};
use crate::isa::{SEGMENT, table};
use crate::layout::LITERAL;
use crate::layout::vector::SRC0;
use opscope_encoding::codec::Site;
use opscope_encoding::{Bits, Form, Word, describe};
use opscope_family::{Labels, Selection};
use opscope_model::{Explanation, FieldInfo, Role, RowKind, build, hex_bytes};

pub fn explain(stored: &Stored, address: u64) -> Explanation {
    let (site, width) = (Site::at(address), 8 * stored.size as u32);
    let mut explanation = match stored.form {
        Some(form) => describe(&Form { width, ..form.clone() }, stored.word, &site),
        None => table(stored.device).explain(stored.word, width, &site),
    };
    if let Some(format) = Format::of(stored.word, stored.device.generation()) {
        split_opcode(&mut explanation.fields, stored, format);
    }
    let literal = explanation.fields.iter().find(|field| field.name == LITERAL.name).map(|field| field.spans.clone());
    for field in explanation
        .fields
        .iter_mut()
        .filter(|field| field.role == Role::Source && field.value == "0xff" && field.spans.is_empty())
    {
        field.spans = literal.clone().unwrap_or_default();
    }
    if !stored.is_legal {
        explanation.fields.iter_mut().for_each(|field| field.spans.clear());
    }
    explanation.text.clear();
    stored.print(&site, &mut explanation.text);
    explanation.hex = hex_bytes(&stored.bytes(), "");
    explanation
}

/// Replaces the first field, which is the opcode or else all the bits, with the fields that AMD's manuals name.
fn split_opcode(fields: &mut Vec<FieldInfo>, stored: &Stored, format: Format) {
    let (header, word, mut whole) = (format.header(stored.device.generation()), stored.word, fields.remove(0));
    let part = |name: &str, bits: Bits, role: Role, meaning: String, doc: &str| {
        let (name, doc, value) = (name.to_owned(), doc.to_owned(), format!("{:#x}", bits.get(word)));
        build!(FieldInfo { name, role, ranges: bits.ranges(), value, meaning, doc })
    };
    let meaning = format!("{}: {}", header.name, header.purpose);
    let doc = "Says which format this is, and so where the other fields lie.";
    let mut parts = vec![part("encoding", header.encoding.0, Role::Opcode, meaning, doc)];
    if let Some(op) = header.op {
        let meaning =
            format!("{}: {}", op.get(word), stored.form.map_or("no instruction of this target", |form| form.mnemonic));
        parts.insert(0, part("op", op, Role::Opcode, meaning, "Says which of the format's instructions this is."));
    }
    let rest = stored.form.map_or(0, |form| form.opcode.mask) & !format.opcode(stored.device.generation(), 0).mask;
    if rest == SEGMENT.mask() {
        let meaning = ["flat", "scratch", "global"][SEGMENT.get(word) as usize % 3].to_owned();
        parts.push(part("seg", SEGMENT, Role::Opcode, meaning, "The kind of memory that the address is in."));
    } else if rest != 0 {
        let meaning = match SRC0.bits.get(word) {
            SDWA => format!("code {SDWA}: an SDWA word follows, which picks bytes and halves"),
            _ => format!("code {DPP}: a DPP word follows, which picks lanes"),
        };
        parts.push(part(
            "src0 code",
            SRC0.bits,
            Role::Opcode,
            meaning,
            "In place of a first source, a code that calls for a second word.",
        ));
    }
    if stored.form.is_some() {
        parts[0].spans = whole.spans;
    } else {
        let unknown = !(Word::MAX << (8 * stored.size)) & !format.opcode(stored.device.generation(), 0).mask;
        whole.ranges = opscope_encoding::ranges(unknown);
        whole.value = format!("{:#x}", opscope_encoding::gather(word, unknown));
        parts.push(whole);
    }
    fields.splice(0..0, parts);
}

fn descriptor_of(selection: Selection) -> Option<Descriptor> {
    selection.bytes().try_into().ok().filter(|_| selection.row().kind == RowKind::Record).map(Descriptor)
}

/// The kernel whose descriptor is the selected row.
fn kernel_name(selection: Selection) -> String {
    let is_here = |symbol: &&opscope_source::Symbol| {
        symbol.section == Some(selection.section()) && symbol.value == selection.row().address
    };
    let mut names = selection.assembled.module.symbols.iter().filter(is_here);
    names.find_map(|symbol| symbol.name.strip_suffix(descriptor::SUFFIX)).unwrap_or("").to_owned()
}

pub fn explain_row(gpu: Gpu, device: &'static Device, selection: Selection) -> Explanation {
    match descriptor_of(selection) {
        Some(descriptor) => descriptor.explain(gpu, &kernel_name(selection)),
        None => explain(&Stored::read(device, selection.bytes(), &Site::at(0)), selection.row().address),
    }
}

pub fn flip(gpu: Gpu, device: &'static Device, selection: Selection, bit: u32) -> Result<String, String> {
    let mut bytes = selection.bytes().to_vec();
    *bytes.get_mut(bit as usize / 8).ok_or("This row has no such bit.")? ^= 1 << (bit % 8);
    if let Some(mut descriptor) = descriptor_of(selection) {
        let entry = descriptor.entry();
        descriptor.0.copy_from_slice(&bytes);
        let source = descriptor.source(gpu, &kernel_name(selection)).filter(|_| descriptor.entry() == entry);
        return source.ok_or_else(|| "No `.amdhsa_` directive gives a descriptor with this bit flipped.".to_owned());
    }
    let (module, row) = (&selection.assembled.module, selection.row());
    let labels = Labels::of_section(module, selection.section());
    let is_here = |fixup: &&opscope_source::Fixup| {
        (fixup.section, fixup.offset) == (selection.section(), row.offset + WORD_BYTES)
    };
    let reference = module.linkage.fixups.iter().find(is_here).filter(|_| bit < 32 && bytes.len() > WORD_BYTES);
    // A flip can change the length. A word that is then missing is zero, and one left over gets a line of its own.
    let stored = Stored::read(device, &bytes, &Site::at(0));
    let label = |target: i128| match stored.size {
        WORD_BYTES => labels.at(target).map(str::to_owned),
        _ => reference.map(|fixup| crate::disassemble::spell(&fixup.reference)),
    };
    let mut text = String::new();
    stored.print(&Site { address: row.address, label: &label }, &mut text);
    if let Some(rest) = bytes.get(stored.size..).filter(|rest| !rest.is_empty()) {
        text.push_str(&format!(
            "\n{} 0x{}",
            crate::instruction::RAW,
            opscope_model::hex_words(rest, WORD_BYTES).concat()
        ));
    }
    Ok(text)
}
