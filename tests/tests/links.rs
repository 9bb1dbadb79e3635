use opscope::playground::Session;
use opscope_model::compile::{CompileTarget, Machine};
use opscope_model::link::{Link, LinkError};
use opscope_model::playground::{Request, Response};
use opscope_model::{Language, Reading};
use opscope_tests::repository;

#[test]
fn saved_links_give_the_bytes_that_they_always_gave() {
    let saved = std::fs::read_to_string(repository().join("tests/links.tsv")).unwrap();
    for (bytes, fragment) in
        saved.lines().filter(|line| !line.starts_with('#')).map(|line| line.split_once('\t').unwrap())
    {
        let link = Link::from_fragment(fragment).unwrap();
        let Response::Built(view) = Session::default().answer(Request::Build(Box::new(link))) else {
            panic!("{fragment}")
        };
        assert_eq!(
            (hex::encode(&view.assembly.code).as_str(), view.assembly.has_errors()),
            (bytes, false),
            "{fragment}"
        );
    }
}

#[test]
fn any_state_survives_a_link() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut text = |most| {
            (0..random.usize(..most))
                .map(|_| random.choice("a+&=%#\0\n é𝄞".chars().collect::<Vec<_>>()).unwrap())
                .collect::<String>()
        };
        let mut link =
            Link { target: "gfx900:xnack+".to_owned(), text: text(200), kernel: Some(text(9)), ..Link::default() };
        let names = [text(9), text(9)];
        let file = (text(9), text(99).into_bytes());
        link.files.extend(random.bool().then_some(file));
        link.language = random.choice(Language::ALL);
        link.no_reuse = random.bool();
        if link.language.is_some_and(Language::is_kernel) {
            let settings = &mut link.compile;
            settings.set_input(names[0].clone(), format!("1{}", names[1]));
            (settings.stage, settings.across) = (Some(names[1].clone()), Some(names[0].clone()));
            (settings.target, settings.machine) =
                (*random.choice(CompileTarget::ALL).unwrap(), *random.choice(Machine::ALL).unwrap());
            (settings.line, settings.count) = (Some(random.usize(..99)), Some(random.u32(..)));
            (settings.thread, settings.step) = (random.u32(..3), random.usize(..3));
        }
        link.reading = random.choice([Reading::Auto, Reading::Words]).unwrap();
        (link.selection, link.window.base, link.compact) = (Some(random.u64(..)), random.u64(..), random.bool());
        assert_eq!(Link::from_fragment(&link.to_fragment()), Ok(link));
    }
}

#[test]
fn a_packed_link_that_is_cut_anywhere_is_damaged() {
    let fragment =
        Link { target: "sm_52".to_owned(), text: "MOV R0, R1;\n".repeat(50), ..Link::default() }.to_fragment();
    for length in 0..fragment.len() {
        assert!(Link::from_fragment(&fragment[..length]).is_err(), "{}", &fragment[..length]);
    }
    assert_eq!(Link::from_fragment("v=2&arch=sm_52&src="), Err(LinkError::Version("2".to_owned())));
}
