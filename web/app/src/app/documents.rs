//! Where the text is kept: the URL, the browser's history and drafts.

use super::App;
use crate::drafts;
use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use opscope_model::link::{LONG_LINK, Link};
use opscope_model::wording::quoted;
use opscope_model::{Language, Reading};
use opscope_ui::catalog::CATALOG;
use wasm_bindgen::JsValue;

/// Up to this size, the URL and the draft are written at every change. Past it, they wait for a pause.
const SMALL_STATE: usize = 20_000;
const PAUSE_MILLISECONDS: u32 = 300;

#[derive(Default)]
pub struct Document {
    /// The key under which the text is saved.
    draft: Option<String>,
    /// Whether the text has changed since it was loaded. Only then is it a draft.
    pub is_edited: bool,
    /// The URL's fragment as this page last saw it. Any other is a navigation that is still to be followed.
    fragment: String,
    timer: Option<Timeout>,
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
        self.persist();
        // If the browser refuses, the new state takes this one's entry.
        drop(history().push_state(&JsValue::NULL, ""));
        load(self);
        self.persist();
    }

    pub(super) fn load_example(&mut self, index: usize) {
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
        self.save_draft(&self.recorded().to_fragment());
        (self.document.draft, self.document.is_edited, self.notice) = (draft, false, None);
        self.drafts = drafts::all();
        self.drafts.retain(|other| Some(&other.key) != self.document.draft.as_ref());
        self.replace_text(link);
        self.rebuild();
    }

    fn replace_text(&mut self, mut link: Link) {
        // The editor has one kind of line end, and offsets must agree with it.
        link.text = link.text.replace("\r\n", "\n").replace('\r', "\n");
        self.with_editor(|editor| editor.inner.load(&link.text));
        (self.link, self.pointer, self.focus) = (link, None, None);
        (self.build.is_fresh, self.build.caret) = (true, None);
    }

    pub(super) fn edit_as_assembly(&mut self) {
        let (text, language) = (self.view.disassembly.clone().unwrap_or_default(), Some(Language::Assembly));
        self.replace_text(Link {
            text,
            language,
            window: Default::default(),
            reading: Reading::Auto,
            ..self.link.clone()
        });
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
        Link { language: Some(language), reading, dialect, ..self.link.clone() }
    }

    pub(super) fn persist_soon(&mut self) {
        if self.link.text.len() + self.link.files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() <= SMALL_STATE {
            self.persist();
        }
        // Browsers drop URL changes that come too fast, so the last one is always made again.
        let persist = self.later(|app, ()| app.persist());
        self.document.timer = Some(Timeout::new(PAUSE_MILLISECONDS, move || persist.emit(())));
    }

    pub(super) fn persist(&mut self) {
        let fragment = format!("#{}", self.recorded().to_fragment());
        self.is_link_long = fragment.len() > LONG_LINK;
        self.save_draft(&fragment[1..]);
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
