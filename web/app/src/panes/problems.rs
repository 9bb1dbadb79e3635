use crate::app::{App, Message};
use crate::editor::span_in_editor;
use opscope_model::Diagnostic;
use opscope_ui::controls::with_code;
use yew::html::Scope;
use yew::prelude::*;

/// The rest are still underlined in the editor.
const LISTED: usize = 200;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let diagnostics = &app.view.assembly.diagnostics;
    let item = |diagnostic: &Diagnostic| {
        let severity = if diagnostic.is_error() { "error" } else { "warning" };
        let place = diagnostic.place.as_ref().map(|place| format!("{} line {}", place.file, place.line));
        let span = span_in_editor(diagnostic);
        html! {
            <li class={severity}>
                <button onclick={scope.batch_callback(move |_| span.map(Message::Reveal))}>
                    <b>{ severity }{ place.map(|place| format!(", {}", place.trim())) }{ ": " }</b>
                    { with_code(&diagnostic.message) }
                    for note in &diagnostic.notes {
                        <span class="note">{ " " }{ with_code(note) }</span>
                    }
                </button>
            </li>
        }
    };
    html! {
        <ul class="problems" data-testid="problems" aria-label="Problems" aria-live="polite">
            if let Some(notice) = &app.notice {
                <li class="warning"><p role="alert">{ with_code(notice) }</p></li>
            }
            { for diagnostics.iter().take(LISTED).map(item) }
            if diagnostics.len() > LISTED {
                <li><p>{ format!("and {} more", diagnostics.len() - LISTED) }</p></li>
            }
        </ul>
    }
}
