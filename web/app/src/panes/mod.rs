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
pub mod kernel;
pub mod problems;
mod scroller;
pub mod source;
pub mod splitter;
mod timing;

use crate::app::{App, Message};
use crate::focus::Spot;
use crate::listing::Listing;
use gloo::utils::document;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::html::Scope;
use yew::prelude::*;

/// More lines than a pane usually shows.
const PANE_LINES: usize = 40;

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

/// Buttons of which one is pressed. `choose` takes the button's place.
fn toggle(label: &'static str, choices: &[&'static str], chosen: usize, choose: Callback<usize>) -> Html {
    let button = |(index, text): (usize, &&'static str)| {
        html! { <button aria-pressed={(index == chosen).to_string()} onclick={choose.reform(move |_| index)}>{ *text }</button> }
    };
    html! { <span class="toggle" role="group" aria-label={label}>{ for choices.iter().enumerate().map(button) }</span> }
}

/// Says which rows belong with the selection: those of one macro call, or of one line of a kernel.
#[derive(Clone)]
struct Kin {
    view: Rc<Listing>,
    selected: Option<usize>,
    line: Option<usize>,
}

impl Kin {
    fn of(app: &App) -> Kin {
        Kin { view: Rc::clone(&app.view), selected: app.selected, line: app.link.compile.line }
    }

    fn has(&self, row: usize) -> bool {
        let span_of = |row: usize| self.view.rows.get(row)?.span;
        match self.view.language.is_kernel() {
            true => self.line.is_some() && self.view.source_line_of(row) == self.line,
            false => span_of(row).is_some() && span_of(row) == self.selected.and_then(span_of),
        }
    }

    /// How many follow the selection without a gap, up to a pane's worth.
    fn following(&self) -> usize {
        self.selected.map_or(0, |row| (row + 1..).take(PANE_LINES).take_while(|row| self.has(*row)).count())
    }

    /// The class of a row's line.
    fn class(&self, row: usize) -> Classes {
        classes!("line", (self.selected == Some(row)).then_some("selected"), self.has(row).then_some("kin"))
    }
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
