//! The core as a web worker.

mod package;
mod rehearsal;

use gloo_worker::Registrable;
use opscope::playground::Session;
use opscope_channel::{Answer, Bytes, Channel};
use opscope_model::playground::{Request, Response};
use wasm_bindgen::prelude::*;

#[derive(Default)]
struct Core(Session);

impl Answer for Core {
    fn answer(&mut self, request: Request) -> Response {
        self.0.answer(request)
    }
}

#[wasm_bindgen]
pub fn serve() {
    Channel::<Core>::registrar().encoding::<Bytes>().register();
}
