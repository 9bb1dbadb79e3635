//! Keeps the panes in step with the text, with one build in flight at a time.

use super::{App, Message};
use crate::focus::{Shown, Spot, row_at};
use opscope_model::playground::{Request, Response, View};
use opscope_model::{Reading, Row, RowKind};
use opscope_ui::catalog::CATALOG;
use std::collections::VecDeque;
use std::rc::Rc;

/// More errors than this, and than instructions, suggest that a text is for another family.
const FEW_ERRORS: usize = 2;

#[derive(Default)]
pub struct Build {
    is_running: bool,
    /// Whether the text or a setting has changed since the running build was sent.
    is_stale: bool,
    /// Where the caret has moved to, until a build of that text says what is there.
    pub caret: Option<usize>,
    /// Changes of bits. Each waits for the build that the one before it causes.
    flips: VecDeque<Request>,
    is_flipping: bool,
    /// Whether the text has just been loaded, so that the link says what to select.
    pub is_fresh: bool,
    /// Whether the last change was to the text, rather than to a setting.
    pub was_typed: bool,
    /// The mnemonic that an example asks to have selected.
    pub wanted: Option<&'static str>,
}

impl Build {
    pub fn is_current(&self) -> bool {
        !self.is_running
    }
}

fn has_fields(row: &Row) -> bool {
    !matches!(row.kind, RowKind::Data | RowKind::Error)
}

impl App {
    pub(super) fn rebuild(&mut self) {
        self.build.is_stale = std::mem::replace(&mut self.build.is_running, true);
        if !self.build.is_stale {
            self.ask(Request::Build(Box::new(self.link.clone())), |app, response| match response {
                Response::Built(view) => app.on_built(*view),
                Response::Refused(cause) => (app.build.is_running, app.notice) = (false, Some(cause)),
                _ => {}
            });
        }
    }

    fn on_built(&mut self, view: View) {
        self.build.is_running = false;
        let is_fresh = self.build.is_fresh;
        // A pasted listing brings its target along. A link has said which it wants.
        let named =
            view.named_target.clone().filter(|named| !is_fresh && self.view.named_target.as_ref() != Some(named));
        if self.build.is_stale {
            return self.rebuild();
        }
        if let Some(target) = named.filter(|target| *target != self.link.target) {
            self.link.target = target;
            self.rebuild();
        }
        let is_foreign = |view: &View| {
            let instructions = view.assembly.rows.iter().filter(|row| row.kind == RowKind::Instruction).count();
            view.assembly.diagnostics.len() > instructions.max(FEW_ERRORS)
        };
        if std::mem::take(&mut self.build.was_typed) && is_foreign(&view) && !is_foreign(&self.view) {
            self.look_for_target();
        }
        // A choice that agrees with detection need not bind the next paste.
        self.link.language.take_if(|language| *language == view.apparent_language);
        if self.link.reading == view.apparent_reading {
            self.link.reading = Reading::Auto;
        }
        if let Some(editor) = &mut self.editor {
            editor.annotate(&self.link.text, &view);
        }
        (self.view, self.build.is_fresh) = (Rc::new(view), false);
        self.explanations.clear();
        self.exploring.editing = None;
        self.reselect();
        // The caret is left alone if someone has moved it while this was loading.
        if is_fresh && self.build.caret.is_none() {
            self.exploring.line = None;
            self.reveal_selection();
        }
        self.follow_caret();
        self.send_flip();
    }

    /// Finds the selection among new rows.
    fn reselect(&mut self) {
        let rows = &self.view.assembly.rows;
        let wanted = self.build.wanted.take().and_then(|name| rows.iter().position(|row| row.name == name));
        let has_offset = |row: &Row| {
            self.link
                .selection
                .is_some_and(|offset| (row.offset as u64..(row.offset + row.size) as u64).contains(&offset))
        };
        let first = |kind| rows.iter().position(|row| row.kind == kind);
        let row = wanted
            .or_else(|| rows.iter().position(has_offset))
            .or_else(|| first(RowKind::Instruction))
            .or_else(|| first(RowKind::Error));
        self.select(row);
    }

    pub(super) fn select(&mut self, row: Option<usize>) {
        self.selected = row;
        self.link.selection = row.and_then(|row| Some(self.view.assembly.rows.get(row)?.offset as u64));
        self.persist_soon();
    }

    pub(super) fn reveal_selection(&self) {
        let span = self
            .selected
            .and_then(|row| self.view.assembly.rows.get(row)?.span)
            .filter(|_| self.view.disassembly.is_none());
        if let Some(span) = span {
            self.with_editor(|editor| editor.reveal(span, false));
        }
    }

    /// Selects the instruction on the caret's line, and lights the token that the caret touches.
    pub(super) fn follow_caret(&mut self) -> bool {
        let is_current = self.build.is_current();
        let caret = self.build.caret.take_if(|_| is_current).filter(|_| self.view.disassembly.is_none());
        let Some(offset) = caret.zip(self.editor.as_ref()).map(|(units, editor)| editor.offsets.to_bytes(units)) else {
            return false;
        };
        let (before, after) = self.link.text.split_at_checked(offset).unwrap_or_default();
        let line = before.rfind('\n').map_or(0, |at| at + 1)..offset + after.find('\n').unwrap_or(after.len());
        self.exploring.line = self.link.text.get(line.clone()).map(str::to_owned);
        let on_line =
            || self.view.assembly.rows.iter().position(|row| row.span.is_some_and(|[start, _]| line.contains(&start)));
        if let Some(row) = row_at(&self.view, offset).or_else(on_line) {
            self.select(Some(row));
        }
        self.focus =
            Spot::in_source(&self.view, offset).or_else(|| Spot::in_source(&self.view, offset.checked_sub(1)?));
        true
    }

    /// Shows the row under the pointer, or else the selected one. The last one stays until its successor is explained.
    pub(super) fn update_shown(&mut self) {
        let index = self.exploring.editing.or(self.pointer).map(|spot| spot.row).or(self.selected);
        let view = Rc::clone(&self.view);
        let Some((index, row)) =
            index.and_then(|index| Some((index, view.assembly.rows.get(index)?))).filter(|(_, row)| has_fields(row))
        else {
            self.shown = None;
            return;
        };
        match self.explanations.iter().rfind(|(row, _)| *row == index).map(|(_, answer)| answer) {
            Some(Some(explanation)) => {
                self.shown = Some(Shown::new(
                    index,
                    row,
                    Rc::clone(explanation),
                    self.exploring.editing.or(self.pointer).or(self.focus),
                ))
            }
            None if self.build.is_current() => {
                self.explanations.push((index, None));
                self.ask(Request::Explain { row: index }, move |app, response| {
                    if let (Response::Explained(explanation), true) = (response, app.build.is_current()) {
                        app.explanations.push((index, Some(Rc::new(*explanation))));
                    }
                });
            }
            _ => {}
        }
    }

    /// Queues a request that answers with an edit.
    pub(super) fn change_bits(&mut self, row: usize, request: Request) {
        self.select(Some(row));
        self.build.flips.push_back(request);
        self.send_flip();
    }

    fn send_flip(&mut self) {
        let is_free = self.build.is_current() && !self.build.is_flipping;
        let Some(request) = self.build.flips.pop_front_if(|_| is_free) else { return };
        self.build.is_flipping = true;
        self.ask(request, |app, response| {
            app.build.is_flipping = false;
            match response {
                Response::Edit(edit) if app.build.is_current() => return app.with_editor(|editor| editor.apply(&edit)),
                Response::Refused(cause) => app.notice = Some(cause),
                _ => {}
            }
            app.build.flips.clear();
        });
    }

    pub fn set_target(target: String) -> Message {
        Message::set(move |link| {
            let is_same_family = CATALOG.family(&target) == CATALOG.family(&link.target);
            link.dialect.take_if(|_| !is_same_family);
            link.compact &= is_same_family;
            link.target = target;
        })
    }
}
