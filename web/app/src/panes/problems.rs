use crate::app::{App, Message};
use opscope_model::playground::View;
use opscope_model::{Diagnostic, Place};
use opscope_ui::controls::{link_button, memo, with_code};
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

/// Of a longer chain of expansions, this many are shown at each end.
const ENDS_SHOWN: usize = 4;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let (view, scope) = (Rc::clone(&app.view), scope.clone());
    let listed = memo(wording(&view), move |()| {
        let unlisted = view.diagnostic_count - view.assembly.diagnostics.len();
        html! {
            <>
                { for view.assembly.diagnostics.iter().enumerate().map(|(index, diagnostic)| item(index, diagnostic, &scope)) }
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

/// All that the list shows. Most keystrokes only move the problems, and then it need not be drawn again.
fn wording(view: &View) -> String {
    let mut text = view.diagnostic_count.to_string();
    for diagnostic in &view.assembly.diagnostics {
        text.extend([if diagnostic.is_error() { "\ne" } else { "\nw" }, &diagnostic.message]);
        text.extend(diagnostic.notes.iter().map(String::as_str));
        for place in diagnostic.place.as_deref().into_iter().chain(&diagnostic.expansions) {
            text.extend([" ", &place.file, " ", &place.line.to_string()]);
        }
    }
    text
}

fn name_of(place: &Place) -> String {
    format!("{} line {}", place.file, place.line).trim().to_owned()
}

fn item(problem: usize, diagnostic: &Diagnostic, scope: &Scope<App>) -> Html {
    let severity = if diagnostic.is_error() { "error" } else { "warning" };
    let reveal = |site: Option<usize>| scope.callback(move |_| Message::Reveal(problem, site));
    let chain = &diagnostic.expansions;
    let site = |(index, place): (usize, &Place)| match index.min(chain.len() - 1 - index) {
        ..ENDS_SHOWN if place.file.is_empty() => {
            html! { <>{ " from" }{ link_button(&name_of(place), reveal(Some(index))) }</> }
        }
        ..ENDS_SHOWN => format!(" from {} ", name_of(place)).into(),
        _ if index == ENDS_SHOWN => format!(" from {} more ", chain.len() - 2 * ENDS_SHOWN).into(),
        _ => Html::default(),
    };
    html! {
        <li class={severity}>
            <button onclick={reveal(None)}>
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
