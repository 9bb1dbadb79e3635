use crate::catalog::CATALOG;
use opscope_model::TargetInfo;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
struct PickerProps {
    label: &'static str,
    chosen: String,
    choose: Callback<String>,
    children: Html,
}

/// Once a person has used a `<select>`, only its `value` property moves it.
#[component]
fn Picker(props: &PickerProps) -> Html {
    let node = use_node_ref();
    let (select, chosen) = (node.clone(), props.chosen.clone());
    use_effect(move || select.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_value(&chosen)));
    let (choose, current) = (props.choose.clone(), props.chosen.clone());
    let onchange = move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let value = select.value();
        select.set_value(&current);
        choose.emit(value);
    };
    html! { <select ref={node} aria-label={props.label} {onchange}>{ props.children.clone() }</select> }
}

/// A list that shows its current choice.
pub fn picker(label: &'static str, chosen: &str, options: Html, choose: Callback<String>) -> Html {
    html! { <Picker {label} chosen={chosen.to_owned()} {choose}>{ options }</Picker> }
}

pub fn option(value: &str, text: &str) -> Html {
    html! { <option value={value.to_owned()}>{ text }</option> }
}

/// A list of actions, which goes back to its label after each.
pub fn menu(label: &'static str, options: Html, choose: Callback<String>) -> Html {
    let options = html! { <><option value="" hidden=true>{ label }</option>{ options }</> };
    html! { <span class="menu">{ picker(label, "", options, choose) }</span> }
}

/// The ISA levels, and the chosen target too if it is a device.
pub fn target_picker(chosen: &str, choose: Callback<String>) -> Html {
    let entry = |name: &str, level: &TargetInfo| option(name, &format!("{} · {name}", level.title));
    let device = CATALOG.level(chosen).filter(|level| level.name != chosen).map(|level| entry(chosen, level));
    picker(
        "Target",
        chosen,
        CATALOG.targets.iter().map(|level| entry(&level.name, level)).chain(device).collect(),
        choose,
    )
}

#[derive(Properties)]
struct MemoProps {
    version: String,
    draw: Callback<(), Html>,
}

impl PartialEq for MemoProps {
    fn eq(&self, other: &Self) -> bool {
        self.version == other.version
    }
}

#[component]
fn Memo(props: &MemoProps) -> Html {
    props.draw.emit(())
}

/// What is drawn again only when `version` changes.
pub fn memo(version: String, draw: impl Fn(()) -> Html + 'static) -> Html {
    html! { <Memo {version} draw={Callback::from(draw)} /> }
}

pub fn link_button(text: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="link" {onclick}>{ text }</button> }
}

/// Sets what a message has in backticks as code.
pub fn with_code(message: &str) -> Html {
    let part = |(index, text): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{ text }</code> }
        } else {
            text.into()
        }
    };
    message.split('`').enumerate().map(part).collect()
}
