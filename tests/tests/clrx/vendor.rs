//! Random instructions against clrxasm and clrxdisasm.

use fastrand::Rng;
use opscope::Target;
use opscope_tests::{Vector, corpus, flip_bits};
use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Output};

const ROUNDS: usize = 4000;
/// Each instruction has this many bytes to itself. Its length goes in the last word.
const SLOT: usize = 16;

#[rustfmt::skip]
const OPERANDS: &[&str] = &[
    "v0", "v7", "v255", "v256", "v[2:3]", "v[3:4]", "v[4:6]", "v[8:11]", "v[8:12]", "v[9]", "off", "s0", "s5", "s101",
    "s103", "s[0:1]", "s[5:6]", "s[7:8]", "s[4:7]", "s[6:9]", "s[8:15]", "vcc", "vcc_lo", "vcc[1]", "exec", "exec_lo",
    "ttmp3", "ttmp12", "ttmp[4:5]", "ttmp[4:7]", "flat_scratch", "xnack_mask_lo", "tba", "scc", "vccz", "lds", "0", "1",
    "-1", "64", "65", "-16", "-17", "3+4*2", "010", "0x3c00", "0xffff", "0x10000", "0x3f800000", "0xffffffff",
    "0x100000000", "lit(2)", "0.5", "-4.0", "1.5", "-0.0", "0.15915494", "1e10", "1.0h", "1.0s", "1.5l", "-v1", "|v1|",
    "-|s2|", "abs(v[2:3])", "-v[4:5]", "sext(v1)", "sext(-abs(v1))",
];
#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "vop3", "sdwa", "dpp", "clamp", "clamp:0", "mul:2", "omod:3", "neg:1", "neg:[0,1]", "abs:1", "sext:1", "op_sel:1",
    "op_sel_hi:0", "dst_sel:w1", "dst_un:sext", "src0_sel:b2", "row_shl:3", "wave_ror:1", "bound_ctrl:0", "row_mask:3",
    "glc", "glc:0", "slc:5", "gds", "lds", "tfe", "nv", "offen", "idxen", "offset:12", "offset:0x10000", "offset1:3",
    "dmask:3", "d16", "unorm", "high", "done", "format:[uint]",
];

fn run(tool: &str, target: Target, flags: &[&str], input: &[u8]) -> (Output, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    let gpu = if target.name() == "gfx600" { "tahiti".to_owned() } else { target.name() };
    let output = Command::new(tool).args(flags).args(["-g", &gpu, "in"]).current_dir(&folder).output();
    (
        output.unwrap_or_else(|cause| panic!("{tool}: {cause}")),
        fs::read(folder.path().join("a.out")).unwrap_or_default(),
    )
}

/// clrxasm's bytes for each line, or its error. It writes nothing while any line has one.
fn clrxasm(target: Target, lines: &[String]) -> Vec<Result<Vec<u8>, String>> {
    // It gives the wrong line for this error.
    let misplaced = lines.iter().enumerate().filter(|(_, line)| line.starts_with("flat_") && line.contains(" lds"));
    let mut errors: BTreeMap<usize, String> = misplaced.map(|(index, _)| (index, "no LDS".to_owned())).collect();
    loop {
        let line = |(index, text): (usize, &String)| match errors.contains_key(&index) {
            true => "\n".to_owned(),
            false => format!(".org {0}; {text}; size = . - .Lfirst - {0}; .org {0} + 12; .int size\n", SLOT * index),
        };
        let source = ".Lfirst: ".to_owned() + &lines.iter().enumerate().map(line).collect::<String>();
        let (output, code) = run("clrxasm", target, &["-b", "rawcode"], source.as_bytes());
        if output.status.success() {
            let bytes = |index: usize| code[SLOT * index..][..code[SLOT * index + 12].into()].to_vec();
            return (0..lines.len()).map(|index| errors.remove(&index).map_or_else(|| Ok(bytes(index)), Err)).collect();
        }
        let (known, messages) = (errors.len(), String::from_utf8_lossy(&output.stderr));
        for (place, error) in messages.lines().filter_map(|line| line.strip_prefix("in:")?.split_once(" Error: ")) {
            errors.entry(place.split(':').next().unwrap().parse::<usize>().unwrap() - 1).or_insert(error.to_owned());
        }
        assert!(errors.len() > known, "{messages:.2000}");
    }
}

/// clrxdisasm's text for the start of each slot.
fn clrxdisasm(target: Target, slots: &[u8]) -> Vec<String> {
    let listing = String::from_utf8(run("clrxdisasm", target, &["-r", "-h"], slots).0.stdout).unwrap();
    let text = |line: &str| {
        let (address, rest) = line.strip_prefix("/*")?.split_once(':')?;
        let words: Vec<&str> = rest.split_once("*/")?.1.split_whitespace().collect();
        (usize::from_str_radix(address, 16).ok()? % SLOT == 0).then(|| words.join(" "))
    };
    listing.lines().filter_map(text).collect()
}

fn mutated(vector: &Vector, random: &mut Rng) -> String {
    let mut words: Vec<String> = vector.text.split(' ').map(str::to_owned).collect();
    let operands = words.iter().filter(|word| word.ends_with(',')).count() + 1;
    if words.len() > 1 && !["s_waitcnt", "msg", "hwreg"].iter().any(|name| vector.text.contains(name)) && random.bool()
    {
        let word = &mut words[random.usize(1..=operands)];
        *word = format!("{}{}", random.choice(OPERANDS).unwrap(), if word.ends_with(',') { "," } else { "" });
    }
    match random.u8(..6) {
        0 => words[0] += random.choice(["_e32", "_e64", "_sdwa", "_dpp"]).unwrap(),
        1 => words.truncate(operands + 1),
        2..5 => {
            words.truncate(operands + 1);
            words.push(random.choice(MODIFIERS).unwrap().to_string());
        }
        _ => {}
    }
    words.join(" ")
}

fn clrx_corpus() -> impl Iterator<Item = (Target, Vec<Vector>)> {
    corpus().into_iter().filter(|(target, _)| target.dialect() == "clrx")
}

#[derive(Default)]
struct Tally(BTreeMap<&'static str, usize>, Vec<String>);

impl Tally {
    fn note(&mut self, verdict: Result<&'static str, String>) {
        *self.0.entry(*verdict.as_ref().unwrap_or(&"differ")).or_default() += 1;
        self.1.extend(verdict.err());
    }

    fn finish(self) {
        println!("{:#?}", self.0);
        assert!(self.1.is_empty(), "{}", self.1.join("\n"));
        assert!(self.0["same"] > ROUNDS);
    }
}

/// Whether clrxasm is known to give bytes that do not say what the line says. `docs/clrx.md` lists the kinds.
fn is_lost_by_clrxasm(line: &str, error: &str) -> bool {
    let has = |parts: &[&str]| parts.iter().all(|part| line.contains(part));
    has(&["exp ", "compr", "off, v"])
        || (line.starts_with("flat_atomic") && error.contains("wide, and this operand takes 2"))
        || (has(&["_dpp"]) && error.contains("is not a vector register"))
        || error.contains("only one literal")
        || ["abs", "op_sel", "offset"].iter().any(|name| error.ends_with(&format!("found `{name}`")))
        || has(&["v_interp", "neg:"])
        || has(&["v_interp", "abs:"])
}

/// What clrxasm says of text that has one plain meaning, and that opscope takes.
#[rustfmt::skip]
const NEEDLESS_ERRORS: &[&str] = &[
    "Unorm is not set", "before bit value", "is illegal for VOP3B", "CLAMP in VOP3B", "encoding is illegal for this",
    "64-bit encoding specified", "vccImplRead", "Required 4 vector", "with DPP word", "Unknown operand", "only M0",
    "Mixing VOP3",
];

#[test]
#[ignore = "needs clrxasm"]
fn what_clrxasm_takes_gives_the_same_bytes() {
    let (mut random, mut tally) = (Rng::with_seed(1), Tally::default());
    for (target, vectors) in clrx_corpus() {
        let lines: Vec<String> = (0..ROUNDS).map(|_| mutated(random.choice(&vectors).unwrap(), &mut random)).collect();
        for (line, theirs) in lines.iter().zip(clrxasm(target, &lines)) {
            tally.note(match (target.encode(line), theirs) {
                (Ok(ours), Ok(theirs)) if ours == theirs => Ok("same"),
                (Err(_), Err(_)) => Ok("both refuse"),
                (Ok(_), Err(error)) if NEEDLESS_ERRORS.iter().any(|part| error.contains(part)) => {
                    Ok("only clrxasm refuses")
                }
                (Err(error), Ok(_)) if is_lost_by_clrxasm(line, &error.message) => Ok("lost by clrxasm"),
                (Ok(_), Ok(_)) if is_lost_by_clrxasm(line, "") => Ok("lost by clrxasm"),
                (ours, theirs) => {
                    let ours = ours.map(hex::encode).map_err(|error| error.message);
                    Err(format!("{} {line} :: {ours:?}, clrxasm {:?}", target.name(), theirs.map(hex::encode)))
                }
            });
        }
    }
    tally.finish();
}

#[test]
#[ignore = "needs clrxasm"]
fn text_that_clrxasm_confirms_is_clrxdisasms() {
    let (mut random, mut tally) = (Rng::with_seed(2), Tally::default());
    for (target, vectors) in clrx_corpus() {
        let mut slots = Vec::new();
        for _ in 0..ROUNDS {
            let mut bytes = random.choice(&vectors).unwrap().bytes.clone();
            flip_bits(&mut bytes, 5, &mut random);
            bytes.resize(8, 0);
            slots.extend(bytes.into_iter().chain([0, 0, 0x80, 0xbf].repeat(2)));
        }
        let texts = clrxdisasm(target, &slots);
        assert_eq!(texts.len(), ROUNDS);
        for ((slot, text), again) in slots.chunks(SLOT).zip(&texts).zip(clrxasm(target, &texts)) {
            tally.note(
                match again
                    .ok()
                    .filter(|bytes| slot.starts_with(bytes) && !text.starts_with(".int"))
                    .map(|bytes| target.decode(&bytes))
                {
                    None => Ok("not confirmed"),
                    Some(Ok(ours)) if ours == *text => Ok("same"),
                    Some(ours) => Err(format!("{} {text} :: {ours:?}", target.name())),
                },
            );
        }
    }
    tally.finish();
}
