//! Opens files. No worker knows every family, so they are asked in turn, the current one first.

use super::building::{LARGE_INPUT, retarget};
use super::{App, Message};
use gloo::file::File;
use opscope_model::playground::{Opened, Request, Response};
use opscope_ui::catalog::CATALOG;
use opscope_ui::files::{self, Picked};
use opscope_ui::workers;

pub struct Opening {
    /// Text is in UTF-8 here, whatever the file had.
    file: Picked,
    is_text: bool,
    kernel: Option<String>,
    /// The files that were opened with it.
    includes: Vec<Picked>,
}

/// Whether a text has the file's name, perhaps after a folder, at the end of a string.
fn mentions(text: &str, file: &Picked) -> bool {
    ['"', '/', '\\'].iter().any(|before| text.contains(&format!("{before}{}\"", file.name)))
}

impl App {
    pub(super) fn read_files(&mut self, files: Vec<File>, then: fn(&mut App, Vec<Picked>)) {
        let large = files.iter().find(|file| file.size() > LARGE_INPUT as u64);
        self.progress = large.map(|file| (0, format!("Reading {}…", file.name())));
        let done = self.later(move |app, read| {
            app.progress = None;
            match read {
                Ok(files) => then(app, files),
                Err(cause) => app.notice = Some(cause),
            }
        });
        self.reading = files::read(files, done);
    }

    pub(super) fn add_files(&mut self, files: Vec<Picked>) {
        files.into_iter().for_each(|file| self.link.add_file(file.name, file.bytes));
        self.edited();
    }

    /// Files that the text includes are added to it. Otherwise the one that no other includes replaces it.
    pub(super) fn open_files(&mut self, mut files: Vec<Picked>) {
        let is_included = |file: &Picked| {
            let is_known = self.link.file(&file.name).is_some() && self.link.container.as_ref() != Some(&file.name);
            is_known || self.view.missing_files.contains(&file.name)
        };
        if files.iter().all(is_included) {
            return self.add_files(files);
        }
        let mut texts: Vec<Option<String>> = files.iter().map(Picked::text).collect();
        let main = files.iter().position(|file| !texts.iter().flatten().any(|text| mentions(text, file))).unwrap_or(0);
        let (file, text) = (files.remove(main), texts.swap_remove(main));
        let is_text = text.is_some();
        let file = Picked { bytes: text.map_or(file.bytes, String::into_bytes), ..file };
        self.open(Opening { file, is_text, kernel: None, includes: files });
    }

    pub(super) fn open_text(&mut self) {
        let file = Picked { name: "pasted".to_owned(), bytes: self.link.text.clone().into_bytes() };
        self.open(Opening { file, is_text: true, kernel: None, includes: Vec::new() });
    }

    pub(super) fn open_kernel(&mut self, kernel: String) {
        let file = |name: &String| Some(Picked { name: name.clone(), bytes: self.link.file(name)?.to_vec() });
        if let Some(file) = self.link.container.as_ref().and_then(file) {
            let kernel = Some(kernel).filter(|name| !name.is_empty());
            self.open(Opening { file, is_text: false, kernel, includes: Vec::new() });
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
                Response::Opened(opened) if app.link.text == asked => app.scope.send_message(Message::set(|link| {
                    retarget(link, opened.target);
                    link.dialect = opened.dialect;
                })),
                _ => {}
            });
            workers::ask(family, request, then);
        }
    }

    fn open(&mut self, opening: Opening) {
        self.progress =
            (opening.file.bytes.len() > LARGE_INPUT).then(|| (1, format!("Opening {}…", opening.file.name)));
        self.opening = Some(opening);
        self.ask_family(0);
    }

    fn ask_family(&mut self, asked: usize) {
        let Some(Opening { file, is_text, kernel, .. }) = &self.opening else { return };
        if asked == CATALOG.families.len() {
            return self
                .finish_opening(Opened::unrecognised(&self.link.target, &file.bytes, *is_text).map_err(str::to_owned));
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
        let Some(Opening { file, includes, .. }) = self.opening.take() else { return };
        self.progress = None;
        match opened {
            Ok(opened) => {
                let mut link = self.link.clone();
                link.adopt(opened, &file.name, &file.bytes);
                includes.into_iter().for_each(|file| link.add_file(file.name, file.bytes));
                self.navigate(|app| app.load(link, None));
            }
            Err(cause) => self.notice = Some(format!("{} could not be opened: {cause}.", file.name)),
        }
    }
}
