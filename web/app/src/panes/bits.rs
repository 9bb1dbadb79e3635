//! The bit diagram.

use super::{Pointing, arrows, tab_index};
use crate::app::{App, Message};
use crate::catalog::CATALOG;
use crate::focus::{Shown, Spot};
use gloo::utils::body;
use opscope_model::diagram::{FieldBox, LANE_BITS, Lane, lanes};
use opscope_model::{FieldInfo, Layout, Role, hex_bytes, hex_words};
use yew::html::Scope;
use yew::prelude::*;

/// In pixels, as the style sheet has them: the room beside a lane, its least width, and a label's character.
const MARGINS: usize = 64;
const NARROWEST_LANE: usize = 736;
const CHARACTER: f64 = 7.3;

struct Diagram<'a> {
    shown: &'a Shown,
    scope: &'a Scope<App>,
    /// Characters that fit under one bit.
    cell: usize,
}

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let width = (body().client_width() as usize).saturating_sub(MARGINS).max(NARROWEST_LANE);
    let cell = (width as f64 / f64::from(LANE_BITS) / CHARACTER) as usize;
    let bytes =
        app.shown.as_ref().map(|shown| app.view.assembly.bytes_of(&shown.row)).filter(|bytes| bytes.len() <= 16);
    let word_size = CATALOG.level(&app.link.target).map_or(4, |level| level.word_size);
    html! {
        <section class="pane bits" data-testid="bits" aria-label="Bit layout" onkeydown={arrows("ArrowLeft", "ArrowRight")}>
            <header>
                <h2>{ "Bit layout" }</h2>
                <span>{ "Click a bit to flip it." }</span>
                <button class="link" onclick={scope.callback(|_| Message::Undo)}>{ "Undo" }</button>
                <span class="spacer" />
                if let Some(bytes) = bytes {
                    <span>{ "As words: " }<code>{ hex_words(bytes, word_size).join(" ") }</code></span>
                    <span>{ "In memory: " }<code>{ hex_bytes(bytes, " ") }</code></span>
                }
            </header>
            <div class="diagram">{ for app.shown.as_ref().map(|shown| Diagram { shown, scope, cell }.draw()) }</div>
        </section>
    }
}

impl Diagram<'_> {
    fn draw(&self) -> Html {
        let explanation = &self.shown.explanation;
        let further = |layout: &Layout| {
            html! {
                <div class="layout" data-testid="layout">
                    <h3>{ &layout.name }{ " " }<span>{ &layout.doc }</span></h3>
                    { self.lanes(&layout.fields, layout.first_bit) }
                </div>
            }
        };
        html! { <>{ self.lanes(&explanation.fields, 0) }{ self.joins() }{ for explanation.layouts.iter().map(further) }</> }
    }

    /// The table rows by which a short encoding stands for a long one.
    fn joins(&self) -> Html {
        let is_lookup =
            |field: &&FieldInfo| !field.supplies.is_empty() && width(&field.supplies) > width(&field.ranges);
        let first_bit = self.shown.explanation.layouts.first().map_or(0, |layout| layout.first_bit);
        let join = |field: &FieldInfo| {
            let spot = Spot::new(self.shown.index, field.ranges.first().map_or(0, |[low, _]| *low));
            let Pointing { enter, leave, .. } = Pointing::at(spot, self.scope);
            let mut supplied = field.clone();
            supplied.ranges =
                field.supplies.iter().map(|range| range.map(|bit| bit.saturating_sub(first_bit))).collect();
            html! {
                <li class={classes!(field.role.name(), self.shown.lights_field(field, 0).then_some("lit"))} onmouseenter={enter} onmouseleave={leave}>
                    <b>{ &field.name }</b><span>{ &field.meaning }</span><code>{ format!("↓ bits {}", supplied.bit_list()) }</code>
                </li>
            }
        };
        let joins: Vec<Html> = self.shown.explanation.fields.iter().filter(is_lookup).map(join).collect();
        html! { if !joins.is_empty() { <ul class="joins" data-testid="joins">{ for joins }</ul> } }
    }

    fn lanes(&self, fields: &[FieldInfo], first_bit: u32) -> Html {
        lanes(fields, self.cell)
            .iter()
            .enumerate()
            .map(|(index, lane)| self.lane(lane, fields, first_bit, index == 0))
            .collect()
    }

    fn lane(&self, lane: &Lane, fields: &[FieldInfo], first_bit: u32, is_first: bool) -> Html {
        let lane_bits = (lane.high - lane.low + 1) as usize;
        let label = |each: &FieldBox| {
            let field = &fields[each.field];
            let (left, length) = ((lane.high - each.high) as usize * self.cell, each.label.chars().count());
            let columns = left..left + each.width() * self.cell;
            let reaches_in = |other: &FieldBox| {
                other != each
                    && other.label_line == 0
                    && other.label_column < columns.end
                    && other.label_column + other.label.chars().count() > left
            };
            let has_room =
                length + field.meaning.chars().count() + 3 <= columns.len() && !lane.boxes.iter().any(reaches_in);
            let is_whole = field.ranges == [[each.low, each.high]] && field.role != Role::Ignored;
            let meaning = Some(&field.meaning).filter(|_| is_whole && has_room);
            let twice_centre =
                if length < columns.len() { columns.start + columns.end } else { 2 * each.label_column + length };
            let centre = twice_centre as f64 * 50.0 / (lane_bits * self.cell) as f64;
            html! {
                <span class={field.role.name()} style={format!("left:{centre:.2}%;--row:{}", each.label_line)}>
                    <b>{ &each.label }</b>{ meaning.map(|meaning| format!(" {meaning}")) }
                </span>
            }
        };
        let boxes = lane
            .boxes
            .iter()
            .flat_map(|each| self.bits(each, &fields[each.field], first_bit, is_first && first_bit == 0, lane));
        html! {
            <div class="lane" style={format!("--bits:{lane_bits};--rows:{}", lane.label_lines())}>
                <div class="cells">{ for boxes }</div>
                <div class="labels">{ for lane.boxes.iter().map(label) }</div>
            </div>
        }
    }

    /// One element for each bit, so that a bit keeps the focus when a flip moves the fields round it.
    fn bits(&self, each: &FieldBox, field: &FieldInfo, first_bit: u32, is_first_lane: bool, lane: &Lane) -> Vec<Html> {
        let bit = |(position, is_set): (u32, &bool)| {
            let spot = Spot::new(self.shown.index, first_bit + position);
            let Pointing { enter, leave, focus, blur } = Pointing::at(spot, self.scope);
            let (is_high, is_low) = (position == each.high, position == each.low);
            let class = classes!(
                "bit",
                field.role.name(),
                is_high.then_some("high"),
                is_low.then_some("low"),
                self.shown.lights([spot.bit, spot.bit]).then_some("lit"),
            );
            let number = position.to_string();
            html! {
                <button key={position} {class} data-bit={(first_bit == 0).then(|| number.clone())}
                    data-layout-bit={(first_bit != 0).then(|| number.clone())} data-number={number}
                    aria-label={format!("Bit {position}, {}", field.name)} aria-pressed={is_set.to_string()}
                    tabindex={tab_index(is_first_lane && position == lane.high)} data-stop=""
                    onmouseenter={enter} onmouseleave={leave} onfocus={focus} onblur={blur}
                    onclick={self.scope.callback(move |_| Message::Flip(spot))}>{ u8::from(*is_set) }</button>
            }
        };
        (each.low..=each.high).rev().zip(&each.bits).map(bit).collect()
    }
}

fn width(ranges: &[[u32; 2]]) -> u32 {
    ranges.iter().map(|[low, high]| high - low + 1).sum()
}
