//! What a first view asks of a worker. The build runs this, to see which functions to send first.

use opscope::playground::Session;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn rehearse(family: String, target: String, text: String) {
    run(family, target, text);
}

/// An entry of the part that the site leaves out.
#[inline(never)]
fn run(family: String, target: String, text: String) {
    let mut session = Session::default();
    session.answer(Request::Serve { family });
    let whole = [0, text.len()];
    let link = Link { target, text, ..Link::default() };
    let Response::Built(view) = session.answer(Request::Build(Box::new(link))) else { return };
    let explanations = (0..view.rows.len()).map(|row| Request::Explain { row });
    for request in [Request::Colour(whole), Request::Survey(whole)].into_iter().chain(explanations) {
        session.answer(request);
    }
}
