//! Keeps the panes in step with the text, with one build in flight at a time.

use super::scrolling::PAUSE_MILLISECONDS;
use super::{App, Message};
use crate::focus::{Shown, Spot, row_at};
use crate::listing::Listing;
use crate::offsets::Offsets;
use gloo::timers::callback::Timeout;
use opscope_model::link::Link;
use opscope_model::playground::{Entry, Request, Response, View};
use opscope_model::{Language, Reading, RowKind};
use opscope_ui::catalog::CATALOG;
use opscope_ui::workers;
use std::collections::VecDeque;
use std::rc::Rc;

/// More errors than this, and than instructions, suggest that a text is for another family.
const FEW_ERRORS: usize = 2;
/// In bytes. A shorter text is surveyed with each build, and a longer one in the next pause.
const SHORT_TEXT: usize = 8000;
/// In bytes. Loading more than this shows progress.
pub const LARGE_INPUT: usize = 500_000;

#[derive(Default)]
pub struct Build {
    /// How many builds have started.
    pub number: u32,
    /// Whether the editor has changes that the link's text lacks.
    pub is_text_old: bool,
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
    /// Builds again in the next pause, for the checks that a keystroke left out.
    check: Option<Timeout>,
}

impl Build {
    pub fn is_current(&self) -> bool {
        !self.is_running
    }
}

fn has_fields(row: &Entry) -> bool {
    !matches!(row.kind, RowKind::Data | RowKind::Error)
}

impl App {
    pub(super) fn rebuild(&mut self) {
        self.document.forget_body();
        self.build.check = None;
        self.build.is_stale = std::mem::replace(&mut self.build.is_running, true);
        if self.build.is_stale {
            return;
        }
        self.pull_text();
        self.build.number += 1;
        let is_slow = self.build.is_fresh && self.link.text.len() > LARGE_INPUT;
        self.progress = is_slow.then(|| (2, "Assembling…".to_owned()));
        // All that the panes will need is asked for at once, so that they are drawn once.
        let (row, mut requests) =
            (self.selected, vec![Request::Build(Box::new(self.link.clone())), self.colour_request()]);
        requests.extend(row.map(|row| Request::Explain { row }));
        requests.extend((self.link.text.len() < SHORT_TEXT).then(|| self.survey_request()));
        let then = self.later_if(move |app, responses| app.on_responses(responses, row));
        workers::ask_all(CATALOG.family(&self.link.target), requests, then);
    }

    /// Returns whether they were taken, rather than dropped as stale.
    fn on_responses(&mut self, responses: Vec<Response>, explained_row: Option<usize>) -> bool {
        self.build.is_running = false;
        if self.build.is_stale {
            self.rebuild();
            return false;
        }
        self.progress = None;
        self.explanations.clear();
        let (mut built, mut survey) = (None, None);
        self.colours = Rc::default();
        for response in responses {
            match response {
                Response::Built(view) => built = Some(*view),
                Response::Coloured(colours) => self.colours = Rc::new(colours),
                Response::Explained(explanation) => {
                    self.explanations.extend(explained_row.map(|row| (row, Some(Rc::from(explanation)))))
                }
                Response::Surveyed(surveyed) => survey = Some(Rc::from(surveyed)),
                Response::Refused(cause) if built.is_none() => self.notice = Some(cause),
                _ => {}
            }
        }
        if let Some(view) = built {
            if view.is_unchecked {
                let check = self.later_if(|app, ()| {
                    app.rebuild();
                    false
                });
                self.build.check = Some(Timeout::new(2 * PAUSE_MILLISECONDS, move || check.emit(())));
            }
            self.take_survey(survey, view.rows.len());
            self.on_built(view);
        }
        true
    }

    fn on_built(&mut self, view: View) {
        let is_fresh = self.build.is_fresh;
        // A pasted listing brings its target along. A link has said which it wants.
        let is_new = |named: &String| !is_fresh && self.view.named_target.as_ref() != Some(named);
        let named = view.named_target.clone().filter(|named| is_new(named) || view.language.is_kernel());
        let view = Listing::new(view);
        if let Some(target) = named.filter(|target| *target != self.link.target) {
            retarget(&mut self.link, target);
            self.rebuild();
        }
        // A link written by hand may leave out that its source is a kernel.
        let is_no_assembly =
            view.language == Language::Assembly && view.instructions == 0 && view.assembly.has_errors();
        if is_fresh && is_no_assembly && view.apparent_language.is_kernel() {
            self.link.language = Some(view.apparent_language);
            return self.rebuild();
        }
        let is_foreign =
            |view: &Listing| view.is_of_editor() && view.diagnostic_count > view.instructions.max(FEW_ERRORS);
        let was_typed = std::mem::take(&mut self.build.was_typed);
        if was_typed && is_foreign(&view) && !is_foreign(&self.view) {
            self.look_for_target();
        }
        // A choice that agrees with detection need not bind the next paste. A kernel stays one while it is mended.
        self.link.language.take_if(|language| *language == view.apparent_language);
        if view.language.is_kernel() {
            self.link.language = Some(view.language);
        }
        if self.link.reading == view.apparent_reading {
            self.link.reading = Reading::Auto;
        }
        if let Some(editor) = &mut self.editor {
            editor.offsets = Offsets::new(&self.link.text);
            editor.annotate(&view, &self.colours);
        }
        (self.view, self.build.is_fresh) = (Rc::new(view), false);
        self.exploring.editing = None;
        self.reselect();
        // The caret is left alone if someone has moved it while this was loading.
        if is_fresh && self.build.caret.is_none() {
            self.exploring.line = None;
            self.reveal_selection();
        }
        self.follow_caret(was_typed);
        self.send_flip();
        self.colour_what_is_shown();
    }

    /// Finds the selection among new rows.
    fn reselect(&mut self) {
        let rows = &self.view.rows;
        let wanted =
            self.build.wanted.take().and_then(|name| rows.iter().position(|row| self.view.name_of(row) == name));
        let has_offset = |row: &Entry| {
            self.link
                .selection
                .is_some_and(|offset| (row.offset as u64..(row.offset + row.size) as u64).contains(&offset))
        };
        let first = |kind| rows.iter().position(|row| row.kind == kind);
        let line = self.link.compile.line.filter(|_| self.view.language.is_kernel());
        let is_on_line = |row: &usize| line.is_none() || self.view.source_line_of(*row) == line;
        let row = wanted
            .or_else(|| rows.iter().position(has_offset).filter(is_on_line))
            .or_else(|| line.and_then(|_| (0..rows.len()).find(is_on_line)))
            .or_else(|| first(RowKind::Instruction))
            .or_else(|| first(RowKind::Error));
        self.select(row);
    }

    pub(super) fn select(&mut self, row: Option<usize>) {
        self.selected = row;
        self.link.selection = row.and_then(|row| Some(self.view.rows.get(row)?.offset as u64));
        self.persist_soon();
    }

    /// A byte offset on the editor's line that the selection comes from.
    pub(super) fn selected_in_editor(&self) -> Option<usize> {
        if self.view.language.is_kernel() {
            let before = self.link.text.split_inclusive('\n').take(self.link.compile.line?.checked_sub(1)?);
            return Some(before.map(str::len).sum());
        }
        Some(self.view.rows.get(self.selected?)?.span.filter(|_| self.view.is_of_editor())?[0])
    }

    pub(super) fn reveal_selection(&self) {
        if let Some(offset) = self.selected_in_editor() {
            self.with_editor(|editor| editor.reveal([offset, offset], false));
        }
    }

    /// Selects the instruction on the caret's line, and lights the token that the caret touches. Between two, that
    /// is the one after it, unless the one before it has just been typed.
    pub(super) fn follow_caret(&mut self, was_typed: bool) -> bool {
        let is_current = self.build.is_current();
        let caret = self.build.caret.take_if(|_| is_current).filter(|_| self.view.language != Language::Hex);
        let Some(offset) = caret.zip(self.editor.as_ref()).map(|(units, editor)| editor.offsets.to_bytes(units)) else {
            return false;
        };
        let (before, after) = self.link.text.split_at_checked(offset).unwrap_or_default();
        if self.view.language.is_kernel() {
            self.select_line(before.matches('\n').count() + 1);
            return true;
        }
        let line = before.rfind('\n').map_or(0, |at| at + 1)..offset + after.find('\n').unwrap_or(after.len());
        self.exploring.line = self.link.text.get(line.clone()).map(str::to_owned);
        let on_line = || self.view.rows.iter().position(|row| row.span.is_some_and(|[start, _]| line.contains(&start)));
        if let Some(row) = row_at(&self.view, offset).or_else(on_line) {
            self.select(Some(row));
        }
        let [before, after] = [offset.checked_sub(1), Some(offset)].map(|at| Spot::in_source(&self.colours, at?));
        self.focus = if was_typed { before.or(after) } else { after.or(before) };
        true
    }

    /// Shows the row under the pointer, or else the selected one. The last one stays until its successor is explained.
    pub(super) fn update_shown(&mut self) {
        let index = self.exploring.editing.or(self.pointer).map(|spot| spot.row).or(self.selected);
        let view = Rc::clone(&self.view);
        let Some((index, row)) =
            index.and_then(|index| Some((index, view.rows.get(index)?))).filter(|(_, row)| has_fields(row))
        else {
            self.shown = None;
            return;
        };
        match self.explanations.iter().rfind(|(row, _)| *row == index).map(|(_, answer)| answer) {
            Some(Some(explanation)) => {
                self.shown = Some(Shown::new(
                    index,
                    *row,
                    Rc::clone(explanation),
                    self.exploring.editing.or(self.pointer).or(self.focus),
                ))
            }
            None if self.build.is_current() => {
                self.explanations.push((index, None));
                self.ask_of_build(Request::Explain { row: index }, move |app, response| {
                    if let Response::Explained(explanation) = response {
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
        Message::set(move |link| retarget(link, target))
    }
}

pub(super) fn retarget(link: &mut Link, target: String) {
    let is_same_family = CATALOG.family(&target) == CATALOG.family(&link.target);
    link.dialect.take_if(|_| !is_same_family);
    link.compact &= is_same_family;
    link.target = target;
}
