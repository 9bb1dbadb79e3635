use crate::app::{App, Message};
use crate::editor::places_in_editor;
use opscope_model::{Diagnostic, Place};
use opscope_ui::controls::{link_button, memo, with_code};
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

/// Of a longer chain of expansions, this many are shown at each end.
const ENDS_SHOWN: usize = 4;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let (view, scope) = (Rc::clone(&app.view), scope.clone());
    let listed = memo(format!("{view:p}"), move |()| {
        let unlisted = view.diagnostic_count - view.assembly.diagnostics.len();
        html! {
            <>
                { for view.assembly.diagnostics.iter().map(|diagnostic| item(diagnostic, &scope)) }
                if unlisted > 0 {
                    <li><p>{ format!("and {unlisted} more") }</p></li>
                }
            </>
        }
    });
    html! {
        <ul class="problems" data-testid="problems" aria-label="Problems" aria-live="polite">
            if let Some(notice) = &app.notice {
                <li class="warning"><p role="alert">{ with_code(notice) }</p></li>
            }
            { listed }
        </ul>
    }
}

fn name_of(place: &Place) -> String {
    format!("{} line {}", place.file, place.line).trim().to_owned()
}

fn item(diagnostic: &Diagnostic, scope: &Scope<App>) -> Html {
    let severity = if diagnostic.is_error() { "error" } else { "warning" };
    let reveal = |place: Option<&Place>| {
        let span = place.map(|place| [place.start, place.end]);
        scope.batch_callback(move |_| span.map(Message::Reveal))
    };
    let chain = &diagnostic.expansions;
    let site = |(index, place): (usize, &Place)| match index.min(chain.len() - 1 - index) {
        ..ENDS_SHOWN if place.file.is_empty() => {
            html! { <>{ " from" }{ link_button(&name_of(place), reveal(Some(place))) }</> }
        }
        ..ENDS_SHOWN => format!(" from {} ", name_of(place)).into(),
        _ if index == ENDS_SHOWN => format!(" from {} more ", chain.len() - 2 * ENDS_SHOWN).into(),
        _ => Html::default(),
    };
    html! {
        <li class={severity}>
            <button onclick={reveal(places_in_editor(diagnostic).next())}>
                <b>{ severity }{ diagnostic.place.as_deref().map(|place| format!(", {}", name_of(place))) }{ ": " }</b>
                { with_code(&diagnostic.message) }
                for note in &diagnostic.notes {
                    <span class="note">{ " " }{ with_code(note) }</span>
                }
            </button>
            if !chain.is_empty() {
                <div class="chain">{ "Expanded" }{ for chain.iter().enumerate().map(site) }</div>
            }
        </li>
    }
}
