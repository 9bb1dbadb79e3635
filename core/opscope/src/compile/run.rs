//! Running on the interpreters, or on the Gen9 simulator.

use super::data;
use super::source::{Failed, Parsed, Source};
use opscope_model::compile::{Machine, Run, RunOptions};

/// Runs a Python kernel or a Flint program.
///
/// ```
/// use opscope::{Buffer, Machine, NumberType, RunOptions};
///
/// let mut options = RunOptions::default();
/// options.machine = Machine::Gen9;
/// options.count = 3;
/// options.inputs = vec![
///     Buffer::new("a", NumberType::Float, vec![2.0]),
///     Buffer::new("x", NumberType::Float, vec![1.0, 2.0, 3.0]),
/// ];
/// let run = opscope::run("def scale(a: 'uniform', x, y):\n    y = a * x\n", &options);
/// assert_eq!(run.outputs, [Buffer::new("y", NumberType::Float, vec![2.0, 4.0, 6.0])]);
/// ```
pub fn run(source: &str, options: &RunOptions) -> Run {
    let mut source = Source::new(source, &options.file_name);
    let mut run = execute(&mut source, options).unwrap_or_default();
    run.diagnostics = source.diagnostics;
    run
}

fn execute(source: &mut Source, options: &RunOptions) -> Result<Run, Failed> {
    let language = source.language(options.language)?;
    let parsed = source.parse(language, options.number_type)?;
    let mut arguments = parsed.arguments();
    let mut buffers = data::load(&mut arguments, options).map_err(|error| source.fail(error))?;
    let mut run = Run::default();
    match (parsed, options.machine) {
        (Parsed::Python(kernel), Machine::Interpreter) => {
            let warning = opscope_vecpy::interpret(&kernel, options.count, &mut buffers);
            let warning = warning.map_err(|error| source.fail_in_python(error))?;
            source.report(Vec::from_iter(warning));
        }
        (Parsed::Flint(program), Machine::Interpreter) => {
            let outcome = opscope_flint::interpret(&program, options.count, &mut buffers);
            outcome.map_err(|error| source.fail_in_flint(vec![error]))?;
        }
        (parsed, _) => {
            let code = opscope_flint::compile(&source.lower(parsed)?).map_err(|errors| source.fail_in_flint(errors))?;
            let trace = opscope_flint::simulate(&code, options.count, &mut buffers, options.traced_thread);
            run.trace = trace.map_err(|error| source.fail_in_flint(vec![error]))?;
        }
    }
    run.outputs = data::outputs(arguments, buffers);
    Ok(run)
}
