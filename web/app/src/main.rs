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
    opscope_ui::start::<app::App>("playground");
}
