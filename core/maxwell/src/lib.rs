//! NVIDIA Maxwell and Pascal (sm_50 to sm_62), with nvdisasm 12.9 as the authority.
//!
//! This crate is internal to opscope and has no stable API.

mod assemble;
mod bundle;
mod control;
mod cubin;
mod disassemble;
mod dump;
mod explain;
mod instruction;
mod isa;
mod level;
mod listing_state;
mod maxas;
mod patch;
mod signs;
mod timing;
mod vendor;

use control::WORD_BYTES;
use opscope_encoding::codec::Site;
use opscope_encoding::{Encoding, Form, Table};
use opscope_family::{Family, Level, Listing, Mode, Rewrite, Selection};
use opscope_model::timing::Timing;
use opscope_model::{Diagnostic, Explanation, Window};
use opscope_source::{Assembled, Input, Module};

pub struct Maxwell;

fn is_maxas(mode: Mode) -> bool {
    Maxwell.dialects()[mode.dialect] == "maxas"
}

fn lone_word(bytes: &[u8]) -> Result<u64, Diagnostic> {
    let error = || Diagnostic::error(format!("an instruction is {WORD_BYTES} bytes, and this is {}", bytes.len()));
    explain::word_of(bytes).ok_or_else(error)
}

impl Maxwell {
    pub fn table(&self, mode: Mode) -> &'static Table {
        isa::table(mode.into())
    }
}

impl Family for Maxwell {
    fn name(&self) -> &'static str {
        "maxwell"
    }

    fn levels(&self) -> &'static [Level] {
        &level::LEVELS
    }

    fn dialects(&self) -> &'static [&'static str] {
        &["nvidia", "maxas"]
    }

    fn dialect_of(&self, text: &str) -> Option<&'static str> {
        signs::is_maxas(text).then_some("maxas")
    }

    fn forms(&self, mode: Mode) -> Vec<&'static Form> {
        self.table(mode).forms().iter().collect()
    }

    fn encodings(&self, mode: Mode) -> Vec<Encoding> {
        isa::encodings(mode.into())
    }

    fn find_code(&self, _: Mode, dump: &[u8]) -> Option<(&'static str, Window)> {
        dump::find_code(dump)
    }

    fn word_size(&self) -> usize {
        WORD_BYTES
    }

    fn named_targets(&self, text: &str) -> Vec<String> {
        vendor::named_targets(text).chain(signs::maxas_target(text)).collect()
    }

    fn assemble(&self, mode: Mode, input: Input) -> Assembled {
        // A vendor's listing has its control words and its ending already, and means the same in both dialects.
        if is_maxas(mode) && (signs::is_maxas(input.text) || vendor::read_hex(mode.into(), input.text).is_none()) {
            return maxas::assemble(mode.into(), input, false, !mode.no_reuse);
        }
        assemble::assemble(mode.into(), input, false)
    }

    fn assemble_lone(&self, mode: Mode, input: Input) -> Assembled {
        if is_maxas(mode) {
            return maxas::assemble(mode.into(), input, true, false);
        }
        assemble::assemble(mode.into(), input, true)
    }

    fn patch(
        &self,
        mode: Mode,
        container: &[u8],
        module: &Module,
        kernel: Option<&str>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<u8>, Diagnostic> {
        patch::patch(mode.into(), container, module, kernel, warnings)
    }

    fn timing(&self, mode: Mode, assembled: &Assembled) -> Vec<Timing> {
        timing::estimate(mode.into(), assembled)
    }

    fn disassemble(&self, mode: Mode, module: &Module, kernel: Option<usize>, annotate: bool) -> Listing {
        let write = if is_maxas(mode) { maxas::extract::disassemble } else { disassemble::disassemble };
        write(mode.into(), module, kernel, annotate)
    }

    fn open(&self, bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
        cubin::open(bytes)
    }

    fn read_listing(&self, mode: Mode, text: &str) -> Option<Result<Module, Diagnostic>> {
        vendor::read_hex(mode.into(), text)
    }

    fn decode(&self, mode: Mode, bytes: &[u8]) -> Result<String, Diagnostic> {
        let mut text = String::new();
        instruction::decode(mode.into(), lone_word(bytes)?.into(), &Site::at(0), &mut text);
        Ok(text)
    }

    fn explain(&self, mode: Mode, bytes: &[u8]) -> Result<Explanation, Diagnostic> {
        Ok(explain::explain(mode.into(), lone_word(bytes)?.into(), 0))
    }

    fn explain_row(&self, mode: Mode, selection: Selection) -> Explanation {
        explain::explain_row(mode.into(), selection)
    }

    fn flip(&self, mode: Mode, selection: Selection, bit: u32, source: &str) -> Result<Rewrite, String> {
        if is_maxas(mode) {
            return maxas::editing::flip(mode.into(), selection, bit, source, !mode.no_reuse);
        }
        explain::flip(mode.into(), selection, bit, source)
    }
}
