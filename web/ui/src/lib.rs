//! What the playground and the study pages share. It knows no instruction set.

pub mod catalog;
pub mod controls;
pub mod diagram;
pub mod files;
pub mod masthead;
pub mod workers;

/// Whether the URL asks for a study page. The bridge hides the playground then.
pub fn is_study_shown() -> bool {
    let fragment = gloo::utils::window().location().hash().unwrap_or_default();
    fragment.split(['#', '&']).any(|part| part.starts_with("page="))
}

/// Runs an app in the element with this id.
pub fn start<App: yew::BaseComponent<Properties = ()>>(id: &str) {
    if let Some(root) = gloo::utils::document().get_element_by_id(id) {
        yew::Renderer::<App>::with_root(root).render();
    }
}
