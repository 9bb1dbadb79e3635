//! One thread of the simulator, step by step: which lanes run, and what their registers hold.

use super::spelled;
use crate::app::{App, Message};
use opscope_model::compile::{NumberType, RegisterWrite, Step, TRACE_STEPS, Trace};
use opscope_ui::controls::{memo, option, picker};
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

const LANES: usize = 8;
const THREADS_OFFERED: u32 = 64;
/// The rest were written longer ago.
const REGISTERS_LISTED: usize = 40;
/// Characters that fit in a lane's cell.
const CELL: usize = 8;

fn rounded(number: f64) -> String {
    let fixed = (0..CELL).rev().map(|decimals| format!("{number:.decimals$}")).find(|text| text.len() <= CELL);
    fixed.filter(|_| number.abs() >= 1e-3).unwrap_or_else(|| format!("{number:.1e}"))
}

fn is_active(step: &Step, lane: usize) -> bool {
    step.active_lanes >> lane & 1 == 1
}

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let trace = &app.kernel.results.trace;
    let last = trace.steps.len().saturating_sub(1);
    let (at, thread) = (app.link.compile.step.min(last), app.link.compile.thread);
    let threads = (0..trace.threads.min(THREADS_OFFERED)).filter(|each| *each < thread).chain([thread]);
    let threads = threads.chain(thread.saturating_add(1)..trace.threads.min(THREADS_OFFERED));
    let threads = threads.map(|thread| option(&thread.to_string(), &format!("Thread {thread}"))).collect();
    let choose_thread =
        scope.callback(|name: String| Message::adjust(move |link| link.compile.thread = name.parse().unwrap_or(0)));
    let button = |label: &'static str, text: &'static str, step: usize| {
        html! { <button class="link" aria-label={label} disabled={trace.steps.is_empty()} onclick={scope.callback(move |_| Message::Step(step))}>{ text }</button> }
    };
    let oninput = scope.batch_callback(|event: InputEvent| {
        event.target_unchecked_into::<HtmlInputElement>().value().parse().ok().map(Message::Step)
    });
    let results = Rc::clone(&app.kernel.results);
    html! {
        <section class="pane lanes" data-testid="lanes" aria-label="Lanes">
            <header>
                <h2>{ "Lanes" }</h2>
                { picker("Thread", &thread.to_string(), threads, choose_thread) }
                <span class="spacer" />
                <span class="toggle">
                    { button("First step", "First", 0) }
                    { button("Previous step", "‹ Back", at.saturating_sub(1)) }
                    { button("Next step", "Step ›", last.min(at + 1)) }
                    { button("Last step", "Last", last) }
                </span>
            </header>
            if let Some(step) = trace.steps.get(at) {
                <div class="timeline">
                    { memo(format!("{results:p}"), move |()| timeline(&results.trace)) }
                    <input type="range" aria-label="Step" max={last.to_string()} value={at.to_string()} {oninput} />
                </div>
                { position(app, trace, at, step) }
                { registers(&trace.steps[..=at], step) }
            } else if !app.kernel.is_running {
                <p class="empty">{ "This thread has not run, so there is nothing to step through." }</p>
            }
        </section>
    }
}

/// A stripe for each lane, filled where it runs.
fn timeline(trace: &Trace) -> Html {
    let mut path = String::new();
    for lane in 0..LANES {
        let mut start = 0;
        for run in trace.steps.chunk_by(|one, next| is_active(one, lane) == is_active(next, lane)) {
            path.extend(is_active(&run[0], lane).then(|| format!("M{start} {lane}.5h{}", run.len())));
            start += run.len();
        }
    }
    html! {
        <svg viewBox={format!("0 0 {} {LANES}", trace.steps.len())} preserveAspectRatio="none" role="img" aria-label="The steps that each lane runs">
            <path d={path} />
        </svg>
    }
}

fn position(app: &App, trace: &Trace, at: usize, step: &Step) -> Html {
    let row = app.view.rows.iter().position(|row| row.offset == step.offset as usize);
    let span = row.and_then(|row| app.view.rows[row].span);
    let text = span.and_then(|[start, end]| app.view.disassembly.as_deref()?.get(start..end));
    let total = if trace.is_cut_short { format!("the first {TRACE_STEPS}") } else { trace.steps.len().to_string() };
    let line = row.and_then(|row| app.view.source_line_of(row)).map(|line| format!(", line {line}"));
    html! {
        <p class="position" data-testid="step">
            { format!("Step {} of {total}{}: ", at + 1, line.unwrap_or_default()) }<code>{ text }</code>
        </p>
    }
}

/// What each register holds after the last of `steps`, the newest first.
fn registers(steps: &[Step], current: &Step) -> Html {
    let mut newest: Vec<&RegisterWrite> = Vec::new();
    for write in steps.iter().rev().flat_map(|step| &step.writes) {
        if newest.len() < REGISTERS_LISTED && newest.iter().all(|known| known.register != write.register) {
            newest.push(write);
        }
    }
    let class = |lane: usize| if is_active(current, lane) { "on" } else { "off" };
    let row = |(index, write): (usize, &&RegisterWrite)| {
        let cell = |(lane, bits): (usize, &u32)| {
            let number = write.number_type.number(*bits);
            let whole = spelled(number, write.number_type);
            let text = if write.number_type == NumberType::Float && whole.len() > CELL {
                rounded(number)
            } else {
                whole.clone()
            };
            html! { <td class={class(lane)} title={format!("{whole} ({bits:#010x})")}>{ text }</td> }
        };
        html! {
            <tr class={classes!((index < current.writes.len()).then_some("written"))}>
                <th scope="row">{ &write.register }</th>{ for write.lanes.iter().take(LANES).enumerate().map(cell) }
            </tr>
        }
    };
    html! {
        <div class="scroll" tabindex="0" role="group" aria-label="Registers">
            <table class="numbers code">
                <thead><tr>
                    <th scope="col">{ "Lane" }</th>
                    for lane in 0..LANES {
                        <th scope="col" class={class(lane)}>{ format!("{lane} {}", class(lane)) }</th>
                    }
                </tr></thead>
                <tbody>{ for newest.iter().enumerate().map(row) }</tbody>
            </table>
        </div>
    }
}
