//! What is looked up beside the selection: a flip's preview, the hint for a line, and the pinned instruction.

use super::App;
use crate::focus::{Aim, Spot};
use opscope_model::link::Pin;
use opscope_model::playground::{Request, Response};
use opscope_model::wording::quoted;
use opscope_model::{Explanation, RowKind};
use opscope_ui::catalog::CATALOG;
use opscope_ui::workers;

/// The answer to the latest of a series of questions.
#[derive(Default)]
pub struct Lookup {
    request: Option<Request>,
    response: Option<Response>,
}

impl Lookup {
    pub fn text(&self) -> Option<&str> {
        if let Some(Response::Text(text)) = &self.response { Some(text) } else { None }
    }

    pub fn usage(&self) -> &[String] {
        if let Some(Response::Words(words)) = &self.response { &words.usage } else { &[] }
    }

    pub fn explanation(&self) -> Option<Result<&Explanation, &str>> {
        match self.response.as_ref()? {
            Response::Explained(explanation) => Some(Ok(explanation)),
            Response::Refused(cause) => Some(Err(cause)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Exploring {
    pub preview: Lookup,
    pub hint: Lookup,
    pub pinned: Lookup,
    /// The pinned instruction on its other target.
    pub moved: Lookup,
    pub editing: Option<Spot>,
    /// The line that has the caret.
    pub(super) line: Option<String>,
}

impl App {
    fn look_up(&mut self, lookup: fn(&mut Exploring) -> &mut Lookup, target: &str, request: Option<Request>) {
        let current = lookup(&mut self.exploring);
        if current.request == request {
            return;
        }
        current.request = request.clone();
        let Some(request) = request else { return current.response = None };
        let asked = Some(request.clone());
        let then = self.later_if(move |app, response| {
            let current = lookup(&mut app.exploring);
            let is_same = matches!(&response, Response::Words(words) if words.usage == current.usage());
            let is_news = current.request == asked && !is_same;
            is_news.then(|| current.response = Some(response)).is_some()
        });
        workers::ask(CATALOG.family(target), request, then);
    }

    pub(super) fn update_exploring(&mut self) {
        let target = self.link.target.clone();
        let spot = self.pointer.or(self.focus).filter(|spot| spot.aim == Aim::Bit && self.build.is_current());
        self.look_up(|all| &mut all.preview, &target, spot.map(|Spot { row, bit, .. }| Request::Preview { row, bit }));
        self.look_up(
            |all| &mut all.hint,
            &target,
            self.exploring.line.clone().filter(|_| self.view.is_of_editor()).map(|line| Request::Usage { line }),
        );

        let Pin { target, hex, on } = self.link.pin.clone().unwrap_or_default();
        let lone = |on| Request::Lone { target: target.clone(), hex: hex.clone(), on };
        self.look_up(|all| &mut all.pinned, &target, self.link.pin.is_some().then(|| lone(None)));
        self.look_up(|all| &mut all.moved, &target, on.map(|on| lone(Some(on))));
    }

    pub(super) fn pin(&mut self) {
        let hex = self.shown.as_ref().map(|shown| shown.explanation.hex.clone());
        self.link.pin = hex.map(|hex| Pin { target: self.link.target.clone(), hex, on: None });
        self.persist_soon();
    }

    pub(super) fn set_field(&mut self, Spot { row, bit, aim }: Spot, typed: String) {
        self.exploring.editing = None;
        self.change_bits(row, Request::Set { row, bit, is_child: aim == Aim::Child, typed });
    }

    pub(super) fn go_to_row(&mut self, row: usize) {
        if self.view.language.is_kernel() {
            self.link.compile.line = self.view.source_line_of(row);
        }
        self.select(Some(row));
        self.reveal_selection();
    }

    /// Selects a label's row, or that of a hex address. Each kernel has its own addresses, so the nearest wins.
    pub(super) fn go_to(&mut self, place: &str) {
        let rows = &self.view.rows;
        let labelled = self.survey.labels.iter().find(|(name, _)| name == place).map(|(_, row)| *row);
        let addressed = || {
            let address = u64::from_str_radix(place.trim_start_matches("0x"), 16).ok()?;
            let has_it = |index: &usize| {
                address.checked_sub(rows[*index].address).is_some_and(|into| into < rows[*index].size as u64)
            };
            let distance =
                |index: &usize| (rows[*index].kind == RowKind::Data, index.abs_diff(self.selected.unwrap_or(0)));
            (0..rows.len()).filter(has_it).min_by_key(distance)
        };
        let row = labelled.or_else(addressed);
        self.notice =
            row.is_none().then(|| format!("{} is neither a label nor an address in this code.", quoted(place)));
        row.into_iter().for_each(|row| self.go_to_row(row));
    }
}
