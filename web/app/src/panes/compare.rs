//! The pinned instruction beside the selected one, or beside itself on another target.

use crate::app::{App, Message};
use opscope_model::{Explanation, FieldInfo, Role};
use opscope_ui::catalog::CATALOG;
use opscope_ui::controls::{link_button, option, picker, with_code};
use opscope_ui::diagram::Diagram;
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let Some(pin) = &app.link.pin else { return Html::default() };
    let family = CATALOG.level(&pin.target).map(|level| &level.family);
    let levels = CATALOG.targets.iter().filter(|level| Some(&level.family) == family && level.name != pin.target);
    let options = [option("", "with the selection")]
        .into_iter()
        .chain(levels.map(|level| option(&level.name, &format!("with itself on {}", level.name))));
    let choose = scope.callback(|on: String| {
        Message::set(|link| {
            link.pin.iter_mut().zip([on]).for_each(|(pin, on)| pin.on = Some(on).filter(|on| !on.is_empty()))
        })
    });
    let other = match &pin.on {
        Some(_) => app.exploring.moved.explanation(),
        None => {
            Some(app.shown.as_ref().map(|shown| &*shown.explanation).ok_or("Select an instruction to compare it with."))
        }
    };
    let body = match app.exploring.pinned.explanation().zip(other) {
        Some((Ok(pinned), Ok(other))) => {
            comparison([(&pin.target, pinned), (pin.on.as_ref().unwrap_or(&app.link.target), other)])
        }
        Some((Err(cause), _) | (_, Err(cause))) => html! { <p class="empty">{ with_code(cause) }</p> },
        None => Html::default(),
    };
    html! {
        <section class="pane compare" data-testid="compare" aria-label="Comparison">
            <header>
                <h2>{ "Compare the pinned instruction" }</h2>
                { picker("Compare with", pin.on.as_deref().unwrap_or(""), options.collect(), choose) }
                <span class="spacer" />
                { link_button("Unpin", scope.callback(|_| Message::set(|link| link.pin = None))) }
            </header>
            { body }
        </section>
    }
}

fn named<'a>(explanation: &'a Explanation, name: &str) -> Option<&'a FieldInfo> {
    explanation.fields.iter().find(|field| field.name == name)
}

fn comparison(sides: [(&String, &Explanation); 2]) -> Html {
    let [(_, pinned), (_, other)] = sides;
    let differs = |name: &str| {
        let [one, two] = [pinned, other].map(|side| {
            named(side, name)
                .filter(|field| field.role != Role::Ignored || field.number() != 0)
                .map(|field| (&field.ranges, &field.value, &field.meaning))
        });
        one != two
    };
    let mut names: Vec<&str> = pinned.fields.iter().map(|field| field.name.as_str()).collect();
    names.extend(other.fields.iter().map(|field| field.name.as_str()).filter(|name| named(pinned, name).is_none()));
    names.retain(|name| differs(name));
    let cell = |side: &Explanation, name: &str| match named(side, name) {
        Some(field) => {
            html! { <td><code>{ format!("{} = {}", field.bit_list(), field.value) }</code>{ " " }{ &field.meaning }</td> }
        }
        None => html! { <td>{ "absent" }</td> },
    };
    let diagram = |(target, side): (&String, &Explanation)| {
        html! {
            <div class="layout">
                <h3><code>{ &side.text }</code>{ " " }<span>{ format!("on {target}") }</span></h3>
                { Diagram::fitting(f64::INFINITY).picture(&side.fields, &|bit| (bit.digit(), differs(&bit.field.name))) }
            </div>
        }
    };
    html! {
        <div class="diagram">
            if names.is_empty() {
                <p class="empty">{ "Every field is the same." }</p>
            } else {
                <table>
                    <thead><tr>{ for ["Differs in", "Pinned", "Other"].map(|title| html! { <th scope="col">{ title }</th> }) }</tr></thead>
                    <tbody>
                        for name in &names {
                            <tr><th scope="row">{ *name }</th>{ cell(pinned, name) }{ cell(other, name) }</tr>
                        }
                    </tbody>
                </table>
            }
            { for sides.map(diagram) }
        </div>
    }
}
