//! The list of a target's instructions, and a page for each.

use crate::answers::{missing, use_answer};
use crate::route::{Props, Route, playground};
use crate::{PAGE_WIDTH, opcode_map};
use opscope_model::study::{Entry, FormInfo, Request, Response};
use opscope_model::{Explanation, FieldInfo, LegalValue, Role};
use opscope_ui::controls::target_picker;
use opscope_ui::diagram::Diagram;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn page_of(target: &str, mnemonic: &str) -> String {
    Route::to("reference", target).with("op", mnemonic).href()
}

#[component]
pub fn Reference(props: &Props) -> Html {
    let (route, list) = (&props.route, Route::to("reference", props.route.target()));
    let is_map = route.get("map").is_some();
    let tab = |title: &str, href: String, is_current: bool| html! { <a {href} aria-current={is_current.then_some("page")}>{ title }</a> };
    html! {
        <>
            <div class="tools">
                { target_picker(route.target(), route.changer("arch")) }
                <nav aria-label="Reference">
                    { tab("Instructions", list.href(), !is_map && route.get("op").is_none()) }
                    { tab("Opcode map", list.with("map", "1").href(), is_map) }
                </nav>
            </div>
            if route.get("op").is_some() { <Instruction ..props.clone() /> } else { <Index ..props.clone() /> }
        </>
    }
}

/// Lower is better; `None` is no match.
fn rank(entry: &Entry, query: &str) -> Option<u8> {
    let (name, doc) = (entry.mnemonic.to_ascii_lowercase(), entry.doc.to_ascii_lowercase());
    let has_number = |number: u64| entry.numbers.iter().any(|[mask, value]| number & mask == *value);
    // Logs give opcodes in either base, often with no prefix. A word such as `add` is hex too, but is not meant so.
    let hex = u64::from_str_radix(query.trim_start_matches("0x"), 16)
        .ok()
        .filter(|_| query.contains(|c: char| c.is_ascii_digit()));
    let tests = [
        name.starts_with(query),
        query.parse().is_ok_and(has_number),
        hex.is_some_and(has_number),
        query.split_whitespace().all(|word| name.contains(word)),
        query.split_whitespace().all(|word| name.contains(word) || doc.contains(word)),
    ];
    (0..).zip(tests).find(|(_, holds)| *holds).map(|(rank, _)| rank)
}

#[component]
fn Index(Props { route, .. }: &Props) -> Html {
    let (answer, redraw) = (use_answer(route.target(), Some(Request::Index)), use_force_update());
    let typed = Route::current().get("q").unwrap_or("").to_owned();
    let Some(Ok(Response::Index { entries, maps })) = answer.as_deref() else { return missing(answer.as_deref()) };
    if route.get("map").is_some() {
        return maps.iter().map(|map| opcode_map::view(route.target(), map)).collect();
    }
    let query = typed.trim().to_ascii_lowercase();
    let mut found: Vec<(u8, &Entry)> = entries.iter().filter_map(|entry| Some((rank(entry, &query)?, entry))).collect();
    found.sort_by_key(|(rank, _)| *rank);
    let searched = route.clone();
    let oninput = move |event: InputEvent| {
        searched.with("q", &event.target_unchecked_into::<HtmlInputElement>().value()).record();
        redraw.force_update();
    };
    html! {
        <section class="card">
            <input type="search" value={typed} {oninput} aria-label="Search" placeholder="Search by name, words or opcode number" />
            <p class="hint" role="status">{ opscope_model::wording::count(found.len(), "instruction") }</p>
            <ul class="index" data-testid="index">
                for (_, entry) in found {
                    <li><a class="code" href={page_of(route.target(), &entry.mnemonic)}>{ &entry.mnemonic }</a><span>{ &entry.doc }</span></li>
                }
            </ul>
        </section>
    }
}

#[component]
fn Instruction(Props { route, .. }: &Props) -> Html {
    let asked = route.get("op").unwrap_or("").to_owned();
    let answer = use_answer(route.target(), Some(Request::Page { mnemonic: asked }));
    let Some(Ok(Response::Page { mnemonic, targets, forms })) = answer.as_deref() else {
        return missing(answer.as_deref());
    };
    let doc = forms
        .first()
        .map_or_else(|| format!("{} does not have this instruction.", route.target()), |form| form.doc.clone());
    let practice = Route::to("practice", route.target()).with("ops", mnemonic);
    html! {
        <>
            <section class="card">
                <h2 class="code">{ mnemonic }</h2>
                <p>{ &doc }</p>
                <p class="targets">
                    { "Targets:" }
                    for target in targets {
                        { " " }<a href={page_of(target, mnemonic)}>{ target }</a>
                    }
                    { " · " }<a href={practice.href()}>{ "Practise it" }</a>
                </p>
            </section>
            { for forms.iter().map(|each| form(route.target(), each, &doc)) }
        </>
    }
}

fn form(target: &str, form: &FormInfo, first_doc: &str) -> Html {
    let mut fields: Vec<&FieldInfo> = Vec::new();
    for field in form.examples.iter().flat_map(|example| &example.fields).filter(|field| field.role != Role::Ignored) {
        if !fields.iter().any(|known| known.name == field.name && known.ranges == field.ranges) {
            fields.push(field);
        }
    }
    let example = |example: &Explanation| {
        html! {
            <div class="example">
                <p><code>{ &example.text }</code>{ " " }<a href={format!("#{}", playground(target, &example.text).to_fragment())}>{ "Try it" }</a></p>
                { Diagram::fitting(PAGE_WIDTH).picture(&example.fields, &|bit| (bit.digit(), false)) }
            </div>
        }
    };
    html! {
        <section class="card" data-testid="form">
            <h3><code>{ &form.usage }</code>{ " " }<span class="hint">{ &form.variant }</span></h3>
            if form.doc != first_doc {
                <p>{ &form.doc }</p>
            }
            { for form.examples.iter().map(example) }
            <dl class="field-list">{ for fields.into_iter().map(field) }</dl>
        </section>
    }
}

fn field(field: &FieldInfo) -> Html {
    let legal = |legal: &LegalValue| html! { <li><code>{ &legal.value }{ " " }{ legal.text.trim() }</code>{ " " }{ &legal.meaning }</li> };
    html! {
        <div class={field.role.name()}>
            <dt><b>{ &field.name }</b>{ " " }<code>{ field.bit_list() }</code></dt>
            <dd>
                if field.role == Role::Opcode { <code>{ &field.value }</code> } else { { &field.doc } }
                <ul class="values">{ for field.values.iter().map(legal) }</ul>
            </dd>
        </div>
    }
}
