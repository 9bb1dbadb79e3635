//! The playground's state, and how each message changes it.

mod building;
mod documents;
mod exploring;
pub mod exporting;
mod kernel;
mod opening;
mod scrolling;
mod window_events;

use crate::bridge::{Event, load_part, to_js};
use crate::drafts::Draft;
use crate::editor::{Editor, places_in_editor};
use crate::focus::{Aim, Shown, Spot};
use crate::listing::Listing;
use building::Build;
use documents::Document;
pub use exploring::Exploring;
use exporting::Destination;
use gloo::events::EventListener;
pub use kernel::Kernel;
use opening::Opening;
use opscope_model::link::Link;
use opscope_model::playground::{Colours, Request, Response, Survey};
use opscope_model::{Explanation, Language};
use opscope_ui::catalog::CATALOG;
use opscope_ui::{files, workers};
use scrolling::Scrolling;
use std::ops::Range;
use std::rc::Rc;
use wasm_bindgen::closure::Closure;
use web_sys::Element;
use yew::html::Scope;
use yew::prelude::*;

pub enum Message {
    Editor(Event),
    /// Goes on with what waited for a worker, a file or a timer.
    /// It returns whether anything that is drawn has changed.
    Resume(Box<dyn FnOnce(&mut App) -> bool>),
    /// Changes a setting, and builds again.
    Set(Box<dyn FnOnce(&mut Link)>),
    /// Changes a setting that needs no new build.
    Adjust(Box<dyn FnOnce(&mut Link)>),
    Language(Language),
    Select(usize),
    /// A line of a kernel's source.
    SelectLine(usize),
    Step(usize),
    /// The lines of the machine code, or of the disassembly, that are now drawn.
    HexMoved(Range<usize>),
    TextMoved(Range<usize>),
    GoTo(String),
    Pointer(Option<Spot>),
    Focus(Option<Spot>),
    Flip(Spot),
    /// Starts or ends the editing of a field.
    EditField(Option<Spot>),
    SetField(Spot, String),
    Pin,
    /// Selects the place of the problem with this index, or one of the places that it was expanded from.
    Reveal(usize, Option<usize>),
    Undo,
    Redo,
    EditAsAssembly,
    Example(usize),
    Draft(String),
    OpenFiles(Vec<gloo::file::File>),
    /// Makes files available to `.include` and `.incbin`.
    AddFiles(Vec<gloo::file::File>),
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

    pub fn adjust(change: impl FnOnce(&mut Link) + 'static) -> Message {
        Message::Adjust(Box::new(change))
    }
}

pub struct App {
    /// Its text lags behind the editor's until [`App::pull_text`].
    pub link: Link,
    pub view: Rc<Listing>,
    pub colours: Rc<Colours>,
    pub survey: Rc<Survey>,
    pub kernel: Kernel,
    /// How many of the steps of opening a large input are done, and what is happening now.
    pub progress: Option<(u8, String)>,
    pub selected: Option<usize>,
    pub shown: Option<Shown>,
    /// A message about something other than the text, until the next change.
    pub notice: Option<String>,
    /// What has just been copied.
    pub copied: Option<String>,
    /// What the status line says of the link.
    pub link_note: Option<&'static str>,
    pub drafts: Vec<Draft>,
    pub editor_parent: NodeRef,
    pub exploring: Exploring,

    scope: Scope<App>,
    editor: Option<Editor>,
    build: Build,
    scrolling: Scrolling,
    /// The rows whose explanations have been asked for, and the answers so far.
    explanations: Vec<(usize, Option<Rc<Explanation>>)>,
    pointer: Option<Spot>,
    focus: Option<Spot>,
    document: Document,
    opening: Option<Opening>,
    reading: files::Reading,
    _listeners: Vec<EventListener>,
}

type Continuation<T> = Rc<dyn Fn(&mut App, T) -> bool>;

impl App {
    /// A callback that goes on with `then`.
    fn later<T: 'static>(&self, then: impl Fn(&mut App, T) + 'static) -> Callback<T> {
        self.later_if(move |app, value| {
            then(app, value);
            true
        })
    }

    /// As [`App::later`], where `then` returns whether to draw again.
    fn later_if<T: 'static>(&self, then: impl Fn(&mut App, T) -> bool + 'static) -> Callback<T> {
        self.resume(Rc::new(then))
    }

    /// Not generic over the closure, which would copy it for each caller.
    fn resume<T: 'static>(&self, then: Continuation<T>) -> Callback<T> {
        self.scope.callback(move |value| {
            let then = Rc::clone(&then);
            Message::Resume(Box::new(move |app| then(app, value)))
        })
    }

    fn ask(&self, request: Request, then: impl Fn(&mut App, Response) + 'static) {
        workers::ask(CATALOG.family(&self.link.target), request, self.later(then));
    }

    /// Asks about the present build. The response is dropped if another build has started by then.
    fn ask_of_build(&self, request: Request, then: impl Fn(&mut App, Response) + 'static) {
        let number = self.build.number;
        let then =
            self.later_if(move |app, response| (app.build.number == number).then(|| then(app, response)).is_some());
        workers::ask(CATALOG.family(&self.link.target), request, then);
    }

    /// Goes on once a part of the app has been fetched.
    fn with_part(&self, name: &str, then: impl Fn(&mut App) + 'static) {
        let done = self.later(move |app, succeeded: bool| match succeeded {
            true => then(app),
            false => app.notice = Some("A part of the page could not be fetched. Reload it to try again.".to_owned()),
        });
        load_part(name, Closure::once_into_js(move |succeeded| done.emit(succeeded)));
    }

    /// Fetches the text only when it is needed, since a long one takes a while to copy.
    fn pull_text(&mut self) {
        if let Some(editor) = self.editor.as_ref().filter(|_| std::mem::take(&mut self.build.is_text_old)) {
            self.link.text = editor.inner.text();
        }
    }

    fn with_editor(&self, act: impl FnOnce(&Editor)) {
        if let Some(editor) = &self.editor {
            act(editor);
        }
    }

    /// It comes before the panes are drawn, so that the page is laid out once.
    fn decorate_editor(&mut self) {
        let (selected, shown) = (self.selected_in_editor(), self.shown.as_ref().filter(|_| self.view.is_of_editor()));
        if let Some(editor) = &mut self.editor {
            editor.decorate(self.build.is_current().then(|| editor.lights(selected, shown, &self.colours)));
        }
    }

    fn reveal_problem(&self, problem: usize, site: Option<usize>) -> Option<()> {
        let diagnostic = self.view.assembly.diagnostics.get(problem)?;
        let place = site.map_or(places_in_editor(diagnostic).next(), |site| diagnostic.expansions.get(site))?;
        self.editor.as_ref()?.reveal([place.start, place.end], true);
        Some(())
    }

    fn edited(&mut self) {
        (self.document.is_edited, self.notice) = (true, None);
        self.rebuild();
        self.persist_soon();
    }

    /// Returns whether anything that is drawn has changed.
    fn on_editor(&mut self, event: Event) -> bool {
        match event {
            Event::Typed(is_replaced) => {
                (self.build.is_text_old, self.build.was_typed) = (true, true);
                // The panes follow the typing, and not a pointer that was left lying on another line.
                self.pointer.take_if(|spot| spot.aim != Aim::Bit);
                self.link.language.take_if(|language| is_replaced && language.is_kernel());
                self.edited();
                false
            }
            Event::Viewport(units) => {
                if let Some(editor) = self.editor.as_ref().filter(|_| self.view.is_of_editor()) {
                    self.show_text(units.map(|units| editor.offsets.to_bytes(units)));
                }
                false
            }
            Event::Caret(units) => {
                self.build.caret = Some(units);
                self.follow_caret(false)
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
                    .filter(|_| self.view.is_of_editor())
                    .and_then(|offset| Spot::in_source(&self.colours, offset));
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
            colours: Rc::default(),
            survey: Rc::default(),
            kernel: Kernel::default(),
            progress: None,
            selected: None,
            shown: None,
            notice: None,
            copied: None,
            link_note: None,
            drafts: Vec::new(),
            editor_parent: NodeRef::default(),
            exploring: Exploring::default(),
            scope: context.link().clone(),
            editor: None,
            build: Build::default(),
            scrolling: Scrolling::default(),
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
            Message::Resume(then) => {
                if !then(self) {
                    return false;
                }
            }
            Message::HexMoved(lines) => return self.show_hex_lines(lines),
            Message::TextMoved(lines) => return self.show_text_lines(lines),
            Message::Pointer(spot) if spot == self.pointer => return false,
            Message::Set(change) => {
                change(&mut self.link);
                self.rebuild();
                self.persist_soon();
            }
            Message::Adjust(change) => {
                change(&mut self.link);
                self.persist_soon();
            }
            Message::Language(language) => self.choose_language(language),
            Message::Select(row) => self.go_to_row(row),
            Message::SelectLine(line) => {
                self.select_line(line);
                self.reveal_selection();
            }
            Message::Step(step) => self.go_to_step(step),
            Message::GoTo(place) => self.go_to(place.trim()),
            Message::Pointer(spot) => self.pointer = spot,
            Message::Focus(spot) => (self.focus, self.pointer) = (spot, self.pointer.filter(|_| spot.is_none())),
            Message::Flip(spot) => self.change_bits(spot.row, Request::Flip { row: spot.row, bit: spot.bit }),
            Message::EditField(spot) => self.exploring.editing = spot,
            Message::SetField(spot, typed) => self.set_field(spot, typed),
            Message::Pin => self.pin(),
            Message::Reveal(problem, site) => _ = self.reveal_problem(problem, site),
            Message::Undo => self.with_editor(|editor| editor.inner.undo()),
            Message::Redo => self.with_editor(|editor| editor.inner.redo()),
            Message::EditAsAssembly => self.edit_as_assembly(),
            Message::Example(index) => self.open_example(index),
            Message::Draft(key) => self.navigate(|app| app.load_draft(&key)),
            Message::OpenFiles(files) => self.read_files(files, App::open_files),
            Message::AddFiles(files) => self.read_files(files, App::add_files),
            Message::OpenText => self.open_text(),
            Message::Kernel(name) => self.open_kernel(name),
            Message::Export(destination, format) => self.export(destination, format),
            Message::HashChanged => self.follow_url(),
            Message::Leaving => self.persist_now(),
            Message::Resized => {}
        }
        self.update_shown();
        self.update_exploring();
        self.update_kernel();
        self.decorate_editor();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        crate::render::page(self, context.link())
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if let Some(parent) = self.editor_parent.cast::<Element>().filter(|_| is_first) {
            self.editor = Some(Editor::new(&parent, &self.link.text, context.link().callback(Message::Editor)));
            self.decorate_editor();
        }
        crate::panes::reveal_lit_field();
    }
}
