//! Writes a whole code object as source that builds it again.

use super::descriptor::{self, ENTRY_BYTES};
use super::metadata;
use super::read::{descriptor_at, place_of};
use crate::dialect::CODE_FILL;
use crate::disassemble::{Marks, Source, spell, string, unique_name};
use opscope_model::wording::count;
use opscope_model::{Diagnostic, hex_words};
use opscope_source::{Binding, LinkedSymbol, Module, Section, SectionTraits, SymbolKind, Visibility};
use std::collections::{BTreeMap, BTreeSet};

/// A kernel starts at a multiple of this.
const KERNEL_ALIGNMENT: usize = 256;

/// A symbol, and what the source calls it.
type Named<'a> = (&'a LinkedSymbol, String);

pub fn write_source(out: &mut Source, module: &Module) {
    match module.linkage.version {
        Some(version @ 4..=6) => out.writer.line(&format!(".amdhsa_code_object_version {version}")),
        _ => out.writer.warn(Diagnostic::warning(
            "this is not a code object of version 4 to 6, so its source builds one of version 6",
        )),
    }
    let (mut taken, mut by_section, mut others) = (BTreeSet::new(), BTreeMap::<usize, Vec<Named>>::new(), Vec::new());
    let symbols = as_declared(module);
    for symbol in &symbols {
        let named = (symbol, unique_name(&symbol.name, &mut taken));
        match place_of(module, symbol).filter(|(section, _)| module.linkage.sections.contains_key(section)) {
            Some((section, _)) => by_section.entry(section).or_default().push(named),
            None => others.push(named),
        }
    }
    others
        .iter()
        .filter(|(symbol, _)| symbol.value.is_none())
        .flat_map(attributes)
        .for_each(|line| out.writer.line(&line));
    let mut sections: Vec<(&usize, &SectionTraits)> = module.linkage.sections.iter().collect();
    sections.sort_by_key(|(index, traits)| (!module.sections[**index].is_code, traits.is_note));
    let code: BTreeMap<&str, &LinkedSymbol> = symbols.iter().map(|symbol| (symbol.name.as_str(), symbol)).collect();
    for (&index, traits) in sections {
        let section = &module.sections[index];
        let fixups = module.linkage.fixups.iter().filter(|fixup| fixup.section == index && fixup.size > 0);
        out.references = fixups.clone().map(|fixup| (fixup.offset, spell(&fixup.reference))).collect();
        let symbols = by_section.remove(&index).unwrap_or_default();
        if let Some(block) = metadata::source(&section.bytes).filter(|_| traits.is_note && symbols.is_empty()) {
            out.writer.line(&format!("\n{block}"));
            continue;
        }
        out.writer.line(&format!("\n{}", heading(section, traits)));
        let mut pieces: BTreeMap<usize, (usize, String)> = fixups
            .map(|fixup| {
                (
                    fixup.offset,
                    (
                        fixup.size,
                        format!("    {} {}", if fixup.size == 8 { ".quad" } else { ".long" }, spell(&fixup.reference)),
                    ),
                )
            })
            .collect();
        let mut marks = Marks::new();
        for named @ (symbol, name) in &symbols {
            let offset = place_of(module, symbol).map_or(0, |place| place.1);
            match descriptor_block(out, module, &code, named).filter(|_| !section.is_code) {
                Some(block) => drop(pieces.insert(offset, (descriptor::SIZE, block))),
                None => mark(&mut marks, section, offset, symbol, name, attributes(named)),
            }
        }
        if section.is_code { write_code(out, module, index, marks) } else { write_data(out, section, &marks, &pieces) }
    }
    for named @ (symbol, name) in &others {
        let Some(value) = symbol.value else { continue };
        attributes(named).iter().for_each(|line| out.writer.line(line));
        out.writer.line(&format!(".set {name}, {}", value.number as i64));
    }
    module.linkage.makers.iter().for_each(|maker| out.writer.line(&format!(".ident {}", string(maker.as_bytes()))));
    let is_lost = |fixup: &&opscope_source::Fixup| fixup.size == 0;
    if let lost @ 1.. = module.linkage.fixups.iter().filter(is_lost).count() {
        out.writer.warn(Diagnostic::warning(format!(
            "the source leaves out {} of a kind that it cannot write",
            count(lost, "relocation")
        )));
    }
}

/// The symbols as their source had them, before the assembler and the linker added to them.
fn as_declared(module: &Module) -> Vec<LinkedSymbol> {
    let symbols = module.linkage.symbols.iter().filter(|symbol| symbol.name != "_DYNAMIC");
    let open = symbols.clone().filter(|symbol| symbol.visibility == Visibility::Default);
    let open: BTreeSet<&str> = open.filter_map(|symbol| symbol.name.strip_suffix(descriptor::SUFFIX)).collect();
    let declared = |mut symbol: LinkedSymbol| {
        match (symbol.binding, symbol.visibility) {
            (_, Visibility::Protected) if open.contains(symbol.name.as_str()) => {
                symbol.visibility = Visibility::Default
            }
            (Binding::Local, Visibility::Hidden) => symbol.binding = Binding::Global,
            _ => {}
        }
        symbol
    };
    symbols.cloned().map(declared).collect()
}

fn heading(section: &Section, traits: &SectionTraits) -> String {
    let flags = [(traits.is_loaded, 'a'), (traits.is_writable, 'w'), (section.is_code, 'x')];
    let flags: String = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    let kind = if traits.is_zeros {
        "nobits"
    } else if traits.is_note {
        "note"
    } else {
        "progbits"
    };
    let alignment = if traits.alignment > 0 { format!("\n.p2align {}", traits.alignment) } else { String::new() };
    match section.name.as_str() {
        ".text" => format!(".text{alignment}"),
        name => format!(".section {}, \"{flags}\", @{kind}{alignment}", string(name.as_bytes())),
    }
}

fn attributes((symbol, name): &Named) -> Vec<String> {
    let directives = [
        ["", ".globl", ".weak"][symbol.binding as usize],
        ["", ".internal", ".hidden", ".protected"][symbol.visibility as usize],
    ];
    let kind = (symbol.kind != SymbolKind::Plain)
        .then(|| format!(".type {name}, @{}", ["", "object", "function"][symbol.kind as usize]));
    directives
        .into_iter()
        .filter(|directive| !directive.is_empty())
        .map(|directive| format!("{directive} {name}"))
        .chain(kind)
        .collect()
}

/// Adds a symbol's label and its size. A size that ends within the section follows the code if that is edited.
fn mark(
    marks: &mut Marks,
    section: &Section,
    offset: usize,
    symbol: &LinkedSymbol,
    name: &str,
    attributes: Vec<String>,
) {
    let lines = marks.entry(offset).or_default();
    lines.extend([String::new()].into_iter().chain(attributes).chain([format!("{name}:")]));
    match usize::try_from(symbol.size)
        .ok()
        .and_then(|size| offset.checked_add(size))
        .filter(|end| *end <= section.bytes.len())
    {
        _ if symbol.size == 0 => {}
        Some(end) => marks.entry(end).or_default().insert(0, format!(".size {name}, . - {name}")),
        None => lines.push(format!(".size {name}, {}", symbol.size)),
    }
}

/// The `.amdhsa_kernel` block for a symbol, if it is a descriptor that such a block gives.
fn descriptor_block(
    out: &Source,
    module: &Module,
    symbols: &BTreeMap<&str, &LinkedSymbol>,
    named @ (symbol, name): &Named,
) -> Option<String> {
    let (descriptor, kernel) = (descriptor_at(module, symbol)?, name.strip_suffix(descriptor::SUFFIX)?);
    let (code, offset) = (symbols.get(kernel)?, place_of(module, symbol)?.1);
    let is_linked = symbol.value?.number + i128::from(descriptor.entry()) == code.value?.number;
    let block = descriptor
        .source(out.gpu, kernel)
        .filter(|_| is_linked || out.references.contains_key(&(offset + ENTRY_BYTES.start)))?;
    // The block gives the descriptor the visibility that its kernel has by then.
    let differs = (symbol.binding, symbol.visibility) != (code.binding, code.visibility);
    Some([block].into_iter().chain(attributes(named).into_iter().filter(|_| differs)).collect::<Vec<_>>().join("\n"))
}

/// The padding before a kernel is written as its alignment.
fn write_code(out: &mut Source, module: &Module, index: usize, mut marks: Marks) {
    let section = &module.sections[index];
    let kernels = module.kernels.iter().filter(|kernel| {
        kernel.section == index && module.linkage.sections[&index].alignment >= KERNEL_ALIGNMENT.ilog2()
    });
    let starts: BTreeSet<usize> =
        kernels.map(|kernel| kernel.range.start).filter(|start| *start > 0 && start % KERNEL_ALIGNMENT == 0).collect();
    let (mut ranges, mut from) = (Vec::new(), 0);
    for start in starts {
        let end = marks.range(..start).next_back().map_or(0, |(offset, _)| *offset);
        let is_padding = start - end < KERNEL_ALIGNMENT
            && section.bytes[end..start].chunks(CODE_FILL.len()).all(|word| word == CODE_FILL);
        ranges.push(from..if is_padding { end.max(from) } else { start });
        from = start;
        let lines = marks.entry(start).or_default();
        lines.insert(
            lines.iter().position(String::is_empty).map_or(0, |blank| blank + 1),
            format!(".p2align {}", KERNEL_ALIGNMENT.ilog2()),
        );
    }
    ranges.push(from..section.bytes.len());
    out.code(&section.bytes, section.base, &ranges, &marks);
}

/// `pieces` are the places that have a text of their own, with their sizes.
fn write_data(out: &mut Source, section: &Section, marks: &Marks, pieces: &BTreeMap<usize, (usize, String)>) {
    let (size, mut at) = (section.bytes.len().saturating_add(section.unstored.try_into().unwrap_or(usize::MAX)), 0);
    let mut marks = marks.iter().peekable();
    loop {
        while let Some((_, lines)) = marks.next_if(|(offset, _)| **offset <= at) {
            lines.iter().for_each(|line| out.writer.line(line));
        }
        if at >= size {
            return;
        }
        let next = pieces
            .range(at + 1..)
            .next()
            .map(|piece| *piece.0)
            .into_iter()
            .chain(marks.peek().map(|mark| *mark.0))
            .fold(size, usize::min);
        let bytes = section.bytes.get(at..next).unwrap_or(&[]);
        let zeros =
            if bytes.is_empty() { next - at } else { bytes.iter().take_while(|byte| **byte == 0).count() / 4 * 4 };
        let (length, text) = match (pieces.get(&at), bytes.len().min(16) / 4 * 4) {
            (Some(piece), _) => piece.clone(),
            _ if zeros >= 16 || bytes.is_empty() => (zeros, format!("    .zero {zeros}")),
            (_, 0) => (bytes.len(), format!("    .byte 0x{}", opscope_model::hex_bytes(bytes, ", 0x"))),
            (_, length) => (length, format!("    .long 0x{}", hex_words(&bytes[..length], 4).join(", 0x"))),
        };
        out.writer.line(&text);
        at = at.saturating_add(length);
    }
}
