//! The layout of the page.

use crate::app::App;
use crate::app::exporting::url_of;
use crate::panes::{bits, compare, container, fields, header, hex, problems, source, splitter::Columns};
use opscope_model::RowKind;
use opscope_model::link::{LONG_LINK, Link};
use opscope_model::wording::count;
use yew::html::Scope;
use yew::prelude::*;

pub fn page(app: &App, scope: &Scope<App>) -> Html {
    let has = |pane: &str| app.link.panes.is_empty() || app.link.panes.iter().any(|name| name == pane);
    // The editor is made once, so its pane is hidden rather than left out.
    let source = html! { <div class="column" hidden={!has("source")}>{ source::view(app, scope) }{ problems::view(app, scope) }</div> };
    let others: Vec<Html> =
        [has("hex").then(|| hex::view(app, scope)), has("fields").then(|| fields::view(app, scope))]
            .into_iter()
            .flatten()
            .collect();
    let lines = app.link.text.lines().count().max(app.view.assembly.rows.len())
        + app.view.disassembly.iter().flat_map(|text| text.lines()).count();
    html! {
        <div class={classes!("page", app.link.embed.then_some("embedded"))} style={format!("--lines:{lines}")}>
            if !app.link.embed {
                { header::view(app, scope) }
            }
            <main>
                <Columns first={source} has_first={has("source")} {others} />
                { has("bits").then(|| bits::view(app, scope)) }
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
    let assembly = &app.view.assembly;
    if assembly.target.is_empty() && assembly.diagnostics.is_empty() {
        return "Loading the assembler…".to_owned();
    }
    let instructions =
        count(assembly.rows.iter().filter(|row| row.kind == RowKind::Instruction).count(), "instruction");
    let problems = if assembly.diagnostics.is_empty() {
        "no problems".to_owned()
    } else {
        count(assembly.diagnostics.len(), "problem")
    };
    let long = if app.is_link_long {
        format!(" · the link is over {LONG_LINK} characters, and some programs will cut it")
    } else {
        String::new()
    };
    let copied = if app.copied.is_some() { " · copied" } else { "" };
    format!("{instructions} · {} · {problems}{long}{copied}", count(assembly.code.len(), "byte"))
}
