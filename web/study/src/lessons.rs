use crate::markdown;
use crate::route::{self, Props, Route, playground};
use opscope_model::link::{Link, LinkError};
use opscope_ui::files::{self, Picked};
use serde::Deserialize;
use std::sync::LazyLock;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[wasm_bindgen(js_namespace = opscope)]
extern "C" {
    fn lessons() -> JsValue;
}

#[derive(Deserialize)]
struct Lesson {
    name: String,
    text: String,
}

static LESSONS: LazyLock<Vec<Lesson>> = LazyLock::new(|| serde_wasm_bindgen::from_value(lessons()).unwrap_throw());

impl Lesson {
    fn title(&self) -> &str {
        self.text.lines().next().unwrap_or("").trim_start_matches("# ")
    }
}

#[component]
pub fn Lessons(Props { route, .. }: &Props) -> Html {
    let (reading, problem) = (use_mut_ref(files::Reading::default), use_state(|| None));
    let (target, report) = (route.target().to_owned(), problem.setter());
    // A lesson of one's own travels in the link, so that a class can open it.
    let opened = Callback::from(move |read: Result<Vec<Picked>, String>| {
        let text_of = |file: &Picked| file.text().ok_or(format!("{} is not text.", file.name));
        let text = read.and_then(|files| files.iter().map(text_of).collect::<Result<String, _>>());
        text.iter().for_each(|text| route::go(&format!("#page=lessons&{}", playground(&target, text).to_fragment())));
        report.set(text.err());
    });
    let chosen = Callback::from(move |file| drop(reading.replace(files::read(file, opened.clone()))));

    let href = |lesson: &Lesson| Route::to("lessons", route.target()).with("name", &lesson.name).href();
    let index = route.get("name").map_or(Some(0), |name| LESSONS.iter().position(|lesson| lesson.name == name));
    let (text, index) = match Link::from_fragment(&route::fragment()) {
        Ok(own) => (Ok(own.text), None),
        Err(LinkError::Missing(_)) => (
            index.and_then(|index| Some(LESSONS.get(index)?.text.clone())).ok_or("there is no such lesson".to_owned()),
            index,
        ),
        Err(error) => (Err(error.to_string()), None),
    };
    let entry = |(number, lesson): (usize, &Lesson)| {
        html! { <li><a href={href(lesson)} aria-current={(index == Some(number)).then_some("page")}>{ lesson.title() }</a></li> }
    };
    html! {
        <div class="course">
            <nav class="card" aria-label="Lessons">
                <ol>{ for LESSONS.iter().enumerate().map(entry) }</ol>
                { files::picker("Open your own lesson", false, chosen) }
                if let Some(problem) = &*problem {
                    <p class="wrong" role="alert">{ problem }</p>
                }
            </nav>
            <article class="card lesson" data-testid="lesson" key={route::fragment()}>
                { text.map_or_else(|cause| html! { <p role="alert">{ format!("This link is damaged: {cause}.") }</p> }, |text| markdown::render(&text)) }
                if let Some(next) = index.and_then(|index| LESSONS.get(index + 1)) {
                    <p><a href={href(next)}>{ format!("Next: {}", next.title()) }</a></p>
                }
            </article>
        </div>
    }
}
