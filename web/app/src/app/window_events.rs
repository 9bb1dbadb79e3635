use super::{App, Message};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::html::Scope;
use yew::prelude::*;

pub fn listen(scope: &Scope<App>) -> Vec<EventListener> {
    let on = |name: &'static str, message: fn(&Event) -> Option<Message>| {
        let send = scope.batch_callback(move |event: Event| {
            if opscope_ui::is_study_shown() && name != "pagehide" { None } else { message(&event) }
        });
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
            send.emit(event.clone())
        })
    };
    vec![
        on("hashchange", |_| Some(Message::HashChanged)),
        on("resize", |_| Some(Message::Resized)),
        on("pagehide", |_| Some(Message::Leaving)),
        on("dragover", |event| {
            event.prevent_default();
            None
        }),
        on("drop", |event| {
            let files = opscope_ui::files::listed(&event.dyn_ref::<DragEvent>()?.data_transfer()?.files()?)?;
            event.prevent_default();
            Some(Message::OpenFiles(files))
        }),
        on("keydown", |event| history_key(event.dyn_ref()?)),
    ]
}

/// Undo works from anywhere, so that it can take back a click on a bit.
fn history_key(event: &KeyboardEvent) -> Option<Message> {
    let has_own_history = event
        .target_dyn_into::<Element>()
        .is_some_and(|target| matches!(target.closest("input, .cm-editor"), Ok(Some(_))));
    let message = match event.key().to_ascii_lowercase().as_str() {
        _ if has_own_history || !(event.ctrl_key() || event.meta_key()) => return None,
        "z" if !event.shift_key() => Message::Undo,
        "z" | "y" => Message::Redo,
        _ => return None,
    };
    event.prevent_default();
    Some(message)
}
