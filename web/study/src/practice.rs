//! A set of questions that the link's seed decides.

use crate::answers::{missing, use_answer};
use crate::question::{Question, solution};
use crate::route::{Props, Route};
use gloo::utils::window;
use opscope_model::study::{Entry, MOST_QUESTIONS, Request, Response};
use opscope_ui::catalog::{CATALOG, Example};
use opscope_ui::controls::{option, picker, target_picker};
use web_sys::HtmlInputElement;
use yew::prelude::*;

const DEFAULT_SEED: u64 = 1;
const DEFAULT_COUNT: u64 = 6;
const SEEDS_OFFERED: f64 = 1e6;

/// The instructions that the family's examples use, which make better first questions than the obscure ones.
fn common(target: &str, entries: &[Entry]) -> Vec<String> {
    let examples = &CATALOG.families[CATALOG.family(target)].examples;
    // Those in other dialects are left out, so that the links that people have kept give the same questions.
    let texts: Vec<String> = examples.iter().filter(|example| example.settings.is_none()).map(Example::text).collect();
    let code = texts.iter().flat_map(|text| text.lines()).filter(|line| !line.starts_with(['/', ';', '#']));
    let words: Vec<&str> = code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')).collect();
    entries.iter().map(|entry| entry.mnemonic.clone()).filter(|mnemonic| words.contains(&mnemonic.as_str())).collect()
}

#[component]
pub fn Practice(Props { route, width }: &Props) -> Html {
    let number = |key, default| route.get(key).map_or(Some(default), opscope_model::parse_number);
    let (seed, count) = (
        number("seed", DEFAULT_SEED),
        number("count", DEFAULT_COUNT).filter(|count| (1..=MOST_QUESTIONS as u64).contains(count)),
    );
    let (ops, kind) = (route.get("ops").unwrap_or(""), route.get("kind").unwrap_or(""));
    let index = use_answer(route.target(), ops.is_empty().then_some(Request::Index));
    let mnemonics = match (ops, index.as_deref()) {
        ("", Some(Ok(Response::Index { entries, .. }))) => Some(common(route.target(), entries)),
        ("", None) => None,
        ("all", _) => Some(Vec::new()),
        _ => Some(ops.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_owned).collect()),
    };
    let answer = use_answer(
        route.target(),
        seed.zip(count).zip(mnemonics).map(|((seed, count), mnemonics)| Request::Questions {
            seed,
            count: count as usize,
            mnemonics,
        }),
    );

    let text_box = |label: &'static str, key: &'static str, value: String, placeholder: &'static str| {
        let onchange = route
            .changer(key)
            .reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().value().trim().to_owned());
        html! { <label>{ label }<input class={key} {value} {placeholder} {onchange} /></label> }
    };
    let shown = |key, default: u64| route.get(key).map_or(default.to_string(), str::to_owned);
    let kinds = [("", "Encode and decode"), ("encode", "Encode"), ("decode", "Decode")]
        .iter()
        .map(|(value, text)| option(value, text))
        .collect();
    let reseed = route.changer("seed").reform(|_| ((js_sys::Math::random() * SEEDS_OFFERED) as u64).to_string());
    // Another family has other instructions.
    let retarget = route.with("ops", "").changer("arch");
    let is_encoding = |index: usize| kind == "encode" || (kind != "decode" && index.is_multiple_of(2));
    let target = route.target().to_owned();
    html! {
        <>
            <div class="tools">
                { target_picker(&target, retarget) }
                { picker("Kind of question", kind, kinds, route.changer("kind")) }
                { text_box("Instructions", "ops", ops.to_owned(), "common, or all") }
                { text_box("Questions", "count", shown("count", DEFAULT_COUNT), "") }
                { text_box("Seed", "seed", shown("seed", DEFAULT_SEED), "") }
                <button onclick={reseed}>{ "New questions" }</button>
                <button onclick={|_| drop(window().print())}>{ "Print a worksheet" }</button>
            </div>
            <p class="hint on-screen">{ "Each instruction is at address 0. Everyone who opens this page's link gets the same questions. The worksheet has its answers on pages of their own." }</p>
            if let Some(Ok(Response::Questions(questions))) = answer.as_deref() {
                <h2 class="on-paper">{ format!("Worksheet for {target}, seed {}", shown("seed", DEFAULT_SEED)) }</h2>
                <div class="stack" key={Route::href(route)}>
                    for (index, question) in questions.iter().enumerate() {
                        <Question number={index + 1} target={target.clone()} truth={question.clone()} is_encoding={is_encoding(index)} width={*width} />
                    }
                </div>
                <div class="on-paper answers" data-testid="answers">
                    <h2>{ "Answers" }</h2>
                    for (index, question) in questions.iter().enumerate() {
                        <section class="card"><h3>{ index + 1 }</h3>{ solution(&target, question) }</section>
                    }
                </div>
            } else if seed.is_none() || count.is_none() {
                <p class="wrong" role="alert">{ format!("The seed is a whole number, and there can be 1 to {MOST_QUESTIONS} questions.") }</p>
            } else {
                { missing(answer.as_deref()) }
            }
        </>
    }
}
