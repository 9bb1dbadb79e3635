//! The bit diagram of the selected instruction.

use super::{Pointing, arrow_keys, tab_index};
use crate::app::{App, Message};
use crate::focus::{Aim, Shown, Spot};
use opscope_model::{FieldInfo, Layout, RowKind, hex_bytes, hex_words};
use opscope_ui::catalog::CATALOG;
use opscope_ui::controls::link_button;
use opscope_ui::diagram::{Bit, Diagram};
use web_sys::Element;
use yew::html::Scope;
use yew::prelude::*;

/// The pane is at most `widest` rem wide.
pub fn view(app: &App, widest: f64, scope: &Scope<App>) -> Html {
    let instruction = app.shown.as_ref().filter(|shown| shown.row.kind != RowKind::Record);
    let bytes = instruction.map(|shown| app.view.bytes_of(&shown.row));
    let can_pin = !app.link.embed && instruction.is_some_and(|shown| shown.row.kind != RowKind::Framing);
    html! {
        <section class="pane bits" data-testid="bits" aria-label="Bit layout" onkeydown={arrow_keys("ArrowLeft", "ArrowRight")}>
            <header>
                <h2>{ "Bit layout" }</h2>
                <span class="preview" data-testid="preview">
                    if let Some(text) = app.exploring.preview.text() {
                        { "Flipped: " }<code>{ text }</code>
                    } else {
                        { "Click a bit to flip it." }
                    }
                </span>
                { link_button("Undo", scope.callback(|_| Message::Undo)) }
                { can_pin.then(|| link_button("Pin to compare", scope.callback(|_| Message::Pin))) }
            </header>
            if let Some(bytes) = bytes {
                <p class="orders">
                    <span>{ "As words: " }<code>{ hex_words(bytes, CATALOG.word_size(&app.link.target)).join(" ") }</code></span>
                    <span>{ "In memory: " }<code>{ hex_bytes(bytes, " ") }</code></span>
                </p>
            }
            <div class="diagram">{ app.shown.as_ref().map(|shown| layouts(shown, Diagram::fitting(widest), scope)) }</div>
        </section>
    }
}

fn layouts(shown: &Shown, diagram: Diagram, scope: &Scope<App>) -> Html {
    let top = shown.explanation.fields.iter().flat_map(FieldInfo::positions).max();
    // A listener on each of up to 192 bits would be made again at every keystroke.
    let lanes = |fields: &[FieldInfo], first_bit: u32| {
        let row = shown.index;
        let spot = move |event: &Event| {
            let number: u32 = event.target_dyn_into::<Element>()?.get_attribute("data-number")?.parse().ok()?;
            Some(Spot { row, bit: first_bit + number, aim: Aim::Bit })
        };
        html! {
            <div onmouseover={scope.callback(move |event: MouseEvent| Message::Pointer(spot(&event)))}
                onmouseleave={scope.callback(|_| Message::Pointer(None))}
                onfocusin={scope.callback(move |event: FocusEvent| Message::Focus(spot(&event)))}
                onfocusout={scope.callback(|_| Message::Focus(None))}
                onclick={scope.batch_callback(move |event: MouseEvent| spot(&event).map(Message::Flip))}>
                { diagram.draw(fields, &|bit| button(bit, first_bit, top, shown)) }
            </div>
        }
    };
    let further = |layout: &Layout| {
        html! {
            <div class="layout" data-testid="layout">
                <h3>{ &layout.name }{ " " }<span>{ &layout.doc }</span></h3>
                { lanes(&layout.fields, layout.first_bit) }
            </div>
        }
    };
    html! { <>{ lanes(&shown.explanation.fields, 0) }{ joins(shown, scope) }{ for shown.explanation.layouts.iter().map(further) }</> }
}

/// It is keyed by position, so that it keeps the focus when a flip moves the fields round it.
fn button(bit: Bit, first_bit: u32, top: Option<u32>, shown: &Shown) -> Html {
    let (place, number, digit) = (first_bit + bit.position, AttrValue::from(bit.position.to_string()), bit.digit());
    html! {
        <button key={bit.position} class={classes!(bit.class, shown.lights([place, place]).then_some("lit"))}
            data-bit={(first_bit == 0).then(|| number.clone())} data-layout-bit={(first_bit != 0).then(|| number.clone())}
            aria-label={format!("Bit {number}, {}", bit.field.name)} aria-pressed={if bit.is_set { "true" } else { "false" }}
            data-number={number.clone()} tabindex={tab_index(Some(place) == top)} data-stop="">{ digit }</button>
    }
}

/// The table rows by which a short encoding stands for a long one.
fn joins(shown: &Shown, scope: &Scope<App>) -> Html {
    let first_bit = shown.explanation.layouts.first().map_or(0, |layout| layout.first_bit);
    let join = |field: &FieldInfo| {
        let mut supplied = FieldInfo::default();
        supplied.ranges = field.supplies.iter().map(|range| range.map(|bit| bit.saturating_sub(first_bit))).collect();
        let Pointing { enter, leave, .. } = Pointing::at(Spot::new(shown.index, field.positions().next()?), scope);
        let class = classes!(field.role.name(), shown.lights_field(field, 0).then_some("lit"));
        (!field.values.is_empty() && supplied.positions().count() > field.positions().count()).then(|| html! {
            <li {class} onmouseenter={enter} onmouseleave={leave}>
                <b>{ &field.name }</b><span>{ &field.meaning }</span><code>{ format!("↓ bits {}", supplied.bit_list()) }</code>
            </li>
        })
    };
    let joins: Vec<Html> = shown.explanation.fields.iter().filter_map(join).collect();
    html! { if !joins.is_empty() { <ul class="joins" data-testid="joins">{ for joins }</ul> } }
}
