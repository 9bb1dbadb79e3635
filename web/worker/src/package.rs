//! What the npm package calls. `web/package` gives it types, and the site leaves it out.

use opscope::{AssembleOptions, Diagnostic, DisassembleOptions, Reading, Target, Window};
use opscope_model::{build, decode_text};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Task {
    Assemble,
    Disassemble,
    Explain,
    Targets,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    arch: Option<String>,
    dialect: Option<String>,
    format: Option<String>,
    compact: bool,
    includes: BTreeMap<String, Vec<u8>>,
    from: Reading,
    kernel: Option<String>,
    offset: u64,
    length: Option<u64>,
    base: u64,
}

/// `input` is UTF-8 if `is_text`. What is thrown is a list of diagnostics, or an `Error` for a wrong option.
#[wasm_bindgen]
pub fn call(task: JsValue, input: &[u8], is_text: bool, options: JsValue) -> Result<JsValue, JsValue> {
    run(task, input, is_text, options)
}

/// The entry of the part that the site leaves out.
#[inline(never)]
fn run(task: JsValue, input: &[u8], is_text: bool, options: JsValue) -> Result<JsValue, JsValue> {
    let options: Options = serde_wasm_bindgen::from_value(options)?;
    let text = if is_text { String::from_utf8_lossy(input) } else { "".into() };
    let target = || options.target(input).map_err(|error| refusal(&[error]));
    match serde_wasm_bindgen::from_value(task)? {
        Task::Targets => to_js(&opscope::targets()),
        Task::Assemble => {
            let bytes = |name: &str, _: &str| {
                options.includes.get(name).cloned().ok_or("`includes` has no file of this name".to_owned())
            };
            let decoded = |name: &str, including: &str| Ok((name.to_owned(), decode_text(&bytes(name, including)?)));
            let options = build!(AssembleOptions {
                format: options.format.as_deref(),
                compact: options.compact,
                read_include: Some(&decoded),
                read_binary: Some(&bytes)
            });
            to_js(&target()?.assemble(&text, &options))
        }
        Task::Disassemble => {
            let window = build!(Window { offset: options.offset, length: options.length, base: options.base });
            let options =
                build!(DisassembleOptions { reading: options.from, kernel: options.kernel.as_deref(), window });
            let target = target()?;
            let result =
                if is_text { target.disassemble_text(&text, &options) } else { target.disassemble(input, &options) };
            to_js(&result.map_err(|error| refusal(&[error]))?)
        }
        Task::Explain if is_text => to_js(&target()?.explain(&text, options.from).map_err(|all| refusal(&all))?.0),
        Task::Explain => to_js(&vec![target()?.explain_bytes(input).map_err(|error| refusal(&[error]))?]),
    }
}

impl Options {
    fn target(&self, input: &[u8]) -> Result<Target, Diagnostic> {
        let target = match &self.arch {
            Some(name) => Target::new(name)?,
            None => Target::named_in(input)?.ok_or(Diagnostic::error("the input names no target: give `arch`"))?,
        };
        self.dialect.as_deref().map_or(Ok(target), |dialect| target.with_dialect(dialect))
    }
}

/// In the shape of the command's JSON.
fn to_js(value: &(impl Serialize + ?Sized)) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

fn refusal(diagnostics: &[Diagnostic]) -> JsValue {
    to_js(diagnostics).unwrap_or_else(|error| error)
}
