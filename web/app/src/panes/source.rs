use super::{disassembly, toggle};
use crate::app::{App, Message};
use opscope_model::{Language, Reading, Window, parse_number};
use opscope_ui::controls::{link_button, option, picker};
use web_sys::HtmlInputElement;
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let is_hex = app.view.language == Language::Hex;
    let languages = [("assembly", Language::Assembly), ("hex", Language::Hex)];
    html! {
        <section class={classes!("pane", "source", is_hex.then_some("of-hex"))} data-testid="source" aria-label="Source pane">
            <header>
                <h2>{ "Source" }</h2>
                { for kernels(app, scope) }
                if app.view.is_container {
                    <button class="link" onclick={scope.callback(|_| Message::OpenText)}>{ "Open as a container" }</button>
                }
                <span class="spacer" />
                { toggle("Input language", languages, app.view.language, |link, language| link.language = Some(language), scope) }
            </header>
            <div class="editor" ref={app.editor_parent.clone()} />
            if is_hex {
                { hex_settings(app, scope) }
                { disassembly::view(app, scope) }
            } else if !app.exploring.hint.usage().is_empty() {
                <p class="usage code" data-testid="usage" tabindex="0" aria-label="Operand forms" role="note">{ app.exploring.hint.usage().join("\n") }</p>
            }
        </section>
    }
}

fn kernels(app: &App, scope: &Scope<App>) -> Option<Html> {
    let container = app.view.container.as_ref().filter(|_| app.link.container.is_some())?;
    let whole = app.link.kernel.is_none().then(|| option("", "All kernels"));
    let options =
        whole.into_iter().chain(container.kernels.iter().map(|kernel| option(&kernel.name, &kernel.name))).collect();
    Some(picker("Kernel", app.link.kernel.as_deref().unwrap_or(""), options, scope.callback(Message::Kernel)))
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
    let readings = [("bytes", Reading::Bytes), ("words", Reading::Words)];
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
                { toggle("Read the hex as", readings, app.view.reading, |link, reading| link.reading = reading, scope) }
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
