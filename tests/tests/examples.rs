use opscope::AssembleOptions;
use opscope_tests::{entries, target};
use std::fs;

#[test]
fn every_example_is_listed_and_assembles_without_a_problem() {
    for folder in entries("static/examples") {
        let index: Vec<serde_json::Value> =
            serde_json::from_slice(&fs::read(folder.join("index.json")).unwrap()).unwrap();
        assert_eq!(index.len() + 1, entries(&folder).len(), "{folder:?} has a file that its index lacks");
        for example in index {
            let source = fs::read_to_string(folder.join(example["file"].as_str().unwrap())).unwrap();
            let assembly = target(example["target"].as_str().unwrap()).assemble(&source, &AssembleOptions::default());
            assert_eq!(assembly.diagnostics, [], "{example}");
            assert!(!assembly.code.is_empty() && example["title"].is_string(), "{example}");
        }
    }
}
