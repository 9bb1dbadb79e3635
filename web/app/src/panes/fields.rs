use super::{Pointing, arrows, tab_index};
use crate::app::App;
use crate::focus::{Shown, Spot};
use opscope_model::{Explanation, FieldInfo, Grid, LegalValue, RowKind};
use yew::html::Scope;
use yew::prelude::*;

pub fn view(app: &App, scope: &Scope<App>) -> Html {
    let kind = app.selected.and_then(|row| app.view.assembly.rows.get(row)).map(|row| row.kind);
    let nothing = match kind {
        Some(RowKind::Error) => "This line has an error, so it has no fields.",
        Some(RowKind::Data) => "These bytes are data, with no fields.",
        _ => "Select an instruction to see its fields.",
    };
    html! {
        <section class="pane fields" data-testid="fields" aria-label="Fields" onkeydown={arrows("ArrowUp", "ArrowDown")}>
            <header>
                <h2>{ "Fields" }</h2>
                <code>{ app.shown.as_ref().map(|shown| shown.explanation.text.clone()) }</code>
            </header>
            if let Some(shown) = &app.shown {
                <p class="summary">{ summary(&shown.explanation) }</p>
                <div class="scroll">{ table(shown, scope) }</div>
                <div class="about" tabindex="0" role="group" aria-label="Description">{ about(shown) }</div>
            } else {
                <p class="empty">{ nothing }</p>
            }
        </section>
    }
}

fn table(shown: &Shown, scope: &Scope<App>) -> Html {
    let rows = |fields: &[FieldInfo], first_bit: u32| -> Html {
        let with_children = |(index, field): (usize, &FieldInfo)| {
            let children = field.children.iter().map(|child| row(shown, child, first_bit, true, false, scope));
            html! {
                <>
                    { row(shown, field, first_bit, false, index == 0 && first_bit == 0, scope) }
                    { for field.grid.as_ref().map(|picture| grid(field, picture)) }
                    { for children }
                </>
            }
        };
        fields.iter().enumerate().map(with_children).collect()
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

fn row(shown: &Shown, field: &FieldInfo, first_bit: u32, is_child: bool, is_first: bool, scope: &Scope<App>) -> Html {
    let bit = first_bit + field.ranges.first().map_or(0, |[low, _]| *low);
    let Pointing { enter, leave, focus, blur } = Pointing::at(Spot { row: shown.index, bit, is_child }, scope);
    let is_pointed = shown.field.as_ref().is_some_and(|(pointed, first)| pointed == field && *first == first_bit);
    let class = classes!(
        field.role.name(),
        is_child.then_some("child"),
        shown.lights_field(field, first_bit).then_some("lit"),
        is_pointed.then_some("pointed"),
    );
    html! {
        <tr {class} tabindex={tab_index(is_first)} data-stop="" onmouseenter={enter} onmouseleave={leave} onfocus={focus} onblur={blur}>
            <th scope="row">{ &field.name }</th>
            <td class="code">{ field.bit_list() }</td>
            <td class="code value">{ &field.value }</td>
            <td>{ &field.meaning }</td>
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

/// The sentence and the legal values of the field that is pointed at.
fn about(shown: &Shown) -> Html {
    let Some((field, _)) = &shown.field else {
        return html! { <p class="hint">{ "Point at a token, a digit, a field or a bit to read about it." }</p> };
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
