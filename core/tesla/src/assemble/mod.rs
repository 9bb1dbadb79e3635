//! cudasm's source language, in which decuda's listings are source too.

mod blocks;
mod directives;
mod misreading;
mod pairing;
mod scope;
mod statement;
mod warnings;

use crate::chip::{self, Chip};
use crate::cubin;
use crate::listing::{self, Listed};
use blocks::{Blocks, Braces};
use directives::DIRECTIVES;
use opscope_model::playground::Style;
use opscope_source::{
    Assembled, Assembler, Backend, Clean, Dialect, Input, Operator, Problem, Span, Statement, without_comments,
};
use pairing::Pairing;
use statement::{Line, Origin};

const DIALECT: Dialect = Dialect {
    line_comments: &["//", "#"],
    block_comments: &[("/*", "*/")],
    separator: Some(b';'),
    ..Dialect::new(Operator::c_precedence)
};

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
        is_cubin: false,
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
    /// The text has turned out to be a cubin, and one error says so for all of it.
    is_cubin: bool,
}

impl Backend for Tesla {
    fn claim(&mut self, assembler: &mut Assembler, &statement: &Statement) -> bool {
        if !self.is_cubin && cubin::starts_cubin(statement.text) {
            let note = "`opscope disasm` turns it into source that gives the same cubin again".to_owned();
            assembler.report(Problem::error(statement.span, "this is a text cubin, not source").with_notes([note]));
            self.is_cubin = true;
        }
        if self.is_cubin {
            return true;
        }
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
        } else if let Some(segment) = listing::segment_heading(comment.text) {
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
        self.pairing.data();
        assembler.emit_data(line.span, &listed.bytes, 1);
        Ok(())
    }
}
