//! What the opened container holds, or the one that the source makes.

use crate::app::exporting::Destination;
use crate::app::{App, Message};
use opscope_ui::catalog::CATALOG;
use yew::html::Scope;
use yew::prelude::*;

/// Longer lists are left to `opscope info`.
const LISTED: usize = 500;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let Some(container) = &app.view.container else { return Html::default() };
    let can_write = CATALOG.level(&app.link.target).is_some_and(|level| level.formats.contains(&container.format));
    let format = container.format.clone();
    let close = |_| {
        Message::set(|link| {
            let name = link.container.take();
            link.files.retain(|(each, _)| Some(each) != name.as_ref());
            link.kernel = None;
        })
    };
    let kernels = container.kernels.iter().map(|kernel| {
        let resources = kernel.resources.iter().map(|resource| format!(", {} {}", resource.amount, resource.name));
        (kernel.name.clone(), format!("{} bytes of code{}", kernel.size, resources.collect::<String>()))
    });
    let sections = container.sections.iter().map(|section| (section.name.clone(), format!("{} bytes", section.size)));
    let symbols = container.symbols.iter().map(|symbol| {
        (symbol.name.clone(), format!("{:#x} in {}", symbol.value, symbol.section.as_deref().unwrap_or("another file")))
    });
    html! {
        <section class="pane container" data-testid="container" aria-label="Container">
            <header>
                <h2>{ "Container" }</h2>
                <span>{ app.link.container.as_deref().map(|name| format!("{name}: ")) }{ format!("{} for {}", container.format, container.target) }</span>
                <span class="spacer" />
                if can_write {
                    <button class="link" onclick={scope.callback(move |_| Message::Export(Destination::File, format.clone()))}>
                        { format!("Download {}", container.format) }
                    </button>
                }
                if app.link.container.is_some() {
                    <button class="link" onclick={scope.callback(close)}>{ "Close the file" }</button>
                }
            </header>
            <div class="lists">
                { list("Kernels", kernels.collect()) }{ list("Sections", sections.collect()) }{ list("Symbols", symbols.collect()) }
            </div>
        </section>
    }
}

fn list(title: &'static str, entries: Vec<(String, String)>) -> Html {
    html! {
        if !entries.is_empty() {
            <div tabindex="0" role="group" aria-label={title}>
                <h3>{ title }</h3>
                <ul>
                    for (name, detail) in entries.iter().take(LISTED) {
                        <li><code>{ name }</code>{ " " }{ detail }</li>
                    }
                    if entries.len() > LISTED {
                        <li>{ format!("and {} more", entries.len() - LISTED) }</li>
                    }
                </ul>
            </div>
        }
    }
}
