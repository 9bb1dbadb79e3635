//! cudasm's source language, in which decuda's listings are source too.

use crate::blocks::{Blocks, Braces};
use crate::chip::{self, Chip};
use crate::cubin::{self, RESOURCES, Resource};
use crate::declaration::{Memory, Sampler, Segment, kept_line};
use crate::listing::{self, Listed};
use crate::pairing::Pairing;
use crate::statement::{self, Line, Origin};
use opscope_model::RowKind;
use opscope_model::playground::Style;
use opscope_source::{
    Assembled, Assembler, Backend, Clean, Dialect, Input, Operator, Problem, Span, Statement, without_comments,
};

const DIALECT: Dialect = Dialect {
    line_comments: &["//", "#"],
    block_comments: &[("/*", "*/")],
    separator: Some(b';'),
    ..Dialect::new(Operator::c_precedence)
};

const DIRECTIVES: [&str; 13] = [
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

#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    Program,
    /// One instruction, which needs no partner.
    Lone,
    /// The hex of a listing, and not its text.
    ListedHex,
}

pub fn assemble(chip: Chip, input: Input, job: Job) -> Assembled {
    opscope_source::assemble(input, &DIALECT, || Tesla {
        chip,
        job,
        blocks: Blocks::default(),
        pairing: Pairing::default(),
        heading: None,
        is_from_decuda: false,
    })
}

/// The Tesla chips that `.target` lines name.
pub fn named_targets(text: &str) -> Vec<String> {
    let target = |line: &str| {
        let code = without_comments(&Clean::new(line).text, &DIALECT).to_ascii_lowercase();
        let name = code.trim().strip_prefix(".target")?.split(';').next()?.trim();
        chip::find(name).map(|_| name.to_owned())
    };
    let is_directive = |line: &&str| line.trim_start_matches(|c: char| !c.is_ascii_graphic()).starts_with('.');
    text.split(['\n', '\r']).filter(is_directive).filter_map(target).collect()
}

struct Tesla {
    chip: Chip,
    job: Job,
    blocks: Blocks,
    pairing: Pairing,
    /// A listing's `// Disassembling NAME`. It starts a kernel unless an `.entry` follows.
    heading: Option<(String, Span)>,
    is_from_decuda: bool,
}

impl Backend for Tesla {
    fn claim(&mut self, assembler: &mut Assembler, statement: Statement) -> bool {
        if statement.text != "{" {
            self.blocks.no_brace_follows(assembler, statement.span, statement::data_type(statement).is_some());
        }
        let result = match statement.text {
            "{" => self.blocks.open_brace(statement.span),
            "}" => {
                if !self.blocks.is_in_segment() {
                    self.pairing.finish(assembler);
                }
                self.blocks.close_brace(assembler, statement.span)
            }
            line => match listing::instruction(line)
                .or_else(|| listing::constants(line).filter(|_| self.blocks.is_in_segment()))
            {
                Some(listed) => self.listed(assembler, statement, &listed),
                None => return false,
            },
        };
        result.unwrap_or_else(|problem| assembler.report(problem));
        true
    }

    fn comment(&mut self, assembler: &mut Assembler, comment: Statement, _: bool) {
        if let Some(name) = listing::kernel_heading(comment.text).filter(|_| !self.blocks.is_in_braced_kernel()) {
            (self.heading, self.is_from_decuda) = (Some((name.to_owned(), comment.span)), true);
        } else if let Some(segment) = listing::segment_heading(comment.text).filter(|_| self.blocks.is_in_kernel()) {
            self.blocks.start_segment(assembler, segment, comment.span, Braces::None);
        } else if self.is_from_decuda && comment.text.starts_with("#.constseg") {
            let message = "decuda comments out a kernel's constants: take the `#` off this block to keep them";
            assembler.report(Problem::warning(comment.span, message));
        }
    }

    fn directives(&self) -> Vec<&'static str> {
        DIRECTIVES.to_vec()
    }

    fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        if !DIRECTIVES.contains(&name) && !matches!(name, ".set" | ".equ") {
            self.pairing.data();
        }
        DIRECTIVES.contains(&name).then(|| self.run_directive(assembler, name, whole, rest))
    }

    fn instruction(&mut self, assembler: &mut Assembler, statement: Statement) {
        let origin = if self.is_from_decuda { Origin::Decuda(None) } else { Origin::Person };
        let result = match self.job {
            Job::ListedHex => Err(Problem::error(statement.span, "this line has no address and hex")),
            _ => self.place(assembler, statement, origin),
        };
        result.unwrap_or_else(|problem| assembler.report(problem));
    }

    fn finish(&mut self, assembler: &mut Assembler) {
        self.pairing.finish(assembler);
        self.blocks.finish(assembler);
    }
}

impl Tesla {
    fn place(&mut self, assembler: &mut Assembler, statement: Statement, origin: Origin) -> Result<(), Problem> {
        let Line { kind, name, bytes, tokens } = match statement::data_type(statement) {
            Some(_) => {
                if assembler.section().is_code {
                    self.pairing.data();
                }
                statement::data(assembler, statement)?
            }
            None => {
                self.blocks.enter_code(assembler, statement.span)?;
                let line = statement::instruction(self.chip, assembler, statement, origin);
                if self.job == Job::Program {
                    self.pairing.instruction(assembler, line.bytes.len(), statement.span);
                }
                line
            }
        };
        if assembler.has_room(bytes.len() as u128, statement.span) {
            assembler.emit(kind, name, &bytes, Some(statement.span), tokens);
        }
        Ok(())
    }

    fn start_listed_kernel(&mut self, assembler: &mut Assembler) {
        if let Some((name, span)) = self.heading.take() {
            self.pairing.finish(assembler);
            self.blocks.start_kernel(assembler, &name, span, Braces::None);
        }
    }

    /// A line that starts with an address and hex.
    fn listed(&mut self, assembler: &mut Assembler, line: Statement, listed: &Listed) -> Result<(), Problem> {
        self.start_listed_kernel(assembler);
        assembler.highlight(line.part(0..listed.length).span, Style::Comment);
        let (mut text, is_code) = (line.after(listed.length), assembler.section().is_code);
        if is_code && assembler.offset() == 0 {
            assembler.section_mut().base = listed.address;
            // An excerpt may start or end within a pair.
            self.pairing.is_waived |= !self.blocks.is_in_kernel();
        }
        let (label, rest) = text.split_name();
        if !label.text.is_empty() && rest.text.starts_with(':') {
            assembler.define(label, assembler.here(), true).unwrap_or_else(|problem| assembler.report(problem));
            text = rest.after(1);
        }
        if self.job == Job::ListedHex && is_code && assembler.address() != listed.address {
            let message =
                format!("this is at {:#x}, but the line before ends at {:#x}", listed.address, assembler.address());
            return Err(Problem::error(line.span, message));
        }
        if self.job != Job::ListedHex && !text.text.is_empty() {
            return self.place(assembler, text, Origin::Decuda(Some(&listed.bytes)));
        }
        if assembler.has_room(listed.bytes.len() as u128, line.span) {
            self.pairing.data();
            assembler.emit(RowKind::Data, "data", &listed.bytes, Some(line.span), Vec::new());
        }
        Ok(())
    }

    fn run_directive(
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
                    Ok(segment) => (segment, Ok(())),
                    Err(problem) => (Segment::stand_in(), Err(problem)),
                };
                let defined = Blocks::define_segment_name(assembler, &segment, rest.part(0..0).span);
                self.blocks.start_segment(assembler, segment, whole.span, braces);
                return result.and(defined);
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
            ".base" if assembler.offset() > 0 || !assembler.section().is_code => {
                return error("this must come before the code");
            }
            ".base" => assembler.section_mut().base = assembler.number(rest, 0..=i64::MAX.into())? as u64,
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
