//! Intel Gen9, with iga64 as the authority.
//!
//! This crate is internal to opscope and has no stable API.

mod assemble;
mod compaction;
mod disassemble;
pub mod execution;
mod explain;
mod generated;
mod instruction;
mod isa;
mod listing;
mod message;
mod region;
mod rules;

pub use generated::encode_line;
pub use message::SharedMessage;

use instruction::Stored;
use opscope_encoding::codec::Site;
use opscope_encoding::{Encoding, Form, Opcode};
use opscope_family::{Family, Level, Listing, Mode, Rewrite, Selection};
use opscope_model::{Diagnostic, Explanation};
use opscope_source::{Assembled, Input, Module};

pub struct Gen9;

const LEVELS: [Level; 1] = [Level {
    name: "gen9",
    title: "Intel Gen9",
    aliases: &[
        "skylake",
        "skl",
        "gen9.5",
        "gen9p5",
        "kabylake",
        "kbl",
        "coffeelake",
        "cfl",
        "whiskeylake",
        "whl",
        "amberlake",
        "aml",
        "cometlake",
        "cml",
        "broxton",
        "bxt",
        "apollolake",
        "apl",
        "geminilake",
        "glk",
        "hd510",
        "hd515",
        "hd520",
        "hd530",
        "iris540",
        "iris550",
        "irispro580",
        "hd610",
        "hd615",
        "hd620",
        "hd630",
        "uhd610",
        "uhd620",
        "uhd630",
        "irisplus640",
        "irisplus650",
        "irisplus655",
    ],
}];

impl Family for Gen9 {
    fn name(&self) -> &'static str {
        "gen9"
    }

    fn levels(&self) -> &'static [Level] {
        &LEVELS
    }

    fn dialects(&self) -> &'static [&'static str] {
        &["iga"]
    }

    fn forms(&self, _: Mode) -> Vec<&'static Form> {
        isa::Syntax::Iga.table().forms().iter().collect()
    }

    fn sample_line(&self, form: &Form, daring: u64, below: &mut dyn FnMut(u64) -> u64) -> Option<String> {
        Some(isa::sample(isa::row_of(form.opcode.value)?, daring, below))
    }

    fn encodings(&self, _: Mode) -> Vec<Encoding> {
        vec![Encoding {
            name: "Opcodes".to_owned(),
            prefix: Opcode::default(),
            field: isa::OPCODE,
            number: isa::OPCODE,
        }]
    }

    fn can_compact(&self) -> bool {
        true
    }

    fn word_size(&self) -> usize {
        disassemble::WORD_BYTES
    }

    fn named_targets(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn assemble(&self, mode: Mode, input: Input) -> Assembled {
        assemble::assemble(input, mode.compact)
    }

    fn disassemble(&self, _: Mode, module: &Module, _: Option<usize>, annotate: bool) -> Listing {
        disassemble::disassemble(module, annotate)
    }

    fn open(&self, _: &[u8]) -> Option<Result<Module, Diagnostic>> {
        None
    }

    fn read_listing(&self, _: Mode, text: &str) -> Option<Result<Module, Diagnostic>> {
        listing::read(text)
    }

    fn decode(&self, _: Mode, bytes: &[u8]) -> Result<String, Diagnostic> {
        let mut text = String::with_capacity(96);
        instruction::decode(Stored::exactly(bytes)?, &Site::at(0), &mut text);
        Ok(text)
    }

    fn explain(&self, _: Mode, bytes: &[u8]) -> Result<Explanation, Diagnostic> {
        Ok(explain::explain(Stored::exactly(bytes)?, 0))
    }

    fn explain_row(&self, _: Mode, selection: Selection) -> Explanation {
        explain::explain_row(selection)
    }

    fn flip(&self, mode: Mode, selection: Selection, bit: u32, _: &str) -> Result<Rewrite, String> {
        explain::flip(selection, bit, mode.compact)
    }
}
