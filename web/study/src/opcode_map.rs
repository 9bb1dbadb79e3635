use crate::reference::page_of;
use opscope_model::study::OpcodeMap;
use yew::prelude::*;

/// A cell that is shared by more has a map of its own.
const NAMES_SHOWN: usize = 4;

/// A grid of an encoding's opcodes. A run of unused ones is one cell.
pub fn view(target: &str, map: &OpcodeMap) -> Html {
    let prefix = |number: u64| map.prefixes.iter().find(|(each, _)| *each == number).map(|(_, name)| name);
    let cell = |run: &[(u64, Vec<String>)]| {
        let ((first, names), (last, _)) = run.first().zip(run.last())?;
        let number = if first == last { format!("{first:#x}") } else { format!("{first:#x}–{last:#x}") };
        let more = names.len().checked_sub(NAMES_SHOWN).filter(|more| *more > 0).map(|more| format!("and {more} more"));
        let is_gap = names.is_empty() && prefix(*first).is_none();
        Some(html! {
            <li class={classes!(is_gap.then_some("gap"))} title={format!("{first} in decimal")}>
                <span>{ number }</span>
                for name in names.iter().take(NAMES_SHOWN) {
                    <a href={page_of(target, name)}>{ name }</a>
                }
                { if is_gap { Some("unused".to_owned()) } else { prefix(*first).map(|name| format!("see {name}")).or(more) } }
            </li>
        })
    };
    let used = map.cells.iter().filter(|(number, names)| !names.is_empty() || prefix(*number).is_some()).count();
    let longest = map.cells.iter().flat_map(|(_, names)| names).map(String::len).max().unwrap_or(0);
    html! {
        <section class="card" data-testid="map">
            <h2>{ &map.name }{ " " }<span class="hint">{ format!("bits {}; {used} of {} used", map.bits, map.cells.len()) }</span></h2>
            <ul class="map code" style={format!("--longest:{longest}ch")}>{ for map.cells.chunk_by(|one, next| one.1 == next.1 && prefix(one.0) == prefix(next.0)).filter_map(cell) }</ul>
        </section>
    }
}
