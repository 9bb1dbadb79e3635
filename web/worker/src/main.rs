//! The core as a web worker. The build picks its family with a feature of `opscope`.

use gloo_worker::Registrable;
use opscope::playground::Session;
use opscope_channel::{Answer, Bytes, Channel};
use opscope_model::playground::{Request, Response};

#[derive(Default)]
struct Core(Session);

impl Answer for Core {
    fn answer(&mut self, request: Request) -> Response {
        self.0.answer(request)
    }
}

fn main() {
    Channel::<Core>::registrar().encoding::<Bytes>().register();
}
