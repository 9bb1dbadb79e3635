//! Writes a module's outline as a text cubin, laid out as cudasm lays it out.

use super::read::read;
use super::{ARCHITECTURE, USUAL_HEADER, architecture_line, starts_with_block};
use crate::chip::Chip;
use crate::format::WORD_BYTES;
use opscope_model::wording::quoted;
use opscope_model::{Diagnostic, hex_words, limits};
use opscope_source::{Module, Part};
use std::collections::BTreeSet;

/// Appends the lines of `part`, without indents.
pub fn push_lines(part: &Part, module: &Module, lines: &mut Vec<String>) {
    match part {
        Part::Line(line) => return lines.push(line.clone()),
        Part::Block { name, parts } => {
            lines.push(format!("{name}  {{"));
            parts.iter().for_each(|part| push_lines(part, module, lines));
        }
        Part::Bytes { name, section } => {
            lines.push(format!("{name}  {{"));
            for row in module.sections[*section].bytes.chunks(4 * WORD_BYTES) {
                let padded = [row, &[0; WORD_BYTES][..row.len().next_multiple_of(WORD_BYTES) - row.len()]].concat();
                lines.push(format!("0x{} ", hex_words(&padded, WORD_BYTES).join(" 0x")));
            }
        }
    }
    lines.push("}".to_owned());
}

pub fn write(chip: Chip, module: &Module) -> Result<String, Diagnostic> {
    let kernels: BTreeSet<usize> = module.kernels.iter().map(|kernel| kernel.section).collect();
    for (index, section) in
        module.sections.iter().enumerate().filter(|(_, each)| each.is_code && !each.bytes.is_empty())
    {
        if !kernels.contains(&index) {
            return Err(Diagnostic::error("a cubin holds only kernels: put the code between `.entry NAME {` and `}`"));
        }
        if section.base != 0 || !section.bytes.len().is_multiple_of(WORD_BYTES) {
            let name = quoted(section.name.trim_start_matches(".text."));
            return Err(Diagnostic::error(format!("in a cubin, {name} must start at address 0 and be whole words")));
        }
    }
    if module.outline.is_empty() {
        return Err(Diagnostic::error("the source has no kernel or data to put in a cubin"));
    }
    let mut lines = Vec::new();
    module.outline.iter().for_each(|part| push_lines(part, module, &mut lines));
    let has = |name: &str| lines.iter().any(|line| starts_with_block(line, name));
    let architecture = (!has(ARCHITECTURE)).then(|| architecture_line(chip.level_name()));
    let usual = USUAL_HEADER.map(str::to_owned).into_iter().filter(|_| !has("abiversion") && !has(ARCHITECTURE));
    let (mut text, mut depth) = (String::new(), 0_usize);
    for line in architecture.into_iter().chain(usual).chain(lines.iter().cloned()) {
        depth = depth.saturating_sub(line.starts_with('}').into());
        text.extend([&"\t".repeat(depth.min(limits::NESTING)), &line, "\n"]);
        depth += usize::from(line.ends_with('{'));
        if text.len() > limits::OUTPUT_BYTES {
            return Err(Diagnostic::error(limits::OUTPUT_TOO_LARGE));
        }
    }
    read(&text).map_err(|error| error.with_notes(["the source's `.keep` lines make this cubin".to_owned()]))?;
    Ok(text)
}
