//! What the runtime needs to know of the kernels: YAML in a source, and MessagePack in an ELF note.

use super::yaml;
use opscope_model::wording::quoted;
use opscope_model::{RowKind, limits};
use opscope_source::{Assembler, Problem, Statement};
use rmpv::Value;

pub const BLOCK: (&str, &str) = (".amdgpu_metadata", ".end_amdgpu_metadata");
const OWNER: &[u8] = b"AMDGPU\0\0";
const NT_AMDGPU_METADATA: u32 = 32;

const KERNEL_NUMBERS: [&str; 8] = [
    ".kernarg_segment_size",
    ".group_segment_fixed_size",
    ".private_segment_fixed_size",
    ".kernarg_segment_align",
    ".wavefront_size",
    ".sgpr_count",
    ".vgpr_count",
    ".max_flat_workgroup_size",
];

pub fn assemble(assembler: &mut Assembler, whole: Statement, body: Statement) -> Result<(), Problem> {
    let document = yaml::parse(body.text).map_err(|(line, message)| {
        let start: usize = body.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let length = body.text[start..].lines().next().map_or(0, str::len);
        Problem::error(body.part(start..start + length).trimmed().span, format!("this is not valid YAML: {message}"))
    })?;
    check(&document).map_err(|message| Problem::error(whole.split_name().0.span, message))?;
    let (note, section) = (note(&document), assembler.section_index());
    assembler.enter_elf_section(".note", Some("a"), "note");
    assembler.align(2, None, usize::MAX, whole.span);
    if assembler.has_room(note.len() as u128, whole.span) {
        assembler.emit(RowKind::Data, "metadata", &note, Some(whole.span), Vec::new());
    }
    assembler.return_to_section(section);
    Ok(())
}

fn note(document: &Value) -> Vec<u8> {
    let mut packed = Vec::new();
    // Writing to memory cannot fail.
    let _ = rmpv::encode::write_value(&mut packed, document);
    crate::elf::note("AMDGPU", NT_AMDGPU_METADATA, &packed)
}

/// The document in a section that starts with the metadata's note.
pub fn read(section: &[u8]) -> Option<Value> {
    let mut packed = section.get(12..)?.strip_prefix(OWNER)?;
    rmpv::decode::read_value_with_max_depth(&mut packed, limits::NESTING).ok()
}

/// The block that gives this section, if one does.
pub fn source(section: &[u8]) -> Option<String> {
    let text = yaml::print(&read(section)?);
    let again = yaml::parse(&text).ok().filter(|again| check(again).is_ok() && note(again) == section);
    again.map(|_| format!("{}\n---\n{text}...\n{}", BLOCK.0, BLOCK.1))
}

/// Looks for what a runtime cannot do without.
fn check(document: &Value) -> Result<(), String> {
    let need = |map: &Value, whose: &str, keys: &[&str], kind: &str, is_kind: fn(&Value) -> bool| {
        keys.iter()
            .find(|key| !is_kind(&map[**key]))
            .map_or(Ok(()), |key| Err(format!("{whose} needs `{key}`, with {kind}")))
    };
    need(document, "the metadata", &["amdhsa.version", "amdhsa.kernels"], "a list", Value::is_array)?;
    for kernel in document["amdhsa.kernels"].as_array().into_iter().flatten() {
        need(kernel, "each kernel in the metadata", &[".name", ".symbol"], "a name", Value::is_str)?;
        let name = quoted(kernel[".name"].as_str().unwrap_or(""));
        need(kernel, &format!("the metadata of {name}"), &KERNEL_NUMBERS, "a whole number", Value::is_u64)?;
        for argument in kernel[".args"].as_array().into_iter().flatten() {
            need(
                argument,
                &format!("each argument of {name}"),
                &[".size", ".offset"],
                "a whole number",
                Value::is_u64,
            )?;
            need(argument, &format!("each argument of {name}"), &[".value_kind"], "a name", Value::is_str)?;
        }
    }
    Ok(())
}
