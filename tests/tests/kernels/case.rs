//! A kernel with its data.

use opscope::{Buffer, Compilation, CompileOptions, CompileTarget, Machine, NumberType, Run, RunOptions};
use opscope_tests::entries;
use serde_json::Value;
use std::fs;

pub use NumberType::{Float, Uint32};

#[derive(Clone)]
pub struct Case {
    pub source: String,
    pub number_type: NumberType,
    pub count: u32,
    pub inputs: Vec<Buffer>,
}

impl Case {
    pub fn new(source: &str, number_type: NumberType, count: usize, inputs: &[(&str, &[f64])]) -> Case {
        let inputs = inputs.iter().map(|(name, values)| Buffer::new(*name, number_type, values.to_vec())).collect();
        Case { source: source.to_owned(), number_type, count: count as u32, inputs }
    }

    pub fn options(&self, target: CompileTarget) -> CompileOptions {
        let mut options = CompileOptions::default();
        (options.target, options.number_type) = (target, self.number_type);
        options
    }

    #[track_caller]
    pub fn compile(&self, options: &CompileOptions) -> Compilation {
        let compilation = opscope::compile(&self.source, options);
        assert!(!compilation.has_errors(), "{:#?}\nin\n{}", compilation.diagnostics, self.source);
        compilation
    }

    pub fn try_run(&self, machine: Machine) -> Run {
        let mut options = RunOptions::default();
        (options.machine, options.number_type, options.count) = (machine, self.number_type, self.count);
        options.inputs.clone_from(&self.inputs);
        opscope::run(&self.source, &options)
    }

    #[track_caller]
    pub fn run(&self, machine: Machine) -> Vec<Buffer> {
        let run = self.try_run(machine);
        assert!(!run.has_errors(), "{:#?}\nin\n{}", run.diagnostics, self.source);
        run.outputs
    }

    pub fn has_gen9_code(&self) -> bool {
        !self.source.contains("math.erf") && !self.source.contains("gamma(")
    }

    /// All NaNs are alike, but the two zeros are not. The tolerance is relative to the larger of the value and 1.
    #[track_caller]
    pub fn assert_agrees(&self, who: &str, found: &[Buffer], expected: &[Buffer], tolerance: f64) {
        assert_eq!(found.len(), expected.len(), "{who}: outputs of\n{}", self.source);
        for expected in expected {
            let (name, values) = (&expected.name, &expected.values);
            let found = &found.iter().find(|each| each.name == *name).unwrap().values;
            assert_eq!(found.len(), values.len(), "{who}: {name}");
            for (index, (&found, &value)) in found.iter().zip(values).enumerate() {
                let error = (found - value).abs();
                let is_close = self.number_type == Float && 0.0 < error && error < tolerance * value.abs().max(1.0);
                let inputs = || self.inputs.iter().map(|input| input.values.get(index)).collect::<Vec<_>>();
                assert!(
                    found.to_bits() == value.to_bits() || (found.is_nan() && value.is_nan()) || is_close,
                    "{who}: {name}[{index}] is {found:e}, not {value:e}, for {:?} in\n{}",
                    inputs(),
                    self.source
                );
            }
        }
    }
}

/// Each kernel of a folder, with the outputs that its JSON file expects.
pub fn cases_in(folder: &str) -> Vec<(Case, Vec<Buffer>)> {
    let kernels = entries(folder).into_iter().filter(|path| path.extension().is_some_and(|each| each == "py"));
    let read = |path: std::path::PathBuf| {
        let data: Value = serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap();
        let number_type = NumberType::from_name(data["type"].as_str().unwrap()).unwrap();
        let buffer = |(name, given): (&String, &Value)| {
            let values = given.as_array().cloned().unwrap_or(vec![given.clone()]);
            Buffer::new(name, number_type, values.iter().map(|value| value.as_f64().unwrap()).collect())
        };
        let buffers = |key: &str| data[key].as_object().into_iter().flatten().map(buffer).collect();
        let (source, count) = (fs::read_to_string(path).unwrap(), data["count"].as_u64().unwrap_or(37) as u32);
        (Case { source, number_type, count, inputs: buffers("inputs") }, buffers("outputs"))
    };
    let cases: Vec<_> = kernels.map(read).collect();
    assert!(!cases.is_empty());
    cases
}

pub fn corpus() -> Vec<(Case, Vec<Buffer>)> {
    cases_in("tests/corpus/vecpy")
}
