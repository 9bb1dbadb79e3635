//! What a GPU family provides, and the glue between `source` and `encoding` that families share.
//!
//! This crate is internal to opscope and has no stable API.

mod budget;
mod labels;
mod scope;
mod stray;
mod writer;

pub use budget::Budget;
pub use labels::Labels;
pub use scope::{Operands, problem};
pub use stray::{push_stray_bits, split_stray_bits};
pub use writer::Writer;

use opscope_encoding::{Encoding, Form};
use opscope_model::timing::Timing;
use opscope_model::{Diagnostic, Explanation, Row, Window};
use opscope_source::{Assembled, Input, Module};

/// An ISA level.
pub struct Level {
    pub name: &'static str,
    pub title: &'static str,
    /// Chips and products, in lower case without spaces.
    pub aliases: &'static [&'static str],
}

/// Whether `typed` is this name or one of its aliases. Underscores and dashes make no difference.
pub fn is_spelling_of(typed: &str, name: &str, aliases: &[&str]) -> bool {
    let bare = |name: &str| name.replace(['_', '-'], "");
    let typed = bare(typed);
    bare(name) == typed || aliases.contains(&typed.as_str())
}

/// What to assemble for, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    /// An index into [`Family::levels`].
    pub level: usize,
    /// An index into [`Family::dialects`].
    pub dialect: usize,
    /// What a target's name says beyond its level, such as a device and its features. The family gives it meaning.
    pub variant: u32,
    /// Whether to use a shorter encoding wherever there is one, even if the source does not ask for it.
    pub compact: bool,
    /// Whether to keep reuse flags as written, in a dialect that would choose them.
    pub no_reuse: bool,
}

/// Source for some code, and what was odd about the code.
#[derive(Default)]
pub struct Listing {
    pub source: String,
    pub diagnostics: Vec<Diagnostic>,
}

/// One row of assembled code, with its surroundings.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub assembled: &'a Assembled,
    /// An index into the rows.
    pub index: usize,
}

impl<'a> Selection<'a> {
    pub fn row(&self) -> &'a Row {
        &self.assembled.rows[self.index].row
    }

    pub fn section(&self) -> usize {
        self.assembled.rows[self.index].section
    }

    pub fn bytes(&self) -> &'a [u8] {
        &self.assembled.module.sections[self.section()].bytes[self.row().offset..][..self.row().size]
    }

    /// The row `distance` rows on, if it is in the same section.
    pub fn neighbour(&self, distance: isize) -> Option<Selection<'a>> {
        let index = self.index.checked_add_signed(distance)?;
        (self.assembled.rows.get(index)?.section == self.section()).then_some(Selection { index, ..*self })
    }
}

/// New text for the statement behind a row.
pub struct Rewrite {
    pub index: usize,
    pub text: String,
}

/// Everything that opscope knows about one family of GPUs.
pub trait Family: Sync {
    /// The short name, which is also that of its Cargo feature and its worker.
    fn name(&self) -> &'static str;

    fn levels(&self) -> &'static [Level];

    /// The mode for a name in lower case with no spaces, or `None` if it is not one of this family's.
    fn find_target(&self, name: &str) -> Option<Result<Mode, Diagnostic>> {
        let is_named = |level: &Level| is_spelling_of(name, level.name, level.aliases);
        Some(Ok(Mode { level: self.levels().iter().position(is_named)?, ..Mode::default() }))
    }

    /// A name for which [`Family::find_target`] gives this level and variant.
    fn target_name(&self, mode: Mode) -> String {
        self.levels()[mode.level].name.to_owned()
    }

    /// The default comes first.
    fn dialects(&self) -> &'static [&'static str];

    /// The dialect that a source's directives belong to, if they belong to one alone. It runs at every keystroke.
    fn dialect_of(&self, _text: &str) -> Option<&'static str> {
        None
    }

    /// Every form of the target, for completion, the reference and practice.
    fn forms(&self, mode: Mode) -> Vec<&'static Form>;

    /// A sensible line of this form, where a random walk of its template would seldom give one.
    /// `daring` and `below` are as for [`opscope_encoding::sample`].
    fn sample_line(&self, _: &Form, _daring: u64, _below: &mut dyn FnMut(u64) -> u64) -> Option<String> {
        None
    }

    /// How the forms are grouped in a map of opcodes.
    fn encodings(&self, mode: Mode) -> Vec<Encoding>;

    /// Recognises a dump that has more than code in it: what it is, and the part that is code.
    fn find_code(&self, _: Mode, _dump: &[u8]) -> Option<(&'static str, Window)> {
        None
    }

    /// The containers that [`Family::write`] makes.
    fn formats(&self) -> &'static [&'static str] {
        &[]
    }

    /// Makes a container of one of [`Family::formats`] from a source that had no errors.
    fn write(&self, _: Mode, _: &Module, format: &str, _producer: &str) -> Result<Vec<u8>, Diagnostic> {
        Err(Diagnostic::error(format!("{} has no format `{format}`", self.name())))
    }

    /// A copy of `container` with the module's code in place of its own. `kernel` names the one to replace.
    fn patch(
        &self,
        _: Mode,
        _container: &[u8],
        _: &Module,
        _kernel: Option<&str>,
        _warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<u8>, Diagnostic> {
        Err(Diagnostic::error(format!("code for {} cannot be put into an existing container", self.name())))
    }

    /// Estimates when each instruction starts, where the code itself holds the schedule.
    fn timing(&self, _: Mode, _: &Assembled) -> Vec<Timing> {
        Vec::new()
    }

    /// Whether [`Mode::compact`] makes any difference.
    fn can_compact(&self) -> bool {
        false
    }

    /// Bytes in a word as the family's tools print it.
    fn word_size(&self) -> usize;

    /// The targets that a source or listing in this family's own syntax names. They need not be supported ones.
    fn named_targets(&self, text: &str) -> Vec<String>;

    fn assemble(&self, mode: Mode, input: Input) -> Assembled;

    /// Writes source for the module's code or, given the index of a kernel, for that alone.
    /// With `annotate`, a comment after each instruction gives its address and hex.
    fn disassemble(&self, mode: Mode, module: &Module, kernel: Option<usize>, annotate: bool) -> Listing;

    /// Reads a container, binary or UTF-8 text, or gives `None` if the bytes are not one of this family's.
    fn open(&self, bytes: &[u8]) -> Option<Result<Module, Diagnostic>>;

    /// Reads the hex of a vendor's listing, or gives `None` if the text is not one.
    fn read_listing(&self, mode: Mode, text: &str) -> Option<Result<Module, Diagnostic>>;

    /// Assembles with no framing, so that one line gives a lone instruction at address 0.
    fn assemble_lone(&self, mode: Mode, input: Input) -> Assembled {
        self.assemble(mode, input)
    }

    /// Decodes a lone instruction at address 0.
    fn decode(&self, mode: Mode, bytes: &[u8]) -> Result<String, Diagnostic>;

    /// Explains a lone instruction at address 0.
    fn explain(&self, mode: Mode, bytes: &[u8]) -> Result<Explanation, Diagnostic>;

    /// Explains a row that is not data.
    fn explain_row(&self, mode: Mode, selection: Selection) -> Explanation;

    /// The source that gives the row with one bit flipped. `source` is the whole text that was assembled.
    fn flip(&self, mode: Mode, selection: Selection, bit: u32, source: &str) -> Result<Rewrite, String>;
}
