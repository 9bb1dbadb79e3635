//! Compiling and running Python kernels and Flint IR.

mod data;
mod run;
mod source;

pub use run::run;

use opscope_flint::{PASSES, Pass};
use opscope_model::Diagnostic;
use opscope_model::compile::{Compilation, CompileOptions, CompileTarget, KernelLanguage};
use source::{Failed, Parsed, Source};

/// The language that a text is written in, unless it is neither.
///
/// ```
/// use opscope::{KernelLanguage, kernel_language};
/// assert_eq!(kernel_language("def double(x):\n    x *= 2"), Some(KernelLanguage::Python));
/// assert_eq!(kernel_language("FADD R9, R9, -24"), None);
/// ```
pub fn kernel_language(source: &str) -> Option<KernelLanguage> {
    if opscope_vecpy::is_python(source) {
        Some(KernelLanguage::Python)
    } else {
        opscope_flint::is_flint(source).then_some(KernelLanguage::Flint)
    }
}

/// The passes between Flint IR and Gen9 code, in order, as [`CompileOptions::stop_after`] names them.
pub fn passes() -> Vec<&'static str> {
    PASSES.iter().map(|pass| pass.name).collect()
}

/// Compiles a Python kernel or a Flint program.
///
/// ```
/// use opscope::{CompileOptions, CompileTarget};
///
/// let saxpy = "def saxpy(a: 'uniform', x, y):\n    y = a * x + y\n";
/// let mut options = CompileOptions::default();
/// let gen9 = opscope::compile(saxpy, &options);
/// assert!(!gen9.has_errors() && !gen9.code.is_empty());
///
/// // The instructions that come from line 2.
/// let assembly = &gen9.stages[gen9.stages.len() - 1];
/// let lines = assembly.text.lines().zip(&assembly.source_lines).filter(|(_, line)| **line == Some(2));
/// let mnemonics: Vec<&str> = lines.filter_map(|(text, _)| text.split_whitespace().next()).collect();
/// assert_eq!(mnemonics, ["mul", "add"]);
///
/// options.target = CompileTarget::Avx2;
/// assert!(opscope::compile(saxpy, &options).stages[0].text.contains("_mm256_mul_ps(a, x)"));
/// ```
pub fn compile(source: &str, options: &CompileOptions) -> Compilation {
    let mut source = Source::new(source, &options.file_name);
    let mut compilation = Compilation::default();
    // A failure has left its diagnostics in `source`.
    let _ = fill_in(&mut compilation, &mut source, options);
    compilation.diagnostics = source.diagnostics;
    compilation
}

fn fill_in(compilation: &mut Compilation, source: &mut Source, options: &CompileOptions) -> Result<(), Failed> {
    compilation.language = source.language(options.language)?;
    let parsed = source.parse(compilation.language, options.number_type)?;
    compilation.arguments = parsed.arguments();
    if options.target.is_cpp() {
        let (stage, files) = match (&parsed, &options.stop_after) {
            (Parsed::Python(kernel), None) => opscope_vecpy::cpp::generate(kernel, options),
            (Parsed::Python(_), Some(_)) => Err(Diagnostic::error("C++ has no passes to stop after")),
            (Parsed::Flint(_), _) => Err(Diagnostic::error("Flint IR compiles to `flint` or `gen9`, not to C++")),
        }
        .map_err(|error| source.fail(error))?;
        (compilation.stages, compilation.files) = (vec![stage], files);
        return Ok(());
    }
    let last_pass = options.stop_after.as_deref().map(Pass::named).transpose();
    let last_pass = last_pass.map_err(|error| source.fail_in_flint(vec![error]))?;
    let mut program = source.lower(parsed)?;
    compilation.stages.push(opscope_flint::print(&program));
    if options.target == CompileTarget::Flint && last_pass.is_none() {
        return Ok(());
    }
    for pass in PASSES {
        pass.run(&mut program).map_err(|errors| source.fail_in_flint(errors))?;
        compilation.stages.push(pass.stage(&program));
        if last_pass.is_some_and(|last| last.name == pass.name) {
            return Ok(());
        }
    }
    let code = opscope_flint::generate(&program).map_err(|errors| source.fail_in_flint(errors))?;
    compilation.stages.push(code.stage);
    compilation.code = code.bytes;
    Ok(())
}
