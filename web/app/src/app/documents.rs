//! Where the text is kept: the URL, the browser's history and drafts.

use super::App;
use crate::drafts;
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use opscope_model::link::{LONG_LINK, Link};
use opscope_model::playground::{Request, Response};
use opscope_model::wording::quoted;
use opscope_model::{Language, Reading};
use opscope_ui::catalog::CATALOG;
use opscope_ui::workers;
use wasm_bindgen::JsValue;

/// Up to this size, the URL and the draft are written at every change. Past it, they wait for a pause.
const SMALL_STATE: usize = 4000;
/// Past this size, browsers keep neither a URL nor a draft.
const LARGEST_STATE: usize = 8_000_000;
/// Past this one, an opened container is left out of both.
const LARGEST_WITH_CONTAINER: usize = 2_000_000;
const PAUSE_MILLISECONDS: u32 = 300;

#[derive(Default)]
pub struct Document {
    /// The key under which the text is saved.
    draft: Option<String>,
    /// Whether the text has changed since it was loaded. Only then is it a draft.
    pub is_edited: bool,
    /// The URL's fragment as this page last saw it. Any other is a navigation that is still to be followed.
    fragment: String,
    /// The slow part of a long fragment, until the text or the files change.
    body: Option<String>,
    /// How often they have changed.
    version: u32,
    timer: Option<Timeout>,
}

impl Document {
    pub fn forget_body(&mut self) {
        (self.body, self.version) = (None, self.version + 1);
    }
}

fn current_fragment() -> String {
    window().location().hash().unwrap_or_default()
}

impl App {
    pub(super) fn start(&mut self) {
        if !opscope_ui::is_study_shown() && self.load_url() {
            return;
        }
        let notice = self.notice.take();
        match drafts::all().first() {
            Some(draft) => self.load_draft(&draft.key),
            None => self.load_example(0),
        }
        self.notice = notice;
    }

    pub(super) fn follow_url(&mut self) {
        // Coming back from a study page, the state is still here.
        if current_fragment() != self.document.fragment {
            self.load_url();
        }
        self.persist_soon();
    }

    /// Returns whether the URL held a link that could be opened.
    fn load_url(&mut self) -> bool {
        self.document.fragment = current_fragment();
        let cause = match Link::from_fragment(&self.document.fragment) {
            _ if self.document.fragment.is_empty() => return false,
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

    /// Loads something else as a new entry of the history, so that Back returns to this.
    pub(super) fn navigate(&mut self, load: impl FnOnce(&mut App)) {
        self.persist_now();
        // If the browser refuses, the new state takes this one's entry.
        drop(history().push_state(&JsValue::NULL, ""));
        load(self);
        self.persist_soon();
    }

    pub(super) fn open_example(&mut self, index: usize) {
        self.with_part("texts", move |app| app.navigate(|app| app.load_example(index)));
    }

    fn load_example(&mut self, index: usize) {
        if let Some(example) = CATALOG.examples().nth(index) {
            self.load(Link { pin: self.link.pin.clone(), ..example.link() }, None);
            self.build.wanted = example.select.as_deref();
        }
    }

    pub(super) fn load_draft(&mut self, key: &str) {
        if let Some(draft) = drafts::all().into_iter().find(|draft| draft.key == key) {
            self.load(draft.link, Some(draft.key));
        }
    }

    pub(super) fn load(&mut self, link: Link, draft: Option<String>) {
        if let Some(fragment) = self.document.is_edited.then(|| self.fragment()).flatten() {
            self.save_draft(&fragment);
        }
        (self.document.draft, self.document.is_edited, self.notice) = (draft, false, None);
        self.drafts = drafts::all();
        self.drafts.retain(|other| Some(&other.key) != self.document.draft.as_ref());
        self.replace_text(link);
        self.rebuild();
    }

    fn replace_text(&mut self, mut link: Link) {
        // The editor has one kind of line end, and offsets must agree with it.
        if link.text.contains('\r') {
            link.text = link.text.replace("\r\n", "\n").replace('\r', "\n");
        }
        self.with_editor(|editor| editor.inner.load(&link.text));
        (self.link, self.pointer, self.focus) = (link, None, None);
        (self.build.is_fresh, self.build.is_text_old, self.build.caret) = (true, false, None);
        self.kernel.results = Default::default();
        self.kernel.run = None;
    }

    pub(super) fn edit_as_assembly(&mut self) {
        let (text, language) = (self.view.disassembly.clone().unwrap_or_default(), Some(Language::Assembly));
        let link = Link { text, language, window: Default::default(), reading: Reading::Auto, ..self.link.clone() };
        if self.view.language.is_kernel() {
            // The code does not lead back to the kernel, so that keeps its draft and its place in the history.
            return self.navigate(|app| app.load(link, None));
        }
        self.replace_text(link);
        self.edited();
    }

    /// The state with nothing left to detection.
    pub fn recorded(&self) -> Link {
        let language = self.link.language.unwrap_or(self.view.language);
        let reading = match self.link.reading {
            _ if language != Language::Hex => Reading::Auto,
            Reading::Auto => self.view.reading,
            chosen => chosen,
        };
        let dialect = self.link.dialect.clone().or_else(|| CATALOG.level(&self.link.target)?.dialects.first().cloned());
        let mut link = Link { language: Some(language), reading, dialect, ..self.link.clone() };
        if link.size() > LARGEST_WITH_CONTAINER {
            link.close_container();
        }
        link
    }

    /// `None` if the state is too large to keep.
    pub(super) fn fragment(&mut self) -> Option<String> {
        self.pull_text();
        let link = (self.link.text.len() <= LARGEST_STATE).then(|| self.recorded())?;
        if link.size() <= SMALL_STATE {
            return Some(link.to_fragment());
        }
        let fits = link.size() <= LARGEST_STATE;
        fits.then(|| link.fragment_with(self.document.body.get_or_insert_with(|| link.body())))
    }

    pub(super) fn persist_soon(&mut self) {
        if self.link.size() <= SMALL_STATE && !self.build.is_text_old {
            self.persist_now();
        }
        // Browsers drop URL changes that come too fast, so the last one is always made again.
        let persist = self.later_if(|app, ()| app.persist_aside());
        self.document.timer = Some(Timeout::new(PAUSE_MILLISECONDS, move || persist.emit(())));
    }

    /// Has a worker pack a long text. Returns whether the status has changed.
    fn persist_aside(&mut self) -> bool {
        self.pull_text();
        let is_slow = self.link.size() > SMALL_STATE && self.link.text.len() <= LARGEST_STATE;
        if self.document.body.is_some() || !is_slow {
            let before = (self.link_note, self.notice.is_some());
            self.persist_now();
            return before != (self.link_note, self.notice.is_some());
        }
        let version = self.document.version;
        let then = self.later_if(move |app, response| {
            let is_current = app.document.version == version;
            if let Response::Text(body) = response {
                app.document.body = app.document.body.take().or(is_current.then_some(body));
            }
            is_current.then(|| app.persist_now()).is_some()
        });
        workers::ask_aside(Request::Pack(Box::new(self.recorded())), then);
        false
    }

    pub(super) fn persist_now(&mut self) {
        let fragment = self.fragment();
        self.link_note = match &fragment {
            None => Some("this is too large for a link or a draft, so download what you want to keep"),
            Some(_) if self.link.container.is_some() && self.link.size() > LARGEST_WITH_CONTAINER => {
                Some("the opened file is too large for a link or a draft, which keep only the text")
            }
            Some(fragment) if fragment.len() > LONG_LINK => {
                Some("the link is over 8000 characters, and some programs will cut it")
            }
            Some(_) => None,
        };
        fragment.iter().for_each(|fragment| self.save_draft(fragment));
        let fragment = format!("#{}", fragment.unwrap_or_default());
        if let Some(storage) = window().session_storage().ok().flatten().filter(|_| !self.link.embed) {
            // Only the way back from the study pages depends on this.
            drop(storage.set_item("opscope.playground", &fragment));
        }
        if current_fragment() == self.document.fragment {
            drop(history().replace_state_with_url(&JsValue::NULL, "", Some(&fragment)));
            self.document.fragment = current_fragment();
        }
    }

    fn save_draft(&mut self, fragment: &str) {
        // Clearing the editor does not wipe out the draft.
        if self.document.is_edited && !self.link.embed && !self.link.text.trim().is_empty() {
            let no_room = "The browser has no room for this draft. Keep the link, or a copy of the text.";
            match drafts::save(fragment, self.document.draft.as_deref()) {
                Some(key) => self.document.draft = Some(key),
                None => self.notice = Some(no_room.to_owned()),
            }
        }
    }
}
