use opscope::playground::Session;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_tests::entries;
use std::fs;

#[test]
fn every_example_is_listed_and_builds_without_a_problem() {
    for folder in entries("static/examples") {
        let index: Vec<serde_json::Value> =
            serde_json::from_slice(&fs::read(folder.join("index.json")).unwrap()).unwrap();
        for file in entries(&folder).iter().filter(|file| !file.ends_with("index.json")) {
            assert!(
                index.iter().any(|example| file.ends_with(example["file"].as_str().unwrap())),
                "{file:?} is not listed"
            );
        }
        for example in index {
            let text = |key: &str| example[key].as_str();
            let source = fs::read_to_string(folder.join(text("file").unwrap())).unwrap();
            let settings =
                text("dialect").map(|name| format!("dialect={name}")).or(text("settings").map(str::to_owned));
            let link = Link::with_settings(text("target").unwrap(), &settings.unwrap_or_default(), &source).unwrap();
            let mut session = Session::default();
            let Response::Built(view) = session.answer(Request::Build(Box::new(link.clone()))) else { panic!() };
            assert_eq!((&view.assembly.diagnostics, &view.apparent_dialect), (&vec![], &None), "{example}");
            assert!(
                text("title").is_some() && view.assembly.code.is_empty() == link.compile.target.is_cpp(),
                "{example}"
            );
            assert_eq!(view.apparent_language, link.language.unwrap_or_default(), "{example}");
            if let Some(compiled) = view.compiled {
                assert!(
                    link.compile.line.is_none() || compiled.stage.source_lines.contains(&link.compile.line),
                    "{example}"
                );
                let Response::Ran(results) = session.answer(Request::Run(Box::new(link))) else { panic!() };
                assert!(results.diagnostics.is_empty() && !results.outputs.is_empty(), "{example}: {results:?}");
            }
        }
    }
}
