//! Completion scripts for shells.

use crate::arguments::Arguments;
use clap::builder::PossibleValuesParser;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use opscope::TargetInfo;
use std::collections::BTreeSet;

pub fn script(shell: Shell) -> Vec<u8> {
    let mut command = Arguments::command().mut_subcommands(|command| command.mut_args(with_choices));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "opscope", &mut script);
    script
}

/// The targets know these values. The command itself takes more, such as a product's name, so only the script lists them.
fn with_choices(argument: Arg) -> Arg {
    let choices: fn(TargetInfo) -> Vec<String> = match argument.get_long() {
        Some("arch") => |target| vec![target.name],
        Some("dialect") => |target| target.dialects,
        Some("format") => |target| target.formats,
        _ => return argument,
    };
    let choices: BTreeSet<String> = opscope::targets().into_iter().flat_map(choices).collect();
    argument.value_parser(PossibleValuesParser::new(choices))
}
