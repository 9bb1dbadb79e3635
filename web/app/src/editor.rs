//! The editor, in the core's terms.

use crate::bridge::{self, Event, Mark, Problem, to_js};
use crate::focus::Shown;
use crate::offsets::Offsets;
use opscope_model::Diagnostic;
use opscope_model::playground::{Edit, View};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Callback;

pub struct Editor {
    pub inner: bridge::Editor,
    /// For the text of the last build, which every span refers to.
    pub offsets: Offsets,
}

impl Editor {
    pub fn new(parent: &Element, text: &str, events: Callback<Event>) -> Editor {
        let send = Closure::<dyn Fn(JsValue)>::new(move |event| {
            events.emit(serde_wasm_bindgen::from_value(event).unwrap_throw())
        });
        Editor { inner: bridge::Editor::new(parent, text, send.into_js_value()), offsets: Offsets::default() }
    }

    fn mark(&self, span: [usize; 2], style: String) -> Mark {
        let [from, to] = span.map(|offset| self.offsets.to_editor(offset));
        Mark { from, to, style }
    }

    pub fn annotate(&mut self, text: &str, view: &View) {
        self.offsets = Offsets::new(text);
        let tokens = view.assembly.rows.iter().flat_map(|row| &row.tokens).map(|token| (token.span, token.role.name()));
        let spans = view.marks.iter().map(|mark| (mark.span, mark.style.name())).chain(tokens);
        // The spans of hex are in its disassembly, which is not in the editor.
        let marks: Vec<Mark> = spans
            .filter(|_| view.disassembly.is_none())
            .map(|(span, style)| self.mark(span, style.to_owned()))
            .collect();
        let problem = |diagnostic: &Diagnostic| {
            let [from, to] = span_in_editor(diagnostic)?.map(|offset| self.offsets.to_editor(offset));
            Some(Problem { from, to, severity: diagnostic.severity, message: diagnostic.to_string() })
        };
        let problems: Vec<Problem> = view.assembly.diagnostics.iter().filter_map(problem).collect();
        self.inner.annotate(to_js(&marks), to_js(&problems));
    }

    pub fn light(&self, selected: Option<[usize; 2]>, shown: Option<&Shown>) {
        let tokens = shown.into_iter().flat_map(Shown::lit_tokens);
        let marks: Vec<Mark> =
            tokens.map(|token| self.mark(token.span, format!("lit {}", token.role.name()))).collect();
        self.inner.light(selected.map(|[start, _]| self.offsets.to_editor(start)), to_js(&marks));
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

/// Where a problem is, or where the file that has it is included.
pub fn span_in_editor(diagnostic: &Diagnostic) -> Option<[usize; 2]> {
    diagnostic.expansions.last().or(diagnostic.place.as_deref()).map(|place| [place.start, place.end])
}
