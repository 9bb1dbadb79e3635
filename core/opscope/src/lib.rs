//! Assembles and disassembles GPU machine code, and explains every bit.
//!
//! ```
//! let target = opscope::Target::new("sm_52")?;
//! let bytes = target.encode("FADD R9, R9, -24")?;
//! assert_eq!(target.decode(&bytes)?, "FADD R9, R9, -24");
//!
//! let explanation = target.explain_bytes(&bytes)?;
//! let immediate = explanation.fields.iter().find(|field| field.name == "imm");
//! assert_eq!(immediate.map(|field| field.bit_list()).as_deref(), Some("56, 38:20"));
//! # Ok::<(), opscope::Diagnostic>(())
//! ```
//!
//! | Job | Start at |
//! |---|---|
//! | Choose a GPU | [`Target::new`], [`Target::named_in`], [`targets`] |
//! | Assemble a source | [`Target::assemble`] |
//! | Disassemble code, a container or hex text | [`Target::disassemble`], [`Target::disassemble_text`] |
//! | Work on one instruction | [`Target::encode`], [`Target::decode`], [`Target::explain`] |
//! | List what a container holds | [`inspect`] |
#![cfg_attr(feature = "compilers", doc = "| Compile or run a Python kernel or Flint IR | [`compile()`], [`run`] |")]
//!
//! The Cargo features are `maxwell`, `tesla`, `gcn`, `gen9` and `compilers`, and all are on by default. Nothing here
//! reads or writes a file.

#![warn(missing_docs)]

mod assemble;
#[cfg(feature = "compilers")]
mod compile;
mod disassemble;
mod explain;
mod hex;

#[doc(hidden)]
pub mod playground;
mod target;

pub use assemble::{AssembleOptions, ReadBinary, ReadInclude};
#[cfg(feature = "compilers")]
pub use compile::{compile, kernel_language, passes, run};
pub use disassemble::{DisassembleOptions, inspect};
#[cfg(feature = "compilers")]
pub use opscope_model::compile::{
    Argument, ArgumentKind, Binding, Buffer, Compilation, CompileOptions, CompileTarget, GeneratedFile, KernelLanguage,
    Machine, NumberType, Run, RunOptions, Stage,
};
pub use opscope_model::{
    Assembly, ContainerInfo, Diagnostic, Disassembly, Elsewhere, Explanation, FieldInfo, Grid, KernelInfo, Layout,
    LegalValue, Place, Reading, Resource, Role, Row, RowKind, SectionInfo, Severity, SymbolInfo, TargetInfo, Token,
    Window,
};
#[cfg(feature = "compilers")]
#[doc(hidden)]
pub use opscope_vecpy::cpp::check_options as check_compile_options;
pub use target::{Target, targets};

/// The families in this build.
const FAMILIES: &[&dyn opscope_family::Family] = &[
    #[cfg(feature = "maxwell")]
    &opscope_maxwell::Maxwell,
    #[cfg(feature = "tesla")]
    &opscope_tesla::Tesla,
    #[cfg(feature = "gcn")]
    &opscope_gcn::Gcn,
    #[cfg(feature = "gen9")]
    &opscope_gen9::Gen9,
];

/// A worker of the page serves one family, so that it never fetches the code of the others.
static ONLY_FAMILY: std::sync::OnceLock<&dyn opscope_family::Family> = std::sync::OnceLock::new();

fn families() -> &'static [&'static dyn opscope_family::Family] {
    ONLY_FAMILY.get().map_or(FAMILIES, std::slice::from_ref)
}
