//! Flint's own samples, and the examples.

use opscope_flint::{compile, interpret, is_flint, parse, print, simulate};
use opscope_model::compile::NumberType;
use opscope_tests::entries;
use serde_json::Value;
use std::path::PathBuf;

pub fn all() -> Vec<(PathBuf, String)> {
    let mut paths = [entries("core/flint/examples"), entries("tests/corpus/flint")].concat();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "flint"));
    assert!(paths.len() >= 6);
    paths.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn from_flint() -> impl Iterator<Item = String> {
    all().into_iter().filter(|(path, _)| path.iter().any(|part| part == "corpus")).map(|(_, text)| text)
}

#[test]
fn print_back_byte_for_byte() {
    for text in from_flint() {
        assert!(is_flint(&text));
        assert_eq!(print(&parse(&text).unwrap()).text, text);
    }
}

#[test]
fn any_spacing_reads_the_same() {
    for text in from_flint() {
        let marks = [",", ":", "(", ")", "[", "]", "=", "<-"];
        let spread = marks.iter().fold(text.clone(), |text, mark| text.replace(mark, &format!(" \t{mark}\u{a0} ")));
        let tight = marks.iter().fold(text.replace("    ", "").replace("\n\n", "\n"), |text, mark| {
            text.replace(&format!("{mark} "), mark).replace(&format!(" {mark}"), mark)
        });
        let saved = format!("\u{feff}{}", text.replace('\n', "  \r\n"));
        let pasted =
            format!("```flint\n{}```", text.replace("    jump", "    ; on we go\n    jump").replace(" -", " \u{2212}"));
        for changed in
            [spread, tight, saved, pasted, text.replace('\n', " "), text.replace('\n', "\r"), text.replace(", ", ",\n")]
        {
            assert!(is_flint(&changed));
            assert_eq!(print(&parse(&changed).unwrap_or_else(|errors| panic!("{errors:?}\n{changed}"))).text, text);
        }
    }
}

#[test]
fn both_machines_give_the_expected_outputs() {
    let mut checked = 0;
    for (path, text) in all() {
        let Ok(data) = std::fs::read_to_string(path.with_extension("json")) else { continue };
        let (data, program): (Value, _) = (serde_json::from_str(&data).unwrap(), parse(&text).unwrap());
        let words = |side: &str, name: &str| {
            let kind = match data["types"][name].as_str().unwrap() {
                "f32" => NumberType::Float,
                "i32" => NumberType::Int32,
                _ => NumberType::Uint32,
            };
            Some(Vec::from_iter(
                data[side][name].as_array()?.iter().map(|each| kind.bits(each.as_f64().unwrap()).unwrap()),
            ))
        };
        let inputs = Vec::from_iter(program.buffers.iter().map(|buffer| words("inputs", &buffer.name).unwrap()));
        let wanted = Vec::from_iter(
            program
                .buffers
                .iter()
                .zip(&inputs)
                .map(|(buffer, old)| words("outputs", &buffer.name).unwrap_or(old.clone())),
        );
        let (count, mut interpreted, mut simulated) = (data["count"].as_u64().unwrap() as u32, inputs.clone(), inputs);
        interpret(&program, count, &mut interpreted).unwrap();
        simulate(&compile(&program).unwrap(), count, &mut simulated, None).unwrap();
        assert_eq!([&interpreted, &simulated], [&wanted; 2], "{path:?}");
        checked += 1;
    }
    assert!(checked >= 3);
}
