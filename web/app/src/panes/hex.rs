use super::scroller::Scroller;
use super::{Kin, arrow_keys, arrows, tab_index, timing, toggle};
use crate::app::{App, Message};
use crate::focus::{Shown, Spot};
use crate::listing::{BYTES_PER_LINE, LINES_PER_ROW};
use opscope_model::playground::{Entry, Survey};
use opscope_model::{RowKind, hex_words};
use opscope_ui::catalog::CATALOG;
use opscope_ui::controls::memo;
use std::rc::Rc;
use web_sys::{Element, HtmlInputElement};
use yew::html::Scope;
use yew::prelude::*;

const LABELS_OFFERED: usize = 200;

/// What each line is drawn from.
struct Lines {
    kin: Kin,
    survey: Rc<Survey>,
    /// Bytes that are written together, most significant first.
    group: usize,
    shown: Option<Shown>,
    scope: Scope<App>,
}

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let group = if app.link.show_bytes { 1 } else { CATALOG.word_size(&app.link.target) };
    let (count, selected) = (app.view.hex_lines, app.selected.map(|row| app.view.hex_line_of(row)));
    let class = classes!("pane", "hex", (!app.survey.branches.is_empty()).then_some("has-branches"));
    let (view, survey) = (Rc::clone(&app.view), Rc::clone(&app.survey));
    let overlay = Callback::from(move |lines| {
        arrows::draw(survey.branches.iter().map(|rows| rows.map(|row| view.hex_line_of(row))), lines, selected)
    });
    let (survey, shown) = (Rc::clone(&app.survey), app.shown.clone());
    let lines = Rc::new(Lines { kin: Kin::of(app), survey, group, shown, scope: scope.clone() });
    let following = lines.kin.following();
    // Listeners on each line would be made again at every keystroke.
    let (clicked, hovered) = (Rc::clone(&app.view), Rc::clone(&lines));
    let onclick = scope.batch_callback(move |event| Some(Message::Select(clicked.row_on(line_of(&event)?).0)));
    let onmousemove = scope.callback(move |event| Message::Pointer(hovered.spot_under(&event)));
    let onmouseleave = scope.callback(|_| Message::Pointer(None));

    let (current, total, across) = (app.selected, app.view.rows.len(), arrow_keys("ArrowLeft", "ArrowRight"));
    let onkeydown = scope.batch_callback(move |event: KeyboardEvent| {
        across.emit(event.clone());
        let step = [("ArrowUp", -1), ("ArrowDown", 1)].into_iter().find(|(key, _)| *key == event.key())?.1;
        event.prevent_default();
        super::focus_list(&event);
        current?.checked_add_signed(step).filter(|row| *row < total).map(Message::Select)
    });
    let show_as = scope.callback(|choice| Message::adjust(move |link| link.show_bytes = choice == 1));
    html! {
        <section {class} data-testid="hex" aria-label="Machine code">
            <header>
                <h2>{ "Machine code" }</h2>
                { go_to(app, scope) }
                { toggle("Show as", &["words", "bytes"], app.link.show_bytes.into(), show_as) }
            </header>
            <div class="column" {onkeydown} {onclick} {onmousemove} {onmouseleave}>
                <Scroller label="Addresses and hex" {count} {selected} {following} {overlay} moved={scope.callback(Message::HexMoved)}
                    line={Callback::from(move |index| lines.draw(index))} />
            </div>
            { timing::note(app, scope) }
        </section>
    }
}

fn line_of(event: &MouseEvent) -> Option<usize> {
    event.target_dyn_into::<Element>()?.closest("[data-line]").ok()??.get_attribute("data-line")?.parse().ok()
}

fn go_to(app: &App, scope: &Scope<App>) -> Html {
    let onchange = scope.batch_callback(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let place = input.value();
        input.set_value("");
        (!place.trim().is_empty()).then_some(Message::GoTo(place))
    });
    let survey = Rc::clone(&app.survey);
    let labels = memo(format!("{survey:p}"), move |()| {
        survey.labels.iter().take(LABELS_OFFERED).map(|(name, _)| html! { <option value={name.clone()} /> }).collect()
    });
    html! {
        <>
            <input class="go-to" list="labels" placeholder="Go to…" aria-label="Go to a label or an address" {onchange} />
            <datalist id="labels">{ labels }</datalist>
        </>
    }
}

/// The digits of one line.
#[derive(Clone, Copy)]
struct Digits {
    row: usize,
    /// The line's first byte in its row, how many it has, and how many are written together.
    start: usize,
    bytes: usize,
    group: usize,
}

impl Digits {
    /// The number in its row of the lowest bit of the digit in this column. Spaces have none.
    fn lowest_bit(self, column: usize) -> Option<usize> {
        let (word, place) = (column / (2 * self.group + 1), column % (2 * self.group + 1));
        let nibble = 2 * word * self.group + (2 * self.group - 1).checked_sub(place)?;
        (nibble < 2 * self.bytes).then_some((2 * self.start + nibble) * 4)
    }

    /// A digit can hold parts of several fields. It stands for the one that has its second bit.
    fn spot(self, column: usize) -> Option<Spot> {
        Some(Spot::new(self.row, self.lowest_bit(column)? as u32 + 1))
    }
}

impl Lines {
    /// The row on a line, and the bytes of it that the line has.
    fn on(&self, line: usize) -> Option<(&Entry, &[u8], Digits)> {
        let view = &self.kin.view;
        let (index, start) = view.row_on(line);
        let row = view.rows.get(index)?;
        let bytes = view.bytes_of(row).get(start..).filter(|_| row.kind != RowKind::Error).unwrap_or(&[]);
        let bytes = &bytes[..bytes.len().min(BYTES_PER_LINE)];
        let group = if bytes.len().is_multiple_of(self.group) { self.group } else { 1 };
        Some((row, bytes, Digits { row: index, start, bytes: bytes.len(), group }))
    }

    fn spot_under(&self, event: &MouseEvent) -> Option<Spot> {
        let element = event.target_dyn_into::<Element>()?.closest(".digits").ok()??;
        let (place, columns) = (element.get_bounding_client_rect(), element.text_content()?.len());
        let column = (f64::from(event.client_x()) + 0.5 - place.left()) / place.width() * columns as f64;
        self.on(line_of(event)?)?.2.spot(column as usize)
    }

    fn draw(&self, line: usize) -> Html {
        let Some((row, bytes, digits @ Digits { row: index, start, .. })) = self.on(line) else {
            return Html::default();
        };
        let name = match row.size.saturating_sub(start + bytes.len()) {
            _ if start == 0 => self.kin.view.name_of(row).to_owned(),
            left if left > 0 && start / BYTES_PER_LINE + 1 == LINES_PER_ROW => format!("and {left} more bytes"),
            _ => String::new(),
        };
        let is_awaited = timing::is_awaited(&self.survey, self.kin.selected, index);
        let class = classes!(
            self.kin.class(index),
            (row.kind != RowKind::Instruction).then_some("aside"),
            is_awaited.then_some("awaited")
        );
        html! {
            <div {class} data-line={line.to_string()}>
                <span class="address">{ format!("{:04x}  ", row.address.wrapping_add(start as u64)) }</span>
                { self.digits(digits, row, bytes) }
                <span class="name">{ " " }{ name }</span>
                { timing::cycle(&self.survey, index) }
            </div>
        }
    }

    /// Only the digits that may be coloured or focused are elements, so that drawing and scrolling stay quick.
    fn digits(&self, digits: Digits, row: &Entry, bytes: &[u8]) -> Html {
        let (Digits { row: index, start, group, .. }, widest) = (digits, self.kin.view.widest);
        let text = format!("{:1$}", hex_words(bytes, group).join(" ") + " ", 2 * widest + widest.div_ceil(self.group));
        let first = row.offset + start;
        let is_split = self.kin.selected == Some(index)
            || self.shown.as_ref().is_some_and(|shown| shown.touches(first..first + bytes.len()));
        html! {
            <span class="digits">
                if is_split {
                    { for text.chars().enumerate().map(|(column, c)| self.digit(digits, row, column, c)) }
                } else {
                    { text }
                }
            </span>
        }
    }

    fn digit(&self, digits: Digits, row: &Entry, column: usize, character: char) -> Html {
        let Some(first) = digits.lowest_bit(column).map(|low| row.offset * 8 + low) else { return character.into() };
        let shown = self.shown.as_ref();
        let located: Vec<_> = (first..first + 4).filter_map(|position| shown?.locate(position)).collect();
        let lit = located.iter().find(|(bit, _)| shown.is_some_and(|shown| shown.lights([*bit, *bit])));
        let role = lit.or(located.get(1).filter(|_| shown.is_some_and(|shown| shown.index == digits.row)));
        let class = classes!(role.map(|(_, field)| field.role.name()), lit.map(|_| "lit"));
        let (is_stop, is_first) = (self.kin.selected == Some(digits.row), column == 0 && digits.start == 0);
        html! {
            <span {class} tabindex={is_stop.then(|| tab_index(is_first))} data-stop={is_stop.then_some("")}
                onfocus={self.scope.callback(move |_| Message::Focus(digits.spot(column)))}
                onblur={self.scope.callback(|_| Message::Focus(None))}>{ character }</span>
        }
    }
}
