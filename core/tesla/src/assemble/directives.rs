//! The directives that describe kernels, constants and the cubin around them.

use super::Tesla;
use super::blocks::Braces;
use crate::chip;
use crate::cubin::{self, RESOURCES, Resource};
use crate::declaration::{Memory, Sampler, Segment, kept_line};
use opscope_source::{Assembler, Problem, Statement, Value};

pub const DIRECTIVES: [&str; 13] = [
    ".entry",
    ".lmem",
    ".smem",
    ".reg",
    ".bar",
    ".constseg",
    ".reloc",
    ".sampler",
    ".keep",
    ".cubin",
    ".target",
    ".base",
    ".unaligned",
];

impl Tesla {
    pub fn run_directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Result<(), Problem> {
        let error = |message: &str| Err(Problem::error(whole.span, message));
        let has_brace = matches!(name, ".entry" | ".constseg" | ".reloc") && rest.text.ends_with('{');
        let rest = rest.part(0..rest.text.len() - usize::from(has_brace)).trimmed();
        let braces = if has_brace { Braces::Open } else { Braces::Awaited };
        match name {
            ".entry" => {
                self.heading = None;
                self.pairing.finish(assembler);
                let name = rest.unquoted();
                self.blocks.start_kernel(assembler, name, whole.span, braces);
                let is_one_name = name.len() < rest.text.len() || !name.contains(char::is_whitespace);
                if name.trim().is_empty() || name.contains(['{', '}']) || !is_one_name {
                    return error("expected the kernel's name after `.entry`");
                }
            }
            ".constseg" | ".reloc" => {
                let memory = if name == ".reloc" { Memory::Relocated } else { Memory::Constant };
                let parsed = Segment::parse(memory, assembler, whole, rest);
                // A segment with a bad heading still takes its block, so that the lines in it are not errors too.
                let (segment, result) = match parsed {
                    Ok(segment) => {
                        let result = define_name(assembler, &segment, rest);
                        (segment, result)
                    }
                    Err(problem) => (Segment::stand_in(), Err(problem)),
                };
                self.blocks.start_segment(assembler, segment, whole.span, braces);
                return result;
            }
            ".sampler" => {
                let sampler = Sampler::parse(assembler, whole, rest)?;
                self.blocks.add(assembler, sampler.to_part());
            }
            ".keep" => self.blocks.add(assembler, kept_line(rest)?),
            ".target" if chip::find(&rest.text.to_ascii_lowercase()).is_none() => {
                return error("expected a Tesla target: sm_10, sm_11, sm_12, sm_13, or a chip such as gt215");
            }
            ".target" => {}
            ".cubin" | ".unaligned" if !rest.text.is_empty() => return error("this directive takes no operand"),
            ".cubin" => assembler.module.format = cubin::FORMAT,
            ".unaligned" => {
                self.start_listed_kernel(assembler);
                self.pairing.is_waived = true;
            }
            ".base" if !assembler.section().is_code => {
                return error("this must come before the code");
            }
            ".base" => assembler.set_base(whole, rest)?,
            _ => {
                self.start_listed_kernel(assembler);
                let index = RESOURCES.iter().position(|resource| resource.key == &name[1..]).unwrap_or(0);
                let (amount, Resource { most, unit, .. }) =
                    (assembler.number(rest, 0..=u32::MAX.into())? as u64, RESOURCES[index]);
                if amount > most {
                    assembler.report(Problem::warning(rest.span, format!("the hardware has at most {most} {unit}")));
                }
                self.blocks.set_resource(index, amount, whole.span)?;
            }
        }
        Ok(())
    }
}

/// Lets the code use a segment's name for its offset.
fn define_name(assembler: &mut Assembler, segment: &Segment, heading: Statement) -> Result<(), Problem> {
    let place = |name: &String| heading.text.rfind(name).map(|start| heading.part(start..start + name.len()));
    let value = Value::plain(segment.offset.into());
    segment.name.as_ref().and_then(place).map_or(Ok(()), |name| assembler.define(name, value, false))
}
