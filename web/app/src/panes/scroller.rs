//! A list that draws only the lines near the view.

use web_sys::Element;
use yew::prelude::*;

/// In pixels. `--line` in the style sheet is the same.
const LINE: usize = 24;
/// Lines are drawn in blocks, so that most scrolling draws nothing.
const BLOCK: usize = 40;
const BLOCKS_DRAWN: usize = 4;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: &'static str,
    pub count: usize,
    /// A line to keep in view whenever it changes.
    pub selected: Option<usize>,
    pub line: Callback<usize, Html>,
}

#[component]
pub fn Scroller(props: &Props) -> Html {
    let (node, block) = (use_node_ref(), use_state_eq(|| 0));
    let onscroll = {
        let block = block.setter();
        move |event: Event| {
            block.set(event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / LINE / BLOCK)
        }
    };
    use_effect_with((props.selected, node.clone()), |(selected, node)| {
        if let Some((line, element)) = selected.zip(node.cast::<Element>()) {
            let top = (line * LINE) as i32;
            element.set_scroll_top(
                element.scroll_top().max(top + 2 * LINE as i32 - element.client_height()).min(top - LINE as i32),
            );
        }
    });
    let first = (block.saturating_sub(1) * BLOCK).min(props.count);
    let lines = (first..props.count.min(first + BLOCKS_DRAWN * BLOCK))
        .map(|index| html! { <div key={index}>{ props.line.emit(index) }</div> });
    html! {
        <div class="scroll code" ref={node} {onscroll} tabindex="0" role="group" aria-label={props.label}>
            <div class="lines" style={format!("height:{}px;padding-top:{}px", props.count * LINE, first * LINE)}>{ for lines }</div>
        </div>
    }
}
