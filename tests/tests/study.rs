//! The lessons, the reference and practice, for every family.

use opscope::playground::Session;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_model::{Language, study};
use opscope_tests::{entries, target};

fn ask(target: &str, request: study::Request) -> study::Response {
    match Session::default().answer(Request::Study { target: target.to_owned(), request }) {
        Response::Study(response) => response,
        other => panic!("{target}: {other:?}"),
    }
}

/// The newest level of each family.
fn newest_targets() -> Vec<String> {
    let mut targets = opscope::targets();
    targets.reverse();
    targets.dedup_by_key(|target| target.family.clone());
    targets.into_iter().map(|target| target.name).collect()
}

#[test]
fn every_snippet_of_every_lesson_assembles_without_a_problem() {
    for path in entries("static/lessons") {
        let lesson = std::fs::read_to_string(&path).unwrap();
        let snippets: Vec<_> =
            lesson.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect();
        assert!(!snippets.is_empty(), "{path:?}");
        for (info, text) in snippets {
            let words: Vec<&str> = info.split(' ').collect();
            let named = Language::ALL.into_iter().find(|language| words.contains(&language.name()));
            let language = Some(named.unwrap_or_default());
            let link = Link { target: words[0].to_owned(), text: text.to_owned(), language, ..Link::default() };
            let Response::Built(view) = Session::default().answer(Request::Build(Box::new(link))) else { panic!() };
            assert_eq!(view.assembly.diagnostics, [], "{text}");
            assert!(view.names.iter().all(|name| !name.starts_with('.')) && !view.assembly.code.is_empty(), "{text}");
        }
    }
}

#[test]
fn every_instruction_has_a_page_with_an_example_and_a_place_in_a_map() {
    let mut faults = Vec::new();
    for name in newest_targets() {
        let study::Response::Index { entries, maps } = ask(&name, study::Request::Index) else { panic!() };
        assert!(entries.len() > 30, "{name}");
        for entry in entries {
            let page = ask(&name, study::Request::Page { mnemonic: entry.mnemonic.clone() });
            let study::Response::Page { targets, forms, .. } = page else { panic!() };
            let is_mapped = maps.iter().flat_map(|map| &map.cells).any(|(_, names)| names.contains(&entry.mnemonic));
            let examples: Vec<_> = forms.iter().flat_map(|form| &form.examples).collect();
            if examples.is_empty() || !is_mapped || !targets.contains(&name) {
                faults.push(format!("{name} {}: {} examples, mapped {is_mapped}", entry.mnemonic, examples.len()));
            }
            examples.iter().for_each(|example| assert_eq!(target(&name).encode(&example.text), Ok(example.bytes())));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_seed_decides_the_questions_and_each_has_one_answer() {
    for name in newest_targets() {
        let questions = |seed| ask(&name, study::Request::Questions { seed, count: 20, mnemonics: Vec::new() });
        assert!(questions(1) == questions(1) && questions(1) != questions(2), "{name}");
        let study::Response::Questions(all) = questions(1) else { panic!() };
        assert_eq!(all.len(), 20);
        for question in all {
            let answer = study::Request::Answer { text: question.text.clone(), is_hex: false };
            assert_eq!(ask(&name, answer), study::Response::Bytes(question.bytes()), "{}", question.text);
        }
    }
}
