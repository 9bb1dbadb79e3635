//! Bounds that keep any input from exhausting time or memory.

/// Fuzzing has the large limits cut down, or it would spend its time on inputs that reach them.
const SCALE: usize = if cfg!(fuzzing) { 500 } else { 1 };

/// Bytes of input, includes counted.
pub const INPUT_BYTES: usize = 128 << 20;
/// Bytes of output.
pub const OUTPUT_BYTES: usize = (256 << 20) / SCALE;
/// Depth of brackets, includes, macros, repetitions, conditions and scopes.
pub const NESTING: usize = 256;
/// Statements in one pass over a source, after expansion.
pub const STATEMENTS: usize = 10_000_000 / SCALE;
/// Bytes of text that one pass over a source makes and reads, after expansion.
pub const EXPANDED_BYTES: usize = (256 << 20) / SCALE;
/// Steps in one run of a kernel.
pub const STEPS: usize = 10_000_000 / SCALE;

pub const INPUT_TOO_LARGE: &str = "the input is over the limit of 128 MiB";
pub const OUTPUT_TOO_LARGE: &str = "the output is over the limit of 256 MiB";
pub const NESTED_TOO_DEEP: &str = "this nests past the limit of 256 levels";
pub const TOO_MANY_STATEMENTS: &str = "the source expands past the limit of 10 million lines";
pub const TOO_MANY_STEPS: &str = "the run is over the limit of 10 million steps";
pub const TOO_MUCH_TEXT: &str = "the source expands past the limit of 256 MiB of text";
