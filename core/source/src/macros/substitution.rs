//! Putting arguments into a body, and finding the way back for an error.

use super::body::after_labels;
use crate::lexer::{Lexed, Origin, Piece, PieceKind, is_name_byte, lex};
use crate::pass::{Pass, Script};
use crate::{Assembler, Span, Statement};
use opscope_model::limits;
use std::ops::Range;
use std::rc::Rc;

/// Names, and the text for each.
pub(super) type Bindings = Vec<(String, String)>;

/// How much of an expanded statement a note shows.
const LONGEST_SHOWN: usize = 200;

/// Where `.altmacro`'s `local` starts in the statement, and the names after it.
fn locals_of(statement: Statement<'_>) -> Option<(usize, &str)> {
    let (word, names) = after_labels(statement).split_name();
    let is_local = word.text.eq_ignore_ascii_case("local") && !names.split_name().0.text.is_empty();
    is_local.then_some((word.span.start - statement.span.start, names.text))
}

impl Pass<'_, '_, '_> {
    /// The body with its names replaced. `count` is for `\+`: how often this body has run before.
    pub(super) fn substitute(&mut self, body: &Script, mut bindings: Bindings, count: usize, site: Span) -> Script {
        let (mut code, mut pieces, dialect) = (String::new(), Vec::new(), self.assembler.dialect);
        let may_split =
            bindings.iter().any(|(_, value)| dialect.separator.is_some_and(|it| value.as_bytes().contains(&it)));
        for index in body.pieces.clone() {
            let ((kind, statement), start) = (body.piece(index, None), code.len());
            if kind != PieceKind::Statement {
                self.spend(1, 0, site);
                continue;
            }
            let locals = Some(statement).filter(|_| self.macros.is_alternate).and_then(locals_of);
            let kept = locals.map_or(statement.text.len(), |(start, _)| start);
            self.replace_names(&statement.text[..kept], &bindings, count, &mut code);
            locals.into_iter().for_each(|(_, names)| self.add_locals(names, &mut bindings));
            if !self.spend(bindings.len() / 64, statement.text.len().max(code.len() - start), site) {
                break;
            }
            let (text, written) = (&code[start..], statement.span.written());
            if text == statement.text {
                pieces.push(Piece::new(kind, start..code.len()).with_origin(body.lexed.pieces[index].origin));
                continue;
            }
            let origin = Origin::Edited([written.start as u32, written.end as u32]);
            let mut push = |range: Range<usize>| {
                pieces.push(Piece::new(kind, start + range.start..start + range.end).with_origin(origin))
            };
            if may_split {
                lex(&Rc::new(text.to_owned()), dialect)
                    .pieces
                    .into_iter()
                    .filter(|it| it.kind == kind)
                    .for_each(|it| push(it.range()));
            } else {
                let spaces = text.len() - text.trim_ascii_start().len();
                push(spaces..spaces + text.trim_ascii().len());
            }
        }
        Script { pieces: 0..pieces.len(), lexed: Rc::new(Lexed { code: code.into(), pieces }), file: body.file }
    }

    /// Gives each name a text that nothing else has.
    fn add_locals(&mut self, names: &str, bindings: &mut Bindings) {
        for name in names.split([',', ' ', '\t']).filter(|name| !name.is_empty()) {
            bindings.push((name.to_owned(), format!(".LL{}", self.macros.locals)));
            self.macros.locals += 1;
        }
        self.assembler.symbols.note_change();
    }

    fn replace_names(&self, mut text: &str, bindings: &Bindings, count: usize, out: &mut String) {
        let (dialect, is_alternate) = (self.assembler.dialect, self.macros.is_alternate);
        let value_of = |name: &str| bindings.iter().find(|(each, _)| each == name).map(|(_, value)| value);
        let room = limits::EXPANDED_BYTES.saturating_sub(self.text_size) + out.len();
        while let Some(at) = text.bytes().position(|byte| byte == b'\\' || (is_alternate && is_name_byte(byte))) {
            out.push_str(&text[..at]);
            let (marked, rest) = (&text[at..], text[at..].strip_prefix('\\'));
            let number = match rest.map(str::as_bytes) {
                Some([b'@', ..]) => Some(self.macros.calls),
                Some([b'+', ..]) if !dialect.is_clrx => Some(count),
                _ => None,
            };
            let rest = rest.unwrap_or(marked);
            let mut name = &rest[..rest.bytes().take_while(|byte| is_name_byte(*byte)).count()];
            // Modifiers follow a mnemonic after a dot, which GNU would take as part of the name.
            if dialect.gnu.is_none() && value_of(name).is_none() {
                name = name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or(name);
            }
            text = if let Some(number) = number {
                self.assembler.symbols.note_change();
                self.assembler.symbols.note_choice();
                out.push_str(&number.to_string());
                &rest[1..]
            } else if let Some(after) = marked.strip_prefix("\\()") {
                after
            } else {
                out.push_str(value_of(name).map_or(&marked[..marked.len() - rest.len() + name.len()], |value| value));
                &rest[name.len()..]
            };
            if out.len() > room {
                return;
            }
        }
        out.push_str(text);
    }
}

/// Points the problems after the first `known` at the written text of an edited statement, and shows its new text.
pub(crate) fn explain_problems(assembler: &mut Assembler, known: usize, statement: Statement) {
    let is_own = |span: Span| span.edited == statement.span.edited && span.expansion == statement.span.expansion;
    for problem in assembler.problems.list.iter_mut().skip(known).filter(|problem| is_own(problem.span)) {
        let (whole, file) = (statement.span.written(), assembler.files.get(statement.span.file));
        let (old, new) = (&file.text[whole.start..whole.end], statement.text);
        let same_start = old.bytes().zip(new.bytes()).take_while(|(one, other)| one == other).count();
        let same_end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(one, other)| one == other).count();
        let same_end = same_end.min(old.len().min(new.len()) - same_start);
        // An end that lies in the changed part moves to that part's edge.
        let back = |offset: usize, edge: usize| match new.len().saturating_sub(offset) {
            _ if offset <= same_start => offset,
            from_end if from_end <= same_end => old.len() - from_end,
            _ => edge,
        };
        let start = old.floor_char_boundary(back(problem.span.start, same_start));
        let end = old.ceil_char_boundary(back(problem.span.end, old.len() - same_end)).max(start);
        problem.span = Span { start: whole.start + start, end: whole.start + end, ..whole };
        if new.len() <= LONGEST_SHOWN && !new.contains('\n') {
            problem.diagnostic.notes.push(format!("the statement expands to `{new}`"));
        }
    }
}
