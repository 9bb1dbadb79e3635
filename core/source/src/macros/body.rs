//! Finding where a block ends, without running it.

use crate::lexer::{PieceKind, is_name_byte};
use crate::pass::{Frame, Pass, Script};
use crate::{Problem, Statement};
use opscope_model::playground::Style;

pub(super) struct Block {
    pub openers: &'static [&'static str],
    pub closers: &'static [&'static str],
}

pub(super) const MACRO: Block = Block { openers: &[".macro"], closers: &[".endm", ".endmacro"] };
pub(super) const REPETITION: Block =
    Block { openers: &[".rept", ".irp", ".irpc", ".for", ".while"], closers: &[".endr", ".endrept"] };

/// What follows the labels, which may still hold a macro's `\name`, `\@` and `\()`.
pub(super) fn after_labels(mut statement: Statement) -> Statement {
    loop {
        let length = statement.text.bytes().take_while(|byte| is_name_byte(*byte) || b"\\@()".contains(byte)).count();
        match statement.after(length) {
            rest if rest.text.starts_with(':') => statement = rest.after(1),
            _ => return statement,
        }
    }
}

/// The name of the directive after any labels, and what follows it.
pub(super) fn directive_of(statement: Statement) -> Option<(Statement, Statement)> {
    Some(after_labels(statement)).filter(|rest| rest.text.starts_with('.')).map(|rest| rest.split_name())
}

impl Pass<'_, '_, '_> {
    /// Takes the statements up to the end of the block that `opener` starts.
    pub(super) fn take_body(&mut self, frame: &mut Frame, block: &Block, opener: Statement) -> Result<Script, Problem> {
        let (script, mut depth) = (frame.script.clone(), 0_usize);
        for index in &mut frame.script.pieces {
            let (kind, piece) = script.piece(index, frame.expansion);
            if !self.spend(1, piece.text.len(), opener.span) {
                break;
            }
            if kind != PieceKind::Statement {
                self.assembler.highlight(piece.span, Style::Comment);
                continue;
            }
            let Some((name, _)) = directive_of(piece) else { continue };
            let is_among = |names: &[&str]| names.iter().any(|each| each.eq_ignore_ascii_case(name.text));
            let is_end = is_among(block.closers) && depth == 0;
            // A repetition's statements are highlighted as they run.
            if is_end || block.openers == MACRO.openers {
                self.assembler.highlight(name.span, Style::Directive);
            }
            if is_end {
                let has_label = name.span.start > piece.span.start;
                return Ok(Script { pieces: script.pieces.start..index + usize::from(has_label), ..script });
            }
            depth = depth + usize::from(is_among(block.openers)) - usize::from(is_among(block.closers));
        }
        Err(Problem::error(opener.span, format!("this has no `{}`", block.closers[0])))
    }
}
