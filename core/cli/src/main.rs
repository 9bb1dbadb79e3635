//! The `opscope` command.

mod arguments;
mod batch;
mod commands;
mod compile;
mod completions;
mod files;
mod includes;
mod link;
mod report;
mod terminal;

use arguments::{Arguments, Command};
use clap::Parser;
use report::Stop;
use std::process::ExitCode;

fn main() -> ExitCode {
    let Arguments { command, output } = Arguments::parse();
    let output = files::Output::new(output);
    let result = match command {
        Command::Asm(asm) => commands::asm(&asm, &output),
        Command::Disasm(disasm) => commands::disasm(&disasm, &output),
        Command::Explain(explain) => commands::explain(&explain, &output),
        Command::Info(info) => commands::info(&info, &output),
        Command::Compile(compile) => compile::compile(&compile, &output),
        Command::Run(run) => compile::run(&run, &output),
        Command::Link(link) => link::run(&link, &output),
        Command::Batch(batch) => batch::run(&batch, &output),
        Command::Completions { shell } => output.write(completions::script(shell)),
        Command::Targets { json } => commands::targets(json, &output),
    };
    result.map_or_else(Stop::exit, |()| ExitCode::SUCCESS)
}
