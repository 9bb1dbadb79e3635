//! The reference, the lessons and practice. The playground loads without them.

mod answers;
mod lessons;
mod markdown;
mod opcode_map;
mod practice;
mod question;
mod reference;
mod route;

use gloo::events::EventListener;
use gloo::utils::{document, window};
use opscope_ui::masthead;
use route::Route;
use yew::prelude::*;

/// In `rem`, as the style sheet has it.
const PAGE_WIDTH: f64 = 76.0;

#[component]
fn Study() -> Html {
    let redraw = use_force_update();
    // Diagrams are laid out for the window's width, so a resize draws the page anew.
    let width = gloo::utils::body().client_width() + masthead::rem() as i32;
    use_effect_with((), move |()| {
        let listeners = ["hashchange", "resize"].map(|name| {
            let redraw = redraw.clone();
            EventListener::new(&window(), name, move |_| redraw.force_update())
        });
        move || drop(listeners)
    });
    let route = Route::current();
    let subject =
        ["op", "name"].iter().find_map(|key| route.get(key)).map(|subject| format!("{subject} · ")).unwrap_or_default();
    let title =
        if route.page().is_empty() { "opscope".to_owned() } else { format!("{subject}{} · opscope", route.page()) };
    use_effect_with(title, |title| {
        document().set_title(title);
        window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    if route.page().is_empty() {
        return Html::default();
    }
    let props = route::Props { route: route.clone(), width };
    html! {
        <div class="page">
            <header class="bar">{ masthead::navigation(route.page(), route.target()) }</header>
            <main class="study">
                { match route.page() {
                    "reference" => html! { <reference::Reference ..props /> },
                    "lessons" => html! { <lessons::Lessons ..props /> },
                    "practice" => html! { <practice::Practice ..props /> },
                    _ => html! { <p role="alert">{ "This link is damaged: there is no such page." }</p> },
                } }
            </main>
        </div>
    }
}

/// The entry of a part that is fetched on demand.
#[inline(never)]
pub fn start() {
    opscope_ui::start::<Study>("study");
}
