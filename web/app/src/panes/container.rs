//! What the opened container holds, or the one that the source makes.

use crate::app::exporting::Destination;
use crate::app::{App, Message};
use opscope_model::ContainerInfo;
use opscope_model::link::Link;
use opscope_ui::controls::memo;
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

/// Longer lists are left to `opscope info`.
const LISTED: usize = 500;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let (survey, opened, scope) = (Rc::clone(&app.survey), app.link.container.clone(), scope.clone());
    memo(format!("{survey:p} {}", opened.is_some()), move |()| {
        survey.container.as_ref().map(|container| draw(container, opened.as_deref(), &scope)).unwrap_or_default()
    })
}

fn draw(container: &ContainerInfo, opened: Option<&str>, scope: &Scope<App>) -> Html {
    let format = container.format.clone();
    let close = |_| Message::set(Link::close_container);
    let kernels = container.kernels.iter().map(|kernel| {
        let resources = kernel.resources.iter().map(|resource| format!(", {} {}", resource.amount, resource.name));
        (kernel.name.clone(), format!("{} bytes of code{}", kernel.size, resources.collect::<String>()))
    });
    let sections = container.sections.iter().map(|section| (section.name.clone(), format!("{} bytes", section.size)));
    let symbols = container.symbols.iter().map(|symbol| {
        (symbol.name.clone(), format!("{:#x} in {}", symbol.value, symbol.section.as_deref().unwrap_or("no section")))
    });
    html! {
        <section class="pane container" data-testid="container" aria-label="Container">
            <header>
                <h2>{ "Container" }</h2>
                <span>{ opened.map(|name| format!("{name}: ")) }{ format!("{} for {}", container.format, container.target) }</span>
                <span class="spacer" />
                <button class="link" onclick={scope.callback(move |_| Message::Export(Destination::File, format.clone()))}>
                    { format!("Download {}", container.format) }
                </button>
                if opened.is_some() {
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
