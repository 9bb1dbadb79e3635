//! AMD GCN (gfx600 to gfx906), with llvm-mc 22 and clrxasm as the authorities, each in its dialect.
//!
//! This crate is internal to opscope and has no stable API.

mod assemble;
mod clrx;
mod code_object;
mod device;
mod dialect;
mod disassemble;
mod dump;
mod elf;
mod explain;
mod format;
mod instruction;
mod isa;
mod layout;
mod listing;
mod operand;
mod scope;

use clrx::Chip;
use device::{Device, Gpu};
use opscope_encoding::codec::Site;
use opscope_encoding::{Encoding, Form, Table};
use opscope_family::{Family, Level, Listing, Mode, Rewrite, Selection};
use opscope_model::{Diagnostic, Explanation, Window};
use opscope_source::{Assembled, Input, Module};

/// LLVM's container, and then CLRX's.
const FORMATS: [&str; 5] = {
    let [amd, amdcl2, gallium, rocm] = clrx::formats::NAMES;
    [code_object::FORMAT, amd, amdcl2, gallium, rocm]
};

pub struct Gcn;

impl Gcn {
    pub fn table(&self, mode: Mode) -> &'static Table {
        isa::table(device_of(mode))
    }
}

/// The device whose table is that of the mode's dialect.
fn device_of(mode: Mode) -> &'static Device {
    device_in(mode, mode.into())
}

fn device_in(mode: Mode, gpu: Gpu) -> &'static Device {
    if mode.dialect == clrx::DIALECT { Device::in_clrx(mode.level) } else { gpu.device }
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
        let chip = Chip::find(name).or_else(|| Chip::first_of_architecture(name).filter(|_| name.contains('.')));
        let mode = Gpu::find(name).or(chip.map(|chip| Ok(chip.gpu())))?.map(Gpu::mode);
        Some(mode.map(|mode| chip.map_or(mode, |chip| chip.mark(mode))))
    }

    fn target_name(&self, mode: Mode) -> String {
        let (gpu, chip) = (Gpu::from(mode), Chip::of(mode));
        let is_finer = mode.dialect == clrx::DIALECT && chip != Chip::of(gpu.mode());
        if is_finer { chip.target_name() } else { gpu.name() }
    }

    fn dialects(&self) -> &'static [&'static str] {
        &["llvm", "clrx"]
    }

    fn dialect_of(&self, text: &str) -> Option<&'static str> {
        clrx::dialect_of(text).map(|dialect| self.dialects()[dialect])
    }

    fn formats(&self) -> &'static [&'static str] {
        &FORMATS
    }

    fn write(&self, mode: Mode, module: &Module, format: &str, producer: &str) -> Result<Vec<u8>, Diagnostic> {
        let needed = usize::from(format != code_object::FORMAT);
        if mode.dialect != needed {
            let dialect = self.dialects()[needed];
            return Err(Diagnostic::error(format!(
                "the format `{format}` is written from source in the dialect `{dialect}`"
            )));
        }
        if needed == clrx::DIALECT {
            return clrx::formats::write(module, format);
        }
        code_object::write(gpu_for(mode, module.target.as_deref()), module, producer).map_err(Diagnostic::error)
    }

    fn forms(&self, mode: Mode) -> Vec<&'static Form> {
        self.table(mode).forms().iter().filter(|form| !isa::is_alias(form)).collect()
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
        dialect::named_targets(text).chain(clrx::named_targets(text)).map(str::to_owned).collect()
    }

    fn assemble(&self, mode: Mode, input: Input) -> Assembled {
        if mode.dialect == clrx::DIALECT {
            return clrx::assemble(Chip::of(mode), input);
        }
        assemble::assemble(gpu_for(mode, dialect::named_targets(input.text).next()), input)
    }

    fn disassemble(&self, mode: Mode, module: &Module, kernel: Option<usize>, annotate: bool) -> Listing {
        // Only CLRX's language can describe its containers.
        if mode.dialect == clrx::DIALECT || (kernel.is_none() && clrx::formats::NAMES.contains(&module.format)) {
            let chip = Chip::of(mode).refined_by(module.target.as_deref());
            let whole = kernel.is_none().then(|| clrx::formats::disassemble(chip, module, annotate)).flatten();
            return whole.unwrap_or_else(|| disassemble::raw_for_clrx(chip, module, kernel, annotate));
        }
        disassemble::disassemble(gpu_for(mode, module.target.as_deref()), module, kernel, annotate)
    }

    fn open(&self, bytes: &[u8]) -> Option<Result<Module, Diagnostic>> {
        clrx::formats::open(bytes).or_else(|| code_object::open(bytes))
    }

    fn read_listing(&self, _: Mode, text: &str) -> Option<Result<Module, Diagnostic>> {
        listing::read_hex(text)
    }

    fn decode(&self, mode: Mode, bytes: &[u8]) -> Result<String, Diagnostic> {
        let mut text = String::new();
        instruction::lone(device_of(mode), bytes)?.print(&Site::at(0), &mut text);
        Ok(text)
    }

    fn explain(&self, mode: Mode, bytes: &[u8]) -> Result<Explanation, Diagnostic> {
        Ok(explain::explain(&instruction::lone(device_of(mode), bytes)?, 0))
    }

    fn explain_row(&self, mode: Mode, selection: Selection) -> Explanation {
        let gpu = gpu_for(mode, selection.assembled.module.target.as_deref());
        explain::explain_row(gpu, device_in(mode, gpu), selection)
    }

    fn flip(&self, mode: Mode, selection: Selection, bit: u32, _: &str) -> Result<Rewrite, String> {
        let gpu = gpu_for(mode, selection.assembled.module.target.as_deref());
        let text = explain::flip(gpu, device_in(mode, gpu), selection, bit)?;
        Ok(Rewrite { index: selection.index, text })
    }
}
