//! One worker for each family, fetched when first needed and started again if it dies.

use crate::catalog::CATALOG;
use gloo::timers::callback::Timeout;
use gloo_worker::{Spawnable, WorkerBridge};
use opscope_channel::{Bytes, Channel, Remote};
use opscope_model::playground::{Request, Response};
use std::cell::RefCell;
use std::collections::VecDeque;
use yew::Callback;

/// A worker dies without a word, so silence is the only sign. The wait doubles with each restart.
const SILENCE_MILLISECONDS: u32 = 4000;
const DOWNLOAD_MILLISECONDS: u32 = 30_000;
/// A large input gets more time, at this rate.
const BYTES_PER_MILLISECOND: u32 = 50;
const MOST_RESTARTS: u32 = 3;

#[derive(Default)]
struct Worker {
    bridge: Option<WorkerBridge<Channel<Remote>>>,
    pending: VecDeque<(Request, Callback<Response>)>,
    /// The last build that was answered, which a new worker needs in order to answer for its rows.
    built: Option<Request>,
    has_loaded: bool,
    restarts: u32,
    watchdog: Option<Timeout>,
}

thread_local! {
    static WORKERS: RefCell<Vec<Worker>> = RefCell::new(CATALOG.families.iter().map(|_| Worker::default()).collect());
    static RESTARTED: RefCell<Callback<()>> = RefCell::default();
}

pub fn on_restart(callback: Callback<()>) {
    RESTARTED.set(callback);
}

/// Sends a request to the worker of the family with this index. Answers come in order.
pub fn ask(family: usize, request: Request, answer: Callback<Response>) {
    WORKERS.with_borrow_mut(|workers| {
        let worker = &mut workers[family];
        let start = || {
            let mut spawner = Channel::<Remote>::spawner().encoding::<Bytes>();
            spawner.with_loader(true).as_module(false).callback(move |response| receive(family, response));
            spawner.spawn(&CATALOG.families[family].worker)
        };
        worker.bridge.get_or_insert_with(start).send(request.clone());
        worker.pending.push_back((request, answer));
        if worker.pending.len() == 1 {
            worker.watch(family);
        }
    });
}

impl Worker {
    fn watch(&mut self, family: usize) {
        let size = match self.pending.front() {
            Some((Request::Build(link), _)) => link.text.len(),
            Some((Request::Open { bytes, .. }, _)) => bytes.len(),
            _ => 0,
        };
        let silence = if self.has_loaded { SILENCE_MILLISECONDS } else { DOWNLOAD_MILLISECONDS };
        let wait = (silence + size as u32 / BYTES_PER_MILLISECOND) << self.restarts;
        self.watchdog = (!self.pending.is_empty()).then(|| Timeout::new(wait, move || restart(family)));
    }
}

fn receive(family: usize, response: Response) {
    let answer = WORKERS.with_borrow_mut(|workers| {
        let worker = &mut workers[family];
        let (request, answer) = worker.pending.pop_front()?;
        if matches!(request, Request::Build(_)) {
            worker.built = Some(request);
        }
        worker.has_loaded = true;
        worker.restarts *= u32::from(!worker.pending.is_empty());
        worker.watch(family);
        Some(answer)
    });
    answer.into_iter().zip([response]).for_each(|(answer, response)| answer.emit(response));
}

fn restart(family: usize) {
    let (pending, built, gives_up) = WORKERS.with_borrow_mut(|workers| {
        let Worker { pending, built, has_loaded, restarts, .. } = std::mem::take(&mut workers[family]);
        let gives_up = restarts == MOST_RESTARTS || !has_loaded;
        workers[family] = Worker { has_loaded, restarts: if gives_up { 0 } else { restarts + 1 }, ..Worker::default() };
        (pending, built, gives_up)
    });
    if gives_up {
        let cause = "The assembler could not be loaded, or does not answer. Your text is kept; change it to try again.";
        return pending.into_iter().for_each(|(_, answer)| answer.emit(Response::Refused(cause.to_owned())));
    }
    let rebuild = built.map(|request| (request, Callback::noop()));
    rebuild.into_iter().chain(pending).for_each(|(request, answer)| ask(family, request, answer));
    RESTARTED.with_borrow(Callback::clone).emit(());
}
