//! A list that draws only the lines near the view.

use opscope_ui::masthead::rem;
use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

/// In `rem`. `--line` in the style sheet is the same.
const LINE: f64 = 1.5;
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
    /// Draws over the lines in a range.
    #[prop_or_default]
    pub overlay: Option<Callback<Range<usize>, Html>>,
}

#[component]
pub fn Scroller(props: &Props) -> Html {
    let (node, block) = (use_node_ref(), use_state_eq(|| 0));
    let onscroll = {
        let block = block.setter();
        move |event: Event| {
            block.set(
                event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / (LINE * rem()) as usize / BLOCK,
            )
        }
    };
    use_effect_with((props.selected, node.clone()), |(selected, node)| {
        if let Some((line, element)) = selected.zip(node.cast::<Element>()) {
            let height = (LINE * rem()) as i32;
            let top = line as i32 * height;
            element
                .set_scroll_top(element.scroll_top().max(top + 2 * height - element.client_height()).min(top - height));
        }
    });
    let first = (block.saturating_sub(1) * BLOCK).min(props.count);
    let lines = (first..props.count.min(first + BLOCKS_DRAWN * BLOCK))
        .map(|index| html! { <div key={index}>{ props.line.emit(index) }</div> });
    html! {
        <div class="scroll code" ref={node} {onscroll} tabindex="0" role="group" aria-label={props.label}>
            <div class="lines" style={format!("--count:{};--first:{first}", props.count)}>
                <div>{ for lines }</div>
                { props.overlay.as_ref().map(|overlay| overlay.emit(first..first + BLOCKS_DRAWN * BLOCK)) }
            </div>
        </div>
    }
}
