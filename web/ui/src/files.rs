//! Files in and out.

use gloo::file::callbacks::{FileReader, read_as_bytes, read_as_text};
use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use opscope_model::limits;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

/// How long the browser gets to start a download before its bytes are freed.
const DOWNLOAD_MILLISECONDS: u32 = 60_000;

#[derive(Clone)]
pub struct Picked {
    pub name: String,
    /// Text is in UTF-8 here, whatever the file had.
    pub bytes: Vec<u8>,
    pub is_text: bool,
}

/// A read in progress. Dropping it cancels the read.
pub type Reading = Rc<RefCell<Option<FileReader>>>;

pub fn read(file: File, done: Callback<Result<Picked, String>>) -> Reading {
    let (reading, name) = (Reading::default(), file.name());
    let failure = move |cause: &dyn std::fmt::Display| format!("{name} could not be opened: {cause}.");
    if file.size() > limits::INPUT_BYTES as u64 {
        done.emit(Err(failure(&limits::INPUT_TOO_LARGE)));
        return reading;
    }
    let (next, blob) = (Rc::clone(&reading), file.clone());
    let as_text = read_as_text(&blob, move |text| match text {
        Ok(text) if opscope_model::is_text(&text) => {
            done.emit(Ok(Picked { name: file.name(), bytes: text.into_bytes(), is_text: true }))
        }
        _ => {
            let name = file.name();
            let picked = |bytes| Picked { name, bytes, is_text: false };
            next.replace(Some(read_as_bytes(&file, move |bytes| {
                done.emit(bytes.map(picked).map_err(|cause| failure(&cause)))
            })));
        }
    });
    reading.replace(Some(as_text));
    reading
}

/// A button that opens a file.
pub fn picker(label: &'static str, chosen: Callback<File>) -> Html {
    let onchange = chosen.filter_reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let file = input.files()?.get(0);
        // Without this, choosing the same file again does nothing.
        input.set_value("");
        file.map(File::from)
    });
    let onchange = move |event| onchange.emit(event).unwrap_or(());
    html! { <label class="button">{ label }<input type="file" class="unseen" {onchange} /></label> }
}

pub fn download(name: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some("application/octet-stream")));
    if let Ok(anchor) = document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>) {
        anchor.set_href(&url);
        anchor.set_download(name);
        anchor.click();
    }
    Timeout::new(DOWNLOAD_MILLISECONDS, move || drop(url)).forget();
}
