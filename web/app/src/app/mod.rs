//! The page's state, and how each message changes it.

mod building;
mod documents;

use crate::bridge::Event;
use crate::catalog::CATALOG;
use crate::drafts::Draft;
use crate::editor::Editor;
use crate::files::{self, Picked};
use crate::focus::{Shown, Spot};
use crate::workers::Workers;
use building::Build;
use documents::Opening;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response, View};
use opscope_model::{Explanation, Language};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, KeyboardEvent};
use yew::prelude::*;

pub enum Message {
    Editor(Event),
    Worker(usize, Response),
    /// Changes a setting, and builds again.
    Set(Box<dyn FnOnce(&mut Link)>),
    Select(usize),
    Pointer(Option<Spot>),
    Focus(Option<Spot>),
    Flip(Spot),
    Reveal([usize; 2]),
    Undo,
    Redo,
    EditAsAssembly,
    Example(usize),
    Draft(String),
    ReadFile(web_sys::File),
    FileRead(Result<Picked, String>),
    OpenText,
    Kernel(String),
    Export(String),
    CopyLink,
    Copied(Option<bool>),
    HashChanged,
    Persist,
    Resized,
}

impl Message {
    pub fn set(change: impl FnOnce(&mut Link) + 'static) -> Message {
        Message::Set(Box::new(change))
    }
}

pub struct App {
    pub link: Link,
    pub view: Rc<View>,
    pub selected: Option<usize>,
    pub shown: Option<Shown>,
    /// A message about something other than the text, until the next change.
    pub notice: Option<String>,
    pub was_copied: bool,
    pub is_link_long: bool,
    pub drafts: Vec<Draft>,
    pub editor_parent: NodeRef,

    editor: Option<Editor>,
    workers: Workers,
    build: Build,
    explanations: BTreeMap<usize, Option<Rc<Explanation>>>,
    pointer: Option<Spot>,
    focus: Option<Spot>,
    /// The key under which this text is saved, and whether it has changed since it was loaded.
    draft: Option<String>,
    is_edited: bool,
    opening: Option<Opening>,
    reading: files::Reading,
    persisting: Option<Timeout>,
    _listeners: [EventListener; 6],
}

impl App {
    fn ask(&mut self, request: Request) {
        self.workers.send(CATALOG.family(&self.link.target), request);
    }

    fn with_editor(&self, act: impl FnOnce(&Editor)) {
        if let Some(editor) = &self.editor {
            act(editor);
        }
    }

    fn edited(&mut self, context: &Context<Self>) {
        (self.is_edited, self.notice) = (true, None);
        self.rebuild();
        self.persist_soon(context);
    }

    fn on_editor(&mut self, context: &Context<Self>, event: Event) -> bool {
        match event {
            Event::Typed(text) => {
                self.link.text = text;
                self.edited(context);
                false
            }
            Event::Caret(units) => {
                self.build.caret = Some(units);
                self.follow_caret(context)
            }
            Event::Pointer(units) => {
                let offset = units.zip(self.editor.as_ref()).map(|(units, editor)| editor.offsets.to_bytes(units));
                let spot = offset
                    .filter(|_| self.view.disassembly.is_none())
                    .and_then(|offset| Spot::in_source(&self.view, offset));
                std::mem::replace(&mut self.pointer, spot) != spot
            }
        }
    }

    fn on_response(&mut self, context: &Context<Self>, family: usize, response: Response) {
        match response {
            Response::Built(view) => self.on_built(context, *view),
            Response::Explained { row, explanation } if self.build.is_current() => {
                self.explanations.insert(row, Some(Rc::new(*explanation)));
            }
            Response::Edit(edit) => self.on_flipped(Some(&edit)),
            Response::Opened(opened) => self.on_opened(*opened),
            Response::Unrecognised => self.ask_next_family(context, family),
            Response::File { format, bytes } => files::download(&self.download_name(&format), &bytes),
            Response::Refused(cause) => {
                let file = self.opening.take().map(|opening| opening.file.name);
                self.notice = Some(file.map_or(cause.clone(), |name| format!("{name} could not be opened: {cause}.")));
                self.on_flipped(None);
            }
            Response::Explained { .. } => {}
        }
    }
}

fn listeners(context: &Context<App>) -> [EventListener; 6] {
    let on = |name: &'static str, message: fn(&web_sys::Event) -> Option<Message>| {
        let send = context.link().batch_callback(move |event: web_sys::Event| message(&event));
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
            send.emit(event.clone())
        })
    };
    [
        on("hashchange", |_| Some(Message::HashChanged)),
        on("resize", |_| Some(Message::Resized)),
        on("pagehide", |_| Some(Message::Persist)),
        on("dragover", |event| {
            event.prevent_default();
            None
        }),
        on("drop", |event| {
            let file = event.dyn_ref::<DragEvent>()?.data_transfer()?.files()?.get(0)?;
            event.prevent_default();
            Some(Message::ReadFile(file))
        }),
        on("keydown", |event| history_key(event.dyn_ref()?)),
    ]
}

/// Undo works from anywhere, so that it can take back a click on a bit.
fn history_key(event: &KeyboardEvent) -> Option<Message> {
    let has_own_history = event
        .target_dyn_into::<Element>()
        .is_some_and(|target| matches!(target.closest("input, .cm-editor"), Ok(Some(_))));
    let message = match event.key().to_lowercase().as_str() {
        _ if has_own_history || !(event.ctrl_key() || event.meta_key()) => return None,
        "z" if !event.shift_key() => Message::Undo,
        "z" | "y" => Message::Redo,
        _ => return None,
    };
    event.prevent_default();
    Some(message)
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let mut app = App {
            link: Link::default(),
            view: Rc::default(),
            selected: None,
            shown: None,
            notice: None,
            was_copied: false,
            is_link_long: false,
            drafts: Vec::new(),
            editor_parent: NodeRef::default(),
            editor: None,
            workers: Workers::new(context.link().callback(|(family, response)| Message::Worker(family, response))),
            build: Build::default(),
            explanations: BTreeMap::new(),
            pointer: None,
            focus: None,
            draft: None,
            is_edited: false,
            opening: None,
            reading: files::Reading::default(),
            persisting: None,
            _listeners: listeners(context),
        };
        app.start();
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Editor(event) => {
                if !self.on_editor(context, event) {
                    return false;
                }
            }
            Message::Worker(family, response) => self.on_response(context, family, response),
            Message::Set(change) => {
                change(&mut self.link);
                self.rebuild();
                self.persist_soon(context);
            }
            Message::Select(row) => {
                self.select(context, Some(row));
                self.reveal_selection();
            }
            Message::Pointer(spot) => self.pointer = spot,
            Message::Focus(spot) => (self.focus, self.pointer) = (spot, self.pointer.filter(|_| spot.is_none())),
            Message::Flip(spot) => self.flip(context, spot),
            Message::Reveal(span) => self.with_editor(|editor| editor.reveal(span, true)),
            Message::Undo => self.with_editor(|editor| editor.inner.undo()),
            Message::Redo => self.with_editor(|editor| editor.inner.redo()),
            Message::EditAsAssembly => {
                let (text, language) = (self.view.disassembly.clone().unwrap_or_default(), Some(Language::Assembly));
                self.replace_text(Link {
                    text,
                    language,
                    window: Default::default(),
                    reading: Default::default(),
                    ..self.link.clone()
                });
                self.edited(context);
            }
            Message::Example(index) => self.load_example(index),
            Message::Draft(key) => self.load_draft(&key),
            Message::ReadFile(file) => {
                self.reading = files::read(file.into(), context.link().callback(Message::FileRead))
            }
            Message::FileRead(Ok(file)) => self.open(file, None),
            Message::FileRead(Err(cause)) => self.notice = Some(cause),
            Message::OpenText => self.open(
                Picked { name: "pasted".to_owned(), bytes: self.link.text.clone().into_bytes(), is_text: true },
                None,
            ),
            Message::Kernel(name) => self.open_kernel(name),
            Message::Export(format) => self.ask(Request::Export { format }),
            Message::CopyLink => self.copy_link(context),
            Message::Copied(result) => self.on_copied(context, result),
            Message::HashChanged => drop(self.load_url()),
            Message::Persist => self.persist(),
            Message::Resized => {}
        }
        self.update_shown();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        crate::render::page(self, context.link())
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if let Some(parent) = self.editor_parent.cast::<Element>().filter(|_| is_first) {
            self.editor = Some(Editor::new(&parent, &self.link.text, context.link().callback(Message::Editor)));
        }
        if let Some(editor) = self.editor.as_ref().filter(|_| self.build.is_current()) {
            let is_source = self.view.disassembly.is_none();
            let selected = self.selected.and_then(|row| self.view.assembly.rows.get(row)?.span);
            editor.light(selected.filter(|_| is_source), self.shown.as_ref().filter(|_| is_source));
        }
        crate::panes::reveal_lit_field();
    }
}
