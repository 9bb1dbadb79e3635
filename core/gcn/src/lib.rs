//! AMD GCN (gfx600 to gfx906), with llvm-mc 22 as the authority.
//!
//! This crate is internal to opscope and has no stable API.

mod assemble;
mod code_object;
mod device;
mod dialect;
mod disassemble;
mod dump;
mod explain;
mod format;
mod instruction;
mod isa;
mod layout;
mod listing;
mod operand;
mod scope;

use device::Gpu;
use opscope_encoding::codec::Site;
use opscope_encoding::{Encoding, Form, Table};
use opscope_family::{Family, Level, Listing, Mode, Rewrite, Selection};
use opscope_model::{Diagnostic, Explanation, Window};
use opscope_source::{Assembled, Input, Module};

pub struct Gcn;

impl Gcn {
    pub fn table(&self, mode: Mode) -> &'static Table {
        isa::table(Gpu::from(mode).device)
    }
}

/// The target of `mode`, made more exact by the one that a source or a container names.
fn gpu_for(mode: Mode, named: Option<&str>) -> Gpu {
    let named = named.and_then(|name| Gpu::find(&name.to_ascii_lowercase())?.ok());
    named.into_iter().fold(mode.into(), Gpu::refined_by)
}

impl Family for Gcn {
    fn name(&self) -> &'static str {
        "gcn"
    }

    fn levels(&self) -> &'static [Level] {
        device::levels()
    }

    fn find_target(&self, name: &str) -> Option<Result<Mode, Diagnostic>> {
        Some(Gpu::find(name)?.map(Gpu::mode))
    }

    fn target_name(&self, mode: Mode) -> String {
        Gpu::from(mode).name()
    }

    fn dialects(&self) -> &'static [&'static str] {
        &["llvm"]
    }

    fn formats(&self) -> &'static [&'static str] {
        &[code_object::FORMAT]
    }

    fn write(&self, mode: Mode, module: &Module, _: &str, producer: &str) -> Result<Vec<u8>, Diagnostic> {
        code_object::write(gpu_for(mode, module.target.as_deref()), module, producer).map_err(Diagnostic::error)
    }

    fn forms(&self, mode: Mode) -> Vec<&'static Form> {
        self.table(mode).forms().iter().filter(|form| form.priority != isa::ALIAS).collect()
    }

    fn encodings(&self, mode: Mode) -> Vec<Encoding> {
        format::encodings(Gpu::from(mode).device.generation())
    }

    fn find_code(&self, _: Mode, dump: &[u8]) -> Option<(&'static str, Window)> {
        dump::find_code(dump)
    }

    fn word_size(&self) -> usize {
        instruction::WORD_BYTES
    }

    fn named_targets(&self, text: &str) -> Vec<String> {
        dialect::named_targets(text).map(str::to_owned).collect()
    }

    fn assemble(&self, mode: Mode, input: Input) -> Assembled {
        assemble::assemble(gpu_for(mode, dialect::named_targets(input.text).next()), input)
    }

    fn assemble_lone(&self, mode: Mode, input: Input) -> Assembled {
        self.assemble(mode, input)
    }

    fn disassemble(&self, mode: Mode, module: &Module, kernel: Option<usize>, annotate: bool) -> Listing {
        disassemble::disassemble(gpu_for(mode, module.target.as_deref()), module, kernel, annotate)
    }

    fn open(&self, bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
        code_object::open(bytes)
    }

    fn read_listing(&self, _: Mode, text: &str) -> Option<Result<Module, Diagnostic>> {
        listing::read_hex(text)
    }

    fn decode(&self, mode: Mode, bytes: &[u8]) -> Result<String, Diagnostic> {
        let mut text = String::new();
        instruction::lone(Gpu::from(mode).device, bytes)?.print(&Site::at(0), &mut text);
        Ok(text)
    }

    fn explain(&self, mode: Mode, bytes: &[u8]) -> Result<Explanation, Diagnostic> {
        Ok(explain::explain(&instruction::lone(Gpu::from(mode).device, bytes)?, 0))
    }

    fn explain_row(&self, mode: Mode, selection: Selection) -> Explanation {
        explain::explain_row(gpu_for(mode, selection.assembled.module.target.as_deref()), selection)
    }

    fn flip(&self, mode: Mode, selection: Selection, bit: u32, _: &str) -> Result<Rewrite, String> {
        let text = explain::flip(gpu_for(mode, selection.assembled.module.target.as_deref()), selection, bit)?;
        Ok(Rewrite { index: selection.index, text })
    }
}
