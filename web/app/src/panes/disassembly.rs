//! The text of pasted hex, under the hex.

use super::Pointing;
use super::scroller::Scroller;
use crate::app::{App, Message};
use crate::focus::{Shown, Spot};
use opscope_model::playground::View;
use std::ops::Range;
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let text = app.view.disassembly.as_deref().unwrap_or("");
    let next = |start: &mut usize, line: &str| Some(std::mem::replace(start, *start + line.len())..*start - 1);
    let lines: Vec<Range<usize>> = text.split_inclusive('\n').scan(0, next).collect();
    let selected_span = app.selected.and_then(|row| app.view.assembly.rows.get(row)?.span);
    let selected = selected_span.map(|[start, _]| lines.partition_point(|line| line.end < start));
    let (view, shown, scope, count) = (Rc::clone(&app.view), app.shown.clone(), scope.clone(), lines.len());
    let line = Callback::from(move |index: usize| {
        draw(&view, lines[index].clone(), selected == Some(index), shown.as_ref(), &scope)
    });
    html! { <Scroller label="Disassembly" {count} {selected} {line} /> }
}

fn draw(view: &View, line: Range<usize>, is_selected: bool, shown: Option<&Shown>, scope: &Scope<App>) -> Html {
    let text =
        |range: Range<usize>| view.disassembly.as_deref().and_then(|text| text.get(range)).unwrap_or("").to_owned();
    let found =
        view.assembly.rows.iter().enumerate().find(|(_, row)| row.span.is_some_and(|[start, _]| line.contains(&start)));
    let Some((index, row)) = found else { return html! { <div class="line directive">{ text(line) }</div> } };
    let lit: Vec<_> = shown.filter(|shown| shown.index == index).into_iter().flat_map(Shown::lit_tokens).collect();
    let (mut parts, mut at) = (Vec::new(), line.start);
    for token in &row.tokens {
        let Pointing { enter, leave, .. } = Pointing::at(Spot::new(index, token.bit), scope);
        let class = classes!(token.role.name(), lit.contains(&token).then_some("lit"));
        let [start, end] = token.span;
        parts.push(html! { <>{ text(at..start) }<span {class} onmouseenter={enter} onmouseleave={leave}>{ text(start..end) }</span></> });
        at = end;
    }
    html! {
        <div class={classes!("line", is_selected.then_some("selected"))} onclick={scope.callback(move |_| Message::Select(index))}>
            { for parts }{ text(at..line.end) }
        </div>
    }
}
