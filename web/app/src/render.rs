//! The layout of the page.

use crate::app::App;
use crate::app::exporting::url_of;
use crate::panes::splitter::Columns;
use crate::panes::{bits, compare, container, fields, header, hex, kernel, problems, source};
use opscope_model::link::Link;
use opscope_model::wording::count;
use yew::html::Scope;
use yew::prelude::*;

/// Lines past this many make no pane any taller.
const MOST_LINES: usize = 40;
/// Reading a file, opening it, and assembling.
const LOADING_STEPS: u8 = 3;

pub fn page(app: &App, scope: &Scope<App>) -> Html {
    let has = |pane: &str| app.link.shows(pane);
    // The editor is made once, so its pane is hidden rather than left out.
    let source = html! { <div class="column" hidden={!has("source")}>{ source::view(app, scope) }{ problems::view(app, scope) }</div> };
    let panes = match app.view.language.is_kernel() {
        true if app.kernel.has_panes => kernel::draw(app, scope),
        true => kernel::Panes::default(),
        false => kernel::Panes {
            tools: Html::default(),
            beside: [has("hex").then(|| hex::view(app, scope)), has("fields").then(|| fields::view(app, scope))]
                .into_iter()
                .flatten()
                .collect(),
            below: if has("bits") { bits::view(app, f64::INFINITY, scope) } else { Html::default() },
        },
    };
    let lines = app.link.text.lines().take(MOST_LINES).count().max(app.view.rows.len()) + app.view.text_lines.len();
    let class =
        classes!("page", app.link.embed.then_some("embedded"), app.view.language.is_kernel().then_some("of-kernel"));
    let shares = if app.view.language.is_kernel() { [6, 8, 7] } else { [8, 6, 7] };
    html! {
        <div {class} style={format!("--lines:{}", lines.min(MOST_LINES))}>
            if !app.link.embed {
                { header::view(app, panes.tools, scope) }
            }
            <main>
                if let Some((done, doing)) = &app.progress {
                    <label class="progress">{ doing }<progress max={LOADING_STEPS.to_string()} value={format!("{done}.5")} /></label>
                }
                <Columns first={source} has_first={has("source")} others={panes.beside} {shares} />
                { panes.below }
                { compare::view(app, scope) }
                { (has("container") && !app.link.embed).then(|| container::view(app, scope)) }
            </main>
            <footer>
                <p role="status">{ status(app) }</p>
                if app.link.embed {
                    <a href={url_of(&Link { embed: false, panes: Vec::new(), ..app.recorded() })} target="_blank">{ "Open in opscope" }</a>
                }
            </footer>
        </div>
    }
}

fn status(app: &App) -> String {
    let view = &app.view;
    if view.assembly.target.is_empty() && view.diagnostic_count == 0 {
        return "Loading the assembler…".to_owned();
    }
    let is_cpp = view.compiled.as_ref().is_some_and(|compiled| !compiled.files.is_empty());
    let made = match is_cpp {
        true => format!("{} of C++", count(view.stage_lines.len(), "line")),
        false => format!("{} · {}", count(view.instructions, "instruction"), count(view.assembly.code.len(), "byte")),
    };
    let problems =
        if view.diagnostic_count == 0 { "no problems".to_owned() } else { count(view.diagnostic_count, "problem") };
    let notes = [app.link_note, app.copied.as_ref().map(|_| "copied")];
    format!("{made} · {problems}{}", notes.iter().flatten().flat_map(|note| [" · ", note]).collect::<String>())
}
