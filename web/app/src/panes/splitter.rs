//! The row of panes, with handles that resize them.

use opscope_ui::masthead::rem;
use web_sys::Element;
use yew::prelude::*;

/// In pixels: one press of an arrow key, and the least size of a pane.
const STEP: i32 = 24;
const SMALLEST: i32 = 140;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// It is always drawn, but takes no room unless `has_first`.
    pub first: Html,
    pub has_first: bool,
    pub others: Vec<Html>,
    /// The widths until someone moves a handle.
    pub shares: [i32; 3],
}

#[component]
pub fn Columns(props: &Props) -> Html {
    let (node, widths, height) = (use_node_ref(), use_state(Vec::<i32>::new), use_state(|| None::<i32>));
    let count = props.others.len() + usize::from(props.has_first);
    let shares = if widths.len() == count {
        widths.to_vec()
    } else {
        props.shares[usize::from(!props.has_first)..][..count].to_vec()
    };
    let tracks: Vec<String> = shares.iter().map(|share| format!("minmax(0,{share}fr)")).collect();
    let mut style = format!("--tracks:{}", tracks.join(" var(--gap) "));
    style.extend(height.map(|height| format!(";--height:{height}px")));

    let across = |after: usize| {
        let (node, widths) = (node.clone(), widths.setter());
        let resize = Callback::from(move |distance: i32| {
            let mut sizes = pane_widths(&node);
            if let Some([left, right]) = sizes.get_mut(after..after + 2) {
                let distance = distance.min(*right - SMALLEST).max(SMALLEST - *left);
                (*left, *right) = (*left + distance, *right - distance);
                widths.set(sizes);
            }
        });
        handle(true, shares[..=after].iter().sum::<i32>() * 100 / shares.iter().sum::<i32>(), resize)
    };
    let down = {
        let (node, height) = (node.clone(), height.setter());
        Callback::from(move |distance: i32| {
            height.set(node.cast::<Element>().map(|row| (row.client_height() + distance).max(SMALLEST)))
        })
    };
    let other = |(index, pane): (usize, &Html)| html! { <>{ (index + usize::from(props.has_first)).checked_sub(1).map(across) }{ pane.clone() }</> };
    // As one child, so that a change in their number does not make the first anew.
    let others: Html = props.others.iter().enumerate().map(other).collect();
    html! {
        <>
            <div class="columns" ref={node.clone()} {style} hidden={count == 0}>{ props.first.clone() }{ others }</div>
            { handle(false, height.map_or(30, |height| (f64::from(height) / rem()) as i32), down) }
        </>
    }
}

fn pane_widths(row: &NodeRef) -> Vec<i32> {
    let children = std::iter::successors(
        row.cast::<Element>().and_then(|row| row.first_element_child()),
        Element::next_element_sibling,
    );
    let panes = children.filter(|child| !child.has_attribute("role") && !child.has_attribute("hidden"));
    panes.map(|pane| pane.get_bounding_client_rect().width() as i32).collect()
}

/// `resize` takes the pixels by which the handle moves.
fn handle(is_upright: bool, position: i32, resize: Callback<i32>) -> Html {
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        drop(event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()));
    };
    let drag = resize.clone();
    let onpointermove = move |event: PointerEvent| {
        let handle: Element = event.target_unchecked_into();
        let place = handle.get_bounding_client_rect();
        if handle.has_pointer_capture(event.pointer_id()) {
            drag.emit(match is_upright {
                true => event.client_x() - (place.x() + place.width() / 2.0) as i32,
                false => event.client_y() - (place.y() + place.height() / 2.0) as i32,
            });
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        let keys = if is_upright { ["ArrowLeft", "ArrowRight"] } else { ["ArrowUp", "ArrowDown"] };
        if let Some((_, step)) = keys.into_iter().zip([-STEP, STEP]).find(|(key, _)| *key == event.key()) {
            event.prevent_default();
            resize.emit(step);
        }
    };
    let (orientation, label) =
        if is_upright { ("vertical", "Width of the panes") } else { ("horizontal", "Height of the panes") };
    html! {
        <div role="separator" tabindex="0" aria-orientation={orientation} aria-label={label} aria-valuenow={position.to_string()}
            {onpointerdown} {onpointermove} {onkeydown} />
    }
}
