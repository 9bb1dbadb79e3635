//! The text of pasted hex, or the assembly that a kernel became.

use super::scroller::Scroller;
use super::{Kin, Pointing};
use crate::app::{App, Message};
use crate::focus::{Shown, Spot};
use opscope_model::playground::Colours;
use std::ops::Range;
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, label: &'static str, scope: &Scope<App>) -> Html {
    let selected = app.selected.and_then(|row| app.view.text_line_of(app.view.rows.get(row)?));
    let (kin, colours, shown, moved) =
        (Kin::of(app), Rc::clone(&app.colours), app.shown.clone(), scope.callback(Message::TextMoved));
    let (scope, following) = (scope.clone(), kin.following());
    let line = Callback::from(move |line: usize| draw(&kin, &colours, line, shown.as_ref(), &scope));
    html! { <Scroller {label} count={app.view.text_lines.len()} {selected} {following} {line} {moved} /> }
}

fn draw(kin: &Kin, colours: &Colours, number: usize, shown: Option<&Shown>, scope: &Scope<App>) -> Html {
    let (view, line) = (&kin.view, kin.view.text_lines[number].clone());
    let text =
        |range: Range<usize>| view.disassembly.as_deref().and_then(|text| text.get(range)).unwrap_or("").to_owned();
    let Some(index) = view.text_rows[number] else { return html! { <div class="line directive">{ text(line) }</div> } };
    let lit: Vec<_> =
        shown.filter(|shown| shown.index == index).iter().flat_map(|shown| shown.lit_tokens(colours)).collect();
    let (mut parts, mut at) = (Vec::new(), line.start);
    for (_, token) in colours.tokens.iter().filter(|(row, _)| *row == index) {
        let Pointing { enter, leave, .. } = Pointing::at(Spot::new(index, token.bit), scope);
        let class = classes!(token.role.name(), lit.contains(&token).then_some("lit"));
        let [start, end] = token.span;
        parts.push(html! { <>{ text(at..start) }<span {class} onmouseenter={enter} onmouseleave={leave}>{ text(start..end) }</span></> });
        at = end;
    }
    html! {
        <div class={kin.class(index)} onclick={scope.callback(move |_| Message::Select(index))}>
            { for parts }{ text(at..line.end) }
        </div>
    }
}
