//! A run's inputs, and its outputs as a table and a plot.

use super::{plot, spelled};
use crate::app::{App, Message};
use crate::panes::toggle;
use opscope_model::compile::{Argument, ArgumentKind, Buffer, Machine};
use opscope_model::kernel::{DEFAULT_COUNT, Results};
use opscope_ui::controls::{memo, option, picker, with_code};
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

/// The plot has the rest.
const ELEMENTS_LISTED: usize = 256;
const MACHINES: [Machine; 2] = [Machine::Interpreter, Machine::Gen9];

/// A buffer, cut into the values of each element.
pub struct Column<'a> {
    pub buffer: &'a Buffer,
    pub is_output: bool,
    pub stride: usize,
}

pub fn view(app: &App, has_code: bool, scope: &Scope<App>) -> Html {
    let settings = &app.link.compile;
    let arguments = app.view.compiled.as_ref().map_or(&[][..], |compiled| &compiled.arguments);
    let choose_machine =
        scope.callback(|index: usize| Message::adjust(move |link| link.compile.machine = MACHINES[index]));
    let (results, kinds, across) = (Rc::clone(&app.kernel.results), arguments.to_vec(), settings.across.clone());
    let version = format!("{results:p} {}", across.as_deref().unwrap_or(""));
    let choose_across = scope.callback(|name: String| {
        Message::adjust(|link| link.compile.across = Some(name).filter(|name| !name.is_empty()))
    });
    html! {
        <section class="pane results" data-testid="results" aria-label="Results" aria-busy={app.kernel.is_running.to_string()}>
            <header>
                <h2>{ "Run" }</h2>
                <span class="running">{ "Running…" }</span>
                <span class="spacer" />
                { has_code.then(|| toggle("Run on", &["interpreter", "Gen9 simulator"], usize::from(settings.machine == Machine::Gen9), choose_machine)) }
            </header>
            <div class="strip inputs">
                { count(settings.count, scope) }
                { for arguments.iter().filter(|each| each.is_input || each.kind == ArgumentKind::Buffer).map(|each| input(app, each, scope)) }
                <span>{ "A number, a list, or a range such as -1..1" }</span>
            </div>
            { memo(version, move |()| outputs(&results, &kinds, across.as_deref(), choose_across.clone())) }
        </section>
    }
}

fn typed(event: &InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

fn count(count: Option<u32>, scope: &Scope<App>) -> Html {
    let oninput = scope.callback(|event| {
        let digits: String = typed(&event).chars().filter(char::is_ascii_digit).take(9).collect();
        Message::adjust(move |link| link.compile.count = digits.parse().ok())
    });
    let value = count.map(|count| count.to_string()).unwrap_or_default();
    html! { <label>{ "Elements" }<input class="short" inputmode="numeric" {value} placeholder={DEFAULT_COUNT.to_string()} {oninput} /></label> }
}

fn input(app: &App, argument: &Argument, scope: &Scope<App>) -> Html {
    let name = argument.name.clone();
    let oninput = scope.callback(move |event| {
        let (name, typed) = (name.clone(), typed(&event));
        Message::adjust(|link| link.compile.set_input(name, typed))
    });
    let value = app.link.compile.input(&argument.name).unwrap_or("").to_owned();
    let used = app.kernel.results.inputs.iter().find(|buffer| buffer.name == argument.name);
    let placeholder = used.map(|Buffer { values, number_type, .. }| {
        let first: Vec<String> = values.iter().take(3).map(|value| spelled(*value, *number_type)).collect();
        first.join(", ") + if values.len() > 3 { ", …" } else { "" }
    });
    let class = classes!((argument.kind == ArgumentKind::Uniform).then_some("short"));
    html! {
        <label>
            <code>{ &argument.name }</code>
            <input {class} aria-label={format!("Input {}", argument.name)} spellcheck="false" {value} {placeholder} {oninput} />
        </label>
    }
}

fn outputs(results: &Results, arguments: &[Argument], across: Option<&str>, choose_across: Callback<String>) -> Html {
    if let Some(error) = results.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        let line = error.place.as_ref().map(|place| format!(" at line {}", place.line)).unwrap_or_default();
        return html! { <p class="empty" role="alert">{ with_code(&format!("There are no results{line}: {error}.")) }</p> };
    }
    let argument = |buffer: &Buffer| arguments.iter().find(|argument| argument.name == buffer.name);
    let is_listed =
        |buffer: &&Buffer| argument(buffer).is_some_and(|each| each.is_input && each.kind != ArgumentKind::Uniform);
    let column = |(buffer, is_output)| {
        let stride = match argument(buffer).map(|argument| argument.kind) {
            Some(ArgumentKind::Strided(stride)) => stride.max(1) as usize,
            _ => 1,
        };
        Column { buffer, is_output, stride }
    };
    let inputs = results.inputs.iter().filter(is_listed).map(|buffer| (buffer, false));
    let columns: Vec<Column> = inputs.chain(results.outputs.iter().map(|buffer| (buffer, true))).map(column).collect();
    let axes = || columns.iter().filter(|column| !column.is_output && column.stride == 1).map(|column| column.buffer);
    let axis = axes().find(|buffer| Some(buffer.name.as_str()) == across);
    let options = [option("", "against the element")]
        .into_iter()
        .chain(axes().map(|axis| option(&axis.name, &format!("against {}", axis.name))));
    let choice = picker("Plot against", axis.map_or("", |axis| &axis.name), options.collect(), choose_across);
    html! { <div class="outputs">{ table(&columns) }{ plot::view(&columns, axis, choice) }</div> }
}

fn table(columns: &[Column]) -> Html {
    let elements = columns.iter().map(|column| column.buffer.values.len() / column.stride).max().unwrap_or(0);
    let class = |column: &Column| classes!(column.is_output.then_some("output"));
    let cell = |column: &Column, element: usize| {
        let values = column.buffer.values.chunks(column.stride).nth(element).unwrap_or(&[]);
        let texts: Vec<String> = values.iter().map(|value| spelled(*value, column.buffer.number_type)).collect();
        html! { <td class={class(column)}>{ texts.join(" ") }</td> }
    };
    html! {
        <div class="scroll" tabindex="0" role="group" aria-label="Inputs and outputs">
            <table class="numbers code">
                <thead><tr>
                    <th scope="col">{ "#" }</th>
                    for column in columns {
                        <th scope="col" class={class(column)}>{ column.is_output.then_some("→ ") }{ &column.buffer.name }</th>
                    }
                </tr></thead>
                <tbody>
                    for element in 0..elements.min(ELEMENTS_LISTED) {
                        <tr><th scope="row">{ element }</th>{ for columns.iter().map(|column| cell(column, element)) }</tr>
                    }
                </tbody>
            </table>
            if elements > ELEMENTS_LISTED {
                <p class="empty">{ format!("and {} more", elements - ELEMENTS_LISTED) }</p>
            }
        </div>
    }
}
