use opscope_model::playground::{Request, Response};
use opscope_model::study;
use opscope_ui::catalog::CATALOG;
use opscope_ui::controls::with_code;
use opscope_ui::workers;
use std::rc::Rc;
use yew::prelude::*;

pub type Answer = Rc<Result<study::Response, String>>;

/// The worker's answer to a request, once it has come.
#[hook]
pub fn use_answer(target: &str, request: Option<study::Request>) -> Option<Answer> {
    let asked = request.map(|request| (target.to_owned(), request));
    let answered = use_state(|| None);
    let set = answered.setter();
    use_effect_with(asked.clone(), move |asked| {
        let Some((target, request)) = asked.clone() else { return };
        let asked = asked.clone();
        let receive = Callback::from(move |response| {
            let answer = match response {
                Response::Study(answer) => Ok(answer),
                Response::Refused(cause) => Err(cause),
                _ => return,
            };
            set.set(Some((asked.clone(), Rc::new(answer))));
        });
        workers::ask(CATALOG.family(&target), Request::Study { target, request }, receive);
    });
    answered.as_ref().filter(|(question, _)| *question == asked).map(|(_, answer)| Rc::clone(answer))
}

/// What stands in for an answer that is an error, or has not come.
pub fn missing(answer: Option<&Result<study::Response, String>>) -> Html {
    match answer {
        Some(Err(cause)) => html! { <p class="wrong" role="alert">{ with_code(cause) }</p> },
        _ => html! { <p class="empty">{ "Loading…" }</p> },
    }
}
