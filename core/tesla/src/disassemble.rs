//! Writes code, and the cubin around it, as source that assembles to the same again.

use crate::chip::Chip;
use crate::cubin::{self, KERNEL, RESOURCES, USUAL_HEADER, architecture_line, push_lines, value_in};
use crate::declaration::{Sampler, Segment, keep_directive};
use crate::format::{Format, PAIR_BYTES, WORD_BYTES, split, word_of};
use crate::instruction::{branch_target, decode, raw};
use crate::listing;
use opscope_encoding::codec::Site;
use opscope_family::{Labels, Listing, Writer};
use opscope_model::Diagnostic;
use opscope_model::wording::count;
use opscope_source::{Module, Part, Section};
use std::collections::BTreeSet;

const INDENT: &str = "    ";

pub fn disassemble(chip: Chip, module: &Module, only: Option<usize>, annotate: bool) -> Listing {
    let mut source = Source { chip, module, writer: Writer::new(annotate), refusals: BTreeSet::new() };
    source.writer.line(&format!(".target {}", chip.name()));
    if module.format == cubin::FORMAT {
        source.writer.line(".cubin");
    }
    // Raw bytes, and the lines of a listing before any heading, are in no kernel.
    let loose = module.sections.first().filter(|_| module.format != cubin::FORMAT && only.is_none());
    loose.inspect(|section| source.code(&section.bytes, section.base, ""));
    let mut kernels = 0..;
    for part in without_usual_header(module) {
        match part {
            Part::Block { name, parts } if name == KERNEL => {
                if let Some(index) = kernels.next().filter(|index| only.is_none_or(|only| only == *index)) {
                    source.kernel(index, parts);
                }
            }
            _ => source.declaration(part, ""),
        }
    }
    let Source { mut writer, refusals, .. } = source;
    let note = || ["such instructions are written as `d.u32`".to_owned()];
    refusals.into_iter().for_each(|refusal| writer.warn(Diagnostic::warning(refusal).with_notes(note())));
    writer.finish()
}

/// The outline without the first lines, where `.target` gives them again.
fn without_usual_header(module: &Module) -> &[Part] {
    let line = |text: &str| Part::Line(text.to_owned());
    let architecture = line(&architecture_line(module.target.as_deref().unwrap_or("")));
    let Some(rest) = module.outline.strip_prefix(&[architecture]) else { return &module.outline };
    let has_own = matches!(rest.first(), Some(Part::Line(first)) if first.starts_with("abiversion {"));
    rest.strip_prefix(&USUAL_HEADER.map(line)).unwrap_or(if has_own { rest } else { &module.outline })
}

struct Source<'a> {
    chip: Chip,
    module: &'a Module,
    writer: Writer,
    /// Why instructions that other chips have were not decoded.
    refusals: BTreeSet<String>,
}

impl Source<'_> {
    fn kernel(&mut self, index: usize, parts: &[Part]) {
        let Some(kernel) = self.module.kernels.get(index) else { return };
        self.writer.kernel(".entry", kernel);
        self.writer.line("{");
        // The first line for each key is its directive; anything else is kept as it stands.
        let mut keys: Vec<&str> = RESOURCES.iter().map(|resource| resource.key).chain(["name"]).collect();
        for part in parts {
            let known = keys.iter().position(|key| value_in(part, key).is_some()).map(|at| keys.swap_remove(at));
            match (known, part) {
                (Some("name"), _) => {}
                // A listing does not say what a kernel needs.
                (Some(_), _) if self.module.format == listing::FORMAT => {}
                (Some(key), _) => self.writer.line(&format!("{INDENT}.{key} {}", value_in(part, key).unwrap_or(""))),
                (None, Part::Bytes { section, .. }) if *section == kernel.section => {
                    let Section { bytes, base, .. } = &self.module.sections[*section];
                    self.code(bytes, *base, INDENT);
                }
                (None, _) => self.declaration(part, INDENT),
            }
        }
        self.writer.line("}");
    }

    fn declaration(&mut self, part: &Part, indent: &str) {
        let mut lines = Vec::new();
        if let Some(segment) = Segment::of(part, self.module, !indent.is_empty()) {
            lines.push(segment.directive());
            if let Some(section) = segment.data {
                let rows = self.module.sections[section].bytes.chunks(4 * WORD_BYTES);
                lines.push("{".to_owned());
                lines.extend(rows.map(|row| format!("{INDENT}{}", raw(row))));
                lines.push("}".to_owned());
            }
        } else if let Some(sampler) = Sampler::of(part) {
            lines.push(sampler.directive());
        } else {
            push_lines(part, self.module, &mut lines);
            lines.iter_mut().for_each(|line| *line = keep_directive(line));
        }
        lines.iter().for_each(|line| self.writer.line(&format!("{indent}{line}")));
    }

    fn code(&mut self, code: &[u8], base: u64, indent: &str) {
        let placed = || {
            split(code)
                .scan(base, |next, bytes| Some((std::mem::replace(next, next.wrapping_add(bytes.len() as u64)), bytes)))
        };
        let (whole, tail) = code.split_at(code.len() / WORD_BYTES * WORD_BYTES);
        let end = base.wrapping_add(whole.len() as u64);
        let targets: BTreeSet<i128> = split(code).filter_map(branch_target).collect();
        let starts = placed().map(|(address, _)| address).chain([end]).map(i128::from);
        let labels = Labels::numbered("label", starts.filter(|start| targets.contains(start)), &mut 0);

        if base != 0 {
            self.writer.line(&format!("{indent}.base {base:#x}"));
        }
        let last = split(code).last().unwrap_or(&[]);
        let is_cut_off = !last.is_empty() && Format::of(word_of(last)).size() > last.len();
        let misaligned = placed().find(|(address, bytes)| address % bytes.len() as u64 != 0);
        let fault = match misaligned {
            Some((address, bytes)) => Some(format!(
                "the code is misaligned: the instruction at {address:#x} is not at a multiple of {}",
                bytes.len()
            )),
            None if last.len() == WORD_BYTES && !is_cut_off && !end.is_multiple_of(PAIR_BYTES as u64) => {
                Some("the last instruction is short and has no partner".to_owned())
            }
            None => None,
        };
        if fault.is_some() {
            self.writer.line(&format!("{indent}.unaligned"));
        }
        fault.into_iter().for_each(|fault| self.writer.warn(Diagnostic::warning(fault)));

        let label = |target: i128| labels.at(target).map(str::to_owned);
        for (address, bytes) in placed() {
            self.writer.label(&labels, address);
            self.writer.instruction(address, bytes, WORD_BYTES, |out| {
                out.push_str(indent);
                self.refusals.extend(decode(self.chip, bytes, &Site { address, label: &label }, out));
            });
        }
        self.writer.label(&labels, end);
        if !tail.is_empty() {
            self.writer.bytes(tail);
        }
        let missing = match tail.first() {
            _ if is_cut_off => WORD_BYTES - tail.len(),
            Some(&first) => Format::of(first.into()).size() - tail.len(),
            None => return,
        };
        let missing = count(missing, "byte");
        self.writer.warn(Diagnostic::warning(format!("the last instruction is cut off: it needs {missing} more")));
    }
}
