//! Kernels in Python and Flint: their stages, and their runs.

mod colours;
mod inputs;

use super::Built;
use crate::{CompileOptions, CompileTarget, KernelLanguage, Machine, RunOptions};
use colours::{CPP, FLINT, PYTHON};
use opscope_model::compile::Binding;
use opscope_model::kernel::{Compiled, DEFAULT_COUNT, Results};
use opscope_model::link::Link;
use opscope_model::playground::View;
use opscope_model::{Language, build};

fn kernel_language(language: Option<Language>) -> KernelLanguage {
    if language == Some(Language::Flint) { KernelLanguage::Flint } else { KernelLanguage::Python }
}

/// Flint can only become Gen9 code, and the page shows the IR as a stage on the way there.
fn target_of(link: &Link, language: KernelLanguage) -> CompileTarget {
    let can_be_cpp = language == KernelLanguage::Python && link.compile.target.is_cpp();
    if can_be_cpp { link.compile.target } else { CompileTarget::Gen9 }
}

impl Built {
    #[inline(never)]
    pub(super) fn compile(&mut self, link: &Link, view: &mut View) {
        let language = kernel_language(Some(view.language));
        let options = build!(CompileOptions {
            language: Some(language),
            target: target_of(link, language),
            number_type: link.compile.number_type,
            bindings: Binding::ALL.to_vec()
        });
        let mut compilation = crate::compile(&link.text, &options);
        let code = compilation.stages.pop_if(|stage| stage.name == CompileTarget::Gen9.name()).unwrap_or_default();
        self.generated = Some(code.text);
        self.assemble(link, None, view);
        view.assembly.diagnostics = compilation.diagnostics;

        let text = self.generated.as_deref().unwrap_or("");
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let source_line =
            |[start, _]: [usize; 2]| *code.source_lines.get(line_ends.partition_point(|end| *end < start))?;
        let stages = compilation.stages;
        let chosen = stages.iter().find(|stage| Some(&stage.name) == link.compile.stage.as_ref()).or(stages.first());
        let stage = chosen.cloned().unwrap_or_default();
        view.compiled = Some(Compiled {
            source_marks: colours::marks(&link.text, if language == KernelLanguage::Flint { &FLINT } else { &PYTHON }),
            stage_marks: colours::marks(&stage.text, if options.target.is_cpp() { &CPP } else { &FLINT }),
            stage,
            stages: stages.iter().map(|stage| stage.name.clone()).collect(),
            row_lines: view.rows.iter().map(|row| row.span.and_then(source_line)).collect(),
            arguments: compilation.arguments,
            files: compilation.files.iter().map(|file| file.name.clone()).collect(),
        });
        self.files = compilation.files;
    }
}

#[inline(never)]
pub fn run(link: &Link) -> Results {
    let (settings, language) = (&link.compile, kernel_language(link.language));
    let count = settings.count.unwrap_or(DEFAULT_COUNT);
    let inputs = match inputs::of(link, language, count) {
        Ok(inputs) => inputs,
        Err(error) => return Results { diagnostics: vec![error], ..Results::default() },
    };
    let run_on = |machine, traced_thread| {
        let (language, number_type, inputs) = (Some(language), settings.number_type, inputs.clone());
        crate::run(&link.text, &build!(RunOptions { language, machine, number_type, count, inputs, traced_thread }))
    };
    let has_lanes = target_of(link, language) == CompileTarget::Gen9;
    let interpreted = (settings.machine != Machine::Gen9 || !has_lanes).then(|| run_on(Machine::Interpreter, None));
    // A kernel that never ends is not run twice.
    let can_simulate = has_lanes && !interpreted.as_ref().is_some_and(|run| run.has_errors());
    let mut simulated = if can_simulate { run_on(Machine::Gen9, Some(settings.thread)) } else { Default::default() };
    let trace = std::mem::take(&mut simulated.trace);
    let run = interpreted.unwrap_or(simulated);
    Results { inputs, outputs: run.outputs, trace, diagnostics: run.diagnostics }
}
