//! Lanes of bits, with the names of their fields under them.

use crate::masthead::rem;
use gloo::utils::body;
use opscope_model::diagram::{FieldBox, LANE_BITS, Lane, lanes};
use opscope_model::{FieldInfo, Role};
use yew::prelude::*;

/// In `rem`, as the style sheet has them: the room beside a lane, the least width of a bit, and a label's character.
const MARGINS: f64 = 4.0;
const NARROWEST_BIT: f64 = 1.4;
const CHARACTER: f64 = 0.456;

/// A bit that is about to be drawn.
pub struct Bit<'a> {
    pub field: &'a FieldInfo,
    pub position: u32,
    pub is_set: bool,
    pub class: Classes,
}

#[derive(Clone, Copy)]
pub struct Diagram {
    lane_bits: u32,
    /// Characters that fit under one bit.
    cell: usize,
    /// Whether a field's meaning follows its name where there is room.
    pub has_meanings: bool,
}

impl Diagram {
    /// For a page that is at most `widest` rem wide. Lanes are halved until their bits can be touched.
    pub fn fitting(widest: f64) -> Diagram {
        let width = (f64::from(body().client_width()) / rem()).min(widest) - MARGINS;
        let lane_bits = [LANE_BITS, 16].into_iter().find(|bits| f64::from(*bits) * NARROWEST_BIT <= width).unwrap_or(8);
        Diagram { lane_bits, cell: ((width / f64::from(lane_bits) / CHARACTER) as usize).max(1), has_meanings: true }
    }

    /// A diagram that only shows. `describe` gives each bit's text, and whether it stands out.
    pub fn picture(&self, fields: &[FieldInfo], describe: &dyn Fn(&Bit) -> (&'static str, bool)) -> Html {
        self.draw(fields, &|bit| {
            let (text, stands_out) = describe(&bit);
            let class = classes!(bit.class, stands_out.then_some("lit"));
            html! { <span {class} data-number={bit.position.to_string()}>{ text }</span> }
        })
    }

    pub fn draw(&self, fields: &[FieldInfo], draw_bit: &dyn Fn(Bit) -> Html) -> Html {
        let lane = |lane: &Lane| {
            let mut bits = Vec::new();
            for each in &lane.boxes {
                for (position, &is_set) in (each.low..=each.high).rev().zip(&each.bits) {
                    let field = &fields[each.field];
                    let ends = [(position == each.high, "high"), (position == each.low, "low"), (is_set, "set")];
                    let class = ["bit", field.role.name()]
                        .into_iter()
                        .chain(ends.into_iter().filter(|end| end.0).map(|end| end.1));
                    bits.push(draw_bit(Bit { field, position, is_set, class: class.collect() }));
                }
            }
            let style = format!("--bits:{};--lane:{};--rows:{}", bits.len(), self.lane_bits, lane.label_lines());
            html! {
                <div class="lane" {style}>
                    <div class="cells">{ for bits }</div>
                    <div class="labels">{ for lane.boxes.iter().map(|each| self.label(lane, each, &fields[each.field])) }</div>
                </div>
            }
        };
        lanes(fields, self.lane_bits, self.cell).iter().map(lane).collect()
    }

    fn label(&self, lane: &Lane, each: &FieldBox, field: &FieldInfo) -> Html {
        let (left, length) = ((lane.high - each.high) as usize * self.cell, each.label.chars().count());
        let right = left + each.width() * self.cell;
        let reaches_in = |other: &FieldBox| {
            other != each
                && other.label_line == 0
                && other.label_column < right
                && other.label_column + other.label.chars().count() > left
        };
        let has_room = length + field.meaning.chars().count() + 3 <= right - left && !lane.boxes.iter().any(reaches_in);
        let is_whole = field.ranges == [[each.low, each.high]] && field.role != Role::Ignored;
        let meaning = (self.has_meanings && is_whole && has_room).then(|| format!(" {}", field.meaning));
        let twice_centre = if length < right - left { left + right } else { 2 * each.label_column + length };
        // In hundredths of a percent, since formatting a float would add much to the download.
        let at = |twice_column: usize| {
            let centre = twice_column * 5000 / ((lane.high - lane.low + 1) as usize * self.cell);
            format!("left:{centre}e-2%;--row:{}", each.label_line)
        };
        html! {
            <>
                if each.label_line > 0 {
                    <i class={field.role.name()} style={at(left + right)} />
                }
                <span class={field.role.name()} style={at(twice_centre)}><b>{ &each.label }</b>{ meaning }</span>
            </>
        }
    }
}

impl Bit<'_> {
    pub fn digit(&self) -> &'static str {
        if self.is_set { "1" } else { "0" }
    }
}
