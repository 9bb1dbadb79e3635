//! Copies and downloads.

use super::App;
use crate::bridge;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_model::{emit, svg};
use opscope_ui::catalog::CATALOG;
use opscope_ui::files::download;
use wasm_bindgen::prelude::*;

const CONFIRMATION_MILLISECONDS: u32 = 2000;

/// The formats that are text: each one's name in a menu, and its file's extension.
pub const TEXT_FORMATS: [(&str, &str); 6] = [
    ("Hex bytes", "hex"),
    ("Words", "words.txt"),
    ("C array", "c"),
    ("Rust array", "rs"),
    ("Listing", "txt"),
    ("Diagram as SVG", "svg"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Clipboard,
    File,
}

pub fn url_of(link: &Link) -> String {
    url_with(&link.to_fragment())
}

fn url_with(fragment: &str) -> String {
    let page = window().location().href().unwrap_or_default();
    format!("{}#{fragment}", page.split('#').next().unwrap_or(""))
}

impl App {
    /// `format` is an extension from [`TEXT_FORMATS`], `link`, `iframe`, `png`, one of the target's own formats, or the
    /// name of a file that a kernel was compiled to.
    pub(super) fn export(&mut self, destination: Destination, format: String) {
        let stem =
            self.link.container.as_deref().and_then(|name| name.split('.').next()).filter(|stem| !stem.is_empty());
        let name = match self.view.compiled.as_ref().is_some_and(|compiled| compiled.files.contains(&format)) {
            true => format.rsplit('/').next().unwrap_or("").to_owned(),
            false => format!("{}.{}", stem.unwrap_or("code"), if format == "raw" { "bin" } else { &format }),
        };
        match self.text_for(&format) {
            Some(Err(cause)) => self.notice = Some(cause.to_owned()),
            Some(Ok(svg)) if format == "png" => {
                let save = self.later(move |app, png: Option<Vec<u8>>| match png {
                    Some(png) => download(&name, &png),
                    None => app.notice = Some("The browser could not draw the picture. Try SVG.".to_owned()),
                });
                bridge::picture_of(&svg, Closure::once_into_js(move |png| save.emit(png)));
            }
            Some(Ok(text)) if destination == Destination::File => download(&name, text.as_bytes()),
            Some(Ok(text)) => self.copy(&text, format),
            None => self.ask(Request::Export { format: format.clone() }, move |app, response| match response {
                Response::File(bytes) if destination == Destination::Clipboard => {
                    app.copy(&String::from_utf8_lossy(&bytes), format.clone())
                }
                Response::File(bytes) => download(&name, &bytes),
                Response::Refused(cause) => app.notice = Some(cause),
                _ => {}
            }),
        }
    }

    /// `None` if a worker has to write the format.
    fn text_for(&mut self, format: &str) -> Option<Result<String, &'static str>> {
        if format == "link" {
            self.persist_now();
            return Some(self.fragment().map(|fragment| url_with(&fragment)).ok_or("This is too large for a link."));
        }
        let (assembly, word_size) = (&self.view.assembly, CATALOG.word_size(&self.link.target));
        let text = match format {
            "iframe" => {
                let url = url_of(&Link { embed: true, ..self.recorded() }).replace('&', "&amp;").replace('"', "&quot;");
                return Some(Ok(format!(
                    "<iframe src=\"{url}\" title=\"opscope\" width=\"100%\" height=\"640\"></iframe>"
                )));
            }
            "svg" | "png" => {
                let picture = self.shown.as_ref().map(|shown| svg::diagram(std::slice::from_ref(&shown.explanation)));
                return Some(picture.ok_or("Select an instruction first."));
            }
            "hex" => emit::hex(&assembly.code),
            "words.txt" => emit::words(&assembly.code, word_size),
            "c" => emit::c_array(&assembly.code),
            "rs" => emit::rust_array(&assembly.code),
            _ => return None,
        };
        Some(if assembly.has_errors() { Err("Fix the errors first.") } else { Ok(text) })
    }

    fn copy(&mut self, text: &str, format: String) {
        let done = self.later(move |app, succeeded: bool| {
            if succeeded {
                app.copied = Some(format.clone());
                let end = app.later(|app, ()| app.copied = None);
                Timeout::new(CONFIRMATION_MILLISECONDS, move || end.emit(())).forget();
            } else {
                app.notice = Some(
                    "The browser would not copy it. The link is in the address bar, and the rest can be downloaded."
                        .to_owned(),
                );
            }
        });
        bridge::copy_text(text, Closure::once_into_js(move |succeeded| done.emit(succeeded)));
    }
}
