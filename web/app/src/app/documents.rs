//! Where the text comes from and where it is kept: links, drafts, examples and files.

use super::{App, Message};
use crate::catalog::CATALOG;
use crate::files::Picked;
use crate::{bridge, drafts};
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use opscope_model::link::{LONG_LINK, Link};
use opscope_model::playground::{Opened, Request};
use opscope_model::wording::quoted;
use opscope_model::{Language, Reading};
use wasm_bindgen::prelude::*;
use yew::Context;

/// Up to this size, the URL and the draft are written at every change. Past it, they wait for a pause.
const SMALL_TEXT: usize = 20_000;
const PAUSE_MILLISECONDS: u32 = 300;
const COPIED_MILLISECONDS: u32 = 2000;

/// A file that the workers are being asked about, one after another.
pub struct Opening {
    pub file: Picked,
    kernel: Option<String>,
    families_asked: usize,
}

impl App {
    pub(super) fn start(&mut self) {
        if self.load_url() {
            return;
        }
        let notice = self.notice.take();
        match drafts::all().first() {
            Some(draft) => self.load_draft(&draft.key),
            None => self.load_example(0),
        }
        self.notice = notice;
    }

    /// Returns whether the URL held a link that could be opened.
    pub(super) fn load_url(&mut self) -> bool {
        let fragment = window().location().hash().unwrap_or_default();
        let cause = match Link::from_fragment(&fragment) {
            _ if fragment.is_empty() => return false,
            Ok(link) if CATALOG.level(&link.target).is_none() => {
                format!("{} is not a supported target", quoted(&link.target))
            }
            Ok(link) => {
                let is_same = |draft: &drafts::Draft| draft.link.text == link.text && draft.link.files == link.files;
                let draft = drafts::all().into_iter().find(is_same).map(|draft| draft.key);
                self.load(link, draft);
                return true;
            }
            Err(error) => error.to_string(),
        };
        self.notice = Some(format!("This link is damaged and was not opened: {cause}. Your own work is untouched."));
        false
    }

    pub(super) fn load_example(&mut self, index: usize) {
        if let Some(example) = CATALOG.examples().nth(index) {
            self.load(example.link(), None);
            self.build.wanted = example.select.as_deref();
        }
    }

    pub(super) fn load_draft(&mut self, key: &str) {
        if let Some(draft) = drafts::all().into_iter().find(|draft| draft.key == key) {
            self.load(draft.link, Some(draft.key));
        }
    }

    fn load(&mut self, link: Link, draft: Option<String>) {
        self.save_draft(&self.recorded().to_fragment());
        (self.draft, self.is_edited, self.notice) = (draft, false, None);
        self.drafts = drafts::all();
        self.drafts.retain(|other| Some(&other.key) != self.draft.as_ref());
        self.replace_text(link);
        self.rebuild();
    }

    pub(super) fn replace_text(&mut self, mut link: Link) {
        // The editor has one kind of line end, and offsets must agree with it.
        link.text = link.text.replace("\r\n", "\n").replace('\r', "\n");
        self.with_editor(|editor| editor.inner.load(&link.text));
        (self.link, self.pointer, self.focus) = (link, None, None);
        (self.build.is_fresh, self.build.caret) = (true, None);
    }

    /// The state with nothing left to detection.
    fn recorded(&self) -> Link {
        let language = self.link.language.unwrap_or(self.view.language);
        let reading = match self.link.reading {
            _ if language != Language::Hex => Reading::Auto,
            Reading::Auto => self.view.reading,
            chosen => chosen,
        };
        let default_dialect = || CATALOG.level(&self.link.target)?.dialects.first().cloned();
        Link {
            language: Some(language),
            reading,
            dialect: self.link.dialect.clone().or_else(default_dialect),
            ..self.link.clone()
        }
    }

    pub(super) fn persist_soon(&mut self, context: &Context<Self>) {
        if self.link.text.len() + self.link.files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() <= SMALL_TEXT {
            self.persist();
        }
        // Browsers drop URL changes that come too fast, so the last one is always made again.
        let link = context.link().clone();
        self.persisting = Some(Timeout::new(PAUSE_MILLISECONDS, move || link.send_message(Message::Persist)));
    }

    pub(super) fn persist(&mut self) {
        let fragment = self.recorded().to_fragment();
        self.is_link_long = fragment.len() > LONG_LINK;
        self.save_draft(&fragment);
        if history().replace_state_with_url(&JsValue::NULL, "", Some(&format!("#{fragment}"))).is_err() {
            self.is_link_long = true;
        }
    }

    fn save_draft(&mut self, fragment: &str) {
        // Clearing the editor does not wipe out the draft.
        if self.is_edited && !self.link.text.trim().is_empty() {
            match drafts::save(fragment, self.draft.as_deref()) {
                Some(key) => self.draft = Some(key),
                None => {
                    self.notice =
                        Some("The browser has no room for this draft. Keep the link, or a copy of the text.".to_owned())
                }
            }
        }
    }

    pub(super) fn copy_link(&mut self, context: &Context<Self>) {
        self.persist();
        let page = window().location().href().unwrap_or_default();
        let url = format!("{}#{}", page.split('#').next().unwrap_or(""), self.recorded().to_fragment());
        let link = context.link().clone();
        bridge::copy_text(
            &url,
            Closure::once_into_js(move |done: bool| link.send_message(Message::Copied(Some(done)))),
        );
    }

    /// `None` ends the confirmation.
    pub(super) fn on_copied(&mut self, context: &Context<Self>, succeeded: Option<bool>) {
        self.was_copied = succeeded == Some(true);
        if self.was_copied {
            let link = context.link().clone();
            Timeout::new(COPIED_MILLISECONDS, move || link.send_message(Message::Copied(None))).forget();
        } else if succeeded.is_some() {
            self.notice = Some("The browser would not copy the link. It is in the address bar.".to_owned());
        }
    }

    pub(super) fn open(&mut self, file: Picked, kernel: Option<String>) {
        self.opening = Some(Opening { file, kernel, families_asked: 0 });
        self.ask_family(CATALOG.family(&self.link.target));
    }

    pub(super) fn open_kernel(&mut self, kernel: String) {
        let file =
            |name: &String| Some(Picked { name: name.clone(), bytes: self.link.file(name)?.to_vec(), is_text: false });
        if let Some(file) = self.link.container.as_ref().and_then(file) {
            self.open(file, Some(kernel).filter(|name| !name.is_empty()));
        }
    }

    fn ask_family(&mut self, family: usize) {
        if let Some(Opening { file, kernel, families_asked }) = &mut self.opening {
            *families_asked += 1;
            self.workers.send(
                family,
                Request::Open { target: self.link.target.clone(), bytes: file.bytes.clone(), kernel: kernel.clone() },
            );
        }
    }

    pub(super) fn ask_next_family(&mut self, context: &Context<Self>, last: usize) {
        let Some(Opening { file, families_asked, .. }) = &self.opening else { return };
        if *families_asked < CATALOG.families.len() {
            return self.ask_family((last + 1) % CATALOG.families.len());
        }
        match Opened::unrecognised(&self.link.target, &file.bytes, file.is_text) {
            Ok(opened) => self.on_opened(opened),
            Err(cause) => {
                self.on_response(context, last, opscope_model::playground::Response::Refused(cause.to_owned()))
            }
        }
    }

    pub(super) fn on_opened(&mut self, opened: Opened) {
        if let Some(Opening { file, .. }) = self.opening.take() {
            let mut link = self.link.clone();
            link.adopt(opened, &file.name, &file.bytes);
            self.load(link, None);
            self.persist();
        }
    }

    pub(super) fn download_name(&self, format: &str) -> String {
        let stem =
            self.link.container.as_deref().and_then(|name| name.split('.').next()).filter(|stem| !stem.is_empty());
        format!("{}.{}", stem.unwrap_or("code"), if format == "raw" { "bin" } else { format })
    }
}
