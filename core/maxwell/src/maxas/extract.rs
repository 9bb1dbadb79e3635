//! Writes code as a maxas source: a header for each kernel, names for its parameters, and no ending.

use super::ending::{Targets, ending};
use super::{CONTROL_WORD_TARGETS, REUSE_AS_WRITTEN};
use crate::control::{BUNDLE_BYTES, SLOT, WORD_BYTES, instruction_offsets, read_instruction};
use crate::cubin::info::{Parameter, parameters};
use crate::disassemble::{Code, code_sections};
use crate::dump::END_MARKS;
use crate::level::Sm;
use opscope_encoding::Word;
use opscope_family::{Listing, Writer};
use opscope_source::{Kernel, Module};
use std::collections::BTreeMap;

/// What CUDA puts in constant bank 0 before the parameters.
const LAUNCH_SIZES: [(&str, u64); 6] = [
    ("blockDimX", 0x8),
    ("blockDimY", 0xc),
    ("blockDimZ", 0x10),
    ("gridDimX", 0x14),
    ("gridDimY", 0x18),
    ("gridDimZ", 0x1c),
];
const RESOURCES: [(&str, &str); 3] =
    [("RegCnt", "registers"), ("SharedSize", "bytes of shared memory"), ("BarCnt", "barriers")];

pub fn disassemble(sm: Sm, module: &Module, only: Option<usize>, annotate: bool) -> Listing {
    let (mut writer, mut next_label) = (Writer::new(annotate), 1);
    for (number, (index, kernel)) in code_sections(module, only).enumerate() {
        let section = &module.sections[index];
        if let Some(kernel) = kernel {
            // maxas has one kernel to a file, and takes a second header for a comment.
            writer.kernel(if number == 0 { "# Kernel:" } else { ".kernel" }, kernel);
        }
        writer.line(&format!("# Arch: {}", sm.name()));
        let mut code = Code::new(sm, section, kernel.is_some());
        let (targets, body) = find_ending(&code, &section.bytes);
        let constants = kernel.filter(|_| module.format == "cubin").map(|kernel| header(&mut writer, module, kernel));
        for (key, value) in
            [REUSE_AS_WRITTEN].into_iter().chain((targets == Targets::ControlWords).then_some(CONTROL_WORD_TARGETS))
        {
            writer.line(&format!("# {key}: {value}"));
        }
        if let Some(constants) = &constants {
            writer.line("\n<CONSTANT_MAPPING>");
            constants.iter().for_each(|(address, name)| writer.line(&format!("    {name} : c[0x0][{address:#x}]")));
            writer.line("</CONSTANT_MAPPING>");
        }
        writer.line("");
        code.labels_name_control = targets == Targets::ControlWords;
        code.needs_nofill = body.is_none();
        code.words.truncate(body.map_or(usize::MAX, |length| length / WORD_BYTES));
        code.has_ending = body.is_some();
        code.number_labels("TARGET", &mut next_label);
        code.label_cases(module, kernel);
        writer.note_relocations(module, index);
        let constants = constants.unwrap_or_default();
        code.write(&mut writer, &|line, start| name_constant(line, start, &constants));
    }
    let mut listing = writer.finish();
    listing.source.drain(..usize::from(listing.source.starts_with('\n')));
    listing
}

/// How labels are to be read, and the length of the code before an ending that the assembler will add again.
fn find_ending(code: &Code, bytes: &[u8]) -> (Targets, Option<usize>) {
    let offsets: Vec<usize> = instruction_offsets(bytes.len()).collect();
    let is_mark = |offset: &usize| END_MARKS.contains(&(read_instruction(bytes, *offset) as u64));
    let Some(at) = offsets.iter().rposition(is_mark).filter(|at| *at > 0 && code.is_bundled) else {
        return (Targets::ControlWords, None);
    };
    let (length, destinations) = (offsets[at - 1] + WORD_BYTES, code.destinations(offsets[at] / WORD_BYTES));
    let has_spare_bit = |offset: usize| bytes.get(offset + WORD_BYTES - 1).is_some_and(|byte| byte >> 7 == 1);
    let fits = |targets: &Targets| {
        let expected = ending(length, *targets).map(|(_, word, slot)| Word::from(word) | SLOT.place(slot));
        let can_name = |offset: &usize| match targets {
            Targets::Instructions => *offset <= offsets[at] && !offset.is_multiple_of(BUNDLE_BYTES),
            Targets::ControlWords => *offset <= offsets[at],
        };
        offsets[at..].iter().map(|offset| read_instruction(bytes, *offset)).eq(expected)
            && bytes.len().is_multiple_of(BUNDLE_BYTES)
            && !(length.next_multiple_of(BUNDLE_BYTES)..bytes.len()).step_by(BUNDLE_BYTES).any(has_spare_bit)
            && destinations.iter().all(can_name)
    };
    let targets = [Targets::Instructions, Targets::ControlWords].into_iter().find(fits);
    (targets.unwrap_or(Targets::ControlWords), targets.map(|_| length))
}

/// Writes the kernel's resources and parameters, and gives a name for each word of constant bank 0 that has one.
fn header(writer: &mut Writer, module: &Module, kernel: &Kernel) -> BTreeMap<u64, String> {
    writer.line(&format!("# InsCnt: {}", instruction_offsets(kernel.range.len()).count()));
    for (key, resource) in RESOURCES {
        let amount = kernel.resources.iter().find(|(name, _)| *name == resource).map_or(0, |(_, amount)| *amount);
        writer.line(&format!("# {key}: {amount}"));
    }
    let mut names = BTreeMap::from(LAUNCH_SIZES.map(|(name, address)| (address, name.to_owned())));
    let parameters = parameters(module, kernel);
    writer.line(&format!("# Params({}):\n#\tord:addr:size:align", parameters.len()));
    for (number, Parameter { address, size, alignment }) in parameters {
        writer.line(&format!("#\t{number}:{address:#x}:{size}:{alignment}"));
        for index in 0..size.div_ceil(4).min(1 << 10) {
            let name = if size > 4 { format!("param_{number}[{index}]") } else { format!("param_{number}") };
            names.entry(address + 4 * index).or_insert(name);
        }
    }
    names
}

/// Puts its name in place of the constant in the instruction that starts at `start`.
fn name_constant(source: &mut String, start: usize, names: &BTreeMap<u64, String>) -> Option<()> {
    const BANK: &str = "c[0x0]";
    let first = start + source[start..].find(BANK)?;
    let (address, rest) = source[first + BANK.len()..].trim_start().strip_prefix("[0x")?.split_once(']')?;
    let name = names.get(&u64::from_str_radix(address, 16).ok()?)?;
    source.replace_range(first..source.len() - rest.len(), name);
    Some(())
}
