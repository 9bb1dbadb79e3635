//! The playground's state, and how each message changes it.

mod building;
mod documents;
mod exploring;
pub mod exporting;
mod opening;
mod window_events;

use crate::bridge::{Event, to_js};
use crate::drafts::Draft;
use crate::editor::Editor;
use crate::focus::{Shown, Spot};
use building::Build;
use documents::Document;
pub use exploring::Exploring;
use exporting::Destination;
use gloo::events::EventListener;
use opening::Opening;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response, View};
use opscope_model::{Explanation, Language};
use opscope_ui::catalog::CATALOG;
use opscope_ui::{files, workers};
use std::rc::Rc;
use web_sys::Element;
use yew::html::Scope;
use yew::prelude::*;

pub enum Message {
    Editor(Event),
    /// Goes on with what waited for a worker, a file or a timer.
    Resume(Box<dyn FnOnce(&mut App)>),
    /// Changes a setting, and builds again.
    Set(Box<dyn FnOnce(&mut Link)>),
    Select(usize),
    GoTo(String),
    Pointer(Option<Spot>),
    Focus(Option<Spot>),
    Flip(Spot),
    /// Starts or ends the editing of a field.
    EditField(Option<Spot>),
    SetField(Spot, String),
    Pin,
    Reveal([usize; 2]),
    Undo,
    Redo,
    EditAsAssembly,
    Example(usize),
    Draft(String),
    ReadFile(gloo::file::File),
    OpenText,
    Kernel(String),
    Export(Destination, String),
    HashChanged,
    Leaving,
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
    /// What has just been copied.
    pub copied: Option<String>,
    pub is_link_long: bool,
    pub drafts: Vec<Draft>,
    pub editor_parent: NodeRef,
    pub exploring: Exploring,

    scope: Scope<App>,
    editor: Option<Editor>,
    build: Build,
    /// The rows whose explanations have been asked for, and the answers so far.
    explanations: Vec<(usize, Option<Rc<Explanation>>)>,
    pointer: Option<Spot>,
    focus: Option<Spot>,
    document: Document,
    opening: Option<Opening>,
    reading: files::Reading,
    _listeners: Vec<EventListener>,
}

impl App {
    /// A callback that goes on with `then`.
    fn later<T: 'static>(&self, then: impl Fn(&mut App, T) + 'static) -> Callback<T> {
        let then = Rc::new(then);
        self.scope.callback(move |value| {
            let then = Rc::clone(&then);
            Message::Resume(Box::new(move |app| then(app, value)))
        })
    }

    fn ask(&self, request: Request, then: impl Fn(&mut App, Response) + 'static) {
        workers::ask(CATALOG.family(&self.link.target), request, self.later(then));
    }

    fn with_editor(&self, act: impl FnOnce(&Editor)) {
        if let Some(editor) = &self.editor {
            act(editor);
        }
    }

    fn edited(&mut self) {
        (self.document.is_edited, self.notice) = (true, None);
        self.rebuild();
        self.persist_soon();
    }

    /// Returns whether anything that is drawn has changed.
    fn on_editor(&mut self, event: Event) -> bool {
        match event {
            Event::Typed(text) => {
                (self.link.text, self.build.was_typed) = (text, true);
                self.edited();
                false
            }
            Event::Caret(units) => {
                self.build.caret = Some(units);
                self.follow_caret()
            }
            Event::Completing(line) => {
                self.ask(Request::Words { line }, |app, response| {
                    let is_assembly = app.view.language == Language::Assembly;
                    let words = match response {
                        Response::Words(words) if is_assembly => words.completions,
                        _ => Vec::new(),
                    };
                    app.with_editor(|editor| editor.inner.offer(to_js(&words)));
                });
                false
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
            copied: None,
            is_link_long: false,
            drafts: Vec::new(),
            editor_parent: NodeRef::default(),
            exploring: Exploring::default(),
            scope: context.link().clone(),
            editor: None,
            build: Build::default(),
            explanations: Vec::new(),
            pointer: None,
            focus: None,
            document: Document::default(),
            opening: None,
            reading: files::Reading::default(),
            _listeners: window_events::listen(context.link()),
        };
        let restarted = "The assembler stopped answering and was started again. Your text is unchanged.";
        workers::on_restart(app.later(|app, ()| app.notice = Some(restarted.to_owned())));
        app.start();
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Editor(event) => {
                if !self.on_editor(event) {
                    return false;
                }
            }
            Message::Resume(then) => then(self),
            Message::Set(change) => {
                change(&mut self.link);
                self.rebuild();
                self.persist_soon();
            }
            Message::Select(row) => self.go_to_row(row),
            Message::GoTo(place) => self.go_to(place.trim()),
            Message::Pointer(spot) => self.pointer = spot,
            Message::Focus(spot) => (self.focus, self.pointer) = (spot, self.pointer.filter(|_| spot.is_none())),
            Message::Flip(spot) => self.change_bits(spot.row, Request::Flip { row: spot.row, bit: spot.bit }),
            Message::EditField(spot) => self.exploring.editing = spot,
            Message::SetField(spot, typed) => self.set_field(spot, typed),
            Message::Pin => self.pin(),
            Message::Reveal(span) => self.with_editor(|editor| editor.reveal(span, true)),
            Message::Undo => self.with_editor(|editor| editor.inner.undo()),
            Message::Redo => self.with_editor(|editor| editor.inner.redo()),
            Message::EditAsAssembly => self.edit_as_assembly(),
            Message::Example(index) => self.navigate(|app| app.load_example(index)),
            Message::Draft(key) => self.navigate(|app| app.load_draft(&key)),
            Message::ReadFile(file) => self.read_file(file),
            Message::OpenText => self.open_text(),
            Message::Kernel(name) => self.open_kernel(name),
            Message::Export(destination, format) => self.export(destination, format),
            Message::HashChanged => self.follow_url(),
            Message::Leaving => self.persist(),
            Message::Resized => {}
        }
        self.update_shown();
        self.update_exploring();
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
