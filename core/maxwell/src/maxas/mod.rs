//! The `maxas` dialect: named registers and constants, blocks that are scheduled, and reuse flags that are chosen.
//!
//! Each line is encoded where it stands, by the `nvidia` dialect's backend. Once a kernel is whole, its instructions
//! are reordered and given their registers and flags in place.

mod allocate;
mod constants;
pub mod editing;
mod ending;
pub mod extract;
mod kernel;
mod liveness;
mod names;
mod random;
mod registers;
mod reuse;
mod schedule;
mod spelling;
mod tags;
mod traced;

use crate::assemble::{self, Maxwell};
use crate::control::prefix_length;
use crate::level::Sm;
use crate::signs::header_value;
use ending::{Targets, ending};
use kernel::{Kernel, Note};
use names::{Names, expand};
use opscope_model::Diagnostic;
use opscope_source::{Assembled, Assembler, Backend, Dialect, Input, Problem, Resolver, Span, Statement};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use tags::{CONSTANT_MAPPING, ORDERED, REGISTER_MAPPING};

const DIALECT: Dialect =
    Dialect { block_comments: &[("/*", "*/"), ("<COMMENT>", "</COMMENT>")], is_perl: true, ..assemble::DIALECT };

/// Header lines that maxas takes for comments.
const REUSE_AS_WRITTEN: (&str, &str) = ("Reuse", "as written");
const CONTROL_WORD_TARGETS: (&str, &str) = ("Targets", "control words");
const PERL: &str = "embedded Perl is not run";

/// What one reading of a source leaves for the next.
#[derive(Default)]
struct Findings {
    /// For each kernel.
    names: RefCell<Vec<Names>>,
    /// Whether a name was defined after a line that may use it. A mapping holds for all of its kernel.
    has_late_names: Cell<bool>,
}

/// maxas looks for a file beside the source if its folder does not have it.
struct BesideSource<'a>(&'a dyn Resolver);

impl Resolver for BesideSource<'_> {
    fn read(&self, name: &str, including: &str) -> Result<(String, String), String> {
        let beside = || self.0.read(name.rsplit_once('/')?.1, including).ok();
        self.0.read(name, including).or_else(|cause| beside().ok_or(cause))
    }

    fn read_bytes(&self, name: &str, including: &str) -> Result<Vec<u8>, String> {
        self.0.read_bytes(name, including)
    }
}

pub fn assemble(sm: Sm, input: Input, is_lone: bool, chooses_reuse: bool) -> Assembled {
    let input = Input { resolver: &BesideSource(input.resolver), ..input };
    let read = |known: &[Names], findings: &Findings| {
        opscope_source::assemble(input, &DIALECT, || {
            findings.names.take();
            let base = Maxwell::new(sm, is_lone);
            Maxas { sm, base, chooses_reuse, known, findings, state: State::default(), is_named: false }
        })
    };
    let findings = Findings::default();
    let mut assembled = read(&[], &findings);
    if findings.has_late_names.get() {
        assembled = read(&findings.names.take(), &findings);
    }
    // The other errors come of what the Perl would have written.
    let is_perl = |diagnostic: &Diagnostic| diagnostic.message == PERL;
    if assembled.diagnostics.iter().any(is_perl) {
        assembled.diagnostics.retain(is_perl);
    }
    assembled
}

struct Maxas<'a> {
    sm: Sm,
    base: Maxwell,
    chooses_reuse: bool,
    /// Each kernel's names from an earlier reading.
    known: &'a [Names],
    findings: &'a Findings,
    state: State,
    /// Whether a header or a directive has named a kernel.
    is_named: bool,
}

/// What holds within one kernel.
#[derive(Default)]
struct State {
    names: Names,
    has_used_names: bool,
    /// The tags that are not yet closed, each with the number of instructions before it.
    open: Vec<(&'static str, Span, usize)>,
    notes: Vec<Note>,
    blocks: Vec<Range<usize>>,
    /// The notes of the last statement, to which a comment on its line applies.
    last_line: Range<usize>,
    keeps_reuse: bool,
    targets: Targets,
    lacks_ending: bool,
}

fn has_perl(text: &str) -> bool {
    // `[-0x10]` is an address.
    let opens = |open: &str, close: &str| {
        text.match_indices(open).any(|(at, _)| text[at + open.len()..].bytes().next().is_none_or(|byte| byte <= b' '))
            || text.find(open).is_some_and(|at| text[at + open.len()..].contains(close))
    };
    text.starts_with("<CODE") || opens("[+", "+]") || opens("[-", "-]")
}

impl Backend for Maxas<'_> {
    fn included<'s>(&self, statement: &Statement<'s>) -> Option<Statement<'s>> {
        let name = statement
            .text
            .strip_prefix("<INCLUDE")?
            .trim_start()
            .strip_prefix("file")?
            .trim_start()
            .strip_prefix('=')?;
        let start = statement.text.len() - name.len();
        let name = name.strip_suffix('>')?.trim_end_matches(['/', ' ']);
        Some(statement.part(start..start + name.len()).trimmed())
    }

    fn claim(&mut self, assembler: &mut Assembler, &statement: &Statement) -> bool {
        self.state.last_line = 0..0;
        let result = match self.state.open.last() {
            _ if has_perl(statement.text) => Err(Problem::error(statement.span, PERL).with_notes([
                "`maxas.pl --pre FILE` runs it and prints plain source".to_owned(),
                "`.rept`, `.macro` and `.if` work here, inside a <SCHEDULE_BLOCK> too".to_owned(),
            ])),
            _ if statement.text.starts_with('<') => self.tag(assembler, statement),
            Some((tag @ (REGISTER_MAPPING | CONSTANT_MAPPING), ..)) if !is_directive_or_assignment(statement) => {
                self.define(assembler, statement, *tag == REGISTER_MAPPING)
            }
            _ => {
                self.before_label(assembler, statement).unwrap_or_else(|problem| assembler.report(problem));
                return false;
            }
        };
        result.unwrap_or_else(|problem| assembler.report(problem));
        true
    }

    fn comment(&mut self, assembler: &mut Assembler, comment: Statement, follows_code: bool) {
        if follows_code {
            let forced =
                self.state.notes.get_mut(self.state.last_line.start).filter(|_| !self.state.last_line.is_empty());
            forced.into_iter().for_each(|note| note.is_forced |= comment.text.contains("FORCE"));
        }
        if follows_code || assembler.offset() > 0 {
            return;
        }
        let says = |(key, value): (&str, &str)| header_value(comment.text, key) == Some(value);
        self.state.keeps_reuse |= says(REUSE_AS_WRITTEN);
        if says(CONTROL_WORD_TARGETS) {
            self.state.targets = Targets::ControlWords;
        }
        self.state.names.constants.define_parameter(comment.text);
        let name = header_value(comment.text, "Kernel").and_then(|value| value.split_whitespace().next());
        if let Some(name) = name.filter(|_| !std::mem::replace(&mut self.is_named, true)) {
            self.base.start_kernel(assembler, name.trim_matches('"'));
        }
    }

    fn directives(&self) -> Vec<&'static str> {
        self.base.directives()
    }

    fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        match name {
            crate::instruction::RAW => {
                self.instruction(assembler, whole);
                return Some(Ok(()));
            }
            ".kernel" | ".section" => {
                self.is_named = true;
                // What comes before the first kernel's name is part of that kernel.
                if assembler.offset() > 0 {
                    self.finish(assembler);
                }
            }
            ".nofill" => self.state.lacks_ending = true,
            _ => {}
        }
        self.base.directive(assembler, name, whole, rest)
    }

    fn instruction(&mut self, assembler: &mut Assembler, statement: Statement) {
        let body = statement.part(prefix_length(statement.text)..statement.text.len());
        let (sm, first) = (self.sm, self.state.notes.len());
        let ordered = self.state.open.last().filter(|(tag, ..)| *tag == ORDERED).map(|(.., start)| *start);
        self.state.has_used_names = true;
        let names = self.known.get(self.findings.names.borrow().len()).unwrap_or(&self.state.names);
        let lines = match expand(names, assembler, body) {
            Ok(lines) => lines,
            Err(problem) => return self.base.emit(assembler, statement, &mut |_, _| Err(problem.clone())),
        };
        for traced in &lines {
            let mut named = Vec::new();
            self.base.emit(assembler, statement, &mut |assembler, _| {
                let (instruction, found) = names.encode(sm, assembler, body, traced)?;
                named = found;
                Ok(instruction)
            });
            if self.base.lines.len() == self.state.notes.len() {
                break;
            }
            self.state.notes.push(Note { named, ordered, is_forced: false });
        }
        self.state.last_line = first..self.state.notes.len();
    }

    fn finish(&mut self, assembler: &mut Assembler) {
        let State { names, open, notes, blocks, keeps_reuse, targets, lacks_ending, .. } =
            std::mem::take(&mut self.state);
        for (tag, span, _) in open {
            assembler.report(Problem::error(span, format!("this is not closed by `</{tag}>`")));
        }
        let (lines, is_whole) = self.base.take_lines();
        if let Some(bundler) = self.base.bundler.as_mut().filter(|_| !lacks_ending)
            && let Some(last) = lines.last()
        {
            let added =
                ending(assembler.offset(), targets).try_for_each(|each| bundler.pad(assembler, each, last.span));
            added.unwrap_or_else(|problem| assembler.report(problem));
        }
        self.base.finish(assembler);
        let registers = &self.known.get(self.findings.names.borrow().len()).unwrap_or(&names).registers;
        let steps = self.base.steps(assembler, &lines);
        let kernel = Kernel { registers, steps, lines, notes, blocks };
        kernel.arrange(assembler, self.chooses_reuse && !keeps_reuse, is_whole);
        self.findings.names.borrow_mut().push(names);
    }
}

fn is_directive_or_assignment(statement: Statement) -> bool {
    let (name, rest) = statement.split_name();
    name.text.starts_with('.') || (!name.text.is_empty() && rest.text.starts_with('='))
}
