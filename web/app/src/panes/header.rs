use crate::app::{App, Message};
use crate::catalog::{CATALOG, Family};
use opscope_model::TargetInfo;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::html::Scope;
use yew::prelude::*;

/// A menu that shows its current choice.
pub fn picker(
    label: &'static str,
    chosen: &str,
    options: Html,
    choose: fn(String) -> Message,
    scope: &Scope<App>,
) -> Html {
    let onchange =
        scope.callback(move |event: Event| choose(event.target_unchecked_into::<HtmlSelectElement>().value()));
    html! { <Picker {label} chosen={chosen.to_owned()} {onchange}>{ options }</Picker> }
}

#[derive(Properties, PartialEq)]
struct PickerProps {
    label: &'static str,
    chosen: String,
    onchange: Callback<Event>,
    children: Html,
}

/// Once a person has used a `<select>`, only its `value` property moves it.
#[component]
fn Picker(props: &PickerProps) -> Html {
    let node = use_node_ref();
    let (select, chosen) = (node.clone(), props.chosen.clone());
    use_effect(move || select.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_value(&chosen)));
    html! { <select ref={node} aria-label={props.label} onchange={props.onchange.clone()}>{ props.children.clone() }</select> }
}

pub fn option(value: impl Into<String>, text: impl Into<String>) -> Html {
    html! { <option value={value.into()}>{ text.into() }</option> }
}

/// A menu of actions, which goes back to its label after each.
fn menu(label: &'static str, options: Html, choose: fn(String) -> Message, scope: &Scope<App>) -> Html {
    let options = html! { <><option value="" hidden=true>{ label }</option>{ options }</> };
    html! { <span class="menu">{ picker(label, "", options, choose, scope) }</span> }
}

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let level = CATALOG.level(&app.link.target);
    let on_file = scope.batch_callback(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let file = input.files()?.get(0);
        // Without this, choosing the same file again does nothing.
        input.set_value("");
        file.map(Message::ReadFile)
    });
    html! {
        <header class="bar">
            <h1>{ "opscope" }</h1>
            { targets(app, level, scope) }
            { for level.map(|level| settings(app, level, scope)) }
            { examples(scope) }
            if !app.drafts.is_empty() {
                { menu("Drafts", app.drafts.iter().map(|draft| option(&draft.key, draft.title())).collect(), Message::Draft, scope) }
            }
            <span class="spacer" />
            <label class="button">{ "Open file" }<input type="file" class="unseen" onchange={on_file} /></label>
            { for level.map(|level| downloads(level, scope)) }
            <button class="primary" onclick={scope.callback(|_| Message::CopyLink)}>
                { if app.was_copied { "Link copied" } else { "Copy link" } }
            </button>
        </header>
    }
}

fn targets(app: &App, level: Option<&TargetInfo>, scope: &Scope<App>) -> Html {
    let entry = |name: &str, level: &TargetInfo| option(name, format!("{} · {name}", level.title));
    let device = level.filter(|level| level.name != app.link.target).map(|level| entry(&app.link.target, level));
    let options = CATALOG.targets.iter().map(|level| entry(&level.name, level)).chain(device).collect();
    picker("Target", &app.link.target, options, App::set_target, scope)
}

fn settings(app: &App, level: &TargetInfo, scope: &Scope<App>) -> Html {
    let dialects = level.dialects.iter().map(|name| option(name, format!("Syntax: {name}"))).collect();
    let dialect = app.link.dialect.as_ref().or(level.dialects.first()).map_or("", String::as_str);
    let on_compact = scope.callback(|_| Message::set(|link| link.compact = !link.compact));
    html! {
        <>
            { picker("Syntax", dialect, dialects, |name| Message::set(|link| link.dialect = Some(name)), scope) }
            if level.can_compact {
                <label class="button"><input type="checkbox" checked={app.link.compact} onchange={on_compact} />{ "Compact all" }</label>
            }
        </>
    }
}

fn examples(scope: &Scope<App>) -> Html {
    let mut numbers = 0..;
    let mut group = |family: &Family| {
        let title = CATALOG.targets.iter().find(|level| level.family == family.name).map(|level| level.title.clone());
        let options: Html = family
            .examples
            .iter()
            .zip(&mut numbers)
            .map(|(example, number)| option(number.to_string(), &example.title))
            .collect();
        html! { <optgroup label={title}>{ options }</optgroup> }
    };
    menu(
        "Examples",
        CATALOG.families.iter().map(&mut group).collect(),
        |number| Message::Example(number.parse().unwrap_or(0)),
        scope,
    )
}

fn downloads(level: &TargetInfo, scope: &Scope<App>) -> Html {
    let entry = |format: &String| option(format, if format == "raw" { "The code alone" } else { format });
    menu("Download", level.formats.iter().map(entry).collect(), Message::Export, scope)
}
