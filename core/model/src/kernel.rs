//! What the page keeps and shows of a kernel in Python or Flint.

use crate::Diagnostic;
use crate::compile::{Argument, Buffer, CompileTarget, Machine, NumberType, Stage, Trace};
use crate::playground::Mark;
use serde::{Deserialize, Serialize};

pub const DEFAULT_COUNT: u32 = 16;
/// The most values that the page gives one argument.
pub const MOST_VALUES: u64 = 65_536;

/// A link's choices for compiling and running.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub target: CompileTarget,
    pub number_type: NumberType,
    /// The stage to show; by default the first.
    pub stage: Option<String>,
    /// The selected line of the source, from 1.
    pub line: Option<usize>,
    /// What gives the outputs.
    pub machine: Machine,
    pub count: Option<u32>,
    /// The name of an argument, and its values as they were typed.
    pub inputs: Vec<(String, String)>,
    /// The input along the plot's x axis; by default the element's number.
    pub across: Option<String>,
    /// The Gen9 thread that is stepped.
    pub thread: u32,
    /// How many of its instructions have run before the one that is shown.
    pub step: usize,
}

impl Settings {
    pub fn input(&self, name: &str) -> Option<&str> {
        self.inputs.iter().find(|(each, _)| each == name).map(|(_, typed)| typed.as_str())
    }

    /// An empty text goes back to the default.
    pub fn set_input(&mut self, name: String, typed: String) {
        self.inputs.retain(|(each, _)| *each != name);
        self.inputs.extend((!typed.trim().is_empty()).then_some((name, typed)));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compiled {
    /// The names of the stages before the machine code.
    pub stages: Vec<String>,
    /// The chosen one.
    pub stage: Stage,
    /// The highlighting of the source, and of the chosen stage.
    pub source_marks: Vec<Mark>,
    pub stage_marks: Vec<Mark>,
    /// For each row of the machine code, the line of the source that it comes from.
    pub row_lines: Vec<Option<usize>>,
    pub arguments: Vec<Argument>,
    /// The names of the files that build and bind the C++.
    pub files: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub inputs: Vec<Buffer>,
    pub outputs: Vec<Buffer>,
    /// Empty if the kernel is not compiled to Gen9.
    pub trace: Trace,
    pub diagnostics: Vec<Diagnostic>,
}
