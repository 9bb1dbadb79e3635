//! The editor, in the core's terms.

use crate::bridge::{self, Annotation, Event, Lights, Marks, Problem, to_js};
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
    /// It waits for [`Editor::decorate`], since each change makes the editor redraw.
    annotation: Option<Annotation>,
    /// What is lit, if nothing has moved it since.
    lit: Option<Lights>,
}

impl Editor {
    pub fn new(parent: &Element, text: &str, events: Callback<Event>) -> Editor {
        let send = Closure::<dyn Fn(JsValue)>::new(move |event| {
            events.emit(serde_wasm_bindgen::from_value(event).unwrap_throw())
        });
        Editor {
            inner: bridge::Editor::new(parent, text, send.into_js_value()),
            offsets: Offsets::default(),
            annotation: None,
            lit: None,
        }
    }

    fn by_style(&self, spans: impl Iterator<Item = ([usize; 2], &'static str)>, joins: bool) -> Vec<Marks> {
        let mut styles: Vec<Marks> = Vec::new();
        for (span, style) in spans {
            let [from, to] = span.map(|offset| self.offsets.to_editor(offset));
            match styles.iter_mut().find(|marks| marks.style == style).map(|marks| &mut marks.ends) {
                Some(ends) => match ends.last_mut().filter(|last| joins && **last == from) {
                    Some(last) => *last = to,
                    None => ends.extend([from, to]),
                },
                None => styles.push(Marks { style, ends: vec![from, to] }),
            }
        }
        styles
    }

    pub fn annotate(&mut self, view: &Listing, colours: &Colours) {
        let own = Some(colours).filter(|_| view.is_of_editor());
        let tokens = own.iter().flat_map(|own| &own.tokens).map(|(_, token)| (token.span, token.role.name()));
        let marks = own.map(|own| &own.marks).or(view.compiled.as_ref().map(|compiled| &compiled.source_marks));
        let spans = marks.into_iter().flatten().map(|mark| (mark.span, mark.style.name())).chain(tokens);
        let is_near = |place: &&Place| own.is_none_or(|own| place.start <= own.range[1] && own.range[0] <= place.end);
        let mut problems: Vec<Problem> = Vec::new();
        for diagnostic in &view.assembly.diagnostics {
            // Both the place and the line that brought it in are underlined.
            for place in [places_in_editor(diagnostic).next(), places_in_editor(diagnostic).last()]
                .into_iter()
                .flatten()
                .filter(is_near)
            {
                let [from, to] = [place.start, place.end].map(|offset| self.offsets.to_editor(offset));
                let problem = Problem { from, to, severity: diagnostic.severity, message: diagnostic.to_string() };
                if !problems.contains(&problem) {
                    problems.push(problem);
                }
            }
        }
        // Tokens of one colour that touch are drawn as one, which leaves the browser far fewer to lay out.
        (self.annotation, self.lit) = (Some(Annotation { colours: self.by_style(spans, true), problems }), None);
    }

    /// `selected` is a byte offset on the line to mark.
    pub fn lights(&self, selected: Option<usize>, shown: Option<&Shown>, colours: &Colours) -> Lights {
        let tokens = shown.into_iter().flat_map(|shown| shown.lit_tokens(colours));
        let tokens = self.by_style(tokens.map(|token| (token.span, token.role.name())), false);
        Lights { selected: selected.map(|start| self.offsets.to_editor(start)), tokens }
    }

    /// Shows any new annotation, and the lights if they are given and have changed.
    pub fn decorate(&mut self, lights: Option<Lights>) {
        let lights = lights.filter(|lights| self.lit.as_ref() != Some(lights));
        if self.annotation.is_some() || lights.is_some() {
            self.inner.decorate(to_js(&self.annotation.take()), to_js(&lights));
            self.lit = lights.or(self.lit.take());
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
