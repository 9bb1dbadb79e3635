//! The JSON that `run` reads and prints.

use opscope::{Buffer, CompileOptions, CompileTarget, Diagnostic, KernelLanguage, NumberType, RunOptions};
use opscope_model::build;
use opscope_model::wording::quoted;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(expecting = "an object with the keys `type`, `count` and `inputs`")]
pub struct Data {
    #[serde(skip)]
    file_name: String,
    #[serde(rename = "type")]
    number_type: Option<NumberType>,
    #[serde(default)]
    types: BTreeMap<String, NumberType>,
    count: u32,
    #[serde(default)]
    inputs: BTreeMap<String, Value>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Data {
    pub fn parse(file_name: &str, json: &str) -> Result<Data, Diagnostic> {
        let data = serde_json::from_str(json).map_err(|cause| Diagnostic::error(format!("{file_name}: {cause}")))?;
        Ok(Data { file_name: file_name.to_owned(), ..data })
    }

    /// A file may keep the `outputs` that it expects.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let unknown = self.others.keys().filter(|key| *key != "outputs");
        unknown
            .map(|key| Diagnostic::warning(format!("{}: the key {} is ignored", self.file_name, quoted(key))))
            .collect()
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(format!("{}: {message}", self.file_name))
    }

    pub fn fill_in(&self, options: &mut RunOptions, source: &str) -> Result<(), Diagnostic> {
        (options.count, options.number_type) = (self.count, self.number_type.unwrap_or_default());
        if let Some(name) = self.types.keys().find(|name| !self.inputs.contains_key(*name)) {
            return Err(self.error(&format!("`types` has {}, but `inputs` does not", quoted(name))));
        }
        let buffers = match opscope::kernel_language(source) {
            Some(KernelLanguage::Flint) => {
                opscope::compile(source, &build!(CompileOptions { target: CompileTarget::Flint })).arguments
            }
            _ if self.types.values().all(|each| *each == options.number_type) => Vec::new(),
            _ => return Err(self.error("a Python kernel has one `type`; `types` is for Flint's buffers")),
        };
        for (name, given) in &self.inputs {
            let as_used = buffers.iter().find(|buffer| buffer.name == *name).map(|buffer| buffer.number_type);
            let number_type = self.types.get(name).copied().or(self.number_type).or(as_used).unwrap_or_default();
            let values = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
            let read = |(index, value): (usize, &Value)| {
                let (name, found) = (|| quoted(name), || quoted(&value.to_string()));
                let problem = || self.error(&format!("value {index} of {} is {}, not a number", name(), found()));
                number(value)
                    .ok_or_else(|| problem().with_notes([r#"the strings are "nan", "inf" and "-inf""#.to_owned()]))
            };
            options.inputs.push(Buffer::new(
                name,
                number_type,
                values.iter().enumerate().map(read).collect::<Result<_, _>>()?,
            ));
        }
        Ok(())
    }
}

fn number(value: &Value) -> Option<f64> {
    match value.as_str() {
        Some("nan") => Some(f64::NAN),
        Some("inf") => Some(f64::INFINITY),
        Some("-inf") => Some(f64::NEG_INFINITY),
        _ => value.as_f64(),
    }
}

/// One line for each output. A float has the fewest digits that give its 32 bits back.
pub fn print(outputs: &[Buffer]) -> String {
    let line = |output: &Buffer| {
        let text = |&value: &f64| match output.number_type {
            NumberType::Float if value.is_nan() => "\"nan\"".to_owned(),
            NumberType::Float if value.is_infinite() => format!("\"{value}\""),
            NumberType::Float => format!("{:?}", value as f32),
            _ => value.to_string(),
        };
        let values: Vec<String> = output.values.iter().map(text).collect();
        format!("\n  {}: [{}]", Value::from(output.name.as_str()), values.join(", "))
    };
    format!("{{{}\n}}\n", outputs.iter().map(line).collect::<Vec<_>>().join(","))
}
