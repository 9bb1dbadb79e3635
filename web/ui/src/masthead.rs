//! The name, the navigation, and the settings that every page has.

use crate::controls::{option, picker};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[wasm_bindgen(js_namespace = opscope)]
extern "C" {
    fn setting(name: &str) -> String;
    #[wasm_bindgen(js_name = changeSetting)]
    fn change_setting(name: &str, value: &str);
    /// The size of `1rem` in pixels.
    pub fn rem() -> f64;
    /// The fragment that the playground last had in this tab.
    #[wasm_bindgen(js_name = lastPlayground)]
    fn last_playground() -> String;
}

/// `current` is the `page` key of the page that is shown, or empty for the playground.
pub fn navigation(current: &str, target: &str) -> Html {
    let entry = |(page, title): (&str, &str)| {
        let arch = opscope_model::link::escape(target);
        let href = if page.is_empty() {
            Some(last_playground()).filter(|fragment| !fragment.is_empty()).unwrap_or("#".to_owned())
        } else {
            format!("#v=1&page={page}&arch={arch}")
        };
        let href = (page != current || !page.is_empty()).then_some(href);
        html! { <a {href} aria-current={(page == current).then_some("page")}>{ title }</a> }
    };
    let pages = [("", "Playground"), ("reference", "Reference"), ("lessons", "Lessons"), ("practice", "Practice")];
    html! {
        <div class="masthead">
            <h1>{ "opscope" }</h1>
            <nav aria-label="Pages">{ for pages.map(entry) }</nav>
            <span class="spacer" />
            <Settings />
        </div>
    }
}

#[component]
fn Settings() -> Html {
    let redraw = use_force_update();
    let choice = |label, name: &'static str, options: &[(&str, &str)]| {
        let redraw = redraw.clone();
        let choose = Callback::from(move |value: String| {
            change_setting(name, &value);
            redraw.force_update();
        });
        picker(label, &setting(name), options.iter().map(|(value, text)| option(value, text)).collect(), choose)
    };
    html! {
        <>
            { choice("Text size", "size", &[("", "Text 100%"), ("125", "Text 125%"), ("150", "Text 150%"), ("200", "Text 200%")]) }
            { choice("Theme", "theme", &[("", "System theme"), ("light", "Light"), ("dark", "Dark")]) }
        </>
    }
}
