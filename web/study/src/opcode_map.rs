use crate::reference::page_of;
use opscope_model::study::OpcodeMap;
use yew::prelude::*;

/// A cell that is shared by more has a map of its own.
const NAMES_SHOWN: usize = 4;

/// A grid of an encoding's opcodes. A run of unused ones is one cell.
pub fn view(target: &str, map: &OpcodeMap) -> Html {
    let cell = |run: &[(u64, Vec<String>)]| {
        let ((first, names), (last, _)) = run.first().zip(run.last())?;
        let number = if first == last { format!("{first:#x}") } else { format!("{first:#x}–{last:#x}") };
        let more = names.len().checked_sub(NAMES_SHOWN).filter(|more| *more > 0).map(|more| format!("and {more} more"));
        Some(html! {
            <li class={classes!(names.is_empty().then_some("gap"))} title={format!("{first} in decimal")}>
                <span>{ number }</span>
                for name in names.iter().take(NAMES_SHOWN) {
                    <a href={page_of(target, name)}>{ name }</a>
                }
                { if names.is_empty() { Some("unused".to_owned()) } else { more } }
            </li>
        })
    };
    let used = map.cells.iter().filter(|(_, names)| !names.is_empty()).count();
    let longest = map.cells.iter().flat_map(|(_, names)| names).map(String::len).max().unwrap_or(0);
    html! {
        <section class="card" data-testid="map">
            <h2>{ &map.name }{ " " }<span class="hint">{ format!("bits {}; {used} of {} used", map.bits, map.cells.len()) }</span></h2>
            <ul class="map code" style={format!("--longest:{longest}ch")}>{ for map.cells.chunk_by(|one, next| one.1 == next.1).filter_map(cell) }</ul>
        </section>
    }
}
