//! NVIDIA Tesla (sm_10 to sm_13). Spelling follows decuda, and meaning follows envytools.
//!
//! This crate is internal to opscope and has no stable API.

mod advice;
mod assemble;
mod chip;
mod cubin;
mod declaration;
mod disassemble;
mod explain;
mod format;
mod instruction;
mod isa;
mod listing;

use assemble::Job;
use chip::Chip;
use format::{Format, WORD_BYTES};
use opscope_encoding::codec::Site;
use opscope_encoding::{Encoding, Form, Table};
use opscope_family::{Family, Level, Listing, Mode, Rewrite, Selection};
use opscope_model::wording::count;
use opscope_model::{Diagnostic, Explanation};
use opscope_source::{Assembled, Input, Module};

pub struct Tesla;

fn lone(bytes: &[u8]) -> Result<&[u8], Diagnostic> {
    let (size, length) = (Format::of(format::word_of(bytes)).size(), count(bytes.len(), "byte"));
    let error = || Diagnostic::error(format!("by its bit 0 this instruction is {size} bytes, and there are {length}"));
    Some(bytes).filter(|bytes| bytes.len() == size).ok_or_else(error)
}

impl Tesla {
    /// The forms of all chips. Bits from 64 up stand for the features that a form needs.
    pub fn table(&self) -> &'static Table {
        &isa::TABLE
    }
}

impl Family for Tesla {
    fn name(&self) -> &'static str {
        "tesla"
    }

    fn levels(&self) -> &'static [Level] {
        &chip::LEVELS
    }

    fn find_target(&self, name: &str) -> Option<Result<Mode, Diagnostic>> {
        chip::find(name).map(Ok)
    }

    fn target_name(&self, mode: Mode) -> String {
        Chip::from(mode).name().to_owned()
    }

    fn dialects(&self) -> &'static [&'static str] {
        &["decuda"]
    }

    fn formats(&self) -> &'static [&'static str] {
        &[cubin::FORMAT]
    }

    fn write(&self, mode: Mode, module: &Module, _: &str, _: &str) -> Result<Vec<u8>, Diagnostic> {
        cubin::write(mode.into(), module).map(String::into_bytes)
    }

    fn forms(&self, mode: Mode) -> Vec<&'static Form> {
        isa::forms(mode.into()).collect()
    }

    fn encodings(&self, _: Mode) -> Vec<Encoding> {
        isa::encodings()
    }

    fn word_size(&self) -> usize {
        WORD_BYTES
    }

    fn named_targets(&self, text: &str) -> Vec<String> {
        assemble::named_targets(text)
    }

    fn assemble(&self, mode: Mode, input: Input) -> Assembled {
        assemble::assemble(mode.into(), input, Job::Program)
    }

    fn assemble_lone(&self, mode: Mode, input: Input) -> Assembled {
        assemble::assemble(mode.into(), input, Job::Lone)
    }

    fn disassemble(&self, mode: Mode, module: &Module, kernel: Option<usize>, annotate: bool) -> Listing {
        disassemble::disassemble(mode.into(), module, kernel, annotate)
    }

    fn open(&self, bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
        cubin::open(bytes)
    }

    fn read_listing(&self, mode: Mode, text: &str) -> Option<Result<Module, Diagnostic>> {
        listing::read_hex(mode.into(), text)
    }

    fn decode(&self, mode: Mode, bytes: &[u8]) -> Result<String, Diagnostic> {
        let mut text = String::new();
        instruction::decode(mode.into(), lone(bytes)?, &Site::at(0), &mut text);
        Ok(text)
    }

    fn explain(&self, mode: Mode, bytes: &[u8]) -> Result<Explanation, Diagnostic> {
        Ok(explain::explain(mode.into(), lone(bytes)?, &Site::at(0)))
    }

    fn explain_row(&self, mode: Mode, selection: Selection) -> Explanation {
        explain::explain_row(mode.into(), selection)
    }

    fn flip(&self, mode: Mode, selection: Selection, bit: u32, _: &str) -> Result<Rewrite, String> {
        explain::flip(mode.into(), selection, bit)
    }
}
