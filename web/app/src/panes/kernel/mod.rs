//! The panes of a kernel in Python or Flint. The build makes them a part that is fetched on demand.

mod lanes;
mod plot;
mod results;
mod stage;

use super::{bits, disassembly, fields, hex};
use crate::app::{App, Message};
use gloo::utils::body;
use opscope_model::Language;
use opscope_model::compile::{CompileTarget, NumberType};
use opscope_ui::controls::{link_button, option, picker};
use opscope_ui::masthead::rem;
use yew::html::Scope;
use yew::prelude::*;

/// In `rem`, as the style sheet has them: the fields beside the bits, and the least page that has them there.
const FIELDS_WIDTH: f64 = 28.625;
const WIDE_PAGE: f64 = 75.0;

#[derive(Default)]
pub struct Panes {
    /// For the bar at the top.
    pub tools: Html,
    /// The columns beside the source, and what goes under them.
    pub beside: Vec<Html>,
    pub below: Html,
}

/// The part's entry.
#[inline(never)]
pub fn draw(app: &App, scope: &Scope<App>) -> Panes {
    let has_code = app.view.language == Language::Flint || !app.link.compile.target.is_cpp();
    let (shows, shows_code) = (|pane| app.link.shows(pane), |pane| has_code && app.link.shows(pane));
    let code = (shows_code("instructions") || shows_code("hex")).then(|| {
        html! {
            <div class="column stacked">
                { shows("instructions").then(|| instructions(app, scope)) }
                { shows("hex").then(|| hex::view(app, scope)) }
            </div>
        }
    });
    let width = f64::from(body().client_width()) / rem();
    let is_beside_fields = width >= WIDE_PAGE && shows("fields");
    let below = html! {
        <>
            <div class="band run">
                { shows("results").then(|| results::view(app, has_code, scope)) }
                { shows_code("lanes").then(|| lanes::view(app, scope)) }
            </div>
            <div class={classes!("band", (is_beside_fields && shows("bits")).then_some("encoding"))}>
                { shows_code("bits").then(|| bits::view(app, if is_beside_fields { width - FIELDS_WIDTH } else { width }, scope)) }
                { shows_code("fields").then(|| fields::view(app, scope)) }
            </div>
        </>
    };
    let beside = shows("stage").then(|| stage::view(app, scope)).into_iter().chain(code).collect();
    Panes { tools: tools(app, scope), beside, below }
}

fn tools(app: &App, scope: &Scope<App>) -> Html {
    let is_python = app.view.language == Language::Python;
    let targets = [
        (CompileTarget::Gen9, "Intel Gen9"),
        (CompileTarget::Generic, "C++ · generic"),
        (CompileTarget::Sse42, "C++ · SSE4.2"),
        (CompileTarget::Avx2, "C++ · AVX2"),
    ];
    let offered = targets.iter().filter(|(target, _)| is_python || !target.is_cpp());
    let targets = offered.map(|(target, title)| option(target.name(), title)).collect();
    let target =
        if is_python && app.link.compile.target.is_cpp() { app.link.compile.target } else { CompileTarget::Gen9 };
    let set_target = |name: String| {
        Message::set(move |link| link.compile.target = CompileTarget::from_name(&name).unwrap_or_default())
    };
    let types = [NumberType::Float, NumberType::Uint32]
        .iter()
        .map(|each| option(each.name(), &format!("Numbers: {}", each.name())));
    let set_type = |name: String| {
        Message::set(move |link| link.compile.number_type = NumberType::from_name(&name).unwrap_or_default())
    };
    html! {
        <>
            { picker("Target", target.name(), targets, scope.callback(set_target)) }
            { is_python.then(|| picker("Numbers", app.link.compile.number_type.name(), types.collect(), scope.callback(set_type))) }
        </>
    }
}

fn instructions(app: &App, scope: &Scope<App>) -> Html {
    html! {
        <section class="pane instructions" data-testid="instructions" aria-label="Instructions">
            <header>
                <h2>{ "Instructions" }</h2>
                <span class="spacer" />
                { (app.view.instructions > 0).then(|| link_button("Edit as assembly", scope.callback(|_| Message::EditAsAssembly))) }
            </header>
            { disassembly::view(app, "Assembly", scope) }
        </section>
    }
}

/// The shortest text that gives the number back.
fn spelled(value: f64, number_type: NumberType) -> String {
    match number_type {
        NumberType::Float if value.abs() >= 1e10 || (value != 0.0 && value.abs() < 1e-5) => {
            format!("{:e}", value as f32)
        }
        NumberType::Float => (value as f32).to_string(),
        _ => (value as i64).to_string(),
    }
}
