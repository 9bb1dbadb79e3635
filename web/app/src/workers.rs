use crate::catalog::CATALOG;
use gloo_worker::{Spawnable, WorkerBridge};
use opscope_channel::{Channel, JsValues, Remote};
use opscope_model::playground::{Request, Response};
use yew::Callback;

/// One worker for each family, fetched when it is first needed.
pub struct Workers {
    started: Vec<Option<WorkerBridge<Channel<Remote>>>>,
    /// Takes the family's index and its response.
    respond: Callback<(usize, Response)>,
}

impl Workers {
    pub fn new(respond: Callback<(usize, Response)>) -> Workers {
        Workers { started: CATALOG.families.iter().map(|_| None).collect(), respond }
    }

    pub fn send(&mut self, family: usize, request: Request) {
        let respond = self.respond.clone();
        let start = || {
            let mut spawner = Channel::<Remote>::spawner().encoding::<JsValues>();
            spawner.with_loader(true).as_module(false).callback(move |response| respond.emit((family, response)));
            spawner.spawn(&CATALOG.families[family].worker)
        };
        self.started[family].get_or_insert_with(start).send(request);
    }
}
