//! Inputs to start from, made of the examples and the tests' own files.

use super::{Kind, Subject};
use crate::{corpus, entries, repository};
use opscope::{AssembleOptions, DisassembleOptions, Target};
use std::fs;
use std::path::{Path, PathBuf};

const LARGEST_SEED: usize = 16 << 10;
/// What every dialect has, beside its instructions.
const LANGUAGE: &str = "n = (1 + 2) * 3 << 1 % 5\n.macro m a, b=2\n.if \\a > \\b\n.byte \\a\n.else\n.byte n\n.endif\n.endm\n\
    m 1\n.rept 3\nm n, 1\n.endr\n.irp x, 1, 2\n.byte \\x\n.endr\n.ifdef n\nend:\n.endif\n.align 8\n";

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let is_own = |path: &PathBuf| !path.ends_with("fixtures/fuzz");
    entries(folder)
        .into_iter()
        .filter(is_own)
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect()
}

/// The small files with any of these extensions.
fn files(extensions: &[&str]) -> Vec<Vec<u8>> {
    let folders = ["static", "tests/corpus", "tests/fixtures", "core/flint", "core/vecpy"];
    let paths = folders.into_iter().flat_map(|folder| files_under(Path::new(folder)));
    let wanted = paths.filter(|path| extensions.iter().any(|each| path.extension().is_some_and(|own| own == *each)));
    wanted.map(|path| fs::read(path).unwrap()).filter(|bytes| bytes.len() < LARGEST_SEED).collect()
}

fn input(target: usize, options: u8, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&[target as u8 + 32 * options], bytes.as_ref()].concat()
}

/// Runs of a target's instructions, spread over its corpus.
fn snippets(target: Target) -> Vec<Vec<u8>> {
    let own = corpus()
        .into_iter()
        .filter(|(each, _)| each.name() == target.name() && each.dialect() == crate::target(&target.name()).dialect())
        .flat_map(|(_, vectors)| vectors);
    let instructions = Vec::from_iter(own.map(|vector| vector.bytes));
    // Maxwell's code comes in threes, after a control word.
    let control: &[u8] = if target.info().family == "maxwell" { &[0xe0, 7, 0, 0xfc, 0, 0x80, 0x1f, 0] } else { &[] };
    instructions
        .chunks(3)
        .step_by(instructions.len() / 200 + 1)
        .map(|three| [control, &three.concat()].concat())
        .collect()
}

impl Subject {
    /// Each source that is in a dialect of this subject, with the first target that takes it and any file that it makes.
    fn sources(&self) -> Vec<(usize, String, Option<Vec<u8>>)> {
        let assembled = |text: String| {
            self.targets.iter().enumerate().find_map(|(index, target)| {
                let assembly = target.assemble(&text, &AssembleOptions::default());
                (!assembly.has_errors()).then(|| (index, text.clone(), assembly.container))
            })
        };
        let texts = files(&["s", "asm", "sass", "clrx"]).into_iter().filter_map(|bytes| String::from_utf8(bytes).ok());
        texts.chain([LANGUAGE.to_owned()]).filter_map(assembled).collect()
    }

    pub fn seeds(&self) -> Vec<Vec<u8>> {
        let each_snippet =
            |make: &dyn Fn(usize, Target, Vec<u8>) -> Vec<u8>| {
                let targets = self.targets.iter().enumerate();
                Vec::from_iter(targets.flat_map(|(index, &target)| {
                    snippets(target).into_iter().map(move |code| make(index, target, code))
                }))
            };
        let each_option = |files: Vec<Vec<u8>>| {
            files.iter().flat_map(|bytes| [0, 1, 6].map(|options| input(0, options, bytes))).collect()
        };
        match self.kind {
            Kind::Dialect => {
                let lines = each_snippet(&|index, target, code| input(index, 0, crate::disassemble(target, &code)));
                let sources = self
                    .sources()
                    .into_iter()
                    .flat_map(|(index, text, _)| [1, 7].map(|options| input(index, options, &text)));
                sources.chain(lines).collect()
            }
            Kind::Decoder => each_snippet(&|index, _, code| input(index, 0, code)),
            Kind::Hex => self.dumps(),
            Kind::Containers => {
                let made = self.sources().into_iter().filter_map(|(index, _, file)| Some(input(index, 0, file?)));
                let saved = files(&["cubin", "hsaco", "out"]);
                made.chain(saved.iter().flat_map(|bytes| [0, 1].map(|index| input(index, 0, bytes)))).collect()
            }
            Kind::Links => {
                let saved = fs::read_to_string(repository().join("tests/links.tsv")).unwrap();
                let fragments = saved.lines().filter_map(|line| Some(input(0, 0, line.split_once('\t')?.1)));
                fragments.chain([input(0, 7, "\0 12\n.include \"a\"\0a 3\nNOP")]).collect()
            }
            Kind::Flint => each_option(files(&["flint"])),
            Kind::Kernels => each_option(files(&["py"])),
        }
    }

    fn dumps(&self) -> Vec<Vec<u8>> {
        let forms = [
            "01 00 87 00 80 07 98 4c",
            "0x4c98078000870001 e30000000007000f",
            "static const uint32_t code[2] = {0x870001u, /* a */ 1285031808};",
            r"b'\x01\x00\x87\0\x80\x07\x98L'",
            "00000000: 0100 8700 8007 984c  .......L\n*\n00000020: 0f00",
            "0000000 0001 0087 0780 4c98\n0000010",
            "00000000  01 00 87 00  |....|\n00000004",
            "0x7f001000:\t0x4c98078000870001",
            "/*0008*/ MOV R1, c[0x0][0x20]; /* 0x4c98078000870001 */",
            "s_endpgm // 000000001000: BF810000",
            "/* [0] 00000000`00000000`00000000`0000007E */ nop",
        ];
        let mut options = DisassembleOptions::default();
        options.annotate = true;
        let dumps = |(index, &target): (usize, &Target)| {
            let listing = snippets(target).first().map(|code| target.disassemble(code, &options).unwrap().source);
            Vec::from_iter(forms.map(String::from).into_iter().chain(listing).map(|text| input(index, 0, text)))
        };
        self.targets.iter().enumerate().flat_map(dumps).collect()
    }
}
