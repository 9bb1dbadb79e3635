//! When instructions issue and what they wait for, where the code holds its own schedule.

use crate::app::{App, Message};
use opscope_model::playground::Survey;
use opscope_model::timing::{Timing, Wait};
use opscope_ui::controls::link_button;
use yew::html::Scope;
use yew::prelude::*;

/// A barrier that many instructions hold names only the last of them.
const HOLDERS_NAMED: usize = 4;

fn timing_of(survey: &Survey, row: usize) -> Option<&Timing> {
    survey.timing.get(survey.timing.partition_point(|timing| timing.row < row)).filter(|timing| timing.row == row)
}

pub fn is_awaited(survey: &Survey, selected: Option<usize>, row: usize) -> bool {
    let timing = selected.and_then(|selected| timing_of(survey, selected));
    timing.is_some_and(|timing| timing.waits.iter().any(|wait| wait.rows.contains(&row)))
}

/// The end of a line of the machine code.
pub fn cycle(survey: &Survey, row: usize) -> Option<Html> {
    let timing = timing_of(survey, row)?;
    let waits = if timing.waits.is_empty() { "" } else { "waits " };
    Some(html! { <span class="cycle"><i>{ waits }</i>{ timing.cycle }</span> })
}

/// What goes under the machine code.
pub fn note(app: &App, scope: &Scope<App>) -> Option<Html> {
    app.survey.timing.first()?;
    let holder = |&row: &usize| {
        let name =
            app.view.rows.get(row).map(|entry| format!("{} at {:04x}", app.view.name_of(entry), entry.address))?;
        Some(link_button(&name, scope.callback(move |_| Message::Select(row))))
    };
    let wait = |Wait { barrier, rows }: &Wait| {
        let unnamed = rows.len().saturating_sub(HOLDERS_NAMED);
        let start = match rows.len() {
            0 => format!(" Waits on barrier {barrier}, which nothing holds"),
            _ if unnamed > 0 => format!(" Waits on barrier {barrier} for {unnamed} earlier instructions and"),
            _ => format!(" Waits on barrier {barrier} for"),
        };
        html! { <>{ start }{ for rows[unnamed..].iter().filter_map(holder) }{ "." }</> }
    };
    Some(html! {
        <div class="timing" data-testid="timing" tabindex="0" role="note" aria-label="Timing">
            if let Some(timing) = app.selected.and_then(|row| timing_of(&app.survey, row)) {
                <p>
                    { format!("Issues in cycle {}.", timing.cycle) }
                    { for timing.waits.iter().map(wait) }
                    { timing.has_bank_conflict.then_some(" Two sources share a register bank.") }
                </p>
            }
            <p class="hint">{ "Cycles are estimates: they add up the stalls, as if no branch were taken and no wait took time." }</p>
        </div>
    })
}
