//! The commands `compile` and `run`.

mod arguments;
mod data;

pub use arguments::{Compile, Run};

use crate::files::{Input, Output};
use crate::report::{self, Sources, Stop};
use arguments::Emit;
use data::Data;
use opscope::{Binding, CompileOptions, CompileTarget, Diagnostic, GeneratedFile, RunOptions};
use opscope_model::{build, emit};
use std::fs;
use std::path::Path;

/// The name and the text of a file.
fn read_text(path: &Path) -> Result<(String, String), Diagnostic> {
    let input = Input::read(path)?;
    let text =
        input.text().ok_or_else(|| Diagnostic::error(format!("{} is binary, not text", input.name)))?.into_owned();
    Ok((input.name, text))
}

/// Refuses a flag that would have no effect.
fn check_flags(compile: &Compile) -> Result<(), Diagnostic> {
    let is_cpp = compile.target.is_cpp();
    let gives_code = compile.target == CompileTarget::Gen9 && compile.stop_after.is_none();
    let needs = [
        (compile.emit != Emit::Text && !gives_code, "`--emit` needs `--target gen9`, without `--stop-after`"),
        (compile.stop_after.is_some() && is_cpp, "`--stop-after` needs `--target flint` or `gen9`"),
        (compile.threads.is_some() && !is_cpp, "`--threads` needs a C++ target"),
        (compile.out_dir.is_some() && !is_cpp, "`--out-dir` needs a C++ target"),
        (
            compile.java_package.is_some() && !compile.bindings.contains(&Binding::Java),
            "`--java-package` needs `--bindings java`",
        ),
    ];
    needs.iter().find(|(is_wrong, _)| *is_wrong).map_or(Ok(()), |(_, message)| Err(Diagnostic::error(*message)))
}

pub fn compile(compile: &Compile, output: &Output) -> Result<(), Stop> {
    let mut options = build!(CompileOptions {
        target: compile.target,
        number_type: compile.number_type,
        stop_after: compile.stop_after.clone(),
        threads: compile.threads,
        bindings: if compile.bindings.is_empty() { vec![Binding::Cpp] } else { compile.bindings.clone() },
        java_package: compile.java_package.clone(),
    });
    check_flags(compile).and_then(|()| opscope::check_compile_options(&options)).map_err(Stop::Usage)?;
    let (name, source) = read_text(&compile.file)?;
    options.file_name.clone_from(&name);
    let compilation = opscope::compile(&source, &options);
    report::check(&compilation.diagnostics, &Sources::from([(name, source)]))?;
    match (&compile.out_dir, compile.emit) {
        (Some(folder), _) => Ok(compilation.files.iter().try_for_each(|file| write_file(folder, file))?),
        (None, Emit::Text) => output.write(compilation.stages.last().map_or("", |stage| &stage.text)),
        (None, Emit::Hex) => output.write(emit::hex(&compilation.code)),
        (None, Emit::Bin) => output.write(&compilation.code),
    }
}

fn write_file(folder: &Path, file: &GeneratedFile) -> Result<(), Diagnostic> {
    let path = folder.join(&file.name);
    let mut options = fs::File::options();
    #[cfg(unix)]
    if file.text.starts_with("#!") {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    fs::create_dir_all(path.parent().unwrap_or(folder))
        .and_then(|()| options.write(true).create(true).truncate(true).open(&path))
        .and_then(|mut out| std::io::Write::write_all(&mut out, file.text.as_bytes()))
        .map_err(|cause| Diagnostic::error(format!("cannot write {}: {cause}", path.display())))
}

pub fn run(run: &Run, output: &Output) -> Result<(), Stop> {
    if run.file == Path::new("-") && run.data == run.file {
        return Err(Stop::Usage(Diagnostic::error("the kernel and its data cannot both come from standard input")));
    }
    let ((name, source), (data_name, json)) = (read_text(&run.file)?, read_text(&run.data)?);
    let data = Data::parse(&data_name, &json)?;
    let sources = Sources::from([(name.clone(), source.clone())]);
    report::check(&data.warnings(), &sources)?;
    let mut options = build!(RunOptions { file_name: name, machine: run.on });
    data.fill_in(&mut options, &source)?;
    let outcome = opscope::run(&source, &options);
    report::check(&outcome.diagnostics, &sources)?;
    output.write(data::print(&outcome.outputs))
}
