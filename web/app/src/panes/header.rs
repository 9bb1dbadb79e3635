use crate::app::exporting::{Destination, TEXT_FORMATS};
use crate::app::{App, Message};
use opscope_model::TargetInfo;
use opscope_ui::catalog::{CATALOG, Example, Family};
use opscope_ui::controls::{memo, menu, option, picker, target_picker};
use opscope_ui::{files, masthead};
use yew::html::Scope;
use yew::prelude::*;

/// `kernel_tools` take the place of the target and its settings for a kernel.
pub fn view(app: &App, kernel_tools: Html, scope: &Scope<App>) -> Html {
    let level = CATALOG.level(&app.link.target);
    let export = |destination| scope.callback(move |format| Message::Export(destination, format));
    let generated = app.view.compiled.as_ref().map_or(&[][..], |compiled| &compiled.files);
    let texts = || -> Vec<Html> {
        let formats =
            TEXT_FORMATS.iter().filter(|_| generated.is_empty()).map(|(name, extension)| option(extension, name));
        generated.iter().map(|name| option(name, name)).chain(formats).collect()
    };
    let own = level.iter().flat_map(|level| &level.formats).filter(|_| generated.is_empty());
    let own = own.map(|format| option(format, if format == "raw" { "Raw binary" } else { format }));
    let downloads = own.chain(texts()).chain(generated.is_empty().then(|| option("png", "Diagram as PNG"))).collect();
    let drafts: Html = app.drafts.iter().map(|draft| option(&draft.key, &draft.title())).collect();
    let (target, choose_target, for_examples) =
        (app.link.target.clone(), scope.callback(App::set_target), scope.clone());
    html! {
        <header class="bar">
            { masthead::navigation("", &app.link.target) }
            <div class="tools">
                if app.view.language.is_kernel() {
                    { kernel_tools }
                } else {
                    { memo(target.clone(), move |()| target_picker(&target, choose_target.clone())) }
                    { for level.map(|level| settings(app, level, scope)) }
                }
                { memo(String::new(), move |()| examples(&for_examples)) }
                { (!app.drafts.is_empty()).then(|| menu("Drafts", drafts, scope.callback(Message::Draft))) }
                <span class="spacer" />
                { files::picker("Open file", true, scope.callback(Message::OpenFiles)) }
                { menu("Copy as", texts().into_iter().chain([option("iframe", "HTML to embed")]).collect(), export(Destination::Clipboard)) }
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
    let on_reuse = scope.callback(|_| Message::set(|link| link.no_reuse = !link.no_reuse));
    html! {
        <>
            { picker("Syntax", dialect, dialects, scope.callback(|name| Message::set(|link| link.dialect = Some(name)))) }
            if app.view.chooses_reuse {
                <label class="button"><input type="checkbox" checked={!app.link.no_reuse} onchange={on_reuse} />{ "Choose reuse flags" }</label>
            }
            if level.can_compact {
                <label class="button"><input type="checkbox" checked={app.link.compact} onchange={on_compact} />{ "Compact all" }</label>
            }
        </>
    }
}

fn examples(scope: &Scope<App>) -> Html {
    let mut numbers = 0..;
    let mut group = |title: &str, examples: &[Example]| {
        let numbered = examples.iter().zip(&mut numbers);
        let options: Html = numbered.map(|(example, number)| option(&number.to_string(), &example.title)).collect();
        html! { <optgroup label={title.to_owned()}>{ options }</optgroup> }
    };
    let title = |family: &Family| {
        CATALOG.targets.iter().find(|level| level.family == family.name).map_or("", |level| &level.title)
    };
    let mut groups: Vec<Html> = CATALOG.families.iter().map(|family| group(title(family), &family.examples)).collect();
    groups.push(group("Kernels in Python and Flint", &CATALOG.kernels));
    let choose = scope.callback(|number: String| Message::Example(number.parse().unwrap_or(0)));
    menu("Examples", groups.into_iter().collect(), choose)
}
