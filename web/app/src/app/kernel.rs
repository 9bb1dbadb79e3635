//! A kernel in Python or Flint: its selected line, its run, and the step that is shown.

use super::App;
use opscope_model::kernel::{Results, Settings};
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_model::{Diagnostic, Language};
use opscope_ui::catalog::CATALOG;
use opscope_ui::workers;
use std::rc::Rc;

#[derive(Default)]
pub struct Kernel {
    /// Whether the code that draws a kernel's panes has been fetched.
    pub has_panes: bool,
    is_fetching: bool,
    pub results: Rc<Results>,
    /// What was last sent to be run.
    pub(super) run: Option<Link>,
    pub is_running: bool,
}

impl App {
    /// Choosing a language for text in another brings an example, or the code that the kernel became.
    pub(super) fn choose_language(&mut self, language: Language) {
        self.pull_text();
        let is_other = self.view.apparent_language != language && !self.link.text.trim().is_empty();
        let example = CATALOG.examples().position(|example| example.link().language == Some(language));
        match example.filter(|_| is_other && language.is_kernel() && self.view.language != language) {
            Some(index) => self.open_example(index),
            None if language == Language::Assembly && self.view.language.is_kernel() && self.view.instructions > 0 => {
                self.edit_as_assembly()
            }
            None => {
                self.link.language = Some(language);
                self.rebuild();
                self.persist_soon();
            }
        }
    }

    pub(super) fn select_line(&mut self, line: usize) {
        let is_on_line = |row: &usize| self.view.source_line_of(*row) == Some(line);
        let row = self.selected.filter(is_on_line).or_else(|| (0..self.view.rows.len()).find(is_on_line));
        self.link.compile.line = Some(line);
        self.select(row.or(self.selected));
    }

    pub(super) fn go_to_step(&mut self, step: usize) {
        let Some(offset) = self.kernel.results.trace.steps.get(step).map(|step| step.offset as usize) else { return };
        self.link.compile.step = step;
        if let Some(row) = self.view.rows.iter().position(|row| row.offset == offset) {
            self.go_to_row(row);
        }
    }

    pub(super) fn update_kernel(&mut self) {
        if !self.view.language.is_kernel() || !self.build.is_current() {
            return;
        }
        if !std::mem::replace(&mut self.kernel.is_fetching, true) {
            self.with_part("kernel", |app| app.kernel.has_panes = true);
        }
        let compile = Settings { stage: None, line: None, across: None, step: 0, ..self.link.compile.clone() };
        let run = Link { text: self.link.text.clone(), language: Some(self.view.language), compile, ..Link::default() };
        if self.kernel.is_running || self.kernel.run.as_ref() == Some(&run) {
            return;
        }
        let then = self.later(|app, response| {
            app.kernel.is_running = false;
            app.kernel.results = match response {
                Response::Ran(results) => Rc::from(results),
                Response::Refused(cause) => {
                    Rc::new(Results { diagnostics: vec![Diagnostic::error(cause)], ..Results::default() })
                }
                _ => Rc::default(),
            };
        });
        workers::ask_aside(Request::Run(Box::new(run.clone())), then);
        (self.kernel.run, self.kernel.is_running) = (Some(run), true);
    }
}
