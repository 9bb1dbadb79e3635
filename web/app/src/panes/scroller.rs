//! A list that draws only the lines in view.

use opscope_ui::masthead::rem;
use std::ops::Range;
use web_sys::Element;
use yew::prelude::*;

/// In `rem`. `--line` in the style sheet is the same.
const LINE: f64 = 1.5;
/// Lines are drawn in blocks, with one more on each side, so that most scrolling draws nothing.
const BLOCK: i64 = 10;
/// In pixels. Browsers cut off much taller elements, so a longer list moves faster than its scroll bar.
const TALLEST: i64 = 8_000_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: &'static str,
    pub count: usize,
    /// A line to bring into view whenever it changes.
    pub selected: Option<usize>,
    /// How many of the lines after it to bring along, as far as there is room.
    #[prop_or_default]
    pub following: usize,
    pub line: Callback<usize, Html>,
    /// Draws over the lines in a range.
    #[prop_or_default]
    pub overlay: Option<Callback<Range<usize>, Html>>,
    /// Is told which lines are drawn.
    #[prop_or_default]
    pub moved: Callback<Range<usize>>,
}

/// Sizes in pixels.
struct Geometry {
    line: i64,
    /// Of the part in view.
    height: i64,
    /// How far the list can move, and how far its element scrolls meanwhile.
    travel: [i64; 2],
    scrolled: i64,
}

#[derive(Clone, Default, PartialEq)]
struct Drawn {
    lines: Range<usize>,
    /// Where the first is put, in pixels.
    top: i64,
}

impl Geometry {
    fn of(element: &Element, count: usize) -> Geometry {
        let (line, height) = ((LINE * rem()) as i64, i64::from(element.client_height()));
        let whole = count as i64 * line;
        let travel = [whole, whole.min(TALLEST)].map(|length| (length - height).max(1));
        Geometry { line, height, travel, scrolled: element.scroll_top().max(0).into() }
    }

    fn moved(&self) -> i64 {
        self.scrolled * self.travel[0] / self.travel[1]
    }

    fn drawn(&self) -> Drawn {
        let first = (self.moved() / self.line / BLOCK - 1).max(0) * BLOCK;
        let end = first + self.height / self.line + 3 * BLOCK;
        Drawn { lines: first as usize..end as usize, top: self.scrolled - self.moved() + first * self.line }
    }

    /// The least scrolling that shows some lines and their neighbours.
    fn scroll_to(&self, line: usize, following: usize) -> i32 {
        let top = line as i64 * self.line;
        let moved = self.moved().max(top + (2 + following as i64) * self.line - self.height).min(top - self.line);
        (if moved == self.moved() { self.scrolled } else { moved * self.travel[1] / self.travel[0] }) as i32
    }
}

#[component]
pub fn Scroller(props: &Props) -> Html {
    let (node, drawn, count) = (use_node_ref(), use_state_eq(Drawn::default), props.count);
    let following = props.following;
    let measure = {
        let (node, drawn) = (node.clone(), drawn.setter());
        move || node.cast::<Element>().iter().for_each(|element| drawn.set(Geometry::of(element, count).drawn()))
    };
    use_effect_with((props.selected, node.clone()), move |(selected, node)| {
        if let Some((line, element)) = selected.zip(node.cast::<Element>()) {
            element.set_scroll_top(Geometry::of(&element, count).scroll_to(line, following));
        }
    });
    use_effect(measure.clone());
    let (lines, moved) = (drawn.lines.start.min(count)..drawn.lines.end.min(count), props.moved.clone());
    use_effect_with((lines.clone(), count), move |(lines, _)| moved.emit(lines.clone()));
    let height = (count as i64 * (LINE * rem()) as i64).min(TALLEST);
    html! {
        <div class="scroll code" ref={node} onscroll={move |_| measure()} tabindex="0" role="group" aria-label={props.label}>
            <div class="lines" style={format!("height:{height}px")}>
                <div style={format!("top:{}px", drawn.top)}>
                    <div>{ for lines.clone().map(|index| html! { <div key={index}>{ props.line.emit(index) }</div> }) }</div>
                    { props.overlay.as_ref().map(|overlay| overlay.emit(lines)) }
                </div>
            </div>
        </div>
    }
}
