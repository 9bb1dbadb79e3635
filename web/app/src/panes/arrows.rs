//! Arrows from branches to their targets, in the margin of the machine code.

use opscope_model::sort_by_rank;
use std::ops::Range;
use yew::prelude::*;

const TRACKS: usize = 4;

/// `branches` are pairs of lines. Those that start or end in `drawn` get an arrow, the shortest innermost.
pub fn draw(branches: impl Iterator<Item = [usize; 2]>, drawn: Range<usize>, selected: Option<usize>) -> Html {
    let mut near: Vec<[usize; 2]> = branches.filter(|ends| ends.iter().any(|end| drawn.contains(end))).collect();
    sort_by_rank(&mut near, |[from, to]| from.abs_diff(*to) as u64);
    let mut taken: Vec<(usize, usize, usize)> = Vec::new();
    let arrow = |[from, to]: [usize; 2]| {
        let (top, bottom) = (from.min(to), from.max(to));
        let is_free =
            |track: &usize| !taken.iter().any(|&(other, start, end)| other == *track && start <= bottom && top <= end);
        let track = (0..TRACKS).find(is_free).unwrap_or(TRACKS - 1);
        taken.push((track, top, bottom));
        let direction = ["up", "self", "down"][(to.cmp(&from) as isize + 1) as usize];
        let class = classes!("arrow", direction, (selected == Some(from)).then_some("chosen"));
        // Ends that are out of view are drawn just past the lines.
        let [top, bottom] =
            [top, bottom].map(|end| (end as isize - drawn.start as isize).clamp(-2, drawn.len() as isize + 1));
        html! { <div {class} style={format!("--top:{top};--span:{};--track:{track}", bottom - top)} /> }
    };
    html! { <div aria-hidden="true">{ for near.into_iter().map(arrow) }</div> }
}
