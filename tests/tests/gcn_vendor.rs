//! GCN against llvm-mc and ld.lld.

use fastrand::Rng;
use opscope::AssembleOptions;
use opscope_tests::{Vector, corpus, entries, flip_bits, target};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

#[rustfmt::skip]
const OPERANDS: &[&str] = &[
    "v0", "v7", "v255", "v256", "v[2:3]", "v[3:4]", "v[255:256]", "v[4:6]", "v[8:11]", "v[8:12]", "v[9]", "off",
    "s0", "s5", "s101", "s103", "s104", "s[0:1]", "s[4:5]", "s[5:6]", "s[4:7]", "s[6:9]", "s[8:15]", "[s2,s3]",
    "vcc", "vcc_lo", "vcc_hi", "exec", "exec_lo", "m0", "ttmp3", "ttmp12", "ttmp[4:5]", "ttmp[4:7]", "flat_scratch",
    "flat_scratch_hi", "xnack_mask_lo", "tba", "tma_lo", "src_scc", "vccz", "src_shared_base", "lds_direct",
    "0", "1", "-1", "64", "65", "-16", "-17", "3+4*2", "010", "0x3c00", "0xffff", "0x10000", "0x3f800000", "0x3ff00000",
    "0xffffffff", "0x100000000", "0x3ff0000000000000", "0.5", "-4.0", "1.5", "-0.0", "0.15915494", "1e10", "1e-10",
    "-v1", "|v1|", "-|s2|", "abs(v[2:3])", "neg(v3)", "-v[4:5]", "neg(1)", "neg(2.0)", "abs(-0.5)", "-|1.5|", "sext(v1)",
];

fn run(tool: &str, arguments: &[&str], folder: &Path) -> Output {
    Command::new(tool).args(arguments).current_dir(folder).output().unwrap_or_else(|cause| panic!("{tool}: {cause}"))
}

/// llvm-mc's bytes for each line, or its error.
fn llvm_encode(device: &str, lines: &[String]) -> Vec<Result<Vec<u8>, String>> {
    let folder = tempfile::tempdir().unwrap();
    let source: String = lines.iter().enumerate().map(|(index, line)| format!("{line}\n.long {index}\n")).collect();
    fs::write(folder.path().join("in.s"), source).unwrap();
    let output =
        run("llvm-mc-22", &["-triple=amdgcn", &format!("-mcpu={device}"), "-show-encoding", "in.s"], folder.path());
    let (mut results, mut last) = (vec![Err(String::new()); lines.len()], None);
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        if let Some((_, list)) = line.split_once("; encoding: [") {
            // `A` marks a byte that waits for a symbol, and none is defined here.
            let bytes = hex::decode(list.replace("0x", "").replace([',', ']'], ""));
            last = Some(bytes.ok().filter(|_| !list.contains('A')).ok_or("an undefined symbol".to_owned()));
        } else if let (Some(index), Some(result)) = (line.strip_prefix("\t.long\t"), last.clone()) {
            (results[index.parse::<usize>().unwrap()], last) = (result, None);
        }
    }
    for line in String::from_utf8(output.stderr).unwrap().lines() {
        if let Some((place, error)) = line.strip_prefix("in.s:").and_then(|line| line.split_once(": error: ")) {
            results[place.split(':').next().unwrap().parse::<usize>().unwrap() / 2] = Err(error.to_owned());
        }
    }
    results
}

/// A vector's text with other operands, and perhaps with another suffix or without a modifier.
fn mutated(vector: &Vector, random: &mut Rng) -> String {
    let mut words: Vec<String> = vector.text.split(' ').map(str::to_owned).collect();
    let operands = words.iter().filter(|word| word.ends_with(',')).count() + 1;
    if words.len() > 1
        && !vector.text.contains("s_waitcnt")
        && !vector.text.contains("msg")
        && !vector.text.contains("hwreg")
    {
        for _ in 0..random.usize(1..=2) {
            let word = &mut words[random.usize(1..=operands) + usize::from(vector.text.starts_with("exp"))];
            *word = format!("{}{}", random.choice(OPERANDS).unwrap(), if word.ends_with(',') { "," } else { "" });
        }
    }
    if random.bool() {
        words[0] = words[0].replace("_e32", "").replace("_e64", "").replace("_sdwa", "").replace("_dpp", "");
    }
    if words.len() > operands + 2 && random.bool() {
        words.remove(random.usize(operands + 2..words.len()));
    }
    words.join(" ")
}

/// Whether llvm-mc is known to give bytes that do not say what the line says. `docs/gcn.md` lists the kinds.
fn is_cut_by_llvm(line: &str, error: &str) -> bool {
    let names_status = |text: &str| ["src_scc", "vccz", "src_shared_base"].iter().any(|name| text.contains(name));
    let is_sdwa = line.contains("_sel:");
    let in_seven_bits = (names_status(error) && error.contains("is not allowed in this operand"))
        || (line.contains("_co_u32") && line.split(' ').nth(2).is_some_and(names_status))
        || (is_sdwa && line.starts_with("v_cmp") && line.split(' ').nth(1).is_some_and(names_status));
    let is_count = line.starts_with("s_")
        && (!line.contains(',') || ["atc_probe", "branch", "s_call"].iter().any(|name| line.contains(name)));
    let has_no_room = error.contains("literal") || error.contains("is not a vector register");
    in_seven_bits
        || (is_count && (error.contains("does not fit") || error.contains("whole number")))
        || (has_no_room && line.contains("lit("))
        || (is_sdwa && line.contains("0xffff") && line.contains("16"))
}

/// llvm-mc takes every inline float as a 16-bit integer source of SDWA but this one.
fn is_refused_by_slip(line: &str) -> bool {
    line.contains("_sel:")
        && line.contains("0.15915494")
        && ["_i16", "_u16", "_b16", "ldexp"].iter().any(|kind| line.contains(kind))
}

fn gcn_corpus() -> impl Iterator<Item = (opscope::Target, Vec<Vector>)> {
    corpus().into_iter().filter(|(target, _)| target.dialect() == "llvm")
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn random_operands_give_the_same_bytes_and_the_same_refusals() {
    let (mut random, mut faults, mut tally) = (Rng::with_seed(1), Vec::new(), BTreeMap::new());
    for (target, vectors) in gcn_corpus() {
        let lines: Vec<String> = (0..20_000).map(|_| mutated(random.choice(&vectors).unwrap(), &mut random)).collect();
        for (line, theirs) in lines.iter().zip(llvm_encode(&target.name(), &lines)) {
            let verdict = match (target.encode(line), theirs) {
                (Ok(ours), Ok(theirs)) if ours == theirs => "same bytes",
                (Err(_), Err(_)) => "both refuse",
                (Err(error), Ok(_)) if is_cut_by_llvm(line, &error.message) => "cut by llvm-mc",
                (Ok(_), Err(_)) if is_refused_by_slip(line) => "1/2π in SDWA",
                (ours, theirs) => {
                    let ours = ours.map(hex::encode).map_err(|error| error.message);
                    faults.push(format!("{} {line}: {ours:?}, llvm-mc {:?}", target.name(), theirs.map(hex::encode)));
                    "differ"
                }
            };
            *tally.entry(verdict).or_insert(0) += 1;
        }
    }
    println!("{tally:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(tally["same bytes"] > 5000 && tally["both refuse"] > 5000);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn llvm_mc_assembles_the_text_of_damaged_instructions_to_the_same_bytes() {
    let (mut random, mut faults, mut count) = (Rng::with_seed(2), Vec::new(), 0);
    for (target, vectors) in gcn_corpus() {
        let damaged = (0..12_000).filter_map(|_| {
            let mut bytes = random.choice(&vectors).unwrap().bytes.clone();
            flip_bits(&mut bytes, 5, &mut random);
            let text = target.decode(&bytes).ok().filter(|text| !text.starts_with(".long"))?;
            Some(opscope_tests::vendor_spelling(&text))
        });
        let lines: Vec<String> = damaged.collect();
        count += lines.len();
        for (line, theirs) in lines.iter().zip(llvm_encode(&target.name(), &lines)) {
            // llvm-mc prints this literal as a float, but reads a float there as zero.
            let is_misread = line.starts_with("s_setreg_imm32") && line.contains('.');
            if theirs.as_ref().ok() != Some(&target.encode(line).unwrap()) && !is_misread && !is_refused_by_slip(line) {
                faults.push(format!("{} {line}: llvm-mc {:?}", target.name(), theirs.map(hex::encode)));
            }
        }
    }
    println!("{count} lines");
    assert!(faults.is_empty() && count > 20_000, "{}", faults.join("\n"));
}

/// What llvm-readelf shows of a code object, but for who made it.
fn reading(file: &str, folder: &Path) -> Vec<String> {
    let dumps = ["-x.text", "-x.rodata", "-x.data", "-x.note", "-x.hash", "-x.gnu.hash"];
    let output = run("llvm-readelf-22", &[&["-hlsrdnW", file], &dumps[..]].concat(), folder);
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter(|line| !line.contains("Start of section headers")).map(str::to_owned).collect()
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn code_objects_equal_those_of_llvm_mc_and_lld() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut sources =
        vec![("gfx900", fs::read_to_string(opscope_tests::repository().join("static/examples/gcn/saxpy.s")).unwrap())];
    for kernel in entries("tests/gcn") {
        for device in
            ["gfx600", "gfx701", "gfx802", "gfx810", "gfx902:xnack-", "gfx906:sramecc+:xnack+", "gfx9-generic"]
        {
            let flags = [
                "--target=amdgcn-amd-amdhsa",
                &format!("-mcpu={device}"),
                "-cl-std=CL2.0",
                "-nogpulib",
                "-O2",
                "-S",
                "-o-",
            ];
            let output = run("clang-22", &[&flags[..], &[kernel.to_str().unwrap()]].concat(), folder);
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            sources.push((device, String::from_utf8(output.stdout).unwrap()));
        }
    }
    for (name, source) in sources {
        let mut parts = name.split(':');
        let device = format!("-mcpu={}", parts.next().unwrap());
        let features: Vec<String> =
            parts.map(|part| format!("{1}{0}", &part[..part.len() - 1], &part[part.len() - 1..])).collect();
        fs::write(folder.join("k.s"), &source).unwrap();
        let flags = [
            "-triple=amdgcn-amd-amdhsa",
            &device,
            &format!("-mattr={}", features.join(",")),
            "-filetype=obj",
            "k.s",
            "-o",
            "k.o",
        ];
        assert_eq!(String::from_utf8_lossy(&run("llvm-mc-22", &flags, folder).stderr), "", "{name}");
        assert!(run("ld.lld-22", &["-shared", "k.o", "-o", "theirs"], folder).status.success());
        let theirs = reading("theirs", folder);

        let ours = |source: &str| {
            let mut options = AssembleOptions::default();
            options.format = Some("hsaco");
            let assembly = target(name).assemble(source, &options);
            assert_eq!(assembly.diagnostics, [], "{name}\n{source}");
            fs::write(folder.join("ours"), assembly.container.unwrap()).unwrap();
            reading("ours", folder)
        };
        let made = ours(&source);
        made.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{name}"));
        assert!(made.len() == theirs.len() && theirs.iter().any(|line| line.contains(".kd")));

        // A disassembly lists the symbols in another order, which their tables then have.
        for file in ["theirs", "k.o"] {
            let disassembly =
                target(name).disassemble(&fs::read(folder.join(file)).unwrap(), &Default::default()).unwrap();
            let (again, theirs) = (without_order(ours(&disassembly.source)), without_order(theirs.clone()));
            again.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{name} {file}"));
            assert_eq!(again.len(), theirs.len());
        }
    }
}

fn without_order(lines: Vec<String>) -> Vec<String> {
    let mut is_hash = false;
    let lines = lines.into_iter().filter(|line| {
        is_hash = if line.starts_with("Hex dump") { line.contains(".hash'") } else { is_hash };
        !is_hash
    });
    let unnumbered =
        |line: String| match line.split_once(": ").filter(|(number, _)| number.trim().parse::<u32>().is_ok()) {
            Some((_, symbol)) => symbol.to_owned(),
            None if line.contains("R_AMDGPU") => [&line[..16], &line[34..]].concat(),
            None => line,
        };
    let mut lines: Vec<String> = lines.map(unnumbered).collect();
    lines.sort();
    lines
}
