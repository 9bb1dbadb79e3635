//! Walks a source statement by statement, and hands each to whoever knows it.

use crate::include::Included;
use crate::lexer::{Lexed, Origin, PieceKind, name_length};
use crate::macros::{self, Condition, Macros};
use crate::symbols::Kind;
use crate::{Assembler, Backend, Problem, Span, Statement, directives, gnu};
use opscope_model::limits;
use opscope_model::playground::Style;
use opscope_model::wording::{did_you_mean, quoted};
use std::ops::Range;
use std::rc::Rc;

/// Statements to run: a file, or the body of a macro or a repetition.
#[derive(Clone)]
pub(crate) struct Script {
    pub lexed: Rc<Lexed>,
    pub file: u32,
    pub pieces: Range<usize>,
}

impl Script {
    #[inline]
    pub fn piece(&self, index: usize, expansion: Option<u32>) -> (PieceKind, Statement<'_>) {
        let piece = &self.lexed.pieces[index];
        let (start, edited) = match piece.origin {
            Origin::At(start) => (start as usize, None),
            Origin::Edited(written) => (0, Some(written)),
        };
        let span = Span { file: self.file, start, end: start + piece.range().len(), expansion, edited };
        (piece.kind, Statement { text: &self.lexed.code[piece.range()], span })
    }
}

/// A script that is running. Its pieces are those still to come.
pub(crate) struct Frame {
    pub script: Script,
    pub expansion: Option<u32>,
    pub depth: usize,
    pub is_body: bool,
    /// The `.if`s that are open in it.
    pub conditions: Vec<Condition>,
}

impl Frame {
    pub fn of_file(assembler: &Assembler, file: u32) -> Frame {
        let lexed = Rc::clone(&assembler.files.get(file).lexed);
        let script = Script { pieces: 0..lexed.pieces.len(), lexed, file };
        Frame { script, expansion: None, depth: 0, is_body: false, conditions: Vec::new() }
    }

    pub fn body(&self, script: Script) -> Frame {
        Frame { script, expansion: self.expansion, depth: self.depth + 1, is_body: true, conditions: Vec::new() }
    }
}

/// What a directive has asked to leave.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Exit {
    Body,
    Source,
}

pub(crate) struct Pass<'a, 'dialect, 'resolver> {
    pub assembler: &'a mut Assembler<'dialect>,
    pub backend: &'a mut dyn Backend,
    pub included: &'a mut Included<'resolver>,
    pub macros: Macros,
    pub exit: Option<Exit>,
    /// Bytes of text that have been made or run.
    pub text_size: usize,
}

/// The directives that [`Pass`] itself runs, besides those of macros.
const DIRECTIVES: [&str; 7] = [".include", ".incbin", ".set", ".equ", ".equiv", ".eqv", ".end"];

impl Pass<'_, '_, '_> {
    pub fn run(assembler: &mut Assembler, backend: &mut dyn Backend, included: &mut Included) {
        let frame = Frame::of_file(assembler, 0);
        Pass { assembler, backend, included, macros: Macros::default(), exit: None, text_size: 0 }.walk(frame);
    }

    /// Counts lines and bytes against the limits. Returns whether the pass goes on.
    #[inline]
    pub fn spend(&mut self, lines: usize, bytes: usize, span: Span) -> bool {
        self.assembler.symbols.add_work(lines);
        self.text_size = self.text_size.saturating_add(bytes);
        if self.assembler.symbols.work.get() > limits::STATEMENTS {
            self.assembler.stop(span, limits::TOO_MANY_STATEMENTS);
        } else if self.text_size > limits::EXPANDED_BYTES {
            self.assembler.stop(span, limits::TOO_MUCH_TEXT);
        }
        !self.assembler.is_stopped && self.exit.is_none()
    }

    /// Runs what the statement at `site` has brought in. Returns whether it ran to its end.
    pub fn nest(&mut self, frame: Frame, site: Span) -> bool {
        if frame.depth > limits::NESTING {
            self.assembler.stop(site, limits::NESTED_TOO_DEEP);
        }
        let (is_body, was_expanding) = (frame.is_body, self.assembler.problems.is_expanding);
        self.assembler.problems.is_expanding |= is_body;
        self.walk(frame);
        self.assembler.problems.is_expanding = was_expanding;
        let is_complete = self.exit.is_none() && !self.assembler.is_stopped;
        self.exit.take_if(|exit| is_body && *exit == Exit::Body);
        is_complete
    }

    fn walk(&mut self, mut frame: Frame) {
        let script = frame.script.clone();
        while let Some(index) = frame.script.pieces.next() {
            let (kind, piece) = script.piece(index, frame.expansion);
            if !self.spend(1, piece.text.len(), piece.span) {
                return;
            }
            match kind {
                PieceKind::Statement => {
                    let known = self.assembler.problems.list.len();
                    self.statement(&mut frame, &piece);
                    if piece.span.edited.is_some() {
                        macros::explain_problems(self.assembler, known, piece);
                    }
                }
                _ if frame.is_body => {}
                PieceKind::Comment { follows_code } => {
                    self.assembler.highlight(piece.span, Style::Comment);
                    let file = self.assembler.files.get(script.file);
                    let comment = Statement { text: &file.text[piece.span.start..piece.span.end], ..piece };
                    if !frame.is_skipping() {
                        self.backend.comment(self.assembler, comment, follows_code);
                    }
                }
                PieceKind::UnclosedComment => {
                    self.assembler.highlight(piece.span, Style::Comment);
                    self.assembler.report(Problem::error(piece.part(0..2).span, "this comment is not closed"));
                }
            }
        }
        if self.exit.is_none() {
            frame.unclosed_conditions().for_each(|problem| self.assembler.report(problem));
        }
    }

    #[inline(always)]
    fn statement(&mut self, frame: &mut Frame, statement: &Statement) {
        if frame.is_skipping() {
            self.skip(frame, *statement);
        } else if !statement.text.is_empty() && !self.offer(frame, statement) {
            self.labelled(frame, *statement);
        }
    }

    /// Gives the backend what it takes for its own, and what is plainly an instruction. Returns whether it was either.
    #[inline(always)]
    fn offer(&mut self, frame: &mut Frame, statement: &Statement) -> bool {
        if let Some(name) = self.backend.included(statement) {
            self.include(frame, *statement, name).unwrap_or_else(|problem| self.assembler.report(problem));
        } else if !self.backend.claim(self.assembler, statement) {
            if !self.is_plainly_instruction(statement.text) {
                return false;
            }
            self.backend.instruction(self.assembler, *statement);
        }
        true
    }

    /// Runs a statement that may have labels before it, and may be an assignment, a directive or a macro's call.
    #[inline(never)]
    fn labelled(&mut self, frame: &mut Frame, mut statement: Statement) {
        loop {
            let nothing = statement.part(0..0);
            let (result, left) = if let Some((number, rest)) = statement.split_numbered_label(self.assembler.dialect) {
                (self.assembler.define_numbered(number), rest)
            } else {
                let (name, rest) = statement.split_path();
                match (name.text.as_bytes(), rest.text.as_bytes()) {
                    ([_, ..], [b':', ..]) => (self.assembler.define(name, self.assembler.here(), true), rest.after(1)),
                    ([_, ..], [b'=', ..]) => {
                        (self.assembler.assign(self.backend, name, rest.after(1), Kind::Variable), nothing)
                    }
                    ([b'.', ..], _) => (self.directive(frame, name, statement, rest), nothing),
                    _ => match self.call(frame, name, statement, rest) {
                        Some(result) => (result, nothing),
                        None => return self.backend.instruction(self.assembler, statement),
                    },
                }
            };
            result.unwrap_or_else(|problem| self.assembler.report(problem));
            if left.text.is_empty() || self.offer(frame, &left) {
                return;
            }
            statement = left;
        }
    }

    /// Most statements are, and need no closer look.
    #[inline]
    fn is_plainly_instruction(&self, text: &str) -> bool {
        let after_name = text.as_bytes()[name_length(text)..].trim_ascii_start();
        !matches!(text.as_bytes(), [b'.' | b'0'..=b'9', ..])
            && !matches!(after_name, [b':' | b'=', ..])
            && self.macros.is_empty()
    }

    #[inline(never)]
    fn directive(
        &mut self,
        frame: &mut Frame,
        name: Statement,
        whole: Statement,
        rest: Statement,
    ) -> Result<(), Problem> {
        self.assembler.highlight(name.span, Style::Directive);
        let (lower, dialect) = (name.text.to_ascii_lowercase(), self.assembler.dialect);
        if let Some(result) = self.macro_directive(frame, &lower, whole, rest) {
            return result;
        }
        if let Some(result) = self.backend.directive(self.assembler, &lower, whole, rest) {
            return result;
        }
        if let Some(run) = gnu::find(dialect, &lower).or_else(|| directives::find(dialect, &lower)) {
            return run(self.assembler, whole, rest);
        }
        if let Some(size) = directives::number_size(&lower) {
            return directives::numbers(self.assembler, self.backend, size, whole, rest);
        }
        match lower.as_str() {
            ".include" => self.include(frame, whole, rest),
            ".incbin" => self.include_bytes(whole, rest),
            ".set" | ".equ" | ".equiv" | ".eqv" => match rest.arguments()[..] {
                [symbol, value] if lower == ".eqv" && symbol.text != "." && !value.text.starts_with('%') => {
                    self.assembler.assign_formula(symbol, value)
                }
                [symbol, value] => {
                    let kind = if matches!(lower.as_str(), ".set" | ".equ") { Kind::Variable } else { Kind::Constant };
                    self.assembler.assign(self.backend, symbol, value, kind)
                }
                _ => Err(Problem::error(whole.span, format!("{lower} takes a name and a value"))),
            },
            ".end" => {
                self.exit = Some(Exit::Source);
                Ok(())
            }
            _ => self.call(frame, name, whole, rest).unwrap_or_else(|| {
                let shared =
                    directives::names(dialect).chain(gnu::names(dialect)).chain(macros::names()).chain(DIRECTIVES);
                let suggestion = did_you_mean(&lower, shared.chain(self.backend.directives()));
                Err(Problem::error(name.span, format!("unknown directive {}", quoted(name.text)))
                    .with_notes(suggestion))
            }),
        }
    }
}
