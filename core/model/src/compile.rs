//! What the compilers take and give: options, stages, run data and traces.

use crate::Diagnostic;
use serde::{Deserialize, Serialize};

/// Defines an enum whose variants the command and links spell by name.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($(#[$attribute:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$attribute])* #[serde(rename = $name)] $variant,)*
        }

        impl $type {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The choice as the command spells it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The inverse of [`Self::name`].
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.name() == name)
            }
        }
    };
}

named! {
    /// What a kernel is written in.
    KernelLanguage {
        /// One function in VecPy's subset of Python.
        #[default]
        Python = "python",
        /// Flint IR.
        Flint = "flint",
    }
}

named! {
    /// What to compile a kernel to.
    CompileTarget {
        /// Flint IR.
        Flint = "flint",
        /// Intel Gen9 code.
        #[default]
        Gen9 = "gen9",
        /// Portable C++.
        Generic = "generic",
        /// C++ with SSE4.2 intrinsics, four elements at a time.
        Sse42 = "sse4.2",
        /// C++ with AVX2 intrinsics, eight elements at a time.
        Avx2 = "avx2",
    }
}

impl CompileTarget {
    /// Whether the result is C++, which only a Python kernel can become.
    pub fn is_cpp(self) -> bool {
        matches!(self, Self::Generic | Self::Sse42 | Self::Avx2)
    }
}

named! {
    /// The type of a kernel's numbers, or of a buffer's.
    NumberType {
        /// A 32-bit float.
        #[default]
        #[serde(alias = "f32")]
        Float = "float",
        /// An unsigned 32-bit integer that wraps around.
        #[serde(alias = "u32")]
        Uint32 = "uint32",
        /// A signed 32-bit integer, for Flint's buffers only.
        #[serde(alias = "i32")]
        Int32 = "int32",
    }
}

named! {
    /// A language that can call the generated C++.
    Binding {
        /// A header for the library.
        #[default]
        Cpp = "cpp",
        /// An extension module.
        Python = "python",
        /// A class that calls the library through JNI.
        Java = "java",
    }
}

named! {
    /// What runs a kernel.
    Machine {
        /// Follows the source, one element after another.
        #[default]
        Interpreter = "interpreter",
        /// Decodes the assembled Gen9 bytes and simulates them, eight lanes at a time.
        Gen9 = "gen9",
    }
}

/// Settings for compiling. Start from the default and set what you need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CompileOptions {
    /// What diagnostics call the source.
    pub file_name: String,
    /// By default the text decides.
    pub language: Option<KernelLanguage>,
    /// `gen9` by default.
    pub target: CompileTarget,
    /// The type of every number in a Python kernel.
    pub number_type: NumberType,
    /// The lowering pass to end with. By default `flint` runs none, and `gen9` runs all.
    pub stop_after: Option<String>,
    /// How many threads the C++ starts. By default it counts the processors when it runs.
    pub threads: Option<u32>,
    /// The bindings to write into [`Compilation::files`].
    pub bindings: Vec<Binding>,
    /// The package of the Java binding; `vecpy` by default.
    pub java_package: Option<String>,
}

/// The program at one point on its way through the compiler.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// The name of a target, or of the pass that just ran.
    pub name: String,
    /// A sentence on what this stage does.
    pub doc: String,
    /// The program as this stage prints it.
    pub text: String,
    /// For each line of `text`, the line of the source that it comes from, counted from 1.
    pub source_lines: Vec<Option<usize>>,
}

/// A file that builds or binds the generated C++.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GeneratedFile {
    /// A relative path, with `/` between folders.
    pub name: String,
    /// What the file holds.
    pub text: String,
}

/// How a kernel's argument is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ArgumentKind {
    /// One value for each element.
    Plain,
    /// One read-only value for all elements.
    Uniform,
    /// One write-only cell for all elements.
    Fuse,
    /// This many values for each element.
    Strided(u32),
    /// A storage buffer of a Flint program, of any length.
    Buffer,
}

/// An argument of a Python kernel, or a buffer of a Flint program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Argument {
    /// Its name in the source.
    pub name: String,
    /// How many values it has, and whose they are.
    pub kind: ArgumentKind,
    /// For a Flint buffer, the type that the program reads or writes it as.
    pub number_type: NumberType,
    /// Whether the kernel reads it.
    pub is_input: bool,
    /// Whether the kernel writes it.
    pub is_output: bool,
}

impl Argument {
    #[doc(hidden)]
    pub fn new(name: impl Into<String>, kind: ArgumentKind) -> Self {
        Self { name: name.into(), kind, number_type: NumberType::default(), is_input: false, is_output: false }
    }

    /// How many values it holds in a run of `count` elements, if the kernel fixes that.
    pub fn length(&self, count: u32) -> Option<u64> {
        match self.kind {
            ArgumentKind::Plain => Some(count.into()),
            ArgumentKind::Uniform | ArgumentKind::Fuse => Some(1),
            ArgumentKind::Strided(stride) => Some(u64::from(stride) * u64::from(count)),
            ArgumentKind::Buffer => None,
        }
    }
}

/// The result of compiling. After an error it has the stages that came before.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Compilation {
    /// What the source was read as.
    pub language: KernelLanguage,
    /// What a run of it takes and gives, in order.
    pub arguments: Vec<Argument>,
    /// Without errors, the last one is what was asked for. A `gen9` stage is assembly that gives `code`.
    pub stages: Vec<Stage>,
    /// The machine code, for `gen9`.
    pub code: Vec<u8>,
    /// For C++, a folder's worth: the source, the bindings that were asked for, and `build.sh`.
    pub files: Vec<GeneratedFile>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Compilation {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// The values of one argument or buffer. A uniform has one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Buffer {
    /// Its name in the source.
    pub name: String,
    /// In a Python kernel's inputs, [`RunOptions::number_type`] takes its place.
    pub number_type: NumberType,
    /// An `f64` holds each of the three types exactly.
    pub values: Vec<f64>,
}

impl Buffer {
    /// A buffer to put in [`RunOptions::inputs`].
    pub fn new(name: impl Into<String>, number_type: NumberType, values: Vec<f64>) -> Self {
        Self { name: name.into(), number_type, values }
    }
}

/// What to run a kernel on. Start from the default and set what you need.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunOptions {
    /// What diagnostics call the source.
    pub file_name: String,
    /// By default the text decides.
    pub language: Option<KernelLanguage>,
    /// The interpreter by default.
    pub machine: Machine,
    /// The type of every number in a Python kernel.
    pub number_type: NumberType,
    /// Elements of a Python kernel, or invocations along x of a Flint program.
    pub count: u32,
    /// A Python kernel's arguments that are left out start as zeros.
    pub inputs: Vec<Buffer>,
    /// The Gen9 thread to record in [`Run::trace`]. Thread `t` of a Python kernel has elements `8t` to `8t + 7`.
    #[doc(hidden)]
    pub traced_thread: Option<u32>,
}

/// The result of running.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// What the kernel writes, in the order of its arguments. Empty after an error.
    pub outputs: Vec<Buffer>,
    #[doc(hidden)]
    pub trace: Trace,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Run {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// The most steps that a [`Trace`] keeps.
pub const TRACE_STEPS: usize = 5000;

/// The instructions that one Gen9 thread ran, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Whether the thread went on past [`TRACE_STEPS`].
    pub is_cut_short: bool,
    /// How many threads the run had.
    pub threads: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// Where the instruction starts in [`Compilation::code`].
    pub offset: u32,
    /// A bit for each lane that ran it.
    pub active_lanes: u32,
    pub writes: Vec<RegisterWrite>,
}

/// A register after a step wrote to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisterWrite {
    /// `r5` or `f0.1`.
    pub register: String,
    /// How the instruction saw the bits.
    pub number_type: NumberType,
    /// The bits of each lane. A flag's lanes are 0 or 1.
    pub lanes: Vec<u32>,
}

impl NumberType {
    /// The number that these bits stand for.
    #[doc(hidden)]
    pub fn number(self, bits: u32) -> f64 {
        match self {
            Self::Float => f32::from_bits(bits).into(),
            Self::Uint32 => bits.into(),
            Self::Int32 => bits.cast_signed().into(),
        }
    }

    /// The bits of a number, unless the type has no room for it. A float is rounded.
    #[doc(hidden)]
    pub fn bits(self, number: f64) -> Option<u32> {
        let bits = match self {
            Self::Float => (number as f32).to_bits(),
            Self::Uint32 => number as u32,
            Self::Int32 => (number as i32).cast_unsigned(),
        };
        let kept = self.number(bits);
        (if self == Self::Float { kept.is_finite() == number.is_finite() } else { kept == number }).then_some(bits)
    }
}
