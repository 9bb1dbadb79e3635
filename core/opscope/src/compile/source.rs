//! A text in either language, and what has been said about it.

use opscope_flint::ir::Program;
use opscope_model::compile::{Argument, KernelLanguage, NumberType};
use opscope_model::{Diagnostic, limits};
use opscope_vecpy::{Kernel, Problem};

/// The work has stopped, and [`Source::diagnostics`] says why.
pub struct Failed;

pub struct Source<'a> {
    text: &'a str,
    file_name: &'a str,
    pub diagnostics: Vec<Diagnostic>,
}

pub enum Parsed {
    Python(Kernel),
    Flint(Program),
}

impl Parsed {
    pub fn arguments(&self) -> Vec<Argument> {
        match self {
            Parsed::Python(kernel) => kernel.arguments(),
            Parsed::Flint(program) => opscope_flint::arguments(program),
        }
    }
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, file_name: &'a str) -> Source<'a> {
        Source { text, file_name, diagnostics: Vec::new() }
    }

    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.diagnostics.push(error);
        Failed
    }

    pub fn fail_in_flint(&mut self, errors: Vec<opscope_flint::Error>) -> Failed {
        self.diagnostics.extend(opscope_flint::diagnostics(errors, self.file_name, self.text));
        Failed
    }

    pub fn fail_in_python(&mut self, error: Problem) -> Failed {
        self.report(vec![error]);
        Failed
    }

    pub fn report(&mut self, problems: Vec<Problem>) {
        if !problems.is_empty() {
            self.diagnostics.extend(Problem::diagnostics(problems, self.file_name, self.text));
        }
    }

    pub fn language(&mut self, chosen: Option<KernelLanguage>) -> Result<KernelLanguage, Failed> {
        if self.text.len() > limits::INPUT_BYTES {
            return Err(self.fail(Diagnostic::error(limits::INPUT_TOO_LARGE)));
        }
        chosen.or_else(|| super::kernel_language(self.text)).ok_or_else(|| {
            let name = if self.file_name.is_empty() { "the text" } else { self.file_name };
            let note = "a kernel starts with `def`, and Flint IR with `; Flint compute program:`".to_owned();
            self.fail(Diagnostic::error(format!("{name} is neither a Python kernel nor Flint IR")).with_notes([note]))
        })
    }

    pub fn parse(&mut self, language: KernelLanguage, number_type: NumberType) -> Result<Parsed, Failed> {
        if language == KernelLanguage::Flint {
            return opscope_flint::parse(self.text).map(Parsed::Flint).map_err(|errors| self.fail_in_flint(errors));
        }
        if !matches!(number_type, NumberType::Float | NumberType::Uint32) {
            let message = format!("a Python kernel's type is float or uint32, not {}", number_type.name());
            return Err(self.fail(Diagnostic::error(message)));
        }
        let (kernel, problems) = opscope_vecpy::parse(self.text, number_type == NumberType::Float);
        self.report(problems);
        kernel.map(Parsed::Python).ok_or(Failed)
    }

    pub fn lower(&mut self, parsed: Parsed) -> Result<Program, Failed> {
        match parsed {
            Parsed::Flint(program) => Ok(program),
            Parsed::Python(kernel) => {
                let (program, warnings) = opscope_vecpy::lower(&kernel).map_err(|error| self.fail_in_python(error))?;
                self.report(warnings);
                opscope_flint::validate(&program).map_err(|errors| self.fail_in_flint(errors))?;
                Ok(program)
            }
        }
    }
}
