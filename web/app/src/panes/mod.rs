//! One file for each part of the page, and the controls that they share.

mod arrows;
pub mod bits;
pub mod compare;
pub mod container;
mod disassembly;
mod field_editor;
pub mod fields;
pub mod header;
pub mod hex;
pub mod problems;
mod scroller;
pub mod source;
pub mod splitter;

use crate::app::{App, Message};
use crate::focus::Spot;
use gloo::utils::document;
use opscope_model::link::Link;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::html::Scope;
use yew::prelude::*;

/// Handlers that light a field while its element is hovered or focused.
struct Pointing {
    enter: Callback<MouseEvent>,
    leave: Callback<MouseEvent>,
    focus: Callback<FocusEvent>,
    blur: Callback<FocusEvent>,
}

impl Pointing {
    fn at(spot: Spot, scope: &Scope<App>) -> Pointing {
        Pointing {
            enter: scope.callback(move |_| Message::Pointer(Some(spot))),
            leave: scope.callback(|_| Message::Pointer(None)),
            focus: scope.callback(move |_| Message::Focus(Some(spot))),
            blur: scope.callback(|_| Message::Focus(None)),
        }
    }
}

/// Buttons of which one is pressed.
fn toggle<T: Copy + PartialEq + 'static>(
    label: &'static str,
    choices: [(&'static str, T); 2],
    chosen: T,
    set: fn(&mut Link, T),
    scope: &Scope<App>,
) -> Html {
    let button = |(text, value): (&'static str, T)| {
        let onclick = scope.callback(move |_| Message::set(move |link| set(link, value)));
        html! { <button aria-pressed={(value == chosen).to_string()} {onclick}>{ text }</button> }
    };
    html! { <span class="toggle" role="group" aria-label={label}>{ for choices.map(button) }</span> }
}

/// Moves the focus among a pane's `data-stop` elements with two arrow keys, so that the pane is one stop for Tab.
fn arrow_keys(back: &'static str, forward: &'static str) -> Callback<KeyboardEvent> {
    let neighbour = move |event: &KeyboardEvent| {
        let step = [(back, -1), (forward, 1)].into_iter().find(|(key, _)| *key == event.key())?.1;
        let current = event.target_dyn_into::<Element>().filter(|element| element.has_attribute("data-stop"))?;
        let stops = current.closest(".pane").ok()??.query_selector_all("[data-stop]").ok()?;
        let index = (0..stops.length()).find(|&index| stops.item(index).as_ref() == Some(&*current))?;
        stops.item(index.checked_add_signed(step)?)?.dyn_into::<HtmlElement>().ok()?.focus().ok()
    };
    Callback::from(move |event: KeyboardEvent| {
        if neighbour(&event).is_some() {
            event.prevent_default();
        }
    })
}

fn tab_index(is_first: bool) -> &'static str {
    if is_first { "0" } else { "-1" }
}

/// Scrolls the table of fields to the one that another pane points at.
pub fn reveal_lit_field() -> Option<()> {
    let row = document().query_selector(".fields:not(:hover) .pointed").ok()??;
    let pane = row.closest(".scroll").ok()??;
    let (inner, outer) = (row.get_bounding_client_rect(), pane.get_bounding_client_rect());
    // A field's picture is in the row under it.
    let picture = row.next_element_sibling().filter(|next| matches!(next.query_selector(".grid"), Ok(Some(_))));
    let bottom = picture.map_or(inner.bottom(), |picture| picture.get_bounding_client_rect().bottom());
    let distance = (bottom - outer.bottom()).max(0.0) + (inner.top() - inner.height() - outer.top()).min(0.0);
    pane.set_scroll_top(pane.scroll_top() + distance as i32);
    Some(())
}

/// Moves the focus to the list that an event came from, whose lines are about to change.
fn focus_list(event: &KeyboardEvent) -> Option<()> {
    event.target_dyn_into::<Element>()?.closest(".scroll").ok()??.dyn_into::<HtmlElement>().ok()?.focus().ok()
}
