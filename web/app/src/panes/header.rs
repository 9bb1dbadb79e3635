use crate::app::exporting::{Destination, TEXT_FORMATS};
use crate::app::{App, Message};
use opscope_model::TargetInfo;
use opscope_ui::catalog::{CATALOG, Family};
use opscope_ui::controls::{menu, option, picker, target_picker};
use opscope_ui::{files, masthead};
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let level = CATALOG.level(&app.link.target);
    let export = |destination| scope.callback(move |format| Message::Export(destination, format));
    let texts = || TEXT_FORMATS.iter().map(|(name, extension)| option(extension, name));
    let own = level
        .iter()
        .flat_map(|level| &level.formats)
        .map(|format| option(format, if format == "raw" { "Raw binary" } else { format }));
    let downloads = own.chain(texts()).chain([option("png", "Diagram as PNG")]).collect();
    let drafts: Html = app.drafts.iter().map(|draft| option(&draft.key, &draft.title())).collect();
    html! {
        <header class="bar">
            { masthead::navigation("", &app.link.target) }
            <div class="tools">
                { target_picker(&app.link.target, scope.callback(App::set_target)) }
                { for level.map(|level| settings(app, level, scope)) }
                { examples(scope) }
                { (!app.drafts.is_empty()).then(|| menu("Drafts", drafts, scope.callback(Message::Draft))) }
                <span class="spacer" />
                { files::picker("Open file", scope.callback(Message::ReadFile)) }
                { menu("Copy as", texts().chain([option("iframe", "HTML to embed")]).collect(), export(Destination::Clipboard)) }
                { menu("Download", downloads, export(Destination::File)) }
                <button class="primary" onclick={export(Destination::Clipboard).reform(|_| "link".to_owned())}>
                    { if app.copied.as_deref() == Some("link") { "Link copied" } else { "Copy link" } }
                </button>
            </div>
        </header>
    }
}

fn settings(app: &App, level: &TargetInfo, scope: &Scope<App>) -> Html {
    let dialects = level.dialects.iter().map(|name| option(name, &format!("Syntax: {name}"))).collect();
    let dialect = app.link.dialect.as_ref().or(level.dialects.first()).map_or("", String::as_str);
    let on_compact = scope.callback(|_| Message::set(|link| link.compact = !link.compact));
    html! {
        <>
            { picker("Syntax", dialect, dialects, scope.callback(|name| Message::set(|link| link.dialect = Some(name)))) }
            if level.can_compact {
                <label class="button"><input type="checkbox" checked={app.link.compact} onchange={on_compact} />{ "Compact all" }</label>
            }
        </>
    }
}

fn examples(scope: &Scope<App>) -> Html {
    let mut numbers = 0..;
    let group = |family: &Family| {
        let title = CATALOG.targets.iter().find(|level| level.family == family.name).map(|level| level.title.clone());
        let options: Html = family
            .examples
            .iter()
            .zip(&mut numbers)
            .map(|(example, number)| option(&number.to_string(), &example.title))
            .collect();
        html! { <optgroup label={title}>{ options }</optgroup> }
    };
    let choose = scope.callback(|number: String| Message::Example(number.parse().unwrap_or(0)));
    menu("Examples", CATALOG.families.iter().map(group).collect(), choose)
}
