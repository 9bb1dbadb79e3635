use super::scroller::Scroller;
use super::{Pointing, arrow_keys, arrows, tab_index, toggle};
use crate::app::{App, Message};
use crate::focus::{Shown, Spot};
use opscope_model::playground::View;
use opscope_model::{Row, RowKind};
use opscope_ui::catalog::CATALOG;
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

const BYTES_PER_LINE: usize = 16;
/// A longer run of data is cut short here.
const LINES_PER_ROW: usize = 64;

const LABELS_OFFERED: usize = 200;

/// What each line is drawn from.
struct Lines {
    view: Rc<View>,
    /// The row of each line, and the line's offset in it.
    starts: Vec<(usize, usize)>,
    /// Bytes that are written together, most significant first.
    group: usize,
    /// Characters in the widest instruction's hex.
    width: usize,
    selected: Option<usize>,
    shown: Option<Shown>,
    scope: Scope<App>,
}

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let rows = &app.view.assembly.rows;
    let lines_of = |(index, row): (usize, &Row)| {
        (0..row.size).step_by(BYTES_PER_LINE).take(LINES_PER_ROW).map(move |start| (index, start))
    };
    let starts: Vec<(usize, usize)> = rows.iter().enumerate().flat_map(lines_of).collect();
    let group = if app.link.show_bytes { 1 } else { CATALOG.word_size(&app.link.target) };
    let widest = rows
        .iter()
        .filter(|row| row.kind == RowKind::Instruction)
        .map(|row| row.size.min(BYTES_PER_LINE))
        .max()
        .unwrap_or(0);
    let (count, selected) = (starts.len(), app.selected.map(|row| starts.partition_point(|(index, _)| *index < row)));
    let width = 2 * widest + widest.div_ceil(group);
    let line_of = |row: usize| starts.partition_point(|(index, _)| *index < row);
    let branches: Vec<[usize; 2]> = app.view.branches.iter().map(|rows| rows.map(line_of)).collect();
    let class = classes!("pane", "hex", (!branches.is_empty()).then_some("has-branches"));
    let overlay = Callback::from(move |lines| arrows::draw(&branches, lines, selected));
    let lines = Lines {
        view: Rc::clone(&app.view),
        starts,
        group,
        width,
        selected: app.selected,
        shown: app.shown.clone(),
        scope: scope.clone(),
    };

    let (current, total, across) = (app.selected, rows.len(), arrow_keys("ArrowLeft", "ArrowRight"));
    let onkeydown = scope.batch_callback(move |event: KeyboardEvent| {
        across.emit(event.clone());
        let step = [("ArrowUp", -1), ("ArrowDown", 1)].into_iter().find(|(key, _)| *key == event.key())?.1;
        event.prevent_default();
        super::focus_list(&event);
        current?.checked_add_signed(step).filter(|row| *row < total).map(Message::Select)
    });
    html! {
        <section {class} data-testid="hex" aria-label="Machine code">
            <header>
                <h2>{ "Machine code" }</h2>
                { go_to(app, scope) }
                { toggle("Show as", [("words", false), ("bytes", true)], app.link.show_bytes, |link, bytes| link.show_bytes = bytes, scope) }
            </header>
            <div class="column" {onkeydown}>
                <Scroller label="Addresses and hex" {count} {selected} {overlay} line={Callback::from(move |index| lines.draw(index))} />
            </div>
        </section>
    }
}

fn go_to(app: &App, scope: &Scope<App>) -> Html {
    let onchange = scope.batch_callback(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let place = input.value();
        input.set_value("");
        (!place.trim().is_empty()).then_some(Message::GoTo(place))
    });
    html! {
        <>
            <input class="go-to" list="labels" placeholder="Go to…" aria-label="Go to a label or an address" {onchange} />
            <datalist id="labels">
                for (name, _) in app.view.labels.iter().take(LABELS_OFFERED) {
                    <option value={name.clone()} />
                }
            </datalist>
        </>
    }
}

impl Lines {
    fn draw(&self, line: usize) -> Html {
        let (index, start) = self.starts[line];
        let row = &self.view.assembly.rows[index];
        let bytes = self.view.assembly.bytes_of(row).get(start..).unwrap_or(&[]);
        let bytes = &bytes[..bytes.len().min(BYTES_PER_LINE)];
        let group = if bytes.len().is_multiple_of(self.group) { self.group } else { 1 };
        let mut digits = Vec::new();
        for first in (0..bytes.len()).step_by(group) {
            for nibble in (2 * first..2 * (first + group)).rev() {
                let value = bytes[nibble / 2] >> (nibble % 2 * 4) & 15;
                digits.push(self.digit(index, row, (2 * start + nibble) * 4, value, digits.is_empty() && start == 0));
            }
            digits.push(html! { { " " } });
        }
        let name = match row.size - start - bytes.len() {
            _ if start == 0 => row.name.clone(),
            left if left > 0 && start / BYTES_PER_LINE + 1 == LINES_PER_ROW => format!("and {left} more bytes"),
            _ => String::new(),
        };
        let class = classes!(
            "line",
            (self.selected == Some(index)).then_some("selected"),
            (row.kind != RowKind::Instruction).then_some("aside")
        );
        html! {
            <div {class} onclick={self.scope.callback(move |_| Message::Select(index))}>
                <span class="address">{ format!("{:04x}  ", row.address.wrapping_add(start as u64)) }</span>
                <span class="digits" style={format!("min-width:{}ch", self.width)}>
                    if row.kind != RowKind::Error {
                        { for digits }
                    }
                </span>
                <span class="name">{ " " }{ name }</span>
            </div>
        }
    }

    /// The digit whose lowest bit is `low` in its row.
    fn digit(&self, index: usize, row: &Row, low: usize, value: u8, is_first: bool) -> Html {
        let first = row.offset * 8 + low;
        let located: Vec<_> = self
            .shown
            .iter()
            .flat_map(|shown| (first..first + 4).filter_map(|position| shown.locate(position)))
            .collect();
        let lit = located.iter().find(|(bit, _)| self.shown.as_ref().is_some_and(|shown| shown.lights([*bit, *bit])));
        // A digit can hold parts of several fields. It stands for the one that has its second bit.
        let role = lit
            .or(located.get(1))
            .filter(|_| lit.is_some() || self.shown.as_ref().is_some_and(|shown| shown.index == index));
        let class = classes!(role.map(|(_, field)| field.role.name()), lit.map(|_| "lit"));
        let Pointing { enter, leave, focus, blur } = Pointing::at(Spot::new(index, low as u32 + 1), &self.scope);
        let is_stop = self.selected == Some(index);
        html! {
            <span {class} tabindex={is_stop.then(|| tab_index(is_first))} data-stop={is_stop.then_some("")}
                onmouseenter={enter} onmouseleave={leave} onfocus={focus} onblur={blur}>{ format!("{value:x}") }</span>
        }
    }
}
