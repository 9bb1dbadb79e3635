//! Reads an `.amdhsa_kernel` block.

use super::fields::SETTINGS;
use super::{COUNTS, Descriptor, ENTRY_BYTES, PREFIX, SIZE, SUFFIX, Values, role, setting};
use crate::device::Gpu;
use opscope_model::wording::{did_you_mean, quoted};
use opscope_model::{RowKind, Token, build};
use opscope_source::{Assembler, Kernel, Problem, Reference, Statement, SymbolKind, Visibility};
use std::collections::BTreeMap;

/// Each directive of the target, with the field that it goes into and its largest value.
fn directives(gpu: Gpu) -> impl Iterator<Item = (&'static str, &'static str, u64)> {
    let generation = gpu.device.generation();
    let own = SETTINGS.iter().filter(move |setting| setting.has_directive(generation));
    let counts =
        COUNTS.into_iter().filter(move |count| count.3 <= generation).map(|(name, field, most, _)| (name, field, most));
    own.map(|setting| (setting.name, setting.name, (1 << setting.width) - 1)).chain(counts)
}

pub fn assemble(gpu: Gpu, assembler: &mut Assembler, whole: Statement, body: Statement) -> Result<(), Problem> {
    let (kernel, rest) = body.trimmed().split_name();
    if kernel.text.is_empty() || kernel.text.starts_with(PREFIX) {
        return Err(Problem::error(whole.split_name().0.span, "expected the kernel's name after this"));
    }
    let (mut values, mut places, mut tokens) = (Values::new(), BTreeMap::new(), Vec::new());
    let mut expressions = Vec::new();
    for line in rest.lines() {
        let (typed, argument) = line.split_name();
        let lower = typed.text.to_ascii_lowercase();
        let bare = lower.strip_prefix(PREFIX).unwrap_or("");
        let Some((name, field, most)) = directives(gpu).find(|directive| directive.0 == bare) else {
            let suggestion = did_you_mean(bare, directives(gpu).map(|directive| directive.0));
            let message = format!("a kernel descriptor of {} has no {}", gpu.device.name, quoted(line.text));
            assembler.report(Problem::error(line.span, message).with_notes(suggestion));
            continue;
        };
        let value = assembler.number(argument, 0..=most.into()).map_err(|problem| assembler.report(problem));
        if values.insert(name, value.unwrap_or(0) as u64).is_some() {
            assembler.report(Problem::error(typed.span, format!("{} is given twice", quoted(typed.text))));
        }
        places.insert(name, line.span);
        expressions.push((setting(field).low, argument.text));
        let span = [line.span.start, line.span.end].map(|offset| offset - whole.span.start);
        tokens.push(build!(Token { span, role: role(setting(field)), bit: setting(field).low }));
    }
    let descriptor = Descriptor::build(gpu, &values).unwrap_or_else(|(name, rule)| {
        assembler.report(Problem::error(places.get(name).copied().unwrap_or(kernel.span), rule));
        Descriptor([0; SIZE])
    });
    let (entry, name) = (assembler.value(kernel), format!("{}{SUFFIX}", kernel.text));
    let code = assembler.linked_symbol(kernel.text);
    let (binding, visibility) = (code.binding, code.visibility);
    // No other file may stand in for the code that the descriptor points at.
    if visibility == Visibility::Default {
        code.visibility = Visibility::Protected;
    }
    assembler.define(Statement { text: &name, ..kernel }, assembler.here(), true)?;
    let symbol = assembler.linked_symbol(&name);
    (symbol.binding, symbol.visibility, symbol.kind, symbol.size) =
        (binding, visibility, SymbolKind::Object, SIZE as u64);
    expressions.sort_by_key(|(low, _)| *low);
    expressions.iter().for_each(|(_, expression)| assembler.note_uses(expression));
    if assembler.has_room(SIZE as u128, whole.span) {
        let reference = Reference {
            symbol: kernel.text.to_owned(),
            specifier: "@rel64".to_owned(),
            addend: ENTRY_BYTES.start as i64,
        };
        assembler.add_fixup(reference, ENTRY_BYTES.start, ENTRY_BYTES.len());
        assembler.emit(RowKind::Record, "kernel descriptor", &descriptor.0, Some(whole.span), tokens);
    }
    let entry = entry?;
    let (section, start) = (entry.section.unwrap_or(0), entry.number as usize);
    assembler.module.kernels.push(Kernel {
        name: kernel.text.to_owned(),
        section,
        range: start..start,
        resources: descriptor.resources(),
    });
    Ok(())
}
