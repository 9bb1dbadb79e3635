//! One instruction to encode or decode by hand, and feedback on each of its fields.

use crate::PAGE_WIDTH;
use crate::answers::{missing, use_answer};
use crate::reference::page_of;
use opscope_model::study::{Request, Response};
use opscope_model::wording::count;
use opscope_model::{Explanation, FieldInfo, Role, hex_words};
use opscope_ui::catalog::CATALOG;
use opscope_ui::diagram::Diagram;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub number: usize,
    pub target: String,
    pub truth: Explanation,
    /// Whether the text is given and the hex is asked for.
    pub is_encoding: bool,
    pub width: i32,
}

fn words(target: &str, truth: &Explanation) -> String {
    format!("0x{}", hex_words(&truth.bytes(), CATALOG.word_size(target)).join(" 0x"))
}

pub fn solution(target: &str, truth: &Explanation) -> Html {
    html! {
        <>
            <p><code>{ &truth.text }</code>{ " is " }<code>{ words(target, truth) }</code></p>
            { Diagram::fitting(PAGE_WIDTH).picture(&truth.fields, &|bit| (bit.digit(), false)) }
        </>
    }
}

#[component]
pub fn Question(Props { number, target, truth, is_encoding, .. }: &Props) -> Html {
    let (input, given, is_revealed) = (use_node_ref(), use_state(|| None), use_state(|| false));
    let checked = use_answer(target, (*given).clone().map(|text| Request::Answer { text, is_hex: *is_encoding }));
    let onsubmit = {
        let (input, given) = (input.clone(), given.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            given.set(
                input.cast::<HtmlInputElement>().map(|input| input.value()).filter(|text| !text.trim().is_empty()),
            );
        }
    };
    let (task, shown, placeholder) = match is_encoding {
        true => (
            "Encode",
            truth.text.clone(),
            words(target, truth).replace(|c: char| c.is_ascii_hexdigit(), "·").replace("·x", "0x"),
        ),
        false => ("Decode", words(target, truth), "The instruction's text".to_owned()),
    };
    // To encode, the opcode is given and the rest is blank. To decode, every bit is given but no meaning.
    let mut diagram = Diagram::fitting(PAGE_WIDTH);
    diagram.has_meanings = false;
    let blanked = diagram.picture(&truth.fields, &|bit| {
        (if *is_encoding && bit.field.role != Role::Opcode { "" } else { bit.digit() }, false)
    });
    let reveal = is_revealed.setter();
    html! {
        <section class="card question" data-testid="question">
            <h3>{ format!("{number}. {task} ") }<code>{ shown }</code></h3>
            if *is_revealed { { solution(target, truth) } } else { { blanked } }
            { key(target, truth) }
            <form {onsubmit}>
                <input ref={input} class="code" aria-label={format!("Answer {number}")} {placeholder} autocomplete="off" spellcheck="false" />
                <button>{ "Check" }</button>
                <button type="button" onclick={move |_| reveal.set(true)}>{ "Show the answer" }</button>
            </form>
            <div class="on-screen" aria-live="polite">
                if let Some(Ok(Response::Bytes(bytes))) = checked.as_deref() {
                    { feedback(truth, bytes) }
                } else if given.is_some() {
                    { missing(checked.as_deref()) }
                }
            </div>
        </section>
    }
}

/// What a student needs in order to answer on paper: the instruction's name, and the values of its named fields.
fn key(target: &str, truth: &Explanation) -> Html {
    let opcode = truth.fields.iter().find(|field| field.role == Role::Opcode);
    let name = opcode.and_then(|opcode| truth.text.get(opcode.spans.first().map(|[start, end]| *start..*end)?));
    let values = |field: &FieldInfo| {
        let spelled = field.values.iter().map(|legal| {
            format!("{} {}", legal.value, if legal.text.is_empty() { &legal.meaning } else { &legal.text })
        });
        (!field.values.is_empty())
            .then(|| html! { <li><b>{ &field.name }</b>{ ": " }{ spelled.collect::<Vec<_>>().join(", ") }</li> })
    };
    html! {
        <details open=true class="key">
            <summary>{ "Key" }</summary>
            <ul>
                if let Some(opcode) = opcode {
                    <li><b>{ "opcode" }</b>{ format!(": {} ", opcode.meaning) }{ name.map(|name| html! { <a class="on-screen" href={page_of(target, name)}>{ "Reference" }</a> }) }</li>
                }
                { for truth.fields.iter().filter_map(values) }
            </ul>
        </details>
    }
}

fn feedback(truth: &Explanation, answer: &[u8]) -> Html {
    let length = truth.bytes().len();
    if answer == truth.bytes() {
        return html! { <p class="right">{ "✓ Every field is right." }</p> };
    }
    let verdict = |field: &FieldInfo| match field.value_in(answer) {
        Some(value) if value == field.number() => html! { <li class="right">{ format!("✓ {}", field.name) }</li> },
        Some(value) => {
            html! { <li class="wrong">{ format!("✗ {} (bits {}) is not {value:#x}. {}", field.name, field.bit_list(), field.doc) }</li> }
        }
        None => html! { <li class="wrong">{ format!("✗ {} is missing.", field.name) }</li> },
    };
    html! {
        <>
            if answer.len() != length {
                <p class="wrong">{ format!("✗ Your answer has {}, and the instruction has {length}.", count(answer.len(), "byte")) }</p>
            }
            <ul class="verdicts">{ for truth.fields.iter().map(verdict) }</ul>
        </>
    }
}
