use super::{disassembly, toggle};
use crate::app::{App, Message};
use opscope_model::{Language, Reading, Window, parse_number};
use opscope_ui::controls::{link_button, memo, option, picker};
use opscope_ui::files;
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let is_hex = app.view.language == Language::Hex;
    let choose = scope.callback(|index: usize| Message::Language(Language::ALL[index]));
    html! {
        <section class={classes!("pane", "source", is_hex.then_some("of-hex"))} data-testid="source" aria-label="Source pane">
            <header>
                <h2>{ "Source" }</h2>
                { for kernels(app, scope) }
                if app.view.is_container {
                    <button class="link" onclick={scope.callback(|_| Message::OpenText)}>{ "Open as a container" }</button>
                }
                <span class="spacer" />
                { toggle("Input language", &["assembly", "hex", "Python", "Flint"], app.view.language as usize, choose) }
            </header>
            { dialect_offer(app, scope) }
            <div class="editor" ref={app.editor_parent.clone()} />
            if is_hex {
                { hex_settings(app, scope) }
                { disassembly::view(app, "Disassembly", scope) }
            } else if !app.exploring.hint.usage().is_empty() {
                <p class="usage code" data-testid="usage" tabindex="0" aria-label="Operand forms" role="note">{ app.exploring.hint.usage().join("\n") }</p>
            }
            { includes(app, scope) }
        </section>
    }
}

fn kernels(app: &App, scope: &Scope<App>) -> Option<Html> {
    app.survey.container.as_ref().and(app.link.container.as_ref())?;
    let (survey, chosen, choose) = (Rc::clone(&app.survey), app.link.kernel.clone(), scope.callback(Message::Kernel));
    Some(memo(format!("{survey:p} {}", chosen.as_deref().unwrap_or("")), move |()| {
        let whole = chosen.is_none().then(|| option("", "All kernels"));
        let kernels = survey.container.iter().flat_map(|container| &container.kernels);
        let options = whole.into_iter().chain(kernels.map(|kernel| option(&kernel.name, &kernel.name))).collect();
        picker("Kernel", chosen.as_deref().unwrap_or(""), options, choose.clone())
    }))
}

fn dialect_offer(app: &App, scope: &Scope<App>) -> Option<Html> {
    let dialect = app.view.apparent_dialect.clone()?;
    let (offer, action) = (format!("This looks like the {dialect} syntax."), format!("Switch to {dialect}"));
    let switch = scope.callback(move |_| {
        let dialect = dialect.clone();
        Message::set(|link| link.dialect = Some(dialect))
    });
    Some(html! { <p class="strip offer">{ offer }{ link_button(&action, switch) }</p> })
}

/// The files that `.include` and `.incbin` can read, and those that they lack.
fn includes(app: &App, scope: &Scope<App>) -> Option<Html> {
    let names = app.link.files.iter().map(|(name, _)| name).filter(|name| Some(*name) != app.link.container.as_ref());
    let file = |name: &String| {
        let removed = name.clone();
        let remove = scope.callback(move |_| {
            let removed = removed.clone();
            Message::set(move |link| link.files.retain(|(name, _)| *name != removed))
        });
        html! { <span><code>{ name }</code><button class="link" aria-label={format!("Remove {name}")} onclick={remove}>{ "×" }</button></span> }
    };
    let (files, missing): (Vec<Html>, _) = (names.map(file).collect(), &app.view.missing_files);
    (!files.is_empty() || !missing.is_empty()).then(|| {
        html! {
            <div class="strip" data-testid="files">
                { "Files:" }
                { for files }
                if !missing.is_empty() {
                    <span class="offer">{ "needs " }<code>{ missing.join(", ") }</code></span>
                }
                { files::picker("Add files", true, scope.callback(Message::AddFiles)) }
            </div>
        }
    })
}

fn hex_settings(app: &App, scope: &Scope<App>) -> Html {
    let number = |label: &'static str, value: Option<u64>, blank: &'static str, set: fn(&mut Window, Option<u64>)| {
        let onchange = scope.batch_callback(move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let (text, number) = (input.value(), parse_number(input.value().trim()));
            let is_valid = number.is_some() || text.trim().is_empty();
            input.set_custom_validity(if is_valid { "" } else { "Give a decimal number, or a hex one after 0x." });
            input.report_validity().then(|| Message::set(move |link| set(&mut link.window, number)))
        });
        html! { <label>{ label }<input value={value.map(|value| format!("{value:#x}")).unwrap_or_default()} placeholder={blank} {onchange} /></label> }
    };
    let Window { offset, length, base, .. } = app.link.window;
    const READINGS: [Reading; 2] = [Reading::Bytes, Reading::Words];
    let reading = READINGS.iter().position(|each| *each == app.view.reading).unwrap_or(usize::MAX);
    let read_as = scope.callback(|index: usize| Message::set(move |link| link.reading = READINGS[index]));
    html! {
        <div class="hex-settings">
            if let Some((wrapping, window)) = app.view.wrapping.clone() {
                <div class="offer">
                    { format!("This looks like {wrapping}.") }
                    { link_button("Take the code alone", scope.callback(move |_| Message::set(move |link| link.window = window))) }
                </div>
            }
            <div>
                if !app.view.detected.is_empty() {
                    <span>{ format!("Read as {}.", app.view.detected) }</span>
                }
                <span class="spacer" />
                { toggle("Read the hex as", &READINGS.map(Reading::name), reading, read_as) }
            </div>
            <div>
                { number("Offset", Some(offset).filter(|n| *n != 0), "0", |window, n| window.offset = n.unwrap_or(0)) }
                { number("Length", length, "all", |window, n| window.length = n) }
                { number("Base", Some(base).filter(|n| *n != 0), "0", |window, n| window.base = n.unwrap_or(0)) }
                <span class="spacer" />
                if app.view.disassembly.is_some() {
                    <button class="link" onclick={scope.callback(|_| Message::EditAsAssembly)}>{ "Edit as assembly" }</button>
                }
            </div>
        </div>
    }
}
