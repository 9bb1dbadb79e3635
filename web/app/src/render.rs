//! The layout of the page.

use crate::app::App;
use crate::panes::{bits, container, fields, header, hex, problems, source};
use opscope_model::RowKind;
use opscope_model::link::LONG_LINK;
use opscope_model::wording::count;
use yew::html::Scope;
use yew::prelude::*;

pub fn page(app: &App, scope: &Scope<App>) -> Html {
    html! {
        <>
            { header::view(app, scope) }
            <main>
                <div class="columns">
                    <div class="column">{ source::view(app, scope) }{ problems::view(app, scope) }</div>
                    { hex::view(app, scope) }
                    { fields::view(app, scope) }
                </div>
                { bits::view(app, scope) }
                { container::view(app, scope) }
            </main>
            <footer><p role="status">{ status(app) }</p></footer>
        </>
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
    format!("{instructions} · {} · {problems}{long}", count(assembly.code.len(), "byte"))
}
