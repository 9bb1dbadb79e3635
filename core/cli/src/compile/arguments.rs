use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use opscope::{Binding, CompileTarget, Machine, NumberType};
use std::path::PathBuf;

#[derive(Args)]
pub struct Compile {
    /// What to compile to. The last three are C++, for Python kernels
    #[arg(long, value_parser = one_of(CompileTarget::ALL, CompileTarget::name))]
    pub target: CompileTarget,
    /// The type of every number in a Python kernel
    #[arg(long = "type", value_name = "TYPE", default_value = "float")]
    #[arg(value_parser = one_of(&[NumberType::Float, NumberType::Uint32], NumberType::name))]
    pub number_type: NumberType,
    /// How to write Gen9 code
    #[arg(long, default_value = "text")]
    pub emit: Emit,
    /// Print the Flint IR as this pass leaves it
    #[arg(long, value_name = "PASS", value_parser = PossibleValuesParser::new(opscope::passes()))]
    pub stop_after: Option<String>,
    /// How many threads the C++ runs on [default: as many as there are processors when it runs]
    #[arg(long, value_name = "N")]
    pub threads: Option<u32>,
    /// Write the C++, its bindings and build.sh into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,
    /// The languages that will call the C++, with commas between them [default: cpp]
    #[arg(long, value_name = "LIST", value_delimiter = ',', requires = "out_dir")]
    #[arg(value_parser = one_of(Binding::ALL, Binding::name))]
    pub bindings: Vec<Binding>,
    /// The package of the Java binding [default: vecpy]
    #[arg(long, value_name = "NAME", requires = "bindings")]
    pub java_package: Option<String>,
    /// A Python kernel or Flint IR, or - for standard input
    pub file: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    /// Assembly that `opscope asm --arch gen9` takes
    Text,
    /// Spaced bytes in memory order
    Hex,
    /// The bytes themselves
    Bin,
}

#[derive(Args)]
pub struct Run {
    /// Follow the source, or simulate the assembled Gen9 bytes
    #[arg(long, value_name = "MACHINE", value_parser = one_of(Machine::ALL, Machine::name))]
    pub on: Machine,
    /// JSON such as {"type": "float", "count": 2, "inputs": {"a": 3, "x": [1, 2]}}, or - for standard input
    #[arg(long, value_name = "DATA.json")]
    pub data: PathBuf,
    /// A Python kernel or Flint IR, or - for standard input
    pub file: PathBuf,
}

fn one_of<T: Copy + Send + Sync>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> {
    let find = move |text: String| all.iter().copied().find(|each| name(*each) == text).ok_or("no such choice");
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(find)
}
