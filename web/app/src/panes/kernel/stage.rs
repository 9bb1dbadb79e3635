//! The program at one point on its way through the compiler.

use crate::app::{App, Message};
use crate::listing::Listing;
use crate::panes::scroller::Scroller;
use opscope_model::kernel::Compiled;
use opscope_ui::controls::{option, picker};
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let Some(compiled) = app.view.compiled.as_ref().filter(|compiled| !compiled.stages.is_empty()) else {
        return html! {
            <section class="pane" data-testid="stage" aria-label="Compiler stage">
                <header><h2>{ "Stage" }</h2></header>
                <p class="empty">{ "The kernel has errors, so there is nothing to show yet." }</p>
            </section>
        };
    };
    let (stage, chosen) = (&compiled.stage, app.link.compile.line);
    // The declarations of a line's registers come first, but its operations say more.
    let is_chosen = |line: &usize| chosen.is_some() && stage.source_lines.get(*line) == Some(&chosen);
    let is_indented = |line: &usize| stage.text.as_bytes().get(app.view.stage_lines[*line].start) == Some(&b' ');
    let lines = || (0..app.view.stage_lines.len()).filter(is_chosen);
    let selected = lines().find(is_indented).or_else(|| lines().next());
    let following = selected.map_or(0, |first| (first + 1..).take_while(is_chosen).count());
    let (view, for_lines) = (Rc::clone(&app.view), scope.clone());
    let line = Callback::from(move |line| draw(&view, line, chosen, &for_lines).unwrap_or_default());
    html! {
        <section class="pane stage" data-testid="stage" aria-label="Compiler stage">
            <header>
                <h2>{ if compiled.files.is_empty() { "Flint IR" } else { "C++" } }</h2>
                { (compiled.stages.len() > 1).then(|| chooser(compiled, scope)) }
            </header>
            <p class="strip">{ &stage.doc }</p>
            <Scroller key={stage.name.clone()} label="The stage's text" count={app.view.stage_lines.len()} {selected} {following} {line} />
        </section>
    }
}

fn chooser(compiled: &Compiled, scope: &Scope<App>) -> Html {
    let choose = scope.callback(|name: String| Message::set(|link| link.compile.stage = Some(name)));
    let entry = |(index, name): (usize, &String)| {
        option(name, &if index == 0 { "Before any pass".to_owned() } else { format!("After {index}. {name}") })
    };
    let at = compiled.stages.iter().position(|name| *name == compiled.stage.name).unwrap_or(0);
    let button = |label: &'static str, text: &'static str, index: usize| {
        let name = compiled.stages.get(index).cloned();
        let disabled = name.is_none();
        html! { <button class="link" aria-label={label} {disabled} onclick={choose.reform(move |_| name.clone().unwrap_or_default())}>{ text }</button> }
    };
    html! {
        <>
            { picker("Stage", &compiled.stage.name, compiled.stages.iter().enumerate().map(entry).collect(), choose.clone()) }
            { button("Previous stage", "‹ Back", at.wrapping_sub(1)) }
            { button("Next stage", "Next ›", at + 1) }
        </>
    }
}

fn draw(view: &Listing, number: usize, chosen: Option<usize>, scope: &Scope<App>) -> Option<Html> {
    let (compiled, line) = (view.compiled.as_ref()?, view.stage_lines.get(number)?);
    let (marks, text) =
        (&compiled.stage_marks, |start, end| compiled.stage.text.get(start..end).unwrap_or("").to_owned());
    let (mut parts, mut at) = (Vec::new(), line.start);
    for mark in marks[marks.partition_point(|mark| mark.span[1] <= line.start)..]
        .iter()
        .take_while(|mark| mark.span[0] < line.end)
    {
        let [start, end] = mark.span.map(|offset| offset.clamp(line.start, line.end));
        parts.push(html! { <>{ text(at, start) }<span class={mark.style.name()}>{ text(start, end) }</span></> });
        at = end;
    }
    let origin = compiled.stage.source_lines.get(number).copied().flatten();
    Some(html! {
        <div class={classes!("line", (origin.is_some() && origin == chosen).then_some("kin"))}
            onclick={scope.batch_callback(move |_| origin.map(Message::SelectLine))}>
            { for parts }{ text(at, line.end) }
        </div>
    })
}
