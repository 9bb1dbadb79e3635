//! The page. It knows no instruction set: all that it shows comes from a worker.

mod app;
mod bridge;
mod drafts;
mod editor;
mod focus;
mod listing;
mod offsets;
mod panes;
mod render;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn playground() {
    opscope_ui::start::<app::App>("playground");
}

#[wasm_bindgen]
pub fn study() {
    opscope_study::start();
}
