//! How the page talks to its workers. The page links this and not the core.

use gloo_worker::{Codec, HandlerId, Worker, WorkerScope};
use js_sys::Uint8Array;
use opscope_model::playground::{Request, Response};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsValue, UnwrapThrowExt};

/// What runs inside a worker.
pub trait Answer: Default + 'static {
    fn answer(&mut self, request: Request) -> Response;
}

/// The page's name for a worker, whose code it does not have.
#[derive(Default)]
pub struct Remote;

impl Answer for Remote {
    fn answer(&mut self, _: Request) -> Response {
        Response::Refused("This runs in a worker, not in the page.".to_owned())
    }
}

/// A worker that gives one response to each request, in order.
pub struct Channel<A>(A);

impl<A: Answer> Worker for Channel<A> {
    type Message = ();
    type Input = Request;
    type Output = Response;

    fn create(_: &WorkerScope<Self>) -> Self {
        Channel(A::default())
    }

    fn update(&mut self, _: &WorkerScope<Self>, (): ()) {}

    fn received(&mut self, scope: &WorkerScope<Self>, request: Request, id: HandlerId) {
        scope.respond(id, self.0.answer(request));
    }
}

/// Messages cross as plain bytes. That is less code to download than JavaScript objects, and quicker for long listings.
pub struct Bytes;

impl Codec for Bytes {
    fn encode<I: Serialize>(input: I) -> JsValue {
        Uint8Array::from(postcard::to_allocvec(&input).unwrap_throw().as_slice()).into()
    }

    fn decode<O: for<'de> Deserialize<'de>>(input: JsValue) -> O {
        postcard::from_bytes(&Uint8Array::from(input).to_vec()).unwrap_throw()
    }
}
