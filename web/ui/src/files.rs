//! Files in and out.

use gloo::file::callbacks::{FileReader, read_as_bytes};
use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use opscope_model::{decode_text, is_text, limits};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

/// How long the browser gets to start a download before its bytes are freed.
const DOWNLOAD_MILLISECONDS: u32 = 60_000;
const SAMPLE_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Picked {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Picked {
    pub fn text(&self) -> Option<String> {
        // The start is enough to tell machine code, which may be long.
        is_text(&decode_text(&self.bytes[..self.bytes.len().min(SAMPLE_BYTES)])).then(|| decode_text(&self.bytes))
    }
}

/// Reads in progress. Dropping this cancels them.
pub type Reading = Vec<FileReader>;

/// Gives all the files together, or why one cannot be read.
pub fn read(files: Vec<File>, done: Callback<Result<Vec<Picked>, String>>) -> Reading {
    let failure = |name: &str, cause: &dyn std::fmt::Display| format!("{name} could not be opened: {cause}.");
    if let Some(large) = files.iter().find(|file| file.size() > limits::INPUT_BYTES as u64) {
        done.emit(Err(failure(&large.name(), &limits::INPUT_TOO_LARGE)));
        return Reading::new();
    }
    let slots = Rc::new(RefCell::new(vec![None; files.len()]));
    let start = |(index, file): (usize, &File)| {
        let (name, slots, done) = (file.name(), Rc::clone(&slots), done.clone());
        read_as_bytes(file, move |read| match read {
            Ok(bytes) => {
                slots.borrow_mut()[index] = Some(Picked { name, bytes });
                if slots.borrow().iter().all(Option::is_some) {
                    done.emit(Ok(slots.take().into_iter().flatten().collect()));
                }
            }
            Err(cause) => done.emit(Err(failure(&name, &cause))),
        })
    };
    files.iter().enumerate().map(start).collect()
}

/// `None` if there are none.
pub fn listed(list: &web_sys::FileList) -> Option<Vec<File>> {
    let files: Vec<File> = (0..list.length()).filter_map(|index| list.get(index)).map(File::from).collect();
    (!files.is_empty()).then_some(files)
}

/// A button that opens a file, or several.
pub fn picker(label: &'static str, multiple: bool, chosen: Callback<Vec<File>>) -> Html {
    let onchange = chosen.filter_reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = listed(&input.files()?);
        // Without this, choosing the same file again does nothing.
        input.set_value("");
        files
    });
    let onchange = move |event| onchange.emit(event).unwrap_or(());
    html! { <label class="button">{ label }<input type="file" class="unseen" {multiple} {onchange} /></label> }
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
