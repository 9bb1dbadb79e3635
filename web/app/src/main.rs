//! The playground. It knows no instruction set: all that it shows comes from a worker.

mod app;
mod bridge;
mod drafts;
mod editor;
mod focus;
mod offsets;
mod panes;
mod render;

fn main() {
    yew::Renderer::<app::App>::new().render();
}
