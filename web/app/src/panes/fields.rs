use super::field_editor::FieldEditor;
use super::{Pointing, arrow_keys, tab_index};
use crate::app::{App, Message};
use crate::focus::{Aim, Shown, Spot};
use opscope_model::link::escape;
use opscope_model::{Elsewhere, Explanation, FieldInfo, Grid, LegalValue, RowKind};
use opscope_ui::controls::link_button;
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let kind = app.selected.and_then(|row| app.view.rows.get(row)).map(|row| row.kind);
    let nothing = match kind {
        Some(RowKind::Error) => "This line has an error, so it has no fields.",
        Some(RowKind::Data) => "These bytes are data, with no fields.",
        _ => "Select an instruction to see its fields.",
    };
    html! {
        <section class="pane fields" data-testid="fields" aria-label="Fields" onkeydown={arrow_keys("ArrowUp", "ArrowDown")}>
            <header>
                <h2>{ "Fields" }</h2>
                <code>{ app.shown.as_ref().map(|shown| shown.explanation.text.clone()) }</code>
            </header>
            if let Some(shown) = &app.shown {
                <p class="summary">{ summary(&shown.explanation) }{ reference_link(app, shown) }</p>
                { elsewhere(&shown.explanation, scope) }
                <div class="scroll">{ table(shown, app.exploring.editing, scope) }</div>
                <div class="about" tabindex="0" role="group" aria-label="Description">{ about(shown) }</div>
            } else {
                <p class="empty">{ nothing }</p>
            }
        </section>
    }
}

fn table(shown: &Shown, editing: Option<Spot>, scope: &Scope<App>) -> Html {
    let rows = |fields: &[FieldInfo], first_bit: u32| -> Html {
        let with_children = |field: &FieldInfo| {
            let children = field.children.iter().map(|child| row(shown, child, first_bit, Aim::Child, editing, scope));
            html! {
                <>
                    { row(shown, field, first_bit, Aim::Field, editing, scope) }
                    { for field.grid.as_ref().map(|picture| grid(field, picture)) }
                    { for children }
                </>
            }
        };
        fields.iter().map(with_children).collect()
    };
    html! {
        <table>
            <thead><tr>{ for ["Field", "Bits", "Value", "Meaning"].map(|title| html! { <th scope="col">{ title }</th> }) }</tr></thead>
            <tbody>{ rows(&shown.explanation.fields, 0) }</tbody>
            for layout in &shown.explanation.layouts {
                <tbody>
                    <tr><th colspan="4" scope="rowgroup" class="group">{ &layout.name }</th></tr>
                    { rows(&layout.fields, layout.first_bit) }
                </tbody>
            }
        </table>
    }
}

fn row(shown: &Shown, field: &FieldInfo, first_bit: u32, aim: Aim, editing: Option<Spot>, scope: &Scope<App>) -> Html {
    let bit = first_bit + field.ranges.first().map_or(0, |[low, _]| *low);
    let spot = Spot { row: shown.index, bit, aim };
    let Pointing { enter, leave, focus, blur } = Pointing::at(spot, scope);
    let is_first = first_bit == 0 && shown.explanation.fields.first() == Some(field);
    let edit = scope.callback(move |_| Message::EditField(Some(spot)));
    let onkeydown = scope.batch_callback(move |event: KeyboardEvent| {
        (event.key() == "Enter").then(|| {
            event.prevent_default();
            Message::EditField(Some(spot))
        })
    });
    let is_pointed = shown.field.as_ref().is_some_and(|(pointed, first)| pointed == field && *first == first_bit);
    let class = classes!(
        field.role.name(),
        (aim == Aim::Child).then_some("child"),
        shown.lights_field(field, first_bit).then_some("lit"),
        is_pointed.then_some("pointed"),
    );
    html! {
        <tr {class} tabindex={tab_index(is_first)} data-stop="" onmouseenter={enter} onmouseleave={leave} onfocus={focus} onblur={blur} {onkeydown}>
            <th scope="row">{ &field.name }</th>
            <td class="code">{ field.bit_list() }</td>
            if editing == Some(spot) {
                <td colspan="2">
                    <FieldEditor field={field.clone()} done={scope.callback(move |typed: Option<String>| typed.map_or(Message::EditField(None), |typed| Message::SetField(spot, typed)))} />
                </td>
            } else {
                <td class="code value editable" title="Click to edit" onclick={edit.clone()}>{ &field.value }</td>
                <td class="editable" onclick={edit}>{ &field.meaning }</td>
            }
        </tr>
    }
}

fn grid(field: &FieldInfo, grid: &Grid) -> Html {
    let cell = |text: &String| html! { <span class={classes!((!text.is_empty()).then_some("used"))} title={text.clone()}>{ text }</span> };
    html! {
        <tr class={field.role.name()}>
            <td colspan="4" class="grid" data-testid="grid">
                for cells in &grid.rows {
                    <div>{ for cells.iter().map(cell) }</div>
                }
            </td>
        </tr>
    }
}

fn summary(explanation: &Explanation) -> String {
    explanation
        .problem
        .as_ref()
        .map_or_else(|| explanation.doc.clone(), |problem| format!("This is no instruction: {problem}."))
}

fn reference_link(app: &App, shown: &Shown) -> Option<Html> {
    let href =
        format!("#v=1&page=reference&arch={}&op={}", escape(&app.link.target), escape(app.view.name_of(&shown.row)));
    let has_page = !app.link.embed && shown.row.kind == RowKind::Instruction && shown.explanation.problem.is_none();
    has_page.then(|| html! { <>{ " " }<a {href} aria-label="Reference for this instruction">{ "More" }</a></> })
}

/// What the same bytes are on the family's other targets.
fn elsewhere(explanation: &Explanation, scope: &Scope<App>) -> Html {
    let other = |other: &Elsewhere| {
        let target = |name: &String| {
            let target = name.clone();
            link_button(name, scope.callback(move |_| App::set_target(target.clone())))
        };
        html! { <li>{ "On" }{ for other.targets.iter().map(target) }<code>{ &other.text }</code></li> }
    };
    html! {
        if !explanation.elsewhere.is_empty() {
            <details class="elsewhere" data-testid="elsewhere" open={explanation.problem.is_some()}>
                <summary>{ "These bytes differ on other targets" }</summary>
                <ul>{ for explanation.elsewhere.iter().map(other) }</ul>
            </details>
        }
    }
}

/// The sentence and the legal values of the field that is pointed at.
fn about(shown: &Shown) -> Html {
    let Some((field, _)) = &shown.field else {
        return html! { <p class="hint">{ "Point at a token, a digit, a field or a bit to read about it. Click a value, or press Enter on its row, to change it." }</p> };
    };
    let legal = |legal: &LegalValue| {
        let is_current = legal.value == field.value;
        let spelling =
            Some(legal.text.trim()).filter(|text| !text.is_empty() && text.trim_start_matches('.') != legal.meaning);
        html! {
            <li class={classes!(is_current.then_some("current"))}>
                <code>{ &legal.value }{ " " }{ spelling.map(|text| format!("{text} ")) }</code>{ &legal.meaning }
            </li>
        }
    };
    html! {
        <>
            <p><b class={field.role.name()}>{ &field.name }</b>{ " " }{ &field.doc }</p>
            <ul class="values">{ for field.values.iter().map(legal) }</ul>
        </>
    }
}
