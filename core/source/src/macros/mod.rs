//! Macros, repetitions and conditions: the directives that decide which statements run.

mod arguments;
mod body;
mod conditions;
mod repetitions;
mod substitution;

pub(crate) use conditions::Condition;
pub(crate) use substitution::explain_problems;

use crate::pass::{Exit, Frame, Pass, Script};
use crate::{Problem, Statement};
use arguments::Parameter;
use body::{MACRO, REPETITION};
use opscope_model::playground::Style;
use opscope_model::wording::quoted;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

const SETTINGS: [&str; 6] = [".exitm", ".purgem", ".altmacro", ".noaltmacro", ".macrocase", ".nomacrocase"];

struct Macro {
    parameters: Vec<Parameter>,
    body: Script,
    calls: Cell<usize>,
}

#[derive(Default)]
pub(crate) struct Macros {
    by_name: BTreeMap<String, Rc<Macro>>,
    /// How many calls there have been, and how many names `local` has made.
    calls: usize,
    locals: usize,
    /// Whether `.altmacro` is in force.
    is_alternate: bool,
    /// What `.macrocase` or `.nomacrocase` has chosen.
    ignores_case: Option<bool>,
}

impl Macros {
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    let blocks = [MACRO.openers, MACRO.closers, REPETITION.openers, REPETITION.closers];
    blocks.into_iter().flatten().copied().chain(SETTINGS).chain(conditions::names())
}

impl Pass<'_, '_, '_> {
    /// Runs the directive, or gives `None` if it is not one of these.
    pub(crate) fn macro_directive(
        &mut self,
        frame: &mut Frame,
        name: &str,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        if let Some(block) = [MACRO, REPETITION].iter().find(|block| block.closers.contains(&name)) {
            // A body keeps its closing line for the sake of a label there.
            let is_own = frame.is_body && frame.script.pieces.is_empty();
            let stray = || Problem::error(whole.span, format!("no `{}` is open here", block.openers[0]));
            return Some(is_own.then_some(()).ok_or_else(stray));
        }
        match name {
            ".macro" => return Some(self.define_macro(frame, whole, rest)),
            ".purgem" => {
                let missing = || Problem::warning(rest.span, format!("there is no macro {}", quoted(rest.text)));
                self.note_macro_change();
                return Some(self.macros.by_name.remove(&self.macro_key(rest.text)).map(drop).ok_or_else(missing));
            }
            ".exitm" if !self.assembler.problems.is_expanding => {
                return Some(Err(Problem::error(whole.span, "no macro or repetition is running here")));
            }
            ".exitm" => self.exit = Some(Exit::Body),
            ".altmacro" | ".noaltmacro" => self.macros.is_alternate = name == ".altmacro",
            ".macrocase" | ".nomacrocase" => self.macros.ignores_case = Some(name == ".macrocase"),
            _ if REPETITION.openers.contains(&name) => return Some(self.repetition(frame, name, whole, rest)),
            _ => return self.conditional(frame, name, whole, rest),
        }
        self.note_macro_change();
        Some(Ok(()))
    }

    fn note_macro_change(&self) {
        self.assembler.symbols.note_change();
        self.assembler.symbols.note_choice();
    }

    fn macro_key(&self, name: &str) -> String {
        let ignores_case = self.macros.ignores_case.unwrap_or(!self.assembler.dialect.is_llvm());
        if ignores_case { name.to_ascii_lowercase() } else { name.to_owned() }
    }

    fn define_macro(&mut self, frame: &mut Frame, whole: Statement, rest: Statement) -> Result<(), Problem> {
        let (body, (name, list)) = (self.take_body(frame, &MACRO, whole)?, rest.split_name());
        if name.text.is_empty() {
            return Err(Problem::error(whole.span, "expected the macro's name"));
        }
        self.assembler.highlight(name.span, Style::Label);
        let (parameters, key) = (self.parameters(list)?, self.macro_key(name.text));
        if self.macros.by_name.contains_key(&key) {
            let problem = Problem::error(name.span, format!("the macro {} is already defined", quoted(name.text)));
            return Err(problem.with_notes(["`.purgem` frees a macro's name".to_owned()]));
        }
        self.note_macro_change();
        self.macros.by_name.insert(key, Rc::new(Macro { parameters, body, calls: Cell::new(0) }));
        Ok(())
    }

    /// Expands the macro of this name, or gives `None` if there is none.
    pub(crate) fn call(
        &mut self,
        frame: &Frame,
        name: Statement,
        whole: Statement,
        rest: Statement,
    ) -> Option<Result<(), Problem>> {
        let called = Rc::clone(self.macros.by_name.get(&self.macro_key(name.text))?);
        self.assembler.highlight(name.span, Style::Directive);
        Some(self.bind(&called.parameters, whole, rest).map(|bindings| {
            let script =
                self.substitute(&called.body, bindings, called.calls.replace(called.calls.get() + 1), whole.span);
            self.macros.calls += 1;
            let expansion = Some(self.assembler.files.expand_at(whole.span));
            self.nest(Frame { expansion, ..frame.body(script) }, whole.span);
        }))
    }
}
