//! What `web/bridge` provides.

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(js_namespace = opscope)]
extern "C" {
    #[wasm_bindgen(js_name = pictureOf)]
    pub fn picture_of(svg: &str, done: JsValue);
    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str, done: JsValue);
    #[wasm_bindgen(js_name = loadPart)]
    pub fn load_part(name: &str, done: JsValue);

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, text: &str, send: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> String;
    #[wasm_bindgen(method)]
    pub fn load(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn replace(this: &Editor, from: usize, to: usize, text: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, from: usize, to: usize, focus: bool);
    #[wasm_bindgen(method)]
    pub fn decorate(this: &Editor, annotation: JsValue, lights: JsValue);
    #[wasm_bindgen(method)]
    pub fn offer(this: &Editor, words: JsValue);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn redo(this: &Editor);
}

#[derive(Deserialize)]
pub enum Event {
    /// Whether all of the text was replaced.
    Typed(bool),
    Viewport([usize; 2]),
    Caret(usize),
    Completing(String),
    Pointer(Option<usize>),
}

/// All the stretches of one style, as the start and end of each in turn. There are hundreds at every keystroke.
#[derive(PartialEq, Serialize)]
pub struct Marks {
    pub style: &'static str,
    pub ends: Vec<usize>,
}

#[derive(Serialize)]
pub struct Annotation {
    pub colours: Vec<Marks>,
    pub problems: Vec<Problem>,
}

#[derive(PartialEq, Serialize)]
pub struct Lights {
    /// A place on the selected line.
    pub selected: Option<usize>,
    pub tokens: Vec<Marks>,
}

#[derive(PartialEq, Serialize)]
pub struct Problem {
    pub from: usize,
    pub to: usize,
    pub severity: opscope_model::Severity,
    pub message: String,
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}
