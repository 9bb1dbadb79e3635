use crate::{build, lines, lines_of, messages, sample, texts};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

fn stall(line: &str) -> u32 {
    u32::from_str_radix(&line[9..10], 16).unwrap()
}

fn block(body: &str) -> String {
    format!("<SCHEDULE_BLOCK>\n{body}\n</SCHEDULE_BLOCK>\n")
}

#[test]
fn blocks_stall_no_longer_than_in_maxas() {
    for name in ["schedule_block", "xmad_macros"] {
        let assembly = build(&String::from_utf8(sample(&format!("{name}.sass"))).unwrap());
        assert_eq!(messages(&assembly, "hazard"), [""; 0]);
        let [ours, theirs] = [assembly.code, sample(&format!("{name}.bin"))].map(|code| {
            let lines = lines_of(&code);
            let mut texts: Vec<String> =
                lines.iter().map(|it| it.split_once(' ').unwrap().1.replace(".reuse", "")).collect();
            texts.sort();
            (texts, lines.iter().map(|line| stall(line)).sum::<u32>())
        });
        assert!(ours.0 == theirs.0 && ours.1 <= theirs.1, "{ours:#?} {theirs:#?}");
    }
}

/// What each register and word of memory ends up with, as a hash of how it was worked out.
fn run(texts: &[String]) -> BTreeMap<String, u64> {
    let mut state = BTreeMap::new();
    for text in texts {
        let mut words: Vec<&str> = text.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let value = |word: &str| state.get(word).copied().unwrap_or(word.bytes().map(u64::from).sum());
        if let Some(guard) = words[0].strip_prefix('@') {
            if (value(guard.trim_start_matches('!')) % 2 == 0) == guard.starts_with('!') {
                continue;
            }
            words.remove(0);
        }
        let sources: Vec<u64> = words[2..].iter().map(|word| value(word)).collect();
        state.insert(words[1].to_owned(), BuildHasherDefault::<DefaultHasher>::default().hash_one((words[0], sources)));
    }
    state
}

/// Lines in which only the first to need a slow result waits for it, and only some loads have a barrier.
fn random_lines(random: &mut fastrand::Rng) -> String {
    let (mut source, mut busy) = (String::new(), BTreeMap::new());
    for _ in 0..random.usize(2..30) {
        let [d, a, b] = [(); 3].map(|()| random.u8(..10));
        let (p, word, barrier) = (random.u8(..2), random.u8(1..4) * 4, random.u8(1..4));
        let guard = ["".to_owned(), format!("@P{p}"), format!("@!P{p}")][random.usize(..6).saturating_sub(3)].clone();
        let waits =
            [d, a, b].iter().filter_map(|it| busy.get(it)).fold(0, |mask, barrier: &u8| mask | 1 << (barrier - 1));
        busy.retain(|_, barrier| waits >> (*barrier - 1) & 1 == 0);
        let (rest, held) = match random.u8(..8) {
            0 => (format!("-:-:-:1 LDS R{a}, [0x10];\n--:-:{barrier}:-:1 LDS R{d}, [{word:#x}]"), vec![a, d]),
            1 => (format!("{barrier}:-:-:1 {guard} STS [{word:#x}], R{a}"), vec![a]),
            2 => (format!("-:{barrier}:-:1 {guard} MUFU.RCP R{d}, R{a}"), vec![a, d]),
            3 => (format!("-:-:-:1 ISETP.LT.AND P{p}, PT, R{a}, R{b}, PT"), vec![]),
            4 => (format!("-:-:-:1 {guard} SHL R{d}, R{a}, R{b}"), vec![]),
            _ => (format!("-:-:-:1 {guard} FMUL R{d}, R{a}, R{b}"), vec![]),
        };
        busy.extend(held.into_iter().map(|register| (register, barrier)));
        source += &format!("{waits:02x}:{rest};\n");
    }
    source
}

#[test]
fn random_blocks_keep_their_meaning_and_have_no_hazard() {
    let (mut random, mut reordered) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..150 {
        let body = random_lines(&mut random);
        let cut = body.match_indices('\n').nth(random.usize(..20)).map_or(body.len(), |(at, _)| at);
        let source = format!("top:\n{}{}3f:-:-:-:5 @P5 BRA top;", block(&body[..cut]), block(&body[cut..]));
        assert_eq!(messages(&build(&source), "hazard"), [""; 0], "{source}\n{:#?}", lines(&source));
        let (written, mut scheduled) = (texts(&body), texts(&source));
        scheduled.pop();
        assert_eq!(run(&scheduled), run(&written), "{source}");
        reordered += usize::from(scheduled != written);
    }
    assert!(reordered > 100);
}

#[test]
fn what_must_stay_in_order_does() {
    // Without a reason to wait, the last line would fill the stall after the first.
    let passes = |middle: &str, last: &str| {
        let texts = texts(&block(&format!("MOV R0, 1;\n{middle};\n{last}")));
        texts[2] == middle.trim_start_matches("<ORDERED>\n")
    };
    assert!(passes("STS [R4], R0", "LDS R1, [R4+0x4];") && passes("STS [R4], R0", "LDG R1, [R4];"));
    assert!(!passes("STS [R4], R0", "LDS R1, [R4];") && !passes("STS [R4], R0", "LDS R1, [R5+0x4];"));
    assert!(!passes("STS.64 [R4], R0", "LDS R2, [R4+0x4];") && !passes("STG [R4], R0", "LD R1, [R5];"));
    assert!(passes("MOV R1, R0", "MOV R2, 0x1;") && !passes("MOV R1, R0", "MOV R1, 0x1;"));
    assert!(!passes("<ORDERED>\nMOV R1, R0", "MOV R2, 0x1;\n</ORDERED>"));
    assert!(!passes("STS [R4], R0", "BAR.SYNC 0x0;") && !passes("MOV R1, R0", "@P0 EXIT;"));
}

#[test]
fn stalls_follow_the_units() {
    let stalls = |body: &str, after: &str| {
        let body: String = body.lines().map(|line| format!("--:-:-:-:1 {line}\n")).collect();
        let source = block(&format!("<ORDERED>\n{body}</ORDERED>")) + after;
        lines(&source).iter().map(|line| stall(line)).collect::<Vec<_>>()
    };
    assert_eq!(stalls("SHL R0, R1, 1;\nSHL R2, R1, 2;\nLDS R3, [R1];\nLDS R4, [R0];", ""), [2, 0, 2, 1]);
    assert_eq!(stalls("MOV R0, c[0x0][0x8];\nLDC R1, c[0x0][R2];", ""), [1, 1]);
    assert_eq!(stalls("ISETP.LT.AND P0, PT, R0, R1, PT;", "--:-:-:-:3 NOP;\n--:-:-:-:5 @P0 EXIT;"), [10, 3, 5]);
    assert_eq!(
        lines(&block("--:-:-:-:9 MOV R0, 1; // FORCE\n--:-:-:-:9 MOV R0, 2;")).concat(),
        "--:-:-:Y:9 MOV R0, 0x1--:-:-:-:1 MOV R0, 0x2"
    );
}
