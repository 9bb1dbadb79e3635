//! Opens files. No worker knows every family, so they are asked in turn, the current one first.

use super::App;
use opscope_model::playground::{Opened, Request, Response};
use opscope_ui::catalog::CATALOG;
use opscope_ui::files::{self, Picked};
use opscope_ui::workers;

pub struct Opening {
    file: Picked,
    kernel: Option<String>,
}

impl App {
    pub(super) fn read_file(&mut self, file: gloo::file::File) {
        let done = self.later(|app, read| match read {
            Ok(file) => app.open(file, None),
            Err(cause) => app.notice = Some(cause),
        });
        self.reading = files::read(file, done);
    }

    pub(super) fn open_text(&mut self) {
        self.open(
            Picked { name: "pasted".to_owned(), bytes: self.link.text.clone().into_bytes(), is_text: true },
            None,
        );
    }

    pub(super) fn open_kernel(&mut self, kernel: String) {
        let file =
            |name: &String| Some(Picked { name: name.clone(), bytes: self.link.file(name)?.to_vec(), is_text: false });
        if let Some(file) = self.link.container.as_ref().and_then(file) {
            self.open(file, Some(kernel).filter(|name| !name.is_empty()));
        }
    }

    /// Asks the other families whether text that makes no sense to this one names a target of theirs.
    pub(super) fn look_for_target(&mut self) {
        let (own, text) = (CATALOG.family(&self.link.target), self.link.text.clone());
        for family in (0..CATALOG.families.len()).filter(|family| *family != own) {
            let request =
                Request::Open { target: self.link.target.clone(), bytes: text.clone().into_bytes(), kernel: None };
            let asked = text.clone();
            let then = self.later(move |app, response| match response {
                Response::Opened(opened) if app.link.text == asked => {
                    app.scope.send_message(App::set_target(opened.target))
                }
                _ => {}
            });
            workers::ask(family, request, then);
        }
    }

    fn open(&mut self, file: Picked, kernel: Option<String>) {
        self.opening = Some(Opening { file, kernel });
        self.ask_family(0);
    }

    fn ask_family(&mut self, asked: usize) {
        let Some(Opening { file, kernel }) = &self.opening else { return };
        if asked == CATALOG.families.len() {
            return self.finish_opening(
                Opened::unrecognised(&self.link.target, &file.bytes, file.is_text).map_err(str::to_owned),
            );
        }
        let request =
            Request::Open { target: self.link.target.clone(), bytes: file.bytes.clone(), kernel: kernel.clone() };
        let then = self.later(move |app, response| match response {
            Response::Opened(opened) => app.finish_opening(Ok(*opened)),
            Response::Refused(cause) => app.finish_opening(Err(cause)),
            _ => app.ask_family(asked + 1),
        });
        workers::ask((CATALOG.family(&self.link.target) + asked) % CATALOG.families.len(), request, then);
    }

    fn finish_opening(&mut self, opened: Result<Opened, String>) {
        let Some(Opening { file, .. }) = self.opening.take() else { return };
        match opened {
            Ok(opened) => {
                let mut link = self.link.clone();
                link.adopt(opened, &file.name, &file.bytes);
                self.navigate(|app| app.load(link, None));
            }
            Err(cause) => self.notice = Some(format!("{} could not be opened: {cause}.", file.name)),
        }
    }
}
