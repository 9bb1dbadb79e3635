//! Random instructions, given both to opscope and to iga64.

use fastrand::Rng;
use opscope::{AssembleOptions, FieldInfo, Target};
use opscope_tests::{assemble, corpus, disassemble, flip_bits, target, vendor_spelling};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::{Command, Output};

const OPCODE_BITS: u8 = 0x7f;
/// Bit 29, in the fourth byte.
const COMPACTED: u8 = 0x20;

fn gen9() -> Target {
    target("gen9")
}

/// Runs iga64 on a file, and gives what it wrote to its output file too.
fn iga(arguments: &[&str], input: &[u8]) -> (Output, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let (from, to) = (folder.path().join("in"), folder.path().join("out"));
    fs::write(&from, input).unwrap();
    let run = Command::new("iga64").arg("-p=9").args(arguments).arg(from).arg("-o").arg(&to).output().unwrap();
    (run, fs::read(to).unwrap_or_default())
}

fn iga_assemble(source: &str, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let (run, code) = iga(&[&["-a", "-Wnone"], arguments].concat(), format!("{source}\n").as_bytes());
    if run.status.success() { Ok(code) } else { Err(String::from_utf8_lossy(&run.stderr).into_owned()) }
}

/// iga64's text for each instruction, or `None` where it finds an error.
fn iga_decode(instructions: &[Vec<u8>]) -> Vec<Option<String>> {
    let (run, listing) = iga(&["-d", "-n", "-Xprint-pc", "--output-on-fail"], &instructions.concat());
    let hex = |digits: &str| usize::from_str_radix(digits, 16).ok();
    let errors = String::from_utf8_lossy(&run.stderr);
    let faulty: BTreeSet<usize> =
        errors.lines().filter_map(|line| hex(line.strip_prefix("byte offset 0x")?.split_once(": error")?.0)).collect();
    let read = |line: &str| {
        let (address, text) = line.strip_prefix("/* [")?.split_once("]  */")?;
        Some((!faulty.contains(&hex(address)?)).then(|| vendor_spelling(text.split("//").next().unwrap())))
    };
    let texts: Vec<_> = String::from_utf8_lossy(&listing).lines().filter_map(read).collect();
    assert_eq!(texts.len(), instructions.len(), "{errors:.500}");
    texts
}

#[track_caller]
fn assert_none(faults: &[String], tried: usize) {
    println!("{} of {tried} differ", faults.len());
    assert!(faults.is_empty(), "{} of {tried} differ:\n{}", faults.len(), faults[..faults.len().min(40)].join("\n"));
}

fn samples() -> Vec<Vec<u8>> {
    let (_, vectors) = corpus().into_iter().find(|(target, _)| target.name() == "gen9").unwrap();
    vectors.into_iter().map(|vector| vector.bytes).collect()
}

/// Real instructions with flipped bits, other immediates or other opcodes, and compacted ones of any rows.
fn random_instructions(count: usize, random: &mut Rng) -> Vec<Vec<u8>> {
    let samples = samples();
    let mut one = || {
        let (mut bytes, other) = (random.choice(&samples).unwrap().clone(), random.choice(&samples).unwrap());
        match random.u8(..8) {
            0 | 1 => bytes = [&[other[0] & OPCODE_BITS][..], &random.u64(..).to_le_bytes()[1..]].concat(),
            2 => bytes[0] = other[0],
            3 => bytes.iter_mut().skip(12).for_each(|byte| *byte = random.u8(..)),
            _ => flip_bits(&mut bytes, 5, random),
        }
        bytes[3] = bytes[3] & !COMPACTED | if bytes.len() == 8 { COMPACTED } else { 0 };
        bytes
    };
    (0..count).map(|_| one()).collect()
}

fn is_in_iga_syntax(text: &str) -> bool {
    !text.starts_with(".inst") && !["Align16", ".x)", ".y)", ".z)", ".w)"].iter().any(|own| text.contains(own))
}

/// iga64 refuses a numeric target outside its input.
fn has_target(bytes: &[u8]) -> bool {
    let is_branch = (0x20..0x30).contains(&(bytes[0] & OPCODE_BITS));
    is_branch && gen9().explain_bytes(bytes).unwrap().fields.iter().any(|field| field.name == "JIP")
}

/// Random lines that say all there is to say of their bytes.
fn random_lines(count: usize, random: &mut Rng) -> Vec<String> {
    let instructions = random_instructions(count, random).into_iter().filter(|bytes| !has_target(bytes));
    let texts = instructions.map(|bytes| vendor_spelling(&gen9().decode(&bytes).unwrap()));
    texts.filter(|text| is_in_iga_syntax(text) && gen9().encode(text).is_ok() && !is_misassembled(text)).collect()
}

/// Whether the line names one of `mme1` to `mme7`, which makes it Align16 whatever its regions say.
fn is_converted(text: &str) -> bool {
    (1..=7).any(|number| text.contains(&format!("mme{number}.")))
}

/// The lines for which iga64's bytes mean something else than the text, as `docs/gen9.md` lists them.
fn is_misassembled(text: &str) -> bool {
    let operands: Vec<&str> = text.split(' ').skip_while(|word| !word.contains('|')).skip(1).collect();
    let is_typed_indirect = |operand: &&str| operand.contains("]:") || operand.contains(">:");
    match (text.contains("send"), text.contains("sends")) {
        (true, _) if !operands[0].starts_with("null") && !operands[0].starts_with('r') => true,
        (true, false) => operands[..2].iter().any(is_typed_indirect),
        _ => is_converted(text) && ["mme0.", "r[", "wait", "ret ", "call"].iter().any(|other| text.contains(other)),
    }
}

#[test]
#[ignore = "needs iga64"]
fn random_bits_read_as_iga64_reads_them() {
    let instructions = random_instructions(12_000, &mut Rng::with_seed(1));
    let (mut faults, mut tally) = (Vec::new(), BTreeMap::<&str, usize>::new());
    for (bytes, theirs) in instructions.iter().zip(iga_decode(&instructions)) {
        let ours = gen9().decode(bytes).unwrap();
        let verdict = match &theirs {
            _ if gen9().encode(&ours).as_ref() != Ok(bytes) => None,
            Some(theirs) if *theirs == vendor_spelling(&ours) => Some("the same text"),
            None if !is_in_iga_syntax(&ours) => Some("no text of iga64's in either"),
            None if ours.contains("xor(0x") => Some("refused by iga64 for bits that opscope shows in xor"),
            Some(theirs) if !is_in_iga_syntax(&ours) || ours.contains("xor(0x") => {
                (iga_assemble(theirs, &[]).as_ref() != Ok(bytes)).then_some("iga64's text does not give the bytes back")
            }
            _ => None,
        };
        match verdict {
            Some(verdict) => *tally.entry(verdict).or_default() += 1,
            None => faults.push(format!("{}: {ours}, but iga64 has {theirs:?}", hex::encode(bytes))),
        }
    }
    println!("{tally:#?}");
    assert_none(&faults, instructions.len());
    assert!(tally["the same text"] > instructions.len() / 2);
}

#[test]
#[ignore = "needs iga64"]
fn every_row_of_every_compaction_table_reads_as_in_iga64() {
    let word = |text: &str| u64::from_le_bytes(gen9().encode(text).unwrap().try_into().unwrap());
    // Register 0 is null where a row makes it an architecture register.
    let basic = [
        word("add (8|M0) r0:f r0<8;8,1>:f r3<8;8,1>:f {Compacted}"),
        word("add (8|M0) r0.xyzw:f r0<4>.xyzw:f r3<4>.xyzw:f {Align16,Compacted}"),
    ];
    let starts = [basic, basic.map(|add| add & !u64::from(OPCODE_BITS) | 1)].concat();
    let ternary = [word("mad (8|M0) r1:f r2:f r3:f r4:f {Compacted}")];
    let tables = [8, 13, 18, 30, 35]
        .map(|low| (&starts[..], low, 32))
        .into_iter()
        .chain([8, 10].map(|low| (&ternary[..], low, 4)));
    let (mut faults, mut tried) = (Vec::new(), 0);
    for (starts, low, rows) in tables {
        for row in 0..rows {
            let with_row = |start: &u64| (start & !((rows - 1) << low) | row << low).to_le_bytes().to_vec();
            // A mov would pass whatever the row of a second source says.
            let instructions =
                Vec::from_iter(starts.iter().filter(|start| low != 35 || *start & 0x7f != 1).map(with_row));
            let ours = instructions.iter().map(|bytes| Some(vendor_spelling(&gen9().decode(bytes).unwrap())));
            if !ours.zip(iga_decode(&instructions)).any(|(ours, theirs)| ours == theirs) {
                faults.push(format!("row {row} of the index at bit {low}"));
            }
            tried += 1;
        }
    }
    assert_none(&faults, tried);
}

/// Compares the bytes of each line. `ours` assembles one.
fn compare_lines(lines: &[String], arguments: &[&str], ours: impl Fn(&str) -> Vec<u8>) {
    let mut faults = Vec::new();
    for batch in lines.chunks(200) {
        let expected: Vec<Vec<u8>> = batch.iter().map(|line| ours(line)).collect();
        if iga_assemble(&batch.join("\n"), arguments) != Ok(expected.concat()) {
            let theirs = batch.iter().zip(expected).map(|(line, ours)| (line, ours, iga_assemble(line, arguments)));
            let differing = theirs.filter(|(_, ours, theirs)| theirs.as_ref() != Ok(ours));
            faults.extend(differing.map(|(line, ours, theirs)| {
                format!("{line}: {}, but iga64 has {:.100?}", hex::encode(ours), theirs.map(hex::encode))
            }));
        }
    }
    assert_none(&faults, lines.len());
}

#[test]
#[ignore = "needs iga64"]
fn random_text_assembles_as_in_iga64() {
    compare_lines(&random_lines(30_000, &mut Rng::with_seed(2)), &[], |line| assemble(gen9(), line));
}

fn compacting() -> AssembleOptions<'static> {
    let mut options = AssembleOptions::default();
    options.compact = true;
    options
}

#[test]
#[ignore = "needs iga64"]
fn the_compact_option_compacts_what_iga64_does() {
    let unmarked = |line: &String| line.replace(",Compacted", "").replace("Compacted,", "").replace("Compacted", "");
    // iga64 compacts an offset such as M4 by dropping it, which changes the channels.
    let has_whole_quarter = |line: &String| !["|M4)", "|M12)", "|M20)", "|M28)"].iter().any(|odd| line.contains(odd));
    let lines =
        Vec::from_iter(random_lines(20_000, &mut Rng::with_seed(3)).iter().map(unmarked).filter(has_whole_quarter));
    compare_lines(&lines, &["-Xautocompact"], |line| gen9().assemble(line, &compacting()).code);
}

/// Leaves out regions, subregisters and offsets, and swaps in other spellings.
fn shortened(line: &str, random: &mut Rng) -> String {
    const SWAPS: [(&str, &str); 14] = [
        ("|M0)", ")"),
        (".0<", "<"),
        (".0:", ":"),
        ("f0.0)", "f0)"),
        (")f1.0", ")f1"),
        ("(eq)", "(ze)"),
        ("(ne)", "(nz)"),
        ("(lt)", "(l)"),
        (":ud", ":u32"),
        (":hf", ":f16"),
        (",-", "-"),
        ("~r", "-r"),
        (".nomme", ".noacc"),
        (" mme0.", " acc2."),
    ];
    let word = |word: &str| {
        let mut word = format!(" {word}");
        if let (Some(start), Some(end), true) = (word.find('<'), word.find('>'), random.bool()) {
            word.replace_range(start..=end, "");
        }
        // The `.0` of a float must stay.
        let is_register = word.trim_start_matches([' ', '-']).starts_with(|c: char| !c.is_ascii_digit());
        SWAPS
            .iter()
            .filter(|_| is_register && random.bool())
            .fold(word, |word, (long, short)| word.replace(long, short))
    };
    line.split(' ').map(word).collect::<String>().trim().replace("Compacted", "NoCompact")
}

#[test]
#[ignore = "needs iga64"]
fn short_spellings_mean_what_they_mean_to_iga64() {
    let mut random = Rng::with_seed(4);
    let lines = Vec::from_iter(
        random_lines(20_000, &mut random)
            .iter()
            .filter(|line| !is_converted(line))
            .map(|line| shortened(line, &mut random)),
    );
    compare_lines(&lines, &[], |line| assemble(gen9(), line));
}

/// Changes one number, type or operand, which often breaks a rule of the encoding.
fn altered(line: &str, other: &str, random: &mut Rng) -> String {
    const TYPES: [&str; 14] = ["ub", "b", "uw", "w", "ud", "d", "uq", "q", "hf", "f", "df", "uv", "v", "vf"];
    let mut words: Vec<String> = line.split(' ').map(str::to_owned).collect();
    let word = random.choice(&mut words).unwrap();
    let digits = Vec::from_iter(word.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at));
    match (random.u8(..3), word.rfind(':'), random.choice(digits)) {
        (0, Some(colon), _) => word.replace_range(colon + 1.., random.choice(TYPES).unwrap()),
        (1, _, Some(at)) => word.replace_range(at..=at, &random.u8(..34).to_string()),
        _ => *word = random.choice(Vec::from_iter(other.split(' '))).unwrap().to_owned(),
    }
    words.join(" ")
}

#[test]
#[ignore = "needs iga64"]
fn altered_text_that_opscope_takes_is_taken_alike_by_iga64() {
    let mut random = Rng::with_seed(8);
    let lines = random_lines(30_000, &mut random);
    let mut lines = Vec::from_iter(lines.windows(2).map(|pair| altered(&pair[0], &pair[1], &mut random)));
    let count = lines.len();
    lines.retain(|line| {
        gen9().encode(line).is_ok_and(|bytes| !has_target(&bytes) && is_in_iga_syntax(line) && !is_misassembled(line))
    });
    assert!((count / 10..count * 9 / 10).contains(&lines.len()));
    compare_lines(&lines, &[], |line| assemble(gen9(), line));
}

#[test]
#[ignore = "needs iga64"]
fn branches_across_mixed_sizes_land_where_iga64_puts_them() {
    const ONE_TARGET: [&str; 7] = [
        "(W) jmpi",
        "endif (8|M0)",
        "(f0.0) while (16|M0)",
        "join (8|M0)",
        "brd (8|M0)",
        "call (8|M0) r5.0",
        "calla (8|M0) r5.0",
    ];
    const TWO_TARGETS: [&str; 7] = [
        "(f1.0) if (8|M0)",
        "else (8|M0)",
        "break (8|M0)",
        "cont (8|M0)",
        "halt (8|M0)",
        "goto.b (8|M0)",
        "brc (8|M0)",
    ];
    let mut random = Rng::with_seed(5);
    let mut source = String::new();
    for (index, line) in random_lines(2000, &mut random).iter().take(500).enumerate() {
        let [first, second] = [(); 2].map(|()| random.usize(..=500));
        let branch = match random.bool() {
            true => format!("{} block{first}", random.choice(ONE_TARGET).unwrap()),
            false => format!("{} block{first} block{second}", random.choice(TWO_TARGETS).unwrap()),
        };
        source += &format!("block{index}:\n{line}\n{branch}\n");
    }
    source += "block500:\n";
    let code = assemble(gen9(), &source);
    assert!(iga_assemble(&source, &[]).unwrap() == code);
    assert!(iga_assemble(&source, &["-Xautocompact"]).unwrap() == gen9().assemble(&source, &compacting()).code);
    assert!(iga_assemble(&disassemble(gen9(), &code), &[]).unwrap() == code);

    let listing = String::from_utf8(iga(&["-d", "-Xprint-bits", "-Xprint-pc"], &code).1).unwrap();
    assert!(assemble(gen9(), &listing) == code);
    assert!(assemble(gen9(), &gen9().disassemble_text(&listing, &Default::default()).unwrap().source) == code);
}

#[test]
#[ignore = "needs iga64"]
fn warnings_fall_on_the_lines_that_iga64_warns_of() {
    let mut lines = random_lines(6000, &mut Rng::with_seed(6));
    // iga64 holds the register that a branch reads once to the rules for a source that every channel reads.
    lines.retain(|line| {
        !is_converted(line) && !["call", "ret ", "brc", "brd"].iter().any(|branch| line.contains(branch))
    });
    let source = lines.join("\n") + "\n";
    let theirs = |option: &str| {
        let errors = String::from_utf8(iga(&["-a", option], source.as_bytes()).0.stderr).unwrap();
        let number = |line: &str| line.strip_prefix("line ")?.split_once('.')?.0.parse().ok();
        errors.lines().filter(|line| !line.contains("implicit")).filter_map(number).collect::<BTreeSet<usize>>()
    };
    let diagnostics = gen9().assemble(&source, &AssembleOptions::default()).diagnostics;
    let ours: BTreeMap<usize, &str> =
        diagnostics.iter().map(|each| (each.place.as_ref().unwrap().line, each.message.as_str())).collect();
    let (by_default, with_types) = (theirs("-Wdefault"), theirs("-Wall"));
    assert!(by_default.len() > lines.len() / 10);
    let missed =
        by_default.iter().filter(|line| !ours.contains_key(line)).map(|line| format!("missed: {}", lines[line - 1]));
    let extra = ours
        .iter()
        .filter(|(line, _)| !with_types.contains(line))
        .map(|(line, why)| format!("{}: {why}", lines[line - 1]));
    assert_none(&Vec::from_iter(missed.chain(extra)), lines.len());
}

/// A field in iga64's breakdown: its bits in the descriptor, its name, its value and what that means.
type ListedField = ([u32; 2], String, u64, String);

fn descriptor_fields(extended: u32, descriptor: u32) -> Option<Vec<ListedField>> {
    let arguments = ["-p=9".to_owned(), "-Xdsd".to_owned(), format!("{extended:#x}"), format!("{descriptor:#x}")];
    let run = Command::new("iga64").args(arguments).output().unwrap();
    let report = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    let field = |line: &str| {
        let (range, rest) = line.trim().strip_prefix("Desc[")?.split_once(']')?;
        let (high, low) = range.split_once(':').unwrap_or((range, range));
        let (name, rest) = rest.split_once(" 0x")?;
        let (value, meaning) = rest.split_once(' ').unwrap_or((rest, ""));
        let name = name.trim().split([':', '[']).next()?.to_owned();
        Some((
            [low.parse().ok()?, high.parse().ok()?],
            name,
            u64::from_str_radix(value, 16).ok()?,
            meaning.trim().to_lowercase(),
        ))
    };
    (run.status.success() && !report.to_lowercase().contains("error"))
        .then(|| report.lines().filter_map(field).collect())
}

#[test]
#[ignore = "needs iga64"]
fn descriptors_break_down_as_in_iga64() {
    let mut random = Rng::with_seed(7);
    let (mut faults, mut compared) = (Vec::new(), 0);
    for _ in 0..1500 {
        let unit = random.choice([2, 3, 5, 6, 9, 10, 10, 12, 12, 12]).unwrap();
        let surface = random.choice([0, 1, 7, 8, 0xfd, 0xfe, 0xff]).unwrap();
        let descriptor = random.u32(..1 << 31) & !0xff | surface;
        let Some(theirs) = descriptor_fields(unit, descriptor) else { continue };
        let bytes = gen9().encode(&format!("send (8|M0) r1 r2 {unit:#x} {descriptor:#x}")).unwrap();
        let ours: Vec<FieldInfo> = gen9()
            .explain_bytes(&bytes)
            .unwrap()
            .fields
            .into_iter()
            .find(|field| field.name == "Desc")
            .unwrap()
            .children;
        // iga64 also names messages that came after Gen9.
        if ours.iter().any(|field| field.meaning == "reserved" || field.meaning.ends_with(", SIMD4x2")) {
            continue;
        }
        compared += 1;
        for (range, name, value, meaning) in theirs {
            let found =
                ours.iter().find(|field| field.name != "other" && field.ranges.contains(&range.map(|bit| bit + 96)));
            let agrees = match (name.as_str(), found) {
                // A bit of a later GPU, and a type that iga64 lumps together with the message's options.
                ("PerCoarsePixelPSOutputs", None) => true,
                ("MessageType", None) => meaning.ends_with(&ours[3].meaning) && meaning.contains("scratch"),
                (_, None) => false,
                ("SIMD", Some(field)) => {
                    meaning.is_empty() || field.meaning.to_lowercase().starts_with(meaning.trim_end_matches(" high"))
                }
                ("MessageType" | "MessageTypeRC", Some(field)) => {
                    ["read", "write", "atomic", "a64"]
                        .iter()
                        .all(|word| meaning.contains(word) == field.meaning.contains(word))
                        && field.value == format!("{value:#x}")
                }
                (_, Some(field)) => field.value == format!("{value:#x}"),
            };
            if !agrees {
                faults.push(format!("{unit:#x} {descriptor:#x}: {name} {range:?} {meaning}"));
            }
        }
    }
    assert!(compared > 300);
    assert_none(&faults, compared);
}
