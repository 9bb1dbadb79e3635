use clap::{Args, Parser, Subcommand, ValueEnum};
use opscope::Reading;
use std::path::PathBuf;

/// Assembles and disassembles GPU machine code, and shows what every bit means.
#[derive(Parser)]
#[command(name = "opscope", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Write the result to this file instead of standard output
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Assemble source, or a vendor's listing
    Asm(Asm),
    /// Disassemble a container, raw code, hex text or a listing
    Disasm(Disasm),
    /// Show the fields of an instruction given as text or hex
    Explain(Explain),
    /// List a container's target, kernels, sections and resources
    Info(Info),
    /// Compile a Python kernel or Flint IR
    Compile(crate::compile::Compile),
    /// Run a Python kernel or Flint IR on the data in a JSON file
    Run(crate::compile::Run),
    /// Print the playground link for a source, hex text or container
    Link(Link),
    /// Answer one line for each line of standard input
    Batch(Batch),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// List the targets
    Targets {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct TargetChoice {
    /// An ISA level, chip or product, such as sm_52; `opscope targets` lists them [default: what the input names]
    #[arg(long, value_name = "TARGET")]
    pub arch: Option<String>,
    /// The assembler language [default: the target's first]
    #[arg(long)]
    pub dialect: Option<String>,
}

#[derive(Args)]
pub struct Asm {
    #[command(flatten)]
    pub target: TargetChoice,
    /// `raw` for the code alone, or a container [default: what the source asks for, else raw]
    #[arg(long)]
    pub format: Option<String>,
    /// How to write the bytes [default: bin with -o, else listing]
    #[arg(long)]
    pub emit: Option<Emit>,
    /// What a container records as its maker
    #[arg(long, value_name = "TEXT")]
    pub producer: Option<String>,
    /// Use a compact encoding wherever the target has one
    #[arg(long)]
    pub compact: bool,
    /// Keep the reuse flags that a maxas source writes, instead of choosing them
    #[arg(long)]
    pub no_reuse: bool,
    /// Write a copy of this cubin with a kernel replaced; -o may name the same file
    #[arg(long, value_name = "CUBIN", conflicts_with = "format")]
    pub into: Option<PathBuf>,
    /// The kernel to replace [default: the one that the source names, or the only one]
    #[arg(long, value_name = "NAME", requires = "into")]
    pub kernel: Option<String>,
    /// A further folder to look in for `.include` and `.incbin`
    #[arg(short = 'I', long = "include", value_name = "FOLDER")]
    pub folders: Vec<PathBuf>,
    /// Set a symbol before the first line; without a value it is 0
    #[arg(short = 'D', long = "define", value_name = "NAME[=NUMBER]", value_parser = definition)]
    pub defines: Vec<(String, i64)>,
    /// The source, or - for standard input
    pub file: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Emit {
    /// Addresses, words, and the source as it is written
    Listing,
    /// Spaced bytes in memory order
    Hex,
    /// Little-endian words
    Words,
    /// The bytes themselves
    Bin,
    /// A C array
    C,
    /// A Rust array
    Rust,
}

#[derive(Args)]
pub struct Disasm {
    #[command(flatten)]
    pub target: TargetChoice,
    /// How to read the input: auto, raw, bytes or words
    #[arg(long, default_value = "auto", value_parser = reading)]
    pub from: Reading,
    /// One kernel of a container [default: all]
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Bytes to skip before the code
    #[arg(long, value_name = "N", default_value = "0", value_parser = number)]
    pub offset: u64,
    /// Bytes of code [default: all that are left]
    #[arg(long, value_name = "N", value_parser = number)]
    pub length: Option<u64>,
    /// The address of the code's first byte
    #[arg(long, value_name = "N", default_value = "0", value_parser = number)]
    pub base: u64,
    /// Put each instruction's address and hex in a comment
    #[arg(long)]
    pub annotate: bool,
    /// The input, or - for standard input
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    pub target: TargetChoice,
    /// How to read hex: auto, bytes or words
    #[arg(long, default_value = "auto", value_parser = reading)]
    pub from: Reading,
    /// Print one line of JSON for each instruction
    #[arg(long, conflicts_with = "svg")]
    pub json: bool,
    /// Print the diagram as SVG
    #[arg(long)]
    pub svg: bool,
    /// Assembly or hex, or - for standard input. Put `--` before text that starts with a dash
    #[arg(required = true, value_name = "TEXT-OR-HEX")]
    pub text: Vec<String>,
}

#[derive(Args)]
pub struct Info {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// The container, or - for standard input
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    pub target: TargetChoice,
    /// Where the playground is served
    #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
    pub site: String,
    /// A further folder to look in for `.include` and `.incbin`
    #[arg(short = 'I', long = "include", value_name = "FOLDER")]
    pub folders: Vec<PathBuf>,
    /// The input, or - for standard input
    pub file: PathBuf,
}

#[derive(Args)]
pub struct Batch {
    pub job: Job,
    #[command(flatten)]
    pub target: TargetChoice,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Job {
    /// Text to hex
    Encode,
    /// Hex to text
    Decode,
    /// Hex to JSON
    Explain,
}

fn reading(text: &str) -> Result<Reading, &'static str> {
    Reading::from_name(text).ok_or("expected auto, raw, bytes or words")
}

fn definition(text: &str) -> Result<(String, i64), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "0"));
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || "_.$".contains(c));
    let value = value.strip_prefix('-').map_or_else(|| number(value), |value| number(value).map(u64::wrapping_neg))?;
    if is_name {
        Ok((name.to_owned(), value as i64))
    } else {
        Err("expected a symbol's name, and perhaps `=` and a number")
    }
}

fn number(text: &str) -> Result<u64, &'static str> {
    opscope_model::parse_number(text).ok_or("expected a decimal number, or a hex one after 0x")
}
