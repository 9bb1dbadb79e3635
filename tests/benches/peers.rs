//! Times the command beside each peer that is on `PATH`. `docs/performance.md` has the method.

use opscope::Target;
use opscope_tests::{repository, target};
use std::fs::{self, File};
use std::process::{Command, Stdio};
use wait4::Wait4;

const INSTRUCTIONS: usize = 200_000;
/// A branch comes this often, and skips forward over half as many, as a condition in a kernel does.
const BRANCH_EVERY: usize = 50;
const RUNS: usize = 5;

struct Job {
    arch: &'static str,
    dialect: &'static str,
    branch: &'static str,
    /// What ends an instruction.
    end: &'static str,
    /// The peers' commands. They read `in.s` or `in.bin`; llvm-mc disassembles only text, which is `in.txt`.
    assembler: &'static str,
    disassembler: &'static str,
}

const JOBS: [Job; 4] = [
    Job {
        arch: "gfx900",
        dialect: "llvm",
        branch: "s_cbranch_execz",
        end: "",
        assembler: "llvm-mc-22 -triple=amdgcn -mcpu=gfx900 -filetype=obj in.s -o out",
        disassembler: "llvm-mc-22 -triple=amdgcn -mcpu=gfx900 --disassemble in.txt",
    },
    Job {
        arch: "gfx900",
        dialect: "clrx",
        branch: "s_cbranch_execz",
        end: "",
        assembler: "clrxasm -b raw -g gfx900 in.s -o out",
        disassembler: "clrxdisasm -r -g gfx900 in.bin",
    },
    Job {
        arch: "gen9",
        dialect: "iga",
        branch: "(W&f0.0) jmpi (1|M0)",
        end: "",
        assembler: "iga64 -p=9 -a in.s -o out",
        disassembler: "iga64 -p=9 -d in.bin",
    },
    Job {
        arch: "sm_52",
        dialect: "nvidia",
        branch: "@P0 BRA",
        end: ";",
        assembler: "",
        disassembler: "nvdisasm -b SM52 in.bin",
    },
];

struct Usage {
    seconds: f64,
    megabytes: f64,
}

/// The least CPU time of several runs in the working folder. `None` if the program is not there.
fn measure(command: &str, opscope: &str) -> Option<Usage> {
    let mut words = command.split(' ').map(|word| if word == "opscope" { opscope } else { word });
    let mut process = Command::new(words.next()?);
    process.args(words).stdin(Stdio::null());
    let mut run = || {
        let [output, errors] = ["stdout", "stderr"].map(|name| File::create(name).unwrap());
        let end = process.stdout(output).stderr(errors).spawn().ok()?.wait4().unwrap();
        assert!(end.status.success(), "{command}: {:.2000}", fs::read_to_string("stderr").unwrap());
        Some(Usage {
            seconds: (end.rusage.utime + end.rusage.stime).as_secs_f64(),
            megabytes: end.rusage.maxrss as f64 / 1e6,
        })
    };
    let first = run()?;
    // A run of several seconds varies little.
    let more = if first.seconds > 5.0 { 0 } else { RUNS - 1 };
    (0..more).filter_map(|_| run()).chain([first]).min_by(|one, other| one.seconds.total_cmp(&other.seconds))
}

/// The sample's instructions that have plain text in this dialect.
fn lines(job: &Job) -> Vec<String> {
    let target: Target = target(job.arch).with_dialect(job.dialect).unwrap();
    let sample = fs::read_to_string(repository().join(format!("tests/benches/compiled/{}.txt", job.arch))).unwrap();
    let decode = |line: &str| target.decode(&hex::decode(line).unwrap()).unwrap();
    sample.lines().skip(1).map(decode).filter(|text| !text.contains("xor(0x") && !text.starts_with('.')).collect()
}

fn write_source(job: &Job, lines: &[String], count: usize) {
    let (mut source, Job { branch, end, .. }) = (String::new(), job);
    for (index, line) in lines.iter().cycle().take(count).enumerate() {
        let label = index / BRANCH_EVERY;
        source += &match index % BRANCH_EVERY {
            1 => format!("{branch} L{label}{end}\n"),
            place if place == BRANCH_EVERY / 2 => format!("L{label}:\n{line}{end}\n"),
            _ => format!("{line}{end}\n"),
        };
    }
    fs::write("in.s", source).unwrap();
}

fn main() {
    let opscope = fs::canonicalize(repository().join(std::env::args().nth(1).expect("the path of opscope"))).unwrap();
    let (opscope, folder) = (opscope.to_str().unwrap(), tempfile::tempdir().unwrap());
    std::env::set_current_dir(&folder).unwrap();
    println!(
        "| Job | opscope | Peer | Ratio | One instruction | 10 times the input | Memory |\n|---|---|---|---|---|---|---|"
    );
    for job in &JOBS {
        let (lines, choice) = (lines(job), format!("--arch {} --dialect {}", job.arch, job.dialect));
        let commands =
            [format!("opscope asm {choice} in.s -o in.bin"), format!("opscope disasm {choice} --from raw in.bin")];
        let [one, tenth, whole] = [1, INSTRUCTIONS / 10, INSTRUCTIONS].map(|count| {
            write_source(job, &lines, count);
            commands.each_ref().map(|command| measure(command, opscope).unwrap())
        });
        fs::write("in.txt", format!("0x{}", opscope_model::hex_bytes(&fs::read("in.bin").unwrap(), " 0x"))).unwrap();
        for (index, (verb, peer)) in
            [("Assemble", job.assembler), ("Disassemble", job.disassembler)].into_iter().enumerate()
        {
            let Usage { seconds, megabytes } = whole[index];
            let name = peer.split(' ').next().unwrap();
            let beside = measure(peer, opscope).map_or("– | –".to_owned(), |it| {
                format!("{name} {:.0} ms | {:.2}×", 1e3 * it.seconds, it.seconds / seconds)
            });
            println!(
                "| {verb} {}, `{}` | {:.0} ms | {beside} | {:.1} ms | {:.1}× | {megabytes:.0} MB |",
                job.arch,
                job.dialect,
                1e3 * seconds,
                1e3 * one[index].seconds,
                seconds / tenth[index].seconds,
            );
        }
    }
}
