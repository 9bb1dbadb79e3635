use opscope::playground::Session;
use opscope_model::link::Link;
use opscope_model::playground::{Request, Response};
use opscope_tests::entries;
use std::fs;

fn shown(session: &mut Session, link: &Link) -> [Response; 2] {
    [Request::Build(Box::new(link.clone())), Request::Colour([0, usize::MAX])].map(|request| session.answer(request))
}

#[test]
fn a_build_after_edits_is_the_same_as_a_first_one() {
    let (mut random, mut session) = (fastrand::Rng::with_seed(1), Session::default());
    let additions = ["n = 1", "n = 2", "n:", ".oldmodparam", ".gpu Bonaire", ".rept 2", ".endr", ""];
    for folder in entries("static/examples").into_iter().filter(|folder| !folder.ends_with("kernels")) {
        let index: Vec<serde_json::Value> =
            serde_json::from_slice(&fs::read(folder.join("index.json")).unwrap()).unwrap();
        for example in &index {
            let text = |key: &str| example[key].as_str().map(str::to_owned);
            let source = fs::read_to_string(folder.join(text("file").unwrap())).unwrap();
            let mut link = Link { target: text("target").unwrap(), dialect: text("dialect"), ..Link::default() };
            let mut lines: Vec<String> = source.lines().map(str::to_owned).collect();
            for _ in 0..12 {
                link.text = lines.join("\n");
                assert_eq!(shown(&mut session, &link), shown(&mut Session::default(), &link), "{}", link.text);
                let (from, to) = (random.usize(..lines.len()), random.usize(..lines.len()));
                match random.u8(..5) {
                    0 => lines.insert(to, lines[from].clone()),
                    1 => lines.insert(to, random.choice(additions).unwrap().to_owned()),
                    2 => lines[to] = lines[to].replacen("0x", "n + 0x", 1),
                    3 => link.compact = !link.compact,
                    _ => link.target = random.choice(&index).unwrap()["target"].as_str().unwrap().to_owned(),
                }
            }
        }
    }
}

#[test]
fn a_changed_symbol_changes_the_instructions_that_use_it() {
    for (target, line, at) in [
        ("sm_52", "MOV32I R0, n << 4", 11),
        ("gfx900", "s_movk_i32 s0, n", 0),
        ("gen9", "mov (8|M0) r1.0<1>:d n:d", 12),
    ] {
        let mut session = Session::default();
        for value in [1, 2] {
            let link = Link { target: target.to_owned(), text: format!(".set n, {value}\n{line}"), ..Link::default() };
            let [Response::Built(view), _] = shown(&mut session, &link) else { panic!() };
            assert_eq!(view.assembly.code[at], value, "{line}: {:?}", view.assembly.diagnostics);
        }
    }
}

#[test]
fn inputs_are_spread_repeated_or_refused() {
    let run = |settings: &str| {
        let link = Link::with_settings("gen9", &format!("lang=python&count=4&{settings}"), "def f(x, y):\n    y = x\n")
            .unwrap();
        let Response::Ran(results) = Session::default().answer(Request::Run(Box::new(link))) else { panic!() };
        results.outputs.first().map(|y| y.values.clone()).ok_or_else(|| results.diagnostics[0].message.clone())
    };
    for (settings, values) in [
        ("", [0.0, 1.0, 2.0, 3.0]),
        ("in.x=1..-0.5", [1.0, 0.5, 0.0, -0.5]),
        ("in.x=[7,%200x10]&on=gen9", [7.0, 16.0, 7.0, 16.0]),
        ("in.x=0..10&type=uint32", [0.0, 3.0, 7.0, 10.0]),
    ] {
        assert_eq!(run(settings), Ok(values.to_vec()), "{settings}");
    }
    for (settings, cause) in [
        ("in.x=1,2,3,4,5", "it has 5 values, but the run takes 4"),
        ("in.x=-1&type=uint32", "`-1` does not fit in uint32"),
        ("in.x=1..", "is not a number"),
        ("count=4000000000", "at most 65536"),
    ] {
        assert!(run(settings).is_err_and(|message| message.contains(cause)), "{settings}: {:?}", run(settings));
    }
}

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

#[test]
fn hazards_in_a_long_kernel_wait_for_a_pause_in_typing() {
    let mut session = Session::default();
    let mut build = |last: &str| {
        let text = format!("{}--:-:-:-:1 MOV R0, R1;\n--:-:-:-:1 MOV R2, {last};", "--:-:-:-:1 NOP;\n".repeat(600));
        let link = Link { target: "sm_52".to_owned(), text, ..Link::default() };
        let Response::Built(view) = session.answer(Request::Build(Box::new(link))) else { panic!() };
        (view.is_unchecked, view.diagnostic_count)
    };
    assert_eq!([build("R3"), build("R0"), build("R0")], [(false, 0), (true, 0), (false, 1)]);
}

#[test]
fn a_line_is_read_again_once_a_name_in_it_becomes_a_symbol() {
    // To LLVM `V1` is a symbol if there is one, and opscope otherwise takes it for the register.
    let (mut session, line) = (Session::default(), "v_mov_b32 v0, V1");
    let results = [line.to_owned(), format!("V1 = 5\n{line}"), line.to_owned()].map(|text| {
        let link = Link { target: "gfx900".to_owned(), text, ..Link::default() };
        let [Response::Built(view), _] = shown(&mut session, &link) else { panic!("no build") };
        hex::encode(view.assembly.code)
    });
    assert_eq!(results, ["0103007e", "8502007e", "0103007e"]);
}
