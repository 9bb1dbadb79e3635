//! One worker for each family and one for slow jobs, fetched when first needed and started again if it dies.

use crate::catalog::CATALOG;
use gloo::timers::callback::Timeout;
use gloo_worker::{Spawnable, WorkerBridge};
use opscope_channel::{Bytes, Channel, Remote};
use opscope_model::playground::{Request, Response};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use yew::Callback;

/// A worker dies without a word, so silence is the only sign. The wait doubles with each restart.
const SILENCE_MILLISECONDS: u32 = 6000;
/// For a first answer, which may wait for a download, and for a kernel's run.
const PATIENT_MILLISECONDS: u32 = 60_000;
/// A large input gets more time, at this rate.
const BYTES_PER_MILLISECOND: u32 = 50;
/// About how much source a byte of a container becomes.
const TEXT_PER_BYTE: usize = 6;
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
    static WORKERS: RefCell<Vec<Worker>> = RefCell::new((0..=CATALOG.families.len()).map(|_| Worker::default()).collect());
    static RESTARTED: RefCell<Callback<()>> = RefCell::default();
}

pub fn on_restart(callback: Callback<()>) {
    RESTARTED.set(callback);
}

/// Sends a request that needs no build to a worker of its own, so that it holds up no keystroke.
pub fn ask_aside(request: Request, answer: Callback<Response>) {
    ask(CATALOG.families.len(), request, answer);
}

/// Sends several requests without waiting, and gives their responses together.
pub fn ask_all(family: usize, requests: Vec<Request>, answer: Callback<Vec<Response>>) {
    let (count, responses) = (requests.len(), Rc::new(RefCell::new(Vec::new())));
    let collect = Callback::from(move |response| {
        responses.borrow_mut().push(response);
        if responses.borrow().len() == count {
            answer.emit(responses.take());
        }
    });
    requests.into_iter().for_each(|request| ask(family, request, collect.clone()));
}

/// Sends a request to the worker of the family with this index. Answers come in order.
pub fn ask(family: usize, request: Request, answer: Callback<Response>) {
    WORKERS.with_borrow_mut(|workers| {
        let worker = &mut workers[family];
        let is_idle = worker.pending.is_empty();
        let bridge = worker.bridge.get_or_insert_with(|| {
            let mut spawner = Channel::<Remote>::spawner().encoding::<Bytes>();
            spawner.with_loader(true).as_module(false).callback(move |response| receive(family, response));
            let bridge = spawner.spawn(&CATALOG.worker);
            if let Some(served) = CATALOG.families.get(family) {
                let serve = Request::Serve { family: served.name.clone() };
                bridge.send(serve.clone());
                worker.pending.push_back((serve, Callback::noop()));
            }
            bridge
        });
        bridge.send(request.clone());
        worker.pending.push_back((request, answer));
        if is_idle {
            worker.watch(family);
        }
    });
}

fn is_sized(request: &Request) -> bool {
    matches!(request, Request::Build(_) | Request::Pack(_) | Request::Open { .. })
}

impl Worker {
    fn watch(&mut self, family: usize) {
        let request = self.pending.front().map(|(request, _)| request);
        let size = match request.filter(|request| is_sized(request)).or(self.built.as_ref()) {
            Some(Request::Build(link) | Request::Pack(link)) => link.size(),
            Some(Request::Open { bytes, .. }) => bytes.len() * TEXT_PER_BYTE,
            _ => 0,
        };
        let is_slow = !self.has_loaded || matches!(request, Some(Request::Run(_)));
        let silence = if is_slow { PATIENT_MILLISECONDS } else { SILENCE_MILLISECONDS };
        let wait = (silence + size as u32 / BYTES_PER_MILLISECOND) << self.restarts;
        self.watchdog = (!self.pending.is_empty()).then(|| Timeout::new(wait, move || restart(family)));
    }
}

fn receive(family: usize, response: Response) {
    let answer = WORKERS.with_borrow_mut(|workers| {
        let worker = &mut workers[family];
        let (request, answer) = worker.pending.pop_front()?;
        let is_start = matches!(request, Request::Serve { .. });
        if matches!(request, Request::Build(_)) {
            worker.built = Some(request);
        }
        worker.has_loaded |= !is_start;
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
    let pending = pending.into_iter().filter(|(request, _)| !matches!(request, Request::Serve { .. }));
    rebuild.into_iter().chain(pending).for_each(|(request, answer)| ask(family, request, answer));
    RESTARTED.with_borrow(Callback::clone).emit(());
}
