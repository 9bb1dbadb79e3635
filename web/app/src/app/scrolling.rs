//! Colours, branches and timing are fetched only for what is in view, and a margin round it.

use super::App;
use gloo::timers::callback::Timeout;
use opscope_model::playground::{Request, Response, Survey};
use std::ops::Range;
use std::rc::Rc;

const MARGIN_BYTES: usize = 1000;
const MARGIN_ROWS: usize = 1000;
pub(super) const PAUSE_MILLISECONDS: u32 = 250;

#[derive(Default)]
pub struct Scrolling {
    /// The byte offsets of the assembled text, and the rows, that are in view.
    text: [usize; 2],
    rows: [usize; 2],
    /// The build whose colours are on their way.
    colouring: Option<u32>,
    timer: Option<Timeout>,
}

fn covers(outer: [usize; 2], inner: [usize; 2]) -> bool {
    outer[0] <= inner[0] && inner[1] <= outer[1]
}

fn widened([start, end]: [usize; 2], margin: usize) -> [usize; 2] {
    [start.saturating_sub(margin), end + margin]
}

impl App {
    pub(super) fn colour_request(&self) -> Request {
        Request::Colour(widened(self.scrolling.text, MARGIN_BYTES))
    }

    pub(super) fn survey_request(&self) -> Request {
        Request::Survey(widened(self.scrolling.rows, MARGIN_ROWS))
    }

    pub(super) fn show_text(&mut self, range: [usize; 2]) {
        self.scrolling.text = range;
        self.colour_what_is_shown();
    }

    pub(super) fn colour_what_is_shown(&mut self) {
        let is_asked = self.scrolling.colouring == Some(self.build.number);
        if covers(self.colours.range, self.scrolling.text) || is_asked || !self.build.is_current() {
            return;
        }
        self.scrolling.colouring = Some(self.build.number);
        self.ask_of_build(self.colour_request(), |app, response| {
            let Response::Coloured(colours) = response else { return };
            if let Some(editor) = app.editor.as_mut().filter(|_| app.view.is_of_editor()) {
                editor.annotate(&app.view, &colours);
            }
            (app.colours, app.scrolling.colouring) = (Rc::new(colours), None);
            app.colour_what_is_shown();
        });
    }

    /// Returns false, for nothing is to be drawn until the answer comes.
    pub(super) fn show_text_lines(&mut self, lines: Range<usize>) -> bool {
        if let Some(shown @ [first, ..]) = self.view.text_lines.get(lines) {
            self.show_text([first.start, shown.last().unwrap_or(first).end]);
        }
        false
    }

    /// Returns false, as [`App::show_text_lines`] does.
    pub(super) fn show_hex_lines(&mut self, lines: Range<usize>) -> bool {
        self.scrolling.rows = [lines.start, lines.end].map(|line| self.view.row_on(line).0);
        if !covers(self.survey.range, self.scrolling.rows) {
            self.survey_soon();
        }
        false
    }

    /// Without a new survey the old one stays for a moment, as far as it fits the new number of rows.
    pub(super) fn take_survey(&mut self, survey: Option<Rc<Survey>>, rows: usize) {
        match survey {
            Some(survey) => self.survey = survey,
            None if self.build.is_fresh => self.survey = Rc::default(),
            None if rows != self.view.rows.len() => {
                self.survey = Rc::new(Survey { container: self.survey.container.clone(), ..Survey::default() })
            }
            None => return self.survey_soon(),
        }
        if self.survey.range == [0, 0] || !covers(self.survey.range, self.scrolling.rows) {
            self.survey_soon();
        }
    }

    fn survey_soon(&mut self) {
        let survey = self.later_if(|app, ()| {
            if app.build.is_current() {
                app.ask_of_build(app.survey_request(), |app, response| {
                    if let Response::Surveyed(survey) = response {
                        app.survey = Rc::from(survey);
                    }
                });
            }
            false
        });
        self.scrolling.timer = Some(Timeout::new(PAUSE_MILLISECONDS, move || survey.emit(())));
    }
}
