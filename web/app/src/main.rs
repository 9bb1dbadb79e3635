//! The page. It knows no instruction set: all that it shows comes from a worker.

mod app;
mod bridge;
mod catalog;
mod drafts;
mod editor;
mod files;
mod focus;
mod offsets;
mod panes;
mod render;
mod workers;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
