//! Finding where a block ends, without running it.

use crate::lexer::PieceKind;
use crate::pass::{Frame, Pass, Script};
use crate::{Dialect, Problem, Statement};
use opscope_model::playground::Style;

pub(super) struct Block {
    pub openers: &'static [&'static str],
    pub closers: &'static [&'static str],
}

pub(super) const MACRO: Block = Block { openers: &[".macro"], closers: &[".endm", ".endmacro"] };
pub(super) const REPETITION: Block =
    Block { openers: &[".rept", ".irp", ".irpc", ".for", ".while"], closers: &[".endr", ".endrept"] };

/// The name of the directive after any labels, and what follows it.
pub(super) fn directive_of<'a>(
    mut statement: Statement<'a>,
    dialect: &Dialect,
) -> Option<(Statement<'a>, Statement<'a>)> {
    loop {
        let (name, rest) = statement.split_path();
        statement = match (statement.split_numbered_label(dialect), rest.text.starts_with(':')) {
            (Some((_, rest)), _) => rest,
            (None, true) if !name.text.is_empty() => rest.after(1),
            _ => return name.text.starts_with('.').then_some((name, rest)),
        };
    }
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
            let Some((name, _)) = directive_of(piece, self.assembler.dialect) else { continue };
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
