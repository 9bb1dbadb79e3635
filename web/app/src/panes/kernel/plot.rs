//! Outputs against an input, or against the number of their element.

use super::results::Column;
use super::spelled;
use opscope_model::compile::{Buffer, NumberType};
use yew::prelude::*;

/// The side of the picture in its own units. It is stretched to fit.
const SIDE: f64 = 1000.0;
/// Each output takes the colour of a role.
const COLOURS: [&str; 5] = ["destination", "opcode", "source", "immediate", "predicate"];

/// The least and the most of some numbers.
fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], value| [least.min(value), most.max(value)])
}

fn scaled(value: f64, [least, most]: [f64; 2]) -> i32 {
    (SIDE * if most > least { (value - least) / (most - least) } else { 0.5 }) as i32
}

/// The points that can be drawn. All the values of a strided element lie over one place.
fn points(column: &Column, axis: Option<&Buffer>) -> Vec<[f64; 2]> {
    let point = |(index, y): (usize, &f64)| {
        let element = index / column.stride;
        let x = axis.map_or(Some(element as f64), |axis| axis.values.get(element).copied())?;
        (x.is_finite() && y.is_finite()).then_some([x, *y])
    };
    column.buffer.values.iter().enumerate().filter_map(point).collect()
}

pub fn view(columns: &[Column], axis: Option<&Buffer>, choice: Html) -> Html {
    let series: Vec<_> =
        columns.iter().filter(|column| column.is_output).map(|column| (column, points(column, axis))).collect();
    let [xs, ys] = [0, 1].map(|side| extent(series.iter().flat_map(|(_, points)| points).map(|point| point[side])));
    let Some((first, _)) = series.iter().find(|(_, points)| !points.is_empty()) else { return Html::default() };
    let coloured = || series.iter().zip(COLOURS.iter().cycle());
    let draw = |((column, points), colour): (&(&Column, Vec<[f64; 2]>), &&'static str)| {
        let places = || points.iter().map(|[x, y]| format!("{} {}", scaled(*x, xs), SIDE as i32 - scaled(*y, ys)));
        let is_curve = column.stride == 1 && points.is_sorted_by(|one, next| one[0] < next[0]);
        html! {
            <g class={*colour}>
                if is_curve {
                    <polyline points={places().collect::<Vec<_>>().join(" ")} />
                }
                <path d={places().map(|place| format!("M{place}h0")).collect::<String>()} />
            </g>
        }
    };
    let is_whole = series.iter().all(|(column, _)| column.buffer.number_type != NumberType::Float);
    let y_labels = ys.map(|y| spelled(y, if is_whole { first.buffer.number_type } else { NumberType::Float }));
    let x_labels = xs.map(|x| spelled(x, axis.map_or(NumberType::Uint32, |axis| axis.number_type)));
    let label = format!("The outputs run from {} to {}", y_labels[0], y_labels[1]);
    html! {
        <figure class="plot" data-testid="plot">
            <figcaption>
                for ((column, _), colour) in coloured() {
                    <b class={*colour}>{ &column.buffer.name }</b>
                }
                { choice }
            </figcaption>
            <div class="ends upright"><span>{ &y_labels[1] }</span><span>{ &y_labels[0] }</span></div>
            <svg viewBox={format!("0 0 {0} {0}", SIDE as i32)} preserveAspectRatio="none" role="img" aria-label={label}>
                if ys[0] < 0.0 && ys[1] > 0.0 {
                    <path class="zero" d={format!("M0 {}h{}", SIDE as i32 - scaled(0.0, ys), SIDE as i32)} />
                }
                { for coloured().map(draw) }
            </svg>
            <div class="ends"><span>{ &x_labels[0] }</span><span>{ &x_labels[1] }</span></div>
        </figure>
    }
}
