//! The editor, in the core's terms.

use crate::bridge::{self, Event, Mark, Problem, to_js};
use crate::focus::Shown;
use crate::listing::Listing;
use crate::offsets::Offsets;
use opscope_model::playground::{Colours, Edit};
use opscope_model::{Diagnostic, Place};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Callback;

pub struct Editor {
    pub inner: bridge::Editor,
    /// For the text of the last build, which every span refers to.
    pub offsets: Offsets,
    /// The line and the tokens that are lit, if nothing has moved them since.
    lit: Option<(Option<usize>, Vec<Mark>)>,
}

impl Editor {
    pub fn new(parent: &Element, text: &str, events: Callback<Event>) -> Editor {
        let send = Closure::<dyn Fn(JsValue)>::new(move |event| {
            events.emit(serde_wasm_bindgen::from_value(event).unwrap_throw())
        });
        Editor {
            inner: bridge::Editor::new(parent, text, send.into_js_value()),
            offsets: Offsets::default(),
            lit: None,
        }
    }

    fn mark(&self, span: [usize; 2], style: String) -> Mark {
        let [from, to] = span.map(|offset| self.offsets.to_editor(offset));
        Mark { from, to, style }
    }

    pub fn annotate(&mut self, view: &Listing, colours: &Colours) {
        let own = Some(colours).filter(|_| view.is_of_editor());
        let tokens = own.iter().flat_map(|own| &own.tokens).map(|(_, token)| (token.span, token.role.name()));
        let marks = own.map(|own| &own.marks).or(view.compiled.as_ref().map(|compiled| &compiled.source_marks));
        let spans = marks.into_iter().flatten().map(|mark| (mark.span, mark.style.name())).chain(tokens);
        let marks: Vec<Mark> = spans.map(|(span, style)| self.mark(span, style.to_owned())).collect();
        let mut problems: Vec<Problem> = Vec::new();
        for diagnostic in &view.assembly.diagnostics {
            // Both the place and the line that brought it in are underlined.
            for place in
                [places_in_editor(diagnostic).next(), places_in_editor(diagnostic).last()].into_iter().flatten()
            {
                let [from, to] = [place.start, place.end].map(|offset| self.offsets.to_editor(offset));
                let problem = Problem { from, to, severity: diagnostic.severity, message: diagnostic.to_string() };
                if !problems.contains(&problem) {
                    problems.push(problem);
                }
            }
        }
        self.inner.annotate(to_js(&marks), to_js(&problems));
        self.lit = None;
    }

    /// `selected` is a byte offset on the line to mark.
    pub fn light(&mut self, selected: Option<usize>, shown: Option<&Shown>, colours: &Colours) {
        let tokens = shown.into_iter().flat_map(|shown| shown.lit_tokens(colours));
        let marks: Vec<Mark> =
            tokens.map(|token| self.mark(token.span, format!("lit {}", token.role.name()))).collect();
        let lit = (selected.map(|start| self.offsets.to_editor(start)), marks);
        if self.lit.as_ref() != Some(&lit) {
            self.inner.light(lit.0, to_js(&lit.1));
            self.lit = Some(lit);
        }
    }

    pub fn apply(&self, edit: &Edit) {
        let [from, to] = edit.span.map(|offset| self.offsets.to_editor(offset));
        self.inner.replace(from, to, &edit.text);
    }

    pub fn reveal(&self, span: [usize; 2], focus: bool) {
        let [from, to] = span.map(|offset| self.offsets.to_editor(offset));
        self.inner.reveal(from, to, focus);
    }
}

/// Where a problem is and the lines that brought it in, innermost first, but for those in other files.
pub fn places_in_editor(diagnostic: &Diagnostic) -> impl Iterator<Item = &Place> {
    diagnostic.place.as_deref().into_iter().chain(&diagnostic.expansions).filter(|place| place.file.is_empty())
}
