use opscope_model::{FieldInfo, LegalValue};
use opscope_ui::controls::{option, picker};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub field: FieldInfo,
    /// Takes the new value, or `None` to leave the field as it is.
    pub done: Callback<Option<String>>,
}

/// A box to type a field's value in, and a list of its legal values if it has one.
#[component]
pub fn FieldEditor(Props { field, done }: &Props) -> Html {
    let input = use_node_ref();
    use_effect_with((input.clone(), field.value.clone()), |(input, value)| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.set_value(value);
            input.select();
            drop(input.focus());
        }
    });
    let finish = {
        let (input, done) = (input.clone(), done.clone());
        Callback::from(move |typed: Option<String>| {
            let row =
                input.cast::<Element>().and_then(|input| input.closest("tr").ok()??.dyn_into::<HtmlElement>().ok());
            done.emit(typed);
            row.iter().for_each(|row| drop(row.focus()));
        })
    };
    let onkeydown = {
        let (input, finish, old) = (input.clone(), finish.clone(), field.value.clone());
        move |event: KeyboardEvent| {
            event.stop_propagation();
            match event.key().as_str() {
                "Enter" if event.target_dyn_into::<HtmlInputElement>().is_some() => finish
                    .emit(input.cast::<HtmlInputElement>().map(|input| input.value()).filter(|typed| *typed != old)),
                "Escape" => finish.emit(None),
                _ => {}
            }
        }
    };
    let onfocusout = {
        let done = done.clone();
        move |event: FocusEvent| {
            let next = event.related_target().and_then(|next| next.dyn_into::<Element>().ok());
            if next.and_then(|next| next.closest(".field-editor").ok()?).is_none() {
                done.emit(None);
            }
        }
    };
    let legal = |legal: &LegalValue| option(&legal.value, &format!("{} {}", legal.text.trim(), legal.meaning));
    html! {
        <div class="field-editor" {onkeydown} {onfocusout}>
            <input ref={input} class="code" aria-label={format!("Value of {}", field.name)} />
            if !field.values.is_empty() {
                { picker("Legal values", &field.value, field.values.iter().map(legal).collect(), finish.reform(Some)) }
            }
        </div>
    }
}
